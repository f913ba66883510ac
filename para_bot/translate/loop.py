"""The loop that translates, checks, judges and corrects.

It works in phases, so that a server seldom has to load another model.
"""

import logging
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import groupby, starmap

from msgspec import structs

from para_bot.config.schema import Config
from para_bot.errors import ServiceError, UsageError
from para_bot.languages import is_dense
from para_bot.quality.glossary import Terms
from para_bot.quality.rules import Checker
from para_bot.quality.score import score
from para_bot.results import Calibration, Finding, Usage
from para_bot.translate import sizing
from para_bot.translate.agent import Agent
from para_bot.translate.budget import Budget
from para_bot.translate.calibration import CalibrationStore
from para_bot.translate.candidates import Candidate
from para_bot.translate.compose import Composer
from para_bot.translate.judge import Judge
from para_bot.translate.model import Model
from para_bot.translate.precedents import Precedent, Precedents
from para_bot.translate.prompts import Prompts
from para_bot.translate.queries import Answer, Query
from para_bot.translate.query_state import QueryState, to_answer
from para_bot.translate.scheduler import Scheduler, Task, Trace
from para_bot.translate.steps import ModelRole, Steps

_log = logging.getLogger(__name__)
_WORDS_PER_SLOT = 4000
_WORDS_PER_JUDGING = 2000  # the judge and the translator push each other's prompt out of the server's cache
_WORDS_PER_SWAP = 10_000  # about ten minutes on a modest GPU, against seconds to load a model


