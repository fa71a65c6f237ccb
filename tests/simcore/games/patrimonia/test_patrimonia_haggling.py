"""Haggling: a request, an offer and an answer."""

import pytest

from evenhand.simcore.games.patrimonia.components import CATEGORIES, Good, Profession
from evenhand.simcore.games.patrimonia.state import Move
from evenhand.simcore.kit import pack
from tests.simcore.games.patrimonia.patrimonia_table import BRIDGES, Patrimonia
from tests.table import Table

WATER = CATEGORIES.index("water")


def market(mine, theirs, players=2, **settings):
    """Seat 0 is about to haggle, and seat 1 has `theirs`."""
    table = Patrimonia(players, haggling="on", **settings)
    table.idle(players - 1)
    table.give(0, **mine).idle()
    return table.give(1, **theirs)


def propose(table, wanted, offered, card=0, detail=0):
    table.play(Move.HAGGLE)
    table.play(Move.ASK, 1, wanted, detail)
    table.play(Move.OFFER, offered, card)


def buy_truce(**theirs):
    """Seat 1's turn, with seat 0 spared. Seats 0 and 2 each have a permit, a profession and a monument."""
    table = Patrimonia(3, haggling="on")
    table.renovate(0, "Mill")
    table.renovate(2, "Hall")
    table.give(0, permits=1, profession=Profession.HUSTLER).give(2, permits=1, profession=Profession.MAYOR)
    table.idle(3)
    table.give(0, foundations=[1]).give(1, **theirs)
    propose(table, Good.TRUCE, Good.FOUNDATIONS, 1)
    table.play(Move.ACCEPT)
    table.idle()
    table.play(Move.PASS)
    return table


CARDS = {  # what seat 0 gives and what seat 1 gives: the cards, and how a move names them
    Good.FOUNDATIONS: (({"foundations": [1]}, 1), ({"foundations": [4]}, 4)),
    Good.MATERIALS: (({"materials": [2]}, 2), ({"materials": [3]}, 3)),
    Good.PERMIT: (({"permits": 1}, 0), ({"permits": 1}, 0)),
    Good.MONUMENT: (({"monuments": ["Mill"]}, "Mill"), ({"monuments": ["Lock"]}, "Lock")),
    Good.PROFESSION: tuple(({"profession": card}, card) for card in (Profession.HUSTLER, Profession.MAYOR)),
}


@pytest.mark.parametrize("wanted", CARDS, ids=lambda good: good.name)
@pytest.mark.parametrize("offered", CARDS, ids=lambda good: good.name)
def test_any_card_can_be_swapped_for_any_other(offered, wanted):
    (mine, my_card), (theirs, their_card) = CARDS[offered][0], CARDS[wanted][1]
    table = market(mine, theirs)
    propose(table, wanted, offered, my_card, WATER * (wanted == Good.MONUMENT))
    assert table.state.seat == 1
    table.play(Move.ACCEPT, their_card)
    assert (table.holds(0), table.holds(1)) == (theirs, mine)
    assert (table.state.seat, table.next_to_roll(), table.each("trades")) == (0, 0, [1, 1])


@pytest.mark.parametrize("offered", CARDS, ids=lambda good: good.name)
def test_a_refused_offer_changes_nothing(offered):
    mine, card = CARDS[offered][0]
    table = market(mine, {"permits": 2})
    propose(table, Good.PERMIT, offered, card)
    table.play(Move.REFUSE)
    assert (table.holds(0), table.holds(1)) == (mine, {"permits": 2})
    assert (table.state.seat, table.next_to_roll(), table.each("trades")) == (0, 0, [0, 0])


def test_nobody_has_to_haggle():
    table = market({"permits": 1}, {})
    table.play(Move.PASS)
    assert (table.holds(0), table.next_to_roll()) == ({"permits": 1}, 0)


@pytest.mark.parametrize(("mode", "haggling"), [("standard", "off"), ("quick", "on")])
def test_nobody_haggles_under_the_house_rule_or_in_the_quick_game(mode, haggling):
    table = Patrimonia(mode=mode, haggling=haggling, starting_monuments=2, quick_monuments=2)
    assert table.next_to_roll() == 0


def test_haggling_is_allowed_by_default():
    assert Table("patrimonia", settings={"starting_blockers": 0}).start().legal(Move.HAGGLE)


