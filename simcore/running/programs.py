"""What gets compiled: a game's loop with its scripts, and each strategy that is kept apart from it."""

import functools
import weakref
from collections.abc import Callable, Sequence
from typing import Any

from evenhand.simcore.kernel import loop
from evenhand.simcore.kernel.branching import brancher
from evenhand.simcore.kernel.choosing import on_its_own
from evenhand.simcore.kernel.counting import Counts
from evenhand.simcore.kernel.forks import Forks
from evenhand.simcore.kernel.workspace import Signal, Workspace
from evenhand.simcore.kit.moves import Moves
from evenhand.simcore.native import cache
from evenhand.simcore.native.routine import Loaded
from evenhand.simcore.setups import loading
from evenhand.simcore.setups.code import GameCode
from evenhand.simcore.setups.match import Match
from evenhand.simcore.setups.setup import Entrant, Stack
from evenhand.simcore.source.reach import Reach

Recipe = tuple[Any, ...]  # a module's function that makes a program, then its arguments after the code

# What a program reaches is slow to work out, and holds for as long as its code is loaded.
_reaches: weakref.WeakKeyDictionary[GameCode, dict[Recipe, tuple[object, Reach]]] = weakref.WeakKeyDictionary()


def kernel(match: Match, checked: bool, audits: bool, on_compile: Callable[[], None], is_draft: bool = False) -> Loaded:
    return load(match, (_kernel_program, audits), checked, on_compile, is_draft)


def branching(match: Match, checked: bool, on_compile: Callable[[], None]) -> Loaded:
    return load(match, (_branching_program,), checked, on_compile)


def strategy(
    match: Match, entrant: Entrant, checked: bool, on_compile: Callable[[], None], is_draft: bool = False
) -> Loaded:
    return load(match, (_strategy_program, match.setup.mode, entrant.stack), checked, on_compile, is_draft)


def keys_of(match: Match) -> list[str]:
    """Hashes of all the code and constants that a match can reach, the same on any machine. Nothing is compiled."""
    recipes = [(_strategy_program, match.setup.mode, one.stack) for one in match.setup.strategies]
    return [_reach(match, recipe).digest for recipe in [(_kernel_program, False), *recipes]]


def load(match: Match, recipe: Recipe, checked: bool, on_compile: Callable[[], None], is_draft: bool = False) -> Loaded:
    return cache.load(_reach(match, recipe), _request(match, recipe, checked, is_draft), on_compile)


def compile_ahead(match: Match, checked: bool, entrants: Sequence[Entrant], with_branching: bool) -> None:
    """These strategies and the branching loop, while the caller goes on with other work."""
    recipes: list[Recipe] = [(_strategy_program, match.setup.mode, one.stack) for one in entrants]
    for recipe in [*recipes, (_branching_program,)] if with_branching else recipes:
        cache.compile_ahead(_reach(match, recipe), _request(match, recipe, checked))


def _request(match: Match, recipe: Recipe, checked: bool, is_draft: bool = False) -> cache.Request:
    return cache.Request(functools.partial(recipe[0], match.code, *recipe[1:]), checked, is_draft)


def _reach(match: Match, recipe: Recipe) -> Reach:
    """A user's `prepare` may have changed a constant, so there it is worked out again for each rulebook."""
    known = _reaches.setdefault(match.code, {})
    rulebook = match.rulebook if loading.is_file(match.setup.game) else None
    if recipe not in known or known[recipe][0] is not rulebook:
        known[recipe] = rulebook, recipe[0](match.code, *recipe[1:]).reach()
    return known[recipe][1]


def _kernel_program(code: GameCode, audits: bool) -> cache.Program:
    game = code.game
    return cache.Program(loop.kernel(game, code.scripts, audits), (Workspace, game.state, game.rules, Counts, Signal))


def _branching_program(code: GameCode) -> cache.Program:
    game = code.game
    return cache.Program(brancher(game, code.scripts), (Workspace, game.state, game.rules, Forks, Signal))


def _strategy_program(code: GameCode, mode: str, stack: Stack) -> cache.Program:
    strategy = code.stacked(mode, stack)
    return cache.Program(on_its_own(strategy), (code.game.state, code.game.rules, strategy.mind, Moves))
