"""Strategies as a game in plain Python calls them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from evenhand.simcore.errors import PlayError
from evenhand.simcore.kit.state import NOBODY
from evenhand.simcore.kit.strategies import Strategy
from evenhand.simcore.native.faults import Cause, fault_of
from evenhand.simcore.native.routine import Faulted
from evenhand.simcore.records.primitives import tell, unheard
from evenhand.simcore.records.record import copy_of
from evenhand.simcore.running import programs
from evenhand.simcore.setups import loading
from evenhand.simcore.setups.match import Match
from evenhand.simcore.setups.setup import LEARNED


def as_if_plain(match: Match, index: int, on_compile: Callable[[], None]) -> Strategy:
    """A player's strategy for a game in plain Python. A search or a learned player stays compiled, for speed."""
    strategy = match.strategies[index]
    if not (strategy.is_slow or LEARNED in match.setup.strategies[index].stack.makers):
        return strategy
    checked = loading.is_file(match.setup.game) or bool(match.setup.strategies[index].stack.file)
    routine = programs.strategy(match, match.setup.strategies[index], checked, on_compile)

    def choose(*records: Any) -> int:
        before = copy_of(records[2])
        try:
            return routine(*records)
        except Faulted as failure:
            if (fault := fault_of(failure.status, routine.functions)).cause is not Cause.ERROR:
                raise PlayError(str(fault)) from None
            # Choose again in Python, with no narration, to get the error.
            with unheard():
                return strategy.choose(records[0], records[1], before, records[3])

    return replace(strategy, choose=choose)


def telling(strategy: Strategy) -> Strategy:
    """One that can say why it chose says so to a replay, and to no seat. What it only imagines is not told."""
    reason = strategy.reason
    if reason is None:
        return strategy

    def choose(state: Any, rules: Any, mind: Any, moves: Any) -> int:
        with unheard():
            move = strategy.choose(state, rules, mind, moves)
        tell(f"(Seat {state.seat + 1}, {reason(mind)})", to=NOBODY)
        return move

    return replace(strategy, choose=choose)
