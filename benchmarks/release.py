"""Today's code against the first release, which is installed beside it. Both are driven by their public names alone."""

import contextlib
import functools
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.measures import Measure, faster
from benchmarks.timing import on_one_core, seconds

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
    cli: str  # the module
    cache: str

    def start(self, program: str, *words: object, **options: Any) -> subprocess.Popen[str]:
        environment = os.environ | {"PYTHONPATH": self.path, "EVENHAND_CACHE": self.cache}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        line = [sys.executable, "-P", "-c", program, *map(str, words)]
        return subprocess.Popen(line, env=environment, text=True, stdout=subprocess.PIPE, **options)

    def command(self, *words: object) -> None:
        with self.start(f"from {self.cli} import main; main()", *words, stderr=subprocess.PIPE) as process:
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
    today = Side(os.environ.get("PYTHONPATH", ""), "evenhand.cli", str(HOME / "todays-cache"))
    return today, Side(str(HOME / "installed"), "evenhand.cli", str(HOME / "cache"))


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
        yield faster(f"First compile of `{game}`, against the release", own, other, 1.5, of="")


def default_play() -> Iterator[Measure]:
    for game in GAMES:
        own, other = _times_a_game([{"game": game}] * 2, 0.6)[0]
        yield faster(f"`{game}` with its default script, against the release", own, other, 2, f"{game}: the release")


def edit_to_result() -> Iterator[Measure]:
    with tempfile.TemporaryDirectory() as folder:
        game = Path(shutil.copytree(MARKET.parent, Path(folder, "game")), MARKET.name)
        source, edits = game.read_text(encoding="utf-8"), iter(range(1000, 10**6))
        start, _, rest = source.partition("def apply(state, rules, move):\n")

        def edit_and_run(side: Side) -> None:
            edit = f"def apply(state, rules, move):\n    if state.round == {next(edits)}:\n        state.stall()\n"
            game.write_text(start + edit + rest, encoding="utf-8")
            replace(side, cache=folder).command("simulate", game, "-n", 1000)

        own, other = seconds(*(partial(edit_and_run, side) for side in sides()), repeats=2)
    yield faster("From an edit of Night Market to 1,000 games, against the release", own, other, 3, of="")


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
        found = faster(f"`search` in {name}, against the release", own, other, 3)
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


def quick_report() -> Iterator[Measure]:
    today, release = sides()
    for side in sides():
        side.command("simulate", "manresa", "-n", 1)
    with tempfile.TemporaryDirectory() as folder:
        words = "report", "manresa", "--out", Path(folder, "report.html")
        runs = partial(today.command, *words, "--quick"), partial(release.command, *words)
        own, other = seconds(*runs, repeats=1, one_core=False)
    yield faster("`report manresa --quick` against the release's report, on two cores", own, other, 4, of="")


MEASURES = (first_compiles, default_play, edit_to_result, searching, quick_report)
