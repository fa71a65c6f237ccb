"""After an edit only what it touches is translated again, and the game is the one that Python plays."""

import pickle
import subprocess
import sys

import pytest

import evenhand
from evenhand.simcore.errors import PlayError
from evenhand.simcore.native import cache, launching
from evenhand.simcore.native.translations import Translations
from tests.table import play

pytestmark = pytest.mark.slow

TOP = """
from typing import NamedTuple
from evenhand import *

class Pair(NamedTuple):
    low: int
    high: int = 7

class Purse(Record):
    coins: int
    def worth(self): return 2 * self.coins

class State(BaseState):
    purse: Purse
    spare: Purse
    total: int = metric("total")

COLOURS = ("red", "green")
PRICES = {"red": 3, "green": 5}
"""
BOTTOM = """
def setup(state, rules):
    state.purse.coins = 4
    state.total = score(state)
    state.win(0)

GAME = Game(state=State, setup=setup, legal=lambda s, r, m: m.add(0), apply=lambda s, r, m: None)
"""
HELPERS = """
def pair(state): return Pair(state.purse.coins)
def price(colour): return PRICES[colour]
def prices(state): return sum(price(colour) for colour in COLOURS)
def squares(count): return [n * n for n in range(count)]
def halving(n): return 0 if n < 2 else 1 + halving(n // 2)
def swap(state): state.purse = state.spare
def held(state):
    before = state.purse
    swap(state)
    return before.coins
def score(state):
    return pair(state).high + 10 * prices(state) + sum(squares(4)) + halving(64) + state.purse.worth() + held(state)
"""
EDITS = [
    ("sum(squares(4))", "sum(squares(5))"),
    ("high: int = 7", "high: int = 9"),
    ('"green": 5', '"green": 6'),
    ("2 * self.coins", "3 * self.coins"),
    ("    coins: int", "    first: Int64\n    coins: Int8"),
    ("def pair(state): return Pair(", "def pair(state): return Pair(len(('blue', 'red')[state.seat]) + "),
    ("    return before.coins", "    return before.coins + 100"),
    ("n // 2", "n // 4"),
]


