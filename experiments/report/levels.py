"""Three levels of skill: who they are, how a table of each does, and how each does among the regulars."""

from dataclasses import dataclass, replace
from typing import Literal

from evenhand.experiments.items.appraiser import Appraiser
from evenhand.experiments.items.items import Items, document
from evenhand.experiments.items.rating import Rating
from evenhand.experiments.judging.repeats import VARIETY
from evenhand.experiments.options.assignments import Change
from evenhand.experiments.options.lineups import StrategySpec, line_up
from evenhand.experiments.options.options import Options
from evenhand.experiments.options.resolving import Resolved
from evenhand.experiments.report.budget import DUEL, ITEMS, LEVEL, PRACTICE, SEARCH, Budget
from evenhand.experiments.results.simulation import Simulation
from evenhand.experiments.session.effort import Effort
from evenhand.experiments.session.learners import LEARNED_MOVE
from evenhand.experiments.session.session import Session
from evenhand.experiments.tournament.matchups import beats
from evenhand.experiments.tournament.tournament import Tournament, score_of
from evenhand.simcore.errors import BadInput
from evenhand.simcore.running.secrecy import doubts_about
from evenhand.simcore.setups.players import Learned, Search
from evenhand.simcore.setups.setup import RANDOM, Entrant, Frozen
from evenhand.simcore.stats.estimates import Estimate

LevelName = Literal["beginner", "regular", "expert"]

SLIPS = 0.1  # of a beginner's moves are made at random
REGULARS_PRACTICE = 0.25  # of an expert's, where there is no script
LEAST_IMAGINED, MOST_IMAGINED = 20, 400  # a search's budget
LEAST_SEARCHED = 400  # games
MOST_GAMES = 100_000  # at one level


class HeadToHead(Frozen):
    """This is one player's win rate or payoff among regulars. In a solo or co-operative game, it takes every seat."""

    games: int
    score: Estimate
    lead: Estimate  # over a regular in its place


class Level(Frozen):
    player: Entrant
    result: Simulation  # with it in every seat
    head_to_head: HeadToHead | None = None
    items: Items | None = None


