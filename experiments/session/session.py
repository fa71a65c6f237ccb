"""One command's workers, progress, checkpoints and loaded code."""

import contextlib
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from evenhand.experiments.options.metrics import metrics_of
from evenhand.experiments.options.options import Options
from evenhand.experiments.options.resolving import Resolved, code_of, resolve
from evenhand.experiments.results.documents import Cell
from evenhand.experiments.session.checkpoints import Checkpoints
from evenhand.experiments.session.effort import Effort
from evenhand.experiments.session.learners import Learners
from evenhand.experiments.session.progress import Progress, Watcher
from evenhand.experiments.session.trial import Trial
from evenhand.simcore.running.branches import Branching
from evenhand.simcore.running.engine import Engine, Keep
from evenhand.simcore.running.survey import Survey, declared_kind, which_kind
from evenhand.simcore.running.workers import Workers
from evenhand.simcore.setups.code import GameCode
from evenhand.simcore.setups.setup import RANDOM
from evenhand.simcore.stats.keys import TABLE_WINS
from evenhand.simcore.stats.rows import GameRows


@dataclass
class Attempt:
    """An attempt is work that Ctrl-C may cut short."""

    partial: bool = False


class Session:
    def __init__(self, workers: Workers | None = None, watcher: Watcher | None = None, out: Path | None = None) -> None:
        self.workers = workers or Workers()
        self.progress = Progress(watcher or Watcher())
        self.checkpoints = Checkpoints(out) if out else None
        self.learners = Learners(self.workers, self.progress)
        self._codes: dict[str, GameCode] = {}
        self._is_interruptible = False

    @contextlib.contextmanager
    def interruptible(self, has_results: Callable[[], bool] = lambda: True) -> Iterator[Attempt]:
        """End the block at Ctrl-C and mark the attempt as partial, so that an experiment returns what it has finished.

        Ctrl-C is passed on if there are no results yet, or if this block is inside another, which is the one to end.
        """
        attempt = Attempt()
        is_nested = self._is_interruptible
        self._is_interruptible = True
        try:
            yield attempt
        except KeyboardInterrupt:
            if is_nested or not has_results():
                raise
            attempt.partial = True
        finally:
            self._is_interruptible = is_nested

    def code(self, game: str) -> GameCode:
        if game not in self._codes:
            self._codes[game] = code_of(game)
        return self._codes[game]

    def resolve(self, options: Options) -> Resolved:
        resolved = resolve(options, self.code(options.game))
        for note in resolved.notes:
            self.progress.note(note)
        for warning in resolved.warnings:
            self.progress.note(warning, is_warning=True)
        return resolved

    def surveyed(self, resolved: Resolved) -> Resolved:
        """Return the case with metadata that says what kind of game it is, which takes compiling it."""
        return replace(resolved, metadata=resolved.metadata.knowing(self._survey(resolved)))

    def metrics(self, resolved: Resolved, asked: Iterable[str]) -> list[str]:
        """Return the names of a case's metrics. It is compiled only if what is `asked` for depends on its kind."""
        cooperative = declared_kind(resolved.match)
        if cooperative is None and any(text.lstrip().startswith(TABLE_WINS) for text in asked):
            survey = self._survey(resolved)
            if survey.is_in_doubt:
                raise which_kind(resolved.match)
            cooperative = survey.cooperative
        return metrics_of(resolved.match, bool(cooperative))

    def _survey(self, resolved: Resolved) -> Survey:
        self.workers.connect()
        return Engine(resolved.match.seating([RANDOM]), resolved.build, self.progress.watcher.compiling).survey

    def trial(
        self,
        *cases: Resolved,
        keep: Keep | None = None,
        take_rows: Callable[[GameRows], None] | None = None,
        games: float = math.inf,
    ) -> Trial:
        self.workers.connect()
        return Trial(
            self.workers, self.progress, [self.learners.ready(case) for case in cases], keep, take_rows, None, games
        )

    def branched(self, case: Resolved, branching: Branching) -> Trial:
        return Trial(self.workers, self.progress, [self.learners.ready(case)], None, branching=branching)

    def cell(self, options: Options, effort: Effort) -> Cell:
        """Return one setup's estimates, from a checkpoint if there is one."""
        resolved = self.resolve(options)
        checkpoints = self.checkpoints
        if checkpoints and (kept := checkpoints.find(resolved.match, effort)):
            self.progress.claim(effort.likely)
            if checkpoints.resumed:
                self.progress.note(f"Going on from the cells that are kept in {checkpoints.folder.parent}.")
            return kept
        trial = self.trial(resolved).play(effort)
        cell = Cell(games=trial.games, distinct_games=trial.distinct_games(), estimates=trial.sample().estimates())
        if checkpoints:
            checkpoints.keep(resolved.match, effort, cell)
        return cell
