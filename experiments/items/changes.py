"""What became of the items whose rows a change touches, and what players take in their place."""

from collections.abc import Mapping, Sequence

from evenhand.experiments.items.appraiser import LEAST_BRANCHES, Appraiser, known
from evenhand.experiments.items.cells import rows_of
from evenhand.experiments.items.verdicts import HARDLY_EVER
from evenhand.experiments.options.resolving import Resolved
from evenhand.experiments.results.simulation import Simulation
from evenhand.experiments.session.effort import Effort
from evenhand.experiments.session.session import Session
from evenhand.simcore.inputs.names import passed_on
from evenhand.simcore.setups.match import Match
from evenhand.simcore.setups.setup import Frozen
from evenhand.simcore.stats.estimates import Estimate

SHARE = 0.16  # of the budget of `items`, for each side
MOST_SUBSTITUTES = 8
LEAST_SHIFT = 0.05  # of that of the changed items


class Usage(Frozen):
    had: Estimate | None  # the share of players who end with it
    worth: Estimate | None = None
    copies: Estimate | None = None  # that a player takes in a game
    without: Estimate | None = None  # what one loses by doing without it


class ItemChange(Frozen):
    id: str
    name: str
    before: Usage | None  # None on the side that lacks it
    after: Usage | None

    @property
    def is_unused(self) -> bool:
        shares = [side.had for side in (self.before, self.after) if side]
        is_seldom_had = all(share and (share.value or 0) < HARDLY_EVER for share in shares)
        return is_seldom_had and all((_copies(side).value or 0) < HARDLY_EVER for side in (self.before, self.after))

    @property
    def shift(self) -> Estimate:
        """Return how many more copies a player takes."""
        return _copies(self.after).less_independent(_copies(self.before))


def changes_of(
    sides: Sequence[tuple[Resolved, Simulation]], session: Session
) -> tuple[list[ItemChange], list[ItemChange]]:
    """Return the changed items, and the others that are taken clearly more or less, with the largest shift first.

    `sides` are the baseline and the change, each with what it gave.
    """
    (baseline, old_result), (changed_case, new_result) = sides
    now = _ids_after(baseline.match.rulebook.items, changed_case.match.rulebook.items)
    old = {now[item]: rows for item, rows in _rows_by_item(baseline.match).items()}
    new = _rows_by_item(changed_case.match)
    touched = [item for item in {**old, **new} if old.get(item) != new.get(item)]
    if not touched:
        return [], []
    usages = _usages(baseline, old_result, [item for item in now if now[item] in touched], session)
    before = {now[item]: usage for item, usage in usages.items()}
    after = _usages(changed_case, new_result, touched, session)
    names = {now[item]: name for item, name in baseline.match.rulebook.items.items()}
    names |= changed_case.match.rulebook.items
    every = {
        item: ItemChange(id=item, name=name, before=before.get(item), after=after.get(item))
        for item, name in names.items()
    }
    changed = [every.pop(item) for item in touched]
    least = LEAST_SHIFT * max(abs(one.shift.value or 0) for one in changed)
    shifts = {item: one.shift.among(len(every), is_rate=False) for item, one in every.items()}
    moved = [item for item, shift in shifts.items() if abs(shift.value or 0) > max(least, shift.margin)]
    moved.sort(key=lambda item: -abs(shifts[item].value or 0))
    return changed, [every[item] for item in moved[:MOST_SUBSTITUTES]]


def _ids_after(before: Mapping[str, str], after: Mapping[str, str]) -> dict[str, str]:
    """Return for each item the id that it has after a change. One whose id has passed to another is found by name."""
    ids = {name: item for item, name in after.items()}
    passed = passed_on(before, after)
    return {item: ids.get(name, f"{item}-before" if item in passed else item) for item, name in before.items()}


def _copies(side: Usage | None) -> Estimate:
    return side.copies or Estimate() if side else Estimate(value=0, low=0, high=0)


def _rows_by_item(match: Match) -> dict[str, list[object]]:
    tables = [rows_of(match, table) for table in match.rulebook.tables]
    return {item: [rows[item].cells for rows in tables if item in rows] for item in match.rulebook.items}


def _usages(case: Resolved, result: Simulation, touched: Sequence[str], session: Session) -> Mapping[str, Usage]:
    ids = list(case.match.rulebook.items)
    counted = result.group("item", "rate")
    appraiser = Appraiser(case, session, [number for number, item in enumerate(ids) if item in touched])
    if appraiser.is_slow or not ids:
        return {item: Usage(had=counted.get(item)) for item in ids}
    games = min(result.games, appraiser.effort(Effort(1, is_default=True), SHARE).games)
    sample = appraiser.trial().play_to(games).sample()
    found = {
        item: Usage(had=counted.get(item), copies=known(sample, f"copies.{number}")) for number, item in enumerate(ids)
    }
    for one in appraiser.items(sample):
        worth = one.worth if one.branches >= LEAST_BRANCHES else None
        found[one.id] = found[one.id].model_copy(update={"worth": worth, "without": one.without})
    return found
