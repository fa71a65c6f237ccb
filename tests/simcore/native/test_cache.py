"""The compile cache is never stale, never mixes games up, and never costs more than a compile."""

import json
import os
import subprocess
import sys

import pytest

import evenhand
from evenhand.experiments.session import trial
from evenhand.simcore.errors import BadInput
from evenhand.simcore.native import cache
from evenhand.simcore.running import programs
from evenhand.simcore.running.engine import Engine
from evenhand.simcore.source.reach import Reach
from tests.table import match_of, play

GAME = """
from evenhand import *
import strategies

class Rules(BaseRules):
    bonus: int = setting(0, "added")

class State(BaseState):
    {fields}
    total: int = metric("total")

def setup(state, rules):
    state.near = 2
    state.far = 30
    state.total = strategies.score(state) + rules.bonus
    state.win(0)

GAME = Game(title="t", state=State, rules=Rules, setup=setup, legal=lambda s, r, m: m.add(0),
    apply=lambda s, r, m: None)
"""
SCORE = "EXTRA = {extra}\ndef score(state):\n    return state.near + {far} * state.far + EXTRA\n"


def write_game(folder, fields="near: int; far: int", far=1, extra=0):
    folder.mkdir(exist_ok=True)
    (folder / "strategies.py").write_text(SCORE.format(far=far, extra=extra))
    (folder / "game.py").write_text(GAME.format(fields=fields))
    return folder / "game.py"


def total(game, **options):
    return play(game, games=1, **options).estimates["metric.total"].value


