"""Patrimonia's moves and state."""

from enum import IntEnum

from evenhand import NOBODY, Array, BaseState, Int8, Offer, Pile, Record, Stream, metric, place_count, size
from evenhand.simcore.games.patrimonia.chart import Chart
from evenhand.simcore.games.patrimonia.components import (
    MAX_BLOCKERS,
    MAX_CARDS,
    MAX_LUCK,
    MAX_MONUMENTS,
    MAX_SECTIONS,
    NONE,
    SEATS,
    Good,
    Profession,
)

# Cards lie with a seat, in the Depot, or in the stacks beside the board.
DEPOT, STACKS = SEATS, SEATS + 1
HOLDERS = SEATS + 2


class Move(IntEnum):
    """Each with the details that it carries."""

    PASS = 0
    SAIL = 1  # section
    STAY = 2
    NEW_BLOCKER = 3
    LIFT_BLOCKER = 4  # bridge
    PLACE_BLOCKER = 5  # bridge
    TAKE_FOUNDATIONS = 6
    TAKE_MATERIALS = 7
    APPLY_FOR_PERMIT = 8
    COLLECT_PERMIT = 9
    TAKE_MONUMENT = 10
    EMPTY_DEPOT = 11
    RENOVATE = 12  # monument
    RESTORE = 13  # monument
    VISIT = 14  # monument
    PAY = 15  # a card's value
    HAND_OVER = 16  # a card's value
    DRAW_PROFESSION = 17
    OUST = 18  # seat
    SKIP_PLAYER = 19  # seat
    HUSTLE = 20
    PUT_BACK = 21  # a card's value
    CONTRACT = 22  # monument: a renovation without materials
    GRANT_PERMIT = 23
    REINSTATE = 24  # monument
    SEIZE = 25  # seat, good
    EXPOSE = 26  # monument
    HAGGLE = 27
    ASK = 28  # seat, good, and a category or a blocked bridge
    OFFER = 29  # good, card
    ACCEPT = 30  # card
    REFUSE = 31


class Step(IntEnum):
    """What comes next in a turn, once any open decision is made."""

    OPENING = 0
    START = 1
    HAGGLE = 2
    BRIDGE_KEEPER = 3
    ROLL = 4
    SAIL = 5
    MOOR = 6
    PRACTISE = 7
    END = 8


class Phase(IntEnum):
    """The open decision."""

    NONE = 0
    HAGGLE = 1
    ASK = 2
    OFFER = 3
    ANSWER = 4
    BRIDGE_KEEPER = 5
    TAKE_BLOCKER = 6
    PLACE_BLOCKER = 7
    HAND_OVER = 8
    FIVE = 9
    SAIL = 10
    MOOR = 11
    P_SECTION = 12
    HUSTLE = 13
    PAY = 14
    PRACTISE = 15


class Player(Record):
    place: int
    profession: int = NONE
    can_practise: bool  # the profession has waited its turn
    skips: int
    face_up: int  # monuments renovated, or visited in the quick game
    face_down: int
    spares: int  # the set of seats that it has promised not to cross in its next turn
    promised_bridge: int = NONE  # the blocker that it has promised to move, as Bridge keeper
    professions_held: int  # a bit for each, ever


class Deal(Offer):
    """The offer on the table. The card that is offered lies here, face up, until the answer."""

    wanted: int  # a Good
    detail: int
    offered: int  # a Good
    card: int


class State(BaseState):
    die: Stream
    shuffles: Array[Stream] = size(5)  # foundations, materials, monuments, professions, luck

    turn: int  # whose it is; `seat` differs while someone answers an offer
    step: Step
    phase: Phase
    steps: int  # that the boat may sail
    arrived: bool  # it sailed here this turn, and has taken nothing yet
    options: int  # a bit for each kind of move that the section allows
    on_permit_errand: bool
    deal: Deal
    lifted_from: int = NONE
    due_good: Good
    due: Array[int] = size(2)  # foundations and materials still to pay, or cards to hand over
    finisher: int = NOBODY
    turns_left: int

    player: Array[Player] = size(SEATS)
    cards: Array[Array[Pile]] = size(2, HOLDERS, MAX_CARDS)  # foundations and materials, by holder
    papers: Array[Array[int]] = size(HOLDERS, 2)  # permits and applications
    hand: Array[Pile] = size(SEATS, MAX_MONUMENTS)
    monument_stack: Pile = size(MAX_MONUMENTS)
    drawn: Pile = size(MAX_CARDS)  # by the Hustler
    professions: Pile = size(len(Profession))
    luck: Pile = size(MAX_LUCK)

    blockers: Pile = size(MAX_BLOCKERS)  # the bridges that they are on
    blocked: Array[bool] = size(MAX_SECTIONS)
    chart: Chart  # around the boat that is to sail

    renovated: Pile = size(MAX_MONUMENTS)  # in the order of renovation
    owner: Array[Int8] = size(MAX_MONUMENTS, fill=NOBODY)
    face_down: Array[bool] = size(MAX_MONUMENTS)
    top_monument: int = NONE

    points: Array[int] = metric("points")
    monument_points: Array[int] = metric("points printed on monuments")
    bonus_card_points: Array[int] = metric("points from bonus cards")
    finishing_points: Array[int] = metric("points for finishing")
    category_points: Array[int] = metric("points for keeping to one category")
    doubling_points: Array[int] = metric("points from a matching profession")
    monuments: Array[int] = metric("monuments renovated or visited")
    turns: Array[int] = metric("turns played")
    turns_trapped: Array[int] = metric("turns trapped")
    permit_turns: Array[int] = metric("turns spent on permits")
    empty_stacks: Array[int] = metric("times that a stack was found empty")
    trades: Array[int] = metric("trades made")
    traffic: Array[int] = place_count("where boats end their turns", MAX_SECTIONS)
    trapped: Array[int] = place_count("where boats lie trapped", MAX_SECTIONS)


def count_of(state: State, holder: int, good: int) -> int:
    """How many cards of a kind someone has, which anyone can see."""
    if good <= Good.MATERIALS:
        return len(state.cards[good][holder])
    if good <= Good.APPLICATION:
        return state.papers[holder][good - Good.PERMIT]
    if good == Good.MONUMENT:
        return len(state.monument_stack) if holder == STACKS else len(state.hand[holder])
    return int(state.player[holder].profession != NONE)


def total_of(state: State, holder: int, good: int) -> int:
    """What someone can pay toward a monument."""
    return sum(state.cards[good][holder]) if good <= Good.MATERIALS else count_of(state, holder, good)


def pass_papers(state: State, good: int, giver: int, taker: int, count: int = 1) -> None:
    state.papers[giver][good - Good.PERMIT] -= count
    state.papers[taker][good - Good.PERMIT] += count


def is_ready(state: State, seat: int, profession: int) -> bool:
    return state.player[seat].profession == profession and state.player[seat].can_practise


def values_in(pile: Pile) -> int:
    """The different cards of a pile, as a bit set."""
    values = 0
    for value in pile:
        values |= 1 << value
    return values
