"""Agent mode: the model chooses the steps, while code holds the texts and decides what ships."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from para_bot.errors import ServiceError
from para_bot.results import Finding
from para_bot.translate import wire
from para_bot.translate.candidates import Candidate
from para_bot.translate.compose import Extras, fault_lines, term_lines
from para_bot.translate.dispatch import Call
from para_bot.translate.model import Message, Request, ToolCall
from para_bot.translate.query_state import QueryState
from para_bot.translate.scheduler import Task
from para_bot.translate.sizing import size_of
from para_bot.translate.steps import ModelRole, Steps

Review = Callable[[QueryState], Task[None]]

_CALLS_PER_STEP = 3
_ADVICE_CHARS = 400
_PATIENCE = 6  # replies without a call, before the first call, that show a model to be no agent
_IDLE = Finding("structure", "critical", "The agent ended without a translation from `translate_text`.")


def _tool(name: str, description: str, **texts: str) -> Mapping[str, Any]:
    properties = {key: {"type": "string", "description": text} for key, text in texts.items()}
    return {
        "name": name,
        "description": description,
        "parameters": {"type": "object", "properties": properties},
    }


TOOLS = (
    _tool("lookup_glossary", "How to translate terms.", term="A term; leave out for all in the text."),
    _tool("translate_text", "Translates the text.", advice="What to do differently from the last try."),
    _tool("review_translation", "Checks the latest translation and lists its faults."),
)


class Agent:
    """Lets a model translate and review each query by calling tools."""

    def __init__(self, role: ModelRole, threshold: int, rounds: int) -> None:
        self._role = role
        self._threshold, self._rounds = threshold, rounds
        self._replies_without_call, self._has_called = 0, False

    def work(
        self,
        steps: Steps,
        review: Review,
        queue: deque[QueryState],
        on_done: Callable[[Sequence[QueryState]], None],
    ) -> Task[None]:
        """Take one section's queries through the agent, in order. No later round corrects them."""
        while queue:
            state = queue.popleft()
            room = self._role.room // 2
            if size_of(state.query.text) > room and (parts := steps.parts_of(state, room)):
                state.parts = parts
                queue.extendleft(reversed(parts))
                continue
            yield from self._steer(steps, review, state)
            if not state.parts and not state.candidates:
                state.add(Candidate("", (_IDLE,)))
            for leaf in state.leaves():
                leaf.finished, leaf.first = True, leaf.shipped()
            on_done([state])

    def _steer(self, steps: Steps, review: Review, state: QueryState) -> Task[None]:
        """Run the model's tool calls for one query, until it is good or the steps are used up.

        The model sees only its instructions, a summary and the latest exchange, so that no step costs more
        than the first.
        """
        exchange: tuple[Message, ...] = ()
        reminder = ""
        for _ in range(2 * (self._rounds + 1) + 2):
            summary = Message(
                "user", f"{self._summary(state)}{reminder}\nThe text:\n{wire.show(state.query.text)}"
            )
            messages = (steps.composer.system("agent"), summary, *exchange)
            request = Request(messages, 300, self._role.context, tools=TOOLS)
            reply = yield from steps.scheduler.ask(Call("agent", self._role.model, request))
            calls = reply.calls[:_CALLS_PER_STEP] if reply and reply.complete else ()
            self._fail_if_never_calling(steps, bool(calls))
            if not calls and (state.candidates or reminder):
                return
            reminder = "" if calls else " You must call translate_text."
            exchange = (Message("assistant", "", calls),) if calls else ()
            for call in calls:
                exchange += (
                    Message("tool", (yield from self._run(steps, review, state, call)), answers=call),
                )
            best = state.best
            if state.parts or state.finished or (best and best.seen and state.is_good(self._threshold)):
                return

    def _fail_if_never_calling(self, steps: Steps, called: bool) -> None:
        """Count a reply, and fail the run if the model has sent several and never called a tool.

        A server says that a model has tools if its template does, whether or not it ever calls one.
        """
        self._replies_without_call += not called
        self._has_called |= called
        if self._replies_without_call >= _PATIENCE and not self._has_called:
            name = self._role.model.name
            steps.scheduler.fail(
                ServiceError(f"{name} called no tool in {_PATIENCE} tries. Use the loop, or another model.")
            )

    def _summary(self, state: QueryState) -> str:
        terms = (
            f" Glossary terms in it: {', '.join(term.source for term in state.terms)}." if state.terms else ""
        )
        if not (best := state.best):
            return f"Not translated yet.{terms}"
        review = (
            f"The best scores {best.score} of 100."
            if state.candidates[-1].seen
            else "The latest is not reviewed."
        )
        return f"Translated {state.rounds} of at most {self._rounds + 1} times. {review}{terms}"

    def _run(self, steps: Steps, review: Review, state: QueryState, call: ToolCall) -> Task[str]:
        """Run one tool, and return what the model is told of it."""
        if call.name == "lookup_glossary":
            asked = _argument(call, "term")
            terms = steps.checker.terms.find(asked) if asked else state.terms
            return "\n".join(term_lines(terms)) or "The glossary has no such term."
        if call.name == "translate_text":
            if state.rounds > self._rounds or state.parts:
                return "No translations are left."
            yield from steps.translate_alone(self._role, state, Extras(advice=_argument(call, "advice")))
            state.rounds += 1
            return wire.show(state.candidates[-1].text) if state.candidates else "Translated."
        if call.name == "review_translation":
            return (yield from self._review(review, state))
        return f"No such tool. There are: {', '.join(tool['name'] for tool in TOOLS)}."

    def _review(self, review: Review, state: QueryState) -> Task[str]:
        if not state.candidates:
            return "Nothing to review: call translate_text first."
        latest = state.candidates[-1]
        yield from review(state)
        latest.seen = True
        return (
            f"Score {latest.score} of 100.\n{fault_lines(latest.findings, state.query.text) or 'No faults.'}"
        )


def _argument(call: ToolCall, name: str) -> str:
    value = call.arguments.get(name)
    return " ".join(value.split())[:_ADVICE_CHARS] if isinstance(value, str) else ""
