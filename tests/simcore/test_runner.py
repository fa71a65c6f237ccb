"""Results are exact: they don't depend on how the games were shared out."""

import _thread
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.simcore.errors import PlayError
from evenhand.simcore.kernel.workspace import Signal
from evenhand.simcore.running import runner
from evenhand.simcore.running.engine import Engine
from evenhand.simcore.running.interrupts import interruptibly
from evenhand.simcore.running.jobs import Job
from evenhand.simcore.running.workers import Workers
from evenhand.simcore.stats.tally import Tally
from tests.table import FLAWED, SHOWDOWN, match_of

pytestmark = pytest.mark.slow


def run(engine, *arguments):
    return runner.run(Job(engine), *arguments).batch.tallies[0]


@pytest.fixture(scope="module")
def engine():
    return Engine(match_of("manresa", "needs", "random", "safe", settings={"costs.army.1.wood": 3}), "fast")


@pytest.mark.parametrize(
    ("jobs", "backend", "seconds"),
    [(1, "threads", 0.1), (2, "threads", 0.001), (5, "threads", 1), (2, "processes", 0.01)],
)
def test_any_jobs_chunk_size_and_backend_give_the_same_tally(engine, monkeypatch, jobs, backend, seconds):
    monkeypatch.setattr(runner, "CHUNK_SECONDS", seconds)
    assert run(engine, range(3001), Workers(jobs, backend)) == engine.tally(0, 3001)


def test_a_users_game_runs_on_processes():
    engine = Engine(match_of(SHOWDOWN, "big", "random"), "checked")
    assert run(engine, range(500), Workers(2, "processes")) == engine.tally(0, 500)


def test_threads_that_start_playing_together_leave_standard_output_in_place(engine):
    out, barrier = sys.stdout, threading.Barrier(8)

    def start(fresh):
        barrier.wait()
        fresh.tally(0, 1)
        return fresh.survey

    with ThreadPoolExecutor(8) as threads:
        for _ in range(5):
            surveys = list(threads.map(start, [Engine(engine.match, "fast"), Engine(engine.match, "fast")] * 4))
            assert sys.stdout is out
            assert len(set(map(id, surveys))) == 2


def test_ctrl_c_stops_work_on_another_thread_though_it_wakes_no_wait():
    """That is how Windows delivers it, and `interrupt_main` too."""
    released, ended, stop = threading.Event(), threading.Event(), Signal()

    def work(stop):
        threading.Timer(0.2, _thread.interrupt_main).start()
        released.wait(30)
        ended.set()

    with pytest.raises(KeyboardInterrupt):
        interruptibly(work, stop)
    assert stop.stop and not ended.is_set()
    released.set()


def test_shards_merge_to_the_whole_run(engine):
    assert engine.tally(5000, 5000) + engine.tally(0, 5000) == engine.tally(0, 10_000)


@given(st.lists(st.integers(0, 60), max_size=5))
def test_any_cuts_merge_to_the_whole_run(engine, cuts):
    edges = [0, *sorted(cuts), 60]
    assert sum((engine.tally(a, b - a) for a, b in zip(edges, edges[1:])), Tally()) == engine.tally(0, 60)  # noqa: RUF007


def test_totals_stay_exact_beyond_64_bits_and_below_zero():
    def totals(worth):
        engine = Engine(match_of(SHOWDOWN, "small", "big", players=3, settings={"worth": worth}), "checked")
        tally, column = engine.tally(0, 900_000), engine.measures.ratios["metric.points"].top
        return tally.sums[column], tally.products[column, column]

    total, squares = totals(1)
    assert squares * 160_000**2 > 2**64
    assert totals(-160_000) == (total * -160_000, squares * 160_000**2)


def test_a_metric_beyond_its_limit_is_an_error_not_a_wrong_mean():
    with pytest.raises(PlayError, match="beyond the limit of 1,000,000"):
        Engine(match_of(SHOWDOWN, settings={"worth": 999_999}), "checked").tally(0, 10)


def test_the_same_failing_game_is_named_for_any_jobs():
    engine, messages = Engine(match_of(FLAWED, settings={"flaw": "illegal_move"}, seed=4), "checked"), set()
    for jobs in (1, 4):
        with pytest.raises(PlayError, match=r"game index \d+ of seed 4.* the strategy lowest.* chose 99") as raised:
            run(engine, range(1000), Workers(jobs, "threads"))
        messages.add(str(raised.value))
    assert len(messages) == 1


def test_an_interrupted_run_holds_whole_blocks_from_the_first(engine):
    blocks = []

    def interrupt(chunk):
        blocks.append(chunk.blocks)
        if sum(blocks) > 333:
            raise KeyboardInterrupt

    played = runner.Run(Job(engine).nothing())
    with pytest.raises(KeyboardInterrupt):
        run(engine, range(10**9), Workers(2, "threads"), interrupt, played)
    tally = played.batch.tallies[0]
    assert tally.blocks > 333
    assert tally == engine.tally(0, tally.blocks)


def test_a_stop_signal_is_obeyed(engine):
    signal = Signal()
    signal.stop = 1
    assert engine.tally(0, 10**9, signal).blocks == 0


def test_memory_is_flat_at_ten_times_the_games():
    engine, peaks = Engine(match_of("pig"), "fast"), []
    for games in (1_000_000, 10_000_000):
        tracemalloc.start()
        run(engine, range(games), Workers(1, "threads"))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < peaks[0] + 2_000_000  # chunks vary in size; a byte for each game would add 9 MB


@pytest.mark.parametrize(("fixed", "each", "longest"), [(0.3, 0.001, 1.3), (0.0, 0.001, 0.11), (0.0, 5.0, 5.0)])
def test_chunks_outgrow_a_fixed_cost_and_otherwise_stay_short(fixed, each, longest):
    chunks = runner._Chunks(range(100_000), lambda: 1, runner.CHUNK_SECONDS, 10**6)
    taken = []
    for _, count in chunks:
        taken.append(fixed + each * count)
        chunks.measured(count, taken[-1])
    assert sum(taken) < 1.5 * each * 100_000
    assert max(taken) <= longest
