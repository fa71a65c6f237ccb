"""Measure Evenhand and its baselines in one run, and write the figures of docs/performance.md.

With names, as in `python -m benchmarks peers waiting`, run just those parts. `release` only prints: it compares today's
code with the last release.
"""

import sys

from benchmarks import costs, page, peers, release, scaling, waiting
from benchmarks.games import each_game

PAGE = "performance.md"
PARTS = {"peers": peers.MEASURES, "waiting": waiting.MEASURES, "costs": costs.MEASURES, "scaling": [scaling.scaling]}


def main(names: list[str]) -> None:
    known = ["games", *PARTS, "release"]
    if unknown := set(names) - set(known):
        raise SystemExit(f"No part is called {min(unknown)}. There are: {', '.join(known)}.")
    for name in names or known[:-1]:
        if name == "games":
            headings = ["Game", "Players", "Games a second", "A move", "First compile", "Warm start"]
            page.write(PAGE, name, page.table(headings, page.shown(each_game())))
        elif name == "release":
            page.shown(row for measure in release.MEASURES for row in measure())
        else:
            rows = page.shown(row for measure in PARTS[name] for row in measure())
            page.write_rows(PAGE, name, "Measure", rows)
            if charted := [one for one in rows if one.charted]:
                (page.DOCS / "images" / "performance.png").write_bytes(page.chart(charted))
    page.write(PAGE, "machine", page.machine())


if __name__ == "__main__":
    main(sys.argv[1:])
