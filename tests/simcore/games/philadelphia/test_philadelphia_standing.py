"""Cards with several effects, and with effects that last or wait for a trigger."""

import pytest

from evenhand.simcore.games.philadelphia.state import Move
from tests.simcore.games.philadelphia.philadelphia_table import City, card


def saying(text, kind="citizen", **cells):
    """The card called Text."""
    return card("Text", kind, more_effects=text, **cells)


def test_a_cards_effects_happen_in_order_each_with_all_its_choices():
    table = City(saying("search 2; draw 1 if hand = 3; draw 5 if hand < 4", "event", effect="draw", amount=1))
    table.put("Text")
    assert table.sizes("hand") == [1, 0]
    table.play(Move.SEARCH, "Mayor")
    assert (table.sizes("hand"), table.names("discards")) == ([2, 0], [])
    table.play(Move.SEARCH, "Mayor")
    assert (table.sizes("hand"), table.names("discards")) == ([4, 0], ["Text"])


def test_a_discount_counts_at_once_for_its_type_and_its_holder_only():
    table = City(saying("citizen cost -2"))
    table.give("Mayor", "Tower")
    assert table.offered(Move.CITIZEN) == []
    table.put("Text")
    table.play(Move.CITIZEN, "Mayor")
    assert table.state.budget == 1
    table.done()
    table.give("Mayor")
    assert table.offered(Move.CITIZEN) == []
    table.done()
    table.play(Move.LANDMARK, "Tower")
    assert table.state.budget == 1


def test_no_card_costs_less_than_nothing_and_no_budget_is_negative():
    table = City(saying("cost -5; rival income -9"))
    table.put("Text")
    table.put("Mayor")
    assert table.state.budget == 2
    table.done()
    assert table.state.budget == 0


def test_lasting_income_and_draws_add_up_and_end_when_their_card_leaves_the_table():
    table = City(saying("income +3; turn-draw +1"), card("Fever", "event", effect="remove-citizen", amount=1))
    table.put("Text")
    table.put("Text")
    table.done(2)
    assert (table.state.budget, table.sizes("hand")) == (8, [2, 0])
    table.done()
    table.put("Fever")
    table.play(Move.REMOVE_CITIZEN, "Text", 0)
    table.done()
    assert (table.state.budget, table.sizes("hand")) == (5, [3, 0])


@pytest.mark.parametrize(("kind", "open_to"), [("component", "Flood"), ("neighborhood", "Fire")])
def test_protection_keeps_one_type_of_card_from_being_removed(kind, open_to):
    table = City(saying(f"{kind} protection"))
    table.develop("Lane", "House")
    table.put("Text")
    table.done()
    table.put("Fire" if open_to == "Flood" else "Flood")
    assert table.legal(Move.END_TURN)
    table.put(open_to)
    assert not table.legal(Move.END_TURN)


def test_a_turns_triggers_come_before_its_draw_and_its_budget():
    table = City(saying("when turn starts: search 1 if hand = 0; when turn starts: extra-resources 4"), draws=1)
    table.put("Text")
    table.state.player[0].hand.deal(table.state.player[0].discards, 1)
    table.done(2)
    assert (table.state.seat, table.sizes("hand")[0]) == (0, 0)
    table.play(Move.SEARCH, "Mayor")
    assert (table.sizes("hand")[0], table.state.budget) == (2, 6)


def test_the_win_comes_before_the_turns_triggers():
    table = City(saying("when rival turn starts: remove-component 1"))
    table.develop("Lane", "House", "School")
    table.done()
    table.put("Text")
    table.done()
    assert table.winners == [0]


def test_a_rivals_trigger_is_the_rivals_to_carry_out_and_then_the_turn_goes_on():
    table = City(saying("when rival event played: discard 1"), players=3)
    table.put("Text")
    table.done()
    table.give("Mayor", "Idler")
    table.put("Dancer")
    table.put("Parade")
    assert (table.state.seat, table.legal(Move.TARGET)) == (0, [(1, 0, 0)])
    table.play(Move.TARGET, 1)
    table.play(Move.DISCARD, "Mayor")
    assert (table.state.seat, table.state.budget, table.names("discards", 1)) == (1, 1, ["Mayor", "Parade"])


def test_a_card_is_not_set_off_by_its_own_play():
    table = City(saying("when citizen played: draw 1"))
    table.put("Text")
    assert table.sizes("hand") == [0, 0]
    table.put("Text")
    assert table.sizes("hand") == [1, 0]


def test_a_destroyed_neighborhood_sets_off_each_removal():
    watcher = card("Watcher", "citizen", more_effects="when component removed: draw 1; when citizen removed: draw 9")
    table = City(saying("when this removed: extra-resources 5", "component", component="shop"), watcher)
    site = table.develop("Lane", "House", "Text")
    table.put("Watcher")
    table.done()
    table.put("Flood")
    table.play(Move.REMOVE_NEIGHBORHOOD, site)
    assert (table.state.seat, table.sizes("hand")) == (1, [2, 0])
    table.done()
    assert table.state.budget == 7


def test_a_landmarks_lasting_effects_begin_with_the_next_turn_and_end_with_its_replacement():
    table = City(saying("anyone cost -1", "landmark", resources=2))
    table.put("Text")
    table.put("Dancer")
    assert table.state.budget == 1
    table.done()
    table.put("Tower")
    assert table.state.budget == 2
    table.put("Dancer")
    assert table.state.budget == 1


@pytest.mark.parametrize(("reading", "before"), [("at_once", 2), ("next_turn", 0)])
def test_by_one_reading_a_landmarks_action_waits_for_the_next_turn(reading, before):
    table = City(saying("draw 2", "landmark", resources=2), landmark_action=reading)
    table.put("Text")
    assert table.sizes("hand") == [before, 0]
    table.done()
    assert (table.state.seat, table.sizes("hand")) == (1, [2, 0])
    table.done(2)
    assert table.sizes("hand") == [2, 0]
