"""Trades between players, Traders, and promises."""

import pytest

from evenhand.simcore.games.dynasty.components import Trait
from evenhand.simcore.games.dynasty.state import ASKED, GIVEN, Move, Phase
from tests.simcore.games.dynasty.dynasty_table import (
    ACCESS,
    CROP,
    GOLD,
    HUSBAND,
    MARRIAGE,
    PAYMENT,
    PRESTIGE,
    STONE,
    THEIR_HUSBAND,
    THEIR_WIFE,
    WIFE,
    WOOD,
    Dynasty,
)


def terms(table, side):
    return [good for found, good, _ in table.legal(Move.ADD_GOOD) if found == side]


def test_one_action_of_the_proposer_trades_many_things_at_once():
    table = Dynasty()
    table.give(0, crop=2, gold=1)
    table.give(1, wood=1, stone=1, prestige=2)
    table.trade([CROP, CROP, GOLD], [WOOD, STONE, PRESTIGE])
    assert (table.goods(0), table.goods(1)) == ((0, 1, 1, 0), (2, 0, 0, 1))
    assert (table.untapped(0), table.untapped(1)) == ([HUSBAND], [THEIR_WIFE, THEIR_HUSBAND])
    assert [table.each(name) for name in ("prestige", "traded_prestige", "trades")] == [[1, 1], [1, -1], [1, 1]]


def test_any_other_player_can_be_asked_and_a_refusal_costs_nothing():
    table = Dynasty(players=4)
    table.give(gold=1)
    assert table.options(Move.TRADE) == [1, 2, 3]
    table.play(Move.TRADE, 2)
    table.play(Move.ADD_GOOD, GIVEN, GOLD)
    table.play(Move.PROPOSE)
    assert (table.state.seat, set(table.moves)) == (2, {Move.ACCEPT, Move.REFUSE})
    table.play(Move.REFUSE)
    assert (table.state.seat, table.state.phase, table.untapped()) == (0, Phase.ACT, [WIFE, HUSBAND])
    assert (table.goods()[GOLD], sum(table.each("trades"))) == (1, 0)


def test_a_trade_holds_only_promises_and_what_the_players_have_and_never_a_person():
    table = Dynasty()
    table.give(gold=1)
    table.add()
    table.add(seat=1, female=False)
    table.play(Move.TRADE, 1)
    assert len(table.moves) == len(table.legal(Move.ADD_GOOD)) + len(table.legal(Move.WITHDRAW))
    assert terms(table, GIVEN) == [GOLD, PAYMENT, ACCESS, MARRIAGE]
    table.play(Move.ADD_GOOD, GIVEN, GOLD)
    assert terms(table, GIVEN) == terms(table, ASKED) == [PAYMENT, ACCESS, MARRIAGE]


def test_no_good_goes_both_ways_and_a_deal_has_a_largest_size():
    table = Dynasty(deal_size=2)
    table.give(0, gold=5)
    table.give(1, gold=5)
    table.own("farm")
    table.play(Move.TRADE, 1)
    table.play(Move.ADD_GOOD, GIVEN, GOLD)
    assert GOLD not in terms(table, ASKED)
    table.play(Move.ADD_GOOD, GIVEN, GOLD)
    assert set(table.moves) == {Move.PROPOSE, Move.WITHDRAW}


def test_so_many_refused_or_withdrawn_offers_end_a_turns_dealing_and_accepted_ones_do_not_count():
    table = Dynasty(refusals_per_turn=2)
    table.trade([ACCESS])
    couple = table.add(), table.add(seat=1, female=False)
    table.play(Move.TRADE, 1)
    table.play(Move.WITHDRAW)
    table.court(*couple, ASKED)
    table.propose(answer=Move.REFUSE)
    assert table.legal(Move.TRADE) == table.legal(Move.ARRANGE_MARRIAGE) == []
    table.play(Move.END_TURN)
    assert table.options(Move.TRADE) == [0]


@pytest.mark.parametrize("improved", [0, 1])
def test_a_traded_building_works_for_its_new_owner_alone(improved):
    table = Dynasty()
    farm = table.own("farm", improved=improved)
    table.play(Move.TRADE, 1)
    assert table.legal(Move.ADD_BUILDING) == [(GIVEN, farm, improved)]
    table.play(Move.ADD_BUILDING, GIVEN, farm, improved)
    table.propose()
    table.play(Move.TAP, WIFE)
    assert table.legal(Move.HARVEST) == []
    table.play(Move.END_TURN)
    table.do(Move.HARVEST, CROP, 1, by=[THEIR_WIFE])
    assert table.goods(1)[CROP] == 1 + improved


