"""Which blocker to take, and where to put it."""

from simcore.games.patrimonia.chart import FAR
from simcore.games.patrimonia.components import NONE, QUICK, Good, Rules
from simcore.games.patrimonia.state import Move, Phase, State, count_of
from simcore.kit import Moves, unpack
from strategies.patrimonia.skipper import CARD, Skipper, Style
from strategies.patrimonia.steering import CUT_OFF, find_route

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
    return 1.0 - hindrance(state, rules, mind, bridge) / 4


def choose_bridge(state: State, rules: Rules, mind: Skipper, moves: Moves) -> int:
    """The one that hinders most, off its own route, which may be a detour."""
    find_route(state, rules, mind)
    chosen, top = moves[0], -FAR * 1.0
    for move in moves:
        bridge = unpack(move)[1]
        worth = hindrance(state, rules, mind, bridge)
        if worth > top:
            for index in range(mind.length):
                worth -= 3 * NEAR * (mind.route[index] == bridge)
            chosen, top = (move, worth) if worth > top else (chosen, top)
    return chosen


def hindrance(state: State, rules: Rules, mind: Skipper, bridge: int) -> float:
    """How much a blocker on this bridge would cost the leading rival, less what it would cost oneself."""
    own, theirs = state.player[state.seat].place, state.player[mind.rival].place
    near_them, near_me = rules.distance[theirs][bridge], rules.distance[own][bridge]
    in_their_way = (near_them > 0) & lies_between(rules, bridge, theirs, mind.rival_heading)
    in_my_way = lies_between(rules, bridge, own, mind.direct_goal) | lies_between(rules, bridge, mind.goal, mind.anchor)
    harm = 2 * (near_them > 0) * max(0, NEAR - near_them) + 2 * NEAR * in_their_way
    return 0.5 * (harm - 6 * NEAR * in_my_way - 3 * max(0, NEAR - 2 - near_me)) - 0.01 * near_them


def lies_between(rules: Rules, bridge: int, start: int, end: int) -> bool:
    return rules.distance[start][bridge] + rules.distance[end][bridge] == rules.distance[start][end]


def known_heading(state: State, rules: Rules, seat: int) -> int:
    """Monument cards are secret, but some errands aren't. With none known, the place where it lies."""
    if rules.mode == QUICK:
        return rules.start if state.player[seat].face_up >= rules.quota else state.player[seat].place
    return rules.stopera if count_of(state, seat, Good.APPLICATION) else state.player[seat].place
