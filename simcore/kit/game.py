"""The contract: what a game declares."""

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import Any, cast

import numpy as np

from evenhand.simcore.inputs.tables import Table, Tables
from evenhand.simcore.inputs.values import names_of
from evenhand.simcore.kit.board import Board, PlaceCount
from evenhand.simcore.kit.chance import Stream
from evenhand.simcore.kit.moves import MAX_KINDS, Moves, unpack
from evenhand.simcore.kit.rows import reads_tables
from evenhand.simcore.kit.secrets import Secrets
from evenhand.simcore.kit.settings import Setting, settings_of
from evenhand.simcore.kit.state import MAX_FACTIONS, MAX_PLAYERS, BaseRules, BaseState, Metric, metric_of
from evenhand.simcore.kit.teams import Teams, check_teams
from evenhand.simcore.kit.views import layout_of, refuse_unsound
from evenhand.simcore.objective import Objective, objective_of
from evenhand.simcore.records.record import ArrayOf, Field, parts_of
from evenhand.simcore.wording import unknown

# Of a game's functions, those that are compiled, and those that may hold any Python.
COMPILED = ("setup", "legal", "apply", "progress", "redeal", "invariants", "move_has_item", "has_item", "teams")
PLAIN = ("prepare", "items", "factions", "board", "move_text", "state_text")
_ARGUMENTS = {
    **dict.fromkeys(["setup", "invariants", "state_text"], "state rules"),
    **dict.fromkeys(["apply", "move_text"], "state rules move"),
    **dict.fromkeys(["prepare", "items", "factions", "board"], "rules tables"),
    "legal": "state rules moves",
    **dict.fromkeys(["progress", "teams"], "state rules seat"),
    "redeal": "state rules seat stream",
    "move_has_item": "state rules move item",
    "has_item": "state rules seat item",
}


def _nothing_to_prepare(rules: BaseRules, tables: Tables) -> None:
    """The settings are all there is."""


def _nothing_hidden(state: BaseState, rules: BaseRules, seat: int, stream: Stream) -> None:
    """Every seat sees the whole state."""


def _no_invariants(state: BaseState, rules: BaseRules) -> None:
    """Only the engine's own checks apply."""


def _no_progress(state: BaseState, rules: BaseRules, seat: int) -> int:
    return 0


def _has_no_item(state: BaseState, rules: BaseRules, seat_or_move: int, item: int) -> bool:
    return False


class MoveLine(str):
    """This is the line that tells a move, before it is made."""

    move: int


