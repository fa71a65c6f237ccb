"""`search` against OpenSpiel's C++ `MCTSBot` on Connect Four, with no more time for a move than the bot takes."""

import statistics
import time

from benchmarks.games import CONNECT_FOUR, engine_of
from evenhand.simcore.kit.moves import Moves, pack, unpack

GAMES, PILOT_GAMES = 400, 20
SIMULATIONS = 1000  # the bot's, for each move


def against_mcts_bot(guide: str = "random") -> tuple[float, float, float]:
    """The share of games that a search with that guide wins outright, and each side's mean seconds for a move."""
    budget = SIMULATIONS
    for _ in range(2):
        _, own, other = _duel(guide, budget, PILOT_GAMES)
        budget = int(0.85 * budget * other / own)
    return _duel(guide, budget, GAMES)


def _duel(guide: str, budget: int, games: int) -> tuple[float, float, float]:
    import pyspiel

    engine = engine_of(CONNECT_FOUR, f"{guide}:search={budget}", build="checked")
    game, rules, theirs = engine.match.game, engine.match.rulebook.rules, pyspiel.load_game("connect_four")
    search, fresh_mind = engine.adviser(0)
    times: dict[bool, list[float]] = {True: [], False: []}
    wins = 0
    for index in range(games):
        # As in OpenSpiel's own example: an exploration constant of 2, one rollout a simulation, and the solver on.
        bot = pyspiel.MCTSBot(
            theirs, pyspiel.RandomRolloutEvaluator(1, index), 2.0, SIMULATIONS, 1000, True, index, False
        )
        mind = fresh_mind()
        mind.luck._seed(index, 0)
        state, board, seat = game.state(), theirs.new_initial_state(), index % 2
        state.players = 2
        while not board.is_terminal():
            moves, is_ours = Moves(), state.seat == seat
            game.legal(state, rules, moves)
            start = time.perf_counter()
            column = unpack(search(state, rules, mind, moves))[1] if is_ours else bot.step(board)
            times[is_ours].append(time.perf_counter() - start)
            game.apply(state, rules, pack(0, column))
            board.apply_action(column)
        if not state.is_over() or (state.winners == 1 << seat) != (board.returns()[seat] > 0):
            raise SystemExit("The two implementations of Connect Four disagree about who won.")
        wins += state.winners == 1 << seat
    return wins / games, statistics.fmean(times[True]), statistics.fmean(times[False])