@pytest.fixture
def translated(monkeypatch, tmp_path):
    """Give the test an empty cache, and a list of how many functions each compile has translated."""
    monkeypatch.setenv("EVENHAND_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "_loaded", {})
    counts, seen = [], set()

    def ask(request, checked):
        answer = launching.ask_compiler(request, checked)
        found: Translations = pickle.loads(answer)[1]
        counts.append(len(found.units.keys() - seen))
        seen.update(found.units)
        return answer

    monkeypatch.setattr(cache, "ask_compiler", ask)
    return counts


def total(game, **options):
    return evenhand.simulate(str(game), games=1, **options).to_dict()["estimates"]["metric.total"]["value"]


def test_each_edit_translates_little_and_plays_as_python_does(tmp_path, translated):
    game, text = tmp_path / "game.py", TOP + HELPERS + BOTTOM
    for old, new in [("", ""), *EDITS]:
        assert old in text
        game.write_text(text := text.replace(old, new, 1))
        assert total(game) == total(game, debug=True), new
    first, *later = translated
    assert len(later) == len(EDITS)
    assert later[0] < first / 5


def test_a_failure_in_a_reused_function_names_its_own_line(tmp_path, translated):
    game = tmp_path / "game.py"
    twins = "".join(f"def {name}(n):\n    n += 1\n    return n * 2**62\n" for name in ("one", "two"))
    game.write_text(f"{TOP}{twins}def score(state): return one(-1) + two(-1)\n{BOTTOM}")
    assert total(game) == 0
    text = f"{TOP}def new(n): return n\n\n{twins}def score(state): return new(one(-1)) + two(3)\n{BOTTOM}"
    game.write_text(text)
    line = text.splitlines().index("def two(n):") + 3
    with pytest.raises(PlayError, match=rf"line {line}, in two\(\): a whole number"):
        total(game)


@pytest.mark.parametrize("games", [1, 10_000], ids=["draft", "optimised"])
def test_a_function_for_each_card_is_compiled_in_parts_that_call_one_another(tmp_path, translated, games):
    cards = "".join(f"def card_{n}(state, depth): return {n} + bonus(state, depth)\n" for n in range(40))
    text = (
        f"{TOP}{cards}CARDS = [{', '.join(f'card_{n}' for n in range(40))}]\n"
        "def effect(state, n, depth): return CARDS[n](state, depth)\n"
        "def bonus(state, depth): return effect(state, 39, 0) if depth else 0\n"
        f"def score(state): return sum(effect(state, n, 1) for n in range(40))\n{BOTTOM}"
    )
    game = tmp_path / "game.py"
    for more in (0, 1000):
        game.write_text(text.replace("return 20 +", f"return {20 + more} +"))
        assert play(game, games=games).estimates["metric.total"].value == sum(range(40)) + 40 * 39 + more
    assert len(pickle.loads(cache.UserCache().read(next(iter(cache._loaded)))).files) > 1


UNNAMED = {
    "a function's attribute": (
        "def mine(): pass\nmine.cost = 3\ndef score(state): return mine.cost\n",
        ("cost = 3", "cost = 4"),
    ),
    "a class's name": (
        "class Mine: pass\nCARDS = [Mine]\ndef score(state): return int(CARDS[state.seat].__name__ == 'Farm')\n",
        ("Mine", "Farm"),
    ),
    "a member that attrgetter reads": (
        "from operator import attrgetter\n"
        "RANK = attrgetter('rank')\n"
        "class Card:\n"
        "    def __init__(self, rank): self.rank = rank\n"
        "    def __lt__(self, other): return RANK(self) < RANK(other)\n"
        "CARDS = [Card(3), Card(2)]\n"
        "def score(state): return int(CARDS[0] < CARDS[1])\n",
        ("Card(3)", "Card(1)"),
    ),
    "a member that a method names in a text": (
        "from operator import attrgetter\n"
        "class Card:\n"
        "    def __init__(self, rank): self.rank = rank\n"
        "    def __lt__(self, other): return attrgetter('rank')(self) < attrgetter('rank')(other)\n"
        "CARDS = [Card(3), Card(2)]\n"
        "def score(state): return int(CARDS[0] < CARDS[1])\n",
        ("Card(3)", "Card(1)"),
    ),
    "a class's name that a method reads": (
        "class Card:\n"
        "    def __lt__(self, other): return type(self).__name__ < type(other).__name__\n"
        "class Mine(Card): pass\n"
        "class Lake(Card): pass\n"
        "CARDS = [Mine(), Lake()]\n"
        "def score(state): return int(CARDS[0] < CARDS[1])\n",
        ("Mine", "Farm"),
    ),
    "the text that orders a set": (
        "class Card:\n"
        "    def __init__(self, cost, title): self.cost, self.title = cost, title\n"
        "    def __repr__(self): return self.title\n"
        "CARDS = [Card(1, 'farm'), Card(2, 'mine')]\n"
        "def score(state): return set(CARDS).pop().cost\n",
        ("'farm'", "'well'"),
    ),
}


@pytest.mark.parametrize(("helpers", "edit"), UNNAMED.values(), ids=UNNAMED)
def test_an_edit_that_changes_no_bytecode_is_played(tmp_path, translated, helpers, edit):
    game = tmp_path / "game.py"
    game.write_text(TOP + helpers + BOTTOM)
    before = total(game)
    game.write_text(TOP + helpers.replace(*edit) + BOTTOM)
    assert total(game) == before + 1


def test_a_recursion_that_fails_for_a_type_that_is_then_widened_still_compiles(tmp_path, translated):
    helpers = """
def climb(best, steps):
    below = descend(best, steps) if steps else 0
    return below + best
def descend(best, steps): return climb(best, steps - 1)
def score(state):
    best, found = None, 0
    while found < 25:
        found += climb(best, 2) if found else 10
        best = 5
    return found
"""
    (game := tmp_path / "game.py").write_text(TOP + helpers + BOTTOM)
    assert total(game) == 25


def test_a_generator_stays_in_the_part_that_goes_through_it(tmp_path, translated):
    cards = "".join(f"def card_{n}(): return {n}\n" for n in range(40))
    calls = " + ".join(f"card_{n}()" for n in range(40))
    score = f"""
def squares(count):
    for n in range(count): yield n * n
def score(state):
    found = {calls}
    for square in squares(state.purse.coins): found += square
    return found
"""
    (game := tmp_path / "game.py").write_text(TOP + cards + score + BOTTOM)
    assert total(game) == sum(range(40)) + 14


def test_a_compiler_is_started_early_only_after_a_file_was_saved(tmp_path, translated, monkeypatch):
    started = []
    idle = [sys.executable, "-c", ""]
    monkeypatch.setattr(launching, "_waiting", launching.queue.SimpleQueue())
    monkeypatch.setattr(launching, "_start", lambda checked: started.append(subprocess.Popen(idle)) or started[-1])
    (game := tmp_path / "game.py").touch()
    counts = []
    for saved in (None, None, "helper.py"):
        if saved:
            (tmp_path / saved).touch()
        launching.start_if_edited(game, "simulate")
        counts.append(len(started))
    launching.start_if_edited(tmp_path / "missing.py", "simulate")
    assert counts == [1, 1, 2] and [one.wait() for one in started] == [0, 0]
