"""The report's best players: several short leagues, trained apart, and what they show of one another."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from evenhand.experiments.metagame.search import Found, WaySearch
from evenhand.experiments.options.resolving import Resolved
from evenhand.experiments.report.document import Players
from evenhand.experiments.session.learners import prepared
from evenhand.experiments.session.session import Session
from evenhand.experiments.training.calibration import Calibration
from evenhand.experiments.training.crew import Crew, with_crew
from evenhand.experiments.training.evaluation import Competitor
from evenhand.experiments.training.hyperparameters import SETTLED
from evenhand.experiments.training.initialization import initial_network
from evenhand.experiments.training.leagues import Leagues, run_each
from evenhand.experiments.training.outcome import Outcome
from evenhand.experiments.training.plans import options_in
from evenhand.experiments.training.setup import TrainingSetup, games_for
from evenhand.experiments.training.trainer import Report
from evenhand.experiments.training.trajectories import collect
from evenhand.simcore.setups.setup import Entrant
from evenhand.simcore.stats.estimates import Estimate
from evenhand.strategies.learned.binding import Ensemble
from evenhand.strategies.learned.network import Mix, Plan

LEARNERS = 5
FEW_LEARNERS = 4  # in a large game
NEEDS = 0.72  # times the work of `learn`, for all the leagues together
WAYS = 0.14  # of their work, for the search for other ways to play
CROSS_PLAY = 0.03  # of it
WHOLE_REPORT = 1.6  # times as long as they take, roughly
MUCH = 2 * SETTLED  # points, by which one learner is so far behind another that it starts again from that one
NEVER = 0.01  # A move is plainly bad if good players all make it at under this share of their chances.
STRAYING = 0.1  # of their moves are made at random meanwhile, so that they meet more than their usual positions
WATCHED = 20_000  # decisions, to find those


@dataclass(frozen=True)
class Experts:
    training: TrainingSetup
    calibration: Calibration
    outcomes: Sequence[Outcome]
    best: int  # the learner who does best among the others
    spread: Estimate  # the most that one learner gains on another
    work: float
    session: Session

    @property
    def improved(self) -> int:
        return sum(one.has_improved for one in self.outcomes)

    @property
    def point(self) -> float:
        return self.training.point(self.calibration)

    @property
    def can_settle(self) -> bool:
        """Tell whether a challenger's failure says much. In a large game, that takes leagues as long as `learn`'s."""
        return self.calibration.spare_effort > 1 or self.work / len(self.outcomes) >= self.calibration.league_work

    @property
    def opening(self) -> str | None:
        return min((plan for one in self.outcomes for plan in one.lineage.openings), key=len, default=None)

    def player(self) -> Entrant:
        """Return the learners as one entrant. They take the blocks in turn, so its intervals cover their spread."""
        return self._entrant([one.mix for one in self.outcomes])

    def when_young(self) -> Entrant:
        """Return the same learners as they were after their first practice."""
        firsts = [one.lineage.snapshots[0].network if one.has_improved else None for one in self.outcomes]
        return self._entrant([Mix.of(first) if first else one.mix for first, one in zip(firsts, self.outcomes)])

    def novice(self) -> tuple[Entrant, list[str]]:
        """Return a player who moves at random but for plainly bad moves, and the names of those.

        They are the kinds of move, and the numbered moves, that neither the experts nor their start ever choose.
        """
        training = self.training
        good = [self.outcomes[self.best].mix, *([] if training.start.is_random else [training.as_started(None)])]

        def unused(mix: Mix, crew: Crew) -> dict[str, object]:
            player = Competitor(training.player.model_copy(update={"mistakes": STRAYING}), Ensemble([mix]))
            seen = collect(training.evaluator.engine([player], "novice"), WATCHED, 40, crew)
            kinds, items, details = options_in(training.viewer, seen)
            plain = [*(kinds if training.viewer.game.kinds or not items else ()), *details]
            return {one.name: one.wanted(0) for one in plain if one.times < NEVER * one.chances}

        first, *others = with_crew(1, lambda crew: crew.map(unused, good))
        bad = {name: clause for name, clause in first.items() if all(name in other for other in others)}
        plan = Plan.model_validate({"about": "avoid plainly bad moves", "clauses": tuple(bad.values())})
        blank = initial_network(self.calibration, 0).model_copy(update={"afterstate_kinds": []})
        return self._entrant([Mix.of(blank.with_plan(plan))]), list(bad)

    def ways(self) -> Found:
        work = WAYS * self.work
        mixes = [one.mix for one in self.outcomes]
        job = partial(_around, self.training, self.calibration, mixes, self.outcomes[self.best], work)
        report = self.session.progress.practice(work, self.calibration.move_work)
        return run_each(job, 1, work, self.session.workers, report)[0]

    def _entrant(self, mixes: Sequence[Mix]) -> Entrant:
        return self.training.player.with_data(self.training.evaluator.match.code.store.add(Ensemble(mixes)))


def players_of(experts: Experts, by_new_ways: Estimate | None, poor_script: str | None) -> Players:
    """Say how good the experts are, from their own challengers, from one another, and from any other ways to play."""
    outcomes, little = experts.outcomes, SETTLED * experts.point
    own = sorted((one.challenger_gain for one in outcomes if one.challenger_gain), key=lambda one: one.value or 0)
    others = [one for one in (experts.spread, by_new_ways) if one and one.value is not None]
    gain = max([*own[len(own) // 2 :][:1], *others], key=lambda one: one.bounds[0], default=None)
    is_struggling = all(one.is_struggling for one in outcomes)
    is_beaten = any((one.value or 0) > little and one.bounds[0] > 0 for one in others)
    return Players(
        leagues=len(outcomes),
        improved=experts.improved,
        challenger_gain=gain,
        settled=2 * sum(one.is_settled for one in outcomes) > len(outcomes)
        and experts.can_settle
        and not is_beaten
        and gain is not None
        and gain.bounds[1] < little,
        is_far_off=is_struggling or (gain is not None and gain.bounds[0] > little),
        poor_script=poor_script,
    )


def _around(
    training: TrainingSetup,
    calibration: Calibration,
    mixes: Sequence[Mix],
    best: Outcome,
    work: float,
    index: int,
    report: Report,
    crew: Crew,
) -> Found:
    return WaySearch(training, calibration, None, work, report, lambda text: None).around(
        mixes, best.lineage.network, crew
    )


def experts_for(case: Resolved, start: Entrant, effort: float, most_work: float, session: Session) -> Experts:
    """Run the leagues. In a small game, any that ends far behind the best goes on from that one's player."""
    training, calibration = prepared(case, start, None, None, session.workers, session.progress)
    needed = NEEDS * calibration.league_work
    is_small = needed < most_work / 2
    count = LEARNERS if is_small else FEW_LEARNERS
    work = effort * min(most_work, needed)
    leagues = Leagues(training, calibration, [(f"league {number}", None) for number in range(count)], work / count)
    session.progress.forecast(WHOLE_REPORT * work)
    outcomes = leagues.run(session.workers, session.progress.practice(work, calibration.move_work))
    experts = Experts(training, calibration, outcomes, 0, Estimate(), work, session)
    experts, behind = _compared(experts)
    if behind and is_small:
        starts = [(f"league {number} goes on", outcomes[experts.best].mix) for number in behind]
        report = session.progress.practice(leagues.work * len(starts), calibration.move_work)
        for number, outcome in zip(behind, replace(leagues, starts=starts).run(session.workers, report)):
            outcomes[number] = replace(
                outcome,
                has_improved=True,
                lineage=replace(outcome.lineage, snapshots=outcomes[number].lineage.snapshots),
            )
        experts, _ = _compared(experts)
    return experts


