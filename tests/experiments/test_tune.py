import sys
import tomllib
from pathlib import Path

import pytest

import evenhand as api
from evenhand.experiments.options.options import read_options
from evenhand.experiments.options.resolving import resolve
from evenhand.experiments.robustness.worlds import drawn, factors_of
from evenhand.simcore.errors import BadInput
from tests import exact_pig
from tests.table import HANDS, SHOWDOWN

pytestmark = pytest.mark.slow


def test_tuning_pigs_hold_lands_within_a_fifth_of_a_point_of_the_exact_best():
    line_up = ["mine=hold:at=12", "hold:at=20"]
    found = api.tune(
        "pig", strategies=line_up, vary="strategy.mine.at=10..40", target="strategy.mine.win_rate=max"
    ).to_dict()
    exact = {at: exact_pig.player_wins([exact_pig.hold(at), exact_pig.hold(20)])[0] for at in range(10, 41)}
    _, best = found["finalists"][0]["changes"]["strategy.mine.at"]
    assert exact[best] >= max(exact.values()) - 0.002


def test_the_smallest_change_is_written_as_a_variant_and_reported_on_fresh_seeds(evenhand):
    line = ["tune", "pig", "--vary", "head_start=0..20", "--vary", "target=95..105", "--target", "seat_gap<=0.03"]
    found, again = (evenhand(*line, "-n", "50k", "--json", "-j", jobs).json for jobs in (1, 2))
    assert found["finalists"] == again["finalists"]
    (winner, *_), comparison = found["finalists"], found["comparison"]
    assert (winner["meets_targets"], list(winner["changes"])) == (True, ["head_start"])
    fresh = comparison["baseline"]["setup"]["seed"]
    assert fresh not in range(1000), "a user's own run with a small seed would share its games"
    assert len(str(fresh)) == 6 and f"--seed {fresh}" in comparison["command"]
    assert tomllib.loads(Path("tuned.toml").read_text()) == {
        "schema": 1,
        "head_start": winner["changes"]["head_start"][1],
    }
    replayed = evenhand("simulate", "pig", "--variant", "tuned.toml", "--seed", fresh, "-n", "50k", "--json").json
    assert replayed["estimates"] in [one["result"]["estimates"] for one in comparison["candidates"]]


def test_a_table_is_tuned_by_a_few_cells_without_optuna(monkeypatch):
    monkeypatch.setitem(sys.modules, "optuna", None)
    options = {"mode": "family", "players": 2, "strategy": "safe", "games": 8000}
    found = api.tune(
        "manresa", vary="costs.army.*=0..4", target="faction.army.win_rate=0.45..0.55", **options
    ).to_dict()
    assert found["comparison"]["baseline"]["estimates"]["faction.army.win_rate"]["low"] > 0.55
    assert found["finalists"][0]["meets_targets"]
    assert len(found["finalists"][0]["changes"]) <= 2


def test_if_nothing_meets_the_targets_it_says_so_and_shows_the_nearest():
    result = api.tune("pig", vary="head_start=0..2", target="seat_gap<=0.01", games=8000)
    assert result.findings[0].startswith("Gap between seats, at most 1%: ")
    assert result.findings[1] == "No candidate meets the targets beyond doubt. The nearest is: head_start from 0 to 2."


def test_values_that_already_meet_the_targets_are_left_alone():
    """Only just, so that it takes more games than usual to show."""
    result = api.tune("pig", vary="head_start=0..9", target="seat_gap<=0.076")
    assert result.findings[1] == "Today's values already meet the targets." and result.to_dict()["tried"] == 0


def test_a_target_on_an_association_is_warned_of():
    result = api.tune("manresa", vary="wood_misfortunes=0..1", target="item.heir.win_rate<=0.9", games=500)
    assert "is an association" in " ".join(result.findings)


def test_a_setup_that_the_game_rejects_is_counted_and_skipped():
    found = api.tune(HANDS, vary="colour=7..9", target="seat_gap<=0.001", games=2000).to_dict()
    assert (found["rejected"], found["finalists"][0]["changes"]) == (1, {})


def test_games_that_never_end_do_not_pass_for_fair():
    found = api.tune(SHOWDOWN, vary="passing_ends_round=on,off", target="seat_gap<=0.1", games=2000).to_dict()
    assert [target["metric"] for target in found["targets"]] == ["seat_gap", "unfinished"]


