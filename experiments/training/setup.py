"""What all the learners of one game share: their start, their rivals, and how they are scored."""

import math
from collections.abc import Sequence

from evenhand.experiments.training.actor_critic import update_program
from evenhand.experiments.training.calibration import Calibration, calibrate, has_secrets, is_guided
from evenhand.experiments.training.crew import Crew
from evenhand.experiments.training.descriptors import Descriptors
from evenhand.experiments.training.evaluation import Competitor, Evaluator, Score, building_on
from evenhand.experiments.training.hyperparameters import (
    LEAD_WEIGHT,
    LEAST_GAMES,
    MIN_GREEDY_GAIN,
    MOST_GAMES,
    MOST_SCRIPTS,
)
from evenhand.experiments.training.workload import script_work
from evenhand.simcore.kernel.viewing import viewer_for
from evenhand.simcore.kit.strategies import Strategy
from evenhand.simcore.kit.teams import team_names
from evenhand.simcore.running import programs
from evenhand.simcore.setups.match import Match
from evenhand.simcore.setups.players import Script
from evenhand.simcore.setups.setup import RANDOM, Entrant
from evenhand.simcore.stats.estimates import Estimate
from evenhand.strategies.learned.binding import Ensemble
from evenhand.strategies.learned.network import MIN_P, NEAR_GREEDY, PRIOR_ONLY, Mix, Network

Field = Sequence[tuple[Competitor | None, float]]  # Rivals with their shares. With None, a player has its own table.


