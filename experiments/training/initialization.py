"""The weights that a run starts from: random ones, or an earlier player's, widened for what is new."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evenhand.experiments.training.calibration import Calibration
from evenhand.experiments.training.coarse_coding import basis_functions
from evenhand.experiments.training.hyperparameters import INITIAL_BIAS, INITIAL_STD, MAX_NUMBER_BUCKETS
from evenhand.strategies.learned.network import Feature, Network, Sampling, rows_for, with_rows
from evenhand.strategies.learned.records import (
    BIAS,
    FIXED_ROWS,
    HIDDEN_UNITS,
    MAX_AFTERSTATES,
    MAX_ROWS,
    MAX_SLOTS,
    SECOND_LAYER,
)


def initial_network(calibration: Calibration, seed: int) -> Network:
    """Return a random torso with zero heads. Every logit is then 0, so the first policy is the prior."""
    rng = np.random.default_rng(seed)
    weights = np.zeros((rows_for(calibration.features), HIDDEN_UNITS), np.float32)
    weights[BIAS] = INITIAL_BIAS
    weights[SECOND_LAYER:FIXED_ROWS] = rng.normal(0, HIDDEN_UNITS**-0.5, (HIDDEN_UNITS, HIDDEN_UNITS))
    for feature, row in with_rows(calibration.features):
        if not feature.of_move:
            functions = basis_functions(feature)
            coefficients = rng.normal(
                0, INITIAL_STD / math.sqrt(1 + 2 * calibration.active_rows), (len(functions), HIDDEN_UNITS)
            )
            weights[row : row + feature.rows : 2] = np.einsum("tp,tl->pl", functions, coefficients)
    network = Network.of(Sampling(prior_weight=0), calibration.afterstate_kinds, calibration.features, weights)
    return adapted(network.model_copy(update={"most_afterstates": MAX_AFTERSTATES}), calibration)


def adapted(network: Network, calibration: Calibration) -> Network:
    """Return a network that is ready to go on learning, in the game as it was last sampled."""
    scales = {"lead_scale": calibration.lead_scale, "cooperative": calibration.is_cooperative}
    changes = {"lookahead": network.lookahead.model_copy(update=scales), "sees_round_limit": True, "leaves_loops": True}
    return extended(network, calibration.features).model_copy(update=changes)


def extended(network: Network, wanted: Sequence[Feature]) -> Network:
    """Return a network that plays as before, and can also learn about new cards, fields and values."""
    new = {feature.name: feature for feature in wanted}
    old = network.weights
    features = []
    weights = [old[:FIXED_ROWS]]
    for feature, row in with_rows(network.features):
        wider, buckets = _widened(feature, new.pop(feature.name, feature))
        own = old[row : row + feature.rows].reshape(feature.buckets, -1)
        features.append(wider)
        weights.append(np.where(buckets[:, None] < 0, np.float32(0), own[buckets]).reshape(-1, HIDDEN_UNITS))
    features += new.values()
    weights += [np.zeros((feature.rows, HIDDEN_UNITS), np.float32) for feature in new.values()]
    if rows_for(features) > MAX_ROWS or len(features) > MAX_SLOTS:
        return network
    return network.with_weights(np.concatenate(weights), features=features)


def _widened(old: Feature, new: Feature) -> tuple[Feature, NDArray[np.int64]]:
    """Return a feature that covers both, and for each of its buckets the old bucket to copy, or -1."""
    if old.form == new.form == "word":
        words = tuple(dict.fromkeys([*old.words, *new.words]))
        buckets = np.arange(len(words))
        wider = old.model_copy(update={"words": words, "buckets": len(words)})
        return wider, np.where(buckets < old.buckets, buckets, -1)
    if not old.form == new.form == "number":
        return old, np.arange(old.buckets)
    first = max(-MAX_NUMBER_BUCKETS, min(0, new.low - old.low >> old.shift))
    last = min(old.buckets + MAX_NUMBER_BUCKETS, new.low + (new.buckets - 1 << new.shift) - old.low >> old.shift)
    buckets = np.arange(first, max(last + 1, old.buckets))
    reference = old.reference - first if old.reference >= 0 else -1
    changes = {"low": old.low + (first << old.shift), "buckets": len(buckets), "reference": reference}
    return old.model_copy(update=changes), buckets.clip(0, old.buckets - 1)
