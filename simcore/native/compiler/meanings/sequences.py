"""Lists and sets, loops, and the built-in functions that take any sequence."""

import functools
import math
import operator
from dataclasses import replace
from typing import Any

from numba import types
from numba.core import cgutils, imputils
from numba.core.errors import NumbaNotImplementedError

from evenhand.simcore.native.compiler import functions
from evenhand.simcore.native.compiler.families import as_item
from evenhand.simcore.native.compiler.functions import call_of
from evenhand.simcore.native.compiler.kinds import (
    Bound,
    Constants,
    Cursor,
    LocalList,
    Looped,
    OurType,
    type_of_one,
    words_for,
)
from evenhand.simcore.native.compiler.meanings import prelude
from evenhand.simcore.native.compiler.meanings.constants import COMPARISONS, FIXED, are_all, are_dicts, wrapped_index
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
    unified,
    writer_of,
)
from evenhand.simcore.native.compiler.problems import Refusal, mixed
from evenhand.simcore.native.compiler.scratch import allocate
from evenhand.simcore.native.compiler.syntax import forms
from evenhand.simcore.native.compiler.tables import constant_of, with_constants
from evenhand.simcore.native.faults import Cause
from evenhand.simcore.source.definitions import UNKNOWN
from evenhand.simcore.source.limits import limit
from evenhand.simcore.wording import unknown

LOOPED = (types.IterableType, types.BaseTuple)
HEADER = 8  # bytes before a list's items, which hold its length
_BUILT_IN = {
    sum: prelude.sum_,
    any: prelude.any_,
    all: prelude.all_,
    list: prelude.list_,
    set: prelude.set_,
    frozenset: prelude.set_,
    sorted: prelude.sorted_,
    math.prod: prelude.prod,
}
_OF_SETS = {
    operator.or_: prelude.union,
    operator.and_: prelude.intersection,
    operator.sub: prelude.difference,
    operator.xor: prelude.symmetric_difference,
}
_IN_PLACE = {
    operator.ior: operator.or_,
    operator.iand: operator.and_,
    operator.isub: operator.sub,
    operator.ixor: operator.xor,
}


def is_list(kind: Any) -> bool:
    return (isinstance(kind, LocalList) and not kind.is_set) or are_all(kind, list)


def is_set(kind: Any) -> bool:
    return (isinstance(kind, LocalList) and kind.is_set) or are_all(kind, set | frozenset)


# A list in memory


def _capacity() -> int:
    return limit("MAX_LIST_LENGTH", *functions.reached)


def _length_at(out: Writer, value: Operand) -> Any:
    return out.builder.bitcast(value.llvm, WORD.as_pointer())


def _slot(out: Writer, value: Operand, index: Any) -> Any:
    items = out.builder.bitcast(out.at(value.llvm, HEADER), out.context.get_data_type(value.type.item).as_pointer())
    return out.builder.gep(items, [index], inbounds=True)


def _new(out: Writer, kind: LocalList) -> Operand:
    size = 0 if kind.held is types.undefined else out.context.get_abi_sizeof(out.context.get_data_type(kind.held))
    made = Operand(kind, allocate(out, HEADER + size * _capacity()))
    out.builder.store(WORD(0), _length_at(out, made))
    return made


@meaning([forms.new_list, forms.new_set, list, set])
def _empty(function: Any) -> Operation:
    kind = LocalList(types.undefined, function in (forms.new_set, set))
    return Operation(kind, lambda out: _new(out, kind), allocates=True, is_new=True)


@meaning("widen", LocalList, LocalList)
def _widen(source: LocalList, target: LocalList) -> Operation:
    """A new list, as the type that it turns out to need."""

    def emit(out: Writer, value: Operand, _: Operand) -> Operand:
        made, length = _new(out, target), out.builder.load(_length_at(out, value))
        if source.held is not types.undefined:
            out.builder.store(length, _length_at(out, made))
            with cgutils.for_range(out.builder, length) as loop:
                index = Operand(types.int64, loop.index)
                out.apply(prelude.put, made, index, out.apply(prelude.at, value, index))
        return made

    return Operation(target, emit)


