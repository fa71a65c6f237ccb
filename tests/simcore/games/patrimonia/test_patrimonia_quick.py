"""The quick game."""

import pytest

from evenhand.simcore.games.patrimonia.state import Move, count_of
from tests.simcore.games.patrimonia.patrimonia_table import START, Patrimonia
from tests.table import Table

FOUR = ["Tower", "Palace", "Mill", "Hall"]


def visited(*names, **settings):
    """Seat 0's next turn."""
    table = Patrimonia(mode="quick", **settings)
    table.renovate(0, *names, move=Move.VISIT)
    table.turn_of(0)
    return table


def test_each_player_gets_five_monuments_and_a_blocker_and_nothing_else():
    table = Table("patrimonia", mode="quick").start()
    for seat in range(4):
        assert [count_of(table.state, seat, good) for good in range(6)] == [0, 0, 0, 0, 5, 0]
        assert table.state.seat == seat
        table.play(Move.PLACE_BLOCKER, *table.legal(Move.PLACE_BLOCKER)[0])
    assert len(table.state.luck) == 32


def test_the_number_of_cards_dealt_can_be_changed():
    assert len(Patrimonia(mode="quick", quick_monuments=3).holds(1)["monuments"]) == 3


def test_only_the_luck_cards_marked_quick_are_in_the_stack():
    table = Patrimonia(mode="quick")
    assert sorted(table.luck_cards[card] for card in table.state.luck) == ["Gain monuments", "Leak", "Tow", "Wind"]


def test_a_visit_costs_nothing_and_scores_nothing():
    table = visited("Tower")
    assert (table.holds(0), table.each("monuments"), table.each("points")) == ({}, [1, 0], [0, 0])


@pytest.mark.parametrize("section", ["Yellow", "Blue", "Green", "P", "Depot", "Stopera"])
def test_coloured_sections_and_other_peoples_monuments_are_only_steps(section):
    table = Patrimonia(mode="quick").give(1, monuments=["Stopera"])
    table.arrive(section)
    assert (table.holds(0), table.next_to_roll()) == ({}, 1)


def test_a_one_places_a_blocker_and_rolls_again_in_the_quick_game_too():
    table = Patrimonia(mode="quick")
    table.roll(1)
    table.play(Move.NEW_BLOCKER)
    table.play(Move.PLACE_BLOCKER, "Bridge 1")
    assert (table.blocked, table.next_to_roll()) == ({"Bridge 1"}, 0)


@pytest.mark.parametrize(("changes", "seats"), [({}, [0, 1, 0, 1, 2]), ({"skipped_turns": 2}, [0, 1, 0, 1, 0, 1, 2])])
def test_a_five_makes_a_chosen_player_skip_a_turn_and_sails_five(changes, seats):
    table = Patrimonia(3, "quick", **changes)
    table.roll(5)
    assert (table.kinds, table.choices(Move.SKIP_PLAYER)) == ({Move.SKIP_PLAYER}, [1, 2])
    table.play(Move.SKIP_PLAYER, 2)
    assert table.targets(Move.SAIL) == set("abcde")
    assert table.idle(len(seats)) == seats


def test_skips_add_up():
    table = Patrimonia(3, "quick")
    for _ in range(2):
        table.roll(5)
        table.play(Move.SKIP_PLAYER, 2)
        table.play(Move.STAY)
    assert table.idle(5) == [0, 1, 0, 1, 2]


def test_the_first_back_at_the_station_after_five_visits_wins_with_no_last_round():
    table = visited(*FOUR, "Lock").give(0, monuments=["Wharf"])
    assert table.winners == []
    table.arrive(START)
    assert table.winners == [0]


def test_four_visits_are_not_enough():
    table = visited(*FOUR)
    table.arrive(START)
    assert (table.winners, table.next_to_roll()) == ([], 1)


def test_the_station_as_fifth_monument_wins_at_once():
    table = visited(*FOUR)
    table.renovate(0, START, move=Move.VISIT)
    assert table.winners == [0]


def test_the_number_of_visits_can_be_changed():
    table = visited("Mill", quick_visits=1)
    table.arrive(START)
    assert table.winners == [0]
