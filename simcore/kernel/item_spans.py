"""Which items a move can have, remembered, so that a decision costs no more among 1,000 cards than among ten."""

import dis
from collections.abc import Callable
from typing import Any

from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.state import BaseState
from evenhand.simcore.records.fields import Int64, size
from evenhand.simcore.records.primitives import mix, number_from
from evenhand.simcore.records.record import Array, Record

SLOTS = 2**13


class Span(Record):
    move: Int64
    first: int
    end: int
    is_known: bool


class ItemSpans(Record):
    """This is a direct-mapped cache, for one thread and one set of rules."""

    slots: Array[Span] = size(SLOTS)


def span_finder(game: Game) -> Callable[[ItemSpans, BaseState, Any, int, int], tuple[int, int]]:
    """Return a function that gives a range of the game's `items`, outside which a move has none."""
    move_has_item = game.move_has_item

    def whole(spans: ItemSpans, state: BaseState, rules: Any, move: int, items: int) -> tuple[int, int]:
        return 0, items

    def remembered(spans: ItemSpans, state: BaseState, rules: Any, move: int, items: int) -> tuple[int, int]:
        span = spans.slots[mix(move) & SLOTS - 1]
        if not span.is_known or span.move != move:
            span.is_known = False
            span.first = span.end = 0
            for item in range(items):
                if number_from(move_has_item, move_has_item(state, rules, move, item)):
                    span.first = span.first if span.end else item
                    span.end = item + 1
            span.move = move
            span.is_known = True
        return span.first, span.end

    return whole if _names_first_parameter(move_has_item) else remembered


def _names_first_parameter(function: Callable[..., Any]) -> bool:
    code = function.__code__
    named = (one.argval if isinstance(one.argval, tuple) else (one.argval,) for one in dis.get_instructions(code))
    return any(code.co_varnames[0] in names for names in named)
