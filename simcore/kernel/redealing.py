"""The redeal that a state's declarations imply."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from evenhand.simcore.kit.chance import Stream
from evenhand.simcore.kit.state import NOBODY, BaseState
from evenhand.simcore.kit.views import Part, layout_of, sources_of, viewer_of
from evenhand.simcore.records.primitives import copy_bytes, part, peek, zeros
from evenhand.simcore.records.record import Array, Record, dtype_of

Redeal = Callable[[Any, Any, int, Stream], None]
FEW_CARDS, FEW_VALUES = 8, 129  # beyond the first, and within the second, cards are sorted by counting
MAX_POOL = 4096  # unseen cards that are shuffled together


class Spot(NamedTuple):
    """Where some hidden values lie in a state. An offset that doesn't apply is -1."""

    values: int
    width: int  # of each, in bytes
    length: int = -1  # of a pile's count
    seen: int = -1  # of a TrackedPile's sets of seats
    capacity: int = 1
    owner: int = NOBODY
    is_shown_to_owner: bool = False
    viewer: int = -1  # of the field that says which seat sees them


def declared_redeal(state: type[BaseState], then: Redeal) -> Redeal:
    """It is followed by the game's own, which can do what declarations can't say."""
    for drawn in layout_of(state):
        if drawn.sight.among:
            then = _drawing([spot for _, spot in _spots(drawn, state)], list(drawn.sight.among), then)
    pools = _pools(state)
    return _dealing(pools, then) if pools else then


def _spots(hidden: Part, state: type[BaseState]) -> Iterator[tuple[tuple[int, ...], Spot]]:
    viewer = viewer_of(hidden, state)
    for indexes, at in hidden.cells():
        spot = Spot(
            values=at,
            width=dtype_of(hidden.kind).itemsize,
            owner=hidden.owner_of(indexes),
            is_shown_to_owner=hidden.sight.seen_by == "owner",
            viewer=viewer.offset if viewer else -1,
        )
        if hidden.is_pile:
            items, count, seen = (hidden.kind._fields.get(name) for name in ("_items", "_count", "_seen"))
            spot = spot._replace(
                values=at + items.offset,
                width=items.kind.element.itemsize,
                length=at + count.offset,
                seen=at + seen.offset if seen else -1,
                capacity=items.kind.length,
            )
        yield indexes, spot


def _pools(state: type[BaseState]) -> list[list[Spot]]:
    """Each group of places whose cards could be in any of them."""
    sources = sources_of(state)
    pools: dict[object, list[Spot]] = defaultdict(list)
    for hidden in layout_of(state):
        source = sources.get(hidden, hidden)
        if source in sources.values():
            is_one_each = source.is_pile and source.copies > 1 and source not in sources
            for _, spot in _spots(hidden, state):
                pools[source, spot.owner if is_one_each else NOBODY].append(spot)
        elif hidden.is_shuffled:
            for indexes, spot in _spots(hidden, state):
                pools[hidden, indexes].append(spot)
    return list(pools.values())


def _dealing(pools: list[list[Spot]], then: Redeal) -> Redeal:
    """Gather each pool's unknown cards, and deal them back to the same places."""
    room = min(MAX_POOL, max(sum(spot.capacity for spot in pool) for pool in pools))

    def redeal(state: BaseState, rules: Any, seat: int, stream: Stream) -> None:
        cards = zeros(room)
        for pool in pools:
            count = 0
            for spot in pool:
                for index in range(unseen_places(state, spot, seat)):
                    if is_unknown(state, spot, index, seat):
                        if count == room:
                            raise ValueError(f"a redeal shuffles at most {MAX_POOL:,} cards together")
                        cards[count] = number_at(state, spot.values + index * spot.width, spot.width)
                        count += 1
            put_in_order(cards, count)
            for spot in pool:
                for index in range(unseen_places(state, spot, seat)):
                    if is_unknown(state, spot, index, seat):
                        drawn, count = stream.below(count), count - 1
                        put_number(state, spot.values + index * spot.width, spot.width, cards[drawn])
                        cards[drawn] = cards[count]
        then(state, rules, seat, stream)

    return redeal


def _drawing(spots: list[Spot], values: list[int], then: Redeal) -> Redeal:
    def redeal(state: BaseState, rules: Any, seat: int, stream: Stream) -> None:
        for spot in spots:
            if unseen_places(state, spot, seat):
                put_number(state, spot.values, spot.width, values[stream.below(len(values))])
        then(state, rules, seat, stream)

    return redeal


def unseen_places(state: BaseState, spot: Spot, seat: int) -> int:
    """How many of a spot's places the declarations hide from a seat."""
    is_seen = (spot.is_shown_to_owner and spot.owner == seat) or (spot.viewer >= 0 and peek(state, spot.viewer) == seat)
    if is_seen or spot.owner >= state.players:
        return 0
    return peek(state, spot.length) if spot.length >= 0 else 1


def is_unknown(state: BaseState, spot: Spot, index: int, seat: int) -> bool:
    """A single field with a negative number holds no card."""
    if spot.length < 0:
        return number_at(state, spot.values, spot.width) >= 0
    return spot.seen < 0 or number_at(state, spot.seen + 2 * index, 2) >> seat & 1 == 0


def put_in_order(cards: Array[int], count: int) -> None:
    """So that nothing of where the cards really lay is left."""
    bits = 0
    for index in range(count):
        bits |= cards[index]
    if count > FEW_CARDS and 0 <= bits < FEW_VALUES - 1:
        places = zeros(FEW_VALUES)
        for index in range(count):
            places[cards[index] + 1] += 1
        for index in range(count):
            cards[index] = 0
        for card in range(bits):  # mark where each next value begins, then add the marks up
            places[card + 1] += places[card]
            if places[card + 1] < count:
                cards[places[card + 1]] += 1
        for index in range(1, count):
            cards[index] += cards[index - 1]
        return
    for start in range(1, count):
        card, place = cards[start], start
        while place > 0 and cards[place - 1] > card:
            cards[place] = cards[place - 1]
            place -= 1
        cards[place] = card


def number_at(state: Record, offset: int, width: int) -> int:
    """The signed, little-endian number of `width` bytes at an offset."""
    cell: Any = zeros(1)
    if width == 2:  # a card's: a constant width is one load
        copy_bytes(cell, part(state, offset, Record), 2)
    else:
        copy_bytes(cell, part(state, offset, Record), width)
    number: int = cell[0]
    bits = 8 * width
    if bits < 64 and number >> (bits - 1):
        return number - (1 << bits)
    return number


def put_number(state: BaseState, offset: int, width: int, number: int) -> None:
    cell: Any = zeros(1)
    cell[0] = number
    if width == 2:
        copy_bytes(part(state, offset, Record), cell, 2)
    else:
        copy_bytes(part(state, offset, Record), cell, width)
