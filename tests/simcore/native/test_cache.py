"""The compile cache is never stale, never mixes games up, and never costs more than a compile."""

import dataclasses
import json
import os
import pickle
import subprocess
import sys

import pytest

import evenhand
from evenhand.experiments.options.lineups import read_spec
from evenhand.experiments.options.options import Options
from evenhand.experiments.options.resolving import resolve
from evenhand.experiments.session import trial
from evenhand.simcore import store
from evenhand.simcore.errors import BadInput
from evenhand.simcore.kernel import stepping
from evenhand.simcore.native import cache
from evenhand.simcore.running import programs
from evenhand.simcore.running.engine import Engine
from evenhand.simcore.source.fingerprints import fingerprint_of
from evenhand.simcore.source.reach import Reach
from tests.table import EXAMPLES, match_of, play

pytestmark = pytest.mark.slow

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
    for entry in empty_cache.iterdir():
        entry.write_bytes(entry.read_bytes()[:-100])
    assert compiles(match)
    assert not compiles(match)
    monkeypatch.setenv("EVENHAND_CACHE", str(entry / "below-a-file"))
    assert total(match.setup.game) == 32


def test_the_cache_drops_its_oldest_entries_and_no_other_files(empty_cache, monkeypatch):
    monkeypatch.setattr(store, "MAX_ENTRIES", 2)
    empty_cache.mkdir()
    (empty_cache / "notes.bin").touch()
    for age, digit in enumerate("123"):
        store.UserCache().write(digit * 64, b"code")
        os.utime(empty_cache / f"{digit * 64}.bin", (age, age))
    assert sorted(path.name[0] for path in empty_cache.iterdir()) == ["2", "3", "n"]


def test_an_edit_to_a_function_that_numba_vectorised_changes_the_next_run(tmp_path):
    game = write_game(tmp_path)
    text = "import numba\n@numba.vectorize(['int64(int64)'])\ndef more(n): return n + 1\ndef score(s): return more(7)"
    for bonus in ("1", "2"):
        (tmp_path / "strategies.py").write_text(text.replace("+ 1", f"+ {bonus}"))
        assert total(game) == 7 + int(bonus)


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
        keys.append(programs.match_fingerprint(match_of(game)))
    assert keys[0] == keys[1] != keys[2]
    assert total(game) == 2


@pytest.mark.parametrize("function", ["def same(n): return n", "from numpy import fix as same"])
def test_code_that_used_what_the_key_cannot_describe_is_never_kept(empty_cache, tmp_path, function):
    game = write_game(tmp_path)
    text = f"from numba.extending import overload\n{function}\noverload(same)(lambda n: lambda n: n)\n"
    text += "def score(state): return same(7)"
    (tmp_path / "strategies.py").write_text(text)
    assert total(game) == 7
    assert not list(empty_cache.glob("*.bin"))


