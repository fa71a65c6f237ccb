"""What `tune` found: the change, how it does on fresh seeds, and what else it moves."""

from dataclasses import replace

from evenhand.experiments.options.targets import Target
from evenhand.experiments.tune.tune import ASSOCIATION, Finalist, Tuning
from evenhand.reports.text import findings, tables
from evenhand.reports.text.findings import Finding
from evenhand.reports.text.naming import label
from evenhand.reports.views import comparison
from evenhand.reports.views.view import Section, View
from evenhand.simcore.digits import Digits
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.stats.keys import key_of
from evenhand.simcore.wording import counted, listing, sentence


def view(tuning: Tuning) -> View:
    base = tuning.comparison.baseline
    winner = tuning.finalists[0]
    candidates = {candidate.name: candidate for candidate in tuning.comparison.candidates}
    rejected = f", and the game rejected {tuning.rejected:,}" if tuning.rejected else ""
    intro = (
        f"{counted(tuning.tried, 'candidate')} tried{rejected}. All figures are from {base.games:,} games on fresh "
        f"seeds. {findings.line_up(tuning)}"
    )
    titles = ["Best" if winner.meets_targets else "Nearest", *(f"Number {n}" for n in range(2, len(candidates) + 1))]
    sides = {"Today": base} | {title: candidates[one.name].result for title, one in zip(titles, tuning.finalists)}
    rows = {}
    for target in tuning.targets:
        estimates = {title: result.estimates[target.metric] for title, result in sides.items()}
        digits = Digits.of(estimates.values(), key_of(target.metric).is_rate, most=2)
        rows[_wanted(target, tuning)] = {title: digits.with_margin(one) for title, one in estimates.items()}
    rows["all met, beyond doubt"] = {
        t: "yes" if one.meets_targets else "no" for t, one in zip(titles, tuning.finalists)
    }
    if tuning.challenge and tuning.challenge.broken:
        rows["all met, beyond doubt"][titles[0]] = "by these players"
    is_met = all(target.is_met(base.estimates[target.metric]) for target in tuning.targets)
    rows["all met, beyond doubt"]["Today"] = "yes" if is_met else "no"
    if tuning.challenge and tuning.challenge.has_improved:
        for target in tuning.targets:
            rows[_wanted(target, tuning)]["Better players"] = _shown(target, tuning.challenge.estimates[target.metric])
        rows["all met, beyond doubt"]["Better players"] = "no" if tuning.challenge.broken else ""
    text = [f"{title}: {_changes(one)}." for title, one in zip(titles, tuning.finalists)]
    sections = [Section("targets", "Against the targets", text, tables=[tables.text(rows, "Target")])]
    found = [Finding(text, "targets", 0) for text in (_lead(tuning), _verdict(tuning), _challenged(tuning)) if text]
    seem_met = all(one.seems_met(base.estimates[one.metric]) and not one.goal for one in tuning.targets)
    if seem_met and not is_met and not base.distinct_games:
        doubt = "Today's values seem to meet the targets, but not beyond doubt. With more games, they may do."
        found.insert(1, Finding(doubt, "targets", 0))
    for metric in (target.metric for target in tuning.targets if key_of(target.metric).is_association):
        found.append(Finding(f"Take care: {label(metric, tuning.metadata)} {ASSOCIATION}", "targets", 0))
    if winner.changes:
        moved = replace(comparison.section(base, candidates[winner.name], "winner"), title="What that change does")
        said = comparison.verdict(base, candidates[winner.name].model_copy(update={"name": "With it"}))
        sections = [*sections, moved]
        found = [*found, Finding(said, "winner", 0)]
    results = {f"the games under {title}": result for title, result in list(sides.items())[1:]}
    found += comparison.cautions(base, results, "targets")
    return View("Tuning", tuning, intro, found, sections, comparison.frames(tuning.comparison), tuning.command)


def _shown(target: Target, estimate: Estimate) -> str:
    return Digits.of([estimate], key_of(target.metric).is_rate, most=1 if key_of(target.metric).is_rate else 2).value(
        estimate
    )


def _lead(tuning: Tuning) -> str:
    """Say where each target that was asked for stands: today, with the change, and among better players."""
    winner = tuning.finalists[0]
    today = tuning.comparison.baseline.estimates
    tuned = next(one.result.estimates for one in tuning.comparison.candidates if one.name == winner.name)
    parts = []
    for target in [one for one in tuning.targets if one.metric != "unfinished"] or tuning.targets:
        text = f"{_wanted(target, tuning)}: {_shown(target, today[target.metric])} today"
        if winner.changes:
            text += f", and {_shown(target, tuned[target.metric])} with the change"
        if tuning.challenge and target.metric in tuning.challenge.broken:
            text += f", but {_shown(target, tuning.challenge.estimates[target.metric])} among better players"
        parts.append(text)
    return f"{sentence('; '.join(parts))}."


def _challenged(tuning: Tuning) -> str:
    tried = tuning.challenge
    if tried is None:
        return ""
    if not tried.has_improved:
        return "A fresh challenger, with a short practice, found no better way to play there."
    if not tried.broken:
        return "A fresh challenger plays better there, and at its tables no target is clearly missed."
    missed = listing(label(metric, tuning.metadata) for metric in tried.broken)
    return (
        f"Don't rely on it: a fresh challenger plays better there, and at its tables the {missed} misses the target. "
        "See how with evenhand metagame, or tune again with -s learned."
    )


def _verdict(tuning: Tuning) -> str:
    winner = tuning.finalists[0]
    result = next(one.result for one in tuning.comparison.candidates if one.name == winner.name)
    if result.distinct_games:
        return f"Repeats can't tell whether a candidate meets the targets. The nearest in them is: {_changes(winner)}."
    if not winner.meets_targets:
        return f"No candidate meets the targets beyond doubt. The nearest is: {_changes(winner)}."
    if tuning.challenge and tuning.challenge.broken:
        what = f"with {_changes(winner)}" if winner.changes else "as they are today"
        return f"Only the usual players meet the targets, {what}."
    only_goals = all(target.goal or target.metric == "unfinished" for target in tuning.targets)
    if not winner.changes:
        return (
            "Nothing that was tried beats today's values." if only_goals else "Today's values already meet the targets."
        )
    verb = "The best found is" if only_goals else "The targets are met with"
    return f"{verb} {counted(len(winner.changes), 'change')}: {_changes(winner)}."


def _changes(finalist: Finalist) -> str:
    return listing([f"{key} from {old} to {new}" for key, (old, new) in finalist.changes.items()] or ["no change"])


def _wanted(target: Target, tuning: Tuning) -> str:
    def shown(limit: float) -> str:
        return f"{100 * limit:g}%" if key_of(target.metric).is_rate else f"{limit:g}"

    limits = [
        f"at {word} {shown(limit)}"
        for word, limit in (("least", target.low), ("most", target.high))
        if limit is not None
    ]
    wanted = " and ".join(limits) or f"as {'low' if target.goal == 'min' else 'high'} as can be"
    return f"{label(target.metric, tuning.metadata)}, {wanted}"
