"""The indexes, methods and operators of lists and sets."""

import functools
import operator
from dataclasses import replace
from typing import Any

from numba import types

from evenhand.simcore.native.compiler.boxes import Resumable
from evenhand.simcore.native.compiler.calling import call_of
from evenhand.simcore.native.compiler.operations import (
    ANY,
    BIT,
    WHOLE,
    Builder,
    Operand,
    Operation,
    method,
    operation,
    overload,
    unchanged,
)
from evenhand.simcore.native.compiler.overloads.constants import COMPARISONS, FIXED, are_all, are_dicts, wrapped_index
from evenhand.simcore.native.compiler.prelude import iterables, lists, sets
from evenhand.simcore.native.compiler.problems import Refusal
from evenhand.simcore.native.compiler.tables import with_constants
from evenhand.simcore.native.compiler.types import Local, LocalDict, LocalList, LocalTuple, Looped, words_for
from evenhand.simcore.native.compiler.values import Constants, type_of_one
from evenhand.simcore.wording import unknown

LOOPED = (types.IterableType, types.BaseTuple)
_OF_SETS = {
    operator.or_: sets.union,
    operator.and_: sets.intersection,
    operator.sub: sets.difference,
    operator.xor: sets.symmetric_difference,
}
_IN_PLACE = {
    operator.ior: operator.or_,
    operator.iand: operator.and_,
    operator.isub: operator.sub,
    operator.ixor: operator.xor,
}


def is_list(kind: Any) -> bool:
    return (isinstance(kind, LocalList) and kind.sort is list) or are_all(kind, list)


def is_set(kind: Any) -> bool:
    return (isinstance(kind, LocalList) and kind.is_set) or are_all(kind, set | frozenset)


def is_tuple(kind: Any) -> bool:
    return isinstance(kind, LocalTuple | types.BaseTuple) or are_all(kind, tuple)


@overload([operator.setitem, operator.delitem], LocalTuple, ...)
def _change_tuple(function: Any, /, *kinds: Any) -> Operation:
    raise Refusal("a tuple can't be changed: make a list of it")


@overload(iterables.frozen, LocalList)
def _frozen(kind: LocalList) -> Operation:
    return unchanged(LocalTuple(kind.held))


@overload(tuple, LOOPED)
def _tuple(kind: Any) -> Operation | None:
    return None if isinstance(kind, types.BaseTuple) else call_of(iterables.tuple_, [kind])


@overload([operator.add, operator.iadd, *COMPARISONS], LocalTuple, LOOPED)
@overload([operator.add, operator.iadd, *COMPARISONS], LOOPED, LocalTuple)
def _of_tuples(function: Any, left: Any, right: Any) -> Operation | None:
    if not (is_tuple(left) and is_tuple(right)):
        return None
    if function in COMPARISONS:
        return with_constants(call_of(iterables.compare, [left, right, type_of_one(function)]), {2: function})
    return call_of(iterables.joined_tuples, [left, right])


@overload(operator.getitem, LocalTuple, types.SliceType)
def _slice_of_tuple(*kinds: Any) -> Operation:
    return call_of(iterables.sliced_tuple, kinds)


@overload([operator.getitem, operator.setitem], LocalList, WHOLE, ...)
def _item(function: Any, kind: LocalList, /, *rest: Any) -> Operation | None:
    if kind.is_set:
        raise Refusal("a set has no indexes: use sorted() of it")
    raw = operation(lists.at if function is operator.getitem else lists.put, kind, *rest)

    def emit(out: Builder, value: Operand, index: Operand, *item: Operand) -> Any:
        place = wrapped_index(out, out.whole(index), out.apply(len, value).llvm)
        return raw.emit(out, value, Operand(types.int64, place), *item)

    return replace(raw, emit=emit)


@overload(operator.delitem, LocalList, WHOLE)
def _delete(kind: LocalList, index: Any) -> Operation:
    return call_of(lists.pop, [kind, index])


