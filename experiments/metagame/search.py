"""Searching for the ways to play: a double oracle (McMahan et al. 2003) that starts from a league's best player.

A league seeks one best player, and stops at the first of two equally good ways. So its player then pilots other plans,
or other lists, and the best of those that differ from all so far practise and join the pool. Last, a challenger tries
the equilibrium. With factions, each gets a player of its own instead.
"""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from evenhand.experiments.metagame.lists import ENOUGH_GAMES, Deck, ListSearch, plan_for
from evenhand.experiments.metagame.profiles import ALIKE, Opening, Profile, opening_of, profile_of
from evenhand.experiments.metagame.ways import Group, groups_in
from evenhand.experiments.training import hyperparameters as tuned
from evenhand.experiments.training.calibration import Calibration, NothingToLearn
from evenhand.experiments.training.crew import Crew
from evenhand.experiments.training.evaluation import Competitor
from evenhand.experiments.training.initialization import adapted
from evenhand.experiments.training.league import League
from evenhand.experiments.training.lineage import Lineage
from evenhand.experiments.training.matchmaking import tables_for
from evenhand.experiments.training.plans import column_groups, one_for_each_subject, plans_for
from evenhand.experiments.training.pool import Member, Pool, field_of, mix_of
from evenhand.experiments.training.race import Race
from evenhand.experiments.training.schedules import Stage
from evenhand.experiments.training.setup import Field, TrainingSetup, games_for
from evenhand.experiments.training.trainer import Course, Report, Trainer
from evenhand.simcore.kit.chance import derive_seed
from evenhand.simcore.setups.setup import Entrant
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.wording import counted
from evenhand.strategies.learned.network import Mix, Network, Plan

# Shares of the work.
LEAGUE = 0.22
EXPLORING = 0.24  # for the rounds of new plans or lists before each challenger
CHALLENGER = 0.07
JOINING = 0.01  # for a new member's games against the pool
FACTIONS = 0.5  # for all the factions' own players

LEAST_ROUNDS, MOST_ROUNDS = 3, 7  # before each challenger. Lists get as many as the work pays for
BRIEF_ROUNDS = 2
CHALLENGERS = 2
PRACTICE = 0.35  # of a round
NEW = 2  # members in a round
MOST_WATCHED = 40  # plans in a round, to see whether they play in a new way
MOST_JOINING_GAMES = 3000  # for each pair


@dataclass(frozen=True)
class FoundWay:
    player: Mix | Entrant  # A script is an entrant, unless the learners build on it.
    profile: Profile
    share: float
    holds_up: bool = True
    faction: str | None = None


@dataclass(frozen=True)
class Found:
    ways: list[FoundWay]
    mix: Mix  # The equilibrium, as far as a saved player can play it.
    builds_decks: bool
    challenger_gain: Estimate | None
    is_settled: bool
    pilot: Network  # For a search under other rules to go on from.


