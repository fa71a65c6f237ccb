"""Reading win rates off a set of estimates."""

from collections.abc import Mapping

from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.stats.keys import members_of

# A gap below two points changes the winner of fewer than one game in fifty: no table would notice it.
FAIR_GAP = 0.02


def group_of(estimates: Mapping[str, Estimate], kind: str, measure: str = "win_rate") -> dict[str, Estimate]:
    """The estimates named `kind.ID.measure`, by ID."""
    return {member: estimates[name] for member, name in members_of(estimates, kind, measure).items()}


def all_alike(estimates: dict[str, Estimate]) -> bool:
    """Whether every game that was won at all was won by every seat."""
    seats = [rate.value or 0 for rate in group_of(estimates, "seat").values()]
    return len(seats) == 1 or (len(set(seats)) == 1 and abs(sum(seats) - (estimates["shared_win"].value or 0)) < 1e-12)


def decided(estimates: dict[str, Estimate]) -> float:
    """The share of games that anyone wins."""
    return sum(rate.value or 0 for rate in group_of(estimates, "seat").values())
