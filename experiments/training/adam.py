"""AdamW: Adam (Kingma and Ba 2015) with decoupled weight decay (Loshchilov and Hutter 2019), as gradient ascent.

It departs from the papers in these ways:

- Its parameters are the coefficients of basis functions (see `coarse_coding`). They are never stored: a
  coefficient's step is multiplied by the basis matrix, and added straight to the rows of weights.
- A coefficient is a row of 64 weights, and has one second moment for them all, as in Adam-mini (Zhang et al. 2024).
- The updates pass through `preconditioning` before they are applied.
- It has no bias correction. The learning rate warms up, and the second moment starts as a plain mean.
- A batch's gradient is a sum, not a mean, and epsilon is large.

Gradients are summed in fixed point, so that it makes no difference which thread played which game.

Kingma and Ba, "Adam: A Method for Stochastic Optimization", arXiv:1412.6980.
Loshchilov and Hutter, "Decoupled Weight Decay Regularization", arXiv:1711.05101.
Zhang et al., "Adam-mini: Use Fewer Learning Rates To Gain More", arXiv:2406.16793.
"""

import itertools
import math

import numpy as np

from evenhand.experiments.training.coarse_coding import MAX_COEFFICIENTS, MAX_ENTRIES, Basis
from evenhand.experiments.training.hyperparameters import ADAM_BETA1, ADAM_EPSILON, WEIGHT_DECAY
from evenhand.experiments.training.preconditioning import Preconditioner, prepare
from evenhand.simcore.records.fields import Int64, size
from evenhand.simcore.records.primitives import aligned, record_at
from evenhand.simcore.records.record import Array, Record
from evenhand.simcore.records.vectors import Lanes, Sums, filled, load, pour, store, total
from evenhand.strategies.learned.records import HIDDEN_UNITS, MAX_ROWS, Weights

MAX_THREADS = 16
GRADIENT_SCALE = 2.0**18  # A gradient of 1 is this in fixed point.
TINY = 1e-9  # Adding this keeps the moments and weights clear of subnormal floats, which are slow.


class Gradient(Record):
    """This is one thread's sum of the gradients for each row of weights, in fixed point."""

    gap: Array[Sums] = size(7)  # A row at the same place in its page as the weights' would stall the processor.
    rows: Array[Sums] = size(MAX_ROWS)


class AdamState(Record):
    """This holds the moments of each coefficient, and the basis matrix of coefficients by rows of weights.

    The matrix is in compressed sparse row (CSR) form, with SciPy's names for its three arrays.
    """

    first_moment: Array[Lanes] = size(MAX_COEFFICIENTS)
    preconditioner: Preconditioner
    update_of: Array[int] = size(MAX_COEFFICIENTS)  # Where the preconditioner has each coefficient's update.
    second_moment: Array[float] = size(MAX_COEFFICIENTS)
    basis_indptr: Array[int] = size(MAX_COEFFICIENTS + 1)
    basis_indices: Array[int] = size(MAX_ENTRIES)
    basis_data: Array[float] = size(MAX_ENTRIES)
    rows_in_use: Array[int] = size(MAX_ROWS)
    threads: int
    gradients: Array[Int64] = size(MAX_THREADS)  # The address of each thread's `Gradient`.


class Shard(Record):
    """A shard is the rows in use and the coefficients that one thread updates. No entry of the basis leaves one."""

    first_row: int
    end_row: int
    first_coefficient: int
    end_coefficient: int


def sharded_adam(basis: Basis, threads: int) -> tuple[AdamState, list[Shard]]:
    """Return a fresh optimizer, and a shard for each thread, with about equally many coefficients."""
    adam = aligned(AdamState)
    adam.threads = threads
    prepare(adam.preconditioner, basis)
    rows = np.unique(basis.row)
    coefficients = basis.ends[-1, 1]
    starts = np.searchsorted(basis.coefficient, np.arange(coefficients + 1))
    arrays = {"basis_indptr": starts, "basis_indices": basis.row, "basis_data": basis.value, "rows_in_use": rows}
    arrays["update_of"] = np.argsort(np.argsort(basis.layer, kind="stable"))
    for name, values in arrays.items():
        np.asarray(getattr(adam, name))[: len(values)] = values
    cuts = basis.ends[np.searchsorted(basis.ends[:, 1], np.linspace(0, coefficients, threads + 1))]
    shards = [Shard() for _ in range(threads)]
    for shard, (first, end) in zip(shards, itertools.pairwise(cuts)):
        shard.first_row, shard.end_row = np.searchsorted(rows, [first[0], end[0]]).tolist()
        shard.first_coefficient, shard.end_coefficient = int(first[1]), int(end[1])
    return adam, shards


def find_updates(adam: AdamState, shard: Shard, beta2: float) -> None:
    """Sum the threads' gradients for one shard, and find its updates from its moments."""
    gradient = record_at(adam.gradients[0], Gradient)
    for thread in range(1, adam.threads):
        other = record_at(adam.gradients[thread], Gradient)
        for index in range(shard.first_row, shard.end_row):
            pour(other.rows[adam.rows_in_use[index]], gradient.rows[adam.rows_in_use[index]])
    for coefficient in range(shard.first_coefficient, shard.end_coefficient):
        grad = filled(0.0)
        for entry in range(adam.basis_indptr[coefficient], adam.basis_indptr[coefficient + 1]):
            grad += load(gradient.rows[adam.basis_indices[entry]]) * adam.basis_data[entry]
        grad = grad * (1 / GRADIENT_SCALE) + TINY
        square = total(grad * grad) / HIDDEN_UNITS
        first_moment = (load(adam.first_moment[coefficient]) - grad) * ADAM_BETA1 + grad
        second_moment = (adam.second_moment[coefficient] - square) * beta2 + square
        store(adam.first_moment[coefficient], first_moment)
        adam.second_moment[coefficient] = second_moment
        store(
            adam.preconditioner.updates[adam.update_of[coefficient]],
            first_moment * (1 / (math.sqrt(second_moment) + ADAM_EPSILON)),
        )


def apply_updates(adam: AdamState, shard: Shard, weights: Weights, learning_rate: float) -> None:
    """Add one shard's updates to its weights, and zero its gradients."""
    gradient = record_at(adam.gradients[0], Gradient)
    for coefficient in range(shard.first_coefficient, shard.end_coefficient):
        step = load(adam.preconditioner.updates[adam.update_of[coefficient]]) * learning_rate
        for entry in range(adam.basis_indptr[coefficient], adam.basis_indptr[coefficient + 1]):
            row_weights = weights.rows[adam.basis_indices[entry]]
            store(row_weights, load(row_weights) + step * adam.basis_data[entry])
    for index in range(shard.first_row, shard.end_row):
        row = adam.rows_in_use[index]
        gradient.rows[row].lane.fill(0)
        store(weights.rows[row], load(weights.rows[row]) * (1 - WEIGHT_DECAY * learning_rate) + TINY)
