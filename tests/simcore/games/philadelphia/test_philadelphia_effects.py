"""The actions of cards."""

import pytest

from evenhand.simcore.games.philadelphia.state import Move
from tests.simcore.games.philadelphia.philadelphia_table import City, action


@pytest.mark.parametrize(
    ("kind", "cells"),
    [
        ("landmark", {}),
        ("neighborhood", {"needs": "house"}),
        ("component", {"component": "shop"}),
        ("citizen", {}),
        ("event", {}),
    ],
)
def test_any_type_of_card_acts_as_it_is_played_and_never_again(kind, cells):
    table = City(action("draw", 3, kind, **cells))
    site = table.develop("Lane")
    table.done(2)
    top = sorted(list(table.state.player[0].deck)[-4:])
    table.put("Action", *[site] * (kind == "component"))
    assert table.sizes("hand") == [3, 0] and set(table.state.player[0].hand) <= set(top)
    table.done(4)
    assert table.sizes("hand") == [3, 0]


def test_an_event_cannot_draw_itself_out_of_the_reshuffled_discards():
    table = City(action("draw", 2, copies=1))
    table.give("Action")
    table.give("Mayor", pile="discards")
    table.give(*table.names("deck"))
    table.play(Move.EVENT, "Action")
    assert (table.names("deck"), table.names("discards"), table.names("hand").count("Mayor")) == ([], ["Action"], 4)


def test_extra_resources_add_up_and_come_on_the_next_turn_only():
    table = City(action("extra-resources", 4))
    table.put("Action")
    table.put("Action")
    for budget in (2, 2, 2 + 8, 2, 2):
        assert table.state.budget == budget
        table.done()


def test_a_search_takes_any_cards_from_the_draw_pile_and_then_shuffles_it():
    table = City(action("search", 2))
    table.put("Action")
    assert table.offered(Move.SEARCH) == sorted(set(table.names("deck"))) and not table.legal(Move.END_TURN)
    rest = list(table.state.player[0].deck)
    for name in ("Mayor", "Bell"):
        table.play(Move.SEARCH, name)
        rest.remove(table.ids[name])
    assert (table.names("hand"), table.legal(Move.SEARCH)) == (["Bell", "Mayor"], [])
    assert list(table.state.player[0].deck) != rest


def test_a_search_of_an_empty_draw_pile_reshuffles_the_discards_first():
    table = City(action("search"))
    table.give("Mayor", "Bell", pile="discards")
    table.give(*table.names("deck"))
    table.play(Move.EVENT, "Action")
    assert table.offered(Move.SEARCH) == ["Bell", "Mayor"]


def test_recovering_takes_from_ones_own_discards_which_the_event_reaches_only_afterwards():
    table = City(action("recover", 3))
    table.give("Mayor", "Bell", pile="discards")
    table.give("Tower", seat=1, pile="discards")
    table.put("Action")
    assert table.offered(Move.RECOVER) == ["Bell", "Mayor"]
    table.play(Move.RECOVER, "Mayor")
    table.play(Move.RECOVER, "Bell")
    assert (table.names("hand"), table.names("discards")) == (["Bell", "Mayor"], ["Action"])


def test_the_player_picks_a_rival_who_holds_cards_and_the_rival_picks_the_discards():
    table = City(action("discard", 2), players=4)
    for seat in (0, 1, 3):
        table.give("Bell", "Mayor", "Lane", seat=seat)
    table.put("Action")
    assert table.legal(Move.TARGET) == [(1, 0, 0), (3, 0, 0)]
    table.play(Move.TARGET, 3)
    assert (table.state.seat, table.offered(Move.DISCARD)) == (3, ["Bell", "Lane", "Mayor"])
    table.play(Move.DISCARD, "Mayor")
    table.play(Move.DISCARD, "Bell")
    assert (table.state.seat, table.names("discards", 3), table.names("discards")) == (0, ["Bell", "Mayor"], ["Action"])
    table.done()
    assert table.state.seat == 1


def test_a_rival_with_too_few_cards_discards_them_all_and_nobody_else_makes_up_for_it():
    table = City(action("discard", 2), players=3)
    table.give("Bell", seat=1)
    table.give("Bell", seat=2)
    table.put("Action")
    table.play(Move.TARGET, 1)
    table.play(Move.DISCARD, "Bell")
    assert (table.state.seat, table.sizes("hand"), table.legal(Move.TARGET)) == (0, [0, 0, 1], [])