KINDS_TOP = """
import array, collections, dataclasses, enum, fractions, functools, math, os, sys, types, typing
import numpy as np

def number(name):
    with open(os.path.join(os.path.dirname(__file__), name + ".txt")) as file:
        return int(file.read())
"""
# Each kind: what defines X, and an expression whose value depends on N. `number` reads N from the kind's own file.
HELD = {
    "values": ("X = {'a': 1, 'b': N}.values()", "sum(one for one in X)"),
    "keys": ("X = {0: 1, N: 2}.keys()", "sum(one for one in X)"),
    "items": ("X = {1: N}.items()", "sum(a * b for a, b in X)"),
    "deque": ("X = collections.deque([1, N])", "sum(one for one in X)"),
    "deque_length": ("X = collections.deque([0] * N)", "len(X)"),
    "equal_deques": ("X, Y = collections.deque([1]), collections.deque([N])", "5 if X == Y else 6"),
    "truth": ("X = collections.deque([0] * (N - 1))", "5 if X else 6"),
    "array": ("X = [array.array('i', [N]), [5]]", "sum(one for row in X for one in row)"),
    "chain": ("X = collections.ChainMap({N: 0})", "sum(one for one in X)"),
    "fraction": ("X, Y = fractions.Fraction(N, 2), fractions.Fraction(2, 3)", "5 if X < Y else 6"),
    "list_attribute": ("class C(list): pass\nX = C([1])\nX.extra = N", "X.extra"),
    "dict_attribute": ("class C(dict): pass\nX = C()\nX.extra = N", "X.extra"),
    "user_list": ("class C(collections.UserList): pass\nX = C([N])", "sum(one for one in X)"),
    "int": ("class C(int): pass\nX = C(N)", "X + 1"),
    "float": ("class C(float): pass\nX = C(N)", "int(X * 2)"),
    "str": ("class C(str): pass\nX = C('a' * N)", "len(X)"),
    "getattr": (
        "class C:\n def __getattr__(self, name): return {'extra': N}.get(name) or object.no\nX = C()",
        "X.extra",
    ),
    "len": ("class C:\n n = N\n def __len__(self): return self.n\nX = C()", "len(X)"),
    "lt": ("class C:\n def __lt__(self, other): return self is [X, Y][N - 1]\nX, Y = C(), C()", "5 if X < Y else 6"),
    "cached": ("class C:\n @functools.cached_property\n def extra(self): return N\nX = C()", "X.extra"),
    "late": ("class C:\n @functools.cached_property\n def extra(self): return number('late')\nX = C()", "X.extra"),
    "library": ("math.planted = N", "math.planted"),
    "argv": ("sys.argv[:] = ['a'] * N", "len(sys.argv)"),
}
CANNOT_BE_DESCRIBED = {"late", "argv"}


def write_kinds(folder, kinds):
    """Write a game that scores each kind in a metric of its name. Editing a kind's number changes no source."""
    for kind in kinds:
        definition, expression = HELD[kind]
        (folder / f"{kind}.txt").write_text("1")
        text = f"{KINDS_TOP}\nN = number({kind!r})\n{definition}\ndef score(): return {expression}\n"
        if kind == "late":
            text = text.replace("N = number('late')", "")
        (folder / f"kind_{kind}.py").write_text(text)
    (folder / "game.py").write_text(
        "from evenhand import *\n"
        + "".join(f"import kind_{kind}\n" for kind in kinds)
        + "class State(BaseState):\n"
        + "".join(f"    of_{kind}: int = metric('{kind}')\n" for kind in kinds)
        + "def setup(state, rules):\n"
        + "".join(f"    state.of_{kind} = kind_{kind}.score()\n" for kind in kinds)
        + "    state.win(0)\n"
        + "GAME = Game(state=State, setup=setup, legal=lambda s, r, m: m.add(0), apply=lambda s, r, m: None)\n"
    )
    return folder / "game.py"


@pytest.fixture
def own_libraries(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["a"])
    monkeypatch.setattr("math.planted", 0, raising=False)


class Compiling(Exception):
    pass


def would_compile(game):
    def stop():
        raise Compiling

    try:
        Engine(match_of(game), "draft", stop)
    except Compiling:
        return True
    return False


def test_after_an_edit_to_any_kind_of_constant_a_warm_cache_gives_what_python_gives(tmp_path, own_libraries):
    def in_python():
        found = {}
        for kind in HELD:
            exec((file := tmp_path / f"kind_{kind}.py").read_text(), names := {"__file__": file, "__name__": "kind"})
            found[kind] = names["score"]()
        return found

    def compiled():
        estimates = play(game, games=1).estimates
        return {kind: estimates[f"metric.of_{kind}"].value for kind in HELD}

    game = write_kinds(tmp_path, HELD)
    before = in_python()
    assert compiled() == before
    evidence = programs.evidence_of(Engine(match_of(game), "draft").match)
    for kind in HELD:
        (tmp_path / f"{kind}.txt").write_text("2")
        assert would_compile(game), kind
        with pytest.raises(BadInput, match="has other code or constants"):
            programs.refuse_other_code(match_of(game), pickle.loads(pickle.dumps(evidence)))
        (tmp_path / f"{kind}.txt").write_text("1")
    cache._loaded.clear()
    assert not would_compile(game)
    programs.refuse_other_code(match_of(game), evidence)
    for kind in HELD:
        (tmp_path / f"{kind}.txt").write_text("2")
    after = in_python()
    assert all(before[kind] != after[kind] for kind in HELD)
    assert compiled() == after


