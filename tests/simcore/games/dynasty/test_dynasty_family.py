"""Expanding the family: babies, suitors and arranged marriages."""

import itertools
from collections import Counter
from fractions import Fraction

import pytest

from evenhand.simcore.games.dynasty.components import Trait
from evenhand.simcore.games.dynasty.state import ASKED, GIVEN, Move
from evenhand.simcore.records.primitives import listener
from tests.simcore.games.dynasty.dynasty_table import (
    CROP,
    GOLD,
    HUSBAND,
    PLAIN,
    PRESTIGE,
    THEIR_HUSBAND,
    THEIR_WIFE,
    WIFE,
    WOOD,
    Dynasty,
)

MOTHERS, FATHERS = Trait.BUILDER, Trait.MERCHANT


def use_up(table, *traits):
    for trait in traits:
        while table.state.supply[trait]:
            table.add(trait, seat=1)


def test_a_baby_taps_both_parents_arrives_tapped_and_gives_a_prestige():
    table = Dynasty()
    baby = table.baby()
    assert (baby.generation, table.untapped()) == (1, [])
    assert table.each("prestige") == table.each("family_prestige") == [1, 0]
    assert (table.each("family_size"), table.each("generations")) == ([3, 2], [2, 1])


@pytest.mark.parametrize("busy", [WIFE, HUSBAND])
def test_a_baby_needs_a_married_couple_who_are_both_untapped(busy):
    table = Dynasty()
    table.add()
    table.add(female=False)
    assert table.options(Move.BABY) == [WIFE]
    table.give(crop=1)
    table.do(Move.SELL, CROP, by=[busy])
    assert table.options(Move.BABY) == []


@pytest.mark.parametrize("couple", [(Trait.FERTILE, PLAIN), (PLAIN, Trait.FERTILE)])
def test_with_either_parent_fertile_a_birth_takes_only_the_mothers_action(couple):
    table = Dynasty(*couple)
    busy = table.copy()
    table.baby()
    assert (table.untapped(), table.options(Move.BABY)) == ([HUSBAND], [])
    busy.give(crop=1)
    busy.do(Move.SELL, CROP, by=[HUSBAND])
    assert busy.options(Move.BABY) == [WIFE]


@pytest.mark.parametrize("mother_is_dominant", [True, False])
def test_five_faces_give_the_dominant_parents_trait_three_the_recessives_and_two_a_random_one(mother_is_dominant):
    table = Dynasty(MOTHERS, FATHERS)
    table.state.person[WIFE].dominant, table.state.person[HUSBAND].dominant = mother_is_dominant, not mother_is_dominant
    dominant, recessive = (MOTHERS, FATHERS) if mother_is_dominant else (FATHERS, MOTHERS)
    babies = [table.copy().baby(pips, 1).trait for pips in range(1, 11)]
    assert babies == [dominant] * 5 + [recessive] * 3 + [Trait.FARMER] * 2


@pytest.mark.parametrize(("father", "sixtieths"), [(FATHERS, {MOTHERS: 31, FATHERS: 19}), (MOTHERS, {MOTHERS: 49})])
def test_the_chance_of_each_trait_is_so_many_sixtieths(father, sixtieths):
    table, chances = Dynasty(MOTHERS, father), Counter()
    for pips in range(1, 11):
        draws = [[draw] for draw in range(1, 13)] if pips > 8 else [[]]
        for draw in draws:
            chances[table.copy().baby(pips, *draw).trait] += Fraction(1, 10 * len(draws))
    assert chances == {trait: Fraction(sixtieths.get(trait, 1), 60) for trait in Trait}


@pytest.mark.parametrize("dominant", [True, False])
def test_a_coin_decides_between_parents_of_equal_dominance(dominant):
    table = Dynasty(MOTHERS, FATHERS)
    table.state.person[WIFE].dominant = table.state.person[HUSBAND].dominant = dominant
    outcomes = {tuple(table.copy().baby(coin, pips).trait for pips in (1, 6)) for coin in (1, 2)}
    assert outcomes == {(MOTHERS, FATHERS), (FATHERS, MOTHERS)}


def test_one_flip_gives_the_gender_and_a_matching_second_makes_the_trait_dominant():
    table = Dynasty()
    babies = {flips: table.copy().baby(1, *flips) for flips in itertools.product((1, 2), repeat=2)}
    assert babies[1, 1].female == babies[1, 2].female != babies[2, 1].female == babies[2, 2].female
    assert [flips for flips, baby in babies.items() if baby.dominant] == [(1, 1), (2, 2)]


def test_a_trait_that_has_run_out_is_rolled_again_and_is_never_the_random_one():
    table = Dynasty(MOTHERS, FATHERS, cards_per_trait=4)
    use_up(table, MOTHERS)
    assert table.copy().baby(1, 5, 6).trait == FATHERS
    assert [table.copy().baby(9, draw).trait for draw in range(1, 12)] == [trait for trait in Trait if trait != MOTHERS]


def test_a_replay_says_why_the_birth_die_is_rolled_again():
    table, lines = Dynasty(Trait.FARMER, Trait.MERCHANT, cards_per_trait=4), []
    use_up(table, Trait.FARMER)
    token = listener.set(lines.append)
    table.baby(1, 6)
    listener.reset(token)
    assert lines[:2] == ["The die shows 1, but no Farmer card is left, so it is rolled again.", "The die shows 6."]


def test_no_baby_is_born_without_a_family_card():
    table = Dynasty(cards_per_trait=4)
    use_up(table, *Trait)
    assert table.options(Move.BABY) == []


