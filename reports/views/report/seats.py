"""Seats, factions and length for each number of players, and each faction in each seat."""

from dataclasses import replace
from functools import partial

from evenhand.experiments.judging.phrases import minutes
from evenhand.experiments.report.document import Report
from evenhand.experiments.report.topics.length import is_often_unfinished
from evenhand.experiments.results.rates import group_of
from evenhand.experiments.results.simulation import Simulation
from evenhand.reports.charts import figures
from evenhand.reports.text import findings, tables
from evenhand.reports.text.findings import Finding
from evenhand.reports.views import simulation
from evenhand.reports.views.view import Chart, Section
from evenhand.simcore.digits import NOTHING, Digits, share
from evenhand.simcore.setups.players import Learned
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.wording import counted, sentence

MOST_MATCHUPS = 8


def by_seat(report: Report) -> list[Section]:
    metadata = report.result.metadata
    players = report.result.setup.players
    objective = metadata.objective
    scores = report.levels[report.top].by_seat if report.levels else {}
    if len(scores) < 2 or report.result.is_joint:
        return []
    rows = {
        metadata.name_of("faction", faction): {f"Seat {seat}": one for seat, one in enumerate(own, 1)}
        for faction, own in scores.items()
    }
    values = {name: {seat: one.value for seat, one in row.items()} for name, row in rows.items()}
    fair = objective.fair_share(players)
    draw = partial(figures.heatmap, values, ("", ""), objective.unit, fair)
    chart = Chart(
        "faction-by-seat",
        f"Heatmap of each {metadata.faction_word}'s {objective.quantity} in each seat.",
        draw,
    )
    text = f"The {objective.quantity} of each {metadata.faction_word} in each seat, among {report.top}s."
    if fair:
        text += f" A fair share is {share(1, players)}."
    table = tables.with_margins(rows, sentence(metadata.faction_word), rates=objective.is_rate)
    return [Section("faction-by-seat", f"{sentence(metadata.faction_word)} by seat", [text], [chart], [table])]


def matchups(report: Report) -> list[Section]:
    found = report.levels[report.top].matchups if report.levels else []
    if len(found) < 2:
        return []
    metadata = report.result.metadata
    word = metadata.faction_word
    names = [
        name for one, name in metadata.named("faction").items() if any(one in (m.stronger, m.weaker) for m in found)
    ]
    values: dict[str, dict[str, float | None]] = {name: dict.fromkeys(names) for name in names}
    for one in found:
        stronger, weaker = (metadata.name_of("faction", faction) for faction in (one.stronger, one.weaker))
        values[stronger][weaker], values[weaker][stronger] = one.share.value, 1 - (one.share.value or 0)
    draw = partial(figures.heatmap, values, ("Against", ""), "%", 0.5)
    chart = Chart("faction-matchups", f"Heatmap of how each {word} does against each other one.", draw)
    worst = {
        " against ".join(metadata.name_of("faction", faction) for faction in (one.stronger, one.weaker)): one.share
        for one in found[:MOST_MATCHUPS]
    }
    text = f"The share of the two's wins that goes to the row, in the {report.top}s' games that have both. Even is 50%."
    table = tables.with_intervals(worst, "Most lopsided", "Wins")
    return [Section("faction-matchups", f"One {word} against another", [text], [chart], [table])]


def other_counts(report: Report) -> list[Finding]:
    """Return what is amiss with other numbers of players than the verdict's."""
    return [*_unfinished(report), *_least_fair(report)]


def _unfinished(report: Report) -> list[Finding]:
    shares = {
        f"{report.top}s' games with {counted(count, 'player')}": cell.estimates["unfinished"]
        for count, cell in report.by_players.items()
        if count != report.result.setup.players and is_often_unfinished(cell)
    }
    return findings.unfinished(shares, "length")


