"""The synchronous, data-parallel training loop.

Threads play a batch of games with the same weights and sum their gradients. After a barrier each finds the updates for
its own shard of the weights. After a second, at which these are preconditioned, it applies them, and after a third the
next batch begins.
"""

import itertools
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.experiments.training.actor_critic import (
    APPLY_UPDATES,
    BACKWARD,
    FIND_UPDATES,
    PRECONDITION,
    StepConfig,
    Totals,
    WorkItem,
)
from evenhand.experiments.training.adam import MAX_THREADS, AdamState, Gradient, Shard, sharded_adam
from evenhand.experiments.training.coarse_coding import Basis
from evenhand.experiments.training.crew import Crew
from evenhand.experiments.training.hyperparameters import LENGTH_DECAY, MICROBATCHES
from evenhand.experiments.training.trajectories import MOST_BLOCKS, most_blocks
from evenhand.experiments.training.workload import step_work
from evenhand.simcore.native.faults import fault_of
from evenhand.simcore.native.routine import Faulted, Loaded, address_of
from evenhand.simcore.records.primitives import aligned
from evenhand.simcore.records.record import copy_of
from evenhand.simcore.running.engine import Engine
from evenhand.simcore.running.failures import GameFailed, Stop
from evenhand.strategies.learned.records import Buffers, Weights, buffers_for


@dataclass(frozen=True, eq=False)
class Table:
    engine: Engine
    move_work: float  # The work of one of the learner's decisions there, with those of its rivals.


class Recent(NamedTuple):
    """These are moving averages over the last steps' games."""

    decisions: float  # Those of one seat in a game.
    rounds: float
    kinds: NDArray[np.float64]  # The share of the moves that are of each kind.


