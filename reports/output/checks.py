"""This module shows in the terminal what `check` and `verify` found."""

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from evenhand.experiments.check.against import Reviews
from evenhand.experiments.check.check import Verdicts
from evenhand.experiments.verify import Verification
from evenhand.reports.output.console import console, grid, plain
from evenhand.reports.text import reviews
from evenhand.reports.text.verdicts import caveat, explanation, measured, summary
from evenhand.simcore.wording import counted

_STYLES = {"pass": "green", "fail": "bold red", "inconclusive": "yellow", "can't tell": "yellow", "not reached": "dim"}


def show_verification(verification: Verification) -> None:
    out = console()
    for check in verification.checks:
        out.print(_status(check.status) + plain(check.about))
    problems = [check.problem for check in verification.checks if check.problem]
    played = f"{counted(verification.games, 'game')} in {counted(verification.setups, 'setup')}"
    out.print(plain("\n" + (problems[0] if problems else f"{verification.game} passes: {played}.")), soft_wrap=True)


def show_verdicts(verdicts: Verdicts) -> None:
    out = console()
    for check in verdicts.checks:
        detail = f": {measured(check)} in {counted(check.games, 'game')}" if check.status == "pass" else ""
        out.print(_status(check.status) + plain(check.name + detail), soft_wrap=True)
        for line in explanation(check) if check.status != "pass" else caveat(check):
            out.print(plain(f"    {line}"), soft_wrap=True)
    if verdicts.against:
        _show_reviews(out, verdicts.against)
    out.print(Padding(plain(summary(verdicts), "bold") + plain(" Intervals are 99%, all at once."), (1, 0, 0, 0)))


def _status(status: str) -> Text:
    return plain(f"{status:<13}", _STYLES[status])


def _show_reviews(out: Console, found: Reviews) -> None:
    out.print(plain(f"\n{reviews.heading(found)}", "bold"))
    for review in reviews.differing(found):
        out.print(plain(f"\n{review.title}", "bold"))
        out.print(plain("\n".join(reviews.summary(review))))
        for headings, rows in reviews.tables(review):
            out.print(Padding(grid(headings, rows), (1, 0, 0, 0), expand=False))
    for line in reviews.unchanged(found):
        out.print(plain(line))
