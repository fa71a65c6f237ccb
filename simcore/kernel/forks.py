"""Where games are to branch, what a seat must and can't do in a branch, and what is counted of the real games."""

from collections.abc import Callable
from typing import Any

from evenhand.simcore.kernel.item_spans import ItemSpans, span_finder
from evenhand.simcore.kernel.rewards import members
from evenhand.simcore.kernel.seating import Seating
from evenhand.simcore.kit.chance import Stream
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.moves import MAX_KINDS, Moves, kind_of
from evenhand.simcore.kit.state import MAX_ITEMS, MAX_PLAYERS, BaseState
from evenhand.simcore.kit.strategies import Planner
from evenhand.simcore.records.fields import Int8, Int16, Int64, size
from evenhand.simcore.records.primitives import number_from, part, record_at
from evenhand.simcore.records.record import Array, Record

NO_ITEM = -1
CERTAIN = 2**30
FOR_GOOD = 2**30  # a round
UNIT = 840  # of a reward: any number of seats can share it evenly
MAX_SUBJECTS = MAX_ITEMS + MAX_KINDS  # the items, and then the kinds of move
MOST_COPIES = 2**15 - 1
STAGES = 8  # of a game: its first round, and then equal spans of rounds

# A block's columns for each subject. All but the last two count each player of a real game once.
OFFERED, OPTIONAL, TAKEN, FIRST_ROUND, HOLDERS, WINS, CHOSEN, CHOICES, COPIES, CENSUS_WIDTH = range(10)
# Then those for each fork. "Usual" is where the player would have taken it anyway. A refusal is a branch in which a
# player who chose the item does without it from then on.
BRANCHED, GAIN, USUAL_BRANCHED, USUAL_GAIN, NEITHER, FIRST, SECOND = range(7)
REFUSALS, LOSS, LOST_COPIES, ALL_LOSS, BY_STAGE = range(7, 12)  # ALL_LOSS stands for those who had no such branch too
FORK_WIDTH = BY_STAGE + 2 * STAGES  # each stage has its own BRANCHED and GAIN
# Last come the block's totals: of its real games, of the branches played, of those that drew on their luck, and of what
# all players and the first player got; and of the games in which a player who couldn't win chose who did.
MOVES, UNFINISHED, BRANCHES, UNFINISHED_BRANCHES, DRAWN, ROUNDS, RESULTS, OWN_RESULT, KINGMADE, TOTALS_WIDTH = range(10)


class Cells(Record):
    cell: Array[Int64] = size(2)


class Fork(Record):
    """A fork is one question about an item, two items, or a first move."""

    item: int
    partner: int
    opening: Int64
    chance: int  # that a choice is branched, out of CERTAIN
    refused_one_in: int  # of the players who choose the item, or 0
    refusers: int  # a bit for each seat that had such a branch in this game
    column: int
    got: Array[Int64] = size(4)  # by branch, the last time


class Restriction(Record):
    """At its next choice of an item, the seat takes it or doesn't. After that it can't, for some time."""

    item: int
    takes: bool
    is_waiting: bool
    last_round: int
    times: int  # that it was taken
    kinds: Array[bool] = size(MAX_KINDS)  # of the moves that took it at that choice. Others may only use it

    def make(self, item: int, takes: bool) -> None:
        self.item = item
        self.takes = takes
        self.is_waiting = True
        self.times = 0
        self.kinds.fill(True)

    def bar(self, item: int) -> None:
        """Rule out every move that takes or uses the item, for the rest of the game."""
        self.make(item, False)
        self.is_waiting = False
        self.last_round = FOR_GOOD


