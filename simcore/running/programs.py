"""What gets compiled: a game's loop with its scripts, and each strategy that is kept apart from it."""

import functools
import weakref
from collections.abc import Callable

from evenhand.simcore.kernel import loop
from evenhand.simcore.kernel.counting import Counts
from evenhand.simcore.kernel.workspace import Signal, Workspace
from evenhand.simcore.kit.moves import Moves
from evenhand.simcore.native import cache
from evenhand.simcore.setups.code import GameCode
from evenhand.simcore.setups.setup import Entrant

# A program's key in the cache is slow to work out, and holds for as long as its code is loaded.
_keys: weakref.WeakKeyDictionary[GameCode, dict[object, str]] = weakref.WeakKeyDictionary()


def kernel(code: GameCode, checked: bool, on_compile: Callable[[], None]) -> cache.Routine:
    return _load(code, _kernel_program, (checked,), checked, on_compile)


def strategy(
    code: GameCode, mode: str, entrant: Entrant, checked: bool, on_compile: Callable[[], None]
) -> cache.Routine:
    return _load(code, _strategy_program, (mode, entrant.name, entrant.file), checked, on_compile)


def _load(
    code: GameCode,
    make: Callable[..., cache.Program],
    arguments: tuple[object, ...],
    checked: bool,
    on_compile: Callable[[], None],
) -> cache.Routine:
    program, name = functools.partial(make, code, *arguments), (make, arguments, checked)
    keys = _keys.setdefault(code, {})
    if name not in keys:
        keys[name] = cache.fingerprint(program(), checked)
    return cache.load(keys[name], cache.Request(program, checked), on_compile)


def _kernel_program(code: GameCode, checked: bool) -> cache.Program:
    game = code.game
    return cache.Program(loop.kernel(game, code.scripts, checked), (Workspace, game.state, game.rules, Counts, Signal))


def _strategy_program(code: GameCode, mode: str, name: str, file: str) -> cache.Program:
    strategy = code.strategy(mode, name, file)
    return cache.Program(strategy.choose, (code.game.state, code.game.rules, strategy.mind, Moves))
