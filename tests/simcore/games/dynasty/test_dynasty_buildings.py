"""Building and improving, Architects and Builders, and what each building does."""

from collections import Counter

import pytest

from evenhand.simcore.games.dynasty.components import Trait
from evenhand.simcore.games.dynasty.state import ASKED, Move, Phase
from tests.simcore.games.dynasty.dynasty_table import CROP, GRANDPARENT, HUSBAND, WIFE, Dynasty, priced
from tests.table import fix


def site(*founders, **cost):
    """A table at which a farm costs this and needs no hex, and the farm."""
    table = Dynasty(*founders, needs_tile="off", **priced("farm", **cost), **priced("farm", "improve_", **cost))
    return table, table.index("buildings", "farm")


def having(name, amount, *founders, improved=False, **settings):
    table = Dynasty(*founders, **{f"buildings.{name}.amount": amount}, **settings)
    table.own(name, improved=improved)
    return table


def test_a_building_costs_its_resources_gold_and_actions_and_gives_no_prestige():
    table, farm = site(crop=1, wood=2, stone=3, gold=4, actions=2)
    table.give(crop=5, wood=5, stone=5, gold=5)
    table.do(Move.BUILD, farm, by=[WIFE, HUSBAND])
    assert (table.goods(), table.owned(farm), table.untapped()) == ((4, 3, 2, 1), (1, 0), [])
    assert table.each("prestige") == [0, 0]


@pytest.mark.parametrize("short", ["crop", "wood", "stone", "gold", "actions"])
def test_nothing_is_built_when_any_part_of_the_cost_is_lacking(short):
    table, farm = site(**{short: 3})
    table.give(crop=2, wood=2, stone=2, gold=2)
    assert farm not in table.options(Move.BUILD)
    table.give(crop=1, wood=1, stone=1, gold=1)
    table.add()
    assert farm in table.options(Move.BUILD)


def test_only_the_copies_in_the_deck_can_be_built():
    table, farm = site()
    table.play(Move.BUILD, farm)
    table.play(Move.BUILD, farm)
    assert table.owned(farm) == (2, 0)
    assert farm not in table.options(Move.BUILD)


def test_a_building_in_town_needs_no_hex():
    table = Dynasty(**priced("church"))
    assert table.options(Move.BUILD) == [table.index("buildings", "church")]


@pytest.mark.parametrize("times", [2, 3])
def test_ones_own_building_can_be_improved_once_for_its_own_cost_to_multiply_its_yield(times):
    table = Dynasty(improvement=times, **priced("farm", "improve_", stone=1, actions=1))
    table.give(stone=2)
    table.own("farm", seat=1)
    assert table.options(Move.IMPROVE) == []
    farm = table.own("farm")
    table.do(Move.IMPROVE, farm, by=[WIFE])
    assert (table.owned(farm), table.options(Move.IMPROVE)) == ((0, 1), [])
    table.do(Move.HARVEST, CROP, 0, by=[HUSBAND])
    assert table.goods() == (times, 0, 1, 0)


@pytest.mark.parametrize("improved", [False, True])
def test_a_harvest_comes_from_the_better_of_two_farms_alone(improved):
    table = having("farm", 1, improved=improved)
    table.own("farm")
    table.do(Move.HARVEST, CROP, 0, by=[WIFE])
    assert table.goods()[CROP] == 1 + improved


@pytest.mark.parametrize("kind", [Move.BUILD, Move.IMPROVE])
def test_an_architect_who_builds_saves_a_gold(kind):
    table, farm = site(Trait.ARCHITECT, gold=2, actions=1)
    table.own("farm")
    table.give(gold=1)
    table.do(kind, farm, by=[WIFE])
    assert (table.goods()[3], table.untapped()) == (0, [HUSBAND])
    assert table.owned(farm) == ((2, 0) if kind == Move.BUILD else (0, 1))


def test_an_architect_who_stays_at_home_saves_nothing():
    table, farm = site(Trait.ARCHITECT, gold=2, actions=1)
    table.give(gold=2)
    table.do(Move.BUILD, farm, by=[HUSBAND])
    table.play(Move.DONE)
    assert (table.goods()[3], table.untapped(), table.owned(farm)) == (0, [WIFE], (1, 0))


def test_architects_stack_even_beyond_the_actions_that_a_building_takes():
    table, farm = site(Trait.ARCHITECT, Trait.ARCHITECT, gold=2, actions=1)
    table.add()
    table.do(Move.BUILD, farm, by=[WIFE])
    assert (table.options(Move.TAP), table.legal(Move.DONE)) == ([HUSBAND], [])
    table.play(Move.TAP, HUSBAND)
    assert (table.goods()[3], table.owned(farm)) == (0, (1, 0))


