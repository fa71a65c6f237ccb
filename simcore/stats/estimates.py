"""From a tally to estimates with intervals. The independent unit is the block. See docs/statistics.md.

A ratio's variance comes from the delta method (Cochran 1977, "Sampling Techniques", chapter 6). A rate gets the score
interval (Wilson 1927, "Probable inference, the law of succession, and statistical inference") or the exact one (Clopper
and Pearson 1934, "The use of confidence or fiducial limits illustrated in the case of the binomial"), at its effective
sample size.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist, fmean, stdev

from evenhand.simcore.setups.setup import Frozen
from evenhand.simcore.stats.keys import GAPS, gap_members, key_of
from evenhand.simcore.stats.measures import GAMES, Ratio
from evenhand.simcore.stats.tally import BLOCKS, Tally

ALPHA = 0.05
PERCENTILES = (5, 50, 95)
_MANY = 100  # from here on one term corrects the normal to within 0.05% of Student's t, without loading SciPy


class Estimate(Frozen):
    """An estimate is a value and its 95% interval. What can't be estimated is None."""

    value: float | None = None
    low: float | None = None
    high: float | None = None

    @property
    def bounds(self) -> tuple[float, float]:
        return -math.inf if self.low is None else self.low, math.inf if self.high is None else self.high

    @property
    def margin(self) -> float:
        """Return the longer side of the interval."""
        return math.inf if self.value is None else max(self.value - self.bounds[0], self.bounds[1] - self.value)

    def scaled(self, factor: float) -> "Estimate":
        """Return the estimate of a rate times a factor, with each value at most 1."""
        return Estimate(**{name: min(1, value * factor) for name, value in self if value is not None})

    def less(self, other: "Estimate") -> "Estimate":
        """Subtract an estimate using the two intervals alone, which holds however the estimates are related."""
        if self.value is None or other.value is None:
            return Estimate()
        if self.low is None or self.high is None or other.low is None or other.high is None:
            return Estimate(value=self.value - other.value)
        return Estimate(value=self.value - other.value, low=self.low - other.high, high=self.high - other.low)

    def less_independent(self, other: "Estimate") -> "Estimate":
        """Subtract an estimate from other games, by recovering each side's variance (Newcombe 1998)."""
        if self.value is None or other.value is None or math.inf in (self.margin, other.margin):
            return self.less(other)
        value = self.value - other.value
        below = math.hypot(self.value - self.bounds[0], other.bounds[1] - other.value)
        above = math.hypot(self.bounds[1] - self.value, other.value - other.bounds[0])
        return Estimate(value=value, low=value - below, high=value + above)

    def within(self, least: float, most: float) -> "Estimate":
        """Return the estimate with its interval cut to what is possible."""
        if self.low is None or self.high is None or (least <= self.low and self.high <= most):
            return self
        return Estimate(value=self.value, low=max(least, self.low), high=min(most, self.high))

    def at_least(self, margin: float) -> "Estimate":
        """Return the estimate with an interval that reaches at least `margin` on each side."""
        if not margin or self.value is None or self.low is None or self.high is None:
            return self
        return Estimate(
            value=self.value, low=min(self.low, self.value - margin), high=max(self.high, self.value + margin)
        )

    def among(self, count: int, is_rate: bool = True) -> "Estimate":
        """Return the estimate with Bonferroni's wider interval, so that `count` of them hold at once."""
        if self.value is None or self.low is None or self.high is None:
            return self
        stretch = quantile(ALPHA / max(1, count), math.inf) / quantile(ALPHA, math.inf)
        low, high = (self.value + (end - self.value) * stretch for end in self.bounds)
        widened = Estimate(value=self.value, low=low, high=high)
        return widened.within(0, 1) if is_rate else widened


@dataclass(frozen=True)
class Support:
    """This says how much data a mean rests on."""

    blocks: float = 0  # the effective number of blocks that give it a value
    varying: float = 0  # the effective number that give its spread: count over kurtosis, or 0 if it never varied
    jump: float = 0  # how far such a block lies from the mean


