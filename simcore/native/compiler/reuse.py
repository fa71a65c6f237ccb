"""Taking a function from an earlier program, where all that it can reach is the same.

Only a function whose arguments and result mean the same in any run can be taken: numbers, records, and lists and tuples
of those. Any other, such as one that is given a lambda or a text, comes along with its caller.
"""

import contextlib
import io
import pickle
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from numba import types

from evenhand.simcore.native.compiler.compiled import Compiled, authors, compiled, symbols_under, units
from evenhand.simcore.native.compiler.prelude import dicts, iterables, lists, mappings, numbers, records, sets
from evenhand.simcore.native.compiler.syntax import forms
from evenhand.simcore.native.compiler.syntax.preparing import is_lifted
from evenhand.simcore.native.compiler.types import LocalList, LocalTuple, Pointer
from evenhand.simcore.native.compiler.views import Overwrites, overwritten
from evenhand.simcore.native.translations import Translation, Translations
from evenhand.simcore.records.record import Record
from evenhand.simcore.source import aids
from evenhand.simcore.source.fingerprints import Remembering
from evenhand.simcore.source.reach import codes_in

_PLAIN = {str(kind): kind for kind in (types.int64, types.uint64, types.float64, types.boolean, types.none)}


def _names_in_the_prelude() -> tuple[str, ...]:
    modules = dicts, iterables, lists, mappings, numbers, records, sets, forms, aids
    functions = [one for module in modules for one in vars(module).values() if isinstance(one, FunctionType)]
    return tuple(sorted({name for one in functions for code in codes_in(one.__code__) for name in code.co_names}))


# The members that compiled code may ask of an author's class, though no code of the program names them.
IMPLIED_NAMES = "_field_defaults", *_names_in_the_prelude()


class _NotPortable(Exception):
    """A type means something else in another run, or can't be named there."""


@dataclass(frozen=True)
class _Interface:
    result: Any  # as `_described` gives it
    allocates: bool
    makes_list: bool
    overwritten: frozenset[Any]
    has_frame: bool


class Reuse:
    def __init__(self) -> None:
        self._earlier: Translations | None = None
        self._shared: tuple[object, ...] = ()
        self._reaches: dict[tuple[FunctionType, tuple[Any, ...]], Remembering] = {}

    def start(self, earlier: Translations, *shared: object) -> None:
        """`shared` is all that the functions take from the program as a whole."""
        self._earlier = earlier
        self._shared = shared

    def find(self, function: FunctionType, arguments: tuple[Any, ...]) -> Compiled | None:
        if self._earlier is None or is_lifted(function):
            return None
        try:
            given = [_described(kind) for kind in arguments]
        except _NotPortable:
            return None
        reach = Remembering(function, given, function.__qualname__, self._shared, names=IMPLIED_NAMES)
        if reach.undescribed:
            return None
        self._reaches[function, arguments] = reach
        entry = self._earlier.entries.get(reach.digest)
        if entry is None:
            return None
        written = {symbol: reach.functions[place] for symbol, place in entry.units.items() if place is not None}
        if any(authors.get(symbol, one).__code__ is not one.__code__ for symbol, one in written.items()):
            return None  # it is in use for a twin, whose lines a failure would name
        authors.update(written)
        units.update({symbol: self._earlier.units[symbol] for symbol in entry.units})
        interface: _Interface = _Unpickler(entry.interface, reach).load()
        overwritten.update(interface.overwritten)
        return Compiled(
            entry.symbol,
            _type_of(interface.result),
            is_done=True,
            allocates=interface.allocates,
            makes_list=interface.makes_list,
            overwrites=Overwrites(set(interface.overwritten), has_frame=interface.has_frame),
        )

    def translations(self) -> Translations:
        """Return all of this program that a later one may take."""
        earlier = self._earlier.entries if self._earlier else {}
        entries = {key: entry for key, entry in earlier.items() if entry.symbol in units}
        # A function may have compiled on a guess at the result of a caller that then failed, for types that it was
        # only tried with.
        unfit = {found.symbol for found in compiled.values() if found.failure or not found.is_described}
        for key, found in compiled.items():
            if key in self._reaches and not (found.is_reused or _runs_any(found, unfit)):
                with contextlib.suppress(_NotPortable):
                    entries[self._reaches[key].digest] = _translation(found, self._reaches[key])
        return Translations(entries, {symbol: units[symbol] for entry in entries.values() for symbol in entry.units})


reuse = Reuse()


def _runs_any(found: Compiled, symbols: set[str]) -> bool:
    """Return whether a function is one of these, or leads to one. They need have no units."""
    if found.symbol in symbols:
        return True
    return any(not symbols.isdisjoint(units[one].calls) for one in symbols_under([found.symbol], but=symbols))


def _translation(found: Compiled, reach: Remembering) -> Translation:
    symbols = symbols_under([found.symbol])
    places = {id(function.__code__): place for place, function in enumerate(reach.functions)}
    if any(id(authors[symbol].__code__) not in places for symbol in symbols if symbol in authors):
        raise _NotPortable  # the fingerprint would miss an edit of that one
    changes = found.overwrites.reached()
    kinds = frozenset(kind for one in changes for kind in one.kinds)
    has_frame = any(one.has_frame for one in changes)
    pickled = io.BytesIO()
    _Pickler(pickled, reach).dump(
        _Interface(_described(found.result), found.allocates, found.makes_list, kinds, has_frame)
    )
    written = {symbol: places[id(authors[symbol].__code__)] if symbol in authors else None for symbol in symbols}
    return Translation(found.symbol, pickled.getvalue(), written)


def _described(kind: Any) -> Any:
    """Return a type as plain values and classes."""
    if _PLAIN.get(str(kind)) is kind:
        return str(kind)
    match kind:
        case Pointer():
            return "pointer", kind.kind, sorted(kind.marks, key=repr)
        case LocalTuple():
            return "any tuple", _described(kind.held)
        case LocalList():
            return "list", _described(kind.held), kind.is_set
        case types.Optional():
            return "optional", _described(kind.type)
        case types.BaseTuple():
            description = "tuple", [_described(part) for part in kind], getattr(kind, "instance_class", None)
            if _type_of(description) == kind:
                return description
    raise _NotPortable


def _type_of(description: Any) -> Any:
    match description:
        case ("pointer", kind, marks):
            return Pointer(kind, frozenset(marks))
        case ("any tuple", held):
            return LocalTuple(_type_of(held))
        case ("list", held, is_set):
            return LocalList(_type_of(held), is_set)
        case ("optional", inner):
            return types.Optional(_type_of(inner))
        case ("tuple", parts, named):
            return types.BaseTuple.from_types([_type_of(part) for part in parts], named)
    return _PLAIN[description]


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, reach: Remembering) -> None:
        super().__init__(file)
        self._places = reach.places

    def persistent_id(self, value: Any) -> int | None:
        if not (isinstance(value, type) and issubclass(value, Record | tuple)):
            return None
        if id(value) not in self._places:
            raise _NotPortable
        return self._places[id(value)]


class _Unpickler(pickle.Unpickler):
    def __init__(self, pickled: bytes, reach: Remembering) -> None:
        super().__init__(io.BytesIO(pickled))
        self._values = reach.values

    def persistent_load(self, place: int) -> Any:
        return self._values[place]
