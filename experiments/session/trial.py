"""Playing one setup, or several on the same luck."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from evenhand.experiments.options.resolving import Resolved
from evenhand.experiments.results.simulation import Simulation, result_of
from evenhand.experiments.session.effort import Effort
from evenhand.experiments.session.progress import Progress
from evenhand.simcore.kit.strategies import SLOW_GAMES
from evenhand.simcore.running.branches import Brancher, Branching
from evenhand.simcore.running.engine import Engine, Keep
from evenhand.simcore.running.jobs import Batch, Job
from evenhand.simcore.running.repeats import distinct_games
from evenhand.simcore.running.runner import Run, run
from evenhand.simcore.running.workers import Workers
from evenhand.simcore.stats.estimates import Estimate, Sample
from evenhand.simcore.stats.keys import key_of
from evenhand.simcore.stats.rows import GameRows

FIRST_LOOK = 1000
LOOK_GROWTH = 1.2
# The most that is played on code that isn't optimised.
DRAFT_GAMES = 5000
DRAFT_SECONDS = 2.0
PILOT = 0.05  # the share of those games that shows how long they will take


class Trial:
    """A trial plays one setup, or several on the same luck, from block 0 as far as it is asked to go."""

    def __init__(
        self,
        workers: Workers,
        progress: Progress,
        cases: Sequence[Resolved],
        keep: Keep | None,
        take_rows: Callable[[GameRows], None] | None = None,
        branching: Branching | None = None,
        games: float = math.inf,
    ) -> None:
        """If it is told that there will be only a few `games`, a user's game may be compiled as a draft."""
        self.cases = cases
        self._workers = workers
        self._progress = progress
        self._take_rows = take_rows
        self._keep = keep
        self._make = partial(Brancher, branching=branching) if branching else Engine
        is_slow = any(one.is_slow for case in cases for one in case.match.strategies)
        self.job = self._job(is_draft=games <= DRAFT_GAMES and cases[0].build == "checked" and not is_slow)
        self.has_decisions = [engine.survey.has_decisions for engine in self.job.engines]
        self.is_cooperative = self.job.engines[0].survey.cooperative
        self._played = Run(self.job.nothing())
        self._distinct: dict[tuple[int, int], int | None] = {}  # by side and blocks
        self.partial = False  # true while `play` has begun and not ended, as after Ctrl-C
        self.block_size = cases[0].match.setup.block_size

    def _job(self, is_draft: bool) -> Job:
        say = self._progress.watcher.compiling
        engines = [self._make(one.match, "draft" if is_draft else one.build, on_compile=say) for one in self.cases]
        return Job(*engines, keep=self._keep)

    @property
    def batch(self) -> Batch:
        return self._played.batch

    @property
    def seconds(self) -> float:
        return self._played.seconds

    @property
    def games(self) -> int:
        return self.batch.blocks * self.block_size

    def sample(self, side: int = 0) -> Sample:
        sample = self.job.engines[side].sample(self.batch.tallies[side])
        return replace(sample, distinct_games=self.distinct_games(side))

    def distinct_games(self, side: int = 0) -> int | None:
        """Return how many different games were played, if they repeat because nothing is left to chance."""
        tally = self.batch.tallies[side]
        key = side, tally.blocks
        if key not in self._distinct:
            real = self.job.engines[side].real_games(tally)
            self._distinct[key] = distinct_games(real[0], tally.blocks, tally.are_alike(real[1])) if real else None
        return self._distinct[key]

    def result(self, side: int = 0) -> Simulation:
        games = self.batch.blocks * self.job.games_per_block
        seconds = self.seconds * self.cases[side].match.setup.block_size * self.batch.blocks / max(1, games)
        return result_of(self.cases[side], self.job.engines[side], self.sample(side), seconds, self.partial)

    def play(self, effort: Effort, watched: Callable[[], Iterable[float]] | None = None) -> "Trial":
        """For a precision, look at fixed counts until the `watched` margins, or its own `margins`, are small enough."""
        self.partial = True
        self._spend(effort, watched)
        self.partial = False
        return self

    def _spend(self, effort: Effort, watched: Callable[[], Iterable[float]] | None) -> None:
        self._progress.claim(effort.likely * len(self.cases))
        is_slow = any(self.has_decisions) and any(one.is_slow for case in self.cases for one in case.match.strategies)
        if effort.precision is None:
            self.play_to(min(effort.games, SLOW_GAMES) if is_slow and effort.is_default else effort.games)
            return
        look = FIRST_LOOK // (10 if is_slow else 1)
        while True:
            self.play_to(min(effort.games, look))
            if all(self.distinct_games(side) for side in range(len(self.cases))):
                self._progress.note("The games repeat, so more of them would add no precision.")
                return
            widest = max((watched or self.margins)())
            if widest <= effort.precision:
                return
            if self.games >= effort.games:
                self._progress.note(f"Stopped at {effort.games:,} games, short of a precision of {effort.precision}.")
                return
            needed = self.games * (min(1, widest) / effort.precision) ** 2
            while look <= max(self.games, needed / LOOK_GROWTH):
                look = round(look * LOOK_GROWTH)

    def margins(self) -> list[float]:
        """Return the margins of the scores of seats, strategies and factions, but not of a faction that nobody can get.

        A side whose games repeat has no intervals to narrow, and is left out.
        """
        sides = [side for side in range(len(self.cases)) if not self.distinct_games(side)]
        return [margin for side in sides for margin in self.margins_among(self._scores(side), side)]

    def margins_among(self, estimates: Mapping[str, Estimate], side: int = 0) -> list[float]:
        """Return the margins of the scores among some estimates, as shares of what counts as 100 points on a side."""
        objective = self.cases[side].match.game.objective
        known = [one.margin for name, one in estimates.items() if objective.is_score(name) and one.value is not None]
        own = [one.margin for name, one in self._scores(side).items() if key_of(name).kind in ("seat", "metric")]
        return [objective.as_share(margin, max(own, default=0), self.games) for margin in known]

    def _scores(self, side: int) -> dict[str, Estimate]:
        sample = self.sample(side).as_if_drawn
        is_score = self.cases[side].match.game.objective.is_score
        return {name: sample.estimate(name) for name in sample.ratios if is_score(name)}

    def play_to(self, games: int) -> "Trial":
        """Play until there are this many games. After Ctrl-C, the trial holds those that were finished."""
        blocks = range(self.batch.blocks, -(-games // self.block_size))
        self._progress.count(expected=len(blocks) * self.job.games_per_block)
        if self.job.engines[0].build == "draft":
            pilot = math.ceil(PILOT * len(blocks))
            self._play(blocks[:pilot])
            blocks = blocks[pilot:]
            if self.seconds * len(blocks) > DRAFT_SECONDS * pilot:
                self.job = self._job(is_draft=False)
        self._play(blocks)
        return self

    def _play(self, blocks: range) -> None:
        def each(chunk: Batch) -> None:
            if self._take_rows:
                self._take_rows(GameRows(self.cases[0].match, chunk.rows, self.is_cooperative))
            self._progress.count(played=chunk.blocks * self.job.games_per_block)

        if blocks:
            run(self.job, blocks, self._workers, each, into=self._played)
