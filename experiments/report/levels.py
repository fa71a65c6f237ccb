"""The levels of skill: who they are, how a table of each does, and how each does among the regulars."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from evenhand.experiments.items.appraiser import Appraiser
from evenhand.experiments.items.items import Items, document
from evenhand.experiments.items.rating import Rating
from evenhand.experiments.judging.repeats import VARIETY
from evenhand.experiments.options.lineups import StrategySpec, line_up
from evenhand.experiments.options.options import Options
from evenhand.experiments.options.resolving import Resolved
from evenhand.experiments.report.budget import ADAPTING, DUEL, ITEMS, KINGMAKERS, LEVEL, Budget
from evenhand.experiments.report.course import Course, Matchup, Observer
from evenhand.experiments.results.simulation import Simulation
from evenhand.experiments.session.effort import Effort
from evenhand.experiments.session.learners import LEARNED_MOVE
from evenhand.experiments.session.session import Session
from evenhand.experiments.session.trial import Trial
from evenhand.experiments.tournament.matchups import beats
from evenhand.experiments.tournament.tournament import Tournament, score_of
from evenhand.experiments.training.setup import fast_scripts
from evenhand.simcore.kernel.recording import MAX_POINTS
from evenhand.simcore.running.branches import Branching
from evenhand.simcore.running.engine import Keep
from evenhand.simcore.setups.players import Learned
from evenhand.simcore.setups.setup import RANDOM, Entrant, Frozen
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.stats.keys import win_rate_of

LevelName = Literal["beginner", "regular", "expert"]

SLIPS = 0.1  # of a beginner's moves are made at random
MOST_GAMES = 60_000  # at one level
FORCED = 0.99  # of the games, against every rival that is tried
FORCING_GAMES = 600  # against each


class HeadToHead(Frozen):
    """This is one player's win rate or payoff among regulars. In a solo or co-operative game, it takes every seat."""

    games: int
    score: Estimate
    lead: Estimate  # over a regular in its place


class Level(Frozen):
    player: Entrant
    result: Simulation  # with it in every seat
    head_to_head: HeadToHead | None = None
    course: Course | None = None
    by_seat: dict[str, list[Estimate]] = {}  # each faction's result in each seat
    matchups: list[Matchup] = []  # between factions


class Forced(Frozen):
    """In a game with no chance, the best players get this result whatever their rivals do."""

    winner: int | None  # a seat, from 1; or none, for a draw


