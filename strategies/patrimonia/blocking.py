"""Which blocker to take, and where to put it."""

from evenhand import Moves, unpack
from evenhand.simcore.games.patrimonia.chart import FAR
from evenhand.simcore.games.patrimonia.components import NONE, QUICK, Good, Rules
from evenhand.simcore.games.patrimonia.state import Move, Phase, State, count_of
from evenhand.strategies.patrimonia.skipper import CARD, Skipper, Style
from evenhand.strategies.patrimonia.steering import CUT_OFF, find_route

STEP = 100  # harm is counted in hundredths of a step, so that nearness can break a tie
NEAR = 6  # a blocker further than this from a boat is unlikely to be in its way


def find_obstacle(state: State, rules: Rules, mind: Skipper) -> None:
    """The blocker that costs it most: one that it can sail up to, with a shorter way behind it."""
    mind.routed_in = 0
    find_route(state, rules, mind)
    mind.obstacle, mind.delay = NONE, 0
    if mind.detour <= 0:
        return
    chart, cut_off, away = mind.chart, mind.detour == CUT_OFF, rules.distance[mind.direct_goal]
    steps = away[chart.order[0]] + mind.detour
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
    if state.phase == Phase.TAKE_BLOCKER and len(state.blockers) < rules.blockers:
        return -1.0
    # Any other is best taken from where it hinders no rival, and might hinder oneself later.
    return 1.0 - (harm_to_rival(state, rules, mind, bridge) - harm_to_self(state, rules, mind, bridge)) / (4 * STEP)


def choose_bridge(state: State, rules: Rules, mind: Skipper, moves: Moves) -> int:
    """The one that hinders most, off its own route, which may be a detour."""
    find_route(state, rules, mind)
    chosen, top = moves[0], -FAR * STEP
    for move in moves:
        bridge = unpack(move)[1]
        worth = harm_to_rival(state, rules, mind, bridge)
        if worth > top:
            worth -= harm_to_self(state, rules, mind, bridge)
            for index in range(mind.length):
                worth -= 3 * NEAR * STEP * (mind.route[index] == bridge)
            chosen, top = (move, worth) if worth > top else (chosen, top)
    return chosen


def harm_to_rival(state: State, rules: Rules, mind: Skipper, bridge: int) -> int:
    """What a blocker here would cost the leading rival. One under their boat costs nothing."""
    theirs = state.player[mind.rival].place
    away = rules.distance[theirs][bridge]
    steps = max(0, NEAR - away) + NEAR * lies_between(rules, bridge, theirs, mind.rival_heading)
    return STEP * steps * (away > 0) - away


def harm_to_self(state: State, rules: Rules, mind: Skipper, bridge: int) -> int:
    own = state.player[state.seat].place
    in_the_way = lies_between(rules, bridge, own, mind.direct_goal) | lies_between(
        rules, bridge, mind.goal, mind.anchor
    )
    return 3 * STEP * (2 * NEAR * in_the_way + max(0, NEAR - 2 - rules.distance[own][bridge])) // 2


def lies_between(rules: Rules, bridge: int, start: int, end: int) -> bool:
    return rules.distance[start][bridge] + rules.distance[end][bridge] == rules.distance[start][end]


def known_heading(state: State, rules: Rules, seat: int) -> int:
    """Monument cards are secret, but some errands aren't. With none known, the place where it lies."""
    if rules.mode == QUICK:
        return rules.start if state.player[seat].face_up >= rules.quota else state.player[seat].place
    return rules.stopera if count_of(state, seat, Good.APPLICATION) else state.player[seat].place
