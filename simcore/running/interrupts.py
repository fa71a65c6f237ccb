"""Hearing Ctrl-C while compiled code runs."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from evenhand.simcore.kernel.workspace import Signal

LISTEN_SECONDS = 0.1  # on Windows, Ctrl-C is heard only between waits
T = TypeVar("T")


def interruptibly(play: Callable[[Signal], T], signal: Signal | None = None) -> T:
    """Call `play` on a thread of its own, as the main one can't hear Ctrl-C from inside compiled code."""
    stop = signal or Signal()
    result = Future[T]()

    def run() -> None:
        try:
            result.set_result(play(stop))
        except BaseException as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        while not result.done():
            wait([result], LISTEN_SECONDS)
        return result.result()
    except BaseException:
        stop.stop = 1
        raise
