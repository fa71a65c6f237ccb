"""With a payoff, `--precision` goes by that, in points: a fiftieth of one game's standard deviation."""

import pytest

import evenhand

pytestmark = pytest.mark.slow

GAME = """
from evenhand import *

class Rules(BaseRules):
    stake: int = setting(100, "chips for a pip", 1, 1000)

class State(BaseState):
    die: Stream
    chips: Array[int] = metric("chips")

def setup(state, rules):
    for seat in range(state.players):
        state.chips[seat] = rules.stake * state.die.roll(6)
    state.win(0)

GAME = Game(state=State, rules=Rules, setup=setup, legal=lambda s, r, m: m.add(0), apply=lambda s, r, m: None,
    payoff="chips")
"""
POINT = 100 * (35 / 12) ** 0.5 / 50


@pytest.mark.parametrize("command", ["simulate", "compare"])
def test_the_payoffs_are_narrowed_though_the_same_seat_always_wins(tmp_path, command):
    (game := tmp_path / "dice.py").write_text(GAME)
    changes = ["stake=101"] if command == "compare" else []
    found = getattr(evenhand, command)(game, *changes, precision=0.005).to_dict()
    chips = found.get("baseline", found)["estimates"]["seat.1.chips"]
    assert 0.4 * POINT < chips["high"] - chips["value"] <= 0.52 * POINT
