"""Which monument to work toward, and what to fetch for it next."""

from evenhand import NOBODY, Array, zeros
from evenhand.simcore.games.patrimonia.chart import FAR
from evenhand.simcore.games.patrimonia.components import (
    CATEGORIES,
    EXPERIENCED,
    NONE,
    QUICK,
    Good,
    Kind,
    PermitTrip,
    Profession,
    Rules,
)
from evenhand.simcore.games.patrimonia.sections import room_for
from evenhand.simcore.games.patrimonia.state import DEPOT, STACKS, State, count_of, total_of
from evenhand.strategies.patrimonia.skipper import CARD, PERMIT, Skipper, Style

STOP = 2  # steps that a turn loses, on average, by ending at an exact place
CATEGORY_COUNT = len(CATEGORIES)
PROGRESS = 8  # points, for each player in the game, that being one monument nearer the finish is worth
MAX_TOUR = 8  # cards in hand that a tour is chosen from


def plan(state: State, rules: Rules, mind: Skipper) -> None:
    if rules.mode == QUICK:
        plan_tour(state, rules, mind)
        return
    have = zeros(3)
    for good in range(3):
        have[good] = total_of(state, state.seat, good)
    if mind.style == Style.COLLECTOR:
        choose_category(state, rules, mind)
    best = second = NONE
    top = runner_up = 0.0
    for index in range(len(state.hand[state.seat]) + len(state.renovated) * (state.player[state.seat].face_down > 0)):
        monument = candidate(state, index)
        if monument != NONE and not is_shunned(rules, mind, monument):
            merit = merit_of(state, rules, mind, monument, effort(state, rules, monument, have))
            if merit > top:
                best, top, second, runner_up = monument, merit, best, top
            elif merit > runner_up:
                second, runner_up = monument, merit
    mind.project = best
    more_to_come = rules.quota - state.player[state.seat].face_up > 1 and state.finisher == NOBODY
    for good in range(3):
        cost = cost_of(state, rules, best, good)
        mind.lacks[good] = max(0, cost - have[good])
        mind.would_use[good] = cost + more_to_come * cost_of(state, rules, second, good) - have[good]
    choose_goals(state, rules, mind)


def candidate(state: State, index: int) -> int:
    """The cards in hand, then any of one's own monuments that lie face down."""
    hand = state.hand[state.seat]
    if index < len(hand):
        return hand[index]
    monument = state.renovated[index - len(hand)]
    return monument if state.owner[monument] == state.seat and state.face_down[monument] else NONE


def is_shunned(rules: Rules, mind: Skipper, monument: int) -> bool:
    return mind.shuns[monument] or mind.shuns[rules.monuments + rules.monument[monument].category]


def cost_of(state: State, rules: Rules, monument: int, good: int) -> int:
    """What is still to pay. A monument that is yet to be drawn is taken to be a middling one."""
    if monument == NONE:
        return rules.middling_cost[good]
    if state.face_down[monument]:
        return rules.restore_permits if good == Good.PERMIT else 0
    if good == Good.MATERIALS and state.player[state.seat].profession == Profession.CONTRACTOR:
        return 0
    return rules.monument[monument].cost[good]


def effort(state: State, rules: Rules, monument: int, have: Array[int]) -> float:
    """About how many steps it would take to finish a monument from here.

    Conditions are factors here, not branches, which would be mispredicted for card after card.
    """
    place, site = state.player[state.seat].place, rules.monument[monument].section
    steps = STOP + 0.0
    for good in range(3):
        lacking = max(0, cost_of(state, rules, monument, good) - have[good])
        steps += (lacking > 0) * 10 * PERMIT * (count_of(state, STACKS, good) == 0)
        if good != Good.PERMIT:
            steps += (lacking > 0) * CARD / 2 + CARD * lacking / rules.mean_card[good]
    applications = max(0, lacking - count_of(state, state.seat, Good.APPLICATION))
    direct, by_stopera = rules.distance[place][site], rules.distance[rules.stopera]
    errand = by_stopera[place] + by_stopera[site] - direct + STOP * lacking
    return (
        steps + 1.5 * CARD * applications + direct + errand * ((lacking > 0) & (rules.permit_trip == PermitTrip.SAIL))
    )


def merit_of(state: State, rules: Rules, mind: Skipper, monument: int, steps: float) -> float:
    if state.finisher != NOBODY and steps > rules.die_faces + STOP:
        return 1e-6 / steps  # out of reach in the last round
    points = points_of(state, rules, monument)
    if mind.style == Style.RUSH:
        return 1 / steps
    if mind.style == Style.BIG:
        return (1 + points) * (1 + points) * (1 + points) / (steps + 3 * PERMIT)
    if mind.style == Style.COLLECTOR and rules.monument[monument].category != mind.category:
        return 0.2 * (points + PROGRESS * state.players) / (steps + STOP)
    return (points + PROGRESS * state.players) / (steps + STOP)


def points_of(state: State, rules: Rules, monument: int) -> float:
    """Its own points, with the bonuses that it would bring as things stand, which may not last."""
    own = rules.monument[monument]
    points = own.points + 0.0
    to_beat = 0 if state.top_monument == NONE else rules.monument[state.top_monument].points
    points += (own.points > to_beat) * rules.top_card_points * own.points * own.points * own.points * 0.001
    if rules.mode == EXPERIENCED and own.category == state.player[state.seat].profession:
        points += 0.4 * own.points * (rules.profession_factor - 1)
    return points


