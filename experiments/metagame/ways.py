"""From a pool of players to the distinct ways to play among them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from evenhand.experiments.metagame.profiles import ALIKE, Profile
from evenhand.experiments.training.equilibrium import equilibrium
from evenhand.experiments.training.hyperparameters import NOTABLE_GAIN, SETTLED
from evenhand.experiments.training.pool import Member, Pool

MOST_WAYS = 8
ALSO_RANS = 2  # So many ways that don't hold up are kept, to show what the others are better than.
FEW_WAYS = 4  # But with so many that do, none is.

Shares = dict[Member, float]


@dataclass(frozen=True)
class Group:
    """A group is players who play alike, with their shares of the equilibrium. The first stands for them."""

    members: Shares
    holds_up: bool

    @property
    def first(self) -> Member:
        return next(iter(self.members))

    @property
    def share(self) -> float:
        return sum(self.members.values())


def groups_in(pool: Pool, profiles: Mapping[Member, Profile]) -> list[Group]:
    """Return the ways that hold up, with the largest share first, and then the best few that don't."""
    everyone = _solved(pool, pool.members)
    ranked = sorted(pool.members, key=lambda one: -_gain_on(pool, one, everyone))
    sound = [one for one in ranked if everyone[one] or _gain_on(pool, one, everyone) > -SETTLED / 100]
    shares = _solved(pool, _without_blends(pool, sound, profiles))
    sound = [one for one in sound if shares.get(one) or _gain_on(pool, one, shares) > -SETTLED / 100]
    shares = {one: share for one, share in shares.items() if one in sound}
    groups: list[Shares] = []
    for one in sorted(shares, key=lambda one: -shares[one]):
        alike = (own for own in groups if profiles[one].distance([profiles[next(iter(own))]]) < ALIKE)
        group = next(alike, None) if one.mix else None
        if group is None or not next(iter(group)).mix:
            groups.append({one: shares[one]})
        elif shares[one]:
            group[one] = shares[one]
    found = sorted((Group(own, True) for own in groups), key=lambda one: -one.share)
    found = [one for place, one in enumerate(found) if one.share or place < MOST_WAYS]
    most = min(FEW_WAYS, len(found) + ALSO_RANS)
    for one in ranked:
        is_new = all(profiles[one].distance([profiles[group.first]]) >= ALIKE for group in found)
        if is_new and one not in sound and len(found) < most:
            found.append(Group({one: 0}, False))
    return found


def _solved(pool: Pool, members: Sequence[Member]) -> Shares:
    """Return the equilibrium. A gain that chance could explain counts as none, so that equal ways share alike."""
    gains = np.array([[pool.clear_gain(one, other) for other in members] for one in members], float)
    return dict(zip(members, equilibrium(gains).tolist()))


def _gain_on(pool: Pool, one: Member, shares: Shares) -> float:
    return sum(share * pool.gain(one, other) for other, share in shares.items())


def _without_blends(pool: Pool, ranked: Sequence[Member], profiles: Mapping[Member, Profile]) -> list[Member]:
    """Leave out each player who plays like another, or like a blend of others, unless the equilibrium needs it."""

    def exploitability(members: Sequence[Member]) -> float:
        shares = _solved(pool, members)
        return max(_gain_on(pool, one, shares) for one in pool.members)

    most = exploitability(ranked) + NOTABLE_GAIN
    kept = list(ranked)
    for one in sorted(ranked, key=lambda one: (bool(one.mix), -ranked.index(one))):  # No file can hold a script.
        others = [other for other in kept if other is not one]
        is_blend = bool(others) and profiles[one].distance([profiles[other] for other in others]) < ALIKE
        if is_blend and exploitability(others) <= most:
            kept = others
    return kept
