"""The public functions that report on, replay, describe, load or plot a game or a run."""

import contextlib
import json
import operator
import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from evenhand.api.calls import Call, refuse_options
from evenhand.api.registry import with_options_listed
from evenhand.api.result import Result, StoredRows
from evenhand.experiments import describe as describing
from evenhand.experiments import replay as replaying
from evenhand.experiments import saved
from evenhand.experiments.options.declarations import (
    Name,
    PlayOptions,
    SetupOptions,
    checked,
    read_switch,
)
from evenhand.experiments.report import report as reporting
from evenhand.experiments.results.documents import SCHEMA
from evenhand.reports.output import saving

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@with_options_listed
def report(
    game: Name,
    *,
    out: Name | None = "report.html",
    quick: bool = False,
    playtests: Name | None = None,
    effort: float = 1,
    **given: Unpack[PlayOptions],
) -> Result:
    """Make the full balance report of a game, or the page of a saved run, and write it to `out` unless that is None.

    `quick` gives a rough one in seconds. `playtests` is a sheet of games that people played, to check it against.
    `effort` buys better players and more games.
    """
    quick = read_switch("quick", quick)
    sheet = None if playtests is None else Path(playtests)
    with Call(given, PlayOptions) as call:
        note = call.session.progress.note
        if out is not None:
            saving.check_output(Path(out))
        if saved.is_saved_run(os.fspath(game)):
            refuse_options(game, {**call.given, "quick": quick, "playtests": sheet or False, "effort": effort != 1})
            result = load(game)
            if Path(game).is_dir() and (latest := saved.file_in(Path(game))).name != saved.FILE_NAME:
                note(f"Reading {latest}, the latest run in that folder. For an earlier one, name its file.")
        else:
            if Path(game).is_dir():
                note(f"Playing the game {game}. For a run saved in that folder, write ./{game}")
            options = call.options(game)
            games = call.effort(reporting.GAMES)
            result = Result(reporting.report(options, games, call.session, quick, sheet, float(effort)))
        if out is not None:
            with saved.blaming_edits(Path(game)) if saved.is_saved_run(os.fspath(game)) else contextlib.nullcontext():
                call.tell(saving.save_page(result._document, Path(out), result._inputs))
        return result


@with_options_listed
def replay(game: Name, *, index: int = 0, **given: Unpack[SetupOptions]) -> list[str]:
    """Return the lines that tell game `index`, from 0, of the run with these options or of a saved one."""
    return told(game, operator.index(index), checked(given, SetupOptions), [])


def told(game: Name, index: int, given: Mapping[str, Any], lines: list[str]) -> list[str]:
    """Tell one game into `lines`, and return them. If the game fails, `lines` holds what was told until then."""
    with Call(given, PlayOptions) as call:
        if saved.is_saved_run(os.fspath(game)):
            refuse_options(game, call.given)
        match = replaying.match_to_replay(call.options(game), index, call.session)
        return replaying.narrate(match, index, lines, call.session)


def describe(game: Name, *, mode: str | None = None) -> dict[str, Any]:
    """Return a game's settings, tables, strategies and metrics, as `evenhand describe --json` prints them."""
    found: dict[str, Any] = json.loads(json.dumps({"schema": SCHEMA, **describing.describe(os.fspath(game), mode)}))
    return found


def load(folder: Name) -> Result:
    """Read a run that was saved with `out`."""
    path = Path(folder)
    document = saved.load(path)
    file = saved.rows_of(document, path if path.is_dir() else path.parent)
    result = Result(document, StoredRows(file) if file and file.is_file() else None)
    with saved.blaming_edits(path):
        repr(result)  # so that one that can't be shown is refused here
    return result


def plot(result: Result) -> dict[str, "Figure"]:
    """Return the result's matplotlib figures, by name."""
    if not isinstance(result, Result):
        raise TypeError(f"expected a Result, as from simulate() or load(), not a {type(result).__name__}.")
    from evenhand.reports.charts import fonts

    drawn = {chart.name: chart.draw() for chart in result._view.charts}
    if missing := {letter for figure in drawn.values() for letter in fonts.fit(figure)}:
        warnings.warn(fonts.advice(missing), stacklevel=2)
    return drawn
