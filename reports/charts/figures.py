"""matplotlib figures, in one look."""

import contextlib
import io
import math
import textwrap
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from evenhand.experiments.results.simulation import Simulation
from evenhand.reports.charts import fonts
from evenhand.reports.charts.lengths import bars
from evenhand.simcore.digits import share
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.wording import printable

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#8C7B00", "#000000")
INK = "#1d2733"
MUTED = "#5b6776"
NEUTRAL = "#9db4c9"
WIDTH = 4.8  # inches: the text is still readable when this fills a phone
DASHED: Any = {"color": INK, "linestyle": (0, (4, 3)), "linewidth": 1}

Mark = tuple[float, str]  # a reference line, and its name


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
        "legend.frameon": False,
        "xtick.color": MUTED,
        "ytick.color": INK,
        "svg.fonttype": "none",  # the browser sets the text, so any script shows
        "svg.hashsalt": "evenhand",
    }
    defaults: Any = {name: value for name, value in mpl.rcParamsDefault.items() if name != "backend"}
    with mpl.rc_context(defaults | look), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def canvas(height: float, width: float = WIDTH) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, figure.subplots()


def colours_of(names: Iterable[str]) -> dict[str, str]:
    return {name: PALETTE[place % len(PALETTE)] for place, name in enumerate(dict.fromkeys(names))}


@style()
def estimates(
    rows: Mapping[str, Estimate],
    label: str,
    mark: Mark | None = None,
    colours: Mapping[str, str] | None = None,
    unit: str = "%",
    as_bars: bool = True,
) -> Figure:
    """Draw a bar or a dot for each, with any interval."""
    figure, axes = _rows(list(rows), label, unit)
    for place, (name, one) in enumerate(rows.items()):
        if one.value is not None:
            if one.margin < math.inf:
                reach = [[max(0, one.value - one.bounds[0])], [max(0, one.bounds[1] - one.value)]]
                axes.errorbar(one.value, place, xerr=reach, color=INK, capsize=3, linewidth=1.2)
            if as_bars:
                axes.barh(place, one.value, height=0.62, color=(colours or {}).get(name, NEUTRAL))
            else:
                axes.plot(one.value, place, "o", color=(colours or {}).get(name, PALETTE[0]), markersize=5, zorder=3)
    _mark(axes, mark)
    return figure


@style()
def spreads(rows: Mapping[str, Sequence[float]], label: str, mark: Mark, unit: str) -> Figure:
    """Draw a dot for each value of each row, over a bar from the least to the greatest."""
    figure, axes = _rows(list(rows), label, unit)
    for place, values in enumerate(rows.values()):
        if values:
            axes.plot([min(values), max(values)], [place] * 2, color="#dbe5ee", linewidth=9, solid_capstyle="round")
            axes.plot(values, [place] * len(values), "o", color=PALETTE[min(place, 1)], markersize=4, alpha=0.7)
    _mark(axes, mark)
    return figure


