"""Where seats make the teams, a pairing sets team against team."""

import itertools
import math
from pathlib import Path

import pytest

import evenhand

pytestmark = pytest.mark.slow

GAME = """
from evenhand import *

TEAMS = {teams}

class State(BaseState):
    die: Stream
    pips: Array[int] = size(2)

def legal(state, rules, moves):
    moves.add(2)
    moves.add(6)

def apply(state, rules, move):
    state.pips[0 if state.seat in TEAMS[0] else 1] += state.die.roll(move)
    if state.seat < 3:
        state.pass_turn()
    else:
        state.finish(sum(1 << seat for seat in TEAMS[0 if state.pips[0] >= state.pips[1] else 1]))

@strategy
def large(state, rules, mind, moves): return 6

@strategy
def small(state, rules, mind, moves): return 2

GAME = Game(state=State, setup=lambda state, rules: None, legal=legal, apply=apply, players=[4], teams=TEAMS)
"""


@pytest.mark.parametrize("teams", [[[0, 2], [1, 3]], [[0, 1], [2, 3]]])
def test_two_large_dice_beat_two_small_ones_as_often_as_counting_says(tmp_path: Path, teams):
    throws = itertools.product(range(1, 7), range(1, 7), (1, 2), (1, 2))
    leads = [a + b - c - d for a, b, c, d in throws]
    truth = sum((lead > 0) + (lead == 0) / 2 for lead in leads) / len(leads)  # each side has the ties in turn
    (game := tmp_path / "dice.py").write_text(GAME.format(teams=teams))
    found = evenhand.tournament(game, strategy=["large", "small"], games=4000).to_dict()
    assert found["matrix"]["large"]["small"]["value"] == pytest.approx(truth, abs=4 * math.sqrt(0.25 / 4000))
    assert found["alone"]["large"]["small"]["value"] < 0.5
