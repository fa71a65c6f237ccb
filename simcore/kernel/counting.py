"""Adding one game's outcome to its block's counts."""

from collections.abc import Callable
from typing import Any

from evenhand.simcore.kernel.holdings import Holdings, holding_finder
from evenhand.simcore.kernel.rewards import members, payoff_reader, team_finder, team_gatherer
from evenhand.simcore.kernel.seating import Seating
from evenhand.simcore.kit.game import Game
from evenhand.simcore.kit.state import EVERYONE, MAX_PLAYERS, NOBODY, STALLED, BaseState, metric_of
from evenhand.simcore.records.fields import Int16, Int64, size
from evenhand.simcore.records.primitives import peek
from evenhand.simcore.records.record import Array, Record, expect

MAX_METRICS = 64
MAX_METRIC = 1_000_000  # keeps the square of any block's total below 2**52
MAX_COLUMNS = 8192
MAX_SLICE = 2**16  # games

# The columns that every game has; `Columns` gives where the others start.
FINISHED, LENGTH, STALLS, CAPS, UNFINISHED, SHARED_WINS, NO_WINNER, ALL_ALIKE, FIXED_COLUMNS = range(9)


class Columns(Record):
    """This record holds the first column of each group of counts."""

    endings: int
    seat_wins: int
    label_wins: int
    faction_wins: int
    faction_seats: int
    faction_payoffs: int
    team_wins: int
    team_games: int
    team_payoffs: int
    team_seats: int
    item_wins: int
    item_holders: int
    label_items: int  # by label and item, the holders and then their wins; or 0 if they aren't counted


class MetricSlot(Record):
    offset: int  # in the state
    column: int  # the total; a metric kept for each seat goes on with one a seat, then one a label
    each_seat: bool
    reached: int  # if not 0, how far after each of those columns is the count of the values in it
    not_reached: int  # the value that is then left out
    places: int  # if not 0, this is a place count instead, with a column for each

    def values(self, players: int) -> int:
        """Return how many numbers a game's row has of it."""
        if self.places:
            return 0
        return players if self.each_seat else 1


class Counting(Record):
    """This record says what is counted, and in which column."""

    win_unit: int  # a whole win, which any number of seats can share evenly
    cooperative: bool
    columns: Columns
    width: int
    items: int
    factions: int
    metrics: int
    metric: Array[MetricSlot] = size(MAX_METRICS)
    pairs: int
    pair: Array[Array[Int16]] = size(2, MAX_COLUMNS)  # this way round, as Python makes a view of each inner array
    holdings: Holdings


class Counts(Record):
    """This record holds the block being played, and what the slice's finished blocks add up to, by column."""

    block: Array[Int64] = size(MAX_COLUMNS)
    sums: Array[Int64] = size(MAX_COLUMNS)
    squares: Array[Int64] = size(MAX_COLUMNS)
    products: Array[Int64] = size(MAX_COLUMNS)  # by pair
    lengths: Array[int] = size(MAX_SLICE)  # 0 if unfinished


Count = Callable[[Counting, Seating, Any, Any, Counts], None]


def counter(game: Game) -> Count:
    holds = holding_finder(game)
    endings = len(game.endings)
    has_factions = bool(game.factions)

    def count(counting: Counting, seating: Seating, state: BaseState, rules: Any, counts: Counts) -> None:
        columns = counting.columns
        block = counts.block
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
            block[ALL_ALIKE] += (sharers == 0) | (sharers == state.players)
        else:
            block[UNFINISHED] += 1
            block[STALLS if state.ending == STALLED else CAPS] += 1

        share = counting.win_unit
        if counting.cooperative:  # the table's win is a whole one for every seat
            winners = EVERYONE if winners else 0
        elif sharers > 1:
            share //= sharers
        for seat in range(state.players):
            won = (winners >> seat & 1) * share
            block[columns.seat_wins + seat] += won
            block[columns.label_wins + seating.seats[seat].label] += won
            faction = state.faction[seat]
            if has_factions and faction != NOBODY:
                expect(0 <= faction < counting.factions, f"the game declares no faction number {faction}")
                block[columns.faction_seats + faction] += 1
                block[columns.faction_wins + faction] += won
            for item in range(counting.items):
                held = holds(counting.holdings, state, rules, seat, item)
                block[columns.item_holders + item] += held
                block[columns.item_wins + item] += held * won
                if columns.label_items:
                    column = columns.label_items + 2 * (seating.seats[seat].label * counting.items + item)
                    block[column] += held
                    block[column + 1] += held * won
        add_metrics(counting, seating, state, counts)

    # What only some games declare is wrapped around, as even unused code here can slow the loop by a tenth.
    if any(metric_of(field).not_reached is not None for field in game.metrics.values()):
        return _with_sides(game, _with_reach(count))
    return _with_sides(game, count)


