"""Measure Evenhand and its baselines in one run, and print the tables of docs/performance.md."""

import copy
import dataclasses
import importlib.metadata
import itertools
import os
import platform
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import joblib
import llvmlite.binding as llvm

from benchmarks import baselines
from benchmarks.timing import command, peak_megabytes, seconds
from experiments.describe import games
from experiments.options import Options, resolve
from simcore.engine import Engine
from simcore.plan import LENGTH
from simcore.runner import Watcher, Workers, run

Row = Sequence[str]
MILLIONS = {"patrimonia": 120, "dynasty": 60, "philadelphia": 30}  # the seconds that a million games may take


def engine_of(game: str, *strategies: str, **options: Any) -> Engine:
    return Engine(resolve(Options(game=game, strategies=strategies, **options)).match, "fast")


def playing(engine: Engine, blocks: int, jobs: int = 1) -> Callable[[], object]:
    """The path that `simulate` takes: joblib, the loop and the tally."""
    return lambda: run(engine, range(blocks), Workers(jobs, "threads"), Watcher())


def verdict(name: str, measured: str, target: str, met: bool) -> Row:
    return name, measured, target, "yes" if met else "**no**"


def against_open_spiel() -> Row:
    ours, theirs = 500_000, 50_000
    own, other = seconds(playing(engine_of("pig", "random"), ours), baselines.open_spiel_pig(theirs))
    ratio = (other / theirs) / (own / ours)
    measured = f"{ratio:.1f} times as fast ({own / ours * 1e6:.2f} and {other / theirs * 1e6:.1f} µs a game)"
    return verdict("Random Pig against OpenSpiel's C++ rollouts", measured, "6 or more", ratio >= 6)


def against_c(name: str, engine: Engine, count: int, baseline: Callable[[int], list[int]]) -> Row:
    tally, first = engine.tally(0, count), engine.measures.columns.seat_wins
    totals = [tally.sums[column] for column in (LENGTH, *range(first, first + engine.match.setup.players))]
    if totals != baseline(count):
        raise SystemExit(f"{name}: the C baseline no longer plays the same games.")
    own, other = seconds(playing(engine, count), lambda: baseline(count))
    measured = f"{own / other:.2f} times its time ({own / count * 1e9:.0f} and {other / count * 1e9:.0f} ns a game)"
    return verdict(f"{name} against tight C", measured, "2.5 or less", own / other <= 2.5)


def targets() -> Iterator[Row]:
    yield against_open_spiel()
    yield against_c("Pig `hold`", engine_of("pig"), 2_000_000, baselines.c_pig)
    family = engine_of("manresa", "random", mode="family")
    rules: Any = family.match.rulebook.rules
    yield against_c("Random family Manresa", family, 500_000, lambda count: baselines.c_manresa(count, rules))

    complete = engine_of("manresa")
    one, two = seconds(playing(complete, 100_000), playing(complete, 100_000, jobs=2), repeats=5)
    yield verdict("Two cores against one, Manresa", f"{one / two:.2f} times as fast", "1.7 or more", one / two >= 1.7)

    for name, most in MILLIONS.items():
        (taken,) = seconds(partial(command, f"simulate {name} -n 1M -j 2"), repeats=1)
        yield verdict(f"A million games of `{name}`, two cores", f"{taken:.0f} s", f"{most} s or less", taken <= most)

    changes = ["", "--set supply=12", "--set costs.army.1.wood=3", "--mode family -s safe -s blocker:spite=1"]
    compiles = sum("Compiling" in command(f"simulate manresa -n 100 {change}") for change in changes)
    yield verdict("Compiles for a second start, setting, table and line-up", str(compiles), "0", compiles == 0)
    for line, limit in (("--help", 0.3), ("simulate manresa -n 10k", 2)):
        (taken,) = seconds(partial(command, line))
        yield verdict(f"`evenhand {line}`", f"{taken:.2f} s", f"under {limit} s", taken < limit)
    small, large = (peak_megabytes(f"simulate manresa --mode family -s random -n {n}") for n in ("2M", "20M"))
    measured = f"{large / small - 1:+.1%} ({large:.0f} and {small:.0f} MB)"
    yield verdict("Peak memory, 20M games against 2M", measured, "within 10%", large / small <= 1.1)


def moves_a_game(engine: Engine, sample: int = 20) -> float:
    """Counted in plain Python, forced moves included."""
    game, moves = engine.match.game, itertools.count()

    def counting(state: Any, rules: Any, move: int) -> None:
        next(moves)
        game.apply(state, rules, move)

    cast = copy.copy(engine.match.cast)
    cast.game = dataclasses.replace(game, apply=counting)
    Engine(dataclasses.replace(engine.match, cast=cast), "python").tally(0, sample)
    return next(moves) / sample


def each_game() -> Iterator[Row]:
    for game in games():
        name = game["game"]
        (first_run,) = seconds(partial(command, f"simulate {name} -n 1"), repeats=1)
        for mode in game["modes"]:
            engine = engine_of(name, mode=mode)
            (trial,) = seconds(partial(engine.tally, 0, 2000), repeats=1)
            count = int(2000 / trial)  # about a second's worth
            one, two = seconds(playing(engine, count), playing(engine, 2 * count, jobs=2), repeats=3)
            move = one / count / moves_a_game(engine) * 1e9
            rates = f"{count / one:,.0f}", f"{2 * count / two:,.0f}"
            yield f"{name}, {mode}", str(engine.match.setup.players), *rates, f"{move:.0f} ns", f"{first_run:.1f} s"


def table(headings: Row, rows: Iterator[Row]) -> None:
    for row in (headings, ["---"] * len(headings)):
        print(f"| {' | '.join(row)} |")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
    print()


def main() -> None:
    versions = ", ".join(f"{name} {importlib.metadata.version(name)}" for name in ("numba", "open_spiel"))
    machine = f"{joblib.cpu_count()} cores ({llvm.get_host_cpu_name()}), {platform.system()}"
    print(f"{machine}, Python {platform.python_version()}, {versions}, C at {' '.join(baselines.C_FLAGS)}.\n")
    with tempfile.TemporaryDirectory() as os.environ["EVENHAND_CACHE"]:
        table(["Game", "Players", "Games a second, one core", "Two cores", "A move", "First run"], each_game())
        table(["Measure", "Measured", "Target", "Met"], targets())


main()
