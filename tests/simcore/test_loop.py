"""Seating, endings and habits, which the loop handles alike for every game."""

from collections import Counter
from pathlib import Path

import pytest

import evenhand as api
from evenhand.experiments.replay import narrate
from evenhand.simcore.running.engine import Engine
from tests.table import SHOWDOWN, match_of, play


def test_two_labels_for_one_deterministic_strategy_score_exactly_half_each():
    result = play("pig", "a=hold", "b=hold", games=10_000)
    assert [rate.value for rate in result.group("strategy").values()] == [0.5, 0.5]
    assert result.estimates["seat.1.win_rate"].low > 0.5


def test_a_block_is_each_rotation_of_an_order_that_changes_from_block_to_block():
    match = match_of(SHOWDOWN, "a=big", "b=big", "c=big")
    seatings = [
        "".join(c for c in narrate(match, index)[0].split(":")[1].replace("and", "") if c in "abc")
        for index in range(60)
    ]
    for first, *others in zip(seatings[::3], seatings[1::3], seatings[2::3]):
        assert others == [first[1:] + first[:1], first[2:] + first[:2]]
    assert len(Counter(seatings)) == 6


def test_fixed_seats_keep_each_strategy_in_its_seat():
    found = play(SHOWDOWN, "small", "big", games=1000, fixed_seats=True).estimates
    assert found["seat.1.win_rate"] == found["strategy.small.win_rate"]
    assert found["seat.1.points"].high < 3 < found["seat.2.points"].low


def test_a_faction_goes_with_its_strategy_from_seat_to_seat():
    found = play(SHOWDOWN, "small", "big", games=1000, factions=["aaron"]).estimates
    assert found["faction.aaron.win_rate"].value == found["strategy.small.win_rate"].value


def test_a_chosen_faction_is_not_tied_to_the_first_seat():
    found = play(SHOWDOWN, "big", games=3000, factions=["aaron"], settings={"head_start": 10}).estimates
    assert found["faction.aaron.win_rate"].value == pytest.approx(1 / 3, abs=4 * (2 / 9 / 3000) ** 0.5)


@pytest.mark.parametrize("passing_ends_round", ["on", "off"])
def test_a_strategy_that_always_passes_ends_capped_and_wins_nothing(passing_ends_round):
    result = play(SHOWDOWN, "passer", games=20, settings={"passing_ends_round": passing_ends_round})
    assert (result.finished, result.stalled, result.capped, result.length_histogram) == (0, 0, 20, {})
    values = {name: estimate.value for name, estimate in result.estimates.items()}
    assert (values["unfinished"], values["shared_win"], values["seat.1.win_rate"], values["length.mean"]) == (
        1,
        0,
        0,
        None,
    )


def test_a_game_that_ends_in_the_last_allowed_round_is_finished():
    free, capped = (play("pig", games=2000, max_rounds=limit) for limit in (1000, 8))
    assert capped.length_histogram == {rounds: games for rounds, games in free.length_histogram.items() if rounds <= 8}
    assert capped.capped == 2000 - sum(capped.length_histogram.values()) > 0


def test_seat_win_rates_no_winner_and_unfinished_make_one():
    result = play(SHOWDOWN, "random", games=5000, max_rounds=2, settings={"needed": 4})
    others = [result.estimates[name].value for name in ("no_winner", "unfinished")]
    assert min(*others, result.estimates["shared_win"].value) > 0.05
    assert sum(others) + sum(rate.value for rate in result.group("seat").values()) == pytest.approx(1, abs=1e-12)


def test_a_solo_game_works():
    found = play(SHOWDOWN, "big", games=6000, players=1, settings={"needed": 5}).estimates
    assert found["seat.1.win_rate"].value == pytest.approx(1 / 3, abs=4 * (2 / 9 / 6000) ** 0.5)


def last_states(game, strategy, **options):
    match = match_of(game, strategy, **options)
    return [bytes(state) for state in Engine(match, "fast" if game == "pig" else "checked").last_states(0, 100)]


def test_always_takes_a_kind_of_move_whenever_it_is_legal():
    assert last_states("pig", "random:always=roll") == last_states("pig", "hold:at=100")


def test_a_script_that_names_a_forbidden_move_gets_another_by_luck():
    assert last_states(SHOWDOWN, "passer:never=pass") == last_states(SHOWDOWN, "random:never=pass")


def test_never_leaves_a_move_that_is_the_only_one():
    assert last_states("pig", "random:never=hold") == last_states("pig", "hold:at=100")


def test_habits_add_up():
    assert last_states(SHOWDOWN, "random:never=pass,never=big") == last_states(SHOWDOWN, "small")


def test_never_bans_an_item_and_outweighs_always():
    found = play("manresa", "random:never=heir,always=use-privilege", games=500).estimates
    assert (found["item.heir.rate"].value, found["item.heir.win_rate"].value) == (0, None)
    assert found["item.prosperity.rate"].value > 0.5


def test_factions_can_come_from_a_table(tmp_path):
    source = Path(SHOWDOWN).read_text(encoding="utf-8").partition("    factions=")[0]
    source = source.replace("state.deal, 3", "state.deal, rules.players").replace(
        "Game, Mind", "Game, Table, text, Mind"
    )
    table = 'Table("sides", "name\\nRed\\nBlue", {"name": text()}, "name")'
    ending = f'tables={{"sides": {table}}}, factions=lambda rules, tables: [row["name"] for row in tables["sides"]])'
    (tmp_path / "sides.py").write_text(source + ending, encoding="utf-8")
    (tmp_path / "sides.csv").write_text("name\nWest\nEast\nNorth", encoding="utf-8")
    settings = {"sides": tmp_path / "sides.csv", "lucky_bonus": 10}
    found = api.simulate(tmp_path / "sides.py", games=30, set=settings, strategy="big", debug=True).to_dict()
    rates = {name: one["value"] for name, one in found["estimates"].items() if name.startswith("faction.")}
    assert rates == {"faction.east.win_rate": 1, "faction.north.win_rate": 0, "faction.west.win_rate": 0}
