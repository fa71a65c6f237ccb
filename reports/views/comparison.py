"""Each change against the baseline: the verdict, what moved, and what could have been missed."""

from collections.abc import Mapping
from functools import partial

import pandas as pd

from evenhand.experiments.compare import Candidate, Comparison
from evenhand.experiments.judging.groups import has_fixed_teams
from evenhand.experiments.judging.repeats import how_to_vary, repeated
from evenhand.experiments.results.simulation import Simulation
from evenhand.reports.charts import figures
from evenhand.reports.text import edits, findings, tables
from evenhand.reports.text.findings import Finding
from evenhand.reports.text.naming import label, owner
from evenhand.reports.views.view import Chart, Section, View
from evenhand.simcore.digits import Digits
from evenhand.simcore.stats.differences import Difference
from evenhand.simcore.stats.keys import key_of
from evenhand.simcore.wording import counted, listing, sentence

MOVED_ROWS = 12


def view(comparison: Comparison) -> View:
    base = comparison.baseline
    intro = f"{counted(base.games, 'game')} of each, on the same luck. {findings.line_up(base)}"
    named = list(enumerate(comparison.candidates if base.games else [], 1))
    found = [Finding(verdict(base, one), f"change-{number}", 0) for number, one in named]
    if base.games:
        found += cautions(base, {f"the games with {one.name}": one.result for _, one in named}, "change-1")
    sections = [section(base, one, f"change-{number}") for number, one in named]
    return View("Comparison", base, intro, found, sections, frames(comparison), comparison.command, base.partial)


def cautions(base: Simulation, others: Mapping[str, Simulation], section: str) -> list[Finding]:
    """Say whose games are unfinished, and whose repeat."""
    sides = {"the baseline's games": base, **others}
    found = findings.unfinished({name: one.estimates["unfinished"] for name, one in sides.items()}, section)
    repeating = {name: one.distinct_games for name, one in sides.items() if one.distinct_games}
    if repeating:
        counts = [f"{name} are {repeated(count)}" for name, count in repeating.items()]
        if len(repeating) == len(sides) and len(set(repeating.values())) == 1:
            counts = [f"each side is {repeated(max(repeating.values()))}"]
        advice = how_to_vary(base.metadata, base.setup.strategies)
        text = f"With nothing left to chance, {'; '.join(counts)}. Repeats are no sample, and have no intervals."
        found.append(Finding(f"{text} {advice}", section, 0))
    return found


def frames(comparison: Comparison) -> dict[str, pd.DataFrame]:
    results = {"baseline": comparison.baseline} | {one.name: one.result for one in comparison.candidates}
    differences = (row for one in comparison.candidates for row in tables.by_metric(one.differences, change=one.name))
    sides = (row for name, result in results.items() for row in tables.by_metric(result.estimates, change=name))
    return {"differences": tables.tidy(differences), "sides": tables.tidy(sides)}


def verdict(base: Simulation, candidate: Candidate) -> str:
    changes = candidate.differences
    metadata = candidate.result.metadata
    objective = metadata.objective
    if candidate.result.setup == base.setup:
        return f"{candidate.name}: changes nothing, so every difference is exactly 0."
    if base.distinct_games and candidate.result.distinct_games:
        return _between_repeats(base, candidate)
    same_table = candidate.result.setup.players == base.setup.players
    moved = [name for name in _by_size(base, changes) if _is_main(name, base) and changes[name].significant]
    moved = moved if same_table or base.is_joint else []  # they all move with the fair share
    parts = [_move(name, changes[name], base) for name in moved[:1]]
    gaps = ["faction_gap"] if base.is_joint or has_fixed_teams(metadata) else ["faction_gap", "seat_gap"]
    for name in gaps:
        if name in changes and changes[name].significant and name not in objective.side_issues:
            old, new = (Digits(1, True).bare(side.estimates[name].value or 0) for side in (base, candidate.result))
            parts.append(f"the {label(name, metadata)} goes from {old} to {new} points")
    if not parts:
        parts = [f"no {objective.mean_quantity if same_table else 'gap'} clearly moves"]
        if "seat_gap" in objective.side_issues and not same_table:
            parts = ["seats can't be compared between tables of different sizes"]
        parts = edits.untested(candidate) or parts
    if "draw" in changes and changes["draw"].significant and "draw" not in objective.side_issues:
        parts.append(f"the share of draws {_said(changes['draw'], 'rises', 'falls')} points")
    if (length := changes["length.mean"]).significant:
        rounds = Digits.of([length], rates=False).bare(abs(length.value or 0))
        parts.append(f"games are {rounds} rounds {'longer' if (length.value or 0) > 0 else 'shorter'}")
    if changes["unfinished"].significant:
        parts.append(f"the share of unfinished games {_said(changes['unfinished'], 'rises', 'falls')} points")
    said = edits.about_items(candidate)
    results = f"{'; '.join(parts)}."
    return " ".join(
        [f"{candidate.name}:", *said, sentence(results) if said else results, *edits.about_players(candidate)]
    )