def choose_category(state: State, rules: Rules, mind: Skipper) -> None:
    """The one in which it has most, counting what is renovated several times over."""
    weights = zeros(CATEGORY_COUNT)
    for monument in state.hand[state.seat]:
        weights[rules.monument[monument].category] += 5 + rules.monument[monument].points
    for monument in state.renovated:
        if state.owner[monument] == state.seat:
            weights[rules.monument[monument].category] += 10 * (5 + rules.monument[monument].points)
    mind.category = 0
    for category in range(len(CATEGORIES)):
        if weights[category] > weights[mind.category]:
            mind.category = category


def choose_goals(state: State, rules: Rules, mind: Skipper) -> None:
    seat = state.seat
    mind.kinds, mind.place = 0, NONE
    mind.anchor = state.player[seat].place if mind.project == NONE else rules.monument[mind.project].section
    hunger = card_hunger(state, rules, mind)
    mind.card_hunger = hunger
    if hunger >= PERMIT:
        mind.kinds = 1 << Kind.M
        return
    if mind.project != NONE and not any(mind.lacks):
        mind.place = mind.anchor
        return
    wants_permit = mind.lacks[Good.PERMIT] > 0 or mind.style == Style.ALWAYS_PERMIT
    if wants_permit and count_of(state, STACKS, Good.PERMIT):
        go_for_permit(state, rules, mind)
        if mind.style == Style.ALWAYS_PERMIT and (mind.kinds or mind.place != NONE):
            return
    for good in range(3):
        if mind.lacks[good]:
            mind.kinds |= (count_of(state, DEPOT, good) > 0) << Kind.DEPOT
            if good != Good.PERMIT and count_of(state, STACKS, good):
                mind.kinds |= 1 << (Kind.YELLOW if good == Good.FOUNDATIONS else Kind.BLUE)
    if mind.kinds == 0 and mind.place == NONE:  # nothing can be fetched now: wait where it will be needed
        mind.place = rules.stopera if mind.lacks[Good.PERMIT] else mind.anchor


def go_for_permit(state: State, rules: Rules, mind: Skipper) -> None:
    is_mayor = state.player[state.seat].profession == Profession.MAYOR
    by_boat = rules.permit_trip == PermitTrip.SAIL and not is_mayor
    if by_boat:
        mind.anchor = rules.stopera
    if not count_of(state, state.seat, Good.APPLICATION) or is_mayor:
        mind.kinds |= (is_mayor or count_of(state, STACKS, Good.APPLICATION) > 0) << Kind.WHITE_AND_GREEN
    elif by_boat:
        mind.place = rules.stopera


def card_hunger(state: State, rules: Rules, mind: Skipper) -> int:
    """What a stop at M is worth. From PERMIT up, it is worth a trip of its own."""
    cards, to_go = len(state.hand[state.seat]), rules.quota - state.player[state.seat].face_up
    if len(state.monument_stack) == 0 or state.finisher != NOBODY:
        return 0
    if mind.project == NONE:
        return PERMIT
    project = rules.monument[mind.project]
    if not state.face_down[mind.project] and any(mind.lacks):
        if mind.style == Style.BIG and project.points < 6 and cards < 4:
            return PERMIT
        if mind.style in (Style.RUSH, Style.BALANCED, Style.ALWAYS_PERMIT) and project.points > 7 and cards < 2:
            return PERMIT
    if mind.style == Style.COLLECTOR and project.category != mind.category and cards < 4:
        return PERMIT
    return 2 * CARD if cards < to_go else CARD + 1 - cards + to_go if cards < to_go + 2 and to_go > 1 else 0


def wants_application(state: State, rules: Rules, mind: Skipper) -> bool:
    if room_for(state, rules, state.seat, Good.APPLICATION) == 0:
        return False
    return mind.style == Style.ALWAYS_PERMIT or mind.would_use[Good.PERMIT] > count_of(
        state, state.seat, Good.APPLICATION
    )


def plan_tour(state: State, rules: Rules, mind: Skipper) -> None:
    """The quick game: any monument in hand will do as a goal, at the cost of the best tour on from it."""
    hand, to_go = state.hand[state.seat], rules.quota - state.player[state.seat].face_up
    cards = 0
    for monument in hand:
        cards |= (not is_shunned(rules, mind, monument)) << monument
    mind.project, mind.place, mind.kinds, mind.anchor = NONE, NONE, 0, rules.start
    usable = zeros(MAX_TOUR)
    count = 0
    for monument in hand:
        if cards >> monument & 1 and count < MAX_TOUR:
            usable[count] = monument
            count += 1
    mind.card_hunger = 0 if to_go <= 0 else PERMIT if count < to_go else 1
    if to_go <= 0:
        mind.place = rules.start
        return
    mind.kinds = 1 << (Kind.MONUMENT if count else Kind.M)
    if cards != mind.toured_hand:
        mind.toured_hand = cards
        mind.onward.fill(FAR)
        for index in range(count):
            rest = (1 << count) - 1 & ~(1 << index)
            site = rules.monument[usable[index]].section
            mind.onward[usable[index]] = shortest_tour(rules, usable, rest, site, min(to_go, count) - 1, FAR - 1)


def shortest_tour(rules: Rules, monuments: Array[int], among: int, place: int, visits: int, bound: int) -> int:
    """The fewest steps from a place, through `visits` of the monuments `among`, and home; at most `bound`."""
    home = rules.distance[place][rules.start]
    if visits == 0 or home >= bound:
        return min(home, bound)
    for index in range(len(monuments)):
        if among >> index & 1:
            site = rules.monument[monuments[index]].section
            leg = rules.distance[place][site] + STOP * (site != rules.start or visits > 1)
            if leg < bound:
                bound = leg + shortest_tour(rules, monuments, among ^ 1 << index, site, visits - 1, bound - leg)
    return bound
