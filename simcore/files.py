"""Writing files whole or not at all."""

import contextlib
import os
import secrets
from collections.abc import Iterable, Mapping
from pathlib import Path

from evenhand.simcore.errors import BadInput
from evenhand.simcore.wording import listing


def write_whole(path: Path, content: bytes | str) -> None:
    """Write beside the target, then rename: an interruption or a full disk leaves the old file as it was."""
    write_together({path: content})


def write_together(files: Mapping[Path, bytes | str | Path], removing: Iterable[Path] = ()) -> None:
    """Replace no file until all are on the disk, then rename them in order. Content that is a Path is a draft."""
    drafts = {path: content if isinstance(content, Path) else draft_of(path) for path, content in files.items()}
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with drafts[path].open("ab") as file:
                if not isinstance(content, Path):
                    file.write(content.encode(errors="backslashreplace") if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
        for path in removing:
            path.unlink(missing_ok=True)
        for path, draft in drafts.items():
            draft.replace(path.resolve())
    except OSError as error:
        raise BadInput(f"{path}: can't write it: {error.strerror}.") from None
    finally:
        for draft in drafts.values():
            with contextlib.suppress(OSError):
                draft.unlink()


def write_new(files: dict[Path, bytes | str], force: bool) -> None:
    """For files that people go on to edit."""
    for path in files:
        check_writable(path)
    if not force and (taken := [path for path in files if path.exists()]):
        raise BadInput(f"{listing(taken)}: already there. Write elsewhere, or replace with --force.")
    write_together(files)


def check_writable(path: Path) -> None:
    """Fail now, and leave nothing behind, if `write_whole(path)` would fail later."""
    try:
        if path.exists() and not path.is_file():
            raise BadInput(f"{path}: can't write it: it is {'a folder' if path.is_dir() else 'not a plain file'}.")
        folder = next(parent for parent in path.resolve().parents if parent.exists())
        if not folder.is_dir():
            raise BadInput(f"{path}: can't write it: {folder.name} is a file, not a folder.")
        probe = draft_of(folder / path.name)
        probe.touch()
        probe.unlink()
    except OSError as error:
        raise BadInput(f"{path}: can't write it: {error.strerror}.") from None


def draft_of(path: Path) -> Path:
    return path.resolve().with_name(f".{secrets.token_hex(8)}.part")


def relative_to(path: Path, folder: Path) -> str:
    """How a file in that folder names the path: in full, if they are on different drives."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:
        return path.absolute().as_posix()
