"""The schedules of the learning rate, the entropy coefficient, the shaping and a plan's hold.

Most go by a learner's age, from 0 when it knows nothing to 1 when it is finished. A course covers a stretch of ages.
The learning rate warms up and falls again within each course, so that each ends on a player that can be judged.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from evenhand.experiments.training.actor_critic import StepConfig
from evenhand.experiments.training.hyperparameters import (
    ADAM_BETA2,
    AGEING,
    ANNEAL_FROM,
    ANNEAL_TO,
    CAUTIOUS,
    COMMON_KIND,
    FINE_TUNING,
    FROM_SCRATCH,
    LEARNING_RATE_MOVES,
    LEARNING_RATE_POWER,
    LONG_GAME,
    LOOP_COST,
    MOST_FAINTNESS,
    NOVELTY_UNTIL,
    OPENING_UNTIL,
    PLAN_HELD,
    PLAN_RELEASED,
    PLAN_SHARE,
    PRIOR_WEIGHT,
    RARE_KIND,
    ROUND_REWARD,
    SHAPING_HORIZON,
    SHORTEST_COURSE,
    SHORTEST_HORIZON,
    STRUGGLING_AGE,
    WARMUP_STEPS,
    Schedule,
)
from evenhand.experiments.training.loop import Recent
from evenhand.strategies.learned.network import Network


@dataclass(frozen=True)
class Stage:
    """A stage is the stretch of a learner's life that a course covers."""

    first_age: float
    last_age: float
    is_struggling: bool = False  # If it seldom wins, it can't yet do without shaping.
    is_on_its_own: bool = False  # No script is a match for it, so it has only itself to learn from.

    def part(self, number: int, count: int) -> "Stage":
        """Return one of so many equal parts."""
        first, last = np.interp([number, number + 1], [0, count], [self.first_age, self.last_age]).tolist()
        return replace(self, first_age=first, last_age=last)


def schedule_for(network: Network) -> Schedule:
    prior_weight = network.sampling.prior_weight
    return CAUTIOUS if prior_weight > PRIOR_WEIGHT else FINE_TUNING if prior_weight else FROM_SCRATCH


def faintness(decisions: float) -> float:
    """Return how much fainter the signal is than in a short game, where a seat makes so many decisions."""
    return min(MOST_FAINTNESS, math.sqrt(max(1, decisions / LONG_GAME)))


def anneal(
    config: StepConfig, schedule: Schedule, stage: Stage, done: float, steps: int, moves: float, recent: Recent
) -> None:
    """Set the next step's coefficients. `done` is the share of the course that is over, and `moves` its length."""
    age = stage.first_age + done * (stage.last_age - stage.first_age)
    # Self-play soon narrows to one habit. So a learner on its own explores as one with no guide does, in any game.
    entropy, divisor = (FROM_SCRATCH, 1.0) if stage.is_on_its_own else (schedule, faintness(recent.decisions))
    entropy_weight = entropy.entropy_start * (entropy.entropy_end / entropy.entropy_start) ** age
    # One decision's advantage shrinks with the root of a game's length too.
    config.entropy_weight = entropy_weight / math.sqrt(recent.decisions) / divisor
    config.opening_entropy = schedule.opening_entropy * max(0, 1 - age / OPENING_UNTIL)
    config.gae_lambda = schedule.gae_lambda
    config.loop_cost = LOOP_COST * config.entropy_weight

    peak = (
        schedule.learning_rate
        * (1 - AGEING * age)
        * (LEARNING_RATE_MOVES / max(SHORTEST_COURSE, moves)) ** LEARNING_RATE_POWER
    )
    peak /= math.sqrt(faintness(recent.decisions))
    config.learning_rate = peak * min(1, (steps + 1) / WARMUP_STEPS, max(ANNEAL_TO, (1 - done) / (1 - ANNEAL_FROM)))
    config.beta2 = min(ADAM_BETA2, 1 - 1 / max(1, steps))  # A plain mean at first stands in for bias correction.

    if stage.is_struggling:
        age = min(age, STRUGGLING_AGE)
    config.shaping_weight = schedule.shaping_weight * max(0, 1 - age / schedule.shaping_until)
    config.shaping_gamma = 1 - 1 / (1 + max(SHORTEST_HORIZON, SHAPING_HORIZON * recent.rounds))
    config.rivalry = min(1, schedule.rivalry + age)
    config.round_reward = ROUND_REWARD * (config.cooperative and stage.is_struggling) / max(1, recent.rounds)
    rarity = np.sqrt(RARE_KIND / (recent.kinds + RARE_KIND)) - math.sqrt(RARE_KIND / COMMON_KIND)
    np.asarray(config.novelty)[:] = schedule.novelty * max(0, 1 - age / NOVELTY_UNTIL) * rarity.clip(0)


def plan_share(done: float) -> float:
    """Return the chance that a seat follows the plan, which falls to 0 well before the course ends."""
    return PLAN_SHARE * min(1, max(0, (PLAN_RELEASED - done) / (PLAN_RELEASED - PLAN_HELD)))
