"""This module shows results on one screen."""

import functools
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from rich.columns import Columns
from rich.console import Console
from rich.padding import Padding

from evenhand.experiments.judging.groups import groups
from evenhand.experiments.options.metrics import check_metrics
from evenhand.experiments.report.verdict import LEFT_OUT
from evenhand.experiments.results.documents import Document
from evenhand.experiments.results.simulation import Simulation
from evenhand.reports.charts.lengths import bars
from evenhand.reports.output.console import bullets, console, grid, plain
from evenhand.reports.text import findings, playbooks
from evenhand.reports.views import view_of
from evenhand.simcore.digits import Digits
from evenhand.simcore.stats.keys import key_of
from evenhand.simcore.wording import counted, listing

if TYPE_CHECKING:
    import pandas as pd

    from evenhand.reports.views.view import View

PARTIAL = "PARTIAL: interrupted. These are the games finished so far."
HEIGHT = 4  # lines of histogram
LEVELS, ASCII_LEVELS = " ▁▂▃▄▅▆▇█", " ...:::##"


@functools.singledispatch
def show(document: Document, metrics: Sequence[str] = ()) -> None:
    """Show a result's view, which already has any `metrics` that were asked for."""
    _show_view(view_of(document))


@show.register
def _show_simulation(document: Simulation, metrics: Sequence[str] = ()) -> None:
    """Show a simulation without pandas and matplotlib, so that a short run stays short."""
    _show_result(document)
    if metrics:
        _show_metrics(document, check_metrics("--metric", metrics, document.estimates))


def _show_view(view: "View") -> None:
    out = console()
    out.print(plain(findings.headline(view.subject, view.varies), "bold"))
    if view.partial:
        out.print(plain(PARTIAL, "bold yellow"))
    out.print(plain(view.intro.strip() + "\n"))
    out.print(bullets([finding.text for finding in view.findings]))
    for section in view.sections:
        out.print(plain(f"\n{section.title}", "bold"))
        for frame in section.tables:
            for part in _fitted(frame, out.width):
                table = grid([str(part.index.name), *part.columns], list(part.itertuples(name=None)), numeric=True)
                out.print(Padding(table, (0, 0, 1, 0), expand=False))
        for line in section.text:
            out.print(plain(line), soft_wrap=" -" in line)  # a break in a command would keep it from being pasted
    if findings.caveats(view.subject) and view.sections and view.sections[-1].text:
        out.print()
    _caveats(out, view.subject)


def show_verdict(view: "View") -> None:
    """Show the verdicts of a full report, whose evidence is on its page."""
    if not view.verdict:
        return
    out = console()
    out.print(plain(findings.headline(view.subject), "bold"))
    out.print(plain(" ".join(view.preface) + "\n"))
    shown = [one for one in view.verdict if one.text != LEFT_OUT]
    out.print(grid(["Topic", "Verdict", ""], [(one.title, one.mark, one.in_brief) for one in shown]))
    if view.findings:
        out.print()
        out.print(bullets([finding.text for finding in view.findings]))
    commands: dict[str, list[str]] = {}
    for one in view.verdict:
        if one.next:
            commands.setdefault(one.next, []).append(one.title.lower())
    if commands:
        out.print(plain("\nTo look further, where any setting to change is our guess:"))
    for command, titles in commands.items():
        out.print(plain(f"For {listing(titles)}: {command}"), soft_wrap=True)
    if findings.caveats(view.subject):
        out.print()
    _caveats(out, view.subject)


def _fitted(frame: "pd.DataFrame", width: int) -> Iterator["pd.DataFrame"]:
    """Yield as many columns at a time as fit beside the names of the rows."""
    room = width - min(20, max(map(len, [str(frame.index.name), *frame.index])))
    start = used = 0
    for index, name in enumerate(frame.columns):
        needed = 2 + max(map(len, [name, *frame.iloc[:, index]]))
        if used and used + needed > room:
            yield frame.iloc[:, start:index]
            start, used = index, 0
        used += needed
    yield frame.iloc[:, start:]


def _show_result(result: Simulation) -> None:
    out = console()
    out.print(plain(f"{findings.headline(result)}: {counted(result.games, 'game')}, seed {result.setup.seed}", "bold"))
    if result.partial:
        out.print(plain(PARTIAL, "bold yellow"))
    out.print(plain(findings.line_up(result)))
    if result.games == 0:
        return
    out.print()
    out.print(bullets([finding.text for finding in findings.findings(result)]))
    out.print()
    tables = []
    for group in groups(result):
        digits = result.metadata.objective.digits(group.rates.values())
        rows = [(name, digits.value(rate), digits.interval(rate)) for name, rate in group.rates.items()]
        tables.append(
            grid([group.word.capitalize(), result.metadata.objective.heading, "95% interval"], rows, numeric=True)
        )
    out.print(Columns([Padding(table, (0, 4, 1, 0), expand=False) for table in tables]))
    for label, lines in playbooks.line_uses(result).items():
        out.print(Padding(grid([f"Line of {label}", "Times a game"], lines, numeric=True), (0, 0, 1, 0), expand=False))
    if result.finished:
        _histogram(out, result)
    for line in findings.milestones(result):
        out.print(plain(line))
    out.print(plain(findings.completion(result)))
    _caveats(out, result)


def _caveats(out: Console, subject: findings.Subject) -> None:
    for line in findings.caveats(subject):
        out.print(plain(line, "yellow" if line.startswith("Assumed") else ""))


def _histogram(out: Console, result: Simulation) -> None:
    room = max(10, min(out.width, 80) - 8)
    drawn = bars(result.length_histogram, room)
    width = min(4, room // len(drawn.games))
    tallest = max(drawn.games)
    mean = result.estimates["length.mean"]
    digits = Digits.of([mean], rates=False)
    interval = "" if mean.low is None else f" ({digits.interval(mean)})"
    out.print(
        plain("Rounds", "bold")
        + plain(f"  mean {digits.value(mean)}{interval}, longest {max(result.length_histogram):,}")
    )
    levels = ASCII_LEVELS if out.options.ascii_only else LEVELS
    heights = [max(round(8 * HEIGHT * games / tallest), games > 0) for games in drawn.games]
    for line in reversed(range(HEIGHT)):
        cells = (levels[min(8, max(0, height - 8 * line))] * max(1, width - 1) for height in heights)
        out.print(plain("".join(cell.ljust(width) for cell in cells).rstrip(), "cyan"))
    every = -(-(len(str(drawn.last)) + 1) // width)
    ticks = range(drawn.first, drawn.last + 1, drawn.step * every)
    out.print(plain("".join(str(tick).ljust(width * every) for tick in ticks).rstrip(), "dim"))
    out.print()


def _show_metrics(result: Simulation, names: Sequence[str]) -> None:
    rows = []
    for name in names:
        digits = Digits.of([result.estimates[name]], key_of(name).is_rate, most=4, least=1)
        rows.append((name, digits.value(result.estimates[name]), digits.interval(result.estimates[name])))
    console().print(Padding(grid(["Metric", "Value", "95% interval"], rows, numeric=True), (1, 0, 0, 0), expand=False))