def test_a_suitor_costs_three_gold_joins_the_spouses_generation_taps_both_and_gives_a_prestige():
    table = Dynasty()
    bride, below = table.add(), list(table.state.suitors)
    table.suitor(Trait.EXPLORER)
    table.give(gold=2)
    assert table.options(Move.SUITOR) == []
    table.give(gold=1)
    table.play(Move.SUITOR, bride)
    groom = table.state.person[table.family()[-1]]
    assert (groom.trait, groom.female, groom.generation, groom.spouse) == (Trait.EXPLORER, False, 1, bride)
    assert (table.goods()[GOLD], table.untapped(), table.each("family_prestige")) == (0, [WIFE, HUSBAND], [1, 0])
    assert list(table.state.suitors) == below


def test_only_the_top_suitor_is_for_sale_to_someone_single_untapped_and_of_the_other_gender():
    table = Dynasty()
    daughter, son, busy = table.add(), table.add(female=False), table.add(female=False)
    table.give(gold=9, crop=1)
    table.do(Move.SELL, CROP, by=[busy])
    table.state.suitors.clear()
    assert table.options(Move.SUITOR) == []
    table.suitor(female=False)
    table.suitor(female=True)
    assert table.options(Move.SUITOR) == [son]
    table.play(Move.SUITOR, son)
    assert table.options(Move.SUITOR) == [daughter]


def test_a_suitor_is_free_for_a_dowager_but_not_for_her_sister():
    table = Dynasty()
    dowager, _ = table.add(Trait.DOWAGER), table.add()
    table.suitor()
    assert table.options(Move.SUITOR) == [dowager]
    table.play(Move.SUITOR, dowager)
    assert (table.goods()[GOLD], table.each("prestige")) == (0, [1, 0])


@pytest.mark.parametrize(("leaving", "gainer"), [(ASKED, 0), (GIVEN, 1)])
def test_an_arranged_marriage_taps_the_couple_and_scores_for_the_family_that_gains_one(leaving, gainer):
    table = Dynasty()
    couple = table.add(generation=1), table.add(seat=1, female=False, generation=2)
    table.court(*couple, leaving)
    table.propose()
    assert set(table.family(gainer)[2:]) == set(couple)
    assert [(table.state.person[one].spouse, table.state.person[one].generation) for one in couple] == [
        (other, 1 + gainer) for other in reversed(couple)
    ]
    assert (table.untapped(0), table.untapped(1)) == ([WIFE, HUSBAND], [THEIR_WIFE, THEIR_HUSBAND])
    assert (table.state.family_prestige[gainer], table.state.prestige[1 - gainer]) == (1, 0)
    assert (table.state.family_size[gainer], table.state.family_size[1 - gainer]) == (4, 2)
    assert (table.each("marriages"), table.each("trades"), table.state.seat) == ([1, 1], [0, 0], 0)


def test_an_arranged_marriage_needs_a_man_and_a_woman_of_two_families_both_single_and_untapped():
    table = Dynasty()
    groom, busy, _ = table.add(female=False), table.add(female=False), table.add()
    table.give(crop=1)
    table.do(Move.SELL, CROP, by=[busy])
    assert table.legal(Move.ARRANGE_MARRIAGE) == []
    table.play(Move.END_TURN)
    bride = table.add(seat=1)
    assert table.legal(Move.ARRANGE_MARRIAGE) == [(bride, 0, 0)]
    table.play(Move.ARRANGE_MARRIAGE, bride, 0)
    assert set(table.options(Move.MATCH)) == {groom}


def test_goods_can_go_with_a_marriage_and_a_refusal_changes_nothing():
    table = Dynasty()
    couple = table.add(), table.add(seat=1, female=False)
    table.give(0, gold=2, prestige=1)
    table.give(1, wood=1)
    for answer, goods, prestige, untapped in [
        (Move.REFUSE, [(0, 0, 0, 2), (0, 1, 0, 0)], [1, 0], 3),
        (Move.ACCEPT, [(0, 1, 0, 0), (0, 0, 0, 2)], [1, 1], 2),
    ]:
        table.court(*couple, ASKED)
        table.propose([GOLD, GOLD, PRESTIGE], [WOOD], answer)
        assert ([table.goods(0), table.goods(1)], table.each("prestige")) == (goods, prestige)
        assert len(table.untapped(0)) == len(table.untapped(1)) == untapped


@pytest.mark.parametrize("side", [GIVEN, ASKED])
@pytest.mark.parametrize(("good", "dowry"), [(GOLD, (0, 0, 0, 3)), (WOOD, (0, 3, 0, 0))])
def test_a_dowager_who_marries_draws_three_gold_or_of_a_resource_within_reach_for_the_deal(side, good, dowry):
    table = Dynasty()
    table.own("mill", seat=side)
    table.own("farm", seat=1 - side)
    couple = [table.add(Trait.DOWAGER if seat == side else PLAIN, seat, female=seat == 0) for seat in range(2)]
    table.court(*couple, ASKED)
    assert table.legal(Move.ADD_DOWRY) == [(side, WOOD, 0), (side, GOLD, 0)]
    table.play(Move.ADD_DOWRY, side, good)
    assert table.legal(Move.ADD_DOWRY) == []
    table.propose()
    assert (table.goods(side), table.goods(1 - side)) == ((0, 0, 0, 0), dowry)


def test_a_dowager_draws_nothing_for_a_relatives_marriage():
    table = Dynasty(Trait.DOWAGER)
    table.court(table.add(), table.add(seat=1, female=False), ASKED)
    assert table.legal(Move.ADD_DOWRY) == []
