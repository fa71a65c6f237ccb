"""Noticing that a saved player would take one row of a table for another.

Rows are numbered in the order of their keys, so a new one moves those after it. A player follows that wherever the
state says what it holds, as it then goes by ids. Elsewhere it has learned what each number means.
"""

import re
from collections.abc import Sequence

from evenhand.simcore.errors import BadInput
from evenhand.simcore.inputs.names import ids_for, passed_on
from evenhand.strategies.learned.network import Feature

AGAIN = "Learn again, or use -s learned."


def refuse_other_rows(table: str, then: Sequence[str], now: Sequence[str], features: Sequence[Feature]) -> None:
    """`then` and `now` are the names of a table's rows, when the player learned and today."""
    before, after = (dict(zip(ids_for(names), names)) for names in (then, now))
    for passed in passed_on(before, after):
        if any(passed in one.words or f"[{passed}]" in one.name for one in features):
            raise BadInput(f"it knows {before[passed]} by the id {passed}, which now means {after[passed]}. {AGAIN}")
    numbers = {name: number for number, name in enumerate(now)}
    moved = next((name for number, name in enumerate(then) if numbers.get(name, number) != number), None)
    if moved and (unnamed := next((one for one in features if _may_number(one, len(then))), None)):
        raise BadInput(
            f"{moved} has another number in the table {table} than when it learned, and it may know those rows only "
            f"by number, in `{unnamed.name}`. {AGAIN} A field that declares holds={table!r} goes by name."
        )


def _may_number(feature: Feature, rows: int) -> bool:
    """Say whether a feature's values, or its index, could be those of so many rows, though nothing says so."""
    indexes = map(int, re.findall(r"\[(\d+)\]", feature.name))
    if any(rows / 2 <= index < rows for index in indexes):
        return True
    if feature.form != "number":
        return False
    end = feature.low + (feature.buckets << feature.shift)
    is_of_pile = feature.name.endswith((" cards", " top", " bottom"))
    is_count = feature.name.endswith(" length") or "()" in feature.name or feature.name == "round"
    return not is_count and end <= 1.2 * rows + 3 and (is_of_pile or end > rows / 2)
