"""What each operation on a value may change, and what it may give. `purity` applies this to syntax."""

import enum
import functools
import inspect
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import replace
from types import FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from evenhand.simcore.records.listing import Listing
from evenhand.simcore.records.primitives import tell, zeros
from evenhand.simcore.records.record import Array, ArrayOf, Field, Record, expect
from evenhand.simcore.source.neighbours import Neighbours
from evenhand.simcore.source.origins import Origin, origin_of
from evenhand.simcore.source.points_to import (
    PLAIN,
    Arguments,
    Borrowed,
    Closure,
    Constant,
    Method,
    Own,
    Value,
    constant,
)
from evenhand.simcore.source.readers import ReaderKind, method_reader, place_of_out, reader_of

CONTAINERS = (list, set, dict, Counter, deque, np.ndarray)
_EXPLICIT = {"init", "post_init", "new", "init_subclass", "call", "setitem", "delitem", "setattr", "delattr"}
_PASS_ON = ("partial", "reduce", "accumulate", "starmap")  # these call a function with more than items
_MISSING = object()


class Impure(Exception):
    """Something changes the game, if it is reached."""


class Use(enum.IntEnum):
    """These uses are harmless for most types of value. Only the compiler knows a variable's type, so it checks them."""

    LOOPED = enum.auto()  # uses up an iterator
    INDEXED = enum.auto()  # adds a key to a defaultdict
    EXTENDED = enum.auto()  # as by `+=`, which changes a list
    HANDED_OVER = enum.auto()  # to a library that may do anything with it


