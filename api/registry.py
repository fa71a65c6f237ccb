"""Registering an experiment's function as a command, from which the command line and the public names follow.

This imports nothing heavy, as `--help` reads it.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar, get_args, get_type_hints

from evenhand.experiments.options.declarations import Option, options_in

if TYPE_CHECKING:
    from evenhand.api.result import Result

F = TypeVar("F", bound=Callable[..., Any])
Given = Mapping[str, Any]

_PYTHON_HELP = {  # where the command line's help is not enough
    "set": 'Settings, tables or cells: "KEY=VALUE", a list of those, or a dict, where a table can be a DataFrame.',
    "backend": "Where games are played: threads, processes or dask. Default: threads.",
    "progress": "Show a progress bar and notes, as a command does. Default: print nothing.",
}


@dataclass(frozen=True)
class Arguments:
    """This describes what a command takes after its game, as its function's `*` parameter."""

    value: str  # what stands for them in the help
    help: str
    are_optional: bool = False


@dataclass(frozen=True)
class Command:
    """A command is an experiment as the command line offers it."""

    function: Callable[..., "Result"]
    help: str
    arguments: Arguments | None
    own_options: Mapping[str, Option]
    shared_options: Mapping[str, Option]
    precheck: Callable[[Given], None]  # refuses, before any play, what only the command line can't do

    def default_of(self, option: str) -> object:
        return inspect.signature(self.function).parameters[option].default


COMMANDS: dict[str, Command] = {}


def command(
    help: str,
    arguments: Arguments | None = None,
    *,
    without: Sequence[str] = (),
    precheck: Callable[[Given], None] = lambda given: None,
    **own_options: Option,
) -> Callable[[F], F]:
    """Register a function that takes a game and returns a Result, as the command of its name.

    The command takes `own_options`, and the shared options of the function's `**given` that aren't in `without`.
    """

    def register(function: F) -> F:
        shared = {name: option for name, option in options_in(_group_of(function)).items() if name not in without}
        COMMANDS[function.__name__] = Command(function, help, arguments, own_options, shared, precheck)
        return with_options_listed(function)

    return register


def with_options_listed(function: F) -> F:
    """Show each option that `**given` takes in the function's signature and docstring, for `help`."""
    signature = inspect.signature(function)
    *own, _ = signature.parameters.values()
    group = _group_of(function)
    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=hint)
        for name, hint in get_type_hints(group).items()
    ]
    vars(function)["__signature__"] = signature.replace(parameters=[*own, *added])
    helps = {name: option.help for name, option in options_in(group).items()} | _PYTHON_HELP
    lines = [f"{name}: {helps[name]}" for name in group.__annotations__ if name in helps]
    function.__doc__ = "\n".join([inspect.getdoc(function) or "", "", *lines])
    return function


def _group_of(function: Callable[..., Any]) -> type:
    """Return the group of shared options that the function takes as `**given: Unpack[Group]`."""
    group: type = get_args(function.__annotations__["given"])[0]
    return group
