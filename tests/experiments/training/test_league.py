"""The league, on games whose best plan was planted."""

from pathlib import Path

import pytest

import evenhand as api
from evenhand.experiments.training import hyperparameters
from evenhand.strategies.learned.files import read_player
from tests.table import FORMATS

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("league"), pytest.mark.usefixtures("evenhand")]

GAMES = Path(__file__).parents[2] / "games"
PLANS, CAMP = str(GAMES / "hidden_plans.py"), str(GAMES / "lost_camp.py")


def value(result, metric):
    return result.to_dict()["estimates"][metric]["value"]


def words(ran):
    return " ".join(ran.out.split())


@pytest.mark.parametrize(
    ("mode", "plan", "prizes"),
    [
        ("set", "try one each of", 1),
        ("saving", "", 1),
        ("trick", "as Hermit", 0.5),
        ("digging", '"rest" at its first', 1),
    ],
)
def test_it_finds_a_plan_that_no_single_move_leads_to_and_says_which(mode, plan, prizes):
    learned = api.learn(PLANS, mode=mode, effort=0.03, out="finder.player")
    found = learned.to_dict()
    assert value(api.simulate(PLANS, mode=mode, strategy="finder.player", games=1000), "metric.prizes") > 0.97 * prizes
    assert plan in found["plans"][0]
    assert any(f"the one that won was to {found['plans'][0]}" in line for line in learned.findings)


def test_it_sums_up_its_way_by_the_items_that_it_is_built_on():
    (line,) = (one for one in api.learn(PLANS, effort=0.03).findings if "Its way is built on" in one)
    assert all(curio in line for curio in ("Comb", "Flute", "Mask", "Vase"))


def test_each_learner_of_learned_finds_it_too():
    learners = api.simulate(PLANS, mode="trick", strategy="learned:effort=0.1", games=1200).to_dict()["learners"]
    assert min(one["value"] for one in learners["faction.hermit.win_rate"]) > 0.97


def test_the_curve_is_against_the_final_player_where_the_script_is_crushed(evenhand):
    found = evenhand("learn", PLANS, "--mode", "saving", "--effort", 0.03, "--json").json
    scores = [point["score"]["value"] for point in found["curve"]]
    assert found["curve_rival"] == "the final player"
    assert scores[0] < 0.05
    assert scores[-1] == pytest.approx(0.5, abs=0.15)


def test_play_settles_once_no_challenger_can_gain_five_points(evenhand):
    ran = evenhand("learn", PLANS, "--mode", "trick", "--effort", 0.2, "--out", "a.player")
    assert "Play has settled: the last challenger gained" in words(ran)


def test_a_challenger_with_hardly_any_practice_never_shows_that_play_has_settled(evenhand):
    assert "Play may not have settled" in words(evenhand("learn", PLANS, "--effort", 0.001))


def test_a_league_from_nothing_is_never_handed_a_script(evenhand):
    found = evenhand("learn", PLANS, "--from", "random", "--effort", 0.001, "--json").json
    saved = {member["name"]: member["saved_share"] for member in found["pool"]}
    assert saved["steady"] == 0
    assert sum(saved.values()) == pytest.approx(1)


def test_it_finds_its_way_on_a_board_and_does_not_dawdle():
    found = api.learn(CAMP, effort=0.005, out="walker.player").to_dict()
    assert value(api.simulate(CAMP, strategy="walker.player", games=1000), "win_rate") > 0.98
    (looking,) = (one for one in found["tendencies"] if one["move"] == "look")
    assert looking["learned"]["times"]["value"] < 0.1 * looking["other"]["times"]["value"]


def test_it_names_the_moves_that_its_player_never_makes(evenhand):
    assert 'never takes "stroll" or "take".' in words(evenhand("learn", PLANS, "--mode", "digging", "--effort", 0.03))


def test_a_released_player_that_tries_its_moves_plays_the_games_that_it_played():
    player = f"{FORMATS.with_name('0.2') / 'camp.player'}:mistakes=0.1"
    lengths = api.simulate(CAMP, strategy=player, games=400, seed=7).to_dict()["length_histogram"]
    assert list(lengths.values()) == [48, 40, 30, 41, 39, 22, 24, 21, 18, 117]


def test_a_player_that_cannot_be_bettered_comes_back_as_it_was(evenhand):
    api.learn(PLANS, mode="trick", effort=0.03, out="first.player")
    ran = evenhand("learn", PLANS, "--mode", "trick", "--from", "first.player", "--effort", 0.001, "--out", "b.player")
    assert "found nothing clearly better than first" in words(ran)
    assert read_player(Path("b.player")).mix == read_player(Path("first.player")).mix


def test_a_pioneer_tries_all_that_the_script_ignores_at_once(monkeypatch):
    monkeypatch.setattr(hyperparameters, "PIONEER_COURSES", 0.15)  # so that a short league can afford them
    found = api.learn(PLANS, effort=0.03).to_dict()
    (pioneer,) = (one for one in found["pool"] if one["name"] == "pioneer")
    assert pioneer["plans"] == found["plans"][:1] == ["try one each of Bell, Comb, Drum, Fan and 6 more"]


@pytest.mark.slow
@pytest.mark.parametrize("declared", ["progress=", "# progress="])
def test_a_sequence_of_moves_that_pays_only_in_one_order_is_found(tmp_path, declared):
    text = (Path(__file__).parents[2] / "games" / "known" / "lock.py").read_text()
    lock = tmp_path / "lock.py"
    lock.write_text(text.replace("progress=", declared))
    found = api.learn(lock, effort=0.15, out=tmp_path / "lock.player").to_dict()
    assert found["showings"][0]["score"]["low"] > 0.95 and 'open with the moves "5, 2, 6, 3"' in found["plans"][0]
