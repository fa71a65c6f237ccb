"""How each command's time grows with a game's size, and how long it stays silent."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measures import Measure, duration
from benchmarks.sized_games import Ran, Size, compile_all, game_of, run

COMMANDS = {
    "simulate": "simulate game.py",
    "learn": "learn game.py --effort 0.02",
    "items": "items game.py -n 200",
    "report": "report game.py --effort 0.02",
}
PAIRS = {
    "cards": (Size(), Size(cards=1000)),
    "moves": (Size(), Size(hand=20)),
    "rounds": (Size(), Size(rounds=80)),
    "lines": (Size(effects=25), Size(effects=250)),
}


def scaling() -> Iterator[Measure]:
    with tempfile.TemporaryDirectory() as home:
        runs: dict[Size, dict[str, Ran]] = {}
        for name, pair in PAIRS.items():
            for size in pair:
                runs[size] = runs.get(size) or _each_command(size, Path(home, str(len(runs))))
            for command in COMMANDS:
                small, large = (runs[size][command].seconds for size in pair)
                detail = f"{duration(small)} and {duration(large)}"
                yield Measure(f"`{command}`, with ten times the {name}", large / small, "times the time", detail)
        silence = max(ran.longest_silence for each in runs.values() for ran in each.values())
        yield Measure("The longest silence in all those runs", silence, "s")


def _each_command(size: Size, folder: Path) -> dict[str, Ran]:
    """More lines cost time to compile, so there each command starts with an empty cache. Elsewhere none compiles."""
    game_of(size, folder)
    if not size.effects:
        compile_all(folder)
    return {name: run(line, folder, name if size.effects else "cache") for name, line in COMMANDS.items()}
