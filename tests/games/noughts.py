"""Noughts and crosses, where a draw is a game with no winner."""

from evenhand import Array, BaseState, Game, size

LINES = (0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124)


class State(BaseState):
    marks: Array[int] = size(2)


def setup(state, rules):
    pass


def legal(state, rules, moves):
    for cell in range(9):
        moves.add_if(not (state.marks[0] | state.marks[1]) >> cell & 1, cell)


def apply(state, rules, move):
    state.marks[state.seat] |= 1 << move
    if any(state.marks[state.seat] & line == line for line in LINES):
        state.win(state.seat)
    elif state.marks[0] | state.marks[1] == 0o777:
        state.finish(0)
    else:
        state.pass_turn()


GAME = Game(state=State, setup=setup, legal=legal, apply=apply)
