"""The defaults and keywords of lambdas and inner functions."""

import ast
import itertools
from types import FunctionType

from evenhand.simcore.native.compiler.syntax.scopes import Tree, replace
from evenhand.simcore.source.aids import PREFIX
from evenhand.simcore.source.definitions import UNKNOWN, defaults_of, expression, statements

_numbers = itertools.count()


def give_defaults(stand_in: FunctionType, original: ast.FunctionDef | ast.Lambda) -> None:
    """Give a stand-in the defaults of its original.

    A default that is no constant comes with the variables, and UNKNOWN says to take it from there.
    """
    values = {
        name: one.value if isinstance(one, ast.Constant) else UNKNOWN for name, one in defaults_of(original).items()
    }
    stand_in.__defaults__ = tuple(values.values())[: len(original.args.defaults)]
    stand_in.__kwdefaults__ = dict(list(values.items())[len(original.args.defaults) :])


def pass_every_argument(outer: ast.FunctionDef, name: str, function: ast.FunctionDef | ast.Lambda) -> None:
    """Spell out every argument in the calls of a function that numba inlines.

    numba would mix up the defaults, and work them out late.
    """
    tree = Tree(outer)
    given = function.args
    defaults = {}
    before = []
    for parameter, value in defaults_of(function).items():
        defaults[parameter] = f"{PREFIX}default_{next(_numbers)}"
        before += statements(f"{defaults[parameter]} = VALUE", value, VALUE=value)
    statement = tree.parents[function] if isinstance(function, ast.Lambda) else function
    positional = [one.arg for one in (*given.posonlyargs, *given.args)]
    parameters = [*positional, *(one.arg for one in given.kwonlyargs)]
    for call in [tree.parents[read] for read in tree.reads(name, outer) if tree.is_called(read)]:
        rest = parameters[len(call.args) :]
        keywords = {keyword.arg: keyword.value for keyword in call.keywords}
        if _is_spread(call) and not (defaults or keywords):
            continue
        is_sound = keywords.keys() <= set(rest) <= keywords.keys() | defaults.keys()
        if not is_sound or (len(call.args) > len(positional) and not given.vararg) or _is_spread(call):
            text = f"{name}() takes ({', '.join(parameters)}): pass each of them once, and none with *"
            call.func = expression(f"{PREFIX}refuse", call)
            call.args = [expression(repr(text), call)]
            call.keywords = []
            continue
        if list(keywords) != [one for one in rest if one in keywords]:
            keywords = _in_written_order(keywords, rest)
        call.args += [keywords.get(one) or expression(defaults[one], call) for one in rest]
        call.keywords = []
    given.args = [*given.args, *given.kwonlyargs]
    given.kwonlyargs = []
    given.defaults = []
    given.kw_defaults = []
    replace(tree, statement, *before, statement)


def _is_spread(call: ast.Call) -> bool:
    return any(isinstance(one, ast.Starred) for one in call.args)


def _in_written_order(keywords: dict[str, ast.expr], parameters: list[str]) -> dict[str, ast.expr]:
    """Return arguments of which the first to be passed works out them all, and the others only name their values."""
    names = {keyword: f"{PREFIX}argument_{next(_numbers)}" for keyword in keywords}
    first = next(one for one in parameters if one in keywords)
    steps = ", ".join(f"({name} := {name}_value)" for name in names.values())
    values = {f"{names[keyword]}_value": value for keyword, value in keywords.items()}
    made = {keyword: expression(name, keywords[keyword]) for keyword, name in names.items()}
    return made | {first: expression(f"({steps})[{list(names).index(first)}]", keywords[first], **values)}
