"""Whose code a function or a class is. This goes by its file, as a user's module can have any name."""

import enum
import functools
import site
import sys
import sysconfig
from pathlib import Path
from types import FunctionType, ModuleType

ROOT = Path(__file__).parents[2]
_STANDARD = Path(sysconfig.get_path("stdlib"))
_INSTALLED = [Path(folder) for folder in (*site.getsitepackages(), site.getusersitepackages())]


class Origin(enum.Enum):
    LIBRARY = enum.auto()  # Python, NumPy or numba, whose functions numba knows or nobody can compile
    INSTALLED = enum.auto()  # any other package
    ENGINE = enum.auto()
    KIT = enum.auto()
    BUILT_IN = enum.auto()  # one of our games or scripts
    USER = enum.auto()

    @property
    def is_authored(self) -> bool:
        return self in (Origin.INSTALLED, Origin.BUILT_IN, Origin.USER)


def origin_of(value: object) -> Origin:
    """Of a function, a module or a class; or else of the value's class."""
    if isinstance(value, FunctionType):
        name = value.__code__.co_filename
        return origin_of_file(value.__globals__.get("__file__") or name if name.startswith("<") else name)
    if isinstance(value, ModuleType):
        file = getattr(value, "__file__", None) or next(iter(getattr(value, "__path__", ())), None)
        return origin_of_file(file) if file else Origin.LIBRARY
    kind = value if isinstance(value, type) else type(value)
    module = sys.modules.get(kind.__module__)  # a user's is not kept there, and another may have its name
    found: object = functools.reduce(
        lambda owner, name: getattr(owner, name, None), kind.__qualname__.split("."), module
    )
    is_made_in_c = kind.__flags__ & 1 << 8 or kind.__module__ == "builtins"  # an immutable type
    if is_made_in_c:
        return Origin.LIBRARY
    return origin_of(module) if found is kind else Origin.USER


@functools.cache
def origin_of_file(name: str) -> Origin:
    path = Path(name)
    if name.startswith("<"):
        return Origin.LIBRARY if name.startswith("<frozen") else Origin.USER
    inside = path.relative_to(ROOT).parts if path.is_relative_to(ROOT) else ()
    match inside:
        case ("simcore", "kit" | "records", *_) | ("simcore", "native", "compiler", "prelude", *_):
            return Origin.KIT
        case ("simcore", "games", *_):
            return Origin.BUILT_IN
        case ("strategies", strategy, *_) if strategy not in ("search", "learned", "playbook", "random.py"):
            return Origin.BUILT_IN
        case ("simcore" | "strategies" | "experiments" | "reports" | "cli.py", *_):
            return Origin.ENGINE
        case ("__init__.py",):
            return Origin.KIT
    for folder in _INSTALLED:
        if path.is_relative_to(folder):
            return Origin.LIBRARY if path.relative_to(folder).parts[0] in ("numpy", "numba") else Origin.INSTALLED
    return Origin.LIBRARY if path.is_relative_to(_STANDARD) else Origin.USER
