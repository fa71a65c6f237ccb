"""A hash of all the code and constants that a function can reach."""

import dis
import enum
import hashlib
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from evenhand.simcore.records.record import ArrayOf, Record

LIBRARIES = {"numpy", "numba", *sys.stdlib_module_names}


def digest(*roots: object) -> str:
    """Follow globals, closures, defaults and methods, by value: file names and dates play no part."""
    hasher = hashlib.sha256()
    seen: dict[int, int] = {}
    pending = list(roots)
    for value in pending:  # the list keeps each value alive, so ids are never reused
        if isinstance(value, FunctionType | type) and id(value) in seen:
            hasher.update(f"again {seen[id(value)]};".encode())
            continue
        label, parts = _describe(value)
        if isinstance(value, FunctionType | type):
            seen[id(value)] = len(seen)
        hasher.update(f"{len(parts)} {len(label)} {label};".encode(errors="backslashreplace"))
        pending += parts
    return hasher.hexdigest()


def _describe(value: Any) -> tuple[str, list[Any]]:
    value = getattr(value, "py_func", value)  # a function that its author jitted
    if isinstance(value, FunctionType) and (value.__module__ or "").split(".")[0] not in LIBRARIES:
        return "function", [value.__code__, value.__defaults__, *_references(value)]
    if isinstance(value, CodeType):
        shape = value.co_code.hex(), value.co_names, value.co_varnames, value.co_freevars, value.co_argcount
        return repr(shape), list(value.co_consts)
    if isinstance(value, type) and issubclass(value, Record):
        fields = [(field.name, field.offset, field.kind) for field in value._fields.values()]
        members = {name: getattr(value, name) for name in dir(value) if name not in dir(Record)}
        return "record", [*fields, *(pair for pair in members.items() if isinstance(pair[1], FunctionType))]
    if isinstance(value, enum.EnumMeta):
        return "enum", [(name, member.value) for name, member in value.__members__.items()]  # type: ignore[var-annotated]
    if isinstance(value, ArrayOf):
        return f"array {value.length}", [value.element]
    if isinstance(value, tuple | list):
        return repr(getattr(value, "_fields", "tuple")), list(value)
    if isinstance(value, frozenset):
        return "set", sorted(value, key=repr)
    if isinstance(value, np.ndarray):
        return f"{value.dtype} {value.shape} {value.tobytes().hex()}", []
    if isinstance(value, int | float | complex | str | bytes | np.generic | np.dtype | None):
        return repr(value), []
    # Nothing else has a value that compiled code can use, beyond being this library's function or class.
    return f"{getattr(value, '__module__', '')}.{getattr(value, '__qualname__', type(value).__name__)}", []


def _references(function: FunctionType) -> Iterator[Any]:
    cells = dict(zip(function.__code__.co_freevars, (cell.cell_contents for cell in function.__closure__ or ())))
    codes = [function.__code__]
    for code in codes:
        codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
    names = list(dict.fromkeys(name for code in codes for name in code.co_names))
    used = [op.argval for code in codes for op in dis.get_instructions(code) if op.opname == "LOAD_GLOBAL"]
    values = [*cells.values(), *(function.__globals__.get(name) for name in dict.fromkeys(used))]
    modules: list[ModuleType] = []
    for value in values:
        if not isinstance(value, ModuleType):
            yield value
        elif value not in modules:
            modules.append(value)
            yield value.__name__
            if value.__name__.split(".")[0] not in LIBRARIES:
                values += [getattr(value, name) for name in names if hasattr(value, name)]
