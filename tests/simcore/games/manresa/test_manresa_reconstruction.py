"""Reconstruction, and the end of the game."""

import pytest

from evenhand.simcore.games.manresa.components import STONE
from tests.simcore.games.manresa.manresa_table import (
    BAD,
    DEAR,
    FREE,
    SALT_1,
    SALT_2,
    STONE_AND_SALT,
    WATER_1,
    WATER_2,
    Manresa,
    family,
    options_of,
    priced,
)
from tests.table import simulated

NO_CARDS = (SALT_2, WATER_2, WATER_1, SALT_1)


def idle(table, rounds=1):
    """Rounds in which two players gather nothing."""
    for _ in range(rounds):
        table.round(*NO_CARDS, salt=BAD, water=BAD)


def test_a_stage_is_built_unasked_with_cards_gathered_in_the_same_round():
    table = family(costs=priced((2, 0, 0, 0)))
    table.round(*STONE_AND_SALT)
    assert table.built == [1, 0]
    assert table.hands == [(1, 0, 0, 0), (0, 3, 0, 0)]


@pytest.mark.parametrize("lacking", range(4))
def test_no_resource_stands_in_for_another(lacking):
    table = family(costs=priced((1, 2, 3, 4)))
    table.give(0, [lacking if resource == lacking else 9 for resource in range(4)])
    table.give(1, (1, 2, 3, 4))
    idle(table)
    assert table.built == [0, 1]


def test_each_class_pays_its_own_costs():
    costs = priced((1, 2, 0, 0), classes=["army"]) | priced((0, 0, 3, 4), classes=["clerks"])
    table = Manresa("army", "clerks", costs=costs, starting_cards=5)
    idle(table)
    assert table.hands == [(4, 3, 5, 5), (5, 5, 2, 1)]


def test_stages_are_built_in_order():
    table = family(costs=priced(DEAR, FREE))
    idle(table)
    assert table.built == [0, 0]


def test_a_player_builds_one_stage_a_round_and_the_banner_comes_last():
    costs = priced((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), banner=(0, 0, 0, 1))
    table = Manresa("army", "clerks", costs=costs)
    table.give(1, (1, 1, 1, 1))
    for hand in [(0, 1, 1, 1), (0, 0, 1, 1), (0, 0, 0, 1), (0, 0, 0, 0)]:
        assert not table.over
        idle(table)
        assert table.hands[1] == hand
    assert table.winners == [1]


def test_paid_cards_return_to_the_pile_too_late_for_this_rounds_workers():
    table = family(costs=priced((4, 0, 0, 0)), supply=4)
    table.give(1, (4, 0, 0, 0))
    table.round(*STONE_AND_SALT)
    assert (table.hands[0][STONE], table.state.pile[STONE]) == (0, 4)


def test_the_third_stage_wins_the_family_version():
    table = family(costs=priced((1, 0, 0, 0), banner=DEAR))
    table.give(1, (3, 0, 0, 0))
    idle(table, 3)
    assert table.winners == [1]


def test_the_third_stage_does_not_end_the_complete_version():
    table = Manresa("army", "clerks", costs=priced(FREE, banner=DEAR))
    idle(table, 5)
    assert (table.built, table.over) == ([3, 3], False)


@pytest.mark.parametrize(
    ("first", "second", "winners"),
    [
        ((3, 0, 0, 0), (3, 0, 0, 1), [1]),
        ((3, 1, 1, 1), (5, 0, 0, 0), [0]),
        ((4, 0, 0, 0), (3, 0, 1, 0), [0, 1]),
        ((2, 9, 9, 9), (3, 0, 0, 0), [1]),
    ],
)
def test_all_who_finish_in_the_last_round_compare_cards_and_then_share(first, second, winners):
    table = family(costs=priced((1, 0, 0, 0)))
    table.give(0, first)
    table.give(1, second)
    idle(table, 3)
    assert table.winners == winners


def test_a_tie_counts_the_cards_left_after_paying():
    costs = priced((4, 0, 0, 0), classes=["bourgeois"]) | priced((1, 0, 0, 0), classes=["farmers"])
    table = family(costs=costs, stages=1)
    table.give(0, (5, 0, 0, 0))
    table.give(1, (3, 0, 0, 0))
    idle(table)
    assert table.winners == [1]


def test_with_fewer_stages_the_banner_follows_the_last_of_them():
    table = Manresa("army", "clerks", costs=priced(FREE, DEAR, banner=(0, 0, 0, 1)), stages=1)
    table.give(0, (0, 0, 0, 1))
    idle(table, 2)
    assert (table.built, table.winners) == ([2, 1], [0])


def test_stages_per_round_allows_that_many_if_each_is_paid_for():
    table = family(costs=priced((1, 0, 0, 0)), stages_per_round=2)
    table.give(0, (3, 0, 0, 0))
    table.give(1, (1, 0, 0, 0))
    idle(table)
    assert table.built == [2, 1]


@pytest.mark.parametrize(
    ("mode", "settings", "rounds"),
    [
        ("family", {}, 3),
        ("complete", {}, 4),
        ("family", {"stages": 2}, 2),
        ("family", {"stages_per_round": 2}, 2),
        ("complete", {"stages_per_round": 4}, 1),
    ],
)
def test_even_free_stages_take_their_rounds(mode, settings, rounds):
    result = simulated(options_of(priced(FREE) | settings, mode=mode, strategies=["random"]), 200)
    assert result.length_histogram == {rounds: 200}