class TrainingSetup:
    """A setup is made on the main thread, as it compiles all that a league needs. After that any thread may use it."""

    def __init__(self, evaluator: Evaluator, start: Entrant, against: Entrant | None = None) -> None:
        self._arguments = evaluator, start, against
        match = evaluator.match
        self.evaluator = evaluator
        self.start = start.model_copy(update={"mistakes": None})
        self.against = Competitor(against) if against else None
        self.player = building_on(start)
        self.viewer = viewer_for(match.game, match.rulebook)
        self.descriptors = Descriptors(self.viewer)
        self.objective = match.game.objective
        self.is_cooperative = evaluator.survey.cooperative
        self.is_self_play = not (self.is_cooperative or against)
        self.sampling = MIN_P if self.is_self_play and has_secrets(match.game) else NEAR_GREEDY
        rivals = self.scripts() if self.is_self_play else []
        self._script_work = script_work(match, self.player.base if is_guided(self.player) else [*rivals, RANDOM][0])
        programs.compile_ahead(match, evaluator.build == "checked", [self.player], with_branching=False)
        self.update = programs.load(match, (update_program,), evaluator.build == "checked", evaluator.on_compile)
        for other in (self.competitor(self.as_started(None)), self.against):
            if other:
                evaluator.engine([other], "compiling")

    def __reduce__(self) -> tuple[object, ...]:
        return TrainingSetup, self._arguments

    def calibrate(self, network: Network | None, crew: Crew, purpose: str = "sample", size: float = 1) -> Calibration:
        return calibrate(self.evaluator, self.player, self._script_work, network, purpose, size, crew)

    def competitor(self, player: Network | Mix) -> Competitor:
        return Competitor(self.player, Ensemble([player if isinstance(player, Mix) else Mix.of(player)]))

    def as_started(self, earlier: Mix | None) -> Mix:
        """Return a player that plays exactly as the start does. `earlier` is the start, if that is a learned player."""
        return earlier or Mix.of(Network.blank(PRIOR_ONLY if is_guided(self.player) else 0))

    def scripts(self) -> list[Entrant]:
        """Return the game's first few scripts, but for `random`."""
        scripts = [Script(name=one.name, parameters=one.defaults) for one in fast_scripts(self.evaluator.match)]
        return [Entrant(label=one.usual_label, player=one) for one in scripts[:MOST_SCRIPTS]]

    def table(self, player: Competitor, rival: Competitor | None) -> list[Competitor]:
        """Seat a player among a rival or, with none or in a co-operative game, among its like."""
        return [player] if rival is None or (self.is_cooperative and not self.against) else [player, rival]

    def score(self, player: Competitor, rival: Competitor | None, purpose: str, games: int, crew: Crew) -> Score:
        engine = self.evaluator.engine(self.table(player, rival), purpose)
        return self.evaluator.score(engine, max(LEAST_GAMES, games), crew)

    @property
    def is_zero_sum(self) -> bool:
        """Say whether a player's gain is its edge over the other seats, so that they need no games of their own."""
        return self.is_self_play and self.objective.is_rate

    @property
    def most_gain(self) -> float:
        """Return the most that one seat can gain on a fair share of the wins, which its partners share."""
        players = self.viewer.players
        sides = len(team_names(self.viewer.game.teams, players)) or players
        return max(1, sides - 1) / players

    def point(self, calibration: Calibration) -> float:
        """Return what counts as a point of win rate."""
        return 0.01 * (1 if self.objective.is_rate else calibration.reward_scale)

    def gain(self, player: Competitor, other: Competitor, purpose: str, games: int, crew: Crew) -> Estimate:
        """Estimate the gain from putting the player in the other's place."""
        rival = self.against or other
        score = self.score(player, rival, purpose, games, crew)
        return score.edge if self.is_zero_sum else score.over(self.score(other, rival, purpose, games, crew))

    def gain_on(self, player: Competitor, field: Field, purpose: str, games: int, crew: Crew) -> Estimate:
        """Estimate a player's gain on rivals that come with their shares. With no rival, that is its merit."""
        gains = []
        for place, (rival, share) in enumerate(field):
            own = f"{purpose} {place}", math.ceil(share * games), crew
            if rival:
                gains.append((self.gain(player, rival, *own), share))
            else:
                alone = self.score(player, None, *own).estimate
                gains.append((self.objective.advantage(alone, Estimate(value=0, low=0, high=0)), share))
        value = sum((one.value or 0) * share for one, share in gains)
        margin = math.hypot(*(one.margin * share for one, share in gains))
        return (
            Estimate(value=value, low=value - margin, high=value + margin)
            if margin < math.inf
            else Estimate(value=value)
        )

    def facing(self, rival: Competitor | None, faction: str | None = None) -> "TrainingSetup":
        """Return the setup for a learner who meets only one rival, and may always have one faction."""
        other = object.__new__(TrainingSetup)  # A copy, with nothing to compile.
        vars(other).update(vars(self))
        other.evaluator = self.evaluator.giving(faction)
        if rival and not self.is_cooperative:
            other.against, other.is_self_play, other.sampling = rival, False, NEAR_GREEDY
        return other

    def fitness(self, score: Score, calibration: Calibration) -> float:
        """Return what players are ranked by. A little of it is their lead, which decides where nobody wins."""
        merit = (score.edge.value or 0) if self.is_zero_sum else self.objective.merit(score.estimate)
        return merit / calibration.reward_scale + LEAD_WEIGHT * score.lead / calibration.lead_scale

    def at_its_best(self, network: Network, calibration: Calibration, purpose: str, games: int, crew: Crew) -> Network:
        """Make a network nearly greedy if that gains. Where a mix is a bluff, its moves are equally good."""
        if self.sampling != MIN_P:
            return network
        greedy = network.with_sampling(**NEAR_GREEDY)
        gain = self.gain(self.competitor(greedy), self.competitor(network), purpose, games, crew)
        is_better = gain.bounds[0] > 0 and (gain.value or 0) > MIN_GREEDY_GAIN * calibration.reward_scale
        return greedy if is_better else network


def fast_scripts(match: Match) -> list[Strategy]:
    """Return the scripts of a match's mode, without `random` and any that is too slow to play many games."""
    scripts = match.code.strategies(match.setup.mode).values()
    return [one for one in scripts if one.name != RANDOM.name and not one.is_slow]


def games_for(work: float, calibration: Calibration) -> int:
    """Return how many games of evaluation take about so much work."""
    return min(MOST_GAMES, max(LEAST_GAMES, int(work / calibration.game_work)))
