"""Playing blocks of a match on one thread, compiled or in plain Python."""

import contextlib
import functools
import sys
from collections.abc import Callable, Iterator
from typing import Any, Literal

from simcore import loading, loop
from simcore.audit import Cheat
from simcore.chance import Stream, salt_of
from simcore.choosing import IllegalMove
from simcore.errors import BadInput, PlayError
from simcore.match import Cast, Match
from simcore.measures import Measures
from simcore.moves import Moves
from simcore.native import cache
from simcore.plan import INDIRECT, MAX_GAMES, MAX_STREAMS, Counts, Plan, Player, Signal
from simcore.primitives import copy_bytes, listener, mix, part
from simcore.records import Record, copy_of, parts_of
from simcore.settings import configure
from simcore.state import NOBODY, BaseState, Mind, Planner
from simcore.tally import Tally
from simcore.values import id_of

# "checked" adds bounds checks and can audit; "python" does both without compiling.
Build = Literal["fast", "checked", "python"]


class GameFailed(Exception):
    """Compiled code raised. The argument is the game's index."""


class Engine:
    """A match, ready to play. Threads may share it: each call works in memory of its own."""

    def __init__(self, match: Match, build: Build, on_compile: Callable[[], None] = lambda: None) -> None:
        self.match, self.build = match, build
        self.measures = Measures(match)
        cast, strategies = match.cast, match.strategies
        self._scripts = list(cast.scripts)
        self._addresses = [0] * len(strategies)
        self._kernel: Callable[..., int | None]
        if build == "python":
            self._scripts += strategies
            self._kernel = loop.kernel(cast.game, self._scripts, audits=True)
        else:
            checked = build == "checked"
            program = functools.partial(_kernel_program, cast, checked)
            self._kernel = cache.load(program(), cache.Build(program, checked), on_compile)
            for index, entrant in enumerate(match.setup.strategies):
                if entrant.file:
                    program = functools.partial(_strategy_program, cast, match.setup.mode, entrant.name, entrant.file)
                    self._addresses[index] = cache.load(program(), cache.Build(program, True), on_compile).address
        self._plan = self._blank_plan()

    def __reduce__(self) -> tuple[object, ...]:
        return Engine, (self.match, self.build)

    def tally(self, first: int, blocks: int, signal: Signal | None = None) -> Tally:
        """Play and count some blocks.

        A worker passes a `signal`. Once that says stop, only complete blocks count; and a game that fails
        raises GameFailed, for the main thread to `explain`.
        """
        plan, counts, total = copy_of(self._plan), Counts(), Tally()
        while total.blocks < blocks and not (signal and signal.stop):
            plan.first_block = first + total.blocks
            plan.blocks = min(MAX_GAMES // plan.rotations, blocks - total.blocks)
            total += Tally.of(plan, counts, self._run(plan, counts, signal), self.measures.pairs)
        return total

    def last_states(self, first: int, blocks: int, audit: bool = False) -> list[BaseState]:
        """How each game of some blocks ended."""
        state, size = self.match.game.state, self.match.setup.block_size
        step = 256  # too few for the totals to cut a slice short
        states = []
        for start in range(first, first + blocks, step):
            count = min(step, first + blocks - start)
            plan = copy_of(self._plan, spare=count * size * state._dtype.itemsize)
            plan.first_block, plan.blocks, plan.audit = start, count, audit
            plan.kept_states_at = at = len(self._plan._buffer)
            self._run(plan, Counts())
            states += [part(plan, at + game * state._dtype.itemsize, state) for game in range(count * size)]
        return states

    def replay(self, index: int, listen: Callable[[Plan, Any, str], None], audit: bool = False) -> BaseState:
        """Play one game alone in plain Python, calling `listen` with the plan, the state and each line told."""
        plain = self if self.build == "python" else Engine(self.match, "python")
        plan, state = copy_of(plain._plan), self.match.game.state()
        plan.first_block, plan.first_rotation = divmod(index, self.match.setup.block_size)
        plan.blocks, plan.rotations, plan.audit = 1, plan.first_rotation + 1, audit
        token = listener.set(lambda line: listen(plan, state, line))
        try:
            with plain._explaining(plan, state, lambda: index):
                plain._kernel(plan, state, copy_of(self.match.rulebook.rules), Counts(), Signal())
        finally:
            listener.reset(token)
        return state

    def _run(self, plan: Plan, counts: Counts, signal: Signal | None = None) -> int:
        def index() -> int:
            return plan.first_block * plan.rotations + plan.game

        state = self.match.game.state()
        with self._explaining(plan, state, index):
            done = self._kernel(plan, state, copy_of(self.match.rulebook.rules), counts, signal or Signal())
        if done is None:
            raise GameFailed(index()) if signal else self.explain(index(), plan.audit)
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
    def _explaining(self, plan: Plan, state: BaseState, index: Callable[[], int]) -> Iterator[None]:
        """Turn a failure in plain Python into a PlayError, and keep a game's prints off standard output."""
        try:
            with contextlib.redirect_stdout(sys.stderr) if self.build == "python" else contextlib.nullcontext():
                yield
        except Exception as error:
            cause = str(error)
            if isinstance(error, IllegalMove | Cheat):
                label = self.match.setup.strategies[plan.seated[state.seat]].label
                cause = f"the strategy {label}, in seat {state.seat + 1}, {error}"
            elif place := loading.where(error):
                cause = f"{place}: {type(error).__name__}{': ' if cause else ''}{error}"
            raise PlayError(f"{self._game_name(index())}, round {state.round}: {cause}") from error

    def _blank_plan(self) -> Plan:
        game, setup, strategies = self.match.game, self.match.setup, self.match.strategies
        state_room, mind_room = _room(game.state), max(_room(strategy.mind) for strategy in strategies)
        plan = Plan(spare=4 * state_room + (2 * setup.players + 1) * mind_room)
        plan.seed_key = mix(setup.seed ^ salt_of("seed"))
        plan.rotations, plan.max_rounds = setup.block_size, setup.max_rounds
        plan.shuffle_seats = setup.seating == "rotated" and (len(setup.labels) > 1 or bool(setup.factions))
        plan.win_unit, plan.columns = self.measures.win_unit, self.measures.columns
        plan.items, plan.metrics = len(self.match.rulebook.items), len(self.measures.metrics)
        for index, slot in enumerate(self.measures.metrics):
            plan.metric[index] = slot
        plan.width, plan.pairs = self.measures.width, len(self.measures.pairs)
        for index, pair in enumerate(self.measures.pairs):
            plan.pair[index][0], plan.pair[index][1] = pair
        streams = list(parts_of(game.state, Stream))
        if len(streams) > MAX_STREAMS:
            raise BadInput(f"a state has at most {MAX_STREAMS} streams.")
        plan.streams = len(streams)
        for stream, (name, offset) in zip(plan.stream, streams):
            stream.offset, stream.salt = offset, salt_of(name)

        fresh = game.state()
        fresh.players = setup.players
        plan.fresh_state_at = Plan._dtype.itemsize
        copy_bytes(part(plan, plan.fresh_state_at, game.state), fresh, fresh._dtype.itemsize)
        plan.spare_state_at = plan.fresh_state_at + state_room
        plan.spare_mind_at = plan.spare_state_at + 3 * state_room
        for index in range(setup.players):
            plan.seat_salt[index] = salt_of(f"seat {index}")
            player = plan.players[index]
            player.mind_at = plan.spare_mind_at + (2 * index + 1) * mind_room
            player.fresh_mind_at = player.mind_at + mind_room
            self._enter(plan, player, index)
        return plan

    def _enter(self, plan: Plan, player: Player, index: int) -> None:
        game, setup = self.match.game, self.match.setup
        entrant, strategy = setup.strategies[index], self.match.strategies[index]
        player.address = self._addresses[index]
        player.script = INDIRECT if player.address else self._scripts.index(strategy)
        player.label = setup.labels.index(entrant.label)
        factions = [id_of(name) for name in game.factions]
        player.faction = factions.index(setup.factions[index]) if index < len(setup.factions) else NOBODY
        mind = strategy.mind()
        configure(mind, entrant.parameters)
        habits = dict.fromkeys(entrant.always, 1) | dict.fromkeys(entrant.never, -1)
        player.has_habits = bool(habits)
        for name, kind in game.kinds.items():
            player.kind_habit[kind] = habits.get(name, 0)
        for item, name in enumerate(self.match.rulebook.items):
            if name in habits:
                slot = player.item_habit[player.item_habits]
                slot[0], slot[1] = item, habits[name]
                player.item_habits += 1
                if isinstance(mind, Planner):
                    mind.shuns[item] = habits[name] < 0
        player.mind_size = mind._dtype.itemsize
        copy_bytes(part(plan, player.fresh_mind_at, Mind), mind, player.mind_size)


def _kernel_program(cast: Cast, checked: bool) -> cache.Program:
    game = cast.game
    return cache.Program(loop.kernel(game, cast.scripts, checked), (Plan, game.state, game.rules, Counts, Signal))


def _strategy_program(cast: Cast, mode: str, name: str, file: str) -> cache.Program:
    strategy = cast.strategy(mode, name, file)
    return cache.Program(strategy.choose, (cast.game.state, cast.game.rules, strategy.mind, Moves))


def _room(record: type[Record]) -> int:
    return -(-record._dtype.itemsize // 8) * 8
