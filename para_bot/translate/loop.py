"""The loop that translates, checks, judges and corrects, as its callers see it. `flow.py` has its steps."""

import copy
import logging
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from msgspec.structs import replace

from para_bot.config.schema import Config
from para_bot.errors import ServiceError, UsageError
from para_bot.languages import is_dense
from para_bot.quality.glossary import Terms
from para_bot.quality.rules import Checker
from para_bot.results import Calibration, Finding, Usage
from para_bot.translate import sizing
from para_bot.translate.batches import BatchSize
from para_bot.translate.budget import Budget
from para_bot.translate.candidates import Candidate
from para_bot.translate.compose import Composer
from para_bot.translate.confidence import Confidence, SampleStore
from para_bot.translate.flow import Flow
from para_bot.translate.judge import Judge
from para_bot.translate.judge.calibration import CalibrationStore
from para_bot.translate.judge.chat import ChatJudge
from para_bot.translate.judging import Judging
from para_bot.translate.model import Model, ModelInfo
from para_bot.translate.precedents import Precedent, Precedents
from para_bot.translate.prompts import Prompts
from para_bot.translate.queries import Answer, Query
from para_bot.translate.query_state import QueryState, to_answer
from para_bot.translate.relay import Relay
from para_bot.translate.scheduler import Outcome, Purpose, Scheduler, Task, Trace, all_of
from para_bot.translate.sections import cut
from para_bot.translate.steps import KeptReplies, ModelRole, Steps

_log = logging.getLogger(__name__)
_READ_AT_ONCE = 32  # candidates; a few seconds of entailment, after which a cancelled run can stop


class Records(CalibrationStore, SampleStore, Protocol):
    """What is kept between runs about one language's models."""