@dataclass(frozen=True)
class SkillLevels:
    """This tries the players of each level, under the rules of `base`."""

    options: Options
    base: Resolved
    budget: Budget
    session: Session

    def entrant(self, name: str) -> Entrant:
        match = self.base.match
        return line_up(match.code, match.setup.mode, 1, [StrategySpec(name)], match.rulebook)[0]

    def best_script(self, matchups: Tournament | None, by_own_tables: bool) -> Entrant:
        """Return the one strategy that was given, or else the game's default, unless another clearly beats that.

        The `matchups` show that in a contest. In a solo or co-operative game, the scripts can play `by_own_tables`.
        """
        match = self.base.match
        given = match.setup.strategies[0]
        if len(self.options.strategies) == 1 and not given.is_random and not match.strategies[0].is_slow:
            return given
        default, *others = match.code.strategies(match.setup.mode)
        if matchups and len(match.setup.labels) == 1:
            top = next(iter(matchups.ratings))
            if top in others and top != RANDOM.name and beats(matchups.matrix, top, default, matchups.metadata):
                return self.entrant(top)
        usual = given if len(match.setup.labels) == 1 and given.name == default else self.entrant(default)
        return self._best_at_own_table(usual) if by_own_tables and not self.options.strategies else usual

    def _best_at_own_table(self, default: Entrant) -> Entrant:
        objective = self.base.metadata.objective
        scripts = [self.entrant(one.name) for one in fast_scripts(self.base.match)]
        others = [one for one in scripts if one.label != default.label]
        if not others:
            return default
        usual, *scores = (
            self.session.cell(self.seating(one), self.effort(one, DUEL)).estimates[objective.joint_metric]
            for one in (default, *others)
        )
        leads = [objective.advantage(score, usual).bounds[0] for score in scores]
        return others[leads.index(max(leads))] if max(leads) > 0 else default

    def observed(self, case: Resolved) -> tuple[Trial, Observer]:
        """Return a trial, and what watches its games round by round."""
        observer = Observer(stride=math.ceil(self.budget.long_game / MAX_POINTS))
        keep = Keep(rows=True, points=self.budget.long_game // observer.stride, stride=observer.stride)
        return self.session.trial(case, keep=keep, take_rows=observer.take), observer

    def level(self, player: Entrant, share: float = LEVEL) -> Level:
        trial, observer = self.observed(self.session.resolve(self.seating(player)))
        return level_from(player, trial.play(self.effort(player, share)).result(), observer)

    def head_to_head(self, player: Entrant, regular: Level, own_table: Simulation | None = None) -> HeadToHead:
        metadata = self.base.metadata
        players = self.base.match.setup.players
        is_joint = regular.result.is_joint
        one = self.varied(player)
        others = self.varied(regular.player)
        table = [one] if is_joint else [one.labelled("_alone"), others.labelled("_rest")]
        options = replace(self.options, players=players, strategies=table, factions=(), fixed_seats=False)
        effort = self.effort(player, DUEL)
        if is_joint:
            table_alone = own_table or self.session.cell(options, effort)
            score, usual = (one.estimates[metadata.objective.joint_metric] for one in (table_alone, regular.result))
            return HeadToHead(games=table_alone.games, score=score, lead=metadata.objective.advantage(score, usual))
        cell = self.session.cell(options, effort)
        score, rest = (score_of(cell, label, metadata) for label in ("_alone", "_rest"))
        lead = {end: value and value * (1 - 1 / players) for end, value in metadata.objective.advantage(score, rest)}
        return HeadToHead(games=cell.games, score=score, lead=Estimate(**lead))

    def items(self, player: Entrant, can_adapt: bool) -> Items:
        moves = self.budget.moves * ITEMS / (LEARNED_MOVE if isinstance(player.player, Learned) else 1)
        options = self.seating(player)
        appraiser = Appraiser(self.session.surveyed(self.session.resolve(options)), self.session, moves=moves)
        rating = Rating(appraiser, practice=ADAPTING * self.budget.moves if can_adapt else 0)
        rating.play(Effort(1, is_default=True))
        return document(rating, options.command("items"))

    def kingmaking(self, player: Entrant) -> Estimate:
        """Return the share of games in whose last round a player who can't win chooses who does."""
        trial = self.session.branched(self.session.resolve(self.seating(player)), Branching(seeks_kingmakers=True))
        moves_a_round = self.budget.moves_a_game / self.budget.long_game
        games = self.budget.games(KINGMAKERS, 2 + moves_a_round / 2, least=100, most=5000).games
        return trial.play_to(games).sample().as_if_drawn.estimate("kingmade")

    def forced(self, player: Entrant) -> Forced | None:
        """Return what a player with no slips gets for sure in a game with no chance: a win in one seat, or a draw."""
        setup = self.base.match.setup
        if self.base.match.game.has_chance or self.base.metadata.cooperative or self.base.metadata.payoff:
            return None
        exact = player.labelled("_exact")
        rivals = [player.model_copy(update={"mistakes": slips}).labelled("_rival") for slips in (None, VARIETY, 0.2, 1)]

        def tables(seat: int) -> list[dict[str, Estimate]]:
            lines = ([exact if at == seat else rival for at in range(setup.players)] for rival in rivals)
            seated = (replace(self.options, players=setup.players, strategies=one, fixed_seats=True) for one in lines)
            return [self.session.cell(replace(one, precision=None), Effort(FORCING_GAMES)).estimates for one in seated]

        def rate(estimates: dict[str, Estimate], name: str) -> float:
            return estimates.get(name, Estimate()).value or 0

        played = [tables(seat) for seat in range(setup.players)]
        for seat, own in enumerate(played, 1):
            if all(rate(one, win_rate_of("seat", str(seat))) >= FORCED for one in own):
                return Forced(winner=seat)
        is_drawn = rate(played[0][0], "draw") >= FORCED
        never_loses = all(
            rate(one, "draw") + rate(one, win_rate_of("seat", str(seat))) - rate(one, "shared_win") / setup.players
            >= FORCED
            for seat, own in enumerate(played, 1)
            for one in own
        )
        return Forced(winner=None) if is_drawn and never_loses else None

    def seating(self, player: Entrant) -> Options:
        players = self.base.match.setup.players
        return replace(self.options, players=players, strategies=[self.varied(player)], precision=None)

    def varied(self, player: Entrant) -> Entrant:
        has_chance = self.base.match.game.has_chance
        if has_chance or player.mistakes or player.is_random or not self.base.metadata.has_decisions:
            return player
        return player.model_copy(update={"mistakes": VARIETY})

    def effort(self, player: Entrant, share: float) -> Effort:
        return self.budget.games(share, LEARNED_MOVE if isinstance(player.player, Learned) else 1, most=MOST_GAMES)


def level_from(player: Entrant, result: Simulation, observer: Observer) -> Level:
    if result.distinct_games or not result.finished:  # the rest would take repeats for a sample
        return Level(player=player, result=result)
    learners = len(next(iter((result.learners or {}).values()), [None]))
    seen = {"course": observer.course(), "by_seat": observer.by_seat(), "matchups": observer.matchups(learners)}
    return Level.model_validate({"player": player, "result": result, **seen})


def beginner(regular: Entrant) -> Entrant:
    return regular.model_copy(update={"mistakes": min(1, (regular.mistakes or 0) + SLIPS)})
