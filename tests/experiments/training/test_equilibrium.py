"""The pool's equilibrium, against those that can be worked out by hand."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evenhand.experiments.training.equilibrium import LEAST_SHARE, equilibrium
from evenhand.experiments.training.matchmaking import tables_for


def test_a_dominant_way_takes_it_all():
    assert list(equilibrium(np.array([[0, -0.1, 0.3], [0.1, 0, 0.01], [-0.3, -0.01, 0]]))) == [0, 1, 0]


def test_in_a_cycle_each_way_gets_the_margin_between_the_other_two():
    gains = np.array([[0, 0.1, -0.2, 0.3], [-0.1, 0, 0.4, 0.3], [0.2, -0.4, 0, 0.3], [-0.3, -0.3, -0.3, 0]])
    assert equilibrium(gains) == pytest.approx([4 / 7, 2 / 7, 1 / 7, 0], abs=0.002)


def test_ways_that_each_pay_when_rare_share_the_table():
    assert equilibrium(np.array([[0, 0.3], [0.1, 0]])) == pytest.approx([0.75, 0.25], abs=0.002)


@given(st.integers(1, 8), st.integers(0, 2**32))
def test_no_way_gains_on_the_equilibrium_of_a_duel(count, seed):
    wins = np.random.default_rng(seed).uniform(0, 0.5, (count, count))
    gains = wins - wins.T
    shares = equilibrium(gains)
    assert shares.sum() == pytest.approx(1)
    assert (gains @ shares).max() < 0.003 + LEAST_SHARE  # what a share that was dropped can cost


def test_rivals_get_their_shares_of_the_microbatches_evenly_spaced():
    assert tables_for([("a", 0.75), ("b", 0.25), ("c", 0)]) == [*"aaba", *"aaba"]
