"""From a plan to a route around the blockers, and to the best place to stop on it."""

from evenhand import Array, Moves, kind_of, unpack, zeros
from evenhand.simcore.games.patrimonia.chart import FAR
from evenhand.simcore.games.patrimonia.components import NONE, QUICK, Good, Kind, Profession, Rules
from evenhand.simcore.games.patrimonia.state import DEPOT, STACKS, Move, State, count_of
from evenhand.strategies.patrimonia.planning import wants_application
from evenhand.strategies.patrimonia.professions import AVERAGE, profession_worth
from evenhand.strategies.patrimonia.skipper import CARD, PERMIT, Skipper, Style

KIND_COUNT = len(Kind)
CUT_OFF = 60  # the delay that it reckons with when there is no way round at all


def find_route(state: State, rules: Rules, mind: Skipper) -> None:
    """The best goal by real distance, and the way there. It searches only if the direct way is blocked."""
    origin = state.player[state.seat].place
    if mind.routed_in == state.round and mind.routed_from == origin and is_still_best(state, mind):
        return
    mind.routed_in, mind.routed_from = state.round, origin
    mind.goal = mind.direct_goal = direct_goal(state, rules, mind)
    mind.detour, mind.length = 0, rules.distance[origin][mind.goal]
    here, toward, is_blocked = origin, rules.toward[mind.goal], False
    for index in range(mind.length):
        mind.route[index] = here = toward[here]
        is_blocked |= state.blocked[here]
    if is_blocked:
        search_route(state, rules, mind)


def is_still_best(state: State, mind: Skipper) -> bool:
    """Whether the route found earlier in this turn survives the blockers that it has moved since."""
    is_blocked = False
    for index in range(mind.length):
        is_blocked |= state.blocked[mind.route[index]]
    return not is_blocked and (mind.detour <= 0 or (mind.obstacle != NONE and state.blocked[mind.obstacle]))


def search_route(state: State, rules: Rules, mind: Skipper) -> None:
    """A way round the blockers. If it is cut off from every goal, the way to as near as it can get."""
    chart, origin = mind.chart, state.player[state.seat].place
    direct = rules.distance[mind.goal]
    goal = search_goals(state, rules, mind) if mind.kinds else search_place(state, rules, mind)
    if goal == NONE:
        goal, mind.detour = origin, CUT_OFF
        for index in range(chart.found):
            here = chart.order[index]
            if direct[here] < direct[goal] and not state.blocked[here]:
                goal = here
    else:
        mind.detour = chart.steps[goal] - direct[origin]
    mind.goal = goal
    mind.length = chart.steps[goal]
    for index in range(mind.length - 1, -1, -1):
        mind.route[index], goal = goal, chart.previous[goal]


