"""Translate, check, judge, correct: in phases, so that a server loads each model seldom."""

import hashlib
import logging
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from para_bot.config.schema import Config
from para_bot.errors import ServiceError, UsageError
from para_bot.findings import Finding, Usage
from para_bot.languages import is_dense
from para_bot.quality.rules import Checker
from para_bot.translate import probe, sizing
from para_bot.translate.agent import Agent
from para_bot.translate.budget import Budget
from para_bot.translate.compose import Composer
from para_bot.translate.jobs import Job, Outcome
from para_bot.translate.model import Model
from para_bot.translate.prompts import Prompts
from para_bot.translate.scheduler import Scheduler, Task, Trace
from para_bot.translate.steps import Role, Steps
from para_bot.translate.units import Candidate, Unit, outcome
from para_bot.translate.verdict import Pair

_log = logging.getLogger(__name__)
_WORDS_PER_SLOT = 4000
_WORDS_PER_SWAP = 10_000  # about ten minutes on a modest GPU, against seconds to load a model


class Translator:
    """One language of one run. Call it from one thread at a time."""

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
    ) -> None:
        self._config, self._lang, self._prompts = config, lang, prompts
        self._scheduler = Scheduler(budget, trace)
        self._steps = Steps(self._scheduler, Composer(config, lang, prompts), checker, config.source_language)
        self._translator = Role("translator", translator, config.translator(lang))
        self._corrector = Role("corrector", corrector, config.corrector(lang))
        self._judge = Role("judge", judge, config.judge(lang)) if judge else None
        if self._judge and self._judge.single:
            _log.warning(
                "%s can only translate, so nothing is judged. Name a general model as `validator.judge`.",
                self._judge.model.name,
            )
            self._judge = None
        self._roles = [role for role in (self._translator, self._corrector, self._judge) if role]
        self._prepared = False

    @property
    def usage(self) -> Usage:
        return self._scheduler.usage

    @property
    def error(self) -> str:
        return self._scheduler.error

    @property
    def judge_name(self) -> str:
        """Empty when nothing judges: the judge is off, or is a translation-only model."""
        return self._judge.model.name if self._judge else ""

    @property
    def wave_words(self) -> int:
        slots = max(role.model.slots for role in self._roles)
        swaps = len({role.model.name for role in self._roles}) > 1
        return max(_WORDS_PER_SLOT * slots if slots > 1 else 0, _WORDS_PER_SWAP if swaps else 0)

    @property
    def judge_stamp(self) -> str:
        """Changes with anything that could change the probe's result. Call `prepare` first."""
        if not self._judge:
            return ""
        config, lang = probe.setting(self._config, self._lang)
        pairs = probe.pairs(config.source_language, lang)
        facts = (self._judge.model.name, self._judge.digest, self._prompts.texts["judge"], pairs)
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:12]

    def prepare(self, largest_page_chars: int) -> None:
        """Raises `UsageError` only if agent mode is asked of a model that cannot call tools."""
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

    def translate(self, jobs: Sequence[Job], progress: Callable[[int], None] | None = None) -> list[Outcome]:
        """`progress` is told how many more jobs have had their first translation."""
        units = self._units(jobs)
        if units and self._ready():
            whole = set(units)

            def drafted(batch: Sequence[Unit]) -> None:
                done = sum(unit in whole or unit.closes in whole for unit in batch)
                if progress and done:
                    progress(done)

            self._draft(units, drafted)
            self._refine([leaf for unit in units for leaf in unit.leaves()])
        gap = "" if is_dense(self._lang) else " "
        return [outcome(unit, self._steps.checker, gap) for unit in units]

    def review(self, pairs: Sequence[Pair]) -> list[tuple[Finding, ...] | None]:
        """The judge's findings alone on given translations; None where it gave no verdict."""
        units = self._units([Job(source) for source, _ in pairs])
        for unit, (_, target) in zip(units, pairs, strict=True):
            unit.add(Candidate(target, ()))
        if units and self._ready():
            self._judge_all(self._steps, units)
        return [unit.candidates[0].findings if unit.candidates[0].judged else None for unit in units]

    def probe(self) -> bool | None:
        if not (self._judge and self._ready()):
            return None
        config, lang = probe.setting(self._config, self._lang)
        composer = Composer(config, lang, self._prompts)
        pairs = probe.pairs(config.source_language, lang)
        units = [Unit(Job(source), (), candidates=[Candidate(target, ())]) for source, target in pairs]
        self._judge_all(Steps(self._scheduler, composer, self._steps.checker, config.source_language), units)
        judged = [unit.candidates[0] for unit in units]
        if not all(candidate.seen for candidate in judged):
            return None
        return all(c.judged for c in judged) and probe.passes([c.findings for c in judged])

    def _ready(self) -> bool:
        if not self._prepared:
            self.prepare(sizing.LONGEST_JOB)
        return not self._scheduler.halted

    def _units(self, jobs: Iterable[Job]) -> list[Unit]:
        units: list[Unit] = []
        for job in jobs:
            previous = units[-1] if units and units[-1].job.page == job.page else None
            units.append(Unit(job, self._steps.checker.terms.find(job.text), previous))
        return units

    def _draft(self, units: list[Unit], drafted: Callable[[Sequence[Unit]], None]) -> None:
        pages = [deque(page) for _, page in groupby(units, lambda unit: unit.job.page)]
        slots = self._translator.model.slots
        if slots > 1:
            pages.sort(key=len, reverse=True)  # a long page begun last would leave the other slots idle
        tasks: Iterable[Task[None]]
        if self._config.mode == "agent":
            limits = self._config.validator
            agent = Agent(self._steps, self._translator, self._judge, limits.threshold, limits.rounds)
            tasks = (agent.work(page, drafted) for page in pages)
        else:
            tasks = (self._steps.draft(self._translator, page, drafted) for page in pages)
        self._scheduler.run(tasks, slots)

    def _refine(self, units: list[Unit]) -> None:
        limits = self._config.validator
        while units and not self._scheduler.halted:
            self._judge_all(self._steps, units)
            units = [unit for unit in units if not (unit.spent or unit.is_good(limits.threshold))]
            for unit in units:
                unit.spent = unit.rounds >= limits.rounds and not self._scheduler.halted
            if units := [unit for unit in units if not unit.spent]:
                tasks = (self._steps.improve(self._corrector, unit) for unit in units)
                self._scheduler.run(tasks, self._corrector.model.slots)

    def _judge_all(self, steps: Steps, units: list[Unit]) -> None:
        while self._judge and not self._scheduler.halted and (units := [u for u in units if u.to_judge()]):
            queue, slots = deque(units), self._judge.model.slots
            self._scheduler.run([steps.judge(self._judge, queue) for _ in range(2 * slots - 1)], slots)
