"""The game that `evenhand new game --table` writes, at any size, and the installed command run on it."""

import itertools
import os
import random
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.timing import COMMAND

EFFECT = """
def effect_{number}(state):
    cheap = [card for card in state.hand[state.seat] if card % {modulus} == 1]
    if cheap and state.coins[state.seat] > {number} % 5:
        state.points[state.seat] += max(cheap) % 3
    elif state.round > {number} % 8:
        state.coins[state.seat] += sum(1 for card in state.hand[state.seat] if card > {number}) % 2
"""


@dataclass(frozen=True)
class Size:
    cards: int = 100
    hand: int = 2  # which decides how many moves are legal
    rounds: int = 8
    effects: int = 0  # functions of eight lines


@dataclass(frozen=True)
class Ran:
    seconds: float
    longest_silence: float


def game_of(size: Size, folder: Path) -> Path:
    folder.mkdir()
    luck = random.Random(0)
    costs = [luck.randint(1, 6) for _ in range(size.cards)]
    rows = [f"Card {number},1,{cost},{cost + luck.randint(-1, 1)}\n" for number, cost in enumerate(costs)]
    (folder / "cards.csv").write_text("".join(["Name,Copies,Cost,Points\n", *rows]), encoding="utf-8")
    run("new game game --table cards.csv", folder)
    edits = {
        'setting(8, "rounds': f'setting({size.rounds}, "rounds',
        'setting(4, "cards': f'setting({size.hand}, "cards',
    }
    edits |= {", plausible=(6, 12)": "", ", plausible=(3, 6)": ""}
    if size.effects:
        effects = "".join(EFFECT.format(number=number, modulus=2 + number % 7) for number in range(size.effects))
        names = ", ".join(f"effect_{number}" for number in range(size.effects))
        edits["def apply("] = f"{effects}\nEFFECTS = [{names}]\n\ndef apply("
        edits["    draw(state, seat, 1)"] = "    EFFECTS[card % len(EFFECTS)](state)\n    draw(state, seat, 1)"
    text = (folder / "game.py").read_text(encoding="utf-8")
    for old, new in edits.items():
        if old not in text:
            raise SystemExit(f"The new game no longer has {old!r}.")
        text = text.replace(old, new)
    (folder / "game.py").write_text(text, encoding="utf-8")
    return folder


def start(line: str, folder: Path, cache: str = "cache") -> subprocess.Popen[str]:
    return subprocess.Popen(
        [COMMAND, *line.split()],
        cwd=folder,
        env=os.environ | {"EVENHAND_CACHE": str(folder / cache)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def run(line: str, folder: Path, cache: str = "cache") -> Ran:
    started = time.perf_counter()
    with start(line, folder, cache) as process:
        assert process.stdout
        heard = [(time.perf_counter(), said) for said in process.stdout]
    if process.returncode:
        raise SystemExit("".join(said for _, said in heard))
    times = [started, *(when for when, _ in heard), time.perf_counter()]
    return Ran(times[-1] - started, max(later - earlier for earlier, later in itertools.pairwise(times)))


def compile_all(folder: Path) -> None:
    run("learn game.py --effort 0.001", folder)
    run("items game.py -s greedy --only card-0 -n 100", folder)