@dataclass(frozen=True)
class Sample:
    """A sample is a tally, with what it takes to read it."""

    tally: Tally
    ratios: Mapping[str, Ratio]
    block_size: int
    max_rounds: int
    distinct_games: int | None = None  # where the games repeat, as nothing in them is left to chance

    @property
    def is_exact(self) -> bool:
        """Tell whether every block is the same games. Repeats may still differ in the order of seats that was drawn."""
        columns = {column for ratio in self.ratios.values() for column in (ratio.top, ratio.bottom)}
        return self.distinct_games is not None and self.tally.are_alike(columns - {GAMES})

    @property
    def as_if_drawn(self) -> "Sample":
        """Return the sample with the intervals that it would have if its games were no repeats."""
        return replace(self, distinct_games=None)

    def total(self, column: int) -> int:
        return self.tally.blocks * self.block_size if column == GAMES else self.tally.sums[column]

    def product(self, one: int, other: int) -> int:
        """Return the total over blocks of one column times another."""
        if GAMES in (one, other):
            return self.block_size * self.total(max(one, other))
        return self.tally.products[one, other] or self.tally.products[other, one]

    def estimates(self, alpha: float = ALPHA) -> dict[str, Estimate]:
        return {name: self.estimate(name, alpha) for name in metric_names(self.ratios)}

    def estimate(self, name: str, alpha: float = ALPHA, exact: bool = False) -> Estimate:
        """Estimate a metric.

        An `exact` interval keeps its promise at any count and any `alpha`, and is a little wider. Repeats have no
        other: theirs has no width, unless the order of seats was left to chance.
        """
        if self.distinct_games is not None:
            found = self.as_if_drawn.estimate(name, alpha, exact)
            if not exact:
                return Estimate(value=found.value)
            return Estimate(value=found.value, low=found.value, high=found.value) if self.is_exact else found
        if name in self.ratios:
            found = _ratio(self, self.ratios[name], alpha, exact)
            return found.at_least(between(self.by_learner(name), alpha)).within(*self.ratios[name].range)
        if members := gap_members(name, self.ratios):
            return gap([self.estimate(member, alpha / len(members), exact) for member in members])
        percent = key_of(name).percentile
        assert percent is not None, f"{name} is no metric of this sample"
        found = percentile(self.tally.lengths, percent, self.block_size, self.max_rounds, alpha)
        return found.at_least(round(between(self.by_learner("length.mean"), alpha))).within(1, self.max_rounds)

    def support(self, name: str) -> Support:
        """Return what a mean rests on. Its fourth moments must have been tallied."""
        return _support(self, self.ratios[name])

    def by_learner(self, name: str) -> dict[int, float]:
        """Return a ratio in the games of each learner, where several take the blocks in turn."""
        ratio = self.ratios[name]
        totals = self.tally.by_learner
        found = {}
        for learner in self.tally.learners:
            bottom = (
                totals[learner, BLOCKS] * self.block_size if ratio.bottom == GAMES else totals[learner, ratio.bottom]
            )
            if bottom:
                found[learner] = totals[learner, ratio.top] / (bottom * ratio.scale)
        return found

    def each_learners(self, name: str) -> list[Estimate]:
        """Return each learner's estimate of a ratio, with an interval for luck alone."""
        values = self.by_learner(name).values()
        if self.distinct_games is not None:
            return [Estimate(value=one) for one in values]
        margin = _ratio(self, self.ratios[name], ALPHA).margin * math.sqrt(len(values))
        found = (Estimate(value=one, low=one - margin, high=one + margin) for one in values if margin < math.inf)
        return [one.within(*self.ratios[name].range) for one in found]


def between(values: Mapping[int, float], alpha: float) -> float:
    """Return the margin of a mean over independent learners, by Student's t."""
    if len(values) < 2:
        return 0
    return quantile(alpha, len(values)) * stdev(values.values()) / math.sqrt(len(values))


def pooled(parts: Sequence[tuple[int, Estimate]]) -> Estimate:
    """Return the weighted mean of the values and of the bounds, which is wide enough however they are correlated."""
    ends = [end for end in Estimate.model_fields if all(getattr(one, end) is not None for _, one in parts)]
    weights = [weight for weight, _ in parts]
    return Estimate(**{end: fmean([getattr(one, end) for _, one in parts], weights) for end in ends})


def metric_names(ratios: Mapping[str, Ratio]) -> list[str]:
    gaps = [name for name in GAPS if gap_members(name, ratios)]
    return [*ratios, *gaps, *(f"length.p{percent}" for percent in PERCENTILES)]


