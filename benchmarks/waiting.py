"""What a designer waits for: a start, the first games after an edit, and the end after Ctrl-C."""

import itertools
import shutil
import signal
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.games import EXAMPLES
from benchmarks.measures import Measure
from benchmarks.sized_games import Size, compile_all, game_of, run, start
from benchmarks.timing import command, seconds

INTERRUPTED_AFTER = (1, 4, 11)  # seconds
_numbers = itertools.count(10**6)


def starts() -> Iterator[Measure]:
    command("simulate manresa -n 1")
    changes = ["", "--set supply=12", "--set costs.army.1.wood=3", "--mode family -s safe -s blocker:spite=1"]
    compiles = sum("Compiling" in command(f"simulate manresa -n 100 {change}") for change in changes)
    yield Measure("A second start, and another setting, table and line-up", compiles, "compiles")
    for line in ("--help", "simulate manresa -n 10k"):
        (taken,) = seconds(partial(command, line), repeats=5, one_core=False)
        yield Measure(f"`evenhand {line}`", taken, "s")


def edit(game: Path, function: str) -> None:
    """Begin a function with two new lines, which never change a game."""
    before, rest = game.read_text(encoding="utf-8").split(f"def {function}(")
    heading, body = rest.split("\n", 1)
    lines = f"    if state.round == {next(_numbers)}:\n        state.stall()"
    game.write_text(f"{before}def {function}({heading}\n{lines}\n{body}", encoding="utf-8")


def edited_games(home: Path) -> dict[str, tuple[Path, str]]:
    """Write two games, and return each one's folder and the function to edit."""
    cider = Path(shutil.copytree(EXAMPLES, home / "cider"))
    shutil.copy(cider / "deck_builder.py", cider / "game.py")
    long = game_of(Size(effects=250), home / "long")
    return {"Cider Valley, of 340 lines": (cider, "apply"), "a game of 2,100 lines": (long, "effect_5")}


def edits() -> Iterator[Measure]:
    def after_edit(folder: Path, function: str, line: str) -> float:
        edit(folder / "game.py", function)
        return run(line, folder).seconds

    with tempfile.TemporaryDirectory() as home:
        for title, (folder, function) in edited_games(Path(home)).items():
            for games in (1000, 20_000):
                first, *later = (after_edit(folder, function, f"simulate game.py -n {games}") for _ in range(4))
                detail = f"{first:.1f} s with nothing compiled" if games == 1000 else ""
                yield Measure(f"From an edit of one function to {games:,} games, in {title}", min(later), "s", detail)


def interrupting() -> Iterator[Measure]:
    with tempfile.TemporaryDirectory() as home:
        folder = game_of(Size(cards=1000), Path(home, "game"))
        compile_all(folder)
        for name in ("learn", "items", "report"):
            waits = [_wait_after_ctrl_c(f"{name} game.py", folder, after) for after in INTERRUPTED_AFTER]
            yield Measure(
                f"From Ctrl-C to the end of `{name}`, with 1,000 cards", max(waits), "s", "the worst of three"
            )


def _wait_after_ctrl_c(line: str, folder: Path, after: float) -> float:
    with start(line, folder) as process:
        time.sleep(after)
        process.send_signal(signal.SIGINT)
        sent = time.perf_counter()
        process.communicate()
    return time.perf_counter() - sent


MEASURES = (starts, edits, interrupting)
