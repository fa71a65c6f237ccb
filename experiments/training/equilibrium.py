"""A symmetric Nash equilibrium of a matrix game, by regret matching+ (Tammelin 2014) with quadratic averaging.

It is exact in the limit where the game is zero-sum. Elsewhere there may be several equilibria, and it finds the one
that an even start leads to.

Tammelin, "Solving Large Imperfect Information Games Using CFR+", arXiv:1407.5042.
"""

import numpy as np
from numpy.typing import NDArray

ITERATIONS = 1500
LEAST_SHARE = 0.03  # A smaller share is taken for what is left of the first iterations.


def equilibrium(gains: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return each strategy's share. `gains[i, j]` is what one player gains by playing i at a table of j."""
    regrets = np.zeros(len(gains))
    shares = np.full(len(gains), 1 / len(gains))
    total = np.zeros(len(gains))
    for iteration in range(1, ITERATIONS + 1):
        values = (gains * shares).sum(axis=1)
        latest = values - (shares * values).sum()
        regrets = np.maximum(0, regrets + latest)
        predicted = np.maximum(0, regrets + latest)  # Optimism (Farina et al. 2021) keeps a cycle from circling.
        if predicted.sum() > 0:
            shares = predicted / predicted.sum()
        total += iteration**2 * shares
    total[total < LEAST_SHARE * total.sum()] = 0
    found: NDArray[np.float64] = total / total.sum()
    return found
