"""Fixed-size records, declared as annotated classes and laid out as NumPy structured types.

In plain Python a record is a view of its bytes that yields Python numbers, and refuses a negative
index or a store that doesn't fit. Compiled code works on the same bytes: see `native.compiler.overloads.records`.
"""

import functools
import inspect
import operator
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    Generic,
    TypeAlias,
    TypeVar,
    cast,
    get_args,
    get_origin,
    overload,
)

import numpy as np

from evenhand.simcore.records.fields import Declaration, holding, size
from evenhand.simcore.wording import unknown

T = TypeVar("T")
R = TypeVar("R", bound="Record")

CACHE_LINE = 64  # bytes
MAX_BYTES = 1_000_000_000  # in one record
FRACTION_HINT = ": divide with //, or round with int()"
_SCALARS: dict[object, type[np.generic]] = {int: np.int32, bool: np.bool_, float: np.float64}


class FromEnd(int):
    """This negative index is written as such. One that was computed is an error."""


class ReadOnly(Exception):
    """Something wrote to the rules, or a strategy wrote to the state."""

    def __init__(self, is_of_rules: bool) -> None:
        super().__init__(
            "this changes the rules, which must stay as they are"
            if is_of_rules
            else "a strategy changes the state here, or draws from one of its streams"
        )
        self.is_of_rules = is_of_rules


@dataclass(frozen=True)
class ArrayOf:
    element: "Kind"
    length: int

    @functools.cached_property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype((dtype_of(self.element), (self.length,)))


Kind: TypeAlias = "np.dtype[Any] | ArrayOf | type[Record]"


def dtype_of(kind: Kind) -> np.dtype[Any]:
    if isinstance(kind, ArrayOf):
        return kind.dtype
    return kind if isinstance(kind, np.dtype) else kind._dtype


@dataclass(frozen=True)
class Field:
    """This is a record's field, and the descriptor that reads it."""

    name: str
    hint: Any
    kind: Kind
    offset: int
    declared: Declaration

    def __get__(self, record: "Record | None", owner: object = None) -> Any:
        if record is None:
            return self
        at = record._at + self.offset
        if isinstance(self.kind, np.dtype):
            return struct.unpack_from(self.kind.char, record._buffer, at)[0]
        part = record.__dict__[self.name] = view_of(self.kind, record._buffer, at, self.name)
        return part


class Record:
    """A record is a fixed-size group of annotated fields: numbers, arrays, piles and other records."""

    _fields: ClassVar[dict[str, Field]] = {}
    _dtype: ClassVar[np.dtype[Any]] = np.dtype([])
    _buffer: memoryview
    _at: int

    def __init_subclass__(cls) -> None:
        parts = {name: (field.hint, field.kind, field.declared) for name, field in cls._fields.items()}
        for name, hint in inspect.get_annotations(cls, eval_str=True).items():
            if cast(object, get_origin(hint)) is ClassVar:
                continue
            if hasattr(cls.__mro__[1], name):
                raise TypeError(
                    f"{cls.__name__}.{name}: {cls.__mro__[1].__name__} already uses that name. Rename this field."
                )
            declared = cls.__dict__.get(name)
            if not isinstance(declared, Declaration):
                declared = Declaration(initial=declared)
            place = f"{cls.__name__}.{name}"
            kind = _kind_of(declared.stored_as(hint), declared.shape, place)
            _refuse_misfit(kind, declared, place)
            parts[name] = hint, kind, declared
            _refuse_if_vast(sum(dtype_of(kind).itemsize for _, kind, _ in parts.values()), place)
        for name, value in cls.__dict__.items():
            if isinstance(value, Declaration) and name not in parts:
                raise TypeError(f"{cls.__name__}.{name} needs a type, as in `{name}: int = ...`")
        cls._dtype = np.dtype([(name, dtype_of(kind)) for name, (_, kind, _) in parts.items()], align=True)
        offsets: Any = cls._dtype.fields
        cls._fields = {
            name: Field(name, hint, kind, offsets[name][1], declared) for name, (hint, kind, declared) in parts.items()
        }
        for name, field in cls._fields.items():
            setattr(cls, name, field)

    def __init__(self, spare: int = 0) -> None:
        """Make a record with its fields at their initial values, and `spare` bytes after it."""
        self.__dict__.update(_buffer=np.zeros(self._dtype.itemsize + spare, np.uint8).data, _at=0)
        _initialise(np.frombuffer(self._buffer, self._dtype, 1), type(self))

    if not TYPE_CHECKING:  # mypy would take this as leave to assign any name

        def __setattr__(self, name: str, value: Any) -> None:
            field = self._fields.get(name)
            if field is not None:
                _store(field.kind, self._buffer, self._at + field.offset, value, name, self.__dict__, name)
            elif isinstance(getattr(type(self), name, None), property):
                object.__setattr__(self, name, value)
            else:
                raise AttributeError(unknown(f"field of {type(self).__name__}", name, self._fields))

    def _point_at(self, buffer: memoryview, at: int) -> None:
        """Make this a view of other bytes, and so too the views of its parts that it has given out."""
        self.__dict__.update(_buffer=buffer, _at=at)
        for name in self._fields.keys() & self.__dict__.keys():
            self.__dict__[name]._point_at(buffer, at + self._fields[name].offset)

    def __bytes__(self) -> bytes:
        return bytes(self._buffer[self._at : self._at + self._dtype.itemsize])

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{n}={getattr(self, n)!r}' for n in self._fields)})"


