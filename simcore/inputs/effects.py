"""Card effects as a table holds them, typed as in `draw 1; when rival event played: coins 2 if hand < 3`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs.columns import DASHES, Column, text
from evenhand.simcore.inputs.names import id_of
from evenhand.simcore.inputs.values import Value, names_of
from evenhand.simcore.wording import listing, unknown

MAX_EFFECTS = 6
MAX_AMOUNT = 99
NONE = -1
AT_ONCE, LASTING = -1, -2  # in place of a trigger
HOLDER, RIVAL, ANYONE = range(3)

_WHOSE = {"rival": RIVAL, "rivals": RIVAL, "anyone": ANYONE, "anyones": ANYONE}
_FILLERS = {"a", "an", "the", "is", "my", "your"}
_SIGNS = str.maketrans({"−": "-", "–": "-", "≥": ">=", "≤": "<="})
_TRIGGER = re.compile(r"when\s([^:,]*)[:,](.*)")
_AMOUNT = re.compile(r"(\D*?)([+-]?)\s*([0-9]{1,9})")
_CONDITION = re.compile(r"([^<>=]+)(<=|>=|==?|<|>)\s*([0-9]{1,4})")
_PHRASE = re.compile(r"[^\W\d][\w\s'’-]*")


class Clause(NamedTuple):
    """This is one effect, in the numbers that `CardEffect` holds."""

    action: int
    amount: int
    when: int
    whose: int
    kind: int
    condition: int
    least: int
    most: int


@dataclass(frozen=True)
class Vocabulary:
    """This holds a game's words for its effects, and the numbers that they stand for."""

    actions: Mapping[str, int]
    lasting: Mapping[str, int]
    triggers: Mapping[str, int]
    counts: Mapping[str, int]
    kinds: Mapping[str, int]
    take_kind: Sequence[str]

    def clauses(self, written: str) -> list[Clause]:
        parts = [part.strip() for part in written.split(";") if part.strip(" .") not in ("", *DASHES)]
        if len(parts) > MAX_EFFECTS:
            raise BadInput(f"a card has at most {MAX_EFFECTS} effects")
        found = []
        for part in parts:
            try:
                found.append(self._clause(part.rstrip(". ").lower().translate(_SIGNS)))
            except BadInput as error:
                raise BadInput(f"in {part!r}: {error}") from None
        return found

    def _clause(self, written: str) -> Clause:
        written, has_condition, condition = written.partition(" if ")
        bounds = self._condition(condition) if has_condition else (NONE, 0, 0)
        triggered = _TRIGGER.fullmatch(written)
        if written.startswith("when ") and not triggered:
            raise BadInput("put a colon between the trigger and its action")
        phrase, amount = _with_amount(triggered[2] if triggered else written)
        whose, kind, name = self._phrase(phrase, "effect", {**self.actions, **self.lasting})
        if name in self.lasting:
            if triggered:
                raise BadInput(f"{name} lasts while its card is in play, so it takes no trigger")
            return Clause(self.lasting[name], amount, LASTING, whose, kind, *bounds)
        if whose != HOLDER:
            raise BadInput(f"{name} is for the card's holder to do, so it names no other player")
        if amount < 0:
            raise BadInput(f"{name} needs an amount from 1 up")
        if not triggered:
            return Clause(self.actions[name], amount, AT_ONCE, whose, kind, *bounds)
        whose, kind, trigger = self._phrase(triggered[1], "trigger", self.triggers)
        return Clause(self.actions[name], amount, self.triggers[trigger], whose, kind, *bounds)

    def _phrase(self, written: str, what: str, names: Mapping[str, int]) -> tuple[int, int, str]:
        """Return whose it is, any kind of card, and the name that follows those."""
        if not _PHRASE.fullmatch(written.strip()):
            raise BadInput(unknown(what, written.strip(), names))
        words = re.split(r"[-_]", id_of(written))
        if "-".join(words) in names:
            return HOLDER, NONE, "-".join(words)
        words = [word for word in words if word not in _FILLERS]
        whose = _WHOSE[words.pop(0)] if words and words[0] in _WHOSE else HOLDER
        for cut in range(len(words)):
            kind = "-".join(words[:cut])
            name = "-".join(words[cut:])
            if name in names and not kind:
                return whose, NONE, name
            if name in self.take_kind and name in names:
                if kind not in self.kinds:
                    raise BadInput(unknown("kind of card", kind, self.kinds))
                return whose, self.kinds[kind], name
            if name in names and kind in self.kinds:
                raise BadInput(f"{name} takes no kind of card")
        raise BadInput(unknown(what, "-".join(words), names))

    def _condition(self, written: str) -> tuple[int, int, int]:
        found = _CONDITION.fullmatch(written.strip())
        if not found or not _PHRASE.fullmatch(found[1]):
            raise BadInput("a condition is one comparison with a whole number, as in `if hand < 3`")
        name = id_of(found[1]).replace("_", "-")
        sign = found[2]
        number = int(found[3])
        if name not in self.counts:
            raise BadInput(unknown("count", name, self.counts))
        least = {">": number + 1, "<": -(2**31), "<=": -(2**31)}.get(sign, number)
        most = {"<": number - 1, ">": 2**31 - 1, ">=": 2**31 - 1}.get(sign, number)
        return self.counts[name], least, most


@dataclass(frozen=True)
class EffectsColumn(Column):
    vocabulary: Vocabulary = field(kw_only=True)

    def __str__(self) -> str:
        words = self.vocabulary
        parts = {"actions": words.actions, "lasting": words.lasting, "when": words.triggers, "if": words.counts}
        lists = (f"{part}: {listing(names, 'or')}" for part, names in parts.items() if names)
        return f"effects ({'; '.join(lists)})"

    @property
    def is_free_text(self) -> bool:
        return False

    def read(self, cell: object) -> Value:
        written = text(blank="").read(cell)
        self.vocabulary.clauses(str(written))
        return written


def _with_amount(written: str) -> tuple[str, int]:
    found = _AMOUNT.fullmatch(written.strip())
    if not found:
        if re.search(r"\d", written):
            raise BadInput("expected a name and then one whole number. Put a semicolon between effects")
        return written, 1
    if not 1 <= int(found[3]) <= MAX_AMOUNT:
        raise BadInput(f"an amount is from 1 to {MAX_AMOUNT}")
    return found[1], int(found[2] + found[3])


def effects(
    actions: type[IntEnum],
    *,
    lasting: type[IntEnum] | None = None,
    triggers: type[IntEnum] | None = None,
    counts: type[IntEnum] | None = None,
    kinds: type[IntEnum] | None = None,
    take_kind: Sequence[IntEnum] = (),
    optional: bool = False,
) -> Column:
    """Declare a column of card effects, whose words are the members of these enums. docs/effects.md gives the syntax.

    `take_kind` lists the lasting effects and triggers that one of `kinds` can narrow, as in "citizen played".
    """
    words = [names_of(enum) if enum else {} for enum in (actions, lasting, triggers, counts, kinds)]
    if not all(0 <= number < 128 for names in words for number in names.values()):
        raise ValueError("the members of an effect's enums must lie between 0 and 127")
    if shared := words[0].keys() & words[1].keys():
        raise ValueError(f"{min(shared)} can't be both an action and a lasting effect")
    if not all(type(member) in (lasting, triggers) for member in take_kind):
        raise ValueError("take_kind lists members of `lasting` and of `triggers`")
    named = [member.name.lower().replace("_", "-") for member in take_kind]
    return EffectsColumn(
        None, "", optional=optional, vocabulary=Vocabulary(words[0], words[1], words[2], words[3], words[4], named)
    )
