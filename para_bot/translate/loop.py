"""The loop that translates, checks, judges and corrects.

It works in phases, so that a server seldom has to load another model.
"""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import Protocol

from msgspec import structs

from para_bot.config.schema import Config
from para_bot.errors import ServiceError, UsageError
from para_bot.languages import is_dense
from para_bot.quality.glossary import Terms
from para_bot.quality.rules import Checker
from para_bot.results import ENTAILMENT, Calibration, Finding, Usage
from para_bot.translate import sizing
from para_bot.translate.agent import Agent
from para_bot.translate.budget import Budget
from para_bot.translate.candidates import Candidate
from para_bot.translate.compose import Composer
from para_bot.translate.confidence import Confidence, SampleStore
from para_bot.translate.judge import Judge
from para_bot.translate.judge.calibration import CalibrationStore
from para_bot.translate.judge.chat import ChatJudge
from para_bot.translate.model import Model, ModelInfo
from para_bot.translate.precedents import Precedent, Precedents
from para_bot.translate.prompts import Prompts
from para_bot.translate.queries import Answer, Query
from para_bot.translate.query_state import QueryState, to_answer
from para_bot.translate.scheduler import Purpose, Scheduler, Task, Trace
from para_bot.translate.steps import ModelRole, Steps
from para_bot.translate.validator import Validator

_log = logging.getLogger(__name__)
_SECOND_LOOK_SHARE = 0.08  # of the text that is translated, so that the server's time grows by about a tenth
_REQUEST_BYTES = 100  # of text, that take the server as long as the prompt around a single query
_READ_AT_ONCE = 32  # candidates; a few seconds of entailment, after which a cancelled run can stop
_WORDS_PER_SLOT = 4000
_WORDS_PER_JUDGING = 2000  # the judge and the translator push each other's prompt out of the server's cache
_WORDS_PER_SWAP = 10_000  # about ten minutes on a modest GPU, against seconds to load a model


class Records(CalibrationStore, SampleStore, Protocol):
    """What is kept between runs about one language's models."""


