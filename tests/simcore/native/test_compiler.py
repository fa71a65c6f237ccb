"""Compiled code computes what plain Python does, and what can't compile is explained."""

import pytest

from evenhand.simcore.errors import BadInput, PlayError
from evenhand.simcore.running.engine import Engine
from tests.table import match_of, play

GAME = """
import math
from enum import IntEnum
import random, numpy as np; from evenhand import *

Suit = IntEnum("Suit", "RED BLACK")
STEPS = (3, 1, 2)

class Boat(Record):
    speed: Int8 = 100
    afloat: bool
    weight: float

    def faster(self, by=1):
        return self.speed * self.speed + by

class State(BaseState):
    luck: Stream
    boats: Array[Boat] = size(3)
    grid: Array[Array[Int16]] = size(2, 3, fill=7)
    pile: Pile = size(8)
    found: Array[Int64] = size(16)

def factorial(n):
    return 1 if n < 2 else n * factorial(n - 1)

def leak():
    return zeros(4)

def setup(state, rules):
{body}
    state.win(0)

def legal(state, rules, moves):
    moves.add(0)

def apply(state, rules, move):
    pass

GAME = Game(title="t", state=State, setup=setup, legal=legal, apply=apply)
"""

LANGUAGE = """
    found, boat = state.found, state.boats[1]
    found[0] = boat.faster() + boat.faster(by=2)
    boat.afloat, boat.weight = True, math.log(1 + state.luck.roll()) / 3 + float(found[0] > 0)
    state.boats[2] = boat
    state.grid[0].fill(-2)
    state.grid[0][1] = 5
    state.grid[1] = state.grid[0]
    found[1], found[2], found[3] = sum(state.grid[1]), max(state.grid[1]), min(state.grid[1])
    for index, card in enumerate(STEPS):
        state.pile.put_under(card * 10 + index)
    state.pile.sort()
    found[4] = state.pile.draw() + len(state.pile) + (11 in state.pile) + (12 not in state.pile)
    suit = Suit.RED if boat.afloat else 0
    found[5] = suit + len(Suit) + STEPS[Suit.BLACK]
    for _ in range(2):
        counts = zeros(3)
        counts[2] += 1
    found[6] = sum(counts) + 10 * any(counts) + 100 * all(counts)
    found[7] = -7 // 2 + -7 % 3 + factorial(5)
    found[8] = state.luck.below(2**62)
    tell(f"{[str(x) for x in found]!r:>20}")
    print({"any": "Python"})
"""


def game_with(folder, body):
    (folder / "game.py").write_text(GAME.format(body=body))
    return folder / "game.py"


def test_the_language_means_the_same_compiled_as_in_python(tmp_path):
    match = match_of(game_with(tmp_path, LANGUAGE))
    plain, *compiled = (Engine(match, build).last_states(0, 5) for build in ("python", "fast", "checked"))
    assert list(plain[0].found)[:8] == [20_003, 1, 5, -2, 34, 5, 11, 118]
    for states in compiled:
        assert list(map(bytes, states)) == list(map(bytes, plain))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("state.found[0] = state.pille[0]", "Did you mean pile?"),
        ("state.found[0] = 7 / 2", "can't store float64"),
        ("state.round = 7 / 2", "can't store float64 in round, which holds int32: divide with //"),
        ("state.round = random.randint(1, 6)", "must come from a Stream"),
        ("state.round = np.random.randint(1, 6)", "must come from a Stream"),
        ("state.round = sum(seat for seat in range(3))", "as a loop"),
        ("kind, detail = unpack(3)", "4 values can't go into 2 names"),
        ("state.round += apply(state, rules, 0)", "lack a return"),
        ("state.round = nowhere(3)", "'nowhere' is not defined"),
        ("cards = [1, 2]; cards.append(state.seat)", "list"),
    ],
)
def test_code_that_cannot_compile_gives_its_line_and_cause(tmp_path, line, words):
    with pytest.raises(BadInput) as raised:
        play(game_with(tmp_path, f"    state.round = 1\n    {line}"), games=1)
    message = str(raised.value)
    assert "game.py, line 32" in message
    assert words in message
    assert message.splitlines()[1:] == [f"    {line}"]


def test_a_function_with_the_wrong_arguments_is_named_in_the_users_file(tmp_path):
    game = game_with(tmp_path, "    pass")
    game.write_text(game.read_text().replace("legal(state, rules, moves)", "legal(state, moves)"))
    with pytest.raises(BadInput, match=r"game.py, line.*legal must be a function that takes \(state, rules, moves\)"):
        play(game, games=1)


def test_a_temporary_array_cannot_outlive_its_function(tmp_path):
    with pytest.raises(BadInput, match=r"leak\(\).*can't be returned"):
        play(game_with(tmp_path, "    state.found[0] = leak()[0]"), games=1)


def test_a_raise_keeps_its_own_message(tmp_path):
    body = "    if state.luck.roll() == 6:\n        raise ValueError(f'sunk at {state.boats[0].speed} knots')"
    with pytest.raises(PlayError, match=r"game.py, line 32: ValueError: sunk at 100 knots"):
        play(game_with(tmp_path, body), games=100)
