"""Playing blocks of a match on one thread, compiled or in plain Python."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from evenhand.simcore.errors import PlayError
from evenhand.simcore.kernel import loop
from evenhand.simcore.kernel.auditing import Cheat
from evenhand.simcore.kernel.choosing import IllegalMove
from evenhand.simcore.kernel.counting import MAX_SLICE, Counts
from evenhand.simcore.kernel.seating import INDIRECT, Seating
from evenhand.simcore.kernel.workspace import Signal, Workspace
from evenhand.simcore.kit.state import BaseState
from evenhand.simcore.kit.strategies import Strategy, Thinker
from evenhand.simcore.native import cache
from evenhand.simcore.records.primitives import listener, part
from evenhand.simcore.records.record import copy_of
from evenhand.simcore.running import programs
from evenhand.simcore.running.workspaces import blank_workspace
from evenhand.simcore.setups import loading
from evenhand.simcore.setups.match import Match
from evenhand.simcore.stats.estimates import Sample
from evenhand.simcore.stats.measures import Measures
from evenhand.simcore.stats.rows import trace_column
from evenhand.simcore.stats.tally import Tally

# "fast" checks bounds only in a user's strategies, and "unchecked" nowhere. "checked" does so everywhere and can
# audit; "python" does both without compiling.
Build = Literal["fast", "unchecked", "checked", "python"]


class GameFailed(Exception):
    """Compiled code raised. The first argument is the game's index."""


@dataclass(frozen=True)
class Keep:
    """What to keep besides the tally."""

    blocks: bool = False
    rows: bool = False
    points: int = 0  # of each row's trace
    stride: int = 1


@dataclass(frozen=True)
class Played:
    tally: Tally
    blocks: NDArray[np.int64]  # each one's counts
    rows: NDArray[np.float64]


