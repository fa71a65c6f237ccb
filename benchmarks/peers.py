"""Evenhand against other programs, and against the same games written for speed alone. The sides take turns."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import baselines, duel
from benchmarks.games import CONNECT_FOUR, EXAMPLES, engine_of, playing
from benchmarks.measures import Measure, duration, faster
from benchmarks.timing import on_one_core, seconds
from evenhand.simcore.kernel.counting import LENGTH


def rivals() -> Iterator[Measure]:
    ours, theirs = 500_000, 50_000
    own, other = seconds(playing(engine_of("pig", "random"), ours), baselines.open_spiel("pig", theirs))
    yield faster("Random Pig against OpenSpiel's C++ rollouts", own / ours, other / theirs, "Pig: OpenSpiel")

    ours, theirs = 2_000_000, 50_000
    with on_one_core():  # JAX starts its threads here, and they stay on that core
        pgx, pgx_games = baselines.pgx_connect_four()
    spiel = baselines.open_spiel("connect_four", theirs)
    checked, unchecked = (playing(engine_of(CONNECT_FOUR, build=build), ours) for build in ("checked", "fast"))
    own, bare, *others = seconds(checked, unchecked, spiel, pgx, repeats=5)
    each = {"OpenSpiel": others[0] / theirs, "Pgx": others[1] / pgx_games}
    best, rest = sorted(each, key=each.__getitem__)
    name = f"Random Connect Four, as a user's file, against {best} ({rest} takes {duration(each[rest])})"
    yield faster(name, own / ours, each[best], f"Connect Four: {best}")
    yield faster("The same with `--unchecked`", bare / ours, each[best])


def tight_c() -> Iterator[Measure]:
    family = engine_of("manresa", "random", mode="family")
    rules: Any = family.match.rulebook.rules
    for name, engine, count, baseline in (
        ("Pig `hold`", engine_of("pig"), 1_000_000, baselines.c_pig),
        ("Random family Manresa", family, 300_000, partial(baselines.c_manresa, rules=rules)),
    ):
        tally, first = engine.tally(0, count), engine.measures.columns.seat_wins
        totals = [tally.sums[column] for column in (LENGTH, *range(first, first + engine.match.setup.players))]
        if totals != baseline(count):
            raise SystemExit(f"{name}: the C baseline no longer plays the same games.")
        own, other = seconds(playing(engine, count), partial(baseline, count))
        detail = f"{duration(own / count)} and {duration(other / count)} a game"
        yield Measure(f"{name} against tight C", own / other, "times its time", detail)


def playbook() -> Iterator[Measure]:
    game, twin = str(EXAMPLES / "deck_builder.py"), f"cider={Path(__file__).with_name('cider_twin.py')}:twin"
    engines = [engine_of(game, spec, build="checked") for spec in (str(EXAMPLES / "cider.playbook"), twin)]
    count = 10_000
    if len({tuple(engine.tally(0, count).sums.items()) for engine in engines}) > 1:
        raise SystemExit("The playbook and its twin no longer play the same games.")
    own, other = seconds(*(playing(engine, count) for engine in engines))
    detail = f"{duration(own / count)} and {duration(other / count)} a game"
    yield Measure("A playbook of ten lines against its twin in Python", own / other, "times its time", detail)


def search() -> Iterator[Measure]:
    share, own, other = duel.against_mcts_bot()
    detail = f"{duel.GAMES} games, at {duration(own)} and {duration(other)} a move"
    yield Measure("`search` on Connect Four against OpenSpiel's `MCTSBot`", 100 * share, "% won", detail)


MEASURES = (rivals, tight_c, playbook, search)
