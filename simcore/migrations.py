"""Turning what earlier releases stored into today's formats. No other code knows an older format.

Each function takes the parsed content of a file, and leaves today's as it is. A field that a model has gained needs no
migration if its default is right for older files. Damaged content is passed on, for validation to name the place.
Balance files, variants, tables and playbooks have had only one format each.
"""

import contextlib
import hashlib
import json
import statistics
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from evenhand.simcore.setups.match import Match
from evenhand.simcore.stats.estimates import Estimate
from evenhand.simcore.stats.keys import TABLE_WINS, key_of, members_of

if TYPE_CHECKING:
    import pandas as pd

Content = dict[str, Any]
_NUMBERS = "value", "low", "high"
_VERSION = "Evenhand's version"
_CODE, _CODE_AND_TABLES = "the code", "the code's fingerprint"
_ROWS_FILE = "rows.parquet"


def upgrade_result(content: Content, folder: Path) -> None:
    """Bring the content of a result.json in this folder up to date, in place."""
    with contextlib.suppress(AttributeError, LookupError, TypeError):
        if "written" not in content and content["kind"] == "simulate" and (folder / _ROWS_FILE).is_file():
            # Up to version 0.2, a result didn't list its files.
            content["written"] = {_ROWS_FILE: {"name": _ROWS_FILE, "checksum": None}}
        if upgrade := _UPGRADES.get(content["kind"]):
            upgrade(content)


def upgrade_player(content: Content) -> None:
    """Bring the content of a .player file up to date, in place. Format 1 held one network, where 2 holds a mix."""
    if content["schema"] == 1:
        content |= {"schema": 2, "mix": {"shares": [1], "networks": [content.pop("network", None)]}}


def _upgrade_simulation(content: Content) -> int:
    """Upgrade a simulation in place, and return what its win rates were multiplied by."""
    legend, estimates = content["legend"], content["estimates"]
    if not _holds_shares(content):
        return 1
    players: int = content["setup"]["players"]
    is_joint = _was_joint(estimates, players, legend.get("cooperative"))
    if not (legend.get("payoff") and "cooperative" in legend):
        legend["cooperative"] = is_joint
    if not is_joint:
        return 1
    _make_whole(estimates, players)
    if learners := content.get("learners"):
        for name, own in learners.items():
            learners[name] = [_times(one, _factor(name, players, estimates)) for one in own]
        if table := learners.get(_old_table_metric(players)):
            learners[TABLE_WINS] = table
    return players


def _upgrade_comparison(content: Content) -> int:
    """Upgrade a comparison in place, and return what its baseline's win rates were multiplied by.

    Up to version 0.2, only a comparison's baseline had its `setup` and `partial`.
    """
    baseline = content["baseline"]
    content.setdefault("setup", baseline["setup"])
    content.setdefault("partial", baseline["partial"])
    factor = _upgrade_simulation(baseline)
    for candidate in content["candidates"]:
        own_factor = _upgrade_simulation(candidate["result"])
        before, after, differences = baseline["estimates"], candidate["result"]["estimates"], candidate["differences"]
        if own_factor == factor:
            for name, difference in differences.items():
                differences[name] = _times(difference, _factor(name, factor, before))
        else:  # the paired differences were between shares of unlike sizes
            for name in (name for name in differences if _is_share(name)):
                differences[name] = _apart(after[name], before[name])
        if TABLE_WINS in before and TABLE_WINS in after and TABLE_WINS not in differences:
            metric, other = (_old_table_metric(side["setup"]["players"]) for side in (baseline, candidate["result"]))
            differences[TABLE_WINS] = differences[metric if metric == other else "seat.1.win_rate"]
    return factor


def _upgrade_tuning(content: Content) -> None:
    factor = _upgrade_comparison(content["comparison"])
    names = content["comparison"]["baseline"]["estimates"]
    content["targets"] = [_times(one, _factor(one["metric"], factor, names)) for one in content["targets"]]


def _upgrade_sweep(content: Content) -> None:
    if not _holds_shares(content):
        return
    for cell in content["cells"]:
        if _was_joint(cell["estimates"], cell["players"], content["legend"].get("cooperative")):
            _make_whole(cell["estimates"], cell["players"])


