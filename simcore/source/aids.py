"""What rewritten code calls, in plain Python. Each goes by its name here, after PREFIX."""

import contextlib
import enum
import functools
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from evenhand.simcore.records.record import FromEnd
from evenhand.simcore.source.limits import too_many_turns

PREFIX = "_evenhand_"


class Endless(Exception):
    """A loop has passed its limit."""


def too_long(turns: int) -> None:
    raise Endless(too_many_turns(turns))


def same_value(one: object, other: object) -> bool:
    """Return `one is other`, but compare whole numbers by value.

    A field gives back a plain integer for the IntEnum's member that it was given.
    """
    are_whole = all(isinstance(value, int) and not isinstance(value, bool) for value in (one, other))
    return one == other if are_whole else one is other


def text_of(value: object) -> str:
    """Return a value's `repr` without the addresses, which differ from run to run."""
    return re.sub(r" at 0x\w+", "", repr(value))


def are_named_members(values: Iterable[Any]) -> bool:
    """Return whether each value is a member that an enum defines, which a combination of flags is not."""
    return all(isinstance(one, enum.Enum) and one.name in type(one).__members__ for one in values)


def in_set_order(values: Iterable[Any]) -> list[Any]:
    """Return the values in ascending order.

    Where `<` doesn't say, an enum's members go as they are defined, and other things by their text.
    """
    members = list(values)
    with contextlib.suppress(TypeError):
        return sorted(members)
    if are_named_members(members):
        return sorted(members, key=lambda one: (type(one).__name__, list(type(one).__members__).index(one.name)))
    return sorted(members, key=text_of)


class AscendingSet(set[Any]):
    """Python leaves a set's order open. A game's is ascending, so that a seed gives the same game everywhere."""

    def __iter__(self) -> Iterator[Any]:
        return self._ascending(len(self))

    def _ascending(self, size: int) -> Iterator[Any]:
        for place in range(size + 1):
            if len(self) != size:
                raise RuntimeError("Set changed size during iteration")
            yield from in_set_order(super().__iter__())[place : place + 1]

    def pop(self) -> Any:
        least = next(iter(self)) if self else super().pop()
        self.remove(least)
        return least

    def __repr__(self) -> str:
        return f"{{{', '.join(map(repr, self))}}}" if self else "set()"


def _ascending(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def wrapped(*sets: Any) -> Any:
        result = method(*sets)
        return AscendingSet(result) if isinstance(result, set) else result

    return wrapped


for _name in (
    "copy",
    "union",
    "intersection",
    "difference",
    "symmetric_difference",
    "__or__",
    "__and__",
    "__sub__",
    "__xor__",
    "__ror__",
    "__rand__",
    "__rsub__",
    "__rxor__",
):
    setattr(AscendingSet, _name, _ascending(getattr(set, _name)))

AIDS = {PREFIX + aid.__name__: aid for aid in (too_long, same_value, AscendingSet, FromEnd)}
