"""Strategies for Philadelphia. They judge a card by its data alone, so they play any deck."""

from evenhand import Moves, strategy
from evenhand.simcore.games.philadelphia.components import Rules
from evenhand.simcore.games.philadelphia.state import State
from evenhand.strategies.philadelphia.deciding import decide
from evenhand.strategies.philadelphia.developer import Developer, Style


@strategy
def balanced(state: State, rules: Rules, mind: Developer, moves: Moves) -> int:
    """Builds toward its nearest neighborhood, takes resources while they pay back, and keeps one answer."""
    return decide(state, rules, mind, moves, Style.BALANCED)


@strategy
def rush(state: State, rules: Rules, mind: Developer, moves: Moves) -> int:
    """Completes the cheapest neighborhood, and buys resources only with what is left over."""
    return decide(state, rules, mind, moves, Style.RUSH)


@strategy
def economy(state: State, rules: Rules, mind: Developer, moves: Moves) -> int:
    """Plays resources first, Landmarks included, until it can pay for its whole hand."""
    return decide(state, rules, mind, moves, Style.ECONOMY)


@strategy
def disruptor(state: State, rules: Rules, mind: Developer, moves: Moves) -> int:
    """Holds every answer for a complete neighborhood, searches for one early, and harries its rivals meanwhile."""
    return decide(state, rules, mind, moves, Style.DISRUPTOR)
