"""Measure Evenhand and its baselines in one run, and write the figures of docs/performance.md.

With names, as in `python -m benchmarks rivals tight_c`, run just those measures and only print them.
"""

import sys

from benchmarks import page, release, targets
from benchmarks.games import each_game

MEASURES = (*release.MEASURES, *targets.MEASURES)


def main(names: list[str]) -> None:
    known = {measure.__name__: measure for measure in (each_game, *MEASURES)}
    if unknown := set(names) - known.keys():
        raise SystemExit(f"No measure is called {min(unknown)}. There are: {', '.join(known)}.")
    for name in names:
        page.shown(known[name]())
    if not names:
        page.write(page.shown(each_game()), page.shown(row for measure in MEASURES for row in measure()))


if __name__ == "__main__":
    main(sys.argv[1:])
