"""Sheets of people's games against the simulation. The sheets are drawn here, from the game's exact odds."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from evenhand.experiments.report.playtest_games import Playtest
from evenhand.experiments.report.playtests import Simulated
from evenhand.experiments.report.playtests import compared as compare_players

pytestmark = pytest.mark.slow

DUELISTS = Path(__file__).parents[1] / "games" / "duelists.py"
FACTIONS = [0.5, 0.3, 0.15, 0.05]


def games(luck, count, seat_1=0.55, stretch=1.0):
    rounds = np.rint(stretch * (4 + luck.gamma(4, 1.5, count))).astype(int)
    seats, factions = (luck.random(count) > seat_1).astype(int), luck.choice(4, count, p=FACTIONS)
    return [Playtest(2, *map(int, game)) for game in zip(rounds, seats, factions)]


def level(luck, **odds):
    played = games(luck, 5000, **odds)
    found = {aspect: Counter(getattr(one, aspect) for one in played) for aspect in ("rounds", "seat", "faction")}
    return {2: Simulated(found)}


def compared(sheet, levels, seed):
    return compare_players(sheet, levels, list(levels), seed)


def alarms(sheets, levels, count=40, **odds):
    luck = np.random.default_rng(1)
    simulated = {name: level(luck, **own) for name, own in levels.items()}
    found = [compared(games(luck, count, **odds), simulated, seed) for seed in range(sheets)]
    return [{aspect for aspect, one in each.aspects.items() if one.is_alarm} for each in found]


def test_the_true_rules_raise_an_alarm_in_at_most_one_sheet_in_twenty():
    sheets = 400
    share = sum(map(bool, alarms(sheets, {"regular": {}}))) / sheets
    assert 0.01 < share < 0.05 + 2 * (0.05 * 0.95 / sheets) ** 0.5


def test_a_game_that_is_a_third_longer_is_caught():
    assert all("rounds" in found for found in alarms(40, {"beginner": {"stretch": 1.05}, "regular": {}}, stretch=4 / 3))


def test_people_between_two_levels_raise_no_alarm_about_length():
    assert not any("rounds" in one for one in alarms(20, {"beginner": {"stretch": 1.6}, "regular": {}}, stretch=1.3))


def test_the_least_error_that_it_says_it_shows_is_caught_four_times_in_five():
    luck = np.random.default_rng(2)
    least = compared(games(luck, 40), {"regular": level(luck)}, 0).aspects["rounds"].least_shown
    caught = sum("rounds" in found for found in alarms(100, {"regular": {}}, stretch=1 + least / 10))
    assert 80 - 3 * 4 < caught < 80 + 3 * 4


def test_it_says_which_level_people_resemble_and_when_it_cannot():
    luck = np.random.default_rng(3)
    levels = {"beginner": level(luck, stretch=1.4), "regular": level(luck), "expert": level(luck, seat_1=0.9)}
    assert compared(games(luck, 100, stretch=1.4), levels, 0).resembles == ["beginner"]
    assert compared(games(luck, 100, seat_1=0.9), levels, 0).resembles == ["expert"]
    assert len(compared([Playtest(2, faction=0)], levels, 0).resembles) == 3


def test_factions_that_people_picked_are_held_only_against_those_at_their_table():
    """Each of four factions wins half of its games, but people play only the first two."""
    games = {("faction", one): 4000 for one in range(4)}
    even = {"regular": {2: Simulated({"faction": dict.fromkeys(range(4), 2000)}, games, dict.fromkeys(games, 2000))}}
    picked = [Playtest(2, faction=number % 2, factions=(0, 1)) for number in range(60)]
    assert compared(picked, even, 0).aspects["faction"].fits["regular"].expected == {0: 30, 1: 30}
    own = [Playtest(2, side=("faction", 0), is_won=0)] * 20
    assert compared(own, even, 0).aspects["side"].is_alarm


@pytest.mark.parametrize(("stretch", "said"), [(1, "Nothing disagrees"), (4 / 3, "they last 12.0 rounds")])
def test_the_report_checks_the_engine_against_a_sheet(evenhand, monkeypatch, stretch, said):
    monkeypatch.setenv("COLUMNS", "400")
    rows = [f"{1 + number % 2},{round(stretch * (7 + number % 5))}" for number in range(40)]
    Path("games.csv").write_text("\n".join(["winner,rounds", *rows]))
    assert said in evenhand("report", DUELISTS, "--quick", "--playtests", "games.csv").out
    assert "can easily miss an error of under 0.7 rounds" in Path("report.html").read_text(encoding="utf-8")


def test_a_length_that_may_be_minutes_is_asked_about_and_no_name_reaches_the_page(evenhand):
    rows = [f"{1 + number % 2},{45 + number},Zelda Quill,7" for number in range(10)]
    Path("games.csv").write_text("\n".join(["winner,length,host,Xavier", *rows]))
    found = evenhand("report", DUELISTS, "--quick", "--playtests", "games.csv", "--json").json
    (verdict,) = (one for one in found["verdicts"] if one["topic"] == "playtests")
    assert verdict["status"] == "can't tell" and "in minutes?" in verdict["text"]
    assert (found["playtests"]["games"], found["playtests"]["passed_over"]) == (10, ["host", "Xavier"])
    assert not any(name in Path("report.html").read_text(encoding="utf-8") for name in ("Zelda", "Xavier"))
