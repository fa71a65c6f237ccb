"""Moves that lead nowhere: those after which a seat finds itself in the same position again, in the same round.

An offer that is refused is the usual case, so the fields of an `Offer` are no part of a position. Such a loop would
cost the learner nothing, take up most of its decisions, and come between a move and its credit. So the move that
begins one has a small cost for its advantage, and the credit passes over the loop as if it were one decision.
"""

import numpy as np
from numpy.typing import NDArray

from evenhand.simcore.kernel.viewing import Viewer
from evenhand.simcore.kit.offers import Offer
from evenhand.simcore.kit.state import MAX_PLAYERS
from evenhand.simcore.records.fields import Int64, size
from evenhand.simcore.records.primitives import mix
from evenhand.simcore.records.record import Array, Record
from evenhand.strategies.learned.network import Feature, rows_for, with_rows
from evenhand.strategies.learned.records import MAX_ROWS, Buffers, Transition
from evenhand.strategies.learned.sources import sources_for

VISITS = 256  # A position that shares its slot with a later one is forgotten.
# What became of a position: it never came again; only the terms of an offer had changed at the seat's next decision;
# or it came again after a loop.
LEFT, BARGAINED, LOOPED = range(3)


class Successor(Record):
    """This holds the estimates at a seat's next decision, or at the game's end, from which GAE works backwards."""

    value: float
    advantage: float
    potential: float
    round: int
    shaping_value: float
    shaping_advantage: float


class Visit(Record):
    """A visit is the first time that a seat was in a position, of those that the backward pass has reached."""

    position: Int64
    offer: Int64
    transition: int
    estimates: Successor


class History(Record):
    """This is a hash table of visits. Positions are hashed by adding a random key for each row (Zobrist 1970)."""

    keys: Array[int] = size(MAX_ROWS)  # Those of an offer's rows are below 0.
    visits: Array[Visit] = size(VISITS)
    following: Array[int] = size(MAX_PLAYERS)  # Each seat's next transition.
    latest: int  # The slot of the last visit that was entered.


def position_keys(features: list[Feature], viewer: Viewer) -> NDArray[np.int64]:
    """Return `History.keys` for a network."""
    fields = viewer.game.state._fields.items()
    offers = {name for name, field in fields if isinstance(field.kind, type) and issubclass(field.kind, Offer)}
    sources = sources_for(viewer, 0)
    keys = np.random.default_rng(0).integers(1, 2**30, rows_for(features))
    for feature, row in with_rows(features):
        source = sources.get(feature.name.partition(" bit ")[0])
        if feature.of_move:
            keys[row : row + feature.rows] = 0
        elif source and source.field.partition(".")[0] in offers:
            keys[row : row + feature.rows] *= -1
    return keys


def forget_visits(history: History) -> None:
    for visit in history.visits:
        visit.position = 0


def enter_visit(history: History, buffers: Buffers, transition: Transition, index: int) -> int:
    """Enter a transition's position as `history.latest`, and return what became of it.

    If it came again, that visit still has the later estimates.
    """
    position = mix(1 + transition.seat + MAX_PLAYERS * (transition.round + 2**24 * transition.game)) >> 2
    offer = 0
    for at in range(transition.first_row, transition.end_row):
        key = history.keys[buffers.indexes[at]]
        position += max(0, key)
        offer += min(0, key)
    history.latest = position & VISITS - 1
    visit = history.visits[history.latest]
    outcome = LEFT
    if visit.position == position:
        is_next = visit.transition == history.following[transition.seat]
        outcome = BARGAINED if is_next and visit.offer != offer else LOOPED
    visit.position, visit.offer, visit.transition = position, offer, index
    history.following[transition.seat] = index
    return outcome
