"""The costs that `items --price` found: in sentences, a table and a curve for each."""

from collections.abc import Iterator
from functools import partial

from evenhand.experiments.items.items import PRICED_FILE, Items
from evenhand.experiments.items.pricing import Price
from evenhand.reports.charts import figures
from evenhand.reports.text import tables
from evenhand.reports.text.findings import Finding
from evenhand.reports.views.view import Chart, Section
from evenhand.simcore.digits import Digits

_COSTS = Digits(1, rates=False)


def findings(found: Items) -> Iterator[Finding]:
    if found.prices == [] and not found.distinct_games:
        yield Finding("No item with a number in that column needs another, so none was priced.", "items", 0)
    for price in found.prices or ():
        yield Finding(_sentence(found.metadata.name_of("item", price.item), price), "prices", 0)


def _sentence(name: str, price: Price) -> str:
    column = _column(price)
    if not price.curve:
        return f"{name} keeps its {column} of {price.now:g}, as it is no better than its peers."
    relief = "" if price.optional_at is None else f" It stops being a must-have at {price.optional_at:g}."
    if price.fair.value == price.now:
        return f"{name} can't be told from its peers at its {column} of {price.now:g} ({_span(price)}).{relief}"
    if price.fair.value is not None:
        fair = f"{price.fair.value:.1f} ({_span(price)})"
        return f"{name} meets its peers with a {column} of {fair}, in place of {price.now:g}.{relief}"
    if not any(one.usual for one in price.curve) and relief:
        return f"{name} has no peers to meet.{relief}"
    text = f"No {column} brings {name} level with its peers"
    text += f".{relief}" if relief else f": the nearest is {price.suggested:g}."
    if beyond := [one.cost for one in price.curve if one.cost > price.suggested and not one.worth]:
        text += f" At {beyond[0]:g}, hardly anyone can take it."
    return text if relief else f"{text} If that isn't enough, change something else about it."


def _column(price: Price) -> str:
    return price.cell.rpartition(".")[2]


def _span(price: Price) -> str:
    low, high = price.fair.low, price.fair.high
    if low is not None and high is not None:
        return _COSTS.interval(price.fair)
    if low is not None:
        return f"at least {_COSTS.down(low)}"
    return "unbounded" if high is None else f"at most {_COSTS.up(high)}"


def section(found: Items) -> list[Section]:
    if not found.prices:
        return []
    objective = found.metadata.objective
    rows = {}
    charts = []
    for price in found.prices:
        name = found.metadata.name_of("item", price.item)
        rows[name] = {
            "Now": f"{price.now:g}",
            "Fair": "none" if price.fair.value is None else _COSTS.value(price.fair),
            "Interval": _span(price) if price.curve else "",
            "Suggested": f"{price.suggested:g}",
        }
        quotes = [(one.cost, one.worth, one.usual) for one in price.curve if one.worth and one.usual]
        if quotes:
            costs, own, peers = zip(*quotes)
            labels = _column(price), f"Gain, in {objective.gain_quantity}"
            draw = partial(figures.lines, {name: own, "its peers": peers}, costs, labels, objective.gain_unit)
            charts.append(Chart(f"price-{price.item}", f"Line chart of the gain of {name} against its cost.", draw))
    text = ["Each was priced by itself, with all other costs as they are today."]
    if found.files:
        name = found.name_of(PRICED_FILE)
        text.append(f"The suggested costs are in the variant {name}, here or in the folder of --out.")
    if not (found.has_league or found.setup.has_learners):
        text.append("These players value an item as they always did. Without -s, players adapt to each cost.")
    return [Section("prices", "Fair costs", text, charts, [tables.text(rows, "Item")])]
