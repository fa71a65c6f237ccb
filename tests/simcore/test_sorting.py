"""Every way of sorting a pile gives Python's order."""

import random

from hypothesis import given
from hypothesis import strategies as st

from evenhand.simcore.kit.sorting import put_in_order

RANGES = [(0, 5), (0, 127), (0, 128), (0, 2047), (0, 2048), (-5, 5), (0, 10**6)]


@given(st.sampled_from(RANGES), st.integers(0, 300), st.integers(0, 2**32))
def test_the_first_cards_are_sorted_and_the_rest_stay(ends, count, seed):
    luck = random.Random(seed)
    cards = [luck.randint(*ends) for _ in range(count)]
    found = [*cards, 7, 3]
    put_in_order(found, count)
    assert found == [*sorted(cards), 7, 3]
