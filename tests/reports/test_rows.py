"""The rows add up to the result, and a replay tells the game of its row."""

import tracemalloc
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest

import evenhand as api
from evenhand.reports.output import parquet

OPTIONS = ["manresa", "-s", "needs", "-s", "safe", "-s", "random", "--set", "supply=12", "--max-rounds", 14]


@pytest.fixture
def saved(evenhand):
    return evenhand("simulate", *OPTIONS, "-n", 3000, "--rows", "--out", "run", "--json").json, pd.read_parquet(
        "run/rows.parquet"
    )


def test_totals_from_the_rows_equal_the_results(saved):
    result, rows = saved
    value = {name: estimate["value"] for name, estimate in result["estimates"].items()}
    finished = rows[rows.status == "finished"]
    assert list(rows["index"]) == list(range(3000))
    assert 0 < len(finished) == result["finished"] < 3000
    assert (rows.status == "capped").sum() == result["capped"]
    assert {str(rounds): count for rounds, count in finished.rounds.value_counts().items()} == result[
        "length_histogram"
    ]
    seats = pd.wide_to_long(rows, ["strategy", "faction", "win"], "index", "seat", "_").reset_index()
    for kind in ("seat", "strategy", "faction"):
        for name, rate in seats.groupby(kind, observed=True).win.mean().items():
            assert rate == pytest.approx(value[f"{kind}.{name}.win_rate"])
    assert rows["seat.2.cards_lost"].mean() == pytest.approx(value["seat.2.cards_lost"])


def test_a_replay_agrees_with_its_row(evenhand, saved):
    _, rows = saved
    for _, row in pd.concat([rows[rows.winners == count].tail(2) for count in (0, 1, 2)]).iterrows():
        lines = evenhand("replay", "run", "--index", row["index"], "--json").json["lines"]
        assert lines == evenhand("replay", *OPTIONS, "--index", row["index"], "--json").json["lines"]
        assert lines[0] == f"Seats, in order: {row.strategy_1}, {row.strategy_2} and {row.strategy_3}."
        assert f"  Seat 2 plays the {row.faction_2}." in lines
        winners = " and ".join(str(seat) for seat in (1, 2, 3) if row[f"win_{seat}"])
        endings = ["Unfinished", f"Seat {winners} wins in round {row.rounds}.", f"Seats {winners} share the win"]
        assert lines[-1].startswith(endings[row.winners])


def test_any_index_is_replayed_alone(evenhand):
    assert "wins in round" in evenhand("replay", "pig", "--index", 999_999_999_999).out


def test_the_rows_are_the_same_for_any_jobs_and_go_only_when_another_run_replaces_theirs(evenhand):
    tables = []
    for jobs in (1, 3):
        evenhand("simulate", "pig", "-n", "5k", "--rows", "--out", "run", "-j", jobs)
        tables.append(pd.read_parquet("run/rows.parquet"))
    pd.testing.assert_frame_equal(*tables)
    api.load("run").save("run")
    assert Path("run/rows.parquet").exists()
    assert "removed an earlier run's rows" in evenhand("simulate", "pig", "-n", 10, "--out", "run").err
    assert not Path("run/rows.parquet").exists()


def test_memory_is_flat_at_ten_times_the_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "GROUP_CELLS", 100_000)
    monkeypatch.setattr("evenhand.simcore.running.jobs.CHUNK_BYTES", 200_000)
    take, held = parquet.RowFile.take, []
    monkeypatch.setattr(parquet.RowFile, "take", lambda *given: (take(*given), held.append(pa.total_allocated_bytes())))

    def peak(games):
        tracemalloc.start()
        api.simulate("pig", games=games, rows=True, out=tmp_path, jobs=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most + max(held)

    peak(10)
    small = peak(60_000)
    assert peak(600_000) < 1.5 * small
