"""Giving a worker the user's files, so that it needs no shared disk."""

import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

Parts = tuple[str, ...]  # of a path, which may be another system's

_unpacked: list[tempfile.TemporaryDirectory[str]] = []  # removed as the process ends


def placed(contents: Mapping[Parts, bytes]) -> Callable[[Parts], str]:
    """Where each file is here: in its own place if all are there already, and otherwise in a temporary folder."""
    if all(_holds(Path(*parts), content) for parts, content in contents.items()):
        return lambda parts: str(Path(*parts))
    root = _unpack(contents)
    return lambda parts: str(root.joinpath(*parts[1:]))


def _holds(path: Path, content: bytes) -> bool:
    try:
        return path.read_bytes() == content
    except OSError:
        return False


def _unpack(contents: Mapping[Parts, bytes]) -> Path:
    _unpacked.append(tempfile.TemporaryDirectory(prefix="evenhand-", ignore_cleanup_errors=True))
    root = Path(_unpacked[-1].name)
    for parts, content in contents.items():
        path = root.joinpath(*parts[1:])
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return root
