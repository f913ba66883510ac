"""Records translations as they are. It writes states, and changes no page."""

from collections.abc import Iterator

from msgspec.structs import replace

from para_bot.adopt.pairings import page_pairing
from para_bot.document.digest import file_digest
from para_bot.engine.load import Loader
from para_bot.engine.plan import Files, PlannedPage, plan_page, read_files
from para_bot.engine.queries import for_judge
from para_bot.engine.scan import Scan, Work
from para_bot.engine.write import write_state
from para_bot.errors import PageError, UsageError, only_this_page
from para_bot.report.adoption import Adoption, PagePairing
from para_bot.results import Usage
from para_bot.state.answers import accepted, has_findings, with_sure_pairing
from para_bot.state.codec import encode_state, read_checkpoint, read_state
from para_bot.state.model import BlockRecord
from para_bot.sync.plan import only_recorded
from para_bot.sync.plan.memory import Memory
from para_bot.sync.render import PageUpdate, render
from para_bot.translate.budget import Budget
from para_bot.translate.loop import Translator
from para_bot.translate.queries import Answer


class Adopter:
    """Adopts the pages of a scan. The tree must be locked.

    `judge` is None if none is on. `made_from` is the source's revision that the translations were made from.
    """

    def __init__(self, scan: Scan, judge: Translator | None, budget: Budget, made_from: str) -> None:
        self._scan, self._tree, self._judge, self._budget = scan, scan.site.tree, judge, budget
        self._loader, self._made_from = Loader(scan, made_from), made_from
        self._readings: dict[tuple[str, str], Answer] = {}  # on the present page, which may be planned twice

    @property
    def _halted(self) -> bool:
        return bool(self._budget.interrupted or (self._judge and self._judge.halted))

    def run(self, *, accept: bool) -> Adoption:
        """Adopt each translation that has no state. With `accept`, stale and unsure units count as right."""
        scan, pages, lacking, known = self._scan, [], [], 0
        self._check_revision()
        for page in scan.settled:
            if page.action == "skipped":
                pages.append(PagePairing(page.source, page.target, skipped=page.notes[0].message))
        works = list(self._works())
        while works and not self._halted:
            work = works.pop()
            try:
                with only_this_page():
                    files = read_files(self._tree, work)
                    if files.target is None:
                        lacking.append(work.page.source)
                    elif read_state(files.state, work.page.state):
                        known += 1
                        if accept and (settled := _accepted(work, files)):
                            pages += self._record(work, settled)
                    else:
                        # A page that was renamed is recorded at its old place, and the next run moves it.
                        pages += self._record(work, files._replace(state=None))
            except PageError as error:
                pages.append(PagePairing(work.page.source, work.page.target, skipped=f"Skipped: {error}."))
        return Adoption(
            scan.lang,
            tuple(sorted(pages, key=lambda page: page.source)),
            tuple(sorted(lacking)),
            known,
            usage=self._judge.usage if self._judge else Usage(),
            stopped=self._budget.stopped if self._halted else "",
            error=self._judge.error if self._judge else "",
        )

    def _works(self) -> Iterator[Work]:
        """Yield all chosen pages that can be read, whether or not they need work."""
        yield from reversed(self._scan.work)
        settled = {page.source: page.totals for page in self._scan.settled if page.action != "skipped"}
        for page in self._scan.pages:
            if page.source in settled:
                yield Work(page, page, settled[page.source], source_changed=False, size=0)

    def _check_revision(self) -> None:
        revision = self._made_from
        one_of_each = {page.section.upstream: page for page in self._scan.pages}.values()
        if revision and one_of_each and not any(self._loader.past.of(x).knows(revision) for x in one_of_each):
            raise UsageError(
                f"`--from {revision}`: the source's repository has no such commit, tag or branch."
                " In a shallow clone, run `git fetch --unshallow` first."
            )

    def _record(self, work: Work, files: Files) -> list[PagePairing]:
        """Write a page's state and return its pairing; do neither if the judge was cut short.

        If the page needs work, the state is that of the day when the translation was last current. The next
        run then sees what has changed on each side since.
        """
        self._readings.clear()
        planned = recorded = self._plan(work, files)
        updated = as_recorded = self._judged(planned)
        is_current = updated.text == planned.plan.target.text and not planned.plan.segments
        is_current &= work.origin == work.page
        if not is_current:
            if not files.state and (base := self._loader.bases.find(work.origin, planned.plan.target)):
                recorded = self._plan(
                    replace(work, page=work.origin),
                    Files(base.source, base.translation or files.target, None),
                )
            as_recorded = self._judged(replace(recorded, plan=only_recorded(recorded.plan)))
            if not files.state:  # a block that has no source there may translate a later one
                records = [record for record in as_recorded.records if record.source]
                as_recorded = replace(as_recorded, records=records)
        if self._halted:
            return []
        write_state(self._scan, recorded, as_recorded, is_current=is_current)
        return [page_pairing(planned, updated)]

    def _plan(self, work: Work, files: Files) -> PlannedPage:
        judge = self._judge.confirms if self._judge else None
        return plan_page(self._loader, Memory(), work, judge=judge, files=files)

    def _judged(self, planned: PlannedPage) -> PageUpdate:
        """Return the page with the judge's readings, and with nothing translated."""
        units = planned.plan.unjudged if self._judge else []
        asked = {(query.text, text): (query, text) for query, text in map(for_judge, units)}
        if self._judge and (new := [key for key in asked if key not in self._readings]):
            self._readings.update(zip(new, self._judge.judge_existing([asked[x] for x in new]), strict=True))
        return render(planned.plan, {x: self._readings[x.source.plain, x.translation] for x in units})


def _accepted(work: Work, files: Files) -> Files | None:
    """Return the files with a state in which nothing waits for a person; None if nothing did."""
    page, checkpoint = work.page, read_checkpoint(files.state)
    state = read_state(files.state, page.state)
    records = tuple(map(_settled, state.records if state else ()))
    if not (state and checkpoint) or records == state.records:
        return None
    if checkpoint.source != file_digest(files.source) or state.merged:
        raise PageError("it has changed since the last run. Run `para-bot translate` first")
    return files._replace(state=encode_state(page.source, page.target, records, checkpoint))


def _settled(record: BlockRecord) -> BlockRecord:
    """Return the record with a person's stale text taken as right, and an unsure block as settled."""
    units = tuple(accepted(unit) if record.person and has_findings(unit) else unit for unit in record.units)
    return with_sure_pairing(replace(record, units=units))
