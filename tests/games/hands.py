"""Rock, paper, scissors, chosen in secret, with a stand-in that can tilt it."""

from enum import IntEnum

from evenhand import BaseRules, BaseState, Game, Mind, Secrets, Stream, setting, strategy

Move = IntEnum("Move", ["ROCK", "PAPER", "SCISSORS"], start=0)


class Rules(BaseRules):
    edge: int = setting(0, "percent of ties that go to the first seat, as printed", 0, 100)
    tilt: int = setting(0, "more percent, from a lost card", -100, 100, source="assumed", plausible=(-20, 20))
    colour: int = setting(1, "makes no difference", 1, 9, source="assumed", plausible=(1, 9))
    smell: int = setting(1, "has no known range", 1, 9, source="assumed")


class State(BaseState):
    coin: Stream
    hands: Secrets


def prepare(rules, tables):
    if rules.colour == 9:
        raise ValueError("no such colour")


def legal(state, rules, moves):
    for move in range(3):
        moves.add(move)


def apply(state, rules, move):
    if state.hands.choose(state, move):
        lead = (state.hands.revealed[0] - state.hands.revealed[1]) % 3
        tie_to_first = state.coin.below(100) < 50 + rules.edge + rules.tilt
        state.win(0 if lead == 1 or (lead == 0 and tie_to_first) else 1)


@strategy
def rock(state, rules, mind: Mind, moves):
    return moves[0]


@strategy
def paper(state, rules, mind: Mind, moves):
    return moves[min(1, len(moves) - 1)]


@strategy
def scissors(state, rules, mind: Mind, moves):
    return moves[len(moves) - 1]


GAME = Game(
    state=State,
    rules=Rules,
    prepare=prepare,
    setup=lambda state, rules: None,
    legal=legal,
    apply=apply,
    move_kinds=Move,
)
