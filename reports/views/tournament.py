"""A tournament: the matrix and what it says, or what each move and item is worth."""

from collections.abc import Mapping
from functools import partial

import pandas as pd

from evenhand.experiments.tournament.matchups import Matrix, beats
from evenhand.experiments.tournament.tournament import Restriction, Tournament
from evenhand.reports.charts import figures
from evenhand.reports.text import tables
from evenhand.reports.text.findings import Finding
from evenhand.reports.text.naming import sentence
from evenhand.reports.text.numbers import Digits
from evenhand.reports.views.view import Chart, Section, View
from evenhand.simcore.wording import counted, listing

SHOWN_RESTRICTIONS = 20


def view(played: Tournament) -> View:
    intro = f"{counted(played.games, 'game')}, with every table on the same deals and its seats rotated."
    if played.of == "restrictions":
        keyed = (({"forbidden": one.name, "kind": one.kind}, one.worth) for one in played.restrictions)
        frames = {
            "restrictions": tables.tidy(keyed).assign(unfinished=[r.unfinished.value or 0 for r in played.restrictions])
        }
        return View("What each is worth", played, intro, worth(played), restrictions(played), frames, played.command)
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
    sections = matchups(played, figures.colours_of(played.matrix))
    return View("Tournament", played, intro, verdicts(played), sections, frames, played.command)


def verdicts(played: Tournament) -> list[Finding]:
    word, name = _word(played), partial(_name, played)
    best, second, *_ = played.ratings
    edge, found = (played.ratings[best].value or 0) - (played.ratings[second].value or 0), []
    if top := played.dominant:
        row = played.matrix[top]
        nearest = min(row, key=lambda other: (row[other].value or 0) - (played.matrix[other][top].value or 0))
        shares = [Digits.of([s], most=1).value(s) for s in (row[nearest], played.matrix[nearest][played.dominant])]
        found.append(
            f"The {name(played.dominant)} {word} dominates: it beats every other, and its closest rival, "
            f"{name(nearest)}, by {shares[0]} to {shares[1]}."
        )
    if played.cycle:
        steps = [f"{name(a)} beats {name(b)}" for a, b in zip(played.cycle, [*played.cycle[1:], played.cycle[0]])]
        found.append(
            f"{'Below it is' if played.dominant else f'No {word} dominates. They form'} a cycle: {listing(steps)}."
        )
    if not found:
        level = [name(other) for other in played.matrix[best] if not beats(played.matrix, best, other)]
        found.append(
            f"No {word} dominates: {name(best)} rates highest, but doesn't clearly beat {listing(level, 'or')}."
        )
    mix = [f"{name(one)} {share:.0%}" for one, share in (played.equilibrium or {}).items() if share >= 0.005]
    if len(mix) > 1:
        found.append(f"The mix that no {word} has an edge on is {listing(mix)}.")
    return [Finding(text, "matchups", edge) for text in found]


def matchups(played: Tournament, colours: Mapping[str, str]) -> list[Section]:
    word, players = _word(played), played.setup.players
    how = "" if players == 2 else ", with the seats split between them"
    if played.of == "factions" and players > 2 and not played.alone:
        how = ", with the other seats dealt"
    rated = {_name(played, one): rating for one, rating in played.ratings.items()}
    draw = partial(figures.estimates, rated, "Mean share of games won", None, colours)
    ratings = Chart("ratings", f"Bar chart of each {word}'s rating, from {next(iter(rated))} down.", draw)
    text = f"The share of games that each row wins against each column{how}. A rating is the mean of a row."
    chart, table = _matrix(played, played.matrix, "matchups", 0.5)
    rating_table = tables.with_intervals(rated, sentence(word), "Rating")
    sections = [Section("matchups", f"One {word} against another", [text], [chart, ratings], [table, rating_table])]
    if played.alone:
        text = f"The win rate of each row, alone at a table of each column. A fair share is {1 / players:.0%}."
        chart, table = _matrix(played, played.alone, "alone", 1 / players)
        sections.append(Section("alone", "Alone against a table", [text], [chart], [table]))
    return sections


