"""Keeping more than totals: each block's counts, each game's last state, or a row of numbers for each game."""

from collections.abc import Callable
from typing import Any

from evenhand.simcore.kernel.counting import MAX_METRICS, Counting
from evenhand.simcore.kernel.holdings import Holdings, holding_finder
from evenhand.simcore.kernel.seating import Seating
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.state import MAX_ITEMS, MAX_PLAYERS, NOBODY, BaseState
from evenhand.simcore.records.fields import Int64, size
from evenhand.simcore.records.primitives import copy_bytes, number_from, part, peek
from evenhand.simcore.records.record import Array, Record

# The first cells of a game's row. Each seat's label, faction and score follow, then the metrics, then the trace,
# then for each seat and item the round in which it came.
ROUNDS, ENDING, WINNERS, MOVES, LEAD_CHANGES, COMEBACK, SEAT_COLUMNS = range(7)
MAX_POINTS = 60  # in a trace
MAX_TRACED = 8  # metrics that are drawn by round


class GameRow(Record):
    cell: Array[float] = size(
        SEAT_COLUMNS + MAX_PLAYERS * (3 + MAX_METRICS + MAX_POINTS * (1 + MAX_TRACED) + MAX_ITEMS)
    )


class Recording(Record):
    """A recording says where to keep each thing. What has an offset of 0 is not kept."""

    states_at: Int64
    blocks_at: Int64
    block_width: int  # how many of a block's counts are kept
    rows_at: Int64
    row_width: int
    trace_column: int
    points: int  # the trace has each seat's progress after so many rounds,
    stride: int = 1  # this far apart,
    traced: int  # and after that this many values of metrics,
    traced_offset: Array[int] = size(MAX_TRACED * MAX_PLAYERS)  # from these places in the state
    items: int
    item_column: int

    leader: int
    deficit: Array[float] = size(MAX_PLAYERS)  # the furthest that each seat has been behind
    row: GameRow


def begin_row(recording: Recording) -> None:
    for column in range(recording.item_column, recording.row_width):
        recording.row.cell[column] = 0
    recording.leader = NOBODY
    recording.row.cell[LEAD_CHANGES] = 0
    recording.deficit.fill(0.0)


def tracker(game: Game) -> Callable[[Recording, Holdings, Any, Any, int], None]:
    progress = game.progress
    holds = holding_finder(game)

    def note_standings(recording: Recording, holdings: Holdings, state: BaseState, rules: Any, since: int) -> None:
        """Note the standings, now that the rounds from `since` are over."""
        cell = recording.row.cell
        scores = SEAT_COLUMNS + 2 * state.players
        top, leader = 0.0, NOBODY
        for seat in range(state.players):
            score = cell[scores + seat] = float(number_from(progress, progress(state, rules, seat)))
            if seat == 0 or score > top:
                top, leader = score, seat
            elif score == top:
                leader = NOBODY
        if leader != NOBODY:
            cell[LEAD_CHANGES] += recording.leader != NOBODY and leader != recording.leader
            recording.leader = leader
        first_point = (since + recording.stride - 1) // recording.stride
        last_point = min(recording.points, (state.round - 1) // recording.stride)
        for seat in range(state.players):
            recording.deficit[seat] = max(recording.deficit[seat], top - cell[scores + seat])
        for point in range(first_point, last_point + 1):
            column = recording.trace_column + (point - 1) * (state.players + recording.traced)
            for seat in range(state.players):
                cell[column + seat] = cell[scores + seat]
            for index in range(recording.traced):
                cell[column + state.players + index] = peek(state, recording.traced_offset[index])
        for seat in range(state.players):
            for item in range(recording.items):
                column = recording.item_column + seat * recording.items + item
                cell[column] = (cell[column] or since) if holds(holdings, state, rules, seat, item) else 0

    return note_standings


def end_row(recording: Recording, counting: Counting, seating: Seating, state: BaseState, max_rounds: int) -> None:
    cell = recording.row.cell
    players = state.players
    winners = state.winners if state.ending >= 0 else 0
    cell[ROUNDS] = min(state.round, max_rounds)
    cell[ENDING] = state.ending
    cell[WINNERS] = winners
    cell[COMEBACK] = 0
    for seat in range(players):
        cell[SEAT_COLUMNS + seat] = seating.seats[seat].label
        cell[SEAT_COLUMNS + players + seat] = state.faction[seat]
        if winners >> seat & 1:
            cell[COMEBACK] = max(cell[COMEBACK], recording.deficit[seat])
    column = SEAT_COLUMNS + 3 * players
    for index in range(counting.metrics):
        metric = counting.metric[index]
        for seat in range(metric.values(players)):
            cell[column] = peek(state, metric.offset + 4 * seat)
            column += 1


def keep(recording: Recording, start: int, index: int, record: Record, length: int) -> None:
    """Copy the first bytes of a record into its place in a series of them."""
    copy_bytes(part(recording, start + index * length, Record), record, length)
