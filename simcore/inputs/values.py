"""Reading one value as people type it: a number, a choice, a switch or a name."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from enum import IntEnum
from typing import Literal

from evenhand.simcore.errors import BadInput
from evenhand.simcore.wording import listing, unknown

Value = int | float | str
Source = Literal["rulebook", "reading", "assumed"]  # where a default comes from

SWITCH = {"off": 0, "on": 1}
YES_NO = {"no": 0, "yes": 1}
_TRUTHS = dict.fromkeys(["off", "no", "n", "false", "0"], 0) | dict.fromkeys(["on", "yes", "y", "x", "true", "1"], 1)
_NUMBER = re.compile(r"[+-]?([0-9]{1,20}([.,][0-9]{0,20})?|[.,][0-9]{1,20})([eE][+-]?[0-9]{1,2})?")
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")


def id_of(name: str) -> str:
    """The id made from a name: "Mozes en Aäronkerk" is `mozes-en-aaronkerk`."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    letters = "".join(c for c in letters if not unicodedata.combining(c) and c not in "'’")
    spelt = "".join(f"u{ord(c):x}" if c.isalnum() and not c.isascii() else c for c in letters)
    return re.sub(r"[^a-z0-9_]+", "-", spelt).strip("-")


def names_of(enum: type[IntEnum], joiner: str = "-") -> dict[str, int]:
    return {member.name.lower().replace("_", joiner): member.value for member in enum}


def words_of(enum: type[IntEnum]) -> list[str]:
    """Its members as a table writes them: `LONG_LIVED` is "long-lived"."""
    return list(names_of(enum))


@dataclass(frozen=True)
class Range:
    """The values that a setting or a column takes: numbers from `low` to `high`, some words, or both."""

    low: float | None = None
    high: float | None = None
    words: Mapping[str, int] = field(default_factory=dict)
    whole: bool = True

    def __str__(self) -> str:
        numbers = [] if self.low is None else [f"{self.low:,} to {self.high:,}"]
        return listing([*numbers, *self.words], "or")

    def read(self, given: object) -> Value:
        """The value in its one written form, or BadInput."""
        text = str(given).strip().replace("−", "-")
        word = id_of(text).replace("_", "-")
        if self.words in (SWITCH, YES_NO) and text.lower() in _TRUTHS:
            return list(self.words)[_TRUTHS[text.lower()]]
        for known in self.words:
            if word == known.replace("_", "-"):
                return known
        if self.low is None or self.high is None:
            raise BadInput(unknown("value", text, self.words))
        expected = f"expected {'a whole number' if self.whole else 'a number'} from {self}"
        if not _NUMBER.fullmatch(text):
            raise BadInput(f"{expected}, not {text!r}" if text else f"{expected}, but it is empty")
        if isinstance(given, str) and _THOUSANDS.fullmatch(text) and (self.whole or self.high >= 1000):
            raise BadInput(f"{text!r} could have a decimal point or a thousands mark: write it without either")
        number = Decimal(text.replace(",", "."))
        if not self.low <= float(number) <= self.high or (self.whole and number != int(number)):
            raise BadInput(f"{expected}, not {text}")
        return int(number) if self.whole else float(number)

    def number(self, value: Value) -> int | float:
        """What compiled code sees."""
        return self.words[value] if isinstance(value, str) else value
