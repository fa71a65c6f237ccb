"""Numbers as Python has them: the same answer, or a stop where Python stops or 64 bits can't hold it."""

import functools
import math
import operator
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.errors import NumbaError

from evenhand.simcore.native.compiler.calling import call_of
from evenhand.simcore.native.compiler.families import ever_listed
from evenhand.simcore.native.compiler.kinds import words_for
from evenhand.simcore.native.compiler.operations import (
    ANY,
    BIT,
    NUMBER,
    WHOLE,
    WORD,
    Operand,
    Operation,
    Writer,
    constant_operation,
    meaning,
    method,
    numbas_operation,
    operation,
    unchanged,
)
from evenhand.simcore.native.compiler.prelude import iterables, numbers
from evenhand.simcore.native.compiler.problems import Refusal
from evenhand.simcore.native.compiler.syntax import forms
from evenhand.simcore.native.faults import Cause
from evenhand.simcore.records.record import FRACTION_HINT
from evenhand.simcore.wording import listing

FLOAT = ir.DoubleType()
LEAST = WORD(-(2**63))
_NAMES = ["add", "sub", "mul", "floordiv", "mod", "pow", "lshift", "rshift", "and_", "or_", "xor"]
_PLAIN = {getattr(operator, name): name for name in _NAMES}
_PLAIN |= {getattr(operator, f"i{name.rstrip('_')}"): name for name in _NAMES}
_COMPARISONS = {
    operator.lt: "<",
    operator.le: "<=",
    operator.eq: "==",
    operator.ne: "!=",
    operator.ge: ">=",
    operator.gt: ">",
}
_OF_FLOATS = {function: f"f{name}" for function, name in _PLAIN.items() if name in ("add", "sub", "mul")}
_OF_FLOATS |= {operator.truediv: "fdiv", operator.itruediv: "fdiv"}
_LOW_BITS_ONLY = ("add", "sub", "mul", "lshift", "and_", "or_", "xor")
_MATH = [function for name, function in vars(math).items() if callable(function) and not name.startswith(("_", "is"))]


def _is_unsigned(kind: Any) -> bool:
    return bool(types.unliteral(kind) == types.uint64)


def _either(out: Writer, *bits: Any) -> Any:
    known = [bit for bit in bits if bit is not None]
    return functools.reduce(out.builder.or_, known) if known and out.checks else None


@meaning(list(_PLAIN), WHOLE, WHOLE)
def _of_whole_numbers(function: Any, left: Any, right: Any) -> Operation | None:
    name = _PLAIN[function]
    is_low_mask = (
        name == "mod"
        and isinstance(right, types.IntegerLiteral)
        and right.literal_value.bit_count() == 1
        and right.literal_value > 0
    )
    takes_wrapped = name in _LOW_BITS_ONLY or is_low_mask
    unsigned = [kind for kind in (left, right) if _is_unsigned(kind)]
    if unsigned and not (takes_wrapped and all(isinstance(kind, types.Literal) for kind in unsigned)):
        return None  # NumPy's own unsigned numbers wrap round in Python too
    if name in ("and_", "or_", "xor") and all(isinstance(kind, types.Boolean) for kind in (left, right)):
        return Operation(types.boolean, lambda out, a, b: getattr(out.builder, name)(a.llvm, b.llvm))
    if name == "pow":
        is_fraction = isinstance(right, types.IntegerLiteral) and right.literal_value < 0
        return (
            _of_floats(function, types.float64, right) if is_fraction else call_of(numbers.whole_power, [left, right])
        )

    def emit(out: Writer, *values: Operand) -> Operand:
        a, b = (
            Operand(types.int64, out.whole(one), BIT(1) if _is_unsigned(one.type) else one.has_wrapped)
            for one in values
        )
        if is_low_mask:
            return Operand(types.int64, out.builder.and_(a.llvm, WORD(right.literal_value - 1)))
        return Operand(types.int64, *_ARITHMETIC[name](out, name, a, b))

    return Operation(types.int64, emit, takes_wrapped=takes_wrapped)


