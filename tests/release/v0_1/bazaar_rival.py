"""A strategy for a user's game, in a file of its own."""

from bazaar_parts import Move

import evenhand


@evenhand.strategy
def quick_seller(state, rules, mind: evenhand.Mind, moves: evenhand.Moves):
    """Sells or accepts when it can, and otherwise makes the last move."""
    for move in moves:
        if evenhand.kind_of(move) == Move.SELL or move == Move.ACCEPT:
            return move
    return moves[len(moves) - 1]
