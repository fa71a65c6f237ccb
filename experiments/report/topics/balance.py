"""Do the seats, the teams and the factions do about equally well? And does each pair of factions?"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from evenhand.experiments.judging.fairness import FINE, LOOK, UNSURE, Balance, balance_of
from evenhand.experiments.judging.groups import Group
from evenhand.experiments.judging.learners import Standing, standing_of
from evenhand.experiments.report.course import Matchup
from evenhand.experiments.report.levels import LevelName
from evenhand.experiments.report.topics.evidence import Evidence
from evenhand.experiments.report.verdict import NO_SAMPLE, Verdict, levels_with
from evenhand.simcore.digits import Digits
from evenhand.simcore.wording import plural, sentence

LOPSIDED = 0.7  # of two factions' wins
SURELY_LOPSIDED = 0.65  # at the least, and under every learner


def judge(evidence: Evidence) -> Iterator[Verdict]:
    report = evidence.report
    groups = report.groups_by_level()
    for kind, by_level in groups.items():
        if kind == "seat" and report.forced and report.forced.winner:
            yield _forced(evidence, report.forced.winner)
        elif report.top in by_level and not (report.forced and kind == "seat"):  # A forced draw favours nobody.
            verdict = _verdict(evidence, by_level)
            yield _with_matchups(evidence, verdict) if kind == "faction" else verdict
    if evidence.top.result.metadata.named("faction") and "faction" not in groups:
        yield _untried_factions(evidence)


def _verdict(evidence: Evidence, by_level: Mapping[LevelName, Group]) -> Verdict:
    played, top = evidence.report.levels, evidence.report.top
    each = {name: standing_of(played[name].result, group) for name, group in by_level.items()}
    standing, regular = each[top], each.get("regular")
    is_backed = (
        regular and regular.status == LOOK and (regular.best == standing.best or regular.worst == standing.worst)
    )
    if standing.disagreement and standing.is_shared and is_backed:  # they differ only in how large it is
        each[top] = standing = replace(standing, status=LOOK, disagreement=None)
    statuses = {name: one.status for name, one in each.items()}
    group = by_level[top]
    balance = balance_of(played[top].result, group)
    verdict = partial(
        Verdict,
        topic=plural(group.kind),
        title=sentence(plural(group.word)),
        status=standing.status,
        levels=levels_with(standing.status, statuses),
        section="levels" if len(played) > 1 else group.kind,
    )
    ends = f"{_score(balance, standing.best)} and {_score(balance, standing.worst)}"
    text = sentence(f"{evidence.among()}{ends}{_yardstick(balance)}.")
    scope = (evidence.scope(statuses) + _precision(balance)).strip()
    if standing.status == FINE:
        return verdict(text=sentence(f"{ends}{balance.objective.score_suffix}."), scope=scope)
    if standing.disagreement:
        return verdict(text=_disagreement(balance, standing), advice="So the rules may not be at fault.")
    if standing.status == UNSURE and (repeats := evidence.repeats(top)):
        again = evidence.command_with_variety(top)
        return verdict(text=f"{text} {repeats}", advice=NO_SAMPLE if again else "", scope=scope, next=again)
    if standing.status == UNSURE:
        return verdict(
            text=text, advice="More games would settle it.", scope=scope, next=evidence.report.longer_command
        )
    if regular and regular.status == LOOK and _is_overturned(by_level["regular"], standing, balance):
        other = _score(replace(balance, group=by_level["regular"]), regular.best)
        text += f" It is otherwise among regulars, where {other}."
        statuses = {name: one.status for name, one in each.items() if one.best == standing.best}
        scope = f"The levels disagree.{_precision(balance)}"
    weaken, strengthen = (
        ("Take something from", "give something to") if group.kind == "seat" else ("Weaken", "strengthen")
    )
    advice = f"{weaken} {group.subject(standing.best)}"
    if len(group.rates) > 2:
        advice += f", or {strengthen} {group.subject(standing.worst)}"
    about = "first start seat" if group.kind == "seat" else f"{standing.best} {standing.worst}"
    target = _target(evidence, group.kind)
    fix = evidence.tuning(about, target) if target else evidence.trying(about)
    return verdict(text=text, advice=f"{advice}.", scope=scope, levels=levels_with(LOOK, statuses), next=fix)


def _is_overturned(group: Group, top: Standing, balance: Balance) -> bool:
    """Tell whether the member that the top level favours is in the worse half among regulars."""
    ranked = balance.objective.ranked(group.rates)
    return top.best in ranked and 2 * ranked.index(top.best) >= len(ranked)


def _target(evidence: Evidence, kind: str) -> str | None:
    result = evidence.top.result
    metric = f"{kind}_gap"
    has_gap = metric in result.estimates and metric not in result.metadata.objective.side_issues
    return f"{metric}<=0.05" if has_gap and not result.is_joint else None


def _score(balance: Balance, name: str) -> str:
    objective, group = balance.objective, balance.group
    digits = objective.round_digits(group.rates.values())
    if objective.is_rate and max(one.value or 0 for one in group.rates.values()) < 0.1:
        digits = Digits.of(group.rates.values(), most=2, least=1)
    return group.scores(name, digits.value(group.rates[name]), objective)


def _disagreement(balance: Balance, standing: Standing) -> str:
    assert standing.disagreement
    name, *scores = standing.disagreement
    lowest, highest = map(balance.objective.round_digits(scores).value, scores)
    said = balance.group.scores(name, lowest, balance.objective)
    return f"Players that were trained apart disagree: {said} under one, and {highest} under another."


def _yardstick(balance: Balance) -> str:
    """Return the end of a sentence of scores: their fair share, or else what they are scores of."""
    if not (balance.group.fair and balance.won):
        return balance.objective.score_suffix
    text = f", where a fair share is {balance.group.fair * balance.won:.0%}"
    return text if balance.is_nearly_always_won else f"{text}, as some games have no winner"


def _precision(balance: Balance) -> str:
    objective = balance.objective
    scores = balance.group.rates.values()
    margin = max(score.margin for score in scores)
    if margin == math.inf:
        return ""
    return f" Measured to within {objective.gain_digits(scores).up(margin)} {objective.gain_unit}".rstrip() + "."


def _forced(evidence: Evidence, seat: int) -> Verdict:
    return Verdict(
        topic="seats",
        title="Seats",
        status=LOOK,
        text=f"Seat {seat} wins by force: with no slips of its own, it beats every rival that was tried, every time.",
        advice="Add some chance, or a rule that makes up for it.",
        levels=[evidence.report.top],
        next=evidence.trying("first start seat"),
        section="levels" if len(evidence.report.levels) > 1 else "seat",
    )


def _with_matchups(evidence: Evidence, verdict: Verdict) -> Verdict:
    """Add the worst matchup, which even totals can hide."""
    matchups = evidence.top.matchups
    if len(matchups) < 2:  # One says no more than the totals do.
        return verdict
    worst = matchups[0]
    stronger, weaker = (evidence.top.result.metadata.name_of("faction", one) for one in (worst.stronger, worst.weaker))
    text = f"{verdict.text} The worst matchup is {stronger} against {weaker}, {_split(worst)}."
    if (worst.share.value or 0) < LOPSIDED or verdict.status == LOOK:
        return verdict.model_copy(update={"text": text})
    if min(worst.share.among(len(matchups)).bounds[0], worst.least) < SURELY_LOPSIDED:
        return verdict.model_copy(update={"text": text, "status": UNSURE, "scope": "", "levels": [evidence.report.top]})
    others = sum(min(one.share.bounds[0], one.least) > LOPSIDED for one in matchups[1:])
    more = (
        f" {others} more of the {len(matchups)} matchups {'is' if others == 1 else 'are'} lopsided too."
        if others
        else ""
    )
    changes = {
        "text": sentence(f"{evidence.among()}{stronger} beats {weaker} by {_split(worst)}, so the deal decides.{more}"),
        "advice": f"Give {weaker} an answer to {stronger}.",
        "next": evidence.trying(f"{stronger} {weaker} counter"),
        "section": "faction-matchups",
    }
    if changes["next"] == evidence.report.replay_command:
        changes["next"] = evidence.command("tournament", "--factions")
    return verdict.model_copy(update=evidence.only_top(LOOK) | changes)


def _split(matchup: Matchup) -> str:
    share = matchup.share.value or 0
    digits = Digits(1 if 0.99 < share < 1 else 0, rates=True)
    return f"{digits.bare(share)} to {digits.bare(1 - share)}"


def _untried_factions(evidence: Evidence) -> Verdict:
    result = evidence.top.result
    word = result.metadata.faction_word
    return Verdict(
        topic="factions",
        title=sentence(plural(word)),
        status=UNSURE,
        text=f"The {evidence.report.top}s all take the same {word}, so the others weren't compared.",
        next=evidence.command("metagame") if result.setup.players > 1 else None,
        section="levels",
    )
