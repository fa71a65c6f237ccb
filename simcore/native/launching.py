"""Starting the compiler's process. This imports little, so that a command can call it before it loads anything else."""

import atexit
import contextlib
import os
import queue
import subprocess
import sys
from pathlib import Path

from evenhand.simcore.errors import PlayError
from evenhand.simcore.store import UserCache, key_of

_waiting: queue.SimpleQueue[subprocess.Popen[bytes]] = queue.SimpleQueue()  # started for a checked build


def start_if_edited(file: Path, command: str) -> None:
    """Start a compiler now if this file, or one beside it, was saved since this command last ran on it.

    It then loads numba while the command loads the game. A wrong guess costs only time.
    """
    with contextlib.suppress(OSError, ValueError):
        file = file.resolve(strict=True)
        key = key_of("saved", file, command)
        times = key_of(sorted(one.stat().st_mtime_ns for one in file.parent.glob("*.py"))).encode()
        if UserCache().read(key) != times:
            _waiting.put(process := _start(checked=True))
            atexit.register(process.kill)
            UserCache().write(key, times)


def ask_compiler(request: bytes, checked: bool) -> bytes:
    try:
        process = _waiting.get_nowait() if checked else _start(checked)
    except queue.Empty:
        process = _start(checked)
    with process:
        try:
            answer, errors = process.communicate(request)
        finally:
            process.kill()
    if process.returncode:
        said = errors.decode(errors="replace").strip().splitlines()
        raise PlayError(f"the compiler stopped with status {process.returncode}. {said[-1] if said else ''}")
    return answer


def _start(checked: bool) -> subprocess.Popen[bytes]:
    folders = [str(entry) for entry in sys.path if isinstance(entry, str)]  # imports pass over any other entry
    # Nearly all that the child makes is kept until it ends, so collecting garbage would only slow it.
    program = (
        f"import gc, sys; gc.disable(); sys.path[:] = {folders!a}; "
        f"from evenhand.simcore.processes import end_with; end_with({os.getpid()}); "
        "import evenhand.simcore.running.programs; "  # which every request needs, and this one may be yet to come
        "from evenhand.simcore.native.compiler.main import main; main()"
    )
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    environment["NUMBA_BOUNDSCHECK"] = str(int(checked))
    pipe = subprocess.PIPE
    return subprocess.Popen([sys.executable, "-c", program], env=environment, stdin=pipe, stdout=pipe, stderr=pipe)
