"""The `evenhand` command: parse, call one function of api/, print.

Each command imports what it needs when it runs, so that `--help` answers at once.
"""

import gc
import inspect
import io
import json
import os
import re
import sys
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer
from typer.core import TyperGroup

from evenhand import __version__
from evenhand.api.commands import COMMANDS
from evenhand.api.registry import Command
from evenhand.experiments.options.declarations import (
    Option,
    PlayOptions,
    SetupOptions,
    WorkerOptions,
    options_in,
)
from evenhand.experiments.options.spelling import flag_of, quoted_path, spelling
from evenhand.reports.output.streams import Forgiving
from evenhand.simcore.errors import BadInput, PlayError
from evenhand.simcore.native.launching import start_if_edited

if TYPE_CHECKING:
    from evenhand.experiments.results.documents import Document

FAILED, BAD_INPUT, INCONCLUSIVE, PLAY_ERROR, INTERRUPTED = 1, 2, 3, 4, 130

QUESTIONS = {
    "Is it fair, and how long is it?": ("simulate",),
    "Is there one best strategy?": ("metagame", "tournament", "learn"),
    "Which card is broken?": ("items",),
    "How hard is it? All of these, on one page": ("report",),
    "What did my change do?": ("compare", "sweep", "tune", "robustness", "check"),
    "Look at a game": ("games", "describe", "replay", "play"),
    "Bring your own game or numbers": ("new", "export", "verify"),
}


