"""Evenhand's public Python names, which load on first use. docs/api.md lists them.

`from evenhand import *` gives those that a game file or a strategy file needs.
"""

import importlib
import importlib.util
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reports.api import Result as Result
    from reports.api import assert_balanced as assert_balanced
    from reports.api import compare as compare
    from reports.api import load as load
    from reports.api import plot as plot
    from reports.api import robustness as robustness
    from reports.api import simulate as simulate
    from reports.api import sweep as sweep
    from reports.api import tournament as tournament
    from reports.api import tune as tune
    from simcore.errors import PlayError as PlayError
    from simcore.kit import *  # noqa: F403

_ANALYSIS = ("simulate", "compare", "sweep", "tournament", "tune", "robustness", "load", "plot", "assert_balanced")
_HOMES = dict.fromkeys([*_ANALYSIS, "Result"], "reports.api") | {"PlayError": "simcore.errors"}


def __getattr__(name: str) -> Any:
    if name == "__all__" or not name.startswith("_"):
        for package in ("simcore", *(("strategies", "experiments", "reports") if name in _HOMES else ())):
            _refuse_if_hidden(package)
        module = importlib.import_module(_HOMES.get(name, "simcore.kit"))
        if name in _HOMES or name in ("__all__", *module.__all__):
            return getattr(module, name)
    raise AttributeError(f"module 'evenhand' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*_HOMES, *__getattr__("__all__")]


def _refuse_if_hidden(package: str) -> None:
    """Our packages have common names, so a user's own file or folder can stand in the way of one."""
    spec = importlib.util.find_spec(package)
    if spec and spec.origin and Path(spec.origin).resolve().parent != Path(__file__).resolve().parent / package:
        raise ImportError(f"{spec.origin} hides Evenhand's own {package!r} package. Rename it, or run from elsewhere.")
