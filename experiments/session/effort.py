"""How long to play."""

import math
from dataclasses import dataclass

from evenhand.experiments.options.options import game_count
from evenhand.simcore.errors import BadInput

MOST_GAMES = 100_000_000  # for a precision, unless --games says


@dataclass(frozen=True)
class Effort:
    """How long to play each setup."""

    games: int
    precision: float | None = None
    is_default: bool = False

    @classmethod
    def of(cls, games: int | str | None, precision: float | None, default: int) -> "Effort":
        if precision is not None and not 1e-6 <= precision < 0.5:
            raise BadInput(f"--precision: expected a share from 0.000001 to under 0.5, such as 0.001, not {precision}.")
        if games is None:
            return cls(MOST_GAMES if precision else default, precision, is_default=precision is None)
        return cls(game_count(games), precision)

    @property
    def likely(self) -> int:
        """For the progress bar."""
        return min(self.games, math.ceil(self.precision**-2)) if self.precision else self.games

    def arguments(self) -> list[str]:
        games = [] if self.is_default or (self.precision and self.games == MOST_GAMES) else ["-n", str(self.games)]
        return games + (["--precision", str(self.precision)] if self.precision else [])
