"""The fingerprint of Evenhand, and that of any values, from which `running/programs.py` makes a match's.

Among values, only the kinds and modules that are listed here are taken on trust. Any other is described in full, or
not at all.
"""

import contextlib
import dataclasses
import enum
import functools
import hashlib
import operator
import re
import typing
from abc import ABC
from collections.abc import ItemsView, Iterable, KeysView, ValuesView
from types import (
    BuiltinFunctionType,
    CodeType,
    FunctionType,
    MappingProxyType,
    MethodDescriptorType,
    ModuleType,
    SimpleNamespace,
    WrapperDescriptorType,
)
from typing import Any, ClassVar

import numpy as np

from evenhand.simcore.source.aids import PREFIX
from evenhand.simcore.source.origins import ROOT, Origin, origin_of
from evenhand.simcore.source.reach import Parts, Reach, scope_of

_CONTAINERS = list, tuple, set, frozenset, dict, MappingProxyType, np.ndarray
_STATELESS = object, ABC, typing.Generic, typing.Protocol
# What these give depends on their arguments alone, and not on a file, the time or the environment.
_PURE_MODULES = """abc array bisect builtins cmath collections copy copyreg dataclasses enum fractions functools heapq
    itertools math numba numpy operator re statistics string types typing""".split()  # noqa: SIM905
_IMPURE_BUILT_INS = "__import__ eval exec getattr globals id input open vars".split()  # noqa: SIM905
_READING_BY_TEXT = {"attrgetter", "methodcaller", "format"}  # these are given the name of a member as a text
_NOT_RUN_IN_PLAY = "__init__ __post_init__ __repr__ __str__ __format__ __annotate_func__".split()  # noqa: SIM905


@functools.cache
def evenhand_fingerprint(folders: tuple[str, ...] = ("simcore", "strategies", "experiments")) -> str:
    """Return a hash of our own code and tables, alike on any system. By default it covers all that plays or learns."""
    files = sorted(
        (file.relative_to(ROOT).as_posix(), hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).hexdigest())
        for folder in folders
        for file in (ROOT / folder).rglob("*")
        if file.suffix in (".py", ".csv")
    )
    return hashlib.sha256(repr(files).encode()).hexdigest()


def fingerprint_of(*values: object, names: Iterable[str] = ()) -> str | None:
    """Return a hash of all that some values hold and can do, or None where that can't be told."""
    found = Thorough(*values, names=names)
    return None if found.undescribed else found.digest


class Thorough(Reach):
    """This is a reach whose digest vouches for its roots, unless something in it is `undescribed`."""

    def __init__(self, *roots: object, names: Iterable[str] = ()) -> None:
        self.undescribed: list[object] = []
        super().__init__(*roots, names=names)

    def _describe(self, value: Any) -> Parts:
        label, parts = super()._describe(value)
        origin = origin_of(value)
        if isinstance(value, FunctionType) and origin is not Origin.LIBRARY:
            if origin not in (Origin.USER, Origin.INSTALLED):
                parts = _without_library_globals(value, parts)
            elif "__dict__" in value.__code__.co_names:
                self.undescribed.append(value)
            if origin.is_authored and _has_attributes(value):
                self._owners.append(value)
        elif isinstance(value, CodeType) and _READING_BY_TEXT.intersection(value.co_names):
            texts = " ".join(one for one in value.co_consts if isinstance(one, str))
            self._names |= dict.fromkeys(re.findall(r"\w+", texts))
        elif isinstance(value, type) and origin.is_authored:
            parts = [*parts, type(value), *_special_methods(value)]
        elif isinstance(value, FunctionType | BuiltinFunctionType | type | ModuleType):
            if origin is Origin.LIBRARY and not _is_pure(value):
                self.undescribed.append(value)
            elif origin is Origin.LIBRARY and isinstance(value, ModuleType):
                parts = [*parts, *_numbers_and_texts(value)]
            elif isinstance(value, BuiltinFunctionType) and isinstance(value.__self__, ModuleType):
                parts = []  # its module is in its name
        elif isinstance(value, SimpleNamespace):
            parts = [*parts, vars(value)]
        elif _has_more_than_its_members(value, origin):
            parts = [*parts, *self._unknown(value)[1]]
        return label, parts

    def _unknown(self, value: Any) -> Parts:
        """Describe a value of an unknown kind by what pickle would need in order to make it again."""
        label = type(value).__qualname__
        if isinstance(value, MethodDescriptorType | WrapperDescriptorType):
            return value.__qualname__, [value.__objclass__]
        if dataclasses.is_dataclass(value) and origin_of(value) in (Origin.KIT, Origin.ENGINE):
            self._owners.append(value)  # such as a Game, most of which plays no part in play
            return label, []
        if isinstance(value, KeysView | ValuesView | ItemsView) and origin_of(value) is Origin.LIBRARY:
            return label, list(value)
        if isinstance(value, operator.attrgetter):  # no code need name the members that it reads
            self._names |= dict.fromkeys(name for path in value.__reduce__()[1] for name in path.split("."))
        with contextlib.suppress(Exception):
            maker, arguments, state, items, pairs = (*value.__reduce_ex__(4), None, None, None)[:5]
            if callable(maker):  # and not a letter of the name that pickle would look it up by
                return label, [maker, arguments, state, list(items or ()), list(pairs or ())]
        self.undescribed.append(value)
        return label, []


