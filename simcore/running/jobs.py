"""A piece of work for the runner: one match, or several on the same luck, and what to keep of their games."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from evenhand.simcore.kernel.workspace import Signal
from evenhand.simcore.running.engine import Engine, Keep
from evenhand.simcore.running.failures import GameFailed
from evenhand.simcore.stats.measures import GAMES
from evenhand.simcore.stats.tally import Cross, Tally, products_of

CHUNK_BYTES = 8_000_000


@dataclass(frozen=True)
class Batch:
    tallies: Sequence[Tally]
    crosses: Sequence[Cross] = ()  # for each match after the first
    # Of one chunk: a sum of batches has none.
    rows: NDArray[np.float64] = field(default_factory=lambda: np.empty((0, 0)), compare=False)

    @property
    def blocks(self) -> int:
        return self.tallies[0].blocks

    def __add__(self, other: "Batch") -> "Batch":
        crosses = [cross.copy() for cross in self.crosses]
        for cross, more in zip(crosses, other.crosses):
            cross.update(more)
        return Batch([one + two for one, two in zip(self.tallies, other.tallies)], crosses)


class Job:
    def __init__(self, *engines: Engine, keep: Keep | None = None) -> None:
        """The first engine is the baseline, and the only one that rows can be kept of."""
        self.engines = engines
        self.keep = keep or Keep(blocks=len(engines) > 1)
        self.games_per_block = sum(engine.match.setup.block_size for engine in engines)
        self.most_blocks = max(1, CHUNK_BYTES // max(1, *(engine.bytes_kept(self.keep) for engine in engines)))
        self._pairs = [_pairs(engines[0], engine) for engine in engines[1:]]

    def nothing(self) -> Batch:
        return Batch([Tally()] * len(self.engines), [Counter() for _ in self._pairs])

    def play(self, first: int, count: int, signal: Signal) -> Batch:
        tallies = []
        crosses = []
        for side, engine in enumerate(self.engines):
            try:
                played = engine.play(first, count, signal, self.keep)
            except GameFailed as error:
                raise GameFailed(*error.args, side) from None
            if played.tally.blocks < count:
                return self.nothing()
            tallies.append(played.tally)
            if side == 0:
                baseline = played
            else:
                crosses.append(products_of(baseline.blocks, played.blocks, self._pairs[side - 1]))
        return Batch(tallies, crosses, baseline.rows)


def _pairs(baseline: Engine, candidate: Engine) -> list[tuple[int, int]]:
    """Return the columns whose products the variance of a difference needs."""
    ours, theirs = baseline.measures.ratios, candidate.measures.ratios
    pairs = {
        (one, other)
        for name in ours.keys() & theirs.keys()
        for one in (ours[name].top, ours[name].bottom)
        for other in (theirs[name].top, theirs[name].bottom)
    }
    return sorted(pair for pair in pairs if GAMES not in pair)