def test_architects_bring_the_cost_no_lower_than_nothing():
    table, farm = site(Trait.ARCHITECT, Trait.ARCHITECT, gold=1, actions=2)
    table.do(Move.BUILD, farm, by=[WIFE, HUSBAND])
    assert (table.goods()[3], table.owned(farm)) == (0, (1, 0))


@pytest.mark.parametrize(("actions", "crew"), [(1, [WIFE]), (2, [WIFE]), (3, [WIFE, HUSBAND]), (4, [WIFE, HUSBAND])])
def test_each_builder_who_builds_saves_an_action(actions, crew):
    table, farm = site(Trait.BUILDER, Trait.BUILDER, actions=actions)
    table.do(Move.BUILD, farm, by=crew)
    assert (table.owned(farm), table.state.phase, len(table.untapped())) == ((1, 0), Phase.ACT, 2 - len(crew))


def test_a_tapped_builder_saves_nothing_and_no_builder_helps_to_explore():
    table, farm = site(Trait.BUILDER, actions=2)
    child = table.add()
    table.do(Move.EXPLORE, by=[WIFE, HUSBAND])
    assert table.untapped() == [child]
    assert farm not in table.options(Move.BUILD)


@pytest.mark.parametrize(
    ("trait", "prestige"), [(Trait.FARMER, 1 + 3), (Trait.EXPLORER, 2 + 3), (Trait.CONQUISTADOR, 0)]
)
def test_a_cartographic_society_adds_prestige_to_exploring_except_a_conquistadors(trait, prestige):
    table = having("cartographic-society", 3, trait)
    table.do(Move.EXPLORE, by=[WIFE] if trait == Trait.EXPLORER else [WIFE, HUSBAND])
    assert table.each("prestige") == [prestige, 0]


def test_midwives_add_prestige_to_a_birth_and_an_improved_one_counts_twice():
    table = having("midwife", 2, players=4, improved=True)
    table.own("midwife")
    table.baby()
    assert (table.state.family_prestige[0], table.state.building_prestige[0], table.state.prestige[0]) == (1, 6, 7)


def test_a_church_adds_prestige_to_both_kinds_of_wedding():
    table = having("church", 3)
    table.give(gold=3)
    table.suitor()
    table.play(Move.SUITOR, table.add())
    assert table.each("prestige") == [4, 0]
    table.court(table.add(), table.add(seat=1, female=False), ASKED)
    table.propose()
    assert table.each("prestige") == [8, 0]


@pytest.mark.parametrize(("amount", "faces"), [(2, [7, 1, 2]), (4, [8, 0, 2])])
def test_a_physiognomist_turns_the_recessive_parents_faces_into_dominant_ones(amount, faces):
    table = having("physiognomist", amount, Trait.BUILDER, Trait.TRADER)
    babies = Counter(table.copy().baby(pips, 1).trait for pips in range(1, 11))
    assert [babies[trait] for trait in (Trait.BUILDER, Trait.TRADER, Trait.FARMER)] == faces


def test_patronage_makes_items_cheaper_down_to_nothing():
    table = having("patronage", 4)
    table.give(gold=5)
    for item in table.stock("build-an-armada", "hold-a-feast"):
        table.play(Move.BUY_ITEM, item)
    assert (table.goods()[3], table.each("prestige")) == (0, [24, 0])


def test_a_hospital_saves_the_dying_on_as_many_faces_as_its_amount():
    ward, deaths = having("hospital", 4), []
    ward.descend(3)
    ward.end_round(GRANDPARENT)
    for pips in range(1, 11):
        table = ward.copy()
        fix(table.state.cures, pips)
        table.play(Move.LOSE, WIFE)
        deaths.append(table.state.deaths[0])
    assert deaths == [0] * 4 + [1] * 6


@pytest.mark.parametrize(("amount", "crew"), [(1, [WIFE, HUSBAND]), (5, [])])
def test_an_academy_takes_actions_off_building(amount, crew):
    table = having("academy-of-science", amount, **priced("church", actions=3))
    church = table.index("buildings", "church")
    table.do(Move.BUILD, church, by=crew)
    assert table.owned(church) == (1, 0)


def test_guilds_add_gold_to_each_resource_sold():
    table = having("guilds", 2, Trait.MERCHANT)
    table.give(crop=2)
    table.do(Move.SELL, CROP, by=[WIFE])
    table.play(Move.SELL, CROP)
    assert table.goods() == (0, 0, 0, 6)


def test_a_city_hall_gives_prestige_at_the_end_of_each_round_and_of_the_last():
    table = having("city-hall", 2, round_limit=2)
    table.give(1, prestige=3)
    table.end_round()
    table.end_round()
    assert (table.each("building_prestige"), table.winners) == ([4, 0], [0])
