"""Compiled: one row of numbers for each game, with the course of its lead, for runs that ask for rows."""

from collections.abc import Callable
from typing import Any

from evenhand.simcore.kernel.workspace import COMEBACK, ENDING, LEAD_CHANGES, ROUNDS, SEAT_COLUMNS, WINNERS, Plan, Row
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.state import NOBODY, BaseState
from evenhand.simcore.records.primitives import copy_bytes, part, peek


def begin_row(plan: Plan) -> None:
    plan.leader, plan.row.cell[LEAD_CHANGES] = NOBODY, 0
    plan.deficit.fill(0.0)


def watcher(game: Game) -> Callable[[Plan, Any, Any, int], None]:
    progress = game.progress

    def watch(plan: Plan, state: BaseState, rules: Any, since: int) -> None:
        """Note the standings, now that the rounds from `since` are over."""
        cell, scores = plan.row.cell, SEAT_COLUMNS + 2 * state.players
        top, leader = 0.0, NOBODY
        for seat in range(state.players):
            score = cell[scores + seat] = float(progress(state, rules, seat))
            if seat == 0 or score >= top:
                top, leader = score, seat if seat == 0 or score > top else NOBODY
        if leader != NOBODY:
            cell[LEAD_CHANGES] += plan.leader != NOBODY and leader != plan.leader
            plan.leader = leader
        for seat in range(state.players):
            plan.deficit[seat] = max(plan.deficit[seat], top - cell[scores + seat])
            for point in range(-(-since // plan.stride), min(plan.points, (state.round - 1) // plan.stride) + 1):
                cell[plan.trace_column + (point - 1) * state.players + seat] = cell[scores + seat]

    return watch


def end_row(plan: Plan, state: BaseState) -> None:
    cell, players = plan.row.cell, state.players
    winners = state.winners if state.ending >= 0 else 0
    cell[ROUNDS], cell[ENDING], cell[WINNERS], cell[COMEBACK] = (
        min(state.round, plan.max_rounds),
        state.ending,
        winners,
        0,
    )
    for seat in range(players):
        cell[SEAT_COLUMNS + seat], cell[SEAT_COLUMNS + players + seat] = plan.seats[seat].label, state.faction[seat]
        cell[COMEBACK] = max(cell[COMEBACK], plan.deficit[seat] * (winners >> seat & 1))
    column = SEAT_COLUMNS + 3 * players
    for index in range(plan.metrics):
        metric = plan.metric[index]
        for seat in range(0 if metric.places else players if metric.each_seat else 1):
            cell[column] = peek(state, metric.offset + 4 * seat)
            column += 1
    size = 8 * plan.row_width
    copy_bytes(part(plan, plan.kept_rows_at + plan.game * size, Row), plan.row, size)
