"""A sweep: a table, and lines with bands for one key or heatmaps for two."""

import re
from collections.abc import Sequence
from functools import partial

from evenhand.experiments.judging.phrases import unfinished_share
from evenhand.experiments.judging.repeats import how_to_vary, repeated
from evenhand.experiments.judging.trends import are_apart, could_all_be
from evenhand.experiments.results.documents import unfinished_in
from evenhand.experiments.results.rates import is_joint
from evenhand.experiments.sweep import GridCell, Sweep
from evenhand.reports.charts import figures
from evenhand.reports.text import findings, tables
from evenhand.reports.text.findings import Finding
from evenhand.reports.text.naming import label
from evenhand.reports.views.view import Chart, Section, View
from evenhand.simcore.digits import Digits
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.stats.keys import key_of, members_of
from evenhand.simcore.wording import counted, sentence

MOST_CHARTS = 12


def view(sweep: Sweep) -> View:
    metrics = sweep.shown or _usual(sweep)
    games = sum(cell.games for cell in sweep.cells)
    intro = f"{counted(len(sweep.cells), 'setup')} and {counted(games, 'game')}, on the same luck. "
    intro += (
        findings.line_up(sweep)
        if all(key != "players" and not key.startswith("strategy.") for key in sweep.keys)
        else ""
    )
    names = {metric: label(metric, sweep.metadata) for metric in metrics}
    rows = {", ".join(cell.values.values()): {names[m]: _of(cell, m) for m in metrics} for cell in sweep.cells}
    table = tables.with_margins(
        rows, ", ".join(sweep.keys), {names[metric]: key_of(metric).is_rate for metric in metrics}
    )
    charts = _lines(sweep) if len(sweep.keys) == 1 else [_heatmap(sweep, metric) for metric in metrics]
    if len({cell.players for cell in sweep.cells}) > 1 and any(_has_share(sweep, metric) for metric in metrics):
        table.insert(0, "Fair share", [f"{1 / cell.players:.1%}" for cell in sweep.cells])
    section = Section("sweep", f"By {' and '.join(sweep.keys)}", charts=charts[:MOST_CHARTS], tables=[table])
    values = ({key: _typed(value, sweep.keys[key]) for key, value in cell.values.items()} for cell in sweep.cells)
    keyed = (
        ({"games": cell.games, **keys, "metric": name}, estimate)
        for cell, keys in zip(sweep.cells, values)
        for name, estimate in cell.estimates.items()
    )
    found = [finding for metric in metrics[:6] for finding in _extremes(sweep, metric)]
    if any(cell.distinct_games for cell in sweep.cells):
        table["Different games"] = [str(cell.distinct_games or "") for cell in sweep.cells]
    found = [*_repeats(sweep), *_unfinished(sweep), *found]
    return View(
        "Sweep", sweep, intro, found, [section], {"cells": tables.tidy(keyed)}, sweep.command, varies=[*sweep.keys]
    )


def _repeats(sweep: Sweep) -> list[Finding]:
    counts = [cell.distinct_games for cell in sweep.cells if cell.distinct_games]
    if not counts:
        return []
    text = (
        f"Nothing is left to chance in {len(counts):,} of {counted(len(sweep.cells), 'setup')}: each is "
        f"{'' if len(set(counts)) == 1 else 'at most '}{repeated(max(counts))}. Repeats are no sample, and have no "
        f"intervals. {how_to_vary(sweep.metadata, sweep.setup.strategies)}"
    )
    return [Finding(text, "sweep", 0)]


def _unfinished(sweep: Sweep) -> list[Finding]:
    worst = max(sweep.cells, key=lambda cell: _of(cell, "unfinished").value or 0)
    most = f", and {unfinished_share(_of(worst, 'unfinished'))} at {_where(worst)}"
    return findings.unfinished({"all games": unfinished_in(sweep.cells)}, "sweep", most)


def _usual(sweep: Sweep) -> list[str]:
    metadata = sweep.metadata
    labels = sweep.setup.labels
    counts = {cell.players for cell in sweep.cells}
    objective = metadata.objective
    strategies = [objective.metric_for("strategy", name) for name in labels] if len(labels) > 1 else []
    teams = [objective.metric_for("team", name) for name in metadata.named("team")]
    others = [name for name in ("faction_gap", "draw", "unfinished") if name not in objective.side_issues]
    if _is_joint(sweep):
        balance = [objective.joint_metric]
    elif "seat_gap" in objective.side_issues:
        balance = strategies + (teams or [objective.metric_for("seat", str(seat + 1)) for seat in range(max(counts))])
    else:
        balance = strategies + (teams or ["seat.1.win_rate" if max(counts) <= 2 else "seat_gap"])
    balance = [name for name in balance if any(_of(cell, name).value is not None for cell in sweep.cells)]
    others = [name for name in others if any(_of(cell, name).value for cell in sweep.cells)]
    return [*balance, *others, "length.mean"]


def _is_joint(sweep: Sweep) -> bool:
    return all(is_joint(cell.estimates) for cell in sweep.cells)


def _of(cell: GridCell, metric: str) -> Estimate:
    return cell.estimates.get(metric, Estimate())


def _where(cell: GridCell) -> str:
    return ", ".join(f"{key}={value}" for key, value in cell.values.items())


