"""Reading a target, and how far some measurements are from it."""

import math
import re
from collections.abc import Collection, Mapping
from typing import Literal

from evenhand.experiments.options.metrics import check_metrics
from evenhand.experiments.options.spelling import bad, spelt
from evenhand.simcore.setups.setup import Frozen
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.stats.keys import gap_members, key_of

_NUMBER = r"[+-]?[0-9]{0,18}\.?[0-9]{1,18}"
_TARGET = re.compile(
    rf"(?P<metric>[^<>=]+)(<=?(?P<most>{_NUMBER})|>=?(?P<least>{_NUMBER})"
    rf"|=(?P<low>{_NUMBER})\.\.(?P<high>{_NUMBER})|=(?P<goal>min|max))"
)


class Target(Frozen):
    metric: str
    low: float | None = None
    high: float | None = None
    goal: Literal["min", "max"] | None = None

    @property
    def limits(self) -> tuple[float, float]:
        return Estimate(low=self.low, high=self.high).bounds

    def is_met(self, estimate: Estimate) -> bool:
        """Tell whether the whole interval lies within the limits. A goal has none, so any value meets it."""
        return (
            estimate.value is not None and self.limits[0] <= estimate.bounds[0] and estimate.bounds[1] <= self.limits[1]
        )

    def is_missed(self, estimate: Estimate) -> bool:
        """Tell whether the whole interval lies outside the limits, or a value with no interval does."""
        if estimate.value is not None and estimate.low is None:
            return not self.seems_met(estimate)
        return estimate.bounds[1] < self.limits[0] or estimate.bounds[0] > self.limits[1]

    def seems_met(self, estimate: Estimate) -> bool:
        return estimate.value is not None and self.limits[0] <= estimate.value <= self.limits[1]

    def value_in(self, values: Mapping[str, float]) -> float:
        """Return the metric's value, or NaN. A gap is worked out afresh, as the rates may be predicted ones."""
        rates = [values[name] for name in gap_members(self.metric, values) if not math.isnan(values[name])]
        return max(rates) - min(rates) if rates else values[self.metric]

    def miss(self, value: float, safety: float) -> float:
        """Return how far a value lies outside the limits, once they are drawn in by `safety`."""
        low, high = self.limits
        safety = min(safety, 0.3 * (high - (0 if key_of(self.metric).is_rate and low < 0 else low)))
        return max(0.0, low + safety - value, value - high + safety)


def read_targets(texts: Collection[str], known: Collection[str]) -> list[Target]:
    if not texts:
        raise bad("target", 'give at least one, such as "seat_gap<=0.02", "length.mean=8..10" or "seat_gap=min".')
    targets = []
    for text in texts:
        parts = _TARGET.fullmatch("".join(text.split()))
        if not parts:
            raise bad("target", "expected METRIC<=X, METRIC>=X, METRIC=LOW..HIGH, METRIC=min or METRIC=max.", text)
        limits = {"low": parts["least"] or parts["low"], "high": parts["most"] or parts["high"], "goal": parts["goal"]}
        for metric in check_metrics(f"{spelt('target')} {text}", [parts["metric"]], known):
            target = Target.model_validate({"metric": metric, **limits})
            low, high = target.limits
            if low > high:
                raise bad("target", "the range is empty. Write the lower end first.", text)
            if key_of(metric).is_rate and (low >= 1 or high <= 0 or 1 < high < math.inf):
                raise bad("target", f"{metric} lies between 0 and 1. For 2%, write 0.02; for the least, =min.", text)
            targets.append(target)
    return targets
