"""Calling a Python function, which is compiled for the types that it is given."""

import contextlib
import inspect
import itertools
from collections.abc import Iterator, Mapping, Sequence
from types import FunctionType
from typing import Any

from numba import types
from numba.core import (
    cgutils,
    imputils,
)

from evenhand.simcore.native.compiler.functions import compile_function
from evenhand.simcore.native.compiler.operations import (
    ADDRESS,
    CHECKED,
    STATUS,
    WORD,
    Builder,
    Operand,
    Operation,
    unchanged,
)
from evenhand.simcore.native.compiler.problems import Refusal
from evenhand.simcore.native.compiler.scratch import can_keep_temporary, holds_temporary
from evenhand.simcore.native.compiler.syntax.preparing import source_of
from evenhand.simcore.native.compiler.tables import constant_of
from evenhand.simcore.native.faults import Cause
from evenhand.simcore.native.routine import CALLS, DEPTH, STACK_BYTES, STACK_START, Needs
from evenhand.simcore.source.limits import limit


def call_of(function: Any, kinds: Sequence[Any], keywords: Mapping[str, Any] = {}) -> Operation:
    """Return the operation that calls a Python function.

    Its operands are the arguments in order, then the keywords'.
    """
    signature = inspect.signature(function, follow_wrapped=False)
    given = [types.unliteral(kind) for kind in (*kinds, *keywords.values())]
    try:
        bound = signature.bind(*range(len(kinds)), **dict(zip(keywords, itertools.count(len(kinds)))))
    except TypeError as error:
        raise Refusal(f"{function.__name__}(): {error}") from None
    slots: list[Operation] = []  # for each parameter, from all the operands
    for parameter in sorted(signature.parameters.values(), key=lambda one: one.kind is one.VAR_POSITIONAL):
        if parameter.kind is parameter.VAR_POSITIONAL:
            slots.append(_gathered(given, bound.arguments.get(parameter.name, ())))
        elif parameter.name in bound.arguments:
            slots.append(unchanged(given[bound.arguments[parameter.name]], bound.arguments[parameter.name]))
        else:
            slots.append(constant_of(parameter.default))
    arguments = tuple(types.unliteral(slot.result) for slot in slots)
    callee = compile_function(function, arguments)
    result = callee.result
    is_recursive = not callee.is_done

    def emit(out: Builder, *values: Operand) -> Any:
        plain = [out.cast(value, kind) for value, kind in zip(values, given)]
        passed = [out.cast(out.do(slot, *plain), kind).llvm for slot, kind in zip(slots, arguments)]
        out.target.calls[callee.symbol] += 1
        out.overwrites.callees.add(callee.overwrites)
        prototype = out.context.call_conv.get_function_type(result, arguments)
        declared = cgutils.get_or_insert_function(out.builder.module, prototype, callee.symbol)
        with _deeper(out, source_of(function).written) if is_recursive and CHECKED else contextlib.nullcontext():
            return call_through(out, declared, result, arguments, passed)

    allocates = callee.allocates or (
        is_recursive and (holds_temporary(result) or any(map(can_keep_temporary, arguments)))
    )
    return Operation(result, emit, allocates=allocates, is_new=callee.makes_list)


def _gathered(given: Sequence[Any], numbers: Sequence[int]) -> Operation:
    kind = types.BaseTuple.from_types([given[number] for number in numbers])
    return Operation(kind, lambda out, *values: out.packed(kind, [values[number] for number in numbers]))


def call_through(
    out: Builder, callee: Any, result: Any, kinds: Sequence[Any], values: Sequence[Any], flag: int = 0
) -> Any:
    context = out.context
    builder = out.builder
    convention = out.context.call_conv
    if isinstance(result, types.Optional):  # None is a status of its own
        status, found = convention.call_function(builder, callee, result, kinds, values)
        with cgutils.if_unlikely(builder, status.is_error):
            out.leave(builder.or_(status.code, STATUS(flag)))
        return imputils.fix_returning_optional(context, builder, result(*kinds), status, found)
    place = cgutils.alloca_once(builder, convention.get_return_type(result).pointee)
    arguments = context.get_arg_packer(kinds).as_arguments(builder, values)
    code = builder.call(callee, [place, convention._get_excinfo_argument(builder.function), *arguments])
    with cgutils.if_unlikely(builder, builder.icmp_signed("!=", code, STATUS(0))):
        out.leave(builder.or_(code, STATUS(flag)) if flag else code)
    return context.get_returned_value(builder, result, builder.load(place))


@contextlib.contextmanager
def _deeper(out: Builder, function: FunctionType) -> Iterator[None]:
    """Count the depth, the stack and the calls around a recursive call.

    Every cycle of calls has one that was compiled on a guess.
    """
    out.target.needs |= Needs.STACK
    builder = out.builder
    depth, calls, start = map(out.shared, (DEPTH, CALLS, STACK_START))
    here = builder.ptrtoint(out.intrinsic("llvm.stacksave", ADDRESS), WORD)
    before = builder.load(depth)
    with builder.if_then(builder.icmp_signed("==", before, WORD(0))):
        builder.store(here, start)
        builder.store(WORD(0), calls)
    builder.store(builder.add(before, WORD(1)), depth)
    builder.store(builder.add(builder.load(calls), WORD(1)), calls)
    is_full = builder.icmp_signed(">", builder.sub(builder.load(start), here), WORD(STACK_BYTES * 9 // 10))
    is_deep = builder.icmp_signed(">=", before, WORD(limit("MAX_CALL_DEPTH", function)))
    out.fail_if(builder.or_(is_deep, is_full), Cause.TOO_DEEP)
    out.fail_if(builder.icmp_signed(">", builder.load(calls), WORD(limit("MAX_LOOP_TURNS", function))), Cause.ENDLESS)
    yield
    builder.store(before, depth)
