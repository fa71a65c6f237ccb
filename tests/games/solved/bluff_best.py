"""Bluff, solved. The equilibrium comes from a linear programme, and `exploitability` proves it in exact fractions.

A policy maps (seat, card, history) to the chance of betting or calling. Seats and cards count from 0, and a history has
`c` for a check and `b` for a bet. There are other equilibria, so judge a policy by its exploitability alone.
"""

from fractions import Fraction

from evenhand import strategy

CARDS = 6
DEALS = CARDS * (CARDS - 1)
VALUES = (Fraction(-11, 180), Fraction(11, 180))  # chips a hand
DECISIONS = [(0, ""), (1, "c"), (1, "b"), (0, "cb")]
TWELFTHS = [  # for each decision, from the lowest card up
    [5, 0, 0, 0, 12, 3],
    [10, 0, 0, 6, 12, 12],
    [0, 0, 4, 12, 12, 12],
    [0, 0, 9, 12, 12, 12],
]
EQUILIBRIUM = {
    (seat, card, history): Fraction(twelfths[card], 12)
    for (seat, history), twelfths in zip(DECISIONS, TWELFTHS)
    for card in range(CARDS)
}


def first_seats_chips(policy, first, second):
    """What the first seat wins on average, when the seats hold these cards."""
    showdown = 1 if first > second else -1
    opens, calls_back = policy[0, first, ""], policy[0, first, "cb"]
    bets, calls = policy[1, second, "c"], policy[1, second, "b"]
    after_bet = calls * 2 * showdown + (1 - calls)
    after_check = bets * (calls_back * 2 * showdown - (1 - calls_back)) + (1 - bets) * showdown
    return opens * after_bet + (1 - opens) * after_check


def best_reply(policy, seat):
    """The most chips a hand that this seat can win, when the other follows the policy."""
    one, two = (history for decider, history in DECISIONS if decider == seat)
    total = 0
    for card in range(CARDS):
        plans = [{**policy, (seat, card, one): a, (seat, card, two): b} for a in (0, 1) for b in (0, 1)]
        others = [other for other in range(CARDS) if other != card]
        if seat == 0:
            total += max(sum(first_seats_chips(plan, card, other) for other in others) for plan in plans)
        else:
            total -= min(sum(first_seats_chips(plan, other, card) for other in others) for plan in plans)
    return total / Fraction(DEALS)


def exploitability(policy):
    """For a best reply in each seat, the chips a hand that it wins beyond that seat's value. (0, 0) is perfect."""
    return tuple(best_reply(policy, seat) - VALUES[seat] for seat in range(2))


@strategy
def best(state, rules, mind, moves):
    """Plays the equilibrium. The second legal move is the bet or the call."""
    faces_bet = state.has_bet[state.after(state.seat)]
    decision = (3 if faces_bet else 0) if state.seat == 0 else (2 if faces_bet else 1)
    return moves[1] if mind.luck.below(12) < TWELFTHS[decision][state.hand[state.seat][0]] else moves[0]
