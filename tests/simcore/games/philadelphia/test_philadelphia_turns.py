"""Setting up, the steps of a turn, building and winning."""

import pytest

from evenhand.simcore.games.philadelphia.state import Move
from tests.simcore.games.philadelphia.philadelphia_table import DECK, Box, City, action, card


@pytest.mark.parametrize("players", [2, 3, 4])
def test_everyone_is_dealt_seven_and_draws_one_as_each_turn_starts_clockwise(players):
    table = Box(DECK, players).start()
    for seat in range(players):
        assert (table.state.round, table.state.seat) == (1, seat)
        assert table.sizes("hand") == [8] * (seat + 1) + [7] * (players - seat - 1)
        table.done()
    assert (table.state.round, table.state.seat, table.sizes("hand")[0]) == (2, 0, 9)


def test_the_size_of_the_deal_and_of_the_draw_are_settings():
    assert City(hand_size=4, draws=3).sizes("hand") == [7, 4]


def test_by_a_house_rule_only_the_very_first_draw_is_skipped():
    table = Box(DECK, first_player_draws="off").start()
    assert table.sizes("hand") == [7, 7]
    table.done(2)
    assert table.sizes("hand") == [8, 8]


def test_the_first_players_charter_starts_in_the_center_and_the_others_are_out_of_the_game():
    table = City(players=3)
    assert (table.state.landmark, table.state.landmark_owner) == (table.ids["Charter"], 0)
    assert not any("Charter" in table.names("deck", seat) for seat in range(3))


def test_the_charters_action_waits_until_it_is_played_from_a_hand():
    table = Box([DECK[0] | {"effect": "draw", "amount": 2}, *DECK[1:]], hand_size=0, draws=0).start()
    assert table.sizes("hand") == [0, 0]
    table.put("Bell")
    table.done(2)
    table.state.player[0].discards.deal(table.state.player[0].deck, 1)
    table.put("Charter")
    assert table.sizes("hand") == [2, 0]


def test_the_discards_are_shuffled_into_a_new_draw_pile_only_when_a_card_is_needed():
    table = City(draws=1)
    player = table.state.player[1]
    player.deck.deal(player.discards, len(player.deck) - 1)
    discards = list(player.discards)
    table.done()
    assert (list(player.deck), list(player.discards)) == ([], discards)
    table.done(2)
    assert (len(player.hand), len(player.deck), len(player.discards)) == (2, len(discards) - 1, 0)
    assert list(player.deck) not in (discards[:-1], discards[:0:-1])


def test_with_both_piles_empty_nothing_is_drawn_and_play_goes_on():
    table = Box([card("Lane", "neighborhood", 2, needs="house"), card("House", "component", 1, component="house")])
    table.start().done(3)
    assert (table.sizes("hand"), table.state.seat) == ([3, 3], 1)


def test_a_card_can_be_played_only_while_the_budget_covers_its_cost():
    table = City()
    table.give("Dancer", "Dancer", "Dancer", "Mayor")
    for left in (1, 0):
        assert table.offered(Move.CITIZEN) == ["Dancer"]
        table.play(Move.CITIZEN, "Dancer")
        assert table.state.budget == left
    assert table.offered(Move.CITIZEN) == []


def test_neighborhoods_components_and_citizens_pay_their_owner_on_every_later_turn():
    table = City()
    table.develop("Square", "Shop")
    table.put("Dancer")
    assert table.state.budget == 2 - 1
    for budget in (2, 2 + 1 + 2 + 4) * 2:
        table.done()
        assert table.state.budget == budget
    assert table.each("income") == [7, 0]


def test_what_is_not_spent_expires():
    table = City()
    table.put("Dancer")
    table.done(2)
    assert table.state.budget == 2 + 4
    table.done()
    assert table.each("resources_wasted") == [1 + 6, 2]


def test_a_new_landmark_pays_everyone_from_the_next_players_turn():
    table = City(players=3)
    table.put("Tower")
    assert table.state.budget == 2 - 1
    for _ in range(3):
        table.done()
        assert table.state.budget == 3


def test_a_replaced_landmark_goes_to_the_discards_of_whoever_played_it():
    table = City()
    table.done()
    table.put("Bell")
    assert [table.names("discards", seat) for seat in (0, 1)] == [["Charter"], []]
    table.done()
    table.put("Tower")
    assert [table.names("discards", seat) for seat in (0, 1)] == [["Charter"], ["Bell"]]


@pytest.mark.parametrize(
    ("settings", "count"), [({}, 1), ({"landmarks_per_turn": 0}, 0), ({"landmarks_per_turn": 2}, 2)]
)
def test_the_landmark_is_replaced_once_a_turn_unless_a_setting_says_otherwise(settings, count):
    table = City(**settings)
    table.give(*["Bell"] * 4)
    for _ in range(count):
        table.play(Move.LANDMARK, "Bell")
    assert table.offered(Move.LANDMARK) == []
    table.done(2)
    assert table.offered(Move.LANDMARK) == ["Bell"] * bool(count)


