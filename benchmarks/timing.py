"""Timing several things against one another, in this process and as whole commands."""

import contextlib
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

REPEATS = 15
COMMAND = str(Path(sys.executable).with_name("evenhand"))


def seconds(*tasks: Callable[[], object], repeats: int = REPEATS, one_core: bool = True) -> list[float]:
    """Each task's best time, as a busy machine slows some programs more than others. They take turns on one core."""
    times: list[list[float]] = [[] for _ in tasks]
    with on_one_core() if one_core else contextlib.nullcontext():
        for _ in range(repeats):
            for task, own in zip(tasks, times):
                start = time.perf_counter()
                task()
                own.append(time.perf_counter() - start)
    return [min(own) for own in times]


@contextlib.contextmanager
def on_one_core() -> Iterator[None]:
    """For this thread and those that it starts. Only Linux can; elsewhere a baseline keeps all cores."""
    if sys.platform != "linux":
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [max(cores)])
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def command(line: str, cache: str | None = None) -> str:
    """Run the installed command, and return what it said on standard error."""
    environment = os.environ | ({"EVENHAND_CACHE": cache} if cache else {})
    return subprocess.run([COMMAND, *line.split()], env=environment, capture_output=True, text=True, check=True).stderr


def peak_megabytes(line: str) -> float:
    """The most memory that the command holds. A small go-between starts it: Linux counts the parent's size too."""
    probe = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    peak = int(subprocess.check_output([sys.executable, "-S", "-c", probe, COMMAND, *line.split()]))
    return peak / (2**20 if os.uname().sysname == "Darwin" else 2**10)
