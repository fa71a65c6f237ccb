"""Dynasty's moves and state."""

from enum import IntEnum

from evenhand import NOBODY, Array, BaseState, Int8, Int16, Offer, Pile, Record, Stream, declare, metric, size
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
    Trait,
)

GIVEN, ASKED = range(2)  # the sides of a deal, as its proposer sees them

# These name the indexes of a seat's view.
Direction = IntEnum("Direction", "GIVEN ASKED", start=0)
Gender = IntEnum("Gender", "MEN WOMEN", start=0)
Grade = IntEnum("Grade", "PLAIN IMPROVED", start=0)
Promise = IntEnum("Promise", "PAYMENT ACCESS MARRIAGE", start=Good.PAYMENT.value)


class Move(IntEnum):
    """Each kind of move is listed with the details that it carries."""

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
    BREAK_PROMISE = 25  # for a payment, the creditor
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
    has_scored: bool  # as a Trader, this turn
    is_suitor: bool  # so the card is not one of the supply's
    spouse: Int16
    generation: Int16  # the founders' is 0
    number: int  # that players know them by: from 1, in order of arrival. A record is used again, and this isn't


class Crew(Record):
    """A crew counts those who are still untapped in a family."""

    members: int
    of_trait: Array[Int16] = declare(size(TRAITS), per=Trait)
    singles: Array[Int16] = declare(size(2), per=Gender)
    free_trades: int


class House(Record):
    family: Pile = size(MAX_PEOPLE)
    crew: Crew
    goods: Array[int] = declare(size(Good.GOLD + 1), per=Good)
    owned: Array[Array[Int8]] = declare(size(MAX_BUILDINGS, 2), per=("buildings", Grade))
    bonus: Array[int] = declare(size(len(Effect)), per=Effect)  # from buildings; for a harvest, the best one's yield
    owes: Array[Array[int]] = declare(size(SEATS, len(Good)), per=("seat", Promise))  # its open promises to each seat
    traits_had: int = declare(bookkeeping=True)  # a bit for each


class Side(Record):
    """A side is what one family gives in a deal."""

    goods: Array[Int8] = declare(size(len(Good)), per=Good)
    building: int = declare(holds="buildings")
    improved: int
    dowry: int = declare(holds=Good)  # the good that its Dowager draws for the other family
    person: int = declare(bookkeeping=True)


class Deal(Offer):
    side: Array[Side] = declare(size(2), per=Direction)
    size: int
    leaving: int = declare(holds=Direction)  # the side whose person joins the other family; in a trade, NONE


class State(BaseState):
    shuffles: Array[Stream] = size(5)  # the pool, tiles, items, events, suitors
    births: Array[Stream] = size(SEATS)  # each family's dice and coins, so that one's babies don't change another's
    death_die: Stream
    cures: Stream

    leader: int = declare(holds="seat")
    turn: int = declare(holds="seat")  # whose it is; `seat` differs while someone answers
    phase: Phase
    picks: int = declare(bookkeeping=True)  # resources drafted; later, families that the death roll has been to
    task: int = declare(holds=Move)  # what is being paid for in actions
    subject: int
    work: int  # actions still to pay, or sales still allowed
    gold_due: int
    lead: int = declare(bookkeeping=True)  # the first person tapped for the task, whose trait counts
    host: int = declare(holds="seat")  # whose building is being harvested
    due: Array[int] = declare(size(SEATS), per="seat")  # the gold that was promised to each seat for this turn
    deal: Deal
    deaths_have_begun: bool
    doomed: int  # how many generations above the youngest this round's roll strikes

    house: Array[House] = declare(size(SEATS), per="seat")
    # A person's number means nothing from game to game, so a view counts people instead, as each house's crew does.
    person: Array[Person] = declare(size(MAX_PEOPLE), bookkeeping=True)
    people: int = declare(bookkeeping=True)  # records ever used
    vacant: Pile = declare(size(MAX_PEOPLE), bookkeeping=True)  # records of the dead
    supply: Array[int] = declare(size(TRAITS), per=Trait)
    pool: Array[int] = declare(size(RESOURCES), per=Good)
    tiles: Pile = declare(size(MAX_CARDS), seen_by="nobody", holds="buildings")
    # Those that were not counted out for this game.
    boxed_tiles: Pile = declare(size(MAX_CARDS), seen_by="nobody", holds="buildings", dealt_from="tiles")
    free_hexes: Array[int] = declare(size(MAX_BUILDINGS), per="buildings")
    unbuilt: Array[int] = declare(size(MAX_BUILDINGS), per="buildings")
    items: Pile = declare(size(MAX_ITEMS), holds="items", seen_by="all")
    buyer: Array[Int8] = declare(size(MAX_ITEMS, fill=NOBODY), per="items", holds="seat", bookkeeping=True)
    event: int = declare(NONE, seen_by="all", holds="events")
    events: Pile = declare(size(MAX_CARDS), seen_by="nobody", holds="events")
    past_events: Pile = declare(size(MAX_CARDS), holds="events")
    suitor_deck: Pile = declare(size(MAX_SUITORS), seen_by="nobody", holds="suitors")
    suitors: Pile = declare(size(MAX_SUITORS), holds="suitors")  # face up; only the top one is for sale

    prestige: Array[int] = metric("prestige")
    exploring_prestige: Array[int] = declare(metric("prestige from exploring"), bookkeeping=True)
    family_prestige: Array[int] = declare(metric("prestige from babies and marriages"), bookkeeping=True)
    item_prestige: Array[int] = declare(metric("prestige from items"), bookkeeping=True)
    trader_prestige: Array[int] = declare(metric("prestige from Traders"), bookkeeping=True)
    building_prestige: Array[int] = declare(metric("prestige from buildings"), bookkeeping=True)
    traded_prestige: Array[int] = declare(metric("prestige received in deals, less that given"), bookkeeping=True)
    family_size: Array[int] = declare(metric("family members"), bookkeeping=True)
    generations: Array[int] = metric("generations reached")
    deaths: Array[int] = declare(metric("deaths"), bookkeeping=True)
    cannot_grow: Array[int] = metric("families with no couple to have a child")
    trades: Array[int] = declare(metric("trades made"), bookkeeping=True)
    marriages: Array[int] = declare(metric("arranged marriages"), bookkeeping=True)
    promises_broken: Array[int] = metric("promises broken")
    turns_holding_out: Array[int] = declare(
        metric("turns ended with the last item affordable but unbought"), bookkeeping=True
    )


def award(state: State, seat: int, source: Array[int], prestige: int) -> None:
    source[seat] += prestige
    state.prestige[seat] += prestige


def holding(state: State, seat: int, good: int) -> int:
    return state.prestige[seat] if good == Good.PRESTIGE else state.house[seat].goods[good]