@pytest.mark.parametrize(("changes", "offers"), [({}, 1), ({"offers_per_turn": 3}, 3)])
def test_a_turn_has_a_limited_number_of_offers(changes, offers):
    table = market({"permits": 1}, {"materials": [1]}, **changes)
    for _ in range(offers):
        propose(table, Good.MATERIALS, Good.PERMIT)
        table.play(Move.REFUSE)
    assert table.next_to_roll() == 0


def test_only_what_the_partner_visibly_has_can_be_asked_for():
    table = market({"permits": 1}, {"materials": [1], "applications": 1, "monuments": ["Lock"]})
    table.play(Move.HAGGLE)
    monuments = {(1, Good.MONUMENT, category) for category in range(5)}
    assert set(table.legal(Move.ASK)) == {(1, Good.MATERIALS, 0), (1, Good.TRUCE, 0), *monuments}


def test_the_partner_picks_which_card_to_give():
    table = market({"permits": 1}, {"foundations": [1, 3, 3]})
    propose(table, Good.FOUNDATIONS, Good.PERMIT)
    assert table.choices(Move.ACCEPT) == [1, 3]


@pytest.mark.parametrize(("category", "fitting"), [("water", {"Lock", "Wharf"}), ("culture", set())])
def test_a_monument_is_asked_for_by_its_category(category, fitting):
    table = market({"permits": 1}, {"monuments": ["Lock", "Mill", "Wharf"]})
    propose(table, Good.MONUMENT, Good.PERMIT, detail=CATEGORIES.index(category))
    assert table.targets(Move.ACCEPT) == fitting and Move.REFUSE in table.kinds


@pytest.mark.parametrize(
    ("wanted", "offer"),
    [(Good.PROFESSION, (Good.PROFESSION, Profession.HUSTLER, 0)), (Good.PERMIT, (Good.PERMIT, 0, 0))],
)
def test_no_deal_leaves_a_player_with_two_professions(wanted, offer):
    table = market({"permits": 1, "profession": Profession.HUSTLER}, {"permits": 1, "profession": Profession.MAYOR})
    table.play(Move.HAGGLE)
    table.play(Move.ASK, 1, wanted)
    assert table.legal(Move.OFFER) == [offer]


def test_a_profession_that_was_bought_waits_a_turn():
    table = market({"permits": 1}, {"profession": Profession.HUSTLER})
    propose(table, Good.PROFESSION, Good.PERMIT)
    table.play(Move.ACCEPT, Profession.HUSTLER)
    table.arrive("Yellow")
    assert table.kinds == {Move.TAKE_FOUNDATIONS, Move.PASS}


def test_a_bridge_keeper_who_is_paid_must_move_that_blocker_in_their_next_turn():
    table = market({"permits": 1}, {"profession": Profession.BRIDGE_KEEPER})
    table.block("Bridge 1", "Bridge 2")
    propose(table, Good.KEEPERS_MOVE, Good.PERMIT, detail=table.sections.index("Bridge 2"))
    table.play(Move.ACCEPT)
    assert (table.holds(1)["permits"], table.blocked) == (1, {"Bridge 1", "Bridge 2"})
    table.idle()
    table.play(Move.PASS)
    assert (table.kinds, table.targets(Move.LIFT_BLOCKER)) == ({Move.LIFT_BLOCKER}, {"Bridge 2"})
    table.play(Move.LIFT_BLOCKER, "Bridge 2")
    table.play(Move.PLACE_BLOCKER, "Bridge 9")
    table.block("Bridge 2")
    table.idle(2)
    table.play(Move.PASS)
    assert table.kinds == {Move.LIFT_BLOCKER, Move.PASS}


def test_a_bribed_player_leaves_the_payers_profession_alone_for_one_turn():
    table = buy_truce()
    assert table.holds(1) == {"foundations": [1]}
    table.roll(5)
    assert table.choices(Move.OUST) == [2]
    table.draw_profession(Profession.CONTRACTOR)
    table.idle(3)
    table.play(Move.PASS)
    table.roll(5)
    assert table.choices(Move.OUST) == [0, 2]


