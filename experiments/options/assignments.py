"""KEY=VALUE, typed as text or given as a dict, and what else an option that repeats may be given as."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from evenhand.experiments.options.spelling import bad
from evenhand.simcore.inputs.cells import Sheet


@dataclass(frozen=True)
class Change:
    """A change is a new value for a setting, a table, a cell or a strategy's parameter."""

    key: str
    value: object
    origin: str = ""  # how an error names it, if not by its key
    folder: Path = Path()  # what a path in it is relative to
    is_direct: bool = True  # given by itself, not found in a variant

    def __str__(self) -> str:
        return f"{self.key}={self.value}"


def parts_in(given: Any) -> Iterator[str | Change]:
    """Yield each text, path and entry of a dict, however they are nested in lists."""
    if isinstance(given, str | PathLike):
        yield os.fspath(given)
    elif isinstance(given, Mapping):
        yield from (Change(str(key).strip(), value_of(value)) for key, value in given.items())
    elif _is_frame(given):
        raise TypeError('a DataFrame needs the name of the table that it replaces, as in {"cards": frame}.')
    elif isinstance(given, Iterable):
        yield from (part for inner in given for part in parts_in(inner))
    else:
        raise TypeError(f"expected text, as on the command line, not {given!r}.")


def texts_in(given: Any) -> list[str]:
    """Return each part as text, for an option with a syntax of its own. An entry of a dict becomes KEY=VALUE."""
    return [str(part) for part in parts_in(given)]


def value_of(given: object) -> object:
    if _is_frame(given):
        return Sheet.of(given)
    if isinstance(given, list | tuple):
        return [value_of(one) for one in given]
    return os.fspath(given).strip() if isinstance(given, str | PathLike) else given


def _is_frame(given: object) -> bool:
    """Tell whether a value is a DataFrame, without importing pandas."""
    return hasattr(given, "itertuples")


def read_assignment(given: str | Change) -> Change:
    if isinstance(given, Change):
        return given
    key, equals, value = (part.strip() for part in given.partition("="))
    if not equals:
        raise bad("set", "expected KEY=VALUE.", given)
    return Change(key, value)


def read_change(text: str) -> Change | str:
    """Read a text as KEY=VALUE, or else as the name of a variant or a game file."""
    text = text.strip()
    return read_assignment(text) if "=" in text and not text.lower().endswith((".toml", ".py")) else text
