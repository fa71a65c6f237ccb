"""The names that a piece of syntax binds or calls."""

import ast
import functools
from typing import Any

from evenhand.simcore.source.definitions import COMPREHENSIONS, arguments_of


def loop_sources_of(scope: ast.AST, name: str) -> list[ast.expr | None]:
    """Return, for each binding of a name, what its loop goes through, or None if it is no loop's variable."""
    nodes = list(ast.walk(scope))
    loops = {node.target: node.iter for node in nodes if isinstance(node, ast.For | ast.comprehension)}
    return [loops.get(node) for node in nodes if name_bound_by(node) == name]  # type: ignore[call-overload]


def name_called(node: Any) -> str:
    """Return the last name before a call's brackets, or an empty text for anything but a call."""
    return getattr(node.func, "id", "") or getattr(node.func, "attr", "") if isinstance(node, ast.Call) else ""


def name_bound_by(node: ast.AST) -> str | None:
    match node:
        case ast.Name(name, ast.Store() | ast.Del()) | ast.arg(name) | ast.FunctionDef(name):
            return name
        case ast.alias(name, other):
            return other or name.partition(".")[0]
        case ast.MatchAs() | ast.MatchStar() | ast.ExceptHandler():
            return node.name
        case ast.MatchMapping():
            return node.rest
    return None


@functools.lru_cache(maxsize=4096)
def names_of(scope: ast.AST) -> tuple[set[str], set[str]]:
    """Return the names that a scope or a statement binds, and those declared `global` or `nonlocal` anywhere in it."""
    if isinstance(scope, COMPREHENSIONS):
        parts = (part for loop in scope.generators for part in ast.walk(loop.target))
        return set(filter(None, map(name_bound_by, parts))), set()
    declared = [node for node in ast.walk(scope) if isinstance(node, ast.Global | ast.Nonlocal)]
    names = {one.arg for one in arguments_of(scope)} if isinstance(scope, ast.FunctionDef | ast.Lambda) else set()
    nodes = list(ast.iter_child_nodes(scope))
    for node in nodes:
        names.add(name_bound_by(node) or "")
        if isinstance(node, ast.comprehension):
            nodes += [node.iter, *node.ifs]
        elif not isinstance(node, ast.FunctionDef | ast.Lambda):
            nodes += ast.iter_child_nodes(node)
    own = {name for node in declared if node in nodes for name in node.names}
    return names - own, {name for node in declared for name in node.names}