def worth(played: Tournament, most: int = 3) -> list[Finding]:
    """A player who can't win without something, or a game that can't end, says little about balance."""

    def said(one: Restriction) -> str:
        name = f"{one.name} moves" if one.kind == "move" else _shown(played, one)
        return f"{name} ({Digits.of([one.worth], most=1).bare(abs(one.worth.value or 0))} points)"

    fair = 1 / played.setup.players
    vital = [one for one in played.restrictions if one.win_rate.bounds[1] < fair / 4]
    rest = [one for one in played.restrictions if one not in vital]
    valuable = [one for one in rest if one.worth.bounds[0] > 0][:most]
    harmful = [one for one in reversed(rest) if one.worth.bounds[1] < 0][:most]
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
    return first + last or [Finding("Doing without any one of them makes no clear difference.", section, 0)]


def restrictions(played: Tournament) -> list[Section]:
    sections = []
    for kind, what in (("move", "kind of move"), ("item", "item")):
        group = {_shown(played, one): one for one in played.restrictions if one.kind == kind}
        idle = [name for name, one in group.items() if abs(one.worth.value or 0) < 1e-12]
        group = {name: one for name, one in group.items() if name not in idle}
        if not (group or idle):
            continue
        rows = {}
        for name, one in group.items():
            digits, unfinished = Digits(1, rates=True), one.unfinished.value or 0
            rows[name] = {"Wins without": digits.value(one.win_rate), "Worth": digits.bare(one.worth.value or 0)}
            rows[name]["Interval"] = digits.interval(one.worth)
            rows[name] |= {"Unfinished": f"{unfinished:.0%}"} if unfinished >= 0.01 else {}
        largest = sorted(group, key=lambda name: -abs(group[name].worth.value or 0))[:SHOWN_RESTRICTIONS]
        shown = {name: one.worth for name, one in group.items() if name in largest}
        draw = partial(figures.estimates, shown, "Points of win rate lost without it", (0, ""), unit="points")
        chart = Chart(f"worth-of-each-{kind}", f"Bar chart of what a player loses by doing without each {what}.", draw)
        text = (
            f"One player does without each {what} in turn, unless nothing else is legal, against others who play "
            f"{played.setup.strategies[0].name} freely. Its worth is the points of win rate that this costs. That is "
            "cause, but for this script: it may not know how to use a thing, or how to make up for it."
        )
        lines = [text, *([f"No result changed without: {', '.join(idle)}."] if idle else [])]
        parts = ([chart], [tables.text(rows, "Without")]) if group else ([], [])
        sections.append(Section(f"worth-{kind}", f"What each {what} is worth", lines, *parts))
    return sections


def _matrix(played: Tournament, matrix: Matrix, name: str, even: float) -> tuple[Chart, pd.DataFrame]:
    order = {one: _name(played, one) for one in played.ratings}
    values = {order[a]: {order[b]: None if a == b else matrix[a][b].value for b in order} for a in order}
    draw = partial(figures.heatmap, values, ("Against", ""), "%", even)
    widest = max(share.margin for row in matrix.values() for share in row.values())
    digits = Digits(0 if widest >= 0.005 else 1, rates=True)
    rows = {
        a: {b: "" if value is None else digits.bare(value) for b, value in row.items()} for a, row in values.items()
    }
    if sum(map(len, order.values())) > 50:  # too wide for a screen, so the columns go by number
        rows = {
            f"{n}. {a}": {str(m): cell for m, cell in enumerate(row.values(), 1)}
            for n, (a, row) in enumerate(rows.items(), 1)
        }
    chart = Chart(name, f"Heatmap of how often each {_word(played)} wins against each other one, in percent.", draw)
    return chart, tables.text(rows, f"Wins, % ± {Digits(1, True).up(widest)}")


def _word(played: Tournament) -> str:
    return played.legend.faction_word if played.of == "factions" else "strategy"


def _name(played: Tournament, entrant: str) -> str:
    return played.legend.name_of("faction", entrant) if played.of == "factions" else entrant


def _shown(played: Tournament, one: Restriction) -> str:
    return played.legend.name_of("item", one.name) if one.kind == "item" else one.name
