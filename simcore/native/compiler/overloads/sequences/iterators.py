"""Iterators that are kept for later, or that several names share."""

import operator
from typing import Any

from numba import types
from numba.core import cgutils, imputils

from evenhand.simcore.native.compiler.boxes import SHARED_HEADER, Resumable, Resumed, Shared
from evenhand.simcore.native.compiler.operations import (
    ANY,
    BIT,
    WORD,
    Builder,
    Operand,
    Operation,
    constant_operation,
    operation,
    overload,
    unchanged,
)
from evenhand.simcore.native.compiler.prelude import iterables
from evenhand.simcore.native.compiler.problems import Refusal
from evenhand.simcore.native.compiler.scratch import allocate
from evenhand.simcore.native.compiler.syntax import forms
from evenhand.simcore.native.compiler.types import LocalList, LocalTuple, Looped
from evenhand.simcore.source.origins import origin_of


def _goes_on(generator: Any) -> bool:
    """Return whether it is our `map` or `filter`, which go on after an error. That ends any other generator."""
    ours = iterables.mapped.__name__, iterables.filtered.__name__
    return generator.__name__ in ours and not origin_of(generator).is_authored


@overload(iter, ANY)
def _iter(kind: Any) -> Operation:
    return operation(forms.iterator, kind)


@overload(forms.started, ANY)
def _started(kind: Any) -> Operation:
    """Return the operation that starts a loop now, if the loop depends on the size at its start.

    A loop over a list doesn't depend on the size that it had at first.
    """
    is_list = isinstance(kind, LocalTuple) or (isinstance(kind, LocalList) and not kind.is_set)
    is_sized = isinstance(kind, Looped | types.Optional) and not is_list
    return operation(forms.iterator, kind) if is_sized else unchanged(kind)


@overload([bool, operator.not_], types.IteratorType)
def _truth(function: Any, kind: Any) -> Operation:
    return constant_operation(types.boolean, function is bool)


@overload([len, reversed, operator.getitem], (types.IteratorType, Resumable), ...)
def _no_sequence(function: Any, /, *kinds: Any) -> Operation:
    raise Refusal("an iterator has no length and no indexes, and can't be reversed: make a list() of it")


def _parts(context: Any, builder: Any, kind: Shared, address: Any) -> tuple[Any, Any]:
    """Return pointers to whether it has ended, and to its data."""
    data = builder.gep(address, [WORD(SHARED_HEADER)], inbounds=True)
    data_type = context.get_data_type(kind.source_type)
    return builder.bitcast(address, BIT.as_pointer()), builder.bitcast(data, data_type.as_pointer())


@overload("share", ANY)
def _share(given: Any) -> Operation:
    start = unchanged(given) if isinstance(given, types.IteratorType) else operation(forms.iterator, given)
    kind = Shared(start.result)

    def emit(out: Builder, value: Operand) -> Any:
        context = out.context
        builder = out.builder
        address = allocate(out, SHARED_HEADER + context.get_abi_sizeof(context.get_data_type(start.result)))
        has_ended, data = _parts(context, builder, kind, address)
        builder.store(BIT(0), has_ended)
        context.pack_value(builder, start.result, out.do(start, value).llvm, data)
        return address

    return Operation(kind, emit, allocates=True)


def _pass_on(context: Any, builder: Any, kind: Any, iterator: Any, result: Any) -> None:
    step = imputils.call_iternext(context, builder, kind, iterator)
    result.set_valid(step.is_valid())
    with builder.if_then(step.is_valid()):
        result.yield_(step.yielded_value())


@imputils.lower_builtin("iternext", Shared)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next_of_shared(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    """Advance a shared iterator.

    Once it has ended it stays so, though its list grows. A generator also ends if it fails.
    """
    (kind,) = signature.args
    source = kind.source_type
    has_ended, data = _parts(context, builder, kind, args[0])
    result.set_exhausted()
    with builder.if_then(builder.not_(builder.load(has_ended))):
        if isinstance(source, types.Generator) and not _goes_on(source.gen_func):
            builder.store(BIT(1), has_ended)
        is_counting = isinstance(source, types.EnumerateType)  # on a copy, as numba counts a step that fails too
        place = cgutils.alloca_once_value(builder, builder.load(data)) if is_counting else data
        iterator = context.unpack_value(builder, source, place)
        _pass_on(context, builder, source, iterator, result)
        context.pack_value(builder, source, iterator, data)
        builder.store(builder.not_(result.is_valid()), has_ended)


@imputils.lower_cast(Shared, Resumable)
@imputils.lower_cast(types.RangeType, Resumable)
@imputils.lower_cast(types.BaseTuple, Resumable)
def _as_resumable(context: Any, builder: Any, source: Any, target: Resumable, value: Any) -> Any:
    made = context.make_helper(builder, target, context.get_constant_null(target))
    if isinstance(source, Shared):
        made.shared = value
    else:
        made.sequence = context.cast(builder, value, source, target.sequence)
    return made._getvalue()


@imputils.lower_builtin("getiter", Resumable)
def _resume(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    (kind,) = signature.args
    given, made = context.make_helper(builder, kind, args[0]), context.make_helper(builder, signature.return_type)
    made.shared = given.shared
    sequence = given.sequence
    if isinstance(kind.sequence, types.RangeType):  # one that isn't used has no step
        span = context.make_helper(builder, kind.sequence, sequence)
        span.step = builder.select(cgutils.is_null(builder, given.shared), span.step, span.step.type(1))
        sequence = span._getvalue()
    made.own = imputils.call_getiter(context, builder, kind.sequence, sequence)
    return made._getvalue()


@imputils.lower_builtin("iternext", Resumed)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next_of_resumed(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    (kind,) = signature.args
    place = context.make_helper(builder, kind, args[0])
    with builder.if_else(cgutils.is_null(builder, place.shared)) as (if_own, if_shared):
        with if_own:
            _pass_on(context, builder, kind.source_type.source_type, place.own, result)
        with if_shared:
            _pass_on(context, builder, kind.source_type, place.shared, result)
