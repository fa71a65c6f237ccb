"""The compiled forms of `records.vectors`. A vector is one of LLVM's, which stays in registers."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from evenhand.simcore.native.compiler.kinds import OurType, Pointer
from evenhand.simcore.native.compiler.operations import NUMBER, Operand, Operation, Writer, meaning
from evenhand.simcore.records import vectors
from evenhand.simcore.records.vectors import LANES

INT32 = ir.IntType(32)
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


def _read(out: Writer, row: Operand, kind: Any) -> Any:
    return out.builder.load(out.builder.bitcast(row.llvm, kind.as_pointer()), align=4)


def _write(out: Writer, row: Operand, value: Any) -> None:
    out.builder.store(value, out.builder.bitcast(row.llvm, value.type.as_pointer()), align=4)


def _lanes(out: Writer, vector: Any, numbers: Any) -> Any:
    return out.builder.shuffle_vector(vector, vector, ir.VectorType(INT32, len(numbers))(list(numbers)))


def _as_vector(out: Writer, value: Operand) -> Any:
    if value.type == VECTOR:
        return value.llvm
    number = out.cast(out.cast(value, types.float64), types.float32).llvm
    return _lanes(out, out.builder.insert_element(FLOATS(None), number, INT32(0)), [0] * LANES)


@meaning(list(_INSTRUCTIONS), VectorType, (VectorType, *NUMBER))
def _arithmetic(name: Any, vector: Any, other: Any) -> Operation:
    return Operation(VECTOR, lambda out, a, b: getattr(out.builder, _INSTRUCTIONS[name])(a.llvm, _as_vector(out, b)))


@meaning(vectors.load, Pointer)
def _load(row: Pointer) -> Operation:
    if row.kind is vectors.Sums:
        return Operation(VECTOR, lambda out, sums: out.builder.sitofp(_read(out, sums, WHOLES), FLOATS))
    return Operation(VECTOR, lambda out, lanes: _read(out, lanes, FLOATS))


@meaning(vectors.store, Pointer, VectorType)
def _store(*kinds: Any) -> Operation:
    return Operation(types.none, lambda out, row, vector: _write(out, row, vector.llvm))


@meaning(vectors.filled, NUMBER)
def _filled(value: Any) -> Operation:
    return Operation(VECTOR, _as_vector)


@meaning(vectors.total, VectorType)
def _total(kind: Any) -> Operation:
    def emit(out: Writer, vector: Operand) -> Any:
        left = vector.llvm
        while half := left.type.count // 2:
            left = out.builder.fadd(_lanes(out, left, range(half)), _lanes(out, left, range(half, 2 * half)))
        return out.builder.fpext(out.builder.extract_element(left, INT32(0)), ir.DoubleType())

    return Operation(types.float64, emit)


@meaning(vectors.where_positive, VectorType, VectorType)
def _where_positive(*kinds: Any) -> Operation:
    def emit(out: Writer, test: Operand, vector: Operand) -> Any:
        return out.builder.select(out.builder.fcmp_ordered(">", test.llvm, FLOATS(None)), vector.llvm, FLOATS(None))

    return Operation(VECTOR, emit)


@meaning(vectors.square_root, VectorType)
def _square_root(kind: Any) -> Operation:
    return Operation(VECTOR, lambda out, vector: out.intrinsic(f"llvm.sqrt.v{LANES}f32", FLOATS, vector.llvm))


@meaning(vectors.add_whole, Pointer, VectorType)
def _add_whole(*kinds: Any) -> Operation:
    def emit(out: Writer, sums: Operand, vector: Operand) -> None:
        _write(out, sums, out.builder.add(_read(out, sums, WHOLES), out.builder.fptosi(vector.llvm, WHOLES)))

    return Operation(types.none, emit)


@meaning(vectors.pour, Pointer, Pointer)
def _pour(*kinds: Any) -> Operation:
    def emit(out: Writer, source: Operand, target: Operand) -> None:
        _write(out, target, out.builder.add(_read(out, target, WHOLES), _read(out, source, WHOLES)))
        _write(out, source, WHOLES(None))

    return Operation(types.none, emit)