class Effects:
    """This models each operation on a value. Each method raises Impure where the game is changed."""

    def __init__(self, neighbours: Neighbours) -> None:
        self.neighbours = neighbours
        self.uses: set[tuple[str, int, Use]] = set()  # a variable, a depth inside it, and what is done there
        self.ruled_out: set[tuple[str, str]] = set()  # a variable, and a class that it must hold nothing of
        self.spelt: set[str] = set()  # attributes that are named in a text, as for `attrgetter` or `format`
        self.place: Hashable = None  # the place of the operation in hand
        self.has_grown = self.is_in_doubt = False
        self._held: dict[tuple[Own, str], Value] = defaultdict(set)  # by attribute, or by "" for items
        self.active: set[Hashable] = set()  # what is being called implicitly, so that this ends

    def run(self, function: FunctionType | Closure, arguments: Arguments) -> Value:
        raise NotImplementedError

    def attempt(self, step: Callable[[], Value]) -> Value | None:
        """Return None if the step may change the game."""
        raise NotImplementedError

    def change_global(self, names: set[str]) -> None:
        raise NotImplementedError

    def doubt(self) -> Value:
        """Note something that can't be followed. The proof goes on, as it may yet find a plain change to report."""
        self.is_in_doubt = True
        return set()

    def grow(self, value: set[Any], more: set[Any]) -> None:
        self.has_grown |= not more <= value
        value |= more

    def made(self, items: Value, is_opaque: bool = False) -> Own:
        own = Own(self.place, None, is_opaque)
        self.grow(self._held[own, ""], items)
        return own

    def made_tuple(self, parts: list[Value]) -> Own:
        own = Own(self.place, length=len(parts))
        for index, part in enumerate(parts):
            self.grow(self._held[own, ""], part)
            self.grow(self._held[own, str(index)], part)
        return own

    def unpacked(self, value: Value, count: int) -> list[Value]:
        tuples = {one for one in value if isinstance(one, Own) and one.length == count}
        others = self.looped(value - tuples)
        return [others.union(*(self._held[one, str(index)] for one in tuples)) for index in range(count)]

    def store(self, owners: Value, name: str, value: Value) -> None:
        """Set an attribute, or an item if there is no name."""
        for owner in owners:
            if isinstance(owner, Own):
                self.grow(self._held[owner, name], value)
                setter = _member(owner.kind, name or "__setitem__")
                self._call_if_own(getattr(setter, "fset", setter), Arguments([{owner}], spread=value))
            elif isinstance(owner, Constant):
                self._change_constant(owner.value, name)
                if any(isinstance(one, Borrowed) and one.kind for one in value):
                    self.doubt()  # it could be read back, and changed
            elif isinstance(owner, Borrowed):
                raise Impure

    def extend(self, value: Value, items: Value) -> None:
        for one in value:
            if isinstance(one, Own):
                self.grow(self._held[one, ""], items)

    def sliced(self, value: Value) -> Value:
        """Return what slicing a value may give. A slice is a copy, except of a NumPy array."""
        views = {one for one in value if isinstance(one, Constant) and isinstance(one.value, np.ndarray)}
        return {self.made(self.items(value)), *views}

    def _change_constant(self, value: object, name: str = "") -> Value:
        if isinstance(value, Collection | ModuleType | SimpleNamespace) or origin_of(value).is_authored:
            self.change_global({name} if isinstance(value, ModuleType) else self.neighbours.names_for(value))
        return set()

    def use(self, value: Value, use: Use) -> None:
        for one in value:
            match one:
                case Borrowed(variable, depth, None):
                    self.uses.add((variable, depth, use))
                case Borrowed() if use is Use.HANDED_OVER:
                    self.doubt()
                case Constant(_, defaultdict() as table) if use is Use.INDEXED:
                    self._change_constant(table)
                case Constant(_, table) if use >= Use.EXTENDED and isinstance(table, CONTAINERS):
                    if self.attempt(functools.partial(self._change_constant, table)) is None:
                        self.doubt()

    def items(self, value: Value) -> Value:
        """Return what a loop or an index may give."""
        found: Value = {PLAIN} | self.implied(value)
        for one in value:
            match one:
                case Borrowed(kind=ArrayOf(element)):
                    found.add(one.inner(element))
                case Borrowed(kind=type() as kind) if issubclass(kind, Listing) and "_items" in kind._fields:
                    found |= self.items(self.attribute({one}, "_items"))
                case Borrowed(kind=type() as kind) if issubclass(kind, Record) and not issubclass(kind, Listing):
                    pass  # it has only the items that its special methods give
                case Borrowed():
                    found.add(one.inner())
                case Own():
                    found |= self._held[one, ""]
                case Constant(_, np.ndarray(ndim=dimensions)) if dimensions > 1:
                    found.add(one)
                case Constant(_, enum.EnumMeta() as kind):
                    found |= set(map(constant, kind.__members__.values()))
                case Constant(_, table):
                    found |= set(map(constant, self.neighbours.samples_of(table)))
        return found

    def looped(self, value: Value) -> Value:
        self.use(value, Use.LOOPED)
        return self.items(value)

    def inside(self, value: Value) -> Value:
        """Return the value, and its items at any depth."""
        found = set(value)
        new = value
        while new := self.items(new) - found:
            found |= new
        return found

    def implied(self, value: Value) -> Value:
        """Call each of the author's special methods that formatting, an operator or a built-in function might."""
        found: Value = set()
        for one in value - self.active:
            self.active.add(one)
            found = found.union(*(self._attribute(one, name) for name in self.spelt))
            for kind in self._classes_of(one):
                for method in _special_methods(kind):
                    step = functools.partial(self._call_if_own, method, Arguments([{_as_a(one, kind)}], spread=value))
                    if not isinstance(one, Borrowed) or one.kind:
                        found |= step()
                    elif (result := self.attempt(step)) is not None:
                        found |= result
                    else:
                        self.ruled_out.add((one.variable, kind.__name__))
            self.active.remove(one)
        return found

    def shown(self, value: Value) -> None:
        """Follow the effects of showing a value as text.

        Making a text of a list or a record makes one of each thing in it.
        """
        for one in self.inside(value):
            if isinstance(one, Borrowed) and isinstance(one.kind, type) and issubclass(one.kind, Record):
                self.shown({one.inner(field.kind) for field in one.kind._fields.values() if field.name != "_items"})

    def _classes_of(self, one: Hashable) -> list[type]:
        match one:
            case Borrowed(kind=None):
                return self.neighbours.classes
            case Borrowed(kind=ArrayOf()):
                return [Array]
            case Borrowed(kind=type() as kind) | Own(kind=type() as kind):
                return [kind]
            case Constant(_, value):
                return [type(value)]
        return []

    def _is_object(self, one: Hashable) -> bool:
        """Return whether a value is known to be of a class of the author's or the kit's."""
        return (
            self.neighbours.is_own(type(one.value)) if isinstance(one, Constant) else bool(getattr(one, "kind", None))
        )

    def _call_if_own(self, function: object, arguments: Arguments) -> Value:
        if not isinstance(function, FunctionType) or function.__code__.co_filename.startswith("<"):
            return set()  # it is a library's, or one that a dataclass or a NamedTuple was given
        return self.call({constant(function)}, arguments) if self.neighbours.is_own(function) else set()

    def attribute(self, value: Value, name: str) -> Value:
        return set().union(*(self._attribute(one, name) for one in value))

    def inherited(self, value: Value, name: str, overriding: FunctionType) -> Value:
        """Return what `super().name` may give, in a method of these objects."""
        pairs = [(_as_a(one, kind), base) for one in value for kind in self._classes_of(one) for base in kind.__mro__]
        others = [(one, base) for one, base in pairs if vars(base).get(name, overriding) is not overriding]
        return set().union(*(self._bound(one, base, name) for one, base in others))

    def any_attribute(self, value: Value) -> Value:
        """Return what any attribute of a value may give, for a name that is worked out in play."""
        found: Value = {PLAIN}
        for one in value:
            names = {name for kind in self._classes_of(one) for name in dir(kind)}
            names |= {name for owner, name in self._held if owner == one}
            names |= set(getattr(one.value, "__dict__", ())) if isinstance(one, Constant) else set()
            found = found.union(*(self._attribute(one, name) for name in names if not name.startswith("__")))
        return found

    def _attribute(self, one: Hashable, name: str) -> Value:
        kinds = [kind for kind in self._classes_of(one) if _member(kind, name) is not _MISSING]
        match one:
            case Borrowed() if name in ("tables", "__name__") and not kinds:
                return {PLAIN}
            case Borrowed(kind=None):
                found = set().union(*(self._bound(_as_a(one, kind), kind, name) for kind in self._classes_with(name)))
                if is_library_method(name):
                    found.add(Method(one, name))
                return found or {one.inner()}
            case Borrowed(kind=ArrayOf()) if not kinds and is_library_method(name):  # NumPy can give a view of it
                return {Method(one, name)}
            case Borrowed() if kinds:
                return self._bound(one, kinds[0], name)
            case Borrowed():
                known = self._classes_with(name)
                heirs = [kind for kind in known if isinstance(one.kind, type) and issubclass(kind, one.kind)]
                found = set().union(*(self._bound(replace(one, kind=kind), kind, name) for kind in heirs))
                return found if known and not name.startswith("_") else {one.inner()}
            case Own(kind=None) if one.is_opaque or is_library_method(name):
                return {Method(one, name)} | self._held[one, name]
            case Own(kind=None):
                return {Method(one, name), one} | self._held[one, name]
            case Own():
                return self._held[one, name] | (self._bound(one, kinds[0], name) if kinds else set())
            case Constant(_, value):
                member = _member(value if isinstance(value, type) else type(value), name)
                if isinstance(member, property | functools.cached_property) and not isinstance(value, type):
                    return self._bound(one, type(value), name)
                return {constant(getattr(value, name, None))}
            case Method() | Closure():
                return {PLAIN, one}
        return {PLAIN, Method(PLAIN, name)}

    def _classes_with(self, name: str) -> list[type]:
        return [kind for kind in self.neighbours.classes if _member(kind, name) is not _MISSING]

    def _bound(self, one: Hashable, kind: type, name: str) -> Value:
        """Return what a member of an object's class gives for that object."""
        match member := _member(kind, name):
            case Field(kind=inner) if isinstance(one, Borrowed):
                return {one.inner(inner)}
            case FunctionType():
                return {Method(one, member)}
            case property(fget=getter) | functools.cached_property(func=getter):
                return self.call({constant(getter)}, Arguments([{one}]))
            case staticmethod() | classmethod():
                return {constant(getattr(kind, name))}
            case _ if callable(member) and not isinstance(member, type):
                return {Method(one, getattr(member, "__wrapped__", name))}
        if isinstance(one, Borrowed):
            return {one.inner()}
        return {one, constant(member)} | (self._held[one, ""] if isinstance(one, Own) else set())

    def call(self, functions: Value, arguments: Arguments) -> Value:
        found: Value = set()
        place = self.place
        for function in list(functions):
            found |= self._call(function, arguments)
            self.place = place
        return found

    def _call(self, function: Hashable, arguments: Arguments) -> Value:
        match function:
            case Closure():
                return self.run(function, arguments)
            case Method(owner, str(name)):
                return self._library_method(owner, name, arguments)
            case Method(owner, method):
                return self._call_constant(method, arguments.after(owner))
            case Constant(_, value):
                return self._call_constant(value, arguments) if callable(value) else set()
            case Own(kind=None):
                return self._library(None if function.is_opaque else ReaderKind.PICKS, arguments.after(function))
            case Borrowed(kind=type() as kind) | Own(kind=type() as kind) if _member(kind, "__call__") is not _MISSING:
                return self.call(self._attribute(function, "__call__"), arguments)
            case Borrowed(kind=None):
                return self.doubt()
        return {self.made(self.looped(arguments.all()))}  # the class of a plain value

    def _call_constant(self, function: Any, arguments: Arguments) -> Value:
        first, *rest = arguments.positional or [arguments.spread]
        owner = getattr(function, "__self__", None)
        if function in (tell, expect, zeros):
            return self._library(ReaderKind.DIGESTS, arguments)
        if isinstance(function, FunctionType) and (
            self.neighbours.is_own(function) or origin_of(function) is Origin.KIT
        ):
            return self.run(function, arguments)
        if function in (getattr, hasattr):
            return self.any_attribute(first).union(*rest[1:])
        if function is vars:
            return {self.made(self.any_attribute(first)), *first}
        if function in (setattr, delattr):
            self.store(first, "", arguments.all())
            return {PLAIN}
        if function is type:
            return {constant(kind) for one in first for kind in self._classes_of(one)} | {PLAIN}
        if function in (eval, exec, globals, locals, super):  # these reach what they are not given
            return self.doubt()
        if isinstance(function, type):
            return self._construct(function, arguments)
        if isinstance(function, functools.partial):
            given = set(map(constant, [*function.args, *function.keywords.values()]))
            return self.call({constant(function.func)}, Arguments(spread=given | arguments.all()))
        if isinstance(function, MethodType) and origin_of(function.__func__) is not Origin.LIBRARY:
            return self._call_constant(function.__func__, arguments.after(constant(owner)))
        if hasattr(function, "__wrapped__") and origin_of(function.__wrapped__).is_authored:
            return self._call_constant(function.__wrapped__, arguments)
        if inspect.ismethoddescriptor(function) and hasattr(function, "__objclass__"):  # such as `str.upper`
            return self.call({Method(one, function.__name__) for one in first}, replace(arguments, positional=rest))
        if isinstance(owner, type):  # such as `dict.fromkeys`
            return self._library(reader_of(owner), arguments)
        if owner is not None and not isinstance(owner, ModuleType):
            return self._library_method(constant(owner), function.__name__, arguments)
        if not isinstance(function, FunctionType) and self.neighbours.is_own(type(function)):
            return self.call(self._attribute(constant(function), "__call__"), arguments)
        name = getattr(function, "__name__", type(function).__name__)
        self.use(set().union(*arguments.positional[place_of_out(function) :]), Use.HANDED_OVER)
        return self._library(reader_of(function) or reader_of(type(function)), arguments, name)

    def _construct(self, kind: type, arguments: Arguments) -> Value:
        if isinstance(kind, enum.EnumMeta):
            return self.items({constant(kind)})
        if not (self.neighbours.is_own(kind) or issubclass(kind, Record | BaseException)):
            return self._library(reader_of(kind), arguments, kind.__name__)
        own = Own(self.place, kind)
        self.grow(self._held[own, ""], arguments.all())
        for name in getattr(kind, "__dataclass_fields__", ()):
            self.grow(self._held[own, name], arguments.all() | {self.made(set())})
        self._call_if_own(_member(kind, "__init__"), arguments.after(own))
        self._call_if_own(_member(kind, "__post_init__"), Arguments([{own}]))
        new = getattr(_member(kind, "__new__"), "__func__", None)
        return {own} | self._call_if_own(new, arguments.after(constant(kind)))

    def _library_method(self, owner: Hashable, name: str, arguments: Arguments) -> Value:
        if owner == PLAIN or (name == "__init__" and isinstance(owner, Own)):
            return self._library(ReaderKind.DIGESTS, arguments, name)
        if isinstance(owner, Own) and owner.is_opaque:
            return self._library(None, arguments.after(owner))
        if reader := method_reader(name):
            return self._library(reader, arguments.after(owner), name)
        if isinstance(owner, Constant) and not isinstance(owner.value, CONTAINERS):
            self._change_constant(owner.value)
            return self._library(reader_of(type(owner.value)), arguments)
        if name in ("append", "add", "insert", "setdefault", "appendleft"):
            self.store({owner}, "", arguments.all())
        else:
            self.store({owner}, "", self.items(self._library(ReaderKind.COLLECTS, arguments.after(owner))))
        return self.items({owner}) | arguments.all()

    def _library(self, reader: ReaderKind | None, arguments: Arguments, name: str = "") -> Value:
        given = arguments.all()
        self.use(arguments.named.get("out", set()), Use.HANDED_OVER)
        if reader and "copy" in arguments.named:  # NumPy may then give a view
            reader = ReaderKind.PICKS
        if reader in (ReaderKind.GLANCES, ReaderKind.DIGESTS):
            self.shown(given)
        if reader is ReaderKind.GLANCES:
            return {PLAIN}
        if "getitem" in name or name in ("itemgetter", "format_map"):
            self.use(given, Use.INDEXED)
        items = self.looped(given)
        if name in ("enumerate", "zip") and reader and not arguments.spread and not arguments.named:
            columns = [self.items(value) for value in arguments.positional]
            return {self.made({self.made_tuple(columns if name == "zip" else [{PLAIN}, *columns[:1]])})}
        if reader is None:
            items = self.inside(given)
            self.use(items, Use.HANDED_OVER)
        own = self.made(set(), is_opaque=reader is None)
        # It may call any function that it is given, with the items of its other arguments.
        passed = self.inside(given) if reader is ReaderKind.DIGESTS or name in _PASS_ON else items
        for function in filter(_is_function, items if reader is None else given):
            if (own, function) not in self.active:
                self.active.add((own, function))
                self.grow(self._held[own, ""], self.call({function}, Arguments(spread=passed | self._held[own, ""])))
                self.active.remove((own, function))
        if reader is ReaderKind.DIGESTS:
            return {own}
        # Its items may be tuples of what it was given, as those of `zip` are; or else it may take such tuples apart.
        self.grow(self._held[own, ""], {own} | items | (passed if name == "partial" else set()))
        if name in ("dict", "chain", "from_iterable"):
            self.grow(self._held[own, ""], self.items(items).union(*arguments.named.values()))
        if name == "SimpleNamespace":
            for attribute, value in arguments.named.items():
                self.grow(self._held[own, attribute], value)
        if name in ("copy", "replace", "_replace"):  # a copy has its original's methods, and a record's its bytes too
            return {own} | {one for one in given if self._is_object(one)}
        if reader is ReaderKind.COLLECTS:
            return {own}
        return self._held[own, ""] | {one for one in given if not _is_function(one)}


def is_library_method(name: str) -> bool:
    return bool(method_reader(name)) or any(callable(getattr(kind, name, None)) for kind in CONTAINERS)


def _is_function(one: Hashable) -> bool:
    return isinstance(one, Closure | Method) or (isinstance(one, Constant) and callable(one.value))


def _as_a(one: Hashable, kind: type) -> Hashable:
    return replace(one, kind=kind) if isinstance(one, Borrowed) and one.kind is None else one


def _member(kind: type | None, name: str) -> Any:
    return next((vars(base)[name] for base in (kind.__mro__ if kind else ()) if name in vars(base)), _MISSING)


@functools.lru_cache(maxsize=1024)
def _special_methods(kind: type) -> Iterable[FunctionType]:
    return [
        member
        for base in kind.__mro__
        for name, member in vars(base).items()
        if name.startswith("__") and name.endswith("__") and name.strip("_") not in _EXPLICIT
        if isinstance(member, FunctionType) and origin_of(member).is_authored
    ]
