"""Chooses the part of a language's work that goes into one pull request, and leaves the rest waiting.

The choice follows from the files, and a page weighs no less once it is translated. So a second run adds
nothing, and the first run after a merge starts the next instalment.
"""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from typing import Literal

from msgspec.structs import replace

from para_bot.engine.dangling import has_link_to_mend
from para_bot.engine.load import Loader
from para_bot.engine.options import Instalment
from para_bot.engine.plan import preview
from para_bot.engine.scan import Scan, Work, scan_language
from para_bot.errors import PageError, only_this_page, passing_over_page
from para_bot.instalment.diff_size import Diff, DiffSizer
from para_bot.instalment.order import in_reading_order, link_name
from para_bot.results import PageResult
from para_bot.site.links import Links
from para_bot.site.pages import PageRef
from para_bot.state.answers import records_approval
from para_bot.state.codec import read_checkpoint
from para_bot.state.paths import is_state
from para_bot.sync.plan.memory import Memory

# GitHub shows 300 files, 1 MB and 20,000 lines. The rest is for errors of the estimate, and for reviewers.
MAX_FILES, MAX_BYTES, MAX_LINES = 290, 900_000, 18_000

# What a page needs: the model or a first state; only new links; only a newer state; to be reported.
_Need = Literal["text", "links", "state", "skip"]


def cut_to_instalment(whole: Scan, instalment: Instalment) -> Scan:
    """Return the part of the scan `whole` that the pull request has room for."""
    scan_with = partial(scan_language, whole.site, whole.lang, whole.options, whole.conditions)
    earlier = _pages_changed(whole, instalment)
    if not whole.deleted and earlier.issuperset(work.page for work in whole.work):
        return whole
    choice = _Choice(whole, scan_with(()), instalment, earlier)
    choice.make()
    scan = scan_with({page.source for page in choice.taken} & whole.chosen)
    choice.fill(scan)
    left = [work for work in scan.work if work.page not in choice.taken]
    quiet = [work for work in left if choice.need(work) == "state"]
    waiting = [work.origin for work in left if choice.need(work) != "state"]
    waiting += [page for page in scan.deleted if page not in choice.taken]
    return replace(
        scan,
        chosen=scan.chosen - {work.page.source for work in left},
        settled=[*scan.settled, *(PageResult(*work.page[:2], "unchanged", work.totals) for work in quiet)],
        work=[work for work in scan.work if work.page in choice.taken],
        deleted=[page for page in scan.deleted if page in choice.taken],
        waiting=waiting,
    )


def _pages_changed(scan: Scan, instalment: Instalment) -> set[PageRef]:
    """Return the pages that are in the pull request already, at their new place or their old one."""
    changed = {*instalment.changed, *scan.options.other_versions}
    places = [(page, page) for page in (*scan.pages, *scan.deleted)]
    places += [(work.page, work.origin) for work in scan.work]
    return {page for page, place in places if place.target in changed or place.state in changed}


