"""Can one `always=` or `never=` beat a default script? Then findings with that script may be about its folly."""

from collections.abc import Iterator
from dataclasses import replace

import evenhand
from benchmarks.measures import Measure
from evenhand.experiments.options.lineups import read_spec
from evenhand.experiments.options.options import Options
from evenhand.experiments.session.effort import Effort
from evenhand.experiments.session.session import Session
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
    tried, session = len(left), Session()  # one for all, as loading a game takes longer than most looks
    for look, games in enumerate(LOOKS):
        options = Options(game=game, mode=mode, players=players, seed=SEED + look)
        gains = {habit: _gain(options, script, habit, games, session) for habit in left}
        gains = {habit: gain.among(tried * len(LOOKS), is_rate=False) for habit, gain in gains.items()}
        leader = max(gains, key=lambda habit: gains[habit].value or 0)
        left = [habit for habit, gain in gains.items() if habit == leader or gain.bounds[1] > MOST_GAIN]
    for habit in left:
        print(f"{habit} gains {100 * (gains[habit].value or 0):.1f} ± {100 * gains[habit].margin:.1f}", flush=True)
    best = max(gains, key=lambda habit: gains[habit].bounds[1])
    name = f"{game.capitalize()}, {mode}, {players} players: the most that a habit gains on `{script}`"
    detail = f"`{best}`, of {tried}, gains {100 * (gains[best].value or 0):.1f}"
    return Measure(name, round(100 * gains[best].bounds[1], 1), "points", detail)


def _gain(options: Options, script: str, habit: str, games: int, session: Session) -> Estimate:
    """Of one seat, over the table's mean win rate, so that an unfinished game counts against nobody."""
    table = [read_spec(f"own={script}:{habit}"), read_spec(f"rest={script}")]
    found = session.cell(replace(options, strategies=table), Effort(games)).estimates
    own, rest = (found[f"strategy.{label}.win_rate"] for label in ("own", "rest"))
    assert options.players
    return own.less(rest).scaled(1 - 1 / options.players)
