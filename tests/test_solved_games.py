"""Best play in the engine gives the values that plain Python works out exactly."""

from fractions import Fraction
from math import sqrt
from pathlib import Path

import pytest

from tests.games.solved import bluff_best, nim_best, shut_the_box_best
from tests.table import play

SOLVED = Path(__file__).parent / "games" / "solved"
GAMES = 200_000


def best_play(name, games=GAMES, **options):
    return play(SOLVED / f"{name}.py", f"{SOLVED / name}_best.py:best", games=games, seed=1, **options).estimates


def near(value, deviation):
    """Within four standard errors, given the standard deviation of one game."""
    return pytest.approx(float(value), abs=4 * deviation / sqrt(GAMES))


@pytest.mark.parametrize(("heaps", "values"), [((3, 4, 5), (1, 0)), ((2, 4, 6), (0, 1))])
def test_best_play_at_nim_never_lets_a_win_go(heaps, values):
    settings = dict(zip(["first", "second", "third"], heaps))
    estimates = best_play("nim", 200, settings=settings, debug=True)  # so few games are quicker uncompiled
    assert (estimates["seat.1.win_rate"].value, estimates["seat.2.win_rate"].value) == values
    assert nim_best.values(heaps) == values


def test_best_play_shuts_the_box_as_often_as_it_should():
    value = shut_the_box_best.VALUE
    assert best_play("shut_the_box")["seat.1.win_rate"].value == near(value, sqrt(value * (1 - value)))


def test_the_equilibrium_of_bluff_pays_its_value():
    assert best_play("bluff")["seat.1.chips"].value == near(bluff_best.VALUES[0], 2)  # a hand is for 2 chips at most


def test_no_reply_gains_on_the_equilibrium_of_bluff():
    assert bluff_best.exploitability(bluff_best.EQUILIBRIUM) == (0, 0)


def test_a_best_reply_wins_every_stake_from_a_seat_that_never_bets_or_calls():
    timid = dict.fromkeys(bluff_best.EQUILIBRIUM, 0)
    assert bluff_best.exploitability(timid) == (1 + Fraction(11, 180), 1 - Fraction(11, 180))
