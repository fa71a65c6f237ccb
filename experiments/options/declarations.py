"""The options that several commands share, declared once for the command line, Python and balance files.

This imports nothing heavy, as `--help` reads it.
"""

import functools
import numbers
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, TypeAlias, TypedDict, get_args, get_type_hints

from evenhand.simcore.wording import unknown

Name: TypeAlias = str | PathLike[str]
Names: TypeAlias = Name | Iterable[Any]  # one text or several, or a dict for what is written KEY=VALUE

WORLDS = 64  # that `robustness` draws by default


@dataclass(frozen=True)
class Option:
    """This declares an option of a command, whose flag is usually its name, with - for _."""

    kind: type  # as the command line reads it; a list is of texts
    help: str
    value: str | None = None  # what stands for the value in the help
    short: str | None = None
    plural: str | None = None  # a second name in Python
    flag: str | None = None  # where its name can't be a keyword in Python


Mode: TypeAlias = Annotated[str | None, Option(str, "A version printed in the rulebook.", "NAME")]
Changes: TypeAlias = Annotated[Names | None, Option(list, "A setting, a table or a cell. Repeatable.", "KEY=VALUE")]
Variants: TypeAlias = Annotated[
    Names | None,
    Option(
        list, "Several settings. A later one wins, and what is set wins over all.", "NAME|FILE.toml", plural="variants"
    ),
]
Seed: TypeAlias = Annotated[int | None, Option(int, "The same seed gives the same games. Default: 0.", "N")]
MaxRounds: TypeAlias = Annotated[int | None, Option(int, "Cap games that go on longer.", "N")]
Jobs: TypeAlias = Annotated[int | None, Option(int, "Default: every core available.", "N", "-j")]
Unchecked: TypeAlias = Annotated[bool | None, Option(bool, "Leave the checks out of your own code.")]


class SetupOptions(TypedDict, total=False):
    mode: Mode
    players: Annotated[int | None, Option(int, "Default: one for each strategy, if several.", "N", "-p")]
    strategy: Annotated[
        Names | None,
        Option(
            list,
            "[LABEL=][FILE.py:]NAME[:key=value,...], or a .playbook or .player file. The last fills the other seats.",
            "SPEC",
            "-s",
            "strategies",
        ),
    ]
    strategies: Names | None
    faction: Annotated[
        Names | None,
        Option(list, "Once per player, in the order of the strategies; the rest are dealt.", "ID", plural="factions"),
    ]
    factions: Names | bool | None  # True asks a tournament to pair them
    set: Changes
    variant: Variants
    variants: Names | None
    seed: Seed
    fixed_seats: Annotated[bool | None, Option(bool, "Seat strategies as given, not in rotation.")]
    max_rounds: MaxRounds


class WorkerOptions(TypedDict, total=False):
    jobs: Jobs
    backend: Annotated[str | None, Option(str, "Where games are played.", "threads|processes|dask")]
    scheduler: Annotated[str | None, Option(str, "Of a running Dask cluster.", "ADDRESS")]
    progress: bool | None  # a command always shows it


class PlayOptions(SetupOptions, WorkerOptions, total=False):
    games: Annotated[float | str | None, Option(str, "For each setup: 50000, 50k, 2M or 1e6.", "N", "-n")]
    precision: Annotated[float | None, Option(float, "Play until every win rate is known to within this.", "0.001")]
    debug: Annotated[bool | None, Option(bool, "Play in plain Python, where print and breakpoints work.")]
    unchecked: Unchecked


class ExperimentOptions(PlayOptions, total=False):
    out: Annotated[Name | None, Option(Path, "Save result.json, tables and figures.", "DIR")]


class LearnOptions(WorkerOptions, total=False):
    mode: Mode
    players: Annotated[int | None, Option(int, "Default: the game's usual number.", "N", "-p")]
    set: Changes
    variant: Variants
    variants: Names | None
    seed: Seed
    max_rounds: MaxRounds
    unchecked: Unchecked


class MetagameOptions(LearnOptions, total=False):
    out: Annotated[Name | None, Option(Path, "Save each way's list and player, with the result.", "DIR")]


@functools.cache
def options_in(group: type) -> dict[str, Option]:
    hints = get_type_hints(group, include_extras=True)
    return {name: get_args(hint)[1] for name, hint in hints.items() if isinstance(get_args(hint)[1], Option)}


def read_switch(name: str, given: object) -> bool:
    """Return an option that is on or off. Text is refused, as "no" would count as true."""
    import numpy as np

    if given is None or (isinstance(given, numbers.Integral | np.bool_) and given in (0, 1)):
        return bool(given)
    raise TypeError(f"{name}: expected True or False, not {given!r}.")


def checked(given: Mapping[str, Any], group: type) -> dict[str, Any]:
    """Return what was given from Python or a file, under one name for each option, without what is None."""
    import numpy as np

    kinds: dict[type, tuple[str, Any]] = {
        int: ("a whole number", numbers.Integral),
        float: ("a number", numbers.Real),
        bool: ("True or False", (bool, np.bool_)),
        list: ("one text or several", (PathLike, Iterable)),
    }
    declared = options_in(group)
    singulars = {option.plural: name for name, option in declared.items() if option.plural}
    found = {}
    for name, value in sorted(given.items()):
        if name not in group.__annotations__:
            raise TypeError(unknown("option", name, group.__annotations__))
        if value is None:
            continue
        own = singulars.get(name, name)
        if own in found:
            raise TypeError(f"{own} and {declared[own].plural} are the same option: give one.")
        kind = declared[own].kind if own in declared else bool
        if kind in kinds and not isinstance(value, kinds[kind][1]):
            raise TypeError(f"{name}: expected {kinds[kind][0]}, not {value!r}.")
        found[own] = kind(value) if kind in (int, float, bool) else value
    return found
