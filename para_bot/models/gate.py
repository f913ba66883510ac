"""The one way to a server, for all the languages, roles and jobs of a process."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from weakref import WeakValueDictionary

from para_bot.models.width import Timing, Width

_LINGER_SECONDS = 0.25  # for which an idle model keeps the server, as its next request is often on its way
_STINT_SECONDS = 300  # for which a busy model keeps the server from another, against seconds to load one


@dataclass(slots=True, eq=False)
class Lane:
    """One model's requests to one server."""

    model: str
    width: Width
    admitted: int = 0  # those that pause before another try count too
    sent: int = 0
    answers: int = 0  # so far


class Gate:
    """Lets in as many requests as the server's width allows, in their order, and for one model at a time.

    `check` is called while a request waits, and raises if there is no use in that any more.
    """

    def __init__(self) -> None:
        self.moved_at = 0.0  # when a reply last ended
        self._changed = threading.Condition()  # re-entrant, so that a signal handler may call `wake`
        self._lanes: dict[tuple[str, int], Lane] = {}
        self._queue: list[tuple[Lane, object]] = []
        self._model, self._since = "", 0.0

    def lane(self, model: str, concurrency: int) -> Lane:
        with self._changed:
            return self._lanes.setdefault((model, concurrency), Lane(model, Width(concurrency)))

    def wake(self) -> None:
        with self._changed:
            self._changed.notify_all()

    @contextmanager
    def admitted(self, lane: Lane, check: Callable[[], None]) -> Iterator[None]:
        """Hold a place for one request and all its tries."""
        place = lane, object()
        with self._changed:
            self._queue.append(place)
            try:
                self._wait(lambda: self._is_next(place), check)
            finally:
                self._queue.remove(place)
                self._changed.notify_all()
            if lane.model != self._model:
                self._model, self._since = lane.model, time.monotonic()
            lane.admitted += 1
        try:
            yield
        finally:
            with self._changed:
                lane.admitted -= 1
                self._changed.notify_all()

    @contextmanager
    def sending(self, lane: Lane, check: Callable[[], None]) -> Iterator[int]:
        """Make one try, once the width has room for it. Yield how many are under way with it."""
        with self._changed:
            self._wait(lambda: lane.sent < lane.width.limit, check)
            lane.sent += 1
            under_way = lane.sent
        try:
            yield under_way
        finally:
            with self._changed:
                lane.sent -= 1
                self._changed.notify_all()

    def answered(self, lane: Lane, timing: Timing) -> None:
        with self._changed:
            self.moved_at = timing.ended
            lane.answers += 1
            lane.width.answered(timing)

    def refused(self, lane: Lane) -> None:
        """Note that the server had no room for a request. Call it after `sending`."""
        with self._changed:
            lane.width.refused(lane.sent)

    def _wait(self, is_ready: Callable[[], bool], check: Callable[[], None]) -> None:
        check()
        while not is_ready():
            self._changed.wait(_LINGER_SECONDS)
            check()

    def _is_next(self, place: tuple[Lane, object]) -> bool:
        lane, now = place[0], time.monotonic()
        if lane.admitted >= lane.width.limit or place is not next(x for x in self._queue if x[0] is lane):
            return False
        other = next((each for each in self._queue if each[0].model != self._model), None)
        is_over = now - self._since >= _STINT_SECONDS
        if lane.model == self._model:
            return not (other and is_over)
        if place is not other or any(each.admitted for each in self._lanes.values()):
            return False
        is_wanted = any(each[0].model == self._model for each in self._queue)
        return is_over or not (is_wanted or now - self.moved_at < _LINGER_SECONDS)


_gates: WeakValueDictionary[str, Gate] = WeakValueDictionary()
_opening = threading.Lock()


def gate_to(url: str) -> Gate:
    """The server's gate, which lasts while any client has it."""
    with _opening:
        return _gates.setdefault(url, Gate())
