"""How well can this game be played, and how?"""

import time
from dataclasses import replace
from pathlib import Path
from typing import Literal

from evenhand.experiments.learn.showings import CurvePoint, Showing, curve_of, showings_of
from evenhand.experiments.learn.style import Holdings, Part, Tendency, style_of
from evenhand.experiments.options.lineups import StrategySpec, line_up, read_spec
from evenhand.experiments.options.options import Options
from evenhand.experiments.options.resolving import Resolved
from evenhand.experiments.options.spelling import bad, spelling, spelt
from evenhand.experiments.results.documents import Experiment, context_of
from evenhand.experiments.session.learners import check_effort, prepared
from evenhand.experiments.session.session import Session
from evenhand.experiments.training.calibration import is_guided
from evenhand.experiments.training.crew import Crew, with_crew
from evenhand.experiments.training.evaluation import Competitor
from evenhand.experiments.training.hyperparameters import HASTE
from evenhand.experiments.training.leagues import Leagues
from evenhand.experiments.training.outcome import Outcome, Standing
from evenhand.simcore import ownership
from evenhand.simcore.errors import BadInput
from evenhand.simcore.files import check_writable, write_whole
from evenhand.simcore.inputs.texts import inputs_so_far
from evenhand.simcore.setups.players import Learned
from evenhand.simcore.setups.setup import RANDOM, Entrant
from evenhand.simcore.stats.estimates import Estimate
from evenhand.strategies.learned.binding import Ensemble
from evenhand.strategies.learned.files import SavedPlayer
from evenhand.strategies.learned.player import LEARNED
from evenhand.strategies.registry import kind_of_file

_PLAYER = "player"


class Learning(Experiment):
    kind: Literal["learn"] = "learn"
    file: str
    spec: str  # The value of --strategy that seats the player.
    start: str
    against: str | None
    effort: float
    moves: int  # Those that all the league's learners practised.
    seconds: float
    improved: bool  # If not, the file plays as the start does.
    gain: Estimate  # The gain over the start.
    mixes: bool  # Whether it mixes its moves, to keep secrets.
    curve_rival: str
    curve: list[CurvePoint]
    showings: list[Showing]
    compared_with: str
    tendencies: list[Tendency]
    holdings: Holdings | None = None
    challenger_gain: Estimate | None = None  # What the last challenger gained on the pool's equilibrium.
    settled: bool | None = None
    struggling: bool = False  # It is behind a script, or hardly wins.
    plans: list[str] = []  # Those by which the player clearly beat practice without one, in words.
    plans_tried: int = 0
    plans_learned: list[str] = []  # Those of them that a learner followed.
    unused: list[str] = []  # The kinds of move and the items that the player never chooses.
    mix: list[Part] = []  # If it is a mix.
    pool: list[Standing] = []


