"""Whether a group is even under independent learners, whose disagreement is a doubt that no more games can settle."""

import math
from dataclasses import dataclass
from statistics import fmean, stdev

from evenhand.experiments.judging.fairness import FINE, GAP, LEEWAY, LOOK, UNSURE, Status, scale_of, status_of
from evenhand.experiments.judging.groups import Group
from evenhand.experiments.results.simulation import Simulation
from evenhand.simcore.stats.estimates import ALPHA, Estimate, gap, quantile

LEAST_RATE = 1e-5


@dataclass(frozen=True)
class Standing:
    status: Status
    best: str
    worst: str
    is_shared: bool  # whether every learner has the best ahead of the worst by more than the leeway
    disagreement: tuple[str, Estimate, Estimate] | None = None  # a member, and its lowest and highest score


def in_odds(rate: Estimate) -> Estimate:
    """Return a rate's log-odds over 4, in which a small step from even is the same as in the rate itself."""
    ends = {end: min(1 - LEAST_RATE, max(LEAST_RATE, value)) for end, value in rate if value is not None}
    return Estimate(**{end: math.log(value / (1 - value)) / 4 for end, value in ends.items()})


def standing_of(result: Simulation, group: Group) -> Standing:
    """Judge a group by the one rule. A solo or co-operative game's rates are judged by their odds."""
    metadata = result.metadata
    objective = metadata.objective
    by_odds = result.is_joint and objective.is_rate
    scale = 1 if by_odds else scale_of(result)

    def merit(score: Estimate) -> Estimate:
        widened = score.among(len(group.rates), objective.is_rate)
        return in_odds(widened) if by_odds else objective.advantage(widened, Estimate(value=0, low=0, high=0))

    ids = {metadata.name_of(group.kind, member): member for member in result.group(group.kind, objective.measure)}
    each = {name: (result.learners or {}).get(objective.metric_for(group.kind, ids[name]), []) for name in group.rates}
    merits = {name: merit(score) for name, score in group.rates.items()}
    count = max(map(len, each.values()))
    each = {name: own for name, own in each.items() if len(own) == count}
    if count < 2 or len(each) < 2:
        best, worst = _ends(merits)
        spread = gap(list(merits.values())) if by_odds or not group.gap else group.gap
        return Standing(status_of(spread, scale), best, worst, spread.bounds[0] > (GAP - LEEWAY) * scale)
    own = {name: [merit(one) for one in scores] for name, scores in each.items()}
    luck = {name: _luck_alone(scores) for name, scores in own.items()}
    best, worst = _ends(luck)
    leads = [(one.value or 0) - (other.value or 0) for one, other in zip(own[best], own[worst])]
    status = status_of(gap(list(luck.values())), scale)
    pairs = len(own) * (len(own) - 1) / 2
    is_sure = fmean(leads) > quantile(ALPHA / pairs, count) * stdev(leads) / math.sqrt(count)
    is_uneven = any(gap(list(scores)).bounds[0] > (GAP + LEEWAY) * scale for scores in zip(*own.values()))
    is_shared = min(leads) > (GAP - LEEWAY) * scale
    if (status == LOOK and not is_sure) or (status == FINE and is_uneven) or (status == UNSURE and is_uneven):
        ends = {name: sorted(scores, key=lambda one: one.value or 0) for name, scores in each.items()}
        name = max(ends, key=lambda name: ends[name][-1].less(ends[name][0]).bounds[0])
        return Standing(UNSURE, best, worst, is_shared, (name, ends[name][0], ends[name][-1]))
    return Standing(status, best, worst, is_shared)


def _luck_alone(scores: list[Estimate]) -> Estimate:
    """Return the mean of the learners' scores, with an interval for luck alone."""
    value = fmean(one.value or 0 for one in scores)
    margin = math.hypot(*(one.margin for one in scores)) / len(scores)
    return (
        Estimate(value=value, low=value - margin, high=value + margin) if margin < math.inf else Estimate(value=value)
    )


def _ends(merits: dict[str, Estimate]) -> tuple[str, str]:
    """Return the member that is most surely good, and the one that is most surely bad."""
    best = max(merits, key=lambda name: (merits[name].bounds[0], merits[name].value or 0))
    others = [name for name in merits if name != best]
    return best, min(others, key=lambda name: (merits[name].bounds[1], merits[name].value or 0))
