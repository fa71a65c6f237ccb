"""Are many games drawn?"""

from collections.abc import Iterator
from functools import partial

from evenhand.experiments.judging.fairness import FINE, LOOK, UNSURE, Status
from evenhand.experiments.judging.outcomes import MANY_DRAWS, NOTABLE
from evenhand.experiments.report.topics.evidence import Evidence
from evenhand.experiments.report.verdict import Verdict, levels_with
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.wording import sentence

LEEWAY = 0.05  # how far the interval may reach to the other side of the limit


def judge(evidence: Evidence) -> Iterator[Verdict]:
    verdict = partial(Verdict, topic="draws", title="Draws", section="length")
    report, result = evidence.report, evidence.top.result
    if result.is_joint or "draw" in result.metadata.objective.side_issues:
        return
    rates = {name: level.result.estimates.get("draw", Estimate()) for name, level in report.levels.items()}
    advice = "Add a tie-break, or a reason to take risks."
    if report.forced and report.forced.winner is None:
        text = "Good play always draws: with no slips of its own, no seat ever loses."
        yield verdict(text=text, advice=advice, next=evidence.trying("tie draw"), **evidence.only_top(LOOK))
    elif (rates[report.top].value or 0) >= NOTABLE:
        statuses = {name: _status_of(rate) for name, rate in rates.items()}
        status = statuses[report.top]
        text = f"{result.metadata.objective.round_digits([]).value(rates[report.top])} of games are drawn."
        yield verdict(
            status=status,
            text=text if status == FINE else sentence(evidence.among() + text),
            advice=advice if status == LOOK else "",
            levels=levels_with(status, statuses),
            scope=evidence.scope(statuses),
            next=evidence.tuning("tie draw", f"draw<={MANY_DRAWS / 2:g}") if status == LOOK else None,
        )


def _status_of(rate: Estimate) -> Status:
    if (rate.value or 0) >= MANY_DRAWS:
        return LOOK if rate.bounds[0] > MANY_DRAWS - LEEWAY else UNSURE
    return FINE if rate.bounds[1] < MANY_DRAWS + LEEWAY else UNSURE
