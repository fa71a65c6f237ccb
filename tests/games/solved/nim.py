"""Nim: take any number of stones from one heap. Whoever takes the last stone wins."""

from enum import IntEnum

from evenhand import Array, BaseRules, BaseState, Game, pack, setting, size, unpack

HEAPS = 3
Move = IntEnum("Move", ["TAKE"], start=0)  # from a heap, so many stones


class Rules(BaseRules):
    first: int = setting(3, "stones in the first heap", 1, 15)
    second: int = setting(4, "stones in the second heap", 0, 15)
    third: int = setting(5, "stones in the third heap", 0, 15)


class State(BaseState):
    heaps: Array[int] = size(HEAPS)


def setup(state, rules):
    state.heaps[0], state.heaps[1], state.heaps[2] = rules.first, rules.second, rules.third


def legal(state, rules, moves):
    for heap in range(HEAPS):
        for stones in range(1, state.heaps[heap] + 1):
            moves.add(pack(Move.TAKE, heap, stones))


def apply(state, rules, move):
    _, heap, stones, _ = unpack(move)
    state.heaps[heap] -= stones
    if sum(state.heaps) == 0:
        state.win(state.seat)
    else:
        state.pass_turn()


GAME = Game(title="Nim", state=State, rules=Rules, setup=setup, legal=legal, apply=apply, move_kinds=Move)
