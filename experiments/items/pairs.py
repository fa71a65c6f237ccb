"""Items that are worth more, or less, together than apart."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evenhand.experiments.items.appraiser import LEAST_BRANCHES, MOST_BRANCHES, Appraiser, known, rate_for
from evenhand.experiments.items.verdicts import LEAST_GAIN
from evenhand.experiments.session.effort import Effort
from evenhand.simcore.running.branches import Brancher
from evenhand.simcore.setups.setup import Frozen
from evenhand.simcore.stats.estimates import ALPHA, Estimate, Sample

SCREENED = 28
CONFIRMED = 6

Numbers = tuple[int, int]


class Pair(Frozen):
    items: tuple[str, str]
    extra: Estimate | None  # what both are worth, less what each is worth alone
    is_confirmed: bool

    @property
    def value(self) -> float:
        return (self.extra and self.extra.value) or 0


def pairs_among(appraiser: Appraiser, optional: Sequence[int], wanted: Sequence[int], effort: Effort) -> list[Pair]:
    """Return the likeliest few pairs, each with one of the `wanted`. Every stage has luck of its own."""
    pairs = [pair for pair in itertools.combinations(optional, 2) if set(pair) & set(wanted)]
    if len(pairs) > SCREENED:
        pairs = _suspects(appraiser, optional, pairs, effort)
    if len(pairs) > CONFIRMED:
        sample = _tried(appraiser, pairs, effort, "pairs")
        ranked = sorted(range(len(pairs)), key=lambda number: -_interaction(appraiser, sample, number, ALPHA))
        less = [number for number in ranked if (sample.estimate(f"worth.{number}").value or 0) < 0]
        pairs = [pairs[number] for number in ranked if number not in less[CONFIRMED // 2 :]][:CONFIRMED]
    if not pairs:
        return []
    sample = _tried(appraiser, pairs, effort, "confirmation")
    alpha = ALPHA / len(pairs)
    found = [
        Pair(
            items=(appraiser.names[one][0], appraiser.names[other][0]),
            extra=known(sample, f"worth.{number}", alpha),
            is_confirmed=_interaction(appraiser, sample, number, alpha) > 0,
        )
        for number, (one, other) in enumerate(pairs)
    ]
    found.sort(key=lambda pair: -abs(pair.value))
    combined = {item for pair in found if pair.is_confirmed and pair.value > 0 for item in pair.items}
    # Any other item takes the place of the partner, so it only seems to clash.
    found = [pair for pair in found if pair.value > 0 or not combined.intersection(pair.items)]
    return sorted(found, key=lambda pair: not pair.is_confirmed)


def _suspects(appraiser: Appraiser, items: Sequence[int], pairs: Sequence[Numbers], effort: Effort) -> list[Numbers]:
    """Return the pairs where an item's worth to holders of the other differs most from that to holders of any."""
    branching = replace(appraiser.branching(items, rate_for(len(items))), notes_partners=True)
    trial = appraiser.session.branched(appraiser.reseeded("screening"), branching)
    trial.play_to(_games(appraiser, effort, len(items), 1))
    brancher = trial.job.engines[0]
    assert isinstance(brancher, Brancher)
    times, gains = brancher.partners_in(trial.batch.tallies[0])
    usual = gains.sum(axis=1) / np.maximum(1, times.sum(axis=1))
    extra = gains - times * usual[:, None]
    surprise = abs(extra + extra.T) / np.sqrt(times + times.T + LEAST_BRANCHES)
    return sorted(pairs, key=lambda pair: -surprise[pair])[:SCREENED]


def _tried(appraiser: Appraiser, pairs: Sequence[Numbers], effort: Effort, stage: str) -> Sample:
    """Play each pair with both items, with either, and with neither."""
    members = sorted({item for pair in pairs for item in pair})
    branching = replace(appraiser.branching(members, rate_for(2 * len(pairs))), pairs=pairs)
    games = _games(appraiser, effort, 2 * len(pairs), 2)
    return appraiser.session.branched(appraiser.reseeded(stage), branching).play_to(games).sample()


def _games(appraiser: Appraiser, effort: Effort, questions: int, cost: float) -> int:
    """Return the games for one stage, where asking a question once takes as long as `cost` games."""
    each = rate_for(questions)
    return (
        appraiser.usual_games(0.5, cost * questions * each, MOST_BRANCHES / each)
        if effort.is_default
        else effort.likely
    )


def _interaction(appraiser: Appraiser, sample: Sample, number: int, alpha: float) -> float:
    """Return how surely the two together differ from what separate effects could explain. Above 0 is sure."""
    extra = known(sample, f"worth.{number}", alpha)
    if extra is None or sample.total(sample.ratios[f"branched.{number}"].top) < LEAST_BRANCHES:
        return -math.inf
    low, high = extra.bounds
    if not appraiser.case.metadata.objective.is_rate:
        return max(low, -high)
    # Chances can't just add up near 0 or 1, so separate effects may also multiply the odds.
    neither, first, second = (
        min(0.999, max(0.001, sample.estimate(f"{branch}.{number}").value or 0))
        for branch in ("neither", "first", "second")
    )
    odds = first / (1 - first) * second / (1 - second) * (1 - neither) / neither
    bend = odds / (1 + odds) - (first + second - neither)
    return max(low - max(0, bend), min(0, bend) - high) - LEAST_GAIN
