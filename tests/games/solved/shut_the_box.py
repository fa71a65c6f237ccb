"""Shut the box, alone: roll two dice, and shut open tiles that add up to the roll. Shut all nine to win.

You lose on a roll that no open tiles add up to. Once the 7, 8 and 9 are shut, you may roll one die instead.
"""

from enum import IntEnum

from evenhand import Array, BaseState, Game, Stream, pack, size, unpack

TILES, HIGH = 9, 7
Move = IntEnum("Move", ["ROLL", "SHUT"], start=0)  # so many dice; a set of tiles, with bit n - 1 for the tile n
SUMS = [sum(n + 1 for n in range(TILES) if tiles >> n & 1) for tiles in range(1 << TILES)]
SETS = [[tiles for tiles in range(1 << TILES) if SUMS[tiles] == roll] for roll in range(13)]


class State(BaseState):
    dice: Stream
    is_open: Array[bool] = size(TILES, fill=True)
    roll: int  # 0 until the dice are rolled


def setup(state, rules):
    """Every tile starts open."""


def open_tiles(state):
    return sum(1 << n for n in range(TILES) if state.is_open[n])


def legal(state, rules, moves):
    tiles = open_tiles(state)
    if state.roll == 0:
        moves.add_if(tiles < 1 << HIGH - 1, pack(Move.ROLL, 1))
        moves.add(pack(Move.ROLL, 2))
    else:
        for chosen in SETS[state.roll]:
            moves.add_if(chosen & tiles == chosen, pack(Move.SHUT, chosen))


def apply(state, rules, move):
    kind, detail, _, _ = unpack(move)
    if kind == Move.ROLL:
        for _ in range(detail):
            state.roll += state.dice.roll(6)
        tiles = open_tiles(state)
        if not any(chosen & tiles == chosen for chosen in SETS[state.roll]):
            state.finish(0)
        return
    for n in range(TILES):
        if detail >> n & 1:
            state.is_open[n] = False
    state.roll = 0
    if open_tiles(state) == 0:
        state.win(0)
    else:
        state.pass_turn()


GAME = Game(title="Shut the box", state=State, setup=setup, legal=legal, apply=apply, players=[1], move_kinds=Move)
