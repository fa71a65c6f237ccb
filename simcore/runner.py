"""Spreading a run's blocks over threads or processes, in chunks."""

import contextlib
import functools
import pickle
import signal
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import joblib

from simcore.engine import Engine, GameFailed
from simcore.errors import BadInput, unknown
from simcore.plan import Signal
from simcore.tally import Tally

BACKENDS = ("threads", "processes")
MAX_JOBS = 1024
CHUNK_SECONDS = 0.1  # long enough to hide the cost of dispatch, short enough for a lively progress bar


class Watcher:
    """What a run tells its caller as it goes. This one ignores it all."""

    def note(self, text: str) -> None: ...

    def compiling(self) -> None: ...

    def started(self, games: int) -> None: ...

    def played(self, games: int) -> None: ...


@dataclass(frozen=True)
class Workers:
    jobs: int
    backend: str

    @classmethod
    def checked(cls, jobs: int | None = None, backend: str = "threads") -> "Workers":
        if backend not in BACKENDS:
            raise BadInput(f"--backend: {unknown('backend', backend, BACKENDS)}")
        if jobs is not None and not 1 <= jobs <= MAX_JOBS:
            raise BadInput(f"--jobs: expected 1 to {MAX_JOBS:,}, not {jobs}.")
        return cls(jobs or joblib.cpu_count(), backend)


@dataclass(frozen=True)
class Run:
    tally: Tally
    seconds: float


def run(engine: Engine, blocks: range, workers: Workers, watcher: Watcher) -> Run:
    """Play the blocks. After Ctrl-C the tally holds fewer: an unbroken stretch from the first."""
    stop, size = Signal(), engine.match.setup.block_size
    chunks = _Chunks(blocks, workers.jobs)
    total, start = Tally(), time.perf_counter()
    try:
        with _pool(engine, workers, stop) as (pool, task):
            watcher.started(len(blocks) * size)
            start = time.perf_counter()
            with contextlib.closing(pool(joblib.delayed(task)(*chunk) for chunk in chunks)) as outcomes:
                for outcome in outcomes:
                    if isinstance(outcome, GameFailed):
                        stop.stop = 1
                        raise engine.explain(*outcome.args)
                    chunks.speed = outcome.tally.blocks / outcome.seconds
                    total += outcome.tally  # makes a new tally, so Ctrl-C can't leave one half added
                    watcher.played(outcome.tally.blocks * size)
    except KeyboardInterrupt:
        pass
    finally:
        stop.stop = 1
    return Run(total, time.perf_counter() - start)


class _Chunks:
    """Pairs of first block and count. Sizes follow the measured speed, which can't change an exact tally."""

    def __init__(self, blocks: range, jobs: int) -> None:
        self.blocks, self.jobs = blocks, jobs
        self.speed = 0.0  # blocks a second on one worker

    def __iter__(self) -> Iterator[tuple[int, int]]:
        first, end = self.blocks.start, self.blocks.stop
        while first < end:
            wanted = self.speed * CHUNK_SECONDS or (first - self.blocks.start) / self.jobs
            fair_share = (end - first) / (2 * self.jobs)  # shrink near the end, so workers finish together
            count = min(end - first, max(1, int(min(wanted, max(fair_share, wanted / 32)))))
            yield first, count
            first += count


@contextlib.contextmanager
def _pool(engine: Engine, workers: Workers, stop: Signal) -> Iterator[tuple[Any, Callable[..., Any]]]:
    # With one job joblib would play on the main thread, which must stay free to notice Ctrl-C.
    ahead = 2 * workers.jobs if workers.jobs > 1 else 1
    options = {"n_jobs": max(2, workers.jobs), "pre_dispatch": ahead, "batch_size": 1, "return_as": "generator"}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="joblib")  # about chunks dropped after an error or Ctrl-C
        if workers.backend == "threads":
            with joblib.Parallel(backend="threading", **options) as pool:
                yield pool, functools.partial(_play, engine, stop)
        else:
            deaf = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}
            with joblib.Parallel(backend="loky", **options, **deaf) as pool:
                task = functools.partial(_play_elsewhere, pickle.dumps(engine))
                with _ctrl_c_held_back():  # workers inherit that, and so stay quiet while they start
                    started = pool(joblib.delayed(task)(0, 0) for _ in range(ahead))
                list(started)  # start-up stays out of the timing
                yield pool, task


@contextlib.contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _play(engine: Engine, stop: Signal, first: int, count: int) -> Run | GameFailed:
    """An error is returned, not raised, so that the earliest failing game is reported for any jobs."""
    start = time.perf_counter()
    try:
        return Run(engine.tally(first, count, stop), time.perf_counter() - start)
    except GameFailed as error:
        return error


def _play_elsewhere(pickled: bytes, first: int, count: int) -> Run | GameFailed:
    return _play(_unpickled(pickled), Signal(), first, count)


_unpickled = functools.lru_cache(maxsize=4)(pickle.loads)