def _ring(out: Writer, name: str, a: Operand, b: Operand) -> tuple[Any, Any]:
    if not out.checks:
        return getattr(out.builder, name)(a.llvm, b.llvm, flags=[] if out.is_users else ["nsw"]), None
    pair = getattr(out.builder, f"s{name}_with_overflow")(a.llvm, b.llvm)
    return out.builder.extract_value(pair, 0), _either(
        out, out.builder.extract_value(pair, 1), a.has_wrapped, b.has_wrapped
    )


def _bitwise(out: Writer, name: str, a: Operand, b: Operand) -> tuple[Any, Any]:
    builder, has_wrapped = out.builder, _either(out, a.has_wrapped, b.has_wrapped)
    if name == "and_" and has_wrapped is not None:  # a mask that fits, and is not negative, drops the lost bits
        for mask in (a, b):
            is_no_mask = _either(out, builder.icmp_signed("<", mask.llvm, WORD(0)), mask.has_wrapped)
            has_wrapped = builder.and_(has_wrapped, is_no_mask)
    return getattr(builder, name)(a.llvm, b.llvm), has_wrapped


def _shift(out: Writer, name: str, a: Operand, b: Operand) -> tuple[Any, Any]:
    builder, count = out.builder, out.settled(b).llvm
    if not (out.checks or out.is_users):  # our own code keeps its counts in range
        return (builder.shl if name == "lshift" else builder.ashr)(a.llvm, count), None
    is_far, near_block = builder.icmp_unsigned(">", count, WORD(63)), builder.block
    near = builder.shl(a.llvm, count) if name == "lshift" else builder.ashr(a.llvm, count)
    lost_near = builder.icmp_signed("!=", builder.ashr(near, count), a.llvm)
    with cgutils.if_unlikely(builder, is_far):  # a branch, as clamping the count would slow every shift
        if out.checks:
            out.check(builder.icmp_signed(">=", count, WORD(0)))
        far = WORD(0) if name == "lshift" else builder.ashr(a.llvm, WORD(63))
        lost_far, far_block = builder.icmp_signed("!=", a.llvm, WORD(0)), builder.block
    shifted, has_lost = builder.phi(WORD), builder.phi(BIT)
    for block, value, lost in [(near_block, near, lost_near), (far_block, far, lost_far)]:
        shifted.add_incoming(value, block)
        has_lost.add_incoming(lost, block)
    return shifted, _either(out, has_lost, a.has_wrapped) if name == "lshift" else None


def _division(out: Writer, name: str, a: Operand, b: Operand) -> tuple[Any, Any]:
    """Rounded down, where the processor rounds towards zero."""
    builder, top, bottom = out.builder, a.llvm, b.llvm
    out.fail_if(builder.icmp_signed("==", bottom, WORD(0)))
    is_too_big = builder.and_(builder.icmp_signed("==", top, LEAST), builder.icmp_signed("==", bottom, WORD(-1)))
    bottom = builder.select(is_too_big, WORD(1), bottom)
    rest = builder.srem(top, bottom)
    is_up = builder.and_(
        builder.icmp_signed("!=", rest, WORD(0)), builder.icmp_signed("<", builder.xor(rest, bottom), WORD(0))
    )
    if name == "mod":
        return builder.select(is_up, builder.add(rest, bottom), rest), None
    return builder.sub(builder.sdiv(top, bottom), builder.zext(is_up, WORD)), _either(out, is_too_big)


_ARITHMETIC = {
    **dict.fromkeys(["add", "sub", "mul"], _ring),
    **dict.fromkeys(["and_", "or_", "xor"], _bitwise),
    **dict.fromkeys(["lshift", "rshift"], _shift),
    **dict.fromkeys(["floordiv", "mod"], _division),
}


@meaning(list(_COMPARISONS), NUMBER, NUMBER)
def _compare(function: Any, *kinds: Any) -> Operation | None:
    """This and the next two do as numba would, which takes longer to work out how."""
    sign = _COMPARISONS[function]
    if not _are_usual(kinds):
        return None
    if types.float64 not in kinds:
        return Operation(types.boolean, lambda out, a, b: out.builder.icmp_signed(sign, out.whole(a), out.whole(b)))
    test = "fcmp_unordered" if function is operator.ne else "fcmp_ordered"
    return Operation(types.boolean, lambda out, *values: getattr(out.builder, test)(sign, *_floats(out, values)))


