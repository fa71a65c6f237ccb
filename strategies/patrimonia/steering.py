"""From a plan to a route around the blockers, and to the best place to stop on it."""

from simcore.games.patrimonia.chart import FAR
from simcore.games.patrimonia.components import NONE, QUICK, Good, Kind, Profession, Rules
from simcore.games.patrimonia.state import DEPOT, STACKS, Move, State, count_of
from simcore.kit import Array, Moves, kind_of, unpack, zeros
from strategies.patrimonia.planning import wants_application
from strategies.patrimonia.professions import AVERAGE, profession_worth
from strategies.patrimonia.skipper import CARD, PERMIT, Skipper, Style

KIND_COUNT = len(Kind)
CUT_OFF = 60  # the delay that it reckons with when there is no way round at all


def find_route(state: State, rules: Rules, mind: Skipper, at_least: int) -> None:
    """Search outward from the boat, `at_least` steps, until no further section can be a better goal."""
    chart, origin = mind.chart, state.player[state.seat].place
    to_anchor = rules.distance[mind.anchor]
    chart.begin(origin)
    goal, least = NONE, 2 * FAR
    floor = min(mind.onward) if rules.mode == QUICK and mind.kinds >> Kind.MONUMENT & 1 else 0
    while chart.frontier() < FAR and (chart.frontier() <= at_least or 2 * (chart.frontier() + floor) < least):
        steps = chart.frontier()
        here = chart.follow(rules, state.blocked)
        section = rules.section[here]
        if here == mind.place:
            cost = 2 * steps + (CARD if mind.kinds else 0)
        elif not mind.kinds >> section.kind & 1:
            continue
        elif section.kind == Kind.MONUMENT:
            cost = 2 * (steps + (FAR if section.monument == NONE else mind.onward[section.monument]))
        else:  # a detour counts for half; the section that it lies on needs a turn to leave and come back
            cost = 3 * steps + to_anchor[here] - to_anchor[origin] + (3 * CARD if steps == 0 else 0)
        if cost < least:
            goal, least = here, cost
    mind.goal = goal


def direct_goal(state: State, rules: Rules, mind: Skipper) -> int:
    """Where it would head if there were no blockers."""
    if mind.place != NONE or mind.kinds == 0:
        return mind.anchor if mind.place == NONE else mind.place
    away = rules.distance[state.player[state.seat].place]
    goal, least = mind.anchor, FAR
    for here in range(rules.sections):
        section = rules.section[here]
        if mind.kinds >> section.kind & 1:
            cost = away[here]
            if section.kind == Kind.MONUMENT:
                cost += FAR if section.monument == NONE else mind.onward[section.monument]
            if cost < least:
                goal, least = here, cost
    return goal


def measure_left(state: State, rules: Rules, mind: Skipper) -> None:
    """For each section within the roll, the steps on to the goal: along the route, or back to it first."""
    chart = mind.chart
    if mind.goal == NONE:  # cut off: get as near as the blockers allow
        away = rules.distance[direct_goal(state, rules, mind)]
        nearest = chart.order[0]
        for index in range(chart.found):
            here = chart.order[index]
            if away[here] < away[nearest] and not state.blocked[here]:
                nearest = here
        mind.goal, mind.detour = nearest, CUT_OFF
    else:
        mind.detour = chart.steps[mind.goal] - rules.distance[mind.goal][chart.order[0]]
    near = 0
    while near < chart.found and chart.steps[chart.order[near]] <= state.steps:
        mind.left[chart.order[near]] = FAR
        near += 1
    here, total = mind.goal, chart.steps[mind.goal]
    for steps in range(total + 1):
        mind.left[here], here = steps, chart.previous[here]
    for index in range(1, near):
        here = chart.order[index]
        mind.left[here] = min(mind.left[here], mind.left[chart.previous[here]] + 1)


def choose_voyage(state: State, rules: Rules, mind: Skipper, moves: Moves) -> int:
    find_route(state, rules, mind, state.steps)
    measure_left(state, rules, mind)
    origin = state.player[state.seat].place
    worth = zeros(KIND_COUNT)
    value_stops(state, rules, mind, worth)
    chosen, top = moves[0], -2 * FAR
    for move in moves:
        sails = kind_of(move) == Move.SAIL
        here = unpack(move)[1] if sails else origin
        section = rules.section[here]
        value = worth[section.kind] * sails - mind.left[here]
        if section.kind == Kind.MONUMENT:
            value += monument_stop(state, rules, mind, here)
        if value > top:
            chosen, top = move, value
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
        on_tour = monument != NONE and mind.onward[monument] < FAR
        return (
            PERMIT
            if on_tour
            and (here == mind.goal or mind.left[here] + mind.chart.steps[here] == mind.chart.steps[mind.goal])
            else 0
        )
    worth = 0
    if here == rules.stopera and count_of(state, state.seat, Good.APPLICATION) and count_of(state, STACKS, Good.PERMIT):
        worth = PERMIT if here == mind.place else CARD
    if monument == mind.project != NONE and not any(mind.lacks):
        worth += 3 * PERMIT
    return worth
