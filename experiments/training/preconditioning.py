"""Whitening the optimizer's updates on both sides of each matrix of weights, as in Shampoo (Gupta et al. 2018).

Hidden units rise and fall together, and so do most features as a game goes on. A plain update is therefore nearly all
in a few directions, and whatever else there is to learn comes slowly. Here each layer's update, a matrix of
coefficients by hidden units, is multiplied by the inverse root of its recent covariance:

- On the side of the hidden units that root is whole, from the Newton-Schulz iteration as in Muon (Jordan et al. 2024).
- On the side of the observation's features, which are thousands, only the strongest directions are damped. Subspace
  iteration keeps track of them.

Both keep the update's size, and are computed afresh every few steps. No library's linear algebra is used, as its last
bits differ between processors, and a seed would then learn another player on another machine.

Gupta, Koren and Singer, "Shampoo: Preconditioned Stochastic Tensor Optimization", arXiv:1802.09568.
Jordan et al., "Muon: An Optimizer for Hidden Layers in Neural Networks".
"""

import math

import numpy as np

from evenhand.experiments.training.coarse_coding import LOOSE, MAX_COEFFICIENTS, OBSERVED, Basis
from evenhand.experiments.training.hyperparameters import (
    COVARIANCE_DECAY,
    DAMPED_DIRECTIONS,
    MOST_DAMPING,
    REFRESH_STEPS,
    WHITENING_DAMPING,
)
from evenhand.simcore.records.fields import size
from evenhand.simcore.records.record import Array, Record
from evenhand.simcore.records.vectors import Lanes, Vector, filled, load, store, total
from evenhand.strategies.learned.records import HIDDEN_UNITS

NEWTON_STEPS = 15  # These are enough for the smallest variance that the damping allows.
SLIGHT = 1e-3  # Each direction keeps this much of itself, so that none is lost while the updates are 0.
TINY = 1e-12


class Square(Record):
    rows: Array[Lanes] = size(HIDDEN_UNITS)


class Layer(Record):
    covariance: Square
    whitener: Square


class Preconditioner(Record):
    updates: Array[Lanes] = size(MAX_COEFFICIENTS)  # The optimizer writes and reads them. They are sorted by layer.
    directions: Array[Lanes] = size(MAX_COEFFICIENTS)  # A row for each observed coefficient, and a lane for each one.
    variances: Lanes  # Those along the directions.
    projections: Square  # The updates' components along the directions.
    scratch: Array[Square] = size(3)
    layers: Array[Layer] = size(LOOSE)
    starts: Array[int] = size(LOOSE + 1)  # Each layer's first update.
    direction_count: int
    steps: int


