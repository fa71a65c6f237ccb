"""Beginners, regulars and experts: who they are, their games side by side, and how far apart they stand."""

from collections.abc import Mapping
from functools import partial

from evenhand.experiments.judging.repeats import VARIETY
from evenhand.experiments.report.document import Report
from evenhand.experiments.report.levels import SLIPS, Level, LevelName
from evenhand.reports.charts import figures, panels
from evenhand.reports.charts.panels import Facet
from evenhand.reports.text import tables
from evenhand.reports.views.view import Chart, Section
from evenhand.simcore.digits import share
from evenhand.simcore.setups.players import Learned
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.wording import counted, listing, sentence, some

LOOKS = {
    "random": ("#999999", "x"),
    "beginners": ("#E69F00", "^"),
    "regulars": ("#0072B2", "o"),
    "experts": ("#000000", "s"),
}
SLIPPING = f"make one move in {round(1 / SLIPS)} at random"
VARYING = f"The game has no chance, so here even the best make one move in {round(1 / VARIETY)} at random."


def in_brief(report: Report) -> str:
    """Say how good the best players are, and whether play has settled."""
    if not report.levels or not report.result.metadata.has_decisions:
        return ""
    players = report.players
    poor = (
        f"The script {players.poor_script} loses to random play, so it can't be trusted. "
        if players.poor_script
        else ""
    )
    regular = report.levels["regular"].player
    who = "random play" if regular.is_random else f"the strategy {regular.label}"
    if not players.leagues:
        return f"{poor}The best player here is {who}, and no challenger has tried it."
    text = f"{players.leagues} learners, trained apart, found nothing clearly better than {who}."
    if "expert" in report.levels:
        objective = report.result.metadata.objective
        ladder = report.ladder()
        own, usual = (objective.round_digits([ladder["expert"]]).value(ladder[name]) for name in ("expert", "regular"))
        result = f"{objective.verb} {own}{objective.score_suffix}"
        text = f"The experts are {players.leagues} learners, trained apart. "
        if report.result.is_joint:
            text += f"A table of them {result}, where regulars get {usual}."
        else:
            text += f"An expert {result} among regulars, where a regular gets {usual}."
    return f"{poor}{text} {_settling(report)}"


def _settling(report: Report) -> str:
    players = report.players
    gain = report.result.metadata.objective.gain_text(players.challenger_gain)
    if players.settled:
        return f"Play has settled: a challenger gained {gain}, though a plan that none tried may still exist."
    if players.challenger_gain and players.challenger_gain.bounds[0] > 0 and players.is_far_off:
        return f"Play has not settled: a challenger still gained {gain}. A larger --effort may settle it."
    return "Play may not have settled: a larger --effort may find better players."


def side_by_side(report: Report) -> list[Section]:
    if len(report.levels) < 2:
        return []
    metadata = report.result.metadata
    shown = []
    drawn = []
    objective = metadata.objective
    for by_level in report.groups_by_level().values():
        group = by_level.get("regular") or next(iter(by_level.values()))
        names = dict.fromkeys(name for one in (group, *by_level.values()) for name in one.rates)
        rows = {
            f"Seat {name}" if group.kind == "seat" else name: _by_level(
                {level: one.rates[name] for level, one in by_level.items() if name in one.rates}
            )
            for name in names
        }
        drawn.append(Facet(f"{sentence(objective.quantity)} by {group.word}", rows, objective.unit, group.fair))
        shown.append(tables.with_margins(rows, sentence(group.word), rates=objective.is_rate))
        if group.fair:
            shown[-1].loc["a fair share"] = share(1, round(1 / group.fair))
    lengths = {"Mean": _by_level({name: one.result.estimates["length.mean"] for name, one in report.levels.items()})}
    drawn.append(Facet("Rounds in a game", lengths, ""))
    shown.append(tables.with_margins(lengths, "Rounds", rates=False))
    looks = {name: look for name, look in LOOKS.items() if name.removesuffix("s") in report.levels}
    alt = "Each result at each level of skill, side by side, with its 95% interval."
    is_varied = any(one.result.setup.strategies[0].mistakes != one.player.mistakes for one in report.levels.values())
    text = ["Every seat is played at one level.", *([VARYING] if is_varied else [])]
    terms = {f"{sentence(name)}s": _about(name, level, report) for name, level in report.levels.items()}
    chart = Chart("levels", alt, partial(panels.stacked, drawn, looks), is_tall=True)
    return [Section("levels", "At each level of skill", [" ".join(text)], [chart], shown, terms=terms)]


