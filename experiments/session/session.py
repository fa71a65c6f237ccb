"""What every experiment plays its games with: workers, one progress bar, and finished cells to go on from."""

import contextlib
import hashlib
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import pydantic

from evenhand import __version__
from evenhand.experiments.options.options import Options, Resolved, code_of, game_count, resolve
from evenhand.experiments.results.saved import CELLS
from evenhand.experiments.results.simulation import Cell, Result, result_of
from evenhand.simcore.errors import BadInput
from evenhand.simcore.files import write_whole
from evenhand.simcore.running.engine import Engine, Keep
from evenhand.simcore.running.jobs import Batch, Job
from evenhand.simcore.running.runner import run
from evenhand.simcore.running.workers import Workers
from evenhand.simcore.setups.code import GameCode
from evenhand.simcore.stats.estimates import Estimate, Sample
from evenhand.simcore.stats.keys import key_of

MOST_GAMES = 100_000_000  # for a precision, unless --games says
SEARCH_GAMES = 200  # by default, where a seat searches
FIRST_LOOK, LOOK_GROWTH = 1000, 1.2


class Watcher:
    """What an experiment tells its caller as it goes. This one ignores it all."""

    def note(self, text: str) -> None: ...

    def compiling(self) -> None: ...

    def progress(self, played: int, expected: int) -> None: ...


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


class Lab:
    def __init__(self, workers: Workers | None = None, watcher: Watcher | None = None, out: Path | None = None) -> None:
        self.workers, self.watcher = workers or Workers(), watcher or Watcher()
        self.cells = out / CELLS if out else None
        self._codes: dict[str, GameCode] = {}
        self._said: set[str] = set()
        self._written: set[Path] = set()
        self._played = self._expected = self._unclaimed = 0

    def code(self, game: str) -> GameCode:
        if game not in self._codes:
            self._codes[game] = code_of(game)
        return self._codes[game]

    def resolve(self, options: Options) -> Resolved:
        resolved = resolve(options, self.code(options.game))
        for note in resolved.notes:
            self.note(note)
        return resolved

    def note(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self.watcher.note(text)

    def expect(self, games: int) -> None:
        """Tell the progress bar of games that later trials will play."""
        self._unclaimed += games
        self.count(expected=games)

    def claim(self, games: int) -> None:
        """A trial takes its share of the expected games, and will count its own."""
        share = min(games, self._unclaimed)
        self._unclaimed -= share
        self._expected -= share

    def count(self, played: int = 0, expected: int = 0) -> None:
        self._played += played
        self._expected += expected
        self.watcher.progress(self._played, self._expected)

    def cell(self, options: Options, effort: Effort) -> Cell:
        """One setup's estimates. With an output folder they are kept, so that an interrupted experiment can go on."""
        resolved = self.resolve(options)
        name = hashlib.sha256(f"{__version__} {effort} {resolved.match.setup.model_dump_json()}".encode()).hexdigest()
        path = self.cells / f"{name[:32]}.json" if self.cells else None
        if path:
            with contextlib.suppress(OSError, pydantic.ValidationError):
                cell = Cell.model_validate_json(path.read_bytes())
                self.claim(effort.likely)
                if path not in self._written:
                    self.note(f"Going on from the cells that are kept in {path.parent.parent}.")
                return cell
        trial = Trial(self, resolved).play(effort)
        cell = Cell(games=trial.games, estimates=trial.sample().estimates())
        if path:
            write_whole(path, cell.model_dump_json())
            self._written.add(path)
        return cell

    def clear_cells(self) -> None:
        if self.cells:
            with contextlib.suppress(OSError):
                for path in self.cells.glob("?" * 32 + ".json"):
                    path.unlink()
                self.cells.rmdir()


class Trial:
    """One setup, or several on the same luck, played from block 0 as far as it is asked to go."""

    def __init__(
        self, lab: Lab, *cases: Resolved, keep: Keep | None = None, each: Callable[[Batch], None] = lambda chunk: None
    ) -> None:
        self.lab, self.cases, self._each = lab, cases, each
        self.job = Job(*(Engine(case.match, case.build, lab.watcher.compiling) for case in cases), keep=keep)
        self.batch, self.seconds, self.partial = self.job.nothing(), 0.0, False
        self.block_size = cases[0].match.setup.block_size

    @property
    def games(self) -> int:
        return self.batch.blocks * self.block_size

    def sample(self, side: int = 0) -> Sample:
        return self.job.engines[side].sample(self.batch.tallies[side])

    def result(self, side: int = 0) -> Result:
        games = self.batch.blocks * self.job.games_per_block
        seconds = self.seconds * self.cases[side].match.setup.block_size * self.batch.blocks / max(1, games)
        return result_of(self.cases[side], self.job.engines[side], self.batch.tallies[side], seconds, self.partial)

    def play(self, effort: Effort, watched: Callable[[], Iterable[Estimate]] | None = None) -> "Trial":
        """For a precision, look at fixed counts until the `watched` intervals, or the win rates', are narrow enough."""
        self.lab.claim(effort.likely * len(self.cases))
        searches = any(strategy.is_slow for case in self.cases for strategy in case.match.strategies)
        if effort.precision is None:
            return self.play_to(min(effort.games, SEARCH_GAMES) if searches and effort.is_default else effort.games)
        look = FIRST_LOOK // (10 if searches else 1)
        while True:
            self.play_to(min(effort.games, look))
            widest = max(rate.margin for rate in (watched or self.win_rates)())
            if widest <= effort.precision:
                return self
            if self.games >= effort.games:
                self.lab.note(f"Stopped at {effort.games:,} games, short of a precision of {effort.precision}.")
                return self
            needed = self.games * (min(1, widest) / effort.precision) ** 2
            while look <= max(self.games, needed / LOOK_GROWTH):
                look = round(look * LOOK_GROWTH)

    def win_rates(self) -> list[Estimate]:
        """Of seats, strategies and factions, but not of a faction that nobody can get."""
        samples = [self.sample(side) for side in range(len(self.cases))]
        rates = [sample.estimate(name) for sample in samples for name in sample.ratios if key_of(name).is_main_rate]
        return [rate for rate in rates if rate.value is not None]

    def play_to(self, games: int) -> "Trial":
        """After Ctrl-C this raises KeyboardInterrupt, and the trial holds the games that were finished."""
        blocks = range(self.batch.blocks, -(-games // self.block_size))
        self.lab.count(expected=len(blocks) * self.job.games_per_block)

        def each(chunk: Batch) -> None:
            self._each(chunk)
            self.lab.count(played=chunk.blocks * self.job.games_per_block)

        if blocks:
            played = run(self.job, blocks, self.lab.workers, each)
            self.batch += played.batch
            self.seconds += played.seconds
            if played.batch.blocks < len(blocks):
                self.partial = True
                raise KeyboardInterrupt
        return self
