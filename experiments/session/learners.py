"""`-s learned`: several independent learners for each setup, which are kept in the cache."""

import contextlib
import functools
import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pydantic

from evenhand.experiments.options.resolving import Resolved
from evenhand.experiments.session.progress import Progress
from evenhand.simcore.errors import BadInput
from evenhand.simcore.files import write_whole
from evenhand.simcore.native import cache
from evenhand.simcore.running import programs
from evenhand.simcore.running.workers import Workers
from evenhand.simcore.setups.match import Match
from evenhand.simcore.setups.setup import Entrant, Frozen
from evenhand.simcore.source.reach import Reach
from evenhand.simcore.wording import counted
from evenhand.strategies import learned
from evenhand.strategies.learned.fitting import Ensemble
from evenhand.strategies.learned.network import Network
from evenhand.strategies.learned.training.judging import Hall, building_on
from evenhand.strategies.learned.training.learning import learn_apart
from evenhand.strategies.learned.training.planning import NothingToLearn
from evenhand.strategies.learned.training.schoolroom import Schoolroom

LEARNERS = 6
SIDE = 0.5  # of the effort, for each setup that starts from shared players
MOST_KEPT, MOST_AT_HAND = 200, 16  # on the disk, and in memory


class _Kept(Frozen):
    networks: list[Network]
    improved: int  # how many of them beat their start


class Learners:
    def __init__(self, workers: Workers, progress: Progress) -> None:
        self._workers, self._progress = Workers(workers.jobs), progress  # here, whatever the backend
        self._origin: Resolved | None = None
        self._setups, self._has_said_time = 1, False
        self._recent: dict[str, tuple[int, Ensemble]] = {}

    def share(self, origin: Resolved, setups: int) -> None:
        """From now on each setup's learners go on from this one's, for equally long. The first call holds."""
        if self._origin is None:
            self._origin, self._setups = origin, setups

    def ready(self, case: Resolved) -> Resolved:
        """With every `learned` player taught."""
        match, entrants, data = case.match, [], {}
        for entrant in match.setup.strategies:
            if entrant.learns_here and not entrant.data:
                ensemble = self._ensemble(case, entrant)
                entrant, data[ensemble.digest] = entrant.model_copy(update={"data": ensemble.digest}), ensemble
            entrants.append(entrant)
        return replace(case, match=match.seating(entrants, data)) if data else case

    def _ensemble(self, case: Resolved, entrant: Entrant) -> Ensemble:
        effort, earlier, origin = float(entrant.parameters["effort"]), None, self._origin
        assert entrant.guide
        if origin and origin.match.code.strategies(origin.match.setup.mode).keys() >= {entrant.guide.name}:
            free = entrant.model_copy(update={"always": [], "never": []})
            earlier, effort = self._taught(origin, free, effort, None), effort * SIDE
        return self._taught(case, entrant, effort, earlier)

    def _taught(self, case: Resolved, entrant: Entrant, effort: float, earlier: Ensemble | None) -> Ensemble:
        player = building_on(entrant)
        match = case.match.seating([player])
        played = (
            match.setup.model_dump(exclude={"game", "fingerprint", "seating"}),
            match.digest(),
            programs.keys_of(match),
        )
        key = hashlib.sha256(repr([*played, effort, earlier and earlier.digest, _method()]).encode()).hexdigest()
        path = cache.folder() / f"{key}.players"
        if key not in self._recent:
            if not (kept := _read(path)):
                kept = self._learn(case, entrant, effort, earlier.networks if earlier else [None] * LEARNERS)
                _keep(path, kept)
            self._recent[key] = kept.improved, Ensemble(kept.networks)
        improved, ensemble = self._recent[key] = self._recent.pop(key)
        self._recent = dict(list(self._recent.items())[-MOST_AT_HAND:])
        if improved < LEARNERS and not earlier and player.guide:
            some = f"{LEARNERS - improved} of the {LEARNERS} learners"
            self._progress.note(f"{some} found nothing better than {player.guide.name}, and play as it does.")
        return ensemble

    def _learn(self, case: Resolved, entrant: Entrant, effort: float, earlier: Sequence[Network | None]) -> _Kept:
        assert entrant.guide
        start = entrant.guide.model_copy(update={"always": entrant.always, "never": entrant.never})
        try:
            room = Schoolroom(hall_for(case, self._workers, self._progress), start, earlier[0])
        except NothingToLearn:
            return _Kept(networks=[Network.blank(0)] * LEARNERS, improved=LEARNERS)
        moves = effort * room.plan.moves
        if not self._has_said_time:
            self._has_said_time = True
            later = self._setups * SIDE if self._origin else 0
            total = moves * (self._setups if earlier[0] else 1 + later)
            each = f" for each of {counted(self._setups, 'setup')}" if self._setups > 1 else ""
            time = duration(total * room.plan.work, min(self._workers.jobs, 8 * LEARNERS))
            self._progress.note(f"Teaching {LEARNERS} independent learners{each}. That will take {time}.")
        names = [f"learner {number}{' goes on' if earlier[0] else ''}" for number in range(LEARNERS)]
        outcomes = learn_apart(room, names, earlier, moves / LEARNERS, self._progress.practice(moves))
        return _Kept(networks=[one.network for one in outcomes], improved=sum(one.has_improved for one in outcomes))


def hall_for(case: Resolved, workers: Workers, progress: Progress) -> Hall:
    """Learning is always compiled."""
    game = case.match.game
    if not game.hides_something and shuffles(case.match):
        progress.note(
            "This game shuffles, yet declares nothing hidden, so a learner sees the order of every pile. "
            "Say who sees each: docs/views.md."
        )
    return Hall(case.match, "checked" if case.build == "python" else case.build, workers, progress.watcher.compiling)


def shuffles(match: Match) -> bool:
    """Whether the rules shuffle a pile, by the kit's method or by a function of their own that says so."""
    functions = Reach(match.game.setup, match.game.apply).functions
    return any("shuffle" in name for function in functions for name in function.__code__.co_names)


def duration(work: float, jobs: int) -> str:
    seconds = 10 + 1.2 * work / 1e9 / jobs
    if seconds < 45:
        return "under a minute"
    count, unit = (round(seconds / 60), "minute") if seconds < 6000 else (round(seconds / 3600), "hour")
    return f"roughly {counted(count, unit)} on {counted(jobs, 'core')}"


@functools.cache
def _method() -> str:
    """A hash of the code that learns."""
    files = sorted([*Path(learned.__file__).parent.rglob("*.py"), Path(__file__)])
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def _read(path: Path) -> _Kept | None:
    kept = None
    with contextlib.suppress(OSError, pydantic.ValidationError):
        kept = _Kept.model_validate_json(path.read_bytes())
        path.touch()
    return kept


def _keep(path: Path, kept: _Kept) -> None:
    """A cache that can't be written is no error."""
    with contextlib.suppress(OSError, BadInput):
        write_whole(path, kept.model_dump_json())
        ours = sorted(path.parent.glob("[0-9a-f]" * 64 + ".players"), key=lambda file: -file.stat().st_mtime)
        for file in ours[MOST_KEPT:]:
            file.unlink()
