"""By which round is the winner all but known? And does a player who can't win choose who does?"""

from collections.abc import Iterator
from functools import partial

from evenhand.experiments.judging.fairness import FINE, LOOK
from evenhand.experiments.report.course import AfterRound, Course
from evenhand.experiments.report.topics.evidence import Evidence
from evenhand.experiments.report.verdict import Verdict
from evenhand.simcore.digits import Digits
from evenhand.simcore.wording import sentence

KNOWN = 0.9  # of games go to the leader, once the winner is all but known
EARLY = 1 / 3  # of a game's rounds
LEAST_ROUNDS = 4
MANY_KINGMADE = 0.1  # of games
_PERCENT = Digits(0, rates=True)


def judge(evidence: Evidence) -> Iterator[Verdict]:
    verdict = partial(Verdict, topic="suspense", title="Suspense", section="shape")
    top, kingmade = evidence.top, evidence.report.kingmaking
    length = top.result.estimates["length.p50"].value or 0
    course = top.course if length >= LEAST_ROUNDS and not top.result.metadata.payoff else None
    decided = _decided(course) if course else None
    problems = {}
    if decided and decided.round <= EARLY * length:
        wins = _PERCENT.value(decided.leader_wins)
        text = f"round {decided.round} of {length:.0f} decides it: whoever leads then wins {wins} of games."
        problems[sentence(evidence.among() + text)] = "Let those behind catch up."
    if kingmade and (kingmade.value or 0) >= MANY_KINGMADE and kingmade.bounds[0] > MANY_KINGMADE / 2:
        text = f"In {_PERCENT.value(kingmade)} of games, a player who can't win chooses who does, in the last round."
        problems[text] = "Hide the scores, or limit what a last move can do to others."
    if problems:
        fix = evidence.trying("lead leader bonus catch")
        yield verdict(text=" ".join(problems), advice=" ".join(problems.values()), next=fix, **evidence.only_top(LOOK))
    elif course and any(point.leader_wins.value is not None for point in course.points):
        until = f"round {decided.round} of {length:.0f}" if decided and decided.round < length else "the end"
        yield verdict(text=f"The winner is in doubt until {until}.", **evidence.only_top(FINE))
    elif kingmade:
        yield verdict(text="A player who can't win seldom chooses who does.", **evidence.only_top(FINE))


def _decided(course: Course) -> AfterRound | None:
    """Return the first round after which most games have a leader, who surely wins nearly all of them."""
    return next((one for one in course.points if one.led >= 0.5 and one.leader_wins.bounds[0] >= KNOWN), None)
