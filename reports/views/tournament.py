"""A tournament: the matrix and what it says, or what each move and item is worth."""

import math
import statistics
from collections.abc import Mapping
from functools import partial

import pandas as pd

from evenhand.experiments.judging.phrases import NO_DECISIONS, unfinished_share
from evenhand.experiments.judging.repeats import how_to_vary, repeated
from evenhand.experiments.tournament.matchups import Matrix, beats
from evenhand.experiments.tournament.restricted import standouts
from evenhand.experiments.tournament.tournament import Meeting, Restriction, Tournament
from evenhand.reports.charts import figures
from evenhand.reports.text import findings, tables
from evenhand.reports.text.findings import Finding
from evenhand.reports.text.naming import fair_share_note
from evenhand.reports.views.view import Chart, Section, View
from evenhand.simcore.digits import Digits
from evenhand.simcore.wording import counted, listing, sentence, some

SHOWN_RESTRICTIONS = 20
TOLD = 3  # of the restrictions that cost most, and of those that help


def view(played: Tournament) -> View:
    intro = f"{counted(played.games, 'game')}, with every table on the same deals and its seats rotated."
    if played.of == "restrictions":
        keyed = (({"forbidden": one.name, "kind": one.kind}, one.worth) for one in played.restrictions)
        frames = {
            "restrictions": tables.tidy(keyed).assign(unfinished=[r.unfinished.value or 0 for r in played.restrictions])
        }
        found = worth(played)
        found += _cautions(played, found[0].section)
        return View("What each is worth", played, intro, found, restrictions(played), frames, played.command)
    pairs = (
        ({"table": table, "entrant": one, "against": other}, share)
        for table, matrix in (("even", played.matrix), ("alone", played.alone))
        for one, row in matrix.items()
        for other, share in row.items()
    )
    frames = {
        "matchups": tables.tidy(pairs),
        "ratings": tables.tidy(({"entrant": n}, r) for n, r in played.ratings.items()),
    }
    if played.field:
        found, section = _against_the_field(played, played.field)
        found += _cautions(played, "matchups")
        return View("Tournament", played, intro, found, [section], frames, played.command)
    sections = matchups(played, figures.colours_of(played.matrix))
    found = [*verdicts(played), *_pilots(played), *_cautions(played, "matchups")]
    return View("Tournament", played, intro, found, sections, frames, played.command)


def _pilots(played: Tournament) -> list[Finding]:
    """Say who played each faction. One pilot for all may suit some far better than others."""
    word = _word(played)
    specs = list(dict.fromkeys(played.pilots.values()))
    if not specs or played.metadata.has_decisions is False:
        return []
    if len(specs) > 1:
        each = (
            f"{listing(_name(played, one) for one, own in played.pilots.items() if own == spec)} by {spec}"
            for spec in specs
        )
        return [Finding(f"The pilots: {'; '.join(each)}.", "matchups", 0)]
    text = f"Every {word} is played by {specs[0]}"
    if not played.setup.has_learners:
        text += f", which may suit some better. Give one its own with -s {word.upper()}=SPEC"
        text += ", or let evenhand metagame find them"
    return [Finding(f"{text}.", "matchups", 0)]


def _cautions(played: Tournament, section: str) -> list[Finding]:
    """Say where games are unfinished, and where they repeat."""
    parts: dict[str, Meeting | Restriction] = {f"without {_shown(played, one)}": one for one in played.restrictions}
    parts |= {f"between {listing(_name(played, name) for name in one.entrants)}": one for one in played.meetings}
    most = ""
    if len(parts) > 1:
        worst = max(parts, key=lambda name: parts[name].unfinished.value or 0)
        most = f", and {unfinished_share(parts[worst].unfinished) or 'none'} {worst}"
    found = findings.unfinished({"all games": played.unfinished}, section, most)
    counts = [f"{name} ({repeated(one.distinct_games)})" for name, one in parts.items() if one.distinct_games]
    if counts:
        text = f"Nothing is left to chance {some(counts)}. Repeats are no sample, and have no intervals."
        found.append(Finding(f"{text} {how_to_vary(played.metadata)}", section, 0))
    return found


