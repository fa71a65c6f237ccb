"""What a change is, row by row, and what it did to the items that it touches."""

from collections.abc import Callable, Sequence

import pandas as pd

from evenhand.experiments.compare import Candidate
from evenhand.experiments.items.changes import ItemChange, Usage
from evenhand.experiments.results.edits import Edit
from evenhand.reports.text import tables
from evenhand.simcore.digits import Digits
from evenhand.simcore.objective import Objective
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.wording import counted, listing, some

MOST_EDITS = 30
MOST_TOLD = 3
TRY_LEARNED = "To see what players make of it who can adapt, add -s learned."
_PERCENT = Digits(0, rates=True)
_COPIES = Digits(2, rates=False)


def untested(candidate: Candidate) -> list[str]:
    """Say why no result could have moved, if that is so."""
    if candidate.items and all(item_change.is_unused for item_change in candidate.items):
        names = some([item_change.name for item_change in candidate.items], "or")
        return [f"the players never use {names}, or hardly, so these games say little about this change"]
    if candidate.edits and candidate.is_idle:
        return ["every result is just the same, so the players never use or meet what it changes"]
    return []


def about_items(candidate: Candidate) -> list[str]:
    """Return sentences about the changed items that moved most, and about what is taken in their place."""
    changes = candidate.items or []
    used = sorted((one for one in changes if not one.is_unused), key=_moved, reverse=True)
    said = [_what_became_of(one, candidate.result.metadata.objective) for one in used[:MOST_TOLD]]
    total = sum(one.shift.value or 0 for one in used)
    for is_more in (total < 0, total >= 0) if used else ():
        shifts = [
            f"{one.name} ({_COPIES.signed(one.shift)})"
            for one in candidate.substitutes
            if ((one.shift.value or 0) > 0) == is_more
        ]
        if shifts:
            if is_more == (total >= 0):
                lead = "Along with that"
            else:
                lead = "In its place" if is_more and len(used) == 1 else "In return"
            said.append(f"{lead}, players take {'more' if is_more else 'less'} of {listing(shifts[:MOST_TOLD])}.")
    return said


def about_players(candidate: Candidate) -> list[str]:
    """Say which changed items the players never use, and what would help."""
    changes = candidate.items or []
    unused = [one.name for one in changes if one.is_unused]
    said = [f"The players never use {some(unused, 'or')}, or hardly."] if 0 < len(unused) < len(changes) else []
    if (unused or (candidate.edits and candidate.is_idle)) and not candidate.result.setup.has_learners:
        said.append(TRY_LEARNED)
    return said


def _what_became_of(change: ItemChange, objective: Objective) -> str:
    sides = [side for side in (change.after, change.before) if side]
    is_counted = all(side.copies for side in sides)
    now, *was = (_copies(side) if is_counted else _share(side) for side in sides)
    verb = "is" if change.after else "was"
    text = f"{verb} taken {now} times a game by each player" if is_counted else f"{verb} had by {now} of players"
    text += "".join(f", from {one}" for one in was)
    if all(side.without for side in sides):
        digits = objective.gain_digits([side.without for side in sides])
        now, *was = (_loss(side, digits) for side in sides)
        text += f"; doing without it {'costs' if change.after else 'cost'} {now}{objective.gain_suffix}"
        text += "".join(f", from {one}" for one in was)
    return (
        f"{change.name}{'' if len(sides) == 2 else ', which is new,' if change.after else ', which is gone,'} {text}."
    )


def tables_of(candidate: Candidate) -> list[pd.DataFrame]:
    shown = [edit_table(candidate.edits)] if candidate.edits else []
    changes = [*sorted(candidate.items or [], key=_moved, reverse=True)[:MOST_EDITS], *candidate.substitutes]
    sides = [side for one in changes for side in (one.before, one.after) if side]
    digits = candidate.result.metadata.objective.gain_digits([side.without or side.worth for side in sides])
    columns: dict[str, Callable[[Usage], str]] = {
        "Taken": _copies,
        "Without": lambda side: digits.signed_with_margin(side.without).removeprefix("+"),
    }
    if not any(side.copies for side in sides):
        columns = {"Had": _share, "Worth": lambda side: digits.signed_with_margin(side.worth)}
    rows = {
        one.name: {
            f"{title} {when}": cell(side) if side else ""
            for title, cell in columns.items()
            for when, side in (("before", one.before), ("after", one.after))
        }
        for one in changes
    }
    return [*shown, tables.text(rows, "Item")] if rows else shown


def edit_table(edits: Sequence[Edit]) -> pd.DataFrame:
    rows = {}
    for edit in edits[:MOST_EDITS]:
        before, after = edit.words
        rows[edit.key] = {
            "Before": "a row" if isinstance(edit.before, dict) else before,
            "After": "a new row" if isinstance(edit.after, dict) else after,
        }
    return tables.text(rows, "What differs")


def notes(candidate: Candidate) -> list[str]:
    edits = candidate.edits or []
    rows = [edit for edit in edits[:MOST_EDITS] if isinstance(edit.before, dict) or isinstance(edit.after, dict)]
    lines = [f"{'New' if edit.after else 'Gone'}: {edit.words[bool(edit.after)]}." for edit in rows]
    if len(edits) > MOST_EDITS:
        lines.append(f"{counted(len(edits) - MOST_EDITS, 'more difference')} in the tables: see --json or --out.")
    if any(side and side.copies for one in candidate.items or () for side in (one.before, one.after)):
        lines.append(
            "Taken is how many copies a player takes in a game. Without is what one loses by doing without the item. "
            "`evenhand items` sets it beside its peers."
        )
    return lines


def _moved(change: ItemChange) -> tuple[float, float]:
    old, new = ((side and (side.without or side.worth)) or Estimate() for side in (change.before, change.after))
    return abs(change.shift.value or 0), abs((new.value or 0) - (old.value or 0))


def _share(side: Usage) -> str:
    return _PERCENT.value(side.had or Estimate())


def _copies(side: Usage) -> str:
    return _COPIES.value(side.copies or Estimate())


def _loss(side: Usage, digits: Digits) -> str:
    return digits.signed(side.without).removeprefix("+")
