"""Reading off how a player mixes its moves, by asking it many times."""

import itertools
from typing import Any

from evenhand.experiments.options.options import read_options
from evenhand.experiments.options.resolving import resolve
from evenhand.simcore.kit.moves import Moves
from evenhand.simcore.running.engine import Engine

DECISIONS = [(0, ""), (1, "c"), (1, "b"), (0, "cb")]  # a seat, after these checks and bets


def bluffing_policy(game: str, spec: str, tries: int) -> dict[tuple[int, int, str], float]:
    """In six-card poker: how often a player bets or calls, for each seat, card and history."""
    engine = Engine(resolve(read_options(game, strategy=spec)).match, "checked")
    played, rules = engine.match.game, engine.match.rulebook.rules
    choose, fresh_mind = engine.adviser(0)
    policy = {}

    def bets(state: Any, moves: Moves, game_number: int) -> bool:
        mind = fresh_mind()
        mind.luck._seed(game_number, 0)
        return bool(choose(state, rules, mind, moves) == moves[1])

    for card, (seat, history) in itertools.product(range(6), DECISIONS):
        state: Any = played.state()
        others = [other for other in range(6) if other != card]
        state.players, state.hand[seat], state.hand[1 - seat], state.deck = 2, [card], others[:1], others[1:]
        for letter in history:
            played.apply(state, rules, "cb".index(letter))
        moves = Moves()
        played.legal(state, rules, moves)
        policy[seat, card, history] = sum(bets(state, moves, number) for number in range(tries)) / tries
    return policy
