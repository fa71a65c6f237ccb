"""The files of a git revision, in a folder of their own. The working tree and git's index are left alone."""

import contextlib
import os
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from evenhand.experiments.options.spelling import bad, quoted

SHALLOW = (
    "This clone is shallow, so it lacks most history: use `git fetch --unshallow`, or fetch-depth: 0 in GitHub Actions."
)


@dataclass(frozen=True)
class Revision:
    commit: str
    folder: Path  # which stands for the one that was asked about


@contextlib.contextmanager
def checked_out(name: str, folder: Path) -> Iterator[Revision]:
    inside = _git(folder, "rev-parse", "--show-toplevel", "--show-prefix")
    if inside.returncode:
        said = inside.stderr.strip().splitlines()[0].removeprefix("fatal: ")
        raise bad("against", f"git can't read the history of {folder.absolute()}: {said}.")
    top, prefix = Path(inside.stdout.split("\n")[0]), inside.stdout.split("\n")[1]
    commit = _commit(name, top)
    if commit is None:
        is_shallow = _git(top, "rev-parse", "--is-shallow-repository").stdout.strip() == "true"
        hint = SHALLOW if is_shallow else "Give a branch, a tag or a commit, and fetch it first if it is new."
        if _commit(f"origin/{name}", top):
            hint = f"Did you mean {quoted(f'origin/{name}')}?"
        raise bad("against", f"git knows no revision {name!r}. {hint}")
    with tempfile.TemporaryDirectory(prefix="evenhand-", ignore_cleanup_errors=True) as temporary:
        files, index = Path(temporary, "files").resolve(), Path(temporary, "index")
        for step in (["read-tree", commit], ["checkout-index", "--all", f"--prefix={files.as_posix()}/"]):
            if (ran := _git(top, *step, GIT_INDEX_FILE=str(index))).returncode:
                raise bad("against", f"git can't get the files of {name}: {ran.stderr.strip().splitlines()[-1]}")
        yield Revision(commit, files / prefix)


def _commit(name: str, folder: Path) -> str | None:
    found = _git(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
    return None if found.returncode else found.stdout.strip()


def _git(folder: Path, *words: str, **environment: str) -> subprocess.CompletedProcess[str]:
    line, environment = ["git", "-C", str(folder), *words], os.environ | environment
    try:
        return subprocess.run(line, env=environment, capture_output=True, encoding="utf-8", errors="surrogateescape")
    except OSError as error:
        raise bad("against", f"it needs git, which can't be run: {error.strerror}.") from None
