"""Renovating and paying. The Tower needs 4 foundations, 3 materials and a permit."""

import pytest

from evenhand.simcore.games.patrimonia.components import Good
from evenhand.simcore.games.patrimonia.state import STACKS, Move, count_of
from tests.simcore.games.patrimonia.patrimonia_table import Patrimonia

TOWER = {"foundations": [4], "materials": [3], "permits": 1, "monuments": ["Tower"]}


def renovate_tower(*payments, **cards):
    table = Patrimonia().give(0, **TOWER | cards)
    table.arrive("Tower")
    table.play(Move.RENOVATE, "Tower")
    for value in payments:
        table.play(Move.PAY, value)
    return table


def test_a_renovation_costs_what_the_card_says_and_earns_its_points():
    table = renovate_tower(3, 1, 2, 1, foundations=[1, 2, 3], materials=[1, 2, 4], permits=2)
    assert table.holds(0) == {"foundations": [2], "materials": [4], "permits": 1}
    assert (table.each("monument_points"), table.next_to_roll()) == ([6, 0], 1)


def test_overpaying_for_a_monument_gives_no_change():
    table = renovate_tower(3, 3, 4, foundations=[3, 3], materials=[4])
    assert (table.holds(0), table.next_to_roll()) == ({}, 1)


def test_the_player_picks_the_cards_to_pay_with():
    table = renovate_tower(foundations=[1, 3, 3, 4])
    assert (table.kinds, table.choices(Move.PAY)) == ({Move.PAY}, [1, 3, 4])


def test_used_cards_go_under_their_stacks_unshuffled():
    table = Patrimonia().give(0, **TOWER | {"foundations": [1, 3]})
    foundations, materials = list(table.stack(Good.FOUNDATIONS)), list(table.stack(Good.MATERIALS))
    table.arrive("Tower")
    table.play(Move.RENOVATE, "Tower")
    for value in (1, 3, 3):
        table.play(Move.PAY, value)
    assert list(table.stack(Good.FOUNDATIONS)) == [3, 1, *foundations]
    assert list(table.stack(Good.MATERIALS)) == [3, *materials]
    assert count_of(table.state, STACKS, Good.PERMIT) == 12


@pytest.mark.parametrize(
    "lacking", [{"foundations": [1, 2]}, {"materials": [2]}, {"permits": 0, "applications": 1}, {"monuments": ["Mill"]}]
)
def test_a_renovation_needs_the_monuments_card_and_all_that_it_asks(lacking):
    table = Patrimonia().give(0, **TOWER | lacking)
    table.arrive("Tower")
    assert (table.each("monuments"), table.next_to_roll()) == ([0, 0], 1)


def test_a_renovation_needs_the_boat_at_the_monument():
    table = Patrimonia().give(0, **TOWER)
    table.arrive("Palace")
    assert (table.each("monuments"), table.next_to_roll()) == ([0, 0], 1)


def test_nobody_has_to_renovate():
    table = Patrimonia().give(0, **TOWER)
    table.arrive("Tower")
    table.play(Move.PASS)
    assert (table.holds(0), table.next_to_roll()) == (TOWER, 1)


def test_a_monument_may_need_several_permits():
    table = Patrimonia().give(0, permits=1, monuments=["Palace"])
    table.arrive("Palace")
    assert table.idle() == [1]
    table.give(0, permits=1).arrive("Palace")
    table.play(Move.RENOVATE, "Palace")
    assert table.holds(0) == {}


def test_a_monument_is_renovated_only_once():
    table = Patrimonia()
    table.renovate(0, "Mill")
    table.arrive("Mill")
    table.arrive("Mill")
    assert (table.each("monuments"), table.next_to_roll()) == ([1, 0], 1)


def test_a_permit_collected_at_the_stopera_pays_for_the_stopera_in_the_same_turn():
    table = Patrimonia(**{"monuments.stopera.permits": 1}).give(0, applications=1, monuments=["Stopera"])
    table.arrive("Stopera")
    assert table.kinds == {Move.COLLECT_PERMIT, Move.PASS}
    table.play(Move.COLLECT_PERMIT)
    table.play(Move.RENOVATE, "Stopera")
    assert (table.holds(0), table.each("monument_points")) == ({}, [10, 0])
