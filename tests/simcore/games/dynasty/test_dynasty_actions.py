"""Exploring, harvesting and selling, and the traits that help with them."""

import pytest

from evenhand.simcore.games.dynasty.components import NONE, Trait
from evenhand.simcore.games.dynasty.state import Move, Phase
from tests.simcore.games.dynasty.dynasty_table import CROP, HUSBAND, STONE, WIFE, WOOD, Dynasty, priced

HARVESTS = [("farm", CROP, Trait.FARMER), ("mill", WOOD, Trait.LUMBERJACK), ("mine", STONE, Trait.MINER)]


def test_exploring_takes_two_actions_and_a_tile_and_gives_a_prestige():
    table = Dynasty()
    child = table.add()
    table.do(Move.EXPLORE, by=[WIFE])
    assert table.options(Move.TAP) == [HUSBAND, child]
    table.play(Move.TAP, child)
    assert (len(table.state.tiles), table.untapped(), table.legal(Move.EXPLORE)) == (14, [HUSBAND], [])
    assert table.each("prestige") == table.each("exploring_prestige") == [1, 0]


def test_an_explorer_explores_alone_for_two_prestige():
    table = Dynasty(Trait.EXPLORER, Trait.EXPLORER)
    table.do(Move.EXPLORE, by=[WIFE])
    assert (table.each("prestige"), table.untapped()) == ([2, 0], [HUSBAND])
    table.do(Move.EXPLORE, by=[HUSBAND])
    assert table.each("prestige") == [4, 0]


def test_a_conquistador_explores_with_a_companion_for_a_gold_and_no_prestige():
    table = Dynasty(Trait.CONQUISTADOR)
    table.do(Move.EXPLORE, by=[WIFE, HUSBAND])
    assert (table.goods(), table.each("prestige"), len(table.state.tiles)) == ((0, 0, 0, 1), [0, 0], 14)


def test_nobody_explores_once_the_tiles_are_gone():
    table = Dynasty(Trait.EXPLORER, Trait.EXPLORER, tiles_per_player=0, extra_tiles=1)
    table.do(Move.EXPLORE, by=[WIFE])
    assert table.legal(Move.EXPLORE) == []


@pytest.mark.parametrize("kind", ["farm", "mill", "mine", None])
def test_an_explored_hex_takes_one_building_of_its_kind_from_any_player(kind):
    table = Dynasty(**priced("farm"), **priced("mill"), **priced("mine"))
    sites = [table.index("buildings", kind)] if kind else []
    table.state.tiles.add(sites[0] if kind else NONE)
    assert table.options(Move.BUILD) == []
    table.do(Move.EXPLORE, by=[WIFE, HUSBAND])
    table.play(Move.END_TURN)
    assert table.options(Move.BUILD) == sites
    for site in sites:
        table.play(Move.BUILD, site)
    assert table.options(Move.BUILD) == []


@pytest.mark.parametrize(("name", "resource", "specialist"), HARVESTS)
def test_a_harvest_is_one_action_for_one_resource_and_two_for_its_specialist(name, resource, specialist):
    table = Dynasty()
    assert table.legal(Move.HARVEST) == []
    table.own(name)
    assert table.legal(Move.HARVEST) == [(resource, 0, 0)]
    for trait in Trait:
        before = table.goods()[resource]
        table.do(Move.HARVEST, resource, 0, by=[table.add(trait)])
        assert table.goods()[resource] - before == 1 + (trait == specialist)
    assert (sum(table.goods()), table.untapped()) == (13, [WIFE, HUSBAND])


def test_another_players_building_is_closed_by_default():
    table = Dynasty()
    table.own("farm", seat=1)
    assert table.legal(Move.HARVEST) == []


def test_in_the_other_reading_anyones_building_can_be_harvested_unasked():
    table = Dynasty(harvest_from="any")
    table.own("farm", seat=1)
    table.do(Move.HARVEST, CROP, 1, by=[WIFE])
    assert (table.goods(0), table.goods(1)) == ((1, 0, 0, 0), (0, 0, 0, 0))


def test_three_actions_scavenge_one_gold():
    table = Dynasty()
    assert table.legal(Move.SCAVENGE) == []
    table.do(Move.SCAVENGE, by=[WIFE, HUSBAND, table.add()])
    assert (table.goods(), table.untapped()) == ((0, 0, 0, 1), [])


def test_one_action_sells_one_resource_for_one_gold():
    table = Dynasty()
    table.give(wood=2, stone=1)
    assert table.options(Move.SELL) == [WOOD, STONE]
    table.do(Move.SELL, WOOD, by=[WIFE])
    assert (table.goods(), table.untapped(), table.state.phase) == ((0, 1, 1, 1), [HUSBAND], Phase.ACT)


@pytest.mark.parametrize(
    ("second", "goods"),
    [((Move.SELL, WOOD), (0, 0, 1, 2)), ((Move.SELL, STONE), (0, 1, 0, 2)), ((Move.DONE,), (0, 1, 1, 1))],
)
def test_a_merchant_may_sell_a_second_resource_with_the_same_action(second, goods):
    table = Dynasty(Trait.MERCHANT)
    table.give(wood=2, stone=1)
    table.do(Move.SELL, WOOD, by=[WIFE])
    table.play(*second)
    assert (table.goods(), table.untapped(), table.state.phase) == (goods, [HUSBAND], Phase.ACT)


def test_a_merchant_with_one_resource_gets_one_gold():
    table = Dynasty(Trait.MERCHANT)
    table.give(crop=1)
    table.do(Move.SELL, CROP, by=[WIFE])
    assert (table.goods(), table.state.phase) == ((0, 0, 0, 1), Phase.ACT)


def test_a_family_that_is_all_tapped_can_only_end_its_turn():
    table = Dynasty(**priced("mill", actions=1), **priced("farm", "improve_", actions=1), needs_tile="off")
    table.own("farm")
    table.do(Move.EXPLORE, by=[WIFE, HUSBAND])
    table.give(crop=1)
    assert list(table.moves) == [Move.END_TURN]


@pytest.mark.parametrize(
    ("setting", "move", "goods"),
    [("harvest_actions", (Move.HARVEST, CROP, 0), (2, 0, 0, 0)), ("sale_actions", (Move.SELL, CROP), (0, 0, 0, 1))],
)
def test_a_house_rule_can_make_a_harvest_or_a_sale_take_more_actions(setting, move, goods):
    table = Dynasty(**{setting: 3})
    table.own("farm")
    table.give(crop=1)
    assert table.legal(move[0]) == []
    table.do(*move, by=[WIFE, HUSBAND, table.add()])
    assert (table.goods(), table.untapped()) == (goods, [])
