"""Getting, losing and practising the six professions."""

import itertools

import pytest

from evenhand.simcore.games.patrimonia.components import NONE, Good, Profession
from evenhand.simcore.games.patrimonia.state import Move
from tests.simcore.games.patrimonia.patrimonia_table import BRIDGES, Patrimonia, on_top

WHISTLE_BLOWER, HUSTLER, CONTRACTOR, MAYOR, BRIDGE_KEEPER, GOVERNOR = Profession


def went_under(table, seat, profession):
    return "profession" not in table.holds(seat) and table.state.professions[0] == profession


def test_a_five_draws_the_top_profession_and_then_sails_five():
    table = Patrimonia()
    table.roll(5)
    assert table.kinds == {Move.DRAW_PROFESSION}
    table.draw_profession(MAYOR)
    assert (table.holds(0), table.targets(Move.SAIL)) == ({"profession": MAYOR}, set("abcde"))


def test_on_a_five_ones_own_profession_may_be_kept():
    table = Patrimonia().give(0, profession=HUSTLER)
    table.roll(5)
    table.play(Move.PASS)
    assert (table.holds(0), table.targets(Move.SAIL)) == ({"profession": HUSTLER}, set("abcde"))


def test_a_new_profession_sends_the_old_one_under_the_stack():
    table = Patrimonia().give(0, profession=HUSTLER)
    table.roll(5)
    table.draw_profession(MAYOR)
    assert (table.holds(0), table.state.professions[0]) == ({"profession": MAYOR}, HUSTLER)


@pytest.mark.parametrize("held", [NONE, HUSTLER])
def test_p_forces_a_new_profession(held):
    table = Patrimonia().give(0, profession=held)
    table.arrive("P")
    assert table.kinds == {Move.DRAW_PROFESSION}
    table.draw_profession(MAYOR)
    assert (table.holds(0), table.next_to_roll()) == ({"profession": MAYOR}, 1)


@pytest.mark.parametrize("occasion", [lambda table: table.roll(5), lambda table: table.arrive("P")], ids=["five", "P"])
def test_instead_of_drawing_a_player_may_send_anothers_profession_under_the_stack(occasion):
    table = Patrimonia(3).give(2, profession=MAYOR)
    occasion(table)
    assert table.choices(Move.OUST) == [2]
    table.play(Move.OUST, 2)
    assert went_under(table, 2, MAYOR)
    assert table.holds(0) == {} and Move.DRAW_PROFESSION not in table.kinds


def test_with_all_six_professions_out_a_swap_draws_ones_own_again():
    table = Patrimonia(6)
    for seat, profession in enumerate(Profession):
        table.give(seat, profession=profession)
    table.roll(5)
    table.play(Move.DRAW_PROFESSION)
    assert table.holds(0) == {"profession": WHISTLE_BLOWER}


@pytest.mark.parametrize(
    ("profession", "section", "power"),
    [
        (HUSTLER, "Yellow", Move.HUSTLE),
        (CONTRACTOR, "Tower", Move.CONTRACT),
        (MAYOR, "Green", Move.GRANT_PERMIT),
        (WHISTLE_BLOWER, "k", Move.EXPOSE),
    ],
)
def test_a_profession_waits_a_turn_and_may_then_be_saved_for_later(profession, section, power):
    table = Patrimonia().give(0, foundations=[4], permits=1, monuments=["Tower"])
    table.renovate(1, "Mill")
    table.put(0, "P")
    table.roll(5)
    table.draw_profession(profession)
    table.play(Move.SAIL, section)
    assert power not in table.kinds
    table.turn_of(1)
    table.idle()
    table.arrive(section)
    assert power in table.kinds
    table.play(Move.PASS)
    assert (table.holds(0)["profession"], table.next_to_roll()) == (profession, 1)