class ByQuestion(TyperGroup):
    """This lists the commands under the questions that they answer."""

    def format_commands(self, context: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for question, names in QUESTIONS.items():
            formatter.write_paragraph()
            formatter.write_text(question)
            with formatter.indentation():
                formatter.write_dl([(name.ljust(width), self.commands[name].get_short_help_str(70)) for name in names])


app = typer.Typer(
    cls=ByQuestion,
    help="Is this game fair? Play millions of seeded games and see.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def option(*names: str, value: str | None = None, help: str) -> Any:
    return typer.Option(*names, metavar=value, help=help, show_default=False)


GameName = Annotated[str, typer.Argument(metavar="GAME", help="A name from `evenhand games`, or a .py file.")]
Json = Annotated[bool, option("--json", help="Print one JSON document and nothing else.")]
Force = Annotated[bool, option("--force", help="Replace files that are already there.")]
Mode = Annotated[str | None, option("--mode", value="NAME", help="A version printed in the rulebook.")]
Texts = list[str] | None


def command(group: type, but: Sequence[str] = ()) -> Callable[[Callable[..., None]], object]:
    """Register a command whose `**given` takes a group of the shared options."""

    def register(function: Callable[..., None]) -> object:
        *own, _ = inspect.signature(function).parameters.values()
        added = [_parameter(name, declared) for name, declared in options_in(group).items() if name not in but]
        return app.command()(_with_parameters(function, [*own, *added]))

    return register


def _with_parameters(function: Callable[..., None], parameters: Sequence[inspect.Parameter]) -> Callable[..., None]:
    """Give the function the parameters that Typer is to parse for it."""
    vars(function)["__signature__"] = inspect.Signature(parameters)
    function.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return function


def _parameter(name: str, declared: Option, default: object = None) -> inspect.Parameter:
    """Return an option's parameter. Of its function's defaults, only a number is taken over and shown."""
    kinds: dict[type, Any] = {bool: bool, list: Texts}
    flags = [declared.flag or flag_of(name)]
    if declared.short:
        flags.append(declared.short)
    has_default = declared.kind in (int, float) and default is not None
    parsed = typer.Option(*flags, metavar=declared.value, help=declared.help, show_default=has_default)
    hint = Annotated[kinds.get(declared.kind, declared.kind | None), parsed]  # type: ignore[valid-type]
    if declared.kind is bool:
        return _keyword(name, hint, False)
    return _keyword(name, hint, default if has_default else None)


def _keyword(name: str, hint: object, default: object = inspect.Parameter.empty) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=hint)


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
    from evenhand.api.tools import games
    from evenhand.reports.output import catalogue

    found = games()
    if as_json:
        _print_json({"games": found})
    else:
        catalogue.show_games(found)


@app.command()
def describe(game: GameName, mode: Mode = None, as_json: Json = False) -> None:
    """Show a game's settings, tables, strategies and metrics."""
    from evenhand.api.functions import describe
    from evenhand.reports.output import catalogue

    found = describe(game, mode=mode)
    for note in found["notes"]:
        _say(f"Note: {note}")
    if as_json:
        _print_json(found)
    else:
        catalogue.show_description(found)


def _add_experiment(name: str, experiment: Command) -> None:
    """Make a command of a registered experiment."""

    def callback(game: str, as_json: bool, arguments: Sequence[str] | None = None, **given: Any) -> None:
        given = {name: value for name, value in given.items() if value is not None}
        _run_experiment(experiment, [game, *(arguments or ())], given, as_json)

    parameters = [_keyword("game", GameName)]
    if experiment.arguments:
        declared = typer.Argument(metavar=experiment.arguments.value, help=experiment.arguments.help)
        default = None if experiment.arguments.are_optional else inspect.Parameter.empty
        parameters.append(_keyword("arguments", Annotated[list[str], declared], default))
    parameters += [_parameter(key, one, experiment.default_of(key)) for key, one in experiment.own_options.items()]
    parameters.append(_keyword("as_json", Json, False))
    parameters += [_parameter(key, one) for key, one in experiment.shared_options.items()]
    callback.__name__ = name
    app.command(help=experiment.help)(_with_parameters(callback, parameters))


for _name, _experiment in COMMANDS.items():
    _add_experiment(_name, _experiment)


@command(PlayOptions)
def report(
    game: Annotated[str, typer.Argument(metavar="GAME|DIR", help="A game to play, or a run saved with --out.")],
    out: Annotated[Path, typer.Option("--out", metavar="FILE", help="The page to write.")] = Path("report.html"),
    quick: Annotated[bool, option("--quick", help="A rough page, in seconds.")] = False,
    playtests: Annotated[Path | None, option("--playtests", value="FILE", help="Games that people played.")] = None,
    effort: Annotated[float, typer.Option("--effort", metavar="X", help="Buys better players and more games.")] = 1,
    as_json: Json = False,
    **given: Any,
) -> None:
    """Write a full report as one HTML file."""
    from evenhand.api.functions import report
    from evenhand.api.result import document_of
    from evenhand.reports.output import terminal
    from evenhand.reports.views import view_of

    result = report(game, out=out, quick=quick, playtests=playtests, effort=effort, progress=True, **given)
    document = document_of(result)
    if as_json:
        _print_json(result.to_dict())
    elif document.kind == "report":
        terminal.show_verdict(view_of(document))
    if document.kind == "report" and document.partial:
        raise typer.Exit(INTERRUPTED)


@command(SetupOptions)
def replay(
    game: Annotated[str, typer.Argument(metavar="GAME|DIR", help="A game, or a simulation saved with --out.")],
    index: Annotated[int, typer.Option("--index", metavar="N", help="Which game of the run, from 0.")] = 0,
    as_json: Json = False,
    **given: Any,
) -> None:
    """Tell one game, move by move."""
    from evenhand.api.functions import told
    from evenhand.simcore.wording import printable

    lines: list[str] = []
    try:
        told(game, index, given | {"progress": True}, lines)
    finally:  # a game that fails is told up to there
        if lines and as_json:
            _print_json({"index": index, "lines": lines})
        elif lines:
            print(printable("\n".join(lines)))


@command(SetupOptions, but=["fixed_seats"])
def play(
    game: GameName,
    seat: Annotated[int, typer.Option("--seat", metavar="N", help="Yours. The strategies take the others.")] = 1,
    **given: Any,
) -> None:
    """Play a game yourself, seeing only what your seat may."""
    from evenhand.api.tools import play

    play(game, seat, **given)


@command(WorkerOptions)
def check(
    file: Annotated[Path, typer.Argument(metavar="[FILE]", help="The checks.")] = Path("balance.toml"),
    update: Annotated[bool, option("--update", help="Record the baselines first.")] = False,
    only: Annotated[Texts, option("--only", value="NAME", help="Just this check. Repeatable.")] = None,
    against: Annotated[str | None, option("--against", value="REF", help="Compare with this git revision.")] = None,
    junit: Annotated[Path | None, option("--junit", value="FILE", help="Write JUnit XML too.")] = None,
    markdown: Annotated[Path | None, option("--markdown", value="FILE", help="Write Markdown too.")] = None,
    as_json: Json = False,
    **given: Any,
) -> None:
    """Test that games stay within their limits, for CI."""
    from evenhand.api.gate import check, verdicts_of
    from evenhand.reports.output import checks

    found = verdicts_of(
        check(
            file,
            update=update,
            only=only or (),
            against=against,
            junit=junit,
            markdown=markdown,
            progress=True,
            **given,
        )
    )
    if as_json:
        print(found.to_json(), end="")
    else:
        checks.show_verdicts(found)
    raise typer.Exit({"pass": 0, "fail": FAILED, "inconclusive": INCONCLUSIVE}[found.status])


@app.command()
def export(
    game: GameName, folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write.")], force: Force = False
) -> None:
    """Write a game's tables and settings as files to edit."""
    from evenhand.api.tools import export

    *tables, variant = export(game, folder, force)
    _say(f"Wrote {', '.join(map(str, [*tables, variant]))}")
    _say(f"Edit them, then: evenhand simulate {quoted_path(game)} --variant {quoted_path(variant)}")


@app.command()
def new(
    kind: Annotated[str, typer.Argument(metavar="game|playbook|strategy|check", help="What to start.")],
    name: Annotated[str, typer.Argument(metavar="NAME", help="The file's name.")],
    game: Annotated[str | None, option("--game", value="GAME", help="What it is for, unless it is a game.")] = None,
    table: Annotated[str | None, option("--table", value="FILE", help="Your own sheet of cards, for a game.")] = None,
    force: Force = False,
) -> None:
    """Write a working file to start from."""
    from evenhand.api.tools import new

    _say("Wrote {}\nTry: {}".format(*new(kind, name, game, table, force, _say)))


@command(SetupOptions, but=["fixed_seats"])
def verify(
    game: GameName,
    games: Annotated[str, typer.Option("--games", "-n", metavar="N", help="How many for each setup.")] = "200",
    jobs: Annotated[int | None, option("--jobs", "-j", value="N", help="Default: every core available.")] = None,
    as_json: Json = False,
    **given: Any,
) -> None:
    """Test that a game and its strategies play by the contract.

    Every mode, player count and script is tried, unless an option narrows them.
    """
    from evenhand.api.tools import verify
    from evenhand.reports.output import checks

    found = verify(game, games, jobs, **given)
    if as_json:
        _print_json({"passed": found.passed, **found.model_dump()})
    else:
        checks.show_verification(found)
    raise typer.Exit(0 if found.passed else FAILED)


def _run_experiment(experiment: Command, arguments: Sequence[str], given: dict[str, Any], as_json: bool) -> None:
    """Call an experiment's function, and show what it found, even if that couldn't be saved."""
    from evenhand.api.result import NotSaved, document_of, save_variant
    from evenhand.reports.output import terminal

    def show(document: "Document") -> None:
        if as_json:
            print(document.to_json(), end="")
        else:
            terminal.show(document, given.get("metric", ()))

    experiment.precheck(given)
    try:
        result = experiment.function(*arguments, progress=True, **given)
    except NotSaved as error:
        show(document_of(error.result))
        raise
    document = document_of(result)
    try:
        if document.files and not given.get("out"):
            document, note, _ = save_variant(result)
            if note:
                _say(note)
    finally:
        show(document)
    if document.partial:
        raise typer.Exit(INTERRUPTED)


def _print_json(document: dict[str, Any]) -> None:
    print(json.dumps({"schema": 1, **document}, indent=2))


def _say(text: object) -> None:
    from evenhand.reports.output.console import console, plain

    console(stderr=True).print(plain(text), soft_wrap=True)


def run(arguments: list[str] | None = None) -> int:
    """Run one command line and return its exit status."""
    try:
        with spelling(flag_of):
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
    except (Exception, SystemExit):  # which would exit with 1, the status of a failed check
        traceback.print_exc()
        _say("Error: that is a fault in Evenhand, or in code that it ran for you. Nothing was judged.")
        return PLAY_ERROR


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # we do no linear algebra, and its threads slow the start
    gc.set_threshold(500_000)  # imports make many objects, and no garbage
    match sys.argv:
        case [_, name, game, *_] if game.endswith(".py") and name not in ("describe", "export"):
            start_if_edited(Path(game), name)
    out, err = _forgiving(sys.stdout), _forgiving(sys.stderr)
    sys.stdout, sys.stderr = out, err
    status = run()
    gc.freeze()  # or Python would look through them all once more as it ends
    out.flush()
    if out.problem:
        _say(f"Error: can't write to standard output: {out.problem}.")
    sys.exit(BAD_INPUT if out.problem and status in (0, INCONCLUSIVE) else status)


def _forgiving(stream: TextIO | None) -> Any:
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="backslashreplace")  # a name that the terminal's encoding lacks
    return Forgiving(stream or io.StringIO())
