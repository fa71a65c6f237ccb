"""How fast each game plays, compiles and starts."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.timing import command, seconds
from evenhand.experiments.options.options import read_options
from evenhand.experiments.options.resolving import resolve
from evenhand.simcore.kernel.recording import MOVES
from evenhand.simcore.running.engine import Build, Engine, Keep
from evenhand.simcore.running.jobs import Job
from evenhand.simcore.running.runner import run
from evenhand.simcore.running.workers import Workers
from evenhand.simcore.setups.loading import built_in_games

EXAMPLES = Path(__file__).parents[1] / "examples"
CONNECT_FOUR = str(EXAMPLES / "connect_four.py")


class Speed(NamedTuple):
    game: str
    players: str
    games_a_second: str
    a_move: str
    first_compile: str
    warm_start: str


def engine_of(game: str, *strategies: str, build: Build = "fast", **options: Any) -> Engine:
    return Engine(resolve(read_options(game, strategies=strategies, **options)).match, build)


def playing(engine: Engine, blocks: int, jobs: int = 1) -> Callable[[], object]:
    """The path that `simulate` takes: joblib, the loop and the tally."""
    return lambda: run(Job(engine), range(blocks), Workers(jobs))


def blocks_in(engine: Engine, wanted: float) -> int:
    """About how many one core plays in so many seconds."""
    blocks = 1
    while (taken := seconds(partial(engine.tally, 0, blocks), repeats=1)[0]) < 0.05:
        blocks *= 4
    return max(1, int(blocks * wanted / taken))


def each_game() -> Iterator[Speed]:
    for name in built_in_games():
        start = partial(command, f"simulate {name} -n 1")
        with tempfile.TemporaryDirectory() as empty:
            (cold,) = seconds(partial(start, empty), repeats=1, one_core=False)
            (warm,) = seconds(partial(start, empty), repeats=3, one_core=False)
        for mode in engine_of(name).match.game.modes:
            engine = engine_of(name, mode=mode)
            count = blocks_in(engine, 0.7)
            (taken,) = seconds(playing(engine, count), repeats=7)
            moves = engine.play(0, 1000, None, Keep(rows=True)).rows[:, MOVES].mean()
            rates = f"{float(f'{count / taken:.3g}'):,.0f}", f"{taken / count / moves * 1e9:.0f} ns"
            label = name if len(engine.match.game.modes) == 1 else f"{name}, {mode}"
            yield Speed(label, str(engine.match.setup.players), *rates, f"{cold - warm:.1f} s", f"{warm:.1f} s")