@imputils.lower_cast(LocalList, LocalList)
def _as_another_list(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    raise NumbaNotImplementedError("Cannot cast LocalList")  # a copy would part it from the other names that it has


@meaning(len, LocalList)
def _length(kind: LocalList) -> Operation:
    return Operation(types.int64, lambda out, value: out.builder.load(_length_at(out, value)))


@meaning(prelude.resize, LocalList, WHOLE)
def _resize(kind: LocalList, length: Any) -> Operation:
    def emit(out: Writer, value: Operand, length: Operand) -> None:
        out.fail_if(out.builder.icmp_signed(">", length.llvm, WORD(_capacity())), Cause.TOO_LONG)
        out.builder.store(length.llvm, _length_at(out, value))

    return Operation(types.none, emit)


@meaning(prelude.at, LocalList, WHOLE)
def _at(kind: LocalList, index: Any) -> Operation:
    return Operation(
        kind.item,
        lambda out, value, place: out.context.unpack_value(out.builder, kind.item, _slot(out, value, out.whole(place))),
    )


@meaning(prelude.put, LocalList, WHOLE, ANY)
def _put(kind: LocalList, index: Any, item: Any) -> Operation | None:
    if unified([kind.item, as_item(item)]) != kind.item:
        if isinstance(item, types.Optional):
            return None
        raise Refusal(
            f"{words_for(kind)} was made elsewhere, so it can't also hold {words_for(item)}: start it with one"
        )

    def emit(out: Writer, value: Operand, place: Operand, given: Operand) -> None:
        out.context.pack_value(
            out.builder, kind.item, out.cast(given, kind.item).llvm, _slot(out, value, out.whole(place))
        )

    return Operation(types.none, emit)


@meaning([operator.getitem, operator.setitem], LocalList, WHOLE, ...)
def _item(function: Any, kind: LocalList, /, *rest: Any) -> Operation | None:
    if kind.is_set:
        raise Refusal("a set has no indexes: use sorted() of it")
    raw = operation(prelude.at if function is operator.getitem else prelude.put, kind, *rest)

    def emit(out: Writer, value: Operand, index: Operand, *item: Operand) -> Any:
        place = wrapped_index(out, out.whole(index), out.builder.load(_length_at(out, value)))
        return raw.emit(out, value, Operand(types.int64, place), *item)

    return replace(raw, emit=emit)


@meaning(operator.delitem, LocalList, WHOLE)
def _delete(kind: LocalList, index: Any) -> Operation:
    return call_of(prelude.pop, [kind, index])


@meaning("getattr", (LocalList, types.BaseAnonymousTuple), ...)
def _method(kind: Any, name: str) -> Operation:
    methods = {} if is_set(kind) else {"index": prelude.index, "count": prelude.count}
    if isinstance(kind, LocalList):
        methods |= prelude.SET_METHODS if kind.is_set else prelude.LIST_METHODS
    if name not in methods:
        raise Refusal(unknown(f"method of {words_for(kind)}", name, methods))
    return method(methods[name], kind)


# Operators


@meaning([operator.add, operator.iadd], (LocalList, Constants), LOOPED)
def _join(function: Any, left: Any, right: Any) -> Operation | None:
    if function is operator.iadd and is_list(left):
        if isinstance(left, Constants):
            raise Refusal(FIXED)
        return call_of(prelude.extended, [left, right])
    return call_of(prelude.joined, [left, right]) if is_list(left) and is_list(right) else None


@meaning([operator.mul, operator.imul], (LocalList, Constants), WHOLE)
def _repeat(function: Any, values: Any, times: Any) -> Operation | None:
    if function is operator.imul and isinstance(values, Constants):
        raise Refusal(FIXED)
    return (
        call_of(prelude.repeated if function is operator.mul else prelude.multiplied, [values, times])
        if is_list(values)
        else None
    )


@meaning(operator.mul, WHOLE, (LocalList, Constants))
def _repeat_after(times: Any, values: Any) -> Operation | None:
    found = _repeat(operator.mul, values, times)
    return found and replace(found, emit=lambda out, count, value: found.emit(out, value, count))


@meaning([*_OF_SETS, *_IN_PLACE], Looped, Looped)
def _of_sets(function: Any, left: Any, right: Any) -> Operation | None:
    if not (is_set(left) and is_set(right)):
        return None
    if function in _OF_SETS:
        return call_of(_OF_SETS[function], [left, right])
    combine = _OF_SETS[_IN_PLACE[function]]
    return with_constants(call_of(prelude.become, [left, right, type_of_one(combine)]), {2: combine})


@meaning(COMPARISONS, Looped, Looped)
def _compare(test: Any, left: Any, right: Any) -> Operation | None:
    for are_alike, function in ((is_list, prelude.compare), (is_set, prelude.compare_sets)):
        if are_alike(left) and are_alike(right):
            return with_constants(call_of(function, [left, right, type_of_one(test)]), {2: test})
    return None


@meaning(COMPARISONS, types.BaseTuple, types.BaseTuple)
def _compare_tuples(test: Any, left: Any, right: Any) -> Operation:
    """The first items that differ decide, and otherwise the lengths."""
    is_order = test not in (operator.eq, operator.ne)
    steps = [(operation(operator.ne, *pair), is_order and operation(test, *pair)) for pair in zip(left, right)]

    def emit(out: Writer, one: Operand, other: Operand) -> Any:
        builder, end = out.builder, out.builder.append_basic_block()
        answer = cgutils.alloca_once_value(builder, BIT(test(len(left), len(right))))
        for (differ, decide), *pair in zip(steps, out.items(one), out.items(other)):
            with builder.if_then(out.do(differ, *pair).llvm):
                builder.store(out.do(decide, *pair).llvm if decide else BIT(test is operator.ne), answer)
                builder.branch(end)
        builder.branch(end)
        builder.position_at_end(end)
        return builder.load(answer)

    return Operation(types.boolean, emit)


@meaning([operator.eq, operator.ne], types.Optional, ANY)
@meaning([operator.eq, operator.ne], ANY, types.Optional)
def _compare_optional(test: Any, *kinds: Any) -> Operation:
    sure = [getattr(kind, "type", kind) for kind in kinds]
    inner = None if types.none in sure else operation(test, *sure)

    def emit(out: Writer, *values: Operand) -> Any:
        builder = out.builder
        are_none = [out.apply(operator.is_, value, out.do(constant_of(None))).llvm for value in values]
        answer = cgutils.alloca_once_value(builder, builder.xor(builder.and_(*are_none), BIT(test is operator.ne)))
        if inner:
            with builder.if_then(builder.not_(builder.or_(*are_none))):
                builder.store(out.do(inner, *map(out.cast, values, sure)).llvm, answer)
        return builder.load(answer)

    return Operation(types.boolean, emit)


@meaning(bool, types.Optional)
def _truth_of_optional(kind: Any) -> Operation:
    inner = operation(bool, kind.type)

    def emit(out: Writer, value: Operand) -> Any:
        parts, answer = (
            out.context.make_helper(out.builder, kind, value.llvm),
            cgutils.alloca_once_value(out.builder, BIT(0)),
        )
        with out.builder.if_then(cgutils.as_bool_bit(out.builder, parts.valid)):
            out.builder.store(out.do(inner, Operand(kind.type, parts.data)).llvm, answer)
        return out.builder.load(answer)

    return Operation(types.boolean, emit)


@meaning(bool, (LocalList, types.RangeType))
def _truth(kind: Any) -> Operation:
    return call_of(prelude.is_filled, [kind])


@meaning(bool, (Bound, types.NoneType, types.BaseTuple))
def _known_truth(kind: Any) -> Operation:
    return constant_operation(types.boolean, isinstance(kind, Bound) or (kind != types.none and len(kind) > 0))


@meaning(operator.not_, (OurType, types.Optional, types.NoneType, types.BaseTuple, types.RangeType))
def _not(kind: Any) -> Operation:
    truth = operation(bool, kind)
    return Operation(types.boolean, lambda out, value: out.builder.not_(out.do(truth, value).llvm))


@meaning([operator.is_, operator.is_not], LocalList, LocalList)
def _same_list(test: Any, left: Any, right: Any) -> Operation:
    return Operation(
        types.boolean,
        lambda out, a, b: out.builder.icmp_unsigned("==" if test is operator.is_ else "!=", a.llvm, b.llvm),
    )


@meaning(operator.contains, (Looped, types.BaseTuple, types.Generator), ANY)
def _contains(values: Any, wanted: Any) -> Operation:
    if isinstance(values, types.BaseTuple) and len(values) <= 16:  # its items may be of any types
        tests = [operation(operator.eq, kind, wanted) for kind in values]

        def emit(out: Writer, whole: Operand, one: Operand) -> Any:
            found = (out.do(test, item, one).llvm for test, item in zip(tests, out.items(whole)))
            return functools.reduce(out.builder.or_, found, BIT(0))

        return Operation(types.boolean, emit)
    return call_of(prelude.contains, [values, wanted])


@meaning(operator.getitem, Looped, types.SliceType)
def _slice(values: Any, part: Any) -> Operation | None:
    return None if are_dicts(values) or is_set(values) else call_of(prelude.sliced, [values, part])


@meaning(operator.getitem, types.BaseTuple, WHOLE)
def _item_of_tuple(kind: Any, index: Any) -> Operation:
    if isinstance(index, types.IntegerLiteral) and -len(kind) <= index.literal_value < len(kind):
        return Operation(kind[index.literal_value], lambda out, value, _: out.items(value)[index.literal_value])
    even = _uniform(kind)
    found = numbas_operation(operator.getitem, even, types.int64)
    return replace(found, emit=lambda out, value, place: found.emit(out, out.packed(even, out.items(value)), place))


def _uniform(kind: Any) -> Any:
    """A tuple whose items all have one type, as a loop or a computed index needs."""
    item = unified(list(kind)) if len(kind) else types.int64
    if item is None:
        raise Refusal(mixed("an item of this tuple", list(dict.fromkeys(map(words_for, kind)))))
    return types.UniTuple(item, len(kind))


# Loops


@meaning("getiter", types.BaseTuple)
def _loop_over_tuple(kind: Any) -> Operation:
    even = _uniform(kind)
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
        result.yield_(out.apply(prelude.at, sequence, Operand(types.int64, index)).llvm)
        builder.store(builder.add(index, WORD(-1 if kind.is_backward else 1), flags=["nsw"]), cursor.index)


@imputils.lower_cast(Cursor, Cursor)
def _same_place(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    return value


@meaning(reversed, (types.BaseTuple, types.RangeType))
def _reversed(kind: Any) -> Operation:
    if isinstance(kind, types.RangeType):
        return call_of(prelude.reversed_range, [kind])
    result = types.BaseTuple.from_types(list(kind)[::-1])
    return Operation(result, lambda out, value: out.packed(result, out.items(value)[::-1]))


@meaning([enumerate, zip], ...)
def _in_step(function: Any, /, *kinds: Any, **keywords: Any) -> Operation | None:
    """numba's own, once each tuple's items have one type."""
    if keywords.keys() - {"start"}:
        return None
    even = [_uniform(kind) if isinstance(kind, types.BaseTuple) else kind for kind in (*kinds, *keywords.values())]
    found = numbas_operation(function, *even)

    def emit(out: Writer, *values: Operand) -> Any:
        return found.emit(
            out, *(out.packed(kind, out.items(one)) if kind != one.type else one for one, kind in zip(values, even))
        )

    return replace(found, emit=emit)


# Built-in functions


@meaning(list(_BUILT_IN), LOOPED, ...)
def _built_in(function: Any, /, *kinds: Any, **keywords: Any) -> Operation:
    return call_of(_BUILT_IN[function], kinds, keywords)


@meaning(next, types.IteratorType, ...)
def _first(*kinds: Any) -> Operation:
    return call_of(prelude.next_, kinds)


@meaning([min, max], ANY, ...)
def _best(function: Any, /, *kinds: Any, **keywords: Any) -> Operation | None:
    beats = operator.lt if function is min else operator.gt
    if len(kinds) == 1:
        if not isinstance(kinds[0], LOOPED):
            return None
        return with_constants(call_of(prelude.best, [kinds[0], type_of_one(beats)], keywords), {1: beats})
    result = unified(kinds)
    if isinstance(result, NUMBER) and not keywords:

        def better(out: Writer, one: Operand, other: Operand) -> Operand:
            return Operand(result, out.builder.select(out.apply(beats, other, one).llvm, other.llvm, one.llvm))

        return Operation(
            result,
            lambda out, *values: functools.reduce(
                functools.partial(better, out), (out.cast(one, result) for one in values)
            ),
        )
    if any(isinstance(kind, types.Optional) for kind in kinds):
        return None
    even = _uniform(types.Tuple(kinds))
    found = _best(function, even, **keywords)
    return found and replace(
        found, emit=lambda out, *values: found.emit(out, out.packed(even, values[: len(kinds)]), *values[len(kinds) :])
    )


@meaning(prelude.or_fail, ANY, ANY)
def _or_fail(like: Any, default: Any) -> Operation:
    if default != type_of_one(UNKNOWN):
        return unchanged(default, 1)

    def emit(out: Writer, value: Operand, _: Operand) -> Any:
        out.fail_if(BIT(1))
        return value.llvm

    return Operation(like, emit)
