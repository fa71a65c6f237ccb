"""Try the learned players and the default scripts on fresh seeds, and write the figures of docs/strength.md.

With names, as in `python -m benchmarks.strength nim pig_habits`, run just those trials, and replace just their rows.
With `--seed`, players learn with another seed, and the rows are only printed.
"""

import argparse
from functools import partial
from pathlib import Path

from benchmarks import page
from benchmarks.strength.habits import habits
from benchmarks.strength.trials import TRIALS, Bench
from evenhand.simcore.setups.loading import built_in_games

PLAYERS = Path(__file__).parents[2] / "build" / "players"


def main(names: list[str], seed: int) -> None:
    bench = Bench(PLAYERS / f"seed-{seed}", seed)
    known = {trial.__name__: partial(trial, bench) for trial in TRIALS}
    known |= {f"{game}_habits": partial(habits, game) for game in built_in_games()}
    if unknown := set(names) - known.keys():
        raise SystemExit(f"No trial is called {min(unknown)}. There are: {', '.join(known)}.")
    bench.folder.mkdir(parents=True, exist_ok=True)
    for name in names or known:
        measures = page.shown(known[name]())
        if seed == 0:
            page.write_rows("strength.md", "habits" if name.endswith("_habits") else "learners", "Trial", measures)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--seed", type=int, default=0)
    main(**vars(parser.parse_args()))
