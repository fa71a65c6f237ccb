"""A function for each experiment. Registering one makes it a command, and a public name of `evenhand`.

Each imports its experiment only when it is called, so that `--help` answers at once.
"""

import contextlib
import operator
import os
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from evenhand.api.registry import COMMANDS as COMMANDS
from evenhand.api.registry import Arguments, Given, command
from evenhand.experiments.options.declarations import (
    WORLDS,
    ExperimentOptions,
    LearnOptions,
    MetagameOptions,
    Name,
    Names,
    Option,
    read_switch,
)
from evenhand.experiments.options.spelling import bad

if TYPE_CHECKING:
    from evenhand.api.calls import Call
    from evenhand.api.result import Result


def _call(given: Given, group: type = ExperimentOptions) -> "Call":
    from evenhand.api.calls import Call

    return Call(given, group)


def _check_rows(given: Given) -> None:
    if given.get("rows") and not given.get("out"):
        raise bad("rows", "the rows are saved, so give --out DIR too.")


@command(
    "Measure win rates and game length.",
    precheck=_check_rows,
    rows=Option(bool, "Save one Parquet row a game too."),
    metric=Option(list, "Show this metric too. Repeatable.", "NAME"),
)
def simulate(game: Name, *, rows: bool = False, metric: Names = (), **given: Unpack[ExperimentOptions]) -> "Result":
    """Measure win rates and game length. With `rows`, the result has a row for each game too, and `out` saves them.

    The result has every metric. One that is named in `metric`, and that the game lacks, is refused before play.
    """
    from evenhand.experiments.simulate import GAMES, simulate

    rows = read_switch("rows", rows)
    with _call(given) as call:
        options = call.options(game)
        effort = call.effort(GAMES)
        metrics = call.texts(metric)
        if not rows:
            return call.ended(simulate(options, effort, call.session, metrics=metrics))
        from evenhand.reports.output.parquet import RowFile

        folder = call.out or Path(call.enter_context(tempfile.TemporaryDirectory(prefix="evenhand-")))
        file = call.enter_context(contextlib.closing(RowFile(folder)))
        simulation = simulate(options, effort, call.session, file.take, metrics)
        return call.ended(simulation, file.finished(simulation.games))


@command(
    "See what each change would do, on the same luck.",
    Arguments("CHANGE...", 'A variant, a .toml file, a game file or KEY=VALUE; or "a + b".'),
)
def compare(game: Name, *changes: Names, **given: Unpack[ExperimentOptions]) -> "Result":
    """Play each change against the baseline, on the same luck.

    A dict gives a change for each key. {"big deck": {"cards": frame, "goal": 20}} is one change, of that name.
    """
    from evenhand.experiments.compare import GAMES, compare, read_alternative
    from evenhand.experiments.options.assignments import parts_in

    with _call(given) as call:
        alternatives = [read_alternative(part) for part in parts_in(changes)]
        return call.ended(compare(call.options(game), alternatives, call.effort(GAMES), call.session))


@command(
    "Play every value of one or two settings.",
    Arguments("KEY=VALUES...", "One or two: a,b,c or low..high[:step]."),
    metric=Option(list, "Show this metric. Repeatable.", "NAME"),
)
def sweep(game: Name, *axes: Names, metric: Names = (), **given: Unpack[ExperimentOptions]) -> "Result":
    """Play one or two keys over their values: "target=50..150:10", or {"target": [50, 100]}.

    A dict of values labels them: {"cards": {"low": one_frame, "high": another}}.
    """
    from evenhand.experiments.sweep import GAMES, sweep

    with _call(given) as call:
        options = call.options(game)
        effort = call.effort(GAMES)
        return call.ended(sweep(options, call.axes(axes), call.texts(metric), effort, call.session))


@command(
    "Play strategies, or factions, against one another.",
    without=["faction", "fixed_seats"],
    factions=Option(bool, "Pair the factions, not the strategies."),
    restrict=Option(bool, "Forbid each move kind and item in turn."),
    field=Option(str, "Play just this against each other.", "SPEC"),
)
def tournament(
    game: Name, *, restrict: bool = False, field: Name | None = None, **given: Unpack[ExperimentOptions]
) -> "Result":
    """Play strategies against one another, or factions if `factions=True`. With `restrict`, value each move.

    With `field`, that strategy meets each of the others, who don't meet one another.
    """
    from evenhand.experiments.tournament.tournament import GAMES, tournament

    restrict = read_switch("restrict", restrict)
    factions = bool(given.pop("factions")) if isinstance(given.get("factions"), bool) else False
    spec = os.fspath(field) if field else None
    with _call(given) as call:
        return call.ended(tournament(call.options(game), call.effort(GAMES), call.session, factions, restrict, spec))