def _repeat(played: Tournament, one: str, other: str) -> bool:
    """Return whether a cell of the matrix has no interval, as the games behind it repeat."""
    return played.matrix[one][other].low is None and any(meeting.distinct_games for meeting in played.meetings)


def _against_the_field(played: Tournament, own: str) -> tuple[list[Finding], Section]:
    metadata = played.metadata
    matrix = played.matrix
    objective = metadata.objective
    row = dict(sorted(matrix[own].items(), key=lambda pair: objective.merit(pair[1])))
    won = [other for other in row if beats(matrix, own, other, metadata)]
    lost = [other for other in row if beats(matrix, other, own, metadata)]
    untold = [other for other in row if _repeat(played, own, other)]
    level = [other for other in row if other not in (*won, *lost, *untold)]
    parts = {"beats": won, "loses to": lost, "is not clearly better or worse than": level}
    parts["can't be judged from its repeats against"] = untold
    text = "; it ".join(f"{verb} {listing(names)}" for verb, names in parts.items() if names)
    if metadata.cooperative:
        text = "wins or loses with the others at its table, so it beats none of them"
    columns = {
        other: {objective.heading: share} | ({"Alone among them": played.alone[own][other]} if played.alone else {})
        for other, share in row.items()
    }
    digits = objective.digits(row.values())
    table = tables.text(
        {a: {b: digits.with_margin(one) for b, one in cells.items()} for a, cells in columns.items()}, "Against"
    )
    axis = sentence(objective.side_quantity)
    even = metadata.fair_share(2)
    draw = partial(figures.estimates, row, axis, (even, "even") if even else None, unit=objective.unit)
    chart = Chart("field", f"Bar chart of how {own} does against each other strategy.", draw)
    fair = metadata.fair_share(played.setup.players)
    how = (
        ["The seats are split evenly." + (f" Alone, a fair share is {fair:.0%}." if fair else "")]
        if played.alone
        else []
    )
    return [Finding(f"The {own} strategy {text}.", "matchups", 0)], Section(
        "matchups", f"{own} against each", how, [chart], [table]
    )


def verdicts(played: Tournament) -> list[Finding]:
    word = _word(played)
    name = partial(_name, played)
    metadata = played.metadata
    objective = metadata.objective
    best = next(iter(played.ratings))
    if metadata.has_decisions is False and played.of == "strategies":
        return [Finding(NO_DECISIONS, "matchups", 0)]
    if metadata.cooperative:
        text = f"The players win or lose together, so no {word} beats another at its table."
        if len(played.ratings) > 2:
            text += f" Tables with {name(best)} rate highest."
        return [Finding(f"{text} To measure one, simulate it in every seat.", "matchups", 0)]
    found = []
    if top := played.dominant:
        row = played.matrix[top]
        nearest = min(row, key=lambda other: objective.advantage(row[other], played.matrix[other][top]).value or 0)
        shares = [objective.brief(s) for s in (row[nearest], played.matrix[nearest][played.dominant])]
        of = objective.score_suffix or " of their games, where 50% is even"
        found.append(
            f"The {name(played.dominant)} {word} dominates: it beats every other, and its closest rival, "
            f"{name(nearest)}, by {shares[0]} to {shares[1]}{of}."
        )
    if played.cycle:
        steps = [f"{name(a)} beats {name(b)}" for a, b in zip(played.cycle, [*played.cycle[1:], played.cycle[0]])]
        found.append(
            f"{'Below it is' if played.dominant else f'No {word} dominates. They form'} a cycle: {listing(steps)}."
        )
    untold = [name(other) for other in played.matrix[best] if _repeat(played, best, other)]
    if untold and not found:
        found.append(
            f"Can't tell whether a {word} dominates: {name(best)} rates highest, but its games against "
            f"{listing(untold)} repeat."
        )
    if not found:
        level = [name(other) for other in played.matrix[best] if not beats(played.matrix, best, other, metadata)]
        found.append(
            f"No {word} dominates: {name(best)} rates highest, but doesn't clearly beat {listing(level, 'or')}."
        )
    mix = [f"{name(one)} {share:.0%}" for one, share in (played.equilibrium or {}).items() if share >= 0.005]
    if len(mix) > 1 and not any(one.distinct_games for one in played.meetings):
        found.append(f"The mix that no {word} has an edge on is {listing(mix)}.")
    return [Finding(text, "matchups", 0) for text in found]


