"""What a card is worth, in resources: to play now, and to have in hand."""

from evenhand.simcore.games.philadelphia.components import NONE, Card, Effect, Rules, Type
from evenhand.simcore.games.philadelphia.state import State, landmark_resources
from evenhand.strategies.philadelphia.developer import FAR, Developer, Style, is_answer

URGENT = 1000.0  # the game hangs on it
FRESH_CARD = 2.0
PROGRESS = 6.0  # a component that the aim lacks


def income_worth(state: State, rules: Rules, mind: Developer) -> float:
    """Of one more resource a turn. It falls once the hand can be paid for."""
    income = state.income[state.seat] + landmark_resources(state, rules)
    if income >= max(4, mind.hand_cost):
        return 0.5
    if mind.style == Style.RUSH:
        return 1.0
    return 30.0 if mind.style == Style.ECONOMY else max(2.0, 14.0 - 1.5 * income)


def play_worth(state: State, rules: Rules, mind: Developer, card: int, can_finish: bool) -> float:
    printed = rules.card[card]
    worth = effect_worth(state, rules, mind, printed, can_finish)
    if printed.type == Type.LANDMARK:
        return worth + landmark_worth(state, rules, mind, printed)
    worth += printed.resources * income_worth(state, rules, mind)
    progress = 100.0 if can_finish else PROGRESS if mind.style == Style.RUSH else 1.5  # a component can wait in hand
    if printed.type == Type.NEIGHBORHOOD and card == mind.aim and mind.site == NONE:
        return worth + progress * (2 if mind.style == Style.RUSH else 0.5)
    if printed.type != Type.COMPONENT:
        return worth
    if mind.wants[printed.component] > 0 and mind.site != NONE:
        return worth + progress
    is_spare = mind.held[printed.component] > mind.wants[printed.component] + 1  # one is kept for repairs
    return worth - (1.0 if is_spare else PROGRESS) if len(state.player[state.seat].sites) else -1.0


def landmark_worth(state: State, rules: Rules, mind: Developer, card: Card) -> float:
    """A Landmark pays everyone, so it helps whoever is shortest of resources for the cards in hand."""
    now = landmark_resources(state, rules)
    if card.resources < now and state.income[state.seat] + card.resources < rules.mean_cost:
        return -URGENT / 100  # it would starve itself
    own = min(1.0, mind.hand_cost / (2.0 * (state.income[state.seat] + now + 1)))
    theirs = 0.0
    for steps in range(1, state.players if mind.style != Style.ECONOMY else 0):
        rival = state.after(state.seat, steps)
        theirs = max(theirs, min(1.0, len(state.player[rival].hand) / (state.income[rival] + now + 1)))
    return (card.resources - now) * (own - theirs) * income_worth(state, rules, mind)


def effect_worth(state: State, rules: Rules, mind: Developer, card: Card, can_finish: bool) -> float:
    effect, amount, player = card.effect, card.amount, state.player[state.seat]
    if effect == Effect.NONE:
        return 0.0
    is_desperate = mind.rival_missing == 0 and mind.answers == 0
    if effect == Effect.DRAW:
        return amount * (URGENT / 10 if is_desperate else FRESH_CARD)
    if effect == Effect.EXTRA_RESOURCES:
        lacking = mind.hand_cost - state.budget - state.income[state.seat] - landmark_resources(state, rules)
        return float(min(amount, lacking))
    if effect in (Effect.SEARCH, Effect.RECOVER):
        best = 0.0
        for other in player.deck if effect == Effect.SEARCH else player.discards:
            best = max(best, hand_worth(state, rules, mind, other, state.budget - card.cost, 0))
        return best - 3.0  # it may find more later
    if is_answer(card):
        return answer_worth(mind)
    if effect == Effect.PROTECT:
        return 50.0 if can_finish else -PROGRESS
    harm = 0.0
    for steps in range(1, state.players):
        rival = state.player[state.after(state.seat, steps)]
        harm = max(harm, float(min(amount, len(rival.hand if effect == Effect.DISCARD else rival.citizens))))
    return harm * (4.0 if mind.style == Style.DISRUPTOR else 1.5) / (state.players - 1) - 0.1


def answer_worth(mind: Developer) -> float:
    if mind.rival_missing == 0:
        return 10 * URGENT
    is_spare = mind.style == Style.RUSH or (mind.answers > 1 and mind.style != Style.DISRUPTOR)
    return 1.0 if is_spare and mind.rival_missing < FAR else -PROGRESS


def hand_worth(state: State, rules: Rules, mind: Developer, card: int, budget: int, in_hand: int) -> float:
    """`in_hand` is 1 for a card that is there already, and 0 for one that could be added."""
    printed = rules.card[card]
    if mind.shuns[card]:
        return 0.0
    if is_answer(printed):
        if mind.rival_missing == 0 and mind.answers == in_hand and printed.cost <= budget:
            return URGENT
        return (7.0 if mind.style == Style.DISRUPTOR else 4.0) / (1 + mind.answers - in_hand) - 0.01 * printed.cost
    if printed.type == Type.COMPONENT:
        is_wanted = mind.wants[printed.component] > mind.held[printed.component] - in_hand
        return (PROGRESS + 2.0 * (mind.undrawn <= 1) if is_wanted else 1.0) - 0.1 * printed.cost
    if printed.type == Type.NEIGHBORHOOD:
        is_wanted = mind.aim == NONE or (card == mind.aim and mind.site == NONE)
        return 10.0 - printed.total_needs - 0.5 * printed.cost if is_wanted else 0.1
    if printed.effect == Effect.PROTECT:
        return 3.0 + 4.0 * (mind.undrawn == 0)
    stays = printed.resources * (printed.type != Type.LANDMARK) * income_worth(state, rules, mind) / 3
    return 0.5 + stays + 3.0 * (printed.effect == Effect.SEARCH)