@dataclass(slots=True, eq=False)
class Job:
    """One page's queries in the loop. `Translator.start` makes one, and `Translator.finish` ends it."""

    states: list[QueryState]
    existing: list[QueryState]  # translations that only the judge is to read
    sections: int
    tasks: list[Outcome[None]] = field(default_factory=list)

    @property
    def has_results(self) -> bool:
        """Whether a model has given it anything that could be saved."""
        translated = any(leaf.candidates for state in self.states for leaf in state.leaves())
        return translated or any(each.judged for state in self.existing for each in state.candidates)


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
        relay: Relay | None = None,
    ) -> None:
        self._config, self._lang, self._prompts = config, lang, prompts
        self._scheduler = Scheduler(budget, trace, relay)
        self._relay = relay
        languages = self._languages = config.source_language, lang
        composer = Composer(config, lang, prompts)
        self._steps = Steps(self._scheduler, composer, checker, languages, logprobs=judge is not None)
        self._translator = ModelRole("translator", translator, config.translator(lang))
        self._corrector = ModelRole("corrector", corrector, config.corrector(lang))
        self._largest_page = sizing.LONGEST_QUERY
        self._judge_model, self._records = judge, records
        self._judging = Judging(
            self._scheduler,
            languages,
            entailment,
            self._new_chat_judge,
            lambda chat: self._prepare(chat.role),
        )
        self._jobs = 0
        self._expects_more = True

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
    def _flow(self) -> Flow:
        roles, confidence = (self._translator, self._corrector), Confidence(self._lang, self._records)
        return Flow(self._config, self._scheduler, self._judging, roles, confidence, self._make_way)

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
        return self._judging.name

    @property
    def calibration(self) -> Calibration | None:
        """How a chat judge did in its test; None until it is first needed, which is when it is tested."""
        return self._judging.calibration

    @property
    def width(self) -> int:
        """The most requests that the translator's servers were seen to work on at once; 0 if unknown."""
        return self._translator.model.width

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
            _ = self._judging.judge  # so that a missing judge shows before any work, and one loads meanwhile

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

    def start(
        self,
        queries: Sequence[Query],
        existing: Sequence[tuple[Query, str]] = (),
        *,
        progress: Callable[[int], None] | None = None,
        kept: KeptReplies | None = None,
        bytes_to_follow: int = 0,
    ) -> Job:
        """Start on some queries, and on `existing` translations that are only to be judged.

        Earlier jobs go first. `progress` is told how many more queries have had their first translation.
        `bytes_to_follow` is about how much text later jobs will have.
        """
        sections = list(map(self._new_states, cut(queries, bytes_to_follow)))
        states = [state for section in sections for state in section]
        job, whole = Job(states, _as_states(existing), len(sections)), set(states)

        def on_done(batch: Sequence[QueryState]) -> None:
            done = sum(state in whole or state.last_part_of in whole for state in batch)
            if progress and done:
                progress(done)

        self._jobs += 1
        if states and not self._translator.context:
            self.prepare(self._largest_page)
        if states and not self.halted:
            steps = copy.copy(self._steps)
            steps.kept = kept
            job.tasks.append(
                self._scheduler.start(self._flow.page(sections, steps, on_done), rank=self._jobs)
            )
        if existing:
            task = self._reread(job.existing, explain=True)
            job.tasks.append(self._scheduler.start(task, rank=self._jobs, purpose="rereading"))
        self._scheduler.catch_up()
        return job

    def finish(self, job: Job) -> tuple[list[Answer], list[Answer]]:
        """Wait for a job, while all go on. Return the answers for its queries, and for `existing`."""
        self._scheduler.run(all_of(job.tasks))
        gap, checker = "" if is_dense(self._lang) else " ", self._steps.checker
        is_cut_short = (self.halted or any(task.error for task in job.tasks)) and self._judging.may_judge

        def answer(state: QueryState) -> Answer:
            found = to_answer(state, checker, gap)
            return replace(found, awaits_judge=is_cut_short and found.status == "done" and not found.judged)

        return list(map(answer, job.states)), list(map(answer, job.existing))

    def expect_no_more(self) -> None:
        """Let the next language start once the jobs that were started can no longer fill the server."""
        self._expects_more = False
        self._make_way()

    def end_turn_at(self, share: float) -> None:
        """Once that share of the budget is used, go on only with the jobs that have had a request."""
        self._scheduler.end_turn_at(share)

    def close(self) -> None:
        """Make no further request, and wait for those under way."""
        self._scheduler.close()

    def _make_way(self) -> None:
        is_running_low = self._flow.untranslated < 2 * self._translator.model.slots
        if self._relay and is_running_low and not self._expects_more:
            self._relay.make_way()

    def translate(
        self, queries: Sequence[Query], progress: Callable[[int], None] | None = None
    ) -> list[Answer]:
        """An answer for each query, in order."""
        return self.finish(self.start(queries, progress=progress))[0]

    def judge_existing(self, translations: Sequence[tuple[Query, str]]) -> list[Answer]:
        """The judge's verdicts on given translations, as answers that leave their text as it is."""
        return self.finish(self.start((), translations))[1]

    def review(self, translations: Sequence[tuple[Query, str]]) -> list[tuple[Finding, ...] | None]:
        """The judge's findings alone on each given translation; None where it gave no verdict."""
        return [answer.findings if answer.judged else None for answer in self.judge_existing(translations)]

    def confirms(self, pairs: Sequence[tuple[str, str]]) -> list[bool]:
        """Whether the judge says of each source and text that they mean the same. It is asked no reason."""
        states = _as_states((Query(source), text) for source, text in pairs)
        self._scheduler.wait(self._scheduler.start(self._reread(states, explain=False), purpose="rereading"))
        return [each.odds is not None and not each.doubt for state in states for each in state.candidates]

    def _reread(self, states: list[QueryState], *, explain: bool) -> Task[None]:
        def read(some: list[QueryState]) -> Task[None]:
            yield from self._judging.screen(self._judging.validator(Confidence(self._lang, None)), some)
            if explain:
                yield from self._judging.explain(some)

        starts = () if self.halted else range(0, len(states), _READ_AT_ONCE)
        return self._scheduler.together(read(states[n : n + _READ_AT_ONCE]) for n in starts)

    def _new_states(self, queries: Iterable[Query]) -> list[QueryState]:
        states: list[QueryState] = []
        for query in queries:
            states.append(self._steps.new_state(query, states[-1] if states else None))
        return states

    def _test_translations(self, sentences: Sequence[str]) -> Task[list[str]]:
        """First translations of English sentences, to test the judge on; empty where one breaks a rule."""
        self._prepare(self._translator)
        config = replace(self._config, source_language="en")
        checker = Checker("en", self._lang, config.checks, Terms())
        steps = Steps(
            self._scheduler, Composer(config, self._lang, self._prompts), checker, ("en", self._lang)
        )
        states = [QueryState(Query(sentence), ()) for sentence in sentences]
        yield from steps.translate_section(self._translator, deque(states), BatchSize(), lambda _: None)
        return [state.shipped() for state in states]


def _as_states(translations: Iterable[tuple[Query, str]]) -> list[QueryState]:
    return [QueryState(query, (), candidates=[Candidate(text, ())]) for query, text in translations]
