"""The measured part of docs/performance.md, and its chart."""

import importlib.metadata
import platform
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import joblib
import llvmlite.binding as llvm

from benchmarks.baselines import C_FLAGS
from benchmarks.games import Speed
from benchmarks.measures import Measure
from evenhand.reports.charts import figures

DOCS = Path(__file__).parents[1] / "docs"
START, END = "<!-- The benchmark writes from here -->", "<!-- to here. -->"


def shown(rows: Iterable[Any]) -> list[Any]:
    """Print each row as it is measured."""
    kept = []
    for row in rows:
        print(_line(_cells(row) if isinstance(row, Measure) else row), flush=True)
        kept.append(row)
    return kept


def write(speeds: Sequence[Speed], measures: Sequence[Measure]) -> None:
    versions = ", ".join(f"{name} {importlib.metadata.version(name)}" for name in ("numba", "open_spiel", "pgx", "jax"))
    parts = [
        f"{_machine()}, Python {platform.python_version()}, {versions}, C at {' '.join(C_FLAGS)}.",
        "![How many times as fast Evenhand plays as each baseline, from the table below](images/performance.png)",
        _table(["Measure, on one core unless said", "Measured", "Target", "Met"], map(_cells, measures)),
        _table(["Game", "Players", "Games a second, one core", "A move", "First compile", "Warm start"], speeds),
    ]
    page = DOCS / "performance.md"
    text = page.read_text(encoding="utf-8")
    page.write_text("\n\n".join([text.split(START)[0] + START, *parts, END + text.split(END)[1]]), encoding="utf-8")
    (DOCS / "images" / "performance.png").write_bytes(_chart([one for one in measures if one.charted]))


def write_strength(measures: Sequence[Measure]) -> None:
    """Each replaces the row of its name, or is added."""
    page = DOCS / "strength.md"
    before, rest = page.read_text(encoding="utf-8").split(START)
    table, after = rest.split(END)
    old = [line.strip("| ").split(" | ") for line in table.splitlines() if line.startswith("|")][2:]
    rows = {cells[0]: [*cells, "", ""][:4] for cells in [*old, *map(_cells, measures)]}
    parts = [
        before + START,
        _machine() + ".",
        _table(["Trial", "Measured", "Target", "Met"], rows.values()),
        END + after,
    ]
    page.write_text("\n\n".join(parts), encoding="utf-8")


def _machine() -> str:
    return f"{joblib.cpu_count()} cores ({llvm.get_host_cpu_name()}), {platform.system()}"


def _cells(measure: Measure) -> list[str]:
    value = f"{float(f'{measure.value:.3g}'):,g} {measure.unit}".replace(" %", "%")
    cells = [measure.name, f"{value} ({measure.detail})" if measure.detail else value]
    if measure.doubt:
        return [*cells, f"{measure.least:g} or more", f"**can't tell**: {measure.doubt}"]
    if measure.least is not None:
        return [*cells, f"{measure.least:g} or more", "yes" if measure.value >= measure.least else "**no**"]
    if measure.most is not None:
        return [*cells, f"at most {measure.most:g}", "yes" if measure.value <= measure.most else "**no**"]
    return [*cells, "", ""]


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _table(headings: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    return "\n".join(map(_line, [headings, ["---"] * len(headings), *rows]))


@figures.style()
def _chart(measures: Sequence[Measure]) -> bytes:
    figure, axes = figures.canvas(1.0 + 0.3 * len(measures), 6.5)
    names, values = [one.charted for one in measures], [one.value for one in measures]
    axes.barh(names, values, height=0.62, color=figures.NEUTRAL)
    for row, value in enumerate(values):
        axes.text(0.1, row, f"{float(f'{value:.2g}'):,g}×", va="center")
    axes.plot([one.least or 1 for one in measures], names, "|", color=figures.INK, markersize=14, label="target")
    axes.set(xlabel="Times as fast as the baseline")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.invert_yaxis()
    axes.legend(loc="best")
    return figures.drawn(figure, "png")