def test_removed_components_are_a_rivals_and_go_to_their_discards_with_their_income():
    table = City(action("remove-component", 2))
    first, second = table.develop("Lane", "Shop", "Shop"), table.develop("Lane", "Shop", "House")
    table.done()
    table.develop("Lane", "School")
    table.put("Action")
    assert table.offered(Move.REMOVE_COMPONENT) == ["House", "Shop", "Shop"]
    table.play(Move.REMOVE_COMPONENT, "Shop", second, 0)
    table.play(Move.REMOVE_COMPONENT, "House", second, 0)
    assert (table.names("discards"), list(table.state.player[0].built_on)) == (["House", "Shop"], [first, first])
    table.done()
    assert (table.state.budget, table.each("completions_broken")) == (2 + 4, [0, 0])


def test_a_removed_citizen_is_a_rivals_and_goes_to_their_discards_with_its_income():
    table = City(action("remove-citizen"))
    table.put("Dancer")
    table.put("Idler")
    table.done()
    table.put("Dancer")
    table.put("Action")
    assert table.offered(Move.REMOVE_CITIZEN) == ["Dancer", "Idler"]
    table.play(Move.REMOVE_CITIZEN, "Dancer", 0)
    table.done()
    assert (table.names("citizens"), table.names("discards"), table.state.budget) == (["Idler"], ["Dancer"], 2)


def test_a_destroyed_neighborhood_takes_its_own_components_with_it_and_does_not_win():
    table = City()
    doomed = table.develop("Square", "House", "House", "School", "School", "Shop")
    spared = table.develop("Lane", "House")
    table.done()
    table.develop("Lane")
    table.put("Flood")
    assert table.sites(Move.REMOVE_NEIGHBORHOOD) == {doomed, spared}
    table.play(Move.REMOVE_NEIGHBORHOOD, doomed)
    table.done()
    assert table.names("discards") == ["House", "House", "School", "School", "Shop", "Square"]
    assert (table.names("components"), table.state.budget, table.each("completions_broken")) == (["House"], 2, [1, 0])
    table.develop("Lane")
    table.done(2)
    assert not table.state.is_over()


def test_the_components_of_a_destroyed_neighborhood_go_back_to_whoever_built_them():
    table = City(build_on="any")
    site = table.develop("Lane", "House")
    table.done()
    table.put("Shop", site)
    table.put("Flood")
    table.play(Move.REMOVE_NEIGHBORHOOD, site)
    assert [table.names("discards", seat) for seat in (0, 1)] == [["House", "Lane"], ["Flood", "Shop"]]


@pytest.mark.parametrize("rounds", [1, 2])
@pytest.mark.parametrize(("attack", "kind"), [("Fire", Move.REMOVE_COMPONENT), ("Flood", Move.REMOVE_NEIGHBORHOOD)])
def test_protection_covers_one_own_neighborhood_and_its_components_for_so_many_rounds(rounds, attack, kind):
    table = City(action("protect", rounds), players=3)
    table.done(2)
    table.develop("Lane")
    table.done()
    safe, exposed = table.develop("Lane", "House"), table.develop("Lane", "House")
    table.put("Action")
    assert table.sites(Move.PROTECT) == {safe, exposed}
    table.play(Move.PROTECT, safe)
    table.done(2)
    for targets in [{exposed}] * rounds + [{safe, exposed}]:
        trial = table.copy()
        trial.put(attack)
        assert trial.sites(kind) == targets
        table.done(3)


def test_a_protected_neighborhood_wins_through_an_attack():
    table = City(action("protect"))
    site = table.develop("Lane", "House", "School")
    table.put("Action")
    table.play(Move.PROTECT, site)
    table.done()
    table.put("Fire")
    table.put("Flood")
    table.done()
    assert table.winners == [0]


@pytest.mark.parametrize(
    "effect", ["recover", "discard", "remove-component", "remove-citizen", "remove-neighborhood", "protect"]
)
def test_an_action_with_nothing_to_act_on_is_paid_for_and_does_nothing(effect):
    table = City(action(effect, cost=2))
    table.put("Action")
    assert (list(table.moves), table.names("discards"), table.state.budget) == ([Move.END_TURN], ["Action"], 0)