class Engine:
    """A match, ready to play. Threads may share it: each call works in memory of its own."""

    def __init__(self, match: Match, build: Build, on_compile: Callable[[], None] = lambda: None) -> None:
        self.match, self.build = match, build
        self.measures = Measures(match)
        code, strategies = match.code, match.strategies
        self._scripts = list(code.scripts)
        self._addresses = [0] * len(strategies)
        self._kernel: Callable[..., int | None]
        if build == "python":
            self._scripts = [_as_if_plain(match, index, on_compile) for index in range(len(strategies))]
            self._kernel = loop.kernel(code.game, self._scripts, audits=True)
        else:
            self._kernel = programs.kernel(code, build == "checked", on_compile)
            for index, entrant in enumerate(match.setup.strategies):
                if entrant.file or strategies[index].compiled_apart:
                    checked = build == "checked" or (build == "fast" and bool(entrant.file))
                    routine = programs.strategy(code, match.setup.mode, entrant, checked, on_compile)
                    self._addresses[index] = routine.address
        numbers = [
            index if build == "python" else INDIRECT if address else self._scripts.index(strategy)
            for index, (strategy, address) in enumerate(zip(strategies, self._addresses))
        ]
        self._blank = blank_workspace(match, self.measures, numbers, self._addresses)

    def __reduce__(self) -> tuple[object, ...]:
        return Engine, (self.match, self.build)

    def sample(self, tally: Tally) -> Sample:
        return Sample(tally, self.measures.ratios, self.match.setup.block_size, self.match.setup.max_rounds)

    def tally(self, first: int, blocks: int, signal: Signal | None = None) -> Tally:
        return self.play(first, blocks, signal, Keep()).tally

    def play(self, first: int, blocks: int, signal: Signal | None, keep: Keep) -> Played:
        """Play and count some blocks.

        A worker passes a `signal`. Once that says stop, only complete blocks count; and a game that fails
        raises GameFailed, for the main thread to `explain`.
        """
        (block_width, row_width), size = self._widths(keep), self.match.setup.block_size
        blocks_at = len(self._blank._buffer)
        rows_at = blocks_at + 8 * blocks * block_width
        work, counts, total = copy_of(self._blank, spare=blocks * self.bytes_kept(keep)), Counts(), Tally()
        schedule, recording = work.schedule, work.recording
        recording.block_width, recording.row_width = block_width, row_width
        recording.trace_column, recording.points, recording.stride = trace_column(self.match), keep.points, keep.stride
        while total.blocks < blocks and not (signal and signal.stop):
            schedule.first_block = first + total.blocks
            schedule.blocks = min(MAX_SLICE // size, blocks - total.blocks)
            if keep.blocks:
                recording.blocks_at = blocks_at + 8 * total.blocks * block_width - recording._at
            if keep.rows:
                recording.rows_at = rows_at + 8 * total.blocks * size * row_width - recording._at
            done = self._run(work, counts, signal)
            total += Tally.of(counts, done, size, self.measures.width, self.measures.pairs)
        return Played(
            total,
            np.ndarray((total.blocks, block_width), np.int64, work._buffer, blocks_at),
            np.ndarray((total.blocks * size, row_width), np.float64, work._buffer, rows_at),
        )

    def bytes_kept(self, keep: Keep) -> int:
        """Of each block."""
        block_width, row_width = self._widths(keep)
        return 8 * (block_width + self.match.setup.block_size * row_width)

    def _widths(self, keep: Keep) -> tuple[int, int]:
        row_width = trace_column(self.match) + keep.points * self.match.setup.players
        return self.measures.ratio_width if keep.blocks else 0, row_width if keep.rows else 0

    def last_states(self, first: int, blocks: int, audit: bool = False) -> list[BaseState]:
        """How each game of some blocks ended."""
        state, size = self.match.game.state, self.match.setup.block_size
        step = 256  # too few for the totals to cut a slice short
        states = []
        for start in range(first, first + blocks, step):
            count = min(step, first + blocks - start)
            work, at = copy_of(self._blank, spare=count * size * state._dtype.itemsize), len(self._blank._buffer)
            work.schedule.first_block, work.schedule.blocks, work.audit.is_on = start, count, audit
            work.recording.states_at = at - work.recording._at
            self._run(work, Counts())
            states += [part(work, at + game * state._dtype.itemsize, state) for game in range(count * size)]
        return states

    def replay(self, index: int, listen: Callable[[Seating, Any, str], None], audit: bool = False) -> BaseState:
        """Play one game alone in plain Python, calling `listen` with the seating, the state and each line told."""
        plain = self if self.build == "python" else Engine(self.match, "python")
        work, state = copy_of(plain._blank), self.match.game.state()
        schedule = work.schedule
        schedule.first_block, schedule.first_rotation = divmod(index, self.match.setup.block_size)
        schedule.blocks, schedule.rotations, work.audit.is_on = 1, schedule.first_rotation + 1, audit
        token = listener.set(lambda line: listen(work.seating, state, line))
        try:
            with plain._explaining(work, state, lambda: index):
                plain._kernel(work, state, copy_of(self.match.rulebook.rules), Counts(), Signal())
        finally:
            listener.reset(token)
        return state

    def _run(self, work: Workspace, counts: Counts, signal: Signal | None = None) -> int:
        def index() -> int:
            return work.schedule.first_block * work.schedule.rotations + work.schedule.game

        state = self.match.game.state()
        for player, strategy in zip(work.seating.players, self.match.strategies):
            if issubclass(strategy.mind, Thinker):
                part(work.seating, player.fresh_mind_at, Thinker)._signal = cache.address_of(signal) if signal else 0
        with self._explaining(work, state, index):
            done = self._kernel(work, state, copy_of(self.match.rulebook.rules), counts, signal or Signal())
        if done is None:
            raise GameFailed(index()) if signal else self.explain(index(), work.audit.is_on)
        return done

    def explain(self, index: int, audit: bool = False) -> PlayError:
        """Why a game failed, found by playing it again in plain Python."""
        try:
            self.replay(index, lambda *told: None, audit)
        except PlayError as error:
            return error
        return PlayError(
            f"{self._game_name(index)} failed when compiled, but not when played alone in plain Python. "
            "Look for arithmetic beyond 64 bits, a change to `rules`, or chance that is not from a Stream."
        )

    def _game_name(self, index: int) -> str:
        return f"game index {index} of seed {self.match.setup.seed}"

    @contextlib.contextmanager
    def _explaining(self, work: Workspace, state: BaseState, index: Callable[[], int]) -> Iterator[None]:
        """Turn a failure in plain Python into a PlayError, and keep a game's prints off standard output."""
        try:
            with contextlib.redirect_stdout(sys.stderr) if self.build == "python" else contextlib.nullcontext():
                yield
        except Exception as error:
            cause = str(error)
            if isinstance(error, IllegalMove):
                chosen, *legal = map(self.match.game.name_of, error.args[:13])
                if len(error.args) > 13:
                    legal.append("…")
                cause = f"chose {chosen}, which is not among the legal moves: {', '.join(legal)}"
            if isinstance(error, IllegalMove | Cheat):
                label = self.match.setup.strategies[work.seating.seated[state.seat]].label
                cause = f"the strategy {label}, in seat {state.seat + 1}, {cause}"
            elif place := loading.where(error):
                cause = f"{place}: {type(error).__name__}{': ' if cause else ''}{error}"
            raise PlayError(f"{self._game_name(index())}, round {state.round}: {cause}") from error


def _as_if_plain(match: Match, index: int, on_compile: Callable[[], None]) -> Strategy:
    """A player's strategy for a game in plain Python. A search would take hours there, so it stays compiled."""
    strategy = match.strategies[index]
    if not strategy.is_slow:
        return strategy
    checked = loading.is_file(match.setup.game)
    routine = programs.strategy(match.code, match.setup.mode, match.setup.strategies[index], checked, on_compile)

    def choose(*records: Any) -> int:
        before = copy_of(records[2])
        move = routine(*records)
        if move is None:  # play the search again in Python, with no narration, to get the error
            token = listener.set(None)
            try:
                return strategy.choose(records[0], records[1], before, records[3])
            finally:
                listener.reset(token)
        return move

    return replace(strategy, choose=choose)
