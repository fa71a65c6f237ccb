"""Where learners take the blocks in turn, an interval covers the mean over all learners that might have been taught."""

from collections import Counter

import numpy as np

from evenhand.simcore.stats.differences import Pairing
from evenhand.simcore.stats.estimates import Sample
from evenhand.simcore.stats.measures import Ratio
from evenhand.simcore.stats.tally import Tally, split_among

LEARNERS, BLOCKS, RUNS = 6, 6000, 600
RATIOS = {"seat.1.win_rate": Ratio(0), "length.mean": Ratio(0, is_rate=False)}


def sample_of(wins):
    total = int(wins.sum())
    tally = Tally(BLOCKS, Counter({0: total}), Counter({(0, 0): total})) + split_among(LEARNERS, 0, wins[:, None])
    return Sample(tally, RATIOS, 1, 1)


def games(luck, rates):
    return (luck.random(BLOCKS) < np.tile(rates, BLOCKS // LEARNERS)).astype(np.int64)


def test_a_rate_is_covered_though_each_learner_has_its_own():
    luck = np.random.default_rng(1)
    found = [sample_of(games(luck, luck.normal(0.5, 0.08, LEARNERS))).estimate("seat.1.win_rate") for _ in range(RUNS)]
    assert abs(np.mean([one.low <= 0.5 <= one.high for one in found]) - 0.95) < 3 * (0.95 * 0.05 / RUNS) ** 0.5


def test_a_difference_is_paired_by_learner():
    luck, found = np.random.default_rng(2), []
    for _ in range(RUNS):
        rates = luck.normal(0.5, 0.1, LEARNERS)
        before, after = games(luck, rates), games(luck, rates + luck.normal(0.05, 0.04, LEARNERS))
        pairing = Pairing(sample_of(before), sample_of(after), Counter({(0, 0): int(before @ after)}))
        found.append(pairing.differences(0.05)["seat.1.win_rate"])
    assert abs(np.mean([one.low <= 0.05 <= one.high for one in found]) - 0.95) < 3 * (0.95 * 0.05 / RUNS) ** 0.5
    assert np.mean([one.margin for one in found]) < 0.06, "what a learner brings to both sides cancels"


def test_the_totals_by_learner_do_not_depend_on_the_chunks():
    counts = np.random.default_rng(3).integers(0, 9, (50, 2))
    pieces = split_among(LEARNERS, 0, counts[:17]) + split_among(LEARNERS, 17, counts[17:])
    assert pieces == split_among(LEARNERS, 0, counts)
