"""A user's strategy for Philadelphia. It makes only the kinds of move that it knows, in whatever order they come."""

from evenhand import strategy, unpack

LANDMARK, NEIGHBORHOOD, COMPONENT, CITIZEN, EVENT, END_TURN, EXCHANGE_HAND, SEARCH, RECOVER, TARGET = range(10)
DISCARD, REMOVE_COMPONENT, REMOVE_CITIZEN, REMOVE_NEIGHBORHOOD, PROTECT = range(10, 15)


def glance(state, rules):
    total = state.round + state.turn + state.step + state.budget + state.landmarks_played + state.landmark
    total += state.landmark_owner + state.effect + state.choices_left + state.event
    total += sum(state.player[state.seat].hand)
    for seat in range(state.players):
        own = state.player[seat]
        total += len(own.deck) + 2 * len(own.hand) + sum(own.discards) + sum(own.citizens) + own.windfall
        total += sum(own.components) + sum(own.built_on) + state.income[seat] + state.cards_played[seat]
        for site in own.sites:
            total += state.site[site].card + state.site[site].protected + state.site[site].waiting
    return total + rules.hand_size + rules.draws + rules.cards + rules.charter + rules.build_on


def worth(state, rules, kind, first, second, third):
    own = state.player[state.seat]
    if kind == COMPONENT:
        site = state.site[second]
        return 40 - site.missing if site.short[rules.card[first].component] > 0 else -1
    if kind == NEIGHBORHOOD:
        return 30 - rules.card[first].total_needs if len(own.sites) < 3 else -1
    if kind in (LANDMARK, CITIZEN):
        return 5 + rules.card[first].resources
    if kind == EVENT:
        return 1 + rules.card[first].amount - own.has_played[first]
    if kind == EXCHANGE_HAND:
        return 1 if len(own.hand) > 12 else -1
    if kind in (SEARCH, RECOVER):
        return 1 if rules.card[first].type == COMPONENT else 0
    if kind == DISCARD:
        return rules.card[first].cost
    if kind == TARGET:
        return len(state.player[first].hand)
    if kind == REMOVE_COMPONENT:
        return -state.site[second].missing if third != state.seat else -50
    if kind == REMOVE_CITIZEN:
        return state.income[second] if second != state.seat else -50
    if kind in (REMOVE_NEIGHBORHOOD, PROTECT):
        return -state.site[first].missing if (first in own.sites) == (kind == PROTECT) else -50
    return 0


@strategy
def player(state, rules, mind, moves):
    """Makes the move of the highest worth. What it sees of the position breaks ties."""
    position = glance(state, rules)
    chosen, top = moves[0], -1_000_000_000
    for move in moves:
        kind, first, second, third = unpack(move)
        if kind <= PROTECT:
            whim = (position % 1009 + 1) * (1 + 7 * kind + 31 * first + 101 * second + 211 * third) % 1009
            value = 1009 * worth(state, rules, kind, first, second, third) + whim
            if value > top or (value == top and move < chosen):
                chosen, top = move, value
    return chosen
