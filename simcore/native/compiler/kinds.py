"""The types that compiled code has beyond numba's numbers and tuples, and their names in an author's words."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numba import types
from numba.extending import models, register_model
from numba.np.numpy_support import from_dtype

from evenhand.simcore.native.compiler.problems import Refusal
from evenhand.simcore.records.record import ArrayOf, Kind, Listing, Record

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
        case Bound() | types.Callable():
            return "a function"
        case Looped():
            return kind.words
        case types.Array():
            return "a NumPy array"
        case types.RangeType():
            return "a range"
        case types.SliceType():
            return "a slice"
        case types.Module():
            return "a module"
    return "an iterator" if isinstance(kind, types.IteratorType) else "this value"
