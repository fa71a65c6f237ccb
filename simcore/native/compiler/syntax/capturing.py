"""Finding the variables that may change while a lambda, an inner function or a generator expression can still run.

A closure gets a copy of each variable that is known not to. Any other also lives in a cell, which the closure reads.
"""

import ast
import collections
import itertools
import math
from collections.abc import Callable, Collection, Iterator, Mapping
from types import FunctionType
from typing import Any

from evenhand.simcore.native.compiler.syntax.scopes import Tree, free_in, is_generator, own_nodes, replace
from evenhand.simcore.source.aids import PREFIX
from evenhand.simcore.source.definitions import COMPREHENSIONS, Globals, definition_of, expression, statements
from evenhand.simcore.source.origins import origin_of

# These are done with their first argument and their key by the time that they return.
SPENDING = (
    *(sum, any, all, min, max, sorted, list, tuple, set, frozenset, dict),
    *(math.prod, itertools.combinations, collections.Counter),
)
PASSING = (map, filter, enumerate, zip)  # these use their arguments for as long as their own result is used
_SPENDING_METHODS = ("sort", "extend", "update")
_numbers = itertools.count()

ValueOf = Callable[[ast.expr], object]


def is_among(value: object, functions: Collection[object]) -> bool:
    return any(value is function for function in functions)


class Spans:
    """This finds the piece of syntax within which a function or an iterator is used up, or None if that isn't known."""

    def __init__(self, tree: Tree, value_of: ValueOf, callers: tuple[FunctionType, ...] = ()) -> None:
        self._tree = tree
        self._value_of = value_of
        self._callers = callers

    def of_closure(self, node: ast.AST, scope: ast.AST) -> ast.AST | None:
        """Return the span within which a closure is used up. `node` is the scope itself, or its name."""
        if isinstance(scope, ast.FunctionDef | ast.Lambda) and is_generator(scope):
            return self.of(self._tree.parents[node]) if self._tree.is_called(node) else None
        return self.of(node)

    def of(self, node: ast.AST) -> ast.AST | None:
        parent: ast.AST = self._tree.parents[node]
        match parent:
            case ast.Call(function) if function is node:
                return parent
            case ast.Call():
                return self._of_argument(parent, node, None)
            case ast.keyword(name):
                return self._of_argument(self._tree.parents[parent], node, name)
            case ast.For(iter=values) if values is node:
                return parent
            case ast.Compare() | ast.Assign([ast.Tuple()]):
                return parent
            case ast.comprehension():
                whole: ast.AST = self._tree.parents[parent]
                return self.of(whole) if isinstance(whole, ast.GeneratorExp) else whole
            case ast.IfExp():
                return self.of(parent)
        return None

    def _of_argument(self, call: ast.Call, node: Any, keyword: str | None) -> ast.AST | None:
        callee = self._value_of(call.func)
        if is_among(callee, PASSING):
            return self.of(call)
        if is_among(callee, (*SPENDING, next)):
            is_source = call.args[:1] == [node] and (len(call.args) == 1 or not is_among(callee, (min, max)))
            return call if is_source or keyword == "key" else None
        if isinstance(callee, FunctionType):
            return call if self._is_spent_by(callee, call, node, keyword) else None
        is_statement = isinstance(self._tree.parents[call], ast.Expr)
        is_method = getattr(call.func, "attr", "") in _SPENDING_METHODS and call.args in ([], [node])
        return call if is_statement and is_method else None

    def _is_spent_by(self, helper: FunctionType, call: ast.Call, node: Any, keyword: str | None) -> bool:
        definition = definition_of(helper) if origin_of(helper).is_authored and helper not in self._callers else None
        if definition is None or is_generator(definition) or any(isinstance(one, ast.Starred) for one in call.args):
            return False
        positional = [one.arg for one in (*definition.args.posonlyargs, *definition.args.args)]
        name = keyword or dict(zip(call.args, positional)).get(node)
        if name is None:
            return False
        tree = Tree(definition)
        spans = Spans(tree, Globals(helper).value_of, (*self._callers, helper))
        return all(
            spans.of(read) and all(_is_eager(scope) or spans.of_closure(scope, scope) for scope in tree.around(read))
            for read in tree.reads(name, definition)
        )


def _is_eager(scope: ast.AST) -> bool:
    return isinstance(scope, COMPREHENSIONS) and not isinstance(scope, ast.GeneratorExp)


