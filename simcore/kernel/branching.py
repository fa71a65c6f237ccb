"""Paired rollouts: real games branch at a choice, and are played out both ways on common random numbers.

docs/methods.md says what is measured with them.
"""

from collections.abc import Callable, Sequence
from typing import Any

from evenhand.simcore.kernel.choosing import dispatcher, narrower, outside, with_slips
from evenhand.simcore.kernel.drawing import draw_finder
from evenhand.simcore.kernel.forks import (
    ALL_LOSS,
    BRANCHED,
    BRANCHES,
    BY_STAGE,
    CERTAIN,
    CHOSEN,
    DRAWN,
    FIRST,
    GAIN,
    KINGMADE,
    LOSS,
    LOST_COPIES,
    NEITHER,
    NO_ITEM,
    OPTIONAL,
    OWN_RESULT,
    REFUSALS,
    RESULTS,
    SECOND,
    TAKEN,
    UNFINISHED_BRANCHES,
    UNIT,
    USUAL_BRANCHED,
    USUAL_GAIN,
    Cells,
    Fork,
    Forks,
    restrictor,
    usage_counter,
)
from evenhand.simcore.kernel.loop import MOVES_IN_A_ROUND, move_lister, seeder
from evenhand.simcore.kernel.rewards import result_reader
from evenhand.simcore.kernel.seating import Seating, draw_order, take_seats
from evenhand.simcore.kernel.stepping import UNLIMITED, advancer, enforce_limit, rollout_with
from evenhand.simcore.kernel.workspace import Signal, Workspace
from evenhand.simcore.kit.chance import Stream, salt_of
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.moves import Moves
from evenhand.simcore.kit.state import CAPPED, NOBODY, PLAYING, BaseState
from evenhand.simcore.kit.strategies import Mind, Strategy
from evenhand.simcore.records.primitives import RULES, copy_bytes, mix, number_from, part, peek, read_only, record_at
from evenhand.simcore.records.record import Record

_SALT = salt_of("branching")
KINGMAKERS_MOVES = 8  # at most so many of a seat's moves are tried,
KINGMAKERS_LUCKS = 5  # and each must give the same winner on so many sets of luck

Branch = tuple[Workspace, Forks, Signal, int]  # the last is the seat whose choice was branched


