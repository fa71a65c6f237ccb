"""How much a report plays. Each part gets a share of some moves, not of time, so it comes out the same anywhere."""

from dataclasses import dataclass

import numpy as np

from evenhand.experiments.options.resolving import Resolved
from evenhand.experiments.session.effort import Effort
from evenhand.experiments.session.session import Session
from evenhand.simcore.kernel.recording import MOVES, ROUNDS
from evenhand.simcore.running.engine import Keep

MOVE_BUDGET = 100_000_000
QUICK = 0.08  # of the budget
DEBUGGED = 0.0001  # of the budget
MAIN = 0.1
LEVEL = 0.05
TOP_LEVEL = 0.16
DUEL = 0.015
COUNTS = 0.14
MATCHUPS = 0.06
KINDS = 0.04
KINGMAKERS = 0.02
ITEMS = 0.16
# Work, for each move of the budget.
PRACTICE = 4400  # for all the experts together
ADAPTING = 250  # for those who do without an item
PILOT = 200
SLOW_PILOT = 8


@dataclass(frozen=True)
class Budget:
    moves: float
    moves_a_game: float  # with 20 for setting up and counting, which take about that long
    long_game: int  # in rounds

    def games(self, share: float, setups: float = 1, least: int = 200, most: int = 200_000) -> Effort:
        games = min(most, max(least, self.moves * share / (self.moves_a_game * setups)))
        return Effort(int(float(f"{games:.1g}")))


def moves_for(case: Resolved, is_quick: bool) -> float:
    return MOVE_BUDGET * (DEBUGGED if case.build == "python" else QUICK if is_quick else 1)


def budget_for(case: Resolved, moves: float, session: Session) -> Budget:
    """Return a budget, going by the length of some pilot games."""
    chunks = []
    is_slow = case.build == "python" or any(one.is_slow for one in case.match.strategies)
    pilot = session.trial(case, keep=Keep(rows=True), take_rows=lambda rows: chunks.append(rows.cells))
    pilot.play_to(SLOW_PILOT if is_slow else PILOT)
    cells = np.concatenate(chunks)
    return Budget(moves, float(cells[:, MOVES].mean()) + 20, max(1, int(np.percentile(cells[:, ROUNDS], 95))))
