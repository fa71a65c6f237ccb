"""Set-up, and preparation of a round."""

import itertools

import pytest

from evenhand.simcore.errors import BadInput
from evenhand.simcore.games.manresa.components import CLASSES
from tests.simcore.games.manresa.manresa_table import (
    Manresa,
    family,
)
from tests.table import Table, fix, match_of


def test_a_game_has_four_players_and_privileges_by_default():
    setup = match_of("manresa").setup
    assert (setup.players, setup.mode) == (4, "complete")


@pytest.mark.parametrize("players", [1, 5])
def test_two_to_four_can_play(players):
    with pytest.raises(BadInput, match="2, 3 or 4 players"):
        match_of("manresa", players=players)


def test_every_deal_of_different_classes_is_equally_likely():
    deals = []
    for draws in itertools.product(range(1, 5), range(1, 4), range(1, 3)):
        table = Table("manresa", players=3)
        fix(table.state.class_cards, *draws)
        deals.append(tuple(table.start().state.faction)[:3])
    assert sorted(deals) == list(itertools.permutations(range(4), 3))


def test_players_start_with_no_cards_and_nothing_built():
    table = Manresa(*CLASSES)
    assert table.hands == [(0, 0, 0, 0)] * 4
    assert table.built == [0] * 4


def test_starting_cards_come_out_of_the_piles():
    table = family(3, starting_cards=2, supply=12)
    assert table.hands == [(2, 2, 2, 2)] * 3
    assert list(table.state.pile) == [6] * 4


def test_the_piles_must_cover_the_starting_cards():
    assert list(family(4, starting_cards=3, supply=12).state.pile) == [0] * 4
    with pytest.raises(BadInput, match="supply=11 is too small"):
        family(4, starting_cards=3, supply=11)


@pytest.mark.parametrize(
    ("settings", "seats"),
    [
        ({}, [0, 1, 2, 2, 1, 0]),
        ({"placement_order": "pairs"}, [0, 0, 1, 1, 2, 2]),
        ({"placement_order": "alternate"}, [0, 1, 2, 0, 1, 2]),
        ({"workers": 1}, [0, 1, 2]),
    ],
)
def test_workers_go_out_in_the_order_of_the_turn_board(settings, seats):
    table = family(3, **settings)
    assert table.round(*range(len(seats))) == seats
    assert table.state.round == 2


@pytest.mark.parametrize(
    ("order", "seats"),
    [("snake", [0, 1, 1, 0, 0, 1]), ("pairs", [0, 0, 0, 1, 1, 1]), ("alternate", [0, 1, 0, 1, 0, 1])],
)
def test_a_third_worker_continues_the_pattern(order, seats):
    assert family(workers=3, placement_order=order).round(*range(6)) == seats


def test_the_first_player_card_moves_one_seat_clockwise_each_round():
    table = family(3)
    assert [table.round(*range(6))[:3] for _ in range(4)] == [[0, 1, 2], [1, 2, 0], [2, 0, 1], [0, 1, 2]]
