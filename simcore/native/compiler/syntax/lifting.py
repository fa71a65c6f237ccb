"""Making a function of its own from each comprehension, generator expression, lambda and inner function.

It gets the variables that it uses from around it as arguments. An inner function that needs `nonlocal` stays, and numba
copies its body to where it is called.
"""

import ast
import copy
from collections.abc import Callable
from typing import Any

from evenhand.simcore.native.compiler.syntax.arguments import pass_every_argument
from evenhand.simcore.native.compiler.syntax.capturing import (
    SPENDING,
    ValueOf,
    changing_variables,
    is_among,
    keep_in_cell,
    variables_needed,
)
from evenhand.simcore.native.compiler.syntax.scopes import (
    Tree,
    bound_in,
    free_in,
    is_generator,
    outer_parts,
    own_nodes,
    replace,
)
from evenhand.simcore.source.aids import PREFIX
from evenhand.simcore.source.definitions import as_definition, defaults_of, expression, statements

_ONLY_CALLED = (
    "`{}` uses `nonlocal`, so it can only be called by its name, and not from itself, a lambda or a comprehension: "
    "write a loop, or keep the value in a list of one"
)
_YIELDS = "`{}` has both `nonlocal` and `yield`: keep the value in a list of one"
_CALLS_ITSELF = "an inner function that calls itself needs a name of its own, and only constants for defaults"
_SOURCE = f"{PREFIX}source"
_VARIABLES = f"{PREFIX}variables"
# Each item is added, and an unwanted one is taken back, as a branch on a card's cost is often mispredicted.
_FILTERED = f"""
{PREFIX}is_unwanted = not TEST
if {PREFIX}has_room({PREFIX}made) or not {PREFIX}is_unwanted:
    {PREFIX}made.append(ITEM)
    {PREFIX}take_back({PREFIX}made, {PREFIX}is_unwanted)
"""

Lift = Callable[[ast.FunctionDef, ast.AST], str]  # from a new function and the node that it was, its global name


def lift_inner_scopes(definition: ast.FunctionDef, lift: Lift, value_of: ValueOf, outer: set[str]) -> None:
    """Make functions of their own from the scopes inside a definition.

    `outer` has the variables around a function that is itself to be copied to where it is called.
    """
    tree = Tree(definition)
    inner = _inner_functions(tree)
    inlined = _to_inline(tree, inner)
    for name, node in inner.items():
        if node in inlined:
            pass_every_argument(definition, name, node)
            _define_above_try(Tree(definition), node)
    named = {name: node for name, node in inner.items() if node not in inlined and _has_plain_defaults(node)}
    for node in list(own_nodes(definition)):
        if isinstance(node, ast.FunctionDef) and node.name in free_in(node) and node not in (*inlined, *named.values()):
            replace(tree, node, *statements(f"{node.name} = {PREFIX}refuse({_CALLS_ITSELF!r})", node))
    tree = Tree(definition)
    for name in sorted(changing_variables(tree, value_of, named, inlined)):
        keep_in_cell(definition, name, inlined)
    variables = bound_in(definition) | outer
    _lift_named(definition, named, lift, outer)
    _Lifter(variables, inlined, lift, value_of).generic_visit(definition)


def _define_above_try(tree: Tree, function: ast.FunctionDef | ast.Lambda) -> None:
    """Move a function out of any `try`, inside which numba would give it copies of the variables that it shares."""
    if guards := [node for node in tree.ancestors(function) if isinstance(node, ast.Try)]:
        statement = tree.parents[function] if isinstance(function, ast.Lambda) else function
        replace(tree, statement, ast.copy_location(ast.Pass(), statement))
        replace(tree, guards[-1], statement, guards[-1])


