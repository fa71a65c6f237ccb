"""Compiled: add one game's outcome to its block's counts."""

from collections.abc import Callable
from typing import Any

from simcore.game import Game
from simcore.plan import CAPS, FINISHED, LENGTH, NO_WINNER, SHARED_WINS, STALLS, UNFINISHED, Counts, Plan
from simcore.primitives import peek
from simcore.records import expect
from simcore.state import NOBODY, STALLED, BaseState


def scorer(game: Game) -> Callable[[Plan, Any, Any, Counts, int], None]:
    has_item, endings, factions = game.has_item, len(game.endings), len(game.factions)

    def score(plan: Plan, state: BaseState, rules: Any, counts: Counts, block: int) -> None:
        columns = plan.columns
        finished = state.ending >= 0
        winners = state.winners if finished else 0
        sharers = 0
        for seat in range(state.players):
            sharers += winners >> seat & 1
        if finished:
            expect(state.ending < endings, f"the game declares no ending number {state.ending}")
            add(plan, counts, block, FINISHED, 1)
            add(plan, counts, block, LENGTH, state.round)
            add(plan, counts, block, columns.endings + state.ending, 1)
            if sharers != 1:
                add(plan, counts, block, SHARED_WINS if sharers else NO_WINNER, 1)
        else:
            add(plan, counts, block, UNFINISHED, 1)
            add(plan, counts, block, STALLS if state.ending == STALLED else CAPS, 1)
        counts.lengths[plan.game] = state.round if finished else 0

        share = plan.win_unit // sharers if sharers > 1 else plan.win_unit
        for seat in range(state.players):
            won = (winners >> seat & 1) * share
            add(plan, counts, block, columns.seat_wins + seat, won)
            add(plan, counts, block, columns.label_wins + plan.players[plan.seated[seat]].label, won)
            faction = state.faction[seat]
            if factions and faction != NOBODY:
                expect(0 <= faction < factions, f"the game declares no faction number {faction}")
                add(plan, counts, block, columns.faction_seats + faction, 1)
                add(plan, counts, block, columns.faction_wins + faction, won)
            for item in range(plan.items):
                if has_item(state, rules, seat, item):
                    add(plan, counts, block, columns.item_holders + item, 1)
                    add(plan, counts, block, columns.item_wins + item, won)
        add_metrics(plan, state, counts, block)

    return score


def add_metrics(plan: Plan, state: BaseState, counts: Counts, block: int) -> None:
    for index in range(plan.metrics):
        metric = plan.metric[index]
        for seat in range(state.players if metric.each_seat else 1):
            value = peek(state, metric.offset + 4 * seat)
            add(plan, counts, block, metric.column, value)
            if metric.each_seat:
                label = plan.players[plan.seated[seat]].label
                add(plan, counts, block, metric.column + 1 + seat, value)
                add(plan, counts, block, metric.column + 1 + state.players + label, value)


def add(plan: Plan, counts: Counts, block: int, column: int, amount: int) -> None:
    counts.cells[column * plan.blocks + block] += amount
