import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand import Pile, Record, Stream, TrackedPile, size

EVERY_SEAT = set(range(8))


class Cards(Record):
    hand: TrackedPile = size(6)
    other: TrackedPile = size(6)
    plain: Pile = size(6)


@pytest.fixture
def cards():
    """A hand of 30, 10 and 20, of which seat 0 knows the first and seat 1 the last."""
    cards = Cards()
    cards.hand = [30, 10, 20]
    assert (cards.hand.peek(0, 0), cards.hand.peek(1, 2)) == (30, 20)
    return cards


def known(pile):
    return [(card, {seat for seat in EVERY_SEAT if pile.knows(seat, place)}) for place, card in enumerate(pile)]


def test_a_peek_shows_one_seat_and_a_reveal_all(cards):
    assert cards.hand.reveal(1) == 10
    assert known(cards.hand) == [(30, {0}), (10, EVERY_SEAT), (20, {1})]


def test_the_giver_and_all_who_knew_a_card_still_do(cards):
    assert cards.hand.give(0, cards.other, 2) == 30
    assert known(cards.other) == [(30, {0, 2})]
    assert known(cards.hand) == [(10, set()), (20, {1})]


def test_dealing_keeps_what_is_known_and_drawing_does_not(cards):
    cards.hand.deal(cards.other, 2)
    cards.other.add(cards.hand.draw())
    assert known(cards.other) == [(20, {1}), (10, set()), (30, set())]


def test_cards_that_pass_through_a_plain_pile_are_forgotten(cards):
    cards.hand.deal(cards.plain, 9)
    cards.plain.deal(cards.hand, 9)
    assert known(cards.hand) == [(30, set()), (10, set()), (20, set())]


def test_knowledge_follows_a_card_that_moves_within_its_pile(cards):
    cards.hand.sort()
    cards.hand.put_under(40)
    assert cards.hand.take(1) == 10
    assert known(cards.hand) == [(40, set()), (20, {1}), (30, {0})]


@pytest.mark.parametrize("method", ["shuffle", "reshuffle"])
def test_a_shuffle_forgets_all(cards, method):
    getattr(cards.hand, method)(Stream())
    assert sorted(known(cards.hand)) == [(10, set()), (20, set()), (30, set())]


def test_nobody_knows_a_card_that_is_written_over_a_known_one(cards):
    cards.hand[0] = 50
    assert known(cards.hand) == [(50, set()), (10, set()), (20, {1})]


def test_swapping_two_cards_forgets_both(cards):
    cards.hand[0], cards.hand[2] = cards.hand[2], cards.hand[0]
    assert known(cards.hand) == [(20, set()), (10, set()), (30, set())]


def test_assigning_a_pile_keeps_what_is_known_and_a_list_does_not(cards):
    cards.other = cards.hand
    cards.hand = list(cards.hand)
    assert known(cards.other) == [(30, {0}), (10, set()), (20, {1})]
    assert known(cards.hand) == [(30, set()), (10, set()), (20, set())]


def test_clearing_leaves_no_trace(cards):
    cards.hand.clear()
    assert bytes(cards) == bytes(Cards())


@given(st.lists(st.sets(st.integers(0, 2)), min_size=1, max_size=6))
def test_a_card_played_in_the_open_costs_each_seat_one_known_copy(witnesses):
    hand = Cards().hand
    for place, seats in enumerate(witnesses):
        hand.add(7)
        for seat in seats:
            hand.peek(seat, place)
    hand.remove(7)
    for seat in range(3):
        before = sum(seat in seats for seats in witnesses)
        assert sum(seat in seats for _, seats in known(hand)) == max(0, before - 1)


@pytest.mark.parametrize(
    "misuse",
    [
        lambda cards: cards.hand.knows(0, 3),
        lambda cards: cards.hand.peek(0, 3),
        lambda cards: cards.hand.reveal(3),
        lambda cards: cards.hand.give(3, cards.other, 0),
        lambda cards: cards.hand.remove(99),
        lambda cards: cards.hand.__setitem__(3, 1),
        lambda cards: cards.other.draw(),
    ],
)
def test_a_card_that_is_not_there_is_an_error(cards, misuse):
    with pytest.raises(IndexError):
        misuse(cards)
