"""A game whose rules fail on a move that its script never makes."""

from evenhand import BaseState, Game, Stream, strategy

STAY, JUMP = range(2)


class State(BaseState):
    die: Stream


def legal(state, rules, moves):
    moves.add(STAY)
    moves.add(JUMP)


def apply(state, rules, move):
    assert move == STAY or state.round < 3 or state.die.below(2000) > 0, "over the cliff"
    if state.round == 4:
        state.win(state.die.below(2))
    else:
        state.pass_turn()


@strategy
def stay(state, rules, mind, moves):
    """Never jumps."""
    return STAY


GAME = Game(state=State, setup=lambda state, rules: None, legal=legal, apply=apply)
