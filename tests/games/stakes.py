"""A betting game where the seat that wins most hands loses chips.

Seat 1 bets safe or bold. A safe bet wins 1 chip nine times in ten, and else loses 12: -0.3 a hand. A bold one wins 10
chips three times in ten, and else loses 1: +2.3 a hand.
"""

from enum import IntEnum

from evenhand import Array, BaseRules, BaseState, Game, Stream, metric, setting, strategy

Bet = IntEnum("Bet", ["SAFE", "BOLD"], start=0)


class Rules(BaseRules):
    forfeit: int = setting(12, "what a safe bet can lose", 0, 50)


class State(BaseState):
    die: Stream
    chips: Array[int] = metric("chips won")
    debt: Array[int] = metric("chips lost")


def setup(state, rules):
    state.deal_factions(state.die, 2)


def legal(state, rules, moves):
    moves.add(Bet.SAFE)
    moves.add(Bet.BOLD)


def apply(state, rules, move):
    roll = state.die.below(10)
    won = (1 if roll < 9 else -rules.forfeit) if move == Bet.SAFE else (10 if roll < 3 else -1)
    state.chips[0], state.chips[1] = won, -won
    state.debt[0], state.debt[1] = -won, won
    state.win(0 if won > 0 else 1)


@strategy
def safe(state, rules, mind, moves):
    """Always the safe bet."""
    return moves[0]


@strategy
def bold(state, rules, mind, moves):
    """Always the bold bet."""
    return moves[len(moves) - 1]


GAME = Game(
    state=State,
    rules=Rules,
    setup=setup,
    legal=legal,
    apply=apply,
    move_kinds=Bet,
    factions=["Red", "Blue"],
    payoff="chips",
)
