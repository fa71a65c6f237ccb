"""What users stored with a release opens whole. The samples in formats/ are as that release wrote them."""

import hashlib
import json
import shutil

import pandas as pd
import pytest

import evenhand as api
from evenhand.experiments.check.baselines import read_lock
from evenhand.experiments.check.facts import changes_since, facts_of
from evenhand.experiments.options.options import Options, read_options
from evenhand.experiments.options.resolving import resolve
from evenhand.experiments.report.playtest_sheet import read_log, read_playtests
from evenhand.simcore.migrations import upgrade_result
from tests.table import FORMATS

pytestmark = pytest.mark.slow

SECOND, THIRD = FORMATS.with_name("0.2"), FORMATS.with_name("0.3")
RUNS = sorted(file.parent for file in FORMATS.parent.glob("*/*/result.json"))


def lost(then, now, place=""):
    """Return the places where a stored value is now missing or different. Today's document may have more fields."""
    if isinstance(then, dict) and isinstance(now, dict):
        return [one for key in then for one in lost(then[key], now.get(key, ...), f"{place}.{key}")]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return [one for index, pair in enumerate(zip(then, now)) for one in lost(*pair, f"{place}.{index}")]
    return [] if then == now else [place]


def test_there_is_a_sample_of_each_kind():
    kinds = {api.load(run).to_dict()["kind"] for run in RUNS}
    assert kinds == {"simulate", "compare", "sweep", "tournament", "tune", "robustness", "items", "learn", "metagame"}


@pytest.mark.parametrize("run", RUNS, ids=lambda run: f"{run.parent.name}/{run.name}")
def test_a_saved_run_opens_whole_and_gives_the_same_tables(run, tmp_path):
    result = api.load(run)
    assert lost(json.loads((run / "result.json").read_text(encoding="utf-8")), result.to_dict()) == []
    result.save(tmp_path)
    for table in run.glob("*.csv"):
        pd.testing.assert_frame_equal(pd.read_csv(tmp_path / table.name), pd.read_csv(table))


def test_a_saved_run_is_replayed_and_followed_by_another_and_rows_keep_their_columns(evenhand):
    shutil.copytree(FORMATS / "simulate", "run")
    assert evenhand("replay", "run", "--index", 3).status == 0
    assert evenhand("simulate", "manresa", "-p", 2, "-n", 20, "--rows", "--out", "run").status == 0
    then, now = (api.load(run).rows.dtypes.map(str) for run in (FORMATS / "simulate", "run"))
    assert dict(then).items() <= dict(now).items()


def test_a_variant_and_its_table_give_the_setup_that_they_gave():
    then = api.load(FORMATS / "simulate").to_dict()["setup"]
    now = api.simulate("manresa", variant=FORMATS / "variant.toml", games=1).to_dict()["setup"]
    assert now["tables"] == then["tables"]
    assert now["settings"]["placement_order"] == "pairs"
    tuned = api.simulate("pig", variant=FORMATS / "tune" / "tuned.toml", games=1)
    assert tuned.to_dict()["setup"]["settings"]["head_start"] == 6


def test_a_balance_file_passes_against_its_baseline(evenhand):
    checks = evenhand("check", FORMATS / "balance.toml", "--json").json["checks"]
    assert [check["cause"] for check in checks] == ["bounds"] * 5 + ["drift"]


def test_a_playbook_makes_the_choices_that_it_made():
    result = api.simulate("pig", strategy=[FORMATS / "careful.playbook", "hold"], games=20, debug=True).to_dict()
    assert [line["times"] for line in result["playbooks"]["careful"]] == [55, 50, 0, 719]


def test_a_sheet_of_playtests_gives_the_games_that_it_gave():
    case = resolve(Options(game="manresa"))
    sheet = read_playtests(read_log(FORMATS / "playtests.csv", case), case, False, lambda note: None).games
    games = [(one.players, one.rounds, one.seat, one.faction) for one in sheet]
    assert games == [(4, 9, 1, 3), (4, 11, 0, 0), (3, None, None, 3), (4, 8, None, None)]


@pytest.mark.parametrize(
    ("run", "strategies"),
    [("simulate", ["careful.playbook", "hold:mistakes=0.1", "hold:search=4"]), ("player", ["pig.player", "random"])],
)
def test_a_saved_run_of_each_kind_of_player_is_played_again_alike(run, strategies, monkeypatch):
    monkeypatch.chdir(SECOND)
    then = api.load(run).to_dict()
    now = api.simulate("pig", strategy=strategies, set=then["setup"]["settings"], games=then["games"], debug=True)
    assert now.to_dict()["setup"]["strategies"] == then["setup"]["strategies"]
    assert now.to_dict()["length_histogram"] == then["length_histogram"]