def _check_priced_file(given: Given) -> None:
    from evenhand.experiments.items.items import PRICED_FILE
    from evenhand.reports.output.saving import check_output

    if given.get("price") and not given.get("out"):
        check_output(Path(PRICED_FILE))


@command(
    "Find the card or other item that is broken.",
    precheck=_check_priced_file,
    only=Option(list, "Just this item. Repeatable.", "ITEM"),
    price=Option(str, "Find the outliers' fair costs.", "TABLE.COLUMN"),
    pairs=Option(bool, "Find items that work together."),
    openings=Option(bool, "Rate each first choice."),
)
def items(
    game: Name,
    *,
    only: Names = (),
    price: str | None = None,
    pairs: bool = False,
    openings: bool = False,
    **given: Unpack[ExperimentOptions],
) -> "Result":
    """Find the must-haves, and what is too good for its cost. `price` is a TABLE.COLUMN in which to find fair costs."""
    from evenhand.experiments.items.items import GAMES, items

    pairs = read_switch("pairs", pairs)
    openings = read_switch("openings", openings)
    with _call(given) as call:
        options = call.options(game)
        effort = call.effort(GAMES)
        return call.ended(items(options, effort, call.session, call.texts(only), price, pairs, openings))


def _check_tuned_file(given: Given) -> None:
    from evenhand.experiments.tune.tune import TUNED_FILE
    from evenhand.reports.output.saving import check_output

    if not given.get("out"):
        check_output(Path(TUNED_FILE))


@command(
    "Find the smallest change that meets some targets.",
    precheck=_check_tuned_file,
    vary=Option(list, "What may change; * matches cells.", "KEY=VALUES"),
    target=Option(list, "METRIC<=X, >=X, =LOW..HIGH, =min, =max.", "TARGET"),
)
def tune(game: Name, *, vary: Names = (), target: Names = (), **given: Unpack[ExperimentOptions]) -> "Result":
    """Find the smallest change to the values in `vary` that meets each `target`."""
    from evenhand.experiments.tune.tune import GAMES, tune

    with _call(given) as call:
        options = call.options(game)
        effort = call.effort(GAMES)
        return call.ended(tune(options, call.axes(vary), call.texts(target), effort, call.session))


@command(
    "See which findings survive other values of what was assumed.",
    vary=Option(list, "Another range for something.", "KEY=VALUES"),
    worlds=Option(int, "How many to draw.", "N"),
)
def robustness(game: Name, *, vary: Names = (), worlds: int = WORLDS, **given: Unpack[ExperimentOptions]) -> "Result":
    """See which findings survive other values of what was assumed."""
    from evenhand.experiments.robustness.robustness import GAMES, robustness

    with _call(given) as call:
        options = call.options(game)
        effort = call.effort(GAMES)
        return call.ended(robustness(options, call.axes(vary), operator.index(worlds), effort, call.session))


@command(
    "Teach a player by self-play, and say how it plays.",
    out=Option(Path, "Default: the game's name.", "FILE.player"),
    effort=Option(float, "How much to practise.", "X"),
    start=Option(str, "Default: the game's script. `random` is from nothing.", "SPEC", flag="--from"),
    against=Option(str, "Practise only against this.", "SPEC"),
)
def learn(
    game: Name,
    *,
    out: Name | None = None,
    effort: float = 1,
    start: Name | None = None,
    against: Name | None = None,
    **given: Unpack[LearnOptions],
) -> "Result":
    """Find the best plan in a league of learners, and write that player to `out`.

    That is by default GAME.player, or the next name that is free. `start` is the command's --from.
    """
    from evenhand.experiments.learn.learn import learn

    with _call(given, LearnOptions) as call:
        start, against = (None if spec is None else os.fspath(spec) for spec in (start, against))
        path = None if out is None else Path(out)
        return call.ended(learn(call.options(game), float(effort), start, against, path, call.session))


@command(
    "Find the ways to win, and what a change does to them.",
    Arguments("[CHANGE]...", "As for compare.", are_optional=True),
    effort=Option(float, "How long to search.", "X"),
)
def metagame(game: Name, *changes: Names, effort: float = 1, **given: Unpack[MetagameOptions]) -> "Result":
    """Find the distinct ways to play that hold up, and their equilibrium; and again under each change."""
    from evenhand.experiments.compare import read_alternative
    from evenhand.experiments.metagame.metagame import metagame
    from evenhand.experiments.options.assignments import parts_in

    with _call(given, MetagameOptions) as call:
        alternatives = [read_alternative(part) for part in parts_in(changes)]
        return call.ended(metagame(call.options(game), alternatives, float(effort), call.session))