class Remembering(Thorough):
    """This describes each function and class once for all reaches, so it is for a process in which none changes."""

    _known: ClassVar[dict[int, tuple[object, Parts, Thorough]]] = {}

    def _describe(self, value: Any) -> Parts:
        if not isinstance(value, FunctionType | CodeType | type):
            return super()._describe(value)
        if id(value) not in self._known:
            alone = Thorough()
            self._known[id(value)] = value, alone._describe(value), alone
        _, (label, parts), alone = self._known[id(value)]
        if isinstance(value, type):  # a method that runs while compiling may go by its class's name
            label += value.__qualname__
        self.functions += alone.functions
        self.undescribed += alone.undescribed
        self._owners += alone._owners
        self._names |= alone._names
        return label, parts


def _without_library_globals(function: FunctionType, parts: list[Any]) -> list[Any]:
    """Return a function's parts without the library objects that it names as globals.

    Evenhand's own code is trusted with any library: it reads no file and no clock in play.
    """
    scope = scope_of(function)
    given = [scope.get(name) for name in function.__code__.co_freevars]
    return [
        part
        for part in parts
        if origin_of(part) is not Origin.LIBRARY
        or isinstance(part, (CodeType, int, float, str, *_CONTAINERS))
        or any(part is one for one in given)
    ]


def _has_attributes(function: FunctionType) -> bool:
    """Return whether its author has given it any, as in `mine.cost = 3`."""
    return any(not name.startswith(("__", PREFIX)) for name in vars(function))


def _has_more_than_its_members(value: Any, origin: Origin) -> bool:
    """Return whether it is of a subclass of a library's class, such as a list with attributes or a defaultdict."""
    kind = type(value)
    if kind in _CONTAINERS or isinstance(value, enum.Enum):
        return False
    if isinstance(value, tuple) and hasattr(kind, "_fields"):
        return bool(getattr(value, "__dict__", None))
    if origin.is_authored:
        return any(origin_of(base) is Origin.LIBRARY and base not in _STATELESS for base in kind.__mro__)
    return isinstance(value, _CONTAINERS)


def _special_methods(kind: type) -> list[tuple[str, FunctionType]]:
    """Return those that its author wrote, which Python calls though no code names them."""
    return [
        (name, member)
        for name, member in vars(kind).items()
        if name.startswith("__") and name not in _NOT_RUN_IN_PLAY and isinstance(member, FunctionType)
        if origin_of(member).is_authored and not member.__code__.co_filename.startswith("<")
    ]


def _numbers_and_texts(module: ModuleType) -> list[tuple[str, object]]:
    return sorted(
        (name, one) for name, one in vars(module).items() if name[0] != "_" and type(one) in (int, float, str)
    )


def _is_pure(value: Any) -> bool:
    module = value.__name__ if isinstance(value, ModuleType) else value.__module__
    if module is None:  # a method, whose owner is described
        return True
    if module == "builtins" and value.__name__ in (*_IMPURE_BUILT_INS, module):
        return False
    return module.partition(".")[0].lstrip("_") in _PURE_MODULES and not getattr(value, "__wrapped__", None)
