"""What can't be compiled, and where."""

import linecache
from collections.abc import Sequence
from typing import NamedTuple

from evenhand.simcore.wording import place_of

MADE_ELSEWHERE = "this list was made elsewhere for another kind of value: start it with values like those that it gets"


class Refusal(Exception):
    """Something can't be compiled. The text is for the author, and says what to write instead."""


class Problem(NamedTuple):
    file: str
    line: int
    function: str
    text: str

    def __str__(self) -> str:
        source = linecache.getline(self.file, self.line).strip()
        text = self.text if self.text.endswith((".", "?")) else f"{self.text}."
        return f"{place_of(self.file, self.line, self.function)}: {text}\n    {source}".rstrip()


class Refused(Exception):
    """A function can't be compiled, for some problems that each have their place."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        self.problems = list(dict.fromkeys(problems))


def unexpected(error: Exception) -> str:
    detail = f"{type(error).__name__}: {error}".splitlines()[0][:100].removesuffix(": ")
    return f"the compiler failed here, which is a fault in Evenhand ({detail}). Try writing it another way"


def mixed(what: str, words: Sequence[str]) -> str:
    held = " here and ".join(words[:2]) + " there" if len(words) > 1 else "different things"
    return f"{what} is {held}, but compiled code needs one kind of value: use a name for each, or make them alike"