def _ratio(sample: Sample, ratio: Ratio, alpha: float, exact: bool = False) -> Estimate:
    """Estimate a ratio of two totals, with its variance taken between blocks."""
    top, top_squares = sample.total(ratio.top), sample.product(ratio.top, ratio.top)
    bottom, bottom_squares = sample.total(ratio.bottom), sample.product(ratio.bottom, ratio.bottom)
    if bottom == 0:
        return Estimate()
    value = top / (bottom * ratio.scale)
    blocks = bottom**2 / bottom_squares  # the effective number: fewer than were played, if some say nothing of it
    if blocks < 2:
        return Estimate(value=value, low=0, high=1) if ratio.is_rate else Estimate(value=value)
    variance = _spread(sample, ratio) / (bottom**4 * ratio.scale**2) * blocks / (blocks - 1)
    z = quantile(alpha, blocks)
    unseen = z * z / (blocks + z * z)  # the share of blocks that could be of a kind that never came up
    if not ratio.is_rate:
        margin = max(z * math.sqrt(variance), unseen)
        if exact:  # rare large values come up by Poisson's law, whose upper tail is longer than the normal's
            margin = z * math.sqrt(variance) + unseen * max(1, _support(sample, ratio).jump)
        is_count = not (top_squares or ratio.limits)
        return Estimate(value=value, low=0 if is_count else value - margin, high=value + margin)
    low = high = value
    if variance:
        count = value * (1 - value) / variance  # the effective sample size, in coin tosses
        low, high = clopper_pearson(value, count, alpha) if exact else wilson(value, count, z)
    return Estimate(
        value=value, low=max(0, min(low, value * (1 - unseen))), high=min(1, max(high, value + (1 - value) * unseen))
    )


def _spread(sample: Sample, ratio: Ratio) -> int:
    """Return the total of the blocks' squared residuals, each scaled by the bottom's total so that it is whole."""
    top, bottom = sample.total(ratio.top), sample.total(ratio.bottom)
    return (
        sample.product(ratio.top, ratio.top) * bottom**2
        - 2 * top * bottom * sample.product(ratio.top, ratio.bottom)
        + top**2 * sample.product(ratio.bottom, ratio.bottom)
    )


def _support(sample: Sample, ratio: Ratio) -> Support:
    top, bottom = sample.total(ratio.top), sample.total(ratio.bottom)
    if bottom == 0:
        return Support()
    blocks = bottom**2 / sample.product(ratio.bottom, ratio.bottom)
    spread = _spread(sample, ratio)
    powers = [sample.tally.fourths[ratio.top, ratio.bottom, k] for k in range(5)]
    fourth = sum(math.comb(4, k) * bottom ** (4 - k) * (-top) ** k * total for k, total in enumerate(powers))
    if fourth == 0:
        return Support(blocks)
    return Support(blocks, spread**2 / fourth, math.sqrt(fourth / spread) * blocks / (bottom**2 * ratio.scale))


def gap(rates: Sequence[Estimate]) -> Estimate:
    """Estimate the largest rate minus the smallest, from intervals that hold all at once.

    The result's interval reaches 0 whenever they overlap.
    """
    known = [(r.value, r.low, r.high) for r in rates if not (r.value is None or r.low is None or r.high is None)]
    if not known:
        bare = [rate.value for rate in rates if rate.value is not None]
        return Estimate(value=max(bare) - min(bare)) if bare else Estimate()
    values, lows, highs = zip(*known)
    widest = max((highs[a] - lows[b] for a, b in itertools.permutations(range(len(known)), 2)), default=0)
    return Estimate(value=max(values) - min(values), low=max(0, max(lows) - min(highs)), high=widest)


def percentile(
    lengths: Mapping[int, int], percent: int, block_size: int, max_rounds: int, alpha: float = ALPHA
) -> Estimate:
    """Estimate the least length that `percent` of finished games don't exceed.

    The interval takes a block's games as one, which they are at worst.
    """
    games = sum(lengths.values())
    if games == 0:
        return Estimate()
    rounds = sorted(lengths)
    so_far = list(itertools.accumulate(lengths[length] for length in rounds))
    share = percent / 100
    blocks = games / block_size
    margin = quantile(alpha, math.inf) * math.sqrt(share * (1 - share) / blocks) + 1 / blocks

    def reaching(count: float) -> int:
        return next((length for length, seen in zip(rounds, so_far) if seen >= count), max_rounds)

    low = reaching((share - margin) * games) if share > margin else 1
    return Estimate(value=reaching(games * percent / 100), low=low, high=reaching((share + margin) * games))


def wilson(rate: float, count: float, z: float) -> tuple[float, float]:
    centre = rate + z * z / (2 * count)
    margin = z * math.sqrt(rate * (1 - rate) / count + z * z / (4 * count**2))
    return (centre - margin) / (1 + z * z / count), (centre + margin) / (1 + z * z / count)


def clopper_pearson(rate: float, count: float, alpha: float) -> tuple[float, float]:
    from scipy.special import betaincinv

    hits, misses = rate * count, (1 - rate) * count
    return float(betaincinv(hits, misses + 1, alpha / 2)), 1 - float(betaincinv(misses, hits + 1, alpha / 2))


def quantile(alpha: float, blocks: float) -> float:
    if blocks >= _MANY:
        z = NormalDist().inv_cdf(1 - alpha / 2)
        return z + (z**3 + z) / (4 * (blocks - 1))
    from scipy.special import stdtrit

    return float(stdtrit(blocks - 1, 1 - alpha / 2))
