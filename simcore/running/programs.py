"""What gets compiled: a game's loop with its scripts, and each strategy that is kept apart from it."""

import functools
from collections.abc import Callable

from evenhand.simcore.kernel import loop
from evenhand.simcore.kernel.workspace import Counts, Plan, Signal
from evenhand.simcore.kit.moves import Moves
from evenhand.simcore.native import cache
from evenhand.simcore.setups.code import Cast
from evenhand.simcore.setups.setup import Entrant


def kernel(cast: Cast, checked: bool, on_compile: Callable[[], None]) -> cache.Routine:
    return _load(cast, _kernel_program, (checked,), checked, on_compile)


def strategy(cast: Cast, mode: str, entrant: Entrant, checked: bool, on_compile: Callable[[], None]) -> cache.Routine:
    return _load(cast, _strategy_program, (mode, entrant.name, entrant.file), checked, on_compile)


def _load(
    cast: Cast,
    make: Callable[..., cache.Program],
    arguments: tuple[object, ...],
    checked: bool,
    on_compile: Callable[[], None],
) -> cache.Routine:
    program, name = functools.partial(make, cast, *arguments), (make, arguments, checked)
    if name not in cast.notes:
        cast.notes[name] = cache.fingerprint(program(), checked)
    return cache.load(cast.notes[name], cache.Build(program, checked), on_compile)


def _kernel_program(cast: Cast, checked: bool) -> cache.Program:
    game = cast.game
    return cache.Program(loop.kernel(game, cast.scripts, checked), (Plan, game.state, game.rules, Counts, Signal))


def _strategy_program(cast: Cast, mode: str, name: str, file: str) -> cache.Program:
    strategy = cast.strategy(mode, name, file)
    return cache.Program(strategy.choose, (cast.game.state, cast.game.rules, strategy.mind, Moves))