def test_a_player_of_the_second_format_plays_the_games_that_it_played(monkeypatch):
    monkeypatch.chdir(THIRD)
    then = api.load("player").to_dict()
    now = api.simulate("pig", strategy=["pig.player", "hold"], games=then["games"]).to_dict()
    assert (now["estimates"], now["length_histogram"]) == (then["estimates"], then["length_histogram"])


def test_a_failure_file_tells_the_game_that_failed(evenhand):
    for name in ("cliff.py", "cliff.failure"):
        shutil.copy(THIRD / name, name)
    ran = evenhand("replay", "cliff.failure", "--index", 1477)
    assert ran.status == 4
    assert "over the cliff" in " ".join(ran.err.split())


class TestMigrations:
    def stored(self, run):
        return json.loads((run / "result.json").read_text(encoding="utf-8"))

    def test_a_comparison_takes_its_setup_and_partial_from_its_baseline(self, tmp_path):
        content = self.stored(SECOND / "compare")
        content["baseline"]["partial"] = True
        (tmp_path / "result.json").write_text(json.dumps(content))
        result = api.load(tmp_path)
        assert result.partial
        assert result.to_dict()["setup"]["settings"]["target"] == 100

    def test_rows_beside_a_result_are_its_own_only_if_it_is_from_before_files_were_listed(self, tmp_path):
        assert len(api.load(SECOND / "simulate").rows) == 6
        shutil.copy(SECOND / "simulate" / "rows.parquet", tmp_path)
        (tmp_path / "result.json").write_text(json.dumps(self.stored(SECOND / "simulate") | {"written": {}}))
        assert not hasattr(api.load(tmp_path), "rows")

    @pytest.mark.parametrize(
        ("seats", "shared", "no_winner", "cooperative"),
        [([0.3, 0.3], 0.6, 0.4, True), ([0.4, 0.4], 0.1, 0.2, False), ([0.5, 0.5], 0, 0, False), ([0.6], 0, 0.4, True)],
    )
    def test_a_first_release_run_was_cooperative_if_all_won_or_lost_together(
        self, seats, shared, no_winner, cooperative, tmp_path
    ):
        rates = {f"seat.{seat}.win_rate": rate for seat, rate in enumerate(seats, 1)}
        rates |= {"shared_win": shared, "no_winner": no_winner}
        estimates = {name: {"value": rate} for name, rate in rates.items()}
        content = {"kind": "simulate", "setup": {"players": len(seats)}, "legend": {}, "estimates": estimates}
        upgrade_result(content, tmp_path)
        assert content["legend"] == {"cooperative": cooperative}

    def test_a_result_of_today_is_left_as_it_is(self, tmp_path):
        today = api.compare("pig", "target=20", set="target=10", games=4, debug=True).to_dict()
        content = json.loads(json.dumps(today))
        upgrade_result(content, tmp_path)
        assert content == today

    def match(self, **given):
        return resolve(read_options("manresa", **given)).match

    def test_a_baseline_of_the_second_release_names_the_cell_that_changed(self):
        (facts,) = read_lock(SECOND / "balance.lock.json").setups.values()
        changes = changes_since(facts, self.match(set="costs.army.3.wood=4"))
        (change,) = (change for change in changes if change.startswith("table"))
        assert change.startswith("table costs, row army.3: was wood ")
        assert change.endswith("is wood 4")

    def test_a_first_release_baseline_knows_a_long_table_and_the_code_only_by_their_hashes(self):
        match = self.match()
        facts = facts_of(match)
        prefix = "table costs, row "
        rows = {name.removeprefix(prefix): facts.pop(name) for name in list(facts) if name.startswith(prefix)}
        digest = hashlib.sha256(json.dumps(rows, sort_keys=True).encode()).hexdigest()[:8]
        del facts["the code"]
        facts |= {"table costs": f"{len(rows)} rows, {digest}", "the code's fingerprint": match.setup.fingerprint}
        assert changes_since(facts, match) == []
        assert changes_since(facts | {"the code's fingerprint": "0"}, match) == ["the code, or a table's file"]
        (change,) = changes_since(facts, self.match(set="costs.army.3.wood=4"))
        assert change.startswith("table costs. This baseline is too old to say where")
