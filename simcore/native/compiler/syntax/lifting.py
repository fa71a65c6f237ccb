"""Making a function of its own from each comprehension, generator expression, lambda and inner function.

It gets the variables that it uses from around it as arguments.
"""

import ast
import copy
from collections.abc import Callable, Iterator
from typing import Any

from evenhand.simcore.source.aids import PREFIX
from evenhand.simcore.source.definitions import as_definition, expression, statements

_SCOPES = (ast.FunctionDef, ast.Lambda, ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp)
_LATE = "`{}` changes after this is made, which compiled code can't follow: pass it in as an argument"
_KEEPING = ("append", "insert")
_SOURCE = f"{PREFIX}source"
_VARIABLES = f"{PREFIX}variables"


class Lifter(ast.NodeTransformer):
    def __init__(self, definition: ast.FunctionDef, lift: Callable[[ast.FunctionDef, ast.AST], str]) -> None:
        """`lift` takes a new function and the node that it was, and gives the global name for it."""
        self._lift = lift
        self._stores = [
            node for node in own_nodes(definition) if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load)
        ]
        self._locals = bound_in(definition)
        calls = [node for node in ast.walk(definition) if isinstance(node, ast.Call)]
        self._kept = {one for call in calls if getattr(call.func, "attr", "") in _KEEPING for one in call.args}
        arguments = {
            one for call in calls for one in (call.func, *call.args, *(keyword.value for keyword in call.keywords))
        }
        self._used_at_once = arguments - self._kept
        self._loops = [set(ast.walk(node)) for node in own_nodes(definition) if isinstance(node, ast.For | ast.While)]
        self._inner: dict[str, str] = {}  # for each inner function, the text that now stands for it
        self._lift_inner_functions(definition)

    def _lift_inner_functions(self, outer: ast.FunctionDef) -> None:
        """They are bound where they are named, so that they see each variable as it is then."""
        found: dict[str, Any] = {}
        for node in own_nodes(outer):
            match node:
                case ast.FunctionDef(name, decorator_list=[]) | ast.Assign([ast.Name(name)], ast.Lambda()):
                    found[name] = None if name in found else node
        stored = [node.id for node in self._stores]
        found = {
            name: node for name, node in found.items() if node and stored.count(name) == isinstance(node, ast.Assign)
        }
        inner = {name: getattr(node, "value", node) for name, node in found.items()}
        if any(isinstance(node, ast.Nonlocal) for node in ast.walk(outer)) or not all(
            map(_has_plain_defaults, inner.values())
        ):
            return  # numba copies such a function's body to where it is called
        needs = {name: free_in(node) & self._locals for name, node in inner.items()}
        for _ in inner:
            needs = {name: used.union(*(needs.get(other, ()) for other in used)) for name, used in needs.items()}
        variables = {name: sorted(used - inner.keys()) for name, used in needs.items()}
        originals = {name: copy.deepcopy(node) for name, node in inner.items()}
        definitions = {name: _taking(variables[name], as_definition(node)) for name, node in inner.items()}
        for name, definition in definitions.items():
            self._inner[name] = _bound(self._lift(definition, originals[name]), variables[name])
        for definition in [outer, *definitions.values()]:
            _Renamer(self._inner, set(found.values())).generic_visit(definition)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.stmt:
        return node

    def visit_Lambda(self, node: ast.Lambda) -> ast.expr:
        if not _has_plain_defaults(node):
            return node
        variables, original = sorted(free_in(node) & self._locals), copy.deepcopy(node)
        if late := self._changed_after(node, variables):
            return late
        return expression(_bound(self._lift(_taking(variables, as_definition(node)), original), variables), node)

    def _comprehension(self, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp) -> ast.expr:
        if any(isinstance(part, ast.NamedExpr) for part in ast.walk(node)):
            return expression(f"{PREFIX}refuse('write a comprehension that has := as a loop')", node)
        source = self.visit(node.generators[0].iter)
        node.generators[0].iter = expression(_SOURCE, node)
        variables = sorted(free_in(node) & self._locals - {_SOURCE})
        if isinstance(node, ast.GeneratorExp) and (late := self._changed_after(node, variables)):
            return late
        if isinstance(node, ast.DictComp):
            text = f"{PREFIX}key = KEY\n{PREFIX}made[{PREFIX}key] = VALUE"
            made, body = "dict", statements(text, node.key, KEY=node.key, VALUE=node.value)
        else:
            made, add = {ast.ListComp: ("list", "append"), ast.SetComp: ("set", "add")}.get(type(node), ("", ""))
            body = statements(f"{PREFIX}made.{add}(ITEM)" if made else "yield ITEM", node.elt, ITEM=node.elt)
        for loop in reversed(node.generators):
            for test in reversed(loop.ifs):
                body = [ast.copy_location(ast.If(test, body, []), test)]
            body = [ast.copy_location(ast.For(loop.target, loop.iter, body, [], None), loop.target)]
        (definition,) = statements(f"def _comprehension({', '.join([_SOURCE, *variables])}): pass", node)
        definition.body = body
        if made:
            start, end = statements(f"{PREFIX}made = {PREFIX}new_{made}()\nreturn {PREFIX}made", node)
            definition.body = [start, *body, end]
        return expression(f"{self._lift(definition, node)}({', '.join(['SOURCE', *variables])})", node, SOURCE=source)

    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = _comprehension

    def _changed_after(self, node: ast.expr, variables: list[str]) -> ast.expr | None:
        for store in self._stores if node not in self._used_at_once else ():
            is_later = (store.lineno, store.col_offset) > (node.lineno, node.col_offset)
            is_next_turn = node in self._kept and any({store, node} <= loop for loop in self._loops)
            if store.id in variables and (is_later or is_next_turn):
                return expression(f"{PREFIX}refuse({_LATE.format(store.id)!r})", node)
        return None


