"""Brings one language up to date. Every way in writes through this."""

import logging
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
from para_bot.engine.options import OnSaved, Progress
from para_bot.engine.plan import PlannedPage, plan_page
from para_bot.engine.precedents import teach
from para_bot.engine.quotes import drop_kept_quotes, with_kept_quotes
from para_bot.engine.replies import ReplyFile, drop_all_replies
from para_bot.engine.revival import with_revived
from para_bot.engine.scan import Scan, Work, skipped
from para_bot.engine.window import OpenPage, Window, needs_model
from para_bot.engine.write import delete_page, write_page
from para_bot.errors import PageError, only_this_page
from para_bot.quality.glossary import Terms
from para_bot.report.layout import count
from para_bot.report.terms import TermTally
from para_bot.results import LanguageResult, PageResult
from para_bot.site.images import Images
from para_bot.site.pages import PageRef
from para_bot.site.tree import Tree
from para_bot.sync.plan.memory import Memory
from para_bot.sync.render import PageUpdate, check_can_render, render
from para_bot.sync.render.units import Answers
from para_bot.terms.doubted import DoubtedTerms
from para_bot.translate.budget import Budget
from para_bot.translate.loop import Translator
from para_bot.translate.pairs import sentence_pairs

_log = logging.getLogger(__name__)
_SECONDS_TO_MEND = 2  # in a cancelled job, which has ten in all and must still push


