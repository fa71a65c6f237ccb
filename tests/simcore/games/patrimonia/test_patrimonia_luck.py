"""The luck cards and the police station."""

import pytest

from evenhand.simcore.games.patrimonia.components import MODES, Good
from evenhand.simcore.games.patrimonia.state import DEPOT, Move
from tests.simcore.games.patrimonia.patrimonia_table import Patrimonia, on_top


def test_a_three_draws_the_top_luck_card_and_puts_it_under_the_stack():
    table = Patrimonia()
    on_top(table.state.luck, table.luck_cards.index("Wind"))
    *rest, top = table.state.luck
    table.roll(3)
    assert list(table.state.luck) == [top, *rest]


def test_extra_steps_add_to_the_three():
    table = Patrimonia()
    table.draw_luck("Wind")
    assert table.targets(Move.SAIL) == set("abcde")


@pytest.mark.parametrize(
    ("card", "gained"),
    [
        ("Gain foundations", {"foundations": [1, 4]}),
        ("Gain materials", {"materials": [2, 3]}),
        ("Gain permit", {"permits": 2}),
        ("Gain application", {"applications": 1}),
        ("Gain monuments", {"monuments": ["Hall", "Mill"]}),
    ],
)
def test_a_gain_comes_off_the_stack_and_then_the_boat_sails_three(card, gained):
    table = Patrimonia()
    on_top(table.stack(Good.FOUNDATIONS), 4, 1)
    on_top(table.stack(Good.MATERIALS), 2, 3)
    on_top(table.state.monument_stack, *map(table.monuments.index, ["Hall", "Mill"]))
    table.draw_luck(card)
    assert (table.holds(0), table.targets(Move.SAIL)) == (gained, set("abc"))


def test_a_gain_is_no_more_than_the_stack_has():
    table = Patrimonia().give(1, permits=11)
    table.draw_luck("Gain permit")
    assert table.holds(0) == {"permits": 1}


@pytest.mark.parametrize("good", ["foundations", "materials"])
def test_the_player_picks_which_cards_go_to_the_depot_and_then_sails(good):
    table = Patrimonia().give(0, **{good: [1, 2, 4]})
    table.draw_luck(f"Lose {good}")
    assert (table.kinds, table.choices(Move.HAND_OVER)) == ({Move.HAND_OVER}, [1, 2, 4])
    table.play(Move.HAND_OVER, 4)
    table.play(Move.HAND_OVER, 1)
    assert (table.holds(0), table.holds(DEPOT)) == ({good: [2]}, {good: [1, 4]})
    assert table.targets(Move.SAIL) == set("abc")


@pytest.mark.parametrize(("lost", "kept"), [("permit", "application"), ("application", "permit")])
def test_papers_that_are_handed_over_go_to_the_depot(lost, kept):
    table = Patrimonia().give(0, permits=1, applications=1)
    table.draw_luck(f"Lose {lost}")
    assert (table.holds(0), table.holds(DEPOT)) == ({f"{kept}s": 1}, {f"{lost}s": 1})


@pytest.mark.parametrize("good", ["foundations", "materials", "permit", "application"])
def test_a_player_who_cannot_comply_goes_to_the_police_station_which_only_relocates(good):
    table = Patrimonia().give(0, foundations=[4])
    table.draw_luck(f"Lose {good}")
    assert (table.place(0), table.holds(0), table.next_to_roll()) == ("Police", {"foundations": [4]}, 1)
    table.idle()
    table.roll(2)
    assert (table.state.turn, table.targets(Move.SAIL)) == (0, {"P", "Depot", "Green", "Tower"})


@pytest.mark.parametrize("mode", MODES)
def test_relocation_frees_a_trapped_boat_and_cancels_its_move(mode):
    table = Patrimonia(mode=mode)
    table.put(0, "i")
    table.block("Bridge 1", "Bridge 2")
    table.draw_luck("Tow")
    assert (table.place(0), table.holds(0), table.next_to_roll()) == ("Yellow", {}, 1)


def test_a_player_who_must_miss_turns_still_sails_in_this_one():
    table = Patrimonia()
    table.draw_luck("Leak")
    table.play(Move.SAIL, "c")
    assert table.idle(5) == [1, 1, 1, 0, 1]
