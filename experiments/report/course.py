"""How does a game go, from round to round? And which games are worth reading?"""

import itertools
import math
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from evenhand.simcore.inputs.names import id_of
from evenhand.simcore.kernel.recording import COMEBACK, LEAD_CHANGES, ROUNDS
from evenhand.simcore.setups.setup import Frozen
from evenhand.simcore.stats.estimates import ALPHA, Estimate, quantile, wilson
from evenhand.simcore.stats.rows import GameRows, Values

SAMPLE = 20_000  # the first games, which the curves are drawn from
FEWEST = 30  # games still going, for a point of a curve


class AfterRound(Frozen):
    """This is the standing after a round, over the games that went on, and that someone won and someone lost."""

    round: int
    games: int
    winners: Estimate  # their mean progress
    losers: Estimate
    leader_wins: Estimate  # how often a sole leader is among the winners
    led: float  # the share of the games that have one


class Course(Frozen):
    games: int
    points: list[AfterRound]
    lead_changes: Estimate
    margin: Estimate  # the winner's last progress, less the best loser's


class Matchup(Frozen):
    """This is the share of their wins that the stronger of two factions takes, at tables that have both."""

    stronger: str
    weaker: str
    share: Estimate
    least: float  # under any one learner


class Curves(Frozen):
    """This holds the mean of one of the game's own measures after some rounds, over the games that lasted so long."""

    rounds: list[int]
    means: dict[str, list[Estimate]]  # for each strategy, or each seat, or the game


class Notable(Frozen):
    why: Literal["typical", "shortest", "longest", "biggest comeback", "unfinished"]
    index: int
    rounds: int
    comeback: float


class Observer:
    """An observer takes a run's rows as they come, in flat memory."""

    def __init__(self, stride: int) -> None:
        self.stride = stride
        self.games = 0
        self._sample: list[GameRows] = []
        self._records: dict[str, tuple[float, Notable]] = {}

    def take(self, rows: GameRows) -> None:
        if self.games < SAMPLE:
            self._sample.append(replace(rows, cells=rows.cells[: SAMPLE - self.games].copy()))
        rounds = rows.cells[:, ROUNDS]
        comeback = rows.cells[:, COMEBACK]
        self._contest("shortest", rows, self.games, -rounds, rows.finished)
        self._contest("longest", rows, self.games, rounds, rows.finished)
        self._contest("biggest comeback", rows, self.games, comeback, comeback > 0)
        self._contest("unfinished", rows, self.games, -rounds, ~rows.finished)
        self.games += len(rows)

    def notables(self) -> list[Notable]:
        rows = self._rows()
        if rows.finished.any():
            measures = rows.cells[:, [ROUNDS, LEAD_CHANGES, COMEBACK]]
            usual = np.median(measures[rows.finished], axis=0)
            spread = measures.std(axis=0) + 1e-9
            self._contest("typical", rows, 0, -(abs(measures - usual) / spread) @ [10, 1, 1], rows.finished)
        order = ("typical", "shortest", "longest", "biggest comeback", "unfinished")
        return [self._records[why][1] for why in order if why in self._records]

    def by_seat(self) -> dict[str, list[Estimate]]:
        """Return the score in each seat of each faction that was played often enough, by its id."""
        rows = self._rows()
        found = {}
        game = rows.match.game
        size = rows.match.setup.block_size
        results = rows.wins
        if game.payoff:
            results = rows.metrics[game.objective.field].filled(0).astype(float)
        for number, faction in enumerate(rows.match.rulebook.factions if results.ndim > 1 else ()):
            seats = [results[held == number, seat] for seat, held in enumerate(rows.factions.T)]
            if max(map(len, seats)) >= FEWEST * size:
                each = _mean if game.payoff else _rate
                found[faction] = [each(own, size) if len(own) >= FEWEST * size else Estimate() for own in seats]
        return found

    def matchups(self, learners: int) -> list[Matchup]:
        """Return each pair of factions that met often enough, with the most lopsided first."""
        rows = self._rows()
        game, size = rows.match.game, rows.match.setup.block_size
        if rows.cooperative or game.payoff or game.teams:
            return []
        ids = list(rows.match.rulebook.factions)
        learner = np.arange(len(rows)) // size % learners
        seats = [(rows.factions == number).sum(axis=1) for number in range(len(ids))]
        wins = [(rows.wins * (rows.factions == number)).sum(axis=1) / held.clip(1) for number, held in enumerate(seats)]
        found = []
        for one, other in itertools.combinations(range(len(ids)), 2):
            met = (seats[one] > 0) & (seats[other] > 0) & (wins[one] + wins[other] > 0)
            if met.sum() >= FEWEST * size * learners:
                shares = wins[one][met] / (wins[one] + wins[other])[met]
                pair, shares = ((one, other), shares) if shares.mean() >= 0.5 else ((other, one), 1 - shares)
                least = min(shares[learner[met] == own].mean() for own in np.unique(learner[met]))
                found.append(
                    Matchup(stronger=ids[pair[0]], weaker=ids[pair[1]], share=_rate(shares, size), least=least)
                )
        return sorted(found, key=lambda one: -one.share.bounds[0])

    def course(self) -> Course | None:
        every = self._rows()
        rows = GameRows(every.match, every.cells[every.won.any(axis=1) & ~every.won.all(axis=1)])
        if len(rows) < FEWEST or not rows.match.game.has_progress:
            return None
        size = rows.match.setup.block_size
        points = []
        for index in range(rows.trace.shape[1]):
            going = rows.column(ROUNDS) > (index + 1) * self.stride
            if going.sum() >= max(FEWEST, len(rows) / 20):
                points.append(_point((index + 1) * self.stride, rows.trace[going, index], rows.won[going], size))
        best = (np.where(side, rows.scores, -np.inf).max(axis=1) for side in (rows.won, ~rows.won))
        changes = _mean(rows.cells[:, LEAD_CHANGES], size)
        margin = _mean(next(best) - next(best), size)
        return Course(games=len(rows), points=points, lead_changes=changes, margin=margin)

    def curves(self) -> dict[str, Curves]:
        """Return the means by round of each metric, by its id."""
        rows = self._rows()
        found = {}
        setup = rows.match.setup
        lengths = rows.column(ROUNDS)
        last = rows.metrics
        for name, trace in rows.traced.items():
            rounds = [(index + 1) * self.stride for index in range(trace.shape[1])]
            rounds = [number for number in rounds if (lengths >= number).sum() >= max(FEWEST, len(rows) / 20)]
            means: dict[str, list[Estimate]] = {}
            for index, number in enumerate(rounds):
                values = trace[:, index].copy()
                values[lengths == number] = last[name][lengths == number]
                values[lengths < number] = np.ma.masked
                for whose, own in _shared_out(values, rows).items():
                    known = own.compressed()
                    is_enough = len(known) >= FEWEST
                    means.setdefault(whose, []).append(_mean(known, setup.block_size) if is_enough else Estimate())
            if rounds:
                found[id_of(name)] = Curves(rounds=rounds, means=means)
        return found

    def _rows(self) -> GameRows:
        return replace(self._sample[0], cells=np.concatenate([rows.cells for rows in self._sample]))

    def _contest(
        self, why: str, rows: GameRows, first: int, merit: NDArray[np.float64], able: NDArray[np.bool_]
    ) -> None:
        """The earliest game with the most merit keeps the record."""
        best = int(np.where(able, merit, -np.inf).argmax()) if len(rows) else 0
        if able.any() and (why not in self._records or merit[best] > self._records[why][0]):
            cells = rows.cells[best]
            game = {"why": why, "index": first + best, "rounds": cells[ROUNDS], "comeback": cells[COMEBACK]}
            self._records[why] = merit[best], Notable.model_validate(game)


