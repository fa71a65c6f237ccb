"""Removing what only plain-Python play needs: narration, printing and error messages.

Compiled code only has to notice a failure. The engine then plays that game again in plain Python, for the message.
What is removed must be proved to change nothing that the game goes on to read, or else its line is refused.
"""

import ast
import builtins
import functools
from collections.abc import Sequence
from types import FunctionType
from typing import Any

from evenhand.simcore.records.primitives import tell
from evenhand.simcore.records.record import expect
from evenhand.simcore.source.aids import PREFIX
from evenhand.simcore.source.definitions import Globals, definition_of, expression, statements
from evenhand.simcore.source.effects import Impure
from evenhand.simcore.source.neighbours import Neighbours
from evenhand.simcore.source.origins import origin_of
from evenhand.simcore.source.reach import codes_in
from evenhand.simcore.source.variables import NarrationProof, Variables

_NARRATORS = (tell, builtins.print, builtins.breakpoint)
CHANGES = "compiled code leaves narration out, and this one changes the game: do that on a line of its own"
UNPROVED = (
    "compiled code leaves narration out, and can't be sure that this one leaves the game as it is: "
    "call a function by its own name, and give a library only copies, such as list(pile)"
)


class WithoutNarration(ast.NodeTransformer):
    def __init__(self, function: FunctionType) -> None:
        self._function = function
        self._neighbours = Neighbours(function)
        self._verdicts: dict[ast.AST, str] = {}  # the code that stands for each piece of narration

    def has_work(self, definition: ast.FunctionDef) -> bool:
        return bool(_narration_in(definition, Globals(self._function)))

    def strip(self, definition: ast.FunctionDef) -> list[str]:
        """Strip a function of its narration, and of each variable that only holds words for it.

        Return the refusals and checks that take the narration's place.
        """
        narration = _narration_in(definition, Globals(self._function))
        needed = set[str]()
        self._verdicts = dict.fromkeys(narration, "None")
        while narration:
            words = _words_for(narration, definition, needed)
            pieces = narration | {node: [node] for node in words}
            variables = Variables(definition, [part for parts in pieces.values() for part in parts])
            self._verdicts = {node: self._verdict(node, parts, variables) for node, parts in pieces.items()}
            # A variable that isn't only words is compiled with all that it does.
            kept = {_name_set_by(node) for node in words if "refuse" in self._verdicts[node] and not _is_text(node)}
            if not kept:
                break
            needed |= set(filter(None, kept))
        if narration:
            self.generic_visit(definition)
        return [verdict for verdict in self._verdicts.values() if verdict != "None"]

    def _verdict(self, node: Any, parts: Sequence[ast.AST], variables: Variables) -> str:
        if not origin_of(self._function).is_authored or all(isinstance(part, ast.Constant) for part in parts):
            return "None"
        is_read = functools.partial(self._is_read, variables)
        proof = NarrationProof(self._function, variables, node, self._neighbours, is_read)
        try:
            proof.prove(
                parts, is_looped=isinstance(node, ast.Call) and Globals(self._function).value_of(node.func) is tell
            )
        except Impure:
            return f"{PREFIX}refuse({CHANGES!r})"
        if proof.is_in_doubt:
            return f"{PREFIX}refuse({UNPROVED!r})"
        checks = [f"{PREFIX}harmless({name}, '{use.name} {depth}')" for name, depth, use in sorted(proof.uses)]
        checks += [f"{PREFIX}holds_no({name}, {kind!r})" for name, kind in sorted(proof.ruled_out)]
        return f"({PREFIX}never() and {' and '.join(checks)}, None)[1]" if checks else "None"

    def _is_read(self, variables: Variables, names: set[str], changer: FunctionType) -> bool:
        """Return whether the game may read one of these globals.

        Their changer is no part of it, as that can't compile.
        """
        if names & _names_in(*variables.kept):
            return True
        for function in self._neighbours.functions:
            named = {name for code in codes_in(function.__code__) for name in (*code.co_names, *code.co_freevars)}
            if names & named and function not in (changer, self._function):
                definition = definition_of(function)
                if definition is None:
                    return True
                told = [part for parts in _narration_in(definition, Globals(function)).values() for part in parts]
                if names & _names_in(*Variables(definition, told).kept):
                    return True
        return False

    def visit(self, node: Any) -> Any:
        if node not in self._verdicts:
            return self.generic_visit(node)
        verdict = self._verdicts[node]
        before = statements(verdict, node) if verdict != "None" else []
        match node:
            case ast.Raise():
                return [*before, *statements("raise AssertionError", node)]
            case ast.Assert():
                node.msg = None
                return [*before, self.generic_visit(node)]
            case ast.Call(called) if Globals(self._function).value_of(called) is expect:
                del node.args[1:]
                node.keywords = [keyword for keyword in node.keywords if keyword.arg != "problem"]
                self.generic_visit(node)
                return expression(f"({verdict}, CHECK)[1]", node, CHECK=node) if before else node
            case ast.Call():
                return expression(verdict, node)
        return before or statements("pass", node)


def _narration_in(definition: ast.FunctionDef, names: Globals) -> dict[ast.AST, list[Any]]:
    """Return each call or statement that narrates, with the parts of it that compiled code leaves out."""
    found: dict[ast.AST, list[Any]] = {}
    nodes: list[ast.AST] = [definition]
    for node in nodes:
        match node:
            case ast.Call(called, given, named) if any(names.value_of(called) is one for one in _NARRATORS):
                found[node] = [*given, *(keyword.value for keyword in named)]
                continue
            case ast.Call(called, given, named) if names.value_of(called) is expect:
                found[node] = [*given[1:], *(keyword.value for keyword in named if keyword.arg == "problem")]
            case ast.Assert(_, message) if message:
                found[node] = [message]
            case ast.Raise(error, cause):
                found[node] = [part for part in (error, cause) if part]
        nodes += [part for part in ast.iter_child_nodes(node) if part not in found.get(node, ())]
    return found


def _words_for(narration: dict[ast.AST, list[Any]], definition: ast.FunctionDef, needed: set[str]) -> list[Any]:
    """Return the assignments to the variables that hold text which only narration reads."""
    told = [part for parts in narration.values() for part in parts]
    assignments = [node for node in ast.walk(definition) if _name_set_by(node)]
    words: list[Any] = []
    while True:
        unread = _names_in(*(node for part in (*told, *words) for node in ast.walk(part))) - needed
        unread -= {node.id for node in Variables(definition, [*told, *words]).reads}
        writers: list[Any] = [node for node in assignments if _name_set_by(node) in unread and node not in words]
        wordy = {_name_set_by(node) for node in writers if _makes_words(node.value)}
        if not wordy:
            return words
        words += [node for node in writers if _name_set_by(node) in wordy]


def _names_in(*nodes: ast.AST) -> set[str]:
    return {getattr(node, "id", "") or getattr(node, "attr", "") for node in nodes}


def _name_set_by(node: ast.AST) -> str | None:
    match node:
        case ast.Assign([ast.Name(name)]) | ast.AugAssign(ast.Name(name)):
            return name
    return None


def _is_text(node: ast.AST) -> bool:
    return any(isinstance(part, ast.JoinedStr) for part in ast.walk(node))


def _makes_words(node: ast.expr) -> bool:
    for part in ast.walk(node):
        match part:
            case ast.JoinedStr() | ast.Constant(str()) | ast.Name("str") | ast.Attribute(attr="tables" | "name"):
                return True
    return False
