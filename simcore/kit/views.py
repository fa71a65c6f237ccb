"""Who sees each field of a state, and what it holds. docs/views.md describes the declarations."""

import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, cast

import numpy as np

from evenhand.simcore.kit.chance import Stream
from evenhand.simcore.kit.offers import Offer
from evenhand.simcore.kit.secrets import Secrets
from evenhand.simcore.kit.state import NOBODY, BaseState, Metric
from evenhand.simcore.records.record import ArrayOf, Declaration, Listing, Record, dtype_of
from evenhand.simcore.wording import unknown

Naming = str | type[IntEnum] | None  # "seat", "seats", "item", a table's name, or an enum


@dataclass(frozen=True)
class Sight:
    per: tuple[Naming, ...] = ()
    holds: Naming = None
    seen_by: str = "all"
    dealt_from: str | None = None
    among: tuple[int, ...] = ()
    is_bookkeeping: bool = False


def declare(
    start: Any = None,
    *,
    per: Naming | Sequence[Naming] = (),
    holds: Naming = None,
    seen_by: str = "all",
    dealt_from: str | None = None,
    among: Sequence[int] = (),
    bookkeeping: bool = False,
) -> Any:
    """Say who sees a field of the state, and what it holds. `start` is its first value, its `size` or its `metric`.

    `per` says what an array's indexes are, and `holds` what its values are: "seat", "item", a table or an IntEnum.
    `seen_by` is "all", "owner", "nobody", or the name of a field that holds a seat. What is hidden is redealt: cards
    among those of the field that they were `dealt_from`, and other values from `among`.
    """
    levels = tuple(per) if isinstance(per, list | tuple) else (per,)
    sight = Sight(levels, holds, seen_by, dealt_from, tuple(among), bookkeeping)
    return replace(start if isinstance(start, Declaration) else Declaration(initial=start), sight=sight)


@dataclass(frozen=True)
class IndexLevel:
    """One index on the way to a part."""

    depth: int  # how many names come before it
    length: int
    step: int  # in bytes
    per: Naming


@dataclass(frozen=True)
class Part:
    """A number or a pile of a state, with all its copies in the arrays that it lies in."""

    path: tuple[str, ...]
    kind: Any
    offset: int
    levels: tuple[IndexLevel, ...]
    sight: Sight

    def __str__(self) -> str:
        return ".".join(self.path)

    @property
    def is_pile(self) -> bool:
        return not isinstance(self.kind, np.dtype)

    @property
    def is_hidden(self) -> bool:
        return self.sight.seen_by != "all"

    @property
    def seat_level(self) -> int | None:
        return next((number for number, level in enumerate(self.levels) if level.per == "seat"), None)

    @property
    def copies(self) -> int:
        return math.prod(level.length for level in self.levels)

    def cells(self) -> Iterator[tuple[tuple[int, ...], int]]:
        """Each copy's indexes and offset."""
        for indexes in itertools.product(*(range(level.length) for level in self.levels)):
            yield indexes, self.offset + sum(index * level.step for index, level in zip(indexes, self.levels))

    def owner_of(self, indexes: Sequence[int]) -> int:
        return NOBODY if self.seat_level is None else indexes[self.seat_level]


def layout_of(state: type[BaseState]) -> list[Part]:
    """All but its streams and its private fields."""
    return _layout(cast(Any, state))


@functools.lru_cache(maxsize=32)
def _layout(state: Any) -> list[Part]:
    own = {"seat": Sight(holds="seat"), "faction": Sight(per=("seat",), holds="faction")}
    own |= dict.fromkeys(["ending", "winners"], Sight(is_bookkeeping=True))
    return list(_parts(state, Part((), state, 0, (), Sight()), own))