def test_without_optuna_it_says_how_to_install_it(evenhand, monkeypatch):
    monkeypatch.setitem(sys.modules, "optuna", None)
    ran = evenhand("tune", "pig", "--vary", "target=50..160", "--target", "seat_gap=min")
    assert (ran.status, ".[tune]" in ran.err) == (2, True)


def robustness(**options):
    found = api.robustness(HANDS, worlds=32, games=4000, **options).to_dict()
    return found, found["findings"][0]


def test_a_built_in_first_seat_advantage_is_robust():
    found, seat = robustness(set={"edge": 30})
    assert (seat["target"]["metric"], seat["verdict"], seat["holds"]) == ("seat.1.win_rate", "robust", 1)
    assert (found["varied"], found["not_varied"]) == ({"tilt": 1, "colour": 1}, ["smell"])
    assert found["rejected"] > 0


def test_an_advantage_that_comes_from_an_assumed_value_is_traced_to_it():
    _, seat = robustness(set={"edge": 10}, vary="tilt=-30..10")
    assert (seat["verdict"], seat["effects"][0]["name"], seat["effects"][1]["spread"]) == ("not robust", "tilt", 0)
    assert seat["holds"] == pytest.approx(0.5, abs=0.12)
    assert seat["spread"] == pytest.approx(((41**2 - 1) / 12) ** 0.5 / 100, rel=0.15)  # of a uniform -30 to 10 percent
    assert seat["noise"] == pytest.approx(0.5 / 4000**0.5, rel=0.1)


def test_worlds_with_unfinished_games_do_not_hide_who_is_ahead():
    found = api.robustness("pig", vary="target=20..100", max_rounds=10, set="target=20", worlds=8).table
    assert found.set_index("claim").verdict.to_dict().items() >= {"ahead": "robust", "finishes": "not robust"}.items()


def test_printed_cells_of_a_stand_in_table_stay_fixed():
    factors, unranged = factors_of(resolve(read_options("dynasty")), [])
    amounts = {variable.key.split(".")[1] for variable in factors["buildings"] if variable.key.endswith(".amount")}
    assert "church" in amounts
    assert amounts.isdisjoint({"farm", "mill", "mine"})
    assert "buildings.*.copies_4" not in unranged


@pytest.mark.parametrize(
    ("game", "table", "is_counted", "printed"),
    [
        ("patrimonia", "foundations", lambda row: True, 20),
        ("patrimonia", "luck", lambda row: True, 40),
        ("patrimonia", "luck", lambda row: row["quick"] == "yes", 32),
        ("dynasty", "tiles", lambda row: True, 30),
    ],
)
def test_every_world_keeps_a_decks_printed_size(game, table, is_counted, printed):
    base = resolve(read_options(game))
    cells = {cell.key: cell for cell in factors_of(base, [])[0][table]}
    keys = [f"{table}.{row.id}.copies" for row in base.match.rulebook.tables[table] if is_counted(row)]
    decks = [tuple(world[key] for key in keys) for world in drawn(list(cells.values()), 32, 0)]
    assert {sum(deck) for deck in decks} == {printed}
    assert all(copies in cells[key].values for deck in decks for key, copies in zip(keys, deck))
    assert len(set(decks)) > 16


def test_what_the_user_supplied_stays_fixed():
    found, seat = robustness(set={"tilt": 10})
    assert (found["varied"], seat["spread"], seat["verdict"]) == ({"colour": 1}, 0, "robust")


def test_a_column_keeps_its_total():
    vary = ["cards.dancer.copies=0..4", "cards.librarian.copies=0..4", "cards.clinic.copies=0..4"]
    found = api.tune("philadelphia", vary=vary, target="length.mean=min", games=600, jobs=1).to_dict()
    moves = [[new - old for old, new in one["changes"].values()] for one in found["finalists"]]
    assert any(moves) and all(sum(own) == 0 for own in moves)
    with pytest.raises(BadInput, match="part of a fixed total"):
        api.tune("philadelphia", vary=vary[0], target="length.mean=min")


def test_targets_that_only_the_script_meets_are_not_said_to_be_met():
    """The Coast always wins with the Pike, and the script keeps to the Bow, where the Hill has the edge."""
    game = Path(__file__).parents[1] / "games" / "schools.py"
    result = api.tune(game, mode="clans", vary="handicap=0,25", target="faction_gap<=0.1", games=10_000)
    assert result.to_dict()["challenge"]["broken"] == ["faction_gap"]
    assert "among better players" in result.findings[0] and "Only the usual players" in result.findings[1]
