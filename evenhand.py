"""Evenhand's public Python names: all that a game file or a strategy file needs.

They load on first use. docs/game-contract.md describes them.
"""

import importlib
import importlib.util
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from simcore.kit import *  # noqa: F403


def __getattr__(name: str) -> Any:
    if name == "__all__" or not name.startswith("_"):
        _refuse_if_hidden("simcore")
        kit = importlib.import_module("simcore.kit")
        if name in ("__all__", *kit.__all__):
            return getattr(kit, name)
    raise AttributeError(f"module 'evenhand' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__getattr__("__all__"))


def _refuse_if_hidden(package: str) -> None:
    """Our packages have common names, so a user's own file or folder can stand in the way of one."""
    spec = importlib.util.find_spec(package)
    if spec and spec.origin and Path(spec.origin).resolve().parent != Path(__file__).resolve().parent / package:
        raise ImportError(f"{spec.origin} hides Evenhand's own {package!r} package. Rename it, or run from elsewhere.")
