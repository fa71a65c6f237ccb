"""Sorting whole numbers in place, in a time that grows about as their count does. A redeal sorts at every decision."""

from evenhand.simcore.records.primitives import zeros
from evenhand.simcore.records.record import Array

# More than so many cards, with numbers below so many values, are sorted by counting.
FEW_CARDS, FEW_VALUES = 8, 128
MANY_CARDS, MANY_VALUES = 32, 2048


def put_in_order(cards: Array[int], count: int) -> None:
    """Sort the first so many, with the lowest first."""
    bits = 0
    for index in range(count):
        bits |= cards[index]
    if count > FEW_CARDS and 0 <= bits < FEW_VALUES:
        _counting_sort(cards, count, bits, zeros(FEW_VALUES))
    elif count > MANY_CARDS and 0 <= bits < MANY_VALUES:
        _counting_sort(cards, count, bits, zeros(MANY_VALUES))
    else:
        _shell_sort(cards, count)


def _counting_sort(cards: Array[int], count: int, highest: int, copies: Array[int]) -> None:
    for index in range(count):
        copies[cards[index]] += 1
        cards[index] = 0
    end = 0
    for card in range(highest):  # mark where each next value begins, then add the marks up
        end += copies[card]
        if end < count:
            cards[end] += 1
    card = 0
    for index in range(count):
        card += cards[index]
        cards[index] = card


def _shell_sort(cards: Array[int], count: int) -> None:
    """Sort by insertion over ever smaller gaps, which are Knuth's: 1, 4, 13 and so on."""
    gap = 1
    while gap < count // FEW_CARDS:
        gap = 3 * gap + 1
    while gap:
        for start in range(gap, count):
            card, place = cards[start], start
            while place >= gap and cards[place - gap] > card:
                cards[place] = cards[place - gap]
                place -= gap
            cards[place] = card
        gap //= 3
