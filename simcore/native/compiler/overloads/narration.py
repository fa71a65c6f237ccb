"""The last step in proving that narration changes nothing: what depends on the types of its variables."""

from collections import Counter, defaultdict
from typing import Any

from numba import types

from evenhand.simcore.native.compiler.operations import ANY, Operation, constant_operation, overload
from evenhand.simcore.native.compiler.problems import Refusal
from evenhand.simcore.native.compiler.syntax import forms
from evenhand.simcore.native.compiler.types import (
    Bound,
    Either,
    Local,
    LocalDict,
    LocalTuple,
    Pointer,
    parts_of_type,
)
from evenhand.simcore.native.compiler.values import Constants
from evenhand.simcore.records.record import Record
from evenhand.simcore.source.effects import Use
from evenhand.simcore.source.narration import CHANGES, UNPROVED
from evenhand.simcore.source.neighbours import contained, element_of
from evenhand.simcore.source.points_to import DEEPEST

_LEFT_OUT = "compiled code leaves narration out, and this one "
_PROBLEMS = {
    Use.LOOPED: _LEFT_OUT + "uses up an iterator: make a list of it first, on a line of its own",
    Use.INDEXED: _LEFT_OUT + "may add a key to a defaultdict: look it up with get()",
    Use.EXTENDED: _LEFT_OUT + "changes a list, a set or a dict in place: write `a = a + b`, or change a copy",
    Use.HANDED_OVER: UNPROVED,
}


@overload(forms.never)
def _never() -> Operation:
    return constant_operation(types.boolean, False)


@overload(forms.harmless, ANY, Constants)
def _harmless(variable: Any, doing: Constants) -> Operation:
    name, depth = doing.objects[0].split()
    for kind in _at_depth(variable, int(depth)):
        if Use[name] is Use.LOOPED and _is_function(kind):
            raise Refusal(UNPROVED)  # it was given to a library, which may call it
        if _is_changed(kind, Use[name]):
            raise Refusal(_PROBLEMS[Use[name]])
    return constant_operation(types.boolean, False)


@overload(forms.holds_no, ANY, Constants)
def _holds_no(variable: Any, class_name: Constants) -> Operation:
    classes: list[Any] = []
    for part in parts_of_type(variable):
        if isinstance(part, Constants):
            classes += map(type, contained(part.objects))
        elif isinstance(part, Pointer | types.BaseNamedTuple):
            classes.append(element_of(part.kind) if isinstance(part, Pointer) else part.instance_class)
    for kind in classes:
        if isinstance(kind, type) and class_name.objects[0] in [base.__name__ for base in kind.__mro__]:
            raise Refusal(CHANGES)
        if isinstance(kind, type) and issubclass(kind, Record):
            classes += [element_of(field.kind) for field in kind._fields.values()]
    return constant_operation(types.boolean, False)


def _at_depth(kind: Any, depth: int) -> list[Any]:
    """Return the types of what lies so many items or attributes inside a value."""
    if isinstance(kind, types.Optional):
        return _at_depth(kind.type, depth)
    if isinstance(kind, Either):
        return [part for option in kind.options for part in _at_depth(option, depth)]
    if depth == 0:
        return [kind]
    if isinstance(kind, Local) and kind.held is not types.undefined:
        inner = list(kind.held) if isinstance(kind, LocalDict) else [kind.held]
    elif isinstance(kind, Pointer):  # the proof knows the types of a record's fields
        inner = [kind.item] if kind.is_array or kind.is_listing else []
    else:
        inner = list(kind) if isinstance(kind, types.BaseTuple) else []
    if depth == DEEPEST:
        return [part for one in inner for found in _at_depth(one, depth - 1) for part in parts_of_type(found)]
    return [part for one in inner for part in _at_depth(one, depth - 1)]


def _is_function(kind: Any) -> bool:
    return any(map(callable, kind.objects)) if isinstance(kind, Constants) else isinstance(kind, Bound)


def _is_changed(kind: Any, use: Use) -> bool:
    parts = list(parts_of_type(kind))
    match use:
        case Use.LOOPED:
            return any(isinstance(part, types.IteratorType) for part in parts)
        case Use.INDEXED if isinstance(kind, Constants):
            return any(isinstance(one, defaultdict) for one in kind.objects)
        case Use.INDEXED:
            return isinstance(kind, LocalDict) and kind.missing not in (None, Counter)
        case Use.EXTENDED:
            return isinstance(kind, Local | types.Array) and not isinstance(kind, LocalTuple)
    is_text = isinstance(kind, Constants) and all(isinstance(one, str) for one in kind.objects)
    return not (
        is_text or isinstance(kind, types.Number | types.Boolean | types.NoneType | types.BaseTuple | LocalTuple)
    )
