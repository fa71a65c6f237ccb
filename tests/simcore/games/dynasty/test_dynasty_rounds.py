"""The sequence of a round, events, death, and winning."""

import pytest

from evenhand.simcore.games.dynasty.components import NONE, Trait
from evenhand.simcore.games.dynasty.state import Move, Phase
from tests.simcore.games.dynasty.dynasty_table import (
    CROP,
    GRANDPARENT,
    GREAT_GRANDPARENT,
    HUSBAND,
    PARENT,
    PLAIN,
    STONE,
    THEIR_HUSBAND,
    THEIR_WIFE,
    WIFE,
    WOOD,
    Dynasty,
    always,
)
from tests.table import match_of


@pytest.mark.parametrize(
    "rounds", [[[0, 1], [1, 0], [0, 1]], [[0, 1, 2], [1, 2, 0], [2, 0, 1], [0, 1, 2]]], ids=["two", "three"]
)
def test_turns_go_clockwise_from_the_leader_whose_token_moves_left_each_round(rounds):
    table = Dynasty(players=len(rounds[0]))
    assert [table.end_round() for _ in rounds] == rounds


def test_people_stay_tapped_until_the_round_is_over():
    table = Dynasty()
    table.do(Move.EXPLORE, by=[WIFE, HUSBAND])
    table.play(Move.END_TURN)
    assert table.untapped() == []
    table.end_round()
    assert table.untapped() == [WIFE, HUSBAND]


def test_each_round_turns_up_a_suitor_on_top_of_the_unbought_ones():
    table = Dynasty()
    pile, deck = list(table.state.suitors), list(table.state.suitor_deck)
    table.end_round()
    table.end_round()
    assert len(pile) == 1
    assert list(table.state.suitors) == [*pile, deck[-1], deck[-2]]


def test_play_goes_on_when_the_suitor_deck_is_empty():
    table = Dynasty()
    table.state.suitor_deck.clear()
    table.end_round()
    assert (table.state.round, len(table.state.suitors)) == (2, 1)


def test_each_round_has_one_event_and_the_deck_is_used_again_when_it_runs_out():
    table, events = Dynasty(**always("tax", -1), **always("blight", -1), **always("cave-in", -1)), []
    for _ in range(6):
        events.append(table.rules.tables["events"][table.state.event].id)
        table.end_round()
    assert sorted(events[:3]) == sorted(events[3:]) == ["blight", "cave-in", "tax"]


@pytest.mark.parametrize(("amount", "gold"), [(2, [7, 4]), (-1, [2, 0])])
def test_an_event_gives_to_everyone_or_takes_what_they_have(amount, gold):
    table = Dynasty(**always("tax", amount))
    table.give(gold=3)
    table.end_round()
    assert [table.goods(seat) for seat in range(2)] == [(0, 0, 0, count) for count in gold]


@pytest.mark.parametrize(
    ("event", "amount", "goods"),
    [("fine-summer", 2, (3, 1, 1, 0)), ("forest-fire", -1, (1, 0, 1, 0)), ("cave-in", -5, (1, 1, 0, 0))],
)
def test_an_event_changes_the_harvest_of_one_resource_but_not_below_nothing(event, amount, goods):
    table = Dynasty(Trait.FERTILE, Trait.FERTILE, **always(event, amount))
    for name, resource in (("farm", CROP), ("mill", WOOD), ("mine", STONE)):
        table.own(name)
        table.do(Move.HARVEST, resource, 0, by=[table.add(Trait.FERTILE)])
    assert table.goods() == goods


@pytest.mark.parametrize(
    ("trait", "amount", "price"), [(PLAIN, 1, 4), (PLAIN, -1, 2), (PLAIN, -5, 0), (Trait.DOWAGER, 1, 1)]
)
def test_an_event_changes_the_price_of_a_suitor(trait, amount, price):
    table = Dynasty(**always("season-of-balls", amount))
    table.give(gold=4)
    table.suitor()
    table.play(Move.SUITOR, table.add(trait))
    assert table.goods()[3] == 4 - price


