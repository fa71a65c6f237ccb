"""From a tally to estimates with intervals. The independent unit is the block. See docs/statistics.md."""

import itertools
import math
from collections.abc import Mapping, Sequence
from statistics import NormalDist

from simcore.measures import GAMES, Ratio
from simcore.setup import Frozen
from simcore.tally import Tally

ALPHA = 0.05
PERCENTILES = (5, 50, 95)
_MANY = 100  # from here on one term corrects the normal to within 0.05% of Student's t, without loading SciPy


class Estimate(Frozen):
    """A value and its 95% interval. What can't be estimated is None."""

    value: float | None = None
    low: float | None = None
    high: float | None = None


def estimates(tally: Tally, ratios: Mapping[str, Ratio], block_size: int, max_rounds: int) -> dict[str, Estimate]:
    found = {name: estimate(tally, ratio, block_size) for name, ratio in ratios.items()}
    for group in ("seat", "faction"):
        rates = [ratio for name, ratio in ratios.items() if name.startswith(f"{group}.") and name.endswith(".win_rate")]
        if rates:
            found[f"{group}_gap"] = gap([estimate(tally, rate, block_size, ALPHA / len(rates)) for rate in rates])
    for percent in PERCENTILES:
        found[f"length.p{percent}"] = percentile(tally.lengths, percent, block_size, max_rounds)
    return found


def estimate(tally: Tally, ratio: Ratio, block_size: int, alpha: float = ALPHA) -> Estimate:
    """A ratio of two totals, with its variance taken between blocks."""
    top, top_squares = tally.sums[ratio.top], tally.products[ratio.top, ratio.top]
    if ratio.bottom == GAMES:
        bottom, bottom_squares, cross = tally.blocks * block_size, tally.blocks * block_size**2, top * block_size
    else:
        bottom, bottom_squares = tally.sums[ratio.bottom], tally.products[ratio.bottom, ratio.bottom]
        cross = tally.products[ratio.top, ratio.bottom]
    if bottom == 0:
        return Estimate()
    value = top / (bottom * ratio.scale)
    blocks = bottom**2 / bottom_squares  # in effect: fewer than were played, if some say nothing about this ratio
    if blocks < 2:
        return Estimate(value=value, low=0, high=1) if ratio.is_rate else Estimate(value=value)
    spread = top_squares * bottom**2 - 2 * top * bottom * cross + top**2 * bottom_squares  # exact, so never below 0
    variance = spread / (bottom**4 * ratio.scale**2) * blocks / (blocks - 1)
    z = _quantile(alpha, blocks)
    unseen = z * z / (blocks + z * z)  # the share of blocks that could be of a kind that never came up
    if not ratio.is_rate:
        margin = max(z * math.sqrt(variance), unseen)
        return Estimate(value=value, low=value - margin if top_squares else 0, high=value + margin)
    low, high = _wilson(value, value * (1 - value) / variance, z) if variance else (value, value)
    return Estimate(
        value=value, low=max(0, min(low, value * (1 - unseen))), high=min(1, max(high, value + (1 - value) * unseen))
    )


def gap(rates: Sequence[Estimate]) -> Estimate:
    """Largest minus smallest, from intervals that hold all at once. It reaches 0 whenever they overlap."""
    known = [(r.value, r.low, r.high) for r in rates if not (r.value is None or r.low is None or r.high is None)]
    if not known:
        return Estimate()
    values, lows, highs = zip(*known)
    widest = max((highs[a] - lows[b] for a, b in itertools.permutations(range(len(known)), 2)), default=0)
    return Estimate(value=max(values) - min(values), low=max(0, max(lows) - min(highs)), high=widest)


def percentile(lengths: Mapping[int, int], percent: int, block_size: int, max_rounds: int) -> Estimate:
    """The least length that `percent` of finished games don't exceed.

    The interval takes a block's games as one, which they are at worst.
    """
    games = sum(lengths.values())
    if games == 0:
        return Estimate()
    rounds = sorted(lengths)
    so_far = list(itertools.accumulate(lengths[length] for length in rounds))
    share, blocks = percent / 100, games / block_size
    margin = _quantile(ALPHA, math.inf) * math.sqrt(share * (1 - share) / blocks) + 1 / blocks

    def reaching(count: float) -> int:
        return next((length for length, seen in zip(rounds, so_far) if seen >= count), max_rounds)

    low = reaching((share - margin) * games) if share > margin else 1
    return Estimate(value=reaching(games * percent / 100), low=low, high=reaching((share + margin) * games))


def _wilson(rate: float, count: float, z: float) -> tuple[float, float]:
    centre = rate + z * z / (2 * count)
    margin = z * math.sqrt(rate * (1 - rate) / count + z * z / (4 * count**2))
    return (centre - margin) / (1 + z * z / count), (centre + margin) / (1 + z * z / count)


def _quantile(alpha: float, blocks: float) -> float:
    if blocks >= _MANY:
        z = NormalDist().inv_cdf(1 - alpha / 2)
        return z + (z**3 + z) / (4 * (blocks - 1))
    from scipy.special import stdtrit

    return float(stdtrit(blocks - 1, 1 - alpha / 2))
