"""Teach numba our records and arrays.

Each is a bare pointer whose type knows the layout, so a field access is one load or store. Integers
load as 64 bits, which keeps arithmetic the same as Python's. With `NUMBA_BOUNDSCHECK` set, indexes
(negative ones too) and narrowing stores are checked.
"""

import operator
from types import FunctionType
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import typeof, types
from numba.core import cgutils, config, imputils
from numba.core.errors import TypingError
from numba.core.typing import templates
from numba.core.typing.context import BaseContext
from numba.extending import lower_builtin, models, register_model
from numba.np.numpy_support import from_dtype

from evenhand.simcore.records.record import FRACTION_HINT, Array, ArrayOf, Kind, Listing, Record, dtype_of
from evenhand.simcore.wording import unknown

CHECKED = bool(config.BOUNDSCHECK)
BYTE, WORD = ir.IntType(8), ir.IntType(64)
POINTER = BYTE.as_pointer()


class RecordType(types.Type):
    def __init__(self, kind: type[Record]) -> None:
        self.kind = kind
        super().__init__(kind.__name__)

    @property
    def key(self) -> object:
        return self.kind


class ListingType(RecordType, types.IterableType):
    @property
    def iterator_type(self) -> "CursorType":
        return CursorType(self.kind._fields["_items"].kind.element)  # type: ignore[union-attr]


class ArrayType(types.IterableType):
    def __init__(self, kind: ArrayOf, temporary: bool = False) -> None:
        self.kind, self.temporary = kind, temporary
        super().__init__(f"Array of {kind.length} {getattr(kind.element, '__name__', type_of(kind.element))}")

    @property
    def key(self) -> object:
        return self.kind, self.temporary

    @property
    def iterator_type(self) -> "CursorType":
        return CursorType(self.kind.element)


class CursorType(types.SimpleIteratorType):
    def __init__(self, element: Kind) -> None:
        self.element = element
        super().__init__(f"iterator of {type_of(element)}", type_of(element))

    @property
    def key(self) -> object:
        return self.element


class MethodType(types.Callable):
    """A method bound to a record or an array. Its value is that record's pointer."""

    def __init__(self, owner: Any, function: FunctionType) -> None:
        self.owner, self.function = owner, typeof(function)
        super().__init__(f"{owner}.{function.__name__}")

    @property
    def key(self) -> object:
        return self.owner, self.function

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        return self.function.get_call_type(context, (self.owner, *args), kws).as_method()

    def get_call_signatures(self) -> Any:
        return self.function.get_call_signatures()

    def get_impl_key(self, signature: Any) -> Any:
        return self.function.get_impl_key(signature)


for _pointer in (RecordType, ListingType, ArrayType, MethodType):
    register_model(_pointer)(models.OpaqueModel)


@register_model(CursorType)
class CursorModel(models.StructModel):
    def __init__(self, manager: Any, cursor: CursorType) -> None:
        members = [("start", types.voidptr), ("count", types.int64), ("index", types.CPointer(types.int64))]
        super().__init__(manager, cursor, members)


def type_of(kind: Kind) -> Any:
    """The type that reading a field of this kind gives."""
    if isinstance(kind, np.dtype):
        return types.int64 if kind.kind == "i" else from_dtype(kind)
    if isinstance(kind, ArrayOf):
        return ArrayType(kind)
    return ListingType(kind) if issubclass(kind, Listing) else RecordType(kind)


def offset_by(builder: Any, pointer: Any, offset: Any) -> Any:
    return builder.gep(pointer, [WORD(offset) if isinstance(offset, int) else offset], inbounds=True)


def fail_unless(context: Any, builder: Any, condition: Any) -> None:
    with cgutils.if_unlikely(builder, builder.not_(condition)):
        context.call_conv.return_user_exc(builder, IndexError)


def _tag(builder: Any, access: Any, kind: Kind, name: str) -> None:
    """Tell LLVM that fields with different names or widths never overlap, so they can stay in registers."""
    add = builder.module.add_metadata
    node = add([f"{name}:{kind}", add(["records"]), WORD(0)])
    access.set_metadata("tbaa", add([node, node, WORD(0)]))


def _load(context: Any, builder: Any, kind: Kind, pointer: Any, name: str = "") -> Any:
    if not isinstance(kind, np.dtype):
        return pointer
    stored = from_dtype(kind)
    value = builder.load(builder.bitcast(pointer, context.get_data_type(stored).as_pointer()))
    _tag(builder, value, kind, name)
    value = context.data_model_manager[stored].from_data(builder, value)
    return context.cast(builder, value, stored, type_of(kind))


def _store(context: Any, builder: Any, kind: Kind, pointer: Any, given: Any, value: Any, name: str = "") -> None:
    if not isinstance(kind, np.dtype):
        if getattr(given, "kind", None) != kind:
            raise TypingError(f"can't store {given} in {name or 'an array'}, which holds {type_of(kind)}")
        cgutils.raw_memmove(builder, pointer, value, WORD(dtype_of(kind).itemsize), 1)
        return
    _refuse_misfit(kind, given, name or "an array")
    stored = from_dtype(kind)
    wide = context.cast(builder, value, given, type_of(kind))
    value = context.cast(builder, wide, type_of(kind), stored)
    if CHECKED and kind.kind == "i":
        fail_unless(context, builder, builder.icmp_signed("==", builder.sext(value, WORD), wide))
    value = context.data_model_manager[stored].as_data(builder, value)
    _tag(builder, builder.store(value, builder.bitcast(pointer, value.type.as_pointer())), kind, name)