class Engine:
    """Carries out what a scan found. The tree must be locked.

    `translator` is called only if there is something to ask. `blank` is the result of doing nothing.
    `revived` are the pages that were put back before the scan. `disk` keeps the replies for unsaved pages.
    """

    def __init__(
        self,
        scan: Scan,
        translator: Callable[[], Translator],
        budget: Budget,
        blank: LanguageResult,
        on_progress: Callable[[Progress], None],
        revived: Sequence[PageResult],
        disk: Tree,
    ) -> None:
        self._revived, self._disk = revived, disk
        self._scan, self._tree, self._budget = scan, scan.site.tree, budget
        self._loader = Loader(scan)
        self._images = Images(scan.site, scan.lang, scan.image_copies)
        self._make_translator = translator
        self._translator: Translator | None = None
        self._blank, self._on_progress = blank, on_progress
        self._queue = deque(scan.work)
        self._bytes = self._queued_bytes = sum(work.size for work in scan.work)
        redo = scan.options.redo
        self._window = Window(self._ready_translator, redo.instruction if redo else "")
        self._pages = list(scan.settled)
        self._before: dict[str, str] = {}  # the digest of each translation before it was rewritten
        self._terms = TermTally(scan.conditions.terms or Terms())
        self._languages = scan.site.config.source_language, scan.lang
        self._doubted = DoubtedTerms(self._languages, scan.conditions.terms or Terms())
        self._started = time.monotonic()
        self._units = 0
        self._has_finished_job = False
        self._awaits_judge = False
        self._meter = CostMeter(scan.site.config, scan.lang)

    @cached_property
    def _memory(self) -> Memory:
        """The language's translation memory. It grows as pages are planned and saved."""
        return self._loader.memory()

    @property
    def _stopped(self) -> str:
        """Why no further page is begun, or "". Even the shortest turn finishes one."""
        is_turn_over = self._has_finished_job and self._budget.used >= self._scan.options.turn
        return self._budget.stopped or ("it was another language's turn" if is_turn_over else "")

    @property
    def _halted(self) -> bool:
        return bool(self._stopped or (self._translator and self._translator.error))

    def run(self, on_saved: OnSaved | None) -> LanguageResult:
        """Do the work and return its result."""
        scan = self._scan
        trim_logs(self._tree)
        scan.redo.save()
        for state in scan.stray_states:
            self._tree.remove(state)
        self._images.fetch_for(work.page for work in scan.work)
        self._images.copy(scan.wanted_images)
        self._work_through(on_saved)
        self._meter.save(self._tree)
        # Another branch's text is merged in even when nothing more can be translated.
        self._save_unasked(work for work in self._queue if work.page.target in scan.options.other_versions)
        if self._halted:
            self._leave_links_whole()
        elif self._before and not self._halted and any(s.syntax.spec.title_keys for s in scan.site.sections):
            self._mend_links(due=scan.chosen)
        is_behind = any(not x.only_outdated for x in self._queue) or any(x.totals.todo for x in self._pages)
        unfinished = is_behind or self._queue or any(map(scan.redo.is_due, self._pages))
        if not is_behind:  # else an old translation may still link to what would go
            for page in scan.deleted:
                self._delete(page)
            self._images.remove(scan.stray_images(self._images))
        if not (unfinished or scan.options.paths):
            drop_all_replies(self._disk, scan.lang)
        scan.redo.end_if_done(scan.pages)
        result = self._result(self._stopped if unfinished or self._awaits_judge else "")
        pages = with_kept_quotes(self._tree, scan.lang, result.pages)
        drop_kept_quotes(self._tree, scan.lang)
        return structs.replace(result, pages=tuple(sorted(pages, key=lambda page: page.source)))

    def _work_through(self, on_saved: OnSaved | None) -> None:
        """Save the pages in order, each as soon as it is answered, while the model works on later ones."""
        unbegun: list[Work] = []
        try:
            self._fill_window()
            while self._window:
                if not self._finish_oldest():
                    unbegun.append(self._window.oldest.planned.work)
                self._window.drop_oldest()
                if on_saved and (self._queue or self._window) and not self._halted:
                    on_saved(lambda: self._result("the run is still going"))
                self._fill_window()
        finally:
            if self._translator:
                self._translator.close()
        self._queue.extendleft(reversed(unbegun))
        if (translator := self._translator) and 0 < (width := translator.width) < translator.usage.requests:
            _log.info(
                "%s: the server was seen to run %s at a time.", self._scan.lang, count(width, "request")
            )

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
        works = (*(page.planned.work for page in self._window), *self._queue)
        left = [PageResult(w.page.source, w.page.target, "unchanged", w.totals) for w in works]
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
        left = self._queued_bytes + self._window.bytes_left
        tokens = self._translator.usage.output_tokens if self._translator else 0
        share = min(1, 1 - left / max(1, self._bytes))
        self._on_progress(Progress(self._scan.lang, done, total, self._units, page, share, tokens))

    def _plan(self, work: Work) -> PlannedPage | None:
        try:
            with only_this_page():
                judge = self._confirms if self._scan.conditions.has_judge else None
                planned = plan_page(self._loader, self._memory, work, judge=judge)
                if needs_model(planned):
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
            self._translator.end_turn_at(self._scan.options.turn)
            teach(self._translator, self._loader)
        return self._translator

    def _fill_window(self) -> None:
        """Plan pages and start on them. One that needs no model is saved at once, if it is next in order."""
        while self._queue and not self._halted and self._window.has_room:
            work = self._queue.popleft()
            self._queued_bytes -= work.size
            if not (planned := self._plan(work)):
                continue
            if self._halted:  # the judge may have left doubts open that the next run can settle
                self._queue.appendleft(work)
            elif self._window or needs_model(planned):
                self._start(planned)
            else:
                self._save(planned, {})
        if self._translator and (self._halted or not self._queue):
            self._translator.expect_no_more()

    def _start(self, planned: PlannedPage) -> None:
        page = planned.work.page
        self._ready_translator()
        try:
            with only_this_page():
                replies = ReplyFile(self._disk, self._scan.lang, page.source)
                self._window.add(planned, replies, self._queued_bytes, lambda n: self._progress(units=n))
        except PageError as error:
            self._add(skipped(page.source, page.target, str(error)))
        self._progress()

    def _finish_oldest(self) -> bool:
        """Wait for the oldest page and save it. Return false if the run ended before it was begun."""
        page, work = self._window.oldest, self._window.oldest.planned.work
        try:
            with only_this_page():
                answers = self._answers(page)
        except PageError as error:
            self._add(skipped(work.page.source, work.page.target, str(error)))
            return True
        if self._halted and not (page.job and page.job.has_results):
            return False
        if not self._halted and any(
            segment not in answers for segment in page.borrowed
        ):  # a bug stopped the page that asked
            self._queue.appendleft(work)
            self._queued_bytes += work.size
            return True
        self._save(page.planned, answers)
        # A new text that could not be compared with the old one yet is not in the page.
        if page.replies and not self._scan.redo.is_due(self._pages[-1]):
            page.replies.drop()
        return True

    def _answers(self, page: OpenPage) -> Answers:
        if not (page.job and (translator := self._translator)):
            return {}
        queries = page.queries.queries
        translations, verdicts = translator.finish(page.job)
        self._has_finished_job = True
        if page.job.has_results and not (self._budget.stopped or translator.error):
            self._meter.add(queries, translator.spent("translation"), translator.width)
        log_failures(self._tree, self._scan.lang, queries, translations, self._blank.threshold)
        page.answers |= zip(page.queries.keys, translations, strict=True)
        borrowed = {x: lent[x.key] for x, lent in page.borrowed.items() if x.key in lent}
        answers = dict(page.queries.answers(translations, verdicts))
        answers.update(borrowed.items())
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
