"""Rewrites that make a function do what it says, compiled or not."""

import ast
import itertools
from types import FunctionType
from typing import Any

import numpy as np

from evenhand.simcore.source.aids import PREFIX
from evenhand.simcore.source.definitions import Globals, expression, statements
from evenhand.simcore.source.limits import limit

_NUMERIC = (ast.Constant, ast.BinOp, ast.UnaryOp, ast.Compare)


class Swaps(ast.NodeTransformer):
    """Reading a field gives a view, not a copy, so `a.x, a.y = a.y, a.x` would leave both with the second."""

    def __init__(self) -> None:
        self._numbers = itertools.count()

    def generic_visit(self, node: Any) -> Any:
        for field in ("body", "orelse"):
            if isinstance(block := getattr(node, field, None), list):
                _hold_what_is_overwritten(block)
        return super().generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> Any:
        target, values = node.targets[0], node.value.elts if isinstance(node.value, ast.Tuple) else None
        if len(node.targets) > 1 or not isinstance(target, ast.Tuple | ast.List):
            return node
        if any(isinstance(part, ast.Starred) for part in [*target.elts, *(values or ())]):
            return node
        places = [ast.unparse(part) for part in target.elts if isinstance(part, ast.Attribute | ast.Subscript)]
        if not places or (values and all(isinstance(value, _NUMERIC) for value in values)):
            return node
        names = [f"{PREFIX}{next(self._numbers)}" for _ in target.elts]
        copies, stores, has_stored = [], [], False
        for name, part, value in zip(names, target.elts, itertools.chain(values or (), itertools.repeat(node.value))):
            given = expression(name, node)
            if not isinstance(part, ast.Attribute | ast.Subscript):
                if ast.unparse(value) in places:
                    copies += statements(f"{name} = {PREFIX}held({name})", node)
            elif has_stored and not isinstance(value, _NUMERIC):
                copies += statements(f"{name}_copy = {PREFIX}held({name})", node)
                stores += statements(f"{name}_in = OWNER", node, OWNER=part.value)
                part.value = expression(f"{name}_in", node)
                given = expression(f"{PREFIX}stored({name}_in, {name}, {name}_copy)", node)
            has_stored |= isinstance(part, ast.Attribute | ast.Subscript)
            stores.append(ast.copy_location(ast.Assign([part], given), node))
        return [*statements(f"{', '.join(names)}, = VALUES", node, VALUES=node.value), *copies, *stores]


def _hold_what_is_overwritten(block: list[ast.stmt]) -> None:
    """In `kept = a.x; a.x = a.y; a.y = kept`, keep a copy before the second step."""
    views: dict[str, str] = {}  # by place, the name that was last given it
    for index, node in list(enumerate(block)):
        if not isinstance(node, ast.Assign) or len(node.targets) > 1:
            continue
        (target,), later = (
            node.targets,
            [one for one in block[block.index(node, index) + 1 :] if isinstance(one, ast.Assign)],
        )
        if isinstance(target, ast.Name) and isinstance(node.value, ast.Attribute | ast.Subscript):
            views[ast.unparse(node.value)] = target.id
        elif isinstance(target, ast.Attribute | ast.Subscript) and (name := views.pop(ast.unparse(target), None)):
            has_call = any(isinstance(part, ast.Call | ast.NamedExpr) for part in ast.walk(target))
            if not has_call and any(ast.unparse(one.value) == name for one in later):
                text = f"{name} = {PREFIX}stored({ast.unparse(target.value)}, {name}, {PREFIX}held({name}))"
                block.insert(block.index(node, index), *statements(text, node))


class CountedLoops(ast.NodeTransformer):
    """Each `while`, and each loop over a range that is not a constant, counts its turns."""

    def __init__(self, function: FunctionType) -> None:
        self._names, self._turns, self._numbers = (
            Globals(function),
            limit("MAX_LOOP_TURNS", function),
            itertools.count(),
        )

    def visit_For(self, node: ast.For) -> Any:
        over = node.iter
        if (
            isinstance(over, ast.Call)
            and self._names.value_of(over.func) is range
            and not all(map(self._is_small, over.args))
        ):
            return self.visit_While(node)
        return self.generic_visit(node)

    def visit_While(self, node: ast.While | ast.For) -> Any:
        self.generic_visit(node)
        name = f"{PREFIX}turns_{next(self._numbers)}"
        node.body[:0] = statements(f"{name} += 1\nif {name} > {self._turns}: {PREFIX}too_long({self._turns})", node)
        return [*statements(f"{name} = 0", node), node]

    def _is_small(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Call):
            return self._names.value_of(node.func) is len
        value = node.value if isinstance(node, ast.Constant) else self._names.value_of(node)
        return isinstance(value, int) and abs(value) <= self._turns


class NegativeIndexes(ast.NodeTransformer):
    """For plain Python, which can't otherwise tell `pile[-1]` from an index that went wrong."""

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        self.generic_visit(node)
        match node.slice:
            case ast.UnaryOp(ast.USub(), ast.Constant(int(steps))) if steps:
                node.slice = expression(f"{PREFIX}FromEnd(-{steps})", node.slice)
        return node


class AsCompiled(ast.NodeTransformer):
    """For plain Python, where it leaves something open or where a record's bytes can't keep what it would."""

    def __init__(self, function: FunctionType) -> None:
        self._names = Globals(function)

    def visit_Set(self, node: ast.expr) -> ast.expr:
        self.generic_visit(node)
        return expression(f"{PREFIX}AscendingSet(MEMBERS)", node, MEMBERS=node)

    visit_SetComp = visit_Set

    def visit_Call(self, node: ast.Call) -> Any:
        return self.visit_Set(node) if self._names.value_of(node.func) is set else self.generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        match node:
            case ast.Compare(one, [ast.Is() | ast.IsNot() as test], [other]) if not isinstance(other, ast.Constant):
                text = f"{'not ' if isinstance(test, ast.IsNot) else ''}{PREFIX}same_value(ONE, OTHER)"
                return expression(text, node, ONE=one, OTHER=other)
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        is_of_array = is_in_numpy_array(node, self._names)
        self.generic_visit(node)
        if is_of_array and isinstance(node.ctx, ast.Load):
            return expression(f"{PREFIX}widened(VALUE)", node, VALUE=node)
        return node


def is_in_numpy_array(node: ast.expr, names: Globals) -> bool:
    while isinstance(node, ast.Subscript):
        node = node.value
    return isinstance(names.value_of(node), np.ndarray)
