"""The full balance report."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from evenhand.experiments.results.rates import FAIR_GAP, all_alike, group_of
from evenhand.experiments.study.course import Course
from evenhand.experiments.study.study import Rung, Study
from evenhand.reports.charts import figures
from evenhand.reports.text import findings, tables
from evenhand.reports.text.findings import Finding, in_brief
from evenhand.reports.text.naming import heading, payoff_name, quantity, sentence, unit
from evenhand.reports.text.numbers import Digits
from evenhand.reports.views import simulation, tournament
from evenhand.reports.views.view import Chart, Section, View
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.wording import counted, listing

MOST_FINDINGS = 7


def view(study: Study) -> View:
    result = study.result
    colours = figures.colours_of([*(study.matchups.matrix if study.matchups else []), *result.setup.labels, "search"])
    skill = _skill(study, colours)
    sections = [
        *(skill if result.is_joint else []),
        *simulation.win_rates(result, colours),
        *_by_players(study),
        _length(study),
        *(tournament.matchups(study.matchups, colours) if study.matchups else []),
        *(tournament.restrictions(study.move_kinds) if study.move_kinds else []),
        *([] if result.is_joint else skill),
        *(_course(study.course, result.setup.players) if study.course else []),
        *simulation.items(result),
        *simulation.lines(result),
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
    main = findings.findings(study.result.model_copy(update={"at_random": None}) if study.ladder else study.result)
    more = [*_other_counts(study), *_skill_findings(study), *_lead_findings(study)]
    if study.matchups and len(study.matchups.matrix.keys() - {"random"}) > 1:
        more += tournament.verdicts(study.matchups)[:1]
    # What a move is worth is no imbalance, so it ranks with the findings that only describe the game.
    worth = tournament.worth(study.move_kinds, 2)[:1] if study.move_kinds else []
    more += [replace(one, size=0.0005) for one in worth if one.size]
    more.sort(key=lambda finding: -finding.size)
    return sorted([*main, *more][:MOST_FINDINGS], key=lambda finding: -finding.size)


def _other_counts(study: Study) -> list[Finding]:
    legend = study.result.legend
    if legend.payoff or legend.named("team") or (study.result.is_joint and study.result.setup.players > 1):
        return []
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
    steps = [str(count) for count in study.by_players]
    for kind, (word, members) in _members_by_players(study).items():
        series = {name: [rates.get(count, Estimate()) for count in study.by_players] for name, rates in members.items()}
        has_share = kind in ("seat", "faction") and not legend.payoff
        fair = [1 / count for count in study.by_players] if has_share else None
        what = f"{sentence(quantity(legend))} by {word}"
        draw = partial(figures.lines, series, steps, ("Players", what), unit(legend), fair)
        charts.append(Chart(f"{kind}-by-players", f"{what} for each number of players.", draw))
        rows = {name: {counted(n, "player"): rate for n, rate in rates.items()} for name, rates in members.items()}
        shown.append(tables.with_margins(rows, sentence(word), rates=not legend.payoff))
    return [Section("players", "By number of players", charts=charts, tables=shown)]


def _members_by_players(study: Study) -> dict[str, tuple[str, dict[str, dict[int, Estimate]]]]:
    """For each kind of thing that is compared: its word, and each member's result by the number of players."""
    legend, cells = study.result.legend, {count: cell.estimates for count, cell in study.by_players.items()}
    are_alike = all(map(all_alike, cells.values())) if not legend.payoff else study.result.setup.players > 1
    if study.result.is_joint and are_alike:
        return {"table": ("table", {"all seats": {n: cell[legend.joint_metric(n)] for n, cell in cells.items()}})}
    found = {}
    for kind, word in (("team", "team"), ("seat", "seat"), ("faction", legend.faction_word)):
        members: dict[str, dict[int, Estimate]] = {}
        for count, cell in cells.items():
            for member, rate in group_of(cell, kind, legend.measure).items():
                name = legend.name_of(kind, member) if kind == "faction" else f"{kind} {member}"
                if rate.value is not None:
                    members.setdefault(name, {})[count] = rate
        if len(members) > 1:
            found[kind] = word, members
    return found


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
    legend, is_joint = study.result.legend, study.result.is_joint
    scores = {_rung_name(rung): rung.score for rung in study.ladder}
    own = {_rung_name(rung): colours.get(rung.player.split(":")[0], figures.NEUTRAL) for rung in study.ladder}
    mark = None if is_joint or legend.payoff else (1 / study.result.setup.players, "fair share")
    axis = f"{sentence(quantity(legend))} of the {'table' if is_joint else 'one player'}"
    draw = partial(figures.estimates, scores, axis, mark, own, unit(legend))
    chart = Chart("skill", "Bar chart of how well random play, the script and search do.", draw)
    who = "Every seat" if is_joint else "One player"
    table = tables.with_intervals(scores, who, heading(legend), not legend.payoff, align=False)
    table["Games"] = [f"{rung.games:,}" for rung in study.ladder]
    text = (
        "In a game of luck, a player who moves at random does as well as any other. Where search beats the script, "
        f"better play exists than this report saw. This is a small search, {study.ladder[-1].player}; a larger "
        "budget may find more."
    )
    return [Section("skill", "Luck against skill", [text], [chart], [table])]


def _skill_findings(study: Study) -> list[Finding]:
    result, parts, size = study.result, [], 0.0
    legend, fair = result.legend, 1 / result.setup.players

    def gets(rung: Rung) -> str:
        score = in_brief(rung.score, legend)
        return f"averages {score} in {payoff_name(legend)}" if legend.payoff else f"wins {score}"

    if result.is_joint and study.ladder:
        random, *others = study.ladder
        leads = [legend.advantage(rung.score, random.score) for rung in others]
        verdict = "Skill matters" if any(lead.bounds[0] > 0 for lead in leads) else "Skill makes no clear difference"
        rest = [f"{_rung_name(rung)} {in_brief(rung.score, legend)}" for rung in others]
        return [Finding(f"{verdict}: {listing([f'random play {gets(random)}', *rest])}.", "skill", 2)]
    even = result.estimates[f"metric.{legend.measure}"] if legend.payoff else Estimate(value=fair, low=fair, high=fair)
    for rung in study.ladder:
        lead = legend.advantage(rung.score, even)
        if rung.player == "random":
            parts.append(f"a random player {gets(rung)} against the {rung.among} script")
        elif rung.player.startswith("search:") and lead.bounds[0] > 0:
            parts.append(f"a searching player {gets(rung)} against {rung.among}, so better play exists")
            size = FAIR_GAP if legend.payoff else lead.value or 0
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
