"""All the code and constants that some functions can reach, followed by value, and a hash of it."""

import contextlib
import copy
import dataclasses
import dis
import enum
import functools
import hashlib
import inspect
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from types import BuiltinFunctionType, CodeType, FunctionType, MappingProxyType, MethodType, ModuleType, SimpleNamespace
from typing import Any, cast

import numpy as np

from evenhand.simcore.records.record import ArrayOf, Field, Record
from evenhand.simcore.source.limits import LIMITS, limit
from evenhand.simcore.source.origins import Origin, origin_of

Parts = tuple[str, list[Any]]  # a label, and the values that must be the same too

TOLD = "_evenhand_told"  # on a user's function: the names that only its narration uses, which `prepare` may change
SILENT = "_evenhand_silent"  # on the same: its syntax tree as text, with what the compiler puts in place of narration
_SIMPLE = {int, float, bool, str, type(None), type(...), type(NotImplemented)}
_BY_REPR = int | float | complex | str | bytes | range | slice | np.generic | np.dtype | PurePath | None
_LONG = 100  # a list of more numbers than this is described by its text
_SHARED = _BY_REPR, tuple, frozenset, CodeType
# What an operator or a built-in function may call, though no code names it.
_IMPLIED = "len bool getitem setitem contains iter call eq ne lt le gt ge hash new".split()  # noqa: SIM905


class Reach:
    """This holds all the code and constants that some roots can reach, and a digest of them.

    File names, comments and blank lines play no part in the digest.

    Of a value whose kind it doesn't know, it says only the class. So the digest can find a program, but can't vouch for
    it: `fingerprints.py` and the compiler's trace of its reads do that.
    """

    def __init__(self, *roots: object, names: Iterable[str] = ()) -> None:
        """`names` are members to follow though no code names them."""
        # Both are in an order that depends on nothing but the digest. Values are kept alive, so ids are never reused.
        self.functions: list[FunctionType] = []
        self.values: list[Any] = []
        self.places: dict[int, int] = {}  # by its id, where each value first comes
        self._names = dict.fromkeys(f"__{name}__" for name in _IMPLIED) | dict.fromkeys(names)
        self._owners: list[Any] = []
        self._given: dict[int, tuple[int, frozenset[str]]] = {}  # by owner: the count of names then, and its members
        self.digest = self.follow(*roots)

    def follow(self, *roots: object) -> str:
        """Take in more values, and return a hash of them."""
        hasher = hashlib.sha256()
        pending = self.values
        done = len(self.values)
        pending += roots
        while done < len(pending):
            value = pending[done]
            place = self.places.setdefault(id(value), done)
            if type(value) in _SIMPLE:
                label, parts = repr(value), list[Any]()
            elif place < done and not _is_shared_at_will(value):
                label, parts = f"again {place}", []
            elif type(value) in (tuple, list) and len(value) <= _LONG:
                label, parts = type(value).__name__, list(value)
            else:
                label, parts = self._describe(value)
            hasher.update(f"{len(parts)} {len(label)} {label};".encode(errors="backslashreplace"))
            pending += parts
            done += 1
            if done == len(pending):
                pending += self._members_in_use()
        return hasher.hexdigest()

    def copy(self) -> "Reach":
        """Return one that can follow more values, and leave this as it is."""
        other = Reach()
        vars(other).update({name: copy.copy(part) for name, part in vars(self).items()})
        return other

    def _members_in_use(self) -> Iterator[Any]:
        """Yield the members that have newly come into use.

        Any code may be handed any module, class or object, so each gives the members that any code names.
        """
        for number, owner in enumerate(self._owners):
            count, given = self._given.get(number, (0, frozenset()))
            if count < len(self._names):
                names = [name for name in _members(owner) if name in self._names and name not in given]
                self._given[number] = len(self._names), given.union(names)
                yield from ((number, name, _member(owner, name)) for name in names)

    def _describe(self, value: Any) -> Parts:
        origin = origin_of(value)
        if isinstance(value, enum.Enum):
            self._owners.append(value)
            return "member", [type(value), value.name, value.value]
        if isinstance(value, _BY_REPR) and origin is Origin.LIBRARY:
            return repr(value), []
        if isinstance(value, FunctionType) and origin is not Origin.LIBRARY:
            return self._function(value, origin)
        if isinstance(value, CodeType):
            return self._code(value)
        if isinstance(value, type | ModuleType) and origin is not Origin.LIBRARY:
            self._owners.append(value)
            return "owner", _declared(value)
        if isinstance(value, FunctionType | BuiltinFunctionType | np.ufunc | type | ModuleType):
            receiver = getattr(value, "__self__", None)
            return f"{getattr(value, '__module__', '')}.{value.__name__}", [receiver]
        if origin is Origin.LIBRARY and _is_library_callable(value):
            return f"{value.__module__}.{value.__name__}", []
        if found := _contents(value):
            if origin.is_authored and getattr(value, "__dict__", None):
                self._owners.append(value)
            return found
        if isinstance(value, SimpleNamespace) or origin.is_authored:
            self._owners.append(value)
            compared = dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
            return "object", [type(value), *(getattr(value, field.name, None) for field in compared)]
        return self._unknown(value)

    def _unknown(self, value: Any) -> Parts:
        return type(value).__qualname__, []

    def _function(self, function: FunctionType, origin: Origin) -> Parts:
        self.functions.append(function)
        code = function.__code__
        scope = scope_of(function)
        names, loads, layout = _outline_of(code)
        told = vars(function).get(TOLD, ())
        self._names |= dict.fromkeys(name for name in names if name not in told)
        values = [scope.get(name, f"no {name}") for name in loads if name not in told]
        label = f"function {origin.name} {layout} {[limit(name, function) for name in LIMITS]}"
        return label, [code, vars(function).get(SILENT), function.__defaults__, function.__kwdefaults__, *values]

    def _code(self, code: CodeType) -> Parts:
        names = code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars
        arguments = code.co_argcount, code.co_kwonlyargcount, code.co_flags
        return repr((code.co_code.hex(), code.co_exceptiontable, names, arguments)), list(code.co_consts)


