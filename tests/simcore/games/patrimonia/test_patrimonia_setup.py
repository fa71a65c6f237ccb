"""Preparing the game."""

import pytest

from evenhand.simcore.errors import BadInput
from evenhand.simcore.games.patrimonia.components import Good, Profession
from evenhand.simcore.games.patrimonia.state import STACKS, Move, count_of
from tests.simcore.games.patrimonia.patrimonia_table import BRIDGES, MONUMENTS, START, Patrimonia
from tests.table import Table, match_of


def test_a_game_has_four_players_and_the_standard_rules_by_default():
    setup = match_of("patrimonia").setup
    assert (setup.players, setup.mode) == (4, "standard")


@pytest.mark.parametrize("players", [1, 7])
def test_two_to_six_can_play(players):
    with pytest.raises(BadInput, match="2, 3, 4, 5 or 6 players"):
        match_of("patrimonia", players=players)


def test_each_player_starts_at_the_station_with_two_monuments_and_a_permit_out_of_the_box():
    table = Table("patrimonia").start()
    for seat in range(4):
        assert [count_of(table.state, seat, good) for good in range(6)] == [0, 0, 1, 0, 2, 0]
        assert table.rules.tables["board"][table.state.player[seat].place]["name"] == START
    assert [count_of(table.state, STACKS, good) for good in range(5)] == [20, 20, 12 - 4, 8, 50 - 8]
    assert (len(table.state.luck), sorted(table.state.professions)) == (40, list(Profession))


def test_every_stack_is_shuffled():
    def stacks(seed):
        state = Table("patrimonia", seed=seed).start().state
        return state.cards[0][STACKS], state.cards[1][STACKS], state.monument_stack, state.professions, state.luck

    for orders in zip(*map(stacks, range(3))):
        assert len(set(map(tuple, orders))) > 1


def test_each_player_places_one_blocker_before_the_first_seat_begins():
    table = Table("patrimonia", players=3).start()
    seats = []
    while bridges := table.legal(Move.PLACE_BLOCKER):
        seats.append(table.state.seat)
        table.play(Move.PLACE_BLOCKER, *bridges[0])
    assert (seats, len(table.state.blockers), table.state.turn) == ([0, 1, 2], 3, 0)


def test_opening_blockers_go_round_the_table_each_on_a_free_bridge():
    table = Patrimonia(starting_blockers=2)
    for placed, seat in enumerate([0, 1, 0, 1]):
        assert (table.state.seat, table.kinds) == (seat, {Move.PLACE_BLOCKER})
        assert table.targets(Move.PLACE_BLOCKER) == set(BRIDGES[placed:])
        table.play(Move.PLACE_BLOCKER, BRIDGES[placed])
    assert table.next_to_roll() == 0


def test_the_deal_and_the_papers_in_the_box_can_be_changed():
    state = Patrimonia(starting_monuments=3, starting_permits=2, permits=5, applications=3).state
    goods = (Good.MONUMENT, Good.PERMIT, Good.APPLICATION)
    assert [count_of(state, 1, good) for good in goods] == [3, 2, 0]
    assert [count_of(state, STACKS, good) for good in goods] == [len(MONUMENTS) - 6, 1, 3]


@pytest.mark.parametrize(
    ("mode", "name", "most"),
    [
        ("standard", "starting_monuments", 3),
        ("standard", "starting_permits", 4),
        ("standard", "starting_blockers", 4),
        ("quick", "quick_monuments", 3),
    ],
)
def test_the_box_must_cover_the_deal(mode, name, most):
    Patrimonia(3, mode, **{name: most})
    with pytest.raises(BadInput, match=f"{name}={most + 1} for 3 players"):
        Patrimonia(3, mode, **{name: most + 1})


def test_turns_go_clockwise_from_the_first_seat():
    table = Patrimonia(3)
    assert (table.idle(7), table.state.round) == ([0, 1, 2, 0, 1, 2, 0], 3)


def test_boats_can_start_on_any_section():
    table = Patrimonia(starting_place="Depot")
    assert [table.place(seat) for seat in range(2)] == ["Depot", "Depot"]


def test_the_quick_game_ends_at_the_station_wherever_boats_start():
    table = Patrimonia(mode="quick", starting_place="Mill", quick_visits=1)
    table.renovate(0, "Mill", move=Move.VISIT)
    table.turn_of(0)
    assert table.winners == []
    table.arrive(START)
    assert table.winners == [0]
