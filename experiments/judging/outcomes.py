"""What else stands out in a simulation: draws, learners who disagree, and play that beats chance."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from evenhand.experiments.judging.groups import joint_score
from evenhand.experiments.results.simulation import Simulation
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.stats.keys import key_of

NOTABLE = 0.02  # the share of games from which a draw or a shared win is worth a mention
MANY_DRAWS = 0.2  # from here on they rank among the imbalances
LEARNERS_APART = 0.04  # in one member's win rate


@dataclass(frozen=True)
class Disagreement:
    """A member of a group does surely better under one learner than under another."""

    kind: str
    member: str
    lowest: Estimate
    highest: Estimate
    bests: Counter[str]  # under how many learners each member does best


def notable_outcomes(result: Simulation) -> list[str]:
    """Return the metrics of the ways to end, other than one side's win, that come up often enough to mention."""
    rates = {name: result.estimates.get(name, Estimate()).value or 0 for name in ("draw", "no_winner", "shared_win")}
    names = ["draw" if rates["draw"] else "no_winner"]
    shared_by_some = rates["shared_win"] - max(0, rates["draw"] - rates["no_winner"])
    if shared_by_some >= NOTABLE and not result.metadata.named("team"):
        names.append("shared_win")
    return [name for name in names if rates[name] >= NOTABLE]


def has_many_draws(result: Simulation) -> bool:
    return (result.estimates.get("draw", Estimate()).value or 0) >= MANY_DRAWS


def beats_chance(result: Simulation, at_random: Estimate) -> bool:
    """Return whether a solo or co-operative table surely does better than it does at random."""
    return result.metadata.objective.advantage(joint_score(result), at_random).bounds[0] > 0


def disagreements(result: Simulation) -> Iterator[Disagreement]:
    """Yield the widest one in each group for which the learners' own games tell different stories."""
    objective = result.metadata.objective
    by_metric = result.learners or {}
    for kind in ("faction", "team", "seat", "strategy"):
        scores = {key_of(name).id: own for name, own in by_metric.items() if key_of(name).kind == kind and own}
        ends = {member: sorted(own, key=lambda one: one.value or 0) for member, own in scores.items()}
        gaps = {member: own[-1].less(own[0]).bounds[0] for member, own in ends.items()}
        widest = max(gaps, key=gaps.__getitem__, default="")
        if widest and gaps[widest] > objective.noticeable(LEARNERS_APART):
            bests = Counter(objective.ranked(dict(zip(scores, own)))[0] for own in zip(*scores.values()))
            yield Disagreement(kind, widest, ends[widest][0], ends[widest][-1], bests)
