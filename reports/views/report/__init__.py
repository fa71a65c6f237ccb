"""The full balance report: a verdict on the game, its evidence, and last the strategies."""

from dataclasses import replace

from evenhand.experiments.report.document import Report
from evenhand.experiments.report.verdict import LEFT_OUT
from evenhand.experiments.results.simulation import Simulation
from evenhand.reports.charts import figures
from evenhand.reports.text import findings
from evenhand.reports.text.findings import Finding
from evenhand.reports.views import items, metagame, simulation, tournament
from evenhand.reports.views.report import course, levels, playtests, seats
from evenhand.reports.views.view import Section, View
from evenhand.simcore.wording import counted, listing


def view(report: Report) -> View:
    result = report.result
    colours = figures.colours_of([*(report.matchups.matrix if report.matchups else []), *result.setup.labels])
    top = report.levels[report.top].result if report.levels else result
    is_asked_for = len(result.setup.labels) > 1
    rates = simulation.win_rates(result if is_asked_for else top, colours)
    is_repeated = len(report.levels) > 1 and not is_asked_for  # by the table of levels
    main_run = [
        *([] if report.is_quick else simulation.board(result)),
        *(replace(section, charts=course.curves(report, colours)) for section in simulation.measures(result)),
    ]
    sections = [
        *levels.side_by_side(report),
        *_with_players(
            [one for one in rates if one.id != "strategy" and not is_repeated], result if is_asked_for else top
        ),
        *levels.difficulty(report),
        *seats.matchups(report),
        *(metagame.sections_of(result, report.ways.meta, result.metadata.named("item")) if report.ways else []),
        *(_items(report) if report.items else simulation.items(result)),
        *levels.skill(report),
        *playtests.section(report),
        *seats.by_players(report),
        seats.length(report, top),
        *seats.by_seat(report),
        *course.shape(report),
        *_with_players(main_run, result),
        *_strategies(report),
        *(section for section in rates if section.id == "strategy"),
        *(tournament.matchups(report.matchups, colours) if report.matchups else []),
        *(tournament.restrictions(report.move_kinds) if report.move_kinds else []),
        *simulation.lines(result),
        *course.notables(report),
    ]
    ids = {section.id for section in sections}
    return View(
        "Balance report",
        result,
        _intro(report),
        [finding for finding in _findings(report, top) if finding.section in ids],
        sections,
        simulation.frames(result),
        report.command,
        report.partial,
        verdict=[
            one if one.section in ids else one.model_copy(update={"section": "method"}) for one in report.verdicts
        ],
        caution=_left_out(report) if report.is_quick else "",
        players=levels.in_brief(report),
    )


def _intro(report: Report) -> str:
    results = [level.result for level in report.levels.values()]
    games = sum(result.games for result in results) + (0 if report.result in results else report.result.games)
    by = f", played by {listing(f'{name}s' for name in report.levels)}" if len(report.levels) > 1 else ""
    return f"From {counted(games, 'simulated game')}{by}."


def _left_out(report: Report) -> str:
    topics = [one.title.lower() for one in report.verdicts if one.text == LEFT_OUT]
    return f"a quick report has few games, and leaves out {listing(['the experts', *topics])}."


def _with_players(sections: list[Section], result: Simulation) -> list[Section]:
    """Return the sections, with the first saying who played."""
    text = f"These figures are of {counted(result.games, 'game')}. {findings.line_up(result)}"
    return [replace(first, text=[text, *first.text]) for first in sections[:1]] + sections[1:]


def _findings(report: Report, top: Simulation) -> list[Finding]:
    """Return what the verdict doesn't cover."""
    found = [*findings.warnings(report.result), *findings.outcomes(top, but="draw"), *seats.other_counts(report)]
    if report.result.distinct_games and not report.forced:
        found.insert(0, findings.repeats(report.result, "length"))
    return found


def _items(report: Report) -> list[Section]:
    assert report.items
    said = " ".join(finding.text for finding in items.verdicts(report.items))
    text = f"With {report.top}s. {said}"
    return [replace(section, text=[text, *section.text]) for section in items.section(report.items)]


def _strategies(report: Report) -> list[Section]:
    if not report.result.metadata.has_decisions:
        return []
    found = tournament.verdicts(report.matchups)[:1] if report.matchups else []
    text = [
        "The rest is about the programs that play the game, and about the game only through them.",
        *(finding.text for finding in found),
    ]
    terms = {label: about or "It has no description." for label, about in report.strategies.items()}
    return [Section("strategies", "The strategies", text, terms=terms)]
