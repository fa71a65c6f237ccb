"""One hand of Hearts, written as plain Python with no thought for the compiler."""

from collections import Counter
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from itertools import product

from evenhand import Array, BaseRules, BaseState, Game, Pile, Stream, metric, size, strategy, tell

SEATS = 4
ALL_POINTS = 26


class Suit(Enum):
    CLUBS = auto()
    DIAMONDS = auto()
    SPADES = auto()
    HEARTS = auto()


Rank = IntEnum("Rank", "TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN JACK QUEEN KING ACE", start=2)


@dataclass(frozen=True)
class Card:
    suit: Suit
    rank: Rank

    @property
    def points(self):
        return 13 if self == QUEEN_OF_SPADES else int(self.suit is Suit.HEARTS)

    def __str__(self):
        return f"{self.rank.name.lower()} of {self.suit.name.lower()}"


DECK = [Card(suit, rank) for suit, rank in product(Suit, Rank)]
NUMBER = {card: number for number, card in enumerate(DECK)}
TWO_OF_CLUBS = Card(Suit.CLUBS, Rank.TWO)
QUEEN_OF_SPADES = Card(Suit.SPADES, Rank.QUEEN)
DANGER = {Suit.CLUBS: 0, Suit.DIAMONDS: 0, Suit.SPADES: 2, Suit.HEARTS: 3}


class Rules(BaseRules):
    pass


class State(BaseState):
    shuffles: Stream
    hands: Array[Pile] = size(SEATS, 13)
    taken: Array[Pile] = size(SEATS, 52)
    trick: Pile = size(SEATS)
    leader: int
    hearts_broken: bool
    penalty: Array[int] = metric("penalty points")
    moons: int = metric("moon shots")


def cards(pile):
    return [DECK[number] for number in pile]


def points(pile):
    return sum(card.points for card in cards(pile))


def setup(state, rules):
    deck = list(range(len(DECK)))
    for i in reversed(range(1, len(deck))):
        j = state.shuffles.below(i + 1)
        deck[i], deck[j] = deck[j], deck[i]
    for seat, hand in enumerate(state.hands):
        for number in sorted(deck[seat::SEATS]):
            hand.add(number)
    state.seat = state.leader = next(seat for seat, hand in enumerate(state.hands) if NUMBER[TWO_OF_CLUBS] in hand)


def playable(state):
    hand, trick = cards(state.hands[state.seat]), cards(state.trick)
    first_trick = not any(state.taken)
    if not trick:
        if first_trick:
            return [TWO_OF_CLUBS]
        return [card for card in hand if state.hearts_broken or card.suit is not Suit.HEARTS] or hand
    if following := [card for card in hand if card.suit == trick[0].suit]:
        return following
    if first_trick:
        return [card for card in hand if not card.points] or hand
    return hand


def legal(state, rules, moves):
    for card in playable(state):
        moves.add(NUMBER[card])


def winning(trick):
    led, *_ = trick
    return max((card for card in trick if card.suit == led.suit), key=lambda card: card.rank)


def apply(state, rules, move):
    state.hands[state.seat].remove(move)
    state.trick.add(move)
    state.hearts_broken |= DECK[move].suit is Suit.HEARTS
    if len(state.trick) < SEATS:
        state.seat = state.after(state.seat)
        return
    trick = cards(state.trick)
    best = winning(trick)
    state.seat = state.leader = (state.leader + trick.index(best)) % SEATS
    tell(f"The {best} takes the trick.")
    state.trick.deal(state.taken[state.seat], SEATS)
    if any(state.hands):
        state.round += 1
    else:
        score(state)


def score(state):
    penalties = [points(pile) for pile in state.taken]
    if ALL_POINTS in penalties:
        state.moons += 1
        penalties = [ALL_POINTS - penalty for penalty in penalties]
    for seat, penalty in enumerate(penalties):
        state.penalty[seat] = penalty
    winners = {seat for seat, penalty in enumerate(penalties) if penalty == min(penalties)}
    state.finish(sum(1 << seat for seat in winners))


def redeal(state, rules, seat, stream):
    others = [hand for other, hand in enumerate(state.hands) if other != seat]
    unseen = sorted(number for hand in others for number in hand)
    for hand in others:
        count = len(hand)
        hand.clear()
        for _ in range(count):
            hand.add(unseen.pop(stream.below(len(unseen))))


def invariants(state, rules):
    everywhere = [*state.trick] + [number for piles in (state.hands, state.taken) for pile in piles for number in pile]
    assert sorted(everywhere) == list(range(len(DECK)))


@strategy
def ducker(state, rules, mind, moves):
    """Leads low from a short suit, plays just under the best card, and throws away what is most dangerous."""
    options, trick = cards(moves), cards(state.trick)
    lengths = Counter(card.suit for card in cards(state.hands[state.seat]))
    if not trick:
        choice = min(options, key=lambda card: (card.rank + DANGER[card.suit], lengths[card.suit]))
    elif {card.suit for card in options} == {trick[0].suit}:
        under = [card for card in options if card.rank < winning(trick).rank]
        safe = [card for card in options if card != QUEEN_OF_SPADES] or options
        pick = max if len(trick) == SEATS - 1 else min
        choice = max(under, key=lambda card: (card.points, card.rank), default=pick(safe, key=lambda card: card.rank))
    else:
        choice = max(options, key=lambda card: (card == QUEEN_OF_SPADES, card.rank + DANGER[card.suit]))
    return NUMBER[choice]


GAME = Game(
    title="Hearts",
    state=State,
    rules=Rules,
    players=[SEATS],
    setup=setup,
    legal=legal,
    apply=apply,
    redeal=redeal,
    invariants=invariants,
    move_text=lambda state, rules, move: f"plays the {DECK[move]}",
)
