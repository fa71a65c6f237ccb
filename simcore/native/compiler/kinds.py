"""The types that compiled code has beyond numba's numbers and tuples, and their names in an author's words."""

import enum
import functools
from collections.abc import Collection, Iterable, Sequence
from types import FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np
from llvmlite import ir
from numba import typeof, types
from numba.core.errors import NumbaError
from numba.core.registry import cpu_target
from numba.extending import models, register_model
from numba.np.numpy_support import from_dtype

from evenhand.simcore.native.compiler.problems import Refusal
from evenhand.simcore.records.record import ArrayOf, Kind, Listing, Record
from evenhand.simcore.source.origins import Origin, origin_of
from evenhand.simcore.source.reach import Reach

TEMPORARY = "temporary"  # a pointer's mark. The others are RULES and STATE, for one that may lead into those


class OurType(types.Type):
    """A type that is the same as another of its class with the same parts."""

    def __init__(self, *parts: Any) -> None:
        self._parts = parts
        types.Type.__init__(self, type(self).__name__)

    @property
    def key(self) -> object:
        return self._parts


class Looped(OurType, types.IterableType):
    @property
    def iterator_type(self) -> "Cursor":
        return Cursor(self, self.item, False)


class Pointer(Looped):
    """A record or an array, as its address."""

    def __init__(self, kind: ArrayOf | type[Record], marks: frozenset[object] = frozenset()) -> None:
        super().__init__(kind, marks)
        self.kind: Any = kind
        self.marks = marks
        self.is_array = isinstance(kind, ArrayOf)
        self.is_listing = isinstance(kind, type) and issubclass(kind, Listing)

    @property
    def item(self) -> Any:
        if not (self.is_array or self.is_listing):
            raise Refusal(f"can't loop over {words_for(self)}")
        return self.inner((self.kind if self.is_array else self.kind._fields["_items"].kind).element)

    def inner(self, kind: Kind) -> Any:
        """What reading a part of this kind gives."""
        if isinstance(kind, np.dtype):
            return {"i": types.int64, "f": types.float64, "b": types.boolean}.get(kind.kind) or from_dtype(kind)
        return Pointer(kind, self.marks)

    def unify(self, context: Any, other: Any) -> Any:
        if isinstance(other, Pointer) and other.kind == self.kind:
            return Pointer(self.kind, self.marks | other.marks)
        return None


class LocalList(Looped):
    """A list or a set in the scratch space. A set is kept sorted. Until something is added, the item is undefined."""

    def __init__(self, item: Any, is_set: bool) -> None:
        super().__init__(item, is_set)
        self.held, self.is_set = item, is_set

    @property
    def item(self) -> Any:
        if self.held is types.undefined:
            raise Refusal("nothing is ever put in this list")
        return self.held

    def unify(self, context: Any, other: Any) -> Any:
        if isinstance(other, LocalList) and other.is_set == self.is_set:
            item = context.unify_pairs(self.held, other.held)
            return item and LocalList(item, self.is_set)
        return None


class Constants(Looped):
    """One of some Python objects that are known while compiling, as its number among all such."""

    def __init__(self, numbers: tuple[int, ...]) -> None:
        super().__init__(numbers)
        self.numbers = numbers
        self.objects = [_objects[number] for number in numbers]

    @functools.cached_property
    def rows(self) -> list[list[Any]]:
        """What looping over each gives."""
        for one in self.objects:
            if not isinstance(one, Collection | enum.EnumMeta) or isinstance(one, np.ndarray):
                raise Refusal(f"{words_for(self)} is not a list")
            if isinstance(one, set | frozenset) and not all(isinstance(member, int) for member in one):
                raise Refusal("this set's order differs from run to run: loop over a tuple instead")
        return [list(one) for one in self.objects]

    @functools.cached_property
    def item(self) -> Any:
        return type_of_any([value for row in self.rows for value in row] or [0])

    def unify(self, context: Any, other: Any) -> Any:
        return Constants(tuple(sorted({*self.numbers, *other.numbers}))) if isinstance(other, Constants) else None


