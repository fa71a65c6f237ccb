"""Dynasty's moves and state."""

from enum import IntEnum

from evenhand import NOBODY, Array, BaseState, Int8, Int16, Offer, Pile, Record, Stream, metric, size
from evenhand.simcore.games.dynasty.components import (
    MAX_BUILDINGS,
    MAX_CARDS,
    MAX_ITEMS,
    MAX_PEOPLE,
    MAX_SUITORS,
    NONE,
    RESOURCES,
    SEATS,
    TRAITS,
    Effect,
    Good,
)

GIVEN, ASKED = range(2)  # the sides of a deal, as its proposer sees them


class Move(IntEnum):
    """Each with the details that it carries."""

    END_TURN = 0
    FOUND = 1  # trait, female
    DRAFT = 2  # resource
    EXPLORE = 3
    HARVEST = 4  # resource, whose building
    SCAVENGE = 5
    SELL = 6  # resource
    BUILD = 7  # building
    IMPROVE = 8  # building
    BABY = 9  # mother
    SUITOR = 10  # who marries
    BUY_ITEM = 11  # item
    TAP = 12  # person
    DONE = 13  # with a Merchant's sales, or with hiring Architects
    TRADE = 14  # partner
    ARRANGE_MARRIAGE = 15  # own person, partner
    MATCH = 16  # their person, the side that gives its person away
    ADD_GOOD = 17  # side, good
    ADD_BUILDING = 18  # side, building, improved
    ADD_DOWRY = 19  # side, good
    PROPOSE = 20
    WITHDRAW = 21
    ACCEPT = 22
    REFUSE = 23
    KEEP_PROMISE = 24  # for a payment, the creditor
    BREAK_PROMISE = 25  # likewise
    LOSE = 26  # the person whom the death roll falls on


class Phase(IntEnum):
    FOUND = 0
    DRAFT = 1
    ACT = 2
    TAP = 3
    SELL_MORE = 4
    MATCH = 5
    TERMS = 6
    ANSWER = 7
    GRANT_ACCESS = 8
    DEATH = 9


class Person(Record):
    trait: Int8
    female: bool
    dominant: bool
    tapped: bool
    has_traded: bool  # for free, as a Trader, this turn
    has_scored: bool  # likewise
    is_suitor: bool  # so the card is not one of the supply's
    spouse: Int16
    generation: Int16  # the founders' is 0


class Crew(Record):
    """Who is still untapped in a family."""

    members: int
    of_trait: Array[Int16] = size(TRAITS)
    singles: Array[Int16] = size(2)  # men and women
    free_trades: int


class House(Record):
    family: Pile = size(MAX_PEOPLE)
    crew: Crew
    goods: Array[int] = size(Good.GOLD + 1)
    owned: Array[Array[Int8]] = size(MAX_BUILDINGS, 2)  # plain and improved copies
    bonus: Array[int] = size(len(Effect))  # from its buildings; for a harvest, its best one's yield
    owes: Array[Array[int]] = size(SEATS, len(Good))  # its open promises to each seat
    traits_had: int  # a bit for each


class Side(Record):
    """What one family gives in a deal."""

    goods: Array[Int8] = size(len(Good))
    building: int
    improved: int
    dowry: int  # the good that its Dowager draws for the other family
    person: int


class Deal(Offer):
    side: Array[Side] = size(2)
    size: int
    leaving: int  # in a marriage, the side whose person joins the other family; in a trade, NONE


class State(BaseState):
    shuffles: Array[Stream] = size(5)  # the pool, tiles, items, events, suitors
    births: Array[Stream] = size(SEATS)  # each family's dice and coins, so that one's babies don't change another's
    death_die: Stream
    cures: Stream

    leader: int
    turn: int  # whose it is; `seat` differs while someone answers
    phase: Phase
    picks: int  # resources drafted; later, families that the death roll has been to
    task: int  # the Move that is being paid for in actions
    subject: int
    work: int  # actions still to pay, or sales still allowed
    gold_due: int
    lead: int  # the first person tapped for the task, whose trait counts
    host: int  # whose building is being harvested
    due: Array[int] = size(SEATS)  # the gold that was promised to each seat for this turn
    deal: Deal
    deaths_have_begun: bool
    doomed: int  # how many generations above the youngest this round's roll strikes

    house: Array[House] = size(SEATS)
    person: Array[Person] = size(MAX_PEOPLE)
    people: int  # records ever used
    vacant: Pile = size(MAX_PEOPLE)  # records of the dead
    supply: Array[int] = size(TRAITS)
    pool: Array[int] = size(RESOURCES)
    tiles: Pile = size(MAX_CARDS)
    boxed_tiles: Pile = size(MAX_CARDS)  # not counted out for this game
    free_hexes: Array[int] = size(MAX_BUILDINGS)
    unbuilt: Array[int] = size(MAX_BUILDINGS)
    items: Pile = size(MAX_ITEMS)
    buyer: Array[Int8] = size(MAX_ITEMS, fill=NOBODY)
    event: int = NONE
    events: Pile = size(MAX_CARDS)
    past_events: Pile = size(MAX_CARDS)
    suitor_deck: Pile = size(MAX_SUITORS)
    suitors: Pile = size(MAX_SUITORS)  # face up; only the top one is for sale

    prestige: Array[int] = metric("prestige")
    exploring_prestige: Array[int] = metric("prestige from exploring")
    family_prestige: Array[int] = metric("prestige from babies and marriages")
    item_prestige: Array[int] = metric("prestige from items")
    trader_prestige: Array[int] = metric("prestige from Traders")
    building_prestige: Array[int] = metric("prestige from buildings")
    traded_prestige: Array[int] = metric("prestige received in deals, less that given")
    family_size: Array[int] = metric("family members")
    generations: Array[int] = metric("generations reached")
    deaths: Array[int] = metric("deaths")
    cannot_grow: Array[int] = metric("families with no couple to have a child")
    trades: Array[int] = metric("trades made")
    marriages: Array[int] = metric("arranged marriages")
    promises_broken: Array[int] = metric("promises broken")
    turns_holding_out: Array[int] = metric("turns ended with the last item affordable but unbought")


def award(state: State, seat: int, source: Array[int], prestige: int) -> None:
    source[seat] += prestige
    state.prestige[seat] += prestige


def holding(state: State, seat: int, good: int) -> int:
    return state.prestige[seat] if good == Good.PRESTIGE else state.house[seat].goods[good]
