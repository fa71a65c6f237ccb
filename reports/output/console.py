"""This module prints text safely, and shows notes and the progress bar."""

import contextlib
import re
import threading
import time
from collections.abc import Sequence
from types import TracebackType
from typing import Any

from rich.console import Console, JustifyMethod
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from evenhand.experiments.session.progress import Watcher
from evenhand.simcore.wording import printable

QUIET_SECONDS = 8  # After so long with no line and no bar, a command says that it is still going.


class _Console(Console):
    def print(self, *objects: Any, **options: Any) -> None:
        """Print as rich does, less the spaces that pad tables to the right edge."""
        if self.is_terminal:
            super().print(*objects, **options)
            return
        with self.capture() as captured:
            super().print(*objects, **options)
        self.file.write(re.sub(r" +$", "", captured.get(), flags=re.M))
        self.file.flush()


def console(stderr: bool = False) -> Console:
    return _Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def plain(text: object, style: str = "") -> Text:
    """Return text that stays text, with no markup and no control characters for the terminal to obey."""
    return Text(printable(text), style)


def grid(headings: Sequence[str], rows: Sequence[Sequence[object]], numeric: bool = False) -> Table:
    """Return an aligned table. If it is `numeric`, all columns but the first are set to the right."""
    table = Table(box=None, pad_edge=False, header_style="bold")
    for index, heading in enumerate(headings):
        side: JustifyMethod = "right" if numeric and index else "left"
        longest = max(len(str(cell)) for cell in (*heading.split(), *(row[index] for row in rows), ""))
        table.add_column(plain(heading), justify=side, overflow="fold", min_width=min(longest, 18 if index else 24))
    for row in rows:
        table.add_row(*map(plain, row))
    return table


def bullets(lines: Sequence[str], style: str = "") -> Table:
    table = Table.grid(padding=(0, 1))
    table.add_column()
    table.add_column(overflow="fold")
    for line in lines:
        table.add_row("-", plain(line, style))
    return table


class TerminalWatcher(Watcher):
    """This shows notes on standard error, and a progress bar there if it is a terminal.

    While it is entered, a long silence is broken by a line that says how far things are.
    """

    def __init__(self, with_bar: bool = True) -> None:
        self._console = console(stderr=True)
        columns = (
            BarColumn(),
            TextColumn("{task.completed:,.0f} of {task.total:,.0f} {task.description}"),
            TimeRemainingColumn(),
        )
        self._bar = Progress(*columns, TextColumn("left"), console=self._console, transient=True, redirect_stdout=False)
        self._task = self._bar.add_task("")
        self._with_bar = with_bar and self._console.is_terminal
        self._said_compiling = False
        self._how_far = ""
        self._spoke_at = time.monotonic()
        self._has_ended = threading.Event()
        self._heartbeat = threading.Thread(target=self._break_silences, daemon=True) if with_bar else None

    def __enter__(self) -> "TerminalWatcher":
        if self._heartbeat:
            self._heartbeat.start()
        return self

    def __exit__(self, kind: object, error: object, traceback: TracebackType | None) -> None:
        self._has_ended.set()
        if self._heartbeat:
            self._heartbeat.join()
        if self._bar.live.is_started:
            self._bar.stop()

    def _break_silences(self) -> None:
        with contextlib.suppress(OSError):  # A broken stream is for the command itself to report.
            while not self._has_ended.wait(QUIET_SECONDS / 8):
                if time.monotonic() - self._spoke_at >= QUIET_SECONDS and not self._bar.live.is_started:
                    self.note(f"Still going{self._how_far}.")

    def note(self, text: str) -> None:
        self._spoke_at = time.monotonic()
        self._console.print(plain(text), soft_wrap=True)

    def warn(self, text: str) -> None:
        self.note(f"Note: {text}")

    def compiling(self) -> None:
        if not self._said_compiling:
            self.note("Compiling, once for this code...")
        self._said_compiling = True

    def progress(self, played: int, expected: int) -> None:
        self._show(played, expected, "games")

    def practising(self, moves: int, planned: int) -> None:
        self._show(moves, planned, "moves of practice")

    def _show(self, done: int, expected: int, what: str) -> None:
        self._how_far = f": {done:,} of {expected:,} {what}" if 0 < done < expected else ""
        if self._with_bar:
            if what != self._bar.tasks[0].description:
                self._bar.reset(self._task, description=what)
            self._bar.update(self._task, completed=done, total=max(expected, done + 1))
            if done:
                self._bar.start()