@pytest.mark.parametrize(
    ("played", "still_open"),
    [
        ("Bell", "NEIGHBORHOOD COMPONENT CITIZEN EVENT"),
        ("Lane", "NEIGHBORHOOD COMPONENT CITIZEN EVENT"),
        ("House", "NEIGHBORHOOD COMPONENT CITIZEN EVENT"),
        ("Idler", "CITIZEN EVENT"),
        ("Parade", "CITIZEN EVENT"),
    ],
)
def test_playing_a_card_closes_the_exchange_and_every_earlier_step(played, still_open):
    table = City()
    site = table.develop("Square")
    table.done(2)
    table.give("Bell", "Lane", "House", "Idler", "Parade")
    assert len([kind for kind in Move if table.legal(kind)]) == 7
    table.put(played, *[site] * (played == "House"))
    assert [kind.name for kind in Move if table.legal(kind)] == [*still_open.split(), "END_TURN"]


def test_a_citizen_stays_on_the_table_and_an_event_is_discarded():
    table = City()
    table.put("Idler")
    table.put("Parade")
    assert [table.names(pile) for pile in ("citizens", "discards", "hand")] == [["Idler"], ["Parade"], []]
    assert table.each("cards_played") == [2, 0]


@pytest.mark.parametrize(
    ("settings", "held", "drawn"),
    [({}, 8, 4), ({}, 7, 4), ({}, 1, 1), ({"exchange_rate": 3}, 7, 3), ({"exchange_rate": 1}, 5, 5)],
)
def test_an_exchange_gives_half_the_hand_rounded_up_and_ends_the_turn(settings, held, drawn):
    table = City(hand_size=held - 1, draws=1, **settings)
    old = table.names("hand")
    table.play(Move.EXCHANGE_HAND)
    assert (table.names("discards"), table.sizes("hand")[0], table.state.seat) == (old, drawn, 1)
    assert (table.each("hand_exchanges"), table.each("resources_wasted")) == ([1, 0], [2, 0])


def test_an_empty_hand_cannot_be_exchanged():
    assert list(City().moves) == [Move.END_TURN]


def test_a_component_needs_a_neighborhood_of_ones_own_and_its_player_picks_which():
    table = City()
    table.develop("Lane")
    table.done()
    table.give("House")
    assert table.legal(Move.COMPONENT) == []
    own = {table.develop("Lane"), table.develop("Lane")}
    assert table.sites(Move.COMPONENT) == own and len(own) == 2


def test_by_another_reading_a_component_may_go_on_a_rivals_neighborhood_and_pays_its_builder():
    table = City(build_on="any")
    theirs = table.develop("Lane")
    table.done()
    own = table.develop("Lane")
    table.give("Shop")
    assert table.sites(Move.COMPONENT) == {own, theirs}
    table.play(Move.COMPONENT, "Shop", theirs)
    assert table.each("income") == [0, 2]


def test_a_neighborhood_that_a_rival_completes_must_still_last_a_whole_round():
    table = City(build_on="any")
    site = table.develop("Lane", "House")
    table.done()
    table.put("School", site)
    table.done(2)
    assert not table.state.is_over()
    table.done()
    assert (table.winners, table.each("completions")) == ([0], [1, 0])


def test_unneeded_and_surplus_components_may_be_built_but_complete_nothing():
    table = City()
    table.develop("Square", "Shop", "House", "House", "House", "School")
    table.develop("Lane", "School")
    table.done(4)
    assert (table.state.is_over(), table.each("completions")) == (False, [0, 0])
    assert [table.game.progress(table.state, table.rules, seat) for seat in (0, 1)] == [75, 0]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_complete_neighborhood_wins_as_its_owners_next_turn_starts(players):
    table = City(players=players)
    table.done()
    table.develop("Lane", "House", "School", "House")
    table.done(players - 1)
    assert not table.state.is_over()
    table.done()
    assert (table.winners, table.each("completions")[:2]) == ([1], [0, 1])


def test_of_two_players_with_complete_neighborhoods_the_earlier_wins_alone():
    table = City()
    for _ in range(2):
        table.develop("Lane", "House", "School")
        table.done()
    assert table.winners == [0]


def test_a_broken_neighborhood_that_is_repaired_waits_a_whole_round_again():
    table = City()
    site = table.develop("Lane", "House", "School")
    table.done()
    table.put("Fire")
    table.play(Move.REMOVE_COMPONENT, "House", site, 0)
    table.done()
    table.put("House", site)
    table.done()
    assert not table.state.is_over()
    table.done()
    assert (table.winners, table.each("completions"), table.each("completions_broken")) == ([0], [2, 0], [1, 0])


def test_a_break_spoils_the_wait_even_if_another_rival_mends_it_in_time():
    table = City(players=3, build_on="any")
    site = table.develop("Lane", "House", "School")
    table.done()
    table.put("Fire")
    table.play(Move.REMOVE_COMPONENT, "House", site, 0)
    table.done()
    table.put("House", site)
    table.done()
    assert not table.state.is_over()


def test_losing_a_spare_component_does_not_stop_the_win():
    table = City()
    site = table.develop("Lane", "House", "House", "School")
    table.done()
    table.put("Fire")
    table.play(Move.REMOVE_COMPONENT, "House", site, 0)
    table.done()
    assert (table.winners, table.each("completions_broken")) == ([0], [0, 0])


def test_by_a_house_rule_the_last_component_wins_on_the_spot():
    table = City(action("search", kind="component", component="school"), win_at_once="on")
    site = table.develop("Lane", "House")
    assert not table.state.is_over()
    table.put("Action", site)
    assert table.winners == [0]
