"""Compiled: add one game's outcome to its block's counts."""

from collections.abc import Callable
from typing import Any

from evenhand.simcore.kernel.workspace import (
    CAPS,
    FINISHED,
    LENGTH,
    MAX_METRIC,
    NO_WINNER,
    SHARED_WINS,
    STALLS,
    UNFINISHED,
    Counts,
    Plan,
)
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.state import NOBODY, STALLED, BaseState
from evenhand.simcore.records.primitives import peek
from evenhand.simcore.records.record import expect


def scorer(game: Game) -> Callable[[Plan, Any, Any, Counts], None]:
    has_item, endings, factions = game.has_item, len(game.endings), len(game.factions)

    def score(plan: Plan, state: BaseState, rules: Any, counts: Counts) -> None:
        columns, block = plan.columns, counts.block
        finished = state.ending >= 0
        winners = state.winners if finished else 0
        sharers = 0
        for seat in range(state.players):
            sharers += winners >> seat & 1
        if finished:
            expect(state.ending < endings, f"the game declares no ending number {state.ending}")
            block[FINISHED] += 1
            block[LENGTH] += state.round
            block[columns.endings + state.ending] += 1
            block[SHARED_WINS] += sharers > 1
            block[NO_WINNER] += sharers == 0
        else:
            block[UNFINISHED] += 1
            block[STALLS if state.ending == STALLED else CAPS] += 1
        counts.lengths[plan.game] = state.round if finished else 0

        share = plan.win_unit // sharers if sharers > 1 else plan.win_unit
        for seat in range(state.players):
            won = (winners >> seat & 1) * share
            block[columns.seat_wins + seat] += won
            block[columns.label_wins + plan.seats[seat].label] += won
            faction = state.faction[seat]
            if factions and faction != NOBODY:
                expect(0 <= faction < factions, f"the game declares no faction number {faction}")
                block[columns.faction_seats + faction] += 1
                block[columns.faction_wins + faction] += won
            for item in range(plan.items):
                held = int(has_item(state, rules, seat, item) != 0)
                block[columns.item_holders + item] += held
                block[columns.item_wins + item] += held * won
        add_metrics(plan, state, counts)

    return score


def add_metrics(plan: Plan, state: BaseState, counts: Counts) -> None:
    for index in range(plan.metrics):
        metric = plan.metric[index]
        for place in range(metric.places):
            counts.block[metric.column + place] += bounded(peek(state, metric.offset + 4 * place))
        total = 0
        for seat in range(0 if metric.places else state.players if metric.each_seat else 1):
            value = bounded(peek(state, metric.offset + 4 * seat))
            total += value
            if metric.each_seat:
                counts.block[metric.column + 1 + seat] += value
                counts.block[metric.column + 1 + state.players + plan.seats[seat].label] += value
        counts.block[metric.column] += total


def bounded(value: int) -> int:
    if abs(value) > MAX_METRIC:
        raise OverflowError(f"a metric ended at {value:,}, beyond the limit of {MAX_METRIC:,}")
    return value


def close_block(plan: Plan, counts: Counts) -> bool:
    """Add the block to the slice's totals. False when these are too near 64 bits to take another."""
    block = counts.block
    for index in range(plan.pairs):
        counts.products[index] += block[plan.pair[0][index]] * block[plan.pair[1][index]]
    bits = 0
    for column in range(plan.width):
        value, block[column] = block[column], 0
        counts.sums[column] += value
        counts.squares[column] += value * value
        bits |= counts.squares[column]
    return bits < 1 << 62
