"""Take one or two matches from a heap. There is no chance, and the script plays perfectly.

- first: 301 matches, and the last one wins. Seat 1 wins by leaving a multiple of three.
- second: 150 matches, so seat 2 does.
- truce: 12 matches. Whoever takes the last wins, but a player who would lose may call a draw, once six are left.
"""

from evenhand import BaseState, Game, strategy

HEAPS = (301, 150, 12)
TRUCE, CALL = 2, 3


class State(BaseState):
    left: int


def setup(state, rules):
    state.left = HEAPS[rules.mode]


def legal(state, rules, moves):
    moves.add(1)
    moves.add_if(state.left > 1, 2)
    moves.add_if(rules.mode == TRUCE and state.left in (3, 6), CALL)


def apply(state, rules, move):
    if move == CALL:
        state.finish(0)
    elif state.left == move:
        state.win(state.seat)
    else:
        state.left -= move
        state.pass_turn()


@strategy
def perfect(state, rules, mind, moves):
    """Leaves a multiple of three, or else calls a draw if it can."""
    return state.left % 3 or (CALL if CALL in moves else 1)


GAME = Game(
    title="Matches",
    state=State,
    setup=setup,
    legal=legal,
    apply=apply,
    modes=["first", "second", "truce"],
    cooperative=False,
)
