"""Is any card or other item a must-have, or too good for its cost?"""

from collections.abc import Iterator
from functools import partial

from evenhand.experiments.items import phrases
from evenhand.experiments.items.items import Items
from evenhand.experiments.items.verdicts import RatedItem
from evenhand.experiments.judging.fairness import FINE, LOOK, UNSURE, Status
from evenhand.experiments.report.levels import LevelName
from evenhand.experiments.report.topics.evidence import Evidence
from evenhand.experiments.report.verdict import NO_SAMPLE, NOT_REACHED, Verdict, levels_with
from evenhand.simcore.wording import sentence, some

ORDER: list[LevelName] = ["expert", "regular", "beginner"]  # in which a strong item is looked for


def judge(evidence: Evidence) -> Iterator[Verdict]:
    metadata = evidence.report.result.metadata
    if metadata.named("item") and metadata.has_decisions:
        yield _verdict(evidence)


def _verdict(evidence: Evidence) -> Verdict:
    verdict = partial(Verdict, topic="items", title="Cards and items", section="items")
    report = evidence.report
    rated = {name: level.items for name, level in report.levels.items() if level.items}
    if "regular" not in rated:
        text = "A quick report doesn't rate them." if report.is_quick else NOT_REACHED
        return verdict(status=UNSURE, text=text, next=evidence.fuller_report)
    alarms = {name: [one for one in own.items if one.is_alarming] for name, own in rated.items()}
    level = next((name for name in ORDER if alarms.get(name)), ORDER[1])
    found = rated[level]
    if alarms[level]:
        top, *others = alarms[level]
        text = phrases.alarm(found, top) + (f" So too: {some([one.name for one in others])}." if others else "")
        statuses = {name: _status_of(next(one for one in own.items if one.id == top.id)) for name, own in rated.items()}
        column = found.cost and found.cost.split(" + ")[0]
        return verdict(
            status=LOOK,
            text=sentence(evidence.among(level) + text),
            advice=f"Weaken {top.name}, or make it dearer.",
            levels=levels_with(LOOK, statuses),
            scope=evidence.scope(statuses),
            next=None if top.cost is None else evidence.command("items", "--only", top.id, "--price", column),
        )
    if found.distinct_games:
        again = evidence.command_with_variety(level, "items")
        return verdict(status=UNSURE, text=evidence.repeats(level), advice=NO_SAMPLE, next=again)
    statuses = {name: _none_stands_out(own) for name, own in rated.items()}
    text = " ".join([phrases.none_too_strong(found), *phrases.fair_must_haves(found)])
    return verdict(
        status=statuses["regular"],
        text=text,
        levels=levels_with(statuses["regular"], statuses),
        scope=evidence.scope(statuses),
    )


def _status_of(item: RatedItem) -> Status:
    return LOOK if item.is_alarming else FINE if item.excess < 0 else UNSURE


def _none_stands_out(found: Items) -> Status:
    return UNSURE if found.is_in_doubt else FINE
