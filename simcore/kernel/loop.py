"""The hot loop. This same code runs compiled, and in plain Python for replays and `verify`."""

from collections.abc import Callable, Sequence
from typing import Any

from evenhand.simcore.kernel.auditing import auditor, seed_streams
from evenhand.simcore.kernel.choosing import chooser, narrower, outside
from evenhand.simcore.kernel.counting import close_block, scorer
from evenhand.simcore.kernel.recording import begin_row, end_row, watcher
from evenhand.simcore.kernel.workspace import INDIRECT, MOVES, Counts, Plan, Signal
from evenhand.simcore.kit.chance import salt_of
from evenhand.simcore.kit.game import Game, Strategy
from evenhand.simcore.kit.moves import Moves
from evenhand.simcore.kit.state import CAPPED, PLAYING, BaseState, Mind
from evenhand.simcore.records.primitives import copy_bytes, mix, part, peek, tell
from evenhand.simcore.records.record import expect

# A round is capped once it has lasted between one and two times this many moves.
MOVES_IN_A_ROUND = 10_000
SEATING = salt_of("seating")

Kernel = Callable[[Plan, Any, Any, Counts, Signal], int]


class NoLegalMove(Exception):
    """The game is not over, yet nobody can move."""


def kernel(game: Game, scripts: Sequence[Strategy], audits: bool) -> Kernel:
    """Bind a game and its scripts into the loop. Only a kernel that `audits` can serve `verify`."""
    State, state_size = game.state, game.state._dtype.itemsize
    setup, legal, apply, invariants = game.setup, game.legal, game.apply, game.invariants
    choose, narrow, score, watch = chooser(scripts, outside), narrower(game), scorer(game), watcher(game)

    def list_moves(state: BaseState, rules: Any, moves: Moves) -> None:
        moves._count = 0
        legal(state, rules, moves)
        if len(moves) == 0:
            raise NoLegalMove(f"seat {state.seat + 1} has no legal move, yet the game is not over")

    audited_choice = auditor(game, list_moves, narrow, choose)

    def with_habits(plan: Plan, script: int, state: BaseState, rules: Any, mind_at: int, moves: Moves) -> int:
        player = plan.players[plan.seated[state.seat]]
        narrow(player, state, rules, moves)
        return moves[0] if len(moves) == 1 else choose(plan, player.script, state, rules, mind_at, moves)

    choose_directly = chooser(scripts, with_habits)

    def play(plan: Plan, state: BaseState, rules: Any, signal: Signal) -> None:
        """Play one game to its end, unless told to stop first."""
        moves = plan.moves
        setup(state, rules)
        moves_left, marked_round, laps = MOVES_IN_A_ROUND, state.round, 0
        while True:  # once, or if rows are kept, once a round
            since = state.round
            last_round = min(since, plan.max_rounds) if plan.kept_rows_at else plan.max_rounds
            while state.ending == PLAYING and state.round <= last_round:
                expect(0 <= state.seat < state.players, f"state.seat is {state.seat}, with {state.players} players")
                list_moves(state, rules, moves)
                if audits and plan.audit:
                    invariants(state, rules)
                    move = audited_choice(plan, plan.players[plan.seated[state.seat]], state, rules)
                elif len(moves) == 1:
                    move = moves[0]
                else:
                    seat = plan.seats[state.seat]
                    move = choose_directly(plan, seat.script, state, rules, seat.mind_at, moves)
                tell(game.tell_move(state, rules, move))
                apply(state, rules, move)
                moves_left -= 1
                if moves_left == 0:
                    if peek(signal, 0):
                        return
                    if state.round == marked_round and state.ending == PLAYING:
                        state.ending = CAPPED
                    moves_left, marked_round, laps = MOVES_IN_A_ROUND, state.round, laps + 1
            if plan.kept_rows_at:
                plan.row.cell[MOVES] = (laps + 1) * MOVES_IN_A_ROUND - moves_left
                watch(plan, state, rules, max(1, since))
            if state.ending != PLAYING or state.round > plan.max_rounds:
                break
        if audits and plan.audit:
            invariants(state, rules)
        if state.round > plan.max_rounds:
            state.ending = CAPPED
        if state.round < 1:
            raise ValueError(f"state.round is {state.round}, but rounds count from 1")

    def play_blocks(plan: Plan, state: BaseState, rules: Any, counts: Counts, signal: Signal) -> int:
        """Play a slice, and return how many of its blocks are complete."""
        for block in range(plan.blocks):
            key = mix(plan.seed_key ^ plan.first_block + block)
            draw_seating_order(plan, rules.players, key)
            for rotation in range(plan.first_rotation, plan.rotations):
                plan.game = block * plan.rotations + rotation
                copy_bytes(state, part(plan, plan.fresh_state_at, State), state_size)
                seed_streams(plan, state, key)
                take_seats(plan, state, key, rotation)
                if plan.kept_rows_at:
                    begin_row(plan)
                play(plan, state, rules, signal)
                if peek(signal, 0):  # a search that was cut short has spoilt this game
                    return block
                score(plan, state, rules, counts)
                if plan.kept_rows_at:
                    end_row(plan, state)
                if plan.kept_states_at:
                    copy_bytes(part(plan, plan.kept_states_at + plan.game * state_size, State), state, state_size)
            if plan.kept_blocks_at:
                size = 8 * plan.block_width
                copy_bytes(part(plan, plan.kept_blocks_at + block * size, Counts), counts, size)
            if not close_block(plan, counts):
                return block + 1
        return plan.blocks

    return play_blocks


def draw_seating_order(plan: Plan, players: int, key: int) -> None:
    order = plan.order
    plan.luck._seed(key, SEATING)
    for index in range(players):
        other = plan.luck.below(index + 1) if plan.shuffle_seats else index
        order[index] = order[other]
        order[other] = index


def take_seats(plan: Plan, state: BaseState, key: int, rotation: int) -> None:
    for seat in range(state.players):
        plan.seated[seat] = plan.order[state.after(seat, rotation)]
        player = plan.players[plan.seated[seat]]
        state.faction[seat] = player.faction
        plan.seats[seat].script = INDIRECT if player.has_habits else player.script
        plan.seats[seat].mind_at, plan.seats[seat].label = player.mind_at, player.label
        mind = part(plan, player.mind_at, Mind)
        copy_bytes(mind, part(plan, player.fresh_mind_at, Mind), player.mind_size)
        mind.luck._seed(key, plan.seat_salt[seat])
