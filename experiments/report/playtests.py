"""Do people's games look like the simulated ones?

The test is a parametric bootstrap (Efron and Tibshirani 1993). docs/statistics.md gives the method.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import NormalDist
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evenhand.experiments.report.budget import LEVEL
from evenhand.experiments.report.levels import SkillLevels
from evenhand.experiments.report.playtest_columns import Side
from evenhand.experiments.report.playtest_games import Playtest
from evenhand.experiments.report.playtest_sheet import Playtests, Reading
from evenhand.simcore.kernel.recording import ROUNDS
from evenhand.simcore.running.engine import Keep
from evenhand.simcore.setups.setup import Entrant, Frozen
from evenhand.simcore.stats.estimates import ALPHA
from evenhand.simcore.stats.rows import GameRows

Aspect = Literal["rounds", "seat", "faction", "team", "is_won", "side"]  # the fields of a Playtest
Histogram = Mapping[int, float]  # of simulated games, by the value of an aspect

ASPECTS: tuple[Aspect, ...] = ("rounds", "seat", "faction", "team", "is_won", "side")
TOTALLED = ("rounds", "is_won")  # These are numbers, and the others are names.
KINDS = "seat", "faction", "team"
SHEETS = 4000  # imagined ones, for each test
MOST_GAMES = 10_000  # simulated, for each player and number of players
UNSEEN = 0.5  # games, for a value that the simulation never gave
ALIKE = 2.0  # in log-likelihood: a player that is under seven times less likely than the best can't be ruled out
POWER = 0.8


@dataclass(frozen=True)
class Simulated:
    """This counts one player's finished games with one number of players, as a log would have them."""

    winners: Mapping[str, Histogram]  # by aspect, with the rounds and the table's result
    games: Mapping[Side, float] = field(default_factory=dict)  # in which each seat, faction and team played
    wins: Mapping[Side, float] = field(default_factory=dict)


class Fit(Frozen):
    """This says how well one aspect of the sheet fits one player."""

    expected: dict[int, float]  # how many of the sheet's games would have each value
    chance: float  # of a sheet that is as far off, if that player is right


class Agreement(Frozen):
    games: int  # that have this aspect
    seen: dict[int, int]
    fits: dict[str, Fit]  # by level
    is_alarm: bool
    least_shown: float  # the smallest error that so many games would probably show: in rounds, or in a rate


class Comparison(Frozen):
    reading: Reading | None = None
    aspects: dict[Aspect, Agreement]
    resembles: list[str]  # levels and other ways to play: the likeliest first, then those that can't be ruled out
    tried: int  # how many of those there were


@dataclass(frozen=True)
class _Table:
    """This sets some of the sheet's games, which are alike in who played, beside the simulation's."""

    values: NDArray[np.int64]
    seen: NDArray[np.int64]
    simulated: NDArray[np.float64]

    @property
    def odds(self) -> NDArray[np.float64]:
        return self.simulated / float(self.simulated.sum())


def side_value(side: Side, has_won: int) -> int:
    """Return one side's result as a value of the aspect `side`."""
    return 2 * (side[1] * len(KINDS) + KINDS.index(side[0])) + has_won