def _upgrade_items(content: Content) -> None:
    """Upgrade a rating of items in place. Up to version 0.2, each was judged at every offer, against the usual one."""
    usual = content["usual"]
    for item in (item for item in content["items"] if "gain" not in item and item["worth"]):
        item["gain"] = item["worth"]
        if usual:
            item |= {"peers": usual, "for_its_cost": Estimate(**item["worth"]).less(Estimate(**usual)).model_dump()}
    if _holds_shares(content) and content["legend"].get("cooperative"):
        for item in (item for item in content["items"] if item["win_rate"]):
            item["win_rate"] = _times(item["win_rate"], content["setup"]["players"])


def _upgrade_tournament(content: Content) -> None:
    """Upgrade a tournament in place. A co-operative cell was the part of the table's wins that the row's seats had."""
    legend, players = content["legend"], content["setup"]["players"]
    if not _holds_shares(content) or not legend.get("cooperative") or legend.get("payoff"):
        return
    old = content["matrix"]
    is_dealt = content["of"] == "factions" and not content["alone"]  # then the pair had two seats, and else all
    factor = players if is_dealt else 2
    matrix = {a: {b: _times(_mean([old[a][b], old[b][a]]), factor) for b in row} for a, row in old.items()}
    ratings = {name: _mean(row.values()) for name, row in matrix.items()}
    content["matrix"] = matrix
    content["ratings"] = dict(sorted(ratings.items(), key=lambda pair: -pair[1]["value"]))
    content["alone"] = {a: {b: _times(one, players) for b, one in row.items()} for a, row in content["alone"].items()}


def _upgrade_robustness(content: Content) -> None:
    """Upgrade a test of robustness in place.

    It didn't say whether the game is co-operative. It was if the seats never differed, and nobody beat a seat's share.
    """
    players = content["setup"]["players"]
    shares = [one for one in content["findings"] if _is_share(one["target"]["metric"])]
    are_seats_alike = any(one["target"]["metric"] == "seat_gap" and not any(one["values"]) for one in shares)
    if not (_holds_shares(content) and are_seats_alike) or any(one["plain"]["value"] > 1 / players for one in shares):
        return
    content["legend"]["cooperative"] = True
    for finding in shares:
        finding["target"], finding["plain"] = (_times(finding[key], players) for key in ("target", "plain"))
        finding["noise"] *= players
        for part in (finding, *finding["effects"]):
            part["values"] = [min(1, value * players) for value in part["values"]]
            part["spread"] *= players


_UPGRADES: dict[str, Callable[[Content], object]] = {
    "simulate": _upgrade_simulation,
    "compare": _upgrade_comparison,
    "tune": _upgrade_tuning,
    "sweep": _upgrade_sweep,
    "items": _upgrade_items,
    "tournament": _upgrade_tournament,
    "robustness": _upgrade_robustness,
}


def upgrade_rows(rows: "pd.DataFrame", result: Content) -> None:
    """Bring a simulation's rows up to date, in place. Up to version 0.2, they held shares of a co-operative win."""
    if result["legend"]["cooperative"]:
        for seat in range(result["setup"]["players"]):
            rows[f"win_{seat + 1}"] = (rows["winners"] > 0).astype(float)


def baseline_factor(metric: str, facts: Mapping[str, str], metrics: Collection[str]) -> int:
    """Return what to multiply a baseline by, given its facts and the metrics that its game has today.

    A lock file doesn't say whether the game was co-operative. Up to version 0.2, the seats shared a win either way.
    """
    is_old = facts.get(_VERSION, "").startswith(("0.1.", "0.2.")) and facts.get("players", "").isdecimal()
    return _factor(metric, int(facts["players"]), metrics) if is_old and TABLE_WINS in metrics else 1


def _holds_shares(content: Content) -> bool:
    """Return whether a result is from version 0.2 or earlier, where a co-operative win was shared among the seats."""
    return "whole_wins" not in content["legend"]