@style()
def lines(
    series: Mapping[str, Sequence[Estimate]],
    steps: Sequence[float] | Sequence[str],
    labels: tuple[str, str],
    unit: str,
    fair: Sequence[float] | None = None,
    colours: Mapping[str, str] | None = None,
) -> Figure:
    """Draw a line for each series, in a band of its intervals. Steps that are words get dots and no line."""
    figure, axes = canvas(2.9 + 0.22 * (math.ceil(len(series) / 3) if len(series) > 1 else 0))
    is_numeric = not any(isinstance(step, str) for step in steps)
    places = np.array(steps if is_numeric else range(len(steps)), float)
    order = places.argsort()
    handles = []
    colours = colours if colours and series.keys() <= colours.keys() else colours_of(series)
    for number, (name, row) in enumerate(series.items()):
        colour = colours[name]
        value, low, high = np.array([list(dict(one).values()) for one in row], float)[order].T
        look: Any = {
            "color": colour,
            "markersize": 3.5 if len(steps) <= 30 else 0,
            "marker": "os^D"[number // len(PALETTE) % 4],
        }
        if is_numeric and len(steps) > 1:
            axes.fill_between(places[order], low, high, color=colour, alpha=0.2, linewidth=0)
            handles += axes.plot(places[order], value, **look)
        else:
            beside = places + 0.5 * (number - (len(series) - 1) / 2) / len(series)
            axes.vlines(beside, low, high, color=colour)
            handles += axes.plot(beside, value, linestyle="", **look | {"markersize": 6})
    if fair is not None and is_numeric:
        handles += axes.plot(places[order], np.array(fair)[order], **DASHED)
    elif fair is not None:
        handles += [axes.plot([at - 0.4, at + 0.4], [level] * 2, **DASHED)[0] for at, level in zip(places, fair)][:1]
    if is_numeric:
        axes.xaxis.set_major_locator(MaxNLocator(8, integer=all(places % 1 == 0), steps=[1, 2, 5, 10]))
    else:
        _name_ticks(axes.xaxis, [str(step) for step in steps])
        axes.set_xlim(-0.5, len(steps) - 0.5)
    names = [*map(short, series), *(["fair share"] if fair is not None else [])]
    if len(names) > 1:
        figure.legend(handles, names, loc="outside upper center", ncols=2 if max(map(len, names)) > 14 else 3)
    scale(axes.yaxis, unit)
    axes.grid(axis="y")
    axes.set(xlabel=short(labels[0], 50), ylabel=short(labels[1], 30))
    return figure


@style()
def heatmap(
    cells: Mapping[str, Mapping[str, float | None]], labels: tuple[str, str], unit: str, even: float | None = None
) -> Figure:
    """Draw values by row and column. With a value that counts as `even`, the colours diverge from it."""
    columns = list(dict.fromkeys(column for row in cells.values() for column in row))
    values = np.array([[row.get(column) for column in columns] for row in cells.values()], float)
    figure, axes = canvas(1.7 + min(4.5, 0.36 * len(cells)))
    known = values[~np.isnan(values)] if not np.isnan(values).all() else np.zeros(1)
    reach = float(abs(known - (even or 0)).max()) or 1
    limits: Any = {"cmap": "Blues"} if even is None else {"cmap": "PuOr", "vmin": even - reach, "vmax": even + reach}
    image = axes.pcolormesh(values, edgecolors="white", linewidth=1 if values.size < 400 else 0, **limits)
    if len(columns) <= 9 and len(cells) <= 14:
        spread = np.ptp(known) * (100 if unit else 1)
        decimals = 0 if spread > 15 else 1 if unit or spread > 1.5 else 2
        for (row, column), value in np.ndenumerate(values):
            if not math.isnan(value):
                is_dark = sum(image.to_rgba(np.array([value]))[0][:3]) < 1.7
                words = f"{value * (100 if unit else 1):.{decimals}f}"
                axes.text(column + 0.5, row + 0.5, words, ha="center", va="center", color="white" if is_dark else INK)
    else:
        scale(figure.colorbar(image).ax.yaxis, unit)
    _name_ticks(axes.xaxis, columns, 0.5)
    _name_ticks(axes.yaxis, list(cells), 0.5)
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.set(xlabel=short(labels[0], 40), ylabel=short(labels[1], 24))
    return figure


@style()
def lengths(result: Simulation) -> Figure:
    figure, axes = canvas(2.6)
    drawn = bars(result.length_histogram, 50)
    centres = [drawn.first + drawn.step * bar + (drawn.step - 1) / 2 for bar in range(len(drawn.games))]
    axes.bar(centres, [games / result.finished for games in drawn.games], width=0.86 * drawn.step, color=NEUTRAL)
    if (mean := result.estimates["length.mean"].value) is not None and mean <= drawn.last:
        _mark(axes, (mean, "mean"))
    axes.set_xlim(drawn.first - 1.5 * drawn.step, drawn.last + 1.5 * drawn.step)
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]))
    scale(axes.yaxis, "%")
    axes.grid(axis="y")
    tail = f" ({share(drawn.beyond, result.finished)} go past {drawn.last})" if drawn.beyond else ""
    axes.set(xlabel=f"Rounds{tail}", ylabel="Finished games")
    return figure


@style()
def titled(figure: Figure, title: str) -> Figure:
    """Add a title, for a figure that has no page around it."""
    lines = textwrap.wrap(title, int(12.5 * figure.get_figwidth()), max_lines=4, placeholder="…")
    figure.set_figheight(figure.get_figheight() + 0.17 * len(lines) + 0.1)
    figure.supxlabel("\n".join(lines), fontsize=9, color=MUTED)
    return figure


@style()
def drawn(figure: Figure, kind: str) -> bytes:
    """Return the figure as "svg" or "png"."""
    fonts.fit(figure)
    file = io.BytesIO()
    signed = {"Date": None, "Creator": None} if kind == "svg" else {"Software": "Evenhand"}
    figure.savefig(file, format=kind, dpi=200, metadata=signed)
    return file.getvalue()


def _rows(names: Sequence[str], label: str, unit: str) -> tuple[Figure, Axes]:
    shown = [short(name) for name in names]
    figure, axes = canvas(0.95 + (0.38 if any("\n" in name for name in shown) else 0.3) * len(names))
    axes.set_yticks(range(len(names)), shown)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    scale(axes.xaxis, unit)
    axes.set_xlabel(short(label, 38))
    return figure, axes


def _mark(axes: Axes, mark: Mark | None) -> None:
    if mark:
        axes.axvline(mark[0], **DASHED)
        axes.annotate(mark[1], (mark[0], 1), (0, 3), axes.get_xaxis_transform(), "offset points", ha="center", c=MUTED)


def scale(axis: Axis, unit: str) -> None:
    """Label an axis in a unit: "%" for a rate, "points" for a difference of rates, or nothing."""
    axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    factor = 100 if unit else 1
    sign = "%" if unit == "%" else ""
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{round(value * factor, 9):z,g}{sign}"))


def _name_ticks(axis: Axis, names: Sequence[str], shift: float = 0) -> None:
    every = math.ceil(len(names) / 14)
    is_across = axis.axis_name == "x"  # type: ignore[attr-defined]
    shown = [short(name) for name in names[::every]]
    is_tight = is_across and len(shown) * (1 + max(map(len, shown))) > 36
    slant: Any = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if is_tight else {}
    axis.set_ticks(np.arange(len(names))[::every] + shift, shown, **slant)


def short(name: str, width: int = 22) -> str:
    return textwrap.fill(printable(name), width, max_lines=2, placeholder="…")
