"""This module renders a view as one HTML file that needs no network."""

import base64
from pathlib import Path

import jinja2
import pandas as pd

from evenhand.experiments.report.verdict import LEFT_OUT
from evenhand.reports.charts import figures
from evenhand.reports.text import findings
from evenhand.reports.views.view import Chart, View
from evenhand.simcore.ownership import BLANK_SEAL
from evenhand.simcore.wording import printable

_PAGES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    finalize=lambda value: printable(value) if type(value) is str else value,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def page(view: View, version: str) -> str:
    """Return the page, with a blank seal."""
    tables = view.subject.setup.tables
    return _PAGES.get_template("report.html").render(
        seal=BLANK_SEAL,
        view=view,
        left_out=LEFT_OUT,
        version=version,
        headline=findings.headline(view.subject, view.varies),
        about_players=findings.about_players(view.subject.setup),
        embedded=_embedded,
        is_wide=_is_wide,
        changed_tables={name: pd.DataFrame(rows).set_index(next(iter(rows[0]))) for name, rows in tables.items()},
    )


def fragment(view: View) -> str:
    """Return the HTML that a notebook shows."""
    table = next(iter(view.frames.values())).to_html(index=False, max_rows=40, border=0)
    headline = findings.headline(view.subject, view.varies)
    return _PAGES.get_template("notebook.html").render(view=view, headline=headline, table=table, findings=findings)


def _is_wide(frame: pd.DataFrame) -> bool:
    """Say whether a table needs more than half the page."""
    widths = [max([6, *map(len, [*str(name).split(), *map(str, cells)])]) + 2 for name, cells in frame.items()]
    return min(24, max([6, *(len(str(name)) for name in frame.index)])) + sum(widths) > 56


def _embedded(chart: Chart) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(figures.drawn(chart.draw(), "svg")).decode()