@pytest.mark.parametrize("kind", HELD)
def test_a_fingerprint_never_calls_two_games_the_same(tmp_path, own_libraries, kind):
    game = write_kinds(tmp_path, [kind])
    first, again = (programs.match_fingerprint(match_of(game)) for _ in range(2))
    (tmp_path / f"{kind}.txt").write_text("2")
    assert programs.match_fingerprint(match_of(game)) != first
    assert (first == again) == (kind not in CANNOT_BE_DESCRIBED)


@pytest.mark.parametrize(
    "text",
    [
        "collections.defaultdict(lambda: N)",
        "functools.partial(max, N)",
        "functools.partial(lambda a, b: a, b=N)",
        "collections.deque([collections.deque([N])])",
        "collections.OrderedDict(a=N).values()",
        "collections.deque(maxlen=N)",
        "bytearray(N)",
        "np.array([None, N])",
        "types.SimpleNamespace(unnamed=N)",
        "np.ma.array([1, 2], mask=[0, N - 1])",
        "[set, frozenset][N - 1]()",
    ],
)
def test_a_fingerprint_covers_all_that_a_value_holds(text):
    def of(number):
        exec(f"{KINDS_TOP}\nN = {number}\nX = {text}", names := {"__name__": "game"})
        return fingerprint_of(names["X"])

    assert of(1) == of(1) != of(2)


@pytest.mark.parametrize("game", ["pig", "manresa", "dynasty", "patrimonia", "philadelphia", *EXAMPLES.glob("*.py")])
def test_an_ordinary_game_has_the_same_fingerprint_at_each_load(game):
    match = match_of(game, "search")
    assert programs.match_fingerprint(match) == programs.match_fingerprint(match_of(game, "search"))


def test_an_edit_to_a_helper_that_only_narration_calls_is_judged_again(tmp_path):
    game = write_game(tmp_path)
    text = game.read_text().replace("    state.win(0)", "    tell(words(state))\n    state.win(0)")
    game.write_text(text + "def words(state):\n    return 'won'\n")
    assert total(game) == 32
    game.write_text("# a comment\n" + game.read_text())
    assert not would_compile(game)
    game.write_text(text + "def words(state):\n    state.total += 1\n    return 'won'\n")
    assert would_compile(game)


def test_code_from_a_file_that_was_saved_while_it_compiled_is_not_kept(tmp_path, empty_cache):
    game = write_game(tmp_path)
    saving = "import sys\nif 'evenhand.simcore.native.compiler.main' in sys.modules:\n"
    saving += "    text = open(__file__).read().replace('state.near +', 'state.near -', 1)\n"
    saving += "    with open(__file__, 'w') as file: file.write(text)\n"
    (tmp_path / "strategies.py").write_text(SCORE.format(far=1, extra=0) + saving)
    with pytest.raises(BadInput, match="changed while it was loading"):
        total(game)
    assert not list(empty_cache.glob("*.bin"))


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


@pytest.mark.parametrize("build", [stepping.advancer, stepping.legal_lister])
def test_a_program_is_the_same_however_many_other_games_this_process_has_seen(build):
    """The compiler's process has seen none, and has to arrive at the same program."""

    def digest():
        match = resolve(Options(game="manresa", strategies=[read_spec("search")])).match
        return programs.evidence_of(match).popitem()[1][0], match.game

    before, game = digest()
    for _ in range(100):
        build(dataclasses.replace(game))
    assert digest() == (before, game)