def changing_variables(
    tree: Tree, value_of: ValueOf, named: Mapping[str, ast.AST], inlined: Collection[ast.AST]
) -> set[str]:
    """Return those that need a cell. The `named` inner functions take their copies wherever they are named."""
    spans = Spans(tree, value_of)
    needs = variables_needed(tree, named)
    found: set[str] = set()
    order = {node: place for place, node in enumerate(own_nodes(tree.root))}

    def may_follow(store: ast.AST, made: ast.AST) -> bool:
        around_store, around_made = tree.ancestors(store), tree.ancestors(made)
        if any(isinstance(node, ast.For | ast.While) and node in around_made for node in around_store):
            return True
        one, other = (next(n for n in nodes if isinstance(n, ast.stmt)) for nodes in (around_store, around_made))
        return order[one] >= order[other]

    def uses() -> Iterator[tuple[ast.AST, ast.AST, set[str]]]:
        for name, scope in named.items():
            for read in tree.reads(name, tree.root):
                found.update(one for one in needs[name] if tree.home(one, read) is not tree.root)  # hidden there
                yield read, scope, needs[name]
        for scope in tree.scopes[1:]:
            if not (_is_eager(scope) or scope in inlined or scope in named.values()):
                own = {name for name in free_in(scope) & tree.bound[tree.root] if tree.home(name, scope) is tree.root}
                yield scope, scope, own.union(*(needs.get(name, ()) for name in own)) - named.keys()

    for node, scope, variables in uses():
        span = spans.of_closure(node, scope)
        made = [node, *tree.around(node)][-1]
        for name in variables:
            for store in tree.stores(name):
                is_nonlocal = bool(tree.around(store))
                if is_nonlocal or (span in tree.ancestors(store) if span else may_follow(store, made)):
                    found.add(name)
    return found


def variables_needed(tree: Tree, named: Mapping[str, ast.AST]) -> dict[str, set[str]]:
    """Return the variables that each inner function uses, by itself or through the others."""
    needs = {name: free_in(node) & tree.bound[tree.root] for name, node in named.items()}
    for _ in named:
        needs = {name: used.union(*(needs.get(other, ()) for other in used)) for name, used in needs.items()}
    return {name: used - named.keys() for name, used in needs.items()}


def keep_in_cell(definition: ast.FunctionDef, name: str, inlined: Collection[ast.AST]) -> None:
    """Make each assignment to a variable write to a cell too, and each closure read that."""
    tree = Tree(definition)
    cell = f"{PREFIX}cell_{next(_numbers)}"
    keep = f"{PREFIX}keep({cell}, {name})"
    for read in tree.reads(name, definition):
        if any(scope not in inlined for scope in tree.around(read)):
            replace(tree, read, expression(f"{PREFIX}kept({cell})", read))
    for store in tree.stores(name):
        _keep_after(store, Tree(definition), name, cell)
    is_parameter = any(isinstance(node, ast.arg) and node.arg == name for node in own_nodes(definition))
    start = f"{cell} = {PREFIX}new_cell({name!r})"
    definition.body[:0] = statements(f"{start}\n{keep}" if is_parameter else start, definition)


def _keep_after(store: Any, tree: Tree, name: str, cell: str) -> None:
    keep = f"{PREFIX}keep({cell}, {name})"
    holders = (ast.NamedExpr, ast.match_case, ast.stmt)
    holder: Any = next(node for node in tree.ancestors(store) if isinstance(node, holders))
    match holder:
        case ast.NamedExpr():
            replace(tree, holder, expression(f"{PREFIX}keep({cell}, VALUE)", holder, VALUE=holder))
        case ast.match_case(guard=guard):
            holder.guard = expression(f"({keep}, GUARD)[1]", store, GUARD=guard or expression("True", store))
        case ast.For():
            holder.body[:0] = _in_steps(tree, [holder.target], store, keep)
        case ast.Assign(targets):
            replace(tree, holder, holder, *_in_steps(tree, targets, store, keep))
        case ast.AugAssign() | ast.FunctionDef() | ast.AnnAssign(value=ast.expr()):
            replace(tree, holder, holder, *statements(keep, holder))


def _in_steps(tree: Tree, targets: list[ast.expr], store: ast.AST, keep: str) -> list[ast.stmt]:
    """Return the statements that finish an assignment. In `x, row[f()] = pair`, `f` may read the cell."""
    leaves = [leaf for target in targets for leaf in _leaves(target)]
    later = leaves[leaves.index(store) + 1 :]
    steps = statements(keep, store)
    if any(isinstance(part, ast.Call) for leaf in later for part in ast.walk(leaf)):
        for leaf in later:
            (stand_in,) = statements(f"{PREFIX}assigned_{next(_numbers)} = 0", leaf)[0].targets
            replace(tree, leaf, stand_in)
            steps += statements(f"TARGET = {stand_in.id}", leaf, TARGET=leaf)
    return steps


def _leaves(target: ast.expr) -> list[Any]:
    if isinstance(target, ast.Tuple | ast.List):
        return [leaf for part in target.elts for leaf in _leaves(part)]
    return _leaves(target.value) if isinstance(target, ast.Starred) else [target]
