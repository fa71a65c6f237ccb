"""The measured parts of the manual. Each lies between a comment that names it and the next `END`."""

import importlib.metadata
import platform
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import joblib
import llvmlite.binding as llvm

from benchmarks.baselines import C_FLAGS
from benchmarks.measures import Measure
from evenhand.reports.charts import figures

DOCS = Path(__file__).parents[1] / "docs"
END = "<!-- end -->"


def shown(rows: Iterable[Any]) -> list[Any]:
    """Print each row as it is measured."""
    kept = []
    for row in rows:
        print(_line(_cells(row) if isinstance(row, Measure) else row), flush=True)
        kept.append(row)
    return kept


def write(page: str, part: str, text: str) -> None:
    before, _, after = _split(page, part)
    (DOCS / page).write_text(f"{before}\n\n{text}\n\n{after}", encoding="utf-8")


def write_rows(page: str, part: str, heading: str, measures: Sequence[Measure]) -> None:
    """Each measure replaces the row of its name, or is added."""
    lines = _split(page, part)[1].splitlines()
    old = [line.strip("| ").split(" | ") for line in lines if line.startswith("|")][2:]
    rows = {cells[0]: cells for cells in [*old, *map(_cells, measures)]}
    write(page, part, table([heading, "Measured"], rows.values()))


def _split(page: str, part: str) -> tuple[str, str, str]:
    start = f"<!-- measured: {part} -->"
    before, rest = (DOCS / page).read_text(encoding="utf-8").split(start)
    inside, _, after = rest.partition(END)
    return before + start, inside, END + after


def machine() -> str:
    versions = ", ".join(f"{name} {importlib.metadata.version(name)}" for name in ("numba", "open_spiel", "pgx", "jax"))
    computer = f"{joblib.cpu_count()} cores ({llvm.get_host_cpu_name()}), {platform.system()}"
    return f"{computer}, Python {platform.python_version()}, {versions}, C at {' '.join(C_FLAGS)}."


def _cells(measure: Measure) -> list[str]:
    value = f"{float(f'{measure.value:.3g}'):,g} {measure.unit}".replace(" %", "%")
    return [measure.name, f"{value} ({measure.detail})" if measure.detail else value]


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def table(headings: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    return "\n".join(map(_line, [headings, ["---"] * len(headings), *rows]))


@figures.style()
def chart(measures: Sequence[Measure]) -> bytes:
    figure, axes = figures.canvas(1.0 + 0.3 * len(measures), 6.5)
    names, values = [one.charted for one in measures], [one.value for one in measures]
    axes.barh(names, values, height=0.62, color=figures.NEUTRAL)
    for row, value in enumerate(values):
        axes.text(value, row, f" {float(f'{value:.2g}'):,g}×", va="center")
    axes.set(xlabel="Times as fast as the baseline")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.invert_yaxis()
    return figures.drawn(figure, "png")
