"""Which items a seat has: what the game's `has_item` says, or else those that its moves have taken."""

from collections.abc import Callable
from typing import Any

from evenhand.simcore.kernel.item_spans import ItemSpans, span_finder
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.state import MAX_ITEMS, BaseState
from evenhand.simcore.records.fields import Int64, size
from evenhand.simcore.records.primitives import number_from, part
from evenhand.simcore.records.record import Array, Record


class Holdings(Record):
    """This record notes who has taken what in the game being played, if the game has no `has_item`."""

    spans_at: Int64
    takers: Array[int] = size(MAX_ITEMS)  # a set of seats for each item


def goes_by_moves(game: Game) -> bool:
    return game.tells_takers and not game.tells_holders


def holding_finder(game: Game) -> Callable[[Holdings, Any, Any, int, int], int]:
    """Return a function that gives 1 if a seat has an item, and else 0."""
    has_item = game.has_item

    def as_told(holdings: Holdings, state: BaseState, rules: Any, seat: int, item: int) -> int:
        return int(number_from(has_item, has_item(state, rules, seat, item)) != 0)

    def as_taken(holdings: Holdings, state: BaseState, rules: Any, seat: int, item: int) -> int:
        return holdings.takers[item] >> seat & 1

    return as_taken if goes_by_moves(game) else as_told


def take_noter(game: Game) -> Callable[[Holdings, Any, Any, int, int], None]:
    move_has_item = game.move_has_item
    span_of = span_finder(game)

    def note_take(holdings: Holdings, state: BaseState, rules: Any, move: int, items: int) -> None:
        """Note what a move takes, before it is made."""
        first, end = span_of(part(holdings, holdings.spans_at, ItemSpans), state, rules, move, items)
        for item in range(first, end):
            if number_from(move_has_item, move_has_item(state, rules, move, item)):
                holdings.takers[item] |= 1 << state.seat

    return note_take


def forget_takes(holdings: Holdings, items: int) -> None:
    for item in range(items):
        holdings.takers[item] = 0
