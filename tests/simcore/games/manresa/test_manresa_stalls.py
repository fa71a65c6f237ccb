"""A limited supply: a game is stalled only if no play could ever end it."""

import pytest

from evenhand.simcore.games.manresa.components import STONE, Privilege
from evenhand.simcore.games.manresa.state import Move
from evenhand.simcore.kit.state import PLAYING, STALLED
from tests.simcore.games.manresa.manresa_table import (
    FREE,
    SALT_1,
    SALT_2,
    STONE_1,
    WATER_1,
    WATER_2,
    Manresa,
    options_of,
    priced,
)
from tests.table import simulated

AWAY_FROM_STONE = (SALT_2, WATER_2, WATER_1, SALT_1)


def holding_stone(first, second, classes=("clerks", "army"), costs=None, **settings):
    """After a round that leaves these hands of the 12 stones. A stage takes 7 unless `costs` differ."""
    table = Manresa(*classes, costs=costs or priced((7, 0, 0, 0)), supply=12, **settings)
    table.give(0, (first, 0, 0, 0))
    table.give(1, (second, 0, 0, 0))
    table.round(*AWAY_FROM_STONE)
    return table


@pytest.mark.parametrize("mode", ["family", "complete"])
def test_a_game_stalls_without_a_winner_when_hands_have_swallowed_a_pile(mode):
    table = holding_stone(6, 6, mode=mode)
    assert (table.state.ending, table.winners) == (STALLED, [])


def test_a_game_stalls_when_what_is_left_in_the_pile_is_too_little_for_anyone():
    assert holding_stone(5, 5, costs=priced((8, 0, 0, 0))).state.ending == STALLED


def test_one_last_card_that_would_pay_for_a_stage_keeps_the_game_going():
    table = holding_stone(5, 6)
    assert table.state.ending == PLAYING
    table.round(STONE_1, SALT_2, SALT_1, WATER_1)
    assert table.built == [0, 1]


def test_the_game_stalls_once_the_wrong_player_takes_that_card():
    table = holding_stone(5, 6)
    table.round(SALT_2, STONE_1, SALT_1, WATER_1)
    assert table.state.ending == STALLED


def test_an_empty_pile_is_no_stall_while_a_player_can_build_without_it():
    costs = priced((7, 0, 0, 0)) | priced((0, 0, 0, 1), classes=["army"])
    assert holding_stone(6, 6, costs=costs).state.ending == PLAYING


def test_an_empty_pile_is_no_stall_while_a_hand_waits_for_next_rounds_stage():
    table = holding_stone(6, 6, costs=priced(FREE, (6, 0, 0, 0)))
    assert (table.state.pile[STONE], table.state.ending) == (0, PLAYING)


def test_a_player_who_cannot_finish_can_still_free_the_cards_for_one_who_can():
    costs = priced((7, 0, 0, 0)) | priced((6, 0, 0, 1), (13, 0, 0, 0), banner=FREE, classes=["army"])
    assert holding_stone(6, 6, costs=costs).state.ending == PLAYING


def test_early_purchase_can_unlock_an_empty_pile():
    table = holding_stone(6, 6, classes=("bourgeois", "army"))
    table.send(*AWAY_FROM_STONE)
    table.use(Privilege.EARLY_PURCHASE, SALT_1)
    table.play(Move.PAY, STONE)
    assert table.built == [0, 1]


def test_the_bourgeois_cannot_unlock_it_in_the_family_version():
    assert holding_stone(6, 6, classes=("bourgeois", "army"), mode="family").state.ending == STALLED


@pytest.mark.parametrize(
    ("mode", "banner", "ending"), [("complete", 13, STALLED), ("complete", 12, PLAYING), ("family", 13, PLAYING)]
)
def test_a_game_stalls_at_once_if_everyone_needs_more_cards_at_a_time_than_exist(mode, banner, ending):
    costs = priced((1, 0, 0, 0), banner=(0, 0, 0, banner))
    assert holding_stone(0, 0, ("bourgeois", "army"), costs, mode=mode).state.ending == ending


@pytest.mark.parametrize(("supply", "stalled", "capped"), [(12, 100, 0), ("unlimited", 0, 100)])
def test_a_run_counts_stalled_games_apart_from_those_that_are_only_long(supply, stalled, capped):
    result = simulated(options_of(priced((13, 13, 13, 13)) | {"supply": supply}, max_rounds=3), 100)
    assert (result.finished, result.stalled, result.capped) == (0, stalled, capped)
