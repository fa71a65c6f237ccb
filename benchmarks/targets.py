"""The measures that have a target, or that the manual quotes. Each takes both of its sides in turn."""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks import baselines, duel
from benchmarks.games import CONNECT_FOUR, EXAMPLES, blocks_in, engine_of, playing
from benchmarks.timing import command, on_one_core, peak_megabytes, seconds
from evenhand.experiments.options.options import read_options
from evenhand.experiments.session.session import Session
from evenhand.simcore.kernel.counting import LENGTH
from evenhand.simcore.running.jobs import Job
from evenhand.simcore.running.runner import run
from evenhand.simcore.running.workers import Workers
from evenhand.simcore.setups.loading import built_in_games
from evenhand.simcore.stats.differences import Pairing
from evenhand.simcore.stats.estimates import ALPHA


class Measure(NamedTuple):
    name: str
    value: float
    unit: str
    detail: str = ""
    least: float | None = None
    most: float | None = None
    charted: str = ""  # a short name, if the value is a speed-up for the chart


def rivals() -> Iterator[Measure]:
    ours, theirs = 500_000, 50_000
    own, other = seconds(playing(engine_of("pig", "random"), ours), baselines.open_spiel("pig", theirs))
    yield _faster("Random Pig against OpenSpiel's C++ rollouts", own / ours, other / theirs, 8, "Pig: OpenSpiel")

    ours, theirs = 2_000_000, 50_000
    with on_one_core():  # JAX starts its threads here, and they stay on that core
        pgx, pgx_games = baselines.pgx_connect_four()
    spiel = baselines.open_spiel("connect_four", theirs)
    checked, unchecked = (playing(engine_of(CONNECT_FOUR, build=build), ours) for build in ("checked", "fast"))
    own, bare, *others = seconds(checked, unchecked, spiel, pgx, repeats=5)
    each = {"OpenSpiel": others[0] / theirs, "Pgx": others[1] / pgx_games}
    best, rest = sorted(each, key=each.__getitem__)
    name = f"Random Connect Four, as a user's file, against {best} ({rest} takes {_time(each[rest])})"
    yield _faster(name, own / ours, each[best], 15, f"Connect Four: {best}")
    yield _faster("The same with `--unchecked`", bare / ours, each[best])


def playbook() -> Iterator[Measure]:
    game, twin = str(EXAMPLES / "deck_builder.py"), f"cider={Path(__file__).with_name('cider_twin.py')}:twin"
    engines = [engine_of(game, spec, build="checked") for spec in (str(EXAMPLES / "cider.playbook"), twin)]
    count = 10_000
    if len({tuple(engine.tally(0, count).sums.items()) for engine in engines}) > 1:
        raise SystemExit("The playbook and its twin no longer play the same games.")
    own, other = seconds(*(playing(engine, count) for engine in engines))
    detail = f"{_time(own / count)} and {_time(other / count)} a game"
    yield Measure("A playbook of ten lines against its twin in Python", own / other, "times its time", detail, most=1.5)


def tight_c() -> Iterator[Measure]:
    family = engine_of("manresa", "random", mode="family")
    rules: Any = family.match.rulebook.rules
    for name, engine, count, baseline in (
        ("Pig `hold`", engine_of("pig"), 1_000_000, baselines.c_pig),
        ("Random family Manresa", family, 300_000, partial(baselines.c_manresa, rules=rules)),
    ):
        tally, first = engine.tally(0, count), engine.measures.columns.seat_wins
        totals = [tally.sums[column] for column in (LENGTH, *range(first, first + engine.match.setup.players))]
        if totals != baseline(count):
            raise SystemExit(f"{name}: the C baseline no longer plays the same games.")
        own, other = seconds(playing(engine, count), partial(baseline, count))
        detail = f"{_time(own / count)} and {_time(other / count)} a game"
        yield Measure(f"{name} against tight C", own / other, "times its time", detail, most=1.5)


def search() -> Iterator[Measure]:
    share, own, other = duel.against_mcts_bot()
    detail = f"{duel.GAMES} games, at {_time(own)} and {_time(other)} a move"
    yield Measure("`search` on Connect Four against OpenSpiel's `MCTSBot`", 100 * share, "% won", detail, least=70)


