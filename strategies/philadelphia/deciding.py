"""Spending a turn's budget, and choosing targets."""

from evenhand import Moves, unpack, zeros
from evenhand.simcore.games.philadelphia.components import MAX_DECK, NONE, Effect, Rules, Type
from evenhand.simcore.games.philadelphia.state import Move, State, Step, owner_of
from evenhand.simcore.games.philadelphia.turn import can_play
from evenhand.strategies.philadelphia.developer import Developer, is_answer, survey
from evenhand.strategies.philadelphia.judging import FRESH_CARD, URGENT, hand_worth, play_worth

HAND_WORDS = MAX_DECK // 32 + 1  # for a bit for each card in hand
MOST_PLAYS = 100  # in a turn: free cards that fetch one another could go round for ever


def decide(state: State, rules: Rules, mind: Developer, moves: Moves, style: int) -> int:
    mind.style = style
    survey(state, rules, mind)
    if state.effect != Effect.NONE:
        return mind.best(state, rules, moves, choice_worth)
    mind.plays = mind.plays + 1 if mind.turn_seen == state.round else 0
    mind.turn_seen = state.round
    gain = exchange_gain(state, rules, mind) if state.step == Step.EXCHANGE else 0.0
    mind.exchanges = gain > plan(state, rules, mind)
    return mind.best(state, rules, moves, turn_worth)


def plan(state: State, rules: Rules, mind: Developer) -> float:
    """Fill the budget with the best value for money. Of those cards, the one of the earliest step is next.

    Returns their worth, and leaves the survey as if they had been played.
    """
    hand, budget, total = state.player[state.seat].hand, state.budget, 0.0
    can_finish = mind.undrawn == 0 and mind.to_finish <= budget * (state.step <= Step.BUILD)
    taken, earliest, mind.next_card = zeros(HAND_WORDS), 99, NONE
    while mind.plays < MOST_PLAYS:
        best, top, best_worth = NONE, 0.0, 0.0
        for place in range(len(hand)):
            card = hand[place]
            is_left = taken[place // 32] >> place % 32 & 1 == 0 and not mind.shuns[card]
            if is_left and rules.card[card].cost <= budget and can_play(state, rules, card):
                worth = play_worth(state, rules, mind, card, can_finish)
                if worth / (rules.card[card].cost + 0.1) > top:
                    best, top, best_worth = place, worth / (rules.card[card].cost + 0.1), worth
        if best == NONE:
            break
        printed = rules.card[hand[best]]
        taken[best // 32] |= 1 << best % 32
        budget, total = budget - printed.cost, total + best_worth
        if printed.type == Type.COMPONENT:
            mind.wants[printed.component] -= 1
            mind.held[printed.component] -= 1
        if is_answer(printed):
            mind.answers, mind.rival_missing = mind.answers - 1, mind.rival_missing + 1
        if min(printed.type, Type.CITIZEN) < earliest:
            earliest, mind.next_card = min(printed.type, Type.CITIZEN), hand[best]
    return total


def exchange_gain(state: State, rules: Rules, mind: Developer) -> float:
    hand, kept = state.player[state.seat].hand, 0.0
    for card in hand:
        kept += hand_worth(state, rules, mind, card, 0, 1)
    return -(-len(hand) // rules.exchange_rate) * FRESH_CARD * (1 if mind.aim == NONE else 0.5) - kept


def turn_worth(state: State, rules: Rules, mind: Developer, move: int) -> float:
    kind, card, site, _ = unpack(move)
    if kind == Move.END_TURN:
        return 0.0
    if kind == Move.EXCHANGE_HAND:
        return 2 * URGENT if mind.exchanges else -2 * URGENT
    worth = URGENT if card == mind.next_card else -URGENT - card
    if kind == Move.COMPONENT:
        is_needed = state.site[site].short[rules.card[card].component] > 0
        if owner_of(site) != state.seat:
            return worth - 1 - is_needed
        if is_needed:
            worth += 100.0 if site == mind.site else 10 / state.site[site].missing
    return worth


def choice_worth(state: State, rules: Rules, mind: Developer, move: int) -> float:
    kind, first, second, _ = unpack(move)
    if kind in (Move.SEARCH, Move.RECOVER):
        return hand_worth(state, rules, mind, first, state.budget, 0)
    if kind == Move.DISCARD:
        return -hand_worth(state, rules, mind, first, 0, 1)
    if kind == Move.TARGET:
        return danger(state, first) - 0.01 * len(state.player[first].hand)
    if kind == Move.REMOVE_CITIZEN:
        return rules.card[first].resources + danger(state, second)
    if kind == Move.PROTECT:
        return -float(state.site[first].missing)
    index = second if kind == Move.REMOVE_COMPONENT else first
    site, turns_away = state.site[index], (owner_of(index) - state.seat) % state.players
    worth = URGENT / (1 + site.missing) - turns_away
    if kind == Move.REMOVE_NEIGHBORHOOD:
        return worth
    return worth * (site.short[rules.card[first].component] >= 0) + 0.1 * rules.card[first].cost


def danger(state: State, seat: int) -> float:
    """How near a rival is to a complete neighborhood, from 0 to 1."""
    nearest = 0.0
    for index in state.player[seat].sites:
        nearest = max(nearest, 1 / (1 + state.site[index].missing))
    return nearest