def _parts(record: type[Record], outer: Part, own: dict[str, Sight]) -> Iterator[Part]:
    own = own | dict.fromkeys(["proposer", "partner"] if issubclass(record, Offer) else [], Sight(holds="seat"))
    own |= {"revealed": Sight(per=("seat",))} if issubclass(record, Secrets) else {}
    for name, field in record._fields.items():
        kind, path, levels = field.kind, (*outer.path, name), outer.levels
        sight = field.declared.sight or own.get(name) or Sight()
        per = sight.per or (("seat",) if isinstance(field.declared, Metric) and isinstance(kind, ArrayOf) else ())
        while isinstance(kind, ArrayOf):
            levels += (IndexLevel(len(path), kind.length, dtype_of(kind.element).itemsize, per[0] if per else None),)
            kind, per = kind.element, per[1:]
        if per:
            raise TypeError(f"{record.__name__}.{name}: `per` names more levels than its arrays have")
        is_enum = isinstance(field.hint, type) and issubclass(field.hint, IntEnum)
        sight = replace(
            sight,
            holds=sight.holds or (field.hint if is_enum else None),
            seen_by=outer.sight.seen_by if sight.seen_by == "all" else sight.seen_by,
            is_bookkeeping=sight.is_bookkeeping or outer.sight.is_bookkeeping,
        )
        part = Part(path, kind, outer.offset + field.offset, levels, sight)
        if name.startswith("_") or (isinstance(kind, type) and issubclass(kind, Stream)):
            continue
        yield from [part] if isinstance(kind, np.dtype) or issubclass(kind, Listing) else _parts(kind, part, {})


def is_declared(kind: Any) -> bool:
    """Whether any field in it has been through `declare`."""
    while isinstance(kind, ArrayOf):
        kind = kind.element
    return (
        isinstance(kind, type)
        and issubclass(kind, Record)
        and any(field.declared.sight or is_declared(field.kind) for field in kind._fields.values())
    )


def named_by(part: Part, name: str, state: type[BaseState]) -> Part:
    """The field that a declaration names: one beside it, or else one of the state."""
    by_path = {other.path: other for other in layout_of(state)}
    for path in ((*part.path[:-1], name), tuple(name.split("."))):
        if path in by_path:
            return by_path[path]
    raise TypeError(f"{part}: {unknown('field', name, map(str, by_path.values()))}")


def refuse_unsound(state: type[BaseState], tables: Sequence[str], has_items: bool, has_redeal: bool) -> None:
    """A hidden field that nothing redeals would let `search` look at it."""
    namings = ["seat", "seats", "faction", *(["item"] if has_items else []), *tables]
    sources = {named_by(part, part.sight.dealt_from, state) for part in layout_of(state) if part.sight.dealt_from}
    for part in layout_of(state):
        sight, is_whole = part.sight, part.is_pile or part.kind.kind != "f"
        for naming in (sight.holds, *(level.per for level in part.levels)):
            if not (naming is None or naming in namings or (isinstance(naming, type) and issubclass(naming, IntEnum))):
                raise TypeError(f"{part}: {unknown('kind of value', naming, [*namings, 'an IntEnum'])}")
        if sight.seen_by == "owner" and part.seat_level is None:
            raise TypeError(f'{part} is seen by its owner, so it needs per="seat"')
        if sight.seen_by not in ("all", "owner", "nobody"):
            if sight.seen_by not in map(str, layout_of(state)):
                raise TypeError(
                    f"{part}: {unknown('seen_by', sight.seen_by, ['all', 'owner', 'nobody', 'a field of the state'])}"
                )
            viewer = named_by(part, sight.seen_by, state)
            if viewer.levels or viewer.kind != np.int32 or viewer.is_hidden:
                raise TypeError(f"{part}: seen_by must name an `int` that holds one seat, and that all can see")
        if (sight.dealt_from or sight.among or part in sources) and not (part.is_hidden and is_whole):
            raise TypeError(
                f"{part} is redealt, so it must hold whole numbers, and `seen_by` must hide it from someone"
            )
        if sight.among and (part.is_pile or sight.dealt_from):
            raise TypeError(f"{part}: `among` is for a number that was not dealt")
        if sight.dealt_from and (source := named_by(part, sight.dealt_from, state)) != part:
            if source.sight.dealt_from not in (None, source.path[-1]):
                raise TypeError(f"{part}: name the pile that {source} is dealt from")
            if (
                source.is_pile
                and source.copies > 1
                and (len(source.levels) > 1 or None in (source.seat_level, part.seat_level))
            ):
                raise TypeError(f"{part}: dealt_from must name one pile, or one for each seat")
        is_redealt = sight.dealt_from or sight.among or part in sources or (part.is_pile and sight.seen_by == "nobody")
        if part.is_hidden and not (is_redealt or has_redeal):
            how = (
                'dealt_from="deck"' if part.is_pile else 'dealt_from="deck" for a card, or among=range(1, 7) for a die'
            )
            raise TypeError(f"{part} is hidden, so say what else it could be: {how}. Or give the game a `redeal`")
