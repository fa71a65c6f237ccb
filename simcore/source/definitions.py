"""From a function to its syntax tree, and back to code."""

import ast
import copy
import functools
import pickle
import tokenize
from types import CodeType, FunctionType, ModuleType
from typing import Any

from evenhand.simcore.source.reach import codes_in, scope_of

UNKNOWN = object()
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def definition_of(function: FunctionType) -> ast.FunctionDef | None:
    """Return a copy of a function's syntax tree, or None if there is no source.

    It has no decorators, defaults or annotations, and a lambda becomes a `def`.
    """
    code = function.__code__
    try:
        with tokenize.open(code.co_filename) as file:
            found = _definitions(file.read(), code.co_name == "<lambda>").get((code.co_name, code.co_firstlineno), [])
    except (OSError, SyntaxError, ValueError):
        return None
    if len(found) > 1:  # lambdas on one line: the innermost whose body holds all of this code
        spans = [span for span in code.co_positions() if span[2] or span[3]]
        found = [node for node in found if all(_holds(node.body, span) for span in spans)][-1:]
    return as_definition(pickle.loads(pickle.dumps(found[0]))) if found else None  # deepcopy is much slower


@functools.lru_cache(maxsize=128)
def _definitions(source: str, with_lambdas: bool) -> dict[tuple[str, int], list[Any]]:
    found: dict[tuple[str, int], list[Any]] = {}
    nodes: list[ast.AST] = [ast.parse(source)]
    for node in nodes:
        nodes += [part for part in ast.iter_child_nodes(node) if with_lambdas or not isinstance(part, ast.expr)]
        if isinstance(node, ast.FunctionDef):
            for line in {node.lineno, *(part.lineno for part in node.decorator_list)}:  # rewritten code has none
                found.setdefault((node.name, line), []).append(node)
        elif isinstance(node, ast.Lambda):
            found.setdefault(("<lambda>", node.lineno), []).append(node)
    return found


def _holds(node: Any, span: tuple[Any, ...]) -> bool:
    line, end_line, column, end_column = span
    return bool(
        (node.lineno, node.col_offset) <= (line, column)
        and (end_line, end_column) <= (node.end_lineno, node.end_col_offset)
    )


def as_definition(node: ast.FunctionDef | ast.Lambda) -> ast.FunctionDef:
    made: ast.FunctionDef = statements("def _lambda(): pass", node)[0]
    made.args = node.args
    if isinstance(node, ast.Lambda):
        made.body = [ast.copy_location(ast.Return(node.body), node.body)]
    else:
        made.name = node.name
        made.body = node.body
    made.args.defaults = []
    made.args.kw_defaults = [None] * len(made.args.kwonlyargs)
    for argument in arguments_of(made):
        argument.annotation = None
    return made


def compiled_as(definition: ast.FunctionDef, like: CodeType, free: tuple[str, ...] = ()) -> CodeType:
    """Compile a definition as if it stood where `like` did, with some names free.

    A class around it mangles private names.
    """
    owners = [name for name in like.co_qualname.split(".")[:-1] if name != "<locals>"] or ["_"]
    (outer,) = statements(f"class {owners[-1].strip('<>')}:\n def _outer({', '.join(free)}): pass", definition)
    renamed = copy.copy(definition)
    renamed.name = "_inner"  # its own name must stay global
    renamed.body = (
        [*definition.body, *statements(f"if 0: [{', '.join(free)}]", definition)] if free else definition.body
    )
    outer.body[0].body = [renamed]
    module = ast.Module([outer if _is_method(like) else outer.body[0]], [])
    compiled = compile(ast.fix_missing_locations(module), like.co_filename, "exec", dont_inherit=True, optimize=0)
    code = next(code for code in codes_in(compiled) if code.co_name == "_inner")
    return code.replace(co_name=like.co_name, co_qualname=like.co_qualname)


def _is_method(code: CodeType) -> bool:
    return code.co_qualname.split(".")[-2:-1] not in ([], ["<locals>"])


def statements(text: str, place: ast.AST, **parts: ast.expr) -> list[Any]:
    """Parse text into statements at a node's place, with some of its names replaced by `parts`."""

    class Filler(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> Any:
            if isinstance(node, ast.Name) and node.id in parts:
                return parts[node.id]
            if "lineno" in node._attributes:
                ast.copy_location(node, place)
                vars(node).update(end_lineno=vars(node)["lineno"], end_col_offset=vars(node)["col_offset"])
            return self.generic_visit(node)

    body: list[Any] = Filler().visit(ast.parse(text)).body
    return body


def expression(text: str, place: ast.AST, **parts: ast.expr) -> ast.expr:
    value: ast.expr = statements(text, place, **parts)[0].value
    return value


def arguments_of(node: ast.FunctionDef | ast.Lambda) -> list[ast.arg]:
    given = node.args
    return [
        *given.posonlyargs,
        *given.args,
        *filter(None, [given.vararg]),
        *given.kwonlyargs,
        *filter(None, [given.kwarg]),
    ]


def defaults_of(node: ast.FunctionDef | ast.Lambda) -> dict[str, ast.expr]:
    positional = [*node.args.posonlyargs, *node.args.args]
    pairs = [
        *zip(positional[len(positional) - len(node.args.defaults) :], node.args.defaults),
        *zip(node.args.kwonlyargs, node.args.kw_defaults),
    ]
    return {argument.arg: default for argument, default in pairs if default}


class Globals:
    """This knows what a function's names stand for, where that is known before it runs."""

    def __init__(self, function: FunctionType) -> None:
        local = {name for code in codes_in(function.__code__) for name in (*code.co_varnames, *code.co_cellvars)}
        self._scope = {name: value for name, value in scope_of(function).items() if name not in local}

    def value_of(self, node: ast.expr) -> object:
        """Return the value of a global name or of a module's member, or else UNKNOWN."""
        if isinstance(node, ast.Name):
            return self._scope.get(node.id, UNKNOWN)
        if isinstance(node, ast.Attribute) and isinstance(module := self.value_of(node.value), ModuleType):
            return getattr(module, node.attr, UNKNOWN)
        return UNKNOWN
