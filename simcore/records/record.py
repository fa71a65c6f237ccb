"""Fixed-size records, declared as annotated classes and laid out as NumPy structured types.

In plain Python a record is a view of its bytes that yields Python numbers, and refuses a negative
index or a store that doesn't fit. Compiled code works on the same bytes: see `native.lowering`.
"""

import functools
import inspect
import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, TypeAlias, TypeVar, cast, get_args, get_origin

import numpy as np

from evenhand.simcore.wording import unknown

Int8: TypeAlias = Annotated[int, np.int8]
Int16: TypeAlias = Annotated[int, np.int16]
Int64: TypeAlias = Annotated[int, np.int64]
T = TypeVar("T")
R = TypeVar("R", bound="Record")

FRACTION_HINT = ": divide with //, or round with int()"
_SCALARS: dict[object, type[np.generic]] = {int: np.int32, bool: np.bool_, float: np.float64}


@dataclass(frozen=True)
class Declaration:
    """What stands to the right of a field's annotation."""

    shape: tuple[int, ...] = ()
    initial: Any = None

    def stored_as(self, hint: Any) -> Any:
        """The type that lays out a field with this annotation."""
        return hint


def size(*shape: int, fill: int | None = None) -> Any:
    """Give an array its lengths, outermost first, or a pile its capacity."""
    return Declaration(shape, fill)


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
    """A record's field, and the descriptor that reads it."""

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
    """A fixed-size group of annotated fields: numbers, arrays, piles and other records."""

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
                raise TypeError(f"{cls.__name__}.{name}: {cls.__mro__[1].__name__} already uses that name")
            declared = cls.__dict__.get(name)
            if not isinstance(declared, Declaration):
                declared = Declaration(initial=declared)
            parts[name] = hint, _kind_of(declared.stored_as(hint), declared.shape, f"{cls.__name__}.{name}"), declared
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
            if field is None:
                raise AttributeError(unknown(f"field of {type(self).__name__}", name, self._fields))
            _store(field.kind, self._buffer, self._at + field.offset, value, name)

    def __bytes__(self) -> bytes:
        return bytes(self._buffer[self._at : self._at + self._dtype.itemsize])

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{n}={getattr(self, n)!r}' for n in self._fields)})"


class Array(Generic[T]):
    """A fixed number of values. Indexes start at 0 and are never negative."""

    def __init__(self, kind: ArrayOf, buffer: memoryview, at: int, name: str) -> None:
        self._kind, self._buffer, self._at, self._name = kind, buffer, at, name
        self._step = step = dtype_of(kind.element).itemsize
        self._values: Any
        if isinstance(kind.element, np.dtype):
            self._values = buffer[at : at + step * kind.length].cast(cast(Any, kind.element.char))
        else:
            self._values = [view_of(kind.element, buffer, at + step * i, name) for i in range(kind.length)]

    def _checked(self, index: int) -> int:
        if not 0 <= index < self._kind.length:
            raise IndexError(f"{self._name} has indexes 0 to {self._kind.length - 1}, not {index}")
        return index

    def __len__(self) -> int:
        return self._kind.length

    def __getitem__(self, index: int) -> T:
        value: T = self._values[self._checked(index)]
        return value

    def __setitem__(self, index: int, value: T) -> None:
        at = self._at + self._step * self._checked(index)
        _store(self._kind.element, self._buffer, at, value, self._name)

    def __iter__(self) -> Iterator[T]:
        return iter(cast(Iterable[T], self._values))

    def __contains__(self, value: T) -> bool:
        for own in self:
            if own == value:
                return True
        return False

    def __repr__(self) -> str:
        return repr(list(self))

    def __array__(self, dtype: object = None, copy: object = None) -> Any:
        """`numpy.asarray(array)` is a view, so `prepare` can fill a large array at once."""
        return np.frombuffer(self._buffer, self._kind.dtype, 1, self._at)[0]

    def fill(self, value: T) -> None:
        for index in range(len(self)):
            self[index] = value


def expect(condition: bool, problem: str) -> None:
    """A bounds check: unchecked builds leave it out."""
    if not condition:
        raise IndexError(problem)


def view_of(kind: Kind, buffer: memoryview, at: int, name: str = "") -> Any:
    if isinstance(kind, ArrayOf):
        return Array(kind, buffer, at, name)
    assert isinstance(kind, type)
    record = object.__new__(kind)
    record.__dict__.update(_buffer=buffer, _at=at)
    return record


