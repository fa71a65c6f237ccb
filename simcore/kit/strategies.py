"""A strategy declares its function, and the mind that holds its parameters and notes."""

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar, overload

from evenhand.simcore.inputs.values import Value
from evenhand.simcore.kit.chance import Stream
from evenhand.simcore.kit.moves import Moves
from evenhand.simcore.kit.settings import Setting, configure, settings_of
from evenhand.simcore.kit.state import MAX_ITEMS
from evenhand.simcore.records.fields import Int64, size
from evenhand.simcore.records.primitives import flag_at
from evenhand.simcore.records.record import Array, Record

MAX_LINES = 200
SLOW_GAMES = 200  # by default, where a seat has a slow strategy

ChooseMove = Callable[[Any, Any, Any, Moves], int]  # from a state, the rules, a mind and the legal moves
# From the same: how far the seat's share of the win is above a fair one. It fills the array with each move's odds.
Evaluator = Callable[[Any, Any, Any, Moves, Array[float]], float]
C = TypeVar("C", bound=ChooseMove)


class Mind(Record):
    """A mind holds a strategy's parameters, its luck, and any notes. It is reset for each game."""

    luck: Stream

    def best(self, state: Any, rules: Any, moves: Moves, worth: Callable[[Any, Any, Any, int], float]) -> int:
        """Return the move for which `worth(state, rules, mind, move)` is highest. Luck breaks a tie."""
        chosen = ties = 0
        top = 0.0
        for move in moves:
            value = worth(state, rules, self, move)
            if ties == 0 or value > top:
                chosen, top, ties = move, value, 1
            elif value == top:
                ties += 1
                if self.luck.below(ties) == 0:
                    chosen = move
        return chosen


class Planner(Mind):
    """A strategy that plans ahead is told which items `never=` forbids it, so that it can avoid them."""

    shuns: Array[bool] = size(MAX_ITEMS)


class Lookahead(Mind):
    """This is the mind of a strategy that tries moves on copies of the game."""

    _max_rounds: int  # the limit of the run being played, which may not be the game's default


class Thinker(Lookahead):
    """A strategy that can take long over one move has to notice Ctrl-C by itself."""

    _signal: Int64  # an address, or 0
    _cooperative: bool  # whether the game is co-operative

    def must_stop(self) -> bool:
        """Return whether the run was interrupted. If so, any move will do: the game is discarded."""
        return self._signal != 0 and flag_at(self._signal)


class Informed(Lookahead):
    """The engine gives these addresses to a strategy that has data."""

    _data: Int64  # read-only, and shared by all games
    _buffers: Int64  # room to work in, which each thread has its own of. Unlike a mind, it isn't copied for each game
    _schedule: Int64  # which game is being played


class LineCounts(Record):
    """Buffers that begin with these have them tallied: how often each of a strategy's lines decided."""

    uses: Array[Int64] = size(MAX_LINES)


@dataclass(frozen=True, eq=False)
class Strategy:
    name: str
    about: str
    choose: ChooseMove
    mind: type[Mind]
    modes: Sequence[str]
    compiled_apart: bool = False  # from the game's kernel, which then calls it through a pointer
    is_slow: bool = False  # a game with it costs thousands of scripted ones, so runs are short by default
    stays_compiled: bool = False  # even when the game is played in plain Python
    bases: Mapping[str, "Strategy"] = field(default_factory=dict)  # that it consults, by the field that holds each mind
    buffers: type[Record] | None = None  # if its mind is Informed
    configure: Callable[[Any, Mapping[str, Value]], None] = configure  # gives a mind its parameters
    evaluator: Evaluator | None = None
    reason: Callable[[Any], str] | None = None  # from its mind: why it made its last choice

    @property
    def parameters(self) -> dict[str, Setting]:
        return settings_of(self.mind)

    @property
    def defaults(self) -> dict[str, Value]:
        return {key: setting.default for key, setting in self.parameters.items()}


@overload
def strategy(choose: C, /) -> C: ...
@overload
def strategy(*, modes: Sequence[str]) -> Callable[[C], C]: ...
def strategy(choose: Any = None, /, *, modes: Sequence[str] = ()) -> Any:
    """Mark `choose(state, rules, mind, moves)` as a strategy, for all of a game's modes or just some.

    Its name and docstring are the strategy's. The annotation of `mind` gives its parameters and notes.
    """
    if choose is None:
        return functools.partial(strategy, modes=modes)
    names = list(inspect.signature(choose).parameters)
    if len(names) != 4:
        raise TypeError(f"the strategy {choose.__name__} must take (state, rules, mind, moves)")
    mind = choose.__annotations__.get(names[2], Mind)
    mind = choose.__globals__[mind] if isinstance(mind, str) else mind
    about = " ".join((inspect.getdoc(choose) or "").split("\n\n")[0].split())
    choose.strategy = Strategy(choose.__name__.lower().replace("_", "-"), about, choose, mind, modes)
    return choose