@dataclass(frozen=True, kw_only=True, eq=False)
class Game:
    """A game holds its records, functions and declarations. docs/api.md describes each part."""

    title: str = ""  # by default, its file's name
    state: type[BaseState] = BaseState
    rules: type[BaseRules] = BaseRules

    setup: Callable[[Any, Any], None]
    legal: Callable[[Any, Any, Moves], None]
    apply: Callable[[Any, Any, int], None]
    progress: Callable[[Any, Any, int], int] = _no_progress
    redeal: Callable[[Any, Any, int, Stream], None] = _nothing_hidden
    invariants: Callable[[Any, Any], None] = _no_invariants
    move_has_item: Callable[[Any, Any, int, int], bool] = _has_no_item
    has_item: Callable[[Any, Any, int, int], bool] = _has_no_item

    prepare: Callable[[Any, Tables], None] = _nothing_to_prepare
    view: Mapping[str, Callable[[Any, Any, int], float]] = field(default_factory=dict)
    move_text: Callable[..., str] | None = None
    state_text: Callable[..., str] | None = None

    players: Sequence[int] = (2,)
    default_players: int | None = None
    modes: Sequence[str] = ("standard",)
    default_mode: str | None = None
    max_rounds: int = 1000
    move_kinds: type[IntEnum] | None = None
    endings: Sequence[str] = ("finished",)
    cooperative: bool | None = None  # by default, random games settle it
    teams: Teams = ()
    payoff: str | None = None  # the metric that players want the most of; with a minus, the least
    factions: Sequence[str] | Callable[[Any, Tables], Sequence[str]] = ()
    faction_word: str = "faction"
    shared_factions: bool = False
    items: Callable[[Any, Tables], Sequence[str]] | None = None
    item_cost: str | None = None  # TABLE.COLUMN, or a sum of them. By default a column called cost or price
    item_group: str | None = None  # the TABLE.COLUMN that sorts items into peers
    staples: Sequence[str] = ()  # the items that everyone is meant to take
    board: Callable[[Any, Tables], Board] | None = None
    seconds_per_turn: float | None = None
    tables: Mapping[str, Table] = field(default_factory=dict)
    variants: Mapping[str, "Variant"] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, wanted in _ARGUMENTS.items():
            function = getattr(self, name)
            if function and (name not in ("teams", "factions") or callable(function)):
                try:
                    inspect.signature(function).bind(*wanted.split(), *(["seat"] if self.speaks_to_seats(name) else []))
                except TypeError:
                    raise TypeError(f"{name} must be a function that takes ({', '.join(wanted.split())})") from None
        if isinstance(cast(object, self.players), int):
            raise TypeError(f"players lists the allowed counts, as in players=[{self.players}]")
        if not self.players or not 1 <= min(self.players) <= max(self.players) <= MAX_PLAYERS:
            raise ValueError(f"players must lie between 1 and {MAX_PLAYERS}")
        object.__setattr__(self, "teams", self.teams or ())
        check_teams(self.teams, max(self.players))
        if not callable(self.factions) and len(self.factions) > MAX_FACTIONS:
            raise ValueError(f"a game has at most {MAX_FACTIONS} factions")
        if not all(0 <= kind < MAX_KINDS for kind in self.kinds.values()):
            raise ValueError(f"move kinds must lie between 0 and {MAX_KINDS - 1}")
        if reads_tables(self.state):
            raise TypeError("a field that is filled from a table belongs in the rules, not in the state")
        for name, part in self.metrics.items():
            if part.kind not in (np.dtype(np.int32), ArrayOf(np.dtype(np.int32), MAX_PLAYERS)):
                raise TypeError(f"the metric {name} must be an int or an Array[int]")
        if self.payoff is not None:
            self._check_payoff()
        self._check_items()
        for name, part in self.place_counts.items():
            if not self.board or part.kind != ArrayOf(np.dtype(np.int32), part.declared.shape[0]):
                raise TypeError(f"the place count {name} must be an Array[int], in a game with a board")

        refuse_unsound(self.state, list(self.tables), self.items is not None, self.has_redeal)

    def speaks_to_seats(self, name: str) -> bool:
        """Return whether `move_text` or `state_text` takes the seat that is listening, after its other arguments."""
        function = getattr(self, name) if name.endswith("_text") else None
        parameters = inspect.signature(function).parameters.values() if callable(function) else ()
        needed = [
            one
            for one in parameters
            if one.default is one.empty and one.kind is not one.VAR_POSITIONAL and one.kind is not one.VAR_KEYWORD
        ]
        return len(needed) == len(_ARGUMENTS[name].split()) + 1

    @functools.cached_property
    def hides_something(self) -> bool:
        """Return whether the game hides anything besides the dice to come."""
        return (
            self.has_redeal
            or any(part.is_hidden for part in layout_of(self.state))
            or any(parts_of(self.state, Secrets))
        )

    def _check_payoff(self) -> None:
        part = self.metrics.get(self.objective.field)
        if part is None:
            raise ValueError(f"payoff: {unknown('metric', self.objective.field, self.metrics)}")
        if metric_of(part).not_reached is not None:
            raise ValueError("payoff: every game must give one, so its metric can't have not_reached")
        if self.cooperative is False and not isinstance(part.kind, ArrayOf):
            raise ValueError("payoff: unless the game is cooperative, it must be an Array[int], with one for each seat")

    def _check_items(self) -> None:
        columns = {f"{name}.{key}": one for name, table in self.tables.items() for key, one in table.columns.items()}
        if isinstance(self.staples, str):
            raise TypeError(f"staples lists names, as in staples=[{self.staples!r}]")
        if not isinstance(self.item_cost, str | None) or not isinstance(self.item_group, str | None):
            raise TypeError('item_cost and item_group each name a column, as in "cards.cost"')
        if self.item_group and self.item_group not in columns:
            raise ValueError(f"item_group: {unknown('column', self.item_group, columns)}")
        numbers = [name for name, column in columns.items() if column.range and column.range.low is not None]
        for name in self.cost_columns:
            if name not in numbers:
                raise ValueError(f"item_cost: {unknown('column of numbers', name, numbers)}")

    @property
    def cost_columns(self) -> list[str]:
        return [name.strip() for name in self.item_cost.split("+")] if self.item_cost else []

    @property
    def has_chance(self) -> bool:
        return any(parts_of(self.state, Stream))

    @property
    def has_progress(self) -> bool:
        return self.progress is not _no_progress

    @property
    def tells_takers(self) -> bool:
        return self.move_has_item is not _has_no_item

    @property
    def tells_holders(self) -> bool:
        return self.has_item is not _has_no_item

    @property
    def has_redeal(self) -> bool:
        return self.redeal is not _nothing_hidden

    @functools.cached_property
    def settings(self) -> dict[str, Setting]:
        return settings_of(self.rules)

    @functools.cached_property
    def kinds(self) -> dict[str, int]:
        return names_of(self.move_kinds) if self.move_kinds else {}

    @functools.cached_property
    def metrics(self) -> dict[str, Field]:
        return {name: part for name, part in self.state._fields.items() if isinstance(part.declared, Metric)}

    @property
    def objective(self) -> Objective:
        return objective_of(self.payoff)

    @functools.cached_property
    def place_counts(self) -> dict[str, Field]:
        return {name: part for name, part in self.state._fields.items() if isinstance(part.declared, PlaceCount)}

    def tell_move(self, state: BaseState, rules: BaseRules, move: int) -> str:
        words = self.words_for(state, rules, move)
        line = MoveLine(f"Seat {state.seat + 1} {words}." if words else "")
        line.move = move
        return line

    def words_for(self, state: BaseState, rules: BaseRules, move: int, seat: int | None = None) -> str:
        """Return what follows "Seat 1", as a seat may hear it, or with None as a replay tells it."""
        if not self.move_text:
            return f"plays {self.name_of(move)}"
        return self.move_text(state, rules, move, *([seat] if self.speaks_to_seats("move_text") else []))

    def position(self, state: BaseState, rules: BaseRules, seat: int | None = None) -> str:
        """Describe the position, for a seat or with None for a replay. It is empty if the game has no words for it."""
        if not self.state_text:
            return ""
        return self.state_text(state, rules, *([seat] if self.speaks_to_seats("state_text") else []))

    def name_of(self, move: object) -> str:
        """Name a move by its kind, and its details up to the last that isn't 0.

        Without declared kinds, the name is just the number.
        """
        if not self.kinds or not isinstance(move, int) or move < 0:
            return repr(move)
        kind, *details = unpack(move)
        while details and not details[-1]:
            details.pop()
        name = next((name for name, number in self.kinds.items() if number == kind), str(kind))
        return f"{name}({', '.join(map(str, details))})" if details else name


@dataclass(frozen=True)
class Variant:
    """A variant is a named group of changes, with the keys and values of `--set`.

    A `Path` is a table that comes with the game.
    """

    about: str
    changes: Mapping[str, Any]

    @property
    def files(self) -> dict[str, Path]:
        return {name: value for name, value in self.changes.items() if isinstance(value, Path)}
