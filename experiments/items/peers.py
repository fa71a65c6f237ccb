"""What an item's peers gain at its cost: a robust line through the others of its group.

The line is Theil and Sen's (Sen 1968, "Estimates of the regression coefficient based on Kendall's tau"), so that one
broken card among the peers doesn't move it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from evenhand.simcore.stats.estimates import ALPHA, Estimate, quantile

Camp = Literal["stronger", "weaker"]

SPREADS = 2.0  # standard deviations of the peers about their line, which an item must surely pass
LEAST_SHARE = 0.25  # and so must this share of what they gain, as large gains scatter more
FEWEST = 3  # items in a camp, or for a line with a slope of its own
CAMP_SHARE = 0.2  # of a group, at least
CAMP_GAP = 3.0  # standard deviations within the camps
MANY = 30  # with more peers, one item hardly moves the line, and one line does for all
MAD_TO_SD = 1.4826
MEDIANS_LOSS = 1.25  # the standard error of a median, over that of a mean
_Z = quantile(ALPHA, math.inf)


@dataclass(frozen=True)
class Point:
    id: str
    cost: float  # 0 for all, where a group has no costs
    gain: float
    margin: float  # of a 95% interval


@dataclass(frozen=True)
class Standing:
    peers: Estimate  # what they gain at the item's cost
    bar: float  # by how much an item must surely differ from that to stand out
    camp: Camp | None


class _Line:
    def __init__(self, points: Sequence[Point]) -> None:
        self.ids = np.array([one.id for one in points])
        self.costs, self.gains, margins = np.array([(one.cost, one.gain, one.margin) for one in points]).T
        self.noise = float(np.median(margins)) / _Z
        self.has_slope = len(points) >= FEWEST and np.ptp(self.costs) > 0
        runs = np.subtract.outer(self.costs, self.costs)
        rises = np.subtract.outer(self.gains, self.gains)
        self.slope = max(0, float(np.median(rises[runs > 0] / runs[runs > 0]))) if self.has_slope else 0.0
        self.level = float(np.median(self.gains - self.slope * self.costs))
        self.residuals = self.gains - self.level - self.slope * self.costs
        freedom = max(1, len(points) - 1 - self.has_slope)
        distance = float(np.median(abs(self.residuals))) * math.sqrt(len(points) / freedom)
        self.scatter = max(self.noise, MAD_TO_SD * distance)
        self.margin = _Z * MEDIANS_LOSS * self.scatter / math.sqrt(len(points))
        self.slope_margin = self.margin / float(self.costs.std()) if self.has_slope else 0.0

    @property
    def spread(self) -> float:
        """Return the standard deviation of the true gains about the line."""
        return math.sqrt(self.scatter**2 - self.noise**2)

    @property
    def slopes(self) -> tuple[float, float]:
        """Return the slope's interval. A dearer item shouldn't gain less."""
        return max(0, self.slope - self.slope_margin), self.slope + self.slope_margin

    def at(self, cost: float) -> Estimate:
        """Return the line's height. A slope that chance could explain widens the interval, but isn't believed."""
        flat = float(np.median(self.gains))
        if not self.has_slope:  # for all that is known, a dearer item gains more in proportion
            dearest = float(self.costs.max())
            times = cost / dearest if 0 < dearest < cost and flat > 0 else 1
            return Estimate(value=flat * times, low=flat - self.margin, high=(flat + self.margin) * times)
        middle = float(self.costs.mean())
        lowest, highest = sorted(self.level + self.slope * middle + slope * (cost - middle) for slope in self.slopes)
        value = self.level + self.slope * cost if self.slope > self.slope_margin else flat
        below, above = (math.hypot(self.margin, max(0, gap)) for gap in (value - lowest, highest - value))
        return Estimate(value=value, low=value - below, high=value + above)

    def best_rival(self, item: Point) -> float:
        """Return the most that any other item gains for this one's cost. A dearer one counts in proportion."""
        costs, gains = (values[self.ids != item.id] for values in (self.costs, self.gains))
        is_dearer = costs > max(0, item.cost)
        scaled = gains * np.divide(max(0, item.cost), costs, out=np.ones(len(costs)), where=is_dearer)
        return float((scaled + self.slopes[1] * np.maximum(0, item.cost - costs)).max())

    def standing(self, item: Point, least: float, camp: Camp | None) -> Standing:
        """An item stands out if it is far off the line or, where the peers scatter widely, well above them all."""
        peers = self.at(item.cost)
        above_all = (1 + LEAST_SHARE) * self.best_rival(item) - peers.bounds[1]
        far_off = min(SPREADS * self.spread, above_all)
        return Standing(peers, max(least, far_off, LEAST_SHARE * (peers.value or 0)), camp)


def standings(group: Sequence[Point], least: float) -> dict[str, Standing]:
    """Return each item's standing among the others. `least` is the smallest gain that counts."""
    found = {}
    for camp, members in _camps(group, least).items():
        shared = _line_of(members, least) if len(members) > MANY else None
        for one in members if len(members) > 1 else ():
            line = shared or _line_of([other for other in members if other is not one], least)
            found[one.id] = line.standing(one, least, camp)
    return found


def _line_of(peers: Sequence[Point], least: float) -> _Line:
    """Leave out the peers that are never worth taking, as long as enough others are left."""
    useful = [one for one in peers if one.gain + one.margin > -least]
    return _Line(useful if len(useful) >= min(FEWEST, len(peers)) else peers)


def _camps(group: Sequence[Point], least: float) -> dict[Camp | None, Sequence[Point]]:
    """Split a group at the widest gap that leaves many on each side, if that gap dwarfs the scatter on both."""
    fewest = max(FEWEST, math.ceil(CAMP_SHARE * len(group)))
    if len(group) < 2 * fewest:
        return {None: group}
    residuals = _Line(group).residuals
    order = residuals.argsort().tolist()
    gaps = np.diff(residuals[order])[fewest - 1 : len(group) - fewest]
    cut = fewest + int(gaps.argmax())
    weaker, stronger = [group[index] for index in order[:cut]], [group[index] for index in order[cut:]]
    scatter = max(_Line(camp).scatter for camp in (weaker, stronger))
    return (
        {"stronger": stronger, "weaker": weaker} if gaps.max() > max(2 * least, CAMP_GAP * scatter) else {None: group}
    )
