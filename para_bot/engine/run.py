"""Brings one language up to date, a wave of pages at a time. Every way in writes through this."""

import math
import time
from collections import deque
from collections.abc import Callable, Container, Iterable, Sequence
from functools import cached_property

from msgspec import structs

from para_bot.document.digest import file_digest
from para_bot.engine.costs import CostMeter
from para_bot.engine.dangling import mend_links
from para_bot.engine.load import Loader
from para_bot.engine.logs import log_failures, trim_logs
from para_bot.engine.options import Progress
from para_bot.engine.plan import PlannedPage, plan_page
from para_bot.engine.precedents import teach
from para_bot.engine.queries import QuerySet
from para_bot.engine.quotes import drop_kept_quotes, with_kept_quotes
from para_bot.engine.revival import with_revived
from para_bot.engine.scan import Scan, Work, skipped
from para_bot.engine.write import delete_page, write_page
from para_bot.errors import PageError, only_this_page
from para_bot.quality.glossary import Terms
from para_bot.report.layout import count
from para_bot.report.terms import TermTally
from para_bot.results import LanguageResult, PageResult
from para_bot.site.images import Images
from para_bot.site.pages import PageRef
from para_bot.sync.plan.memory import Memory
from para_bot.sync.render import PageUpdate, check_can_render, render
from para_bot.sync.render.units import Answers
from para_bot.tags import count_words
from para_bot.terms.doubted import DoubtedTerms
from para_bot.translate.budget import Budget
from para_bot.translate.loop import Translator
from para_bot.translate.pairs import sentence_pairs

_MAX_WAVE_PAGES = 200
_SECONDS_TO_MEND = 2  # in a cancelled job, which has ten in all and must still push


