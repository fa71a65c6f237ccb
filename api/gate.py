"""The public functions that judge a balance file's checks, or one given as keywords."""

import json
import os
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Unpack

import numpy as np

from evenhand.api.calls import Call
from evenhand.api.registry import with_options_listed
from evenhand.experiments.check import check as checking
from evenhand.experiments.check.balance_file import checks_of
from evenhand.experiments.check.baselines import Lock
from evenhand.experiments.check.check import Verdicts
from evenhand.experiments.options.assignments import texts_in
from evenhand.experiments.options.declarations import Name, Names, WorkerOptions, read_switch
from evenhand.reports.output import verdict_files
from evenhand.reports.text import verdicts
from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs.texts import inputs_so_far

if TYPE_CHECKING:
    import pandas as pd

_FILE_KEYS = {"strategy": "strategies", "faction": "factions", "variants": "variant"}


class CheckResult:
    """This holds what the gate found."""

    def __init__(self, found: Verdicts) -> None:
        self._verdicts = found

    @property
    def status(self) -> Literal["pass", "fail", "inconclusive"]:
        return self._verdicts.status

    @property
    def table(self) -> "pd.DataFrame":
        """Return a DataFrame with a row for each check."""
        import pandas as pd

        return pd.DataFrame(self.to_dict()["checks"])

    def to_dict(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        document: dict[str, Any] = json.loads(self._verdicts.to_json())
        return document

    def __bool__(self) -> bool:
        """Say whether every check passed, so that `assert check()` can fail."""
        return self.status == "pass"

    def __repr__(self) -> str:
        unmet = (one for one in self._verdicts.checks if one.status != "pass")
        lines = (f"{one.status}: {one.name}\n  " + "\n  ".join(verdicts.explanation(one)) for one in unmet)
        return "\n".join([verdicts.summary(self._verdicts), *lines])


def verdicts_of(result: CheckResult) -> Verdicts:
    """Return what the command line prints, which is no part of a result's public interface."""
    return result._verdicts


@with_options_listed
def check(
    file: Name = "balance.toml",
    *,
    update: bool = False,
    only: Names = (),
    against: str | None = None,
    junit: Name | None = None,
    markdown: Name | None = None,
    **given: Unpack[WorkerOptions],
) -> CheckResult:
    """Judge the checks of a balance file. With `update`, record their baselines first.

    `against` is a git revision: the result then also says what differs from its files, and what that does.
    """
    update = read_switch("update", update)
    outputs = Path(junit) if junit else None, Path(markdown) if markdown else None
    with verdict_files.recording_errors(Path(file), *outputs):
        verdict_files.check_paths(*outputs, inputs=[Path(file)])
        with Call(given, WorkerOptions) as call:
            found = checking.check(Path(file), texts_in(only), update, call.session, against)
            for warning in verdict_files.save(found, Path(file).name, *outputs, inputs=inputs_so_far()):
                call.session.progress.note(warning, is_warning=True)
    return CheckResult(found)


def assert_balanced(
    what: Name | None = None,
    *,
    file: Name | None = None,
    game: Name | None = None,
    only: Names = (),
    jobs: int | None = None,
    **keys: Any,
) -> None:
    """Raise AssertionError unless every check passes: those of a balance file, or one given as a game and its keys.

    `what` is a file if it ends in .toml, and otherwise a game. `file` or `game` can stand in its place. With none of
    them, the file is balance.toml.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line
    named = [one for one in (what, file, game) if one is not None]
    if len(named) > 1:
        raise TypeError("assert_balanced takes one balance file or one game, not several.")
    what = named[0] if named else "balance.toml"
    if file is not None or (game is None and os.fspath(what).lower().endswith(".toml")):
        if keys:
            raise TypeError(f"{min(keys)}: a balance file has its own keys.")
        result = check(what, only=only, jobs=jobs)
    elif "games" in keys:
        raise TypeError("games: a check plays until it is sure. Did you mean max_games, the most that it may play?")
    elif "tolerance" in keys:
        raise BadInput("assert_balanced: a tolerance needs a stored baseline, so put that check in a balance file.")
    else:
        with Call({"jobs": jobs}, WorkerOptions) as call:
            listed = checks_of(_as_written({"game": what, **keys}), "assert_balanced", Path(), call.session)
            result = CheckResult(checking.judged(listed, len(listed), Lock(), call.session))
    if not result:
        raise AssertionError(repr(result))


def _as_written(keys: Mapping[str, Any]) -> dict[str, Any]:
    """Return the keys with each path, range or a NumPy value as a balance file would hold it."""

    def plain(value: Any) -> object:
        return os.fspath(value) if isinstance(value, PathLike) else np.asarray(value).tolist()

    written: dict[str, Any] = {}
    for name, value in keys.items():
        key = _FILE_KEYS.get(name, name)
        if value is None:
            continue
        if key in written:
            raise TypeError(f"{name}: the same option is given under two names.")
        written[key] = value if key == "set" else json.loads(json.dumps(value, default=plain))
    return written
