"""The result of a simulation, and the parts that other experiments' documents share with it."""

import json
from collections.abc import Collection, Mapping
from typing import Literal

import pydantic

from evenhand import __version__
from evenhand.experiments.options.legend import Legend
from evenhand.experiments.options.options import Resolved
from evenhand.simcore.kernel.counting import CAPS, FINISHED, STALLS
from evenhand.simcore.kit.board import Board, PlaceCount
from evenhand.simcore.running.engine import Engine
from evenhand.simcore.setups.setup import Frozen, Setup
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.stats.keys import members_of
from evenhand.simcore.stats.tally import Tally

SCHEMA = 1
# A gap below two points changes the winner of fewer than one game in fifty: no table would notice it.
FAIR_GAP = 0.02


class Document(Frozen):
    """What `--json` prints and `--out` stores."""

    format: int = pydantic.Field(default=SCHEMA, alias="schema")
    version: str = __version__

    def to_json(self) -> str:
        return json.dumps(self.model_dump(by_alias=True), indent=2, allow_nan=False) + "\n"


class Cell(Frozen):
    """What one setup of a larger experiment gave."""

    games: int
    estimates: dict[str, Estimate]


class Experiment(Document):
    """A document of many setups. `setup` is the one that they are changes of."""

    command: str
    setup: Setup
    assumptions: list[str]
    legend: Legend


def context_of(resolved: Resolved, varied: Collection[str] = ()) -> dict[str, object]:
    """The fields of an Experiment. What it varied is no longer something that it rests on."""
    sources = {name: source for name, source in resolved.legend.sources.items() if name not in varied}
    legend = resolved.legend.model_copy(update={"sources": sources})
    return {"setup": resolved.match.setup, "legend": legend, "assumptions": list(legend.with_status("assumed"))}


def group_of(estimates: Mapping[str, Estimate], kind: str, measure: str = "win_rate") -> dict[str, Estimate]:
    """The estimates named `kind.ID.measure`, by ID."""
    return {member: estimates[name] for member, name in members_of(estimates, kind, measure).items()}


def decided(estimates: dict[str, Estimate]) -> float:
    """The share of games that anyone wins."""
    return sum(rate.value or 0 for rate in group_of(estimates, "seat").values())


class Timing(Frozen):
    seconds: float
    games_per_second: float


class PlaceTotals(Frozen):
    about: str
    totals: list[int]  # over all games, for each place


class Map(Frozen):
    board: Board
    counts: dict[str, PlaceTotals]


class Result(Document):
    kind: Literal["simulate"] = "simulate"
    setup: Setup
    games: int
    finished: int
    stalled: int
    capped: int
    partial: bool
    estimates: dict[str, Estimate]
    length_histogram: dict[int, int]
    assumptions: list[str]
    legend: Legend
    map: Map | None
    timing: Timing

    @pydantic.field_validator("estimates")
    @classmethod
    def _has_the_usual(cls, estimates: dict[str, Estimate]) -> dict[str, Estimate]:
        lengths = [f"length.{name}" for name in ("mean", "p5", "p50", "p95")]
        for name in ["seat.1.win_rate", "seat_gap", *lengths, "unfinished", "shared_win", "no_winner"]:
            if name not in estimates:
                raise ValueError(f"{name} is missing")
        return estimates

    def group(self, kind: str, measure: str = "win_rate") -> dict[str, Estimate]:
        return group_of(self.estimates, kind, measure)


def result_of(resolved: Resolved, engine: Engine, tally: Tally, seconds: float, partial: bool) -> Result:
    setup = resolved.match.setup
    games = tally.blocks * setup.block_size
    return Result(
        setup=setup,
        games=games,
        finished=tally.sums[FINISHED],
        stalled=tally.sums[STALLS],
        capped=tally.sums[CAPS],
        partial=partial,
        estimates=engine.sample(tally).estimates(),
        length_histogram=dict(sorted(tally.lengths.items())),
        assumptions=list(resolved.legend.with_status("assumed")),
        legend=resolved.legend,
        map=_map(engine, tally),
        timing=Timing(seconds=round(seconds, 6), games_per_second=round(games / seconds, 1) if seconds else 0),
    )


def _map(engine: Engine, tally: Tally) -> Map | None:
    board, counts = engine.match.rulebook.board, {}
    for name, field in engine.match.game.place_counts.items():
        assert isinstance(field.declared, PlaceCount)
        totals = [tally.sums[column] for column in engine.measures.place_columns[name]]
        counts[name] = PlaceTotals(about=field.declared.about, totals=totals)
    return Map(board=board, counts=counts) if board else None
