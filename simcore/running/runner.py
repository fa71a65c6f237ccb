"""Spreading a job's blocks over workers, in chunks."""

import contextlib
import functools
import itertools
import math
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from evenhand.simcore.kernel.workspace import Signal
from evenhand.simcore.running.failures import GameFailed
from evenhand.simcore.running.jobs import Batch, Job
from evenhand.simcore.running.workers import Pool, Workers

CHUNK_SECONDS = 0.1  # long enough to hide the cost of dispatch, short enough for a lively progress bar
REMOTE_CHUNK_SECONDS = 0.5  # a scheduler costs more
OVERHEAD = 4  # A chunk lasts so many times the shortest one, which may be all fixed cost,
LONGEST_CHUNK_SECONDS = 2  # but no longer than this, unless one block does.
ROUND = 8  # chunks of rows for each worker


@dataclass
class Run:
    """A run holds what has been played so far."""

    batch: Batch
    seconds: float = 0


def run(
    job: Job,
    blocks: range,
    workers: Workers,
    each: Callable[[Batch], None] = lambda chunk: None,
    into: Run | None = None,
) -> Run:
    """Play the blocks, showing `each` chunk in order.

    They are added to `into`, if it is given. After Ctrl-C, that holds a stretch of them from the first.
    """
    played = into or Run(job.nothing())
    stop = Signal()
    start = time.perf_counter()
    try:
        with workers.pool(functools.partial(_play, job), stop) as pool:
            seconds = REMOTE_CHUNK_SECONDS if workers.backend == "dask" else CHUNK_SECONDS
            chunks = _Chunks(blocks, pool.size, seconds, job.most_blocks)
            start = time.perf_counter()
            with contextlib.closing(_in_rounds(pool, chunks) if job.keep.rows else pool.outcomes(chunks)) as outcomes:
                for outcome in outcomes:
                    if isinstance(outcome, GameFailed):
                        stop.stop = 1
                        where, side = outcome.args
                        raise job.engines[side].explain(where)
                    chunks.measured(outcome.batch.blocks, outcome.seconds)
                    played.batch += outcome.batch  # makes a new batch, so Ctrl-C can't leave one half added
                    each(outcome.batch)
    finally:
        stop.stop = 1
        played.seconds += time.perf_counter() - start
    return played


def _in_rounds(pool: Pool, chunks: Iterable[tuple[int, int]]) -> Generator[Any, None, None]:
    """Yield the outcomes of the chunks, giving out only so many at a time.

    Workers never wait for the reader, so rows would otherwise pile up.
    """
    left = iter(chunks)
    for first in left:
        yield from pool.outcomes(itertools.chain([first], itertools.islice(left, ROUND * pool.size() - 1)))


@dataclass
class _Chunks:
    """This yields each chunk's first block and count.

    Sizes follow the measured speed, which can't change an exact tally.
    """

    blocks: range
    jobs: Callable[[], int]
    seconds: float
    most: int
    speed: float = 0.0  # blocks a second on one worker
    shortest: float = math.inf  # seconds

    def measured(self, blocks: int, seconds: float) -> None:
        self.speed = blocks / seconds
        self.shortest = min(self.shortest, seconds)

    def __iter__(self) -> Iterator[tuple[int, int]]:
        first, end = self.blocks.start, self.blocks.stop
        while first < end:
            seconds = max(self.seconds, min(LONGEST_CHUNK_SECONDS, OVERHEAD * self.shortest))
            wanted = self.speed * seconds or (first - self.blocks.start) / self.jobs()
            fair_share = (end - first) / (2 * self.jobs())  # shrink near the end, so workers finish together
            count = min(end - first, self.most, max(1, int(min(wanted, max(fair_share, wanted / 32)))))
            yield first, count
            first += count


def _play(job: Job, stop: Signal, first: int, count: int) -> Run | GameFailed:
    """Play one chunk, and time it.

    An error is returned, not raised, so that the earliest failing game is reported for any jobs.
    """
    start = time.perf_counter()
    try:
        return Run(job.play(first, count, stop), time.perf_counter() - start)
    except GameFailed as error:
        return error