class Array(Generic[T]):
    """An array holds a fixed number of values. Indexes start at 0, and only one that is written so may be negative."""

    def __init__(self, kind: ArrayOf, buffer: memoryview, at: int, name: str) -> None:
        self._kind = kind
        self._name = name
        self._step = dtype_of(kind.element).itemsize
        self._values: Any = None if isinstance(kind.element, np.dtype) else _Views(kind.element, name)
        self._point_at(buffer, at)

    def _point_at(self, buffer: memoryview, at: int) -> None:
        self._buffer = buffer
        self._at = at
        element = self._kind.element
        if isinstance(element, np.dtype):
            self._values = buffer[at : at + self._step * self._kind.length].cast(cast(Any, element.char))
            return
        self._values.buffer = buffer
        self._values.at = at
        for index, part in self._values.items():
            part._point_at(buffer, at + self._step * int(index))

    def _checked(self, index: int) -> int:
        if 0 <= index < self._kind.length:
            return operator.index(index)  # an offset wouldn't fit one of NumPy's small integers
        if isinstance(index, FromEnd) and -index <= self._kind.length:
            return self._kind.length + index
        raise IndexError(f"{self._name} has indexes 0 to {self._kind.length - 1}, not {index}")

    def __len__(self) -> int:
        return self._kind.length

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> Any:
        return list(self)[index] if isinstance(index, slice) else self._values[self._checked(index)]

    def __setitem__(self, index: int, value: T) -> None:
        index = self._checked(index)
        _store(self._kind.element, self._buffer, self._at + self._step * index, value, self._name, self._values, index)

    def __iter__(self) -> Iterator[T]:
        return (self._values[index] for index in range(self._kind.length))  # `_point_at` may replace `_values`

    def __contains__(self, value: T) -> bool:
        return value in iter(self)

    def __repr__(self) -> str:
        return repr(list(self))

    def __array__(self, dtype: object = None, copy: object = None) -> Any:
        """Return a NumPy view of the array, so that `prepare` can fill a large one at once."""
        return np.frombuffer(self._buffer, self._kind.dtype, 1, self._at)[0]

    def fill(self, value: T) -> None:
        for index in range(len(self)):
            self[index] = value

    def count(self, value: T) -> int:
        return sum(own == value for own in self)

    def index(self, value: T) -> int:
        return list(self).index(value)


class _Views(dict[int, Any]):
    """This holds an array's records or inner arrays, each made when it is first needed."""

    buffer: memoryview
    at: int

    def __init__(self, kind: Kind, name: str) -> None:
        self._kind = kind
        self._name = name

    def __missing__(self, index: int) -> Any:
        at = self.at + dtype_of(self._kind).itemsize * int(index)
        view = self[index] = view_of(self._kind, self.buffer, at, self._name)
        return view


def expect(condition: bool, problem: str) -> None:
    """Make a bounds check, which unchecked builds leave out."""
    if not condition:
        raise IndexError(problem)


def view_of(kind: Kind, buffer: memoryview, at: int, name: str = "") -> Any:
    if isinstance(kind, ArrayOf):
        return Array(kind, buffer, at, name)
    assert isinstance(kind, type)
    record = object.__new__(kind)
    record.__dict__.update(_buffer=buffer, _at=at)
    return record


def aligned_zeros(length: int) -> memoryview:
    """Return memory that starts on a cache line, as a vector that straddles two is slow to read back."""
    memory = np.zeros(length + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + length].data


def copy_of(record: R, spare: int = 0) -> R:
    """Return a copy of a record and all that follows it, with `spare` more bytes. Its plain attributes are shared."""
    copy: R = view_of(type(record), aligned_zeros(len(record._buffer) - record._at + spare), 0)
    copy._buffer[: len(record._buffer) - record._at] = record._buffer[record._at :]
    vars(copy).update(plain_attributes(record))
    return copy


def plain_attributes(record: Record) -> dict[str, Any]:
    return {name: part for name, part in vars(record).items() if name[0] != "_" and name not in record._fields}


def parts_of(kind: Kind, wanted: type[Record], at: int = 0, path: str = "") -> Iterator[tuple[str, int]]:
    """Yield the path and the offset of each `wanted` record inside `kind`."""
    if isinstance(kind, type) and issubclass(kind, wanted):
        yield path, at
    elif isinstance(kind, ArrayOf):
        step = dtype_of(kind.element).itemsize
        inner = list(parts_of(kind.element, wanted))
        for index in range(kind.length if inner else 0):
            yield from ((f"{path}.{index}{rest}", at + step * index + offset) for rest, offset in inner)
    elif isinstance(kind, type):
        for field in kind._fields.values():
            yield from parts_of(field.kind, wanted, at + field.offset, f"{path}.{field.name}")