@functools.lru_cache(maxsize=4096)
def _outline_of(code: CodeType) -> tuple[list[str], list[str], str]:
    """Return the names that some code mentions, those that it loads from around it, and how it lies on its lines."""
    codes = codes_in(code)
    loads = dict.fromkeys([*code.co_freevars, *(name for inner in codes for name in globals_loaded(inner))])
    spans = [(start, line) for inner in codes for start, _, line in inner.co_lines()]
    ranks = {line: rank for rank, line in enumerate(sorted({line for _, line in spans if line}))}
    layout = repr([(start, ranks.get(line or 0)) for start, line in spans])  # a fault names its line by rank
    return [name for inner in codes for name in inner.co_names], list(loads), layout


def _is_shared_at_will(value: Any) -> bool:
    """Return whether Python may make one object of two that are equal."""
    return isinstance(value, _SHARED) and (isinstance(value, PurePath) or not hasattr(value, "__dict__"))


def globals_loaded(code: CodeType) -> Iterator[str]:
    """Yield the names of the globals that some code loads. `dis` takes ten times as long to say this."""
    argument = 0
    for operation, byte in zip(code.co_code[::2], code.co_code[1::2]):
        argument |= byte
        if operation == dis.opmap["LOAD_GLOBAL"]:
            yield code.co_names[argument >> 1]
        argument = argument << 8 if operation == dis.EXTENDED_ARG else 0


def _is_library_callable(value: Any) -> bool:
    """Return whether a value is a callable of NumPy's or numba's.

    One that wraps a user's function has that function's module.
    """
    return (
        callable(value)
        and hasattr(value, "__name__")
        and str(getattr(value, "__module__", "")).startswith(("numpy", "numba."))
    )


def _declared(owner: Any) -> list[Any]:
    if isinstance(owner, ModuleType):
        return []
    if issubclass(owner, Record):
        return [[(field.name, field.offset, field.kind) for field in owner._fields.values()], owner.__bases__]
    return [getattr(owner, "_fields", None), getattr(owner, "__members__", None), owner.__bases__]


def _members(owner: Any) -> list[str]:
    """Return the names of an owner's own members. A class's parents, and an object's class, are followed apart."""
    if isinstance(owner, ModuleType):
        return sorted({*vars(owner), *dir(owner)}) if origin_of(owner) is not Origin.KIT else owner.__all__
    slots = (
        []
        if isinstance(owner, type)
        else [name for kind in type(owner).__mro__ for name in vars(kind).get("__slots__", ())]
    )
    names = sorted({*getattr(owner, "__dict__", ()), *slots})
    # What a cached property has left behind depends on whether it was read yet.
    return [name for name in names if not isinstance(getattr(type(owner), name, None), functools.cached_property)]


def _member(owner: Any, name: str) -> Any:
    member = inspect.getattr_static(owner, name) if isinstance(owner, type) else getattr(owner, name, None)
    is_descriptor = isinstance(member, Field) or inspect.isdatadescriptor(member)  # of a field, which is described
    return None if is_descriptor and not isinstance(member, property) else member


def _contents(value: Any) -> Parts | None:
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return f"{value.dtype} {value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}", []
    if isinstance(value, list | tuple):
        if len(value) > _LONG and {int, float, bool}.issuperset(map(type, value)):
            return repr(value), []
        return "sequence", [type(value), *value]
    if isinstance(value, set | frozenset):
        members = value if all(isinstance(one, int) for one in value) else sorted(value, key=repr)
        return "set", [type(value), *members]
    if isinstance(value, dict | MappingProxyType):
        return "dict", [type(value), *value.items()]
    if isinstance(value, ArrayOf):
        return f"array {value.length}", [value.element]
    if isinstance(value, property):
        return "property", [value.fget, value.fset]
    if isinstance(value, functools.cached_property):
        return "cached property", [value.func]
    if isinstance(value, staticmethod | classmethod):
        return type(value).__name__, [value.__func__]
    if isinstance(value, MethodType) and origin_of(value.__func__).is_authored:
        return "method", [value.__func__, value.__self__]
    if hasattr(type(value), "nopython_signatures"):  # a function that its author had numba compile
        signatures = None if value._can_compile else repr(value.signatures)
        return f"jitted {value.targetoptions} {value.locals} {signatures}", [value.py_func]
    return None


def scope_of(function: FunctionType) -> dict[str, Any]:
    """Return what the names that a function doesn't bind stand for."""
    scope: dict[str, Any] = cast(Any, function).__builtins__ | function.__globals__
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
        with contextlib.suppress(ValueError):  # it is empty
            scope[name] = cell.cell_contents
    return scope


def codes_in(code: CodeType) -> list[CodeType]:
    """Return a code object, and those of the functions, lambdas and comprehensions inside it."""
    codes = [code]
    for outer in codes:
        codes += [inner for inner in outer.co_consts if isinstance(inner, CodeType)]
    return codes


def lines_of(function: FunctionType) -> list[int]:
    return sorted({line for code in codes_in(function.__code__) for _, _, line in code.co_lines() if line})