class TrainingLoop:
    """This takes a run of steps, whose result depends on the games alone, and not on the number of threads.

    Each step has about `batch_size` decisions of the learner. Its microbatches are played at the `tables` in turn,
    which seat a player with these very `weights`. Where games are long a step has fewer of them, down to two.
    """

    def __init__(
        self,
        tables: Sequence[Table],
        batch_size: int,
        weights: Weights,
        basis: Basis,
        position_keys: NDArray[np.int64],
        update: Loaded,
        crew: Crew,
    ) -> None:
        self.config = StepConfig()
        self.stop = crew.stop
        self.steps = 0
        self.decisions = 0
        self.work = 0.0
        self._step_work = step_work(basis)
        self._totals = np.zeros(Totals._dtype.itemsize // 8)  # They decay.
        self._failures: dict[int, Stop] = {}  # By microbatch.
        self._tables = tables
        self._batch_size = batch_size
        self._recent = dict.fromkeys(tables, (0.0, 0.0))  # Decaying sums of decisions and of blocks.
        self._played = 0  # The microbatches of earlier steps.
        self._microbatches: list[tuple[Table, int]] = []  # This step's, each with its count of blocks.
        self._done = [0] * MICROBATCHES
        self._plan_step()
        adam, shards = sharded_adam(basis, min(crew.jobs, MICROBATCHES, MAX_THREADS))
        self._workers = [_Worker(self, weights, adam, update, index, shard) for index, shard in enumerate(shards)]
        for worker in self._workers:
            np.asarray(worker.work.history.keys)[: len(position_keys)] = position_keys

    def until(self, total: float, prepare: Callable[[StepConfig], None], report: Callable[[float], None]) -> None:
        """Take steps until the run has done so much work in all, is told to stop, or has a `failure`.

        `prepare` sets each step's coefficients, and `report` is told of its work.
        """
        is_over = self.work >= total
        prepare(self.config)

        def after_games() -> None:
            nonlocal is_over
            if not self._failures:
                before = self.work
                self._count()
                report(self.work - before)
                self._plan_step()
                prepare(self.config)
            is_over = self.work >= total or bool(self.stop.stop or self._failures)

        def precondition() -> None:
            self._workers[0].run(PRECONDITION)

        count = len(self._workers)
        played = threading.Barrier(count, after_games)
        found = threading.Barrier(count, precondition)
        stepped = threading.Barrier(count)

        def work(worker: _Worker) -> None:
            try:
                while not is_over:
                    while (index := next(self._unclaimed)) < len(self._microbatches):
                        try:
                            first = (self._played + index) * MOST_BLOCKS
                            self._done[index] = worker.run_microbatch(*self._microbatches[index], first)
                        except GameFailed as failure:
                            (self._failures[index],) = failure.args
                    played.wait()
                    if self._failures:
                        return
                    worker.run(FIND_UPDATES)
                    found.wait()
                    worker.run(APPLY_UPDATES)
                    stepped.wait()
            except threading.BrokenBarrierError:
                pass
            except BaseException:
                for barrier in (played, found, stepped):
                    barrier.abort()
                raise

        with ThreadPoolExecutor(count) as threads:
            list(threads.map(work, self._workers))

    @property
    def failure(self) -> tuple[Engine, Stop] | None:
        """Return the first game that failed, which is the same for any threads. The weights are still as they were."""
        if not self._failures:
            return None
        first = min(self._failures)
        return self._microbatches[first][0].engine, self._failures[first]

    def _count(self) -> None:
        """Count a step's decisions, and update the moving averages of the games' length and of the moves made."""
        for (table, blocks), done in zip(self._microbatches, self._done):
            decisions, earlier = self._recent[table]
            self._recent[table] = LENGTH_DECAY * decisions + max(done, blocks), LENGTH_DECAY * earlier + blocks
            self.decisions += max(done, blocks)
            self.work += max(done, blocks) * table.move_work
        self._totals = LENGTH_DECAY * self._totals + sum(worker.totals for worker in self._workers)
        for worker in self._workers:
            worker.totals[:] = 0
        self._played += len(self._microbatches)
        self.work += self._step_work
        self.steps += 1

    def _plan_step(self) -> None:
        """Choose the next step's microbatches, in pairs. A table that hasn't been played at yet gets one block."""
        self._microbatches = []
        self._unclaimed = itertools.count()
        size = self._batch_size / MICROBATCHES
        expected = 0.0
        for index in range(MICROBATCHES):
            if index % 2 == 0 and expected >= self._batch_size:
                break
            table = self._tables[(self._played + index) % len(self._tables)]
            decisions, blocks = self._recent[table]
            each = decisions / blocks if blocks else self._batch_size
            count = min(most_blocks(table.engine), max(1, round(size / each)))
            self._microbatches.append((table, count))
            expected += count * each

    @property
    def recent(self) -> Recent:
        games, rounds = self._totals[:2]
        kinds = self._totals[2:]
        moves = max(1, kinds.sum())
        decisions = seats = 0.0
        for table, (done, blocks) in self._recent.items():
            setup = table.engine.match.setup
            decisions += done
            seats += blocks * setup.block_size * setup.strategies.count(setup.strategies[0])
        return Recent(max(1, decisions / max(1, seats)), rounds / max(1, games), kinds / moves)


class _Worker:
    """A worker has one thread's buffers and gradient, bound to the compiled update."""

    def __init__(
        self, loop: TrainingLoop, weights: Weights, adam: AdamState, update: Loaded, index: int, shard: Shard
    ) -> None:
        first = loop._tables[0].engine
        buffers: Buffers = aligned(buffers_for(first.match.game))
        buffers.is_recording = True
        buffers.cooperative = first.survey.cooperative
        self._update = update
        self.work = aligned(WorkItem)
        self.totals = np.ndarray(len(loop._totals), np.int64, self.work._buffer, self.work.totals._at)
        gradient = aligned(Gradient)
        adam.gradients[index] = address_of(gradient)
        rules = copy_of(first.match.rulebook.rules)
        self._run = update.bound(self.work, shard, loop.config, weights, buffers, gradient, adam, rules)
        rehearsals = {
            table: table.engine.rehearsal(most_blocks(table.engine), loop.stop, buffers) for table in loop._recent
        }
        self._rehearsals = {table: (play, address_of(states)) for table, (play, states) in rehearsals.items()}

    def run_microbatch(self, table: Table, blocks: int, first: int) -> int:
        """Play some blocks, add their gradient, and return how many decisions the learner made."""
        play, self.work.last_states = self._rehearsals[table]
        if play(first, blocks) < blocks:
            return 0
        try:
            return self.run(BACKWARD)
        except Faulted as failure:
            index = first * table.engine.match.setup.block_size + self.work.game
            raise GameFailed(Stop(index, self.work.round, fault_of(failure.status, self._update.functions))) from None

    def run(self, task: int) -> int:
        self.work.task = task
        return self._run()
