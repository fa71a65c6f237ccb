"""What happened in one game?"""

from dataclasses import replace
from pathlib import Path

from evenhand.experiments import failures
from evenhand.experiments.options.lineups import line_up, read_spec
from evenhand.experiments.options.options import Options
from evenhand.experiments.options.resolving import Resolved
from evenhand.experiments.options.spelling import within
from evenhand.experiments.results.simulation import Simulation
from evenhand.experiments.saved import is_saved_run, load
from evenhand.experiments.session.effort import MAX_GAMES
from evenhand.experiments.session.session import Session
from evenhand.simcore.errors import BadInput, PlayError
from evenhand.simcore.kernel.seating import Seating
from evenhand.simcore.kit.state import CAPPED, STALLED, BaseState
from evenhand.simcore.running.engine import Engine
from evenhand.simcore.running.failures import GameError
from evenhand.simcore.setups.match import Match
from evenhand.simcore.setups.setup import Setup
from evenhand.simcore.wording import listing
from evenhand.strategies.registry import notes_on_players


def match_to_replay(options: Options, index: int, session: Session) -> Match:
    """`options.game` may be a saved run or a .failure file, which has all that its games need."""
    within("index", index, 0, MAX_GAMES)
    if not is_saved_run(options.game):
        return session.learners.ready(session.resolve(options)).match
    if options.game.lower().endswith(failures.SUFFIX):
        failure = failures.read_failure(Path(options.game))
        return replace(_case_of(failure.setup, options.game, session).match, data=failure.data)
    saved = load(Path(options.game))
    if not isinstance(saved, Simulation):
        raise BadInput(f"{options.game} holds many setups. Replay one by naming its game and options.")
    case = _case_of(saved.setup, options.game, session)
    if index >= saved.games:
        session.progress.note(
            f"That run ended at index {saved.games - 1:,}. This is a game that it would have gone on to."
        )
    return _with_players(case, session)


def _case_of(setup: Setup, source: str, session: Session) -> Resolved:
    """Join a stored setup to today's code."""
    code = session.code(setup.game)
    if code.fingerprint(setup.files) != setup.fingerprint:
        session.progress.note(
            "The code of the game or its strategies has changed since this run, so the game may go differently."
        )
    try:
        defaults = {name: setting.default for name, setting in code.game.settings.items()}
        settings = {name: code.game.settings[name].range.read(value) for name, value in setup.settings.items()}
        case = session.resolve(Options(game=setup.game, mode=setup.mode, players=setup.players))
        match = Match.of(code, setup.model_copy(update={"settings": defaults | settings}))
    except KeyError as error:
        raise BadInput(f"{source}: the game no longer has the setting or table {error}.") from None
    return replace(case, match=match)


def _with_players(case: Resolved, session: Session) -> Match:
    """A saved run has only a hash of its playbooks, and of what its players had learned."""
    match = case.match
    entrants = []
    for entrant in match.setup.strategies:
        wanted = read_spec(entrant.spec) if any(one.data for one in entrant.player.walk()) else entrant
        entrants.append(line_up(match.code, match.setup.mode, 1, [wanted], match.rulebook)[0].labelled(entrant.label))
    seated = session.learners.ready(replace(case, match=match.seating(entrants))).match
    notes_on_players(seated)
    if seated.setup != match.setup:
        session.progress.note(
            "A playbook or a learned player has changed since this run, so the game may go differently."
        )
    return seated


def narrate(match: Match, index: int, lines: list[str] | None = None, session: Session | None = None) -> list[str]:
    """Tell game `index` of a run, played alone in plain Python. If it fails, `lines` holds what was told so far."""
    lines = [] if lines is None else lines
    told_round = 0

    def position(state: BaseState) -> list[str]:
        return match.game.position(state, match.rulebook.rules).splitlines()

    def listen(seating: Seating, state: BaseState, line: str) -> None:
        nonlocal told_round
        if not lines:
            labels = [match.setup.strategies[seating.seated[seat]].label for seat in range(state.players)]
            lines.append(f"Seats, in order: {listing(labels)}.")
        if state.round > match.setup.max_rounds:
            return
        if state.round != told_round:
            lines.extend([*(position(state) if told_round else []), "", f"Round {state.round}"])
            told_round = state.round
        lines.append(f"  {line}")

    engine = Engine(match, "python", (session or Session()).progress.watcher.compiling)
    try:
        state = engine.replay(index, listen)
    except GameError as error:  # this is its replay, so there is nothing to keep for one
        raise PlayError(str(error)) from error.__cause__
    lines += [*position(state), "", outcome_of(state)]
    return lines


def outcome_of(state: BaseState) -> str:
    if state.ending in (STALLED, CAPPED):
        return "Unfinished: " + ("the game can never end." if state.ending == STALLED else "it reached a limit.")
    winners = [seat + 1 for seat in range(state.players) if state.winners >> seat & 1]
    if len(winners) > 1:
        return f"Seats {listing(winners)} share the win in round {state.round}."
    return f"{f'Seat {winners[0]}' if winners else 'Nobody'} wins in round {state.round}."
