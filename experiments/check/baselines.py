"""The lock file: what each check measured when it was last accepted, and under what setup."""

import hashlib
import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Self

import pydantic

from evenhand import __version__
from evenhand.experiments.results.documents import SCHEMA
from evenhand.experiments.results.reading import OtherFormat, read_document, validated
from evenhand.simcore.errors import BadInput
from evenhand.simcore.files import write_whole
from evenhand.simcore.setups.match import Match
from evenhand.simcore.setups.setup import Frozen
from evenhand.simcore.stats.estimates import Estimate

LISTED_ROWS = 30  # a longer table is kept as a hash

Facts = dict[str, str]


class Baseline(Frozen):
    metric: str
    value: float
    low: float
    high: float
    games: int
    setup: str

    @pydantic.model_validator(mode="after")
    def _lies_in_its_interval(self) -> Self:
        if not self.low <= self.value <= self.high:
            raise ValueError("value must lie between low and high")
        return self


class Lock(Frozen):
    checks: dict[str, Baseline] = {}
    setups: dict[str, Facts] = {}


def lock_path(balance_file: Path) -> Path:
    return balance_file.with_suffix(".lock.json")


def read_lock(path: Path) -> Lock:
    if not path.exists():
        return Lock()
    try:
        content = read_document(path, "baseline")
        lock: Lock = validated(Lock, {key: part for key, part in content.items() if key != "schema"}, path)
        for name, baseline in lock.checks.items():
            if baseline.setup not in lock.setups:
                raise BadInput(f"{path}: checks.{name}: its setup is not among the setups.")
    except OtherFormat:
        raise
    except BadInput as error:
        raise BadInput(f"{error} If a merge or an edit broke it, restore it, or delete it and run --update.") from None
    return lock


def write_lock(path: Path, lock: Lock) -> None:
    used = {baseline.setup for baseline in lock.checks.values()}
    setups = {name: facts for name, facts in lock.setups.items() if name in used}
    content = {"schema": SCHEMA, "checks": lock.model_dump()["checks"], "setups": setups}
    write_whole(path, json.dumps(content, indent=2, sort_keys=True, ensure_ascii=False) + "\n")


def recorded(lock: Lock, name: str, metric: str, estimate: Estimate, games: int, match: Match) -> Lock:
    """The lock with this baseline in it, rounded outward to a hundredth of its margin."""
    facts, setup = facts_of(match), match.setup
    key = f"{Path(setup.game).stem}-{setup.mode}-{setup.players}-{_hash(facts)}"
    digits = 2 - math.floor(math.log10(estimate.margin)) if estimate.margin else 0
    low, high = (
        rounding(end * 10**digits) / 10**digits for rounding, end in zip((math.floor, math.ceil), estimate.bounds)
    )
    value = round(estimate.value or 0, digits)
    baseline = Baseline(metric=metric, value=value, low=low, high=high, games=games, setup=key)
    return Lock(checks=lock.checks | {name: baseline}, setups=lock.setups | {key: facts})


def facts_of(match: Match) -> Facts:
    """All that could explain a change, in words that are the same in any folder."""
    setup = match.setup
    facts = {
        "Evenhand's version": __version__,
        "the code's fingerprint": setup.fingerprint,
        "game": Path(setup.game).name,
        "strategies": " ".join(entrant.without_folders().spec for entrant in setup.strategies),
        **{
            f"the content of {Path(one.name).name}": one.data
            for top in setup.strategies
            for one in top.chain
            if one.data
        },
        "factions": " ".join(setup.factions) or "dealt",
        **{name: str(getattr(setup, name)) for name in ("mode", "players", "seating", "max_rounds")},
        **{f"setting {name}": str(value) for name, value in setup.settings.items()},
    }
    for name, rows in match.rulebook.tables.items():
        table = match.game.tables[name]
        unused = (c for c, column in table.columns.items() if column.optional and not any(row[c] for row in rows))
        left_out = {*table.key, *unused}  # so that a game can gain a column, and keep its baselines
        cells = {row.id: ", ".join(f"{c} {v}" for c, v in row.cells.items() if c not in left_out) for row in rows}
        listed = {f"table {name}, row {row}": text for row, text in cells.items()}
        facts |= listed if len(rows) <= LISTED_ROWS else {f"table {name}": f"{len(rows)} rows, {_hash(cells)}"}
    return facts


def changes_between(then: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    changes = []
    for name in dict.fromkeys([*now, *then]):
        old, new = (facts.get(name, "nothing") for facts in (then, now))
        if name.startswith("table") and old.count(", ") == new.count(", "):  # show only the cells that differ
            differing = [pair for pair in zip(old.split(", "), new.split(", ")) if pair[0] != pair[1]]
            old, new = (", ".join(pair[side] for pair in differing) for side in range(2))
        if old != new:
            changes.append(f"{name}: was {old}, is {new}")
    return sorted(changes, key=lambda change: change.startswith(("Evenhand", "the code")))


def _hash(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:8]
