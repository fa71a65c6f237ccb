"""Can one `always=` or `never=` beat a default script? Then findings with that script may be about its folly."""

from collections.abc import Iterator
from typing import Any

import evenhand
from benchmarks.targets import Measure
from evenhand.simcore.stats.estimates import Estimate

MOST_GAIN = 0.02
LOOKS = 600, 2400, 9600, 38_400  # games for each habit that isn't yet shown to gain less
SEED = 20_270_101


def habits(game: str) -> Iterator[Measure]:
    """For each mode, at the smallest table and the usual one."""
    about = evenhand.describe(game)
    for mode in about["modes"]:
        for players in sorted({min(about["players"]), about["default_players"]}):
            yield _best_habit(game, mode, players)


def _best_habit(game: str, mode: str, players: int) -> Measure:
    about = evenhand.describe(game, mode=mode)
    script, names = about["default_strategy"], dict.fromkeys([*about["move_kinds"], *about["items"]])
    left = [f"{habit}={name}" for name in names for habit in ("always", "never")]
    tried = len(left)
    for look, games in enumerate(LOOKS):
        options = {"mode": mode, "players": players, "games": games, "seed": SEED + look}
        gains = {habit: _gain(game, script, habit, options).among(tried * len(LOOKS), is_rate=False) for habit in left}
        leader = max(gains, key=lambda habit: gains[habit].value or 0)
        left = [habit for habit, gain in gains.items() if habit == leader or gain.bounds[1] > MOST_GAIN]
    for habit in left:
        print(f"{habit} gains {100 * (gains[habit].value or 0):.1f} ± {100 * gains[habit].margin:.1f}", flush=True)
    best = max(gains, key=lambda habit: gains[habit].bounds[1])
    name = f"{game.capitalize()}, {mode}, {players} players: the most that a habit gains on `{script}`"
    detail = f"`{best}`, of {tried}, gains {100 * (gains[best].value or 0):.1f}"
    return Measure(name, round(100 * gains[best].bounds[1], 1), "points", detail, most=100 * MOST_GAIN)


def _gain(game: str, script: str, habit: str, options: dict[str, Any]) -> Estimate:
    """Of one seat, over the table's mean win rate, so that an unfinished game counts against nobody."""
    found = evenhand.simulate(game, strategy=[f"own={script}:{habit}", f"rest={script}"], **options).to_dict()
    own, rest = (Estimate(**found["estimates"][f"strategy.{label}.win_rate"]) for label in ("own", "rest"))
    return own.less(rest).scaled(1 - 1 / options["players"])