def matchups(played: Tournament, colours: Mapping[str, str]) -> list[Section]:
    word = _word(played)
    players = played.setup.players
    metadata = played.metadata
    objective = metadata.objective
    how = "" if players == 2 else ", with the seats split between them"
    if played.of == "factions" and players > 2 and not played.alone:
        how = ", with the other seats dealt"
    rated = {_name(played, one): rating for one, rating in played.ratings.items()}
    draw = partial(
        figures.estimates,
        rated,
        f"Mean {objective.side_quantity}",
        None,
        colours,
        objective.unit,
    )
    ratings = Chart("ratings", f"Bar chart of each {word}'s rating, from {next(iter(rated))} down.", draw)
    what = "share of games that each row wins" if objective.is_rate else f"mean {objective.quantity} of each row"
    text = f"The {what} against each column{how}. A rating is the mean of a row."
    if metadata.cooperative and objective.is_rate:
        text = f"The win rate of the tables where each row sits with each column{how}. A rating is the mean of a row."
    if metadata.fair_share(2):
        text += " Even is 50%."
    chart, table = _matrix(played, played.matrix, "matchups", 0.5)
    rating_table = tables.with_intervals(rated, sentence(word), "Rating", rates=objective.is_rate)
    sections = [Section("matchups", f"One {word} against another", [text], [chart, ratings], [table, rating_table])]
    if played.alone:
        text = f"The {objective.quantity} of each row, alone at a table of each column."
        text += fair_share_note(metadata.fair_share(players))
        chart, table = _matrix(played, played.alone, "alone", 1 / players)
        sections.append(Section("alone", "Alone against a table", [text], [chart], [table]))
    return sections


def worth(played: Tournament) -> list[Finding]:
    """Say which moves and items a player most misses, does better without, or can't do without."""

    def said(one: Restriction) -> str:
        name = f"{one.name} moves" if one.kind == "move" else _shown(played, one)
        digits = metadata.objective.brief_digits([one.worth])
        return f"{name} ({digits.bare(abs(one.worth.value or 0))}{metadata.objective.gain_suffix})"

    metadata = played.metadata
    judged = standouts(played)
    vital = judged.vital
    valuable = judged.valuable[:TOLD]
    harmful = judged.harmful[:TOLD]
    found: list[tuple[str, Restriction | None]] = []
    if valuable:
        found.append(
            (f"Of what a player can spare, the dearest to give up: {listing(map(said, valuable))}.", valuable[0])
        )
    if harmful:
        found.append((f"The script does better without {listing(map(said, harmful))}.", harmful[0]))
    if vital:
        found.append(
            (f"A player hardly ever wins without {listing((_shown(played, one) for one in vital), 'or')}.", None)
        )
    first = [Finding(text, f"worth-{one.kind}", abs(one.worth.value or 0)) for text, one in found if one]
    section = f"worth-{(vital or played.restrictions)[0].kind}"
    last = [Finding(text, section, 0) for text, one in found if not one]
    nothing = "Doing without any one of them makes no clear difference."
    if any(one.distinct_games for one in played.restrictions):
        nothing = "Repeats can't tell what doing without them costs."
    return first + last or [Finding(nothing, section, 0)]