def _inner_functions(tree: Tree) -> dict[str, Any]:
    """Return those whose name never means anything else."""
    found: dict[str, Any] = {}
    for node in own_nodes(tree.root):
        match node:
            case ast.FunctionDef(name, decorator_list=[]) | ast.Assign([ast.Name(name)], ast.Lambda()):
                found[name] = getattr(node, "value", node)
    given = {node.arg for node in own_nodes(tree.root) if isinstance(node, ast.arg)}
    own = tree.bound[tree.root] - given
    return {name: node for name, node in found.items() if name in own and len(tree.stores(name)) == 1}


def _to_inline(tree: Tree, inner: dict[str, Any]) -> set[ast.AST]:
    """Return the inner functions that stay. Beside one that must, so does each that can, as it may call that one."""
    functions = [node for node in own_nodes(tree.root) if isinstance(node, ast.FunctionDef)]
    must: set[ast.AST] = {node for node in functions if _changes_outer_variables(node)}
    if not must and all(map(_has_plain_defaults, inner.values())):
        return set()
    can = {node for node in inner.values() if not is_generator(node)}
    can -= {node for node in inner.values() if node.args.vararg and node.args.kwonlyargs}
    calls = {name: free_in(node) & inner.keys() for name, node in inner.items()}
    for _ in inner:
        calls = {name: used.union(*(calls[other] for other in used)) for name, used in calls.items()}
    can -= {node for name, node in inner.items() if name in calls[name]}

    def is_followed(read: ast.Name, function: Any) -> bool:
        match tree.parents[read]:
            case ast.Assign([ast.Name(alias)]) if function in must and not outer_parts(function):
                uses = tree.reads(alias, tree.root)
                is_plain = all(tree.is_called(use) and not tree.parents[use].keywords for use in uses)
                is_only = not tree.around(read) and len(tree.stores(alias)) == 1
                return is_plain and is_only and all(can.issuperset(tree.around(use)) for use in uses)
        return tree.is_called(read) and can.issuperset(tree.around(read))

    possible = set(can)
    reads = {node: tree.reads(name, tree.root) for name, node in inner.items()}
    for _ in inner:
        can = {node for node in can if all(is_followed(read, node) for read in reads[node])}
    for node in functions:
        text = _YIELDS if is_generator(node) else _ONLY_CALLED
        for read in tree.reads(node.name, tree.root) if node in must - can else ():
            if node not in possible or not is_followed(read, node):
                replace(tree, read, expression(f"{PREFIX}refuse({text.format(node.name)!r})", read))
    return can | must


def _changes_outer_variables(function: ast.FunctionDef) -> bool:
    borrowed = {name for node in ast.walk(function) if isinstance(node, ast.Nonlocal) for name in node.names}
    return bool(borrowed & free_in(function))


def _lift_named(definition: ast.FunctionDef, named: dict[str, Any], lift: Lift, outer: set[str]) -> None:
    """Lift the named inner functions.

    They are bound where they are named, so that they see each variable as it is then.
    """
    if not named:
        return
    tree = Tree(definition)
    tree.bound[definition] |= outer
    variables = {name: sorted(used) for name, used in variables_needed(tree, named).items()}
    reads = {name: tree.reads(name, definition) for name in named}
    made = {}
    for name, node in named.items():
        original = copy.deepcopy(node)
        made[name] = _taking(variables[name], as_definition(node)), original
        if isinstance(node, ast.Lambda):  # its body has moved
            tree.parents[node.body] = made[name][0].body[-1]
    texts = {name: _bound(lift(*made[name]), variables[name]) for name in named}
    for name, node in named.items():
        for read in reads[name]:
            replace(tree, read, expression(texts[name], read))
        statement = tree.parents[node] if isinstance(node, ast.Lambda) else node
        replace(tree, statement, ast.copy_location(ast.Pass(), statement))