def brancher(game: Game, scripts: Sequence[Strategy]) -> Callable[[Workspace, Any, Any, Forks, Signal], int]:
    """Return the loop for `items`. Its real games are those of the hot loop, unless players are made to explore."""
    State = game.state
    state_size = game.state._dtype.itemsize
    setup = game.setup
    move_has_item = game.move_has_item
    advance = advancer(game)
    choose = with_slips(dispatcher(scripts, outside))
    narrow = narrower(game)
    list_legal = move_lister(game)
    result_of = result_reader(game)
    seed_streams = seeder(game)
    restrict = restrictor(game)
    has_drawn = draw_finder(game)
    note_offers, note_move, note_end = usage_counter(game)

    def apply_habits(work: Workspace, state: BaseState, rules: Any) -> None:
        player = work.seating.player_in(state.seat)
        player.listed = len(work.moves)
        if player.has_habits:
            narrow(player, state, rules, work.moves)

    def list_moves(work: Workspace, state: BaseState, rules: Any) -> None:
        list_legal(state, rules, work.moves)
        apply_habits(work, state, rules)

    def pick(seating: Seating, state: BaseState, rules: Any, moves: Moves) -> int:
        player = seating.player_in(state.seat)
        return moves[0] if len(moves) == 1 else choose(seating, player.script, state, rules, player.mind_at, moves)

    def save(work: Workspace, state: BaseState, forks: Forks) -> None:
        copy_bytes(part(work, forks.saved_at, State), state, state_size)
        for index in range(state.players):
            player = work.seating.players[index]
            mind = part(work.seating, player.mind_at, Record)
            copy_bytes(part(work, forks.saved_mind_at[index], Record), mind, player.mind_size)

    def go_back(work: Workspace, state: BaseState, rules: Any, forks: Forks) -> None:
        copy_bytes(state, part(work, forks.saved_at, State), state_size)
        for index in range(state.players):
            player = work.seating.players[index]
            mind = part(work.seating, player.mind_at, Record)
            copy_bytes(mind, part(work, forks.saved_mind_at[index], Record), player.mind_size)
        list_moves(work, state, rules)

    def branch_policy(state: BaseState, rules: Any, branch: Branch, moves: Moves, played: int) -> int:
        """Choose as in the real game, but for what the branching seat must or can't take."""
        work, forks, signal, seat = branch
        if peek(signal, 0):
            state.ending = CAPPED
        if not goes_on(state, forks):
            return moves[0]
        apply_habits(work, state, rules)
        if state.seat == seat and len(moves) > 1:
            restrict(forks, work.seating, state, rules, moves, False)
        return pick(work.seating, state, rules, moves)

    rollout = rollout_with(game, branch_policy)

    def play_branch(work: Workspace, state: BaseState, rules: Any, forks: Forks, signal: Signal) -> int:
        """Play on from the listed moves, go back to the saved game, and return what the seat to move got."""
        seat = state.seat
        moves_in_round = forks.moves_in_round
        if len(work.moves) > 1:
            restrict(forks, work.seating, state, rules, work.moves, True)
        forks.first_move = pick(work.seating, state, rules, work.moves)
        if forks.is_redrawn:
            luck_of(work.seating, seat)._counter = forks.luck_after_choice
        branch = (work, forks, signal, seat)
        rollout(state, rules, forks.first_move, work.moves, branch, work.schedule.max_rounds, UNLIMITED)
        if state.ending == PLAYING:
            list_legal(state, rules, work.moves)  # nobody can move, and this raises the error that says so
        got = round(UNIT * result_of(state, rules, seat, forks.cooperative))
        forks.add_total(BRANCHES, 1)
        forks.add_total(UNFINISHED_BRANCHES, state.ending < 0)
        forks.add_total(DRAWN, has_drawn(state, work.seating, forks.key, forks.imaginers))
        go_back(work, state, rules, forks)
        forks.round = state.round
        forks.moves_in_round = moves_in_round
        return got

    def try_fork(work: Workspace, state: BaseState, rules: Any, forks: Forks, fork: Fork, signal: Signal) -> None:
        """Fill in what each branch gets. Bit 0 of its number is for taking the item, and bit 1 for its partner."""
        forks.has_met = False
        for branch in range(int(forks.is_probe), 2 if fork.partner == NO_ITEM else 4):
            forks.restrictions[0].make(fork.item, branch & 1 == 1)
            forks.restrictions[1].make(fork.partner, branch & 2 == 2)
            fork.got[branch] = play_branch(work, state, rules, forks, signal)
            forks.has_met |= not forks.restrictions[1].is_waiting

    def try_items(work: Workspace, state: BaseState, rules: Any, forks: Forks, signal: Signal) -> int:
        """Branch for some of the items on offer, list those in `forks.tried`, and return how many there are."""
        tried = 0
        for index in range(forks.count):
            fork = forks.fork[index]
            is_due = forks.is_optional[fork.item] and not (
                forks.is_probe and forks.seen(state.seat, fork.item, OPTIONAL)
            )
            if is_due and forks.luck.below(CERTAIN) < fork.chance:
                if tried == 0:
                    save(work, state, forks)
                try_fork(work, state, rules, forks, fork, signal)
                count_fork(forks, fork, state)
                forks.tried[tried] = index
                tried += 1
        return tried

    def pick_and_refuse(work: Workspace, state: BaseState, rules: Any, forks: Forks, signal: Signal) -> int:
        """Return the seat's move. If it chooses an item for the first time, that may be played out without it first."""
        save(work, state, forks)
        luck_before = luck_of(work.seating, state.seat)._counter
        move = pick(work.seating, state, rules, work.moves)
        forks.luck_after_choice = luck_of(work.seating, state.seat)._counter
        has_branched = False
        for index in range(forks.count):
            fork = forks.fork[index]
            is_new = forks.is_optional[fork.item] and not forks.seen(state.seat, fork.item, CHOSEN)
            is_chosen = is_new and number_from(move_has_item, move_has_item(state, rules, move, fork.item)) != 0
            if is_chosen and fork.refused_one_in and forks.luck.below(fork.refused_one_in) == 0:
                go_back(work, state, rules, forks)
                forks.restrictions[0].bar(fork.item)
                forks.restrictions[1].make(NO_ITEM, False)
                # The draw that chose the item would now choose its neighbour in the list, so that one is made afresh.
                forks.is_redrawn = forks.luck_after_choice != luck_before
                if forks.is_redrawn:
                    luck_of(work.seating, state.seat)._seed(forks.luck_after_choice, _SALT)
                count_loss(forks, fork, -play_branch(work, state, rules, forks, signal))
                forks.is_redrawn = False
                fork.refusers |= 1 << state.seat
                has_branched = True
        return pick(work.seating, state, rules, work.moves) if has_branched else move

    def count_results(work: Workspace, state: BaseState, rules: Any, forks: Forks) -> None:
        """Count what each seat got from the real game, which is also the other side of each of its refusals."""
        for seat in range(state.players):
            got = round(UNIT * result_of(state, rules, seat, forks.cooperative))
            forks.add_total(RESULTS, got)
            forks.add_total(OWN_RESULT, got if work.seating.seated[seat] == 0 else 0)
            for index in range(forks.count):
                fork = forks.fork[index]
                if fork.refusers >> seat & 1:
                    fork.refusers ^= 1 << seat
                    forks.add(fork.column + REFUSALS, 1)
                    count_loss(forks, fork, got)
                    forks.add(fork.column + LOST_COPIES, forks.copies[seat][fork.item])

    def try_openings(work: Workspace, state: BaseState, rules: Any, forks: Forks, signal: Signal) -> None:
        """Play out each opening that is on offer, and count it against the mean of them all."""
        save(work, state, forks)
        forks.restrictions[0].make(NO_ITEM, False)
        forks.restrictions[1].make(NO_ITEM, False)
        tried = total = 0
        for index in range(forks.count):
            fork = forks.fork[index]
            moves = work.moves
            if fork.opening in moves:
                moves._items[0] = fork.opening
                moves._count = 1
                fork.got[0] = play_branch(work, state, rules, forks, signal)
                forks.tried[tried] = index
                tried += 1
                total += fork.got[0]
        forks.first_move = pick(work.seating, state, rules, work.moves)
        go_back(work, state, rules, forks)
        for place in range(tried):
            fork = forks.fork[forks.tried[place]]
            forks.add(fork.column + BRANCHED, 1)
            forks.add(fork.column + GAIN, fork.got[0] - round(total / tried))
            forks.add(fork.column + FIRST, fork.got[0])
            forks.add(fork.column + USUAL_BRANCHED, fork.opening == forks.first_move)

    def sure_winners(work: Workspace, state: BaseState, rules: Any, forks: Forks, signal: Signal, move: int) -> int:
        """Return the seats that win within this round after a move, whatever the luck; or else -1."""
        seat, round_number, moves_in_round = state.seat, state.round, forks.moves_in_round
        forks.restrictions[0].make(NO_ITEM, False)
        forks.restrictions[1].make(NO_ITEM, False)
        sure = -1
        for attempt in range(KINGMAKERS_LUCKS):
            key = forks.luck.below(2**62)
            seed_streams(state, key)
            for other in range(state.players):
                luck_of(work.seating, other)._seed(key, other)
            rollout(state, rules, move, work.moves, (work, forks, signal, seat), round_number, UNLIMITED)
            winners = state.winners if state.ending >= 0 else -1
            go_back(work, state, rules, forks)
            forks.round, forks.moves_in_round = round_number, moves_in_round
            if winners < 0 or (attempt > 0 and winners != sure):
                return -1
            sure = winners
        return sure

    def is_kingmaker(work: Workspace, state: BaseState, rules: Any, forks: Forks, signal: Signal) -> bool:
        """Say whether the seat surely loses after each of its moves, and they don't all give the same winner."""
        save(work, state, forks)
        count = len(work.moves)
        tried = min(count, KINGMAKERS_MOVES)
        first = -1
        has_a_say = False
        for place in range(tried):
            winners = sure_winners(work, state, rules, forks, signal, work.moves[place * count // tried])
            if winners < 0 or winners >> state.seat & 1:
                return False
            first = winners if place == 0 else first
            has_a_say |= winners & first == 0 and winners != first
        return has_a_say

    def play(work: Workspace, state: BaseState, rules: Any, forks: Forks, signal: Signal) -> None:
        setup(state, rules)
        forks.begin(state.players)
        explorer = forks.luck.below(state.players) if forks.partners else NOBODY
        is_kingmade = False
        enforce_limit(state, work.schedule.max_rounds)
        while not peek(signal, 0) and goes_on(state, forks):
            list_moves(work, state, rules)
            if forks.has_openings and len(work.moves) > 1:
                try_openings(work, state, rules, forks, signal)
                return
            if forks.seeks_kingmakers and len(work.moves) > 1 and not is_kingmade:
                is_kingmade = is_kingmaker(work, state, rules, forks, signal)
            note_offers(forks, state, rules, work.moves)
            tried = 0 if forks.has_openings else try_items(work, state, rules, forks, signal)
            if forks.has_refusals and len(work.moves) > 1:
                move = pick_and_refuse(work, state, rules, forks, signal)
            else:
                move = pick(work.seating, state, rules, work.moves)
            if tried and state.seat == explorer and forks.luck.below(2):  # so that what no script takes is had too
                move = forks.first_move
                explorer = NOBODY
            note_move(forks, state, rules, move)
            for place in range(tried):
                fork = forks.fork[forks.tried[place]]
                if forks.is_taken[fork.item]:
                    forks.add(fork.column + USUAL_BRANCHED, 1)
                    forks.add(fork.column + USUAL_GAIN, fork.got[1] - fork.got[0])
            advance(state, rules, move, work.schedule.max_rounds)
        forks.add_total(KINGMADE, is_kingmade)
        note_end(forks, state, rules)
        count_results(work, state, rules, forks)

    def play_blocks(work: Workspace, state: BaseState, rules: Any, forks: Forks, signal: Signal) -> int:
        """Play a slice, and return how many of its blocks are complete."""
        schedule = work.schedule
        seating = work.seating
        rules = read_only(rules, RULES)
        for block in range(schedule.blocks):
            key = mix(schedule.seed_key ^ schedule.first_block + block)
            draw_order(seating, rules.players, key)
            forks.luck._seed(key, _SALT)
            forks.key = key
            forks.row = forks.rows + 8 * block * forks.width
            for rotation in range(schedule.rotations):
                schedule.game = block * schedule.rotations + rotation
                copy_bytes(state, part(work, work.fresh_state_at, State), state_size)
                seed_streams(state, key)
                take_seats(seating, state, key, rotation)
                play(work, state, rules, forks, signal)
                if peek(signal, 0):
                    return block
        return schedule.blocks

    return play_blocks


def luck_of(seating: Seating, seat: int) -> Stream:
    return part(seating, seating.player_in(seat).mind_at, Mind).luck


def goes_on(state: BaseState, forks: Forks) -> bool:
    """Count a move, cap the game if its round never ends, and return whether it goes on."""
    forks.moves_in_round = forks.moves_in_round + 1 if state.round == forks.round else 0
    forks.round = state.round
    if state.ending == PLAYING and forks.moves_in_round > 2 * MOVES_IN_A_ROUND:
        state.ending = CAPPED
    return state.ending == PLAYING


def count_loss(forks: Forks, fork: Fork, amount: int) -> None:
    forks.add(fork.column + LOSS, amount)
    forks.add(fork.column + ALL_LOSS, amount * fork.refused_one_in)


def count_fork(forks: Forks, fork: Fork, state: BaseState) -> None:
    got = fork.got
    if fork.partner == NO_ITEM:
        forks.add(fork.column + BRANCHED, 1)
        forks.add(fork.column + GAIN, UNIT * forks.restrictions[0].times if forks.is_probe else got[1] - got[0])
        stage = fork.column + BY_STAGE + 2 * forks.stage_of(state.round)
        forks.add(stage + BRANCHED, 1)
        forks.add(stage + GAIN, got[1] - got[0])
    elif forks.has_met:  # otherwise the partner made no difference
        forks.add(fork.column + BRANCHED, 1)
        forks.add(fork.column + GAIN, got[3] - got[2] - got[1] + got[0])
        forks.add(fork.column + NEITHER, got[0])
        forks.add(fork.column + FIRST, got[1])
        forks.add(fork.column + SECOND, got[2])
    for other in range(forks.items if forks.partners else 0):
        if forks.seen(state.seat, other, TAKEN):
            cells = record_at(forks.partners + 16 * (fork.item * forks.items + other), Cells)
            cells.cell[0] += 1
            cells.cell[1] += got[1] - got[0]
