"""Which blocker to take, and where to put it."""

from simcore.games.patrimonia.chart import FAR
from simcore.games.patrimonia.components import NONE, QUICK, Good, Rules
from simcore.games.patrimonia.state import Move, State, count_of
from simcore.kit import unpack
from strategies.patrimonia.skipper import CARD, Skipper, Style
from strategies.patrimonia.steering import CUT_OFF, direct_goal, find_route

NEAR = 6  # a blocker further than this from a boat is unlikely to be in its way
ON_ROUTE = -1


def find_obstacle(state: State, rules: Rules, mind: Skipper) -> None:
    """The blocker that costs it most: one that it can sail up to, with a shorter way behind it."""
    find_route(state, rules, mind, 0)
    chart = mind.chart
    cut_off = mind.goal == NONE
    if cut_off or rules.mode == QUICK:
        mind.goal = direct_goal(state, rules, mind)
    away = rules.distance[mind.goal]
    steps = min(chart.steps[mind.goal], away[chart.order[0]] + CUT_OFF)
    mind.obstacle, mind.delay = NONE, 0
    for bridge in state.blockers:
        if 0 < chart.steps[bridge] < FAR:
            for link in range(rules.section[bridge].degree):
                behind = rules.section[bridge].links[link]
                opens = chart.steps[behind] > (FAR - 1 if cut_off else chart.steps[bridge] + 1)
                saving = steps - (chart.steps[bridge] + 1 + away[behind])
                if opens and saving > mind.delay:
                    mind.obstacle, mind.delay = bridge, saving


def taking_worth(state: State, rules: Rules, mind: Skipper, move: int) -> float:
    kind, bridge, _, _ = unpack(move)
    if kind == Move.PASS:
        return 0.0
    if kind == Move.NEW_BLOCKER:
        return CARD if mind.style == Style.SABOTEUR else 1.5
    if bridge == mind.obstacle:
        return mind.delay * (0.6 if mind.style == Style.SABOTEUR else 1.0)
    # Any other is best taken from where it hinders no rival, and might hinder oneself later.
    return 1.0 - hindrance(state, rules, mind, bridge) / 4


def placing_worth(state: State, rules: Rules, mind: Skipper, move: int) -> float:
    return hindrance(state, rules, mind, unpack(move)[1])


def hindrance(state: State, rules: Rules, mind: Skipper, bridge: int) -> float:
    """How much a blocker on this bridge would cost the leading rival, less what it would cost oneself."""
    away, own, theirs = rules.distance[bridge], state.player[state.seat].place, state.player[mind.rival].place
    harm = max(0, NEAR - away[theirs]) - 0.01 * away[theirs]
    heading = known_heading(state, rules, mind.rival)
    if heading != NONE and lies_between(rules, bridge, theirs, heading):
        harm += NEAR
    on_route = lies_between(rules, bridge, own, mind.goal) or lies_between(rules, bridge, mind.goal, mind.anchor)
    if on_route or mind.left[bridge] == ON_ROUTE:
        harm -= 3 * NEAR
    return harm - 1.5 * max(0, NEAR - 2 - away[own])


def mark_route(state: State, rules: Rules, mind: Skipper) -> None:
    """The real way to the goal, which may be a detour."""
    find_route(state, rules, mind, 0)
    for bridge in rules.bridges:
        mind.left[bridge] = 0
    if mind.goal == NONE:
        mind.goal = direct_goal(state, rules, mind)
        return
    here = mind.goal
    for _ in range(mind.chart.steps[here]):
        mind.left[here], here = ON_ROUTE, mind.chart.previous[here]


def lies_between(rules: Rules, bridge: int, start: int, end: int) -> bool:
    return bridge != start and rules.distance[start][bridge] + rules.distance[end][bridge] == rules.distance[start][end]


def known_heading(state: State, rules: Rules, seat: int) -> int:
    """Monument cards are secret, but some errands aren't."""
    if rules.mode == QUICK:
        return rules.start if state.player[seat].face_up >= rules.quota else NONE
    return rules.stopera if count_of(state, seat, Good.APPLICATION) else NONE
