"""The way of a page's queries through the loop: translate, mend, judge, and look again.

Each section goes its way by itself. What one learns reaches the others only through a `Ledger`, so the
result is the same however many requests run at once, and whichever ends first.
"""

import copy
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

from para_bot.config.schema import Config
from para_bot.translate.agent import Agent
from para_bot.translate.batches import BatchSize
from para_bot.translate.candidates import Candidate
from para_bot.translate.confidence import Confidence
from para_bot.translate.judging import Judging
from para_bot.translate.ledger import Ledger
from para_bot.translate.query_state import QueryState
from para_bot.translate.scheduler import Outcome, Scheduler, Task, all_of
from para_bot.translate.sizing import size_of
from para_bot.translate.steps import ModelRole, Steps
from para_bot.translate.validator import Validator

_SECOND_LOOK_SHARE = 0.08  # of the text that is translated, so that the server's time grows by about a tenth
_REQUEST_BYTES = 100  # of text, that take the server as long as the prompt around a single query
_AT_ONCE = 32  # sections that begin before anything is known of the model
_FUTILE_EDITS = 3  # a corrector that returns this many faulty candidates in a row, unchanged, cannot edit


class _Lessons(NamedTuple):
    """What first translations have shown of the model."""

    size: BatchSize
    thinkers: frozenset[str]
    confidence: Confidence


class _Firsts(NamedTuple):
    """How one section's first translations went."""

    size: BatchSize
    thinkers: frozenset[str]
    candidates: list[Candidate]


@dataclass(slots=True, eq=False)
class _Section:
    states: list[QueryState]
    steps: Steps
    first_lessons: Outcome[_Lessons]
    later_lessons: Outcome[_Lessons]  # worth the wait once the model has lost its place in a batch
    futile_edits: Outcome[int]  # in a row, in the sections well before it
    edits: list[bool] = field(default_factory=list)  # whether each of its own changed anything
    thinkers: frozenset[str] = frozenset()
    validator: Validator | None = None
    looks_again: list[QueryState] = field(default_factory=list)

    @property
    def leaves(self) -> list[QueryState]:
        return [leaf for state in self.states for leaf in state.leaves()]


