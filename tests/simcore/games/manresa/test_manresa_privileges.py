"""Privileges: who holds them, and what each does."""

import itertools
from collections import Counter

import pytest

from evenhand.simcore.games.manresa.components import CLASSES, SALT, STONE, WATER, WOOD, Privilege
from evenhand.simcore.games.manresa.state import Move, Phase
from tests.simcore.games.manresa.manresa_table import (
    BAD,
    GOOD,
    HEIR_BOX,
    PROSPERITY_BOX,
    PROTECTION_BOX,
    PURCHASE_BOX,
    RESOURCE_BOXES,
    SALT_1,
    SALT_2,
    STONE_1,
    STONE_2,
    STONE_AND_SALT,
    WATER_1,
    WATER_2,
    WOOD_1,
    WOOD_2,
    Manresa,
    family,
)

PURCHASE, HEIR = Privilege.EARLY_PURCHASE, Privilege.HEIR
PROSPERITY, PROTECTION = Privilege.PROSPERITY, Privilege.PROTECTION
BOTH_IN_THE_FOREST = (WOOD_2, WOOD_1, STONE_2, STONE_1)


def gathered(table, resource):
    return [hand[resource] for hand in table.hands]


def test_the_family_version_has_no_privileges():
    table = family()
    table.send(*STONE_AND_SALT)
    assert (table.state.round, table.state.phase) == (2, Phase.WORK_ORDERS)


def test_each_class_uses_its_own_privilege_without_spending_a_worker():
    table = Manresa("army", "bourgeois", "clerks", "farmers")
    table.send(*RESOURCE_BOXES)
    assert table.decline() == [(0, PROTECTION), (1, PURCHASE), (2, PROSPERITY), (3, HEIR)]


def test_privileges_are_used_clockwise_from_the_first_player():
    table = Manresa(*CLASSES)
    table.round(*RESOURCE_BOXES)
    table.send(*RESOURCE_BOXES)
    assert [seat for seat, _ in table.decline()] == [1, 2, 3, 0]


def test_a_worker_on_a_privilege_box_takes_it_from_its_owner_for_that_round_only():
    table = Manresa("clerks", "army")
    table.send(STONE_2, PROSPERITY_BOX, SALT_1, STONE_1)
    assert sorted(table.decline()) == [(1, PROSPERITY), (1, PROTECTION)]
    table.send(*STONE_AND_SALT)
    assert table.decline() == [(1, PROTECTION), (0, PROSPERITY)]


def test_with_next_round_timing_a_claim_takes_effect_a_round_later_and_only_once():
    table = Manresa("clerks", "army", privilege_timing="next_round")
    holders = []
    for boxes in [(STONE_2, PROSPERITY_BOX, SALT_1, STONE_1), STONE_AND_SALT, STONE_AND_SALT]:
        table.send(*boxes)
        holders += [seat for seat, privilege in table.decline() if privilege == PROSPERITY]
    assert holders == [0, 1, 0]


def test_declined_privileges_change_nothing():
    table = Manresa(*CLASSES, starting_cards=1)
    table.round(*RESOURCE_BOXES, wood=BAD)
    assert table.hands == [(3, 1, 1, 1), (2, 1, 1, 1), (1, 3, 2, 1), (1, 2, 3, 1)]
    assert table.round(*RESOURCE_BOXES) == [1, 2, 3, 0, 0, 3, 2, 1]


@pytest.mark.parametrize("owner", ["clerks", "army"])
def test_prosperity_and_protection_go_only_on_sites_with_a_die(owner):
    table = Manresa(owner, "farmers")
    table.send(*STONE_AND_SALT)
    assert table.targets() == [SALT, WATER, WOOD]


@pytest.mark.parametrize(
    ("first", "second", "wood"), [(BAD, BAD, [0, 0]), (BAD, GOOD, [2, 1]), (GOOD, BAD, [2, 1]), (GOOD, GOOD, [4, 2])]
)
def test_prosperity_adds_two_rolls_for_every_worker_at_the_site(first, second, wood):
    table = Manresa("army", "clerks")
    table.weather(wood=first, again=[second])
    table.send(*BOTH_IN_THE_FOREST)
    table.use(PROSPERITY, WOOD)
    assert gathered(table, WOOD) == wood


