"""The topics of a report's verdict. Each is a module whose `judge` yields a verdict where the topic applies.

docs/methods.md gives their thresholds.
"""

from collections.abc import Callable, Iterable

from evenhand.experiments.judging.fairness import FINE, LOOK, UNSURE
from evenhand.experiments.judging.phrases import unfinished_text
from evenhand.experiments.report.topics import (
    balance,
    difficulty,
    draws,
    items,
    length,
    playtests,
    skill,
    strategies,
    suspense,
)
from evenhand.experiments.report.topics.evidence import Evidence
from evenhand.experiments.report.verdict import NOT_REACHED, Verdict

TOPICS: list[Callable[[Evidence], Iterable[Verdict]]] = [  # in the order in which those of one status are shown
    difficulty.judge,
    balance.judge,
    strategies.judge,
    items.judge,
    length.judge,
    draws.judge,
    suspense.judge,
    skill.judge,
    playtests.judge,
]
ABOUT_THE_PLAYERS = ("skill", "playtests")  # These don't rest on the top level's being any good.


def verdicts_on(evidence: Evidence) -> list[Verdict]:
    """Return the verdicts, with the problems first."""
    report = evidence.report
    result = evidence.top.result if report.levels else report.result
    if not result.finished:
        return [
            Verdict(
                topic="length",
                title="Length",
                status=LOOK,
                text=unfinished_text(result),
                advice="Nothing else can be measured.",
                levels=list(report.levels),
                next=report.replay_command,
                section="length",
            )
        ]
    if not report.levels:
        topic = "difficulty" if result.is_joint else "seats"
        again = evidence.full_report
        return [Verdict(topic=topic, title="Balance", status=UNSURE, text=NOT_REACHED, next=again, section="method")]
    verdicts = [_earned(verdict, evidence) for judge in TOPICS for verdict in judge(evidence)]
    return sorted(verdicts, key=lambda verdict: [LOOK, UNSURE, FINE].index(verdict.status))


def _earned(verdict: Verdict, evidence: Evidence) -> Verdict:
    """Return no more than the players can show, and with a command for whatever isn't fine."""
    is_measured = verdict.status != UNSURE or bool(verdict.levels)
    if is_measured and verdict.topic not in ABOUT_THE_PLAYERS and not evidence.report.is_competent:
        who = evidence.report.players.poor_script and not evidence.top.player.is_random
        why = "The script loses to random play" if who else "Only random play was tried"
        doubt = {"status": UNSURE, "text": f"{why}, so this shows nothing: {verdict.text[0].lower()}{verdict.text[1:]}"}
        verdict = verdict.model_copy(update=doubt | {"advice": "", "levels": [], "scope": "", "next": None})
    if verdict.status == FINE or verdict.next:
        return verdict
    again = evidence.settling if verdict.status == UNSURE else evidence.trying(verdict.text)
    return verdict.model_copy(update={"next": again})
