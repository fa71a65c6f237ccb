"""What more cores, more games, paired luck and a cluster each cost or save."""

import itertools
import math
import operator
import statistics
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import evenhand
from benchmarks.games import blocks_in, engine_of, playing
from benchmarks.measures import Measure
from benchmarks.timing import peak_megabytes, seconds
from evenhand.experiments.options.assignments import read_change
from evenhand.experiments.options.options import read_options
from evenhand.experiments.session.session import Session
from evenhand.simcore.running.jobs import Job
from evenhand.simcore.running.runner import run
from evenhand.simcore.running.workers import Workers
from evenhand.simcore.setups.loading import built_in_games
from evenhand.simcore.stats.differences import Pairing
from evenhand.simcore.stats.estimates import ALPHA


def two_cores() -> Iterator[Measure]:
    for name in built_in_games():
        engine = engine_of(name)
        count = blocks_in(engine, 0.8)
        yield _scaling(f"`{name}`, two cores against one", playing(engine, count), playing(engine, count, 2), 5)


def learning() -> Iterator[Measure]:
    """Of the whole command on Manresa, at a twentieth of the default effort, once it is compiled."""
    with tempfile.TemporaryDirectory() as folder:
        numbers = itertools.count()

        def learn(effort: float, jobs: int) -> None:
            evenhand.learn("manresa", effort=effort, jobs=jobs, out=Path(folder, f"{next(numbers)}.player"))

        learn(0.001, 2)
        yield _scaling("Learning, two cores against one", partial(learn, 0.05, 1), partial(learn, 0.05, 2), 3)


def _scaling(name: str, one: Callable[[], object], two: Callable[[], object], pairs: int) -> Measure:
    """The middle one of some pairs of runs. A ratio over 2 can't be true, and shows a disturbed machine."""
    ratios = [operator.truediv(*seconds(one, two, repeats=1, one_core=False)) for _ in range(pairs)]
    middle, detail = statistics.median(ratios), f"{pairs} pairs of runs gave {min(ratios):.2f} to {max(ratios):.2f}"
    return Measure(name, middle, "times as fast", detail)


def ten_times() -> Iterator[Measure]:
    engine = engine_of("manresa", "random", mode="family")
    short = playing(engine, 200_000)  # run ten times over, since a short task is likelier to find a quiet spell
    few, many = seconds(lambda: [short() for _ in range(10)], playing(engine, 2_000_000), repeats=5)
    yield Measure("Ten times the games", 10 * many / few, "times the time", "200,000 and 2M of Manresa")
    small, large = (peak_megabytes(f"simulate manresa --mode family -s random -n {n}") for n in ("2M", "20M"))
    detail = f"{small:.0f} MB for 2M, and {large:.0f} MB for 20M"
    yield Measure("Ten times the games", large / small, "times the memory", detail)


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


MEASURES = (two_cores, learning, ten_times, pairing, dask)
