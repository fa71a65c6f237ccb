"""Production: boxes, misfortune dice and piles."""

import itertools
from collections import Counter

import pytest

from evenhand.simcore.errors import BadInput
from evenhand.simcore.games.manresa.components import RESOURCES, SALT, STONE, WATER, WOOD, Privilege
from tests.simcore.games.manresa.manresa_table import (
    BAD,
    GOOD,
    RESOURCE_BOXES,
    SALT_1,
    SALT_2,
    STONE_1,
    STONE_2,
    STONE_AND_SALT,
    WATER_1,
    WATER_2,
    WOOD_1,
    WOOD_2,
    Manresa,
    family,
)
from tests.table import fix


def full_board(*faces, **settings):
    """The cards of each resource that eight workers bring home."""
    table = family(4, **settings)
    table.round(*RESOURCE_BOXES, **dict(zip(RESOURCES[SALT:], faces)))
    return [sum(cards) for cards in zip(*table.hands)]


def faces_that_yield(faces=6, **settings):
    boards = [full_board(pips, pips, pips, **settings) for pips in range(1, faces + 1)]
    return [sum(cards > 0 for cards in site) for site in zip(*boards)]


def test_each_site_has_a_box_for_two_cards_and_a_box_for_one():
    table = family(4)
    table.round(*RESOURCE_BOXES)
    assert table.hands == [(2, 0, 0, 1), (1, 0, 0, 2), (0, 2, 1, 0), (0, 1, 2, 0)]


def test_big_box_and_small_box_set_the_yields():
    table = family(4, big_box=5, small_box=3)
    table.round(*RESOURCE_BOXES)
    assert table.hands == [(5, 0, 0, 3), (3, 0, 0, 5), (0, 5, 3, 0), (0, 3, 5, 0)]


def test_stone_has_no_die():
    assert full_board(BAD, BAD, BAD) == [3, 0, 0, 0]


def test_a_misfortune_strikes_only_its_own_site():
    assert full_board(GOOD, BAD, GOOD) == [3, 3, 0, 3]


@pytest.mark.parametrize(("rolls", "wood"), [((BAD, GOOD), [0, 0]), ((GOOD, BAD), [2, 1])])
def test_one_roll_serves_both_workers_at_a_site(rolls, wood):
    table = family()
    fix(table.state.dice[WOOD], *rolls)
    table.send(WOOD_2, WOOD_1, STONE_2, STONE_1)
    assert [hand[WOOD] for hand in table.hands] == wood


def test_stone_salt_water_and_wood_yield_on_6_5_4_and_3_faces():
    assert faces_that_yield() == [6, 5, 4, 3]


def test_a_full_board_yields_3_6_9_or_12_cards_with_chances_1_8_17_and_10_in_36():
    totals = Counter(sum(full_board(*faces)) for faces in itertools.product(range(1, 7), repeat=3))
    assert totals == {3: 1 * 6, 6: 8 * 6, 9: 17 * 6, 12: 10 * 6}


@pytest.mark.parametrize(
    ("settings", "good_faces"),
    [
        ({"salt_misfortunes": 4}, [6, 2, 4, 3]),
        ({"water_misfortunes": 0}, [6, 5, 6, 3]),
        ({"wood_misfortunes": 5}, [6, 5, 4, 1]),
    ],
)
def test_the_misfortunes_on_each_die_can_be_set(settings, good_faces):
    assert faces_that_yield(**settings) == good_faces


def test_further_die_faces_are_good_ones():
    assert faces_that_yield(10, die_faces=10) == [10, 9, 8, 7]


@pytest.mark.parametrize("resource", RESOURCES[SALT:])
def test_a_die_needs_a_good_face(resource):
    with pytest.raises(BadInput, match=f"{resource}_misfortunes=6 must be less than die_faces=6"):
        family(**{f"{resource}_misfortunes": 6})


def test_cards_never_run_out_by_default_and_hands_have_no_limit():
    table = family()
    for _ in range(10):
        table.round(*STONE_AND_SALT)
    assert table.hands == [(15, 15, 0, 0)] * 2


@pytest.mark.parametrize(("left", "big", "small"), [(4, 2, 1), (3, 2, 1), (2, 2, 0), (1, 1, 0), (0, 0, 0)])
def test_a_short_pile_pays_the_big_box_first_and_gives_what_is_left(left, big, small):
    table = family(3, supply=12)
    table.give(2, (12 - left, 0, 0, 0))
    table.round(STONE_1, STONE_2, SALT_2, SALT_1, WATER_2, WATER_1)
    assert [hand[STONE] for hand in table.hands[:2]] == [small, big]
    assert table.state.pile[STONE] == left - big - small
    assert list(table.state.cards_short)[:2] == [1 - small, 2 - big]


def test_cards_gathered_and_lost_are_counted_for_each_seat():
    table = Manresa("army", "clerks")
    table.weather(salt=BAD, water=BAD, again=[GOOD])
    table.send(SALT_2, WATER_2, SALT_1, STONE_1)
    table.use(Privilege.PROSPERITY, WATER)
    assert list(table.state.cards_gathered)[:2] == [1, 2]
    assert list(table.state.cards_lost)[:2] == [2, 3]
