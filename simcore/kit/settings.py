"""Settings of a game and parameters of a strategy, declared on their records."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any

from evenhand.simcore.inputs.values import SWITCH, Range, Source, Value, names_of
from evenhand.simcore.records.record import Declaration, Record


@dataclass(frozen=True)
class Setting(Declaration):
    default: Value = 0
    about: str = ""
    range: Range = field(default_factory=Range)
    source: Source = "rulebook"
    plausible: tuple[float, float] | None = None
    modes: Sequence[str] = ()


def setting(
    default: int | float | str,
    about: str,
    low: float = 0,
    high: float = 1000,
    *,
    source: Source = "rulebook",
    plausible: tuple[float, float] | None = None,
    words: Mapping[str, int] | None = None,
    modes: Sequence[str] = (),
) -> Any:
    """Declare a field that users can change: a number from `low` to `high`, a `bool` or an `IntEnum`.

    `source` is "rulebook" if the default is printed, "reading" if the text allows several, and "assumed"
    for a stand-in, whose true value lies in `plausible`. `words` name special numbers. `modes` lists the
    modes that use it, if not all do.
    """
    if isinstance(default, IntEnum):
        values = Range(words=names_of(type(default), "_"))
        default = default.name.lower()
    elif isinstance(default, bool):
        values = Range(words=SWITCH)
    else:
        values = Range(low, high, words or {}, whole=not isinstance(default, float))
    return Setting((), None, values.read(default), about, values, source, plausible, modes)


def settings_of(record: type[Record]) -> dict[str, Setting]:
    return {
        name: replace(part.declared, range=replace(part.declared.range, whole=part.hint is not float))
        for name, part in record._fields.items()
        if isinstance(part.declared, Setting)
    }


def configure(record: Record, values: Mapping[str, Value]) -> None:
    """Store validated values in a record; settings that are left out take their defaults."""
    for name, declared in settings_of(type(record)).items():
        setattr(record, name, declared.range.number(values.get(name, declared.default)))
