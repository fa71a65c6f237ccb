"""The types that compiled code has beyond numba's numbers and tuples, and their names in an author's words."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numba import types
from numba.extending import models, register_model
from numba.np.numpy_support import from_dtype

from evenhand.simcore.native.compiler.number_types import TYPING, NumberUnion, NumPyScalar
from evenhand.simcore.native.compiler.problems import Refusal, mixed
from evenhand.simcore.records.listing import Listing
from evenhand.simcore.records.record import ArrayOf, Kind, Record
from evenhand.simcore.wording import listing

TEMPORARY = "temporary"  # a pointer's mark. The others are RULES and STATE, for one that may lead into those


class OurType(types.Type):
    """Such a type is the same as another of its class with the same parts."""

    def __init__(self, *parts: Any) -> None:
        self._parts = parts
        types.Type.__init__(self, type(self).__name__)

    @property
    def key(self) -> object:
        return self._parts


class Looped(OurType, types.IterableType):
    may_mix = False  # whether a variable that holds this can hold another sort on another path

    def unify(self, context: Any, other: Any) -> Any:
        if not (self.may_mix and isinstance(other, Looped) and other.may_mix):
            return None
        options = [option for kind in (self, other) for option in getattr(kind, "options", [kind])]
        return Either(tuple(sorted(set(options), key=tag_of)))

    @property
    def iterator_type(self) -> "Cursor":
        return Cursor(self, self.item, False)


class Pointer(Looped):
    """This is the type of a record or an array, as its address."""

    may_mix = True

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
        """Return the type that reading a part of this kind gives."""
        if isinstance(kind, np.dtype):
            return {"i": types.int64, "f": types.float64, "b": types.boolean}.get(kind.kind) or from_dtype(kind)
        return Pointer(kind, self.marks)

    def unify(self, context: Any, other: Any) -> Any:
        if isinstance(other, Pointer) and other.kind == self.kind:
            return Pointer(self.kind, self.marks | other.marks)
        return super().unify(context, other)


class Local(Looped):
    """This is the type of what lies in the scratch space as a row of items.

    Their type is undefined until something is added.
    """

    held: Any
    sort: object  # those of one sort differ only in what they hold

    def holding(self, held: Any) -> "Local":
        raise NotImplementedError

    @property
    def entry(self) -> Any:
        if self.held is types.undefined:
            raise Refusal(f"nothing is ever put in this, which is {words_for(self)}")
        return self.held

    def unify(self, context: Any, other: Any) -> Any:
        if isinstance(other, Local) and other.sort == self.sort:
            held = context.unify_pairs(self.held, other.held)
            return None if held is None else self.holding(held)
        return super().unify(context, other)


class LocalList(Local):
    """This is the type of a list, or of a set, which is kept sorted."""

    def __init__(self, held: Any, is_set: bool) -> None:
        super().__init__(held, is_set)
        self.held = held
        self.is_set = is_set
        self.sort = set if is_set else list
        self.may_mix = not is_set and held is not types.undefined

    def holding(self, held: Any) -> "LocalList":
        return LocalList(held, self.is_set)

    @property
    def item(self) -> Any:
        return self.entry


class LocalTuple(LocalList):
    """This is the type of a tuple whose length is known only in play: a list that can't change."""

    def __init__(self, held: Any) -> None:
        super().__init__(held, False)
        self.sort = tuple
        self.may_mix = False

    def holding(self, held: Any) -> "LocalTuple":
        return LocalTuple(held)


class LocalDict(Local):
    """This is the type of a dict, which holds pairs of a key and a value, in the order added.

    `missing` is Counter, or a defaultdict's factory, or None. `view` names the method that gave this view of it.
    """

    def __init__(self, held: Any, missing: Any = None, view: str = "") -> None:
        super().__init__(held, missing, view)
        self.held = held
        self.missing = missing
        self.view = view
        self.sort = (missing, view)

    def holding(self, held: Any) -> "LocalDict":
        return LocalDict(held, self.missing, self.view)

    @property
    def item(self) -> Any:
        return self.entry if self.view == "items" else self.entry[self.view == "values"]

    @property
    def default(self) -> Any:
        """Return the type of what a missing key gives, if it gives anything."""
        if self.missing in (list, set):
            return LocalList(types.int64, self.missing is set) if self.held is types.undefined else self.held[1]
        return self.missing and (types.float64 if self.missing is float else types.int64)


