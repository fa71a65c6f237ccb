"""The bonus cards, the last round, points, and the version for experienced players."""

import pytest

from evenhand.simcore.games.patrimonia.components import Profession
from evenhand.simcore.games.patrimonia.state import Move
from tests.simcore.games.patrimonia.patrimonia_table import Patrimonia

FREE = ["Chapel", "Hall", "Church", "Mill", "Lock"]


def test_the_first_renovation_earns_both_bonus_cards():
    table = Patrimonia()
    table.renovate(1, "Chapel")
    assert table.each("points") == [0, 2 + 5 + 5]


@pytest.mark.parametrize(("second", "bonuses"), [("Hall", [10, 0]), ("Church", [10, 0]), ("Lock", [5, 5])])
def test_the_top_bonus_card_moves_only_for_a_monument_worth_more(second, bonuses):
    table = Patrimonia()
    table.renovate(0, "Mill")
    table.renovate(1, second)
    assert table.each("bonus_card_points") == bonuses


def test_the_first_ten_keeps_the_top_bonus_card_until_the_whistle_blows():
    table = Patrimonia(3)
    table.renovate(0, "Chapel")
    table.renovate(1, "Wharf")
    table.renovate(2, "Stopera")
    assert table.each("bonus_card_points") == [5, 5, 0]
    table.expose(0, "Wharf")
    assert table.each("bonus_card_points") == [5, 0, 5]


def test_a_face_down_monument_scores_nothing_but_the_first_bonus_card_stays():
    table = Patrimonia()
    table.renovate(0, "Mill")
    table.expose(1, "Mill")
    assert table.each("points") == [5, 0]


@pytest.mark.parametrize(("earlier", "later", "bonuses"), [(1, 2, [5, 5, 0]), (2, 1, [5, 0, 5])])
def test_among_equal_monuments_the_top_bonus_card_passes_to_the_earliest(earlier, later, bonuses):
    table = Patrimonia(3)
    table.renovate(0, "Wharf", "Chapel")
    table.renovate(earlier, "Mill")
    table.renovate(later, "Church")
    table.expose(1, "Wharf")
    assert table.each("bonus_card_points") == bonuses


@pytest.mark.parametrize(("rival", "bonuses"), [("Hall", [10, 0]), ("Church", [5, 5])])
def test_a_restored_monument_takes_the_top_bonus_card_back_only_if_strictly_higher(rival, bonuses):
    table = Patrimonia().give(0, permits=1)
    table.renovate(0, "Mill")
    table.renovate(1, rival)
    table.expose(1, "Mill")
    table.arrive("Mill")
    table.play(Move.RESTORE, "Mill")
    assert table.each("bonus_card_points") == bonuses


@pytest.mark.parametrize(("players", "quota"), [(2, 5), (3, 5), (4, 4), (5, 3), (6, 3)])
@pytest.mark.parametrize("changed", [False, True], ids=["printed", "changed"])
def test_when_someone_reaches_the_quota_each_other_player_gets_one_more_turn(players, quota, changed):
    quota = 2 if changed else quota
    table = Patrimonia(players, **{f"quota_{players}": quota} if changed else {})
    table.renovate(1, *FREE[: quota - 1])
    assert table.each("finishing_points") == [0] * players
    table.renovate(1, FREE[quota - 1])
    assert table.idle(players - 1) == [*range(2, players), 0]
    assert (table.winners, table.state.finishing_points[1]) == ([1], 7)


@pytest.mark.parametrize(("last_turns", "seats"), [(0, []), (2, [2, 0, 2, 0])])
def test_the_number_of_last_turns_can_be_changed(last_turns, seats):
    table = Patrimonia(3, quota_3=1, last_turns=last_turns)
    table.renovate(1, "Mill")
    assert (table.idle(len(seats)), table.winners) == (seats, [1])


def test_a_missed_turn_in_the_last_round_is_not_made_up():
    table = Patrimonia(3, quota_3=1)
    table.draw_luck("Leak")
    table.renovate(1, "Mill")
    assert (table.idle(), table.winners) == ([2], [1])


def test_a_face_down_monument_counts_toward_the_quota_only_once_restored():
    table = Patrimonia(quota_2=2).give(0, permits=1)
    table.renovate(0, "Mill")
    table.expose(1, "Mill")
    table.renovate(0, "Hall")
    table.idle(3)
    table.arrive("Mill")
    table.play(Move.RESTORE, "Mill")
    assert (table.idle(), table.winners, table.each("finishing_points")) == ([1], [0], [7, 0])


@pytest.mark.parametrize(("changes", "first"), [({}, 7), ({"finisher_bonus": "both"}, 12)])
def test_the_first_to_finish_gets_seven_and_those_who_finish_in_the_last_round_five(changes, first):
    table = Patrimonia(3, quota_3=2, **changes)
    table.renovate(1, "Hall")
    table.renovate(0, "Chapel", "Mill")
    table.renovate(1, "Church")
    table.renovate(2, "Lock")
    assert table.each("finishing_points") == [first, 5, 0]
    assert table.each("points") == [2 + 4 + first, 3 + 4 + 5 + 5, 5 + 5]