@pytest.mark.parametrize(
    ("site", "box", "in_36"), [(SALT, SALT_1, [1, 10, 25]), (WATER, WATER_1, [4, 16, 16]), (WOOD, WOOD_1, [9, 18, 9])]
)
def test_prosperity_multiplies_a_yield_by_0_1_or_2_with_the_chances_of_two_dice(site, box, in_36):
    yields = Counter()
    for first, second in itertools.product(range(1, 7), repeat=2):
        table = Manresa("army", "clerks", workers=1)
        table.weather(first, first, first, again=[second])
        table.send(STONE_1, box)
        table.use(PROSPERITY, site)
        yields[table.hands[1][site]] += 1
    assert yields == dict(enumerate(in_36))


def test_prosperity_rolls_sets_how_many_rolls_are_added():
    table = Manresa("army", "clerks", prosperity_rolls=4)
    table.weather(again=[GOOD, BAD, GOOD])
    table.send(*BOTH_IN_THE_FOREST)
    table.use(PROSPERITY, WOOD)
    assert gathered(table, WOOD) == [6, 3]


def test_protection_shields_every_worker_at_the_site():
    table = Manresa("clerks", "army")
    table.weather(wood=BAD)
    table.send(*BOTH_IN_THE_FOREST)
    table.use(PROTECTION, WOOD)
    assert gathered(table, WOOD) == [2, 1]


def test_prosperity_with_protection_is_a_certain_double_yield():
    table = Manresa("clerks", "army")
    table.weather(wood=BAD, again=[BAD])
    table.send(*BOTH_IN_THE_FOREST)
    table.use(PROSPERITY, WOOD)
    table.use(PROTECTION, WOOD)
    assert gathered(table, WOOD) == [4, 2]


@pytest.mark.parametrize("die", [BAD, GOOD])
@pytest.mark.parametrize("classes", [("clerks", "army"), ("army", "clerks")])
def test_without_protected_prosperity_a_site_with_both_yields_once_whichever_came_first(classes, die):
    table = Manresa(*classes, protected_prosperity=False)
    table.weather(wood=die, again=[die])
    table.send(*BOTH_IN_THE_FOREST)
    for name in classes:
        table.use(CLASSES.index(name), WOOD)
    assert gathered(table, WOOD) == [2, 1]
    assert list(table.state.cards_lost)[:2] == [0, 0]


def test_without_protected_prosperity_an_unprotected_site_still_rolls_twice():
    table = Manresa("clerks", "army", protected_prosperity=False)
    table.send(*BOTH_IN_THE_FOREST)
    table.use(PROSPERITY, WOOD)
    table.use(PROTECTION, WATER)
    assert gathered(table, WOOD) == [4, 2]


def test_prosperity_and_protection_leave_other_sites_alone():
    table = Manresa("clerks", "army")
    table.weather(water=BAD)
    table.send(SALT_2, WATER_2, WATER_1, SALT_1)
    table.use(PROSPERITY, WOOD)
    table.use(PROTECTION, WOOD)
    assert table.hands == [(0, 3, 0, 0), (0, 0, 0, 0)]


def test_prosperity_and_protection_last_one_round():
    table = Manresa("clerks", "army")
    table.send(*STONE_AND_SALT)
    table.use(PROSPERITY, WOOD)
    table.use(PROTECTION, WATER)
    table.round(WOOD_2, WATER_2, WATER_1, WOOD_1, water=BAD)
    assert (gathered(table, WATER), gathered(table, WOOD)) == ([0, 0], [0, 3])


def buyer_with(cards, **settings):
    """Seat 0 is to decide on Early purchase. Seat 1 works the big wood box and the small water box."""
    table = Manresa("bourgeois", "clerks", **settings)
    table.give(0, cards)
    table.send(SALT_2, WOOD_2, WATER_1, SALT_1)
    return table


def buy(table, box, *payment):
    table.use(PURCHASE, box)
    for resource in payment:
        table.play(Move.PAY, resource)


@pytest.mark.parametrize(("stone", "boxes"), [(0, []), (1, [WATER_1]), (2, [WATER_1, WOOD_2])])
def test_early_purchase_needs_a_rivals_worker_and_as_many_cards_as_its_box_yields(stone, boxes):
    assert buyer_with((stone, 0, 0, 0)).targets() == boxes


def test_early_purchase_can_buy_stone_but_not_a_worker_on_a_privilege_box():
    table = Manresa("bourgeois", "clerks", starting_cards=1)
    table.send(SALT_2, PROSPERITY_BOX, STONE_2, SALT_1)
    assert table.targets() == [STONE_2]


