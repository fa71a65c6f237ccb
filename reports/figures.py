"""matplotlib figures, in one look."""

import contextlib
import io
import textwrap
import warnings
from collections.abc import Iterator
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from experiments.result import Result
from reports.findings import Group
from reports.lengths import bars
from reports.numbers import share

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#000000")
INK, MUTED, NEUTRAL = "#1d2733", "#5b6776", "#9db4c9"
WIDTH = 4.8  # inches: the text is still readable when this fills a phone


@contextlib.contextmanager
def style() -> Iterator[None]:
    look: Any = {
        "font.size": 10,
        "text.color": INK,
        "text.parse_math": False,  # a name with dollar signs is still a name
        "axes.edgecolor": MUTED,
        "axes.labelcolor": MUTED,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "grid.color": "#e3e8ee",
        "xtick.color": MUTED,
        "ytick.color": INK,
        "svg.fonttype": "none",  # the browser sets the text, so any script shows
        "svg.hashsalt": "evenhand",
    }
    with mpl.rc_context({**mpl.rcParamsDefault, "backend": "svg", **look}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def canvas(height: float, width: float = WIDTH) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, figure.subplots()


@style()
def win_rates(group: Group, players: int) -> Figure:
    """A bar for each member, with its interval, against the fair share."""
    figure, axes = canvas(0.95 + 0.34 * len(group.rates))
    for place, rate in enumerate(group.rates.values()):
        if rate.value is not None and rate.low is not None and rate.high is not None:
            colour = PALETTE[place % len(PALETTE)] if group.kind == "strategy" else NEUTRAL
            axes.barh(place, rate.value, height=0.62, color=colour)
            reach = [[max(0, rate.value - rate.low)], [max(0, rate.high - rate.value)]]
            axes.errorbar(rate.value, place, xerr=reach, color=INK, capsize=3, linewidth=1.2)
    names = [f"Seat {name}" if group.kind == "seat" else name for name in group.rates]
    axes.set_yticks(range(len(names)), [textwrap.fill(name, 20, max_lines=2, placeholder="…") for name in names])
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.set_xlim(0, min(1.02, 1.08 * max(1.2 / players, *(rate.high or 0 for rate in group.rates.values()))))
    if players > 1:
        axes.axvline(1 / players, color=INK, linestyle=(0, (4, 3)), linewidth=1)
        axes.text(1 / players, 1.02, "fair share", transform=axes.get_xaxis_transform(), ha="center", color=MUTED)
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    axes.set_xlabel("Win rate, with its 95% interval")
    return figure


@style()
def lengths(result: Result) -> Figure:
    figure, axes = canvas(2.6)
    drawn = bars(result.length_histogram, 50)
    centres = [drawn.first + drawn.step * bar + (drawn.step - 1) / 2 for bar in range(len(drawn.games))]
    axes.bar(centres, [games / result.finished for games in drawn.games], width=0.86 * drawn.step, color=NEUTRAL)
    if (mean := result.estimates["length.mean"].value) is not None and mean <= drawn.last:
        axes.axvline(mean, color=INK, linestyle=(0, (4, 3)), linewidth=1)
        axes.text(mean, 1.02, "mean", transform=axes.get_xaxis_transform(), ha="center", color=MUTED)
    axes.set_xlim(drawn.first - 1.5 * drawn.step, drawn.last + 1.5 * drawn.step)
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0 if max(drawn.games) > 0.05 * result.finished else 1))
    axes.grid(axis="y")
    tail = f" ({share(drawn.beyond, result.finished)} go past {drawn.last})" if drawn.beyond else ""
    axes.set_xlabel(f"Rounds{tail}")
    axes.set_ylabel("Finished games")
    return figure


@style()
def svg(figure: Figure) -> bytes:
    drawing = io.BytesIO()
    figure.savefig(drawing, format="svg", metadata={"Date": None, "Creator": None})
    return drawing.getvalue()