class Translator:
    """Turns queries into answers, for one language of one run. Call it from one thread at a time.

    `judge` is the chat model that may judge, and is None if nothing is to be judged. With `entailment`, which
    gives the default judge when that is first needed, the chat model judges only if it gives none.
    """

    def __init__(
        self,
        config: Config,
        lang: str,
        *,
        translator: Model,
        corrector: Model,
        judge: Model | None,
        entailment: Callable[[], Judge | None] | None = None,
        checker: Checker,
        prompts: Prompts,
        budget: Budget,
        trace: Trace | None = None,
        records: Records | None = None,
    ) -> None:
        self._config, self._lang, self._prompts = config, lang, prompts
        self._scheduler = Scheduler(budget, trace)
        languages = self._languages = config.source_language, lang
        composer = Composer(config, lang, prompts)
        self._steps = Steps(self._scheduler, composer, checker, languages, logprobs=judge is not None)
        self._translator = ModelRole("translator", translator, config.translator(lang))
        self._corrector = ModelRole("corrector", corrector, config.corrector(lang))
        self._largest_page = sizing.LONGEST_QUERY
        self._judge_model, self._entailment, self._records = judge, entailment, records
        self._allowance = 0.0  # bytes of source that may still get a second look
        self._confidence = Confidence(lang, records)
        self._chat = None if entailment else self._new_chat_judge()
        self._lacks_entailment = not entailment

    def _new_chat_judge(self) -> ChatJudge | None:
        if not self._judge_model:
            return None
        role = ModelRole("judge", self._judge_model, self._config.judge(self._lang))
        if role.family:
            _log.warning(
                "%s can only translate, so nothing is judged. Name a general model as `validator.judge`.",
                role.model.name,
            )
            return None
        return ChatJudge(
            role, self._scheduler, self._steps.composer, self._prompts, self._languages,
            store=self._records, translator=self._translator.model.name, translate=self._test_translations,
        )  # fmt: skip

    @cached_property
    def _validator(self) -> Validator | None:
        """The validator, if there is a judge. The first use fetches the judge, or asks its server."""
        if self._entailment:
            if judge := self._entailment():
                return Validator(judge, self._confidence, self._languages)
            self._chat, self._lacks_entailment = self._new_chat_judge(), True
        if not self._chat:
            return None
        self._prepare(self._chat.role)
        return Validator(self._chat, self._confidence, self._languages)

    @property
    def usage(self) -> Usage:
        return self._scheduler.usage

    def spent(self, purpose: Purpose) -> Usage:
        """The part of `usage` that went into one purpose."""
        return self._scheduler.spent[purpose]

    @property
    def error(self) -> str:
        """Why a model server failed; empty if none has."""
        return self._scheduler.error

    @property
    def halted(self) -> bool:
        """Whether a server has failed or the budget has ended."""
        return self._scheduler.halted

    @property
    def judge_name(self) -> str:
        """The judge's name; empty if there is none."""
        if not self._lacks_entailment:
            return ENTAILMENT
        return self._chat.name if self._chat else ""

    @property
    def calibration(self) -> Calibration | None:
        """How a chat judge did in its test; None until it is first needed, which is when it is tested."""
        return self._chat.calibration if self._chat else None

    @property
    def wave_words(self) -> int:
        """How many words to gather for one call of `translate`, so that models and prompts seldom swap."""
        chat = self._chat if self._may_judge else None
        models = [role.model for role in (self._translator, self._corrector, chat and chat.role) if role]
        slots = max(model.slots for model in models)
        swaps = len({model.name for model in models}) > 1
        return max(
            _WORDS_PER_SLOT * slots if slots > 1 else 0,
            _WORDS_PER_SWAP if swaps else 0,
            _WORDS_PER_JUDGING if chat else 0,
        )

    def prepare(self, largest_page_chars: int) -> None:
        """Ask the servers about their models, and choose the size of each role's requests.

        A server's failure goes to `error`. It raises `UsageError` only if agent mode is asked of a model that
        cannot call tools.
        """
        self._largest_page = largest_page_chars
        info = self._prepare(self._translator)
        self._prepare(self._corrector)
        if info and self._config.mode == "agent" and (info.tools is False or self._translator.family):
            raise UsageError(
                f"Agent mode needs a model that can call tools, and {self._translator.model.name} cannot."
                " Choose another model, or do without `eval --agent` or `mode: agent`, whichever you set."
            )
        if not self.halted:
            _ = self._validator  # so that a missing judge shows before any work, and one loads meanwhile

    def _prepare(self, role: ModelRole) -> ModelInfo | None:
        """Size a role's requests, and return the facts about its model; None if the run has ended."""
        if self.halted:
            return None
        try:
            info = role.model.info()
        except ServiceError as error:
            self._scheduler.fail(error)
            return None
        role.context = sizing.context_size(self._config, role.config, self._largest_page, info.context_limit)
        role.room = sizing.text_room(role.context, self._steps.composer.fixed, role.family)
        role.digest = info.digest
        return info

    def learn(self, precedents: Iterable[Precedent], prose: Callable[[str], str] = str) -> None:
        """Take in the site's translations, so that new ones follow them. See `Precedents`."""
        languages = self._config.source_language, self._lang
        self._steps.precedents = Precedents(languages, self._steps.checker.terms, precedents, prose)

    def translate(
        self, queries: Sequence[Query], progress: Callable[[int], None] | None = None
    ) -> list[Answer]:
        """An answer for each query, in order.

        `progress` is told how many more queries have had their first translation.
        """
        states = self._new_states(queries)
        if states and not self._translator.context:
            self.prepare(self._largest_page)
        if states and not self.halted:
            whole = set(states)

            def on_done(batch: Sequence[QueryState]) -> None:
                done = sum(state in whole or state.last_part_of in whole for state in batch)
                if progress and done:
                    progress(done)

            self._translate_first(states, on_done)
            leaves = [leaf for state in states for leaf in state.leaves()]
            fresh = (leaf.best for leaf in leaves if not leaf.query.earlier)  # a revision mostly copies
            self._confidence.learn(
                self._translator.model.name, (x for x in fresh if x and x.ships and x.surprise)
            )
            self._refine(leaves)
        gap = "" if is_dense(self._lang) else " "
        return [self._mark_if_waiting(to_answer(state, self._steps.checker, gap)) for state in states]

    def judge_existing(self, translations: Sequence[tuple[Query, str]]) -> list[Answer]:
        """The judge's verdicts on given translations, as answers that leave their text as it is."""
        states = self._screened(translations)
        with self._scheduler.counting("rereading"):
            self._explain_doubts(states)
        return [self._mark_if_waiting(to_answer(state, self._steps.checker, "")) for state in states]

    def _mark_if_waiting(self, answer: Answer) -> Answer:
        """The answer with `awaits_judge` set, if only the end of the run has kept the judge from it."""
        if answer.status == "done" and not answer.judged and self.halted and self._may_judge:
            return replace(answer, awaits_judge=True)
        return answer

    def review(self, translations: Sequence[tuple[Query, str]]) -> list[tuple[Finding, ...] | None]:
        """The judge's findings alone on each given translation; None where it gave no verdict."""
        return [answer.findings if answer.judged else None for answer in self.judge_existing(translations)]

    def confirms(self, pairs: Sequence[tuple[str, str]]) -> list[bool]:
        """Whether the judge says of each source and text that they mean the same. It is asked no reason."""
        states = self._screened([(Query(source), text) for source, text in pairs])
        return [each.odds is not None and not each.doubt for state in states for each in state.candidates]

    def _screened(self, translations: Sequence[tuple[Query, str]]) -> list[QueryState]:
        states = [QueryState(query, (), candidates=[Candidate(text, ())]) for query, text in translations]
        with self._scheduler.counting("rereading"):
            self._screen(states)
        return states

    def _new_states(self, queries: Iterable[Query]) -> list[QueryState]:
        states: list[QueryState] = []
        for query in queries:
            previous = states[-1] if states and states[-1].query.page == query.page else None
            states.append(self._steps.new_state(query, previous))
        return states

    def _translate_first(
        self, states: list[QueryState], on_done: Callable[[Sequence[QueryState]], None]
    ) -> None:
        """Get a first candidate for each query. Pages run side by side, and a page's queries in order."""
        pages = [deque(page) for _, page in groupby(states, lambda state: state.query.page)]
        slots = self._translator.model.slots
        if slots > 1:
            pages.sort(key=len, reverse=True)  # a long page begun last would leave the other slots idle
        tasks: Iterable[Task[None]]
        if self._config.mode == "agent":
            limits = self._config.validator
            agent = Agent(self._steps, self._translator, self._review_now, limits.threshold, limits.rounds)
            tasks = (agent.work(page, on_done) for page in pages)
        else:
            tasks = (self._steps.translate_page(self._translator, page, on_done) for page in pages)
        self._scheduler.run(tasks, slots)

    def _refine(self, states: list[QueryState]) -> None:
        """Mend what the rules find before the judge reads it, and then what the judge doubts."""
        self._allowance += _SECOND_LOOK_SHARE * sum(sizing.size_of(state.query.text) for state in states)
        while not self._scheduler.halted:
            self._finish_those_out_of_rounds(states)
            if not (weak := self._weak(states)):
                self._screen(states)
                self._ration_second_looks(states)
                self._finish_those_out_of_rounds(states)
                if not (weak := self._weak(states)):
                    break
            self._explain_doubts([state for state in weak if state.second_looks])
            self._scheduler.run(map(self._next_round, weak), self._corrector.model.slots)
        self._explain_doubts(states)

    def _ration_second_looks(self, states: list[QueryState]) -> None:
        """Let only the riskiest doubts have another candidate, one each, while the allowance lasts.

        A chat judge's own doubts are not rationed: whoever names one has chosen to spend the server's time.
        """
        doubted = [(best.odds or 0, state) for state in states if (best := state.best) and best.doubt]
        for _, state in sorted(doubted, key=itemgetter(0)):
            if not (self._needs_work(state) and state.is_only_doubted) or (self._chat and state.judge_doubts):
                continue
            state.finished = state.second_looks > 0 or self._allowance <= 0
            if not state.finished:
                self._allowance -= sizing.size_of(state.query.text) + _REQUEST_BYTES

    def _next_round(self, state: QueryState) -> Task[None]:
        is_good = state.is_good(self._config.validator.threshold)
        return (self._steps.remind if is_good else self._steps.improve)(self._corrector, state)

    def _needs_work(self, state: QueryState) -> bool:
        if state.finished or self.halted:
            return False
        return not state.is_good(self._config.validator.threshold) or bool(
            state.relapses and not state.reminded
        )

    def _finish_those_out_of_rounds(self, states: list[QueryState]) -> None:
        for state in states:
            if state.rounds >= self._config.validator.rounds and self._needs_work(state):
                state.finished = True

    def _weak(self, states: list[QueryState]) -> list[QueryState]:
        """The queries that need another round, and have no new candidate that waits for the judge."""
        weak = []
        for state in filter(self._needs_work, states):
            waits_for_judge = state.best and state.best.seen and state.next_to_judge()
            if not waits_for_judge:
                weak.append(state)
        return weak

    def _screen(self, states: list[QueryState]) -> None:
        """Have the validator read every candidate that could ship."""
        while waiting := [(state, candidate) for state in states if (candidate := state.next_to_judge())]:
            if self.halted or not (self._validator and self._validator.judge.is_ready()):
                return
            if not self._chat:  # whose requests end with the run
                del waiting[_READ_AT_ONCE:]
            self._validator.read([(state.query, candidate) for state, candidate in waiting])
            if self._chat and self._chat.reads_all:
                for _, candidate in waiting:
                    candidate.lacks_findings = True
                self._chat.explain(waiting)

    def _explain_doubts(self, states: list[QueryState]) -> None:
        """Have a chat judge say what is wrong with each best candidate that it doubts.

        A model that only stands in for the default judge is not asked: a small one's reasons mislead.
        """
        doubted = [(state, best) for state in states if (best := state.best) and best.doubt]
        if doubted and self._chat and not self._entailment:
            self._chat.explain(doubted)

    def _review_now(self, state: QueryState) -> None:
        self._screen([state])
        self._explain_doubts([state])

    @property
    def _may_judge(self) -> bool:
        """Whether there is a judge, and it has not failed its test."""
        return bool(self.judge_name) and (not self.calibration or self.calibration.passed)

    def _test_translations(self, sentences: Sequence[str]) -> list[str]:
        """First translations of English sentences, to test the judge on; empty where one breaks a rule."""
        self._prepare(self._translator)
        config = structs.replace(self._config, source_language="en")
        checker = Checker("en", self._lang, config.checks, Terms())
        steps = Steps(
            self._scheduler, Composer(config, self._lang, self._prompts), checker, ("en", self._lang)
        )
        states = [QueryState(Query(sentence), ()) for sentence in sentences]
        self._scheduler.run([steps.translate_page(self._translator, deque(states), lambda _: None)], 1)
        return [state.shipped() for state in states]
