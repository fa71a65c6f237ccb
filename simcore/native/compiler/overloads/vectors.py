"""The compiled forms of `records.vectors`. A vector is one of LLVM's, which stays in registers."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from evenhand.simcore.native.compiler.operations import INT32, NUMBER, Builder, Operand, Operation, overload
from evenhand.simcore.native.compiler.types import OurType, Pointer
from evenhand.simcore.records import vectors
from evenhand.simcore.records.vectors import LANES

FLOATS, WHOLES = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(INT32, LANES)
_INSTRUCTIONS = {
    **dict.fromkeys([operator.add, operator.iadd], "fadd"),
    **dict.fromkeys([operator.sub, operator.isub], "fsub"),
    operator.mul: "fmul",
    operator.truediv: "fdiv",
}


class VectorType(OurType):
    pass


VECTOR = VectorType()


@register_model(VectorType)
class _InRegisters(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: VectorType) -> None:
        super().__init__(manager, kind, FLOATS)


def _read(out: Builder, row: Operand, kind: Any) -> Any:
    return out.builder.load(out.builder.bitcast(row.llvm, kind.as_pointer()), align=4)


def _write(out: Builder, row: Operand, value: Any) -> None:
    out.builder.store(value, out.builder.bitcast(row.llvm, value.type.as_pointer()), align=4)


def _lanes(out: Builder, vector: Any, numbers: Any) -> Any:
    return out.builder.shuffle_vector(vector, vector, ir.VectorType(INT32, len(numbers))(list(numbers)))


def _as_vector(out: Builder, value: Operand) -> Any:
    if value.type == VECTOR:
        return value.llvm
    number = out.cast(out.cast(value, types.float64), types.float32).llvm
    return _lanes(out, out.builder.insert_element(FLOATS(None), number, INT32(0)), [0] * LANES)


@overload(list(_INSTRUCTIONS), VectorType, (VectorType, *NUMBER))
def _arithmetic(name: Any, vector: Any, other: Any) -> Operation:
    return Operation(VECTOR, lambda out, a, b: getattr(out.builder, _INSTRUCTIONS[name])(a.llvm, _as_vector(out, b)))


@overload(vectors.load, Pointer)
def _load(row: Pointer) -> Operation:
    if row.kind is vectors.Sums:
        return Operation(VECTOR, lambda out, sums: out.builder.sitofp(_read(out, sums, WHOLES), FLOATS))
    return Operation(VECTOR, lambda out, lanes: _read(out, lanes, FLOATS))


@overload(vectors.store, Pointer, VectorType)
def _store(*kinds: Any) -> Operation:
    return Operation(types.none, lambda out, row, vector: _write(out, row, vector.llvm))


@overload(vectors.filled, NUMBER)
def _filled(value: Any) -> Operation:
    return Operation(VECTOR, _as_vector)


@overload(vectors.total, VectorType)
def _total(kind: Any) -> Operation:
    def emit(out: Builder, vector: Operand) -> Any:
        left = vector.llvm
        while half := left.type.count // 2:
            left = out.builder.fadd(_lanes(out, left, range(half)), _lanes(out, left, range(half, 2 * half)))
        return out.builder.fpext(out.builder.extract_element(left, INT32(0)), ir.DoubleType())

    return Operation(types.float64, emit)


@overload(vectors.where_positive, VectorType, VectorType)
def _where_positive(*kinds: Any) -> Operation:
    def emit(out: Builder, test: Operand, vector: Operand) -> Any:
        return out.builder.select(out.builder.fcmp_ordered(">", test.llvm, FLOATS(None)), vector.llvm, FLOATS(None))

    return Operation(VECTOR, emit)


@overload(vectors.add_whole, Pointer, VectorType)
def _add_whole(*kinds: Any) -> Operation:
    def emit(out: Builder, sums: Operand, vector: Operand) -> None:
        _write(out, sums, out.builder.add(_read(out, sums, WHOLES), out.builder.fptosi(vector.llvm, WHOLES)))

    return Operation(types.none, emit)


@overload(vectors.pour, Pointer, Pointer)
def _pour(*kinds: Any) -> Operation:
    def emit(out: Builder, source: Operand, target: Operand) -> None:
        _write(out, target, out.builder.add(_read(out, target, WHOLES), _read(out, source, WHOLES)))
        _write(out, source, WHOLES(None))

    return Operation(types.none, emit)