def test_the_buyer_picks_the_payment_and_the_seller_cannot_refuse():
    table = buyer_with((1, 0, 1, 0))
    buy(table, WOOD_2)
    assert (table.state.seat, len(table.moves)) == (0, 2)
    assert table.legal(Move.PAY) == [(STONE, 0, 0), (WATER, 0, 0)]
    table.play(Move.PAY, WATER)
    assert (table.state.seat, len(table.moves)) == (0, 1)
    table.play(Move.PAY, STONE)
    assert table.hands == [(0, 0, 0, 0), (1, 0, 1, 0)]


def test_the_buyer_gets_what_the_bought_worker_gathers_and_no_more():
    table = buyer_with((2, 0, 0, 0))
    buy(table, WATER_1, STONE)
    table.decline()
    assert table.hands == [(1, 3, 1, 0), (1, 0, 0, 2)]


def test_a_misfortune_brings_the_buyer_no_refund():
    table = buyer_with((2, 0, 0, 0))
    table.weather(wood=BAD)
    buy(table, WOOD_2, STONE, STONE)
    table.decline()
    assert table.hands == [(0, 3, 0, 0), (2, 0, 1, 0)]


def test_the_buyer_gets_the_prosperity_bonus_at_no_extra_price():
    table = buyer_with((2, 0, 0, 0))
    buy(table, WOOD_2, STONE, STONE)
    table.use(PROSPERITY, WOOD)
    assert table.hands == [(0, 3, 0, 4), (2, 0, 1, 0)]


def test_the_price_follows_the_size_of_the_box():
    table = buyer_with((4, 0, 0, 0), big_box=3)
    buy(table, WOOD_2, STONE, STONE, STONE)
    table.decline()
    assert table.hands == [(1, 4, 0, 3), (3, 0, 1, 0)]


def test_a_purchase_lasts_one_round():
    table = buyer_with((2, 0, 0, 0))
    buy(table, WOOD_2, STONE, STONE)
    table.decline()
    table.round(WOOD_2, SALT_2, SALT_1, STONE_1)
    assert gathered(table, WOOD) == [2, 2]


def test_a_rival_who_claimed_early_purchase_can_buy_from_its_owner():
    table = Manresa("bourgeois", "clerks")
    table.give(1, (0, 0, 1, 0))
    table.send(SALT_2, PURCHASE_BOX, STONE_1, SALT_1)
    buy(table, SALT_1, WATER)
    table.decline()
    assert table.hands == [(0, 2, 1, 0), (1, 1, 0, 0)]


def after_taking_an_heir(**settings):
    """Round 2, in which seat 1 is the first player and seat 0 has the heir."""
    table = Manresa("farmers", "army", **settings)
    table.send(*STONE_AND_SALT)
    table.use(HEIR)
    table.decline()
    table.weather()
    return table


def test_there_is_no_heir_in_the_first_round():
    table = Manresa("army", "farmers")
    assert table.send(*STONE_AND_SALT) == [0, 1, 1, 0]
    assert table.state.phase == Phase.PRIVILEGES


def test_the_heir_is_a_third_worker_who_goes_out_before_the_first_player():
    table = after_taking_an_heir()
    assert table.round(WOOD_2, STONE_2, WOOD_1, WATER_2, STONE_1) == [0, 1, 0, 0, 1]
    assert table.hands == [(3, 0, 2, 3), (3, 3, 0, 0)]


def test_the_heir_serves_for_one_round():
    table = after_taking_an_heir()
    table.round(*range(5))
    assert table.round(*STONE_AND_SALT) == [0, 1, 1, 0]
    assert table.state.round == 4


def test_the_heir_may_claim_a_privilege():
    table = after_taking_an_heir()
    table.send(PROTECTION_BOX, *STONE_AND_SALT)
    assert sorted(table.decline()) == [(0, HEIR), (0, PROTECTION)]


def test_the_heir_works_for_whoever_used_the_privilege():
    table = Manresa("army", "farmers")
    table.send(HEIR_BOX, SALT_2, SALT_1, STONE_1)
    table.use(HEIR)
    table.decline()
    assert table.round(*range(5)) == [0, 1, 0, 0, 1]


@pytest.mark.parametrize(("white_workers", "offers"), [(1, 0), (2, 1)])
def test_an_heir_two_rounds_running_takes_the_second_white_worker(white_workers, offers):
    table = after_taking_an_heir(white_workers=white_workers)
    table.send(*range(5))
    table.play(Move.DECLINE)
    assert (table.state.privilege, len(table.targets())) == (HEIR, offers)


def test_without_white_workers_there_is_no_heir():
    table = Manresa("farmers", "army", white_workers=0)
    table.send(*STONE_AND_SALT)
    assert (table.state.privilege, table.targets()) == (HEIR, [])
