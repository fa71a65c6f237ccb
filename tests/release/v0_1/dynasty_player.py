"""A user's strategy for Dynasty. It makes only the kinds of move that it knows, in whatever order they come."""

from evenhand import strategy, unpack

END_TURN, FOUND, DRAFT, EXPLORE, HARVEST, SCAVENGE, SELL, BUILD, IMPROVE, BABY, SUITOR, BUY_ITEM, TAP = range(13)
DONE, TRADE, ARRANGE_MARRIAGE, MATCH, ADD_GOOD, ADD_BUILDING, ADD_DOWRY, PROPOSE, WITHDRAW = range(13, 22)
ACCEPT, REFUSE, KEEP_PROMISE, BREAK_PROMISE, LOSE = range(22, 27)
GOLD = 3


def glance(state, rules):
    total = state.round + state.leader + state.turn + state.phase + state.event + state.deaths_have_begun
    total += sum(state.supply) + sum(state.pool) + sum(state.free_hexes) + sum(state.unbuilt) + sum(state.items)
    total += len(state.tiles) + len(state.events) + sum(state.past_events) + sum(state.suitors) + state.deal.made
    for seat in range(state.players):
        house = state.house[seat]
        total += sum(house.goods) + sum(house.bonus) + house.crew.members + house.traits_had + state.prestige[seat]
        for member in house.family:
            person = state.person[member]
            total += person.trait + person.female + person.dominant + person.tapped + person.generation
    return total + rules.buildings + rules.items_in_play + rules.suitor_gold + rules.deal_size + rules.founders


def worth(state, rules, kind, first, second, third):
    house = state.house[state.seat]
    if kind == BUY_ITEM:
        return 20 + rules.item[first].prestige
    if kind in (BABY, SUITOR):
        return 10 if len(house.family) < 7 else -1
    if kind in (BUILD, IMPROVE):
        return 9 - rules.building[first].cost[kind - BUILD].goods[GOLD] - 9 * house.owned[first][0]
    if kind == SELL:
        return 2 + house.goods[first]
    if kind == HARVEST:
        return 5 + (second == state.seat)
    if kind in (EXPLORE, SCAVENGE):
        return 4
    if kind in (TRADE, ARRANGE_MARRIAGE):
        return 8 if state.deal.made == 0 and (state.round + kind) % 4 == 0 else -1
    if kind in (ADD_GOOD, ADD_BUILDING, ADD_DOWRY):
        return 3 if state.deal.size < 2 and first == state.deal.size else -1
    if kind == PROPOSE:
        return 2
    if kind == ACCEPT:
        return 1 if sum(state.deal.side[0].goods) >= sum(state.deal.side[1].goods) else -1
    if kind in (TAP, LOSE):
        return 1 + (state.person[first].spouse < 0)
    if kind == DRAFT:
        return state.pool[first] - house.goods[first]
    return 0 if kind in (END_TURN, DONE, WITHDRAW, REFUSE) else 1


@strategy
def player(state, rules, mind, moves):
    """Makes the move of the highest worth. What it sees of the position breaks ties."""
    position = glance(state, rules)
    chosen, top = moves[0], -1_000_000_000
    for move in moves:
        kind, first, second, third = unpack(move)
        if kind <= LOSE:
            whim = (position % 1009 + 1) * (1 + 7 * kind + 31 * first + 101 * second + 211 * third) % 1009
            value = 1009 * worth(state, rules, kind, first, second, third) + whim
            if value > top or (value == top and move < chosen):
                chosen, top = move, value
    return chosen
