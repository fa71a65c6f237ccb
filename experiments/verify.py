"""Does a game keep the contract that every result rests on?"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import joblib

from evenhand.experiments.options.lineups import StrategySpec
from evenhand.experiments.options.options import Options
from evenhand.experiments.options.resolving import Resolved
from evenhand.experiments.options.spelling import quoted
from evenhand.experiments.session.effort import game_count
from evenhand.experiments.session.session import Session
from evenhand.simcore.errors import PlayError
from evenhand.simcore.kernel.auditing import Cheat, Leak
from evenhand.simcore.kernel.choosing import IllegalMove
from evenhand.simcore.kernel.loop import NoLegalMove
from evenhand.simcore.kernel.workspace import Signal
from evenhand.simcore.kit.state import BaseState
from evenhand.simcore.records.record import ReadOnly
from evenhand.simcore.running.engine import Engine
from evenhand.simcore.running.failures import GameFailed
from evenhand.simcore.running.secrecy import doubts_about, explained, face_up_note
from evenhand.simcore.setups.code import GameCode
from evenhand.simcore.setups.setup import Entrant, Frozen

DEFAULT_GAMES = 200
LEAST_BLOCKS = 20  # for one thread
TURNS_A_GAME = 40  # where games are longer than this, fewer are audited
PLAIN_TURNS = 100  # for each mixed line-up: plain Python is hundreds of times slower

CHECKS = {
    "invariants": "Invariants and bounds hold after every move",
    "legal-moves": "A legal move always exists, and strategies choose one",
    "repeatable": "The same seed gives the same game",
    "hidden": "No strategy uses what its seat can't see",
    "plain-python": "Compiled and plain-Python play agree",
}
NO_REDEAL = "No strategy uses future dice (with nothing declared hidden, all else counts as seen)"


class ContractCheck(Frozen):
    name: str
    about: str
    status: Literal["pass", "fail", "not reached", "can't tell"]
    problem: str | None = None


class Verification(Frozen):
    game: str
    setups: int
    games: int
    checks: list[ContractCheck]

    @property
    def passed(self) -> bool:
        return all(check.status in ("pass", "can't tell") for check in self.checks)


@dataclass
class _Failure(Exception):
    check: str
    problem: str


def verify(options: Options, games: int | str = DEFAULT_GAMES, session: Session | None = None) -> Verification:
    """Try every mode, player count and strategy, or just those that the options name.

    It stops at the first failure, as the other checks then say little.
    """
    session = session or Session()
    count = game_count(games)
    watcher = session.progress.watcher
    code = session.code(options.game)
    cases = [session.resolve(case) for case in _cases(options, code)]
    mixed = {(case.match.setup.mode, case.match.setup.players) for case in cases if len(case.match.setup.labels) > 1}
    setups = played = 0
    failure = None
    for case in cases:
        case = session.learners.ready(case)
        setup = case.match.setup
        try:
            checked = Engine(case.match, "audited", watcher.compiling)
            usual = checked if case.build == "checked" else Engine(case.match, case.build, watcher.compiling)
            watcher.progress(count * setups, count * len(cases))
            in_python = len(setup.labels) > 1 or (setup.mode, setup.players) not in mixed
            blocks = -(-count // setup.block_size)
            played += _examine(case, checked, usual, blocks, in_python, session.workers.jobs)
        except _Failure as found:
            line_up = " ".join(f"-s {quoted(entrant.spec)}" for entrant in setup.strategies)
            failure = replace(found, problem=f"{found.problem}\nWith --mode {quoted(setup.mode)} {line_up}")
            break
        setups += 1
    abouts = CHECKS | {"hidden": NO_REDEAL}
    if code.game.hides_something:
        abouts["hidden"] = ". ".join(filter(None, [CHECKS["hidden"], face_up_note(code.game, ()).rstrip(".")]))
    checks = [
        ContractCheck(name=name, about=about, status="fail", problem=failure.problem)
        if failure and failure.check == name
        else ContractCheck(name=name, about=about, status="not reached" if failure else "pass")
        for name, about in abouts.items()
    ]
    doubts = {doubt.reason: doubt for case in cases for doubt in doubts_about(case.match)}
    if doubts and not failure:
        problem = f"Only scripts can play, and one may peek unnoticed: {explained(list(doubts.values()))}"
        unsure = ContractCheck(name="hidden", about=CHECKS["hidden"], status="can't tell", problem=problem)
        checks = [unsure if check.name == unsure.name else check for check in checks]
    return Verification(game=options.game, setups=setups, games=played, checks=checks)


def _cases(options: Options, code: GameCode) -> Iterator[Options]:
    """Yield the options to try: each strategy at a table of its own, then all of them mixed."""
    modes = code.game.modes if options.mode is None else [options.mode]
    counts: Sequence[int | None] = [options.players]
    if options.players is None and len(options.strategies) < 2:
        counts = [count for count in code.game.players if count >= len(options.factions)] or counts
    for mode, players in itertools.product(modes, counts):
        names = [StrategySpec(name) for name in code.strategies(mode)]
        line_ups: list[Sequence[StrategySpec | Entrant]] = (
            [options.strategies] if options.strategies else [[name] for name in names]
        )
        if not options.strategies and players and min(players, len(names)) > 1:
            line_ups += [(names * players)[start : start + players] for start in range(0, len(names), players)]
        for line_up in line_ups:
            yield replace(options, mode=mode, players=players, strategies=line_up)


def _examine(case: Resolved, checked: Engine, usual: Engine, blocks: int, in_python: bool, jobs: int) -> int:
    size = case.match.setup.block_size
    game = case.match.game
    rules = case.match.rulebook.rules

    described: set[int] = set()

    def describe(seating: object, state: BaseState, line: str) -> None:
        if state.round not in described:
            described.add(state.round)
            game.position(state, rules)

    try:
        # Before the audit, where a game that doesn't repeat would look like another fault.
        together = _last_states(checked, blocks, jobs)
        alone = [state for block in range(min(blocks, 20)) for state in checked.last_states(block, 1)]
        _agree(case, "repeatable", together, alone, "when played again, alone")
        audited = -(-_games_within(together, TURNS_A_GAME * len(together)) // size)
        _agree(case, "invariants", together, _last_states(checked, audited, jobs, audit=True), "when it is audited")
        _agree(case, "plain-python", together, _last_states(usual, blocks, jobs), "without bounds checks")
        if in_python:
            plain = Engine(case.match, "python")
            told = [plain.replay(index, describe) for index in range(_games_within(together, PLAIN_TURNS))]
            _agree(case, "plain-python", together, told, "in plain Python")
    except PlayError as error:
        raise _Failure(_check_of(error.__cause__), str(error)) from None
    return audited * size


def _last_states(engine: Engine, blocks: int, jobs: int, audit: bool = False) -> list[BaseState]:
    """Return the games' last states, played on threads. If any fails, play all again here, to find the first."""
    step = max(LEAST_BLOCKS, -(-blocks // jobs))
    stop = Signal()
    if step < blocks:
        play = joblib.delayed(engine.last_states)
        threads = joblib.Parallel(jobs, backend="threading")
        try:
            shares = threads(play(first, min(step, blocks - first), audit, stop) for first in range(0, blocks, step))
            return [state for states in shares for state in states]
        except GameFailed:
            pass
        finally:
            stop.stop = 1
    return engine.last_states(0, blocks, audit)


def _games_within(states: Sequence[BaseState], turns: int) -> int:
    """Count how many of the first games fit in so many turns, and at least one."""
    return max(1, sum(so_far <= turns for so_far in itertools.accumulate(s.round * s.players for s in states)))


def _check_of(cause: BaseException | None) -> str:
    if isinstance(cause, ReadOnly):
        return "repeatable" if cause.is_of_rules else "hidden"
    if isinstance(cause, Cheat | Leak):
        return "hidden"
    if isinstance(cause, NoLegalMove | IllegalMove):
        return "legal-moves"
    return "invariants" if cause else "plain-python"


def _agree(case: Resolved, check: str, first: Sequence[BaseState], second: Sequence[BaseState], how: str) -> None:
    for index, (one, other) in enumerate(zip(first, second)):
        if bytes(one) != bytes(other):
            differing = [name for name in one._fields if repr(getattr(one, name)) != repr(getattr(other, name))]
            game = f"game index {index} of seed {case.match.setup.seed}"
            raise _Failure(check, f"{game} ends differently {how}, in: {', '.join(differing)}")
