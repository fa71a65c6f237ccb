"""How hard is a solo or co-operative game?"""

from collections.abc import Iterator
from functools import partial

from evenhand.experiments.judging.fairness import FINE, LOOK, UNSURE
from evenhand.experiments.judging.groups import joint_score
from evenhand.experiments.judging.learners import in_odds
from evenhand.experiments.report.topics.evidence import Evidence
from evenhand.experiments.report.verdict import Verdict
from evenhand.simcore.digits import Digits
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.wording import counted, listing, sentence

HOPELESS = 0.02  # of games, for the best players
TRIVIAL = 0.9  # of games, for the weakest
COUNTS_APART = 0.35  # in `in_odds`: one number of players has four times the odds of another


def judge(evidence: Evidence) -> Iterator[Verdict]:
    verdict = partial(Verdict, topic="difficulty", title="Difficulty", section="difficulty")
    report, result = evidence.report, evidence.top.result
    if not result.is_joint:
        return
    objective = result.metadata.objective
    best = joint_score(result)
    own = report.difficulty.get(counted(result.setup.players, "player")) or {report.top: best}
    names = {name: "random play" if name == "random" else f"{name}s" for name in own}
    told = [name for name in own if name != "beginner"][::-1]
    text = sentence(listing(f"{names[name]} {_shown(own[name], evidence)}" for name in told))
    text = f"{objective.heading}: {text[0].lower()}{text[1:]}{objective.score_suffix}."
    if not result.metadata.has_decisions:
        text = f"The table {objective.verb} {_shown(best, evidence)}{objective.score_suffix}."
    tuning = partial(evidence.tuning, "difficulty level start", "win_rate=0.3..0.7")
    weakest = report.novice.score if report.novice else next(iter(own.values()))
    if not objective.is_rate:
        yield verdict(text=text, **evidence.only_top(FINE))
    elif (best.value or 0) < HOPELESS:
        is_sure = best.bounds[1] < 2 * HOPELESS and (report.players.leagues or not result.metadata.has_decisions)
        is_sure = is_sure and not _may_be_the_players(evidence, best)
        advice = "It is all but impossible. Make it easier." if is_sure else "That may be the game, or these players."
        yield verdict(
            text=text,
            advice=advice,
            next=tuning() if is_sure else None,
            **evidence.only_top(LOOK if is_sure else UNSURE),
        )
    elif weakest.bounds[0] > TRIVIAL:
        yield verdict(
            text=text, advice="It can hardly be lost. Make it harder.", next=tuning(), **evidence.only_top(LOOK)
        )
    elif uneven := _uneven_counts(evidence):
        advice = "Scale it with the number of players."
        yield verdict(
            text=f"{text} {uneven}", advice=advice, next=evidence.by_players("players each"), **evidence.only_top(LOOK)
        )
    else:
        yield verdict(text=text, **evidence.only_top(FINE))


def _may_be_the_players(evidence: Evidence, best: Estimate) -> bool:
    """Tell whether practice was still paying, or whether nobody ever won, and so had nothing to learn from."""
    report = evidence.report
    if not report.result.metadata.has_decisions:
        return False
    gain = report.players.challenger_gain
    return not best.value or gain is None or gain.bounds[0] > 0.1 * (best.value or 0)


def _shown(score: Estimate, evidence: Evidence) -> str:
    objective = evidence.report.result.metadata.objective
    if not objective.is_rate:
        return objective.round_digits([score]).value(score)
    return Digits(1 if 0 < (score.value or 0) < 0.095 else 0, rates=True).value(score)


def _uneven_counts(evidence: Evidence) -> str:
    """Say where one number of players is far harder than another, for the regulars as well as for the top level."""
    report = evidence.report
    counts = [counted(count, "player") for count in evidence.case.match.game.players]
    rows = {title: row for title, row in report.difficulty.items() if title in counts and report.top in row}
    if len(rows) < 2:
        return ""
    hardest, *_, easiest = sorted(rows, key=lambda title: rows[title][report.top].value or 0)
    levels = [name for name in ("regular", report.top) if name in rows[hardest]]
    gaps = (in_odds(rows[easiest][name]).less_independent(in_odds(rows[hardest][name])) for name in levels)
    if not all(one.bounds[0] > COUNTS_APART for one in gaps):
        return ""
    most, least = (_shown(rows[title][report.top], evidence) for title in (easiest, hardest))
    return f"These players win {most} with {easiest}, but {least} with {hardest}."
