"""Translates a sample in each way, and measures the pages that come out. Nothing is written."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from msgspec import structs

from para_bot.config.schema import Config
from para_bot.document.page import Page, splice
from para_bot.errors import PageError
from para_bot.evaluate.chrf import chrf
from para_bot.evaluate.compare import Counterpart, counterparts, other_damage, same_blocks
from para_bot.evaluate.judges import Contender
from para_bot.evaluate.plain import translate_plainly
from para_bot.evaluate.results import Evaluation, JudgeResult, Method
from para_bot.evaluate.sample import SampledPage, prose
from para_bot.formats.markdown.blocks.parser import parse
from para_bot.formats.markdown.write import restore
from para_bot.quality.glossary import Terms
from para_bot.quality.score import with_risk
from para_bot.results import Usage
from para_bot.tags import count_words, strip_tags
from para_bot.translate import sizing
from para_bot.translate.budget import Budget
from para_bot.translate.loop import Translator
from para_bot.translate.model import Model
from para_bot.translate.pairs import TextPair
from para_bot.translate.queries import Answer, Query
from para_bot.translate.scheduler import Scheduler


@dataclass
class Trial:
    """One model on a sample of pages, in one language."""

    config: Config
    lang: str
    samples: Sequence[SampledPage]
    terms: Terms
    model: Model  # for the plain requests
    translator: Callable[[bool], Translator]  # true for agent mode
    budget: Budget
    announce: Callable[[str], None]
    judges: Sequence[Contender] = ()
    _error: str = ""
    _loops: dict[str, Translator] = field(default_factory=dict)
    _answered: list[tuple[Query, Answer]] = field(default_factory=list)  # by the first loop

    def prepare(self, methods: Sequence[str]) -> None:
        """Ask after the models, so that one without tools is refused before any work."""
        for mode in methods:
            if mode != "plain" and mode not in self._loops:
                loop = self._loops[mode] = self.translator(mode == "agent")
                loop.prepare(sizing.LONGEST_QUERY)
                self._error = self._error or loop.error

    def run(self, methods: Sequence[str]) -> Evaluation:
        """The figures for each of `methods` and for each judge, as far as the run got."""
        self.prepare(methods)
        loops = self._loops
        measured = []
        for name in methods:
            if not self._halted:
                self.announce(f"Translating the sample with {self.model.name}: {name}")
                measured.append(
                    self._measure_loop(name, loops[name]) if name in loops else self._measure_plain()
                )
        judges = tuple(filter(None, map(self._measure_judge, self.judges)))
        in_loop = {loop.judge_name for loop in loops.values()}
        units = [unit.plain for sample in self.samples for unit in prose(sample.page)]
        return Evaluation(
            self.lang,
            self.model.name,
            tuple(sample.path for sample in self.samples),
            units=len(units),
            words=sum(map(count_words, units)),
            terms=sum(len(self.terms.find(text)) for text in units),
            methods=tuple(filter(None, measured)),
            loop_judge=next((judge.model for judge in judges if judge.model in in_loop), ""),
            judges=judges,
            stopped=self.budget.stopped,
            error=self._error,
        )

    @property
    def _halted(self) -> bool:
        return bool(self._error or self.budget.stopped)

    def _measure_loop(self, name: str, loop: Translator) -> Method | None:
        started = time.monotonic()
        queries = [query for sample in self.samples for query in sample.queries()]
        answers = self._translate(loop, queries)
        seconds = max(0, time.monotonic() - started - loop.spent("test").busy_seconds / max(1, loop.width))
        self._error = loop.error
        if self._halted:
            return None
        threshold = self.config.validator.threshold
        passed = [answer for answer in answers if _passes(answer, threshold)]
        self._answered = self._answered or list(zip(queries, answers, strict=True))
        left = iter(answers)
        pages = [_assemble(sample, [next(left) for _ in prose(sample.page)]) for sample in self.samples]
        return structs.replace(
            self._measure_pages(name, pages, loop.spent("translation"), seconds),
            passed_first=sum(_passed_at_once(answer, threshold) for answer in passed),
            passed_finally=len(passed),
            pending=sum(answer.status == "pending" for answer in answers),
            not_judged=sum(answer.status == "done" and not answer.judged for answer in answers),
            score=_score(queries, answers),
            in_doubt=sum(map(_is_doubted, answers)) if any(answer.judged for answer in answers) else None,
        )

    def _translate(self, loop: Translator, queries: Sequence[Query]) -> list[Answer]:
        """The loop's answers. It is a method so that a benchmark can override it and keep them."""
        return loop.translate(queries)

    def _measure_plain(self) -> Method | None:
        scheduler, started = Scheduler(self.budget, trace=None), time.monotonic()
        sources = [sample.page for sample in self.samples]
        pages = translate_plainly(sources, self.config, self.lang, self.terms, self.model, scheduler)
        self._error = scheduler.error
        if self._halted:
            return None
        return self._measure_pages("plain", pages, scheduler.usage, time.monotonic() - started)

    def _measure_pages(self, name: str, texts: Sequence[str], usage: Usage, seconds: float) -> Method:
        pages = [(sample, _parse(text, sample)) for sample, text in zip(self.samples, texts, strict=True)]
        units = [unit for sample, page in pages for unit in counterparts(sample.page, page)]
        scored = [
            (_prose_of(page), _prose_of(sample.reference)) for sample, page in pages if sample.reference
        ]
        return Method(
            name,
            damaged=sum(not unit.intact for unit in units),
            other_damaged=sum(other_damage(sample.page, page) for sample, page in pages),
            untranslated=sum(unit.untranslated for unit in units),
            terms_used=self._terms_used(units),
            chrf=round(chrf(scored), 1) if scored else None,
            usage=usage,
            seconds=round(seconds, 2),
        )

    def _terms_used(self, units: Sequence[Counterpart]) -> int:
        """How often the translated units obey a glossary term of their sources."""
        used = 0
        for unit in units:
            if unit.target and not unit.untranslated:
                used += sum(term.obeyed_by(unit.target.plain) for term in self.terms.find(unit.source.plain))
        return used

    def _existing_pairs(self) -> list[TextPair]:
        """The sample's existing translations with their sources, where the two surely belong together."""
        pairs = []
        for sample in self.samples:
            if not (sample.reference and same_blocks(sample.page, sample.reference)):
                continue
            for unit in counterparts(sample.page, sample.reference):
                if unit.target and unit.intact and not unit.untranslated:
                    pairs.append((unit.source.plain, unit.target.plain))
        return pairs

    def _measure_judge(self, judge: Contender) -> JudgeResult | None:
        if self._halted:
            return None
        self.announce(f"Testing the judge {judge.name}")
        threshold, existing = self.config.validator.threshold, self._existing_pairs()
        passed = [(query.text, answer.text) for query, answer in self._answered if _passes(answer, threshold)]
        origin = "existing translations" if existing else "the model's own translations"
        own = [(query, _first_try(answer)) for query, answer in self._answered if answer.status == "done"]
        result = judge.measure(existing or passed, origin, own, self.config.source_language)
        self._error = judge.error
        return result