class Forks(Record):
    items: int
    subjects: int
    cooperative: bool
    count: int
    fork: Array[Fork] = size(MAX_ITEMS)
    has_openings: bool
    has_refusals: bool
    seeks_kingmakers: bool
    stage_rounds: int
    is_probe: bool  # to count how often a seat that wants each item can take it
    is_repeatable: Array[bool] = size(MAX_ITEMS)
    width: int
    imaginers: int  # a bit for each player whose draws are no sign of chance
    rows: Int64  # the address of each block's columns
    partners: Int64  # of a count and a total gain, by the item branched and each that the seat had; or 0
    # Offsets from the workspace; and for each player from its mind, or -1 if that has no Planner.
    saved_at: Int64
    saved_mind_at: Array[Int64] = size(MAX_PLAYERS)
    planner_at: Array[int] = size(MAX_PLAYERS)

    luck: Stream
    key: Int64  # of the block
    row: Int64
    round: int
    moves_in_round: int
    spans: ItemSpans
    offers: Array[int] = size(MAX_SUBJECTS)  # how many moves have each, at this choice
    is_optional: Array[bool] = size(MAX_SUBJECTS)  # at this choice
    is_offered: Array[bool] = size(MAX_SUBJECTS)
    is_taken: Array[bool] = size(MAX_SUBJECTS)
    history: Array[Array[Int8]] = size(MAX_PLAYERS, MAX_SUBJECTS)  # a bit for each column that has counted the player
    taken_by: Array[Array[Int16]] = size(MAX_PLAYERS, MAX_SUBJECTS)  # the kind of move. Others may only use it
    copies: Array[Array[Int16]] = size(MAX_PLAYERS, MAX_SUBJECTS)
    tried: Array[Int16] = size(MAX_ITEMS)
    restrictions: Array[Restriction] = size(2)
    first_move: Int64  # of the last branch
    is_redrawn: bool  # whether that move has luck of its own
    luck_after_choice: Int64  # of the seat in the real game, which such a branch goes on with
    has_met: bool  # whether the partner was on offer in any branch

    def begin(self, players: int) -> None:
        self.round = self.moves_in_round = 0
        for seat in range(players):
            self.history[seat].fill(0)

    def stage_of(self, round_number: int) -> int:
        return min(STAGES - 1, (round_number - 2) // self.stage_rounds + 1) if round_number > 1 else 0

    def add(self, column: int, amount: int) -> None:
        record_at(self.row + 8 * column, Cells).cell[0] += amount

    def add_total(self, column: int, amount: int) -> None:
        self.add(self.width - TOTALS_WIDTH + column, amount)

    def seen(self, seat: int, subject: int, column: int) -> bool:
        return self.history[seat][subject] >> column & 1 == 1

    def count_once(self, seat: int, subject: int, column: int) -> None:
        self.add(CENSUS_WIDTH * subject + column, not self.seen(seat, subject, column))
        self.history[seat][subject] |= 1 << column


def usage_counter(game: Game) -> tuple[Callable[..., None], Callable[..., None], Callable[..., None]]:
    """Return the three functions that count a real game's choices, its moves and its end."""
    move_has_item = game.move_has_item
    has_item = game.has_item
    tells_holders = game.tells_holders
    span_of = span_finder(game)

    def concerns(forks: Forks, state: BaseState, rules: Any, move: int, subject: int) -> bool:
        if subject >= forks.items:
            return kind_of(move) == subject - forks.items
        return number_from(move_has_item, move_has_item(state, rules, move, subject)) != 0

    def note_offers(forks: Forks, state: BaseState, rules: Any, moves: Moves) -> None:
        for subject in range(forks.subjects):
            forks.offers[subject] = 0
        for move in moves:
            first, end = span_of(forks.spans, state, rules, move, forks.items)
            for item in range(first, end):
                forks.offers[item] += concerns(forks, state, rules, move, item)
            forks.offers[forks.items + kind_of(move)] += forks.items + kind_of(move) < forks.subjects
        for subject in range(forks.subjects):
            forks.is_offered[subject] = forks.offers[subject] > 0
            forks.is_optional[subject] = 0 < forks.offers[subject] < len(moves)

    def note_move(forks: Forks, state: BaseState, rules: Any, move: int) -> None:
        forks.add_total(MOVES, 1)
        for subject in range(forks.subjects):
            forks.is_taken[subject] = forks.is_offered[subject] and concerns(forks, state, rules, move, subject)
            if forks.is_offered[subject]:
                forks.count_once(state.seat, subject, OFFERED)
            if forks.is_optional[subject]:
                forks.count_once(state.seat, subject, OPTIONAL)
                forks.add(CENSUS_WIDTH * subject + CHOICES, 1)
            if forks.is_taken[subject] and not forks.seen(state.seat, subject, TAKEN):
                forks.count_once(state.seat, subject, TAKEN)
                forks.add(CENSUS_WIDTH * subject + FIRST_ROUND, state.round)
                forks.taken_by[state.seat][subject] = kind_of(move)
                forks.copies[state.seat][subject] = 0
            if forks.is_taken[subject] and forks.is_optional[subject]:
                forks.count_once(state.seat, subject, CHOSEN)
            if forks.is_taken[subject] and forks.taken_by[state.seat][subject] == kind_of(move):
                forks.copies[state.seat][subject] = min(MOST_COPIES, forks.copies[state.seat][subject] + 1)
                forks.add(CENSUS_WIDTH * subject + COPIES, 1)

    def note_end(forks: Forks, state: BaseState, rules: Any) -> None:
        forks.add_total(UNFINISHED, state.ending < 0)
        forks.add_total(ROUNDS, state.round)
        winners = state.winners if state.ending >= 0 else 0
        for seat in range(state.players):
            won = (winners >> seat & 1) * UNIT // max(1, members(winners))
            if forks.cooperative and winners:
                won = UNIT
            for item in range(forks.items):
                has_taken = forks.seen(seat, item, TAKEN)
                if number_from(has_item, has_item(state, rules, seat, item)) != 0 if tells_holders else has_taken:
                    forks.add(CENSUS_WIDTH * item + HOLDERS, 1)
                    forks.add(CENSUS_WIDTH * item + WINS, won)

    return note_offers, note_move, note_end


def restrictor(game: Game) -> Callable[[Forks, Seating, Any, Any, Moves, bool], None]:
    move_has_item = game.move_has_item

    def takes(restriction: Restriction, state: BaseState, rules: Any, move: int) -> bool:
        return (
            restriction.kinds[kind_of(move)]
            and number_from(move_has_item, move_has_item(state, rules, move, restriction.item)) != 0
        )

    def is_optional(restriction: Restriction, state: BaseState, rules: Any, moves: Moves) -> bool:
        count = 0
        for move in moves:
            count += takes(restriction, state, rules, move)
        return 0 < count < len(moves)

    def keep_only(restriction: Restriction, state: BaseState, rules: Any, moves: Moves, taking: bool) -> None:
        """Keep the moves that take the item, or those that don't. The others go behind, as under a habit."""
        kept = 0
        for index in range(len(moves)):
            move = moves[index]
            if takes(restriction, state, rules, move) == taking:
                moves._items[index] = moves._items[kept]
                moves._items[kept] = move
                kept += 1
        moves._count = kept

    def note_kinds(restriction: Restriction, state: BaseState, rules: Any, moves: Moves) -> None:
        restriction.kinds.fill(False)
        for move in moves:
            if number_from(move_has_item, move_has_item(state, rules, move, restriction.item)):
                restriction.kinds[kind_of(move)] = True

    def enforce(
        forks: Forks, restriction: Restriction, seating: Seating, state: BaseState, rules: Any, moves: Moves
    ) -> None:
        if not restriction.is_waiting and state.round > restriction.last_round:
            shun(forks, seating, state.seat, restriction.item, False)
            restriction.item = NO_ITEM
        elif is_optional(restriction, state, rules, moves):
            taking = restriction.takes and (restriction.is_waiting or forks.is_probe)
            if restriction.is_waiting:
                note_kinds(restriction, state, rules, moves)
                restriction.is_waiting = False
                restriction.last_round = state.round if forks.is_repeatable[restriction.item] else FOR_GOOD
            keep_only(restriction, state, rules, moves, taking)
            shun(forks, seating, state.seat, restriction.item, not taking)
            restriction.times += taking

    def restrict(forks: Forks, seating: Seating, state: BaseState, rules: Any, moves: Moves, is_first: bool) -> None:
        """Narrow the moves to those that a branch allows.

        The partner waits for a later choice in every branch, or two items on offer at once would seem to clash.
        """
        own, partner = forks.restrictions[0], forks.restrictions[1]
        if own.item != NO_ITEM:
            enforce(forks, own, seating, state, rules, moves)
        if partner.item != NO_ITEM and not is_first:
            enforce(forks, partner, seating, state, rules, moves)
        elif partner.item != NO_ITEM and is_optional(partner, state, rules, moves):
            keep_only(partner, state, rules, moves, False)

    return restrict


def shun(forks: Forks, seating: Seating, seat: int, item: int, is_shunned: bool) -> None:
    """Tell a strategy that plans ahead, so that it makes its best other plan."""
    offset = forks.planner_at[seating.seated[seat]]
    if offset >= 0:
        part(seating, seating.player_in(seat).mind_at + offset, Planner).shuns[item] = is_shunned