def _kind_of(hint: Any, shape: tuple[int, ...], place: str) -> Kind:
    is_class = isinstance(hint, type)
    if get_origin(hint) is Array or (hasattr(hint, "_element") and "_items" not in hint._fields):
        if not shape or not isinstance(shape[0], int | np.integer) or shape[0] < 1:
            raise TypeError(f"{place} needs a whole size from 1 up for each level, as in `= size(4)`")
        element = _kind_of(hint._element if is_class else get_args(hint)[0], shape[1:], place)
        _refuse_if_vast(dtype_of(element).itemsize * int(shape[0]), place)
        return _sized(hint, shape[0]) if is_class else ArrayOf(element, shape[0])
    if is_class and issubclass(hint, Record):
        return cast(type[Record], hint)
    if get_origin(hint) is Annotated:
        return np.dtype(cast(type[np.generic], get_args(hint)[1]))
    if hint in _SCALARS or (is_class and issubclass(hint, IntEnum)):
        return np.dtype(_SCALARS.get(hint, np.int32))
    raise TypeError(f"{place}: a field is an int, bool, float, IntEnum, Array[...], Pile or Record")


def _refuse_if_vast(count: int, place: str) -> None:
    if count > MAX_BYTES:
        raise TypeError(f"{place} takes its record to {count:,} bytes, past the limit of {MAX_BYTES:,}")


def _refuse_misfit(kind: Kind, declared: Declaration, place: str) -> None:
    while isinstance(kind, ArrayOf):
        kind = kind.element
    default = getattr(declared, "default", None)  # of a setting, where it may be a word
    first = default if isinstance(default, int | float) else declared.initial
    if first is None or not isinstance(kind, np.dtype):
        return
    for value in np.ravel(np.array(first, object)):
        fits = isinstance(value, int | float | np.number | np.bool_)
        if fits and kind.kind == "i":
            fits = np.iinfo(kind).min <= value <= np.iinfo(kind).max and value == int(value)
        if not fits:
            raise TypeError(f"{place} can't start at {value!r}, as it holds {holding(kind)}")


@functools.cache
def _sized(listing: Any, capacity: int) -> type[Record]:
    items: Any = Array
    hints = {"_items": items[listing._element], **{name: items[hint] for name, hint in listing._beside.items()}}
    return type(listing.__name__, (listing,), {"__annotations__": hints, **dict.fromkeys(hints, size(capacity))})


def _initialise(records: Any, record: type[Record]) -> None:
    for field in record._fields.values():
        kind = field.kind
        while isinstance(kind, ArrayOf):
            kind = kind.element
        if isinstance(kind, type):
            _initialise(records[field.name], kind)
        elif field.declared.initial is not None:
            records[field.name] = field.declared.initial


def _store(kind: Kind, buffer: memoryview, at: int, value: Any, name: str, views: Any, key: object) -> None:
    """Store a value. `views[key]` is the view of the old one, if any was given out, and it keeps the old value."""
    if buffer.readonly:
        raise ReadOnly(getattr(buffer.obj, "is_of_rules", False))
    if isinstance(kind, np.dtype):
        try:
            buffer[at : at + kind.itemsize] = struct.pack(kind.char, value)
        except struct.error:
            hint = FRACTION_HINT if isinstance(value, float) else ""
            raise OverflowError(f"{value!r} doesn't fit {name}, which holds {kind.name}{hint}") from None
        return
    old = views.get(key)
    if old is not None and value is old:
        return
    new = bytes(value) if type(value) is kind else _drafted(kind, buffer, at, value, name)
    if old is not None:
        del views[key]
        if isinstance(old, Array) and isinstance(old._values, _Views):
            views[key] = view_of(kind, buffer, at, name)
            for index, part in enumerate(value):
                if part is old._values.get(index):  # an item that is given its own value keeps its view
                    views[key]._values[index] = old._values.pop(index)
        old._point_at(memoryview(bytearray(buffer[at : at + len(new)])), 0)
    buffer[at : at + len(new)] = new


def _drafted(kind: Kind, buffer: memoryview, at: int, values: Any, name: str) -> bytes:
    """Return the bytes of an array or a pile that has some values, which may be views of the one that it replaces."""
    draft = view_of(kind, memoryview(bytearray(dtype_of(kind).itemsize)), 0, name)
    if isinstance(draft, Array):
        if len(values) != len(draft):
            raise ValueError(f"{name} holds {len(draft)} values, not {len(values)}")
        for index, part in enumerate(values):
            draft[index] = part
    elif hasattr(draft, "_element"):  # a Listing
        draft._buffer[:] = buffer[at : at + len(draft._buffer)]
        draft._refill(values)
    else:
        raise TypeError(f"{name} can only be given a {type(draft).__name__}")
    return bytes(draft._buffer)
