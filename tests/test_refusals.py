"""Bad input is refused before anything is compiled, played or learned."""

import shlex
import sys
from pathlib import Path

import pytest

from evenhand.simcore.running.engine import Engine
from tests.payout import write_game

GOOD = '[[check]]\nname = "Good"\ngame = "pig"\nmetric = "length.mean"\nmax = 50\n'
SECOND = GOOD + GOOD.replace("Good", "Second")
FILES = {
    "good.toml": GOOD,
    "metric.toml": GOOD + GOOD.replace("Good", "Second").replace("length.mean", "typo"),
    "players.toml": SECOND + "players = [2, 99]",
    "games.toml": SECOND + 'max_games = "typo"',
    "strategy.toml": SECOND + 'strategies = ["hold", "typo"]',
    "playtests.csv": "players,rounds,winner\n2,9,1\n2,8,2\n2,7,1\n2,typo,1\n",
    "file": "",
}
TUNE = "tune pig --vary target=20..200 --target"
PLAYING = [
    "simulate pig",
    "compare pig target=50",
    "sweep pig target=50,60",
    "tournament pig",
    "items manresa",
    "tune pig --vary target=50,60 --target seat_gap=min",
    "robustness pig --vary target=50,60",
    "report pig",
    "learn pig",
]
SHARED = {
    "--set typo=1": "typo",
    "--variant typo.toml": "typo.toml",
    "--mode typo": "typo",
    "--seed -1": "--seed",
    "--jobs 0": "--jobs",
    "--backend typo": "typo",
    "--backend dask": "cluster extra",
    "--out file/under.player": "file is a file",
}
CASES = {f"{command} {option}": words for command in PLAYING for option, words in SHARED.items()}
CASES |= {f"{command} -s learned -s typo": "typo" for command in PLAYING[:-1]}
CASES |= {f"{command} -n typo": "typo" for command in PLAYING[:-1]}
CASES |= {
    "simulate pig --metric typo": "unknown metric 'typo'",
    "simulate pig -s learned --metric seat_gap --metric typo --json": "unknown metric 'typo'",
    "simulate pig --metric typo --rows --out run": "unknown metric 'typo'",
    "simulate pig --precision 2": "--precision",
    "compare pig target=50 typo=1": "typo",
    "compare pig target=50 typo.py": "typo.py",
    "compare pig target=50 players=99": "99",
    "sweep pig target=50,typo": "typo",
    "sweep pig target=50,60 players=2,99": "99",
    "sweep pig strategy=hold,typo": "typo",
    "sweep pig target=50,60 --metric typo": "typo",
    "tournament pig --field typo": "--field",
    "tournament pig -s hold --field hold": "another strategy",
    "tournament pig -s hold": "two different",
    "tournament pig -s hold -s random -s hold:typo=1": "typo",
    "tournament pig " + " ".join(f"-s hold:at={at}" for at in range(1, 33)): "at most 30",
    "tournament pig -s hold -s random -s b=hold:at=5 --set strategy.typo.at=10": "unknown label",
    "tournament pig --factions": "none to compare",
    "tournament game.py --restrict": "no move kinds",
    "items manresa --only typo": "--only",
    "items manresa --price typo.cost": "--price",
    "items pig --pairs": "no items",
    f"{TUNE} typo=min": "typo",
    f"{TUNE} seat_gap=min --target seat_gap=typo": "--target",
    f"{TUNE} seat_gap=min --vary typo=1,2": "--vary",
    f"{TUNE} seat_gap=min --vary head_start=0,typo": "--vary",
    f"{TUNE} seat_gap=min -s learned": "tune extra",
    "robustness pig --vary typo=1,2": "--vary",
    "robustness pig --vary target=50,60 --worlds 1": "--worlds",
    "robustness game.py --vary unused=2..9": "rejects nearly every",
    "report pig --playtests typo.csv": "typo.csv",
    "report pig --playtests playtests.csv": "playtests.csv",
    "learn pig --effort 0": "--effort",
    "learn pig --against learned --from typo": "--from",
    "learn pig --against typo": "--against",
    "learn pig --against learned --out typo.txt": ".player",
    "learn pig --against learned --backend dask": "cluster extra",
    "replay pig -s learned --index -1": "--index",
    "play pig -s learned --seat 9": "--seat",
    "verify pig -n typo": "typo",
    "verify pig -s learned -s typo": "typo",
    "check metric.toml --update": "check 2",
    "check players.toml": "check 2",
    "check games.toml": "check 2",
    "check strategy.toml": "check 2",
    "check good.toml --only Good --only typo": "--only",
    "check good.toml --update --against typo": "--against",
    "check good.toml --update --junit file/under.xml": "file is a file",
    "check good.toml --update --markdown file/under.md": "file is a file",
    "check good.toml --backend dask": "cluster extra",
}


@pytest.mark.parametrize("line", CASES)
def test_bad_input_is_refused_before_any_work(evenhand, monkeypatch, line):
    def work(*arguments, **options):
        pytest.fail("work began")

    monkeypatch.setattr(Engine, "__init__", work)
    monkeypatch.setattr("evenhand.simcore.running.programs.compile_ahead", work)
    for library in ("optuna", "distributed"):
        monkeypatch.setitem(sys.modules, library, None)
    for name, text in FILES.items():
        Path(name).write_text(text)
    write_game(Path(), prepare="if rules.unused > 1: raise BadInput('too many')")
    before = set(Path().iterdir())
    ran = evenhand(*shlex.split(line))
    assert (ran.status, ran.out, set(Path().iterdir())) == (2, "", before), ran.err
    assert CASES[line] in ran.err