def test_a_bribed_governor_leaves_the_payers_permit_alone():
    table = buy_truce(profession=Profession.GOVERNOR)
    table.stay()
    assert table.choices(Move.SEIZE) == [2]


def test_a_bribed_whistle_blower_leaves_the_payers_monuments_alone():
    table = buy_truce(profession=Profession.WHISTLE_BLOWER)
    table.stay()
    assert table.targets(Move.EXPOSE) == {"Hall"}


def test_a_bribed_player_puts_no_blocker_within_six_steps_of_the_payer():
    table = buy_truce()
    table.put(0, "Bridge 14")
    table.roll(1)
    table.play(Move.NEW_BLOCKER)
    assert table.targets(Move.PLACE_BLOCKER) == set(BRIDGES[:7])


def test_a_bridge_keeper_who_is_paid_cannot_trade_the_job_away_first():
    table = market({"permits": 2}, {"profession": Profession.BRIDGE_KEEPER})
    table.block("Bridge 1")
    propose(table, Good.KEEPERS_MOVE, Good.PERMIT, detail=table.sections.index("Bridge 1"))
    table.play(Move.ACCEPT)
    table.idle()
    table.play(Move.HAGGLE)
    table.play(Move.ASK, 0, Good.PERMIT)
    assert table.choices(Move.OFFER) == [Good.PERMIT]


def test_a_bridge_keeper_who_has_kept_the_promise_can_offer_the_job_after_the_roll():
    table = market({"permits": 2}, {"profession": Profession.BRIDGE_KEEPER})
    table.block("Bridge 1")
    propose(table, Good.KEEPERS_MOVE, Good.PERMIT, detail=table.sections.index("Bridge 1"))
    table.play(Move.ACCEPT)
    table.idle()
    table.rules.haggle_after_roll = True
    table.play(Move.PASS)
    table.play(Move.LIFT_BLOCKER, "Bridge 1")
    table.play(Move.PLACE_BLOCKER, "Bridge 9")
    table.roll(4)
    table.play(Move.HAGGLE)
    table.play(Move.ASK, 0, Good.PERMIT)
    assert len(table.choices(Move.OFFER)) == len([Good.PERMIT, Good.PROFESSION])


def large_deal():
    """Seat 0 has offered a permit and a foundation card for two material cards and a Water monument."""
    theirs = {"materials": [1, 2, 4], "monuments": ["Lock", "Mill"]}
    table = market({"foundations": [1, 3], "permits": 1}, theirs, players=3, cards_per_side=3)
    table.play(Move.HAGGLE)
    table.play(Move.ASK, 1, Good.MATERIALS)
    table.play(Move.ASK_MORE, Good.MATERIALS)
    table.play(Move.ASK_MORE, Good.MONUMENT, WATER)
    table.play(Move.OFFER_MORE, Good.FOUNDATIONS, 3)
    table.play(Move.OFFER, Good.PERMIT)
    return table


def test_several_cards_can_be_swapped_for_several():
    table = large_deal()
    table.play(Move.GIVE, Good.MONUMENT, "Lock")
    table.play(Move.GIVE, Good.MATERIALS, 4)
    table.play(Move.ACCEPT, 1)
    assert table.holds(0) == {"foundations": [1], "materials": [1, 4], "monuments": ["Lock"]}
    assert table.holds(1) == {"foundations": [3], "materials": [2], "permits": 1, "monuments": ["Mill"]}
    assert (table.next_to_roll(), table.each("trades")) == (0, [1, 1, 0])


def test_a_partner_who_has_begun_to_give_cannot_back_out():
    table = large_deal()
    assert table.kinds == {Move.GIVE, Move.REFUSE}
    table.play(Move.GIVE, Good.MONUMENT, "Lock")
    assert table.kinds == {Move.GIVE}


def test_every_card_of_a_refused_deal_goes_back():
    table = large_deal()
    table.play(Move.REFUSE)
    assert table.holds(0) == {"foundations": [1, 3], "permits": 1}


def test_a_third_player_does_not_see_the_further_cards_that_are_given():
    table = large_deal()
    move = pack(Move.GIVE, Good.MONUMENT, table.monuments.index("Lock"))
    told = [table.game.words_for(table.state, table.rules, move, seat) for seat in (0, 2)]
    assert told == ["gives Lock (5, water)", "gives a monument card"]


