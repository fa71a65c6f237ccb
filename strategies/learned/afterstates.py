"""Describing a move by its afterstate (Sutton and Barto 2018, section 6.8): the position just after it is made.

The move is made on the seat's determinization. The features that it adds and removes join its embedding. The critics
also value the afterstate, which is a search of one ply, and the policy learns how far to trust them for each kind of
move. The first layer is updated by the features that changed, as in NNUE (Nasu 2018).

Nasu, "Efficiently Updatable Neural-Network-based Evaluation Functions for Computer Shogi".
Sutton and Barto, "Reinforcement Learning: An Introduction", second edition.
"""

from collections.abc import Callable
from typing import Any

from evenhand.simcore.kernel.observation import number_at
from evenhand.simcore.kernel.stepping import UNLIMITED, advancer
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.moves import kind_of
from evenhand.simcore.kit.state import CAPPED
from evenhand.simcore.records.primitives import copy_bytes
from evenhand.simcore.records.vectors import load, total
from evenhand.strategies.learned.encoding import derive_for, encode_pile, number_row, relate, standing_finder
from evenhand.strategies.learned.forward import activate, torso_output
from evenhand.strategies.learned.records import (
    AFTERSTATE_OFFSET,
    AGAIN,
    ENDS,
    MAX_ACTIVE,
    SHAPING_VALUE,
    SPAN,
    VALUE,
    WINS,
    Action,
    Buffers,
    Observation,
    Slot,
    Transition,
    Weights,
)

GAIN_SCALE = 16.0  # A gain in value is multiplied by this, as a few points of it should already decide a choice.
MAX_GAIN = 6.0


def afterstate_encoder(game: Game) -> Callable[[Weights, Buffers, Any, Transition, Action, int], None]:
    advance = advancer(game)
    derive = derive_for(game)
    standing_of = standing_finder(game)
    state_size = game.state._dtype.itemsize

    def encode_afterstate(
        weights: Weights, buffers: Buffers, rules: Any, transition: Transition, action: Action, max_rounds: int
    ) -> None:
        """Make the move on a copy, and describe what it changes."""
        current, afterstate = buffers.current, buffers.afterstate
        copy = afterstate.copy
        seat = current.copy.seat
        copy_bytes(copy, current.copy, state_size)
        at = action.afterstate_start
        if not advance(copy, rules, action.move, max_rounds if weights.sees_round_limit else UNLIMITED):
            buffers.indexes[at] = ENDS
            buffers.indexes[at + 1] = WINS
            has_won = copy.ending != CAPPED and copy.winners >> seat & 1 == 1
            action.removed_start = action.removed_end = at + 1 + has_won
            return
        buffers.indexes[at] = AGAIN
        at += copy.seat == seat
        derive(afterstate, rules, seat)
        relate(weights, weights.feature_maps[seat], afterstate)
        encode_changes(weights, buffers, seat, action, at)
        if weights.kinds[kind_of(action.move)].value_gain_row:
            own, rivals = standing_of(current.copy, rules, current.derived, seat, weights.cooperative)
            new_own, new_rivals = standing_of(copy, rules, afterstate.derived, seat, weights.cooperative)
            lead_gain = (new_own - own - weights.rivalry * (new_rivals - rivals)) / weights.lead_scale
            look_ahead(weights, buffers, transition, action, at, lead_gain)

    return encode_afterstate


def encode_changes(weights: Weights, buffers: Buffers, seat: int, action: Action, at: int) -> None:
    """Write the rows that the afterstate has gained from `at`, and then those that it has lost."""
    feature_map = weights.feature_maps[seat]
    before, after = buffers.current, buffers.afterstate
    old_rows, new_rows, counts = buffers.old_rows, buffers.new_rows, buffers.row_counts
    old = new = 0
    for number in range(feature_map.span_count):
        span = feature_map.spans[number]
        if differ(before, after, span.at, SPAN):
            for index in range(span.first_slot, span.end_slot):
                was = old_rows[old] = number_row(weights, feature_map.slots[index], before)
                now = new_rows[new] = number_row(weights, feature_map.slots[index], after)
                old += (was != now) & (was != 0)
                new += (was != now) & (now != 0)
    for index in range(feature_map.numbers, feature_map.count):
        slot = feature_map.slots[index]
        if pile_may_differ(slot, before, after):
            old = encode_pile(weights, slot, before, seat, old_rows, old, MAX_ACTIVE)
            new = encode_pile(weights, slot, after, seat, new_rows, new, MAX_ACTIVE)

    for index in range(old):
        counts[old_rows[index]] += 1
    for index in range(new):
        row = new_rows[index]
        is_new = counts[row] == 0
        buffers.indexes[at] = row + AFTERSTATE_OFFSET
        at += is_new
        counts[row] = counts[row] - 1 + is_new
    action.removed_start = at
    for index in range(old):
        row = old_rows[index]
        is_gone = counts[row] > 0
        buffers.indexes[at] = row + AFTERSTATE_OFFSET
        at += is_gone
        counts[row] -= is_gone
    action.removed_end = at


def differ(one: Observation, other: Observation, at: int, size: int) -> bool:
    """Compare some bytes from an offset, rounded up to whole words of eight."""
    bits = 0
    for offset in range(0, size, 8):
        bits |= number_at(one, at + offset, 8) ^ number_at(other, at + offset, 8)
    return bits != 0


def pile_may_differ(slot: Slot, one: Observation, other: Observation) -> bool:
    length = number_at(one, slot.at, 4)
    return slot.seen_at != 0 or length != number_at(other, slot.at, 4) or differ(one, other, slot.cards_at, 2 * length)


def look_ahead(
    weights: Weights, buffers: Buffers, transition: Transition, action: Action, start: int, lead_gain: float
) -> None:
    """Value the afterstate, whose changed rows begin at `start`, against the position before the move."""
    first = load(buffers.preactivation)
    for index in range(start, action.removed_start):
        first += load(weights.rows[buffers.indexes[index] - AFTERSTATE_OFFSET])
    for index in range(action.removed_start, action.removed_end):
        first -= load(weights.rows[buffers.indexes[index] - AFTERSTATE_OFFSET])
    activate(weights, buffers, buffers.imagined, first)
    change = torso_output(buffers.imagined) - torso_output(transition)
    action.value_gain = as_feature(total(change * load(weights.rows[VALUE])))
    action.lead_gain = as_feature(total(change * load(weights.rows[SHAPING_VALUE])) + lead_gain)


def as_feature(gain: float) -> float:
    return max(-MAX_GAIN, min(MAX_GAIN, GAIN_SCALE * gain))