def _was_joint(estimates: Content, players: int, cooperative: bool | None) -> bool:
    """Return whether an old run was solo or co-operative, and none of its games belied that.

    Version 0.1 didn't say. The game was co-operative if all won some games, and all lost the rest.
    """
    rates = {name: estimate["value"] or 0 for name, estimate in estimates.items()}
    seats = [rates[f"seat.{seat + 1}.win_rate"] for seat in range(players)]
    are_alike = len(set(seats)) == 1 and abs(sum(seats) - rates["shared_win"]) < 1e-12
    if cooperative is None:
        cooperative = rates["shared_win"] > 0 and rates["no_winner"] > 0
    return players == 1 or (cooperative and are_alike and not rates.get("draw"))


def _old_table_metric(players: int) -> str:
    return "shared_win" if players > 1 else "seat.1.win_rate"


def _make_whole(estimates: Content, players: int) -> None:
    """Turn shares of the table's wins into its win rates, in place. A seat's and a strategy's are the table's own."""
    table = estimates[_old_table_metric(players)]
    for name, estimate in estimates.items():
        is_the_tables = key_of(name).is_main_rate and key_of(name).kind in ("seat", "strategy")
        estimates[name] = table if is_the_tables else _times(estimate, _factor(name, players, estimates))
    estimates[TABLE_WINS] = table


def _is_share(metric: str) -> bool:
    key = key_of(metric)
    return key.is_main_rate or key.is_association or key.is_gap


def _factor(metric: str, players: int, metrics: Collection[str]) -> int:
    """Return among how many a co-operative win was shared in a metric, which is 1 if the metric counts no wins."""
    if players == 1 or not _is_share(metric):
        return 1
    return len(members_of(metrics, "team")) if key_of(metric).kind == "team" else players


def _times(rate: Content, factor: int) -> Content:
    """Return a rate, a difference or a target times a factor, and still within its possible range."""
    numbers = [key for key in _NUMBERS if factor > 1 and rate.get(key) is not None]
    return rate | {key: max(-1, min(1, rate[key] * factor)) for key in numbers}


def _mean(rates: Collection[Content]) -> Content:
    return {key: statistics.fmean(rate[key] for rate in rates) for key in _NUMBERS}


def _apart(after: Content, before: Content) -> Content:
    """Return a difference from the two intervals alone."""
    difference = Estimate(**after).less(Estimate(**before))
    low, high = difference.bounds
    return difference.model_dump() | {"significant": low > 0 or high < 0}


class UpgradedFacts(NamedTuple):
    facts: dict[str, str]
    vague_changes: list[str]  # those that the older format is too coarse to place


def upgrade_facts(then: Mapping[str, str], now: Mapping[str, str], match: Match) -> UpgradedFacts:
    """Return a baseline's facts in today's format, given today's facts of its match.

    Version 0.1 kept a long table as a hash, and one fingerprint for the code and the tables. A hash can't be undone, so
    today's facts stand in for it, and a hash that no longer matches is a vague change.
    """
    if _CODE_AND_TABLES not in then:
        return UpgradedFacts(dict(then), [])
    facts = {**then, _CODE: now[_CODE]}
    fingerprint = facts.pop(_CODE_AND_TABLES)
    vague = []
    for table in match.rulebook.tables:
        rows = dict(_rows_as_in_0_1(match, table))
        digest = hashlib.sha256(json.dumps(rows, sort_keys=True).encode()).hexdigest()[:8]
        summary = facts.pop(f"table {table}", None)
        if summary not in (None, f"{len(rows)} rows, {digest}"):
            vague.append(f"table {table}. This baseline is too old to say where; one from --update will")
        for row, text in rows.items():
            name = f"table {table}, row {row}"
            if summary is not None or facts.get(name) == text:
                facts[name] = now[name]
    has_changed_rows = any(facts.get(name) != now.get(name) for name in [*facts, *now] if name.startswith("table "))
    if fingerprint != match.setup.fingerprint and not (vague or has_changed_rows):
        vague.append("the code, or a table's file")
    return UpgradedFacts(facts, vague)


def _rows_as_in_0_1(match: Match, name: str) -> Iterator[tuple[str, str]]:
    """Yield each row's id and its cells, without the key or any optional column that is empty."""
    table = match.game.tables[name]
    rows = match.rulebook.tables[name]
    unused = [column for column, kind in table.columns.items() if kind.optional and not any(r[column] for r in rows)]
    hidden = {*table.key, *unused}
    for row in rows:
        yield row.id, ", ".join(f"{column} {cell}" for column, cell in row.cells.items() if column not in hidden)