class WaySearch:
    """This searches for the ways to play, and goes on from any that were found `earlier`, under other rules."""

    def __init__(
        self,
        setup: TrainingSetup,
        calibration: Calibration,
        earlier: Found | None,
        work: float,
        report: Report,
        tell: Callable[[str], None],
    ) -> None:
        self._setup = setup
        self._calibration = calibration
        self._earlier = earlier
        self._work = work
        self._report = report
        self._tell = tell
        self._pool = Pool(setup, calibration, "ways")
        self._profiles: dict[Member, Profile] = {}
        self._tried: set[object] = set()
        self._turn = 0
        self._opening: Opening | None = None
        self._names = (f"player {number:03}" for number in itertools.count(1))

    def run(self, crew: Crew) -> Found:
        setup, earlier = self._setup, self._earlier
        start = Mix.of(earlier.pilot) if earlier else None
        league = League(setup, self._calibration, "league", start, LEAGUE * self._work, self._report, self._tell)
        outcome = league.run(crew)
        if len(setup.viewer.rulebook.factions) > 1 and setup.viewer.players > 1:
            return self._by_faction(outcome.mix, outcome.lineage.network, crew)
        self._found_pool(
            [outcome.mix, *(way.player for way in earlier.ways)] if earlier else [outcome.mix], outcome.lineage, crew
        )
        work = EXPLORING * self._work
        affordable = work * (1 - PRACTICE) / NEW / (ENOUGH_GAMES * self._calibration.game_work)
        rounds = min(MOST_ROUNDS, max(LEAST_ROUNDS, int(affordable))) if self._opening else LEAST_ROUNDS
        for number in range(1, CHALLENGERS + 1):
            for round_number in range(rounds):
                self._explore(f"round {number}.{round_number}", work / rounds, crew)
            self._tell(f"Tried {counted(len(self._profiles), 'player')}. Now for a challenger.")
            gain = self._challenge(f"challenger {number}", crew)
            if not self._pool.is_much(gain):
                break
        return self._found(gain, not outcome.is_struggling)

    def around(self, players: Sequence[Mix], pilot: Network, crew: Crew) -> Found:
        """Look briefly for ways besides those of some trained players. The best that is found is their challenger."""
        setup, pool = self._setup, self._pool
        self._found_pool(players, Lineage(pilot), crew)
        known = list(pool.members)
        for number in range(BRIEF_ROUNDS):
            self._explore(f"round {number}", self._work / BRIEF_ROUNDS, crew)
        newcomers = [one for one in pool.members if one not in known]
        field = [(setup.competitor(one), 1 / len(players)) for one in players]
        best = max(newcomers, key=pool.against_equilibrium, default=None)
        games = games_for(0.05 * self._work, self._calibration)
        return self._found(setup.gain_on(best.competitor, field, "test", games, crew) if best else None, False)

    def _found_pool(self, players: Sequence[Mix | Entrant], pilot: Lineage, crew: Crew) -> None:
        """Seat the game's scripts and some players in the pool. The `pilot` is who will follow new plans."""
        setup = self._setup
        self._pilot = pilot
        self._opening = opening_of(setup, crew)
        start = setup.as_started(None)
        members = [Member(one.label, Competitor(one)) for one in setup.scripts() if one != setup.start]
        members += [] if setup.start.is_random else [Member(setup.start.label, setup.competitor(start), start)]
        networks = [one for player in players if isinstance(player, Mix) for one in player.networks if one.features]
        members += [self._member(self._pilot.with_network(one)) for one in networks or [self._pilot.network]]
        self._join(members, crew)
        if self._opening:  # A learner's deck may vary from game to game, and a way has one list.
            decks = [(one.lineage, self._profiles[one].typical) for one in members if one.lineage]
            free = [(own, plan_for(deck, setup)) for own, deck in decks if not own.network.plan]
            self._join([self._member(own.with_network(own.network.with_plan(plan))) for own, plan in free], crew)

    def _explore(self, name: str, work: float, crew: Crew) -> None:
        """Find a few new plans or lists against the equilibrium, and have the pilot practise each."""
        field = self._field()
        plans = (self._new_lists if self._opening else self._new_plans)(name, field, work * (1 - PRACTICE), crew)
        practise = partial(self._practised, name, field, work * PRACTICE / max(1, len(plans)))
        self._join([self._member(one) for one in crew.map(practise, plans)], crew)

    def _found(self, gain: Estimate | None, is_credible: bool) -> Found:
        groups = groups_in(self._pool, self._profiles)
        ways = [self._way(one) for one in groups]
        is_settled = is_credible and gain is not None and self._is_little(gain)
        return Found(ways, self._saved(groups), bool(self._opening), gain, is_settled, self._pilot.network)

    def _new_lists(self, name: str, field: Field, work: float, crew: Crew) -> list[Plan]:
        """Search from the equilibrium's lists in turn, and from a group of cards that no search has started from."""
        setup, opening = self._setup, self._opening
        assert opening
        numbers = {item: number for number, item in enumerate(setup.viewer.rulebook.items)}
        themes = [(about, [numbers[item] for item in items]) for about, items in column_groups(setup.viewer)]
        fresh = [one for one in themes if one[0] not in self._tried and len(one[1]) * 2 <= len(numbers)]
        about, theme = min(fresh, key=lambda one: abs(len(one[1]) - 0.7 * opening.size), default=("", []))
        support = [one for one, share in zip(self._pool.members, self._pool.shares) if share]
        self._turn += 1
        own = [self._profiles[support[(self._turn + step) % len(support)]].typical for step in range(NEW)]
        is_due = about and (len(support) == 1 or self._turn % 3 != 0)
        starts: list[Deck] = [
            own[0],
            dict.fromkeys(theme, opening.size) if is_due else own[1] if len(support) > 1 else {},
        ]
        if is_due:
            self._tried.add(about)
        search = ListSearch(setup, self._calibration, opening, self._pilot.network, field)
        decks = crew.map(lambda at, crew: search.run(f"{name} {at}", starts[at], work / NEW, crew), range(NEW))
        self._report(work)
        return list(dict.fromkeys(plan_for(deck, setup) for deck in decks))

    def _new_plans(self, name: str, field: Field, work: float, crew: Crew) -> list[Plan]:
        """Return the plans that do best as they stand, of those that gain or that play in a new way."""
        setup, calibration = self._setup, self._calibration
        best = max((one for one in self._pool.members if one.lineage), key=self._pool.against_equilibrium)
        assert best.lineage
        try:
            sampled = setup.calibrate(best.lineage.network, crew, f"{name} sample", 0.3)
        except NothingToLearn:
            return []
        self._pilot = self._pilot.with_network(adapted(self._pilot.network, sampled.with_scales_of(calibration)))
        plans = plans_for(setup.viewer, sampled.sample, derive_seed(setup.evaluator.match.setup.seed, name))
        untried = [plan for plan in (*plans.broad, *plans.narrow) if plan.clauses not in self._tried]
        affordable = max(2 * NEW, int(work / calibration.game_work / tuned.LEAST_GAMES))
        untried = list(dict.fromkeys([*one_for_each_subject(untried), *untried]))[:affordable]
        race = Race(setup, self._course(name, field, work), field, self._report)
        games = min(2000, games_for(work / max(1, len(untried)), calibration))
        gains = race.screen(self._pilot.network, untried, f"{name} screen", games, crew)
        self._report(work)
        known = list(self._profiles.values())
        chosen: list[Plan] = []
        for plan in sorted(gains, key=lambda plan: -gains[plan])[:MOST_WATCHED]:
            profile = profile_of(setup, setup.competitor(self._pilot.network.with_plan(plan)), None, crew)
            if all(profile.distance([other]) >= ALIKE for other in known):
                known.append(profile)
                chosen.append(plan.model_copy(update={"is_proven": True}))
                self._tried.add(plan.clauses)
            if len(chosen) == NEW:
                break
        return chosen

    def _practised(self, name: str, field: Field, work: float, plan: Plan, crew: Crew) -> Lineage:
        """Return the pilot held to a plan: after practice, unless that did harm."""
        setup, pilot = self._setup, self._pilot
        trainer = Trainer(setup, self._course(name, field, 0.85 * work), pilot.network, plan, crew)
        network = trainer.train(1, self._report).with_sampling(**dict(pilot.network.sampling))
        before, after = (one.with_plan(plan) for one in (pilot.network, network))
        games = games_for(0.07 * work, self._calibration)
        gains = [setup.gain_on(setup.competitor(one), field, f"{name} check", games, crew) for one in (before, after)]
        is_harmed = (gains[1].value or 0) < (gains[0].value or 0) - gains[0].margin
        return (pilot.with_network(before) if is_harmed else pilot.after(trainer.loop.decisions, after)).owing_to(plan)

    def _challenge(self, name: str, crew: Crew) -> Estimate:
        """Return what the best challenger gains on the equilibrium. One that gains much joins the pool."""
        setup, work = self._setup, CHALLENGER * self._work
        groups = groups_in(self._pool, self._profiles)
        shares = [pair for one in groups for pair in one.members.items() if pair[1]]
        field = field_of(setup, shares) if setup.is_self_play else [(setup.competitor(self._saved(groups)), 1.0)]
        rival, _ = max(field, key=lambda one: one[1])
        practised = [one.lineage for one, _ in shares if one.lineage]
        parent = max(practised, key=lambda one: one.moves, default=self._pilot)
        facing = setup.facing(rival) if setup.is_self_play else setup
        start = Mix.of(parent.network.with_plan(None))
        outcome = League(facing, self._calibration, name, start, work, self._report).run(crew)
        challengers = [parent.after(outcome.lineage.moves, outcome.mix.main), parent]
        if self._opening:
            self._pilot = challengers[0]
            lists = self._new_lists(name, field if setup.is_self_play else self._field(), work / 3, crew)
            challengers += [self._pilot.with_network(self._pilot.network.with_plan(plan)) for plan in lists]
        games = games_for(0.02 * work, self._calibration)

        def gain_of(challenger: Lineage, purpose: str, games: int) -> Estimate:
            return setup.gain_on(setup.competitor(challenger.network), field, f"{name} {purpose}", games, crew)

        best = max(challengers, key=lambda one: gain_of(one, "choice", games).value or 0)
        gain = gain_of(best, "test", 5 * games)
        self._tell(f"A challenger gains {setup.objective.gain_text(gain)} on the equilibrium.")
        if self._pool.is_much(gain):
            self._pilot = challengers[0]
            self._join([self._member(best)], crew)
        return gain

    def _by_faction(self, general: Mix, pilot: Network, crew: Crew) -> Found:
        """Give each faction a player of its own, where one beats the league's, and then challenge them all."""
        setup, calibration = self._setup, self._calibration
        factions = setup.viewer.rulebook.factions
        rival = setup.competitor(general)

        def specialist(faction: str, crew: Crew) -> Mix | None:
            work = FACTIONS * self._work / len(factions)
            league = League(setup.facing(rival, faction), calibration, faction, general, work, self._report)
            outcome = league.run(crew)
            is_better = outcome.has_improved and (outcome.gain.value or 0) > tuned.MASTERED * self._pool.point
            return Mix.of(outcome.mix.main) if is_better else None

        self._tell(f"Teaching each {setup.viewer.game.faction_word} its own best way.")
        own = dict(zip(factions, crew.map(specialist, list(factions))))
        mix = general.with_specialists({faction: one.main for faction, one in own.items() if one})
        whole = setup.competitor(mix)
        facing = setup.facing(whole) if setup.is_self_play else setup
        start = Mix.of(pilot)
        outcome = League(facing, calibration, "challenger", start, CHALLENGER * self._work, self._report).run(crew)
        games = games_for(tuned.TEST_SHARE * self._work, calibration)
        gain = setup.gain_on(setup.competitor(outcome.mix), [(whole, 1.0)], "challenger test", games, crew)
        ways = []
        for faction, one in own.items():
            player = one or general
            profile = profile_of(setup.facing(None, faction), setup.competitor(player), None, crew)
            ways.append(FoundWay(player, profile, 0, faction=faction))
        return Found(ways, mix, False, gain, self._is_little(gain), pilot)

    def _is_little(self, gain: Estimate) -> bool:
        """Tell whether a challenger surely gained little, and was no weakling, whose failure would prove nothing."""
        little = tuned.SETTLED * self._pool.point
        return gain.bounds[1] < little and (gain.value or 0) > -little

    def _field(self) -> Field:
        return self._pool.field() if self._setup.is_self_play else [(None, 1.0)]

    def _course(self, name: str, field: Field, work: float) -> Course:
        return Course(name, self._calibration, tables_for(field), work, Stage(*tuned.CLOSING_AGES))

    def _member(self, lineage: Lineage) -> Member:
        return Member(next(self._names), self._setup.competitor(lineage.network), Mix.of(lineage.network), lineage)

    def _join(self, members: Sequence[Member], crew: Crew) -> None:
        setup = self._setup
        pool = self._pool
        pairs = max(4, len(pool.members)) if setup.is_self_play else 1
        games = min(MOST_JOINING_GAMES, max(400, games_for(JOINING * self._work / pairs, self._calibration)))
        pool.add(members, games, crew)
        watched = crew.map(lambda one, crew: profile_of(setup, one.competitor, self._opening, crew), members)
        self._profiles |= zip(members, watched)

    def _way(self, group: Group) -> FoundWay:
        first = group.first
        player = mix_of([(one, share or 1) for one, share in group.members.items()]) if first.mix else None
        return FoundWay(player or first.competitor.entrant, self._profiles[first], group.share, group.holds_up)

    def _saved(self, groups: Sequence[Group]) -> Mix:
        """Return the equilibrium without its scripts or, if that leaves nothing, the best that was learned."""
        shares = [(one, share) for group in groups for one, share in group.members.items() if share and one.mix]
        return mix_of(shares or [(self._pool.champion, 1.0)])
