"""Strategies for Dynasty. They share one way of valuing work and deals, and differ in priorities."""

from evenhand import Moves, strategy
from evenhand.simcore.games.dynasty.components import Rules
from evenhand.simcore.games.dynasty.state import State
from evenhand.strategies.dynasty.deciding import decide
from evenhand.strategies.dynasty.head import Head, Style


@strategy
def closer(state: State, rules: Rules, mind: Head, moves: Moves) -> int:
    """Does whatever pays best by the end, and buys the last item only when that wins."""
    return decide(state, rules, mind, moves, Style.CLOSER)


@strategy
def greedy_prestige(state: State, rules: Rules, mind: Head, moves: Moves) -> int:
    """Takes the most prestige now, at every move, and works for gold only when none is to be had."""
    return decide(state, rules, mind, moves, Style.GREEDY)


@strategy
def explorer(state: State, rules: Rules, mind: Head, moves: Moves) -> int:
    """Sends every Explorer out while there are tiles."""
    return decide(state, rules, mind, moves, Style.EXPLORER)


@strategy
def big_family(state: State, rules: Rules, mind: Head, moves: Moves) -> int:
    """Has every baby that it can, and pays well for marriages."""
    return decide(state, rules, mind, moves, Style.BIG_FAMILY)


@strategy
def builder(state: State, rules: Rules, mind: Head, moves: Moves) -> int:
    """Builds an economy first, then saves for the dear items."""
    return decide(state, rules, mind, moves, Style.BUILDER)


@strategy
def trader(state: State, rules: Rules, mind: Head, moves: Moves) -> int:
    """Founds with two Traders, and swaps resources with other families of Traders, so that all of them score."""
    return decide(state, rules, mind, moves, Style.TRADER)
