"""Strategies for Pig."""

from evenhand import Mind, Moves, setting, strategy
from evenhand.simcore.games.pig import Move, Rules, State


class Holder(Mind):
    at: int = setting(20, "the sum to hold at", 0, 10_000)


@strategy
def hold(state: State, rules: Rules, mind: Holder, moves: Moves) -> int:
    """Rolls until the turn's sum reaches `at`."""
    return Move.HOLD if state.at_risk >= mind.at else Move.ROLL
