"""Reaching a Dask cluster, and making sure that it runs this same Evenhand."""

import contextlib
import logging
import os
import socket
import threading
import warnings
from collections.abc import Iterator
from typing import Any

import joblib

from evenhand import __version__
from evenhand.simcore.errors import BadInput, PlayError, needs_extra

CONNECT_SECONDS = 5
WORKER_SECONDS = 30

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


def refuse_other_version(theirs: str) -> None:
    """On a worker, which may have joined since the cluster was checked."""
    if theirs != __version__:
        raise BadInput(f"a worker on {socket.gethostname()} has Evenhand {__version__}, and this is {theirs}.")


@contextlib.contextmanager
def connected(scheduler: str | None, jobs: int) -> Iterator[Any]:
    """A client of the scheduler at an address, or of a cluster started here on loopback."""
    with needs_extra("The dask backend", "cluster"):
        import distributed
    with contextlib.ExitStack() as stack:
        stack.callback(logging.disable, logging.root.manager.disable)
        logging.disable(logging.CRITICAL)  # Dask logs pages about what we say in a line
        with starting_workers():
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
        _check_workers(client, scheduler)
        yield client


def _check_workers(client: Any, scheduler: str | None) -> None:
    def installed() -> str:  # sent by value, so that a worker without Evenhand can run it
        from importlib import metadata

        return next((f"Evenhand {found.version}" for found in metadata.distributions(name="evenhand")), "no Evenhand")

    try:
        client.wait_for_workers(1, timeout=WORKER_SECONDS)
    except TimeoutError:
        raise BadInput(f"no worker joined {scheduler} within {WORKER_SECONDS} seconds.") from None
    workers = client.scheduler_info(n_workers=-1)["workers"]
    for address, found in client.run(installed).items():
        if found != f"Evenhand {__version__}":
            name = workers.get(address, {}).get("name", address)
            raise BadInput(f"the worker {name} at {address} has {found}, and this is {__version__}.")


@contextlib.contextmanager
def serving(client: Any) -> Iterator[int]:
    """Make joblib use the cluster. Yields its number of threads."""
    from distributed.comm import CommClosedError
    from distributed.scheduler import KilledWorker

    try:
        with joblib.parallel_config(backend="dask", client=client):
            yield max(1, sum(client.nthreads().values()))
    except (CommClosedError, KilledWorker) as error:
        raise PlayError(f"the cluster failed: {error}") from error
