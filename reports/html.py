"""A result as one HTML file that needs no network."""

import base64
from collections.abc import Mapping
from pathlib import Path

import jinja2
import pandas as pd
from matplotlib.figure import Figure

from experiments.result import Result
from reports import figures, findings, maps
from reports.numbers import Digits, share
from reports.saving import GENERATOR
from simcore.errors import listing
from simcore.estimates import Estimate

_PAGES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def page(result: Result) -> str:
    groups = [
        {
            "group": group,
            "figure": _embedded(figures.win_rates(group, result.setup.players)),
            "table": _table(group.rates, group.word.capitalize(), "Wins"),
        }
        for group in (findings.groups(result) if result.finished else ())
    ]
    return _PAGES.get_template("report.html").render(
        generator=GENERATOR,
        result=result,
        headline=findings.headline(result),
        line_up=findings.line_up(result),
        findings=findings.findings(result),
        completion=findings.completion(result),
        groups=groups,
        length_figure=_embedded(figures.lengths(result)) if result.finished else None,
        length_table=_lengths(result),
        outcome_table=_outcomes(result),
        metric_table=_metrics(result),
        item_table=_items(result),
        board_figure=_embedded(maps.board(result.map.board)) if result.map else None,
        count_maps=_count_maps(result),
        changed_tables={
            name: pd.DataFrame(rows).set_index(next(iter(rows[0]))) for name, rows in result.setup.tables.items()
        },
    )


def _embedded(figure: Figure) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(figures.svg(figure)).decode()


def _count_maps(result: Result) -> list[dict[str, str]]:
    if not result.map:
        return []
    board = result.map.board
    return [
        {
            "about": count.about,
            "figure": _embedded(maps.counts(board, count.totals)),
            "most": listing(
                f"{board.places[place].name} ({share(count.totals[place], sum(count.totals))})"
                for place in maps.busiest(count.totals)
            ),
        }
        for count in result.map.counts.values()
        if any(count.totals)
    ]


def _table(
    estimates: Mapping[str, Estimate], of: str, heading: str, rates: bool = True, align: bool = True
) -> pd.DataFrame:
    """Values and intervals as text. Unless they `align`, each row has the digits of its own interval."""
    rows = {}
    for name, estimate in estimates.items():
        digits = Digits.of(estimates.values() if align else [estimate], rates)
        rows[name] = digits.value(estimate), digits.interval(estimate)
    return pd.DataFrame.from_dict(rows, orient="index", columns=[heading, "95% interval"]).rename_axis(of)


def _named(result: Result, kind: str, suffix: str = "") -> dict[str, Estimate]:
    names = result.legend.names.items()
    keys = {text: key + suffix for key, text in names if key.startswith(f"{kind}.")}
    return {text: result.estimates.get(key, Estimate()) for text, key in keys.items()}


def _lengths(result: Result) -> pd.DataFrame:
    words = {"p5": "5th percentile", "p50": "median", "p95": "95th percentile"}
    percentiles = {text: result.estimates[f"length.{name}"] for name, text in words.items()}
    whole = Digits(0, rates=False)
    table = _table({"mean": result.estimates["length.mean"]}, "Finished games", "Rounds", rates=False)
    for text, estimate in percentiles.items():
        table.loc[text] = [whole.value(estimate), whole.interval(estimate)]
    return table


def _outcomes(result: Result) -> pd.DataFrame:
    words = {"shared_win": "shared win", "no_winner": "no winner", "unfinished": "unfinished"}
    endings = _named(result, "ending")
    outcomes = (endings if len(endings) > 1 else {}) | {text: result.estimates[name] for name, text in words.items()}
    return _table(outcomes, "Outcome", "Games")


def _metrics(result: Result) -> pd.DataFrame:
    metrics = {
        text + ", per player" * (f"seat.1.{key.split('.')[1]}" in result.estimates): result.estimates.get(
            key, Estimate()
        )
        for key, text in result.legend.names.items()
        if key.startswith("metric.")
    }
    return _table(metrics, "Measure", "Mean", rates=False, align=False)


def _items(result: Result) -> pd.DataFrame:
    held = _table(_named(result, "item", ".rate"), "Item", "Players with it")
    return pd.concat([held, _table(_named(result, "item", ".win_rate"), "Item", "Their wins")], axis=1)
