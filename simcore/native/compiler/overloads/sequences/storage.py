"""A list, a set or a dict in memory: its length, then room for as many items as any may have."""

import functools
from typing import Any

from numba import types
from numba.core import cgutils, imputils
from numba.core.errors import NumbaNotImplementedError

from evenhand.simcore.native.compiler.compiled import reached
from evenhand.simcore.native.compiler.families import as_item
from evenhand.simcore.native.compiler.number_types import options_of
from evenhand.simcore.native.compiler.operations import (
    ANY,
    WHOLE,
    WORD,
    Builder,
    Operand,
    Operation,
    overload,
    unified,
)
from evenhand.simcore.native.compiler.prelude import lists
from evenhand.simcore.native.compiler.problems import Refusal
from evenhand.simcore.native.compiler.scratch import allocate
from evenhand.simcore.native.compiler.syntax import forms
from evenhand.simcore.native.compiler.types import Local, LocalList, parts_of_type, words_for
from evenhand.simcore.native.faults import Cause
from evenhand.simcore.native.routine import HAS_LISTED_BOOL
from evenhand.simcore.source.limits import limit

HEADER = 8  # bytes before a list's items, which hold its length


@functools.cache
def capacity() -> int:
    return limit("MAX_LIST_LENGTH", *reached)


def length_at(out: Builder, value: Operand) -> Any:
    return out.builder.bitcast(value.llvm, WORD.as_pointer())


def _slot(out: Builder, value: Operand, index: Any) -> Any:
    items = out.builder.bitcast(out.at(value.llvm, HEADER), out.context.get_data_type(value.type.item).as_pointer())
    return out.builder.gep(items, [index], inbounds=True)


@overload("slot", Local, WHOLE)
def _address_of_item(kind: Local, index: Any) -> Operation:
    return Operation(types.CPointer(kind.held), lambda out, value, place: _slot(out, as_list(value), place.llvm))


def as_list(value: Operand) -> Operand:
    """View the items of a list, a set or a dict as a plain list, in the same memory."""
    return Operand(LocalList(value.type.held, False), value.llvm)


def new(kind: Local) -> Operation:
    return Operation(kind, lambda out, *values: _new(out, kind), allocates=True, is_new=True)


def _new(out: Builder, kind: Local) -> Operand:
    size = 0 if kind.held is types.undefined else out.context.get_abi_sizeof(out.context.get_data_type(kind.held))
    made = Operand(kind, allocate(out, HEADER + size * capacity()))
    out.builder.store(WORD(0), length_at(out, made))
    return made


@overload([forms.new_list, forms.new_set, list, set])
def _empty(function: Any) -> Operation:
    return new(LocalList(types.undefined, function in (forms.new_set, set)))


@overload("widen", Local, Local)
def _widen(source: Local, target: Local) -> Operation:
    """Return the operation that copies a new list into the type that it turns out to need."""

    def emit(out: Builder, value: Operand, _: Operand) -> Operand:
        made = _new(out, target)
        length = out.builder.load(length_at(out, value))
        if source.held is not types.undefined:
            out.builder.store(length, length_at(out, made))
            with cgutils.for_range(out.builder, length) as loop:
                index = Operand(types.int64, loop.index)
                out.apply(lists.put, as_list(made), index, out.apply(lists.at, as_list(value), index))
        return made

    return Operation(target, emit)


@imputils.lower_cast(Local, Local)
def _as_another_list(context: Any, builder: Any, source: Any, target: Any, value: Any) -> Any:
    raise NumbaNotImplementedError("Cannot cast Local")  # a copy would part it from the other names that it has


@overload(len, Local)
def _length(kind: Local) -> Operation:
    def emit(out: Builder, value: Operand) -> Any:
        length = out.builder.load(length_at(out, value))
        # With its range known, arithmetic on it needs no checks.
        length.set_metadata("range", out.builder.module.add_metadata([WORD(0), WORD(capacity() + 1)]))
        return length

    return Operation(types.int64, emit)


@overload(lists.expect_room, LocalList, WHOLE)
def _expect_room(kind: LocalList, length: Any) -> Operation:
    def emit(out: Builder, value: Operand, length: Operand) -> None:
        out.fail_if(out.builder.icmp_signed(">", length.llvm, WORD(capacity())), Cause.TOO_LONG)

    return Operation(types.none, emit)


@overload(forms.has_room, LocalList)
def _has_room(kind: LocalList) -> Operation:
    return Operation(
        types.boolean, lambda out, value: out.builder.icmp_signed("<", out.apply(len, value).llvm, WORD(capacity()))
    )


@overload(forms.take_back, LocalList, WHOLE)
def _take_back(kind: LocalList, is_unwanted: Any) -> Operation:
    def emit(out: Builder, value: Operand, count: Operand) -> None:
        out.builder.store(out.builder.sub(out.apply(len, value).llvm, out.whole(count)), length_at(out, value))

    return Operation(types.none, emit)


@overload(lists.resize, LocalList, WHOLE)
def _resize(kind: LocalList, length: Any) -> Operation:
    def emit(out: Builder, value: Operand, length: Operand) -> None:
        out.apply(lists.expect_room, value, length)
        out.builder.store(length.llvm, length_at(out, value))

    return Operation(types.none, emit)


@overload(lists.at, LocalList, WHOLE)
def _at(kind: LocalList, index: Any) -> Operation:
    return Operation(
        kind.item,
        lambda out, value, place: out.context.unpack_value(out.builder, kind.item, _slot(out, value, out.whole(place))),
    )


@overload(lists.put, LocalList, WHOLE, ANY)
def _put(kind: LocalList, index: Any, item: Any) -> Operation | None:
    if unified([kind.item, as_item(item)]) != kind.item:
        if isinstance(item, types.Optional):
            return None
        raise Refusal(
            f"{words_for(kind)} was made elsewhere, so it can't also hold {words_for(item)}: start it with one"
        )

    has_bool = any(types.boolean in options_of(part) for part in parts_of_type(item))

    def emit(out: Builder, value: Operand, place: Operand, given: Operand) -> None:
        if has_bool and out.checks:
            out.builder.store(WORD(1), out.shared(HAS_LISTED_BOOL))
        out.context.pack_value(
            out.builder, kind.item, out.cast(given, kind.item).llvm, _slot(out, value, out.whole(place))
        )

    return Operation(types.none, emit)
