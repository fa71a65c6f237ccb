"""Which function, lambda or comprehension each node and each name belongs to."""

import ast
from collections.abc import Iterator
from typing import Any

from evenhand.simcore.source.definitions import COMPREHENSIONS

SCOPES = (ast.FunctionDef, ast.Lambda, *COMPREHENSIONS)


def outer_parts(scope: ast.AST) -> list[ast.expr]:
    """Return what is worked out around a scope as it is made: its defaults, or its first iterable."""
    if isinstance(scope, ast.FunctionDef | ast.Lambda):
        return [*scope.args.defaults, *filter(None, scope.args.kw_defaults)]
    return [scope.generators[0].iter] if isinstance(scope, COMPREHENSIONS) else []


def own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    """Yield a scope's nodes in order, with the functions and comprehensions inside it, but not what is theirs."""
    outside = outer_parts(scope)
    pending = list(ast.iter_child_nodes(scope))[::-1]
    while pending:
        node = pending.pop()
        if node not in outside:
            yield node
            pending += list(outer_parts(node) if isinstance(node, SCOPES) else ast.iter_child_nodes(node))[::-1]


def has_inner_scopes(scope: ast.AST) -> bool:
    return any(isinstance(node, SCOPES) for node in own_nodes(scope))


def name_bound_by(node: ast.AST) -> str | None:
    match node:
        case (
            ast.Name(name, ast.Store() | ast.Del()) | ast.arg(name) | ast.FunctionDef(name) | ast.MatchAs(_, str(name))
        ):
            return name
    return None


def bound_in(scope: ast.AST) -> set[str]:
    nodes = list(own_nodes(scope))
    borrowed = {name for node in nodes if isinstance(node, ast.Nonlocal) for name in node.names}
    return set(filter(None, map(name_bound_by, nodes))) - borrowed


def free_in(scope: ast.AST) -> set[str]:
    used = {node.id for node in own_nodes(scope) if isinstance(node, ast.Name)}
    return used.union(*(free_in(node) for node in own_nodes(scope) if isinstance(node, SCOPES))) - bound_in(scope)


def is_generator(scope: ast.AST) -> bool:
    return any(isinstance(node, ast.Yield | ast.YieldFrom) for node in own_nodes(scope))


class Tree:
    """A tree is a function's syntax, in which one can also go from a node to what is around it."""

    def __init__(self, root: ast.FunctionDef) -> None:
        self.root = root
        self.parents: dict[ast.AST, Any] = {
            child: node for node in ast.walk(root) for child in ast.iter_child_nodes(node)
        }
        self.scopes = [node for node in ast.walk(root) if isinstance(node, SCOPES)]
        self.owners: dict[ast.AST, ast.AST] = {node: scope for scope in self.scopes for node in own_nodes(scope)}
        self.bound: dict[ast.AST, set[str]] = {scope: bound_in(scope) for scope in self.scopes}

    def around(self, node: ast.AST) -> list[ast.AST]:
        """Return the scopes between a node and the root, from the innermost."""
        scope = self.owners.get(node, self.root)
        return [] if scope is self.root else [scope, *self.around(scope)]

    def home(self, name: str, place: ast.AST) -> ast.AST:
        """Return the scope whose variable a name means at some place. It is the root for a global too."""
        return next((scope for scope in self.around(place) if name in self.bound[scope]), self.root)

    def reads(self, name: str, scope: ast.AST) -> list[ast.Name]:
        found = [node for node in ast.walk(scope) if isinstance(node, ast.Name) and node.id == name]
        return [node for node in found if isinstance(node.ctx, ast.Load) and self.home(name, node) is scope]

    def stores(self, name: str) -> list[ast.AST]:
        """Return what gives one of the root's variables a value, other than the call that passes it in."""
        found = [node for node in self.owners if name_bound_by(node) == name and not isinstance(node, ast.arg)]
        return [node for node in found if self.home(name, node) is self.root]

    def ancestors(self, node: ast.AST) -> list[ast.AST]:
        """Return the node and all that hold it, from the innermost."""
        return [node, *self.ancestors(self.parents[node])] if node in self.parents else [node]

    def is_called(self, node: ast.AST) -> bool:
        return getattr(self.parents[node], "func", None) is node


def replace(tree: Tree, old: ast.AST, *new: ast.AST) -> None:
    """Put one node where another was, or several where a statement was."""
    parent = tree.parents[old]
    for field, value in ast.iter_fields(parent):
        if value is old:
            setattr(parent, field, *new)
        elif isinstance(value, list) and old in value:
            value[value.index(old) : value.index(old) + 1] = new
