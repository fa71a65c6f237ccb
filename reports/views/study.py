"""The full balance report."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from evenhand.experiments.results.rates import FAIR_GAP, group_of
from evenhand.experiments.study.course import Course
from evenhand.experiments.study.study import Rung, Study
from evenhand.reports.charts import figures
from evenhand.reports.text import findings, tables
from evenhand.reports.text.findings import Finding
from evenhand.reports.text.naming import sentence
from evenhand.reports.text.numbers import Digits
from evenhand.reports.views import simulation, tournament
from evenhand.reports.views.view import Chart, Section, View
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.wording import counted

MOST_FINDINGS = 7


def view(study: Study) -> View:
    result = study.result
    colours = figures.colours_of([*(study.matchups.matrix if study.matchups else []), *result.setup.labels, "search"])
    sections = [
        *simulation.win_rates(result, colours),
        *_by_players(study),
        _length(study),
        *(tournament.matchups(study.matchups, colours) if study.matchups else []),
        *(tournament.restrictions(study.move_kinds) if study.move_kinds else []),
        *_skill(study, colours),
        *(_course(study.course, result.setup.players) if study.course else []),
        *simulation.items(result),
        *simulation.board(result),
        *(replace(section, charts=_curves(study, colours)) for section in simulation.measures(result)),
        _notables(study),
    ]
    return View(
        "Balance report",
        result,
        simulation.intro(result),
        _findings(study),
        sections,
        simulation.frames(result),
        study.command,
    )


def _findings(study: Study) -> list[Finding]:
    """Those of the main run always stay. The rest compete for the places that are left."""
    main = findings.findings(study.result)
    more = [*_other_counts(study), *_skill_findings(study), *_lead_findings(study)]
    if study.matchups and len(study.matchups.matrix.keys() - {"random"}) > 1:
        more += tournament.verdicts(study.matchups)[:1]
    # What a move is worth is no imbalance, so it ranks with the findings that only describe the game.
    worth = tournament.worth(study.move_kinds, 2)[:1] if study.move_kinds else []
    more += [replace(one, size=0.0005) for one in worth if one.size]
    more.sort(key=lambda finding: -finding.size)
    return sorted([*main, *more][:MOST_FINDINGS], key=lambda finding: -finding.size)


def _other_counts(study: Study) -> list[Finding]:
    gaps = {count: cell.estimates["seat_gap"] for count, cell in study.by_players.items()}
    worst, own = max(gaps, key=lambda count: gaps[count].bounds[0]), gaps[study.result.setup.players]
    if gaps[worst].bounds[0] < max(FAIR_GAP, own.bounds[1]):
        return []
    rates = group_of(study.by_players[worst].estimates, "seat")
    last, *_, first = sorted(rates, key=lambda seat: rates[seat].value or 0)
    digits = Digits.of(rates.values(), most=1)
    most, least = digits.value(rates[first]), digits.value(rates[last])
    text = f"Seats matter most with {worst} players: seat {first} wins {most}, and seat {last} {least}."
    return [Finding(text, "players", gaps[worst].value or 0)]


def _by_players(study: Study) -> list[Section]:
    if len(study.by_players) < 2 or not study.result.finished:
        return []
    legend, charts, shown = study.result.legend, [], []
    for kind, word in (("seat", "seat"), ("faction", legend.faction_word)):
        by_count = {count: group_of(cell.estimates, kind) for count, cell in study.by_players.items()}
        known = dict.fromkeys(
            name for rates in by_count.values() for name, rate in rates.items() if rate.value is not None
        )
        names = {name: f"seat {name}" if kind == "seat" else legend.name_of("faction", name) for name in known}
        if len(names) > 1:
            series = {
                text: [rates.get(name, Estimate()) for rates in by_count.values()] for name, text in names.items()
            }
            steps, fair = [str(count) for count in by_count], [1 / count for count in by_count]
            draw = partial(figures.lines, series, steps, ("Players", f"Win rate by {word}"), "%", fair)
            charts.append(Chart(f"{kind}-by-players", f"Win rates by {word} for each number of players.", draw))
            rows = {
                text: {counted(count, "player"): rates[name] for count, rates in by_count.items() if name in rates}
                for name, text in names.items()
            }
            shown.append(tables.with_margins(rows, sentence(word)))
    return [Section("players", "By number of players", charts=charts, tables=shown)]


def _length(study: Study) -> Section:
    section, rows = simulation.length(study.result), {}
    for count, cell in study.by_players.items():
        mean, short, long = (cell.estimates[f"length.{name}"] for name in ("mean", "p5", "p95"))
        unfinished, minutes = cell.estimates["unfinished"], findings.minutes(study.result.legend, cell.estimates, count)
        rows[str(count)] = {
            "Mean rounds": Digits.of([mean], rates=False, most=2).with_margin(mean),
            "Nine in ten": f"{short.value:.0f} to {long.value:.0f}" if short.value else "",
            **({"Minutes": f"{minutes:.0f}"} if minutes else {}),
            "Unfinished": Digits.of([unfinished], most=2).value(unfinished),
        }
    return replace(section, tables=[*section.tables, tables.text(rows, "Players")]) if len(rows) > 1 else section


def _rung_name(rung: Rung) -> str:
    return f"{rung.player.split(':')[0]}{f' among {rung.among}' if rung.among else ''}"


def _skill(study: Study, colours: Mapping[str, str]) -> list[Section]:
    if not study.ladder:
        return []
    rates, players = {_rung_name(rung): rung.win_rate for rung in study.ladder}, study.result.setup.players
    own = {_rung_name(rung): colours.get(rung.player.split(":")[0], figures.NEUTRAL) for rung in study.ladder}
    draw = partial(
        figures.estimates,
        rates,
        "Win rate of the one player",
        (1 / players, "fair share") if players > 1 else None,
        own,
    )
    chart = Chart("skill", "Bar chart of how random play, the script and search do against one another.", draw)
    table = tables.with_intervals(rates, "One player", "Wins", align=False).assign(
        Games=[f"{r.games:,}" for r in study.ladder]
    )
    text = (
        "In a game of luck, a player who moves at random still wins a fair share. Where search beats the script, "
        f"better play exists than this report saw. This is a small search, {study.ladder[-1].player}; a larger "
        "budget may find more."
    )
    return [Section("skill", "Luck against skill", [text], [chart], [table])]


def _skill_findings(study: Study) -> list[Finding]:
    fair, parts, size = 1 / study.result.setup.players, [], 0.0
    for rung in study.ladder:
        wins = Digits.of([rung.win_rate], most=1).value(rung.win_rate)
        if rung.among and rung.player == "random":
            parts.append(f"a random player wins {wins} against the {rung.among} script")
        elif rung.among and rung.player.startswith("search:") and rung.win_rate.bounds[0] > fair:
            parts.append(f"a searching player wins {wins} against {rung.among}, so better play exists")
            size = (rung.win_rate.value or 0) - fair
    return [Finding(f"{sentence('; '.join(parts))}.", "skill", size)] if parts else []


def _lead_findings(study: Study) -> list[Finding]:
    half = (study.result.estimates["length.p50"].value or 0) / 2
    points = [point for point in (study.course.points if study.course else []) if point.leader_wins.value is not None]
    if not points or not study.course:
        return []
    point = min(points, key=lambda point: abs(point.round - half))
    wins, changes = Digits.of([point.leader_wins], most=0).value(point.leader_wins), study.course.lead_changes.value
    text = f"Whoever leads after round {point.round} goes on to win {wins} of games; "
    text += f"the lead changes {changes:.1f} times a game."
    return [Finding(text, "shape", 0.001)]


def _course(course: Course, players: int) -> list[Section]:
    rounds, charts = [point.round for point in course.points], []
    if rounds:
        sides = {"winners": [p.winners for p in course.points], "losers": [p.losers for p in course.points]}
        draw = partial(figures.lines, sides, rounds, ("After round", "Progress"), "")
        charts.append(Chart("progress", "Line chart of the mean progress of winners and of losers, by round.", draw))
    if any(point.leader_wins.value is not None for point in course.points):
        leader, fair = {"the leader": [point.leader_wins for point in course.points]}, [1 / players] * len(rounds)
        draw = partial(figures.lines, leader, rounds, ("After round", "Goes on to win"), "%", fair)
        charts.append(Chart("leader", "Line chart of how often the leader after each round goes on to win.", draw))
    means = {"lead changes": course.lead_changes, "winning margin, in progress": course.margin}
    text = (
        f"From {course.games:,} games that had winners and losers. Progress is the game's own measure of how a player "
        "is doing. Each point counts only the games that went on past that round, so late points are the close games."
    )
    table = tables.with_intervals(means, "In a game", "Mean", rates=False, align=False)
    return [Section("shape", "The shape of a game", [text], charts, [table])]


def _curves(study: Study, colours: Mapping[str, str]) -> list[Chart]:
    charts = []
    for metric, curves in study.curves.items():
        about = study.result.legend.name_of("metric", metric)
        draw = partial(figures.lines, curves.means, curves.rounds, ("After round", sentence(about)), "", None, colours)
        caption = f"{sentence(about)}: the mean after each round, over the games that lasted so long."
        charts.append(Chart(f"{metric}-by-round", f"Line chart of {about}, by round.", draw, caption))
    return charts


def _notables(study: Study) -> Section:
    commands = {}
    for game in study.notables:
        behind = f", won from {game.comeback:g} behind in progress" if game.why == "biggest comeback" else ""
        commands[f"{sentence(game.why)}: {counted(game.rounds, 'round')}{behind}."] = (
            f"{study.replay_command} --index {game.index}"
        )
    return Section("games", "Games worth reading", commands=commands)
