"""Does one way to play dominate?

A game's best play is often one way. That is a fault only where it is a narrow one, which leaves most choices aside,
or where fixed first moves win all but every game.
"""

from collections.abc import Iterator
from functools import partial

from evenhand.experiments.judging.fairness import FINE, LOOK, UNSURE
from evenhand.experiments.metagame import phrases
from evenhand.experiments.report.topics.evidence import Evidence
from evenhand.experiments.report.verdict import LEFT_OUT, NOT_REACHED, Verdict
from evenhand.simcore.wording import some

BY_ROTE = 0.9  # An opening that wins this often among regulars is a recipe.


def judge(evidence: Evidence) -> Iterator[Verdict]:
    verdict = partial(Verdict, topic="strategies", title="Ways to win", section="ways")
    report = evidence.report
    metadata, ways = report.result.metadata, report.ways
    if not metadata.has_decisions:
        return
    if ways is None:
        why = "No learner could play." if report.doubts else LEFT_OUT if report.is_quick else NOT_REACHED
        yield verdict(status=UNSURE, text=why)
        return
    meta = ways.meta
    sound = [way for way in meta.ways if way.holds_up]
    is_narrow = 0 < len(ways.relied_on) <= len(ways.passed_over)
    best = report.ladder()[report.top]
    if ways.opening and metadata.objective.is_rate and best.bounds[0] > BY_ROTE:
        text = f"One way dominates: {ways.opening}. That wins {metadata.objective.brief(best)} among regulars."
        fix = evidence.trying(ways.opening, "metagame")
        yield verdict(text=text, advice="Make it pay less, or give it an answer.", next=fix, **evidence.only_top(LOOK))
    elif len(sound) == 1 and is_narrow and meta.dominant:
        objective = metadata.objective
        scores = {way.name: way.score for way in meta.ways if not way.holds_up}
        score = objective.brief(scores[objective.ranked(scores)[0]])
        text = (
            f"One way dominates: it relies on {some(ways.relied_on)}, and has no use for "
            f"{some(ways.passed_over, 'or')}. The best other way {objective.verb} {score}{objective.score_suffix}."
        )
        fix = evidence.trying(" ".join(ways.relied_on), "metagame")
        yield verdict(text=text, advice="Give the other choices a use.", next=fix, **evidence.only_top(LOOK))
    elif len(sound) == 1 and is_narrow and len(meta.ways) > 1:
        yield verdict(
            text=phrases.shape(meta, metadata), next=evidence.command("metagame"), **evidence.only_top(UNSURE)
        )
    elif len(sound) > 1:
        text = f"{len(sound)} ways to play hold up{', in a cycle' if meta.cycle else ''}."
        yield verdict(text=text, **evidence.only_top(FINE))
    else:
        yield verdict(text="No narrow plan beats all-round play.", **evidence.only_top(FINE))
