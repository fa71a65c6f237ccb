from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from evenhand.simcore.kit import Moves, Pile, Record, Stream, pack, size, unpack


class Cards(Record):
    deck: Pile = size(20)
    hand: Pile = size(3)


def pile_of(cards):
    deck = Cards().deck
    for card in cards:
        deck.add(card)
    return deck


@given(
    st.lists(st.tuples(st.sampled_from(["add", "put_under", "draw", "remove", "sort"]), st.integers(0, 5)), max_size=20)
)
def test_a_pile_behaves_as_a_list_and_leaves_no_trace_of_cards_taken(steps):
    pile, model = Cards().deck, []
    for step, card in steps:
        if step in ("add", "put_under"):
            getattr(pile, step)(card)
            model.insert(len(model) if step == "add" else 0, card)
        elif step == "sort":
            pile.sort()
            model.sort()
        elif step == "draw" and model:
            assert pile.draw() == model.pop()
        elif card in model:
            pile.remove(card)
            model.remove(card)
    assert list(pile) == model
    assert bytes(pile) == bytes(pile_of(model))


def test_every_shuffle_is_as_likely():
    stream, orders = Stream(), Counter()
    for _ in range(2400):
        pile = pile_of(range(4))
        pile.shuffle(stream)
        orders[tuple(pile)] += 1
    assert len(orders) == 24
    assert stats.chisquare(list(orders.values())).pvalue > 1e-4


def test_dealing_stops_when_the_pile_is_empty():
    hand = Cards().hand
    pile_of([4, 5]).deal(hand, 3)
    assert list(hand) == [5, 4]


@pytest.mark.parametrize(
    "misuse",
    [lambda: pile_of([]).draw(), lambda: pile_of([1]).remove(2), lambda: pile_of(range(21)), lambda: pile_of([1])[1]],
)
def test_misuse_is_an_error(misuse):
    with pytest.raises(IndexError):
        misuse()


@given(st.integers(0, 255), *[st.integers(0, 65535)] * 3)
def test_a_packed_move_unpacks(kind, first, second, third):
    assert unpack(pack(kind, first, second, third)) == (kind, first, second, third)


@given(st.sets(st.integers(0, 62)))
def test_a_set_of_details_gives_a_move_each(details):
    moves = Moves()
    moves.add(1)
    moves.add_each(7, sum(1 << detail for detail in details))
    assert list(moves) == [1, *(pack(7, detail) for detail in sorted(details))]


@given(st.integers(0, 4), st.integers(0, 4), st.integers(0, 9))
def test_a_draw_takes_the_top_cards_and_shuffles_the_discards_only_when_it_needs_them(left, discarded, count):
    deck, discards, hand = pile_of(range(left)), pile_of(range(10, 10 + discarded)), pile_of([])
    deck.draw_to(hand, count, discards, Stream())
    assert len(hand) == min(count, left + discarded)
    assert list(hand)[:left] == list(reversed(range(left)))[:count]
    assert len(discards) == (0 if count > left else discarded)
    assert sorted([*deck, *discards, *hand]) == [*range(left), *range(10, 10 + discarded)]
