"""How strong a learned player is, and how it got there, from games that nothing was learned or chosen on."""

import math

from evenhand.experiments.training.calibration import Calibration
from evenhand.experiments.training.crew import Crew
from evenhand.experiments.training.evaluation import Competitor
from evenhand.experiments.training.hyperparameters import CURVE_SHARE, TEST_SHARE
from evenhand.experiments.training.outcome import Outcome
from evenhand.experiments.training.setup import TrainingSetup, games_for
from evenhand.simcore.objective import Objective
from evenhand.simcore.setups.setup import RANDOM, Entrant, Frozen
from evenhand.simcore.stats.estimates import Estimate

CRUSHED = 0.8  # A rival tells little once the player has gained this share of all that it could.
CURVE_POINTS = 12  # at most
FINAL_PLAYER = "the final player"


class CurvePoint(Frozen):
    moves: int  # The moves that this player had practised by then.
    score: Estimate


class Showing(Frozen):
    """This is the player's score at a table of another or, in a co-operative game, at its own."""

    rival: str
    games: int
    score: Estimate  # Its share of the wins, or its mean payoff.
    usual: Estimate  # What the other gets in its place.
    unfinished: Estimate | None = None  # Of the player's games.

    def wins_clearly(self, objective: Objective) -> bool:
        """Return whether the player surely does better than the rival itself does in its place."""
        return objective.advantage(self.score, self.usual).bounds[0] > 0

    def loses_clearly(self, objective: Objective) -> bool:
        return objective.advantage(self.score, self.usual).bounds[1] < 0


def showings_of(
    setup: TrainingSetup, calibration: Calibration, outcome: Outcome, rivals: list[Entrant], work: float, crew: Crew
) -> list[Showing]:
    """Score the player among each rival. `random` gets fewer games, unless it is the first."""
    player = setup.competitor(outcome.mix)
    found = []
    for rival in {one.label: one for one in rivals}.values():
        games = games_for(TEST_SHARE * work / (8 if rival == RANDOM != rivals[0] else 2), calibration)
        other = Competitor(rival)
        own, usual = (setup.score(one, other, "showing", games, crew) for one in (player, other))
        found.append(
            Showing(
                rival=rival.label, games=own.games, score=own.estimate, usual=usual.estimate, unfinished=own.unfinished
            )
        )
    return found


def curve_of(
    setup: TrainingSetup,
    calibration: Calibration,
    outcome: Outcome,
    start: Competitor,
    rival: Entrant,
    showing: Showing,
    work: float,
    crew: Crew,
) -> tuple[str, list[CurvePoint]]:
    """Score the player's earlier selves against the rival or, if that would soon tell nothing, against the last."""
    name, other = rival.label, Competitor(rival)
    gain = setup.objective.advantage(showing.score, showing.usual).value or 0
    is_crushed = gain > CRUSHED * setup.most_gain * calibration.reward_scale
    if setup.is_self_play and outcome.has_improved and (is_crushed or rival.is_random):
        name, other = FINAL_PLAYER, setup.competitor(outcome.mix)
    snapshots = outcome.lineage.snapshots
    snapshots = snapshots[:: -max(1, math.ceil(len(snapshots) / CURVE_POINTS))][::-1]
    games = games_for(CURVE_SHARE * work, calibration)

    def point(index: int, crew: Crew) -> CurvePoint:
        moves, player = (
            (snapshots[index].moves, setup.competitor(snapshots[index].network)) if index >= 0 else (0, start)
        )
        return CurvePoint(moves=moves, score=setup.score(player, other, "curve", games, crew).estimate)

    return name, crew.map(point, range(-1, len(snapshots)))
