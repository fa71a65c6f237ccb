"""The public functions, which the command line calls too. docs/api.md describes them."""

import contextlib
import functools
import json
import numbers
from collections.abc import Iterable, Iterator, Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

import numpy as np

from evenhand.experiments import compare as comparing
from evenhand.experiments import saved
from evenhand.experiments import simulate as simulating
from evenhand.experiments import sweep as sweeping
from evenhand.experiments.check import balance_file as checks
from evenhand.experiments.check import check as checking
from evenhand.experiments.check.baselines import Lock
from evenhand.experiments.options.options import Options
from evenhand.experiments.results.documents import Document
from evenhand.experiments.robustness import robustness as stressing
from evenhand.experiments.session.effort import Effort
from evenhand.experiments.session.progress import Watcher
from evenhand.experiments.session.session import Session
from evenhand.experiments.tournament import tournament as pairing
from evenhand.experiments.tune import tune as tuning
from evenhand.reports.output import saving
from evenhand.reports.output.console import TerminalWatcher
from evenhand.reports.text import verdicts
from evenhand.reports.views import view_of
from evenhand.simcore.errors import BadInput
from evenhand.simcore.running.workers import HERE, Workers
from evenhand.simcore.wording import unknown

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from evenhand.reports.views.view import View

Name = str | PathLike[str]
Names = Name | Sequence[Name]
DEBUG_GAMES = 100
_PLURALS = {"strategy": "strategies", "faction": "factions", "variant": "variants"}
_KINDS: dict[str, tuple[Any, Sequence[str]]] = {
    "a whole number": (numbers.Integral, ["players", "seed", "max_rounds", "jobs"]),
    "a number": (numbers.Real, ["precision"]),
    "True or False": ((bool, np.bool_), ["fixed_seats", "debug", "unchecked", "progress"]),
}


class Given(TypedDict, total=False):
    mode: str | None
    players: int | None
    strategies: Names
    strategy: Names
    factions: Names
    faction: Names
    variant: Names
    variants: Names
    set: Mapping[str, object] | Names
    games: int | str | None
    precision: float | None
    seed: int
    fixed_seats: bool
    max_rounds: int | None
    jobs: int | None
    backend: str | None
    scheduler: str | None
    debug: bool
    unchecked: bool
    out: Name | None
    progress: bool


class Result:
    """What an experiment found."""

    def __init__(self, document: Document) -> None:
        self._document = document

    @property
    def partial(self) -> bool:
        """Whether Ctrl-C cut it short."""
        return bool(getattr(getattr(self._document, "baseline", self._document), "partial", False))

    @property
    def findings(self) -> list[str]:
        return [finding.text for finding in self._view.findings]

    @property
    def tables(self) -> dict[str, "pd.DataFrame"]:
        """Tidy DataFrames, under the names of the CSV files that `out` saves."""
        return {name: frame.copy() for name, frame in self._view.frames.items()}

    @property
    def table(self) -> "pd.DataFrame":
        """The main one."""
        return next(iter(self.tables.values()))

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        document: dict[str, Any] = json.loads(self._document.to_json())
        return document

    def save(self, folder: Name) -> None:
        saving.save(self._document, self.partial, Path(folder))

    def report(self, file: Name = "report.html") -> None:
        saving.check_page(Path(file))
        saving.save_page(self._document, Path(file))

    @functools.cached_property
    def _view(self) -> "View":
        return view_of(self._document)

    def __repr__(self) -> str:
        return "\n".join([self._view.intro, *(f"- {text}" for text in self.findings)])

    def _repr_html_(self) -> str:
        from evenhand.reports.output import html

        return html.fragment(self._view)


class NotSaved(BadInput):
    """The games were played, so the result comes with the error."""

    def __init__(self, cause: BadInput, result: Result) -> None:
        super().__init__(*cause.args)
        self.result = result


