"""Telling the user how an experiment is going."""

import threading
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass

from evenhand.simcore.wording import counted

PACING_SECONDS = 6  # Practice is timed for so long before its length is announced.


class Watcher:
    """A watcher hears what an experiment tells its caller as it goes. This one passes on only warnings."""

    def note(self, text: str) -> None: ...

    def warn(self, text: str) -> None:
        """Warn of something that may make the result wrong."""
        warnings.warn(text, stacklevel=2)

    def compiling(self) -> None: ...

    def progress(self, played: int, expected: int) -> None: ...

    def practising(self, moves: int, planned: int) -> None: ...


@dataclass
class _Forecast:
    left: float  # work
    done: float = 0  # since the clock started
    started: float | None = None

    def seconds_left(self, work: float) -> float | None:
        """Count some work as done. Return how long the rest takes, once the pace is known."""
        now = time.monotonic()
        self.left -= work
        if self.started is None:
            self.started = now
            return None
        self.done += work
        taken = now - self.started
        return self.left * taken / self.done if taken >= PACING_SECONDS and self.done else None


def duration(seconds: float) -> str:
    if seconds < 45:
        return "under a minute"
    count, unit = (round(seconds / 60), "minute") if seconds < 6000 else (round(seconds / 3600), "hour")
    return f"roughly {counted(count, unit)}"


class Progress:
    """This keeps one count of games for all of an experiment's trials, and says each note once."""

    def __init__(self, watcher: Watcher) -> None:
        self.watcher = watcher
        self._said: set[str] = set()
        self._played = self._expected = self._unclaimed = 0
        self._forecast: _Forecast | None = None

    def note(self, text: str, is_warning: bool = False) -> None:
        if text not in self._said:
            self._said.add(text)
            (self.watcher.warn if is_warning else self.watcher.note)(text)

    def forecast(self, work: float) -> None:
        """Say how long so much work will take, when the practice that follows has shown its pace."""
        self._forecast = _Forecast(work)

    def practice(self, planned: float, move_work: float) -> Callable[[float], None]:
        """Return a function that any thread can tell of work done. That is shown as moves of `move_work` each."""
        done = 0.0
        lock = threading.Lock()

        def report(work: float) -> None:
            nonlocal done
            with lock:
                done += work
                self.watcher.practising(int(done / move_work), int(planned / move_work))
                if self._forecast and (seconds := self._forecast.seconds_left(work)) is not None:
                    self._forecast = None
                    self.watcher.note(f"At this pace, the rest will take {duration(seconds)}.")

        return report

    def expect(self, games: int) -> None:
        """Tell the progress bar of games that later trials will play."""
        self._unclaimed += games
        self.count(expected=games)

    def claim(self, games: int) -> None:
        """A trial takes its share of the expected games, and will count its own."""
        share = min(games, self._unclaimed)
        self._unclaimed -= share
        self._expected -= share

    def count(self, played: int = 0, expected: int = 0) -> None:
        self._played += played
        self._expected += expected
        self.watcher.progress(self._played, self._expected)
