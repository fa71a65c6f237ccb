"""What happened in one game?"""

from simcore.engine import Engine
from simcore.errors import listing
from simcore.match import Match
from simcore.plan import Plan
from simcore.state import CAPPED, STALLED, BaseState


def narrate(match: Match, index: int) -> list[str]:
    """Game `index` of a run, line by line. It is played alone, in plain Python."""
    lines: list[str] = []
    told_round = 0

    def position(state: BaseState) -> list[str]:
        return match.game.state_text(state, match.rulebook.rules).splitlines() if match.game.state_text else []

    def listen(plan: Plan, state: BaseState, line: str) -> None:
        nonlocal told_round
        if not lines:
            labels = [match.setup.strategies[plan.seated[seat]].label for seat in range(state.players)]
            lines.append(f"Seats, in order: {listing(labels)}.")
        if state.round > match.setup.max_rounds:
            return
        if state.round != told_round:
            lines.extend([*(position(state) if told_round else []), "", f"Round {state.round}"])
            told_round = state.round
        lines.append(f"  {line}")

    state = Engine(match, "python").replay(index, listen)
    return [*lines, *position(state), "", _outcome(state)]


def _outcome(state: BaseState) -> str:
    if state.ending in (STALLED, CAPPED):
        return "Unfinished: " + ("the game can never end." if state.ending == STALLED else "it reached a limit.")
    winners = [seat + 1 for seat in range(state.players) if state.winners >> seat & 1]
    if len(winners) > 1:
        return f"Seats {listing(winners)} share the win in round {state.round}."
    return f"{f'Seat {winners[0]}' if winners else 'Nobody'} wins in round {state.round}."