class Either(Looped):
    """This is the type of a value of several sorts, such as a pile of 13, a pile of 52 or a list.

    It is held as a tag that says which, and one word.
    """

    may_mix = True

    def __init__(self, options: tuple[Looped, ...]) -> None:
        super().__init__(options)
        self.options = options
        self.words = " or ".join(dict.fromkeys(map(words_for, options)))

    @property
    def item(self) -> Any:
        item = TYPING.unify_types(*(option.item for option in self.options))
        if item is None:
            raise Refusal(mixed("an item of this", [words_for(option.item) for option in self.options]))
        return item


_tags: dict[Any, int] = {}


def tag_of(kind: Any) -> int:
    return _tags.setdefault(kind, len(_tags))


class Bound(OurType):
    """This is the type of a function with its first argument given: a method, or a lambda with its variables."""

    def __init__(self, function: Any, owner: Any) -> None:
        super().__init__(function, owner)
        self.function = function
        self.owner = owner

    def unify(self, context: Any, other: Any) -> Any:
        if isinstance(other, Bound) and other.function == self.function:
            owner = context.unify_pairs(self.owner, other.owner)
            return owner and Bound(self.function, owner)
        return None


class Cursor(OurType, types.IteratorType):
    """This is the type of a loop's place in one of our sequences."""

    def __init__(self, sequence: Any, item: Any, is_backward: bool) -> None:
        super().__init__(sequence, is_backward)
        self.sequence = sequence
        self._item = item
        self.is_backward = is_backward

    @property
    def yield_type(self) -> Any:
        return self._item

    def unify(self, context: Any, other: Any) -> Any:
        if isinstance(other, Cursor) and other.is_backward == self.is_backward:
            sequence = context.unify_pairs(self.sequence, other.sequence)
            return sequence and Cursor(sequence, sequence.item, self.is_backward)
        return None


class Count(OurType, types.IteratorType):
    """This is the type of a loop's place in a range with no step."""

    yield_type = types.int64


register_model(Pointer)(models.OpaqueModel)
register_model(LocalList)(models.OpaqueModel)
register_model(LocalTuple)(models.OpaqueModel)
register_model(LocalDict)(models.OpaqueModel)


@register_model(Either)
@register_model(NumberUnion)
class _Tagged(models.StructModel):
    def __init__(self, manager: Any, kind: Either | NumberUnion) -> None:
        super().__init__(manager, kind, [("tag", types.int64), ("word", types.int64)])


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


@register_model(Count)
class _NextAndStop(models.StructModel):
    def __init__(self, manager: Any, kind: Count) -> None:
        super().__init__(manager, kind, [("next", types.EphemeralPointer(types.int64)), ("stop", types.int64)])


def parts_of_type(kind: Any) -> Iterable[Any]:
    """Yield the type, and all those inside it."""
    yield kind
    inner = list(kind) if isinstance(kind, types.BaseTuple) else []
    for name in ("held", "owner", "sequence", "type", "source_type", "first_type"):
        inner += [part for part in [vars(kind).get(name)] if isinstance(part, types.Type)]
    for name in ("options", "source_types", "arg_types", "state_types"):
        inner += vars(kind).get(name, ())
    for part in inner:
        yield from parts_of_type(part)


def words_for(kind: Any) -> str:
    match kind:
        case NumberUnion():
            return " or ".join(dict.fromkeys(map(words_for, kind.options)))
        case NumPyScalar():
            return f"a NumPy {kind.dtype}"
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
        case LocalTuple():
            return "a tuple of any length"
        case LocalList():
            of = "" if kind.held is types.undefined else f" (each {words_for(kind.held)})"
            return f"a {'set' if kind.is_set else 'list'}{of}"
        case LocalDict():
            return f"a dict's {kind.view}" if kind.view else "a dict"
        case Bound() | types.Callable():
            return "a function"
        case Looped():
            return str(kind.words)
        case types.Array():
            return "a NumPy array"
        case types.RangeType():
            return "a range"
        case types.SliceType():
            return "a slice"
        case types.Module():
            return "a module"
    return "an iterator" if isinstance(kind, types.IteratorType) else "this value"


def hint_for_none(kinds: Sequence[Any]) -> str:
    return ": does a function lack a return?" if types.none in kinds else ""


def bad_call(name: str, kinds: Sequence[Any]) -> str:
    words = [words_for(kind) for kind in kinds if kind] or ["nothing"]
    return f"{name}() doesn't work on {listing(words)}{hint_for_none(kinds)}"
