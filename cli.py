"""The `evenhand` command: parse, call one function, print.

Each command imports what it needs when it runs, so that `--help` answers at once.
"""

import inspect
import io
import json
import os
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args

import typer

from evenhand import __version__

if TYPE_CHECKING:
    from evenhand.experiments.options.options import Options
    from evenhand.reports.api import Result

FAILED, BAD_INPUT, INCONCLUSIVE, PLAY_ERROR, INTERRUPTED = 1, 2, 3, 4, 130

app = typer.Typer(
    help="Is this game fair? Play millions of seeded games and see.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def option(*names: str, value: str | None = None, help: str) -> Any:
    return typer.Option(*names, metavar=value, help=help, show_default=False)


Game = Annotated[str, typer.Argument(metavar="GAME", help="A name from `evenhand games`, or a .py file.")]
Json = Annotated[bool, option("--json", help="Print one JSON document and nothing else.")]
Force = Annotated[bool, option("--force", help="Replace files that are already there.")]
Mode = Annotated[str | None, option("--mode", value="NAME", help="A version printed in the rulebook.")]
Texts = list[str] | None

# The options that are the same wherever they apply, by the names that `reports.api` takes.
SETUP = {
    "mode": Mode,
    "players": Annotated[
        int | None, option("--players", "-p", value="N", help="Default: one for each -s, if several.")
    ],
    "strategies": Annotated[
        Texts,
        option(
            "--strategy",
            "-s",
            value="SPEC",
            help="[LABEL=][FILE.py:]NAME[:key=value,...], once per player; the last fills the remaining seats.",
        ),
    ],
    "factions": Annotated[
        Texts, option("--faction", value="ID", help="Once per player, in the order of -s; the rest are dealt.")
    ],
    "set": Annotated[
        Texts, option("--set", value="KEY=VALUE", help="A setting, a table's file or a cell. Repeatable.")
    ],
    "variants": Annotated[
        Texts,
        option("--variant", value="NAME|FILE.toml", help="Several settings. A later one wins, and --set over all."),
    ],
    "seed": Annotated[int | None, option("--seed", value="N", help="The same seed gives the same games. Default: 0.")],
    "fixed_seats": Annotated[bool, option("--fixed-seats", help="Seat strategies as given, not in rotation.")],
    "max_rounds": Annotated[int | None, option("--max-rounds", value="N", help="Cap games that go on longer.")],
}
WORKERS = {
    "jobs": Annotated[int | None, option("--jobs", "-j", value="N", help="Default: every core available.")],
    "backend": Annotated[
        str | None, option("--backend", value="threads|processes|dask", help="Where games are played.")
    ],
    "scheduler": Annotated[str | None, option("--scheduler", value="ADDRESS", help="Of a running Dask cluster.")],
}
PLAY = {
    **SETUP,
    "games": Annotated[str | None, option("--games", "-n", value="N", help="For each setup: 50000, 50k, 2M or 1e6.")],
    "precision": Annotated[
        float | None, option("--precision", value="0.001", help="Play until every win rate is known to within this.")
    ],
    **WORKERS,
    "debug": Annotated[bool, option("--debug", help="Play in plain Python, where print and breakpoints work.")],
    "unchecked": Annotated[bool, option("--unchecked", help="Leave the bounds checks out of your own code.")],
}
EXPERIMENT = {
    **PLAY,
    "out": Annotated[Path | None, option("--out", value="DIR", help="Save result.json, tables and figures.")],
    "as_json": Json,
}


def command(shared: Mapping[str, Any], but: Sequence[str] = ()) -> Callable[[Callable[..., None]], object]:
    """Register a command whose `**given` takes some shared options."""

    def register(function: Callable[..., None]) -> object:
        *own, _ = inspect.signature(function).parameters.values()
        added = {name: hint for name, hint in shared.items() if name not in but}
        for name, hint in added.items():
            default = False if get_args(hint)[0] is bool else None
            own.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=hint))
        vars(function)["__signature__"] = inspect.Signature(own)
        function.__annotations__ |= added
        return app.command()(function)

    return register


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context, version: Annotated[bool, option("--version", help="Show the version.")] = False
) -> None:
    if version:
        print(f"evenhand {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


@app.command()
def games(as_json: Json = False) -> None:
    """List the games, their modes and player counts."""
    from evenhand.experiments import describe
    from evenhand.reports.output import catalogue

    found = describe.games()
    _print_json({"games": found}) if as_json else catalogue.show_games(found)


@app.command()
def describe(game: Game, mode: Mode = None, as_json: Json = False) -> None:
    """Show a game's settings, tables, strategies and metrics."""
    from evenhand.experiments.describe import describe
    from evenhand.reports.output import catalogue

    found = describe(game, mode)
    _print_json(found) if as_json else catalogue.show_description(found)


@command(EXPERIMENT)
def simulate(
    game: Game, rows: Annotated[bool, option("--rows", help="Save one Parquet row a game too.")] = False, **given: Any
) -> None:
    """Measure win rates and game length."""
    _experiment("simulate", game, rows=rows, **given)


@command(PLAY)
def report(
    game: Annotated[str, typer.Argument(metavar="GAME|DIR", help="A game to play, or a run saved with --out.")],
    out: Annotated[Path, typer.Option("--out", metavar="FILE", help="The page to write.")] = Path("report.html"),
    **given: Any,
) -> None:
    """Write a full report as one HTML file."""
    from evenhand.experiments import saved
    from evenhand.reports import api
    from evenhand.reports.output import saving

    saving.check_page(out)
    if saved.is_saved_run(game):
        _refuse_options(game, given)
        document = saved.load(Path(game))
    else:
        if Path(game).is_dir():
            _say(f"Playing the game {game}. For a run saved in that folder, write ./{game}")
        document = api.studied(game, given | {"progress": True})
    _say(saving.save_page(document, out))


@command(SETUP)
def replay(
    game: Annotated[str, typer.Argument(metavar="GAME|DIR", help="A game, or a simulation saved with --out.")],
    index: Annotated[int, typer.Option("--index", metavar="N", help="Which game of the run, from 0.")] = 0,
    as_json: Json = False,
    **given: Any,
) -> None:
    """Tell one game, move by move."""
    from evenhand.experiments import replay, saved
    from evenhand.experiments.session.session import Session
    from evenhand.reports.output.console import TerminalWatcher, printable

    if saved.is_saved_run(game):
        _refuse_options(game, given)
    session, lines = Session(watcher=TerminalWatcher()), list[str]()
    try:
        replay.narrate(replay.match_to_replay(_options(game, given), index, session), index, lines, session)
    finally:  # a game that fails is told up to there
        if lines:
            _print_json({"index": index, "lines": lines}) if as_json else print(printable("\n".join(lines)))


@command(EXPERIMENT)
def compare(
    game: Game,
    changes: Annotated[
        list[str],
        typer.Argument(metavar="CHANGE...", help='A variant, a .toml file, a game file or KEY=VALUE; or "a + b".'),
    ],
    **given: Any,
) -> None:
    """See what each change would do, on the same luck."""
    _experiment("compare", game, changes, **given)


@command(EXPERIMENT)
def sweep(
    game: Game,
    axes: Annotated[list[str], typer.Argument(metavar="KEY=VALUES...", help="One or two: a,b,c or low..high[:step].")],
    metric: Annotated[Texts, option("--metric", value="NAME", help="Show this metric. Repeatable.")] = None,
    **given: Any,
) -> None:
    """Play every value of one or two settings."""
    _experiment("sweep", game, axes, metric=metric or (), **given)


@command(EXPERIMENT, but=["factions", "fixed_seats"])
def tournament(
    game: Game,
    factions: Annotated[bool, option("--factions", help="Pair the factions, not the strategies.")] = False,
    restrict: Annotated[bool, option("--restrict", help="Forbid each move kind and item in turn.")] = False,
    **given: Any,
) -> None:
    """Play strategies, or factions, against one another."""
    _experiment("tournament", game, factions=factions, restrict=restrict, **given)


@command(EXPERIMENT)
def tune(
    game: Game,
    vary: Annotated[Texts, option("--vary", value="KEY=VALUES", help="What may change; * matches cells.")] = None,
    target: Annotated[Texts, option("--target", value="TARGET", help="METRIC<=X, >=X, =LOW..HIGH, =min, =max.")] = None,
    **given: Any,
) -> None:
    """Find the smallest change that meets some targets."""
    from evenhand.reports.output import saving

    if not given["out"]:
        saving.check_tuned(Path())
    result = _experiment("tune", game, vary=vary or (), target=target or (), **given)
    found = result.to_dict()
    if not given["out"] and found["finalists"][0]["changes"]:
        _say(saving.save_tuned(found["files"]))


@command(EXPERIMENT)
def robustness(
    game: Game,
    vary: Annotated[Texts, option("--vary", value="KEY=VALUES", help="Another range for something.")] = None,
    worlds: Annotated[int, typer.Option("--worlds", metavar="N", help="How many to draw.")] = 64,
    **given: Any,
) -> None:
    """See which findings survive other values of what was assumed."""
    _experiment("robustness", game, vary=vary or (), worlds=worlds, **given)


@command(WORKERS)
def check(
    file: Annotated[Path, typer.Argument(metavar="[FILE]", help="The checks.")] = Path("balance.toml"),
    update: Annotated[bool, option("--update", help="Record the baselines first.")] = False,
    only: Annotated[Texts, option("--only", value="NAME", help="Just this check. Repeatable.")] = None,
    junit: Annotated[Path | None, option("--junit", value="FILE", help="Write JUnit XML too.")] = None,
    markdown: Annotated[Path | None, option("--markdown", value="FILE", help="Write Markdown too.")] = None,
    as_json: Json = False,
    **given: Any,
) -> None:
    """Test that games stay within their limits, for CI."""
    from evenhand.experiments.check.check import check
    from evenhand.experiments.session.session import Session
    from evenhand.reports.output import saving
    from evenhand.reports.output.console import TerminalWatcher
    from evenhand.reports.text import verdicts
    from evenhand.simcore.running.workers import Workers

    saving.check_verdict_files(junit, markdown)
    with Workers(**given) as workers, TerminalWatcher() as watcher:
        found = check(file, only or (), update, Session(workers, watcher))
    print(found.to_json(), end="") if as_json else verdicts.show(found)
    saving.save_verdicts(found, junit, markdown)
    raise typer.Exit({"pass": 0, "fail": FAILED, "inconclusive": INCONCLUSIVE}[found.status])


@app.command()
def export(
    game: Game, folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write.")], force: Force = False
) -> None:
    """Write a game's tables and settings as files to edit."""
    from evenhand.experiments.export import export

    *tables, variant = export(game, folder, force)
    _say(f"Wrote {', '.join(map(str, [*tables, variant]))}")
    _say(f'Edit them, then: evenhand simulate {game} --variant "{variant}"')


@app.command()
def new(
    kind: Annotated[str, typer.Argument(metavar="game|strategy|check", help="What to start.")],
    name: Annotated[str, typer.Argument(metavar="NAME", help="The file's name.")],
    game: Annotated[str | None, option("--game", value="GAME", help="What a strategy or a check is for.")] = None,
    force: Force = False,
) -> None:
    """Write a working file to start from."""
    from evenhand.experiments.new import new

    _say("Wrote {}\nTry: {}".format(*new(kind, name, game, force)))


@command(SETUP, but=["fixed_seats"])
def verify(
    game: Game,
    games: Annotated[str, typer.Option("--games", "-n", metavar="N", help="How many for each setup.")] = "200",
    as_json: Json = False,
    **given: Any,
) -> None:
    """Test that a game and its strategies play by the contract.

    Every mode, player count and script is tried, unless an option narrows them.
    """
    from evenhand.experiments.session.session import Session
    from evenhand.experiments.verify import verify
    from evenhand.reports.output import terminal
    from evenhand.reports.output.console import TerminalWatcher

    with TerminalWatcher() as watcher:
        found = verify(_options(game, given), games, Session(watcher=watcher))
    _print_json({"passed": found.passed, **found.model_dump()}) if as_json else terminal.show_verification(found)
    raise typer.Exit(0 if found.passed else FAILED)


def _experiment(name: str, *arguments: Any, as_json: bool, **given: Any) -> "Result":
    """Call the public function of that name, and show what it found, even if that couldn't be saved."""
    from evenhand.reports import api
    from evenhand.reports.output import terminal

    try:
        result: Result = getattr(api, name)(*arguments, progress=True, **given)
    except api.NotSaved as error:
        terminal.show(error.result._document, as_json)
        raise
    terminal.show(result._document, as_json)
    if result.partial:
        raise typer.Exit(INTERRUPTED)
    return result


def _options(game: str, given: Mapping[str, Any]) -> "Options":
    from evenhand.experiments.options.options import Options

    return Options(game=game, **{name: value for name, value in given.items() if value is not None})


def _refuse_options(run: str, given: Mapping[str, Any]) -> None:
    from evenhand.simcore.errors import BadInput

    for name in (name for name, value in given.items() if value is not None and value is not False):
        flag = get_args(PLAY[name])[1].default
        raise BadInput(f"{flag}: {run} is a saved run, which has its own options.")


def _print_json(document: dict[str, Any]) -> None:
    print(json.dumps({"schema": 1, **document}, indent=2))


def _say(text: object) -> None:
    from evenhand.reports.output.console import console, plain

    console(stderr=True).print(plain(text), soft_wrap=True)


def run(arguments: list[str] | None = None) -> int:
    """Run one command line and return its exit status."""
    from evenhand.simcore.errors import BadInput, PlayError

    try:
        return int(app(arguments, "evenhand", standalone_mode=False, windows_expand_args=False) or 0)
    except typer.TyperException as error:
        message = re.sub("Input should be a valid integer.*", "expected a whole number.", error.format_message())
        _say(f"Error: {re.sub('Input should be a valid number.*', 'expected a number, such as 0.01.', message)}")
        return BAD_INPUT
    except (BadInput, PlayError) as error:
        _say(f"Error: {error}")
        return BAD_INPUT if isinstance(error, BadInput) else PLAY_ERROR
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # we do no linear algebra, and its threads slow the start
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a name that the terminal's encoding lacks
    sys.exit(run())
