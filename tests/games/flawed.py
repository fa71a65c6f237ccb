"""A card game with hidden hands, which a setting breaks in one chosen way."""

from enum import IntEnum

from evenhand import Array, BaseRules, BaseState, Game, Int8, Mind, Pile, Stream, setting, size, strategy

CARDS = 12
Flaw = IntEnum(
    "Flaw",
    "NONE LOST_CARD PAST_THE_END NEGATIVE_INDEX OVERFLOW DIVISION NO_MOVE ILLEGAL_MOVE CHANGED_RULES "
    "PEEK_AT_HAND PEEK_AT_DICE MEDDLING LEAKY_MOVES UNSORTED_REDEAL WIDE_ARITHMETIC ENDLESS_APPLY",
)


class Rules(BaseRules):
    flaw: Flaw = setting(Flaw.NONE, "what is broken")
    games_seen: int


class State(BaseState):
    cards: Stream
    die: Stream
    deck: Pile = size(CARDS)
    hands: Array[Pile] = size(2, 3)
    played: Pile = size(CARDS)
    score: Array[Int8] = size(2)
    noise: int


def setup(state, rules):
    for card in range(CARDS):
        state.deck.add(card)
    state.deck.shuffle(state.cards)
    for hand in state.hands:
        state.deck.deal(hand, 3)
    if rules.flaw == Flaw.CHANGED_RULES:
        rules.games_seen += 1
        state.noise = rules.games_seen
    if rules.flaw == Flaw.WIDE_ARITHMETIC:
        state.noise = (state.die.below(1000) + 5 << 62) % 1001


def legal(state, rules, moves):
    for card in state.hands[state.seat]:
        if not (rules.flaw == Flaw.NO_MOVE and state.round == 3):
            moves.add(card)
    if rules.flaw == Flaw.LEAKY_MOVES and state.deck[0] % 2:
        moves.add(moves[0])


def apply(state, rules, move):
    state.hands[state.seat].remove(move)
    if not (rules.flaw == Flaw.LOST_CARD and move == 7):
        state.played.add(move)
    seat = state.seat + (rules.flaw == Flaw.PAST_THE_END) - (rules.flaw == Flaw.NEGATIVE_INDEX)
    state.score[seat] += move * state.die.roll(20 if rules.flaw == Flaw.OVERFLOW else 3)
    if rules.flaw == Flaw.DIVISION:
        state.noise = 100 // move
    while rules.flaw == Flaw.ENDLESS_APPLY and state.die.roll() < 7:
        state.played.shuffle(state.die)
    if len(state.played) >= 6 or len(state.hands[1]) == 0:
        state.finish(state.best(state.score))
    else:
        state.pass_turn()


def redeal(state, rules, seat, stream):
    hidden = state.hands[1 - seat]
    count = len(hidden)
    hidden.deal(state.deck, count)
    if rules.flaw != Flaw.UNSORTED_REDEAL:
        state.deck.sort()
    state.deck.shuffle(stream)
    state.deck.deal(hidden, count)


def invariants(state, rules):
    held = len(state.hands[0]) + len(state.hands[1])
    assert len(state.deck) + held + len(state.played) == CARDS, "cards are conserved"


@strategy
def lowest(state, rules, mind: Mind, moves):
    if rules.flaw == Flaw.ILLEGAL_MOVE and 0 in moves:
        return 99
    if rules.flaw == Flaw.PEEK_AT_HAND:
        return moves[sum(state.hands[1 - state.seat]) % len(moves)]
    if rules.flaw == Flaw.PEEK_AT_DICE:
        return moves[state.die._counter % len(moves)]
    if rules.flaw == Flaw.MEDDLING:
        state.noise += 1
    return min(moves)


GAME = Game(
    title="Flawed",
    state=State,
    rules=Rules,
    setup=setup,
    legal=legal,
    apply=apply,
    redeal=redeal,
    invariants=invariants,
)
