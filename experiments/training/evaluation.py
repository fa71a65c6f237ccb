"""Monte Carlo evaluation of a player, on games that it wasn't trained on."""

import functools
import itertools
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from evenhand.experiments.training.crew import Crew, Failed
from evenhand.simcore.kit.chance import derive_seed
from evenhand.simcore.kit.strategies import SLOW_GAMES
from evenhand.simcore.objective import Objective
from evenhand.simcore.running import programs
from evenhand.simcore.running.engine import Build, Engine, Keep, Played
from evenhand.simcore.running.failures import GameFailed
from evenhand.simcore.running.survey import Survey
from evenhand.simcore.setups.data_store import StrategyData
from evenhand.simcore.setups.match import Match
from evenhand.simcore.setups.players import Learned
from evenhand.simcore.setups.setup import RANDOM, Entrant
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.stats.rows import GameRows


@dataclass(frozen=True, eq=False)
class Competitor:
    """A competitor is an entrant, with its data if that is not in the store."""

    entrant: Entrant
    data: StrategyData | None = None


@dataclass(frozen=True)
class Score:
    """A score is a player's share of the wins, or its mean payoff."""

    estimate: Estimate
    games: int
    objective: Objective
    unfinished: Estimate
    edge: Estimate  # Its advantage over the mean seat in the same games, if it had rivals.
    lead: float  # In progress at the end, over its rivals if it had any.
    by_faction: dict[int, float]  # Its mean result as each, where more is better.

    def over(self, other: "Score") -> Estimate:
        """Estimate how much better this score is than the other."""
        return self.objective.advantage(self.estimate, other.estimate)


@dataclass(frozen=True)
class Evaluator:
    """An evaluator seats players under one match's rules, for training or to be scored. Any thread may use it."""

    match: Match
    build: Build
    on_compile: Callable[[], None]
    survey: Survey = field(init=False)
    faction: str | None = field(default=None, init=False)  # The first player's, if that is fixed.

    def __post_init__(self) -> None:
        object.__setattr__(self, "survey", Engine(self.match.seating([RANDOM]), self.build, self.on_compile).survey)

    def __reduce__(self) -> tuple[object, ...]:
        return _received, (self.match, self.build, dict(self.match.code.store), programs.evidence_of(self.match))

    def giving(self, faction: str | None) -> "Evaluator":
        """Return an evaluator whose first player always has a faction."""
        other = object.__new__(Evaluator)  # A copy, with no second survey.
        vars(other).update(vars(self), faction=faction)
        return other

    def engine(self, table: Sequence[Competitor], purpose: str) -> Engine:
        """Return an engine in which the first player has one seat, if there is a rival, and otherwise all.

        Each purpose has a seed of its own, so runs with the same purpose share their random numbers.
        """
        labelled = list(zip(("own", "rival"), table))
        entrants = [
            (one.entrant.with_data(label) if one.data else one.entrant).labelled(label) for label, one in labelled
        ]
        data = {label: one.data for label, one in labelled if one.data}
        match = self.match.seating(entrants, data, seed=derive_seed(self.match.setup.seed, purpose), seating="rotated")
        if len(table) > 1 or self.faction:  # The match's own would always give the first player the same one.
            factions = [self.faction] if self.faction else []
            match = replace(match, setup=match.setup.model_copy(update={"factions": factions}))
        return Engine(match, self.build, self.on_compile, self.survey)

    def score(self, engine: Engine, games: int, crew: Crew) -> Score:
        """Score an engine's first player or, in a co-operative game, the table."""
        objective, setup = engine.match.game.objective, engine.match.setup
        if any(strategy.is_slow for strategy in engine.match.strategies):
            games = min(games, SLOW_GAMES)
        blocks = -(-games // setup.block_size)
        cuts = np.unique(np.linspace(0, blocks, crew.jobs + 1).astype(int)).tolist()
        played = crew.map(functools.partial(_play, engine), list(itertools.pairwise(cuts)))
        sample = engine.sample(functools.reduce(operator.add, (one.tally for one in played)))
        rows = GameRows(engine.match, np.concatenate([one.rows for one in played]), self.survey.cooperative)
        is_joint = self.survey.cooperative
        own = sample.estimate(objective.joint_metric if is_joint else objective.metric_for("strategy", "own"))
        edge = Estimate()
        is_own = rows.labels == 0
        lead = float(rows.scores[is_own].mean())
        if len(setup.labels) > 1 and not is_joint:
            gap = objective.advantage(own, sample.estimate(objective.metric_for("strategy", "rival")))
            edge = Estimate(**{end: value and value * (1 - 1 / setup.players) for end, value in gap})
            lead -= float(rows.scores[~is_own].mean())
        unfinished = sample.estimate("unfinished")
        return Score(own, len(rows), objective, unfinished, edge, lead, _by_faction(rows, objective))


def _play(engine: Engine, blocks: tuple[int, int], crew: Crew) -> Played:
    try:
        played = engine.play(blocks[0], blocks[1] - blocks[0], crew.stop, Keep(rows=True))
    except GameFailed as failure:
        raise Failed(engine, *failure.args) from None
    crew.end_if_stopped()
    return played


def _by_faction(rows: GameRows, objective: Objective) -> dict[int, float]:
    results = rows.wins
    if objective.field:
        payoffs = rows.metrics[objective.field].data.reshape(len(rows), -1)
        results = np.broadcast_to(objective.sign * payoffs, results.shape)
    is_own = rows.labels == 0
    factions, results = rows.factions[is_own], results[is_own]
    return {faction: float(results[factions == faction].mean()) for faction in np.unique(factions).tolist()}


def _received(match: Match, build: Build, data: dict[str, StrategyData], evidence: programs.Evidence) -> Evaluator:
    programs.refuse_other_code(match, evidence)
    match.code.store.update(data)
    return Evaluator(match, build, lambda: None)


def building_on(start: Entrant) -> Entrant:
    """Return a learned player that starts from a strategy, and keeps its habits."""
    base = start.base if isinstance(start.player, Learned) else start
    player = Learned(bases=(base.player,), base_label=base.label)
    return Entrant(label=player.usual_label, player=player, always=start.always, never=start.never)
