"""One course of training: one network practises, at some tables, for so much work."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from evenhand.experiments.training.actor_critic import StepConfig
from evenhand.experiments.training.calibration import Calibration
from evenhand.experiments.training.coarse_coding import basis_of
from evenhand.experiments.training.crew import Crew, Failed
from evenhand.experiments.training.evaluation import Competitor
from evenhand.experiments.training.hyperparameters import LEAST_STEPS, OPTIMIZER_SHARE
from evenhand.experiments.training.live import LiveWeights
from evenhand.experiments.training.loop import Table, TrainingLoop
from evenhand.experiments.training.loops import position_keys
from evenhand.experiments.training.schedules import Stage, anneal, faintness, plan_share, schedule_for
from evenhand.experiments.training.setup import TrainingSetup
from evenhand.experiments.training.workload import step_work
from evenhand.strategies.learned.network import ON_POLICY, Network, Plan

Report = Callable[[float], None]  # It is told of each step's work.


@dataclass(frozen=True)
class Course:
    name: str  # This gives it a seed of its own.
    calibration: Calibration
    rivals: Sequence[Competitor | None]  # The microbatches are played among each in turn. None is self-play.
    work: float
    stage: Stage


class Trainer:
    def __init__(self, setup: TrainingSetup, course: Course, network: Network, plan: Plan | None, crew: Crew) -> None:
        self._setup = setup
        self._course = course
        self._crew = crew
        self._schedule = schedule_for(network)
        self._plan = plan
        self.live = LiveWeights(network.with_sampling(**ON_POLICY).with_plan(plan), setup.viewer)
        self.competitor = Competitor(setup.player, self.live)
        calibration = course.calibration
        tables = {
            rival: Table(
                setup.evaluator.engine(setup.table(self.competitor, rival), course.name), calibration.work_among(rival)
            )
            for rival in dict.fromkeys(course.rivals)
        }
        basis = basis_of(network.features, bool(network.afterstate_kinds), setup.descriptors)
        move_work = sum(tables[rival].move_work for rival in course.rivals) / len(course.rivals)
        self._moves = max(1, course.work / move_work)
        batch_size = self._schedule.batch_scale * math.sqrt(self._moves)
        batch_size *= faintness(calibration.decisions / calibration.players)
        batch_size = max(batch_size, step_work(basis) / OPTIMIZER_SHARE / move_work)
        self.loop = TrainingLoop(
            [tables[rival] for rival in course.rivals],
            math.ceil(min(batch_size, self._moves / LEAST_STEPS)),
            self.live.weights,
            basis,
            position_keys(network.features, setup.viewer),
            setup.update,
            crew,
        )
        self.loop.config.cooperative = setup.is_cooperative
        self.loop.config.lead_scale = network.lookahead.lead_scale
        self.loop.config.reward_mean, self.loop.config.reward_scale = calibration.reward_mean, calibration.reward_scale

    def train(self, share: float, report: Report) -> Network:
        """Train up to a share of the course, and return the network as it would then play."""
        self.loop.until(share * self._course.work, self._configure, report)
        if self.loop.failure:
            raise Failed(*self.loop.failure)
        self._crew.end_if_stopped()
        return self.live.network().with_sampling(**self._setup.sampling)

    def finish(self) -> None:
        """Have `competitor` play as a finished player does."""
        self.live.follow(None)
        self.live.sample_by(**self._setup.sampling)

    def _configure(self, config: StepConfig) -> None:
        loop, course = self.loop, self._course
        done = min(1, loop.work / course.work)
        anneal(config, self._schedule, course.stage, done, loop.steps, self._moves, loop.recent)
        self.live.weights.rivalry = config.rivalry
        if self._plan:
            self.live.weights.plan.share = plan_share(0 if self._plan.is_proven else done)
