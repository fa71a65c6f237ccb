"""One seat is dealt the traitor's role. For three rounds each helps the quest or doesn't, and throws a die."""

from enum import IntEnum

from evenhand import Array, BaseState, Game, Stream, metric


class Side(IntEnum):
    LOYAL = 0
    TRAITOR = 1


class State(BaseState):
    die: Stream
    traitor: int
    quest: int = metric("help given", by_round=True)
    sixes: Array[int] = metric("sixes thrown", by_round=True)
    first_six: Array[int] = metric("round of the first six", not_reached=0)
    first_help: int = metric("seat that helped first", not_reached=-1)


def side(state, rules, seat) -> Side:
    return Side.TRAITOR if seat == state.traitor else Side.LOYAL


def setup(state, rules):
    state.traitor = state.die.below(state.players)


def legal(state, rules, moves):
    moves.add(0)
    moves.add(1)


def apply(state, rules, move):
    state.quest += move
    if move and state.first_help < 0:
        state.first_help = state.seat
    if state.die.roll() == 6:
        state.sixes[state.seat] += 1
        state.first_six[state.seat] = state.first_six[state.seat] or state.round
    if state.round < 3 or state.seat < state.players - 1:
        state.pass_turn()
    else:
        state.win(state.after(state.traitor) if state.quest >= 6 else state.traitor)  # one winner stands for a side


GAME = Game(state=State, setup=setup, legal=legal, apply=apply, players=[3], teams=side)
