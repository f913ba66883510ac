"""Keeps each model's slots full from a queue of calls. It goes on while the caller parses or publishes."""

import heapq
import math
import threading
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any

from para_bot.errors import ServiceError
from para_bot.translate.budget import Budget
from para_bot.translate.model import Model, Reply, Request, TooLongError
from para_bot.translate.sizing import prompt_tokens


@dataclass(frozen=True, slots=True)
class Call:
    """A request with the model that it is for. `role` names the asker in the trace."""

    role: str
    model: Model
    request: Request
    keep: Callable[[Reply], None] | None = None  # gets the reply as it arrives, on another thread


@dataclass(frozen=True, slots=True)
class Computation:
    """Long work for this machine's own cores, such as the default judge's. One runs at a time."""

    run: Callable[[], object]


class HaltedError(Exception):
    """The run has ended, so a call was not made or not finished."""


@dataclass(order=True, slots=True)
class Errand:
    """A call or a computation on its way. The lowest rank goes first, and then the oldest task."""

    rank: int
    number: int  # of its task
    what: Call | Computation = field(compare=False)
    owner: Any = field(compare=False)
    result: object = field(default=None, compare=False)  # for a call, None if it did not fit the context
    error: Exception | None = field(default=None, compare=False)

    @property
    def most_tokens(self) -> int:
        if isinstance(self.what, Computation):
            return 0
        return prompt_tokens(self.what.request.messages) + self.what.request.max_tokens


@dataclass(slots=True)
class _Queue:
    waiting: list[Errand] = field(default_factory=list)  # a heap
    running: int = 0


class Dispatcher:
    """Runs each errand on a thread of its own, and then puts it in `finished`."""

    def __init__(self, budget: Budget) -> None:
        self.finished: SimpleQueue[Errand] = SimpleQueue()
        self.error = ""  # why a server failed
        self._budget = budget
        self._queues: defaultdict[Model | None, _Queue] = defaultdict(_Queue)
        self._lock = threading.Lock()
        self._highest_begun = 0  # rank
        self._turn = math.inf
        self._is_closed = False

    @property
    def halted(self) -> bool:
        return bool(self.error or self._is_closed or self._budget.stopped)

    def fail(self, error: ServiceError) -> None:
        """Halt with this error, unless there is one already or the run was interrupted."""
        if not self._budget.interrupted:  # else the request was aborted, and the server is fine
            self.error = self.error or str(error)

    def end_turn_at(self, share: float) -> None:
        """Once that share of the budget is used, make calls only for the ranks that have had one."""
        self._turn = share

    def close(self) -> None:
        self._is_closed = True

    def abort(self) -> None:
        """Break off the calls under way."""
        with self._lock:
            asked = [model for model, queue in self._queues.items() if model and queue.running]
        for model in asked:
            model.abort()

    def add(self, what: Call | Computation, rank: int, number: int, owner: object) -> None:
        with self._lock:
            queue = self._queues[what.model if isinstance(what, Call) else None]
            heapq.heappush(queue.waiting, Errand(rank, number, what, owner))

    def fill_slots(self) -> None:
        """Start the errands that there is room for, and turn back those that will never start."""
        with self._lock:
            for model, queue in self._queues.items():
                while queue.waiting:
                    errand = queue.waiting[0]
                    if self.halted or (model and self._is_after_turn(errand)):
                        errand.error = HaltedError()
                        self.finished.put(heapq.heappop(queue.waiting))
                    elif queue.running < (model.slots if model else 1) and self._reserve(errand):
                        queue.running += 1
                        self._highest_begun = max(self._highest_begun, errand.rank if model else 0)
                        threading.Thread(target=self._run, args=(heapq.heappop(queue.waiting), queue)).start()
                    else:
                        break

    def _is_after_turn(self, errand: Errand) -> bool:
        return 0 < self._highest_begun < errand.rank and self._budget.used >= self._turn

    def _reserve(self, errand: Errand) -> bool:
        return not errand.most_tokens or self._budget.reserve(errand.most_tokens)

    def _run(self, errand: Errand, queue: _Queue) -> None:
        try:
            errand.result = self._chat(errand.what) if isinstance(errand.what, Call) else errand.what.run()
        except Exception as error:  # noqa: BLE001 - it is raised in the task that asked
            errand.error = error
        self._budget.release(errand.most_tokens)
        with self._lock:
            queue.running -= 1
        self.finished.put(errand)
        self.fill_slots()

    def _chat(self, call: Call) -> Reply | None:
        try:
            reply = call.model.chat(call.request)
        except TooLongError:
            return None
        except ServiceError as error:
            self.fail(error)
            raise HaltedError from None
        self._budget.spend(reply.usage.tokens)
        if call.keep:
            call.keep(reply)
        return reply