def struck(table, pips):
    """The generation of seat 0 that this face strikes, if any."""
    table = table.copy()
    table.end_round(pips)
    if (table.state.phase, table.state.seat) != (Phase.DEATH, 0):
        return None
    (generation,) = {table.state.person[index].generation for index in table.options(Move.LOSE)}
    return generation


def test_nobody_dies_until_a_family_has_three_generations():
    table = Dynasty()
    table.descend(2)
    assert [struck(table, pips) for pips in range(1, 11)] == [None] * 10


def test_death_rolls_begin_in_the_very_round_that_a_third_generation_is_born():
    table = Dynasty()
    daughter = table.add()
    table.give(gold=3)
    table.suitor()
    table.play(Move.SUITOR, daughter)
    table.end_round(PARENT)
    table.play(Move.END_TURN)
    table.baby(mother=daughter)
    table.end_round(GRANDPARENT)
    assert (table.state.round, table.options(Move.LOSE)) == (2, [WIFE, HUSBAND])


@pytest.mark.parametrize(
    ("generations", "victims"),
    [
        (1, [None] * 10),
        (2, [None] * 8 + [0] * 2),
        (3, [None] * 5 + [0] * 3 + [1] * 2),
        (4, [0] * 5 + [1] * 3 + [2] * 2),
        (5, [1] * 5 + [2] * 3 + [3] * 2),
    ],
    ids=["never", "a fifth", "half", "always", "sparing the fifth generation"],
)
def test_five_faces_strike_a_great_grandparent_three_a_grandparent_and_two_a_parent(generations, victims):
    table = Dynasty()
    table.descend(generations)
    table.descend(3, seat=1)
    assert [struck(table, pips) for pips in range(1, 11)] == victims


def test_generations_can_be_counted_from_the_deepest_family_instead():
    table = Dynasty(generations="deepest_family")
    table.descend(2)
    table.descend(4, seat=1)
    assert [struck(table, pips) for pips in (GREAT_GRANDPARENT, GRANDPARENT, PARENT)] == [0, 1, None]


def test_one_roll_costs_each_family_one_member_of_its_owners_choice():
    table = Dynasty()
    table.descend(3)
    table.descend(3, seat=1)
    cards = table.state.supply[PLAIN]
    table.end_round(GRANDPARENT)
    for seat, couple in enumerate([[WIFE, HUSBAND], [THEIR_WIFE, THEIR_HUSBAND]]):
        assert (table.state.seat, table.state.leader, table.options(Move.LOSE)) == (seat, 0, couple)
        table.play(Move.LOSE, couple[seat])
        assert couple[seat] not in table.family(seat)
    assert (table.state.round, table.state.seat, table.state.supply[PLAIN]) == (2, 1, cards + 2)
    assert [table.each(name) for name in ("deaths", "family_size", "generations")] == [[1, 1], [3, 3], [3, 3]]


def test_death_rolls_go_on_when_no_family_has_three_generations_any_more():
    table = Dynasty()
    child, _ = table.descend(3)
    for pips, victim in ((GRANDPARENT, WIFE), (GRANDPARENT, HUSBAND), (PARENT, child)):
        table.end_round(pips)
        table.play(Move.LOSE, victim)
    assert table.each("deaths") == [3, 0]


def test_a_widow_can_have_no_baby_until_she_marries_again():
    table = Dynasty()
    table.descend(3)
    table.end_round(GRANDPARENT)
    table.play(Move.LOSE, HUSBAND)
    table.play(Move.END_TURN)
    assert (table.options(Move.BABY), table.each("cannot_grow")) == ([], [1, 0])
    table.give(gold=3)
    table.suitor()
    table.play(Move.SUITOR, WIFE)
    table.end_round()
    assert (table.options(Move.BABY), table.each("cannot_grow")) == ([WIFE], [0, 0])


def test_a_dead_suitor_adds_no_card_to_the_supply():
    table = Dynasty()
    child, _ = table.descend(3)
    table.give(gold=3)
    table.suitor()
    table.play(Move.SUITOR, child)
    supply = list(table.state.supply)
    table.end_round(PARENT)
    table.play(Move.LOSE, table.state.person[child].spouse)
    assert (list(table.state.supply), table.state.person[child].spouse) == (supply, NONE)


