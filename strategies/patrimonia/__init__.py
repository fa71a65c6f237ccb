"""Strategies for Patrimonia. They share one way of sailing, blocking and haggling, and differ in what they go for."""

from evenhand import Moves, strategy
from evenhand.simcore.games.patrimonia.components import FULL, Rules
from evenhand.simcore.games.patrimonia.state import State
from evenhand.strategies.patrimonia.deciding import decide
from evenhand.strategies.patrimonia.skipper import Skipper, Style


@strategy(modes=FULL)
def permit_when_needed(state: State, rules: Rules, mind: Skipper, moves: Moves) -> int:
    """Works on the monument with the most points for its time, and stops only for permits that it will use."""
    return decide(state, rules, mind, moves, Style.BALANCED)


@strategy(modes=FULL)
def always_permit(state: State, rules: Rules, mind: Skipper, moves: Moves) -> int:
    """Stops for every application and permit on its way, needed or not, unless it can get a card that it needs."""
    return decide(state, rules, mind, moves, Style.ALWAYS_PERMIT)


@strategy(modes=FULL)
def rush(state: State, rules: Rules, mind: Skipper, moves: Moves) -> int:
    """Renovates whatever is quickest, to finish first."""
    return decide(state, rules, mind, moves, Style.RUSH)


@strategy(modes=FULL)
def big_monuments(state: State, rules: Rules, mind: Skipper, moves: Moves) -> int:
    """Renovates its most valuable monument, and draws more if that is a small one."""
    return decide(state, rules, mind, moves, Style.BIG)


@strategy(modes=FULL)
def collector(state: State, rules: Rules, mind: Skipper, moves: Moves) -> int:
    """Keeps to one category while it can find its cards, and hunts for that category's profession."""
    return decide(state, rules, mind, moves, Style.COLLECTOR)


@strategy(modes=FULL)
def saboteur(state: State, rules: Rules, mind: Skipper, moves: Moves) -> int:
    """Hunts for the professions that hurt, and spends its 1s on the leader unless it is badly blocked itself."""
    return decide(state, rules, mind, moves, Style.SABOTEUR)


@strategy(modes=["quick"])
def route_planner(state: State, rules: Rules, mind: Skipper, moves: Moves) -> int:
    """Visits its monuments in the order that makes the shortest tour home."""
    return decide(state, rules, mind, moves, Style.BALANCED)
