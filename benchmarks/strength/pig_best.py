"""Two-player Pig to 100, played exactly best, by value iteration. The first seat then wins 53.06%."""

from pathlib import Path
from typing import Any

import numba
import numpy as np

TARGET = 100
STRATEGY = """
from pathlib import Path

import numpy as np

from evenhand import strategy
from evenhand.simcore.games.pig import Move

HOLDS = np.load(Path(__file__).with_suffix(".npy"))


@strategy
def best(state, rules, mind, moves):
    holds = HOLDS[state.banked[state.seat], state.banked[state.after(state.seat)], state.at_risk]
    return Move.HOLD if holds else Move.ROLL
"""


def solved() -> tuple[Any, Any]:
    """The chance to win, and whether to hold, by own score, the rival's and the turn's sum.

    A turn can only raise the two scores' total, so each total needs only those above it.
    """
    wins, holds = np.ones((TARGET, TARGET, TARGET + 6)), np.ones((TARGET, TARGET, TARGET + 6), np.bool_)
    for total in range(2 * TARGET - 2, -1, -1):
        change = 1.0
        while change > 1e-10:
            change = 0.0
            for own in range(max(0, total - TARGET + 1), min(total, TARGET - 1) + 1):
                other, before = total - own, wins[own, total - own, 0]
                for at_risk in range(TARGET - 1 - own, -1, -1):
                    rolling = (1 - wins[other, own, 0] + wins[own, other, at_risk + 2 : at_risk + 7].sum()) / 6
                    holding = 1 - wins[other, own + at_risk, 0]
                    wins[own, other, at_risk], holds[own, other, at_risk] = max(rolling, holding), holding > rolling
                change = max(change, abs(wins[own, other, 0] - before))
    return wins, holds


def spec_in(folder: Path) -> str:
    """Write it as a strategy file."""
    wins, holds = numba.njit(solved)()
    if abs(wins[0, 0, 0] - 0.5306) > 0.00005:
        raise SystemExit("Pig's solution no longer gives the first seat its known value.")
    np.save(folder / "pig_best.npy", holds)
    (folder / "pig_best.py").write_text(STRATEGY, encoding="utf-8")
    return f"{folder / 'pig_best.py'}:best"