def test_someone_long_lived_can_take_the_roll_and_live_every_time():
    table = Dynasty(Trait.LONG_LIVED)
    table.descend(3)
    for _ in range(3):
        table.end_round(GRANDPARENT)
        assert table.options(Move.LOSE) == [WIFE, HUSBAND]
        table.play(Move.LOSE, WIFE)
    assert (len(table.family()), table.each("deaths"), table.state.round) == (4, [0, 0], 4)


def test_someone_long_lived_shields_no_other_generation():
    table = Dynasty(Trait.LONG_LIVED)
    child, _ = table.descend(3)
    table.end_round(PARENT)
    assert table.options(Move.LOSE) == [child]


def test_an_item_costs_its_gold_and_no_action_and_is_sold_once():
    table = Dynasty()
    armada, feast = table.stock("build-an-armada", "hold-a-feast")
    table.give(gold=8)
    assert table.options(Move.BUY_ITEM) == [feast]
    table.give(gold=10)
    table.play(Move.BUY_ITEM, armada)
    assert (table.goods()[3], table.untapped(), table.options(Move.BUY_ITEM)) == (9, [WIFE, HUSBAND], [feast])
    assert table.each("prestige") == table.each("item_prestige") == [20, 0]


@pytest.mark.parametrize("actions", [0, 1])
def test_a_tapped_family_can_buy_an_item_unless_that_takes_an_action(actions):
    table = Dynasty(item_actions=actions)
    armada, feast = table.stock("build-an-armada", "hold-a-feast")
    table.give(gold=12)
    table.do(Move.BUY_ITEM, armada, by=[WIFE] * actions)
    assert len(table.untapped()) == 2 - actions
    table.give(crop=2)
    for index in table.untapped():
        table.do(Move.SELL, CROP, by=[index])
    assert table.options(Move.BUY_ITEM) == ([] if actions else [feast])


def sell_out(table):
    """The player whose turn it is buys every item, for 4 prestige each."""
    items = table.stock(*["hold-a-feast", "build-a-statue", "build-a-fountain"][: table.state.players])
    table.give(table.state.seat, gold=3 * len(items))
    for item in items:
        table.play(Move.BUY_ITEM, item)


def test_the_round_of_the_last_item_is_played_out_and_the_most_prestige_wins():
    table = Dynasty(players=3)
    table.end_round()
    table.give(0, prestige=12)
    sell_out(table)
    table.play(Move.END_TURN)
    table.play(Move.END_TURN)
    table.do(Move.EXPLORE, by=[WIFE, HUSBAND])
    assert table.end_round() == [0]
    assert (table.winners, table.state.round, table.game.endings[table.state.ending]) == ([0], 2, "last item")


def test_a_tie_is_shared_whatever_else_the_players_have():
    table = Dynasty(players=3)
    table.give(2, prestige=12, gold=5)
    sell_out(table)
    table.end_round()
    assert table.winners == [0, 2]


def test_nobody_has_to_buy_the_last_item_and_holding_out_is_counted():
    table = Dynasty()
    statue, _ = table.stock("build-a-statue", "hold-a-feast")
    table.give(0, gold=5)
    table.give(1, gold=3)
    table.end_round()
    table.play(Move.END_TURN)
    table.play(Move.BUY_ITEM, statue)
    for _ in range(3):
        table.end_round()
    assert (table.state.is_over(), table.each("turns_holding_out")) == (False, [0, 2])


def test_a_round_limit_ends_the_game_with_items_unsold():
    table = Dynasty(round_limit=2)
    table.give(1, prestige=1)
    table.end_round()
    assert not table.state.is_over()
    table.end_round()
    assert (table.winners, table.game.endings[table.state.ending]) == ([1], "round limit")
    assert match_of("dynasty", variants=["thirty-rounds"]).rulebook.rules.round_limit == 30