class _Lifter(ast.NodeTransformer):
    def __init__(self, variables: set[str], inlined: set[ast.AST], lift: Lift, value_of: ValueOf) -> None:
        self._variables = variables
        self._inlined = inlined
        self._lift = lift
        self._value_of = value_of
        self._spent: set[ast.AST] = set()  # the arguments that are gone through before anything else can happen

    def visit_Call(self, node: ast.Call) -> Any:
        if len(node.args) == 1 and not node.keywords and is_among(self._value_of(node.func), (*SPENDING, next)):
            self._spent.add(node.args[0])
        return self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> Any:
        if isinstance(node.value, ast.Lambda) and node.value in self._inlined:
            function = as_definition(node.value)
            function.name = ast.unparse(node.targets[0])
            return self._left_to_inline(function)
        return self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        if node.decorator_list:
            return statements(f"{node.name} = {PREFIX}refuse('decorate a function at the top of the file')", node)
        if node in self._inlined:
            return self._left_to_inline(node)
        return statements(f"{node.name} = FUNCTION", node, FUNCTION=self.visit_Lambda(node))

    def _left_to_inline(self, node: ast.FunctionDef) -> ast.stmt:
        lift_inner_scopes(node, self._lift, self._value_of, self._variables)
        return node

    def visit_Lambda(self, node: ast.Lambda | ast.FunctionDef) -> ast.expr:
        variables = sorted(free_in(node) & self._variables)
        original = copy.deepcopy(node)
        defaults = {name: value for name, value in defaults_of(node).items() if not isinstance(value, ast.Constant)}
        values = {f"{PREFIX}default_of_{name}": self.visit(value) for name, value in defaults.items()}
        definition = as_definition(node)
        for name, kept in zip(defaults, values):
            definition.body[:0] = statements(f"{name} = {PREFIX}given_or({name}, {kept})", node)
        variables += values
        return expression(_bound(self._lift(_taking(variables, definition), original), variables), node, **values)

    def _comprehension(self, node: ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp) -> ast.expr:
        if any(isinstance(part, ast.NamedExpr) for part in ast.walk(node)):
            return expression(f"{PREFIX}refuse('write a comprehension that has := as a loop')", node)
        source = self.visit(node.generators[0].iter)
        if isinstance(node, ast.GeneratorExp) and node not in self._spent:
            source = expression(f"{PREFIX}started(SOURCE)", node, SOURCE=source)
        node.generators[0].iter = expression(_SOURCE, node)
        variables = sorted(free_in(node) & self._variables - {_SOURCE})
        if isinstance(node, ast.DictComp):
            text = f"{PREFIX}key = KEY\n{PREFIX}made[{PREFIX}key] = VALUE"
            made = "dict"
            body = statements(text, node.key, KEY=node.key, VALUE=node.value)
        elif isinstance(node, ast.ListComp) and _is_plain_filter(node):
            made = "list"
            body = statements(_FILTERED, node.elt, ITEM=node.elt, TEST=node.generators[-1].ifs.pop())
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


def _is_plain_filter(node: ast.ListComp) -> bool:
    """Return whether it keeps its loop's own variable by a comparison, which says nothing of that variable's type."""
    match node.elt, node.generators[-1]:
        case ast.Name(item), ast.comprehension(ast.Name(variable), _, [*_, ast.Compare(_, [test])]):
            return item == variable and not isinstance(test, ast.Is | ast.IsNot)
    return False


def _bound(name: str, variables: list[str]) -> str:
    return f"{PREFIX}bind({name}, ({', '.join(variables)},))" if variables else name


def _taking(variables: list[str], definition: ast.FunctionDef) -> ast.FunctionDef:
    if variables:
        definition.args.posonlyargs.insert(0, ast.copy_location(ast.arg(_VARIABLES), definition))
        definition.body[:0] = statements(f"{', '.join(variables)}, = {_VARIABLES}", definition)
    return definition


def _has_plain_defaults(node: ast.FunctionDef | ast.Lambda) -> bool:
    return all(isinstance(default, ast.Constant) for default in outer_parts(node))
