"""Runs tasks that talk to models side by side.

A task is a generator. It yields a call, a computation or the outcome of another task, and is sent the
result. All tasks run on the caller's thread, each as soon as its result is there. That order depends on
timing, so tasks that run side by side must change nothing that another reads: see `ledger.py`.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from itertools import count
from queue import Empty
from typing import Any, Generic, Literal, TypeVar, cast

from para_bot.errors import ServiceError
from para_bot.results import Usage
from para_bot.translate.budget import Budget
from para_bot.translate.dispatch import Call, Computation, Dispatcher, Errand, HaltedError
from para_bot.translate.model import EASY_TEXT, Message, Reply
from para_bot.translate.relay import Relay
from para_bot.translate.sizing import output_room

Trace = Callable[[Mapping[str, object]], None]
# New text with its checks; a chat judge's test; and judging text that was there before the run.
Purpose = Literal["translation", "test", "rereading"]
_POLL_SECONDS = 0.1
_EASY = "easy text"  # the role of a request that only asks whether the model answers at all

_Result = TypeVar("_Result")
Task = Generator["Call | Computation | Outcome[Any]", Any, _Result]


@dataclass(slots=True, eq=False)
class Outcome(Generic[_Result]):
    """How a task ends. Any number of others may wait for it."""

    is_known: bool = False
    value: _Result | None = None
    error: Exception | None = None
    waiting: list["_Running"] = field(default_factory=list)

    def result(self) -> Task[_Result]:
        """Wait for the task, and return what it returned or raise what it raised."""
        return cast(_Result, (yield self))

    def ended(self) -> Task[None]:
        """Wait for the task, however it ends."""
        with suppress(Exception):
            yield self


@dataclass(slots=True, eq=False)
class _Running:
    """A task under way. One that it starts inherits the fields from `rank` on."""

    task: Task[Any]
    outcome: Outcome[Any]
    number: int
    rank: int = 0
    purpose: Purpose = "translation"
    thinkers: frozenset[str] = frozenset()  # the models that it knows to think before they answer


class Scheduler:
    """Makes the calls that tasks yield, and counts their cost.

    Once a server has failed or the budget has ended, each call raises `HaltedError` in its task.
    """

    def __init__(self, budget: Budget, trace: Trace | None, relay: Relay | None = None) -> None:
        self._budget, self._trace, self._relay = budget, trace, relay or Relay()
        self._dispatcher = Dispatcher(budget)
        self._ready: deque[tuple[_Running, Any, Exception | None]] = deque()
        self._current = self._outside = _Running(self.together(()), Outcome(), 0)
        self._numbers = count(1)
        self._errands = 0  # that are not back yet
        self._heard: set[str] = set()  # models that have said something, or have had the easy text
        self._first_unanswered: dict[str, Message] = {}  # by model
        self.spent: defaultdict[Purpose, Usage] = defaultdict(Usage)
        self.fail, self.end_turn_at = self._dispatcher.fail, self._dispatcher.end_turn_at

    @property
    def usage(self) -> Usage:
        return sum(self.spent.values(), Usage())

    @property
    def error(self) -> str:
        return self._dispatcher.error

    @property
    def halted(self) -> bool:
        return self._dispatcher.halted

    @property
    def thinkers(self) -> frozenset[str]:
        """The models that the present task gives all the room there is."""
        return self._current.thinkers

    def expect_thinking(self, models: frozenset[str]) -> None:
        self._current.thinkers |= models

    # Starting tasks, and waiting for them

    def start(
        self, task: Task[_Result], *, rank: int | None = None, purpose: Purpose | None = None
    ) -> Outcome[_Result]:
        """Start a task beside the present one. Calls of a lower `rank` are made first."""
        parent = self._current
        rank, purpose = parent.rank if rank is None else rank, purpose or parent.purpose
        running = _Running(task, Outcome(), next(self._numbers), rank, purpose, parent.thinkers)
        self._ready.append((running, None, None))
        return running.outcome

    def together(self, tasks: Iterable[Task[Any]]) -> Task[None]:
        """Run the tasks side by side, each to its end. Then raise the first one's error, if any has one."""
        yield from all_of([self.start(task) for task in tasks])

    def run(self, task: Task[Any]) -> None:
        """Run a task to its end, or until the run halts. This, like `wait`, is not for use in a task."""
        self.wait(self.start(task))

    def wait(self, outcome: Outcome[Any]) -> None:
        """Run all tasks until this one has ended, and raise its error unless that is `HaltedError`."""
        self._run_until(lambda: outcome.is_known)
        if outcome.error and not isinstance(outcome.error, HaltedError):
            raise outcome.error

    def close(self) -> None:
        """Make no further call, and let those under way finish."""
        self._dispatcher.close()
        self._run_until(lambda: not self._errands)

    def catch_up(self) -> None:
        """Run the tasks as far as they get without waiting."""
        while self._ready or not self._dispatcher.finished.empty():
            while self._ready:
                self._advance(*self._ready.popleft())
            self._dispatcher.fill_slots()
            with suppress(Empty):
                self._collect(self._dispatcher.finished.get_nowait())

    def _run_until(self, is_over: Callable[[], bool]) -> None:
        try:
            self.catch_up()
            while not is_over():
                assert self._errands, "tasks wait for each other"
                if self._budget.interrupted:
                    self._dispatcher.abort()
                self._dispatcher.fill_slots()  # another language may have freed a slot, or some tokens
                with suppress(Empty):
                    with self._relay.waiting():
                        errand = self._dispatcher.finished.get(timeout=_POLL_SECONDS)
                    self._collect(errand)
                self.catch_up()
        except KeyboardInterrupt:
            self._dispatcher.close()
            self._dispatcher.abort()
            raise

    def _advance(self, running: _Running, value: object, error: Exception | None) -> None:
        self._current = running
        try:
            wanted = running.task.throw(error) if error else running.task.send(value)
        except StopIteration as end:
            self._end(running.outcome, end.value, None)
        except Exception as raised:  # noqa: BLE001 - it is raised in whoever waits for the task
            self._end(running.outcome, None, raised)
        else:
            if not isinstance(wanted, Outcome):
                self._errands += 1
                self._dispatcher.add(wanted, running.rank, running.number, running)
            elif wanted.is_known:
                self._ready.append((running, wanted.value, wanted.error))
            else:
                wanted.waiting.append(running)
        finally:
            self._current = self._outside

    def _end(self, outcome: Outcome[Any], value: object, error: Exception | None) -> None:
        outcome.is_known, outcome.value, outcome.error = True, value, error
        self._ready.extend((running, value, error) for running in outcome.waiting)
        outcome.waiting.clear()

    def _collect(self, errand: Errand) -> None:
        """Hand an errand's result to its task. A reply is counted and traced."""
        self._errands -= 1
        self._ready.append((errand.owner, errand.result, errand.error))
        if isinstance(call := errand.what, Call) and not errand.error:
            reply = cast(Reply | None, errand.result)
            if reply and call.role != _EASY:  # whether that is needed depends on which reply came first
                self.spent[errand.owner.purpose] += reply.usage
            if self._trace:
                self._trace(_trace_record(call, reply))

    # Asking a model

    def ask(self, call: Call) -> Task[Reply | None]:
        """The reply to one call; None if it does not fit the context.

        It fails the run if the model turns out to give only empty replies.
        """
        reply = yield from self._ask_with_room(call)
        if not reply or reply.failed:
            return reply
        if not _is_empty(reply):
            self._heard.add(call.model.name)
        elif call.model.name not in self._heard:
            text = call.request.messages[-1]
            if self._first_unanswered.setdefault(call.model.name, text) != text:
                yield from self._fail_if_silent(call)
        return reply

    def _fail_if_silent(self, call: Call) -> Task[None]:
        """Fail the run if an easy text gets an empty reply too, which shows that the model is at fault."""
        self._heard.add(call.model.name)
        request = replace(call.request, messages=(*call.request.messages[:-1], EASY_TEXT))
        reply = yield from self._ask_with_room(Call(_EASY, call.model, request))
        if reply and _is_empty(reply):
            remedy = (
                "Some models answer only if they may think: set the model's `options: {think: true}`,"
                " or `options: {reasoning_effort: low}` with `api: openai`."
                if reply.complete
                else "They are cut off before the first word: raise the model's `context`."
            )
            name = call.model.name
            self.fail(ServiceError(f"{name} gives only empty replies. {remedy} Or choose another model."))

    def _ask_with_room(self, call: Call) -> Task[Reply | None]:
        """The reply to a call.

        A model that spends its output cap on hidden thinking is asked again with all the room there is,
        and so it is from then on in this task.
        """
        if call.model.name not in self.thinkers:
            reply: Reply | None = yield call
            if reply is None or reply.complete or not _is_empty(reply):
                return reply
            self.expect_thinking(frozenset([call.model.name]))
        room = output_room(call.request.messages, call.request.context)
        return cast(Reply | None, (yield replace(call, request=replace(call.request, max_tokens=room))))


def all_of(outcomes: Iterable[Outcome[Any]]) -> Task[None]:
    """Wait for each task to end. Then raise the first error, where a bug goes before `HaltedError`."""
    errors = []
    for outcome in outcomes:
        yield from outcome.ended()
        errors += [outcome.error] if outcome.error else []
    if errors:
        raise min(errors, key=lambda error: isinstance(error, HaltedError))


def _is_empty(reply: Reply) -> bool:
    return not (reply.text.strip() or reply.calls or reply.failed)


def _trace_record(call: Call, reply: Reply | None) -> Mapping[str, object]:
    asked = {"role": call.role, "model": call.model.name, **asdict(call.request)}
    if reply is None:
        return asked | {"error": "the prompt does not fit the context"}
    return asked | {
        "reply": reply.text,
        "calls": [asdict(tool) for tool in reply.calls],
        "complete": reply.complete,
        "prompt_tokens": reply.usage.prompt_tokens,
        "output_tokens": reply.usage.output_tokens,
        "seconds": reply.usage.busy_seconds,
        "width": call.model.width,
    }