def restrictions(played: Tournament) -> list[Section]:
    sections = []
    metadata = played.metadata
    objective = metadata.objective
    cost = objective.gain_quantity
    for kind, what in (("move", "kind of move"), ("item", "item")):
        group = {_shown(played, one): one for one in played.restrictions if one.kind == kind}
        idle = {name: one for name, one in group.items() if one.is_idle}
        group = {name: one for name, one in group.items() if name not in idle}
        if not (group or idle):
            continue
        rows = {}
        for name, one in group.items():
            digits = objective.gain_digits([one.worth])
            unfinished = unfinished_share(one.unfinished)
            rows[name] = {f"{objective.heading} without": digits.value(one.payoff or one.win_rate)}
            rows[name]["Worth"] = digits.bare(one.worth.value or 0)
            rows[name]["Interval"] = digits.interval(one.worth)
            rows[name] |= {"Unfinished": unfinished} if unfinished else {}
        largest = sorted(group, key=lambda name: -abs(group[name].worth.value or 0))[:SHOWN_RESTRICTIONS]
        shown = {name: one.worth for name, one in group.items() if name in largest}
        draw = partial(figures.estimates, shown, f"Worth, in {cost}", (0, ""), unit=objective.gain_unit)
        chart = Chart(f"worth-of-each-{kind}", f"Bar chart of what a player loses by doing without each {what}.", draw)
        text = (
            f"One player does without each {what} in turn, unless nothing else is legal, against others who play "
            f"{played.setup.strategies[0].name} freely. Its worth is what this costs, in {cost}. That is "
            "cause, but for this script: it may not know how to use a thing, or how to make up for it."
        )
        text += fair_share_note(metadata.fair_share(played.setup.players))
        unused = [name for name, one in idle.items() if one.is_optional is not False]
        lines = [text, *([f"No result changed without: {', '.join(unused)}."] if unused else [])]
        if forced := [name for name in idle if name not in unused]:
            lines.append(f"Never optional, and so not rated: {', '.join(forced)}.")
        parts = ([chart], [tables.text(rows, "Without")]) if group else ([], [])
        sections.append(Section(f"worth-{kind}", f"What each {what} is worth", lines, *parts))
    return sections


def _matrix(played: Tournament, matrix: Matrix, name: str, even: float) -> tuple[Chart, pd.DataFrame]:
    order = {one: _name(played, one) for one in played.ratings}
    values = {order[a]: {order[b]: None if a == b else matrix[a][b].value for b in order} for a in order}
    metadata = played.metadata
    cells = [cell for row in matrix.values() for cell in row.values()]
    objective = metadata.objective
    widest = max((cell.margin for cell in cells if cell.margin < math.inf), default=0)
    digits = Digits(0 if widest >= 0.005 else 1, rates=True)
    corner = "Wins, %" + (f" ± {Digits(1, True).up(widest)}" if widest else "")
    what = "share of games won, in percent,"
    if not metadata.fair_share(2):
        even = statistics.fmean(cell.value or 0 for cell in cells)
    if not objective.is_rate:
        digits = Digits.of(cells, rates=False)
        corner = objective.heading + (f" ± {digits.up(widest)}" if widest else "")
        what = f"mean {objective.quantity}"
    draw = partial(figures.heatmap, values, ("Against", ""), objective.unit, even)
    rows = {
        a: {b: "" if value is None else digits.bare(value) for b, value in row.items()} for a, row in values.items()
    }
    if sum(map(len, order.values())) > 50:  # too wide for a screen, so the columns go by number
        rows = {
            f"{n}. {a}": {str(m): cell for m, cell in enumerate(row.values(), 1)}
            for n, (a, row) in enumerate(rows.items(), 1)
        }
    chart = Chart(name, f"Heatmap of each {_word(played)}'s {what} against each other one.", draw)
    return chart, tables.text(rows, corner)


def _word(played: Tournament) -> str:
    return played.metadata.faction_word if played.of == "factions" else "strategy"


def _name(played: Tournament, entrant: str) -> str:
    return played.metadata.name_of("faction", entrant) if played.of == "factions" else entrant


def _shown(played: Tournament, one: Restriction) -> str:
    return played.metadata.name_of("item", one.name) if one.kind == "item" else one.name