def test_without_trading_there_are_still_sales_and_marriages():
    table = Dynasty(Trait.TRADER, trading="off")
    bride, _ = table.add(), table.add(seat=1, female=False)
    table.give(crop=1)
    assert [table.options(kind) for kind in (Move.TRADE, Move.SELL, Move.ARRANGE_MARRIAGE)] == [[], [CROP], [bride]]


def test_a_trader_has_one_free_trade_and_one_prestige_for_it_each_turn():
    table = Dynasty(Trait.TRADER)
    table.give(crop=3)
    table.trade([CROP])
    assert (table.untapped(), table.each("prestige")) == ([WIFE, HUSBAND], [1, 0])
    table.trade([CROP])
    assert (table.untapped(), table.each("prestige")) == ([HUSBAND], [1, 0])
    table.end_round()
    table.play(Move.END_TURN)
    table.trade([CROP])
    assert (table.untapped(), table.each("trader_prestige")) == ([WIFE, HUSBAND], [2, 0])


def test_by_the_other_reading_a_trader_scores_for_each_trade_in_which_something_changes_hands():
    table = Dynasty(Trait.TRADER, Trait.TRADER, trader_scores="each_trade")
    table.give(crop=3)
    table.trade([CROP], by=WIFE)
    table.trade([CROP], by=WIFE)
    assert (table.untapped(), table.each("trader_prestige")) == ([HUSBAND], [2, 0])
    table.trade([CROP], by=HUSBAND)
    table.trade([ACCESS], by=HUSBAND)
    assert (table.each("trader_prestige"), table.legal(Move.TRADE)) == ([3, 0], [])


def test_each_trader_still_has_the_free_trade_after_another_action():
    table = Dynasty(Trait.TRADER, Trait.TRADER)
    table.give(crop=3)
    table.do(Move.EXPLORE, by=[WIFE, HUSBAND])
    table.trade([CROP], by=WIFE)
    table.trade([CROP], by=HUSBAND)
    assert (table.each("trader_prestige"), table.legal(Move.TRADE)) == ([2, 0], [])


def test_a_newborn_trader_cannot_trade():
    table = Dynasty()
    assert table.baby(9, Trait.TRADER + 1).trait == Trait.TRADER
    assert table.legal(Move.TRADE) == []


def test_a_trader_scores_nothing_for_a_refusal_a_relatives_trade_or_an_answer():
    table = Dynasty(Trait.TRADER)
    table.give(crop=1)
    table.play(Move.TRADE, 1)
    table.propose([CROP], answer=Move.REFUSE)
    table.trade([CROP], by=HUSBAND)
    table.play(Move.END_TURN)
    table.trade([CROP], by=THEIR_WIFE, partner=0)
    assert (table.each("prestige"), table.each("trades")) == ([0, 0], [2, 2])


def test_a_trader_scores_nothing_for_swapping_like_buildings():
    table = Dynasty(Trait.TRADER)
    table.play(Move.TRADE, 1)
    for side in (GIVEN, ASKED):
        table.play(Move.ADD_BUILDING, side, table.own("farm", seat=side), 0)
    table.propose()
    table.play(Move.TAP, WIFE)
    assert table.each("prestige") == [0, 0]


def test_a_trader_scores_nothing_for_promises_alone():
    table = Dynasty(Trait.TRADER)
    table.trade([ACCESS], [MARRIAGE])
    assert table.each("prestige") == [0, 0]


def test_a_trader_whose_free_trade_was_only_promises_scores_for_a_real_one_made_with_her_action():
    table = Dynasty(Trait.TRADER)
    table.give(crop=1)
    table.trade([ACCESS])
    table.trade([CROP])
    assert (table.untapped(), table.each("prestige")) == ([HUSBAND], [1, 0])


