"""Naming an option in a message as its user wrote it: a flag, a Python keyword, or a key of a balance file."""

import contextlib
import re
import shlex
from collections.abc import Callable, Iterator
from contextvars import ContextVar

from evenhand.simcore.errors import BadInput

_spelling: ContextVar[Callable[[str], str]] = ContextVar("spelling", default=str)


def spelt(option: str) -> str:
    return _spelling.get()(option)


@contextlib.contextmanager
def spelling(spell: Callable[[str], str]) -> Iterator[None]:
    """Outside this, options go by their Python keywords."""
    token = _spelling.set(spell)
    try:
        yield
    finally:
        _spelling.reset(token)


def flag_of(option: str) -> str:
    return "--" + option.replace("_", "-")


def bad(option: str, problem: object, given: object = None) -> BadInput:
    place = spelt(option) if given is None else f"{spelt(option)} {given}"
    return BadInput(f"{place}: {problem}")


def within(option: str, value: int, low: int, high: int) -> int:
    if not low <= value <= high:
        raise bad(
            option, f"expected {low:,} to {high:,}, not {f'{value:,}' if abs(value) < 10**30 else 'so many digits'}."
        )
    return value


def quoted(word: str) -> str:
    """So that any common shell reads it as one word."""
    if re.fullmatch(r"[\w./:=-]+", word):
        return word
    return shlex.quote(word) if re.search(r'["$`!]', word) else f'"{word}"'