def _least_fair(report: Report) -> list[Finding]:
    worst = report.least_fair_count()
    if worst is None:
        return []
    rates = group_of(report.by_players[worst].estimates, "seat")
    last, *_, first = sorted(rates, key=lambda seat: rates[seat].value or 0)
    digits = Digits.of(rates.values(), most=1)
    most, least = digits.value(rates[first]), digits.value(rates[last])
    text = f"Among {report.top}s, seats matter most with {worst} players: "
    text += f"seat {first} wins {most}, and seat {last} {least}, "
    text += f"where {share(1, worst)} is a fair share."
    return [Finding(text, "players", report.by_players[worst].estimates["seat_gap"].value or 0)]


def by_players(report: Report) -> list[Section]:
    if len(report.by_players) < 2 or not report.result.finished:
        return []
    metadata = report.result.metadata
    charts = []
    shown = []
    objective = metadata.objective
    steps = [str(count) for count in report.by_players]
    for kind, (word, members) in _members_by_players(report).items():
        series = {
            name: [rates.get(count, Estimate()) for count in report.by_players] for name, rates in members.items()
        }
        fair = list(filter(None, map(objective.fair_share, report.by_players))) if kind in ("seat", "faction") else []
        what = f"{sentence(objective.quantity)} by {word}"
        draw = partial(figures.lines, series, steps, ("Players", what), objective.unit, fair or None)
        charts.append(Chart(f"{kind}-by-players", f"{what} for each number of players.", draw))
        columns = [counted(count, "player") for count in report.by_players]
        rows = {name: dict(zip(columns, own)) for name, own in series.items()}
        shown.append(tables.with_margins(rows, sentence(word), rates=objective.is_rate).replace(NOTHING, ""))
        if fair:
            shown[-1].loc["a fair share"] = [share(1, count) for count in report.by_players]
    player = report.levels[report.top].player
    text = f"With {report.top}s." if metadata.has_decisions else ""
    if isinstance(player.player, Learned) and player.player.data:
        text += (
            f" They learned the game with {report.result.setup.players} players, and haven't adapted to other numbers."
        )
    return [Section("players", "By number of players", [text] if text else [], charts, shown)]


def _members_by_players(report: Report) -> dict[str, tuple[str, dict[str, dict[int, Estimate]]]]:
    """Return, for each kind of group, its word and each member's score by the number of players."""
    metadata = report.result.metadata
    cells = {count: cell.estimates for count, cell in report.by_players.items()}
    objective = metadata.objective
    found = {}
    for kind, word in (("team", "team"), ("seat", "seat"), ("faction", metadata.faction_word)):
        members: dict[str, dict[int, Estimate]] = {}
        for count, cell in cells.items():
            for member, rate in group_of(cell, kind, objective.measure).items():
                name = metadata.name_of(kind, member) if kind == "faction" else f"{kind} {member}"
                if rate.value is not None:
                    members.setdefault(name, {})[count] = rate
        if len(members) > 1:
            found[kind] = word, members
    return found


def length(report: Report, result: Simulation) -> Section:
    section = simulation.length(result)
    rows = {}
    for count, cell in report.by_players.items():
        mean, short, long = (cell.estimates[f"length.{name}"] for name in ("mean", "p5", "p95"))
        unfinished = cell.estimates["unfinished"]
        time = minutes(report.result.metadata, cell.estimates, count)
        rows[str(count)] = {
            "Mean rounds": Digits.of([mean], rates=False, most=2).with_margin(mean),
            "Nine in ten": f"{short.value:.0f} to {long.value:.0f}" if short.value else "",
            **({"Minutes": f"{time:.0f}"} if time else {}),
            "Unfinished": Digits.of([unfinished], most=2).value(unfinished),
        }
    if len(rows) < 2:
        return section
    heading = f"{sentence(report.top)}s at the table" if result.metadata.has_decisions else "Players"
    return replace(section, tables=[*section.tables, tables.text(rows, heading)])
