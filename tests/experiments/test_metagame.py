"""The ways to play, in games whose equilibrium is known."""

import json
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evenhand as api
from evenhand.experiments.metagame.profiles import Profile
from evenhand.simcore.errors import BadInput

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("schools")]

ROOT = Path(__file__).parents[2]
SCHOOLS = ROOT / "tests" / "games" / "schools.py"
WILDWOOD = ROOT / "examples" / "wildwood.py"
EFFORT = 0.08


def sound(found):
    """Return the ways that hold up, by the one school that each keeps to."""
    ways = [way for way in found["ways"] if way["holds_up"]]
    assert all(list(way["items"].values()) == [5] for way in ways)
    return {next(iter(way["items"])): way for way in ways}


def test_one_plan_dominates_until_a_change_gives_it_an_equal():
    result = api.metagame(SCHOOLS, "mode=equal", mode="dominant", effort=EFFORT)
    found = result.to_dict()
    (after,) = found["candidates"]
    assert list(sound(found)) == ["sword"] and found["dominant"] == sound(found)["sword"]["name"]
    assert found["item_shares"] == {"sword": 1, "bow": 0, "pike": 0} and found["settled"]
    assert after["dominant"] is None and after["item_shares"] == {"sword": 0.5, "bow": 0.5, "pike": 0}
    assert sound(after)["sword"]["name"] == found["dominant"] and len(sound(after)) == 2
    assert "Items that rise: Bow (0% to 50%)." in result.findings


def test_a_cycle_of_three_is_shared_evenly_and_its_saved_equilibrium_ties_with_each(evenhand):
    found = evenhand("metagame", SCHOOLS, "--mode", "cycle", "--effort", 2 * EFFORT, "--out", "run", "--json").json
    ways = sound(found)
    assert found["dominant"] is None and len(found["cycle"]) == len(ways) == 3
    assert all(way["share"] == pytest.approx(1 / 3, abs=0.03) for way in ways.values())
    assert found["matrix"][ways["sword"]["name"]][ways["bow"]["name"]]["low"] > 0.98
    for way in ways.values():
        table = [f"way=run/{way['file']}", "run/equilibrium.player"]
        won = api.simulate(SCHOOLS, mode="cycle", strategy=table, games=4000).to_dict()["estimates"]
        assert won["strategy.way.win_rate"]["value"] == pytest.approx(0.5, abs=0.03 + 3 * 0.5 / 2000**0.5)
    assert (
        evenhand("report", "run").status == 0 and Path("report.html").read_text(encoding="utf-8").count("<figure") == 3
    )
    api.load("run").save("run")
    assert json.loads(Path("run/result.json").read_text())["ways"] == found["ways"]
    assert all(Path("run", way["file"]).exists() for way in ways.values())


def test_each_faction_is_played_in_its_own_best_way(tmp_path):
    found = api.metagame(SCHOOLS, mode="clans", effort=EFFORT, out=tmp_path).to_dict()
    assert {way["faction"]: way["items"] for way in found["ways"]}["coast"] == {"pike": 5}
    assert found["dominant"] == "coast"
    table = api.simulate(SCHOOLS, mode="clans", strategy=tmp_path / "equilibrium.player", games=400).to_dict()
    assert table["estimates"]["faction.coast.win_rate"]["low"] > 0.95


def test_a_tournament_of_factions_takes_a_pilot_for_each_and_names_them():
    alike = api.tournament(SCHOOLS, mode="clans", factions=True, games=400)
    own = api.tournament(SCHOOLS, mode="clans", factions=True, strategy="coast=soldier:always=pike", games=400)
    assert [one.to_dict()["dominant"] for one in (alike, own)] == ["hill", "coast"]
    assert "Every clan is played by soldier" in alike.findings[-1]
    assert own.to_dict()["pilots"] == {"hill": "soldier", "coast": "soldier:always=pike"}
    with pytest.raises(BadInput, match="Did you mean coast"):
        api.tournament(SCHOOLS, mode="clans", factions=True, strategy=["caost=soldier", "hill=random"])


def test_a_deck_that_is_built_by_the_first_moves_is_found_and_saved_whole(tmp_path):
    """Only the three grove cards, which score by one another, and the script builds with none of them."""
    plain = [{"name": f"Log {number}", "clan": "fur", "cost": 1, "might": 3, "rally": 0} for number in range(9)]
    grove = [{"name": f"Oak {number}", "clan": "grove", "cost": 1, "might": 0, "rally": 9} for number in range(3)]
    cards = pd.DataFrame(plain + grove).assign(rebuke=0, draw=0)
    found = api.metagame(WILDWOOD, set={"cards": cards, "deck_size": 6}, effort=0.02, out=tmp_path).to_dict()
    best = found["ways"][0]
    assert best["items"] == {"oak-0": 2, "oak-1": 2, "oak-2": 2} and found["dominant"] == best["name"]
    assert all(sum(way["items"].values()) == 6 for way in found["ways"])
    sheet = pd.read_csv((tmp_path / best["file"]).with_suffix(".csv"))
    assert dict(zip(sheet.item, sheet.copies)) == best["items"]


counts = st.dictionaries(st.sampled_from("abcdef"), st.floats(0.5, 9), min_size=1)


@given(counts, counts, st.floats(0, 1))
def test_a_blend_of_two_players_is_at_no_distance_from_them(one, other, share):
    blend = {name: share * one.get(name, 0) + (1 - share) * other.get(name, 0) for name in {*one, *other}}
    first, second, mixed = (Profile(own, {}, {}, {}) for own in (one, other, blend))
    assert mixed.distance([first, second]) < 1e-3
    assert first.distance([second]) == pytest.approx(second.distance([first]), abs=1e-3)
