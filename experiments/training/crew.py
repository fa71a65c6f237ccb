"""The threads that a run may use. All of a run is off the main thread, which stays free to hear Ctrl-C."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import TypeVar

from evenhand.experiments.training.live import LiveWeights
from evenhand.simcore.kernel.workspace import Signal
from evenhand.simcore.running.engine import Engine
from evenhand.simcore.running.failures import Stop
from evenhand.simcore.running.interrupts import interruptibly

T = TypeVar("T")
R = TypeVar("R")


class Stopped(Exception):
    """The run was told to stop."""


class Failed(Exception):
    """A game failed. The match keeps the weights as they were then, so that the game can be played again."""

    def __init__(self, engine: Engine, stop: Stop) -> None:
        data = {name: one.exactly() if isinstance(one, LiveWeights) else one for name, one in engine.match.data.items()}
        self.match = replace(engine.match, data=data)
        self.stop = stop


@dataclass(frozen=True)
class Crew:
    jobs: int
    stop: Signal

    def map(self, work: Callable[[T, "Crew"], R], items: Sequence[T]) -> list[R]:
        """Do some work for each item, with a share of the threads. The first item's error is the one that is raised."""
        threads = min(self.jobs, len(items))
        if threads <= 1:
            return [work(item, self) for item in items]
        share = Crew(self.jobs // threads, self.stop)
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(work, items, [share] * len(items)))

    def end_if_stopped(self) -> None:
        if self.stop.stop:
            raise Stopped


def with_crew(jobs: int, work: Callable[[Crew], T]) -> T:
    """Do some work on other threads, and explain any game that fails. Ctrl-C is passed on once they have all ended."""
    is_working = threading.Lock()

    def run(stop: Signal) -> T:
        with is_working:
            return work(Crew(jobs, stop))

    try:
        return interruptibly(run)
    except Failed as failed:
        match, stop = failed.match, failed.stop
    finally:
        with is_working:  # After Ctrl-C, this waits for the threads to notice.
            pass
    raise Engine(match, "python").explain(stop)