@meaning(list(_OF_FLOATS), NUMBER, NUMBER)
def _with_a_float(function: Any, *kinds: Any) -> Operation | None:
    name = _OF_FLOATS[function]
    if not _are_usual(kinds) or (types.float64 not in kinds and name != "fdiv"):
        return None

    def emit(out: Writer, *values: Operand) -> Any:
        left, right = _floats(out, values)
        if name == "fdiv":
            out.fail_if(out.builder.fcmp_ordered("==", right, FLOAT(0)))
        return getattr(out.builder, name)(left, right)

    return Operation(types.float64, emit)


@meaning(bool, WHOLE)
def _truth(kind: Any) -> Operation:
    return Operation(types.boolean, lambda out, value: out.cast(value, types.boolean))


def _are_usual(kinds: Sequence[Any]) -> bool:
    return all(types.unliteral(kind) in (types.int64, types.float64, types.boolean) for kind in kinds)


def _floats(out: Writer, values: Sequence[Operand]) -> list[Any]:
    return [out.cast(value, types.float64).llvm for value in values]


@meaning([operator.neg, operator.pos, forms.inverted], WHOLE)
def _of_one_whole_number(function: Any, kind: Any) -> Operation | None:
    if _is_unsigned(kind):
        return operation(operator.invert, kind) if function is forms.inverted else None
    other, name = {operator.neg: (0, operator.sub), operator.pos: (0, operator.add)}.get(function, (-1, operator.xor))
    found = operation(name, types.int64, kind)
    return replace(found, emit=lambda out, value: found.emit(out, Operand(types.int64, WORD(other)), value))


@meaning(forms.inverted, ANY)
def _inverted(kind: Any) -> Operation | None:
    if isinstance(kind, types.Optional):
        return None
    raise Refusal(f"`~` doesn't work on {words_for(kind)}")


@meaning(forms.low_bits, WHOLE)
def _low_bits(kind: Any) -> Operation:
    def emit(out: Writer, count: Operand) -> Operand:
        bit, _ = _shift(out, "lshift", Operand(types.int64, WORD(1)), out.cast(count, types.int64))
        is_too_big = out.builder.icmp_signed(">", out.whole(count), WORD(63))
        return Operand(types.int64, out.builder.sub(bit, WORD(1)), _either(out, is_too_big))

    return Operation(types.int64, emit)


@meaning([operator.pow, operator.ipow, math.pow], NUMBER, NUMBER)
def _of_floats(function: Any, left: Any, right: Any) -> Operation | None:
    if function is not math.pow and types.float64 not in (left, right):
        return None

    def emit(out: Writer, *values: Operand) -> Any:
        floats = _floats(out, values)
        return _in_domain(out, out.intrinsic("llvm.pow.f64", FLOAT, *floats), floats)

    return Operation(types.float64, emit)


def _in_domain(out: Writer, result: Any, floats: Sequence[Any]) -> Any:
    """Python raises where C would make a NaN from numbers, or an infinity from finite ones."""
    builder = out.builder

    def is_finite(value: Any) -> Any:
        return builder.fcmp_ordered("<", out.intrinsic("llvm.fabs.f64", FLOAT, value), FLOAT(math.inf))

    if out.checks:
        with cgutils.if_unlikely(builder, builder.not_(is_finite(result))):
            is_nan = builder.fcmp_unordered("uno", result, result)
            reasons = [
                builder.select(is_nan, builder.fcmp_unordered("uno", one, one), builder.not_(is_finite(one)))
                for one in floats
            ]
            out.check(functools.reduce(builder.or_, reasons))
    return result


@meaning([int, round, math.floor, math.ceil, math.trunc, operator.index], NUMBER)
def _to_whole(function: Any, kind: Any) -> Operation | None:
    if isinstance(kind, WHOLE):
        return None if _is_unsigned(kind) else Operation(types.int64, lambda out, value: out.whole(value))
    if function is operator.index:
        raise Refusal(f"a whole number is needed here, not a float{FRACTION_HINT}")
    rounding = {round: "rint", math.floor: "floor", math.ceil: "ceil"}.get(function)

    def emit(out: Writer, value: Operand) -> Any:
        builder, number = out.builder, out.cast(value, types.float64).llvm
        number = out.intrinsic(f"llvm.{rounding}.f64", FLOAT, number) if rounding else number
        if out.checks:
            size = out.intrinsic("llvm.fabs.f64", FLOAT, number)
            out.check(builder.fcmp_ordered("<", size, FLOAT(math.inf)))
            is_too_big = builder.and_(
                builder.fcmp_ordered(">=", size, FLOAT(2.0**63)), builder.fcmp_ordered("!=", number, FLOAT(-(2.0**63)))
            )
            out.fail_if(is_too_big, Cause.TOO_BIG)
        return builder.fptosi(number, WORD)

    return Operation(types.int64, emit)