def copy_of(record: R, spare: int = 0) -> R:
    """A copy of a record and all that follows it, with `spare` more bytes. Its plain attributes are shared."""
    copy: R = view_of(type(record), memoryview(bytearray(record._buffer[record._at :]) + bytes(spare)), 0)
    vars(copy).update(
        (name, part) for name, part in vars(record).items() if name[0] != "_" and name not in copy._fields
    )
    return copy


def parts_of(kind: Kind, wanted: type[Record], at: int = 0, path: str = "") -> Iterator[tuple[str, int]]:
    """Yield the path and the offset of each `wanted` record inside `kind`."""
    if kind is wanted:
        yield path, at
    elif isinstance(kind, ArrayOf) and not isinstance(kind.element, np.dtype):
        step = dtype_of(kind.element).itemsize
        for index in range(kind.length):
            yield from parts_of(kind.element, wanted, at + step * index, f"{path}.{index}")
    elif isinstance(kind, type):
        for field in kind._fields.values():
            yield from parts_of(field.kind, wanted, at + field.offset, f"{path}.{field.name}")


def _kind_of(hint: Any, shape: tuple[int, ...], place: str) -> Kind:
    is_class = isinstance(hint, type)
    if get_origin(hint) is Array or (hasattr(hint, "_element") and "_items" not in hint._fields):
        if not shape or shape[0] < 1:
            raise TypeError(f"{place} needs a size for each level, as in `= size(4)`")
        if is_class:
            return _sized(hint, shape[0])
        return ArrayOf(_kind_of(get_args(hint)[0], shape[1:], place), shape[0])
    if is_class and issubclass(hint, Record):
        return cast(type[Record], hint)
    if get_origin(hint) is Annotated:
        return np.dtype(cast(type[np.generic], get_args(hint)[1]))
    if hint in _SCALARS or (is_class and issubclass(hint, IntEnum)):
        return np.dtype(_SCALARS.get(hint, np.int32))
    raise TypeError(f"{place}: a field is an int, bool, float, IntEnum, Array[...], Pile or Record")


@functools.cache
def _sized(listing: type["Listing"], capacity: int) -> type[Record]:
    items: Any = Array
    fields = {"__annotations__": {"_items": items[listing._element]}, "_items": size(capacity)}
    return type(listing.__name__, (listing,), fields)


def _initialise(records: Any, record: type[Record]) -> None:
    for field in record._fields.values():
        kind = field.kind
        while isinstance(kind, ArrayOf):
            kind = kind.element
        if isinstance(kind, type):
            _initialise(records[field.name], kind)
        elif field.declared.initial is not None:
            records[field.name] = field.declared.initial


def _store(kind: Kind, buffer: memoryview, at: int, value: Any, name: str) -> None:
    if isinstance(kind, np.dtype):
        try:
            buffer[at : at + kind.itemsize] = struct.pack(kind.char, value)
        except struct.error:
            hint = FRACTION_HINT if isinstance(value, float) else ""
            raise OverflowError(f"{value!r} doesn't fit {name}, which holds {kind.name}{hint}") from None
    elif isinstance(kind, ArrayOf):
        if len(value) != kind.length:
            raise ValueError(f"{name} holds {kind.length} values, not {len(value)}")
        step = dtype_of(kind.element).itemsize
        for index, part in enumerate(list(value)):
            _store(kind.element, buffer, at + step * index, part, name)
    elif type(value) is kind:
        buffer[at : at + kind._dtype.itemsize] = bytes(value)
    else:
        raise TypeError(f"{name} can only be given a {kind.__name__} of the same size")


class Listing(Record):
    """A record that holds up to a declared number of integers, in order."""

    _element: ClassVar[Any]
    _count: int
    if TYPE_CHECKING:
        _items: Array[int]

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> int:
        expect(0 <= index < self._count, f"index {index} is outside a list of {self._count}, which counts from 0 up")
        return self._items[index]

    def __iter__(self) -> Iterator[int]:
        return (self._items[index] for index in range(self._count))

    def __contains__(self, value: int) -> bool:
        found = False
        for own in self:  # no early exit: its branch would be mispredicted
            found |= own == value
        return found

    def __repr__(self) -> str:
        return repr(list(self))

    def add(self, value: int) -> None:
        """Add at the end, which is the top of a pile."""
        expect(self._count < len(self._items), f"this {type(self).__name__} is full at {self._count}")
        self._items[self._count] = value
        self._count += 1
