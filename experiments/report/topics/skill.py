"""Does skill matter? The ladder runs from a player who only avoids plainly bad moves, up to the best."""

import math
from collections.abc import Iterator
from functools import partial

from evenhand.experiments.judging.fairness import FINE, GAP, LEEWAY, LOOK, UNSURE, scale_of
from evenhand.experiments.judging.groups import joint_score
from evenhand.experiments.judging.learners import in_odds
from evenhand.experiments.judging.phrases import NO_DECISIONS
from evenhand.experiments.report.document import Report
from evenhand.experiments.report.levels import HeadToHead
from evenhand.experiments.report.topics.evidence import Evidence
from evenhand.experiments.report.verdict import LEFT_OUT, NOT_REACHED, Verdict
from evenhand.simcore.digits import Digits
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.wording import counted, listing, some

STEP = math.log(2) / 4  # of the ladder, in `in_odds`: twice the odds of winning
MOST_STEPS = 10  # More can't be measured, as the weaker player then hardly ever wins.


def judge(evidence: Evidence) -> Iterator[Verdict]:
    yield _verdict(evidence)


def _verdict(evidence: Evidence) -> Verdict:
    report = evidence.report
    verdict = partial(Verdict, topic="skill", title="Luck against skill", levels=list(report.levels), section="skill")
    if not report.result.metadata.has_decisions:
        advice = "If skill is meant to count, give the players a choice."
        return verdict(status=LOOK, text=NO_DECISIONS, advice=advice, section="length", next=report.replay_command)
    if report.players.poor_script and report.top != "expert":
        text = f"The script {report.players.poor_script} loses to random play, and no better player was found."
        advice = "Write a sounder script or playbook: until then, nothing else can be judged."
        again = report.replay_command if report.players.leagues else evidence.settling
        return verdict(status=LOOK, text=text, advice=advice, next=again, levels=[])
    if report.doubts:
        text = f"No learner played, as it could peek: {listing(report.doubts)}."
        return verdict(status=UNSURE, text=text, advice="Say who sees what.")
    if not report.novice:
        return verdict(status=UNSURE, text=LEFT_OUT if report.is_quick else NOT_REACHED)
    objective = report.result.metadata.objective
    best = report.ladder()[report.top]
    scale = 1 if objective.is_rate else scale_of(report.levels["regular"].result)
    if objective.is_rate:
        ends = (_counting_draws(report, one) for one in (report.levels[report.top].head_to_head, report.novice))
        span = in_odds(next(ends)).less_independent(in_odds(next(ends)))
    else:
        span = objective.advantage(best, report.novice.score)
    text = _ends(report, best, report.novice.score)
    if (span.value or 0) >= GAP * scale and span.bounds[0] > (GAP - LEEWAY) * scale:
        return verdict(status=FINE, text=f"Skill matters{_steps(span) if objective.is_rate else ''}: {text}.")
    is_slight = (span.value or 0) < GAP * scale and span.bounds[1] < (GAP + 2 * LEEWAY) * scale
    if is_slight and not report.players.is_far_off:
        advice = "If skill is meant to count, add weightier choices."
        return verdict(status=LOOK, text=f"Luck decides: {text}.", advice=advice, next=evidence.trying(""))
    return verdict(status=UNSURE, text=f"Skill makes little difference so far: {text}.")


def _counting_draws(report: Report, played: HeadToHead | None) -> Estimate:
    """Return a player's win rate among regulars, as if each drawn game were shared out. None stands for a regular."""
    regular = report.levels["regular"].result
    fair = regular.fair_share
    if not fair:
        return played.score if played else joint_score(regular)
    lead = played.lead if played else Estimate(value=0, low=0, high=0)
    return Estimate(**{end: fair + value for end, value in lead if value is not None})


def _steps(span: Estimate) -> str:
    steps = (span.value or 0) / STEP
    if steps < 0.75:
        return " a little"
    count = f"over {MOST_STEPS} steps" if steps > MOST_STEPS else counted(round(steps), "step")
    return f", with {count} that {'doubles' if round(steps) == 1 else 'each double'} the odds"


def _ends(report: Report, best: Estimate, novice: Estimate) -> str:
    regular = report.levels["regular"].result
    objective = regular.metadata.objective

    def shown(score: Estimate) -> str:
        digits = objective.round_digits([best, novice])
        if objective.is_rate and max(best.value or 0, novice.value or 0) < 0.1:
            digits = Digits(1, rates=True)
        return "under 1%" if score.value and digits.value(score) == "0%" else digits.value(score)

    who = f"one who only avoids {some(report.plainly_bad)}" if report.plainly_bad else "random play"
    who = "one who only avoids plainly bad moves" if len(report.plainly_bad) > 2 else who
    text = f"the best play {objective.verb} {shown(best)}, against {shown(novice)}{objective.score_suffix} for {who}"
    return text if regular.is_joint else f"among regulars, {text}"