def search_place(state: State, rules: Rules, mind: Skipper) -> int:
    """Most detours are short, so it looks along the direct way first, and then ever wider."""
    origin = state.player[state.seat].place
    for detour in (4, 14, FAR // 2):
        mind.chart.begin(origin)
        mind.chart.extend(rules, state.blocked, rules.distance[origin][mind.goal] + detour, mind.goal)
        if mind.chart.steps[mind.goal] < FAR:
            return mind.goal
    return NONE


def search_goals(state: State, rules: Rules, mind: Skipper) -> int:
    """Search outward until no further section can be a better goal."""
    chart, origin = mind.chart, state.player[state.seat].place
    goal, least, seen, reach = NONE, FAR, 0, rules.distance[origin][mind.goal]
    floor = goal_cost(rules, mind, origin, mind.goal, reach) - 2 * reach if rules.mode == QUICK else 0
    chart.begin(origin)
    while not chart.is_complete() and (seen == 0 or 2 * reach + floor < least):
        reach += 2
        chart.extend(rules, state.blocked, reach)
        for index in range(seen, chart.found):
            here = chart.order[index]
            if mind.kinds >> rules.section[here].kind & 1 or here == mind.place:
                cost = goal_cost(rules, mind, origin, here, chart.steps[here])
                goal, least = (here, cost) if cost < least else (goal, least)
        seen = chart.found
    return goal


def goal_cost(rules: Rules, mind: Skipper, origin: int, goal: int, steps: int) -> int:
    """In half steps. Leading away from the anchor counts for half, and one's own section takes a turn to re-enter."""
    if goal == mind.place:
        return 2 * steps + (CARD if mind.kinds else 0)
    section, to_anchor = rules.section[goal], rules.distance[mind.anchor]
    re_entry = 3 * CARD * (steps == 0)
    if section.kind == Kind.MONUMENT:
        return 2 * (steps + (FAR if section.monument == NONE else mind.onward[section.monument])) + re_entry
    return 3 * steps + to_anchor[goal] - to_anchor[origin] + re_entry


def direct_goal(state: State, rules: Rules, mind: Skipper) -> int:
    """Where it would head if there were no blockers."""
    origin = state.player[state.seat].place
    away = rules.distance[origin]
    goal = mind.anchor if mind.place == NONE else mind.place
    least = FAR if mind.place == NONE else goal_cost(rules, mind, origin, goal, away[goal])
    if mind.kinds >> Kind.MONUMENT & 1:
        for monument in state.hand[state.seat]:
            here = rules.monument[monument].section
            cost = goal_cost(rules, mind, origin, here, away[here])
            goal, least = (here, cost) if cost < least else (goal, least)
        return goal
    for kind in range(Kind.YELLOW, len(Kind)):
        if mind.kinds >> kind & 1:
            for here in rules.nearest[origin][kind]:
                cost = FAR if here == NONE else goal_cost(rules, mind, origin, here, away[here])
                goal, least = (here, cost) if cost < least else (goal, least)
    return goal


def measure_left(state: State, mind: Skipper) -> None:
    """For each section around the boat, the steps on to the goal: along the route, or back to it first."""
    chart, total = state.chart, mind.length
    for index in range(chart.found):
        mind.left[chart.order[index]] = FAR
    mind.left[chart.order[0]] = total
    for index in range(total):
        mind.left[mind.route[index]] = total - 1 - index
    for index in range(1, chart.found):
        here = chart.order[index]
        mind.left[here] = min(mind.left[here], mind.left[chart.previous[here]] + 1)


def choose_voyage(state: State, rules: Rules, mind: Skipper, moves: Moves) -> int:
    find_route(state, rules, mind)
    measure_left(state, mind)
    origin = state.player[state.seat].place
    worth = zeros(KIND_COUNT)
    value_stops(state, rules, mind, worth)
    site = NONE if mind.project == NONE else rules.monument[mind.project].section
    chosen, top = moves[0], -2 * FAR
    for move in moves:
        sails = kind_of(move) == Move.SAIL
        here = unpack(move)[1] if sails else origin
        value = worth[rules.section[here].kind]
        if here in (rules.stopera, site) or rules.mode == QUICK:
            value += monument_stop(state, rules, mind, here)
        if not sails:  # staying earns nothing, so for what is here it must leave and come back
            value = -CARD if value > 0 and here == mind.goal else 0
        value -= mind.left[here]
        chosen, top = (move, value) if value > top else (chosen, top)
    return chosen


def value_stops(state: State, rules: Rules, mind: Skipper, worth: Array[int]) -> None:
    """What ending the turn on each kind of section would save it."""
    worth[Kind.M] = mind.card_hunger
    if rules.mode == QUICK:
        return
    profession = state.player[state.seat].profession
    for good in range(3):
        card = CARD if mind.lacks[good] else CARD * 2 // 3 if mind.would_use[good] > 0 else 0
        if good == Good.PERMIT:
            card *= PERMIT // CARD
        elif count_of(state, STACKS, good):
            worth[Kind.YELLOW if good == Good.FOUNDATIONS else Kind.BLUE] = card
        worth[Kind.DEPOT] += card * min(2, count_of(state, DEPOT, good))
    if profession == Profession.MAYOR and count_of(state, STACKS, Good.PERMIT):
        is_ready = state.player[state.seat].can_practise
        worth[Kind.WHITE_AND_GREEN] = (
            PERMIT * is_ready * (mind.would_use[Good.PERMIT] > 0 or mind.style == Style.ALWAYS_PERMIT)
        )
    elif wants_application(state, rules, mind) and count_of(state, STACKS, Good.APPLICATION):
        worth[Kind.WHITE_AND_GREEN] = CARD * 3 // 2
    # A P section forces a change, and the new card must wait a turn.
    worth[Kind.P] = min(CARD - 2, int(0.5 * (AVERAGE - profession_worth(state, rules, mind, profession))))


def monument_stop(state: State, rules: Rules, mind: Skipper, here: int) -> int:
    monument = rules.section[here].monument
    if rules.mode == QUICK:
        if mind.place != NONE:
            return PERMIT * (here == mind.place)
        on_route = mind.left[here] + state.chart.steps[here] == mind.length
        return PERMIT if on_route and monument != NONE and mind.onward[monument] < FAR else 0
    worth = 0
    if here == rules.stopera and count_of(state, state.seat, Good.APPLICATION) and count_of(state, STACKS, Good.PERMIT):
        worth = PERMIT if here == mind.place else CARD
    if monument == mind.project != NONE and not any(mind.lacks):
        worth += 3 * PERMIT
    return worth