class _Renamer(ast.NodeTransformer):
    def __init__(self, texts: dict[str, str], lifted: set[ast.AST]) -> None:
        self._texts, self._lifted = texts, lifted

    def visit(self, node: ast.AST) -> Any:
        if node in self._lifted:
            return ast.copy_location(ast.Pass(), node)
        if isinstance(node, ast.Name) and node.id in self._texts:
            return expression(self._texts[node.id], node)
        hidden = bound_in(node) if isinstance(node, _SCOPES) else set()
        return _Renamer(
            {name: text for name, text in self._texts.items() if name not in hidden}, self._lifted
        ).generic_visit(node)


def _bound(name: str, variables: list[str]) -> str:
    return f"{PREFIX}bind({name}, ({', '.join(variables)},))" if variables else name


def _taking(variables: list[str], definition: ast.FunctionDef) -> ast.FunctionDef:
    if variables:
        definition.args.posonlyargs.insert(0, ast.copy_location(ast.arg(_VARIABLES), definition))
        definition.body[:0] = statements(f"{', '.join(variables)}, = {_VARIABLES}", definition)
    return definition


def _has_plain_defaults(node: ast.FunctionDef | ast.Lambda) -> bool:
    return not any(node.args.kw_defaults) and all(isinstance(default, ast.Constant) for default in node.args.defaults)


def own_nodes(scope: ast.AST) -> Iterator[ast.AST]:
    """With the functions and comprehensions inside it, but not what is inside those."""
    pending = list(ast.iter_child_nodes(scope))[::-1]
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, _SCOPES):
            pending += list(ast.iter_child_nodes(node))[::-1]


def has_inner_scopes(scope: ast.AST) -> bool:
    return any(isinstance(node, _SCOPES) for node in own_nodes(scope))


def bound_in(scope: ast.AST) -> set[str]:
    names = set()
    for node in own_nodes(scope):
        match node:
            case (
                ast.Name(name, ast.Store() | ast.Del())
                | ast.arg(name)
                | ast.FunctionDef(name)
                | ast.MatchAs(_, str(name))
            ):
                names.add(name)
    return names


def free_in(scope: ast.AST) -> set[str]:
    used = {node.id for node in own_nodes(scope) if isinstance(node, ast.Name)}
    return used.union(*(free_in(node) for node in own_nodes(scope) if isinstance(node, _SCOPES))) - bound_in(scope)
