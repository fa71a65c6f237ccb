"""The measures that have a target, or that the manual quotes. Each takes both of its sides in turn."""

import itertools
import math
import operator
import statistics
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import evenhand
from benchmarks import baselines, duel
from benchmarks.games import CONNECT_FOUR, EXAMPLES, blocks_in, engine_of, playing
from benchmarks.measures import Measure, duration, faster
from benchmarks.timing import command, on_one_core, peak_megabytes, seconds
from evenhand.experiments.options.assignments import read_change
from evenhand.experiments.options.options import read_options
from evenhand.experiments.session.session import Session
from evenhand.simcore.kernel.counting import LENGTH
from evenhand.simcore.running.jobs import Job
from evenhand.simcore.running.runner import run
from evenhand.simcore.running.workers import Workers
from evenhand.simcore.setups.loading import built_in_games
from evenhand.simcore.stats.differences import Pairing
from evenhand.simcore.stats.estimates import ALPHA


def rivals() -> Iterator[Measure]:
    ours, theirs = 500_000, 50_000
    own, other = seconds(playing(engine_of("pig", "random"), ours), baselines.open_spiel("pig", theirs))
    yield faster("Random Pig against OpenSpiel's C++ rollouts", own / ours, other / theirs, 8, "Pig: OpenSpiel")

    ours, theirs = 2_000_000, 50_000
    with on_one_core():  # JAX starts its threads here, and they stay on that core
        pgx, pgx_games = baselines.pgx_connect_four()
    spiel = baselines.open_spiel("connect_four", theirs)
    checked, unchecked = (playing(engine_of(CONNECT_FOUR, build=build), ours) for build in ("checked", "fast"))
    own, bare, *others = seconds(checked, unchecked, spiel, pgx, repeats=5)
    each = {"OpenSpiel": others[0] / theirs, "Pgx": others[1] / pgx_games}
    best, rest = sorted(each, key=each.__getitem__)
    name = f"Random Connect Four, as a user's file, against {best} ({rest} takes {duration(each[rest])})"
    yield faster(name, own / ours, each[best], 17, f"Connect Four: {best}")
    yield faster("The same with `--unchecked`", bare / ours, each[best])


def playbook() -> Iterator[Measure]:
    game, twin = str(EXAMPLES / "deck_builder.py"), f"cider={Path(__file__).with_name('cider_twin.py')}:twin"
    engines = [engine_of(game, spec, build="checked") for spec in (str(EXAMPLES / "cider.playbook"), twin)]
    count = 10_000
    if len({tuple(engine.tally(0, count).sums.items()) for engine in engines}) > 1:
        raise SystemExit("The playbook and its twin no longer play the same games.")
    own, other = seconds(*(playing(engine, count) for engine in engines))
    detail = f"{duration(own / count)} and {duration(other / count)} a game"
    yield Measure("A playbook of ten lines against its twin in Python", own / other, "times its time", detail, most=1.5)


def tight_c() -> Iterator[Measure]:
    family = engine_of("manresa", "random", mode="family")
    rules: Any = family.match.rulebook.rules
    for name, engine, count, baseline, most in (
        ("Pig `hold`", engine_of("pig"), 1_000_000, baselines.c_pig, 1.5),
        ("Random family Manresa", family, 300_000, partial(baselines.c_manresa, rules=rules), 3),
    ):
        tally, first = engine.tally(0, count), engine.measures.columns.seat_wins
        totals = [tally.sums[column] for column in (LENGTH, *range(first, first + engine.match.setup.players))]
        if totals != baseline(count):
            raise SystemExit(f"{name}: the C baseline no longer plays the same games.")
        own, other = seconds(playing(engine, count), partial(baseline, count))
        detail = f"{duration(own / count)} and {duration(other / count)} a game"
        yield Measure(f"{name} against tight C", own / other, "times its time", detail, most=most)


def search() -> Iterator[Measure]:
    share, own, other = duel.against_mcts_bot()
    detail = f"{duel.GAMES} games, at {duration(own)} and {duration(other)} a move"
    yield Measure("`search` on Connect Four against OpenSpiel's `MCTSBot`", 100 * share, "% won", detail, least=70)


def two_cores() -> Iterator[Measure]:
    for name in built_in_games():
        engine = engine_of(name)
        count = blocks_in(engine, 0.8)
        yield _scaling(f"`{name}`, two cores against one", playing(engine, count), playing(engine, count, 2), 1.85, 7)


def learning() -> Iterator[Measure]:
    """Of the whole command on Manresa, at the default effort, once it is compiled."""
    with tempfile.TemporaryDirectory() as folder:
        numbers = itertools.count()

        def learn(effort: float, jobs: int) -> None:
            evenhand.learn("manresa", effort=effort, jobs=jobs, out=Path(folder, f"{next(numbers)}.player"))

        learn(0.001, 2)
        yield _scaling("Learning, two cores against one", partial(learn, 0.2, 1), partial(learn, 0.2, 2), 1.7, 3)


def _scaling(name: str, one: Callable[[], object], two: Callable[[], object], least: float, pairs: int) -> Measure:
    """The middle one of some pairs of runs. A ratio over 2 can't be true, and shows a disturbed machine."""
    ratios = [operator.truediv(*seconds(one, two, repeats=1, one_core=False)) for _ in range(pairs)]
    middle, detail = statistics.median(ratios), f"{pairs} pairs of runs gave {min(ratios):.2f} to {max(ratios):.2f}"
    return Measure(name, middle, "times as fast", detail, least, doubt="noise" if middle > 2 else "")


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
        trial = session.trial(session.resolve(options), session.resolve(options.changed(read_change(change)))).play_to(
            50_000
        )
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


MEASURES = (rivals, tight_c, playbook, search, two_cores, learning, ten_times, starts, pairing, dask)