class Bound(OurType):
    """A function with its first argument given: a method, or a lambda with the variables that it uses."""

    def __init__(self, function: Any, owner: Any) -> None:
        super().__init__(function, owner)
        self.function, self.owner = function, owner

    def unify(self, context: Any, other: Any) -> Any:
        if isinstance(other, Bound) and other.function == self.function:
            owner = context.unify_pairs(self.owner, other.owner)
            return owner and Bound(self.function, owner)
        return None


class Cursor(OurType, types.IteratorType):
    """A loop's place in one of our sequences."""

    def __init__(self, sequence: Any, item: Any, is_backward: bool) -> None:
        super().__init__(sequence, is_backward)
        self.sequence, self._item, self.is_backward = sequence, item, is_backward

    @property
    def yield_type(self) -> Any:
        return self._item

    def unify(self, context: Any, other: Any) -> Any:
        if isinstance(other, Cursor) and other.is_backward == self.is_backward:
            sequence = context.unify_pairs(self.sequence, other.sequence)
            return sequence and Cursor(sequence, sequence.item, self.is_backward)
        return None


register_model(Pointer)(models.OpaqueModel)
register_model(LocalList)(models.OpaqueModel)


@register_model(Constants)
class _Number(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Constants) -> None:
        super().__init__(manager, kind, ir.IntType(64))


@register_model(Bound)
class _Owner(models.ProxyModel):
    def __init__(self, manager: Any, kind: Bound) -> None:
        super().__init__(manager, kind)
        self._proxied_model = manager.lookup(kind.owner)


@register_model(Cursor)
class _Place(models.StructModel):
    def __init__(self, manager: Any, kind: Cursor) -> None:
        index = types.EphemeralPointer(types.int64)
        super().__init__(manager, kind, [("sequence", kind.sequence), ("length", types.int64), ("index", index)])


def parts_of_type(kind: Any) -> Iterable[Any]:
    """The type, and all those inside it."""
    yield kind
    inner = list(kind) if isinstance(kind, types.BaseTuple) else []
    for name in ("held", "owner", "sequence", "type", "source_type", "first_type"):
        inner += [part for part in [vars(kind).get(name)] if isinstance(part, types.Type)]
    for name in ("source_types", "arg_types", "state_types"):
        inner += vars(kind).get(name, ())
    for part in inner:
        yield from parts_of_type(part)


def words_for(kind: Any) -> str:
    match kind:
        case types.Boolean():
            return "True or False"
        case types.Integer():
            return "a whole number"
        case types.Float():
            return "a float"
        case types.NoneType():
            return "None"
        case types.Optional():
            return f"{words_for(kind.type)} or None"
        case types.BaseNamedTuple():
            return f"a {kind.instance_class.__name__}"
        case types.BaseTuple():
            return f"a tuple of {len(kind)}"
        case Pointer(is_array=True):
            return f"an Array of {kind.kind.length}"
        case Pointer(is_listing=True):
            return f"a {kind.kind.__name__} of up to {kind.kind._fields['_items'].kind.length}"
        case Pointer():
            return f"a {kind.kind.__name__}"
        case LocalList():
            of = "" if kind.held is types.undefined else f" (each {words_for(kind.held)})"
            return f"a {'set' if kind.is_set else 'list'}{of}"
        case Constants(objects=[str(), *_]):
            return "text"
        case Constants(objects=[type() as first, *_]):
            return f"the class {first.__name__}"
        case Constants(objects=[first, *_]) if not callable(first):
            return f"a constant {type(first).__name__}"
        case Constants() | Bound() | types.Callable():
            return "a function"
        case types.Array():
            return "a NumPy array"
        case types.RangeType():
            return "a range"
        case types.SliceType():
            return "a slice"
        case types.Module():
            return "a module"
    return "an iterator" if isinstance(kind, types.IteratorType) else "this value"


