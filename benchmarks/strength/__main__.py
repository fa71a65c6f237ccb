"""Learn each game at the default effort, test the player on fresh seeds, and write the figures of docs/learning.md.

With names, as in `python -m benchmarks.strength pig nim`, run just those trials, and replace just their rows.
"""

import sys
from pathlib import Path

from benchmarks import page
from benchmarks.strength.trials import TRIALS

PLAYERS = Path(__file__).parents[2] / "build" / "players"


def main(names: list[str]) -> None:
    known = {trial.__name__: trial for trial in TRIALS}
    if unknown := set(names) - known.keys():
        raise SystemExit(f"No trial is called {min(unknown)}. There are: {', '.join(known)}.")
    PLAYERS.mkdir(parents=True, exist_ok=True)
    for name in names or known:
        page.write_strength(page.shown(known[name](PLAYERS)))


if __name__ == "__main__":
    main(sys.argv[1:])