@pytest.mark.parametrize(
    ("answer", "gold", "broken"), [(Move.KEEP_PROMISE, [1, 2], 0), (Move.BREAK_PROMISE, [3, 0], 1)]
)
def test_promised_gold_is_paid_or_not_before_the_debtors_next_turn_can_end(answer, gold, broken):
    table = Dynasty()
    table.give(gold=3)
    table.trade([PAYMENT, PAYMENT])
    assert (table.end_round(), table.goods()[GOLD]) == ([0, 1], 3)
    table.play(Move.END_TURN)
    assert Move.END_TURN not in table.moves
    table.play(answer, 1)
    assert ([table.goods(seat)[GOLD] for seat in range(2)], table.each("promises_broken")) == (gold, [broken, 0])
    assert (table.end_round(), table.legal(Move.BREAK_PROMISE)) == ([0], [])


def test_each_creditor_is_answered_apart_and_a_debtor_can_earn_the_gold_first():
    table = Dynasty(players=3)
    table.give(gold=1, crop=1)
    table.trade([PAYMENT], partner=1)
    table.trade([PAYMENT], by=HUSBAND, partner=2)
    table.end_round()
    table.play(Move.END_TURN)
    table.play(Move.END_TURN)
    table.play(Move.KEEP_PROMISE, 2)
    assert (table.options(Move.KEEP_PROMISE), table.options(Move.BREAK_PROMISE)) == ([], [1])
    table.do(Move.SELL, CROP, by=[WIFE])
    table.play(Move.KEEP_PROMISE, 1)
    assert [table.goods(seat)[GOLD] for seat in range(3)] == [0, 1, 1]


@pytest.mark.parametrize("kept", [True, False])
def test_a_promised_harvest_is_allowed_or_refused_once_by_the_owner(kept):
    table = Dynasty(husband=Trait.LUMBERJACK)
    child = table.add()
    table.own("mill", seat=1)
    table.trade(asked=[ACCESS])
    table.play(Move.HARVEST, WOOD, 1)
    assert table.state.seat == 1
    table.do(Move.KEEP_PROMISE if kept else Move.BREAK_PROMISE, by=[HUSBAND] * kept)
    assert (table.goods()[WOOD], table.untapped()) == ((2, [child]) if kept else (0, [HUSBAND, child]))
    assert (table.state.seat, table.legal(Move.HARVEST), table.each("promises_broken")) == (0, [], [0, not kept])


def test_a_promised_harvest_puts_its_resource_within_a_dowagers_reach():
    table = Dynasty()
    table.own("mine", seat=1)
    table.trade(asked=[ACCESS])
    table.court(table.add(Trait.DOWAGER), table.add(seat=1, female=False), ASKED)
    assert table.legal(Move.ADD_DOWRY) == [(GIVEN, STONE, 0), (GIVEN, GOLD, 0)]


@pytest.mark.parametrize(("answer", "size", "broken"), [(Move.ACCEPT, 4, 0), (Move.REFUSE, 3, 1)])
def test_a_promised_marriage_is_kept_or_broken_once_when_the_spouse_is_asked_for(answer, size, broken):
    table = Dynasty()
    table.trade(asked=[MARRIAGE])
    table.court(table.add(), table.add(seat=1, female=False), ASKED)
    table.propose(answer=answer)
    assert (len(table.family()), table.each("promises_broken")) == (size, [0, broken])
    table.court(table.add(), table.add(seat=1, female=False), ASKED)
    table.propose(answer=Move.REFUSE)
    assert table.each("promises_broken") == [0, broken]


@pytest.mark.parametrize(("leaving", "asked"), [(ASKED, [GOLD]), (GIVEN, [])])
def test_refusing_a_marriage_on_other_terms_breaks_no_promise(leaving, asked):
    table = Dynasty()
    table.give(1, gold=1)
    table.trade(asked=[MARRIAGE])
    table.court(table.add(), table.add(seat=1, female=False), leaving)
    table.propose(asked=asked, answer=Move.REFUSE)
    assert (table.each("promises_broken"), table.state.house[1].owes[0][MARRIAGE]) == ([0, 0], 1)


def test_a_debtor_can_keep_a_promise_of_marriage_by_offering_the_spouse():
    table = Dynasty()
    table.trade([MARRIAGE])
    table.court(table.add(), table.add(seat=1, female=False), GIVEN)
    table.propose()
    assert (table.each("promises_broken"), table.state.house[0].owes[1][MARRIAGE]) == ([0, 0], 0)


def test_a_traders_free_trade_is_free_however_many_actions_a_trade_takes():
    table = Dynasty(Trait.TRADER, trade_actions=3)
    table.trade([ACCESS])
    assert (table.untapped(), table.state.phase, table.legal(Move.TRADE)) == ([WIFE, HUSBAND], Phase.ACT, [])
