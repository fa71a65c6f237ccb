"""How a game goes from round to round, and which games are worth reading."""

from collections.abc import Mapping
from functools import partial

from evenhand.experiments.report.document import Report
from evenhand.reports.charts import figures
from evenhand.reports.text import tables
from evenhand.reports.views.view import Chart, Section
from evenhand.simcore.wording import counted, sentence


def shape(report: Report) -> list[Section]:
    course = report.levels[report.top].course if report.levels and not report.is_quick else None
    players = report.result.setup.players
    if course is None:
        return []
    rounds = [point.round for point in course.points]
    charts = []
    if rounds:
        sides = {"winners": [p.winners for p in course.points], "losers": [p.losers for p in course.points]}
        draw = partial(figures.lines, sides, rounds, ("After round", "Progress (higher is better)"), "")
        charts.append(Chart("progress", "Line chart of the mean progress of winners and of losers, by round.", draw))
    if any(point.leader_wins.value is not None for point in course.points):
        leader = {"the leader": [point.leader_wins for point in course.points]}
        fair = [1 / players] * len(rounds)
        draw = partial(figures.lines, leader, rounds, ("After round", "Goes on to win"), "%", fair)
        charts.append(Chart("leader", "Line chart of how often the leader after each round goes on to win.", draw))
    means = {"lead changes": course.lead_changes, "winning margin, in progress": course.margin}
    text = (
        f"From {course.games:,} of the {report.top}s' games that had winners and losers. Progress is the game's own "
        "measure of how a player is doing. Each point counts only the games that went on past that round, so late "
        "points are the close games."
    )
    if any((point.losers.value or 0) < 0 for point in course.points):
        text += " This game counts progress from below 0, as by what a player still lacks: higher is nearer to winning."
    table = tables.with_intervals(means, "In a game", "Mean", rates=False, align=False)
    return [Section("shape", "The shape of a game", [text], charts, [table])]


def curves(report: Report, colours: Mapping[str, str]) -> list[Chart]:
    charts = []
    for metric, own in report.curves.items():
        about = report.result.metadata.name_of("metric", metric)
        draw = partial(figures.lines, own.means, own.rounds, ("After round", sentence(about)), "", None, colours)
        caption = f"{sentence(about)}: the mean after each round, over the games that lasted so long."
        charts.append(Chart(f"{metric}-by-round", f"Line chart of {about}, by round.", draw, caption))
    return charts


def notables(report: Report) -> list[Section]:
    commands = {}
    for game in report.notables:
        behind = f", won from {game.comeback:g} behind in progress" if game.why == "biggest comeback" else ""
        commands[f"{sentence(game.why)}: {counted(game.rounds, 'round')}{behind}."] = (
            f"{report.replay_command} --index {game.index}"
        )
    return [Section("games", "Games worth reading", commands=commands)] if commands else []