def test_the_bridge_keeper_moves_a_blocker_before_the_roll_of_every_later_turn():
    table = Patrimonia()
    table.block("Bridge 1")
    table.roll(5)
    table.draw_profession(BRIDGE_KEEPER)
    table.play(Move.STAY)
    for old, new in itertools.pairwise(BRIDGES[:3]):
        assert table.idle() == [1]
        assert table.kinds == {Move.LIFT_BLOCKER, Move.PASS}
        table.play(Move.LIFT_BLOCKER, old)
        table.play(Move.PLACE_BLOCKER, new)
        assert (table.blocked, table.next_to_roll()) == ({new}, 0)
        table.stay()
    assert table.holds(0) == {"profession": BRIDGE_KEEPER}


def test_a_bridge_keeper_who_rolls_first_has_lost_the_chance():
    table = Patrimonia().give(1, profession=BRIDGE_KEEPER)
    table.block("Bridge 1")
    table.idle()
    table.play(Move.PASS)
    table.stay()
    assert (table.blocked, table.next_to_roll()) == ({"Bridge 1"}, 0)


@pytest.mark.parametrize("materials", [[], [3]])
def test_the_contractor_renovates_once_without_materials(materials):
    table = Patrimonia().give(0, [4], materials, permits=1, monuments=["Tower"], profession=CONTRACTOR)
    table.arrive("Tower")
    assert (Move.RENOVATE in table.kinds) == bool(materials)
    table.play(Move.CONTRACT, "Tower")
    table.play(Move.PAY, 4)
    assert table.holds(0) == ({"materials": [3]} if materials else {})
    assert went_under(table, 0, CONTRACTOR) and table.each("monument_points") == [6, 0]


@pytest.mark.parametrize("cards", [{"foundations": [3], "permits": 1}, {"foundations": [4]}])
def test_the_contractor_still_needs_foundations_and_permits(cards):
    table = Patrimonia().give(0, monuments=["Tower"], profession=CONTRACTOR, **cards)
    table.arrive("Tower")
    assert table.next_to_roll() == 1


def test_the_hustler_draws_three_foundations_and_puts_one_under_the_stack():
    table = Patrimonia().give(0, foundations=[3], profession=HUSTLER)
    on_top(table.stack(Good.FOUNDATIONS), 2, 1, 4)
    rest = list(table.stack(Good.FOUNDATIONS))[:-3]
    table.arrive("Yellow")
    table.play(Move.HUSTLE)
    assert (table.kinds, table.choices(Move.PUT_BACK)) == ({Move.PUT_BACK}, [1, 2, 4])
    table.play(Move.PUT_BACK, 1)
    assert (table.holds(0), list(table.stack(Good.FOUNDATIONS))) == ({"foundations": [2, 3, 4]}, [1, *rest])
    assert went_under(table, 0, HUSTLER) and table.next_to_roll() == 1


def test_the_hustlers_numbers_can_be_changed():
    table = Patrimonia(hustler_draws=4, hustler_keeps=1).give(0, profession=HUSTLER)
    on_top(table.stack(Good.FOUNDATIONS), 1, 2, 3, 4)
    table.arrive("Yellow")
    table.play(Move.HUSTLE)
    for value in (1, 2, 3):
        table.play(Move.PUT_BACK, value)
    assert table.holds(0) == {"foundations": [4]}


def test_the_hustler_keeps_the_last_two_cards_of_the_stack():
    table = Patrimonia().give(0, profession=HUSTLER).give(1, foundations=([1, 2, 3, 4] * 5)[2:])
    table.arrive("Yellow")
    table.play(Move.HUSTLE)
    assert (table.holds(0), table.next_to_roll()) == ({"foundations": [1, 2]}, 1)


def test_the_hustler_may_take_a_single_card_and_has_no_power_on_blue():
    table = Patrimonia().give(0, profession=HUSTLER)
    table.arrive("Yellow")
    table.play(Move.TAKE_FOUNDATIONS)
    assert (len(table.holds(0)["foundations"]), table.holds(0)["profession"]) == (1, HUSTLER)
    table.idle()
    table.arrive("Blue")
    assert table.kinds == {Move.TAKE_MATERIALS, Move.PASS}