def prepare(preconditioner: Preconditioner, basis: Basis) -> None:
    """Lay out a fresh preconditioner for a basis, with directions drawn at random."""
    starts = np.searchsorted(np.sort(basis.layer), range(LOOSE + 1))
    np.asarray(preconditioner.starts)[:] = starts
    observed = int(starts[OBSERVED + 1])
    count = preconditioner.direction_count = min(DAMPED_DIRECTIONS, observed // 2)
    directions = np.ndarray((observed, HIDDEN_UNITS), np.float32, preconditioner._buffer, preconditioner.directions._at)
    directions[:, :count] = (np.random.default_rng(0).random((observed, count)) - 0.5) / math.sqrt(max(1, observed))


def precondition(preconditioner: Preconditioner) -> None:
    """Rewrite the updates in place."""
    is_due = preconditioner.steps % REFRESH_STEPS == 0 or preconditioner.steps < REFRESH_STEPS
    preconditioner.steps += 1
    if is_due:
        refresh_directions(preconditioner)
    damp_directions(preconditioner)
    for number in range(LOOSE):
        layer = preconditioner.layers[number]
        first, end = preconditioner.starts[number], preconditioner.starts[number + 1]
        if is_due:
            scale(layer.covariance, COVARIANCE_DECAY)
            for index in range(first, end):
                update = preconditioner.updates[index]
                add_outer(layer.covariance, update, load(update), HIDDEN_UNITS)
            refresh_whitener(layer, preconditioner.scratch)
        for index in range(first, end):
            update = preconditioner.updates[index]
            store(update, times(update, layer.whitener, HIDDEN_UNITS))


def project(preconditioner: Preconditioner) -> None:
    scale(preconditioner.projections, 0.0)
    for index in range(preconditioner.starts[OBSERVED + 1]):
        update = load(preconditioner.updates[index])
        add_outer(preconditioner.projections, preconditioner.directions[index], update, preconditioner.direction_count)


def refresh_directions(preconditioner: Preconditioner) -> None:
    """Take one step of subspace iteration, and orthonormalise its result by modified Gram-Schmidt."""
    directions, variances = preconditioner.directions, preconditioner.variances
    observed = preconditioner.starts[OBSERVED + 1]
    project(preconditioner)
    transposed = preconditioner.scratch[0]
    for row in range(HIDDEN_UNITS):
        for column in range(HIDDEN_UNITS):
            transposed.rows[row].lane[column] = preconditioner.projections.rows[column].lane[row]
    kept = load(variances) * COVARIANCE_DECAY + SLIGHT
    for index in range(observed):
        image = times(preconditioner.updates[index], transposed, HIDDEN_UNITS)
        store(directions[index], image + load(directions[index]) * kept)

    factors = preconditioner.scratch[0].rows[0]
    for direction in range(preconditioner.direction_count):
        products = filled(0.0)
        for index in range(observed):
            products += load(directions[index]) * directions[index].lane[direction]
        store(factors, products)
        square = factors.lane[direction] + TINY
        variances.lane[direction] = math.sqrt(square)
        for other in range(HIDDEN_UNITS):
            factors.lane[other] = factors.lane[other] / square if other > direction else 0.0
        for index in range(observed):
            entries = directions[index]
            length = entries.lane[direction]
            store(entries, load(entries) - load(factors) * length)
            entries.lane[direction] = length / math.sqrt(square)


def damp_directions(preconditioner: Preconditioner) -> None:
    """Shrink the observed updates along each direction, until it varies as the weakest of them does."""
    count, projections = preconditioner.direction_count, preconditioner.projections
    observed = preconditioner.starts[OBSERVED + 1]
    project(preconditioner)
    weakest = 1e300
    for direction in range(count):
        weakest = min(weakest, preconditioner.variances.lane[direction])
    for direction in range(count):
        left = max(1 / MOST_DAMPING, math.sqrt(weakest / preconditioner.variances.lane[direction]))
        store(projections.rows[direction], load(projections.rows[direction]) * (1 - left))
    before = after = filled(TINY)
    for index in range(observed):
        update = load(preconditioner.updates[index])
        damped = update - times(preconditioner.directions[index], projections, count)
        before = before + update * update
        after = after + damped * damped
        store(preconditioner.updates[index], damped)
    stretch = math.sqrt(total(before) / total(after))
    for index in range(observed):
        store(preconditioner.updates[index], load(preconditioner.updates[index]) * stretch)


def refresh_whitener(layer: Layer, scratch: Array[Square]) -> None:
    """Find the inverse root of the damped covariance, scaled so as to keep the size of an update."""
    root, step, product, whitener = scratch[0], scratch[1], scratch[2], layer.whitener
    trace = TINY
    for unit in range(HIDDEN_UNITS):
        trace += layer.covariance.rows[unit].lane[unit]
    for unit in range(HIDDEN_UNITS):
        store(root.rows[unit], load(layer.covariance.rows[unit]) * (1 / trace))
        root.rows[unit].lane[unit] += WHITENING_DAMPING / HIDDEN_UNITS
        store(whitener.rows[unit], filled(0.0))
        whitener.rows[unit].lane[unit] = 1.0
    for _ in range(NEWTON_STEPS):
        multiply(step, whitener, root)
        scale(step, -0.5)
        for unit in range(HIDDEN_UNITS):
            step.rows[unit].lane[unit] += 1.5
        multiply(root, root, step)
        multiply(product, step, whitener)
        for unit in range(HIDDEN_UNITS):
            store(whitener.rows[unit], load(product.rows[unit]))
    multiply(product, layer.covariance, whitener)
    whitened = TINY * HIDDEN_UNITS / WHITENING_DAMPING
    for unit in range(HIDDEN_UNITS):
        whitened += total(load(product.rows[unit]) * load(whitener.rows[unit]))
    scale(whitener, math.sqrt(trace / whitened))


def times(row: Lanes, matrix: Square, count: int) -> Vector:
    """Multiply the first lanes of a row by the first rows of a matrix."""
    found = filled(0.0)
    for index in range(count):
        found += load(matrix.rows[index]) * row.lane[index]
    return found


def multiply(product: Square, left: Square, right: Square) -> None:
    """Multiply two matrices. The product may take the place of the left one."""
    for index in range(HIDDEN_UNITS):
        store(product.rows[index], times(left.rows[index], right, HIDDEN_UNITS))


def add_outer(matrix: Square, left: Lanes, right: Vector, count: int) -> None:
    """Add an outer product to the first rows of a matrix."""
    for index in range(count):
        store(matrix.rows[index], load(matrix.rows[index]) + right * left.lane[index])


def scale(matrix: Square, factor: float) -> None:
    for row in matrix.rows:
        store(row, load(row) * factor)
