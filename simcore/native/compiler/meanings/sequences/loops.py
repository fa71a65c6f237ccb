"""Going through a sequence: forwards, backwards, or in step with another."""

from dataclasses import replace
from typing import Any

from numba import types
from numba.core import cgutils, imputils

from evenhand.simcore.native.compiler.calling import call_of
from evenhand.simcore.native.compiler.kinds import Cursor, LocalList, Looped
from evenhand.simcore.native.compiler.meanings.sequences.tuples import uniform
from evenhand.simcore.native.compiler.operations import (
    WORD,
    Operand,
    Operation,
    Writer,
    meaning,
    numbas_operation,
    operation,
    writer_of,
)
from evenhand.simcore.native.compiler.prelude import iterables, lists
from evenhand.simcore.native.compiler.tables import with_constants
from evenhand.simcore.native.compiler.values import type_of_one


@meaning("getiter", types.BaseTuple)
def _loop_over_tuple(kind: Any) -> Operation:
    even = uniform(kind)
    if not len(kind):
        return with_constants(operation("getiter", type_of_one(range(0))), {0: range(0)})
    found = numbas_operation("getiter", even)
    return replace(found, emit=lambda out, value: found.emit(out, out.packed(even, out.items(value))))


@meaning(["getiter", reversed], Looped)
def _loop(function: Any, kind: Looped) -> Operation:
    cursor = Cursor(kind, kind.item, function is reversed)
    return Operation(cursor, lambda out, value: _start(out, cursor, value))


def _start(out: Writer, kind: Cursor, sequence: Operand) -> Any:
    cursor = out.context.make_helper(out.builder, kind)
    cursor.sequence, cursor.length = sequence.llvm, out.whole(out.apply(len, sequence))
    cursor.index = cgutils.alloca_once_value(
        out.builder, out.builder.sub(cursor.length, WORD(1)) if kind.is_backward else WORD(0)
    )
    return cursor._getvalue()


@imputils.lower_builtin("getiter", Looped)
def _start_for_numba(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return _start(writer_of(builder), signature.return_type, Operand(signature.args[0], args[0]))


@imputils.lower_builtin("iternext", Cursor)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    """A loop ends early if its sequence shrinks. One over a list goes on if it grows, as in Python."""
    out, (kind,) = writer_of(builder), signature.args
    cursor = context.make_helper(builder, kind, args[0])
    sequence, index = Operand(kind.sequence, cursor.sequence), builder.load(cursor.index)
    is_more = builder.icmp_signed("<", index, out.whole(out.apply(len, sequence)))
    if kind.is_backward:
        is_more = builder.and_(is_more, builder.icmp_signed(">=", index, WORD(0)))
    elif not isinstance(kind.sequence, LocalList):
        is_more = builder.and_(is_more, builder.icmp_signed("<", index, cursor.length))
    result.set_valid(is_more)
    with builder.if_then(is_more):
        result.yield_(out.apply(lists.at, sequence, Operand(types.int64, index)).llvm)
        builder.store(builder.add(index, WORD(-1 if kind.is_backward else 1), flags=["nsw"]), cursor.index)


@imputils.lower_cast(Cursor, Cursor)
def _same_place(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    return value


@meaning(reversed, (types.BaseTuple, types.RangeType))
def _reversed(kind: Any) -> Operation:
    if isinstance(kind, types.RangeType):
        return call_of(iterables.reversed_range, [kind])
    result = types.BaseTuple.from_types(list(kind)[::-1])
    return Operation(result, lambda out, value: out.packed(result, out.items(value)[::-1]))


@meaning([enumerate, zip], ...)
def _in_step(function: Any, /, *kinds: Any, **keywords: Any) -> Operation | None:
    """numba's own, once each tuple's items have one type."""
    if keywords.keys() - {"start"}:
        return None
    even = [uniform(kind) if isinstance(kind, types.BaseTuple) else kind for kind in (*kinds, *keywords.values())]
    found = numbas_operation(function, *even)

    def emit(out: Writer, *values: Operand) -> Any:
        return found.emit(
            out, *(out.packed(kind, out.items(one)) if kind != one.type else one for one, kind in zip(values, even))
        )

    return replace(found, emit=emit)