def simulate(game: Name, *, rows: bool = False, **given: Unpack[Given]) -> Result:
    """Win rates and game length. With `rows`, `out` gets one Parquet row a game too."""
    if rows and not given.get("out"):
        raise BadInput("--rows: the rows are saved, so give --out DIR too.")
    with _Run(game, given, simulating.GAMES) as run:
        if not (rows and run.out):
            return run.ended(simulating.simulate(run.options, run.effort, run.session))
        from evenhand.reports.output.parquet import RowFile

        file = run.enter_context(contextlib.closing(RowFile(run.out)))
        result = simulating.simulate(run.options, run.effort, run.session, file.take)
        return run.ended(result, file.finished(result.games))


def compare(game: Name, *changes: Names, **given: Unpack[Given]) -> Result:
    """Each change against the baseline, on the same luck."""
    with _Run(game, given, comparing.GAMES) as run:
        return run.ended(comparing.compare(run.options, _texts(*changes), run.effort, run.session))


def sweep(game: Name, *axes: Names | Mapping[str, Any], metric: Names = (), **given: Unpack[Given]) -> Result:
    """One or two keys over their values: "target=50..150:10", or {"target": [50, 100]}."""
    with _Run(game, given, sweeping.GAMES) as run:
        return run.ended(sweeping.sweep(run.options, _texts(*axes), _texts(metric), run.effort, run.session))


def tournament(game: Name, *, restrict: bool = False, **given: Any) -> Result:
    """Strategies against one another; or with `factions=True` factions; or with `restrict`, what each move is worth."""
    factions = given.pop("factions") if isinstance(given.get("factions"), bool) else False
    with _Run(game, given, pairing.GAMES) as run:
        return run.ended(pairing.tournament(run.options, run.effort, run.session, factions, restrict))


def tune(game: Name, *, vary: Names = (), target: Names = (), **given: Unpack[Given]) -> Result:
    """The smallest change to the values in `vary` that meets each `target`."""
    with _Run(game, given, tuning.GAMES) as run:
        return run.ended(tuning.tune(run.options, _texts(vary), _texts(target), run.effort, run.session))


def robustness(game: Name, *, vary: Names = (), worlds: int = stressing.WORLDS, **given: Unpack[Given]) -> Result:
    """Which findings survive other values of what was assumed."""
    with _Run(game, given, stressing.GAMES) as run:
        return run.ended(stressing.robustness(run.options, _texts(vary), worlds, run.effort, run.session))


def load(folder: Name) -> Result:
    """A run that was saved with `out`."""
    return Result(saved.load(Path(folder)))


def plot(result: Result) -> dict[str, "Figure"]:
    """The result's matplotlib figures, by name."""
    if not isinstance(result, Result):
        raise TypeError(f"expected a Result, as from simulate() or load(), not a {type(result).__name__}.")
    return {chart.name: chart.draw() for chart in result._view.charts}


def assert_balanced(what: Name = "balance.toml", *, only: Names = (), jobs: int | None = None, **check: Any) -> None:
    """Raise AssertionError unless every check passes: those of a balance file, or one given as a game and its keys."""
    __tracebackhide__ = True  # pytest then shows the caller's line
    with Workers(jobs) as workers:
        session = Session(workers)
        if fspath(what).lower().endswith(".toml"):
            if check:
                raise TypeError(f"{min(check)}: a balance file has its own keys.")
            found = checking.check(Path(what), _texts(only), False, session)
        elif "tolerance" in check:
            raise BadInput("assert_balanced: a tolerance needs a stored baseline, so put that check in a balance file.")
        else:
            keys = {"variant" if name == "variants" else name: value for name, value in _plural(check).items()}
            as_if_written = json.loads(json.dumps({"game": what, **keys}, default=_written))
            listed = checks.checks_of(as_if_written, "assert_balanced", Path(), session)
            found = checking.judged(listed, len(listed), Lock(), session)
    if found.status != "pass":
        unmet = (one for one in found.checks if one.status != "pass")
        lines = (f"{one.status}: {one.name}\n  " + "\n  ".join(verdicts.explanation(one)) for one in unmet)
        raise AssertionError("\n".join([verdicts.summary(found), *lines]))