def _first_try(answer: Answer) -> str:
    """The first usable candidate, which no judge has chosen. A query that was split has only its answer."""
    usable = [
        attempt.text
        for attempt in answer.attempts
        if all(finding.severity != "critical" for finding in attempt.findings)
    ]
    return usable[0] if answer.text in usable else answer.text


def _is_doubted(answer: Answer) -> bool:
    return answer.status == "done" and any(finding.is_doubt for finding in answer.findings)


def _score(queries: Sequence[Query], answers: Sequence[Answer]) -> float:
    """The mean score by words, as a run gives it, but with 0 for what is pending."""
    words = [count_words(strip_tags(query.text)) for query in queries]
    points = sum(
        count * with_risk(answer.score, 0 if _is_doubted(answer) else answer.risk)
        for count, answer in zip(words, answers, strict=True)
        if answer.status == "done"
    )
    return round(points / max(1, sum(words)), 1)


def _passes(answer: Answer, threshold: int) -> bool:
    return answer.status == "done" and answer.score >= threshold


def _passed_at_once(answer: Answer, threshold: int) -> bool:
    """Whether no attempt fell short. It looks at all, as a query that was split has one for each part."""
    return all(attempt.score >= threshold for attempt in answer.attempts)


def _assemble(sample: SampledPage, answers: Sequence[Answer]) -> str:
    """The page as a first run would write it: a pending unit keeps the source's text."""
    pairs = zip(prose(sample.page), answers, strict=True)
    written = {id(unit): restore(unit, answer.text) for unit, answer in pairs if answer.status == "done"}
    return "".join(
        block.gap + splice(block.frame, [written.get(id(unit), unit.raw) for unit in block.units])
        for block in sample.page.blocks
    )


def _parse(text: str, sample: SampledPage) -> Page:
    try:
        return parse(text, sample.syntax)
    except PageError:
        return Page()


def _prose_of(page: Page) -> str:
    return " ".join(strip_tags(unit.plain) for unit in page.units)
