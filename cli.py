"""The `evenhand` command: parse, call one function, print.

Each command imports what it needs when it runs, so that `--help` answers at once.
"""

import io
import json
import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from experiments.options import Options
    from experiments.result import Result

FAILED, BAD_INPUT, PLAY_ERROR, INTERRUPTED = 1, 2, 4, 130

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
Mode = Annotated[str | None, option("--mode", value="NAME", help="A version printed in the rulebook.")]
Players = Annotated[
    int | None, option("--players", "-p", value="N", help="Default: the number of strategies, if several.")
]
Strategies = Annotated[
    list[str] | None,
    option(
        "--strategy",
        "-s",
        value="SPEC",
        help="[LABEL=][FILE.py:]NAME[:key=value,...], once per player; the last fills the remaining seats.",
    ),
]
Factions = Annotated[
    list[str] | None, option("--faction", value="ID", help="Once per player, in the order of -s; the rest are dealt.")
]
Set = Annotated[
    list[str] | None, option("--set", value="KEY=VALUE", help="A setting, a table's file or a cell. Repeatable.")
]
Variants = Annotated[
    list[str] | None,
    option("--variant", value="NAME|FILE.toml", help="Several settings at once. A later one wins, and --set over all."),
]
Games = Annotated[str, typer.Option("--games", "-n", metavar="N", help="How many: 50000, 50k, 2M or 1e6.")]
Seed = Annotated[int, typer.Option("--seed", metavar="N", help="The same seed gives the same games.")]
FixedSeats = Annotated[bool, option("--fixed-seats", help="Seat strategies as given, not in rotation.")]
MaxRounds = Annotated[int | None, option("--max-rounds", value="N", help="Cap games that go on longer.")]
Jobs = Annotated[int | None, option("--jobs", "-j", value="N", help="Default: every core available.")]
Backend = Annotated[str, typer.Option("--backend", metavar="threads|processes", help="Where games are played.")]
Force = Annotated[bool, option("--force", help="Replace files that are already there.")]
Json = Annotated[bool, option("--json", help="Print one JSON document and nothing else.")]


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context, version: Annotated[bool, option("--version", help="Show the version.")] = False
) -> None:
    if version:
        import importlib.metadata

        print(f"evenhand {importlib.metadata.version('evenhand')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


@app.command()
def games(as_json: Json = False) -> None:
    """List the games, their modes and player counts."""
    from experiments import describe
    from reports import catalogue

    found = describe.games()
    _print_json({"games": found}) if as_json else catalogue.show_games(found)


@app.command()
def describe(game: Game, mode: Mode = None, as_json: Json = False) -> None:
    """Show a game's settings, tables, strategies and metrics."""
    from experiments.describe import describe
    from reports import catalogue

    found = describe(game, mode)
    _print_json(found) if as_json else catalogue.show_description(found)


@app.command()
def simulate(
    context: typer.Context,
    game: Game,
    mode: Mode = None,
    players: Players = None,
    strategies: Strategies = None,
    factions: Factions = None,
    set: Set = None,
    variants: Variants = None,
    games: Games = "100k",
    seed: Seed = 0,
    fixed_seats: FixedSeats = False,
    max_rounds: MaxRounds = None,
    jobs: Jobs = None,
    backend: Backend = "threads",
    as_json: Json = False,
    out: Annotated[Path | None, option("--out", value="DIR", help="Save result.json and CSV tables.")] = None,
) -> None:
    """Measure win rates and game length."""
    from reports import saving

    if out:
        saving.check_folder(out)
    result = _simulate(context)
    try:
        if out:
            _say(saving.save(result, out))
    finally:
        _show(result, as_json)


@app.command()
def report(
    context: typer.Context,
    game: Annotated[str, typer.Argument(metavar="GAME|DIR", help="A game to play, or a run saved with --out.")],
    mode: Mode = None,
    players: Players = None,
    strategies: Strategies = None,
    factions: Factions = None,
    set: Set = None,
    variants: Variants = None,
    games: Games = "1M",
    seed: Seed = 0,
    fixed_seats: FixedSeats = False,
    max_rounds: MaxRounds = None,
    jobs: Jobs = None,
    backend: Backend = "threads",
    out: Annotated[Path, typer.Option("--out", metavar="FILE", help="The page to write.")] = Path("report.html"),
) -> None:
    """Write a report as one HTML file."""
    from experiments.result import is_saved_run, load
    from reports import saving

    saving.check_page(out)
    if is_saved_run(game):
        _refuse_options(context, f"{game} is a saved run, and is not played again", allowed=["game", "out"])
        result = load(Path(game))
    else:
        if Path(game).is_dir():
            _say(f"Playing the game {game}. For a run saved in that folder, write ./{game}")
        if (result := _simulate(context)).partial:
            _say("No report written.")
            _show(result, as_json=False)
    _say(saving.save_page(result, out))


@app.command()
def export(
    game: Game, folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write.")], force: Force = False
) -> None:
    """Write a game's tables and settings as files to edit."""
    from experiments.export import export

    *tables, variant = export(game, folder, force)
    _say(f"Wrote {', '.join(map(str, [*tables, variant]))}")
    _say(f'Edit them, then: evenhand simulate {game} --variant "{variant}"')


@app.command()
def verify(
    context: typer.Context,
    game: Game,
    mode: Mode = None,
    players: Players = None,
    strategies: Strategies = None,
    factions: Factions = None,
    set: Set = None,
    variants: Variants = None,
    games: Annotated[str, typer.Option("--games", "-n", metavar="N", help="How many for each setup.")] = "200",
    seed: Seed = 0,
    max_rounds: MaxRounds = None,
    as_json: Json = False,
) -> None:
    """Test that a game and its strategies play by the contract.

    Every mode, player count and strategy is tried, unless an option narrows them.
    """
    from experiments.verify import verify
    from reports import terminal
    from reports.console import TerminalWatcher

    with TerminalWatcher() as watcher:
        found = verify(_options(context), games, watcher)
    _print_json({"passed": found.passed, **found.model_dump()}) if as_json else terminal.show_verification(found)
    raise typer.Exit(0 if found.passed else FAILED)


def _options(context: typer.Context) -> "Options":
    """Gather the options that say what is played; they have the names of the fields."""
    from experiments.options import Options

    given = {name: value for name, value in context.params.items() if value is not None}
    return Options(**{name: given[name] for name in Options.__dataclass_fields__ if name in given})


def _refuse_options(context: typer.Context, reason: str, allowed: list[str]) -> None:
    from simcore.errors import BadInput

    for parameter in context.command.params:
        source = context.get_parameter_source(str(parameter.name))
        if parameter.name not in allowed and source and source.name == "COMMANDLINE":
            raise BadInput(f"{parameter.opts[0]}: {reason}.")


def _simulate(context: typer.Context) -> "Result":
    from experiments.simulate import simulate
    from reports.console import TerminalWatcher
    from simcore.runner import Workers

    workers = Workers.checked(context.params["jobs"], context.params["backend"])
    with TerminalWatcher() as watcher:
        return simulate(_options(context), context.params["games"], workers, watcher)


def _show(result: "Result", as_json: bool) -> None:
    from reports import terminal

    print(result.to_json(), end="") if as_json else terminal.show_result(result)
    if result.partial:
        raise typer.Exit(INTERRUPTED)


def _print_json(document: dict[str, Any]) -> None:
    print(json.dumps({"schema": 1, **document}, indent=2))


def _say(text: object) -> None:
    from reports.console import console, plain

    console(stderr=True).print(plain(text), soft_wrap=True)


def run(arguments: list[str] | None = None) -> int:
    """Run one command line and return its exit status."""
    from simcore.errors import BadInput, PlayError

    try:
        return int(app(arguments, "evenhand", standalone_mode=False, windows_expand_args=False) or 0)
    except typer.TyperException as error:
        _say(
            f"Error: {re.sub('Input should be a valid integer.*', 'expected a whole number.', error.format_message())}"
        )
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
