"""Try the learned players and the default scripts on fresh seeds, and write the figures of docs/strength.md.

With names, as in `python -m benchmarks.strength nim pig_habits`, run just those trials, and replace just their rows.
"""

import sys
from functools import partial
from pathlib import Path

from benchmarks import page
from benchmarks.strength.habits import habits
from benchmarks.strength.trials import TRIALS
from evenhand.simcore.setups.loading import built_in_games

PLAYERS = Path(__file__).parents[2] / "build" / "players"


def main(names: list[str]) -> None:
    known = {trial.__name__: partial(trial, PLAYERS) for trial in TRIALS}
    known |= {f"{game}_habits": partial(habits, game) for game in built_in_games()}
    if unknown := set(names) - known.keys():
        raise SystemExit(f"No trial is called {min(unknown)}. There are: {', '.join(known)}.")
    PLAYERS.mkdir(parents=True, exist_ok=True)
    for name in names or known:
        page.write_strength(page.shown(known[name]()))


if __name__ == "__main__":
    main(sys.argv[1:])
