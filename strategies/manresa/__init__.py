"""Strategies for Manresa. They differ in where they send workers, and all play privileges alike."""

from evenhand import Moves, setting, strategy, unpack
from evenhand.simcore.games.manresa.components import BOXES, RESOURCE_BOXES, Privilege, Rules
from evenhand.simcore.games.manresa.reconstruction import progress
from evenhand.simcore.games.manresa.state import Move, Phase, State
from evenhand.strategies.manresa.outlook import Outlook, best_move, cards_in_reach
from evenhand.strategies.manresa.placing import CLAIM_COST, CONTEST, box_worth, offer_worth, rivals_in_line, weigh_boxes
from evenhand.strategies.manresa.playing import play_privilege

ABOVE_ALL = 1e6  # the worth of any box


@strategy
def needs(state: State, rules: Rules, mind: Outlook, moves: Moves) -> int:
    """Takes the box with the best expected progress toward its own stages, the sooner if its rivals need it too."""
    if state.phase != Phase.WORK_ORDERS:
        return play_privilege(state, rules, mind, moves)
    weigh_boxes(state, rules, mind, CONTEST, CLAIM_COST)
    return best_move(state, rules, mind, moves, box_worth)


@strategy
def safe(state: State, rules: Rules, mind: Outlook, moves: Moves) -> int:
    """Goes to the surest site whose resource it still lacks."""
    if state.phase != Phase.WORK_ORDERS:
        return play_privilege(state, rules, mind, moves)
    weigh_boxes(state, rules, mind, 0.0, CLAIM_COST)
    return mind.best(state, rules, moves, safe_worth)


@strategy
def gambler(state: State, rules: Rules, mind: Outlook, moves: Moves) -> int:
    """Takes the biggest box of a resource that it still lacks, the riskiest site first."""
    if state.phase != Phase.WORK_ORDERS:
        return play_privilege(state, rules, mind, moves)
    weigh_boxes(state, rules, mind, 0.0, CLAIM_COST)
    return mind.best(state, rules, moves, gambler_worth)


class Blocker(Outlook):
    spite: float = setting(2.0, "how much the leader's loss counts against its own gain", 0, 100)
    leader: int


@strategy
def blocker(state: State, rules: Rules, mind: Blocker, moves: Moves) -> int:
    """Takes the box that the leading rival needs most, while that rival still has a worker to place."""
    if state.phase != Phase.WORK_ORDERS:
        return play_privilege(state, rules, mind, moves)
    weigh_boxes(state, rules, mind, 0.0, CLAIM_COST)
    mind.leader = leading_rival(state, rules)
    return best_move(state, rules, mind, moves, blocker_worth)


@strategy
def privileges(state: State, rules: Rules, mind: Outlook, moves: Moves) -> int:
    """Spends one worker a round on any privilege that it can use, the best first; otherwise as `needs`."""
    if state.phase != Phase.WORK_ORDERS:
        return play_privilege(state, rules, mind, moves)
    weigh_boxes(state, rules, mind, CONTEST, 0.0)
    return best_move(state, rules, mind, moves, privileges_worth)


def safe_worth(state: State, rules: Rules, mind: Outlook, move: int) -> float:
    box = unpack(move)[1]
    if not gathers_what_it_lacks(state, rules, mind, move):
        return mind.box_worth[box]
    return ABOVE_ALL * (1 + rules.yield_chance[box // 2]) + rules.box_yield[box]


def gambler_worth(state: State, rules: Rules, mind: Outlook, move: int) -> float:
    box = unpack(move)[1]
    if not gathers_what_it_lacks(state, rules, mind, move):
        return mind.box_worth[box]
    return ABOVE_ALL * rules.box_yield[box] - rules.yield_chance[box // 2]


def blocker_worth(state: State, rules: Rules, mind: Blocker, move: int) -> float:
    kind, box, _, _ = unpack(move)
    if kind == Move.GATHER and rivals_in_line(state, rules) >> mind.leader & 1:
        denied = rules.yield_chance[box // 2] * offer_worth(mind, mind.leader, box // 2)
        return mind.box_worth[box] + mind.spite * denied
    return mind.box_worth[box]


def privileges_worth(state: State, rules: Rules, mind: Outlook, move: int) -> float:
    kind, box, _, _ = unpack(move)
    if kind == Move.GATHER:
        return mind.box_worth[box]
    has_claimed = False
    for other in range(RESOURCE_BOXES, BOXES):
        has_claimed |= state.worker[other] == state.seat
    heir_for_an_heir = state.placed < 0 and box - RESOURCE_BOXES == Privilege.HEIR
    return 0.0 if has_claimed or heir_for_an_heir or mind.box_worth[box] <= 0 else ABOVE_ALL + mind.box_worth[box]


def gathers_what_it_lacks(state: State, rules: Rules, mind: Outlook, move: int) -> bool:
    kind, box, _, _ = unpack(move)
    if kind != Move.GATHER or cards_in_reach(state, rules, box) == 0:
        return False
    return mind.at_work[box // 2] < mind.lacking[state.seat][box // 2]


def leading_rival(state: State, rules: Rules) -> int:
    leader = state.after(state.seat)
    for steps in range(2, state.players):
        rival = state.after(state.seat, steps)
        if progress(state, rules, rival) > progress(state, rules, leader):
            leader = rival
    return leader
