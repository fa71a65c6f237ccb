"""The league: policy-space response oracles (Lanctot et al. 2017), with plans to explore by.

1. The pool starts with the start and the game's scripts. A first learner finds its feet, and pioneers try all that the
   start ignores.
2. Copies of the best of them `race` on different `plans`.
3. The winner practises at length, against itself and the pool, and joins the pool. It is like the main agent of
   AlphaStar's league (Vinyals et al. 2019): as it meets many rivals, it is hard to exploit.
4. Copies of the champion race on new plans, against nothing but the pool's equilibrium. The winner is the challenger.
   It joins the pool if it gains much.

The last two repeat until a challenger gains little, or the work is spent. If the last one gained much, a short third
step closes the league, so that it doesn't end on a player that only knows how to beat one other.

Lanctot et al., "A Unified Game-Theoretic Approach to Multiagent Reinforcement Learning", arXiv:1711.00832.
Vinyals et al., "Grandmaster Level in StarCraft II Using Multi-Agent Reinforcement Learning", Nature 575.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from evenhand.experiments.training import hyperparameters as tuned
from evenhand.experiments.training.calibration import Calibration, NothingToLearn, is_guided
from evenhand.experiments.training.crew import Crew
from evenhand.experiments.training.evaluation import Competitor
from evenhand.experiments.training.initialization import adapted, initial_network
from evenhand.experiments.training.lineage import Lineage
from evenhand.experiments.training.lines import lucky_lines
from evenhand.experiments.training.matchmaking import pioneer_rivals, practice_rivals, sparring_scripts, tables_for
from evenhand.experiments.training.outcome import Challenge, Log, Outcome, outcome_of
from evenhand.experiments.training.plans import pioneering, plans_for, without_idle_moves
from evenhand.experiments.training.pool import Member, Pool
from evenhand.experiments.training.race import Entry, Race, rungs_for
from evenhand.experiments.training.schedules import Stage
from evenhand.experiments.training.setup import Field, TrainingSetup, games_for
from evenhand.experiments.training.trainer import Course, Report, Trainer
from evenhand.simcore.kit.chance import derive_seed
from evenhand.simcore.wording import counted
from evenhand.strategies.learned.network import NEAR_GREEDY, Mix, Network, Plan


class League:
    """The `name` gives a league luck of its own. `earlier` is the start, if that is a learned player."""

    def __init__(
        self,
        setup: TrainingSetup,
        calibration: Calibration,
        name: str,
        earlier: Mix | None,
        work: float,
        report: Report = lambda work: None,
        tell: Callable[[str], None] = lambda text: None,
    ) -> None:
        self._setup = setup
        self._calibration = calibration
        self._name = name
        self._earlier = earlier
        self._work = work
        self._report = report
        self._tell = tell
        self._least = min(tuned.ENOUGH_TO_JUDGE, max(tuned.LEAST_COURSE, tuned.COURSE_SHARE * calibration.natural_work))
        self._shares = tuned.LONG_SHARES if work >= tuned.LONG_LEAGUE * self._least else tuned.SHORT_SHARES
        self._pool = Pool(setup, calibration, f"{name} pool")
        self._start = Member(
            setup.start.label,
            setup.competitor(earlier) if earlier else Competitor(setup.start),
            setup.as_started(earlier),
        )
        self._main: Member | None = None  # The member that the next learner comes from.
        self._is_exploited = False  # Whether the last challenger gained much.
        self._log = Log(set(), {})
        self._unjudged: Lineage | None = None  # The latest learner, while it hasn't joined the pool.

    def run(self, crew: Crew) -> Outcome:
        shares = self._shares
        is_long = shares is tuned.LONG_SHARES
        # A small game may be mastered in one round, and its budget is low enough to overrun while play is unsettled.
        is_small = self._calibration.spare_effort > 1
        rounds = int(shares.rounds * (self._calibration.spare_effort if is_long else 1))
        self._found_pool(crew)
        self._main = self._join(self._first_learner(shares.first * self._work, crew), "first learner", crew)
        spent = self._pioneer(tuned.PIONEER_SHARE * shares.race * self._work, crew)
        learner = self._explore(shares.race * self._work - spent, crew)
        for number in range(1, rounds + 1):
            ages = tuned.FIRST_MAIN_AGES if is_long and not is_small else tuned.ONLY_MAIN_AGES
            self._practise(learner, number, shares.main * self._work, ages if number == 1 else tuned.MAIN_AGES, crew)
            learner = self._challenge(number, shares.challenge * self._work, crew)
            little = (tuned.SETTLED if number >= shares.rounds else tuned.MASTERED) * self._pool.point
            if is_small and self._log.challenge and self._log.challenge.gain.bounds[1] < little:
                break
        if self._is_exploited:
            self._practise(learner, number + 1, shares.closing * self._work, tuned.CLOSING_AGES, crew)
        return self.outcome(crew)

    def outcome(self, crew: Crew) -> Outcome:
        """Return the best that has been found so far."""
        if self._unjudged:
            self._join(self._unjudged, "latest learner", crew)
            self._log.challenge = None
        return outcome_of(self._pool, self._start, self._log, f"{self._name} test", self._test_games, crew)

    def cut_short(self, crew: Crew) -> Outcome:
        """Return the best so far, from tests that are small enough to keep nobody waiting after Ctrl-C."""
        self._work *= tuned.HASTE
        return self.outcome(crew)

    @property
    def has_learned(self) -> bool:
        """Say whether there is an `outcome` yet."""
        return bool(self._unjudged) or any(one.lineage for one in self._pool.members)

    @property
    def _test_games(self) -> int:
        return games_for(tuned.TEST_SHARE * self._work, self._calibration)

    def _seed(self, purpose: str) -> int:
        return derive_seed(self._setup.evaluator.match.setup.seed, f"{self._name} {purpose}")

    def _found_pool(self, crew: Crew) -> None:
        setup = self._setup
        scripts = [one for one in setup.scripts() if one != setup.start and setup.is_self_play]
        members = [self._start, *(Member(one.label, Competitor(one)) for one in scripts)]
        self._pool.add(members, games_for(tuned.TEST_SHARE * self._work / len(members) ** 2, self._calibration), crew)

    def _first_learner(self, work: float, crew: Crew) -> Lineage:
        """Train a first learner. With a guide, one that trusts it little races one that trusts it much."""
        setup, calibration = self._setup, self._calibration
        if self._earlier and self._earlier.main.features:
            return Lineage(adapted(self._earlier.main, calibration).with_sampling(**setup.sampling))
        network = initial_network(calibration, self._seed("weights"))
        if is_guided(setup.player):
            trust = min(tuned.MOST_TRUST, max(2, tuned.TRUST_A_DECISION * calibration.decisions / calibration.players))
            entries = [Entry(Lineage(network.with_sampling(prior_weight=one))) for one in (tuned.PRIOR_WEIGHT, trust)]
        else:  # It begins without the moves that lead nowhere, and never spends afterstates on them.
            network = self._recalibrated(Lineage(network), "first", crew).network
            plan = without_idle_moves(setup.viewer, self._calibration.sample)
            idle = {clause.kind for clause in plan.clauses} if plan else set()
            kinds = [kind for kind in network.afterstate_kinds if kind not in idle]
            entries = [Entry(Lineage(network.model_copy(update={"afterstate_kinds": kinds})), plan)]
        course = self._course("first", practice_rivals(setup, self._pool, None), work, tuned.FIRST_AGES)
        learner, moves = Race(setup, course, self._field(), self._report).run(entries, [len(entries)], crew)
        self._log.moves += moves
        self._unjudged = learner
        return learner

    def _pioneer(self, most: float, crew: Crew) -> float:
        """Train pioneers from fresh weights, if so much work pays for any. Return the work that they took.

        Habits that a learner has already formed pull it back from a broad plan before it learns to make that pay.
        """
        setup, main = self._setup, self._main
        assert main and main.lineage
        each = tuned.PIONEER_COURSES * self._least
        trusts = [tuned.PRIOR_WEIGHT, 0] if is_guided(setup.player) else [0]
        trusts = trusts[: int(most / each)]
        if not trusts or self._earlier:
            return 0
        usual = setup.as_started(None).main if is_guided(setup.player) else main.lineage.network
        sampled = self._sampled(usual, "pioneers", crew)
        plan = sampled and pioneering(setup.viewer, sampled.sample)
        if not plan:
            return 0
        rivals = pioneer_rivals(setup, self._pool)
        course = Course(
            f"{self._name} pioneers", self._calibration, rivals, each * len(trusts), Stage(*tuned.FIRST_AGES)
        )
        network = initial_network(self._calibration, self._seed("pioneers"))
        entries = [Entry(Lineage(network.with_sampling(prior_weight=trust)), plan) for trust in trusts]
        pioneer, moves = Race(setup, course, self._field(), self._report).run(entries, [len(entries)], crew)
        self._log.moves += moves
        self._log.learned[plan.about] = None
        joined = self._join(pioneer.owing_to(plan), "pioneer", crew)
        if self._pool.gain(joined, main) > tuned.SETTLED / 100:
            self._main = joined
            self._tell(f"A pioneer beat the first learner. Its plan was to {plan.about}.")
        return course.work

    def _explore(self, work: float, crew: Crew) -> Lineage:
        """Race the first plans. They are judged against the pool, and above all the learner that they start from."""
        setup, main = self._setup, self._main
        assert main and main.lineage
        learner = main.lineage
        field = self._field()
        if setup.is_self_play:
            field = [(main.competitor, 0.5), *((rival, share / 2) for rival, share in field)]
        rivals = practice_rivals(setup, self._pool, main)
        self._unjudged = winner = self._race("plans", learner, rivals, field, work, tuned.RACE_AGES, crew)
        self._tell(f"Tried {counted(len(self._log.screened), 'plan')}. {_plan_words(winner, learner)}")
        return winner

    def _practise(self, learner: Lineage, number: int, work: float, ages: tuple[float, float], crew: Crew) -> None:
        setup = self._setup
        name = f"learner {number}"
        rivals = practice_rivals(setup, self._pool, self._main)
        learner = self._recalibrated(learner, name, crew)
        trainer = Trainer(setup, self._course(name, rivals, work, ages), learner.network, None, crew)
        for share in tuned.SNAPSHOTS:
            before = trainer.loop.decisions
            network = trainer.train(share, self._report)
            self._log.moves += trainer.loop.decisions - before
            self._unjudged = learner = learner.after(trainer.loop.decisions - before, network)
        network = setup.at_its_best(
            learner.network, self._calibration, f"{self._name} sampling", self._test_games, crew
        )
        self._main = self._join(learner.with_network(network), name, crew)
        self._tell(f"Learner {number} has practised {learner.moves:,} moves, and joins the pool.")

    def _challenge(self, number: int, work: float, crew: Crew) -> Lineage:
        """Train a challenger and measure its gain. Return the learner that is to go on."""
        setup, pool, main = self._setup, self._pool, self._main
        self._log.challenge = None
        name = f"challenger {number}"
        assert main and main.lineage
        parent = main.lineage if pool.against_equilibrium(main) > -tuned.NOTABLE_GAIN else pool.champion.lineage
        assert parent
        field = self._field()
        # Only challengers try lines. Earlier, a lucky one would crowd out the general plan that it is a case of.
        lines = lucky_lines(setup, self._calibration, f"{self._name} {name} lines", work, crew)
        challenger = self._race(name, parent, tables_for(field), field, work, tuned.CHALLENGE_AGES, crew, lines)
        challenger = challenger.with_network(challenger.network.with_sampling(**NEAR_GREEDY))
        gain = setup.gain_on(
            setup.competitor(challenger.network), pool.field(), f"{self._name} {name}", self._test_games, crew
        )
        is_practised = all(challenger.moves >= one.lineage.moves for one in pool.members if one.lineage)
        self._log.challenge = Challenge(gain, work >= self._least and is_practised)
        self._tell(f"Challenger {number} gains {setup.objective.gain_text(gain)}. {_plan_words(challenger, parent)}")
        # A pure reply to one mix is itself easy to exploit, so it must gain much to earn a place. That isn't so where
        # the rivals are fixed, or where they are scripts that nobody beats yet.
        is_much = pool.is_much(gain)
        self._is_exploited = is_much and setup.is_self_play
        if setup.is_self_play and not is_much and not self._pool.is_struggling():
            return main.lineage if challenger.plans == parent.plans else challenger
        joined = self._join(challenger, name, crew)
        # If anyone beats it, it has found a weakness and not a better way. The learner then goes on, to mend that.
        if pool.champion is joined and pool.shares[-1] in (0, 1) and not pool.is_narrower(joined, main):
            self._main = joined
            return challenger
        return main.lineage

    def _race(
        self,
        name: str,
        learner: Lineage,
        rivals: list[Competitor | None],
        field: Field,
        work: float,
        ages: tuple[float, float],
        crew: Crew,
        lines: Sequence[Plan] = (),
    ) -> Lineage:
        """Race copies of a learner: one with no plan, and the others with one each."""
        learner = self._recalibrated(learner, name, crew)
        screening = max(tuned.SCREENING_SHARE * work, min(tuned.LEAST_COURSE, work / 2))
        race = Race(self._setup, self._course(name, rivals, work - screening, ages), field, self._report)
        rungs = rungs_for(race.course.work, self._least)
        plans = plans_for(self._setup.viewer, self._calibration.sample, self._seed(name))
        plans = replace(plans, broad=[one for one in plans.broad if one.about not in self._log.learned], lines=lines)
        chosen, screened = race.shortlist(
            learner.network, plans, rungs[0] - 1, screening, self._seed(f"{name} shortlist"), crew
        )
        self._log.learned |= dict.fromkeys(plan.about for plan in chosen)
        self._log.screened |= {*screened, *self._log.learned}
        winner, moves = race.run([Entry(learner, plan) for plan in (None, *chosen)], rungs, crew)
        self._log.moves += moves
        return winner

    def _recalibrated(self, learner: Lineage, name: str, crew: Crew) -> Lineage:
        """Sample a learner's own games, and give it features for what it now reaches that earlier players didn't."""
        if sampled := self._sampled(learner.network, name, crew):
            self._calibration = sampled.with_scales_of(self._calibration)
        return learner.with_network(adapted(learner.network, self._calibration))

    def _sampled(self, network: Network, name: str, crew: Crew) -> Calibration | None:
        size = tuned.SAMPLE_SHARE * self._work / (tuned.SAMPLE_DECISIONS * self._calibration.move_work)
        try:
            return self._setup.calibrate(network, crew, f"{self._name} {name} sample", min(1, max(0.1, size)))
        except NothingToLearn:  # Where decisions are rare, a small sample may have none.
            return None

    def _course(self, name: str, rivals: list[Competitor | None], work: float, ages: tuple[float, float]) -> Course:
        if self._earlier and self._earlier.main.features:
            ages = max(tuned.ADAPTING_AGE, ages[0]), max(tuned.ADAPTING_AGE, ages[1])
        setup = self._setup
        is_on_its_own = setup.is_self_play and bool(self._main) and not sparring_scripts(setup, self._pool, self._main)
        stage = Stage(*ages, self._pool.is_struggling(), is_on_its_own)
        return Course(f"{self._name} {name}", self._calibration, rivals, work, stage)

    def _field(self) -> Field:
        return self._pool.field() if self._setup.is_self_play else [(self._setup.against, 1.0)]

    def _join(self, learner: Lineage, name: str, crew: Crew) -> Member:
        member = Member(name, self._setup.competitor(learner.network), Mix.of(learner.network), learner)
        pairs = len(self._pool.members) if self._setup.is_self_play else 1
        self._pool.add([member], games_for(tuned.TEST_SHARE * self._work / pairs, self._calibration), crew)
        self._unjudged = None
        return member


def _plan_words(winner: Lineage, parent: Lineage) -> str:
    return (
        f"The best was to {winner.plans[-1]}." if winner.plans != parent.plans else "No plan beat practice without one."
    )