def _with_reach(count_the_rest: Count) -> Count:
    """Also count how often a metric is reached, and take back what it added where it is not."""

    def count(counting: Counting, seating: Seating, state: BaseState, rules: Any, counts: Counts) -> None:
        count_the_rest(counting, seating, state, rules, counts)
        for index in range(counting.metrics):
            metric = counting.metric[index]
            for seat in range(metric.values(state.players) if metric.reached else 0):
                column = metric.column + metric.reached
                change = 1
                if peek(state, metric.offset + 4 * seat) == metric.not_reached:
                    column = metric.column
                    change = -metric.not_reached
                counts.block[column] += change
                if metric.each_seat:
                    counts.block[column + 1 + seat] += change
                    counts.block[column + 1 + state.players + seating.seats[seat].label] += change

    return count


def _with_sides(game: Game, count_the_rest: Count) -> Count:
    """Also count what each team won, and each team's and faction's payoff."""
    has_payoff = bool(game.objective.field)
    if not (game.teams or has_payoff):
        return count_the_rest
    has_teams = bool(game.teams)
    team_of = team_finder(game)
    teams_among = team_gatherer(game)
    payoff_of = payoff_reader(game)
    has_factions = bool(game.factions)

    def count(counting: Counting, seating: Seating, state: BaseState, rules: Any, counts: Counts) -> None:
        count_the_rest(counting, seating, state, rules, counts)
        columns = counting.columns
        block = counts.block
        if has_teams:
            present = teams_among(state, rules, EVERYONE)
            winning = teams_among(state, rules, state.winners if state.ending >= 0 else 0)
            share = counting.win_unit // max(1, members(winning))
            if counting.cooperative and winning:
                winning, share = present, counting.win_unit
            for team in range(MAX_PLAYERS):
                if present >> team & 1:
                    block[columns.team_games + team] += 1
                    block[columns.team_wins + team] += (winning >> team & 1) * share
        for seat in range(state.players if has_payoff else 0):
            if has_factions and state.faction[seat] != NOBODY:
                block[columns.faction_payoffs + state.faction[seat]] += payoff_of(state, seat)
            if has_teams:
                block[columns.team_seats + team_of(state, rules, seat)] += 1
                block[columns.team_payoffs + team_of(state, rules, seat)] += payoff_of(state, seat)

    return count


def add_metrics(counting: Counting, seating: Seating, state: BaseState, counts: Counts) -> None:
    for index in range(counting.metrics):
        metric = counting.metric[index]
        for place in range(metric.places):
            counts.block[metric.column + place] += bounded(peek(state, metric.offset + 4 * place))
        total = 0
        for seat in range(metric.values(state.players)):
            value = bounded(peek(state, metric.offset + 4 * seat))
            total += value
            if metric.each_seat:
                counts.block[metric.column + 1 + seat] += value
                counts.block[metric.column + 1 + state.players + seating.seats[seat].label] += value
        counts.block[metric.column] += total


def bounded(value: int) -> int:
    if abs(value) > MAX_METRIC:
        raise OverflowError(f"a metric ended at {value:,}, beyond the limit of {MAX_METRIC:,}")
    return value


def close_block(counting: Counting, counts: Counts) -> bool:
    """Add the block to the slice's totals. Return False when these are too near 64 bits to take another."""
    block = counts.block
    for index in range(counting.pairs):
        counts.products[index] += block[counting.pair[0][index]] * block[counting.pair[1][index]]
    bits = 0
    for column in range(counting.width):
        value = block[column]
        block[column] = 0
        counts.sums[column] += value
        counts.squares[column] += value * value
        bits |= counts.squares[column]
    return bits < 1 << 62
