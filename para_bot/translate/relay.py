"""Runs languages side by side, so that a server does not idle between them.

Each language has a thread, but only the one that holds the baton runs. It lets go only while it waits for
a reply, so the working tree, git and the forge's client need no locks.
"""

import threading
from collections.abc import Callable, Iterator, Mapping, Set
from contextlib import contextmanager
from dataclasses import dataclass

Models = Mapping[str, Set[str]]  # the names of the models that a language asks, by server
_MOST_AT_ONCE = 8


@dataclass(slots=True)
class _Runner:
    models: Models
    has_made_way: bool = False


class Relay:
    """Starts each language once those before it can no longer fill their server.

    So a long language has the server, and its prefix cache, to itself, while short ones all run at once.
    """

    def __init__(self) -> None:
        self._baton = threading.Condition(threading.Lock())
        self._runners: dict[threading.Thread, _Runner] = {}
        self._failure: BaseException | None = None

    @contextmanager
    def running(self) -> Iterator[None]:
        """The block in which languages are started. Its end waits for them, and raises the first failure."""
        with self._baton:
            try:
                yield
            finally:
                self._baton.wait_for(lambda: not self._runners)
            self._raise_failure()

    def wait_for_way(self, models: Models) -> None:
        """Wait until a language that asks `models` may start, and would make no server swap."""

        def is_in_the_way(runner: _Runner) -> bool:
            swaps = any(runner.models.get(url, names) != names for url, names in models.items())
            return swaps or not runner.has_made_way

        runners = self._runners.values()
        self._baton.wait_for(lambda: len(runners) < _MOST_AT_ONCE and not any(map(is_in_the_way, runners)))
        self._raise_failure()

    def start(self, work: Callable[[], None], models: Models) -> None:
        """Start a language's work. Call `wait_for_way` first."""
        thread = threading.Thread(target=self._run, args=(work,), name="language")
        self._runners[thread] = _Runner(models)
        thread.start()

    def make_way(self) -> None:
        """Let the next language start. Outside a relay, it does nothing."""
        if (runner := self._runners.get(threading.current_thread())) and not runner.has_made_way:
            runner.has_made_way = True
            self._baton.notify()

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Let other languages run during the block, which must touch nothing that they share."""
        if threading.current_thread() not in self._runners:
            yield
            return
        self._baton.release()
        try:
            yield
        finally:
            self._baton.acquire()

    def _run(self, work: Callable[[], None]) -> None:
        with self._baton:
            try:
                work()
            except BaseException as error:  # noqa: BLE001 - the thread that started it raises it
                self._failure = self._failure or error
            del self._runners[threading.current_thread()]
            self._baton.notify()

    def _raise_failure(self) -> None:
        failure, self._failure = self._failure, None
        if failure:
            raise failure
