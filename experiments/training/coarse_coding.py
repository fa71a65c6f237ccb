"""Graded features (Sutton and Barto 2018, section 9.5.5), so that what is learned of a value carries to those near it.

A bucket's row of weights is a sum of basis functions of the bucket, each times its coefficient: a one-hot of its own,
a linear ramp across the values, and overlapping triangles of two widths. A set of bits has a function for each bit.
The receptive fields are graded, like the radial basis functions of that section, where those of coarse coding proper
are binary. There are no offset tilings, so this is not tile coding.

Only the optimizer sees the coefficients. The policy reads one summed row for each value, so play costs nothing more.

Sutton and Barto, "Reinforcement Learning: An Introduction", second edition.
"""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.experiments.training.descriptors import Descriptors
from evenhand.experiments.training.hyperparameters import MAX_ONE_HOT, OWN_SCALE, RAMP_CLIP, TENT_WIDTHS
from evenhand.strategies.learned.network import Feature, with_rows
from evenhand.strategies.learned.records import FIXED_ROWS, MAX_ROWS, SECOND_LAYER

MAX_COEFFICIENTS = 2 * MAX_ROWS
MAX_ENTRIES = 16 * MAX_ROWS
# The layers: what is observed, the second hidden layer, what describes moves, and the few rows that stand alone.
OBSERVED, HIDDEN, OF_MOVES, LOOSE = range(4)


@dataclass(frozen=True)
class Basis:
    """A basis is a sparse matrix of coefficients by rows of weights, in coordinate form, sorted by coefficient."""

    coefficient: NDArray[np.int64]
    row: NDArray[np.int64]
    value: NDArray[np.float64]
    layer: NDArray[np.int64]  # Each coefficient's.
    ends: NDArray[np.int64]  # The row and the coefficient at which each feature ends. No entry crosses one.


def basis_of(features: Sequence[Feature], has_afterstates: bool, descriptors: Descriptors) -> Basis:
    """Return the basis of a whole network. Afterstate rows get coefficients of their own, if it uses any."""
    fixed = np.arange(1, FIXED_ROWS)
    parts = [(fixed - 1, fixed, np.ones(len(fixed)))]
    coefficients = len(fixed)
    extra_entries = 0
    layers = [np.where(fixed >= SECOND_LAYER, HIDDEN, LOOSE)]
    ends = [(0, 0), (FIXED_ROWS, coefficients)]
    for feature, first_row in with_rows(features):
        functions = basis_functions(feature)
        described = descriptors.of(feature)
        # The plain functions of any network fit in half the room, so descriptors stop at the other half.
        if (
            len(described)
            and 2 * (extra_entries + np.count_nonzero(described)) < MAX_ENTRIES // 2
            and coefficients < MAX_ROWS
        ):
            extra_entries += int(np.count_nonzero(described))
            functions = np.concatenate([OWN_SCALE * functions, _from_reference(feature, described / _crowd(feature))])
        step = feature.rows // feature.buckets
        coefficient, bucket = functions.nonzero()
        for role in range(step if has_afterstates else 1):
            parts.append((coefficients + coefficient, first_row + step * bucket + role, functions[coefficient, bucket]))
            coefficients += len(functions)
            layers.append(np.full(len(functions), OF_MOVES if feature.of_move or role else OBSERVED))
        ends.append((first_row + feature.rows, coefficients))
    coefficient, row, value = map(np.concatenate, zip(*parts))
    return Basis(coefficient, row, value, np.concatenate(layers), np.array(ends))


@functools.lru_cache(maxsize=4096)
def basis_functions(feature: Feature) -> NDArray[np.float64]:
    """Return a matrix of functions by buckets, in which every function is 0 at the reference bucket."""
    return _from_reference(feature, np.array(list(_functions(feature)), float))


def _crowd(feature: Feature) -> float:
    """Return what a pile's functions are divided by, as a long one must not drown the rest."""
    return feature.spread if feature.reference < 0 and not feature.of_move else 1


def _from_reference(feature: Feature, functions: NDArray[np.float64]) -> NDArray[np.float64]:
    if feature.reference >= 0:
        functions -= functions[:, [feature.reference]]
    return functions[functions.any(axis=1)]


def _functions(feature: Feature) -> Iterator[NDArray[np.generic]]:
    buckets = np.arange(feature.buckets)
    is_count = feature.reference < 0 and not feature.of_move  # A long pile of cards must not drown the rest.
    if feature.form != "number" or feature.of_move or is_count or feature.buckets <= MAX_ONE_HOT:
        for bucket in buckets[buckets != feature.reference]:
            yield (buckets == bucket) / (feature.spread if is_count else 1)
    if feature.form == "bits":
        for bit in range(feature.buckets.bit_length() - 1):
            yield buckets >> bit & 1
    elif feature.form == "number" and not is_count and feature.buckets > 2:
        centre = feature.reference if feature.reference >= 0 else buckets.mean()
        yield np.clip((buckets - centre) / feature.spread, -RAMP_CLIP, RAMP_CLIP)
        for width in TENT_WIDTHS:
            for top in range(0, feature.buckets + width - 1 if feature.buckets > 2 * width else 0, width):
                if feature.reference < 0 or abs(top - feature.reference) * 2 > width:
                    yield np.maximum(0, 1 - abs(buckets - top) / width)
