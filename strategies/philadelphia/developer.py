"""What a Philadelphia strategy keeps in mind: the neighborhood that it aims at, and the threats against it."""

from enum import IntEnum

from evenhand import Array, Int16, Planner, size, zeros
from evenhand.simcore.games.philadelphia.components import MAX_TYPES, NONE, Card, Effect, Rules, Type
from evenhand.simcore.games.philadelphia.state import State, landmark_resources

Style = IntEnum("Style", ["BALANCED", "RUSH", "ECONOMY", "DISRUPTOR"])

UNDRAWN = 7  # what a component that is yet to be drawn counts as, in resources
FAR = 10_000


class Developer(Planner):
    style: int

    site: int  # that it aims at; NONE while that neighborhood is still in hand
    aim: int  # the neighborhood's card, or NONE if it has none at all
    wants: Array[Int16] = size(MAX_TYPES)  # components that the aim lacks
    held: Array[Int16] = size(MAX_TYPES)
    undrawn: int  # of those wants
    to_finish: int  # resources, were the undrawn to cost `UNDRAWN` each
    hand_cost: int
    answers: int  # cards in hand that can break a neighborhood
    rival_missing: int  # the fewest components that any exposed rival neighborhood lacks

    next_card: int
    exchanges: bool
    turn_seen: int = NONE
    plays: int  # this turn


def is_answer(card: Card) -> bool:
    return card.effect == Effect.REMOVE_COMPONENT or card.effect == Effect.REMOVE_NEIGHBORHOOD


def survey(state: State, rules: Rules, mind: Developer) -> None:
    player, prices = state.player[state.seat], zeros(MAX_TYPES)
    mind.held.fill(0)
    mind.hand_cost = mind.answers = 0
    for card in player.hand:
        printed, is_usable = rules.card[card], not mind.shuns[card]
        is_component = is_usable & (printed.type == Type.COMPONENT)
        mind.held[printed.component] += is_component
        prices[printed.component] += printed.cost * is_component
        mind.hand_cost += printed.cost * (printed.type > Type.NEIGHBORHOOD)
        mind.answers += is_usable & is_answer(printed)
    for kind in range(rules.component_types):
        prices[kind] //= max(1, mind.held[kind])
    choose_aim(state, rules, mind, prices)
    mind.rival_missing = FAR
    for steps in range(1, state.players):
        for index in state.player[state.after(state.seat, steps)].sites:
            site = state.site[index]
            if not site.protected and site.missing < rules.card[site.card].total_needs:
                mind.rival_missing = min(mind.rival_missing, site.missing)


def choose_aim(state: State, rules: Rules, mind: Developer, prices: Array[int]) -> None:
    """The neighborhood, on the table or in hand, that is cheapest to finish."""
    player, best = state.player[state.seat], FAR
    income = state.income[state.seat] + landmark_resources(state, rules)
    mind.site = mind.aim = NONE
    for index in player.sites:
        cost = 0
        for kind in range(rules.component_types):
            cost += cost_of(mind, prices, kind, state.site[index].short[kind])
        if cost < best:
            best, mind.site, mind.aim = cost, index, state.site[index].card
    for card in player.hand:
        if rules.card[card].type == Type.NEIGHBORHOOD and not mind.shuns[card]:
            cost = rules.card[card].cost - rules.card[card].resources * (mind.style != Style.RUSH)
            cost += UNDRAWN * max(0, rules.card[card].cost - income)
            for kind in range(rules.component_types):
                cost += cost_of(mind, prices, kind, rules.card[card].needs[kind])
            if cost < best:
                best, mind.site, mind.aim = cost, NONE, card
    mind.to_finish, mind.undrawn = best, 0
    for kind in range(rules.component_types):
        if mind.aim == NONE:
            mind.wants[kind] = 1
        elif mind.site == NONE:
            mind.wants[kind] = rules.card[mind.aim].needs[kind]
        else:
            mind.wants[kind] = max(0, state.site[mind.site].short[kind])
        mind.undrawn += max(0, mind.wants[kind] - mind.held[kind])


def cost_of(mind: Developer, prices: Array[int], kind: int, count: int) -> int:
    in_hand = max(0, min(count, mind.held[kind]))
    return in_hand * prices[kind] + max(0, count - in_hand) * UNDRAWN
