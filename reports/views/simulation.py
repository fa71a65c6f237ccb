"""One setup: who wins, how long it takes, and the game's own measures."""

from collections.abc import Mapping
from functools import partial

import pandas as pd

from evenhand.experiments.judging.groups import groups
from evenhand.experiments.judging.repeats import repeated
from evenhand.experiments.results.simulation import Simulation
from evenhand.reports.charts import figures, maps
from evenhand.reports.text import findings, playbooks, tables
from evenhand.reports.views.view import Chart, Section, View
from evenhand.simcore.digits import Digits, share
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.stats.keys import MetricKey
from evenhand.simcore.wording import counted, listing, sentence


def view(result: Simulation) -> View:
    colours = figures.colours_of(result.setup.labels)
    sections = [
        *win_rates(result, colours),
        length(result),
        *board(result),
        *measures(result),
        *items(result),
        *lines(result),
    ]
    return View(
        "Balance report",
        result,
        intro(result),
        findings.findings(result),
        sections,
        frames(result),
        None,
        result.partial,
    )


def intro(result: Simulation) -> str:
    return f"{counted(result.games, 'simulated game')}. {findings.line_up(result)}"


def frames(result: Simulation) -> dict[str, pd.DataFrame]:
    estimates = tables.tidy(tables.by_metric(result.estimates)).assign(games=result.games, partial=result.partial)
    lengths = pd.DataFrame(result.length_histogram.items(), columns=["rounds", "games"])
    return {"estimates": estimates, "lengths": lengths.assign(share=lengths.games / max(1, result.finished))}


def win_rates(result: Simulation, colours: Mapping[str, str]) -> list[Section]:
    """Return a section for the win rates, or the mean payoffs, of each group."""
    sections = []
    metadata = result.metadata
    objective = metadata.objective
    what = objective.title
    for group in groups(result) if result.finished else ():
        table = tables.with_intervals(group.rates, sentence(group.word), objective.heading, rates=objective.is_rate)
        if group.fair:
            table["Fair share"] = share(1, round(1 / group.fair))
        rows = group.rates
        if group.kind == "seat":
            rows = {"All seats" if name == "all" else f"Seat {name}": rate for name, rate in rows.items()}
        mark = (group.fair, "fair share") if group.fair else None
        axis = f"{sentence(objective.quantity)}, with its 95% interval"
        if result.distinct_games:
            axis = f"{sentence(objective.quantity)} in {repeated(result.distinct_games)}"
        draw = partial(figures.estimates, rows, axis, mark, colours, objective.unit)
        values = "; ".join(f"{name}, {value}" for name, value in table[objective.heading].items())
        chart = Chart(f"win-rates-by-{group.kind}", f"Bar chart of {what.lower()} by {group.word}: {values}.", draw)
        title = f"{what} by {group.word}" if len(rows) > 1 else what
        sections.append(Section(group.kind, title, charts=[chart], tables=[table]))
    return sections


def length(result: Simulation) -> Section:
    words = {"shared_win": "shared win", "no_winner": "no winner", "unfinished": "unfinished"}
    if result.estimates.get("draw", Estimate()).value and "draw" not in result.metadata.objective.side_issues:
        words = {"draw": "draw: all win, or none"} | words
    endings = _named(result, "ending")
    outcomes = (endings if len(endings) > 1 else {}) | {text: result.estimates[name] for name, text in words.items()}
    outcome_table = tables.with_intervals(outcomes, "Outcome", "Games")
    text = [findings.completion(result)]
    if not result.finished:
        return Section("length", "Game length", text, tables=[outcome_table])
    table = tables.with_intervals({"mean": result.estimates["length.mean"]}, "Finished games", "Rounds", rates=False)
    whole = Digits(0, rates=False)
    for name, word in {"p5": "5th percentile", "p50": "median", "p95": "95th percentile"}.items():
        estimate = result.estimates[f"length.{name}"]
        table.loc[word] = [whole.value(estimate), whole.interval(estimate)]
    alt = f"Histogram of the length of finished games. The mean is {table.Rounds['mean']} rounds."
    chart = Chart("lengths", alt, partial(figures.lengths, result))
    return Section("length", "Game length", text, [chart], [table, outcome_table])


def board(result: Simulation) -> list[Section]:
    if not result.map:
        return []
    layout = result.map.board
    alt = f"Map of the board, with its {len(layout.places)} places coloured by kind."
    charts = [Chart("board", alt, partial(maps.board, layout), is_wide=True)]
    for name, count in result.map.counts.items():
        if any(count.totals):
            places = maps.busiest(count.totals)
            total = sum(count.totals)
            most = listing(f"{layout.places[place].name} ({share(count.totals[place], total)})" for place in places)
            alt = f"Map of {count.about}, with a circle at each place whose area is its share."
            draw = partial(maps.counts, layout, count.totals)
            charts.append(Chart(f"map-of-{name}", alt, draw, f"{sentence(count.about)}. Most often: {most}."))
    return [Section("board", "The board", charts=charts)]


def measures(result: Simulation) -> list[Section]:
    rows = {}
    reached = {}
    for metric, about in result.metadata.named("metric").items():
        name = f"{about}, per player" if result.group("seat", metric) else about
        rows[name] = result.estimates.get(str(MetricKey("metric", metric)), Estimate())
        if rate := result.estimates.get(str(MetricKey("metric", metric, "reached"))):
            reached[name] = Digits.of([rate], most=2).with_margin(rate)
    table = tables.with_intervals(rows, "Measure", "Mean", rates=False, align=False)
    text = ["At the end of a game, finished or not."]
    if reached:
        table["Reached"] = [reached.get(name, "") for name in rows]
        text.append("The mean of a measure that isn't always reached is over the times that it is.")
    return [Section("metrics", "The game's own measures", text, tables=[table])] if rows else []


def items(result: Simulation) -> list[Section]:
    held = _named(result, "item", "rate")
    has_wins = result.metadata.objective.is_rate  # with a payoff, nobody plays for a win
    wins = _named(result, "item", "win_rate")
    rows = {name: {"Players with it": held[name], **({"Their wins": wins[name]} if has_wins else {})} for name in held}
    for label in result.setup.labels:
        own = _named(result, "item", f"{label}.rate")
        for name in (name for name in held if own[name].value is not None):
            rows[name][f"{label} players"] = own[name]
    text = (
        "This is association, not cause: players who are ahead may simply get more. For what an item is worth, "
        "run evenhand items."
    )
    if has_wins and not result.is_joint:
        text += f" A fair share of the wins is {share(1, result.setup.players)}."
    return (
        [Section("items", "Items", [text], tables=[tables.with_margins(rows, "Item")], is_sortable=True)]
        if held
        else []
    )


def lines(result: Simulation) -> list[Section]:
    shown = [
        tables.text({line: {"Times a game": times} for line, times in uses}, f"Line of {label}")
        for label, uses in playbooks.line_uses(result).items()
    ]
    text = "How often each line decided one player's move, or ruled one out. A move that is forced is not counted."
    return [Section("playbooks", "The playbooks", [text], tables=shown)] if shown else []


def _named(result: Simulation, kind: str, measure: str = "") -> dict[str, Estimate]:
    estimates = result.group(kind, measure)
    return {name: estimates.get(member, Estimate()) for member, name in result.metadata.named(kind).items()}