def _refuse_misfit(kind: np.dtype[Any], given: Any, name: str) -> None:
    is_fraction = given in types.real_domain
    if not isinstance(given, types.Integer | types.Boolean) and not (kind.kind == "f" and is_fraction):
        hint = FRACTION_HINT if is_fraction else ""
        raise TypingError(f"can't store {given} in {name}, which holds {kind.name}{hint}")


def _resolve_setattr(context: Any, record: Any, name: str, given: Any) -> Any:
    """Left alone, numba would cut a fraction down to fit the field."""
    if isinstance(record, RecordType) and isinstance(kind := _field(record, name).kind, np.dtype):
        _refuse_misfit(kind, given, name)
    return _stock_setattr(context, record, name, given)


_stock_setattr, BaseContext.resolve_setattr = BaseContext.resolve_setattr, _resolve_setattr


def _field(record: RecordType, name: str) -> Any:
    if name not in record.kind._fields:
        if isinstance(getattr(record.kind, name, None), int | float):
            raise TypingError(f"{record}.{name} needs a type to be a field, as in `{name}: int`")
        raise TypingError(unknown(f"field of {record}", name, record.kind._fields))
    return record.kind._fields[name]


@templates.infer_getattr
class Fields(templates.AttributeTemplate):
    key = RecordType

    def generic_resolve(self, record: RecordType, name: str) -> Any:
        member = getattr(record.kind, name, None)
        return MethodType(record, member) if isinstance(member, FunctionType) else type_of(_field(record, name).kind)


@templates.infer_getattr
class ArrayMethods(templates.AttributeTemplate):
    key = ArrayType

    def resolve_fill(self, array: ArrayType) -> MethodType:
        return MethodType(array, cast(FunctionType, Array.fill))


@imputils.lower_getattr(ArrayType, "fill")
def _get_fill(context: Any, builder: Any, array: ArrayType, pointer: Any) -> Any:
    return pointer


@imputils.lower_getattr_generic(RecordType)
def _get_field(context: Any, builder: Any, record: RecordType, pointer: Any, name: str) -> Any:
    if name not in record.kind._fields:  # a method
        return pointer
    field = _field(record, name)
    return _load(context, builder, field.kind, offset_by(builder, pointer, field.offset), name)


@imputils.lower_setattr_generic(RecordType)
def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    record, given = signature.args
    field = _field(record, name)
    _store(context, builder, field.kind, offset_by(builder, args[0], field.offset), given, args[1], name)


def _is_index(index: Any) -> bool:
    return isinstance(index, types.Integer | types.Boolean)


@templates.infer_global(operator.getitem)
class GetItem(templates.AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        if isinstance(args[0], ArrayType) and _is_index(args[1]):
            return type_of(args[0].kind.element)(args[0], types.int64)
        return None


@templates.infer_global(operator.setitem)
class SetItem(templates.AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        if isinstance(args[0], ArrayType) and _is_index(args[1]):
            return types.none(args[0], types.int64, types.unliteral(args[2]))
        return None


@templates.infer_global(len)
class Length(templates.AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        return types.int64(*args) if isinstance(args[0], ArrayType) else None


def _element(context: Any, builder: Any, array: ArrayOf, pointer: Any, index: Any) -> Any:
    if CHECKED:
        fail_unless(context, builder, builder.icmp_unsigned("<", index, WORD(array.length)))
    return offset_by(builder, pointer, builder.mul(index, WORD(dtype_of(array.element).itemsize), flags=["nsw"]))


@lower_builtin(operator.getitem, ArrayType, types.int64)
def _get_item(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array = signature.args[0].kind
    return _load(context, builder, array.element, _element(context, builder, array, *args))


@lower_builtin(operator.setitem, ArrayType, types.int64, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, args: Any) -> None:
    array = signature.args[0].kind
    _store(context, builder, array.element, _element(context, builder, array, *args[:2]), signature.args[2], args[2])


@lower_builtin(len, ArrayType)
def _length(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    return WORD(signature.args[0].kind.length)


@lower_builtin("getiter", ArrayType)
@lower_builtin("getiter", ListingType)
def _start(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    (sequence,), (pointer,) = signature.args, args
    cursor = context.make_helper(builder, signature.return_type)
    if isinstance(sequence, ArrayType):
        cursor.start, cursor.count = pointer, WORD(sequence.kind.length)
    else:
        cursor.start, cursor.count = (
            _get_field(context, builder, sequence, pointer, name) for name in ("_items", "_count")
        )
    cursor.index = cgutils.alloca_once_value(builder, WORD(0))
    return cursor._getvalue()


@lower_builtin("iternext", CursorType)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    element = signature.args[0].element
    cursor = context.make_helper(builder, signature.args[0], args[0])
    index = builder.load(cursor.index)
    more = builder.icmp_signed("<", index, cursor.count)
    result.set_valid(more)
    with builder.if_then(more):
        pointer = offset_by(builder, cursor.start, builder.mul(index, WORD(dtype_of(element).itemsize)))
        result.yield_(_load(context, builder, element, pointer))
        builder.store(builder.add(index, WORD(1), flags=["nsw"]), cursor.index)
