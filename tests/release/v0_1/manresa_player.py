"""A user's strategy for Manresa. It makes only the kinds of move that it knows, in whatever order they come."""

from evenhand import strategy, unpack

GATHER, CLAIM_PRIVILEGE, USE_PRIVILEGE, DECLINE, PAY = range(5)


def glance(state, rules):
    seat = state.seat
    total = state.round + state.first + state.phase + state.placed + state.free_boxes + state.open_boxes
    total += state.heir + state.next_heir + state.prosperous_site + state.protected_site + state.bought_box
    total += state.owed + state.privileges_used[seat] + state.cards_gathered[seat] + state.cards_lost[seat]
    for box in range(12):
        total += box * state.worker[box]
    for privilege in range(4):
        total += state.owner[privilege] + state.holder[privilege] + state.claimant[privilege]
    return total + rules.mode + rules.workers + rules.goal + rules.supply + rules.placement_order


def worth(state, rules, kind, first, second, third):
    seat = state.seat
    if kind == GATHER:
        site = first // 2
        lacking = rules.cost[state.faction[seat]][state.built[seat]][site] - state.hand[seat][site]
        return min(lacking, rules.box_yield[first]) * (rules.die_faces - rules.misfortunes[site])
    if kind == CLAIM_PRIVILEGE:
        return 5 if (state.round + first) % 3 == 0 else 0
    if kind == USE_PRIVILEGE:
        return 1 if first == state.privilege and (state.round + second) % 4 else -1
    if kind == PAY:
        return state.hand[seat][first]
    return 0


@strategy
def player(state, rules, mind, moves):
    """Makes the move of the highest worth. What it sees of the position breaks ties."""
    position = glance(state, rules)
    chosen, top = moves[0], -1_000_000_000
    for move in moves:
        kind, first, second, third = unpack(move)
        if kind <= PAY:
            whim = (position % 1009 + 1) * (1 + 7 * kind + 31 * first + 101 * second + 211 * third) % 1009
            value = 1009 * worth(state, rules, kind, first, second, third) + whim
            if value > top or (value == top and move < chosen):
                chosen, top = move, value
    return chosen
