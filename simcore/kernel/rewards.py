"""What a seat got from a game: the one thing that a player who thinks or learns tries to raise."""

from collections.abc import Callable
from typing import Any

from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.state import BaseState


def rewarder(game: Game) -> Callable[[Any, Any, int, bool], float]:
    def reward(state: BaseState, rules: Any, seat: int, cooperative: bool) -> float:
        """The seat's share of the win, from 0 to 1.

        A draw counts as a win shared by all, a co-operative win is a whole one, and an unfinished game gives 0.
        """
        if state.ending < 0:
            return 0.0
        if cooperative:
            return float(state.winners != 0)
        winners = state.winners or (1 << state.players) - 1
        return (winners >> seat & 1) / members(winners)

    return reward


def members(bits: int) -> int:
    """How many seats or teams a set has."""
    count = 0
    while bits:
        count, bits = count + 1, bits & bits - 1
    return count
