"""Reaching a Dask cluster, making sure that it runs this same Evenhand, and keeping it busy."""

import collections
import contextlib
import itertools
import logging
import os
import platform
import socket
import sys
import threading
import time
import types
import uuid
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any

from evenhand import __version__
from evenhand.simcore.errors import BadInput, PlayError, needs_extra
from evenhand.simcore.source.fingerprints import evenhand_fingerprint
from evenhand.simcore.wording import counted

CONNECT_SECONDS = 5
WORKER_SECONDS = 60
PATIENCE = 0.5  # seconds between counts of the cluster's threads
AHEAD = 3  # tasks for each thread

_starting = threading.RLock()  # all threads share the environment


@contextlib.contextmanager
def starting_workers() -> Iterator[None]:
    """Processes that start meanwhile don't import from the current folder, where a user may have a `random.py`.

    The environment is then put back, which also undoes what Dask sets for its workers.
    """
    with _starting:
        before = dict(os.environ)
        os.environ["PYTHONSAFEPATH"] = "1"
        try:
            yield
        finally:
            for name in os.environ.keys() - before.keys():
                del os.environ[name]
            os.environ.update({name: value for name, value in before.items() if os.environ.get(name) != value})


def identity() -> str:
    """Return Evenhand's version and fingerprint, as a message names them."""
    return f"Evenhand {__version__} (code {evenhand_fingerprint()[:8]})"


def python() -> str:
    """Return the part of Python's version that its bytecode depends on."""
    return ".".join(platform.python_version_tuple()[:2])


def _other_python(who: str, has: str, needed: str) -> BadInput:
    return BadInput(f"{who} has Python {has}, and this is Python {needed}. Start every worker with Python {needed}.")


def refuse_other_code(theirs: str, their_python: str) -> None:
    """Refuse to play on a worker that differs, as it may have joined since the cluster was checked."""
    if their_python != python():
        raise _other_python(f"a worker on {socket.gethostname()}", python(), their_python)
    if theirs != identity():
        raise BadInput(f"a worker on {socket.gethostname()} has {identity()}, and this is {theirs}.")


@contextlib.contextmanager
def _without_main() -> Iterator[None]:
    """A process that starts meanwhile doesn't run the user's script again, so that needs no `__main__` guard."""
    main = sys.modules["__main__"]
    sys.modules["__main__"] = types.ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


@contextlib.contextmanager
def connected(scheduler: str | None, jobs: int) -> Iterator[Any]:
    """Give a client of the scheduler at an address, or of a cluster started here on loopback."""
    with needs_extra("The dask backend", "cluster"):
        import distributed
    with contextlib.ExitStack() as stack:
        stack.callback(logging.disable, logging.root.manager.disable)
        logging.disable(logging.CRITICAL)  # Dask logs pages about what we say in a line
        with starting_workers(), _without_main():
            address = scheduler or stack.enter_context(
                distributed.LocalCluster(
                    n_workers=jobs,
                    threads_per_worker=1,
                    host="127.0.0.1",
                    dashboard_address=None,
                    silence_logs=logging.CRITICAL,
                )
            )
        try:
            with warnings.catch_warnings(action="ignore"):  # about other packages' versions
                client = stack.enter_context(distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False))
        except (OSError, ValueError, AssertionError, TypeError) as error:
            raise BadInput(f"no Dask scheduler answers at {scheduler}: {error}.") from None
        with _failing_in_words():
            _check_workers(client, scheduler)
        yield client


def _check_workers(client: Any, scheduler: str | None) -> None:
    def installed() -> str:  # sent by value, so that a worker without Evenhand can run it
        import importlib.util

        if not importlib.util.find_spec("evenhand"):
            return "no Evenhand"
        return str(importlib.import_module("evenhand.simcore.running.cluster").identity())

    try:
        client.submit(int, pure=False).result(timeout=WORKER_SECONDS)  # an adaptive cluster starts only for a task
    except TimeoutError:
        raise BadInput(f"no worker joined {scheduler} within {WORKER_SECONDS} seconds.") from None
    workers = client.scheduler_info(n_workers=-1)["workers"]

    def name_of(address: str) -> str:
        if address in workers:
            return f"the worker {workers[address]['name']} at {address}"
        return f"the worker at {address}"

    alike = []  # only these are sent a function, as another Python's bytecode crashes a worker
    for address, versions in client.get_versions()["workers"].items():
        has = ".".join(versions["host"]["python"].split(".")[:2])
        if has != python():
            raise _other_python(name_of(address), has, python())
        alike.append(address)
    for address, found in client.run(installed, workers=alike, on_error="return").items():
        if found != identity() and not isinstance(found, OSError):  # an OSError means that the worker just left
            has = found if isinstance(found, str) else "other code"
            raise BadInput(f"{name_of(address)} has {has}, and this is {identity()}.")


class Feeder:
    """This gives a cluster a few more tasks than it has threads, however many that is just now.

    joblib's own backend counts them once, plays in the client if there is one, and waits for ever on a lost task.
    """

    def __init__(self, client: Any) -> None:
        self._client = client
        self._threads = 0
        self._counted_at = 0.0
        self._staffed_at = time.monotonic()

    def threads(self) -> int:
        if time.monotonic() > self._counted_at + PATIENCE:
            if self._client.status != "running":
                raise PlayError("the cluster failed: its scheduler is gone.")
            self._threads = sum(self._client.nthreads().values())
            self._counted_at = time.monotonic()
            self._staffed_at = self._counted_at if self._threads else self._staffed_at
            if self._counted_at > self._staffed_at + WORKER_SECONDS:
                raise PlayError(f"the cluster failed: it has had no worker for {WORKER_SECONDS} seconds.")
        return max(1, self._threads)

    def outcomes(self, call: Callable[..., Any], tasks: Iterable[tuple[int, int]]) -> Generator[Any, None, None]:
        """Yield each task's outcome, in the order of the tasks."""
        left = iter(tasks)
        waiting = collections.deque[Any]()
        with _failing_in_words():
            while True:
                for task in itertools.islice(left, max(0, AHEAD * self.threads() - len(waiting))):
                    waiting.append(self._client.submit(call, *task, key=f"evenhand-{uuid.uuid4().hex}"))
                if not waiting:
                    return
                try:
                    outcome = waiting[0].result(timeout=PATIENCE)
                except TimeoutError:
                    continue
                waiting.popleft()
                yield outcome


@contextlib.contextmanager
def _failing_in_words() -> Iterator[None]:
    from distributed.client import ClosedClientError, FutureCancelledError
    from distributed.scheduler import KilledWorker

    try:
        yield
    except KilledWorker as error:
        deaths = counted(error.allowed_failures + 1, "worker")
        raise PlayError(f"the cluster failed: {deaths} died on the same games, so Dask gave up on them.") from error
    except (OSError, ClosedClientError, FutureCancelledError) as error:
        raise PlayError("the cluster failed: its scheduler is gone.") from error
