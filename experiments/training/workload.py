"""The cost model. Budgets count this work and never the clock, so that a slower machine learns the same player.

Its unit is about a nanosecond of a 2 GHz core. A script's work goes by the lines that it runs in plain Python.
"""

import contextlib
import math
import sys
from types import FrameType
from typing import Any

import numpy as np

from evenhand.experiments.training.coarse_coding import Basis
from evenhand.simcore.errors import PlayError
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.strategies import ChooseMove
from evenhand.simcore.running.engine import Engine
from evenhand.simcore.running.survey import unobserved
from evenhand.simcore.setups.match import Match
from evenhand.simcore.setups.setup import Entrant

DECISION_WORK = 1600  # What every decision takes, in training.
SLOT_WORK = 10  # What each feature adds to that.
ROW_WORK = 24  # What each active row of weights adds.
ACTION_WORK = 160  # What each legal move adds.
STATE_BYTES_PER_WORK = 6  # So many bytes of state add 1, or 2 if the game hides something.
SCRIPT_WORK = 1400  # What a script's decision takes at least, as a guide or as a rival.
SCRIPT_LINES = 540  # That is for one of about so many lines.
COUNTED_LINES = 50_000  # A script is watched for at most so many lines,
COUNTED_DECISIONS = 40  # or decisions.
AFTERSTATE_WORK = 850  # What every afterstate takes.
CHECKED_AFTERSTATE = 1.6  # It takes so many times as much where every index is checked, as in a user's game.
AFTERSTATE_ROW_WORK = 6  # What each active row adds.
AFTERSTATE_BYTES_PER_WORK = 15  # So many bytes of state add 1.
PLAYING_SHARE = 0.65  # A decision takes this share of its work where nothing is learned from it.
STEP_WORK = 400_000  # What every step of the optimizer takes.
COEFFICIENT_WORK = 600  # What each of its coefficients adds.
ENTRY_WORK = 40  # What each entry of the basis matrix adds.


def move_work(game: Game, features: int, rows: float, choices: float, afterstates: float, guide_work: float) -> float:
    """Return the work of training on one decision, given its mean counts of rows, legal moves and afterstates."""
    size = game.state._dtype.itemsize
    copying = size / STATE_BYTES_PER_WORK * (1 + game.hides_something)
    deciding = DECISION_WORK + SLOT_WORK * features + ROW_WORK * rows + ACTION_WORK * choices + copying
    trying = AFTERSTATE_WORK + size / AFTERSTATE_BYTES_PER_WORK + AFTERSTATE_ROW_WORK * rows
    return deciding + afterstates * trying + guide_work


def script_work(match: Match, script: Entrant) -> float:
    """Return the work of a script's decision, from the start of one game.

    It is rounded to a power of two, as versions of Python count lines a little differently.
    """
    counter = _LineCounter()
    engine = Engine(match.seating([script]), "python")
    for player in range(match.setup.players):
        engine.with_strategy(player, counter.watching)
    with unobserved(), contextlib.suppress(_Enough, PlayError):  # A failure is for the league's own games to report.
        engine.replay(0, lambda *told: None)
    return SCRIPT_WORK * 2.0 ** round(math.log2(max(1, counter.lines / max(1, counter.decisions) / SCRIPT_LINES)))


class _Enough(BaseException):
    pass


class _LineCounter:
    """This counts the lines of a game's own code and its strategies', and not those of the kit or of libraries."""

    def __init__(self) -> None:
        self.lines = 0
        self.decisions = 0

    def watching(self, choose: ChooseMove) -> ChooseMove:
        def watched(*arguments: Any) -> int:
            if self.decisions == COUNTED_DECISIONS:
                raise _Enough
            self.decisions += 1
            earlier = sys.gettrace()
            sys.settrace(self._on_call)
            try:
                return choose(*arguments)
            finally:
                sys.settrace(earlier)

        return watched

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        module = str(frame.f_globals.get("__name__"))
        is_ours = module.startswith("evenhand.simcore.") and not module.startswith("evenhand.simcore.games.")
        is_library = module.partition(".")[0] in sys.stdlib_module_names or module.startswith("numpy")
        return None if is_ours or is_library else self._on_line

    def _on_line(self, frame: FrameType, event: str, argument: object) -> Any:
        self.lines += event == "line"
        if self.lines > COUNTED_LINES:
            raise _Enough
        return self._on_line


def step_work(basis: Basis) -> float:
    return float(STEP_WORK + COEFFICIENT_WORK * np.size(basis.layer) + ENTRY_WORK * np.size(basis.row))