# From Python's values to types.

MAX_TUPLE = 256  # a longer one is a table in memory, not a value
_objects: list[Any] = []
_numbers: dict[object, int] = {}
library_values: dict[Any, Any] = {}  # by numba's type, the function or class that it stands for
undescribed: list[object] = []  # what went into the code, though the cache's key can't describe it


def number_of(value: Any) -> int:
    key = value if isinstance(value, str | MethodType) and not isinstance(value, enum.Enum) else id(value)
    if key not in _numbers:
        _numbers[key] = len(_objects)
        _objects.append(value)
    return _numbers[key]


def type_of_one(value: Any) -> Any:
    """A whole number's type says which it is, so it can index a mixed tuple, or size `zeros`."""
    if isinstance(value, int) and not isinstance(value, bool) and -(2**63) <= value < 2**64:
        return types.IntegerLiteral(int(value))
    return type_of_any([value])


def type_of_any(values: Sequence[Any]) -> Any:
    """One type for all of some constants, such as the items of a list."""
    classes = set(map(type, values))
    if type(None) in classes:
        others = [value for value in values if value is not None]
        return types.Optional(type_of_any(others)) if others else types.none
    if all(issubclass(kind, bool | np.bool_) for kind in classes):
        return types.boolean
    if all(issubclass(kind, int) for kind in classes):
        if not -(2**63) <= min(values) <= max(values) < (2**64 if min(values) >= 0 else 2**63):
            raise Refusal("this number needs more than 64 bits, which is all that compiled code has")
        return types.int64 if max(values) < 2**63 else types.uint64
    if len(classes) == 1 and isinstance(values[0], np.number):
        return typeof(values[0])
    if all(issubclass(kind, int | float | np.integer | np.floating) for kind in classes):
        return types.float64 if any(issubclass(kind, float | np.floating) for kind in classes) else types.int64
    if len(classes) == 1 and isinstance(values[0], tuple) and (found := _tuple_type(values)):
        return found
    theirs = set(map(_numbas_type, values))
    if len(theirs) == 1 and None not in theirs:
        return theirs.pop()
    return Constants(tuple(sorted(set(map(number_of, values)))))


def _tuple_type(values: Sequence[Any]) -> Any:
    if len(set(map(len, values))) > 1 or len(values[0]) > MAX_TUPLE:
        return None
    columns, kind = [type_of_any(column) for column in zip(*values)], type(values[0])
    if hasattr(kind, "_fields"):
        return types.BaseTuple.from_types(columns, kind)
    is_table = all(isinstance(column, Constants | types.BaseTuple) for column in columns)
    return None if is_table and len(set(columns)) > 1 else types.BaseTuple.from_types(columns)


def _numbas_type(value: Any) -> Any:
    """Of what is left to numba: its arrays and modules, and the functions that it knows."""
    is_jitted = hasattr(type(value), "nopython_signatures")
    if isinstance(value, str | range | enum.Enum | tuple | list | dict | set | frozenset) or (
        is_jitted and value._can_compile
    ):
        return None
    if isinstance(value, type) and hasattr(value, "_fields") and issubclass(value, tuple):
        return None
    known = cpu_target.typing_context
    is_foreign = origin_of(value) in (Origin.LIBRARY, Origin.INSTALLED) and not isinstance(value, FunctionType)
    if not (is_foreign or isinstance(value, ModuleType) or (callable(value) and known._get_global_type(value))):
        return None
    try:
        found = known.resolve_value_type(value)
    except (ValueError, NumbaError):
        return None
    if not isinstance(value, ModuleType) and (not Reach(value).is_complete or origin_of(value) is Origin.USER):
        undescribed.append(value)
    if isinstance(found, types.Array):
        return found.copy(readonly=True)
    library_values[found] = value
    return found
