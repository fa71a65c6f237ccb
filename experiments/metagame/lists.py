"""Searching for a deck's list with a fixed pilot, by a natural evolution strategy (Wierstra et al. 2014).

Each copy of each card has a weight. Lists are drawn by those weights and played, and a copy's weight follows how much
better the lists with it did than those without. So each game tells something of every card.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.experiments.metagame.profiles import Opening
from evenhand.experiments.training.calibration import Calibration
from evenhand.experiments.training.crew import Crew
from evenhand.experiments.training.evaluation import Competitor
from evenhand.experiments.training.live import LiveWeights
from evenhand.experiments.training.matchmaking import tables_for
from evenhand.experiments.training.setup import Field, TrainingSetup
from evenhand.simcore.kit.chance import derive_seed
from evenhand.strategies.learned.network import Clause, Network, Plan

LISTS = 24  # in a generation
GAMES = 40  # for each of them
LEAST_GENERATIONS, MOST_GENERATIONS = 4, 60
ENOUGH_GAMES = 14 * LISTS * GAMES  # for a search to settle on a list
FIRST_STEP, LAST_STEP = 1.2, 0.5  # by which a weight moves, for a gain of one standard deviation among the lists
LEANING = 4  # the weight that the copies of a first list start with
MOST_WEIGHT = 3.5  # from the least that makes the list, so that every card is still tried now and then
LEAD_WEIGHT = 0.1  # The lead tells lists apart while they all lose.

Deck = Mapping[int, int]  # copies by item


def plan_for(deck: Deck, setup: TrainingSetup) -> Plan:
    ids = list(setup.viewer.rulebook.items)
    clauses = tuple(Clause(item=ids[item], times=copies) for item, copies in sorted(deck.items()))
    return Plan(about="build a fixed list", clauses=clauses, is_proven=True)


@dataclass(frozen=True)
class ListSearch:
    setup: TrainingSetup
    calibration: Calibration
    opening: Opening
    pilot: Network
    field: Field

    def run(self, name: str, first: Deck, work: float, crew: Crew) -> Deck:
        """Return the best list that so much work finds against the field, leaning at first to some cards."""
        slots = [(item, copy) for item, limit in self.opening.limits.items() for copy in range(limit)]
        weights = np.array([LEANING * (copy < first.get(item, 0)) for item, copy in slots], float)
        rng = np.random.default_rng(derive_seed(self.setup.evaluator.match.setup.seed, name))
        live = LiveWeights(self.pilot, self.setup.viewer)
        rivals = tables_for(self.field)
        affordable = work / self.calibration.game_work / LISTS / GAMES
        generations = int(np.clip(affordable, LEAST_GENERATIONS, MOST_GENERATIONS))
        late = np.zeros(len(slots))
        for generation, step in enumerate(np.linspace(FIRST_STEP, LAST_STEP, generations)):
            drawn = self._best(weights + rng.gumbel(size=(LISTS, len(slots))))
            decks = [Counter(item for (item, _), is_in in zip(slots, row) if is_in) for row in drawn]
            results = self._played(live, decks, rivals[generation % len(rivals)], f"{name} {generation}", crew)
            gains = (results - results.mean()) / max(0.03, results.std())
            shares = drawn.mean(axis=0)
            weights += step * (gains[:, None] * drawn).mean(axis=0) / (shares * (1 - shares) + 0.05)
            weights = (weights - np.sort(weights)[-self.opening.size - 1 :][:2].mean()).clip(-MOST_WEIGHT, MOST_WEIGHT)
            late = late / 2 + weights
        return Counter(item for (item, _), is_in in zip(slots, self._best(late[None])[0]) if is_in)

    def _best(self, weights: NDArray[np.float64]) -> NDArray[np.bool_]:
        """Return which copies make each row's list."""
        places = (-weights).argsort(axis=1, kind="stable").argsort(axis=1)
        return places < self.opening.size

    def _played(
        self, live: LiveWeights, decks: list[Counter[int]], rival: Competitor | None, purpose: str, crew: Crew
    ) -> NDArray[np.float64]:
        setup, calibration = self.setup, self.calibration
        engine = setup.evaluator.engine(setup.table(Competitor(setup.player, live), rival), purpose)
        results = []
        for deck in decks:
            live.follow(plan_for(deck, setup))
            score = setup.evaluator.score(engine, GAMES, Crew(1, crew.stop))
            results.append(setup.fitness(score, calibration) + LEAD_WEIGHT * score.lead / calibration.lead_scale)
        return np.array(results)