def side_of(value: int) -> tuple[Side, int]:
    number, kind = divmod(value // 2, len(KINDS))
    return (KINDS[kind], number), value % 2


def against_players(
    sheet: Playtests, levels: Mapping[str, Entrant], others: Mapping[str, Entrant], tables: SkillLevels
) -> Comparison:
    """Compare the sheet with each level. A game with no number of players is taken to have the report's.

    The `others` are further ways to play, which people may resemble.
    """
    own = tables.base.match.setup.players
    games = [replace(one, players=one.players or max(own, (one.seat or 0) + 1)) for one in sheet.games]
    counts = sorted({one.players or own for one in games})
    simulated = {
        name: {count: simulate(player, count, tables, len(counts) * (1 if name in levels else 3)) for count in counts}
        for name, player in {**levels, **others}.items()
    }
    found = compared(games, simulated, list(levels), tables.base.match.setup.seed)
    return found.model_copy(update={"reading": sheet.reading})


def simulate(player: Entrant, players: int, tables: SkillLevels, setups: int) -> Simulated:
    """Count only sole winners or, where a team wins, one of its players at random."""
    options = tables.seating(player)
    case = tables.session.resolve(replace(options, players=players, factions=options.factions[:players]))
    winners: dict[str, dict[int, float]] = {aspect: {} for aspect in ASPECTS}
    games: dict[Side, float] = {}
    wins: dict[Side, float] = {}

    def count(aspect: str, values: ArrayLike, weights: NDArray[np.float64] | None = None) -> None:
        for value, total in enumerate(np.bincount(np.asarray(values), weights).tolist()):
            winners[aspect] |= {value: winners[aspect].get(value, 0) + total} if total else {}

    def take(every: GameRows) -> None:
        rows = replace(every, cells=every.cells[every.finished])
        count("rounds", rows.column(ROUNDS))
        if trial.is_cooperative:
            count("is_won", rows.won.any(axis=1).astype(np.int64))
            return
        sizes = rows.won.sum(axis=1, keepdims=True)
        shares = rows.wins * ((sizes < players) if case.match.game.teams else (sizes == 1))
        seats: NDArray[np.int64] = np.zeros_like(rows.factions) + np.arange(players)
        for kind, held in {"seat": seats, "faction": rows.factions}.items():
            count(kind, held[held >= 0], shares[held >= 0])
            for number in np.unique(held[held >= 0]).tolist():
                games[kind, number] = games.get((kind, number), 0) + float((held == number).sum())
                wins[kind, number] = wins.get((kind, number), 0) + float(rows.won[held == number].sum())

    trial = tables.session.trial(case, keep=Keep(rows=True), take_rows=take)
    result = trial.play_to(min(MOST_GAMES, tables.effort(player, LEVEL / setups).games)).result()
    for number, rate in enumerate(result.group("team").values()):
        games["team", number] = result.finished
        wins["team", number] = winners["team"][number] = (rate.value or 0) * result.games
    return Simulated(winners, games, wins)


def compared(
    sheet: Sequence[Playtest], simulated: Mapping[str, Mapping[int, Simulated]], levels: Sequence[str], seed: int
) -> Comparison:
    luck = np.random.default_rng(seed)
    tables = {aspect: {name: _tables(sheet, aspect, own) for name, own in simulated.items()} for aspect in ASPECTS}
    tables = {aspect: each for aspect, each in tables.items() if all(each[name] for name in levels)}
    alpha = ALPHA / max(1, len(tables))
    aspects = {}
    for aspect, each in tables.items():
        fits = {name: _fit(each[name], aspect, luck) for name in levels}
        seen = _totals(each["regular"], [table.seen for table in each["regular"]])
        is_alarm = all(fit.chance <= alpha for fit in fits.values())
        if aspect in TOTALLED:  # people may well be between two levels
            is_alarm &= len({mean_of(fit.expected) > mean_of(seen) for fit in fits.values()}) == 1
        aspects[aspect] = Agreement(
            games=round(sum(seen.values())),
            seen={value: round(count) for value, count in seen.items()},
            fits=fits,
            is_alarm=is_alarm,
            least_shown=_least_shown(each["regular"], aspect, alpha),
        )
    likelihoods = {
        name: sum(_likelihood(table, aspect) for aspect, each in tables.items() for table in each[name])
        for name in simulated
        if all(len(each[name]) == len(each["regular"]) for each in tables.values())
    }
    ranked = sorted(likelihoods, key=lambda name: -likelihoods[name])
    resembles = [name for name in ranked if likelihoods[ranked[0]] - likelihoods[name] < ALIKE]
    return Comparison(aspects=aspects, resembles=resembles, tried=len(ranked))


def mean_of(counts: Mapping[int, float]) -> float:
    return sum(value * count for value, count in counts.items()) / sum(counts.values())


def _tables(sheet: Sequence[Playtest], aspect: Aspect, simulated: Mapping[int, Simulated]) -> list[_Table]:
    """Return a table for each number of players; and for each set of factions, or each side, that the log gives."""
    groups: dict[tuple[int, tuple[int, ...], Side | None], Counter[int]] = {}
    for one in sheet:
        if aspect == "side":
            value = side_value(one.side, one.is_won or 0) if one.side else None
        else:
            value = None if aspect == "is_won" and one.side else getattr(one, aspect)
        if value is not None and one.players and one.players in simulated:
            key = one.players, one.factions if aspect == "faction" else (), one.side if aspect == "side" else None
            groups.setdefault(key, Counter())[value] += 1
    found = []
    for (players, factions, side), seen in groups.items():
        if histogram := _expected(simulated[players], aspect, factions, side):
            values = sorted({*seen, *histogram})
            unseen = 1e-3 if aspect == "rounds" else UNSEEN  # or a wild length would make itself likely
            counts = [seen[value] for value in values], [histogram.get(value) or unseen for value in values]
            found.append(_Table(np.array(values), np.array(counts[0]), np.array(counts[1], float)))
    return found


def _expected(simulated: Simulated, aspect: Aspect, factions: Sequence[int], side: Side | None) -> Histogram:
    """Among factions that people picked, each one's chance goes by its win rate when it plays."""
    games, wins = simulated.games, simulated.wins
    if side:
        return {side_value(side, 0): games[side] - wins[side], side_value(side, 1): wins[side]} if side in games else {}
    if not factions:
        return simulated.winners.get(aspect, {})
    if any(("faction", one) not in games for one in factions):
        return {}
    fewest = min(games["faction", one] for one in factions)
    return {one: factions.count(one) * fewest * wins["faction", one] / games["faction", one] for one in factions}


def _fit(tables: Sequence[_Table], aspect: Aspect, luck: np.random.Generator) -> Fit:
    """Test the sheet's totals against a parametric bootstrap, which allows for the luck of the simulation too."""
    expected = _totals(tables, [table.odds * table.seen.sum() for table in tables])
    values = np.array(list(expected))
    counts = np.zeros((1 + SHEETS, len(values)))  # The first is the real one.
    for table in tables:
        sheets = luck.multinomial(int(table.seen.sum()), luck.dirichlet(table.simulated, SHEETS))
        counts[:, np.searchsorted(values, table.values)] += np.vstack([table.seen, sheets])
    if aspect in TOTALLED:
        distances = counts @ values
    else:  # the G statistic
        distances = (counts * np.log(np.maximum(counts, 1) / np.array(list(expected.values())))).sum(axis=1)
    above, below = (side.mean() for side in (distances >= distances[0] - 1e-9, distances <= distances[0] + 1e-9))
    return Fit(expected=expected, chance=min(1, 2 * min(above, below)) if aspect in TOTALLED else above)


def _likelihood(table: _Table, aspect: Aspect) -> float:
    """Return the log-likelihood. Lengths are taken as log-normal, so that one odd game doesn't decide."""
    if aspect != "rounds":
        return float(table.seen @ np.log(table.odds))
    logs = np.log(np.maximum(1, table.values))
    mean = table.odds @ logs
    variance = table.odds @ (logs - mean) ** 2 + 1e-4
    return float(table.seen @ -((logs - mean) ** 2 / variance + math.log(variance)) / 2)


def _least_shown(tables: Sequence[_Table], aspect: Aspect, alpha: float) -> float:
    games = sum(int(table.seen.sum()) for table in tables)
    variance = 0.0
    for table in tables:
        if aspect == "rounds":
            spread = table.odds @ (table.values - table.odds @ table.values) ** 2
        else:
            spread = (table.odds * (1 - table.odds)).max()
        variance += float(table.seen.sum() * spread)
    return (NormalDist().inv_cdf(1 - alpha / 2) + NormalDist().inv_cdf(POWER)) * math.sqrt(variance) / games


def _totals(tables: Sequence[_Table], counts: Sequence[NDArray[np.int64 | np.float64]]) -> dict[int, float]:
    found: dict[int, float] = {}
    for table, own in zip(tables, counts):
        for value, count in zip(table.values.tolist(), own.tolist()):
            found[value] = found.get(value, 0) + count
    return dict(sorted(found.items()))
