"""Racing plans by successive halving (Karnin et al. 2013): many get a little, and the best of those get more.

The plans are first screened with no learning, which finds those that win as they stand. But a plan that plays terribly
can be the best start. So some go on whatever they scored, and each is judged only once it has learned for a while.

Karnin, Koren and Somekh, "Almost Optimal Exploration in Multi-Armed Bandits", ICML 2013.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from evenhand.experiments.training.crew import Crew
from evenhand.experiments.training.evaluation import Competitor, Score
from evenhand.experiments.training.hyperparameters import JUDGING_SHARE, LEAST_GAMES, NOTABLE_GAIN, RUNGS, SCREENING_CUT
from evenhand.experiments.training.lineage import Lineage
from evenhand.experiments.training.live import LiveWeights
from evenhand.experiments.training.plans import Plans, one_for_each_subject
from evenhand.experiments.training.setup import Field, TrainingSetup, games_for
from evenhand.experiments.training.trainer import Course, Report, Trainer
from evenhand.strategies.learned.network import NEAR_GREEDY, Network, Plan


@dataclass(frozen=True)
class Entry:
    lineage: Lineage
    plan: Plan | None = None


class Judged(NamedTuple):
    lineage: Lineage
    fitness: float
    margin: float


def rungs_for(work: float, least: float) -> tuple[int, ...]:
    """Return how many entries learn on each rung, if each is to have at least so much work on the first."""
    return next((rungs for rungs in RUNGS if work / len(rungs) / rungs[0] >= least), RUNGS[-1])


@dataclass(frozen=True)
class Race:
    """The entries all take parts of one course, and are judged against one field."""

    setup: TrainingSetup
    course: Course
    field: Field
    report: Report

    def run(self, entries: Sequence[Entry], rungs: Sequence[int], crew: Crew) -> tuple[Lineage, int]:
        """Return the winner, and the moves that all the entries practised.

        The first entry is the control, and stays to the end. Another must clearly beat it to win without a plan, or to
        give its plan the credit.
        """
        moves = 0
        plans = [entry.plan for entry in entries]
        for rung, count in enumerate(rungs):
            entries, plans = entries[:count], plans[:count]
            course = replace(
                self.course,
                name=f"{self.course.name}, rung {rung}",
                work=self.course.work / len(rungs) / len(entries),
                stage=self.course.stage.part(rung, len(rungs)),
            )
            found = crew.map(partial(self._learn, course, len(entries) > 1), entries)
            moves += sum(one.lineage.moves - entry.lineage.moves for entry, one in zip(entries, found))
            order = [0, *sorted(range(1, len(found)), key=lambda index: -found[index].fitness)]
            found, plans = [found[index] for index in order], [plans[index] for index in order]
            entries = [Entry(one.lineage) for one in found]
        control, best, plan = found[0], found[min(1, len(found) - 1)], plans[min(1, len(found) - 1)]
        is_clear = best.fitness - control.fitness > max(NOTABLE_GAIN, math.hypot(best.margin, control.margin))
        if best.fitness <= control.fitness or not (plan or is_clear):
            return control.lineage, moves
        return best.lineage.owing_to(plan) if plan and (is_clear or plan.is_proven) else best.lineage, moves

    def _learn(self, course: Course, is_judged: bool, entry: Entry, crew: Crew) -> Judged:
        judging = JUDGING_SHARE * course.work if is_judged else 0.0
        trainer = Trainer(
            self.setup, replace(course, work=course.work - judging), entry.lineage.network, entry.plan, crew
        )
        network = trainer.train(1, self.report)
        trainer.finish()
        fitness = margin = 0.0
        games = games_for(judging, course.calibration)
        for rival, share in self.field if is_judged else ():
            score = self.setup.score(
                trainer.competitor, rival, f"{course.name}, judged", math.ceil(share * games), crew
            )
            fitness += share * self.setup.fitness(score, course.calibration)
            margin = math.hypot(margin, share * score.estimate.margin / course.calibration.reward_scale)
        self.report(judging)
        return Judged(entry.lineage.after(trainer.loop.decisions, network), fitness, margin)

    def shortlist(
        self, network: Network, plans: Plans, count: int, work: float, seed: int, crew: Crew
    ) -> tuple[list[Plan], list[str]]:
        """Choose so many plans to learn. Return them, and the words of all that were screened.

        First come any that clearly gain as they stand. Then the broad ones, the best of the rest, and others drawn at
        random take turns.
        """
        calibration = self.course.calibration
        affordable = int(work / 2 / calibration.game_work / LEAST_GAMES)
        drawn = [plans.narrow[index] for index in np.random.default_rng(seed).permutation(len(plans.narrow))]
        drawn = list(dict.fromkeys([*one_for_each_subject(drawn), *drawn]))
        left = [*plans.lines, *[*plans.broad, *drawn][: max(2 * count, affordable)]]
        tried = [plan.about for plan in left]
        for rung in range(2):
            games = games_for(work / 2 / max(1, len(left)), calibration)
            gains = self.screen(network, left, f"{self.course.name}, screen {rung}", games, crew)
            screened = set(left)
            drawn = [plan for plan in drawn if plan in gains or plan not in screened]
            left = one_for_each_subject(sorted(gains, key=lambda plan: -gains[plan]))[
                : max(count, len(gains) // SCREENING_CUT)
            ]
        self.report(work)
        proven = [plan for plan in left if gains[plan] > max(NOTABLE_GAIN, 1.5 / math.sqrt(games))][: (count + 1) // 2]
        turns = itertools.zip_longest(plans.broad[:1], left, plans.broad[1:2], drawn)
        chosen = [plan.model_copy(update={"is_proven": True}) for plan in proven]
        chosen += [plan for plan in itertools.chain(*turns) if plan]
        return one_for_each_subject(chosen)[:count], tried

    def screen(
        self, network: Network, plans: Sequence[Plan], purpose: str, games: int, crew: Crew
    ) -> dict[Plan, float]:
        """Return what the network gains by following each plan, against the field's main rival.

        A plan that changes nothing is left out.
        """
        rival, _ = max(self.field, key=lambda one: one[1])

        def score_each(some: Sequence[Plan | None], crew: Crew) -> list[Score]:
            live = LiveWeights(network.with_sampling(**NEAR_GREEDY), self.setup.viewer)
            engine = self.setup.evaluator.engine(self.setup.table(Competitor(self.setup.player, live), rival), purpose)
            scores = []
            for plan in some:
                live.follow(plan)
                scores.append(self.setup.evaluator.score(engine, games, crew))
            return scores

        every = [None, *plans]
        size = -(-len(every) // crew.jobs)
        parts = crew.map(score_each, [every[start : start + size] for start in range(0, len(every), size)])
        usual, *scores = itertools.chain(*parts)
        return dict(self._judged(plan, score, usual) for plan, score in zip(plans, scores) if score != usual)

    def _judged(self, plan: Plan, score: Score, usual: Score) -> tuple[Plan, float]:
        """Return a plan with its gain. If it clearly suits one faction better than all, it is kept for that one."""
        setup, calibration = self.setup, self.course.calibration
        overall = setup.fitness(score, calibration) - setup.fitness(usual, calibration)
        factions = sorted(score.by_faction.keys() & usual.by_faction.keys())
        if plan.faction is not None or len(factions) < 2 or min(factions) < 0:
            return plan, overall
        gains = {one: (score.by_faction[one] - usual.by_faction[one]) / calibration.reward_scale for one in factions}
        faction = max(gains, key=gains.__getitem__)
        if gains[faction] - max(0, overall) < 2 * math.sqrt(len(factions) / score.games):
            return plan, overall
        about = f"{plan.about}, as {setup.viewer.names_for('faction')[faction]}"
        return plan.model_copy(update={"faction": faction, "about": about}), gains[faction] / len(factions)
