"""The types of what several names or closures share: a variable's cell, and an iterator's place."""

from typing import Any

from numba import types
from numba.extending import models, register_model

from evenhand.simcore.native.compiler.number_types import TYPING
from evenhand.simcore.native.compiler.problems import Refusal, mixed
from evenhand.simcore.native.compiler.types import Local, OurType, parts_of_type, words_for

SHARED_HEADER = 8  # bytes before a shared iterator's data, which say whether it has ended


class ClosureCell(Local):
    """This is the type of a variable that changes while a closure may still read it.

    Until it is given a value, its type is unknown.
    """

    def __init__(self, variable: str, held: Any = types.unknown) -> None:
        super().__init__(variable, held)
        self.variable = variable
        self.held = held
        self.sort = (ClosureCell, variable)

    def unify(self, context: Any, other: Any) -> Any:
        if not isinstance(other, ClosureCell) or other.sort != self.sort:
            return None
        if is_empty_cell(self) or is_empty_cell(other):
            return other if is_empty_cell(self) else self
        held = context.unify_pairs(self.held, other.held)
        return None if held is None else ClosureCell(self.variable, held)

    def also_holding(self, kind: Any) -> "ClosureCell":
        if any(isinstance(part, ClosureCell) and part.sort == self.sort for part in parts_of_type(kind)):
            raise Refusal(f"`{self.variable}` is given something that itself uses `{self.variable}`: use a new name")
        wider: ClosureCell | None = self.unify(TYPING, ClosureCell(self.variable, types.unliteral(kind)))
        if wider is None:
            what = f"`{self.variable}`, which a function or a generator may read later,"
            raise Refusal(mixed(what, [words_for(kind), words_for(self.held)]))
        return wider


def is_empty_cell(kind: Any) -> bool:
    return isinstance(kind, ClosureCell) and kind.held is types.unknown


class Shared(OurType, types.IteratorType):
    """This is the type of an iterator that may be used more than once, as its address.

    numba's own are copied when they are stored.
    """

    def __init__(self, source_type: Any) -> None:
        super().__init__(source_type)
        self.source_type = source_type

    @property
    def yield_type(self) -> Any:
        return self.source_type.yield_type

    def unify(self, context: Any, other: Any) -> Any:
        other = _plain(other)
        is_sequence = isinstance(other, types.RangeType | types.UniTuple)
        return Resumable(other, self) if is_sequence and other.iterator_type == self.source_type else None


class Resumable(OurType, types.IterableType):
    """This is the type of a range or a tuple on one path, and an iterator on another.

    An example is `reversed(seats) if is_back else seats`.
    """

    def __init__(self, sequence: Any, source_type: Shared) -> None:
        super().__init__(sequence)
        self.sequence = sequence
        self.source_type = source_type

    @property
    def iterator_type(self) -> "Resumed":
        return Resumed(self.source_type)

    def unify(self, context: Any, other: Any) -> Any:
        return self if _plain(other) in (self.sequence, self.source_type) else None


class Resumed(OurType, types.IteratorType):
    """This is the type of a loop's place in a Resumable: the shared iterator, or else one of its own."""

    def __init__(self, source_type: Shared) -> None:
        super().__init__(source_type)
        self.source_type = source_type

    @property
    def yield_type(self) -> Any:
        return self.source_type.yield_type


def _plain(kind: Any) -> Any:
    return types.BaseTuple.from_types(list(map(types.unliteral, kind))) if isinstance(kind, types.Tuple) else kind


register_model(ClosureCell)(models.OpaqueModel)
register_model(Shared)(models.OpaqueModel)


@register_model(Resumable)
class _SharedOrSequence(models.StructModel):
    def __init__(self, manager: Any, kind: Resumable) -> None:
        super().__init__(manager, kind, [("shared", kind.source_type), ("sequence", kind.sequence)])


@register_model(Resumed)
class _SharedOrOwn(models.StructModel):
    def __init__(self, manager: Any, kind: Resumed) -> None:
        super().__init__(manager, kind, [("shared", kind.source_type), ("own", kind.source_type.source_type)])
