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
from evenhand.simcore.setups.match import Match
from evenhand.simcore.setups.setup import Entrant

# A program's key in the cache is slow to work out, and holds for as long as its code is loaded.
_keys: weakref.WeakKeyDictionary[GameCode, dict[object, str]] = weakref.WeakKeyDictionary()


def kernel(code: GameCode, checked: bool, on_compile: Callable[[], None]) -> cache.Routine:
    return _load(code, _kernel_program, (checked,), checked, on_compile)


def strategy(
    code: GameCode, mode: str, entrant: Entrant, checked: bool, on_compile: Callable[[], None]
) -> cache.Routine:
    return _load(code, _strategy_program, (mode, entrant.name, entrant.file), checked, on_compile)


def keys_of(match: Match) -> list[str]:
    """Hashes of all the code and constants that a match can reach. Nothing is compiled."""
    code, setup = match.code, match.setup
    own = [_key(code, _strategy_program, (setup.mode, one.name, one.file), False) for one in setup.strategies]
    return [_key(code, _kernel_program, (False,), False), *own]


def _load(
    code: GameCode,
    make: Callable[..., cache.Program],
    arguments: tuple[object, ...],
    checked: bool,
    on_compile: Callable[[], None],
) -> cache.Routine:
    request = cache.Request(functools.partial(make, code, *arguments), checked)
    return cache.load(_key(code, make, arguments, checked), request, on_compile)


def _key(code: GameCode, make: Callable[..., cache.Program], arguments: tuple[object, ...], checked: bool) -> str:
    keys, name = _keys.setdefault(code, {}), (make, arguments, checked)
    if name not in keys:
        keys[name] = cache.fingerprint(make(code, *arguments), checked)
    return keys[name]


def _kernel_program(code: GameCode, checked: bool) -> cache.Program:
    game = code.game
    return cache.Program(loop.kernel(game, code.scripts, checked), (Workspace, game.state, game.rules, Counts, Signal))


def _strategy_program(code: GameCode, mode: str, name: str, file: str) -> cache.Program:
    strategy = code.strategy(mode, name, file)
    return cache.Program(strategy.choose, (code.game.state, code.game.rules, strategy.mind, Moves))
