"""Set-up, and the printed components."""

import itertools
from collections import Counter
from fractions import Fraction

import pytest

from evenhand.simcore.errors import BadInput
from evenhand.simcore.games.dynasty import GAME
from evenhand.simcore.games.dynasty.components import Trait
from evenhand.simcore.games.dynasty.state import Move
from tests.simcore.games.dynasty.dynasty_table import BARE, CROP, STONE, WOOD, Box, Dynasty
from tests.table import fix, match_of

PLAYERS = range(2, 6)
PRINTED = {(3, 4): 9, (4, 6): 5, (5, 8): 4, (6, 10): 3, (7, 13): 3, (8, 16): 2, (9, 20): 1}  # gold, prestige: items


def test_a_game_is_short_and_for_four_by_default():
    setup = match_of("dynasty").setup
    assert (setup.players, setup.mode) == (4, "short")


@pytest.mark.parametrize("players", [1, 6])
def test_two_to_five_can_play(players):
    with pytest.raises(BadInput, match="2, 3, 4 or 5 players"):
        Box(players)


def test_each_player_chooses_a_husband_and_a_wife_from_twelve_traits_and_which_is_dominant():
    table = Box().start()
    assert sorted(table.legal(Move.FOUND)) == list(itertools.product(range(12), range(2), [0]))
    table.play(Move.FOUND, Trait.EXPLORER, 0)
    assert table.legal(Move.FOUND) == [(trait, 1, 0) for trait in range(12)]
    table.play(Move.FOUND, Trait.TRADER, 1)
    couple = [table.state.person[index] for index in table.family()]
    assert [(one.trait, one.female, one.dominant, one.spouse) for one in couple] == [
        (Trait.EXPLORER, False, True, 1),
        (Trait.TRADER, True, False, 0),
    ]
    assert (table.state.faction[0], table.state.seat) == (Trait.EXPLORER, 1)


def test_a_given_faction_fixes_only_the_dominant_founder():
    table = Box(factions=["long-lived"]).start()
    assert set(table.options(Move.FOUND)) == {Trait.LONG_LIVED}
    table.play(Move.FOUND, Trait.LONG_LIVED, 1)
    assert len(table.options(Move.FOUND)) == 12


def test_random_founders_are_any_pair_of_traits_with_equal_chance():
    box, couples = Box(founders="random"), []
    for first, second in itertools.product(range(1, 13), repeat=2):
        table = box.copy()
        fix(table.state.births[0], first, 1, second)
        table.start()
        couples.append(tuple(table.state.person[index].trait for index in table.family()))
    assert sorted(couples) == list(itertools.product(range(12), repeat=2))


def test_matched_founders_both_have_the_trait_of_the_faction():
    table = Box(factions=["fertile", "builder"], founders="matched").start()
    traits = [[table.state.person[index].trait for index in table.family(seat)] for seat in range(2)]
    assert traits == [[Trait.FERTILE] * 2, [Trait.BUILDER] * 2]


@pytest.mark.parametrize(("players", "pool"), [(2, (1, 1, 2)), (3, (2, 2, 2)), (4, (2, 3, 3)), (5, (3, 3, 4))])
def test_the_pool_has_two_resources_a_player_and_the_odd_ones_are_random(players, pool):
    pools = set()
    for pips in (1, 2, 3):
        table = Box(players)
        fix(table.state.shuffles[0], pips)
        pools.add(tuple(table.start().found().state.pool))
    assert pools == set(itertools.permutations(pool))


@pytest.mark.parametrize("players", PLAYERS)
def test_the_draft_goes_round_and_back_and_leaves_everyone_two_resources_and_a_gold(players):
    table = Box(players, **{key: value for key, value in BARE.items() if key.startswith("events")}).start().found()
    assert table.draft() == [*range(players), *reversed(range(players))]
    assert [(sum(table.goods(seat)[:3]), table.goods(seat)[3]) for seat in range(players)] == [(2, 1)] * players
    assert (table.state.round, table.state.seat, table.state.leader, table.untapped()) == (1, 0, 0, [0, 1])


def test_a_resource_that_has_left_the_pool_cannot_be_drafted():
    table = Box(3).start().found()
    table.play(Move.DRAFT, WOOD)
    table.play(Move.DRAFT, WOOD)
    assert table.options(Move.DRAFT) == [CROP, STONE]
    assert table.goods(1)[:3] == (0, 1, 0)


@pytest.mark.parametrize(
    ("players", "tiles", "copies", "deck"),
    [(2, 15, (2, 1, 1, 1), 15), (3, 20, (3, 1, 1, 1), 18), (4, 25, (4, 2, 1, 1), 25), (5, 30, (5, 2, 2, 1), 31)],
)
def test_the_tiles_and_the_building_deck_grow_with_the_players(players, tiles, copies, deck):
    table = Dynasty(players=players)
    groups = [
        "farm mill mine",
        "cartographic-society midwife physiognomist patronage",
        "church hospital academy-of-science",
        "guilds city-hall",
    ]
    for names, count in zip(groups, copies):
        assert {table.state.unbuilt[table.index("buildings", name)] for name in names.split()} == {count}
    assert (len(table.state.tiles), sum(table.state.unbuilt)) == (tiles, deck)


@pytest.mark.parametrize("players", PLAYERS)
@pytest.mark.parametrize(("mode", "each"), [("short", 1), ("long", 2)])
def test_a_short_game_has_one_item_a_player_and_a_long_game_two(players, mode, each):
    items = list(Dynasty(players=players, mode=mode).state.items)
    assert len(items) == len(set(items)) == players * each


def test_the_27_items_cost_131_gold_and_give_219_prestige():
    items = [(row["gold"], row["prestige"]) for row in GAME.tables["items"].read()]
    assert Counter(items) == PRINTED
    assert (len(items), *map(sum, zip(*items))) == (27, 131, 219)


def test_both_items_of_a_short_game_for_two_cost_three_in_36_games_of_351():
    box, games, cheap = Box(**BARE, founders="matched", tiles_per_player=0), 1000, 0
    for pile in (box.rules.suitors, box.rules.tiles):  # shuffling these would take most of the time
        pile.clear()
    for seed in range(games):
        table = box.copy()
        table.state.shuffles[2]._seed(seed, 0)
        cheap += [table.rules.item[item].gold for item in table.start().state.items] == [3, 3]
    chance = Fraction(36, 351)
    assert abs(cheap / games - chance) < 4 * (chance * (1 - chance) / games) ** 0.5
