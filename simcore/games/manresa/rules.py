"""The course of a round: preparation, work orders, privileges, production, reconstruction."""

from simcore.games.manresa.privileges import (
    ask_next_holder,
    hand_out_privileges,
    legal_payments,
    legal_uses,
    pay,
    send_privileges_home,
    use_privilege,
)
from simcore.games.manresa.production import produce
from simcore.games.manresa.reconstruction import can_never_end, rebuild_if_affordable, winners
from simcore.games.manresa.state import (
    CLASSES,
    COMPLETE,
    PRIVILEGES,
    RESOURCE_BOXES,
    SITES,
    UNLIMITED,
    Move,
    Phase,
    Rules,
    State,
)
from simcore.kit import NOBODY, Moves, pack, tell, unpack


def setup(state: State, rules: Rules) -> None:
    state.deal_factions(state.class_cards, len(CLASSES))
    for seat in range(state.players):
        tell(f"Seat {seat + 1} plays the {CLASSES[state.faction[seat]]}.")
        state.hand[seat].fill(rules.starting_cards)
        if rules.mode == COMPLETE:
            state.owner[state.faction[seat]] = seat
    if rules.supply != UNLIMITED:
        state.pile.fill(rules.supply - rules.starting_cards * state.players)
    line_up_workers(state, rules)


def legal(state: State, rules: Rules, moves: Moves) -> None:
    if state.phase == Phase.WORK_ORDERS:
        legal_work_orders(state, rules, moves)
    elif state.phase == Phase.PRIVILEGES:
        legal_uses(state, rules, moves)
    else:
        legal_payments(state, moves)


def apply(state: State, rules: Rules, move: int) -> None:
    kind, subject, target, _ = unpack(move)
    if state.phase == Phase.WORK_ORDERS:
        state.worker[subject] = state.seat
        state.free_boxes -= 1
        state.placed += 1
        if call_next_worker(state, rules):
            return
        if rules.mode == COMPLETE:
            hand_out_privileges(state, rules)
    elif kind == Move.USE_PRIVILEGE:
        use_privilege(state, rules, subject, target)
    elif kind == Move.PAY:
        pay(state, subject)
    if rules.mode != COMPLETE or (state.owed == 0 and not ask_next_holder(state, rules)):
        end_round(state, rules)


def line_up_workers(state: State, rules: Rules) -> None:
    tell(f"Seat {state.first + 1} has the first player card.")
    state.phase = Phase.WORK_ORDERS
    state.worker.fill(NOBODY)
    state.free_boxes = RESOURCE_BOXES + (state.players if rules.mode == COMPLETE else 0)
    state.heir, state.next_heir = state.next_heir, NOBODY
    state.placed = 0 if state.heir == NOBODY else -1
    call_next_worker(state, rules)


def call_next_worker(state: State, rules: Rules) -> bool:
    """False when all are out. Under house rules the boxes can run out first; the rest then stay home."""
    if state.placed == state.players * rules.workers or state.free_boxes == 0:
        return False
    state.seat = state.heir if state.placed < 0 else state.after(state.first, rules.line_up[state.placed])
    return True


def legal_work_orders(state: State, rules: Rules, moves: Moves) -> None:
    for box in range(RESOURCE_BOXES):
        moves.add_if(state.worker[box] == NOBODY, pack(Move.GATHER, box))
    if rules.mode == COMPLETE:
        for privilege in range(PRIVILEGES):
            box = RESOURCE_BOXES + privilege
            in_play = state.owner[privilege] != NOBODY
            moves.add_if(in_play & (state.worker[box] == NOBODY), pack(Move.CLAIM_PRIVILEGE, box))


def end_round(state: State, rules: Rules) -> None:
    for site in range(SITES):
        produce(state, rules, site)
    for steps in range(state.players):
        rebuild_if_affordable(state, rules, state.after(state.first, steps))
    if rules.mode == COMPLETE:
        send_privileges_home(state)
    if rules.goal in state.built:
        state.finish(winners(state, rules))
    elif rules.supply != UNLIMITED and can_never_end(state, rules):
        tell("With the cards that are left, nobody can ever finish.")
        state.stall()
    else:
        state.round += 1
        state.first = state.after(state.first)
        line_up_workers(state, rules)
