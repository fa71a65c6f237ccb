"""This module says what today's files do to each game against a git revision's, in rows of text and in Markdown."""

from collections.abc import Sequence

from evenhand.experiments.check.against import Movement, Review, Reviews
from evenhand.experiments.judging.phrases import unfinished_share
from evenhand.experiments.judging.repeats import repeated
from evenhand.reports.text.escaping import in_markdown
from evenhand.reports.text.naming import label
from evenhand.simcore.digits import Digits
from evenhand.simcore.stats.keys import key_of
from evenhand.simcore.wording import counted, listing, shortened

MOST_EDITS = 40
MOST_MOVED = 15
EDIT_HEADINGS = ("What differs", "Before", "After")
MOVE_HEADINGS = ("Result", "Before", "After", "Change (95%, all at once)")


def heading(found: Reviews) -> str:
    return f"Against {found.revision} ({found.commit[:8]})"


def differing(found: Reviews) -> list[Review]:
    return [one for one in found.setups if _differs(one)]


def _differs(review: Review) -> bool:
    return bool(review.games or review.problem)


def unchanged(found: Reviews) -> list[str]:
    """Return the closing lines. A setup that shares its title with one that differs is told apart by its checks."""
    others = {one.title for one in differing(found)}
    same = [one for one in found.setups if not _differs(one)]
    titles = dict.fromkeys(f"{one.title} ({listing(one.checks)})" if one.title in others else one.title for one in same)
    lines = [f"Edited check: {one.name}: {'; '.join(one.changes)}." for one in found.edited]
    if titles:
        lines.append(f"Nothing {'else ' if found.edited else ''}differs for {'; '.join(titles)}.")
    checks = {"Checks that the revision lacks": found.added, "Checks that only the revision has": found.removed}
    return lines + [f"{what}: {'; '.join(names)}." for what, names in checks.items() if names]


def summary(review: Review) -> list[str]:
    doubts = [f"The revision's side is in doubt, so a change may be missed: {doubt}." for doubt in review.doubts]
    if review.problem:
        return [f"The two can't be compared, as that revision's files give: {review.problem}", *doubts]
    moved = _moved(review)
    said = [
        f"{label(name, review.metadata)} from {' to '.join(_sides(name, review.metrics[name]))}" for name in moved[:3]
    ]
    what = f"What moved most: {listing(said)}." if said else "No result clearly moved."
    lines = [*doubts, f"{what} From {counted(review.games, 'game')} of each, on the same luck."]
    for side, count in zip(("Before", "After"), review.distinct_games):
        if count:
            lines.append(f"{side}, nothing is left to chance: that is {repeated(count)}, and no sample.")
    if review.unfinished and (review.unfinished.before.value or review.unfinished.after.value):
        before, after = (unfinished_share(one) or "0%" for one in (review.unfinished.before, review.unfinished.after))
        lines.append(f"Unfinished: {before} of games before, and {after} after.")
    lines += [f"Changed: {change}." for change in review.changes]
    if not (review.edits or review.changes or review.doubts):
        lines.append("No edit was found, but something else that the game reads may differ.")
    more = {"more difference": len(review.edits) - MOST_EDITS, "more result": len(moved) - MOST_MOVED}
    return lines + [f"And {counted(count, noun)}, which --json lists." for noun, count in more.items() if count > 0]


def tables(review: Review) -> list[tuple[Sequence[str], list[Sequence[str]]]]:
    """Return the headings and the rows of each table."""
    edits: list[Sequence[str]] = [(one.key, *(shortened(side, 200) for side in one.words)) for one in review.edits]
    moved = _moved(review)[:MOST_MOVED]
    shown = {name: review.metrics[name] for name in [*moved, *review.watched] if name in review.metrics}
    results: list[Sequence[str]] = [
        (label(name, review.metadata), *_sides(name, one), _change(name, one)) for name, one in shown.items()
    ]
    return [table for table in ((EDIT_HEADINGS, edits[:MOST_EDITS]), (MOVE_HEADINGS, results)) if table[1]]


def markdown(found: Reviews) -> list[str]:
    lines = ["", f"### {in_markdown(heading(found))}"]
    for review in differing(found):
        lines += ["", f"#### {in_markdown(review.title)}"]
        lines += [line for text in summary(review) for line in ("", in_markdown(text))]
        for headings, rows in tables(review):
            cells = [headings, *([in_markdown(cell) for cell in row] for row in rows)]
            written = [f"| {' | '.join(row)} |" for row in cells]
            lines += ["", written[0], "|---" * len(headings) + "|", *written[1:]]
    return lines + [line for text in unchanged(found) for line in ("", in_markdown(text))]


def _moved(review: Review) -> list[str]:
    """Return what moved: length and the main win rates first, and none of a strategy's or a seat's own measures."""

    def rank(name: str) -> tuple[bool, float]:
        key = key_of(name)
        one = review.metrics[name]
        size = abs(one.difference.value or 0) / (1 if key.is_rate else abs(one.before.value or 0) or 1)
        return not (key.is_main_rate or name in ("win_rate", "length.mean", "unfinished")), -size

    moved = (name for name, one in review.metrics.items() if _has_moved(one))
    return sorted((name for name in moved if _is_worth_a_row(name, review)), key=rank)


def _has_moved(one: Movement) -> bool:
    """Return whether a result clearly moved or, between repeats, differs at all."""
    are_repeats = one.before.low is None and one.after.low is None
    return one.difference.significant or (are_repeats and bool(one.difference.value))


def _is_worth_a_row(name: str, review: Review) -> bool:
    key = key_of(name)
    is_detail = key.kind in ("seat", "strategy", "item") and key.measure not in (
        "win_rate",
        "rate",
        review.metadata.objective.measure,
    )
    return name in review.watched or not (is_detail or key.is_association)


def _digits(name: str, one: Movement) -> Digits:
    return Digits.of([one.difference], key_of(name).is_rate, most=2, least=0 if key_of(name).percentile else 1)


def _sides(name: str, one: Movement) -> list[str]:
    return [_digits(name, one).value(side) for side in (one.before, one.after)]


def _change(name: str, one: Movement) -> str:
    digits = _digits(name, one)
    change = one.difference
    before = one.before.value
    if not _has_moved(one) or change.value is None:
        return "none that is clear"
    text = f"{'+' if change.value > 0 else ''}{digits.bare(change.value)}{' points' if digits.rates else ''}"
    text += "" if change.low is None else f" ({digits.interval(change)})"
    return text + (f", or {change.value / before:+.0%}" if before and before > 0 and not digits.rates else "")
