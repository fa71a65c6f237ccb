"""The errors of a game that fails in play, and the words for their causes."""

from dataclasses import dataclass

from evenhand.simcore.errors import PlayError
from evenhand.simcore.kernel.auditing import Cheat
from evenhand.simcore.kernel.choosing import IllegalMove
from evenhand.simcore.kernel.seating import Seating
from evenhand.simcore.kit.state import BaseState
from evenhand.simcore.native.faults import Fault
from evenhand.simcore.records.record import ReadOnly
from evenhand.simcore.setups import loading
from evenhand.simcore.setups.match import Match
from evenhand.simcore.source.aids import Endless
from evenhand.simcore.source.limits import too_deep

MOST_MOVES_NAMED = 12


class GameFailed(Exception):
    """Compiled code stopped. The arguments are a Stop, and which of a job's matches it was in."""


class GameError(PlayError):
    """One game of a match failed, and a replay of it fails in the same way."""

    def __init__(self, message: str, match: Match, index: int) -> None:
        super().__init__(message)
        self.match = match
        self.index = index

    def __reduce__(self) -> tuple[object, ...]:
        return GameError, (str(self), self.match, self.index)


@dataclass(frozen=True)
class Stop:
    index: int  # the game's index
    round: int
    fault: Fault


def cause_of(error: Exception, match: Match, seating: Seating, state: BaseState, depth: int) -> str:
    """Return why a game failed in plain Python, with the strategy or the line at fault. `depth` limits its calls."""
    cause = str(error)
    if isinstance(error, IllegalMove):
        chosen, *legal = map(match.game.name_of, error.args[: 1 + MOST_MOVES_NAMED])
        if len(error.args) > 1 + MOST_MOVES_NAMED:
            legal.append("…")
        cause = f"chose {chosen}, which is not among the legal moves: {', '.join(legal)}"
    if isinstance(error, IllegalMove | Cheat):
        label = match.setup.strategies[seating.seated[state.seat]].label
        return f"the strategy {label}, in seat {state.seat + 1}, {cause}"
    if place := loading.where(error):
        return f"{place}: {_in_words(error, depth)}"
    return cause


def _in_words(error: Exception, depth: int) -> str:
    if isinstance(error, ReadOnly):
        return f"{error}. Another name for a pile or an array is no copy of it: list(...) makes one."
    if isinstance(error, Endless | RecursionError):
        return str(error) if isinstance(error, Endless) else too_deep(depth)
    return f"{type(error).__name__}: {error}".removesuffix(": ")