class _Choice:
    """The pages that are taken into the pull request, starting with the `earlier` ones that it has.

    In the scan `whole`, links lead where they will in the end. In `now`, they count on no missing page.
    """

    def __init__(self, whole: Scan, now: Scan, instalment: Instalment, earlier: set[PageRef]) -> None:
        self._scan, self._tree, self._max_pages = now, now.site.tree, instalment.max_pages
        self._loader, self._sizer = Loader(now), DiffSizer(whole, instalment)
        self._work, self._deleted = {work.page: work for work in now.work}, set(now.deleted)
        self._catalogs = {page.state for page in now.pages if page.section.is_gathered}
        # Else a full instalment that was approved would leave the next no room.
        states = (page.state for page in earlier)
        self._only_approved = {
            x for x in states if records_approval(instalment.on_base(x), self._tree.read(x))
        }
        self._needs: dict[PageRef, _Need] = {}
        self._mends, self._parts = 0, instalment.parts
        self._diff_of = cache(self._measure)
        self._diff: Diff = {path: self._sizer.of_file(path) for path in instalment.changed}
        self.taken: set[PageRef] = set()
        for page in earlier:
            self._take(self._with_dependents(page), anyway=True)

    @property
    def _is_empty(self) -> bool:
        return not self._count(self._diff)

    def make(self) -> None:
        """Take as much work as fits: what moves or goes, then links that are overdue, then new text."""
        rest = [work for work in self._scan.work if work.page not in self.taken]
        moves = [work.page for work in rest if work.origin != work.page] + self._scan.deleted
        for page in moves:
            if self._count(self._diff) < self._max_pages:
                self._take(self._with_dependents(page, most=self._max_pages))
        rest = [work for work in rest if work.origin == work.page]
        self._mend(work.page for work in rest if self.need(work) == "links")
        pages = in_reading_order([work.page for work in rest if self.need(work) == "text"])
        for page in sorted(pages, key=self._can_wait):
            if not self._take(self._with_dependents(page), anyway=self._is_empty):
                break
            self._mend(self._awaiting(page))
        if moves and self._is_empty:  # a site that builds matters more than a diff that shows
            self._take(self._with_dependents(moves[0]), anyway=True)

    def fill(self, scan: Scan) -> None:
        """Use the room that is left for pages that only get new links or a newer state.

        In `scan`, links count on the pages that are taken.
        """
        self._loader = Loader(scan)
        self._needs = {page: need for page, need in self._needs.items() if need == "text"}
        rest = [work for work in scan.work if work.page not in self.taken]
        self.taken.update(work.page for work in rest if self.need(work) == "skip")
        for need, share in (("links", 1.0), ("state", 0.5)):
            for work in rest:
                if self.need(work) == need and self._count(self._diff) < share * self._max_pages:
                    self._take([work.page], anyway=self._is_empty, share=share)

    def need(self, work: Work) -> _Need:
        """Return what a page needs.

        A newer state alone is never published, so such a page must not keep another from its turn.
        """
        if work.page not in self._needs:
            self._needs[work.page] = self._find_need(work)
        return self._needs[work.page]

    def _find_need(self, work: Work) -> _Need:
        if (
            work.only_outdated
            or work.turn
            or work.origin != work.page
            or not self._tree.exists(work.page.state)
        ):
            return "text"
        try:
            with only_this_page():
                page = preview(self._loader, Memory(), work)
                if page.planned.plan.segments or page.planned.plan.unjudged or page.planned.adopted:
                    return "text"
                if page.changes_text:
                    return "text" if work.source_changed else "links"
                return "text" if page.update.notes or page.update.flagged else "state"
        except PageError:
            return "skip"

    def _can_wait(self, page: PageRef) -> bool:
        """Return whether a page is up to date for readers, and needs the model only for a redo."""
        work = self._work[page]
        is_redone = work.totals.outdated and page.source in self._scan.redo.sources
        return bool(is_redone) and not (work.source_changed or work.totals.todo)

    def _origin(self, page: PageRef) -> PageRef:
        return self._work[page].origin if page in self._work else page

    def _measure(self, page: PageRef) -> Diff:
        """Return a page's part of the diff; nothing if it will be skipped."""
        if page in self._deleted:
            return {path: self._sizer.of_file(path) for path in (page.target, page.state)}
        with passing_over_page():
            self._tree.check_writable(page.target)
            return self._sizer.of_page(page, self._origin(page))
        return {}

    def _count(self, diff: Iterable[str]) -> int:
        """Return the number of pages in a diff. Menus and the records of an approval count only as files."""
        return sum(is_state(x) and x not in self._catalogs and x not in self._only_approved for x in diff)

    def _take(self, pages: Sequence[PageRef], *, anyway: bool = False, share: float = 1.0) -> bool:
        """Take all of the pages if the pull request stays within `share` of each limit, or else none."""
        if len(pages) > self._max_pages and not anyway:
            return False
        added = {path: size for page in pages for path, size in self._diff_of(page).items()}
        diff, size_share = self._diff | added, share / self._parts
        fits = (
            self._count(diff) <= share * self._max_pages
            and len(diff) <= size_share * MAX_FILES
            and sum(size.bytes for size in diff.values()) <= size_share * MAX_BYTES
            and sum(size.lines for size in diff.values()) <= size_share * MAX_LINES
        )
        if not (fits or anyway or diff == self._diff):
            return False
        self._diff = diff
        self.taken.update(pages)
        return True

    def _mend(self, pages: Iterable[PageRef]) -> None:
        """Take pages that only need new links. They leave half of the places to pages with new text."""
        for page in pages:
            if self._mends < self._max_pages // 2 and page not in self.taken:
                self._mends += self._take([page])

    @cached_property
    def _linking(self) -> dict[str, list[PageRef]]:
        """The translations that may link to a page, by the page's `link_name`."""
        linking = defaultdict(list)
        for page in (*self._scan.pages, *self._scan.deleted):
            with suppress(PageError):
                checkpoint = read_checkpoint(self._tree.read(self._origin(page).state))
                for name in {link_name(key) for key in checkpoint.links} if checkpoint else ():
                    linking[name].append(page)
        return linking

    def _awaiting(self, page: PageRef) -> list[PageRef]:
        """Return the finished pages whose links change when this one is translated."""
        scan = self._scan
        linking = [each for each in self._linking_to(page.source) if each not in self._work]
        if not linking or self._tree.exists(page.target):
            return []
        links = Links(scan.site, scan.lang, scan.pages, due={page.source})
        return [
            each
            for each in linking
            if each not in self._deleted and has_link_to_mend(self._tree, links, each)
        ]

    def _linking_to(self, source: str) -> list[PageRef]:
        names = {link_name(source), link_name(posixpath.basename(source))}
        return [page for name in sorted(names) for page in self._linking.get(name, ())]

    def _with_dependents(self, page: PageRef, most: int | None = None) -> list[PageRef]:
        """Return a page with those that must change along with it, or just more than `most` of them.

        If `a.md` is renamed to `b.md`, those are the unfinished pages that link to `a.md`, and the page that
        was `b.md` and must make way.
        """
        group, seen = [page], {page}
        for each in group:
            work, others = self._work.get(each), []
            if each in self._deleted or self._origin(each) != each:
                others += self._linking_to(self._origin(each).source)
            if work and work.turn:
                others += [other.page for other in self._work.values() if other.origin == each]
            for other in others:
                is_unfinished = other in self._work or other in self._deleted
                if is_unfinished and other not in seen and other not in self.taken:
                    seen.add(other)
                    group.append(other)
            if most is not None and len(group) > most:
                break
        return group
