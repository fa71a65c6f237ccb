"""Is any card or other item a must-have, or too good for its cost?"""

from collections.abc import Iterator
from functools import partial

from evenhand.experiments.items import phrases
from evenhand.experiments.items.cells import cost_column_of
from evenhand.experiments.judging.fairness import FINE, LOOK, UNSURE
from evenhand.experiments.report.topics.evidence import Evidence
from evenhand.experiments.report.verdict import LEFT_OUT, NO_SAMPLE, NOT_REACHED, Verdict
from evenhand.simcore.wording import some


def judge(evidence: Evidence) -> Iterator[Verdict]:
    metadata = evidence.report.result.metadata
    if metadata.named("item") and metadata.has_decisions:
        yield _verdict(evidence)


def _verdict(evidence: Evidence) -> Verdict:
    verdict = partial(Verdict, topic="items", title="Cards and items", section="items")
    found = evidence.report.items
    if found is None:
        return verdict(status=UNSURE, text=LEFT_OUT if evidence.report.is_quick else NOT_REACHED)
    if found.distinct_games:
        again = evidence.command_with_variety(evidence.report.top, "items")
        return verdict(status=UNSURE, text=evidence.repeats(evidence.report.top), advice=NO_SAMPLE, next=again)
    if alarms := [one for one in found.items if one.is_alarming]:
        first, *others = alarms
        text = phrases.alarm(found, first) + (f" So too: {some([one.name for one in others])}." if others else "")
        price = [] if first.cost is None else ["--price", cost_column_of(evidence.case.match, first.id)]
        fix = evidence.command("items", "--only", first.id, *price)
        advice = f"Weaken {first.name}{'' if first.cost is None else ', or make it dearer'}."
        return verdict(text=text, advice=advice, next=fix, **evidence.only_top(LOOK))
    if found.is_in_doubt:
        more = evidence.command("items", "-n", 10 * found.games)
        return verdict(text=phrases.none_too_strong(found), next=more, **evidence.only_top(UNSURE))
    needed = [one.name for one in found.items if one.is_fair_must_have]
    note = f" {some(needed)} {'is' if len(needed) == 1 else 'are'} needed to win, at a fair cost." if needed else ""
    return verdict(text=f"None is too strong for its cost.{note}", **evidence.only_top(FINE))