def difficulty(report: Report) -> list[Section]:
    if not report.difficulty:
        return []
    objective = report.result.metadata.objective
    rows = {
        title: {name if name == "random" else f"{name}s": one for name, one in row.items()}
        for title, row in report.difficulty.items()
    }
    looks = {name: look for name, look in LOOKS.items() if any(name in row for row in rows.values())}
    draw = partial(panels.stacked, [Facet(sentence(objective.quantity), rows, objective.unit)], looks)
    chart = Chart("difficulty", "The table's result for each level, number of players and variant.", draw)
    text = f"A variant is played with {counted(report.setup.players, 'player')}."
    text = text if len(rows) > 1 and not list(rows)[-1].endswith(("player", "players")) else ""
    if report.top == "expert" and len(rows) > 1:
        text += " The experts learned the usual game, and haven't adapted to the others."
    table = tables.with_margins(rows, objective.heading, rates=objective.is_rate)
    return [Section("difficulty", "How hard it is", [text.strip()] if text else [], [chart], [table])]


def skill(report: Report) -> list[Section]:
    if not report.levels or len(report.ladder()) < 2:
        return []
    metadata = report.result.metadata
    regular = report.levels["regular"].result
    scores = report.ladder()
    objective = metadata.objective
    fair = regular.fair_share
    who = "Every seat" if regular.is_joint else "One among regulars"
    table = tables.with_intervals(scores, who, objective.heading, objective.is_rate, align=False)
    if fair:
        table["Fair share"] = share(1, regular.setup.players)
    axis = f"{sentence(objective.quantity)} of the {'table' if regular.is_joint else 'one player'}"
    colours = {name.removesuffix("s"): colour for name, (colour, _) in LOOKS.items()} | {"expert": figures.MUTED}
    draw = partial(
        figures.estimates,
        scores,
        axis,
        (fair, "a regular's fair share") if fair else None,
        colours,
        objective.unit,
    )
    chart = Chart("skill", "Bar chart of how well a player of each level does, and one who moves at random.", draw)
    text = "How far apart the levels are. In a game of luck, they all do about as well."
    if report.plainly_bad:
        text += f" A novice moves at random, but avoids what no good player chooses: {some(report.plainly_bad)}."
    return [Section("skill", "Luck against skill", [text], [] if report.is_quick else [chart], [table])]


def _by_level(estimates: Mapping[LevelName, Estimate]) -> dict[str, Estimate]:
    return {f"{name}s": one for name, one in estimates.items()}


def _about(name: LevelName, level: Level, report: Report) -> str:
    entrant = level.player
    player = level.player.player
    games = f" {level.result.games:,} games."
    if name == "beginner":
        return f"Play as regulars do, but {SLIPPING}.{games}"
    if isinstance(player, Learned):
        start = "from nothing" if entrant.base.is_random else f"starting from the strategy “{player.base_label}”"
        if name == "regular" and not player.is_file and report.players.improved and not player.parameters:
            return f"Are the experts, early in their practice.{games}"
        apart = " The intervals cover the spread between the learners." if name == "expert" else ""
        return f"Learned the game by playing it, {start}.{apart}{games}"
    about = report.strategies.get(entrant.label, "")
    values = [f"`{key}` is {value}" for key, value in player.parameters.items() if f"`{key}`" in about]
    return f"Play the strategy “{entrant.label}”: {about}{f' Here {listing(values)}.' if values else ''}{games}"