def test_cards_on_the_table_go_back_if_the_offer_is_not_made():
    table = market({"foundations": [1, 3]}, {"permits": 1}, cards_per_side=2)
    table.play(Move.HAGGLE)
    table.play(Move.ASK, 1, Good.PERMIT)
    table.play(Move.OFFER_MORE, Good.FOUNDATIONS, 3)
    table.play(Move.PASS)
    assert table.holds(0) == {"foundations": [1, 3]}


def test_neither_side_has_more_cards_than_allowed_or_than_its_giver_holds():
    table = market({"foundations": [1, 2, 3]}, {"permits": 1, "materials": [1, 2, 3]}, cards_per_side=2)
    table.play(Move.HAGGLE)
    table.play(Move.ASK, 1, Good.PERMIT)
    assert table.choices(Move.ASK_MORE) == [Good.MATERIALS]
    table.play(Move.ASK_MORE, Good.MATERIALS)
    table.play(Move.OFFER_MORE, Good.FOUNDATIONS, 1)
    assert table.kinds == {Move.OFFER, Move.PASS}


def test_a_partner_with_one_monument_of_a_category_cannot_agree_to_give_two():
    table = market({"permits": 1}, {"monuments": ["Lock", "Mill"]}, cards_per_side=2)
    table.play(Move.HAGGLE)
    table.play(Move.ASK, 1, Good.MONUMENT, WATER)
    table.play(Move.ASK_MORE, Good.MONUMENT, WATER)
    table.play(Move.OFFER, Good.PERMIT)
    assert table.kinds == {Move.REFUSE}


def test_a_bridge_keeper_who_owes_a_move_cannot_agree_to_a_larger_deal_for_the_job():
    theirs = {"materials": [1], "profession": Profession.BRIDGE_KEEPER}
    table = market({"permits": 2}, theirs, cards_per_side=2, offers_per_turn=2)
    table.block("Bridge 1")
    propose(table, Good.KEEPERS_MOVE, Good.PERMIT, detail=table.sections.index("Bridge 1"))
    table.play(Move.ACCEPT)
    table.play(Move.HAGGLE)
    table.play(Move.ASK, 1, Good.PROFESSION)
    table.play(Move.ASK_MORE, Good.MATERIALS)
    table.play(Move.OFFER, Good.PERMIT)
    assert table.kinds == {Move.REFUSE}


def test_an_application_can_be_bought_and_sold():
    table = market({"materials": [2]}, {"applications": 1}, trade_applications="on", offers_per_turn=2)
    propose(table, Good.APPLICATION, Good.MATERIALS, 2)
    table.play(Move.ACCEPT)
    assert (table.holds(0), table.holds(1)) == ({"applications": 1}, {"materials": [2]})
    propose(table, Good.MATERIALS, Good.APPLICATION)
    table.play(Move.ACCEPT, 2)
    assert (table.holds(0), table.holds(1)) == ({"materials": [2]}, {"applications": 1})


def test_no_deal_leaves_a_player_with_two_applications():
    both = {"permits": 1, "applications": 1}
    table = market(both, both, trade_applications="on")
    table.play(Move.HAGGLE)
    assert (1, Good.APPLICATION, 0) not in table.legal(Move.ASK)
    table.play(Move.ASK, 1, Good.PERMIT)
    assert table.choices(Move.OFFER) == [Good.PERMIT]


def test_a_player_who_has_rolled_can_buy_what_a_monument_lacks_and_renovate_it():
    table = market({"permits": 1, "materials": [4], "monuments": ["Palace"]}, {"permits": 1}, haggle_after_roll="on")
    propose(table, Good.PERMIT, Good.MATERIALS, 4)
    table.play(Move.REFUSE)
    table.put(0, "Tower")
    table.roll(2)
    propose(table, Good.PERMIT, Good.MATERIALS, 4)
    table.play(Move.ACCEPT)
    table.play(Move.SAIL, "Palace")
    assert Move.RENOVATE in table.kinds


def test_a_player_who_will_not_haggle_after_the_roll_sails_on():
    table = market({"permits": 1}, {}, haggle_after_roll="on")
    table.play(Move.PASS)
    table.roll(4)
    table.play(Move.PASS)
    assert table.kinds == {Move.SAIL, Move.STAY}
