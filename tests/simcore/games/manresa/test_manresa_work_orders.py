"""Work orders: where a worker may go."""

from evenhand.simcore.games.manresa.components import CLASSES, Privilege
from tests.simcore.games.manresa.manresa_table import (
    HEIR_BOX,
    PROSPERITY_BOX,
    PROTECTION_BOX,
    RESOURCE_BOXES,
    SALT_1,
    SALT_2,
    STONE_1,
    STONE_2,
    WOOD_1,
    Manresa,
    family,
)


def test_the_family_version_has_only_the_eight_resource_boxes():
    assert family(4).open_boxes() == list(RESOURCE_BOXES)


def test_the_complete_version_adds_a_box_for_each_privilege():
    assert Manresa(*CLASSES).open_boxes() == list(range(12))


def test_the_privilege_boxes_of_absent_classes_are_closed():
    assert Manresa("army", "farmers").open_boxes() == [*RESOURCE_BOXES, HEIR_BOX, PROTECTION_BOX]


def test_a_box_holds_one_worker():
    table = Manresa(*CLASSES)
    table.send(SALT_2, HEIR_BOX)
    assert set(range(12)) - set(table.open_boxes()) == {SALT_2, HEIR_BOX}


def test_every_worker_must_go_out():
    table = family(4)
    table.send(*range(7))
    assert len(table.moves) == 1
    assert table.open_boxes() == [WOOD_1]


def test_all_boxes_are_free_again_in_the_next_round():
    table = Manresa(*CLASSES)
    table.round(*range(4, 12))
    assert table.open_boxes() == list(range(12))


def test_a_player_may_guard_their_own_privilege():
    table = Manresa("clerks", "army")
    table.send(PROSPERITY_BOX)
    assert PROSPERITY_BOX not in table.open_boxes()
    table.send(SALT_2, SALT_1, STONE_1)
    assert table.decline() == [(0, Privilege.PROSPERITY), (1, Privilege.PROTECTION)]


def test_a_privilege_box_yields_no_cards():
    table = Manresa("clerks", "army")
    table.round(PROSPERITY_BOX, STONE_2, STONE_1, PROTECTION_BOX)
    assert table.hands == [(0, 0, 0, 0), (3, 0, 0, 0)]


def test_spare_workers_stay_home_when_the_family_board_is_full():
    table = family(3, workers=4)
    assert table.round(*RESOURCE_BOXES) == [0, 1, 2, 2, 1, 0, 0, 1]
    assert table.state.round == 2


def test_spare_workers_stay_home_when_the_open_privilege_boxes_are_full_too():
    table = Manresa("farmers", "clerks", "army", workers=4)
    table.round(*RESOURCE_BOXES, HEIR_BOX, PROSPERITY_BOX, PROTECTION_BOX)
    assert table.state.round == 2
