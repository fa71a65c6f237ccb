"""What doing without each item costs, and each one's gain against its cost."""

import math
from collections.abc import Sequence
from itertools import pairwise

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from evenhand.experiments.items.verdicts import RatedItem
from evenhand.reports.charts.figures import DASHED, INK, MUTED, NEUTRAL, PALETTE, canvas, scale, short, style

COLOURS = {"too strong": PALETTE[5], "must-have": PALETTE[1], "never worth taking": PALETTE[0]}
MOST_NAMED = 12


def colour_of(item: RatedItem) -> str:
    return next((colour for verdict, colour in COLOURS.items() if verdict in item.verdicts), NEUTRAL)


@style()
def two_questions(items: Sequence[RatedItem], must_have: float | None, quantity: str, unit: str) -> Figure:
    """Draw, side by side, what doing without each item costs and what it gains over its peers."""
    figure = Figure(figsize=(6.4, 1.5 + 0.3 * len(items)), layout="constrained")
    panels = {
        "Lost without it": [item.without for item in items],
        "Gain over its peers": [item.for_its_cost for item in items],
    }
    panels = {title: row for title, row in panels.items() if any(row)} or {"Gain": [item.gain for item in items]}
    grid = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for axes, (title, row) in zip(grid, panels.items()):
        for place, (item, one) in enumerate(zip(items, row)):
            if one and one.value is not None:
                axes.barh(place, one.value, height=0.62, color=colour_of(item))
            if one and one.margin < math.inf:
                axes.hlines(place, *one.bounds, color=INK, linewidth=1.2)
        axes.axvline(0, color=MUTED, linewidth=0.8)
        axes.set_title(title, size=10)
        axes.tick_params(axis="y", length=0)
        axes.spines["left"].set_visible(False)
        axes.grid(axis="x")
        scale(axes.xaxis, unit)
    if must_have and any(item.without for item in items):
        grid[0].axvline(must_have, **DASHED, label="half of a fair share" if unit else "the line for a must-have")
    grid[0].set_yticks(range(len(items)), [short(item.name, 30) for item in items])
    grid[0].set_ylim(len(items) - 0.5, -0.5)
    grid[-1].set_xlabel(short(quantity, 38))
    grid[0].set_xlabel(short(quantity, 38))
    _legend(figure, grid[0], items)
    return figure


@style()
def against_cost(items: Sequence[RatedItem], labels: tuple[str, str], unit: str) -> Figure:
    """Draw gain against cost. Items of one cost stand side by side, with the outliers' names in the margin."""
    figure, axes = canvas(4.2, 6.4)
    costs = sorted({item.cost or 0 for item in items})
    gap = min((b - a for a, b in pairwise(costs)), default=1)
    places = {}
    for cost in costs:
        alike = sorted((item for item in items if item.cost == cost), key=lambda item: item.id)
        for number, item in enumerate(alike):
            assert item.gain
            at = cost + 0.6 * gap * (number - (len(alike) - 1) / 2) / len(alike)
            places[item.id] = at, item.gain.value or 0
            axes.vlines(at, *item.gain.bounds, color=colour_of(item), linewidth=1)
            axes.plot(*places[item.id], "o", color=colour_of(item), markersize=5)
    _peers_lines(axes, items)
    odd = sorted((item for item in items if item.is_flagged), key=lambda item: "never worth taking" in item.verdicts)
    odd = sorted(odd[:MOST_NAMED], key=lambda item: places[item.id][1])
    (bottom, top) = axes.get_ylim()
    height = -1.0
    for number, item in enumerate(odd):
        wanted = (places[item.id][1] - bottom) / (top - bottom)
        height = min(max(wanted, height + 0.07), 1 - 0.07 * (len(odd) - number - 1))
        line = {"arrowstyle": "-", "color": MUTED, "linewidth": 0.5, "alpha": 0.6, "relpos": (0, 0.5)}
        name = short(item.name, 26)
        axes.annotate(name, places[item.id], (1.03, height), "data", "axes fraction", line, va="center", c=INK, size=9)
    axes.xaxis.set_major_locator(MaxNLocator(10, integer=all(cost % 1 == 0 for cost in costs), steps=[1, 2, 5, 10]))
    scale(axes.yaxis, unit)
    axes.grid(axis="y")
    axes.set(xlabel=short(labels[0], 50), ylabel=short(labels[1], 40))
    _legend(figure, axes, items)
    return figure


def _peers_lines(axes: Axes, items: Sequence[RatedItem]) -> None:
    """Draw what the peers gain in each group and camp, from its cheapest item to its dearest."""
    lines: dict[object, list[tuple[float, float]]] = {}
    for item in items:
        if item.peers:
            lines.setdefault((item.group, item.camp), []).append((item.cost or 0, item.peers.value or 0))
    for number, points in enumerate(lines.values()):
        axes.plot(*zip(min(points), max(points)), **DASHED, label="_" if number else "what its peers gain")


def _legend(figure: Figure, axes: Axes, items: Sequence[RatedItem]) -> None:
    for verdict, colour in COLOURS.items():
        if any(colour_of(item) == colour for item in items):
            axes.plot([], [], "s", color=colour, markersize=6, label=verdict)
    if axes.get_legend_handles_labels()[0]:
        figure.legend(loc="outside upper center", ncols=4, columnspacing=1, handletextpad=0.4, fontsize=9)
