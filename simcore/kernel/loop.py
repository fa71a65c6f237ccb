"""The hot loop. This same code runs compiled, and in plain Python for replays and `verify`."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from evenhand.simcore.kernel.auditing import auditor
from evenhand.simcore.kernel.choosing import dispatcher, narrower, outside, with_slips
from evenhand.simcore.kernel.counting import Counts, close_block, counter
from evenhand.simcore.kernel.holdings import forget_takes, goes_by_moves, take_noter
from evenhand.simcore.kernel.recording import MOVES, begin_row, end_row, keep, tracker
from evenhand.simcore.kernel.seating import Seating, draw_order, take_seats
from evenhand.simcore.kernel.stepping import enforce_limit, legal_lister
from evenhand.simcore.kernel.workspace import Signal, Workspace
from evenhand.simcore.kit.chance import Stream, salt_of
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.moves import Moves
from evenhand.simcore.kit.state import CAPPED, PLAYING, BaseState
from evenhand.simcore.kit.strategies import Strategy
from evenhand.simcore.records.fields import Int64
from evenhand.simcore.records.primitives import RULES, copy_bytes, mix, part, peek, read_only, tell
from evenhand.simcore.records.record import expect, parts_of

# A round is capped once it has lasted between one and two times this many moves.
MOVES_IN_A_ROUND = 10_000

Kernel = Callable[[Workspace, Any, Any, Counts, Signal], int]


class NoLegalMove(Exception):
    """The game is not over, yet nobody can move."""


def _unaudited(audit: Any, seating: Seating, state: BaseState, rules: Any, moves: Any) -> int:
    """This stands in for the audit, so that scripted play needn't work out a redeal."""
    return 0


def kernel(game: Game, scripts: Sequence[Strategy], audits: bool) -> Kernel:
    """Bind a game and its scripts into the loop. Only a kernel that `audits` can serve `verify`."""
    State = game.state
    state_size = game.state._dtype.itemsize
    setup = game.setup
    apply = game.apply
    invariants = game.invariants
    choose = with_slips(dispatcher(scripts, outside))
    narrow = narrower(game)
    count = counter(game)
    note_standings = tracker(game)
    notes_takes = goes_by_moves(game)
    note_take = take_noter(game)
    seed_streams = seeder(game)

    list_moves = move_lister(game)
    audited_choice = auditor(game, list_moves, narrow, choose) if audits else _unaudited

    def with_habits(seating: Seating, script: int, state: BaseState, rules: Any, mind_at: Int64, moves: Moves) -> int:
        player = seating.player_in(state.seat)
        narrow(player, state, rules, moves)
        return moves[0] if len(moves) == 1 else choose(seating, player.script, state, rules, mind_at, moves)

    choose_directly = dispatcher(scripts, with_habits)

    def play(work: Workspace, state: BaseState, rules: Any, signal: Signal) -> None:
        """Play one game to its end, unless told to stop first."""
        moves = work.moves
        seating = work.seating
        recording = work.recording
        max_rounds = work.schedule.max_rounds
        if notes_takes:
            forget_takes(work.counting.holdings, work.counting.items)
        setup(state, rules)
        moves_left = MOVES_IN_A_ROUND
        marked_round = state.round
        laps = 0
        while True:  # once, or if rows are kept, once a round
            since = state.round
            last_round = min(since, max_rounds) if recording.rows_at else max_rounds
            while state.ending == PLAYING and state.round <= last_round:
                expect(0 <= state.seat < state.players, f"state.seat is {state.seat}, with {state.players} players")
                list_moves(state, rules, moves)
                if audits and work.audit.is_on:
                    invariants(state, rules)
                    move = audited_choice(work.audit, seating, state, rules, moves)
                elif len(moves) == 1:
                    move = moves[0]
                else:
                    seat = seating.seats[state.seat]
                    move = choose_directly(seating, seat.script, state, rules, seat.mind_at, moves)
                tell(game.tell_move(state, rules, move))
                if notes_takes:
                    note_take(work.counting.holdings, state, rules, move, work.counting.items)
                apply(state, rules, move)
                moves_left -= 1
                if moves_left == 0:
                    if peek(signal, 0):
                        return
                    if state.round == marked_round and state.ending == PLAYING:
                        state.ending = CAPPED
                    moves_left = MOVES_IN_A_ROUND
                    marked_round = state.round
                    laps = laps + 1
            if recording.rows_at:
                recording.row.cell[MOVES] = (laps + 1) * MOVES_IN_A_ROUND - moves_left
                note_standings(recording, work.counting.holdings, state, rules, max(1, since))
            if state.ending != PLAYING or state.round > max_rounds:
                break
        if audits and work.audit.is_on:
            invariants(state, rules)
        enforce_limit(state, max_rounds)
        if state.round < 1:
            raise ValueError(f"state.round is {state.round}, but rounds count from 1")

    def play_blocks(work: Workspace, state: BaseState, rules: Any, counts: Counts, signal: Signal) -> int:
        """Play a slice, and return how many of its blocks are complete."""
        schedule = work.schedule
        seating = work.seating
        recording = work.recording
        rules = read_only(rules, RULES)
        for block in range(schedule.blocks):
            key = mix(schedule.seed_key ^ schedule.first_block + block)
            draw_order(seating, rules.players, key)
            for rotation in range(schedule.first_rotation, schedule.rotations):
                schedule.game = block * schedule.rotations + rotation
                copy_bytes(state, part(work, work.fresh_state_at, State), state_size)
                seed_streams(state, key)
                take_seats(seating, state, key, rotation)
                if recording.rows_at:
                    begin_row(recording)
                play(work, state, rules, signal)
                if peek(signal, 0):  # a search that was cut short has spoilt this game
                    return block
                count(work.counting, seating, state, rules, counts)
                counts.lengths[schedule.game] = state.round if state.ending >= 0 else 0
                if recording.rows_at:
                    end_row(recording, work.counting, seating, state, schedule.max_rounds)
                    keep(recording, recording.rows_at, schedule.game, recording.row, 8 * recording.row_width)
                if recording.states_at:
                    keep(recording, recording.states_at, schedule.game, state, state_size)
            if recording.blocks_at:
                keep(recording, recording.blocks_at, block, counts, 8 * recording.block_width)
            if not close_block(work.counting, counts):
                return block + 1
        return schedule.blocks

    return play_blocks


def move_lister(game: Game) -> Callable[[Any, Any, Moves], None]:
    list_legal = legal_lister(game)

    def list_moves(state: BaseState, rules: Any, moves: Moves) -> None:
        if not list_legal(state, rules, moves):
            raise NoLegalMove(f"seat {state.seat + 1} has no legal move, yet the game is not over")

    return list_moves


def seeder(game: Game) -> Callable[[Any, int], None]:
    found = list(parts_of(game.state, Stream))
    offsets = np.array([offset for _, offset in found], np.int64)
    salts = np.array([salt_of(name) for name, _ in found], np.int64)

    def seed_streams(state: BaseState, key: int) -> None:
        for index in range(len(offsets)):
            part(state, int(offsets[index]), Stream)._seed(key, int(salts[index]))

    return seed_streams
