"""The compiled forms of `records.primitives`."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from evenhand.simcore.native.compiler.calling import call_through
from evenhand.simcore.native.compiler.operations import (
    ADDRESS,
    ANY,
    BIT,
    INT32,
    NUMBER,
    WHOLE,
    WORD,
    Builder,
    Operand,
    Operation,
    overload,
    unchanged,
)
from evenhand.simcore.native.compiler.problems import Refusal
from evenhand.simcore.native.compiler.scratch import allocate
from evenhand.simcore.native.compiler.syntax.preparing import source_of
from evenhand.simcore.native.compiler.types import TEMPORARY, Pointer, words_for
from evenhand.simcore.native.compiler.values import Constants
from evenhand.simcore.native.faults import APART, Cause
from evenhand.simcore.records import primitives
from evenhand.simcore.records.record import FRACTION_HINT, ArrayOf, expect
from evenhand.simcore.source.aids import too_long

MAX_ZEROS = 4096


def _simply(function: Any, result: Any, *operands: Any) -> Callable[[Callable[..., Any]], None]:
    """Register an intrinsic whose instructions take each record's address, and each whole number in 64 bits."""

    def register(write: Callable[..., Any]) -> None:
        def emit(out: Builder, *values: Operand) -> Any:
            return write(
                out, *(value.llvm if isinstance(value.type, Pointer) else out.whole(value) for value in values)
            )

        overload(function, *operands)(lambda *kinds: Operation(result, emit))

    return register


@overload(expect, ANY)
def _expect(condition: Any) -> Operation:
    return Operation(types.none, lambda out, value: out.check(out.apply(bool, value).llvm))


@_simply(too_long, types.none, WHOLE)
def _too_long(out: Builder, turns: Any) -> None:
    out.fail_if(BIT(1), Cause.ENDLESS)


@overload(primitives.zeros, ANY)
def _zeros(length: Any) -> Operation:
    if not isinstance(length, types.IntegerLiteral) or not 0 < length.literal_value <= MAX_ZEROS:
        raise Refusal(
            f"zeros() needs a plain number or a named constant from 1 to {MAX_ZEROS}: for others, write [0] * n"
        )

    def emit(out: Builder, _: Operand) -> Any:
        address = allocate(out, 8 * length.literal_value)
        cgutils.memset(out.builder, address, WORD(8 * length.literal_value), 0)
        return address

    array = ArrayOf(np.dtype(np.int64), length.literal_value)
    return Operation(Pointer(array, frozenset([TEMPORARY])), emit, allocates=True)


@overload(primitives.number_from, Constants, ANY)
def _number_from(function: Constants, value: Any) -> Operation | None:
    if isinstance(value, types.Optional):
        return None
    if not isinstance(value, NUMBER):
        source = source_of(getattr(function.objects[0], "py_func", function.objects[0]))
        raise source.refused([(source.line, f"it must return a move or a number, not {words_for(value)}")])
    return unchanged(value, 1)


@overload(primitives.part, Pointer, WHOLE, Constants)
def _part(record: Pointer, offset: Any, kind: Constants) -> Operation:
    return Operation(
        Pointer(kind.objects[0], record.marks), lambda out, start, at, _: out.at(start.llvm, out.whole(at))
    )


@overload(primitives.record_at, WHOLE, Constants)
def _record_at(address: Any, kind: Constants) -> Operation:
    return Operation(Pointer(kind.objects[0]), lambda out, at, _: out.builder.inttoptr(out.whole(at), ADDRESS))


@_simply(primitives.peek, types.int64, Pointer, WHOLE)
def _peek(out: Builder, record: Any, offset: Any) -> Any:
    address = out.builder.bitcast(out.at(record, offset), INT32.as_pointer())
    return out.builder.sext(out.builder.load_atomic(address, "monotonic", 4), WORD)


@_simply(primitives.flag_at, types.boolean, WHOLE)
def _flag_at(out: Builder, address: Any) -> Any:
    pointer = out.builder.inttoptr(address, INT32.as_pointer())
    return cgutils.is_not_null(out.builder, out.builder.load_atomic(pointer, "monotonic", 4))


@_simply(primitives.copy_bytes, types.none, Pointer, Pointer, WHOLE)
def _copy_bytes(out: Builder, target: Any, source: Any, count: Any) -> None:
    cgutils.raw_memcpy(out.builder, target, source, count, 1)


@overload(primitives.same, Pointer, Pointer)
def _same(one: Pointer, other: Pointer) -> Operation:
    size = WORD(one.kind._dtype.itemsize)
    return Operation(
        types.boolean,
        lambda out, a, b: cgutils.is_null(out.builder, out.intrinsic("memcmp", INT32, a.llvm, b.llvm, size)),
    )


@overload(primitives.call, WHOLE, Pointer, Pointer, Pointer, Pointer)
def _call(address: Any, *records: Pointer) -> Operation:
    def emit(out: Builder, target: Operand, *values: Operand) -> Any:
        prototype = out.context.call_conv.get_function_type(types.int64, records)
        function = out.builder.inttoptr(target.llvm, prototype.as_pointer())
        return call_through(out, function, types.int64, records, [value.llvm for value in values], APART)

    return Operation(types.int64, emit)


@_simply(primitives.advance, types.int64, WHOLE)
def _advance(out: Builder, counter: Any) -> Any:
    return out.builder.add(counter, WORD(primitives.GAMMA))


@_simply(primitives.mix, types.int64, WHOLE)
def _mix(out: Builder, bits: Any) -> Any:
    builder = out.builder
    for shift, factor in primitives.MIXERS:
        bits = builder.mul(builder.xor(bits, builder.lshr(bits, WORD(shift))), WORD(factor))
    return builder.xor(bits, builder.lshr(bits, WORD(31)))


@overload(primitives.scale, WHOLE, types.Float)
def _scale_to_a_float(bits: Any, count: Any) -> Operation:
    raise Refusal(f"a die's faces are a whole number, not a float{FRACTION_HINT}")


@_simply(primitives.scale, types.int64, WHOLE, WHOLE)
def _scale(out: Builder, bits: Any, count: Any) -> Any:
    builder = out.builder
    wide = ir.IntType(128)
    return builder.trunc(builder.lshr(builder.mul(builder.zext(bits, wide), builder.zext(count, wide)), wide(64)), WORD)
