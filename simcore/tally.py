"""Exact totals over blocks. They are Python integers, so they merge in any order and never overflow."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Tally:
    blocks: int = 0
    sums: Counter[int] = field(default_factory=Counter)  # by column
    products: Counter[tuple[int, int]] = field(default_factory=Counter)  # by pair of columns
    lengths: Counter[int] = field(default_factory=Counter)  # finished games by rounds

    def __add__(self, other: "Tally") -> "Tally":
        total = Tally(self.blocks + other.blocks, self.sums.copy(), self.products.copy(), self.lengths.copy())
        total.sums.update(other.sums)  # unlike Counter's +, this keeps negative totals
        total.products.update(other.products)
        total.lengths.update(other.lengths)
        return total

    @classmethod
    def of(cls, cells: NDArray[Any], pairs: Sequence[tuple[int, int]], lengths: NDArray[np.int32]) -> "Tally":
        """Total a slice: `cells` has a row for each column and an entry for each block."""
        blocks = cells.shape[1]
        if blocks == 0:
            return cls()
        if max(int(cells.max()), -int(cells.min())) ** 2 * blocks >= 2**63:
            cells = cells.astype(object)
        products = {(column, column): total for column, total in enumerate(np.vecdot(cells, cells).tolist())}
        products |= {(top, bottom): int(cells[top] @ cells[bottom]) for top, bottom in pairs}
        histogram = np.bincount(lengths)
        (seen,) = histogram.nonzero()
        return cls(
            blocks,
            Counter(dict(enumerate(cells.sum(axis=1).tolist()))),
            Counter(products),
            Counter({rounds: games for rounds, games in zip(seen.tolist(), histogram[seen].tolist()) if rounds}),
        )
