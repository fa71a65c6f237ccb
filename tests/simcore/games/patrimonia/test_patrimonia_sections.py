"""The sections of the board, permits and the Depot."""

import pytest

from evenhand.simcore.games.patrimonia.components import MODES, Good
from evenhand.simcore.games.patrimonia.state import DEPOT, STACKS, Move
from tests.simcore.games.patrimonia.patrimonia_table import MONUMENTS, Patrimonia, on_top


@pytest.mark.parametrize(
    ("section", "move", "good"),
    [("Yellow", Move.TAKE_FOUNDATIONS, Good.FOUNDATIONS), ("Blue", Move.TAKE_MATERIALS, Good.MATERIALS)],
)
def test_yellow_gives_the_top_foundation_card_and_blue_the_top_material_card(section, move, good):
    table = Patrimonia()
    on_top(table.stack(good), 3, 1)
    table.arrive(section)
    assert table.kinds == {move, Move.PASS}
    table.play(move)
    assert (table.holds(0), table.next_to_roll()) == ({good.name.lower(): [3]}, 1)


def test_sections_that_a_boat_only_passes_give_nothing():
    table = Patrimonia().give(DEPOT, permits=1)
    table.put(0, "k")
    table.roll(6)
    table.play(Move.SAIL, "Police")
    assert (table.holds(0), table.next_to_roll()) == ({}, 1)


@pytest.mark.parametrize("mode", MODES)
def test_m_gives_the_top_monument_card_however_many_one_has(mode):
    table = Patrimonia(mode=mode).give(0, monuments=list(MONUMENTS)[2:])
    on_top(table.state.monument_stack, table.monuments.index("Tower"))
    table.arrive("M")
    table.play(Move.TAKE_MONUMENT)
    assert set(table.holds(0)["monuments"]) == set(MONUMENTS) - {"Palace"}
    assert table.next_to_roll() == 1


@pytest.mark.parametrize(
    ("section", "hoard"),
    [
        ("Yellow", {"foundations": [1, 2, 3, 4] * 5}),
        ("Blue", {"materials": [1, 2, 3, 4] * 5}),
        ("Green", {"applications": 8}),
    ],
)
def test_a_stack_that_has_gone_to_the_depot_gives_nothing(section, hoard):
    table = Patrimonia().give(DEPOT, **hoard)
    table.arrive(section)
    assert (table.holds(0), table.next_to_roll(), table.each("empty_stacks")) == ({}, 1, [1, 0])


def test_m_gives_nothing_once_every_monument_card_is_taken():
    table = Patrimonia().give(1, monuments=MONUMENTS)
    table.arrive("M")
    assert (table.holds(0), table.next_to_roll()) == ({}, 1)


def test_white_and_green_gives_an_application_that_becomes_a_permit_at_the_stopera_however_late():
    table = Patrimonia()
    table.arrive("Green")
    table.play(Move.APPLY_FOR_PERMIT)
    table.idle(5)
    assert table.holds(0) == {"applications": 1}
    table.arrive("Stopera")
    table.play(Move.COLLECT_PERMIT)
    assert table.holds(0) == {"permits": 1}
    assert list(table.state.papers[STACKS]) == [11, 8]


def test_under_the_other_reading_an_application_becomes_a_permit_next_turn_wherever_the_boat_is():
    table = Patrimonia(permit_trip="next_turn")
    table.arrive("Green")
    table.play(Move.APPLY_FOR_PERMIT)
    assert table.holds(0) == {"applications": 1}
    table.idle()
    assert (table.holds(0), table.place(0)) == ({"permits": 1}, "Green")


def test_the_stopera_gives_no_permit_without_an_application():
    table = Patrimonia()
    table.arrive("Stopera")
    assert (table.holds(0), table.next_to_roll()) == ({}, 1)


@pytest.mark.parametrize("trip", ["sail", "next_turn"])
def test_an_application_waits_while_others_hoard_all_twelve_permits(trip):
    table = Patrimonia(permit_trip=trip).give(0, permits=12).give(1, applications=1)
    table.idle()
    table.arrive("Stopera")
    assert (table.holds(1), table.next_to_roll()) == ({"applications": 1}, 0)


@pytest.mark.parametrize(("changes", "most"), [({}, 1), ({"applications_held": 2}, 2)])
def test_a_player_holds_one_application_at_a_time(changes, most):
    table = Patrimonia(**changes).give(0, applications=most - 1, permits=3).give(1, applications=most)
    table.arrive("Green")
    table.play(Move.APPLY_FOR_PERMIT)
    table.arrive("Green")
    assert (table.holds(1), table.next_to_roll()) == ({"applications": most}, 0)


def test_whoever_sails_to_the_depot_takes_all_that_is_in_it():
    prize = {"foundations": [1, 4], "materials": [2], "permits": 2, "applications": 1}
    table = Patrimonia().give(DEPOT, **prize)
    table.arrive("Depot")
    table.play(Move.EMPTY_DEPOT)
    assert (table.holds(0), table.holds(DEPOT)) == (prize, {})


@pytest.mark.parametrize(("held", "left"), [(0, 2), (1, 3)])
def test_applications_beyond_one_stay_in_the_depot(held, left):
    table = Patrimonia().give(DEPOT, applications=3, permits=1).give(0, applications=held)
    table.arrive("Depot")
    table.play(Move.EMPTY_DEPOT)
    assert (table.holds(0), table.holds(DEPOT)) == ({"applications": 1, "permits": 1}, {"applications": left})