def _shared_out(values: Values, rows: GameRows) -> dict[str, Any]:
    """Return one value a game for each strategy, if there are several, or else for each seat."""
    labels = rows.match.setup.labels
    if values.ndim == 1:
        return {"the game": values}
    if len(labels) > 1:
        return {label: np.ma.masked_where(rows.labels != n, values).mean(axis=1) for n, label in enumerate(labels)}
    return {f"seat {seat}": own for seat, own in enumerate(values.T, 1)}


def _point(number: int, progress: NDArray[np.float64], won: NDArray[np.bool_], block_size: int) -> AfterRound:
    leads = progress == progress.max(axis=1, keepdims=True)
    outcomes = won[leads & (leads.sum(axis=1, keepdims=True) == 1)]
    rate = _rate(outcomes, block_size) if len(outcomes) >= FEWEST else Estimate()
    winners, losers = (_mean((progress * side).sum(axis=1) / side.sum(axis=1), block_size) for side in (won, ~won))
    return AfterRound(
        round=number, games=len(won), winners=winners, losers=losers, leader_wins=rate, led=len(outcomes) / len(won)
    )


def _rate(shares: NDArray[Any], block_size: int) -> Estimate:
    low, high = wilson(float(shares.mean()), len(shares) / block_size, quantile(ALPHA, math.inf))
    return Estimate(value=float(shares.mean()), low=low, high=high)


def _mean(values: NDArray[np.float64], block_size: int) -> Estimate:
    """Return a mean, taking a block's games as one, which they are at worst."""
    blocks = len(values) / block_size
    mean = float(values.mean())
    z = quantile(ALPHA, blocks)
    margin = max(z * float(values.std(ddof=1)) / math.sqrt(blocks), z * z / (blocks + z * z))
    return Estimate(value=mean, low=mean - margin, high=mean + margin)
