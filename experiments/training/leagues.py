"""Running one league, or several independent ones: on threads here, or each on a worker of a cluster."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import joblib

from evenhand.experiments.training.calibration import Calibration
from evenhand.experiments.training.crew import Crew, with_crew
from evenhand.experiments.training.league import League
from evenhand.experiments.training.outcome import Outcome
from evenhand.experiments.training.setup import TrainingSetup
from evenhand.experiments.training.trainer import Report
from evenhand.simcore.kernel.workspace import Signal
from evenhand.simcore.running.workers import Workers
from evenhand.strategies.learned.network import Mix

T = TypeVar("T")


@dataclass(frozen=True)
class Leagues:
    """Each league has a name, which gives it luck of its own, and the learned player that it starts from, if any."""

    setup: TrainingSetup
    calibration: Calibration
    starts: Sequence[tuple[str, Mix | None]]
    work: float  # For each.

    def league(self, index: int, report: Report, tell: Callable[[str], None]) -> League:
        return League(self.setup, self.calibration, *self.starts[index], self.work, report, tell)

    def run(self, workers: Workers, report: Report) -> list[Outcome]:
        return run_each(self._run, len(self.starts), self.work, workers, report)

    def _run(self, index: int, report: Report, crew: Crew) -> Outcome:
        return self.league(index, report, lambda text: None).run(crew)


def run_each(
    job: Callable[[int, Report, Crew], T], count: int, work: float, workers: Workers, report: Report
) -> list[T]:
    """Run so many independent jobs, of so much work each: on threads here, or each on a worker of a cluster."""
    if workers.backend != "dask":
        return _run_some(job, range(count), workers.jobs, report)
    results = []
    with workers.pool(partial(_on_a_worker, job, count), Signal()) as pool:
        for found in pool.outcomes((index, 1) for index in range(count)):
            results += found
            report(work)
    return results


def _run_some(job: Callable[[int, Report, Crew], T], indexes: Sequence[int], jobs: int, report: Report) -> list[T]:
    return with_crew(jobs, lambda crew: crew.map(lambda index, crew: job(index, report, crew), indexes))


def _on_a_worker(job: Callable[[int, Report, Crew], T], total: int, stop: Signal, first: int, count: int) -> list[T]:
    """Run some of the jobs. One that is alone has nothing to share the worker's machine with."""
    return _run_some(job, range(first, first + count), joblib.cpu_count() if total == 1 else 1, lambda work: None)
