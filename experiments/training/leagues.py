"""Running one league, or several independent ones: on threads here, or each on a worker of a cluster."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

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
        if workers.backend != "dask":
            return self._run(range(len(self.starts)), workers.jobs, report)
        outcomes = []
        with workers.pool(partial(_on_a_worker, self), Signal()) as pool:
            for found in pool.outcomes((index, 1) for index in range(len(self.starts))):
                outcomes += found
                report(self.work)
        return outcomes

    def _run(self, indexes: Sequence[int], jobs: int, report: Report) -> list[Outcome]:
        def run(index: int, crew: Crew) -> Outcome:
            return self.league(index, report, lambda text: None).run(crew)

        return with_crew(jobs, lambda crew: crew.map(run, indexes))


def _on_a_worker(leagues: Leagues, stop: Signal, first: int, count: int) -> list[Outcome]:
    """Run some of the leagues. One that is alone has nothing to share the worker's machine with."""
    jobs = joblib.cpu_count() if len(leagues.starts) == 1 else 1
    return leagues._run(range(first, first + count), jobs, lambda work: None)
