"""The compiled forms of `simcore.primitives`."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.extending import intrinsic, models, register_model

from evenhand.simcore.native.lowering import CHECKED, POINTER, WORD, ArrayType, fail_unless, offset_by, type_of
from evenhand.simcore.records import primitives
from evenhand.simcore.records.record import ArrayOf, Record, expect

MAX_ZEROS = 4096  # they live on a thread's stack, which is only 512 kB on a Mac

COMPILED: dict[Callable[..., Any], Any] = {}


class ClassType(types.Dummy):
    """A record's class, used as a value."""

    def __init__(self, kind: type[Record]) -> None:
        self.kind = kind
        super().__init__(f"the class {kind.__name__}")

    @property
    def key(self) -> object:
        return self.kind


register_model(ClassType)(models.OpaqueModel)


def _replaces(plain: Callable[..., Any], prefer_literal: bool = False) -> Callable[[Callable[..., Any]], None]:
    return lambda typer: COMPILED.__setitem__(plain, intrinsic(prefer_literal=prefer_literal)(typer))


@_replaces(expect)
def _expect(typing: Any, condition: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        if CHECKED:
            fail_unless(context, builder, args[0])

    return types.none(types.boolean), emit


@_replaces(primitives.zeros, prefer_literal=True)
def _zeros(typing: Any, length: Any) -> Any:
    if not isinstance(length, types.IntegerLiteral) or not 0 < length.literal_value <= MAX_ZEROS:
        raise TypingError(f"zeros() needs a plain number or a named constant from 1 to {MAX_ZEROS}")

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = builder.bitcast(cgutils.alloca_once(builder, WORD, size=length.literal_value), POINTER)
        cgutils.memset(builder, pointer, WORD(8 * length.literal_value), 0)
        return pointer

    return ArrayType(ArrayOf(np.dtype(np.int64), length.literal_value), temporary=True)(length), emit


@_replaces(primitives.part)
def _part(typing: Any, record: Any, offset: Any, kind: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return offset_by(builder, args[0], args[1])

    return type_of(kind.kind)(record, types.int64, kind), emit


@_replaces(primitives.peek)
def _peek(typing: Any, record: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = builder.bitcast(offset_by(builder, *args), ir.IntType(32).as_pointer())
        return builder.sext(builder.load_atomic(pointer, "monotonic", 4), WORD)

    return types.int64(record, types.int64), emit


@_replaces(primitives.flag_at)
def _flag_at(typing: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer = builder.inttoptr(args[0], ir.IntType(32).as_pointer())
        return cgutils.is_not_null(builder, builder.load_atomic(pointer, "monotonic", 4))

    return types.boolean(types.int64), emit


@_replaces(primitives.copy_bytes)
def _copy_bytes(typing: Any, target: Any, source: Any, count: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        cgutils.raw_memcpy(builder, *args, 1)

    return types.none(target, source, types.int64), emit


@_replaces(primitives.same)
def _same(typing: Any, one: Any, other: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        prototype = ir.FunctionType(ir.IntType(32), [POINTER, POINTER, WORD])
        memcmp = cgutils.get_or_insert_function(builder.module, prototype, "memcmp")
        return cgutils.is_null(builder, builder.call(memcmp, [*args, WORD(one.kind._dtype.itemsize)]))

    return types.boolean(one, other), emit


@_replaces(primitives.call)
def _call(typing: Any, address: Any, state: Any, rules: Any, mind: Any, moves: Any) -> Any:
    records = state, rules, mind, moves

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        convention = context.call_conv
        function = builder.inttoptr(args[0], convention.get_function_type(types.int64, records).as_pointer())
        status, result = convention.call_function(builder, function, types.int64, records, args[1:])
        fail_unless(context, builder, builder.not_(status.is_error))
        return result

    return types.int64(types.int64, *records), emit


@_replaces(primitives.advance)
def _advance(typing: Any, counter: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.add(args[0], WORD(primitives.GAMMA))

    return types.int64(types.int64), emit


@_replaces(primitives.mix)
def _mix(typing: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        (bits,) = args
        for shift, factor in primitives.MIXERS:
            bits = builder.mul(builder.xor(bits, builder.lshr(bits, WORD(shift))), WORD(factor))
        return builder.xor(bits, builder.lshr(bits, WORD(31)))

    return types.int64(types.int64), emit


@_replaces(primitives.scale)
def _scale(typing: Any, bits: Any, count: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        wide = ir.IntType(128)
        product = builder.mul(*(builder.zext(value, wide) for value in args))
        return builder.trunc(builder.lshr(product, wide(64)), WORD)

    return types.int64(types.int64, types.int64), emit
