"""What gets compiled: a game's loop with its scripts, and each strategy that is kept apart from it."""

import functools
import socket
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evenhand.simcore.errors import BadInput
from evenhand.simcore.kernel import loop
from evenhand.simcore.kernel.branching import brancher
from evenhand.simcore.kernel.choosing import on_its_own
from evenhand.simcore.kernel.counting import Counts
from evenhand.simcore.kernel.forks import Forks
from evenhand.simcore.kernel.workspace import Signal, Workspace
from evenhand.simcore.kit.moves import Moves
from evenhand.simcore.native import cache
from evenhand.simcore.native.reads import Trace
from evenhand.simcore.native.routine import Loaded
from evenhand.simcore.setups import loading
from evenhand.simcore.setups.code import GameCode
from evenhand.simcore.setups.match import Match
from evenhand.simcore.setups.players import Stack
from evenhand.simcore.setups.setup import Entrant
from evenhand.simcore.source.fingerprints import fingerprint_of
from evenhand.simcore.source.reach import Reach
from evenhand.simcore.store import key_of

Recipe = tuple[Any, ...]  # a module's function that makes a program, then its arguments after the code
Evidence = dict[Recipe, tuple[str, Trace | None]]  # each program's digest, and its trace if it was compiled


@dataclass
class _Known:
    rulebook: object
    program: cache.Program
    reach: Reach

    @functools.cached_property
    def fingerprint(self) -> str | None:
        return fingerprint_of(self.program.function, self.program.records)


# What a program reaches is slow to work out, and holds for as long as its code is loaded.
_programs: weakref.WeakKeyDictionary[GameCode, dict[Recipe, _Known]] = weakref.WeakKeyDictionary()
_traces: weakref.WeakKeyDictionary[GameCode, dict[Recipe, Trace]] = weakref.WeakKeyDictionary()


def kernel(match: Match, checked: bool, audits: bool, on_compile: Callable[[], None], is_draft: bool = False) -> Loaded:
    return load(match, (_kernel_program, audits), checked, on_compile, is_draft)


def branching(match: Match, checked: bool, on_compile: Callable[[], None]) -> Loaded:
    return load(match, (_branching_program,), checked, on_compile)


def strategy(
    match: Match, entrant: Entrant, checked: bool, on_compile: Callable[[], None], is_draft: bool = False
) -> Loaded:
    return load(match, _strategy_recipe(match, entrant), checked, on_compile, is_draft)


def match_fingerprint(match: Match) -> str:
    """Return a hash of a match's source and rules, and of all the code and constants that it can reach.

    It is alike on any machine, and nothing is compiled for it. If any part can't be described, the hash is one that no
    other load of the game gets.
    """
    reached = [_known(match, recipe).fingerprint or match.code.load_id for recipe in _recipes_of(match)]
    return key_of(match.digest(), reached)


def evidence_of(match: Match) -> Evidence:
    """Return what another process must find, if it is to play this same match."""
    traces = _traces.get(match.code, {})
    loops = [recipe for recipe in traces if recipe[0] is not _strategy_program]
    return {recipe: (_reach(match, recipe).digest, traces.get(recipe)) for recipe in [*_recipes_of(match), *loops]}


def refuse_other_code(match: Match, evidence: Evidence) -> None:
    """On a worker, read again all that the sender's compiler read."""
    for recipe, (digest, trace) in evidence.items():
        reach = _reach(match, recipe)
        if reach.digest != digest or (trace and not trace.replayed(reach)):
            raise BadInput(
                f"a worker on {socket.gethostname()} has other code or constants for this game than we have here."
            )


def _recipes_of(match: Match) -> list[Recipe]:
    return [(_kernel_program, False), *(_strategy_recipe(match, one) for one in match.setup.strategies)]


def _strategy_recipe(match: Match, entrant: Entrant) -> Recipe:
    return _strategy_program, match.setup.mode, entrant.player.stack


def load(match: Match, recipe: Recipe, checked: bool, on_compile: Callable[[], None], is_draft: bool = False) -> Loaded:
    loaded = cache.load(_reach(match, recipe), _request(match, recipe, checked, is_draft), on_compile)
    _traces.setdefault(match.code, {})[recipe] = loaded.trace
    return loaded


def compile_ahead(match: Match, checked: bool, entrants: Sequence[Entrant], with_branching: bool) -> None:
    """Start to compile the strategies, and the branching loop if asked, while the caller goes on with other work."""
    recipes = [_strategy_recipe(match, one) for one in entrants]
    if with_branching:
        recipes.append((_branching_program,))
    for recipe in recipes:
        cache.compile_ahead(_reach(match, recipe), _request(match, recipe, checked))


def _request(match: Match, recipe: Recipe, checked: bool, is_draft: bool = False) -> cache.Request:
    program = functools.partial(recipe[0], match.code, *recipe[1:])
    return cache.Request(program, Path(match.code.module.ref).name, checked, is_draft)


def _reach(match: Match, recipe: Recipe) -> Reach:
    return _known(match, recipe).reach


def _known(match: Match, recipe: Recipe) -> _Known:
    """Return a recipe's program and its reach, from a cache.

    A user's `prepare` may have changed a constant, so there it is worked out again for each rulebook.
    """
    known = _programs.setdefault(match.code, {})
    rulebook = match.rulebook if loading.is_file(match.setup.game) else None
    if recipe not in known or known[recipe].rulebook is not rulebook:
        program = recipe[0](match.code, *recipe[1:])
        known[recipe] = _Known(rulebook, program, program.reach())
    return known[recipe]


def _kernel_program(code: GameCode, audits: bool) -> cache.Program:
    game = code.game
    return cache.Program(loop.kernel(game, code.scripts, audits), (Workspace, game.state, game.rules, Counts, Signal))


def _branching_program(code: GameCode) -> cache.Program:
    game = code.game
    return cache.Program(brancher(game, code.scripts), (Workspace, game.state, game.rules, Forks, Signal))


def _strategy_program(code: GameCode, mode: str, stack: Stack) -> cache.Program:
    strategy = code.stacked(mode, stack)
    return cache.Program(on_its_own(strategy), (code.game.state, code.game.rules, strategy.mind, Moves))
