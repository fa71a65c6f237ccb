"""Numbers that relate the places of a board: how far one is from another, and what an array says of one.

Where tiles are shuffled, a place's own number says nothing. What matters is how far the pawn is from the camp, and
whether the camp is flooded. A relation is known by its name, such as `land at cell_of[8]` or
`steps from at[+0] to cell_of[8]`.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.simcore.kernel.viewing import Viewer
from evenhand.simcore.kit.board import Board
from evenhand.simcore.kit.views import Part
from evenhand.strategies.learned.records import MAX_PLACES
from evenhand.strategies.learned.sources import Source

FAR = 100  # The distance between places that nothing links.


@dataclass(frozen=True)
class Related:
    """A relation reads a place, with either another place or an array."""

    place: Source
    other: Source | None = None
    array: Part | None = None


def distance_name(place: str, other: str) -> str:
    return f"steps from {place} to {other}"


def entry_name(array: Part, place: str) -> str:
    return f"{array} at {place}"


def related(name: str, sources: Mapping[str, Source], viewer: Viewer) -> Related | None:
    """Return what a relation's name reads, or None if the game has no such thing."""
    if not place_count(viewer):
        return None
    if parts := re.fullmatch(r"steps from (.+) to (.+)", name):
        place, other = (sources.get(one) for one in parts.groups())
        return Related(place, other) if place and other and can_be_place(place) and can_be_place(other) else None
    array, _, holder = name.partition(" at ")
    arrays = {str(part): part for part in place_arrays(viewer)}
    if array in arrays and holder in sources and can_be_place(sources[holder]):
        return Related(sources[holder], array=arrays[array])
    return None


def place_count(viewer: Viewer) -> int:
    """Return how many places the board has, or 0 if there is none that a learner can relate."""
    board = viewer.rulebook.board
    return len(board.places) if board and len(board.places) <= MAX_PLACES else 0


def can_be_place(source: Source) -> bool:
    return source.width == 4 and not source.cards_at


def place_arrays(viewer: Viewer) -> list[Part]:
    """Return the arrays of whole numbers that have an entry for each place."""
    arrays = [one for one in viewer.parts if len(one.levels) == 1 and not one.is_pile and one.kind.kind != "f"]
    return [one for one in arrays if one.levels[0].length == place_count(viewer) and one.seat_level is None]


def entry_mask(array: Part) -> int:
    """Return the bits of an entry that are read, which are at most those of its first two bytes."""
    return 0xFF if array.kind.itemsize == 1 else 0xFFFF


def distances_on(board: Board) -> NDArray[np.int64]:
    """Return the fewest links between each two places, by the method of Floyd and Warshall."""
    count = len(board.places)
    distances = np.full((count, count), FAR, np.int64)
    for one, other in board.links:
        distances[one, other] = distances[other, one] = 1
    np.fill_diagonal(distances, 0)
    for middle in range(count):
        np.minimum(distances, distances[:, [middle]] + distances[middle], out=distances)
    return distances
