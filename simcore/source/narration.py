"""Removing what only plain-Python play needs: narration, printing and error messages.

Compiled code only has to notice a failure. The engine then plays that game again in plain Python, for the message.
"""

import ast
import builtins
from types import FunctionType
from typing import Any

from evenhand.simcore.records.primitives import tell
from evenhand.simcore.records.record import expect
from evenhand.simcore.source.aids import PREFIX
from evenhand.simcore.source.definitions import UNKNOWN, Globals, arguments_of, definition_of, expression, statements
from evenhand.simcore.source.origins import origin_of

_NARRATORS = (tell, builtins.print, builtins.breakpoint)
_CHANGERS = {
    "roll",
    "below",
    "weighted",
    "draw",
    "take",
    "deal",
    "put_under",
    "reshuffle",
    "pass_turn",
    "finish",
    "win",
}
_CHANGES = "compiled code leaves narration out, and this one changes the game: do that on a line of its own"


class WithoutNarration(ast.NodeTransformer):
    def __init__(self, function: FunctionType) -> None:
        self._names, self._is_authored = Globals(function), origin_of(function).is_authored
        self._told: set[str] = set()  # the names that narration reads

    def strip(self, definition: ast.FunctionDef) -> None:
        """Also of each variable that only holds words for it."""
        self.visit(definition)
        while self._told:
            read = {
                node.id
                for node in ast.walk(definition)
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
            }
            writers = [
                (block, node)
                for block in _blocks_in(definition)
                for node in block
                if _name_set_by(node) in self._told - read
            ]
            wordy = {_name_set_by(node) for _, node in writers if _makes_words(node.value)}
            dropped = [
                (block, node)
                for block, node in writers
                if _name_set_by(node) in wordy and not self._changes(node.value)
            ]
            if not dropped:
                return
            for block, node in dropped:
                self._told |= _names_in(node.value)
                block[block.index(node)] = ast.copy_location(ast.Pass(), node)

    def visit_Call(self, node: ast.Call) -> Any:
        called = self._names.value_of(node.func)
        if called is expect:
            del node.args[1:]
        if not any(called is narrator for narrator in _NARRATORS):
            return self.generic_visit(node)
        self._told |= _names_in(node)
        return expression(
            f"{PREFIX}refuse({_CHANGES!r})" if self._is_authored and self._changes(node) else "None", node
        )

    def visit_Assert(self, node: ast.Assert) -> Any:
        node.msg = None
        return self.generic_visit(node)

    def visit_Raise(self, node: ast.Raise) -> Any:
        return statements("raise AssertionError", node)

    def _changes(self, node: ast.AST) -> bool:
        return _changes(node, self._names, set(), None)


def _changes(node: ast.AST, names: Globals, seen: set[object], parameters: set[str] | None) -> bool:
    """Whether code plainly draws luck or a card, or calls a function that does, or that sets a field of an argument."""
    for part in ast.walk(node):
        match part:
            case ast.Call(ast.Attribute(owner, method)) if method in _CHANGERS and isinstance(
                owner, ast.Attribute | ast.Subscript
            ):
                if names.value_of(_root_of(owner)) is UNKNOWN:
                    return True
            case ast.Call(function) if (
                isinstance(callee := names.value_of(function), FunctionType) and callee not in seen
            ):
                seen.add(callee)
                inner = definition_of(callee) if origin_of(callee).is_authored else None
                if inner and _changes(inner, Globals(callee), seen, {one.arg for one in arguments_of(inner)}):
                    return True
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ast.Attribute(), ctx=ast.Store()) if parameters:
                if getattr(_root_of(part), "id", "") in parameters:
                    return True
    return False


def _root_of(node: ast.expr) -> ast.expr:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node


def _names_in(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


def _blocks_in(node: ast.AST) -> list[list[Any]]:
    blocks = (getattr(part, field, None) for part in ast.walk(node) for field in ("body", "orelse"))
    return [block for block in blocks if isinstance(block, list)]


def _name_set_by(node: ast.stmt) -> str | None:
    match node:
        case ast.Assign([ast.Name(name)]) | ast.AugAssign(ast.Name(name)):
            return name
    return None


def _makes_words(node: ast.expr) -> bool:
    for part in ast.walk(node):
        match part:
            case ast.JoinedStr() | ast.Constant(str()) | ast.Name("str") | ast.Attribute(attr="tables" | "name"):
                return True
    return False