def compiles(match, build="fast"):
    """Whether a new process would have to compile."""
    cache._loaded.clear()
    calls = []
    Engine(match, build, lambda: calls.append(1))
    return bool(calls)


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("EVENHAND_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "_loaded", {})
    return tmp_path / "cache"


def test_an_edit_to_a_helper_in_a_second_file_changes_the_next_run(tmp_path):
    assert total(write_game(tmp_path)) == 32
    assert total(write_game(tmp_path, far=2)) == 62
    assert total(write_game(tmp_path, far=2, extra=5)) == 67


def test_two_games_cached_apart_and_loaded_together_keep_their_own_fields(tmp_path):
    games = [write_game(tmp_path / "a"), write_game(tmp_path / "b", "far: Int16; gap: Int64; near: Int8")]
    for game in games:
        assert total(game) == 32
    both = (
        "import sys; from evenhand import cli\n"
        "for game in sys.argv[1:]: cli.run(['simulate', game, '-n', '1', '--out', game + '.out'])\n"
        "assert 'numba' not in sys.modules or sys.platform != 'linux'"
    )
    ran = subprocess.run([sys.executable, "-c", both, *games], capture_output=True, text=True, check=True)
    assert "Compiling" not in ran.stderr
    for game in games:
        result = json.loads((game.parent / "game.py.out" / "result.json").read_text())
        assert result["estimates"]["metric.total"]["value"] == 32


def test_another_setting_table_or_line_up_compiles_nothing():
    Engine(match_of("manresa"), "fast")
    changes = {"supply": 12, "placement_order": "pairs", "costs.army.2.wood": 4}
    assert not compiles(match_of("manresa"))
    assert not compiles(match_of("manresa", "blocker:spite=1", "safe:never=gather", mode="family", settings=changes))


def test_a_damaged_or_unwritable_cache_costs_only_a_compile(empty_cache, monkeypatch, tmp_path):
    match = match_of(write_game(tmp_path))
    assert compiles(match)
    (entry,) = empty_cache.iterdir()
    entry.write_bytes(entry.read_bytes()[:-100])
    assert compiles(match)
    assert not compiles(match)
    monkeypatch.setenv("EVENHAND_CACHE", str(entry / "below-a-file"))
    assert total(match.setup.game) == 32


def test_the_cache_drops_its_oldest_entries_and_no_other_files(empty_cache, monkeypatch):
    monkeypatch.setattr(cache, "MAX_ENTRIES", 2)
    empty_cache.mkdir()
    (empty_cache / "notes.bin").touch()
    for age, digit in enumerate("123"):
        cache._write(path := empty_cache / f"{digit * 64}.bin", b"code")
        os.utime(path, (age, age))
    assert sorted(path.name[0] for path in empty_cache.iterdir()) == ["2", "3", "n"]


def test_a_constant_that_differs_between_imports_is_refused(tmp_path):
    with pytest.raises(BadInput, match="differs from one import to the next"):
        total(write_game(tmp_path, extra="__import__('os').getpid()"))


@pytest.mark.parametrize(
    ("source", "old", "new"),
    [
        ("def f(x=1): return x", "1", "2"),
        ("T = ((1, 2), (3, 4))\ndef f(): return T", "4", "5"),
        ("import numpy as np\nT = np.array([1, 2])\ndef f(): return T", "2", "3"),
        ("from enum import IntEnum\nE = IntEnum('E', 'A B')\ndef f(): return E.A", "A B", "B A"),
        ("def make(n):\n    return lambda: n\nf = make(1)", "1", "2"),
        ("def g(): return 1\ndef f():\n    def h(): return g()\n    return h()", "1", "2"),
        ("from evenhand import *\nclass R(Record):\n    def m(self): return 1\ndef f(): return R.m", "1", "2"),
        ("from evenhand import *\nclass R(Record):\n    m = property(lambda self: 1)\ndef f(): return R.m", "1", "2"),
        ("from enum import Enum\nE = Enum('E', 'A B')\nT = E.A\ndef f(): return T", "E.A", "E.B"),
        (
            "from typing import NamedTuple\nclass N(NamedTuple):\n    a: int\n    b: int\ndef f(): return N(1, 2).a",
            "a: int\n    b",
            "b: int\n    a",
        ),
        (
            "from types import SimpleNamespace\nS = SimpleNamespace(n=1)\ndef g(s): return s.n\ndef f(): return g(S)",
            "1",
            "2",
        ),
        (
            "import dataclasses\n@dataclasses.dataclass\nclass C:\n    n: int\nD = {'a': [C(1)]}\ndef f(): return D",
            "1",
            "2",
        ),
        ("def f(*, x=1): return x", "1", "2"),
        ("MAX_LOOP_TURNS = 1e8\ndef f(): pass", "8", "9"),
        ("from evenhand import *\nclass f(Record):\n    a: Array[Int8] = size(4)", "Int8", "Int16"),
        ("from math import floor as g\ndef f(x): return g(x)", "floor", "ceil"),
        ("from numpy import floor as g\ndef f(x): return g(x)", "floor", "ceil"),
    ],
)
def test_the_key_follows_all_that_code_can_reach(source, old, new):
    def key(text):
        exec(text, names := {"__name__": "game"})
        return Reach(names["f"]).digest

    assert key(source) == key("# a comment\n" + source) != key(source.replace(old, new))


@pytest.mark.parametrize("helper", ["prices", "colorsys"])
def test_an_edit_to_a_module_that_is_passed_on_or_named_like_a_library_changes_the_key(tmp_path, helper):
    game = write_game(tmp_path)
    text = game.read_text().replace("import strategies", f"import {helper}\ndef bonus(of): return of.bonus()")
    game.write_text(text.replace("strategies.score(state)", f"bonus({helper})"))
    keys = []
    for bonus in (1, 1, 2):
        (tmp_path / f"{helper}.py").write_text(f"BONUS = {bonus}\ndef bonus(): return BONUS")
        keys.append(programs.keys_of(match_of(game)))
    assert keys[0] == keys[1] != keys[2]
    assert total(game) == 2


def test_code_that_used_what_the_key_cannot_describe_is_never_kept(empty_cache, tmp_path):
    game = write_game(tmp_path)
    text = "import numba\n@numba.vectorize(['int64(int64)'])\ndef same(n): return n\ndef score(state): return same(7)"
    (tmp_path / "strategies.py").write_text(text)
    assert total(game) == 7
    assert not list(empty_cache.glob("*.bin"))
    assert cache._loaded == {}


def test_prepare_may_change_what_only_narration_reads_but_no_constant(tmp_path):
    game = write_game(tmp_path)
    text = game.read_text().replace(
        "GAME = Game(", "NAMES = {}\nGAME = Game(prepare=lambda r, t: NAMES.update({1: 2}), "
    )
    game.write_text(text.replace("    state.win(0)", "    tell(str(NAMES))\n    state.win(0)"))
    assert total(game) == 32
    game.write_text(text.replace("    state.win(0)", "    state.win(len(NAMES))"))
    with pytest.raises(BadInput, match="that `prepare` changes"):
        total(game)


def test_a_short_run_compiles_a_draft_which_gives_the_same_games(empty_cache):
    market = "examples/night_market.py"
    drafted = evenhand.simulate(market, games=600).to_dict()["estimates"]
    assert not compiles(match_of(market), "draft")
    assert compiles(match_of(market), "checked")
    for draft in set(empty_cache.iterdir()) - {max(empty_cache.iterdir(), key=lambda file: file.stat().st_mtime)}:
        draft.unlink()
    assert not compiles(match_of(market), "draft")  # optimised code does as well
    assert evenhand.simulate(market, games=600).to_dict()["estimates"] == drafted


def test_a_draft_that_proves_slow_is_replaced_part_way(tmp_path, empty_cache, monkeypatch):
    monkeypatch.setattr(trial, "DRAFT_SECONDS", 0)
    game = write_game(tmp_path)
    result = evenhand.simulate(game, games=100)
    assert (result.to_dict()["games"], result.to_dict()["estimates"]["metric.total"]["value"]) == (100, 32)
    assert not compiles(match_of(game), "checked")
