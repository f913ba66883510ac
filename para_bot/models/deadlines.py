"""Deadlines for blocking calls. One thread watches them all, since a timer for each is slow to start."""

import functools
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_TICK_SECONDS = 0.2
_lock = threading.Lock()
_due: dict[Callable[[], None], Callable[[], float]] = {}


@contextmanager
def deadline(due: Callable[[], float], expire: Callable[[], None]) -> Iterator[None]:
    """Have another thread call `expire` if the block lasts past `due`, a monotonic time that may move."""
    with _lock:
        _start_watching()
        _due[expire] = due
    try:
        yield
    finally:
        with _lock:
            _due.pop(expire, None)


@functools.cache
def _start_watching() -> None:
    threading.Thread(target=_watch, name="deadlines", daemon=True).start()


def _watch() -> None:
    while True:
        time.sleep(_TICK_SECONDS)
        with _lock:
            for expire in [expire for expire, due in _due.items() if due() <= time.monotonic()]:
                del _due[expire]
                expire()
