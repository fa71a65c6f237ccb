"""Today's code against the last release, which is installed beside it. Both are driven by their public names alone."""

import contextlib
import functools
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.measures import Measure, faster
from benchmarks.timing import on_one_core, seconds
from benchmarks.waiting import edit, edited_games

RELEASE = "fec9aae"
ROOT = Path(__file__).parents[1]
HOME = ROOT / "build" / f"release-{RELEASE}"
MARKET = HOME / "source" / "examples" / "night_market.py"  # a user's game that both can play
GAMES = ("manresa", "patrimonia", "dynasty", "philadelphia")

_PLAYER = """
import json, sys, evenhand
for line in sys.stdin:
    print(json.dumps(evenhand.simulate(jobs=1, **json.loads(line)).to_dict()), flush=True)
"""


@dataclass(frozen=True)
class Side:
    """With a cache of compiled code of its own."""

    path: str
    cache: str

    def start(self, program: str, *words: object, **options: Any) -> subprocess.Popen[str]:
        environment = os.environ | {"PYTHONPATH": self.path, "EVENHAND_CACHE": self.cache}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        line = [sys.executable, "-P", "-c", program, *map(str, words)]
        return subprocess.Popen(line, env=environment, text=True, stdout=subprocess.PIPE, **options)

    def command(self, *words: object) -> None:
        with self.start("from evenhand.cli import main; main()", *words, stderr=subprocess.PIPE) as process:
            said = process.communicate()[1]
        if process.returncode:
            raise SystemExit(said)

    @contextlib.contextmanager
    def player(self) -> Iterator[Any]:
        """A function that simulates, in a process that stays."""
        with self.start(_PLAYER, stdin=subprocess.PIPE) as process:

            def play(**options: Any) -> Any:
                assert process.stdin
                assert process.stdout
                print(json.dumps(options), file=process.stdin, flush=True)
                return json.loads(process.stdout.readline())

            yield play


@functools.cache
def sides() -> tuple[Side, Side]:
    """Today's, and the release."""
    if not (HOME / "installed").exists():
        HOME.mkdir(parents=True, exist_ok=True)
        subprocess.run(["git", "-C", ROOT, "archive", "--output", HOME / "source.zip", RELEASE], check=True)
        shutil.unpack_archive(HOME / "source.zip", HOME / "source")
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--disable-pip-version-check"]
        subprocess.run([*pip, "--target", HOME / "installed", HOME / "source"], check=True)
    today = Side(os.environ.get("PYTHONPATH", ""), str(HOME / "todays-cache"))
    return today, Side(str(HOME / "installed"), str(HOME / "cache"))


def first_compiles() -> Iterator[Measure]:
    """What a start takes more on an empty cache."""

    def start(side: Side, game: str, is_cold: bool) -> None:
        if is_cold:
            shutil.rmtree(side.cache, ignore_errors=True)
        side.command("simulate", game, "-n", 1)

    for side in sides():
        start(side, "pig", is_cold=True)  # so that Python's own bytecode is kept
    for game in GAMES:
        cold = seconds(*(partial(start, side, game, is_cold=True) for side in sides()), repeats=2)
        warm = seconds(*(partial(start, side, game, is_cold=False) for side in sides()), repeats=2)
        own, other = (first - later for first, later in zip(cold, warm))
        yield faster(f"First compile of `{game}`, against the release", own, other, of="")


def default_play() -> Iterator[Measure]:
    for game in GAMES:
        own, other = _times_a_game([{"game": game}] * 2, 0.6)[0]
        yield faster(f"`{game}` with its default script, against the release", own, other)


def edits() -> Iterator[Measure]:
    """On all cores, as a designer would run it."""

    def after_edit(side: Side, game: Path, function: str) -> None:
        edit(game, function)
        side.command("simulate", game, "-n", 1000)

    with tempfile.TemporaryDirectory() as home:
        for title, (folder, function) in edited_games(Path(home)).items():
            runs = [partial(after_edit, side, folder / "game.py", function) for side in sides()]
            own, other = seconds(*runs, repeats=3, one_core=False)
            yield faster(f"From an edit to 1,000 games in {title}, against the release", own, other, of="")


def searching() -> Iterator[Measure]:
    """One seat searches among the default scripts, with the same budget on both sides."""
    for name, game, script, players in (
        ("Night Market", str(MARKET), "thrifty", 3),
        ("Manresa", "manresa", "needs", 4),
    ):
        options = {"game": game, "players": players, "strategies": ["search:budget=50", script]}
        (own, other), results = _times_a_game([options] * 2, 3, repeats=2)
        wins = [result["estimates"]["strategy.search.win_rate"] for result in results]
        shown = " and ".join(f"{one['value']:.0%} ± {100 * (one['high'] - one['low']) / 2:.0f}" for one in wins)
        found = faster(f"`search` in {name}, against the release", own, other)
        yield found._replace(detail=f"{found.detail}; it wins {shown}")


def _times_a_game(options: list[dict[str, Any]], wanted: float, repeats: int = 7) -> tuple[list[float], list[Any]]:
    """Each side's best, from runs of about so many seconds, and its last result."""
    with on_one_core(), sides()[0].player() as today, sides()[1].player() as release:
        plays = [partial(play, **own) for play, own in zip((today, release), options)]
        counts = [12] * 2
        for _ in range(2):
            rates = (play(games=count)["timing"]["games_per_second"] for play, count in zip(plays, counts))
            counts = [max(12, round(wanted * rate)) for rate in rates]
        runs = [[play(games=count) for play, count in zip(plays, counts)] for _ in range(repeats)]
    return [1 / max(run[side]["timing"]["games_per_second"] for run in runs) for side in range(2)], runs[-1]


MEASURES = (first_compiles, default_play, edits, searching)
