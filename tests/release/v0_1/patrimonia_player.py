"""A user's strategy for Patrimonia. It makes only the kinds of move that it knows, in whatever order they come."""

from evenhand import strategy, unpack

PASS, SAIL, STAY, NEW_BLOCKER, LIFT_BLOCKER, PLACE_BLOCKER, TAKE_FOUNDATIONS, TAKE_MATERIALS = range(8)
APPLY_FOR_PERMIT, COLLECT_PERMIT, TAKE_MONUMENT, EMPTY_DEPOT, RENOVATE, RESTORE, VISIT, PAY = range(8, 16)
HAND_OVER, DRAW_PROFESSION, OUST, SKIP_PLAYER, HUSTLE, PUT_BACK, CONTRACT, GRANT_PERMIT = range(16, 24)
REINSTATE, SEIZE, EXPOSE, HAGGLE, ASK, OFFER, ACCEPT, REFUSE = range(24, 32)
YELLOW, BLUE, WHITE_AND_GREEN, M = range(3, 7)
QUICK = 2
DEPOT = 6


def glance(state, rules):
    total = state.round + state.turn + state.step + state.phase + state.finisher + state.top_monument
    total += sum(state.blockers) + sum(state.renovated) + len(state.monument_stack) + len(state.luck)
    total += len(state.professions) + sum(state.cards[0][DEPOT]) + state.deal.made
    for seat in range(state.players):
        boat = state.player[seat]
        total += boat.place + boat.profession + boat.can_practise + boat.skips + boat.face_up + boat.face_down
        total += len(state.hand[seat]) + state.papers[seat][0] + state.turns[seat] + state.trades[seat]
    return total + rules.quota + rules.die_faces + rules.blockers + rules.sections + rules.monuments


def goal(state, rules):
    seat = state.seat
    nearest = rules.nearest[state.player[seat].place]
    if rules.mode == QUICK:
        is_done = len(state.hand[seat]) == 0 or state.player[seat].face_up >= rules.quick_visits
        return rules.start if is_done else rules.monument[min(state.hand[seat])].section
    if len(state.hand[seat]) == 0:
        return nearest[M][0]
    monument = rules.monument[min(state.hand[seat])]
    if sum(state.cards[0][seat]) < monument.cost[0]:
        return nearest[YELLOW][state.round // 4 % 2]
    if sum(state.cards[1][seat]) < monument.cost[1]:
        return nearest[BLUE][state.round // 4 % 2]
    if state.papers[seat][0] < monument.cost[2]:
        return rules.stopera if state.papers[seat][1] else nearest[WHITE_AND_GREEN][0]
    return monument.section


def worth(state, rules, kind, first, second, third):
    if kind == SAIL:
        return -rules.distance[first][max(goal(state, rules), 0)] - (rules.section[first].degree == 1)
    if kind in (RENOVATE, RESTORE, VISIT, CONTRACT, REINSTATE):
        return 10 + rules.monument[first].points
    if kind == STAY:
        return -500
    if kind in (PAY, HAND_OVER, PUT_BACK):
        return -first
    if kind in (OUST, SKIP_PLAYER, SEIZE):
        return 1 + state.player[first].face_up
    if kind == EXPOSE:
        return 1 if state.owner[first] != state.seat and not state.face_down[first] else -1
    if kind == HAGGLE:
        return 1 if state.round % 5 == 0 else -1
    if kind == ASK:
        return 1 + (second <= 2) + (first + third) % 2
    if kind == OFFER:
        return 1 + (first <= 1) * (10 - second)
    if kind == ACCEPT:
        return 1 if (state.deal.offered + state.deal.wanted + state.deal.proposer) % 2 else -1
    if kind == LIFT_BLOCKER:
        return 1 + state.blocked[first]
    return 0 if kind in (PASS, REFUSE) else 1


@strategy
def player(state, rules, mind, moves):
    """Makes the move of the highest worth. What it sees of the position breaks ties."""
    position = glance(state, rules)
    chosen, top = moves[0], -1_000_000_000
    for move in moves:
        kind, first, second, third = unpack(move)
        if kind <= REFUSE:
            whim = (position % 1009 + 1) * (1 + 7 * kind + 31 * first + 101 * second + 211 * third) % 1009
            value = 1009 * worth(state, rules, kind, first, second, third) + whim
            if value > top or (value == top and move < chosen):
                chosen, top = move, value
    return chosen
