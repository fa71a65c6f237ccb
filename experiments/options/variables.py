"""Reading KEY=VALUES: what an experiment varies, and over what."""

import fnmatch
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, cast

from evenhand.experiments.options.assignments import Change, value_of
from evenhand.experiments.options.lineups import ranges_of
from evenhand.experiments.options.spelling import bad
from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs.cells import Sheet
from evenhand.simcore.inputs.values import Range, Value
from evenhand.simcore.setups.match import Match
from evenhand.simcore.wording import unknown

MAX_VALUES = 10_000
_NUMBER = r"\s*([+-]?[0-9]{0,18}\.?[0-9]{1,18})\s*"
_SPAN = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")


@dataclass(frozen=True)
class Variable:
    """A variable is a setting, a table's cell or a strategy's parameter, with the key that sets it."""

    key: str
    now: Value
    range: Range | None  # None for free text
    values: Sequence[Value] = ()
    deck: tuple[Value, ...] | None = None  # the same for cells whose total is to be kept


@dataclass(frozen=True)
class Axis:
    """An axis is a key and the values to try, as asked for."""

    key: str
    values: Sequence[object]
    text: str  # as it is written in a command
    labels: Sequence[str] = ()  # one for each value, if they were given


def read_axis(given: str | Change) -> Axis:
    """Read KEY=a,b,c or KEY=low..high[:step], or an entry of a dict, whose value may be a list or a dict."""
    if isinstance(given, Change) and isinstance(given.value, Mapping):
        return _labelled_axis(given.key, given.value)
    if isinstance(given, str):
        key, _, written = (part.strip() for part in given.partition("="))
        text = given
        listed = list[object]([written])
    else:
        is_many = isinstance(given.value, Iterable) and not isinstance(given.value, str)
        key = given.key
        listed = [value_of(one) for one in cast(Any, given.value if is_many else [given.value])]
        text = f"{key}={','.join(map(str, listed))}"
    if not key or listed in ([], [""]):
        raise BadInput(f"{text}: expected KEY=a,b,c or KEY=low..high[:step].")
    values: list[object] = []
    for number, one in enumerate(listed, 1):
        if isinstance(one, str):
            values += [value for part in one.split(",") for value in _spanned(text, part.strip())]
        elif isinstance(one, Sheet) and len(listed) > 1:
            values.append(replace(one, place=f"DataFrame {number} of {len(listed)}"))
        else:
            values.append(one)
    return Axis(key, list({str(value): value for value in values}.values()), text)


def _labelled_axis(key: str, given: Mapping[object, object]) -> Axis:
    labels = [str(label).strip() for label in given]
    if not key or not labels or not all(labels) or len(set(labels)) < len(labels):
        raise BadInput(f'{key}: expected values with a label each, all different, as in {{"low": 1, "high": 9}}.')
    values = [
        replace(value, place=f"the DataFrame {label!r}") if isinstance(value, Sheet) else value
        for label, value in zip(labels, map(value_of, given.values()))
    ]
    return Axis(key, values, f"{key}={','.join(map(str, values))}", labels)


def _spanned(text: str, part: str) -> list[str]:
    """List the values that a range spans, or a lone value. The usual step is the last decimal place written."""
    span = _SPAN.fullmatch(part)
    if not part or (not span and re.search(r"\.\.(?![/\\])", part)):
        raise BadInput(f"{text}: expected values such as 1,2,3 or 1..10 or 0.1..0.9:0.2.")
    if not span:
        return [part]
    low, high = Decimal(span[1]), Decimal(span[2])
    step = Decimal(span[3]) if span[3] else Decimal(1).scaleb(min(int(end.as_tuple().exponent) for end in (low, high)))
    if high < low or step <= 0:
        raise BadInput(f"{text}: the range is empty. Write the lower end first, and a step above 0.")
    if (high - low) / step >= MAX_VALUES:
        raise BadInput(f"{text}: more than the limit of {MAX_VALUES:,} values.")
    return [f"{low + step * steps:f}" for steps in range(int((high - low) / step) + 1)]


def variables_of(match: Match) -> Iterator[Variable]:
    """Yield each setting, cell and parameter that has an effect in this match's mode."""
    game = match.game
    setup = match.setup
    tables = match.rulebook.tables
    for name, setting in game.settings.items():
        if setup.mode in (setting.modes or game.modes):
            yield Variable(name, setup.settings[name], setting.range_in(tables))
    for name, table in game.tables.items():
        for row in tables[name] if setup.mode in (table.modes or game.modes) else ():
            for column in (column for column in table.columns if column not in table.key):
                by = table.columns[column].same_total
                deck = None if by is None else (name, column, *(row[other] for other in by))
                yield Variable(f"{name}.{row.id}.{column}", row[column], table.columns[column].range, deck=deck)
    for entrant in {one.label: one for one in setup.strategies}.values():
        for name, allowed in ranges_of(match.code, setup.mode, entrant, tables).items():
            now = (entrant.parameters | entrant.skills).get(name)
            if now is not None:
                yield Variable(f"strategy.{entrant.label}.{name}", now, allowed)


def varied(match: Match, axes: Sequence[Axis]) -> dict[str, Variable]:
    """Return the variables that the axes name. A `*` stands for any text, and matches only what holds a number."""
    known = {variable.key: variable for variable in variables_of(match)}
    found = {}
    for axis in axes:
        pattern = axis.key
        text = axis.text
        numeric = (key for key, variable in known.items() if variable.range and variable.range.low is not None)
        keys = [pattern] if pattern in known else [key for key in numeric if fnmatch.fnmatchcase(key, pattern)]
        if not keys:
            raise bad("vary", f"matches nothing: {unknown('setting, cell or parameter', pattern, known)}", text)
        for key in keys:
            allowed = known[key].range
            try:
                read = [allowed.read(value) if allowed else str(value) for value in axis.values]
            except BadInput as error:
                raise bad("vary", f"{key}: {str(error).rstrip('.')}.", text) from None
            found[key] = replace(known[key], values=list(dict.fromkeys(read)))
    return found
