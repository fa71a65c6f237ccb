"""What all the public functions do with their options."""

import contextlib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from evenhand.api.result import NotSaved, Result, StoredRows
from evenhand.experiments import failures, saved
from evenhand.experiments.options.assignments import parts_in, texts_in
from evenhand.experiments.options.declarations import Name, Names, checked
from evenhand.experiments.options.options import Options, read_options
from evenhand.experiments.options.spelling import bad, spelt, within
from evenhand.experiments.options.variables import Axis, read_axis
from evenhand.experiments.results.documents import Document
from evenhand.experiments.session.effort import Effort
from evenhand.experiments.session.progress import Watcher
from evenhand.experiments.session.session import Session
from evenhand.reports.output import saving
from evenhand.reports.output.console import TerminalWatcher
from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs.texts import inputs_so_far, recording_inputs, telling_guesses
from evenhand.simcore.running.failures import GameError
from evenhand.simcore.running.workers import BACKENDS, HERE, MAX_JOBS, Workers
from evenhand.simcore.wording import listing, unknown

DEBUG_GAMES = 100


class Call(contextlib.ExitStack):
    """A call holds a session for some options. It checks them before any game is played, and closes after the last."""

    def __init__(self, given: Mapping[str, Any], group: type) -> None:
        super().__init__()
        self.given = given = checked(given, group)
        self.out = Path(given["out"]) if "out" in given else None
        if self.out:
            saving.check_output(self.out / saved.FILE_NAME)
        self.enter_context(recording_inputs())
        workers = self.enter_context(_workers(given))
        watcher = Watcher()
        if given.get("progress"):
            watcher = self.enter_context(TerminalWatcher(with_bar=not given.get("debug")))
        self.session = Session(workers, watcher, self.out)
        self.enter_context(telling_guesses(lambda note: self.session.progress.note(note, is_warning=True)))
        self.push(self._say_what_is_kept)
        self.push(_keep_a_learners_failure)

    def options(self, game: Name) -> Options:
        return read_options(game, **{name: value for name, value in self.given.items() if name != "out"})

    def effort(self, usual_games: int) -> Effort:
        default = DEBUG_GAMES if self.given.get("debug") else usual_games
        return Effort.of(self.given.get("games"), self.given.get("precision"), default)

    def texts(self, given: Names) -> list[str]:
        return texts_in(given)

    def axes(self, given: Names) -> list[Axis]:
        return [read_axis(part) for part in parts_in(given)]

    def ended(self, document: Document, rows: Path | None = None) -> Result:
        """Return the result, saved if that was asked for. `rows` is a finished draft, in any output folder."""
        inputs = inputs_so_far()
        if rows and not self.out:
            return Result(document, rows.read_bytes(), inputs)
        result = Result(document, inputs=inputs)
        if not self.out or not self.session.checkpoints or document.is_empty:
            return result
        try:
            done = saving.save(document, self.out, inputs, rows)
        except BadInput as error:
            raise NotSaved(saving.save_beside(document, self.out, inputs, rows, error), result) from None
        self.tell(done)
        self.session.checkpoints.clear()
        is_in_place = rows is not None and not rows.exists()  # a partial run doesn't replace a complete one
        stored = StoredRows(self.out / done.document.name_of(saved.ROWS_FILE)) if is_in_place else None
        return Result(done.document, stored, inputs)

    def tell(self, done: saving.Saved) -> None:
        """Say what was saved. Even a program that shows no notes is warned if a file had to take another name."""
        self.session.progress.note(done.note, is_warning=done.is_displaced)

    def _say_what_is_kept(self, kind: object, error: object, traceback: object) -> None:
        if kind is KeyboardInterrupt:
            note = "Stopped."
            checkpoints = self.session.checkpoints
            if checkpoints and checkpoints.folder.exists():
                note += f" The finished cells are kept in {self.out}, and the same command goes on from there."
            self.session.progress.note(note)


def _keep_a_learners_failure(kind: object, error: object, traceback: object) -> None:
    if isinstance(error, GameError) and error.match.setup.has_learners:
        error.args = (f"{error}\n{failures.keep(error)}",)


def refuse_options(run: Name, given: Mapping[str, Any]) -> None:
    for name, value in given.items():
        if name != "progress" and value is not False:
            raise bad(name, f"{os.fspath(run)} is a saved run, which has its own options.")


def _workers(given: Mapping[str, Any]) -> Workers:
    jobs = given.get("jobs")
    backend = given.get("backend")
    scheduler = given.get("scheduler")
    if jobs is not None:
        within("jobs", jobs, 1, MAX_JOBS)
    if given.get("debug"):
        if given.get("unchecked") or backend or scheduler:
            others = listing(map(spelt, ["unchecked", "backend", "scheduler"]))
            raise BadInput(f"{spelt('debug')} plays here, in plain Python: leave out {others}.")
        return Workers(jobs, HERE)
    if backend and backend not in BACKENDS:
        raise bad("backend", unknown("backend", backend, BACKENDS))
    if scheduler is not None and (backend or "dask") != "dask":
        raise bad("scheduler", f"only the dask backend has one, not {backend}.")
    return Workers(jobs, backend, scheduler)
