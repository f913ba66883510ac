"""Runs tasks that talk to models, several at a time, with a result that timing cannot change.

A task is a generator: it yields a call and is sent the reply. Only the HTTP requests run on other
threads. Replies are handed back in the order of asking, so whatever tasks share (the batch size,
the context sentences) changes in one order, whichever server answers first.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from typing import Literal, TypeVar

from para_bot.errors import ServiceError
from para_bot.results import Usage
from para_bot.translate.budget import Budget
from para_bot.translate.model import EASY_TEXT, Message, Model, Reply, Request, TooLongError
from para_bot.translate.sizing import output_room

Trace = Callable[[Mapping[str, object]], None]
# New text with its checks; a chat judge's test; and judging text that was there before the run.
Purpose = Literal["translation", "test", "rereading"]
_POLL_SECONDS = 0.1


@dataclass(frozen=True, slots=True)
class Call:
    """A request with the model that it is for. `role` names the asker in the trace."""

    role: str
    model: Model
    request: Request


_Result = TypeVar("_Result")
# The reply is None when the request did not fit the model's context.
Task = Generator[Call, Reply | None, _Result]


class _HaltedError(Exception):
    """The call was never made."""


class Scheduler:
    """Makes the calls that tasks yield, counts their cost, and halts when a server or the budget ends."""

    def __init__(self, budget: Budget, trace: Trace | None) -> None:
        self._budget, self._trace = budget, trace
        self._thinkers: set[str] = set()
        self._heard: set[str] = set()  # models that have said something, or have had the easy text
        self._first_unanswered: dict[str, Message] = {}  # by model
        self._purpose: Purpose = "translation"
        self.spent: defaultdict[Purpose, Usage] = defaultdict(Usage)
        self.error = ""

    @property
    def usage(self) -> Usage:
        return sum(self.spent.values(), Usage())

    @contextmanager
    def counting(self, purpose: Purpose) -> Iterator[None]:
        """Count the calls that are made meanwhile under `purpose`."""
        outer, self._purpose = self._purpose, purpose
        try:
            yield
        finally:
            self._purpose = outer

    @property
    def halted(self) -> bool:
        return bool(self.error or self._budget.stopped)

    def fail(self, error: ServiceError) -> None:
        """Halt the run with this error, unless it has one already or was interrupted."""
        if not self._budget.interrupted:  # else the request was aborted, and the server is fine
            self.error = self.error or str(error)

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
        reply = yield from self._ask_with_room(replace(call, request=request))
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

        A model that spends its output cap on hidden thinking is asked again, and from then on, with all the
        room there is.
        """
        if call.model.name not in self._thinkers:
            reply = yield call
            if reply is None or reply.complete or not _is_empty(reply):
                return reply
            self._thinkers.add(call.model.name)
        room = output_room(call.request.messages, call.request.context)
        return (yield replace(call, request=replace(call.request, max_tokens=room)))

    def run(self, tasks: Iterable[Task[None]], slots: int) -> None:
        """Run the tasks to their ends, with `slots` requests at a time.

        It returns early, with `halted` set, when a server fails or the budget ends.
        """
        waiting = iter(tasks)
        under_way: deque[tuple[Task[None], Call, Future[Reply]]] = deque()
        window = 2 * slots - 1  # the spare calls keep the slots busy behind a slow reply
        with ThreadPoolExecutor(slots) as pool:

            def advance(task: Task[None], reply: Reply | None) -> None:
                try:
                    call = task.send(reply)
                except StopIteration:
                    return
                under_way.append((task, call, pool.submit(self._chat, call)))

            while True:
                while len(under_way) < window and not self.halted and (fresh := next(waiting, None)):
                    advance(fresh, None)
                if not under_way:
                    return
                task, call, future = under_way.popleft()
                try:
                    reply = self._collect(call, future)
                except (ServiceError, _HaltedError):
                    continue
                advance(task, reply)

    def _chat(self, call: Call) -> Reply:
        if self.halted:
            raise _HaltedError
        try:
            reply = call.model.chat(call.request)
        except TooLongError:
            raise
        except ServiceError as error:
            self.fail(error)
            raise
        self._budget.spend(reply.usage.tokens)
        return reply

    def _collect(self, call: Call, future: Future[Reply]) -> Reply | None:
        """Wait for a reply, count and trace it, and return it; None if the prompt was too long."""
        try:
            while not wait([future], _POLL_SECONDS).done:
                if self._budget.interrupted:
                    call.model.abort()
            reply = future.result()
        except TooLongError:
            reply = None
        except KeyboardInterrupt:
            call.model.abort()
            raise
        if reply:
            self.spent[self._purpose] += reply.usage
        if self._trace:
            self._trace(_trace_record(call, reply))
        return reply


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
    }