@overload([operator.setitem, operator.delitem], LocalList, types.SliceType, ...)
def _change_slice(function: Any, kind: LocalList, /, *rest: Any) -> Operation | None:
    change = lists.set_slice if function is operator.setitem else lists.delete_slice
    return None if kind.is_set else call_of(change, [kind, *rest])


@overload("getattr", (LocalList, types.BaseAnonymousTuple), ...)
def _method(kind: Any, name: str) -> Operation:
    methods = {} if is_set(kind) else {"index": iterables.index, "count": iterables.count}
    if isinstance(kind, LocalList) and not is_tuple(kind):
        methods |= sets.SET_METHODS if kind.is_set else lists.LIST_METHODS
    if name not in methods:
        raise Refusal(unknown(f"method of {words_for(kind)}", name, methods))
    return method(methods[name], kind)


@overload([operator.add, operator.iadd], (LocalList, Constants), LOOPED)
def _join(function: Any, left: Any, right: Any) -> Operation | None:
    if function is operator.iadd and is_list(left):
        if isinstance(left, Constants):
            raise Refusal(FIXED)
        return call_of(lists.extended, [left, right])
    return call_of(iterables.joined, [left, right]) if is_list(left) and is_list(right) else None


@overload([operator.mul, operator.imul], (LocalList, Constants), WHOLE)
def _repeat(function: Any, values: Any, times: Any) -> Operation | None:
    if function is operator.imul and isinstance(values, Constants):
        raise Refusal(FIXED)
    repeat = iterables.repeated if function is operator.mul else lists.multiplied
    return call_of(repeat, [values, times]) if is_list(values) else None


@overload(operator.mul, WHOLE, (LocalList, Constants))
def _repeat_after(times: Any, values: Any) -> Operation | None:
    found = _repeat(operator.mul, values, times)
    return found and replace(found, emit=lambda out, count, value: found.emit(out, value, count))


@overload([*_OF_SETS, *_IN_PLACE], Looped, Looped)
def _of_sets(function: Any, left: Any, right: Any) -> Operation | None:
    if not (is_set(left) and is_set(right)):
        return None
    if function in _OF_SETS:
        return call_of(_OF_SETS[function], [left, right])
    combine = _OF_SETS[_IN_PLACE[function]]
    return with_constants(call_of(sets.become, [left, right, type_of_one(combine)]), {2: combine})


@overload(COMPARISONS, Looped, Looped)
def _compare(test: Any, left: Any, right: Any) -> Operation | None:
    for are_alike, function in ((is_list, iterables.compare), (is_set, sets.compare_sets)):
        if are_alike(left) and are_alike(right):
            return with_constants(call_of(function, [left, right, type_of_one(test)]), {2: test})
    return None


@overload([operator.is_, operator.is_not], Local, Local)
def _same_list(test: Any, left: Any, right: Any) -> Operation:
    return Operation(
        types.boolean,
        lambda out, a, b: out.builder.icmp_unsigned("==" if test is operator.is_ else "!=", a.llvm, b.llvm),
    )


@overload(operator.contains, (Looped, types.BaseTuple, types.IteratorType, Resumable), ANY)
def _contains(values: Any, wanted: Any) -> Operation:
    if isinstance(values, types.BaseTuple) and len(values) <= 16:  # its items may be of any types
        tests = [operation(operator.eq, kind, wanted) for kind in values]

        def emit(out: Builder, whole: Operand, one: Operand) -> Any:
            found = (out.do(test, item, one).llvm for test, item in zip(tests, out.items(whole)))
            return functools.reduce(out.builder.or_, found, BIT(0))

        return Operation(types.boolean, emit)
    return call_of(iterables.contains, [values, wanted])


@overload(operator.getitem, Looped, types.SliceType)
def _slice(values: Any, part: Any) -> Operation | None:
    return (
        None
        if isinstance(values, LocalDict) or are_dicts(values) or is_set(values)
        else call_of(iterables.sliced, [values, part])
    )