def plain_python() -> Iterator[Measure]:
    for name in built_in_games():
        engines = engine_of(name), engine_of(name, build="python")
        counts = [max(10, blocks_in(engine, 0.4)) for engine in engines]
        own, other = seconds(playing(engines[0], counts[0]), partial(engines[1].tally, 0, counts[1]), repeats=3)
        yield _faster(f"`{name}` against plain Python", own / counts[0], other / counts[1], 100, f"{name}: Python")


def two_cores() -> Iterator[Measure]:
    for name in built_in_games():
        engine = engine_of(name)
        count = blocks_in(engine, 1.5)
        one, two = seconds(playing(engine, count), playing(engine, count, jobs=2), repeats=9, one_core=False)
        yield _faster(f"`{name}`, two cores against one", two / count, one / count, 1.85)


def ten_times() -> Iterator[Measure]:
    engine = engine_of("manresa", "random", mode="family")
    short = playing(engine, 200_000)  # run ten times over, since a short task is likelier to find a quiet spell
    few, many = seconds(lambda: [short() for _ in range(10)], playing(engine, 2_000_000), repeats=5)
    yield Measure("Ten times the games", 10 * many / few, "times the time", "200,000 and 2M of Manresa", most=10.5)
    small, large = (peak_megabytes(f"simulate manresa --mode family -s random -n {n}") for n in ("2M", "20M"))
    detail = f"{small:.0f} MB for 2M, and {large:.0f} MB for 20M"
    yield Measure("Ten times the games", large / small, "times the memory", detail, most=1.1)


def starts() -> Iterator[Measure]:
    command("simulate manresa -n 1")
    changes = ["", "--set supply=12", "--set costs.army.1.wood=3", "--mode family -s safe -s blocker:spite=1"]
    compiles = sum("Compiling" in command(f"simulate manresa -n 100 {change}") for change in changes)
    yield Measure("A second start, and another setting, table and line-up", compiles, "compiles", most=0)
    for line, limit in (("--help", 0.3), ("simulate manresa -n 10k", 2)):
        (taken,) = seconds(partial(command, line), repeats=5, one_core=False)
        yield Measure(f"`evenhand {line}`", taken, "s", most=limit)


def pairing() -> Iterator[Measure]:
    """How many games two separate runs would need for the interval that one paired run gives."""
    session = Session()
    for game, change, metric in (
        ("pig", "target=101", "length.mean"),
        ("pig", "head_start=2", "seat.1.win_rate"),
        ("manresa", "costs.army.3.wood=2", "faction.army.win_rate"),
        ("manresa", "pairs", "seat.1.win_rate"),
    ):
        options = read_options(game)
        trial = session.trial(session.resolve(options), session.resolve(options.changed(change))).play_to(50_000)
        paired = Pairing(trial.sample(), trial.sample(1), trial.batch.crosses[0]).differences(ALPHA)[metric]
        apart = math.hypot(*(trial.sample(side).estimate(metric).margin for side in (0, 1)))
        name = f"Pairing, for `{metric}` in `compare {game} {change}`"
        yield Measure(name, (apart / paired.margin) ** 2, "times fewer games")


def dask() -> Iterator[Measure]:
    """With chunks of one game each, nearly all the time is the client's, the scheduler's and the workers' own."""
    engine, chunks = engine_of("manresa"), 1000
    tiny = Job(engine)
    tiny.most_blocks = 1
    with Workers(2, "dask") as cluster:
        cost = min(run(tiny, range(chunks), cluster).seconds for _ in range(3)) / chunks
        yield Measure("Dask's cost for a chunk", 1000 * cost, "ms", "client, scheduler and two workers on one machine")
        count = blocks_in(engine, 10)
        there, here = (run(Job(engine), range(count), workers).seconds for workers in (cluster, Workers(2)))
        yield Measure("Manresa on two Dask workers against two threads", there / here, "times the time")


def _faster(name: str, own: float, other: float, least: float | None = None, charted: str = "") -> Measure:
    detail = f"{_time(own)} and {_time(other)} a game"
    return Measure(name, other / own, "times as fast", detail, least, charted=charted)


def _time(taken: float) -> str:
    unit, size = next((pair for pair in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)) if taken >= pair[1]), ("ns", 1e-9))
    return f"{float(f'{taken / size:.3g}'):g} {unit}"


MEASURES = (rivals, tight_c, playbook, search, plain_python, two_cores, ten_times, starts, pairing, dask)