class Translator:
    """Turns queries into answers, for one language of one run. Call it from one thread at a time."""

    def __init__(
        self,
        config: Config,
        lang: str,
        *,
        translator: Model,
        judge: Model | None,
        corrector: Model,
        checker: Checker,
        prompts: Prompts,
        budget: Budget,
        trace: Trace | None = None,
        calibrations: CalibrationStore | None = None,
    ) -> None:
        self._config, self._lang, self._prompts = config, lang, prompts
        self._calibrations = calibrations
        self._scheduler = Scheduler(budget, trace)
        self._steps = Steps(
            self._scheduler, Composer(config, lang, prompts), checker, (config.source_language, lang)
        )
        self._translator = ModelRole("translator", translator, config.translator(lang))
        self._corrector = ModelRole("corrector", corrector, config.corrector(lang))
        self._roles = [self._translator, self._corrector]
        self._judge: Judge | None = None
        if judge and (role := ModelRole("judge", judge, config.judge(lang))).single:
            _log.warning(
                "%s can only translate, so nothing is judged. Name a general model as `validator.judge`.",
                judge.name,
            )
        elif judge:
            languages = config.source_language, lang
            self._judge = Judge(role, self._scheduler, self._steps.composer, prompts, languages)
            self._roles.append(role)
        self._prepared = False
        self.calibration_usage = Usage()  # the part of `usage` that went into testing the judge

    @property
    def usage(self) -> Usage:
        return self._scheduler.usage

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
        """The judge's model; empty if the judge is off, or is a model that can only translate."""
        return self._judge.role.model.name if self._judge else ""

    @property
    def calibration(self) -> Calibration | None:
        """How the judge did in its test; None until the judge is first needed, which is when it is tested."""
        return self._judge.calibration if self._judge else None

    @property
    def wave_words(self) -> int:
        """How many words to gather for one call of `translate`, so that models and prompts seldom swap."""
        slots = max(role.model.slots for role in self._roles)
        swaps = len({role.model.name for role in self._roles}) > 1
        return max(
            _WORDS_PER_SLOT * slots if slots > 1 else 0,
            _WORDS_PER_SWAP if swaps else 0,
            _WORDS_PER_JUDGING if self._may_judge else 0,
        )

    def prepare(self, largest_page_chars: int) -> None:
        """Ask the servers about their models, and choose the size of each role's requests.

        A server's failure goes to `error`. It raises `UsageError` only if agent mode is asked of a model that
        cannot call tools.
        """
        if self._scheduler.halted:
            return
        try:
            infos = [role.model.info() for role in self._roles]
        except ServiceError as error:
            self._scheduler.fail(error)
            return
        if self._config.mode == "agent" and (infos[0].tools is False or self._translator.single):
            raise UsageError(
                f"Agent mode needs a model that can call tools, and {self._translator.model.name} cannot."
                " Choose another model, or do without `eval --agent` or `mode: agent`, whichever you set."
            )
        for role, info in zip(self._roles, infos, strict=True):
            role.context = sizing.context_size(
                self._config, role.config, largest_page_chars, info.context_limit
            )
            role.room = sizing.text_room(role.context, self._steps.composer.fixed, single=role.single)
            role.digest = info.digest
        self._prepared = True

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
        if states and not self._prepared:
            self.prepare(sizing.LONGEST_QUERY)
        if states and not self.halted:
            whole = set(states)

            def on_done(batch: Sequence[QueryState]) -> None:
                done = sum(state in whole or state.last_part_of in whole for state in batch)
                if progress and done:
                    progress(done)

            self._translate_first(states, on_done)
            leaves = [leaf for state in states for leaf in state.leaves()]
            firsts = [leaf.best for leaf in leaves]
            self._refine(leaves)
            self._relearn(leaves, firsts)
        gap = "" if is_dense(self._lang) else " "
        return [self._mark_if_waiting(to_answer(state, self._steps.checker, gap)) for state in states]

    def judge_existing(self, translations: Sequence[tuple[Query, str]]) -> list[Answer]:
        """The judge's verdicts on given translations, as answers that leave their text as it is."""
        answers = []
        for (_, text), findings in zip(translations, self.review(translations), strict=True):
            answer = Answer("done", text, score(findings or ()), findings or (), judged=findings is not None)
            answers.append(self._mark_if_waiting(answer))
        return answers

    def _mark_if_waiting(self, answer: Answer) -> Answer:
        """The answer with `awaits_judge` set, if only the end of the run has kept the judge from it."""
        if answer.status == "done" and not answer.judged and self.halted and self._may_judge:
            return replace(answer, awaits_judge=True)
        return answer

    def review(self, translations: Sequence[tuple[Query, str]]) -> list[tuple[Finding, ...] | None]:
        """The judge's findings alone on each given translation; None where it gave no verdict."""
        states = self._screened(translations)
        self._explain_doubts(states)
        return [state.candidates[0].findings if state.candidates[0].judged else None for state in states]

    def confirms(self, pairs: Sequence[tuple[str, str]]) -> list[bool]:
        """Whether the judge says of each source and text that they mean the same. It is asked no reason."""
        states = self._screened([(Query(source), text) for source, text in pairs])
        return [each.odds is not None and not each.doubt for state in states for each in state.candidates]

    def _screened(self, translations: Sequence[tuple[Query, str]]) -> list[QueryState]:
        states = [QueryState(query, (), candidates=[Candidate(text, ())]) for query, text in translations]
        if states and not self._prepared:
            self.prepare(sizing.LONGEST_QUERY)
        if states and not self.halted:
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
            self._calibrate_judge_once()
            agent = Agent(self._steps, self._translator, self._trusted_judge, limits.threshold, limits.rounds)
            tasks = (agent.work(page, on_done) for page in pages)
        else:
            tasks = (self._steps.translate_page(self._translator, page, on_done) for page in pages)
        self._scheduler.run(tasks, slots)

    def _refine(self, states: list[QueryState]) -> None:
        """Mend what the rules find before the judge reads it, and then what the judge doubts."""
        while not self._scheduler.halted:
            self._finish_those_out_of_rounds(states)
            if not (weak := self._weak(states)):
                self._screen(states)
                self._finish_those_out_of_rounds(states)
                if not (weak := self._weak(states)):
                    break
            self._explain_doubts([state for state in weak if state.second_looks])
            self._scheduler.run(map(self._next_round, weak), self._corrector.model.slots)
        self._explain_doubts(states)

    def _next_round(self, state: QueryState) -> Task[None]:
        is_good = state.is_good(self._config.validator.threshold)
        return (self._steps.remind if is_good else self._steps.improve)(self._corrector, state)

    def _relearn(self, states: list[QueryState], firsts: list[Candidate | None]) -> None:
        """Forget first candidates that were doubted or replaced, and learn what replaced them."""
        for state, first in zip(states, firsts, strict=True):
            best = state.best
            if first and (first.findings or first is not best):
                self._steps.precedents.concordance.forget(state.query.text, first.text)
            if best and not best.findings and first is not best:
                self._steps.precedents.concordance.learn(state.query.text, best.text)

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
        """Have the judge read every candidate that could ship."""
        while waiting := [(state, candidate) for state in states if (candidate := state.next_to_judge())]:
            self._calibrate_judge_once()
            if not (judge := self._trusted_judge):
                return
            self._scheduler.run(starmap(judge.screen, waiting), judge.role.model.slots)
            if judge.reads_all:
                self._scheduler.run(starmap(judge.explain, waiting), judge.role.model.slots)

    def _explain_doubts(self, states: list[QueryState]) -> None:
        """Have the judge say what is wrong with each best candidate that it doubts."""
        doubted = [(state, best) for state in states if (best := state.best) and best.doubt]
        if doubted and (judge := self._trusted_judge):
            self._scheduler.run(starmap(judge.explain, doubted), judge.role.model.slots)

    def _calibrate_judge_once(self) -> None:
        """Load the judge's calibration or test it, unless that is done.

        It waits until the judge is needed, because the test costs requests.
        """
        judge = self._judge
        if judge and not judge.calibration and not self._scheduler.halted:
            before = self.usage
            judge.calibrate(self._calibrations, self._translator.model.name, self._test_translations)
            self.calibration_usage = self.usage - before

    @property
    def _may_judge(self) -> bool:
        """Whether there is a judge that has passed its calibration, or has yet to take it."""
        return bool(self._judge) and (not self.calibration or self.calibration.passed)

    @property
    def _trusted_judge(self) -> Judge | None:
        """The judge, if it has passed its calibration and the run goes on."""
        judge = self._judge
        passed = judge and judge.calibration and judge.calibration.passed
        return judge if passed and not self._scheduler.halted else None

    def _test_translations(self, sentences: Sequence[str]) -> list[str]:
        """First translations of English sentences, to test the judge on; empty where one breaks a rule."""
        config = structs.replace(self._config, source_language="en")
        checker = Checker("en", self._lang, config.checks, Terms())
        steps = Steps(
            self._scheduler, Composer(config, self._lang, self._prompts), checker, ("en", self._lang)
        )
        states = [QueryState(Query(sentence), ()) for sentence in sentences]
        self._scheduler.run([steps.translate_page(self._translator, deque(states), lambda _: None)], 1)
        return [state.shipped() for state in states]
