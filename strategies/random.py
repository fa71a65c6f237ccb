"""The baseline for every game."""

from evenhand.simcore.kit import BaseRules, BaseState, Mind, Moves, strategy


@strategy
def random(state: BaseState, rules: BaseRules, mind: Mind, moves: Moves) -> int:
    """Any legal move, each as likely."""
    return moves[mind.luck.below(len(moves))]
