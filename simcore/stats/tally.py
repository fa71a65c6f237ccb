"""Exact totals over blocks. They are Python integers, so they merge in any order and never overflow."""

import functools
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from evenhand.simcore.kernel.counting import Counts
from evenhand.simcore.stats.measures import GAMES, Ratio

BLOCKS = -1  # in place of a column: the count of blocks
Cross = Counter[tuple[int, int]]  # the total of a baseline's column times a candidate's, block by block


@dataclass(frozen=True)
class Tally:
    blocks: int = 0
    sums: Counter[int] = field(default_factory=Counter)  # by column
    products: Counter[tuple[int, int]] = field(default_factory=Counter)  # by pair of columns
    lengths: Counter[int] = field(default_factory=Counter)  # finished games by rounds
    # Where learners take the blocks in turn: by learner and column, with its count of blocks under BLOCKS.
    by_learner: Counter[tuple[int, int]] = field(default_factory=Counter)
    uses: Counter[tuple[int, int]] = field(default_factory=Counter)  # of playbooks' lines, by label and line
    # Where asked for, by a ratio's two columns and k: the total of top ** (4 - k) * bottom ** k.
    fourths: Counter[tuple[int, int, int]] = field(default_factory=Counter)

    def __add__(self, other: "Tally") -> "Tally":
        total = Tally(self.blocks + other.blocks, self.sums.copy(), self.products.copy(), self.lengths.copy())
        total.by_learner.update(self.by_learner)
        total.by_learner.update(other.by_learner)
        total.uses.update(self.uses + other.uses)
        total.sums.update(other.sums)  # unlike Counter's +, this keeps negative totals
        total.products.update(other.products)
        total.lengths.update(other.lengths)
        total.fourths.update(self.fourths)
        total.fourths.update(other.fourths)
        return total

    @functools.cached_property
    def learners(self) -> list[int]:
        return [learner for learner, column in self.by_learner if column == BLOCKS]

    def are_alike(self, columns: Iterable[int]) -> bool:
        """Return whether every block had the same count in each of these columns."""
        return all(self.blocks * self.products[column, column] == self.sums[column] ** 2 for column in columns)

    @classmethod
    def of(cls, counts: Counts, blocks: int, block_size: int, width: int, pairs: list[tuple[int, int]]) -> "Tally":
        """Take the totals of a slice whose first `blocks` were complete, and clear them for the next."""
        arrays = np.frombuffer(counts._buffer, Counts._dtype)[0]
        sums, squares = (arrays[name][:width].tolist() for name in ("sums", "squares"))
        products = {(column, column): total for column, total in enumerate(squares)}
        products |= dict(zip(pairs, arrays["products"][: len(pairs)].tolist()))
        histogram = np.bincount(arrays["lengths"][: blocks * block_size], minlength=1)
        histogram[0] = 0
        (seen,) = histogram.nonzero()
        for name in ("sums", "squares", "products"):
            arrays[name][:width] = 0
        lengths = dict(zip(seen.tolist(), histogram[seen].tolist()))
        return cls(blocks, Counter(dict(enumerate(sums))), Counter(products), Counter(lengths))


def split_among(learners: int, first: int, blocks: NDArray[np.int64]) -> Tally:
    """Return a tally of just the totals by learner, from the counts of each block from the `first`."""
    totals: Counter[tuple[int, int]] = Counter()
    for learner in range(learners):
        own = blocks[(learner - first) % learners :: learners]
        totals.update({(learner, column): total for column, total in enumerate(own.sum(axis=0).tolist())})
        totals[learner, BLOCKS] = len(own)
    return Tally(by_learner=totals)


def fourth_moments(ratios: Sequence[Ratio], blocks: NDArray[np.int64], block_size: int) -> Tally:
    """Return just the totals of fourth powers, from the counts of each block."""
    totals: Counter[tuple[int, int, int]] = Counter()
    for top, bottom in {(ratio.top, ratio.bottom) for ratio in ratios}:
        bottoms = [block_size] * len(blocks) if bottom == GAMES else blocks[:, bottom].tolist()
        for (above, below), times in Counter(zip(blocks[:, top].tolist(), bottoms)).items():
            for k in range(5):
                totals[top, bottom, k] += times * above ** (4 - k) * below**k
    return Tally(fourths=totals)


def products_of(ours: NDArray[np.int64], theirs: NDArray[np.int64], pairs: Sequence[tuple[int, int]]) -> Cross:
    """Return the total over blocks of each pair of columns' product.

    So few are added at a time that 64 bits hold them.
    """
    cross: Cross = Counter()
    if len(ours) and pairs:
        left, right = (blocks[:, columns] for blocks, columns in zip((ours, theirs), zip(*pairs)))
        step = 2**62 // max(1, int(abs(left).max()) * int(abs(right).max()))
        if step == 0:
            return Counter(dict(zip(pairs, (left.astype(object) * right).sum(axis=0).tolist())))
        for start in range(0, len(left), step):
            totals = np.einsum("ij,ij->j", left[start : start + step], right[start : start + step])
            cross.update(dict(zip(pairs, totals.tolist())))
    return cross