class Engine:
    """Carries out what a scan found. The tree must be locked.

    `translator` is called only if there is something to ask. `blank` is the result of doing nothing.
    `revived` are the pages that were put back before the scan.
    """

    def __init__(
        self,
        scan: Scan,
        translator: Callable[[], Translator],
        budget: Budget,
        blank: LanguageResult,
        on_progress: Callable[[Progress], None],
        revived: Sequence[PageResult] = (),
    ) -> None:
        self._revived = revived
        self._scan, self._tree, self._budget = scan, scan.site.tree, budget
        self._loader = Loader(scan)
        self._images = Images(scan.site, scan.lang, scan.image_copies)
        self._make_translator = translator
        self._translator: Translator | None = None
        self._blank, self._on_progress = blank, on_progress
        self._queue = deque(scan.work)
        self._pages = list(scan.settled)
        self._before: dict[str, str] = {}  # the digest of each translation before it was rewritten
        self._terms = TermTally(scan.conditions.terms or Terms())
        self._languages = scan.site.config.source_language, scan.lang
        self._doubted = DoubtedTerms(self._languages, scan.conditions.terms or Terms())
        self._started = time.monotonic()
        self._units = 0
        self._paused = ""
        self._awaits_judge = False
        self._meter = CostMeter(scan.site.config, scan.lang)

    @cached_property
    def _memory(self) -> Memory:
        """The language's translation memory. It grows as pages are planned and saved."""
        return self._loader.memory()

    @property
    def _halted(self) -> bool:
        return bool(self._budget.stopped or self._paused or (self._translator and self._translator.error))

    def run(self, on_saved: Callable[[LanguageResult], str] | None) -> LanguageResult:
        """Do the work and return its result. `on_saved` gets the result so far between two waves."""
        scan = self._scan
        trim_logs(self._tree)
        for state in scan.stray_states:
            self._tree.remove(state)
        self._images.fetch_for(work.page for work in scan.work)
        self._images.copy(scan.wanted_images)
        while self._queue and not self._halted:
            self._translate_and_save(self._take_wave())
            if on_saved and self._queue and not self._halted:
                self._paused = on_saved(self._result("the run is still going"))
        self._meter.save(self._tree)
        # Another branch's text is merged in even when nothing more can be translated.
        self._save_unasked(work for work in self._queue if work.page.target in scan.options.other_versions)
        if self._halted:
            self._leave_links_whole()
        elif self._before and not self._halted and any(s.syntax.spec.title_keys for s in scan.site.sections):
            self._mend_links(due=scan.chosen)
        unfinished = self._queue or any(page.totals.todo for page in self._pages)
        if not unfinished:  # else an old translation may still link to what would go
            for page in scan.deleted:
                self._delete(page)
            self._images.remove(scan.stray_images(self._images))
        result = self._result(
            (self._budget.stopped or self._paused) if unfinished or self._awaits_judge else ""
        )
        pages = with_kept_quotes(self._tree, scan.lang, result.pages)
        drop_kept_quotes(self._tree, scan.lang)
        return structs.replace(result, pages=tuple(sorted(pages, key=lambda page: page.source)))

    def _save_unasked(self, works: Iterable[Work], deadline: float = math.inf) -> None:
        """Take pages off the queue, and save as much of them as needs no model."""
        for work in list(works):
            if time.monotonic() >= deadline:
                break
            self._queue.remove(work)
            if planned := self._plan(work):
                self._save(planned, {})

    def _leave_links_whole(self) -> None:
        """Make sure that a run that stops early leaves no link to a page that is not there.

        A cancelled run does what it has time for, and the next run does the rest.
        """
        if self._budget.cancelled and not self._before:  # it wrote no page of this language
            return
        deadline = time.monotonic() + (_SECONDS_TO_MEND if self._budget.cancelled else math.inf)
        if any(page.action == "renamed" for page in self._pages):  # links to its old name need no model
            self._save_unasked((x for x in self._queue if self._tree.is_file(x.origin.target)), deadline)
        self._mend_links(due=(), deadline=deadline)

    def _mend_links(self, due: Container[str], deadline: float = math.inf) -> None:
        self._pages = mend_links(
            self._scan, self._memory, self._images, self._pages, self._before, due, deadline
        )

    def _result(self, stopped: str) -> LanguageResult:
        left = [PageResult(w.page.source, w.page.target, "unchanged", w.totals) for w in self._queue]
        if left:
            stopped = "; ".join(filter(None, (stopped, f"{count(len(left), 'page')} not reached")))
        result = structs.replace(
            self._blank,
            pages=(*self._pages, *left),
            images=tuple(self._images.changed),
            terms=self._terms.uses,
            doubted_terms=self._doubted.recurring(),
            seconds=round(time.monotonic() - self._started, 2),
            stopped=stopped,
            waiting=len(self._scan.waiting),
        )
        result = with_revived(result, self._revived)
        if not (translator := self._translator):
            return result
        if calibration := translator.calibration:
            result = structs.replace(result, calibration=calibration)
        return structs.replace(
            result, usage=translator.usage, error=translator.error, judge=translator.judge_name
        )

    def _add(self, page: PageResult) -> None:
        self._pages.append(page)
        self._progress(page)

    def _progress(self, page: PageResult | None = None, units: int = 0) -> None:
        self._units += units
        done, total = (
            len(self._pages) - len(self._scan.settled),
            len(self._scan.work) + len(self._scan.deleted),
        )
        self._on_progress(Progress(self._scan.lang, done, total, self._units, page))

    def _plan(self, work: Work) -> PlannedPage | None:
        try:
            with only_this_page():
                judge = self._confirms if self._scan.conditions.has_judge else None
                planned = plan_page(self._loader, self._memory, work, judge=judge)
                if planned.plan.segments or planned.plan.unjudged:
                    check_can_render(planned.plan)
                return planned
        except PageError as error:
            self._add(skipped(work.page.source, work.page.target, str(error)))
            return None

    def _confirms(self, pairs: Sequence[tuple[str, str]]) -> list[bool]:
        return self._ready_translator().confirms(pairs)

    def _ready_translator(self) -> Translator:
        if not self._translator:
            self._translator = self._make_translator()
            teach(self._translator, self._loader)
        return self._translator

    def _take_wave(self) -> list[PlannedPage]:
        """Take the next pages that need the model off the queue. Others on the way are saved at once."""
        wave: list[PlannedPage] = []
        words = 0
        while self._queue and not self._budget.interrupted and len(wave) < _MAX_WAVE_PAGES:
            if not (planned := self._plan(self._queue.popleft())):
                continue
            if self._halted:  # the judge may have left doubts open that the next run can settle
                self._queue.appendleft(planned.work)
                break
            asked = sum(count_words(segment.text) for segment in planned.plan.segments)
            asked += sum(count_words(unit.source.plain) for unit in planned.plan.unjudged)
            if not asked:
                self._save(planned, {})
                continue
            wave.append(planned)
            words += asked
            if words >= self._ready_translator().wave_words:
                break
        return wave

    def _translate_and_save(self, wave: list[PlannedPage]) -> None:
        """Do a wave. If a bug stops it, its pages are tried one by one, to find the one at fault."""
        if not (translator := self._translator) or not wave:
            return
        try:
            with only_this_page():
                answers = self._answers(translator, wave)
        except PageError as error:
            if len(wave) == 1:
                self._add(skipped(wave[0].work.page.source, wave[0].work.page.target, str(error)))
            for planned in wave if len(wave) > 1 else ():
                self._translate_and_save([planned])
            return
        for planned in wave:
            self._save(planned, answers)

    def _answers(self, translator: Translator, wave: list[PlannedPage]) -> Answers:
        redo = self._scan.options.redo
        query_set = QuerySet(((p.work.page.source, p.plan) for p in wave), redo.instruction if redo else "")
        self._progress()
        translations = translator.translate(query_set.queries, lambda units: self._progress(units=units))
        if not self._halted:
            self._meter.add(query_set.queries, translator.spent("translation"))
        verdicts = translator.judge_existing(query_set.unjudged)
        log_failures(self._tree, self._scan.lang, query_set.queries, translations, self._blank.threshold)
        answers = query_set.answers(translations, verdicts)
        self._awaits_judge |= any(answer.awaits_judge for answer in answers.values())
        return answers

    def _save(self, planned: PlannedPage, answers: Answers) -> None:
        page = planned.work.page
        try:
            with only_this_page():
                result = self._written(planned, render(planned.plan, answers))
                self._gather_doubts(planned, answers)
        except PageError as error:
            result = skipped(page.source, page.target, str(error))
        self._add(result)

    def _gather_doubts(self, planned: PlannedPage, answers: Answers) -> None:
        for segment in planned.plan.segments:
            if (answer := answers.get(segment)) and answer.status == "done" and answer.judged:
                unsure = dict(
                    x for each in answer.findings for x in zip(each.unsure, each.unsure_of, strict=True)
                )
                for source, text in sentence_pairs((segment.text, answer.text), self._languages):
                    self._doubted.add(source, text, unsure)

    def _written(self, planned: PlannedPage, updated: PageUpdate) -> PageResult:
        """Write a page if there is anything to show for it, and return its result."""
        page = planned.work.page
        is_merge = page.target in self._scan.options.other_versions
        if updated.totals.todo and not (updated.translated or updated.flagged or is_merge):
            # Nothing came from the model, and a change in the source language helps no reader.
            return PageResult(page.source, page.target, "unchanged", updated.totals)
        self._before[page.target] = file_digest(planned.target or b"")
        result = write_page(self._scan, self._images, planned, updated)
        for record in updated.records:
            self._memory.learn(record.units, by_person=record.person)
        self._terms.count(updated.translated)
        return result

    def _delete(self, page: PageRef) -> None:
        try:
            with only_this_page():
                result = delete_page(self._scan, page, self._loader.peoples_text(page))
        except PageError as error:
            result = skipped(page.source, page.target, str(error))
        self._add(result)
