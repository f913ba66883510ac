"""Brings one language up to date, a wave of pages at a time. Every way in writes through this."""

import time
from collections import deque
from collections.abc import Callable

from msgspec import structs

from para_bot.errors import PageError
from para_bot.report.result import Action, LanguageResult, Note, PageResult
from para_bot.report.terms import TermTally
from para_bot.sync.outcome import Updated, update
from para_bot.sync.seal import Seal, file_digest
from para_bot.sync.settle import Answers
from para_bot.sync.state import write_state
from para_bot.tags import count_words
from para_bot.translate.budget import Budget
from para_bot.translate.loop import Translator
from para_bot.workspace.asking import Questions
from para_bot.workspace.options import Progress
from para_bot.workspace.planner import Planned, Planner
from para_bot.workspace.records import log_failures, probe_judge
from para_bot.workspace.site import PageRef
from para_bot.workspace.survey import Survey, Work, skipped

_MAX_WAVE_PAGES = 200


class Engine:
    """The tree must be locked. `translator` is called only if there is something to ask."""

    def __init__(
        self,
        survey: Survey,
        translator: Callable[[], Translator],
        budget: Budget,
        blank: LanguageResult,
        on_progress: Callable[[Progress], None],
    ) -> None:
        self._survey, self._tree, self._budget = survey, survey.site.tree, budget
        self._planner = Planner(survey)
        self._make_translator = translator
        self._translator: Translator | None = None
        self._probed = False
        self._blank, self._on_progress = blank, on_progress
        self._queue = deque(survey.work)
        self._pages = list(survey.settled)
        self._terms = TermTally(self._planner.terms)
        self._started = time.monotonic()
        self._units = 0

    @property
    def _halted(self) -> bool:
        return bool(self._budget.stopped or (self._translator and self._translator.error))

    def run(self, on_saved: Callable[[LanguageResult], None] | None) -> LanguageResult:
        survey = self._survey
        survey.images.copy(survey.wanted_images)
        while self._queue and not self._halted:
            self._finish(self._wave())
            if on_saved and self._queue and not self._halted:
                on_saved(self._result("the run is still going"))
        # Another branch's text is merged in even when nothing more can be translated.
        for work in [work for work in self._queue if work.page.target in survey.options.rivals]:
            self._queue.remove(work)
            if planned := self._plan(work):
                self._save(planned, {})
        for page in survey.deleted if not self._queue else ():
            self._delete(page)
        survey.images.remove(survey.stray_images)
        unfinished = self._queue or any(page.totals.todo for page in self._pages)
        result = self._result(self._budget.stopped if unfinished else "")
        return structs.replace(result, pages=tuple(sorted(result.pages, key=lambda page: page.source)))

    def _result(self, stopped: str) -> LanguageResult:
        left = [PageResult(w.page.source, w.page.target, "unchanged", w.totals) for w in self._queue]
        if left:
            count = f"{len(left):,} page{'s' * (len(left) > 1)} not reached"
            stopped = f"{stopped}; {count}" if stopped else count
        result = structs.replace(
            self._blank,
            pages=(*self._pages, *left),
            images=tuple(self._survey.images.changed),
            terms=self._terms.uses,
            seconds=round(time.monotonic() - self._started, 2),
            stopped=stopped,
        )
        if not (translator := self._translator):
            return result
        return structs.replace(
            result, usage=translator.usage, error=translator.error, judge=translator.judge_name
        )

    def _add(self, page: PageResult) -> None:
        self._pages.append(page)
        self._progress(page)

    def _progress(self, page: PageResult | None = None, units: int = 0) -> None:
        self._units += units
        done, total = (
            len(self._pages) - len(self._survey.settled),
            len(self._survey.work) + len(self._survey.deleted),
        )
        self._on_progress(Progress(self._survey.lang, done, total, self._units, page))

    def _plan(self, work: Work) -> Planned | None:
        try:
            return self._planner.plan(work)
        except PageError as error:
            self._add(skipped(work.page.source, work.page.target, str(error)))
            return None

    def _wave(self) -> list[Planned]:
        """Pages that need the model. Those met on the way that do not are saved at once."""
        wave: list[Planned] = []
        words = 0
        while self._queue and not self._budget.interrupted and len(wave) < _MAX_WAVE_PAGES:
            if not (planned := self._plan(self._queue.popleft())):
                continue
            if not (asked := sum(count_words(request.ask.text) for request in planned.plan.requests())):
                self._save(planned, {})
                continue
            self._translator = self._translator or self._make_translator()
            wave.append(planned)
            words += asked
            if words >= self._translator.wave_words:
                break
        return wave

    def _finish(self, wave: list[Planned]) -> None:
        if not (translator := self._translator) or not wave:
            return
        redo = self._survey.options.redo
        questions = Questions(((p.work.page.source, p.plan) for p in wave), redo.instruction if redo else "")
        self._progress()
        outcomes = translator.translate(questions.jobs, lambda units: self._progress(units=units))
        log_failures(self._tree, self._survey.lang, questions.jobs, outcomes, self._blank.threshold)
        answers = questions.answers(outcomes)
        for planned in wave:
            self._save(planned, answers)
        if not self._probed:
            self._probed = True
            self._blank = structs.replace(
                self._blank, probe=probe_judge(self._tree, self._survey.lang, translator)
            )

    def _save(self, planned: Planned, answers: Answers) -> None:
        page = planned.work.page
        try:
            self._add(self._write(planned, update(planned.plan, answers)))
        except PageError as error:
            self._add(skipped(page.source, page.target, str(error)))

    def _write(self, planned: Planned, updated: Updated) -> PageResult:
        page, origin, totals = planned.work.page, planned.work.origin, updated.totals
        rival = page.target in self._survey.options.rivals
        if totals.todo and not (updated.translated or updated.flagged or rival):
            # Nothing came from the model, and half a change in the source language helps no reader.
            return PageResult(page.source, page.target, "unchanged", totals)
        if self._tree.read(origin.target) != planned.target:
            raise PageError(f"{origin.target} was edited while Para bot worked. Run it again")
        same = planned.target is not None and updated.text == planned.plan.target.text
        content = planned.target if same and planned.target else planned.encoding.encode(updated.text)
        seal = Seal(
            file_digest(planned.source),
            file_digest(content),
            self._survey.settings(page.section),
            totals,
            self._survey.stamp if totals.pending else "",
            self._survey.glossary,
            self._survey.terms_in(planned.source),
            {key: link.written for key, link in sorted(planned.links.items())},
        )
        state = write_state(page.source, page.target, updated.entries, seal)
        self._survey.images.copy(link.image for link in planned.links.values() if link.image)
        if not same or origin.target != page.target:
            self._tree.write_pair(page.target, content, page.state, state)
        elif state != planned.state or origin.state != page.state:
            self._tree.write(page.state, state)
        for old in (origin.target, origin.state):
            if old not in (page.target, page.state):
                self._tree.remove(old)
        for entry in updated.entries:
            self._planner.policy.memory.learn(entry.units, person=entry.person)
        self._terms.count(updated.translated)
        notes = updated.notes + (Note("page", f"Moved from `{origin.target}`."),) * (
            origin.target != page.target
        )
        action = _action(planned, same=same)
        return PageResult(
            page.source,
            page.target,
            action,
            totals,
            len(updated.translated),
            updated.reused,
            updated.flagged,
            notes,
        )

    def _delete(self, page: PageRef) -> None:
        try:
            text = self._planner.peoples_text(page)
            self._tree.remove(page.target)
            self._tree.remove(page.state)
        except PageError as error:
            self._add(skipped(page.source, page.target, str(error)))
            return
        note = Note("removed", "The source page was deleted. Its translation held a person's work.", 0, text)
        self._add(PageResult(page.source, page.target, "deleted", notes=(note,) * bool(text)))


def _action(planned: Planned, *, same: bool) -> Action:
    if planned.work.origin != planned.work.page:
        return "renamed"
    if planned.adopted:
        return "adopted"
    return "created" if planned.target is None else "unchanged" if same else "updated"
