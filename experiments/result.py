"""The result of a simulation, as `--json` prints it and `--out` stores it."""

import importlib.metadata
import json
from pathlib import Path

import pydantic

from experiments.legend import Legend
from simcore import loading, sheets
from simcore.board import Board
from simcore.errors import BadInput
from simcore.estimates import Estimate
from simcore.setup import Frozen, Setup

SCHEMA = 1
FILE_NAME = "result.json"


class Timing(Frozen):
    seconds: float
    games_per_second: float


class PlaceTotals(Frozen):
    about: str
    totals: list[int]  # over all games, for each place


class Map(Frozen):
    board: Board
    counts: dict[str, PlaceTotals]


class Result(Frozen):
    format: int = pydantic.Field(default=SCHEMA, alias="schema")
    version: str = pydantic.Field(default_factory=lambda: importlib.metadata.version("evenhand"))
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

    def to_json(self) -> str:
        return json.dumps(self.model_dump(by_alias=True), indent=2, allow_nan=False) + "\n"

    def group(self, kind: str, measure: str = "win_rate") -> dict[str, Estimate]:
        """The estimates named `kind.ID.measure`, by ID."""
        parts = ((name.split("."), estimate) for name, estimate in self.estimates.items())
        return {name[1]: estimate for name, estimate in parts if name[::2] == [kind, measure]}


def is_saved_run(target: str) -> bool:
    """A game's name always means the game, even beside a folder of that name: write ./NAME for the folder."""
    if target in loading.built_in_games() or loading.is_file(target):
        return False
    return Path(target).name != target or (bool(target) and Path(target).exists())


def load(path: Path) -> Result:
    """Read a saved run, given its folder or its result.json."""
    file = path / FILE_NAME if path.is_dir() else path
    try:
        content = json.loads(sheets.decode(sheets.read_bytes(file), file))
    except (json.JSONDecodeError, RecursionError) as error:
        raise BadInput(f"{file}: not valid JSON: {error}.") from None
    if not isinstance(content, dict) or not isinstance(content.get("schema"), int):
        raise BadInput(f"{file}: not a result saved by Evenhand.")
    if content["schema"] != SCHEMA:
        raise BadInput(
            f"{file}: saved in format {content['schema']} by Evenhand {content.get('version')}; "
            f"this version reads format {SCHEMA}. Upgrade Evenhand."
        )
    try:
        result = Result.model_validate(content)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        raise BadInput(f"{file}: {'.'.join(map(str, first['loc']))}: {first['msg']}.") from None
    needed = ["seat.1.win_rate", "seat_gap", "length.mean", "length.p5", "length.p50", "length.p95", "unfinished"]
    for name in [*needed, "shared_win", "no_winner"]:
        if name not in result.estimates:
            raise BadInput(f"{file}: estimates: {name} is missing.")
    return result