class Flow:
    """Starts the tasks for one language's pages. `on_translated` follows each section's first pass."""

    def __init__(
        self,
        config: Config,
        scheduler: Scheduler,
        judging: Judging,
        roles: tuple[ModelRole, ModelRole],
        confidence: Confidence,
        on_translated: Callable[[], None],
    ) -> None:
        self._scheduler, self._judging, self._on_translated = scheduler, judging, on_translated
        self._translator, self._corrector = roles
        self._threshold, self._rounds = config.validator.threshold, config.validator.rounds
        self._agent = (
            Agent(self._translator, self._threshold, self._rounds) if config.mode == "agent" else None
        )
        for role in roles:  # reads the stored samples now, before any is saved
            confidence.learn(role.model.name, ())
        self._lessons = Ledger(scheduler, _Lessons(BatchSize(), frozenset(), confidence))
        self._futile_edits = Ledger(scheduler, 0)
        self._allowance = Ledger(scheduler, 0.0)  # bytes of source that may still get a second look
        self.untranslated = 0  # sections

    def page(
        self, sections: list[list[QueryState]], steps: Steps, on_done: Callable[[Sequence[QueryState]], None]
    ) -> Task[None]:
        """Take a page's sections through the loop. Start the pages in order, and it makes its entries so."""
        start, parts, settled = self._scheduler.start, [], []
        for states in sections:
            earlier = (
                self._lessons.well_before(_AT_ONCE),
                self._lessons.well_before(),
                self._futile_edits.well_before(),
            )
            parts.append(section := _Section(states, copy.copy(steps), *earlier))
            self.untranslated += 1
            translated = start(self._translate(section, on_done))
            lessons = self._lessons.enter(translated, self._learn)
            mended = start(self._mend_firsts(section, translated))
            self._futile_edits.enter(mended, _futile_after)
            settled.append(start(self._judge(section, mended, lessons)))
        all_settled = start(all_of(settled))
        rationed = self._allowance.enter(all_settled, lambda left, _: self._ration(parts, left))
        yield from all_of([all_settled, rationed])
        yield from self._scheduler.together(map(self._look_again, parts))

    def _translate(self, section: _Section, on_done: Callable[[Sequence[QueryState]], None]) -> Task[_Firsts]:
        """Get a first candidate for each query."""
        steps, queue = section.steps, deque(section.states)

        def known_size() -> Task[int]:
            return (yield from section.later_lessons.result()).size.now

        try:
            lessons = yield from section.first_lessons.result()
            self._scheduler.expect_thinking(lessons.thinkers)
            size = lessons.size.after(())
            if self._agent:
                validator = self._judging.validator(lessons.confidence)

                def review(state: QueryState) -> Task[None]:
                    yield from self._judging.screen(validator, [state])
                    yield from self._judging.explain([state])

                yield from self._agent.work(steps, review, queue, on_done)
            else:
                yield from steps.translate_section(self._translator, queue, size, on_done, known_size)
        finally:
            self.untranslated -= 1
            self._on_translated()
        section.thinkers = self._scheduler.thinkers
        fresh = (leaf.best for leaf in section.leaves if not leaf.query.earlier)  # a revision mostly copies
        return _Firsts(size, section.thinkers, [x for x in fresh if x and x.ships and x.surprise])

    def _learn(self, lessons: _Lessons, firsts: _Firsts) -> _Lessons:
        confidence = lessons.confidence.copy()
        confidence.learn(self._translator.model.name, firsts.candidates)
        return _Lessons(
            lessons.size.after(firsts.size.history), lessons.thinkers | firsts.thinkers, confidence
        )

    def _mend_firsts(self, section: _Section, translated: Outcome[_Firsts]) -> Task[list[bool]]:
        """Mend what the rules find, before the judge reads it. Return whether each edit changed anything."""
        yield from translated.result()
        yield from self._mend(section)
        return list(section.edits)

    def _judge(
        self, section: _Section, mended: Outcome[list[bool]], lessons: Outcome[_Lessons]
    ) -> Task[None]:
        yield from mended.result()
        section.validator = self._judging.validator((yield from lessons.result()).confidence)
        yield from self._settle(section)

    def _settle(self, section: _Section) -> Task[None]:
        """Judge and mend in turn, until the judge has nothing new to read."""
        while (yield from self._judging.screen(section.validator, section.leaves)):
            yield from self._mend(section)

    def _mend(self, section: _Section) -> Task[None]:
        """Give the weak queries rounds of correction, until each is good, waits, or has none left."""
        while weak := list(filter(self._is_weak, section.leaves)):
            for state in weak:
                state.finished = state.rounds >= self._rounds
            yield from self._round(section, [state for state in weak if not state.finished])

    def _round(self, section: _Section, states: list[QueryState]) -> Task[None]:
        """Run one round of correction for each query, side by side."""
        if not states:
            return
        can_edit = _futile_after((yield from section.futile_edits.result()), section.edits) < _FUTILE_EDITS
        self._scheduler.expect_thinking(section.thinkers)
        yield from self._judging.explain([state for state in states if state.second_looks])
        steps, role = section.steps, self._corrector
        yield from self._scheduler.together(
            steps.remind(role, x) if x.is_good(self._threshold) else steps.improve(role, x, can_edit=can_edit)
            for x in states
        )
        for state in states:
            section.edits += state.edits
            state.edits.clear()

    def _needs_work(self, state: QueryState) -> bool:
        if state.finished:
            return False
        return not state.is_good(self._threshold) or bool(state.relapses and not state.reminded)

    def _is_weak(self, state: QueryState) -> bool:
        """Whether the query needs a round, and waits neither for the judge nor for the allowance."""
        if not self._needs_work(state) or self._is_rationed(state):
            return False
        return not (state.best and state.best.seen and state.next_to_judge())

    def _is_rationed(self, state: QueryState) -> bool:
        """Whether only a doubt speaks against it, and not a chat judge's own.

        Whoever names a chat judge has chosen to spend the server's time.
        """
        return state.is_only_doubted and not (self._judging.chat and state.judge_doubts)

    def _ration(self, sections: list[_Section], allowance: float) -> float:
        """Grant a page's riskiest doubts one more candidate each, and return the allowance left."""
        leaves = [(section, state) for section in sections for state in section.leaves]
        allowance += _SECOND_LOOK_SHARE * sum(size_of(state.query.text) for _, state in leaves)
        doubted = [
            (state.best.odds or 0, section, state)
            for section, state in leaves
            if state.best and self._needs_work(state) and self._is_rationed(state)
        ]
        for _, section, state in sorted(doubted, key=itemgetter(0)):
            if allowance > 0 and state.rounds < self._rounds and not state.second_looks:
                section.looks_again.append(state)
                allowance -= size_of(state.query.text) + _REQUEST_BYTES
        return allowance

    def _look_again(self, section: _Section) -> Task[None]:
        yield from self._round(section, section.looks_again)
        yield from self._settle(section)
        yield from self._judging.explain(section.leaves)


def _futile_after(in_a_row: int, edits: Iterable[bool]) -> int:
    for has_changed in edits:
        in_a_row = 0 if has_changed else in_a_row + 1
    return in_a_row