@pytest.mark.parametrize(
    ("good", "taken", "left"), [(Good.PERMIT, "permits", "applications"), (Good.APPLICATION, "applications", "permits")]
)
def test_the_governor_takes_a_permit_or_an_application_as_soon_as_drawn(good, taken, left):
    table = Patrimonia(3).give(2, permits=1, applications=1)
    table.roll(5)
    table.draw_profession(GOVERNOR)
    assert table.legal(Move.SEIZE) == [(2, Good.PERMIT, 0), (2, Good.APPLICATION, 0)]
    table.play(Move.SEIZE, 2, good)
    assert (table.holds(0), table.holds(2)) == ({taken: 1}, {left: 1})
    assert went_under(table, 0, GOVERNOR) and table.targets(Move.SAIL) == set("abcde")


def test_the_governor_cannot_take_a_second_application():
    table = Patrimonia().give(0, permits=1, applications=1, profession=GOVERNOR).give(1, permits=1, applications=1)
    table.stay()
    assert table.legal(Move.SEIZE) == [(1, Good.PERMIT, 0)]


def test_the_whistle_blower_turns_another_players_monument_face_down():
    table = Patrimonia(3)
    table.renovate(0, "Chapel", "Mill", "Lock")
    table.renovate(1, "Hall")
    table.expose(2, "Lock")
    table.turn_of(1)
    table.give(1, profession=WHISTLE_BLOWER).stay()
    assert table.targets(Move.EXPOSE) == {"Chapel", "Mill"}
    table.play(Move.EXPOSE, "Mill")
    assert went_under(table, 1, WHISTLE_BLOWER) and table.each("monument_points") == [2, 3, 0]


@pytest.mark.parametrize(("changes", "fee"), [({}, 1), ({"restore_permits": 2}, 2)])
def test_a_face_down_monument_is_restored_by_sailing_there_with_a_permit(changes, fee):
    table = Patrimonia(**changes).give(0, permits=fee - 1).give(1, permits=fee)
    table.renovate(0, "Mill")
    table.expose(1, "Mill")
    table.arrive("Mill")  # a permit short
    table.arrive("Mill")  # not the owner
    table.give(0, permits=1).arrive("Mill")
    table.play(Move.RESTORE, "Mill")
    assert (table.holds(0), table.each("monument_points")) == ({}, [4, 0])


def exposed_mayor():
    table = Patrimonia()
    table.renovate(0, "Mill", "Hall")
    table.expose(1, "Mill")
    return table.give(0, profession=MAYOR)


def test_the_mayor_gets_a_permit_on_white_and_green_and_then_has_no_second_power():
    table = exposed_mayor()
    table.arrive("Green")
    assert table.kinds == {Move.GRANT_PERMIT, Move.APPLY_FOR_PERMIT, Move.PASS}
    table.play(Move.GRANT_PERMIT)
    assert (table.holds(0), table.each("monument_points"), table.next_to_roll()) == ({"permits": 1}, [3, 0], 1)
    assert went_under(table, 0, MAYOR)


def test_the_mayor_turns_a_monument_face_up_from_anywhere_for_nothing():
    table = exposed_mayor().give(0, permits=1)
    table.arrive("c")
    assert table.targets(Move.REINSTATE) == {"Mill"}
    table.play(Move.REINSTATE, "Mill")
    assert (table.holds(0), table.each("monument_points")) == ({"permits": 1}, [7, 0])
    assert went_under(table, 0, MAYOR)


def test_the_mayor_gets_no_permit_from_an_empty_stack():
    table = Patrimonia().give(0, profession=MAYOR).give(1, permits=12)
    table.arrive("Green")
    assert table.kinds == {Move.APPLY_FOR_PERMIT, Move.PASS}


def test_on_p_a_player_with_a_profession_must_swap_it_and_cannot_oust_instead():
    table = Patrimonia().give(0, profession=HUSTLER).give(1, profession=MAYOR)
    table.arrive("P")
    assert table.kinds == {Move.DRAW_PROFESSION}