@meaning(float, NUMBER)
def _to_float(kind: Any) -> Operation:
    return Operation(types.float64, lambda out, value: out.cast(value, types.float64))


@meaning(round, NUMBER, ...)
def _round(kind: Any, /, *rest: Any, **keywords: Any) -> Operation | None:
    if not (rest or keywords):
        return None
    return call_of(numbers.round_whole if isinstance(kind, WHOLE) else numbers.round_float, [kind, *rest], keywords)


@meaning(numbers.product_error, NUMBER, NUMBER, NUMBER)
def _product_error(*kinds: Any) -> Operation:
    return Operation(
        types.float64,
        lambda out, a, b, c: out.intrinsic("llvm.fma.f64", FLOAT, a.llvm, b.llvm, out.builder.fneg(c.llvm)),
    )


@meaning(numbers.stop, types.IntegerLiteral)
def _stop(cause: Any) -> Operation:
    return Operation(types.none, lambda out, value: out.fail_if(BIT(1), Cause(cause.literal_value)))


@meaning([abs, divmod, pow, math.gcd, math.log, math.isqrt, math.factorial, math.comb], NUMBER, ...)
def _in_python(function: Any, /, *kinds: Any) -> Operation | None:
    are_whole = all(isinstance(kind, WHOLE) and not _is_unsigned(kind) for kind in kinds)
    if function is pow and len(kinds) == 2:
        return operation(operator.pow, *kinds)
    if function is math.log:
        return call_of(numbers.log_to_base, kinds) if len(kinds) == 2 else None
    return call_of(numbers.OF_WHOLE_NUMBERS[function], kinds) if are_whole else None


@meaning(_MATH, NUMBER, ...)
def _of_math(function: Any, /, *kinds: Any) -> Operation | None:
    kinds = tuple(types.int64 if isinstance(kind, types.Boolean) else kind for kind in kinds)
    try:
        found = numbas_operation(function, *kinds)
    except (ValueError, NumbaError):
        raise Refusal(f"math.{function.__name__}() can't be compiled for {listing(map(words_for, kinds))}") from None

    def emit(out: Writer, *values: Operand) -> Any:
        floats = _floats(out, values)
        return _in_domain(out, found.emit(out, *values), floats)

    return replace(found, emit=emit) if found.result == types.float64 else found


@meaning([operator.is_, operator.is_not], WHOLE, WHOLE)
def _is(function: Any, left: Any, right: Any) -> Operation:
    if isinstance(left, types.Boolean) != isinstance(right, types.Boolean):
        if types.boolean in ever_listed:
            raise Refusal("compiled code keeps True as 1 in a list, so `is` can't tell: use ==")
        return constant_operation(types.boolean, function is operator.is_not)
    return operation(operator.eq if function is operator.is_ else operator.ne, left, right)


@meaning("getattr", WHOLE, ...)
def _member_of_whole_number(kind: Any, name: str) -> Operation | None:
    if name == "value":  # of an IntEnum's member
        return unchanged(kind)
    if name == "name":
        raise Refusal("a member's name can be used only inside tell(), print(), assert or raise")
    return method(getattr(numbers, name), types.unliteral(kind)) if name in ("bit_count", "bit_length") else None


@meaning(numbers.ones, WHOLE)
def _ones(kind: Any) -> Operation:
    return Operation(types.int64, lambda out, value: out.builder.ctpop(out.whole(value)))


@meaning(iterables.add_up, NUMBER, NUMBER, NUMBER)
def _add_up(total: Any, error: Any, value: Any) -> Operation:
    """From Python 3.12, `sum` makes up for the rounding of each float that it adds."""
    is_careful = sys.version_info >= (3, 12) and isinstance(value, types.Float)
    return call_of(iterables.add_carefully if is_careful else iterables.add_up, [total, error, value])
