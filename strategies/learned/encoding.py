"""Encoding an observation as sparse one-hot features, each the index of a row of weights.

A number gives the row of its bucket, and a pile gives a row for each card, as a bag of cards.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from evenhand.simcore.kernel.observation import number_at, observation_table, sees, was_shown
from evenhand.simcore.kernel.rewards import team_finder
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.state import MAX_PLAYERS, BaseState
from evenhand.simcore.records.primitives import STATE, copy_bytes, number_from, part, read_only
from evenhand.simcore.records.record import Array, Record
from evenhand.strategies.learned.records import (
    BOTTOM_CARD,
    MAX_ACTIVE,
    MAX_DERIVED,
    TOP_CARD,
    Bucketizer,
    FeatureMap,
    Observation,
    Slot,
    Weights,
)

# An observation's derived numbers are each seat's progress, the game's `view`, then its floats, all in fixed point.
FIXED_POINT_ONE = 256
LARGEST = 1e15
HIGHEST = 2**62 - 1  # so that no difference from the low end of a scale overflows

Derive = Callable[[Observation, Any, int], None]


class Fraction(Record):
    value: float


def float_offsets(game: Game) -> list[int]:
    table = observation_table(game.state)
    floats = [one for one in table.parts if not one.is_pile and one.kind == np.float64]
    offsets = [cell.values_at for one in floats if not one.sight.is_bookkeeping for cell in table.cells(one).values()]
    return offsets[: MAX_DERIVED - MAX_PLAYERS - len(game.view)]


def to_fixed_point(value: float) -> int:
    return int(min(LARGEST, max(-LARGEST, value * FIXED_POINT_ONE)))


def derive_for(game: Game) -> Derive:
    """Return a function that fills in an observation's derived numbers."""
    progress = game.progress
    first_float = MAX_PLAYERS + len(game.view)
    floats = np.array([*float_offsets(game), 0], np.int64)
    count = len(float_offsets(game))

    def derive(observation: Observation, rules: Any, seat: int) -> None:
        copy = read_only(observation.copy, STATE)
        for other in range(copy.players):
            observation.derived[other] = to_fixed_point(float(number_from(progress, progress(copy, rules, other))))
        for index in range(count):
            fraction = part(observation, 8 * MAX_DERIVED, Fraction)
            copy_bytes(fraction, part(observation.copy, int(floats[index]), Record), 8)
            observation.derived[first_float + index] = to_fixed_point(fraction.value)

    whole: Derive = derive
    for place, function in enumerate(game.view.values(), MAX_PLAYERS):
        whole = _also(whole, function, place)
    return whole


def _also(before: Derive, function: Callable[[Any, Any, int], float], place: int) -> Derive:
    def derive(observation: Observation, rules: Any, seat: int) -> None:
        before(observation, rules, seat)
        value = number_from(function, function(read_only(observation.copy, STATE), rules, seat))
        observation.derived[place] = to_fixed_point(float(value))

    return derive


def standing_finder(game: Game) -> Callable[[BaseState, Any, Array[int], int, bool], tuple[float, float]]:
    team_of = team_finder(game)

    def standing_of(
        state: BaseState, rules: Any, progress: Array[int], seat: int, cooperative: bool
    ) -> tuple[float, float]:
        """Return the mean progress of the seat's team, and that of its rivals."""
        team = team_of(state, rules, seat)
        ours = 0
        theirs = 0
        partners = 0
        for other in range(state.players):
            if cooperative or team_of(state, rules, other) == team:
                ours += progress[other]
                partners += 1
            else:
                theirs += progress[other]
        return ours / partners / FIXED_POINT_ONE, theirs / max(1, state.players - partners) / FIXED_POINT_ONE

    return standing_of


def relate(weights: Weights, feature_map: FeatureMap, observation: Observation) -> None:
    """Fill in an observation's related numbers. Each is -1 where a field that should hold a place doesn't."""
    for index in range(feature_map.relation_count):
        relation = feature_map.relations[index]
        place = number_at(observation, relation.place_at, 4)
        value = -1
        if 0 <= place < weights.places:
            if relation.step:
                value = number_at(observation, relation.other_at + relation.step * place, 8) & relation.mask
            else:
                other = number_at(observation, relation.other_at, 4)
                value = weights.distances[place][other] if 0 <= other < weights.places else -1
        observation.related[index] = value


def row_for(weights: Weights, bucketizer: Bucketizer, value: int) -> int:
    bucket = (max(min(value, HIGHEST), bucketizer.low) - bucketizer.low) >> bucketizer.shift
    return weights.row_of[bucketizer.buckets_at + min(bucket, bucketizer.last)]


def encode_observation(
    weights: Weights, feature_map: FeatureMap, observation: Observation, seat: int, rows: Array[int], start: int
) -> int:
    """Write the active rows from `start`, and return where they end. A reference bucket has no row."""
    end = start
    for index in range(feature_map.numbers):
        row = rows[end] = number_row(weights, feature_map.slots[index], observation)
        end += row != 0
    for index in range(feature_map.numbers, feature_map.count):
        end = encode_pile(weights, feature_map.slots[index], observation, seat, rows, end, start + MAX_ACTIVE)
    return end


def number_row(weights: Weights, slot: Slot, observation: Observation) -> int:
    return row_for(weights, slot, (number_at(observation, slot.at, 8) & slot.mask ^ slot.sign) - slot.sign)


def encode_pile(
    weights: Weights, slot: Slot, observation: Observation, seat: int, rows: Array[int], end: int, limit: int
) -> int:
    """Write the rows of a pile's cards from `end`, stopping at `limit`, and return where they now end."""
    length = number_at(observation, slot.at, 4)
    is_seen = slot.seen_at == 0 or sees(observation, 0, slot.seen_by_at, seat)
    first = max(0, length - 1) if slot.which == TOP_CARD else 0
    last = min(length, 1 if slot.which == BOTTOM_CARD else limit - end + first)
    for place in range(first, last if end < limit else 0):
        row = rows[end] = row_for(weights, slot, number_at(observation, slot.cards_at + 2 * place, 2))
        if is_seen or was_shown(observation, slot.seen_at, place, seat):
            end += row != 0
    return end
