"""The forward pass of the network that `policy` describes: from rows of weights to each move's probability."""

from evenhand.simcore.kit.moves import kind_of
from evenhand.simcore.records.vectors import Vector, filled, load, store, total, where_positive
from evenhand.strategies.learned.records import (
    BIAS,
    HIDDEN_UNITS,
    SECOND_BIAS,
    SECOND_LAYER,
    Action,
    Buffers,
    Transition,
    Weights,
)


def forward_torso(weights: Weights, buffers: Buffers, transition: Transition) -> None:
    """Compute the torso's activations from a transition's rows."""
    first = load(weights.rows[BIAS]) + embedding_sum(weights, buffers, transition.first_row, transition.end_row)
    store(buffers.preactivation, first)
    activate(weights, buffers, transition, first)


def activate(weights: Weights, buffers: Buffers, transition: Transition, first: Vector) -> None:
    """Compute both layers' activations from the first one's sums."""
    store(transition.first, where_positive(first, first))
    second = load(weights.rows[SECOND_BIAS])
    for index in range(list_active_units(buffers, transition)):
        unit = buffers.active_units[index]
        second += load(weights.rows[SECOND_LAYER + unit]) * transition.first.lane[unit]
    store(transition.second, where_positive(second, second))


def forward_actions(weights: Weights, buffers: Buffers, transition: Transition, advised: int) -> None:
    """Compute each legal move's logit and probability."""
    hidden = torso_output(transition)
    max_logit = -1e300
    for index in range(transition.first_action, transition.end_action):
        action = buffers.actions[index]
        action.logit = total(hidden * action_embedding(weights, buffers, action))
        max_logit = max(max_logit, action.logit)
    prior_odds = weights.prior_weight * (transition.end_action - transition.first_action)
    likeliest = total_probability = 0.0
    for index in range(transition.first_action, transition.end_action):
        action = buffers.actions[index]
        action.probability = exp_negative(max_logit - action.logit)
        action.probability *= prior_odds if index == advised else 1.0
        likeliest = max(likeliest, action.probability)
    for index in range(transition.first_action, transition.end_action):
        action = buffers.actions[index]
        share = action.probability / likeliest
        for _ in range(weights.squarings):
            share *= share
        action.probability = share if share >= weights.min_p else 0.0
        total_probability += action.probability
    for index in range(transition.first_action, transition.end_action):
        action = buffers.actions[index]
        action.probability /= total_probability
        action.imitation = 0.0


def embedding_sum(weights: Weights, buffers: Buffers, start: int, end: int) -> Vector:
    found = filled(0.0)
    for index in range(start, end):
        found += load(weights.rows[buffers.indexes[index]])
    return found


def action_embedding(weights: Weights, buffers: Buffers, action: Action) -> Vector:
    found = embedding_sum(weights, buffers, action.added_start, action.removed_start)
    for index in range(action.removed_start, action.removed_end):
        found -= load(weights.rows[buffers.indexes[index]])
    kind = weights.kinds[kind_of(action.move)]
    if kind.value_gain_row:
        found += load(weights.rows[kind.value_gain_row]) * action.value_gain
        found += load(weights.rows[kind.lead_gain_row]) * action.lead_gain
    return found


def torso_output(transition: Transition) -> Vector:
    """Return the sum of both layers' activations, which is the skip connection."""
    return load(transition.first) + load(transition.second)


def list_active_units(buffers: Buffers, transition: Transition) -> int:
    """List the first layer's units that aren't 0 in `buffers.active_units`, and return how many there are."""
    count = 0
    for unit in range(HIDDEN_UNITS):
        buffers.active_units[count] = unit
        count += transition.first.lane[unit] > 0
    return count


def exp_negative(gap: float) -> float:
    """Return about exp(-gap). The library's function would differ between machines in its last bit."""
    step = min(40.0, gap) / 64
    found = 1 - step * (1 - step / 2)
    for _ in range(6):
        found *= found
    return found


def sample_action(buffers: Buffers, transition: Transition, share: float) -> int:
    """Return the action at which the cumulative probability passes `share`, a uniform number from 0 to 1."""
    chosen = transition.first_action
    for index in range(transition.first_action, transition.end_action):
        probability = buffers.actions[index].probability
        chosen = index if (share >= 0) & (probability > 0) else chosen
        share -= probability
    return chosen