def test_most_points_win_and_not_finishing_first():
    table = Patrimonia(quota_2=1)
    table.renovate(0, "Chapel")
    table.renovate(1, "Wharf")
    assert (table.each("points"), table.winners) == ([2 + 5 + 7, 10 + 5 + 5], [1])


def test_ties_are_shared():
    table = Patrimonia(quota_2=1)
    table.renovate(0, "Chapel")
    table.renovate(1, "Mill")
    assert (table.each("points"), table.winners) == ([2 + 5 + 7, 4 + 5 + 5], [0, 1])


def test_every_bonus_can_be_changed():
    table = Patrimonia(quota_2=1, first_card_points=10, top_card_points=20, finish_points=40, last_round_points=80)
    table.renovate(0, "Chapel")
    table.renovate(1, "Mill")
    assert table.each("points") == [2 + 10 + 40, 4 + 20 + 80]


def last_round():
    """Seat 1's last turn. Seat 0 has finished; it and seat 2 have a monument, a permit and a profession."""
    table = Patrimonia(3, quota_3=2)
    table.renovate(2, "Hall")
    table.renovate(0, "Chapel", "Mill")
    return table.give(0, permits=1, profession=Profession.HUSTLER).give(2, permits=1, profession=Profession.MAYOR)


def test_the_whistle_blower_cannot_touch_the_finisher():
    table = last_round().give(1, profession=Profession.WHISTLE_BLOWER)
    table.stay()
    assert table.targets(Move.EXPOSE) == {"Hall"}


def test_the_governor_cannot_touch_the_finisher():
    table = last_round().give(1, profession=Profession.GOVERNOR)
    table.stay()
    assert table.choices(Move.SEIZE) == [2]


def test_in_the_last_round_professions_can_be_drawn_but_not_taken_away():
    table = last_round()
    table.put(1, "M")
    table.roll(5)
    assert table.kinds == {Move.DRAW_PROFESSION}
    table.draw_profession(Profession.CONTRACTOR)
    table.play(Move.SAIL, "P")
    assert table.kinds == {Move.DRAW_PROFESSION}


@pytest.mark.parametrize(
    ("mode", "monuments", "points"),
    [
        ("experienced", ["Chapel", "Church"], 2 + 4 + 2 * 2),
        ("experienced", ["Chapel", "Church", "Hall"], 2 + 4 + 3),
        ("standard", ["Chapel", "Church"], 2 + 4),
    ],
)
def test_experienced_players_get_two_points_a_monument_if_all_are_of_one_category(mode, monuments, points):
    table = Patrimonia(mode=mode)
    table.renovate(0, *monuments)
    assert table.each("points") == [points + 10, 0]


def test_a_face_down_monument_neither_spoils_a_category_nor_is_doubled():
    table = Patrimonia(mode="experienced").give(0, profession=Profession.HUSTLER)
    table.renovate(0, "Chapel", "Church", "Mill")
    table.expose(1, "Mill")
    assert table.each("points") == [2 + 4 + 2 * 2 + 10, 0]


@pytest.mark.parametrize(
    ("mode", "profession", "doubled"),
    [
        ("experienced", Profession.WHISTLE_BLOWER, 2),
        ("experienced", Profession.HUSTLER, 4),
        ("experienced", Profession.CONTRACTOR, 8),
        ("experienced", Profession.MAYOR, 3),
        ("experienced", Profession.BRIDGE_KEEPER, 5),
        ("experienced", Profession.GOVERNOR, 0),
        ("standard", Profession.CONTRACTOR, 0),
    ],
)
def test_a_profession_held_at_the_end_doubles_the_monuments_of_its_category(mode, profession, doubled):
    table = Patrimonia(mode=mode)
    table.renovate(0, "Chapel", "Mill", "Museum", "Hall")
    table.renovate(1, "Church")
    table.give(0, profession=profession).renovate(0, "Lock")
    table.turn_of(1)
    table.idle()
    assert (table.winners, table.state.points[0]) == ([0], 22 + doubled + 10 + 7)


@pytest.mark.parametrize(
    ("changes", "points"), [({}, 15 * 2 + 2 * 2), ({"category_points": 5, "profession_factor": 3}, 15 * 3 + 2 * 5)]
)
def test_only_the_printed_points_are_doubled_and_only_while_the_profession_is_held(changes, points):
    table = Patrimonia(mode="experienced", **changes)
    table.renovate(0, "Lock", "Wharf")
    table.idle()
    table.roll(5)
    table.draw_profession(Profession.BRIDGE_KEEPER)
    assert table.each("points") == [points + 10, 0]
    table.idle()
    table.roll(5)
    table.play(Move.OUST, 0)
    assert table.each("doubling_points") == [0, 0]
