"""`-s learned`: several independent leagues for each setup, whose players are kept in the cache."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace

from evenhand.experiments.options.resolving import Resolved
from evenhand.experiments.options.spelling import bad
from evenhand.experiments.session.progress import Progress
from evenhand.experiments.training.calibration import Calibration, NothingToLearn
from evenhand.experiments.training.crew import with_crew
from evenhand.experiments.training.evaluation import Evaluator, building_on
from evenhand.experiments.training.hyperparameters import (
    ADAPTING_EFFORT,
    ENSEMBLE_NEEDS,
    ENSEMBLE_WORK,
    LEARNERS,
)
from evenhand.experiments.training.leagues import Leagues
from evenhand.experiments.training.setup import TrainingSetup
from evenhand.simcore.running import programs
from evenhand.simcore.running.secrecy import doubts_about, explained, refuse_peeking
from evenhand.simcore.running.workers import Workers
from evenhand.simcore.setups.players import Learned, Player
from evenhand.simcore.setups.setup import Entrant, Frozen
from evenhand.simcore.source.fingerprints import evenhand_fingerprint
from evenhand.simcore.store import UserCache, key_of
from evenhand.strategies.learned.binding import Ensemble
from evenhand.strategies.learned.network import Mix, Network
from evenhand.strategies.learned.records import MOST_EFFORT

MOST_AT_HAND = 16  # So many ensembles are kept in memory.
LEARNED_MOVE = 2.5  # A learned move takes about so many times as long as a scripted one.


class _Kept(Frozen):
    mixes: list[Mix]
    improved: int  # How many of them beat their start.
    work: float  # What they were given, in all.

    @functools.cached_property
    def ensemble(self) -> Ensemble:
        return Ensemble(self.mixes)


class Learners:
    def __init__(self, workers: Workers, progress: Progress) -> None:
        self._workers = workers if workers.backend == "dask" else Workers(workers.jobs)
        self._progress = progress
        self._origin: Resolved | None = None
        self._setups = 1
        self._has_said_time = False
        self._recent: dict[str, _Kept] = {}

    def share(self, origin: Resolved, setups: int) -> None:
        """Have each later setup's learners fine-tuned from this one's, for equally long. The first call holds."""
        if self._origin is None:
            self._origin = origin
            self._setups = setups

    def ready(self, case: Resolved) -> Resolved:
        """Return the case with every `learned` player trained."""
        data: dict[str, Ensemble] = {}
        entrants = [one.with_player(self._trained(case, data, one, one.player)) for one in case.match.setup.strategies]
        return replace(case, match=case.match.seating(entrants, data)) if data else case

    def _trained(self, case: Resolved, data: dict[str, Ensemble], entrant: Entrant, player: Player) -> Player:
        """Return a player of this entrant's with its learners named by their digests, and add those to `data`."""
        if not isinstance(player, Learned) or player.data:
            return player.map_bases(functools.partial(self._trained, case, data, entrant))
        if player is entrant.player.named:
            learner = entrant.with_player(player)
        else:  # a base has no habits
            learner = Entrant(label=player.usual_label, player=player)
        ensemble = self._for(case, learner).ensemble
        data[ensemble.digest] = ensemble
        return replace(player, data=ensemble.digest)

    def _for(self, case: Resolved, entrant: Entrant) -> _Kept:
        origin = self._origin
        shared = None
        if origin and entrant.base.name == origin.match.code.default_script(origin.match.setup.mode).name:
            shared = self._taught(origin, entrant.model_copy(update={"always": [], "never": []}), None)
        return self._taught(case, entrant, shared)

    def best(self, case: Resolved, work: float) -> Entrant | None:
        """Return the player of a short league from the case's first, or None if no league can play here."""
        start = case.match.setup.strategies[0]
        if case.build == "python" or not case.metadata.has_decisions or case.match.strategy_of(start).is_slow:
            return None
        if doubts := doubts_about(case.match):
            self._progress.note(f"Only {start.label} will play, as a learner could peek: {explained(doubts)}")
            return None
        try:
            return self.league(case, start, work)
        except NothingToLearn:
            return None

    def league(self, case: Resolved, start: Entrant, work: float, against: Entrant | None = None) -> Entrant:
        """Run one league for at most so much work, and return its player, or the start if it finds nothing better.

        A start that has learned before goes on from there, with any habits that it has been given since.
        """
        store = case.match.code.store
        is_learned = isinstance(start.player, Learned)
        earlier = store.data_of(start.player, Ensemble).mixes[0] if is_learned else None
        player = building_on(start)

        def learn() -> _Kept:
            training, calibration = prepared(case, start, earlier, against, self._workers, self._progress)
            needed = calibration.league_work * (ADAPTING_EFFORT if earlier or against else 1)
            return self._run(Leagues(training, calibration, [("league", earlier)], min(needed, work)))

        facts = [work, start.player.data, against and (against.spec, against.player.data)]
        kept = self._remembered(case, player, facts, learn)
        return player.with_data(store.add(kept.ensemble)) if kept.improved else start

    def _remembered(
        self, case: Resolved, player: Entrant, facts: Sequence[object], learn: Callable[[], _Kept]
    ) -> _Kept:
        match = case.match.seating([player])
        setup = match.setup.model_dump(exclude={"game", "fingerprint", "seating"})
        key = key_of("learners", evenhand_fingerprint(), programs.match_fingerprint(match), setup, *facts)
        kept = self._recent.pop(key, None)
        if kept is None and (stored := UserCache().read(key)):
            kept = _Kept.model_validate_json(stored)
        if kept is None:
            kept = learn()
            UserCache().write(key, kept.model_dump_json().encode())
        self._recent = dict([*self._recent.items(), (key, kept)][-MOST_AT_HAND:])
        return kept

    def _taught(self, case: Resolved, entrant: Entrant, shared: _Kept | None) -> _Kept:
        facts = [entrant.parameters, shared and shared.ensemble.digest]
        kept = self._remembered(case, building_on(entrant), facts, lambda: self._learn(case, entrant, shared))
        if kept.improved < LEARNERS and not shared:
            some = f"{LEARNERS - kept.improved} of the {LEARNERS} learners"
            self._progress.note(f"{some} found nothing clearly better than {entrant.base.name}, and play as it does.")
        return kept

    def _learn(self, case: Resolved, entrant: Entrant, shared: _Kept | None) -> _Kept:
        start = entrant.base.model_copy(update={"always": entrant.always, "never": entrant.never})
        earlier: Sequence[Mix | None] = shared.mixes if shared else [None] * LEARNERS
        try:
            training, calibration = prepared(case, start, earlier[0], None, self._workers, self._progress)
        except NothingToLearn:
            return _Kept(mixes=[Mix.of(Network.blank(0))] * LEARNERS, improved=LEARNERS, work=0)
        work = float(entrant.parameters["effort"]) * min(ENSEMBLE_WORK, ENSEMBLE_NEEDS * calibration.natural_work)
        if shared and shared.work:
            work = ADAPTING_EFFORT * shared.work
        if not self._has_said_time:
            self._has_said_time = bool(self._origin)
            runs: float = self._setups if shared else 1
            if self._origin and not shared:
                runs += self._setups * ADAPTING_EFFORT
            self._progress.forecast(work * runs)
            each = f" for each of {self._setups:,} setups" if self._setups > 1 else ""
            who = f"{LEARNERS} independent learners as {entrant.label}"
            self._progress.note(f"Teaching {who}{each}.")
        names = [f"league {number}{' goes on' if shared else ''}" for number in range(LEARNERS)]
        return self._run(Leagues(training, calibration, list(zip(names, earlier)), work / LEARNERS))

    def _run(self, leagues: Leagues) -> _Kept:
        work = leagues.work * len(leagues.starts)
        outcomes = leagues.run(self._workers, self._progress.practice(work, leagues.calibration.move_work))
        return _Kept(mixes=[one.mix for one in outcomes], improved=sum(one.has_improved for one in outcomes), work=work)


def check_effort(effort: float) -> None:
    if not 0.001 <= effort <= MOST_EFFORT:
        raise bad("effort", f"expected a number from 0.001 to {MOST_EFFORT:,}, not {effort:g}.")


def prepared(
    case: Resolved, start: Entrant, earlier: Mix | None, against: Entrant | None, workers: Workers, progress: Progress
) -> tuple[TrainingSetup, Calibration]:
    """Compile a case for learning, even under --debug, and sample its games. `earlier` is the start's data, if any."""
    refuse_peeking("a learner", doubts_about(case.match))
    workers.connect()
    build = "checked" if case.build == "python" else case.build
    programs.compile_ahead(case.match, build == "checked", [building_on(start)], with_branching=False)
    training = TrainingSetup(Evaluator(case.match, build, progress.watcher.compiling), start, against)
    network = earlier.main if earlier and earlier.main.features else None
    return training, with_crew(1, lambda crew: training.calibrate(network, crew))
