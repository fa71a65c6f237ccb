"""What the players of a game want: to win it, or the most or the least of a payoff."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol, Self, TypeVar

from evenhand.simcore.digits import Digits, Interval
from evenhand.simcore.inputs.names import id_of
from evenhand.simcore.wording import sentence


class _Subtractable(Protocol):
    def less(self, other: Self) -> Self: ...


Key = TypeVar("Key")
Score = TypeVar("Score", bound=_Subtractable)


@dataclass(frozen=True)
class Objective(ABC):
    """An objective says how a player's score is found, compared and written.

    A gain is a difference between two scores.
    """

    field: str  # the state's field that holds a payoff
    measure: str  # the last part of the name of a score's metric
    sign: int  # 1 if more is better, and -1 if less is
    is_rate: bool  # whether a score runs from 0 to 1, and is written in percent

    quantity: str  # a score's name, in a sentence or on an axis
    mean_quantity: str  # the same, as the mean of many games
    mean_quantities: str
    side_quantity: str  # the same, for a side of several seats
    gain_quantity: str
    heading: str  # this heads a column of scores
    title: str  # this heads a section of scores
    verb: str  # what a player does to get a score
    score_suffix: str  # after the last score of a sentence
    gain_suffix: str
    unit: str  # of a score, as a figure takes it
    gain_unit: str
    side_issues: tuple[str, ...]  # the metrics that say nothing about what the players want

    def metric_for(self, kind: str, member: str) -> str:
        """Return the metric that says how well a seat, a strategy, a faction or a team does."""
        return f"{kind}.{member}.{self.measure}"

    def is_score(self, metric: str) -> bool:
        """Return whether a metric says how well a seat, a strategy, a faction, a team or the whole table does."""
        kind, _, rest = metric.partition(".")
        member = rest.partition(".")[0]
        return (kind != "item" and metric == self.metric_for(kind, member)) or metric == self.joint_metric

    def as_share(self, margin: float, usual: float, games: int) -> float:
        """Return a margin as a share of 100 points. `usual` is that of a seat's mean score in so many games."""
        scale = self.scale(1, usual, games)
        return margin / scale if 0 < scale < math.inf else margin

    def merit(self, score: Interval) -> float:
        """Return a number that is higher for a better score."""
        return self.sign * (score.value or 0)

    def ranked(self, scores: Mapping[Key, Interval]) -> list[Key]:
        """Return the keys, with that of the best score first."""
        return sorted(scores, key=lambda key: -self.merit(scores[key]))

    def advantage(self, one: Score, other: Score) -> Score:
        """Return how much better one score is than another."""
        return one.less(other) if self.sign > 0 else other.less(one)

    def gain_text(self, gain: Interval | None) -> str:
        """Return a gain with its sign and its unit, such as "+2.5 points"."""
        return self.gain_digits([gain]).signed(gain) + self.gain_suffix

    def brief(self, score: Interval) -> str:
        """Return a score as a sentence gives it."""
        return self.brief_digits([score]).value(score)

    def digits(self, scores: Iterable[Interval]) -> Digits:
        """Return all the digits that the intervals support, for a table."""
        return Digits.of(scores, self.is_rate)

    @abstractmethod
    def brief_digits(self, scores: Iterable[Interval]) -> Digits:
        """Return the digits for a finding."""

    @abstractmethod
    def round_digits(self, scores: Iterable[Interval]) -> Digits:
        """Return the digits for a verdict, which are the fewest."""

    @abstractmethod
    def gain_digits(self, gains: Iterable[Interval | None]) -> Digits:
        """Return the digits for gains."""

    @property
    @abstractmethod
    def joint_metric(self) -> str:
        """Return the metric that says how well a solo or co-operative table does."""

    @abstractmethod
    def fair_share(self, rivals: int) -> float | None:
        """Return the score of each of so many equal rivals, if that is known without playing."""

    @abstractmethod
    def scale(self, won: float, margin: float, games: int) -> float:
        """Return the gain that counts as 100 points, from the share of games won and the margin of a mean score."""

    @abstractmethod
    def noticeable(self, rate: float) -> float:
        """Return the least gain that counts, where that is so much in a win rate. Any gain in a payoff counts."""


class Wins(Objective):
    """Players want to win, and a score is a win rate."""

    def brief_digits(self, scores: Iterable[Interval]) -> Digits:
        return Digits.of(scores, most=1)

    def round_digits(self, scores: Iterable[Interval]) -> Digits:
        return Digits(0, rates=True)

    def gain_digits(self, gains: Iterable[Interval | None]) -> Digits:
        return Digits(1, rates=True)

    @property
    def joint_metric(self) -> str:
        return self.measure

    def fair_share(self, rivals: int) -> float | None:
        return 1 / rivals

    def scale(self, won: float, margin: float, games: int) -> float:
        return won  # where few games are won at all, a small gap is still a large share of them

    def noticeable(self, rate: float) -> float:
        return rate


class Payoff(Objective):
    """Players want the most or the least of a metric, and a score is its mean."""

    def brief_digits(self, scores: Iterable[Interval]) -> Digits:
        return self.digits(scores)

    def round_digits(self, scores: Iterable[Interval]) -> Digits:
        return Digits.of(scores, rates=False, most=2)

    def gain_digits(self, gains: Iterable[Interval | None]) -> Digits:
        return Digits.of(filter(None, gains), rates=False, least=1)

    @property
    def joint_metric(self) -> str:
        return f"metric.{self.measure}"

    def fair_share(self, rivals: int) -> float | None:
        return None

    def scale(self, won: float, margin: float, games: int) -> float:
        return margin * math.sqrt(games)  # twice one game's standard deviation, as 1 is for an even game's win or loss

    def noticeable(self, rate: float) -> float:
        return 0


WINS = Wins(
    field="",
    measure="win_rate",
    sign=1,
    is_rate=True,
    quantity="win rate",
    mean_quantity="win rate",
    mean_quantities="win rates",
    side_quantity="share of games won",
    gain_quantity="points of win rate",
    heading="Wins",
    title="Win rates",
    verb="wins",
    score_suffix="",
    gain_suffix=" points",
    unit="%",
    gain_unit="points",
    side_issues=(),
)


def objective_of(payoff: str | None, names: Mapping[str, str] = {}) -> Objective:
    """Return the objective of a game's `payoff`. `names` holds what to call each metric, by `metric.ID`."""
    if payoff is None:
        return WINS
    field = payoff.removeprefix("-")
    name = names.get(f"metric.{id_of(field)}", field)
    return Payoff(
        field=field,
        measure=id_of(field),
        sign=1 if field == payoff else -1,
        is_rate=False,
        quantity=name,
        mean_quantity=f"mean of {name}",
        mean_quantities=f"the means of {name}",
        side_quantity=name,
        gain_quantity=name,
        heading=sentence(name),
        title=sentence(name),
        verb="averages",
        score_suffix=f" in {name}",
        gain_suffix=f" in {name}",
        unit="",
        gain_unit="",
        side_issues=("win_rate", "seat_gap", "faction_gap", "draw", "shared_win", "no_winner"),
    )