def learn(
    options: Options,
    effort: float,
    start_spec: str | None,
    against_spec: str | None,
    out: Path | None,
    session: Session,
) -> Learning:
    """Run a league, test its best player and save it. After Ctrl-C, the best player so far is tested and saved."""
    began = time.perf_counter()
    note = session.progress.note
    check_effort(effort)
    out = _checked(out or _free_name(options.game))
    base = session.resolve(options)
    script = base.match.setup.strategies[0]
    start = _entrant(options, base, "from", start_spec, session) or script
    against = _entrant(options, base, "against", against_spec, session)
    is_learned = isinstance(start.player, Learned)
    if base.match.strategy_of(start).is_slow or (is_learned and not start.player.is_file):
        raise bad("from", "start from a script, a playbook, a .player file or `random`: a search is too slow for this.")
    if not is_learned and any(one.bases for one in start.player.bases):
        raise bad("from", "a playbook to start from must fall back on a script, or on nothing.")
    if against and base.match.setup.players == 1:
        raise bad("against", "a solo game has no rivals.")
    if against:
        seated = session.learners.ready(replace(base, match=base.match.seating([against]))).match
        against = seated.setup.strategies[0]
        base.match.code.store.update(seated.data)

    earlier = base.match.code.store.data_of(start.player, Ensemble).mixes[0] if is_learned else None
    training, calibration = prepared(base, start, earlier, against, session.workers, session.progress)
    base = session.surveyed(base)
    leagues = Leagues(training, calibration, [("league", earlier)], effort * calibration.league_work)
    whom = f"against {against.label}" if against else "in a league" if training.is_self_play else "by itself"
    note(f"Practising {whom}.")
    session.progress.forecast(leagues.work)
    outcome, is_partial = _outcome(leagues, session)
    out = _written(SavedPlayer.of(base.match, training.player, outcome.mix), out, session)

    baseline = start if earlier or is_guided(training.player) else script
    rivals = [against or baseline, script, RANDOM]
    work = leagues.work * (HASTE if is_partial else 1)

    def measured(crew: Crew) -> dict[str, object]:
        showings = showings_of(training, calibration, outcome, rivals, work, crew)
        first = Competitor(training.start)
        name, curve = curve_of(training, calibration, outcome, first, rivals[0], showings[0], work, crew)
        style = style_of(training, outcome.mix, baseline if outcome.has_improved else None, crew)
        return {"showings": showings, "curve_rival": name, "curve": curve, "compared_with": baseline.label, **style}

    given = [("effort", f"{effort:g}" if effort != 1 else None), ("from", start_spec), ("against", against_spec)]
    flags = [word for name, value in [*given, ("out", out)] if value for word in (f"--{name}", value)]
    files = training.player.player.files
    return Learning.model_validate(
        {
            **context_of(base),
            "command": options.command("learn", *flags),
            "file": str(out),
            "spec": f"{out}:from={files[0]}" if files else str(out),
            "start": start.label,
            "against": against and against.label,
            "effort": effort,
            "moves": outcome.moves,
            "partial": is_partial,
            "improved": outcome.has_improved,
            "gain": outcome.gain,
            "mixes": outcome.has_improved and outcome.mix.main.sampling.min_p > 0,
            "challenger_gain": outcome.challenger_gain,
            "settled": outcome.is_settled,
            "struggling": outcome.is_struggling,
            "plans": outcome.lineage.plans if outcome.has_improved else [],
            "plans_tried": outcome.plans_tried,
            "plans_learned": outcome.plans_learned,
            "pool": outcome.pool,
            **with_crew(session.workers.jobs, measured),
            "seconds": round(time.perf_counter() - began, 1),
        }
    )


def _entrant(options: Options, base: Resolved, option: str, spec: str | None, session: Session) -> Entrant | None:
    if spec is None:
        return None
    flag = spelt(option)
    setup = base.match.setup
    with spelling(lambda name: flag):
        given: StrategySpec = read_spec(spec)
        session.resolve(replace(options, players=setup.players, strategies=[given]))
        return line_up(base.match.code, setup.mode, 1, [given], base.match.rulebook)[0]


def _outcome(leagues: Leagues, session: Session) -> tuple[Outcome, bool]:
    """Run the one league, and return its outcome and whether Ctrl-C cut it short."""
    report = session.progress.practice(leagues.work, leagues.calibration.move_work)
    if session.workers.backend == "dask":
        return leagues.run(session.workers, report)[0], False
    league = leagues.league(0, report, session.progress.note)
    with session.interruptible(has_results=lambda: league.has_learned):
        return with_crew(session.workers.jobs, league.run), False
    session.progress.note("Stopped. Testing the best player so far...")
    return with_crew(session.workers.jobs, league.cut_short), True


def _free_name(game: str) -> Path:
    return next(name for name in ownership.names_for(Path(f"{Path(game).stem}.player")) if not name.exists())


def _written(player: SavedPlayer, wanted: Path, session: Session) -> Path:
    inputs = inputs_so_far()
    path = ownership.place_for(wanted, [_PLAYER], inputs)
    write_whole(path, ownership.sealed(player.text(), ownership.kind_at(path, wanted, _PLAYER)))
    kept = "" if path == wanted else f". {ownership.why_kept([wanted], inputs)}"
    session.progress.note(f"Wrote {path}{kept}", is_warning=bool(kept))
    return path


def _checked(out: Path) -> Path:
    try:
        if kind_of_file(out.name) is not LEARNED:
            raise BadInput(f"a player's file ends in .player, as in {out.stem}.player.")
        check_writable(out)
    except (BadInput, OSError) as error:
        raise bad("out", error) from None
    return out