@dataclass(frozen=True)
class SkillLevels:
    """This finds and tries the players of each level, under the rules of `base`."""

    options: Options
    base: Resolved
    budget: Budget
    session: Session

    def entrant(self, spec: StrategySpec) -> Entrant:
        match = self.base.match
        return line_up(match.code, match.setup.mode, 1, [spec], match.rulebook)[0]

    def best_script(self, matchups: Tournament | None) -> Entrant:
        """Return the one strategy that was given, or else the game's default, unless another clearly beats that."""
        match = self.base.match
        given = match.setup.strategies[0]
        if len(match.setup.labels) == 1 and not given.is_random and not match.strategies[0].is_slow:
            return given
        default, *others = match.code.strategies(match.setup.mode)
        if matchups and len(match.setup.labels) == 1:
            top = next(iter(matchups.ratings))
            if top in others and top != RANDOM.name and beats(matchups.matrix, top, default, matchups.metadata):
                return self.entrant(StrategySpec(top))
        return self.entrant(StrategySpec(default))

    def regular(self, script: Entrant) -> Entrant:
        """Return the script; or if there is none, a learned player, unless it finds nothing or would peek."""
        if not script.is_random or doubts_about(self.base.match):
            return script
        return self._learned(script, REGULARS_PRACTICE) or script

    def expert(self, regular: Level) -> tuple[Entrant, HeadToHead] | None:
        """Return the better among regulars of a learner and a search, if either clearly beats them."""
        start = regular.player.base if isinstance(regular.player.player, Learned) else regular.player
        players = [self._learned(start, 1), self._searcher(start)]
        tried = [(player, self.head_to_head(player, regular)) for player in players if player]
        better = [(player, head_to_head) for player, head_to_head in tried if head_to_head.lead.bounds[0] > 0]
        return max(better, key=lambda pair: pair[1].lead.bounds[0], default=None)

    def level(self, player: Entrant) -> Level:
        trial = self.session.trial(self.session.resolve(self.seating(player)))
        return Level(player=player, result=trial.play(self.effort(player, LEVEL)).result())

    def head_to_head(self, player: Entrant, regular: Level) -> HeadToHead:
        metadata = self.base.metadata
        players = self.base.match.setup.players
        is_joint = regular.result.is_joint
        one = self.varied(player)
        others = self.varied(regular.player)
        table = [one] if is_joint else [one.labelled("_alone"), others.labelled("_rest")]
        options = replace(self.options, players=players, strategies=table, factions=(), fixed_seats=False)
        cell = self.session.cell(options, self.effort(player, DUEL, 1 if is_joint else players))
        if is_joint:
            score, usual = (one.estimates[metadata.objective.joint_metric] for one in (cell, regular.result))
            return HeadToHead(games=cell.games, score=score, lead=metadata.objective.advantage(score, usual))
        score, rest = (score_of(cell, label, metadata) for label in ("_alone", "_rest"))
        lead = {end: value and value * (1 - 1 / players) for end, value in metadata.objective.advantage(score, rest)}
        return HeadToHead(games=cell.games, score=score, lead=Estimate(**lead))

    def items(self, player: Entrant, share: float) -> Items | None:
        """Rate the items among these players, unless they search, which is too slow."""
        if not self.base.match.rulebook.items or self._is_slow(player):
            return None
        moves = self.budget.moves * ITEMS * share / (LEARNED_MOVE if isinstance(player.player, Learned) else 1)
        options = self.seating(player)
        rating = Rating(Appraiser(self.session.surveyed(self.session.resolve(options)), self.session, moves=moves))
        rating.play(Effort(1, is_default=True))
        return document(rating, options.command("items"))

    def seating(self, player: Entrant) -> Options:
        players = self.base.match.setup.players
        return replace(self.options, players=players, strategies=[self.varied(player)], precision=None)

    def varied(self, player: Entrant) -> Entrant:
        has_chance = self.base.match.game.has_chance
        if has_chance or player.mistakes or player.is_random or not self.base.metadata.has_decisions:
            return player
        return player.model_copy(update={"mistakes": VARIETY})

    def effort(self, player: Entrant, share: float, one_in: int = 1) -> Effort:
        """Return the effort for a table at which the player has one seat in so many."""
        if self._is_slow(player):
            budget = sum(one.budget for one in player.player.walk() if isinstance(one, Search))
            cost = self._searching * budget / one_in
            return self.budget.games(SEARCH * share / LEVEL, cost, LEAST_SEARCHED, MOST_GAMES)
        return self.budget.games(share, LEARNED_MOVE / 2 if isinstance(player.player, Learned) else 1, most=MOST_GAMES)

    def _learned(self, start: Entrant, share: float) -> Entrant | None:
        try:
            found = self.session.learners.league(self.base, start, share * PRACTICE * self.budget.moves)
            return None if found is start else found
        except BadInput as error:
            self.session.progress.note(f"No player could learn this game: {error}")
            return None

    def _searcher(self, guide: Entrant) -> Entrant | None:
        """Return a search with the largest budget that leaves enough games to say something."""
        affordable = self.budget.moves * SEARCH / (self.budget.moves_a_game * self._searching * 10 * LEAST_SEARCHED)
        if affordable < LEAST_IMAGINED:
            return None
        imagined = int(float(f"{min(MOST_IMAGINED, affordable):.1g}"))
        if guide.is_random:
            return self.entrant(StrategySpec("search", options=[Change("budget", imagined)]))
        return guide.with_option("search", imagined)

    @property
    def _searching(self) -> float:
        """Return what a unit of search costs, in games: half the moves are decisions, with half a game still to go."""
        return self.budget.moves_a_game / 4

    def _is_slow(self, player: Entrant) -> bool:
        return self.base.match.strategy_of(player).is_slow


def beginner(regular: Entrant) -> Entrant:
    return regular.model_copy(update={"mistakes": min(1, (regular.mistakes or 0) + SLIPS)})