def _compared(experts: Experts) -> tuple[Experts, list[int]]:
    """Play each learner among each other one. Return them with what that shows, and those who are far behind."""
    training, outcomes = experts.training, experts.outcomes
    players = [training.competitor(one.mix) for one in outcomes]
    pairs = [(a, b) for a, b in itertools.permutations(range(len(players)), 2) if outcomes[a].mix != outcomes[b].mix]
    if not pairs:
        return experts, []
    games = games_for(CROSS_PLAY * experts.work / len(pairs), experts.calibration)

    def gain(pair: tuple[int, int], crew: Crew) -> Estimate:
        return training.gain(players[pair[0]], players[pair[1]], "cross-play", games, crew)

    gains = dict(zip(pairs, with_crew(experts.session.workers.jobs, lambda crew: crew.map(gain, pairs))))
    values = np.zeros((len(players), len(players)))
    for pair, one in gains.items():
        values[pair] = one.value or 0
    best = int((values.sum(axis=1) - values.sum(axis=0)).argmax())
    behind = [b for (a, b), one in gains.items() if a == best and one.bounds[0] > MUCH * experts.point]
    spread = max((one for (a, _), one in gains.items() if a == best), key=lambda one: one.bounds[0])
    return replace(experts, best=best, spread=spread), behind
