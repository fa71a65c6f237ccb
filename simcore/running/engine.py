"""Playing blocks of a match on one thread, compiled or in plain Python."""

import contextlib
import functools
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from evenhand.simcore.errors import PlayError
from evenhand.simcore.kernel import loop
from evenhand.simcore.kernel.counting import MAX_SLICE, Counts
from evenhand.simcore.kernel.decks import sort_into_decks
from evenhand.simcore.kernel.seating import INDIRECT, Seating
from evenhand.simcore.kernel.workspace import Signal, Workspace
from evenhand.simcore.kit.state import BaseState
from evenhand.simcore.kit.strategies import ChooseMove, Thinker
from evenhand.simcore.native.faults import APART, Cause, fault_of
from evenhand.simcore.native.routine import Faulted, Loaded
from evenhand.simcore.records.primitives import copy_bytes, listener, part
from evenhand.simcore.records.record import Record, copy_of
from evenhand.simcore.running import programs
from evenhand.simcore.running.failures import GameError, GameFailed, Stop, cause_of
from evenhand.simcore.running.plain import as_if_plain, telling
from evenhand.simcore.running.survey import Survey, survey
from evenhand.simcore.running.workspaces import blank_workspace, connect, line_uses
from evenhand.simcore.setups.match import Match
from evenhand.simcore.setups.minds import layers_of
from evenhand.simcore.setups.players import Script
from evenhand.simcore.source.limits import limit
from evenhand.simcore.stats.estimates import Sample
from evenhand.simcore.stats.measures import Measures
from evenhand.simcore.stats.rows import trace_column
from evenhand.simcore.stats.tally import Tally, fourth_moments, split_among

# "fast" checks bounds only in a user's strategies, "unchecked" nowhere, and "checked" everywhere. So does "draft",
# which isn't optimised. "audited" can also serve `verify`; "python" does all that without compiling.
Build = Literal["fast", "unchecked", "checked", "draft", "audited", "python"]
CHECKED = "checked", "draft", "audited"
_surveying = threading.Lock()  # a survey swaps sys.stdout, and two at once would leave the wrong one in place


@dataclass(frozen=True)
class Keep:
    """This says what to keep besides the tally."""

    blocks: bool = False
    rows: bool = False
    points: int = 0  # how many points each row's trace has
    stride: int = 1
    items: bool = False  # whether each row keeps its items
    fourths: tuple[str, ...] = ()  # the means whose fourth moments are tallied


@dataclass(frozen=True)
class Played:
    tally: Tally
    blocks: NDArray[np.int64]  # each one's counts
    rows: NDArray[np.float64]


