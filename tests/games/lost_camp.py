"""One walker on a ring of places, with a camp that lies somewhere else in each game, and stones to pick up on the way.

It wins by reaching the camp within half the ring's length, which only the shorter way round always does. Looking at the
map changes nothing, and takes no time.
"""

from enum import IntEnum

from evenhand import Array, BaseState, Board, Game, Pile, Place, Stream, declare, pack, size, unpack

Move = IntEnum("Move", ["WALK", "LOOK"], start=0)
PLACES = 20


class State(BaseState):
    die: Stream
    at: Array[int] = declare(size(1), per="seat")
    camp: int
    stones: Array[int] = size(PLACES)
    bag: Pile = declare(size(PLACES))


def setup(state, rules):
    state.at[0] = state.die.below(PLACES)
    state.camp = (state.at[0] + 1 + state.die.below(PLACES - 1)) % PLACES
    for place in range(PLACES):
        state.stones[place] = state.die.below(3)


def legal(state, rules, moves):
    moves.add(Move.LOOK)
    for step in (1, PLACES - 1):
        moves.add(pack(Move.WALK, (state.at[0] + step) % PLACES))


def apply(state, rules, move):
    kind, place, _, _ = unpack(move)
    if kind == Move.LOOK:
        return
    state.at[0] = place
    state.bag.add(state.stones[place])
    state.stones[place] = 0
    if place == state.camp:
        state.win(0)
    elif state.round == PLACES // 2:
        state.finish(0)
    else:
        state.pass_turn()


def board(rules, tables):
    places = [Place(f"Place {number}", "moor", number, 0) for number in range(PLACES)]
    return Board(places, [(number, (number + 1) % PLACES) for number in range(PLACES)])


GAME = Game(state=State, setup=setup, legal=legal, apply=apply, players=[1], move_kinds=Move, board=board)
