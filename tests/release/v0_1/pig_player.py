"""A user's strategies for Pig."""

from evenhand import Mind, setting, strategy

ROLL, HOLD = 1, 2


class Careful(Mind):
    at: int = setting(18, "the sum to hold at when level", 0, 100)


@strategy
def player(state, rules, mind: Careful, moves):
    """Risks more when behind, and less as the game goes on."""
    behind = max(state.banked) - state.banked[state.seat]
    enough = mind.at + behind // 8 - state.round // 5 + rules.head_start
    if state.at_risk >= max(enough, 1) or state.banked[state.seat] + state.at_risk >= rules.target:
        return HOLD
    return ROLL


@strategy
def by_position(state, rules, mind, moves):
    """Holding is the first legal move and rolling the second, as docs/api.md says."""
    return moves[0] if state.at_risk >= 22 else moves[1]
