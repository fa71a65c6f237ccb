"""Giving a user's functions their rewritten code, for play in plain Python."""

import ast
import pickle
from collections.abc import Iterable
from types import FunctionType
from typing import Any

from evenhand.simcore.source.aids import AIDS
from evenhand.simcore.source.definitions import compiled_as, definition_of
from evenhand.simcore.source.narration import WithoutNarration
from evenhand.simcore.source.origins import Origin, origin_of
from evenhand.simcore.source.reach import SILENT, TOLD, Reach
from evenhand.simcore.source.rewriting import AsCompiled, CountedLoops, NegativeIndexes


def adapt(played: Iterable[object], others: Iterable[object]) -> None:
    """Give the user's functions their rewritten code.

    `played` are the functions that get compiled, and `others` those that may hold any Python.
    """
    compiled = dict.fromkeys(Reach(*played).functions)
    for function in dict.fromkeys([*compiled, *Reach(*others).functions]):
        if origin_of(function) is Origin.USER and TOLD not in vars(function):
            vars(function)[TOLD] = ()
            _rewrite(function, function in compiled)


def _rewrite(function: FunctionType, is_played: bool) -> None:
    definition = definition_of(function)
    code = function.__code__
    if definition is None:
        return
    before = _flattened(definition)
    if is_played:
        silencer = WithoutNarration(function)
        silent = before
        if silencer.has_work(definition):
            silencer.strip(stripped := pickle.loads(pickle.dumps(definition)))
            vars(function)[TOLD] = _names_in(definition) - _names_in(stripped)
            silent = _flattened(stripped)
        vars(function)[SILENT] = silent
    definition = (_Played(function) if is_played else NegativeIndexes()).visit(definition)
    if _flattened(definition) != before:
        function.__globals__.update(AIDS)
        function.__code__ = compiled_as(definition, code, code.co_freevars)


class _Played(NegativeIndexes, CountedLoops, AsCompiled):
    """This makes all three rewrites in one pass."""


def _flattened(tree: ast.AST) -> str:
    """Return all that `ast.dump` says of a tree, in a fifth of the time."""
    parts: list[Any] = [tree]
    for place, part in enumerate(parts):
        if isinstance(part, ast.AST):
            parts += [getattr(part, name, None) for name in part._fields]
            parts[place] = (type(part).__name__,)
        elif type(part) is list:
            parts += part
            parts[place] = [len(part)]
    return repr(parts)


def _names_in(definition: ast.FunctionDef) -> set[str]:
    return {getattr(node, "id", "") or getattr(node, "attr", "") for node in ast.walk(definition)}
