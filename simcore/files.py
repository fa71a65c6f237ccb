"""Writing files whole or not at all."""

import contextlib
import itertools
import os
import secrets
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from evenhand.simcore.errors import BadInput
from evenhand.simcore.ownership import encoded
from evenhand.simcore.wording import listing


def write_whole(path: Path, content: bytes | str) -> None:
    """Write beside the target, then rename: an interruption or a full disk leaves the old file as it was."""
    write_together({path: content})


def write_together(files: Mapping[Path, bytes | str | Path], removing: Iterable[Path] = ()) -> None:
    """Replace all these files, or none. Content that is a Path is a draft, which stays one if that fails."""
    drafts = {path: content if isinstance(content, Path) else draft_of(path) for path, content in files.items()}
    spares = {path: draft_of(path) for path in [*files, *removing]}
    begun = []
    new_folders = {*itertools.filterfalse(os.path.exists, (one for path in files for one in path.resolve().parents))}
    try:
        for path, content in files.items():
            with drafts[path].open("ab") as file:
                with contextlib.suppress(OSError):  # the file is new, or its file system has no permissions
                    shutil.copymode(path, drafts[path])
                if not isinstance(content, Path):
                    file.write(encoded(content))
                file.flush()
                os.fsync(file.fileno())
        for path in sorted(spares, key=lambda path: path in files):
            if path.exists():
                _keep_spare(path, spares[path])
            begun.append(path)
            if path in files:
                path.parent.mkdir(parents=True, exist_ok=True)
                drafts[path].replace(path.resolve())
            else:
                path.unlink(missing_ok=True)
    except BaseException as error:
        for one in reversed(begun):
            if drafts.get(one, one).exists():  # it has not yet been replaced or removed
                continue
            spare = spares.pop(one)  # the spare is kept if it can't be put back
            with contextlib.suppress(OSError):
                if one in drafts:
                    one.resolve().replace(drafts[one])
                spare.replace(one.resolve())
        for folder in sorted(new_folders, reverse=True):
            with contextlib.suppress(OSError):
                folder.rmdir()
        if isinstance(error, OSError):
            raise BadInput(f"{path}: can't write it: {error.strerror}.") from None
        raise
    finally:
        for left in [*spares.values(), *(drafts[one] for one, content in files.items() if drafts[one] is not content)]:
            with contextlib.suppress(OSError):
                left.unlink()


def _keep_spare(path: Path, spare: Path) -> None:
    try:
        spare.hardlink_to(path.resolve())
    except OSError:  # not every file system has links
        shutil.copy(path, spare)


def write_new(files: dict[Path, bytes | str], force: bool) -> None:
    """Write files that people go on to edit, and refuse to replace any unless `force` is set."""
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
        folder = next((parent for parent in path.resolve().parents if parent.exists()), None)
        if folder is None:
            raise BadInput(f"{path}: can't write it: its drive isn't there.")
        if not folder.is_dir():
            raise BadInput(f"{path}: can't write it: {folder.name} is a file, not a folder.")
        probe = draft_of(folder / path.name)
        probe.touch()
        try:
            if not path.exists():
                _try_names(probe, path.resolve().relative_to(folder))
        finally:
            probe.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"{path}: can't write it: {error.strerror}.") from None


def _try_names(probe: Path, names: Path) -> None:
    """Move the probe to these names in a folder of its own. Each system has names that it refuses, such as `a?b`."""
    folder = probe.with_name(f".{secrets.token_hex(4)}")
    folder.mkdir()
    try:
        (folder / names).parent.mkdir(parents=True, exist_ok=True)
        probe.replace(folder / names)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def draft_of(path: Path) -> Path:
    """Name a draft in the nearest folder that exists, so that none is made until the file is whole."""
    folder = next(filter(os.path.isdir, path.resolve().parents), path.parent)
    return folder / f".{secrets.token_hex(8)}.part"


def relative_to(path: Path, folder: Path) -> str:
    """Return the path as a file in `folder` would name it: relative, or in full if they are on different drives."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:
        return path.absolute().as_posix()