def _between_repeats(base: Simulation, candidate: Candidate) -> str:
    changes = candidate.differences
    differing = [name for name in _by_size(base, changes) if changes[name].value]
    shown = [name for name in differing if _is_main(name, base)][:1]
    shown += [name for name in ("length.mean", "unfinished") if name in differing]
    parts = []
    for name in shown:
        sides = base.estimates[name], candidate.result.estimates[name]
        digits = Digits.of(sides, key_of(name).is_rate)
        parts.append(f"{label(name, candidate.result.metadata)} from {' to '.join(map(digits.value, sides))}")
    what = listing(parts) if parts else "the results and the length stay the same"
    return f"{candidate.name}: can't tell from repeats. In these games, {what}."


def section(base: Simulation, candidate: Candidate, name: str) -> Section:
    if candidate.result.setup == base.setup:
        return Section(name, candidate.name, ["These are the very same games as the baseline's."])
    changes = candidate.differences
    metadata = candidate.result.metadata
    ranked = [metric for metric in _by_size(base, changes) if _is_headline(metric, base)]
    are_repeats = bool(base.distinct_games and candidate.result.distinct_games)
    differing = {name for name, one in changes.items() if one.significant or (are_repeats and one.value)}
    moved = [metric for metric in ranked if metric in differing]
    still = [metric for metric in ranked if metric not in differing]
    rows = {}
    for metric in moved[:MOVED_ROWS]:
        digits = Digits.of([changes[metric]], key_of(metric).is_rate, least=1)
        change = changes[metric]
        sides = {"Baseline": base.estimates[metric], "Changed": candidate.result.estimates[metric]}
        rows[label(metric, metadata)] = {side: digits.value(estimate) for side, estimate in sides.items()} | {
            "Difference": ("+" if (change.value or 0) > 0 else "") + digits.bare(change.value or 0),
            "Interval": digits.interval(change),
        }
    others = len(differing) - len(rows)
    text = [
        *_missed(base, changes, still),
        *([f"{counted(others, 'more metric')} moved: see --json or --out."] if others else []),
    ]
    if (players := candidate.result.setup.players) != base.setup.players and metadata.fair_share(players):
        text.append(f"A fair share goes from {1 / base.setup.players:.1%} to {1 / players:.1%}.")
    if candidate.result.assumptions != base.assumptions:
        text.append(f"With this change, what is assumed: {listing(candidate.result.assumptions)}.")
    rates = {
        label(metric, metadata): change
        for metric, change in changes.items()
        if _is_main(metric, base) and metric in ranked
    }
    rates = {words: change for words, change in rates.items() if change.value is not None}
    unit = metadata.objective.gain_unit
    axis = f"Change in {metadata.objective.quantity}" + (f", in {unit}" if unit else "")
    draw = partial(figures.estimates, rates, axis, (0, "baseline"), unit=unit, as_bars=False)
    basis = "in games that repeat" if are_repeats else "and its interval"
    chart = Chart(name, f"{axis}, with {candidate.name}, {basis}.", draw)
    shown = [*edits.tables_of(candidate), *([tables.text(rows, "What moved")] if rows else [])]
    return Section(name, candidate.name, [*text, *edits.notes(candidate)], [chart], shown)