def _typed(value: str, among: Sequence[str]) -> float | str:
    if all(re.fullmatch(r"[+-]?[0-9]*\.?[0-9]+", other) for other in among):
        return float(value) if any("." in other for other in among) else int(value)
    return value


def _extremes(sweep: Sweep, metric: str) -> list[Finding]:
    known = [cell for cell in sweep.cells if _of(cell, metric).value is not None]
    if len(known) < 2:
        return []
    if _has_share(sweep, metric) and len({cell.players for cell in known}) > 1:
        return [_against_fair_shares(sweep, metric, known)]
    lowest, *_, highest = sorted(known, key=lambda cell: _of(cell, metric).value or 0)
    low = _of(lowest, metric)
    high = _of(highest, metric)
    name = sentence(label(metric, sweep.metadata))
    digits = Digits.of([low, high], key_of(metric).is_rate, most=2)
    are_repeats = lowest.distinct_games or highest.distinct_games
    if low.value == high.value if are_repeats else not are_apart(low, high, len(known)):
        return [Finding(f"{name}: no clear change, from {digits.value(low)} to {digits.value(high)}.", "sweep", 0)]
    at = [_where(cell) for cell in (lowest, highest)]
    return [Finding(f"{name}: from {digits.value(low)} at {at[0]} to {digits.value(high)} at {at[1]}.", "sweep", 0)]


def _has_share(sweep: Sweep, metric: str) -> bool:
    """Return whether a metric's fair share is 1 over the number of players."""
    key = key_of(metric)
    return key.is_main_rate and key.kind != "team" and not _is_joint(sweep)


def _against_fair_shares(sweep: Sweep, metric: str, cells: Sequence[GridCell]) -> Finding:
    """Set a win rate against its fair shares, as any win rate falls when players are added."""
    name = sentence(label(metric, sweep.metadata))
    rates = [_of(cell, metric) for cell in cells]
    edges = [((rate.value or 0) - 1 / cell.players, cell, rate) for cell, rate in zip(cells, rates)]
    digits = Digits.of(rates, most=1)
    if not any(cell.distinct_games for cell in cells) and could_all_be(rates, [1 / cell.players for cell in cells]):
        return Finding(f"{name}: not clearly more or less than a fair share, at any number of players.", "sweep", 0)
    lowest, *_, highest = sorted(edges, key=lambda edge: edge[0])
    ends = [
        f"{digits.bare(abs(edge))} points {'over' if edge >= 0 else 'under'} a fair share at "
        f"{_where(cell)} "
        f"({digits.value(rate)} against {digits.bare(1 / cell.players)}%)"
        for edge, cell, rate in (lowest, highest)
    ]
    return Finding(f"{name}: from {ends[0]} to {ends[1]}.", "sweep", 0)


def _lines(sweep: Sweep) -> list[Chart]:
    ((key, values),) = sweep.keys.items()
    steps: list[float] | list[str] = [_typed(value, values) for value in values]  # type: ignore[assignment]
    every = dict.fromkeys(name for cell in sweep.cells for name, one in cell.estimates.items() if one.value is not None)
    metadata = sweep.metadata
    objective = metadata.objective
    words = {"team": "team", "strategy": "strategy", "faction": metadata.faction_word, "seat": "seat"}
    compared = [] if _is_joint(sweep) and not sweep.shown else sweep.shown or every
    rates = {kind: list(members_of(compared, kind, objective.measure).values()) for kind in words}
    groups = {f"{objective.quantity} by {words[kind]}": names for kind, names in rates.items() if len(names) > 1}
    alone = sweep.shown or [m for m in _usual(sweep) if m in every and not key_of(m).is_gap]
    groups |= {label(m, sweep.metadata): [m] for m in alone if all(m not in names for names in groups.values())}
    charts = []
    for number, (title, metrics) in enumerate(groups.items(), 1):
        names = [
            re.sub(f"( wins?|: {re.escape(objective.quantity)})$", "", label(metric, metadata)) for metric in metrics
        ]
        series = {name: [_of(cell, metric) for cell in sweep.cells] for name, metric in zip(names, metrics)}
        has_share = _has_share(sweep, metrics[0]) and sweep.setup.players > 1
        fair = [1 / cell.players for cell in sweep.cells] if has_share else None
        draw = partial(
            figures.lines, series, steps, (key, sentence(title)), "%" if key_of(metrics[0]).is_rate else "", fair
        )
        charts.append(Chart(f"sweep-{number}", f"Line chart of {title} against {key}, with 95% intervals.", draw))
    return charts


def _heatmap(sweep: Sweep, metric: str) -> Chart:
    (down, across) = sweep.keys
    title = label(metric, sweep.metadata)
    cells: dict[str, dict[str, float | None]] = {}
    for cell in sweep.cells:
        cells.setdefault(cell.values[down], {})[cell.values[across]] = _of(cell, metric).value
    draw = partial(figures.heatmap, cells, (across, down), "%" if key_of(metric).is_rate else "")
    caption = sentence(title) + (", in percent." if key_of(metric).is_rate else ".")
    return Chart(f"sweep-{metric}", f"Heatmap of {title}, by {down} and {across}.", draw, caption)