class Engine:
    """An engine is a match, ready to play. Threads may share it: each call works in memory of its own."""

    def __init__(
        self, match: Match, build: Build, on_compile: Callable[[], None] = lambda: None, survey: Survey | None = None
    ) -> None:
        """`survey` spares the trial games, where another engine has already played them under these rules."""
        self.match = match
        self.build = build
        is_checked = build in CHECKED
        code = match.code
        strategies = match.strategies
        self._scripts = list(code.scripts)
        self._apart: dict[int, Loaded] = {}  # by player
        self._kernel: Callable[..., int]
        self._survey = survey
        if build == "audited" or not all(isinstance(entrant.player, Script) for entrant in match.setup.strategies):
            sort_into_decks(match.game, match.rulebook)
        if build == "python":
            self._scripts = [telling(as_if_plain(match, index, on_compile)) for index in range(len(strategies))]
            self._kernel = loop.kernel(code.game, self._scripts, audits=True)
        else:
            self._kernel = programs.kernel(match, is_checked, build == "audited", on_compile, build == "draft")
            for index, entrant in enumerate(match.setup.strategies):
                if entrant.player.files or strategies[index].compiled_apart:
                    self._apart[index] = self.compiled_alone(index, on_compile)
        addresses = [
            self._apart[index].routine.address if index in self._apart else 0 for index in range(len(strategies))
        ]
        if build == "python":
            numbers = list(range(len(strategies)))
        else:
            numbers = [INDIRECT if address else self._scripts.index(one) for one, address in zip(strategies, addresses)]
        self._blank = blank_workspace(match, Measures(match), numbers, addresses)
        for player, entrant, strategy in zip(self._blank.seating.players, match.setup.strategies, strategies):
            for offset, layer, _ in layers_of(strategy, entrant.player):
                if issubclass(layer.mind, Thinker):
                    mind = part(self._blank.seating, player.fresh_mind_at + offset, Thinker)
                    mind._cooperative = self.survey.cooperative
        self.learners = max((data.learners for data in match.data.values()), default=1)
        self._data = {name: data.fitted(match.game, match.rulebook) for name, data in match.data.items()}

    @property
    def survey(self) -> Survey:
        with _surveying:
            if self._survey is None:
                code = self.match.code
                is_plain = self.build == "python"
                kernel = loop.kernel(code.game, code.scripts, audits=True) if is_plain else self._kernel
                self._survey = survey(self.match, kernel, code.scripts)
            return self._survey

    @functools.cached_property
    def measures(self) -> Measures:
        return Measures(self.match, self.survey.cooperative)

    def compiled_alone(self, player: int, on_compile: Callable[[], None] = lambda: None) -> Loaded:
        """Return a player's strategy, compiled apart from the loop."""
        entrant = self.match.setup.strategies[player]
        checked = self.build in CHECKED or (self.build == "fast" and bool(entrant.player.files))
        return programs.strategy(self.match, entrant, checked, on_compile, self.build == "draft")

    def __reduce__(self) -> tuple[object, ...]:
        return received, (self.match, self.build, programs.evidence_of(self.match))

    def sample(self, tally: Tally) -> Sample:
        self.survey.confirm(self.match, tally)
        return Sample(tally, self.measures.ratios, self.match.setup.block_size, self.match.setup.max_rounds)

    def real_games(self, tally: Tally) -> tuple["Engine", range] | None:
        """Return an engine that plays a tally's games as they were, and the columns that count only those games.

        There is none where the tally itself shows that chance had a part.
        """
        return self, range(self.measures.ratio_width)

    def tally(self, first: int, blocks: int, signal: Signal | None = None) -> Tally:
        return self.play(first, blocks, signal, Keep()).tally

    def play(self, first: int, blocks: int, signal: Signal | None, keep: Keep) -> Played:
        """Play and count some blocks.

        A worker passes a `signal`. Once that says stop, only complete blocks count; and a game that fails
        raises GameFailed, for the main thread to `explain`.
        """
        block_width, row_width = self._widths(keep)
        size = self.match.setup.block_size
        blocks_at = len(self._blank._buffer)
        rows_at = blocks_at + 8 * blocks * block_width
        work = copy_of(self._blank, spare=blocks * self.bytes_kept(keep))
        counts = Counts()
        total = Tally()
        schedule = work.schedule
        recording = work.recording
        work.counting.cooperative = self.survey.cooperative
        recording.block_width = block_width
        recording.row_width = row_width
        recording.trace_column = trace_column(self.match)
        recording.points = keep.points
        recording.stride = keep.stride
        recording.items = len(self.match.rulebook.items) if keep.items else 0
        recording.item_column = row_width - recording.items * self.match.setup.players
        while total.blocks < blocks and not (signal and signal.stop):
            schedule.first_block = first + total.blocks
            schedule.blocks = min(MAX_SLICE // size, blocks - total.blocks)
            if block_width:
                recording.blocks_at = blocks_at + 8 * total.blocks * block_width - recording._at
            if keep.rows:
                recording.rows_at = rows_at + 8 * total.blocks * size * row_width - recording._at
            done = self._run(work, counts, signal)
            total += Tally.of(counts, done, size, self.measures.width, self.measures.pairs)
        each_block = np.ndarray((total.blocks, block_width), np.int64, work._buffer, blocks_at)
        if uses := line_uses(work):
            total += Tally(uses=uses)
        if self.learners > 1:
            total += split_among(self.learners, first, each_block)
        if keep.fourths:
            total += fourth_moments([self.measures.ratios[name] for name in keep.fourths], each_block, size)
        return Played(
            total, each_block, np.ndarray((total.blocks * size, row_width), np.float64, work._buffer, rows_at)
        )

    def bytes_kept(self, keep: Keep) -> int:
        """Return how many bytes are kept of each block."""
        block_width, row_width = self._widths(keep)
        return 8 * (block_width + self.match.setup.block_size * row_width)

    def _widths(self, keep: Keep) -> tuple[int, int]:
        row_width = trace_column(self.match) + keep.points * (self.match.setup.players + self._blank.recording.traced)
        row_width += len(self.match.rulebook.items) * self.match.setup.players if keep.items else 0
        needs_blocks = keep.blocks or keep.fourths or self.learners > 1
        return self.measures.ratio_width if needs_blocks else 0, row_width if keep.rows else 0

    def last_states(
        self, first: int, blocks: int, audit: bool = False, signal: Signal | None = None
    ) -> list[BaseState]:
        """Return the last state of each game of some blocks. A `signal` is as for `play`."""
        assert not audit or self.build in ("audited", "python")
        state = self.match.game.state
        size = self.match.setup.block_size
        step = 256  # too few for the totals to cut a slice short
        states = []
        for start in range(first, first + blocks, step):
            count = min(step, first + blocks - start)
            work = copy_of(self._blank, spare=count * size * state._dtype.itemsize)
            at = len(self._blank._buffer)
            work.schedule.first_block = start
            work.schedule.blocks = count
            work.audit.is_on = audit
            work.recording.states_at = at - work.recording._at
            self._run(work, Counts(), signal)
            states += [part(work, at + game * state._dtype.itemsize, state) for game in range(count * size)]
        return states

    def one_game(self, index: int, signal: Signal) -> tuple[Seating, BaseState]:
        """Play one game alone, and return its seating and its last state."""
        state = self.match.game.state
        at = len(self._blank._buffer)
        work = self._for_game(index, spare=self.match.setup.block_size * state._dtype.itemsize)
        work.recording.states_at = at - work.recording._at
        self._run(work, Counts(), signal)
        return work.seating, part(work, at + work.schedule.game * state._dtype.itemsize, state)

    def _for_game(self, index: int, spare: int = 0) -> Workspace:
        work = copy_of(self._blank, spare=spare)
        schedule = work.schedule
        schedule.first_block, schedule.first_rotation = divmod(index, self.match.setup.block_size)
        schedule.blocks = 1
        schedule.rotations = schedule.first_rotation + 1
        return work

    def with_strategy(self, player: int, wrap: Callable[[ChooseMove], ChooseMove]) -> "Engine":
        """Replace a player's way of choosing with `wrap` of it, in plain Python."""
        self._scripts[player] = replace(self._scripts[player], choose=wrap(self._scripts[player].choose))
        self._kernel = loop.kernel(self.match.game, self._scripts, audits=True)
        return self

    def with_steps(self, setup: Callable[..., None], apply: Callable[..., None]) -> "Engine":
        """Have the real game call these for its setup and its moves, in plain Python. Call this last."""
        self._kernel = loop.kernel(replace(self.match.game, setup=setup, apply=apply), self._scripts, audits=True)
        return self

    def replay(self, index: int, listen: Callable[[Seating, Any, str], None], audit: bool = False) -> BaseState:
        """Play one game alone in plain Python, calling `listen` with the seating, the state and each line told."""
        plain = self if self.build == "python" else Engine(self.match, "python")
        work = plain._for_game(index)
        state = self.match.game.state()
        work.audit.is_on = audit
        connect(work, plain.match, plain._data, None)
        token = listener.set(lambda line: listen(work.seating, state, line))
        try:
            with plain._explaining(work, state, lambda: index):
                plain._kernel(work, state, self.match.rulebook.rules, Counts(), Signal())
                if self.match.setup.has_learners:  # they also read the progress at a game's end, which may fail
                    for seat in range(state.players):
                        self.match.game.progress(state, self.match.rulebook.rules, seat)
        finally:
            listener.reset(token)
        return state

    def _run(self, work: Workspace, counts: Record, signal: Signal | None = None) -> int:
        state = self.match.game.state()
        rules = self.match.rulebook.rules
        connect(work, self.match, self._data, signal)
        if not isinstance(self._kernel, Loaded):
            with self._explaining(work, state, lambda: _game_index(work)):
                return self._kernel(work, state, rules, counts, signal or Signal())
        rules = rules if self.build in CHECKED else copy_of(rules)  # only checks keep it from being written
        try:
            return self._kernel(work, state, rules, counts, signal or Signal(), callees=list(self._apart.values()))
        except Faulted as failure:
            stop = self._stop_of(failure, work, state)
        raise GameFailed(stop) if signal else self.explain(stop, work.audit.is_on)

    def _stop_of(self, failure: Faulted, work: Workspace, state: BaseState) -> Stop:
        assert isinstance(self._kernel, Loaded)
        is_apart = failure.status > 0 and failure.status & APART
        source = self._apart[work.seating.seated[state.seat]] if is_apart else self._kernel
        return Stop(_game_index(work), state.round, fault_of(failure.status, source.functions))

    def rehearsal(self, most_blocks: int, signal: Signal, buffers: Record) -> tuple[Callable[[int, int], int], Record]:
        """Prepare for one thread's many short runs, which aren't counted.

        Return a function that plays some blocks from a first and says how many it finished, and the place where it
        leaves their last states. A game that fails raises GameFailed. The first label's strategy works in `buffers`.
        """
        assert isinstance(self._kernel, Loaded)
        game = self.match.game
        size = self.match.setup.block_size
        at = len(self._blank._buffer)
        work = copy_of(self._blank, spare=most_blocks * size * game.state._dtype.itemsize)
        counts = Counts()
        work.recording.states_at = at - work.recording._at
        connect(work, self.match, self._data, signal, buffers)
        state = game.state()
        records = work, state, copy_of(self.match.rulebook.rules), counts, signal
        run = self._kernel.bound(*records, callees=list(self._apart.values()))
        squares = np.asarray(counts.squares)[: self.measures.width]

        def play(first: int, blocks: int) -> int:
            work.schedule.first_block = first
            work.schedule.blocks = blocks
            squares[:] = 0
            try:
                return run()
            except Faulted as failure:
                raise GameFailed(self._stop_of(failure, work, state)) from None

        return play, part(work, at, Record)

    def adviser(self, player: int) -> tuple[ChooseMove, Callable[[], Any]]:
        """Return a player's strategy, to ask outside any game of ours, and a function that gives it a fresh mind."""
        work = copy_of(self._blank)
        connect(work, self.match, self._data, None)
        strategy = as_if_plain(self.match, player, lambda: None)
        at = work.seating.players[player].fresh_mind_at

        def fresh_mind() -> Any:
            mind = strategy.mind()
            copy_bytes(mind, part(work.seating, at, Record), mind._dtype.itemsize)
            mind.luck._seed(self.match.setup.seed, player)
            return mind

        return strategy.choose, fresh_mind

    def explain(self, stop: Stop, audit: bool = False) -> PlayError:
        """Return the error for a game that stopped.

        An error that plain Python has too is found by playing the game again there.
        """
        message = f"{self._game_name(stop.index)}, round {stop.round}: {stop.fault}"
        if stop.fault.cause is Cause.ERROR:
            try:
                self.replay(stop.index, lambda *told: None, audit)
            except PlayError as error:
                return error
            return PlayError(message)
        failure = GameError(message, self.match, stop.index)
        failure.__cause__ = Faulted(stop.fault.cause)
        return failure

    def _game_name(self, index: int) -> str:
        return f"game index {index} of seed {self.match.setup.seed}"

    @contextlib.contextmanager
    def _explaining(self, work: Workspace, state: BaseState, index: Callable[[], int]) -> Iterator[None]:
        """Turn a failure in plain Python into a PlayError, and keep a game's prints off standard output."""
        functions = [self.match.game.apply, *(strategy.choose for strategy in self.match.strategies)]
        depth = limit("MAX_CALL_DEPTH", *functions)
        usual_depth = sys.getrecursionlimit()
        sys.setrecursionlimit(min(2**30, usual_depth + depth))
        try:
            with contextlib.redirect_stdout(sys.stderr):
                yield
        except Exception as error:
            cause = cause_of(error, self.match, work.seating, state, depth)
            source = None if isinstance(error, StopIteration) else error  # contextlib would raise that one instead
            message = f"{self._game_name(index())}, round {state.round}: {cause}"
            raise GameError(message, self.match, index()) from source
        finally:
            sys.setrecursionlimit(usual_depth)


def _game_index(work: Workspace) -> int:
    return work.schedule.first_block * work.schedule.rotations + work.schedule.game


def received(match: Match, build: Build, evidence: programs.Evidence) -> Engine:
    programs.refuse_other_code(match, evidence)
    return Engine(match, build)
