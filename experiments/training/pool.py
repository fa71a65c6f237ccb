"""The league's pool of players: how each does against each, and their equilibrium."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.experiments.training.calibration import Calibration
from evenhand.experiments.training.crew import Crew
from evenhand.experiments.training.equilibrium import equilibrium
from evenhand.experiments.training.evaluation import Competitor, Score
from evenhand.experiments.training.hyperparameters import NEAR_EQUILIBRIUM, NOTABLE_GAIN, SELDOM_WON, SETTLED
from evenhand.experiments.training.lineage import Lineage
from evenhand.experiments.training.setup import Field, TrainingSetup
from evenhand.simcore.stats.estimates import Estimate
from evenhand.strategies.learned.network import Mix
from evenhand.strategies.learned.records import MAX_MIX


@dataclass(frozen=True, eq=False)
class Member:
    name: str
    competitor: Competitor
    mix: Mix | None = None  # A script has none, unless it is the start, which a saved player can play as.
    lineage: Lineage | None = None


class Pool:
    def __init__(self, setup: TrainingSetup, calibration: Calibration, purpose: str) -> None:
        self._purpose = purpose
        self.setup = setup
        self._calibration = calibration
        self._scores: dict[tuple[Member, Member | None], Score] = {}
        self.members: list[Member] = []
        self.shares: NDArray[np.float64] = np.zeros(0)  # In the equilibrium.

    def add(self, new: Sequence[Member], games: int, crew: Crew) -> None:
        """Play about so many games for each new pair, and solve the matrix again."""
        setup = self.setup
        members = [*self.members, *new]
        pairs = dict.fromkeys(self._pair(one, other) for one in members for other in members)
        wanted = [pair for pair in pairs if pair and pair not in self._scores]

        def score(pair: tuple[Member, Member | None], crew: Crew) -> Score:
            one, other = pair
            return setup.score(one.competitor, other.competitor if other else setup.against, self._purpose, games, crew)

        self._scores |= zip(wanted, crew.map(score, wanted))
        self.shares = self._solved(members)
        self.members = members

    def _solved(self, members: Sequence[Member]) -> NDArray[np.float64]:
        """Return the equilibrium. Players that can't be told apart are no mix: the newest stands for them all."""
        for one in reversed(members):
            if one.lineage and all(self.gain(other, one) <= self._doubt(other, one) for other in members):
                return np.array([member is one for member in members], float)
        return equilibrium(np.array([[self.gain(one, other) for other in members] for one in members], float))

    def _doubt(self, one: Member, other: Member) -> float:
        """Return about one standard error of a gain."""
        pairs = [pair for pair in (self._pair(one, other), self._pair(other, other)) if pair]
        return math.hypot(*(self._scores[pair].estimate.margin for pair in pairs)) / 2 / self._calibration.reward_scale

    def _pair(self, one: Member, other: Member) -> tuple[Member, Member | None] | None:
        """Return the games that show how one does among the other, if any are needed."""
        if not self.setup.is_self_play:
            return one, None
        if not self.setup.is_zero_sum:
            return one, other
        if one is other:
            return None
        is_duel = self.setup.viewer.players == 2  # What one gains there, the other loses.
        return (other, one) if is_duel and one.name < other.name else (one, other)

    def _fitness(self, one: Member, other: Member) -> float:
        pair = self._pair(one, other)
        if pair is None:
            return 0
        return self.setup.fitness(self._scores[pair], self._calibration) * (1 if pair[0] is one else -1)

    def gain(self, one: Member, other: Member) -> float:
        """Return what one gains in the other's place, at a table of the other, where a whole win is 1."""
        return self._fitness(one, other) - self._fitness(other, other)

    def clear_gain(self, one: Member, other: Member) -> float:
        """Return the gain, or 0 if chance could explain it."""
        gain = self.gain(one, other)
        return gain if abs(gain) > 2 * self._doubt(one, other) else 0

    def against_equilibrium(self, member: Member) -> float:
        return sum(share * self.gain(member, other) for other, share in zip(self.members, self.shares.tolist()))

    @property
    def point(self) -> float:
        """Return what counts as a point of win rate."""
        return self.setup.point(self._calibration)

    def is_much(self, gain: Estimate) -> bool:
        """Say whether a challenger's gain is sure, and too large for play to have settled."""
        return gain.bounds[0] > 0 and (gain.value or 0) > SETTLED * self.point

    def is_struggling(self) -> bool:
        """Say whether the best learner is still far behind the scripts or, in a co-operative game, hardly ever wins."""
        best = max((one for one in self.members if one.mix), key=self.against_equilibrium)
        if self.setup.is_self_play:
            return self.against_equilibrium(best) < -SETTLED / 100
        return self.setup.objective.is_rate and (self._scores[best, None].estimate.value or 0) < SELDOM_WON

    @property
    def champion(self) -> Member:
        """Return the learned member with the largest share or, if none has any, the best against the equilibrium."""
        shares = dict(zip(self.members, self.shares.tolist()))
        learned = [one for one in self.members if one.lineage]
        return max(learned, key=lambda one: (shares[one], self.against_equilibrium(one)))

    def field(self) -> Field:
        """Return the equilibrium as rivals."""
        return field_of(self.setup, [(one, share) for one, share in zip(self.members, self.shares.tolist()) if share])

    def best(self) -> list[tuple[Member, float]]:
        """Return what a saved player should be: the equilibrium, as far as it can play that.

        Where most of it is scripts that it can't play as, that is the member who does best against them. And a member
        who is nearly in equilibrium is preferred if it has less regret, as the equilibrium cares nothing for how well
        it does against the members outside it.
        """
        own = [(one, share) for one, share in zip(self.members, self.shares.tolist()) if one.mix]
        total = sum(share for _, share in own)
        if total <= 0.5:
            return [(max((one for one, _ in own), key=self.against_equilibrium), 1.0)]
        choices = [[(one, share / total) for one, share in own if share]]
        choices += [
            [(one, 1.0)] for one, _ in own if one.lineage and self.most_gained_on([(one, 1.0)]) < NEAR_EQUILIBRIUM
        ]
        least = min(choices, key=self._regret)
        return least if self._regret(least) < self._regret(choices[0]) - NOTABLE_GAIN else choices[0]

    def is_narrower(self, one: Member, other: Member) -> bool:
        """Say whether one has clearly more regret than the other: what it gains at one table, it loses at another."""
        return self._regret([(one, 1.0)]) > self._regret([(other, 1.0)]) + NOTABLE_GAIN

    def most_gained_on(self, mixed: Sequence[tuple[Member, float]]) -> float:
        """Return the most that any member gains on a mix of members."""
        return max(sum(share * self.gain(one, part) for part, share in mixed) for one in self.members)

    def _regret(self, mixed: Sequence[tuple[Member, float]]) -> float:
        """Return the most by which a mix falls short of the best member, at the table of any but `random`."""
        tables = [one for one in self.members if not one.competitor.entrant.is_random]
        return max(
            self.most_gained_on([(table, 1.0)]) - sum(share * self.gain(part, table) for part, share in mixed)
            for table in tables
        )


def field_of(setup: TrainingSetup, support: Sequence[tuple[Member, float]]) -> Field:
    """Return members as rivals. Their networks share one table, where each seat draws one of them."""
    networks = [(one, share) for one, share in support if one.competitor.data]
    field = [(one.competitor, share) for one, share in support if not one.competitor.data]
    if networks:
        mixed = networks[0][0].competitor if len(networks) == 1 else setup.competitor(mix_of(networks))
        field.append((mixed, sum(share for _, share in networks)))
    return field


def mix_of(members: Sequence[tuple[Member, float]]) -> Mix:
    """Join members' networks by their shares. If they are too many for one player, the least are left out."""
    parts = [
        (network, share * own)
        for member, share in members
        if member.mix
        for network, own in zip(member.mix.networks, member.mix.shares)
    ]
    parts = sorted(parts, key=lambda part: -part[1])[:MAX_MIX]
    total = sum(share for _, share in parts)
    return Mix(networks=[network for network, _ in parts], shares=[share / total for _, share in parts])
