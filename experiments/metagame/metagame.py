"""The `metagame` experiment: the ways to play that hold up, their equilibrium, and what a change does to them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, Self

from evenhand.experiments.compare import Alternative, resolved_alternatives
from evenhand.experiments.metagame import naming
from evenhand.experiments.metagame.judging import EQUILIBRIUM, Judge, Meta, Way
from evenhand.experiments.metagame.search import Found, WaySearch
from evenhand.experiments.options.options import Options
from evenhand.experiments.options.resolving import Resolved
from evenhand.experiments.results.documents import Experiment, WrittenFile, context_of
from evenhand.experiments.results.edits import Edit, edits_between
from evenhand.experiments.session.effort import Effort
from evenhand.experiments.session.learners import check_effort, prepared
from evenhand.experiments.session.session import Session
from evenhand.experiments.training.calibration import Calibration
from evenhand.experiments.training.crew import Crew
from evenhand.experiments.training.leagues import run_each
from evenhand.experiments.training.setup import TrainingSetup, games_for
from evenhand.experiments.training.trainer import Report
from evenhand.simcore.setups.setup import Entrant
from evenhand.strategies.learned.files import SavedPlayer
from evenhand.strategies.learned.network import Mix

NEEDS = 2.5  # times the work of `learn`,
MOST_WORK = 850e9  # up to this
CHANGE_SHARE = 0.42  # of that, for each change
MATRIX = 0.04  # of the work, for the fresh games that are reported
LEAST_GAMES, MOST_GAMES = 400, 10_000  # at one table


class Candidate(Meta):
    name: str
    edits: list[Edit]
    item_names: dict[str, str]  # by id, as it may have items of its own


class Metagame(Experiment, Meta):
    kind: Literal["metagame"] = "metagame"
    effort: float
    candidates: list[Candidate] = []

    def listing(self, written: Mapping[str, WrittenFile]) -> Self:
        """Each way names the file that its player went to."""

        def with_files(ways: Sequence[Way], number: int) -> list[Way]:
            files = (written.get(player_file(way.name, number)) for way in ways)
            return [way.model_copy(update={"file": file and file.name}) for way, file in zip(ways, files)]

        changed = [
            one.model_copy(update={"ways": with_files(one.ways, number)})
            for number, one in enumerate(self.candidates, 1)
        ]
        return self.model_copy(update={"written": written, "ways": with_files(self.ways, 0), "candidates": changed})


def stem_of(name: str, change: int) -> str:
    """Return the name of a way's files, without a suffix. The baseline is change 0."""
    return (f"change-{change}-" if change else "") + (
        name if name == EQUILIBRIUM else f"way-{name}".replace("way-way", "way")
    )


def player_file(name: str, change: int) -> str:
    return f"{stem_of(name, change)}.player"


def metagame(options: Options, alternatives: Sequence[Alternative], effort: float, session: Session) -> Metagame:
    """Find the ways to play, and again under each change. After Ctrl-C, the changes that were finished are kept."""
    check_effort(effort)
    base = session.resolve(options)
    cases = resolved_alternatives(options, alternatives, session)
    training, calibration = _prepared(base, None, session)
    work = effort * min(MOST_WORK, NEEDS * calibration.league_work)
    session.progress.forecast(work * (1 + CHANGE_SHARE * len(cases)))
    session.progress.note("Looking for the ways to play.")
    first = _searched(options, session.surveyed(base), training, calibration, None, work, session)
    players = first.players(0)
    candidates = []
    with session.interruptible() as attempt:
        for number, one in enumerate({one.name: one for one in alternatives}.values(), 1):
            session.progress.note(f"Now with {one.name}.")
            case = session.surveyed(cases[one.name])
            same = (
                case.match.setup.strategies[0] == base.match.setup.strategies[0] and case.match.code is base.match.code
            )
            earlier = first if same else None
            prepared_case = _prepared(case, Mix.of(first.found.pilot) if same else None, session)
            changed = _searched(
                options.changed(*one.changes), case, *prepared_case, earlier, CHANGE_SHARE * work, session
            )
            about = {"edits": edits_between(base.match, case.match), "item_names": case.match.rulebook.items}
            candidates.append(Candidate.model_validate({"name": one.name, **about, **dict(changed.meta)}))
            players |= changed.players(number)
    words = [*dict.fromkeys(one.text for one in alternatives), *(["--effort", f"{effort:g}"] if effort != 1 else [])]
    head = {"command": options.command("metagame", *words), "effort": effort, "partial": attempt.partial}
    body = dict(first.meta) | {"candidates": candidates, "attachments": players}
    return Metagame.model_validate(head | body | context_of(first.case))


def _prepared(case: Resolved, earlier: Mix | None, session: Session) -> tuple[TrainingSetup, Calibration]:
    return prepared(case, case.match.setup.strategies[0], earlier, None, session.workers, session.progress)


@dataclass(frozen=True)
class _Searched:
    case: Resolved
    player: Entrant  # that the networks build on
    found: Found
    meta: Meta

    def players(self, change: int) -> dict[str, str]:
        """Return the text of each player's file, by its usual name."""
        mixes = {way.name: found.player for way, found in zip(self.meta.ways, self.found.ways)}
        return {
            player_file(name, change): SavedPlayer.of(self.case.match, self.player, mix).text()
            for name, mix in (mixes | {EQUILIBRIUM: self.found.mix}).items()
            if isinstance(mix, Mix)
        }


def _searched(
    options: Options,
    case: Resolved,
    training: TrainingSetup,
    calibration: Calibration,
    earlier: _Searched | None,
    work: float,
    session: Session,
) -> _Searched:
    tell = _say_nothing if session.workers.backend == "dask" else session.progress.note
    job = partial(_search, training, calibration, earlier.found if earlier else None, work, tell)
    (found,) = run_each(job, 1, work, session.workers, session.progress.practice(work, calibration.move_work))
    known = {way.name: own.profile for way, own in zip(earlier.meta.ways, earlier.found.ways)} if earlier else {}
    tables = len(found.ways) * (len(found.ways) + 1) / 2
    games = min(MOST_GAMES, max(LEAST_GAMES, games_for(MATRIX * work / tables, calibration)))
    judge = Judge(options, case, training.player, session, Effort(int(float(f"{games:.2g}"))))
    return _Searched(case, training.player, found, judge.meta(found, naming.names_for(found.ways, known)))


def _say_nothing(text: str) -> None:
    """A worker of a cluster has nobody to tell."""


def _search(
    training: TrainingSetup,
    calibration: Calibration,
    earlier: Found | None,
    work: float,
    tell: Callable[[str], None],
    index: int,
    report: Report,
    crew: Crew,
) -> Found:
    return WaySearch(training, calibration, earlier, work, report, tell).run(crew)
