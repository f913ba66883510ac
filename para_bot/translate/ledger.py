"""How tasks that run side by side learn from each other, so that timing cannot change what they learn."""

import math
from collections import deque
from collections.abc import Callable
from typing import Generic, TypeVar, cast

from para_bot.errors import passing_over_page
from para_bot.translate.scheduler import Outcome, Scheduler, Task

_Value = TypeVar("_Value")
_Result = TypeVar("_Result")

_PER_LESSON = 3  # further entries that may begin for each one that has ended: faster than a width grows
MOST_AHEAD = 160


class Ledger(Generic[_Value]):
    """A value that tasks change in the order in which they were entered, whichever ends first."""

    def __init__(self, scheduler: Scheduler, first: _Value) -> None:
        self._scheduler = scheduler
        self._entries = 0
        self._latest = deque([Outcome(is_known=True, value=first)], maxlen=MOST_AHEAD + 1)

    def enter(self, task: Outcome[_Result], change: Callable[[_Value, _Result], _Value]) -> Outcome[_Value]:
        """Return the value after `change` has been given the task's result. A failed task changes nothing."""
        before = self._latest[-1]

        def changed() -> Task[_Value]:
            value = yield from before.result()
            yield from task.ended()
            if not task.error:
                with passing_over_page():
                    value = change(value, cast(_Result, task.value))
            return value

        self._entries += 1
        self._latest.append(self._scheduler.start(changed()))
        return self._latest[-1]

    def well_before(self, untaught: int = 0) -> Outcome[_Value]:
        """Return the value for the next entry's task, from so far back that few tasks wait for it.

        The 31st entry learns from the first ten, and the 1,000th from all but the last 160. The first
        `untaught` entries wait for none, and the others learn that much later.
        """
        known = max(0, math.ceil((self._entries - untaught) / _PER_LESSON), self._entries - MOST_AHEAD)
        return self._latest[known - self._entries - 1]