def _missed(base: Simulation, changes: Mapping[str, Difference], still: list[str]) -> list[str]:
    def reach(metrics: list[str], rates: bool) -> str:
        widest = max((changes[metric] for metric in metrics), key=lambda change: max(map(abs, change.bounds)))
        return Digits.of([widest], rates).up(max(map(abs, widest.bounds)))

    sure = [metric for metric in still if 0 < changes[metric].margin < 1e9]
    rates = [metric for metric in sure if _is_main(metric, base)]
    parts = []
    if rates and not base.metadata.objective.is_rate:
        parts.append(
            f"{counted(len(rates), 'mean')} of {base.metadata.objective.quantity}, by up to {reach(rates, False)}"
        )
    elif rates:
        parts.append(f"{counted(len(rates), 'win rate')}, by up to {reach(rates, True)} points")
    if gaps := [metric for metric in sure if key_of(metric).is_gap]:
        parts.append(f"{counted(len(gaps), 'gap')}, by up to {reach(gaps, True)} points")
    if "length.mean" in sure:
        parts.append(f"the mean length, by up to {reach(['length.mean'], False)} rounds")
    if "unfinished" in sure:
        parts.append(f"unfinished games, by up to {reach(['unfinished'], True)} points")
    return [sentence(f"no change was seen, but one could have been missed, in: {'; '.join(parts)}.")] if parts else []


def _is_main(metric: str, base: Simulation) -> bool:
    """Return whether a metric says how well someone does, by what the players play for."""
    key = key_of(metric)
    if base.is_joint:
        return metric == base.metadata.objective.joint_metric
    if key.kind == "strategy" and len(base.setup.labels) == 1 and not key.is_rate:
        return False
    return key.measure == base.metadata.objective.measure and key.kind in ("seat", "strategy", "faction", "team")


def _move(metric: str, change: Difference, base: Simulation) -> str:
    metadata = base.metadata
    if not key_of(metric).is_rate:
        whose = "the table" if base.is_joint else owner(metric, metadata)
        return f"for {whose}, the mean of {metadata.objective.quantity} {_said(change, 'rises', 'falls', rates=False)}"
    if base.is_joint:
        return f"the win rate {_said(change, 'rises', 'falls')} points"
    whose = owner(metric, metadata)
    return f"{whose} {_said(change, *(('gain', 'lose') if whose.startswith('seats ') else ('gains', 'loses')))} points"


def _is_headline(metric: str, base: Simulation) -> bool:
    kind = key_of(metric).kind
    if kind == "strategy" and len(base.setup.labels) == 1:
        return False
    if base.is_joint and metric == "shared_win":  # it is the win rate again
        return False
    if key_of(metric).is_gap and (
        metric in base.metadata.objective.side_issues or (base.is_joint and metric == "seat_gap")
    ):
        return False
    return (
        _is_main(metric, base)
        or kind not in ("seat", "strategy", "faction", "team", "item", "ending", "length")
        or metric == "length.mean"
    )


def _by_size(base: Simulation, changes: Mapping[str, Difference]) -> list[str]:
    """Sort by change: payoffs, then rates by their points, then length, then other measures by their ratio."""

    def size(metric: str) -> tuple[int, float]:
        moved = abs(changes[metric].value or 0)
        if _is_main(metric, base) and not key_of(metric).is_rate:
            return -1, -round(moved, 9)
        if key_of(metric).is_rate or metric == "length.mean":
            return (0 if key_of(metric).is_rate else 1), -round(moved, 9)
        return 2, -moved / (abs(base.estimates[metric].value or 0) + moved or 1)

    return sorted(changes, key=size)


def _said(change: Difference, up: str, down: str, rates: bool = True) -> str:
    digits = Digits.of([change], rates)
    return (
        f"{up if (change.value or 0) > 0 else down} {digits.bare(abs(change.value or 0))} ± {digits.up(change.margin)}"
    )