class _Run(contextlib.ExitStack):
    """The options of one call, checked before any game is played, and what has to be closed after it."""

    def __init__(self, game: Name, given: Mapping[str, Any], games: int) -> None:
        super().__init__()
        for name in sorted(given.keys() - Given.__annotations__.keys()):
            raise TypeError(unknown("option", name, Given.__annotations__))
        given = _plural(given)
        for what, (kinds, names) in _KINDS.items():
            for name in (name for name in names if name in given and not isinstance(given[name], kinds)):
                raise TypeError(f"{name}: expected {what}, not {given[name]!r}.")
        fields: dict[str, Any] = {
            name: given[name] for name in ("mode", "fixed_seats", "debug", "unchecked") if name in given
        }
        fields |= {name: _texts(given.get(name, ())) for name in ("strategies", "factions", "set", "variants")}
        fields |= {name: int(value) for name, value in given.items() if name in ("players", "seed", "max_rounds")}
        self.options = Options(game=fspath(game), **fields)
        debug, self.out = self.options.debug, Path(given["out"]) if "out" in given else None
        self.effort = Effort.of(given.get("games"), given.get("precision"), DEBUG_GAMES if debug else games)
        if debug and (self.options.unchecked or given.get("backend") or given.get("scheduler")):
            raise BadInput("--debug plays here, in plain Python: leave out --unchecked, --backend and --scheduler.")
        if self.out:
            saving.check_folder(self.out)
        workers = Workers(given.get("jobs"), HERE if debug else given.get("backend"), given.get("scheduler"))
        watcher = self.enter_context(TerminalWatcher(with_bar=not debug)) if given.get("progress") else Watcher()
        self.session = Session(self.enter_context(workers), watcher, self.out)
        self.push(self._say_what_is_kept)

    def ended(self, document: Document, rows: Path | None = None) -> Result:
        result = Result(document)
        is_empty = getattr(document, "games", None) == 0
        if self.out and not is_empty:
            try:
                self.session.progress.note(saving.save(document, result.partial, self.out, rows))
            except BadInput as error:
                raise NotSaved(error, result) from None
            assert self.session.checkpoints
            self.session.checkpoints.clear()
        return result

    def _say_what_is_kept(self, kind: object, error: object, traceback: object) -> None:
        if kind is KeyboardInterrupt:
            kept = f" The finished cells are kept in {self.out}, and the same command goes on from there."
            has_cells = self.session.checkpoints is not None and self.session.checkpoints.folder.exists()
            self.session.progress.note(f"Stopped.{kept * has_cells}")


def studied(game: Name, given: Mapping[str, Any]) -> Document:
    """For `evenhand report GAME`."""
    from evenhand.experiments.study import study

    with _Run(game, given, study.GAMES) as run:
        return study.study(run.options, run.effort, run.session)


def _written(value: Any) -> object:
    """A path, a range or a NumPy value, as a file would hold it."""
    return fspath(value) if isinstance(value, PathLike) else np.asarray(value).tolist()


def _plural(given: Mapping[str, Any]) -> dict[str, Any]:
    """What was given, with one name for each option."""
    given = {name: value for name, value in given.items() if value is not None}
    for one in (one for one, many in _PLURALS.items() if one in given and many in given):
        raise TypeError(f"{one} and {_PLURALS[one]} are the same option: give one.")
    return {_PLURALS.get(name, name): value for name, value in given.items()}


def _texts(*given: Any) -> list[str]:
    """One text or several, or a mapping, as the command line would give them."""

    def each(part: Any) -> Iterator[str]:
        if isinstance(part, str | PathLike):
            yield fspath(part)
        elif isinstance(part, Mapping):
            for key, value in part.items():
                is_many = hasattr(value, "__iter__") and not isinstance(value, str)
                yield f"{key}={','.join(map(str, value)) if is_many else value}"
        elif isinstance(part, Iterable):
            yield from (text for inner in part for text in each(inner))
        else:
            raise TypeError(f"expected text, as on the command line, not {part!r}.")

    return list(each(given))
