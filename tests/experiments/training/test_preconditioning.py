"""The preconditioner's own linear algebra, in its plain-Python form, against NumPy's."""

import numpy as np
import pytest

from evenhand.experiments.training import preconditioning
from evenhand.experiments.training.coarse_coding import OBSERVED, Basis
from evenhand.experiments.training.hyperparameters import WHITENING_DAMPING
from evenhand.simcore.records.primitives import aligned

pytestmark = pytest.mark.slow


def matrix(rows, count=64):
    return np.ndarray((count, 64), np.float32, rows._buffer, rows._at)


def test_the_whitener_is_the_inverse_root_of_the_covariance_and_keeps_an_updates_size():
    rng = np.random.default_rng(1)
    updates = rng.normal(size=(300, 64)) * np.geomspace(0.01, 3, 64) + 2 * rng.normal(size=(300, 1))
    covariance = updates.T @ updates
    state = aligned(preconditioning.Preconditioner)
    layer = state.layers[0]
    matrix(layer.covariance.rows)[:] = covariance
    preconditioning.refresh_whitener(layer, state.scratch)
    variances, directions = np.linalg.eigh(covariance)
    exact = directions * (variances / variances.mean() + WHITENING_DAMPING) ** -0.5 @ directions.T
    exact *= np.linalg.norm(updates) / np.linalg.norm(updates @ exact)
    assert matrix(layer.whitener.rows) == pytest.approx(exact, abs=0.01 * abs(exact).max())


def test_the_strongest_directions_among_the_features_are_found_and_evened_out():
    rng = np.random.default_rng(2)
    left, right = np.linalg.qr(rng.normal(size=(8, 8)))[0], np.linalg.qr(rng.normal(size=(64, 8)))[0]
    updates = left * [40, 12, 4, 2, 0.5, 0.4, 0.3, 0.2] @ right.T
    state = aligned(preconditioning.Preconditioner)
    nothing = np.zeros(0, int)
    preconditioning.prepare(state, Basis(nothing, nothing, nothing, np.full(8, OBSERVED), nothing))
    matrix(state.updates, 8)[:] = updates
    for _ in range(12):
        preconditioning.refresh_directions(state)
    preconditioning.damp_directions(state)
    exact = left * [2, 2, 2, 2, 0.5, 0.4, 0.3, 0.2] @ right.T
    exact *= np.linalg.norm(updates) / np.linalg.norm(exact)
    assert matrix(state.updates, 8) == pytest.approx(exact, abs=0.03 * abs(exact).max())
