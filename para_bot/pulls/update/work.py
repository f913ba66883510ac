"""Runs the engine on one language in the clone, and keeps count of what it did. Nothing is published here."""

import dataclasses
import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from para_bot.accept.model import Acceptance
from para_bot.engine.options import Instalment, Options, Outdated
from para_bot.engine.scan import Scan
from para_bot.errors import UsageError
from para_bot.forecast.outlook import forecast
from para_bot.pulls.posts.combine import since
from para_bot.pulls.posts.outbox import READINGS_KEPT, REDO_WAITS, Report
from para_bot.pulls.update.checkout import Checkout
from para_bot.pulls.update.unpublished import Unpublished
from para_bot.results import AcceptedPage, Change, LanguageResult, PageResult, Usage
from para_bot.site.tree import Tree
from para_bot.state.paths import is_housekeeping, is_para_file, is_state, redo_path, source_of_state


class Midway(NamedTuple):
    """How a long sync publishes as it goes. `is_due` is asked whenever the engine has saved pages."""

    is_due: Callable[[], bool]
    publish: Callable[[], None]


class UnmergeableError(UsageError):
    """Both branches changed a page, and the engine skips it. Until it is mended, nothing is committed."""

    def __init__(self, page: PageResult) -> None:
        why = " ".join(note.message for note in page.notes)
        super().__init__(f"Both branches changed {page.target}, and it cannot be merged. {why}")
        self.page = page


class LanguageWork:
    """One language's syncs in one run. What they do is added to `unpublished`."""

    def __init__(self, lang: str, checkout: Checkout, unpublished: Unpublished) -> None:
        self.lang, self.checkout, self.unpublished = lang, checkout, unpublished
        self.error = ""  # the first failure of a model server
        self.is_paused = False  # its turn has ended
        self.usage, self.seconds = Usage(), 0.0  # of all its syncs
        self.whole_site: LanguageResult | None = None  # as `whole` last saw it, with the pages of the base
        self._latest = LanguageResult(lang)  # the last sync's report
        self._latest_is_complete = False  # whether it describes every page of the working tree

    @property
    def is_stopped(self) -> bool:
        """Whether the language's turn has ended, or the run's budget."""
        return self.is_paused or bool(self.checkout.session.budget.stopped)

    def switch_to(self, checkout: Checkout) -> None:
        """Go on in a working tree that was set up afresh."""
        self.checkout, self._latest_is_complete = checkout, False

    def finish_merge(self) -> None:
        """Have the engine merge in the other versions of pages, if that is not done yet.

        This comes before any other sync: a commit that lacked the other branch's text would undo it.
        """
        if self.checkout.unmergeable:
            raise UnmergeableError(self.checkout.unmergeable)
        if versions := self.checkout.other_versions:
            for page in self.sync(Options(tuple(versions), other_versions=versions)).pages:
                if page.action == "skipped" and page.target in versions:
                    raise UnmergeableError(page)
        no_work = since(self._latest, self._latest)  # it still names the model and the judge
        self._add(replace(no_work, pages=self.checkout.notes))
        self.checkout = dataclasses.replace(self.checkout, other_versions={}, notes=())

    def sync(self, options: Options, midway: Midway | None = None, turn: float = math.inf) -> LanguageResult:
        """Run the engine on the working tree, and return its report.

        Once the share `turn` of the budget is used, the engine finishes only the pages that it has begun.
        So no request is wasted, and the shortest turn finishes something.
        """
        counted, budget = LanguageResult(self.lang), self.checkout.session.budget

        def count(so_far: LanguageResult) -> None:
            nonlocal counted
            self._add(since(so_far, counted))
            counted = self._latest = so_far
            self._latest_is_complete = not options.paths
            self.error = self.error or so_far.error

        def on_saved(so_far: Callable[[], LanguageResult]) -> None:
            if midway and midway.is_due():
                count(so_far())
                midway.publish()

        if not (options.redo or options.other_versions):  # those are about pages that it has already
            options = replace(options, instalment=self._instalment(self.checkout.build.tree()))
        if midway:  # else a later turn would find nothing of this one
            options = replace(options, turn=turn)
        result = self.checkout.session.sync(self.lang, options, on_saved if midway else None)
        self.is_paused = budget.used >= options.turn
        count(result)
        if self.unpublished.report.is_empty and (remark := self._why_publish(options, result)):
            self.unpublished.report += Report(LanguageResult(self.lang), remarks=(remark,))
        return result

    def accept(self, acceptances: Mapping[str, Acceptance]) -> list[AcceptedPage]:
        """Record what a person said of each translated page."""
        self._latest_is_complete = False
        return self.checkout.session.accept(self.lang, acceptances)

    def _why_publish(self, options: Options, result: LanguageResult) -> str:
        """Return why a sync that changed no page is worth a commit all the same; "" if it is not."""
        build, may_wait = self.checkout.build, options.outdated == "redo" and result.waiting
        if not (result.usage.requests or may_wait):
            return ""
        changed = build.clone.changes(build.start_tree, build.clone.snapshot())
        if result.usage.requests and not all(map(is_housekeeping, changed)):
            return READINGS_KEPT
        return REDO_WAITS if may_wait and redo_path(self.lang) in changed else ""

    def whole(self, tree: str) -> LanguageResult:
        """Return how a pull request with `tree` stands as a whole.

        It has the pages that the pull request changes, and any that are still to do or were skipped.
        """
        latest = self.whole_site = self._latest if self._latest_is_complete else self._scanned(tree)
        session = self.checkout.session
        if latest.waiting and session.config.dashboard and session.site.tree.exists(redo_path(self.lang)):
            self.whole_site = self._scanned(tree, "leave")  # a page that waits for a redo is translated
        changed = self.checkout.build.changed_paths(tree)
        new_states = {x for x in changed if is_state(x)} - self.checkout.base_files.keys()
        only_adopts = bool(new_states) and all(map(is_para_file, changed))
        changed |= {target for target, page in self.checkout.pages.items() if page.state in changed}
        pages = tuple(
            x for x in latest.pages if x.target in changed or x.totals.todo or x.action == "skipped"
        )
        return replace(latest, pages=pages, error=self.error, only_adopts=only_adopts)

    def is_unfinished(self, tree: str) -> bool:
        """Whether a page that a pull request with `tree` changes may hold text of an earlier source."""
        changed = self.checkout.build.changed_paths(tree)
        changed_states = {source_of_state(self.lang, path) for path in changed}
        for page in forecast(self._scan(tree)).pages:
            is_behind = page.action != "none" or page.totals.todo or page.totals.pending or page.totals.stale
            if is_behind and (page.target in changed or page.source in changed_states):
                return True
        return False

    def with_present_lines(self, result: LanguageResult) -> LanguageResult:
        """Return `result` with the lines of its units looked up again, since its page may have changed."""
        tree = self.checkout.session.site.tree
        return replace(result, pages=tuple(_with_present_lines(page, tree) for page in result.pages))

    def _add(self, result: LanguageResult) -> None:
        self.unpublished.report += Report(result)
        self.usage, self.seconds = self.usage + result.usage, self.seconds + result.seconds

    def _instalment(self, tree: str) -> Instalment:
        """Return the limit on the work of a pull request that has `tree`."""
        checkout, build = self.checkout, self.checkout.build
        max_pages = checkout.session.config.pull_request.max_pages
        parts = len(checkout.shared) or 1
        return Instalment(
            max_pages and max(1, max_pages // parts),
            build.changed_paths(tree),
            lambda x: build.clone.read(checkout.base_files.get(x)),
            parts,
        )

    def _scan(self, tree: str, outdated: Outdated = "resume") -> Scan:
        return self.checkout.session.scan(
            self.lang, Options(instalment=self._instalment(tree), outdated=outdated)
        )

    def _scanned(self, tree: str, outdated: Outdated = "resume") -> LanguageResult:
        """Return the last sync's report with the totals of all the instalment's pages. No model is asked."""
        scan, results = self._scan(tree, outdated), []
        for page in forecast(scan).pages:
            result = PageResult(page.source, page.target, "unchanged", page.totals)
            results.append(replace(result, action="skipped") if page.action == "skip" else result)
        return replace(self._latest, pages=tuple(results), waiting=len(scan.waiting))


def _with_present_lines(page: PageResult, tree: Tree) -> PageResult:
    if not (page.flagged or page.changes) or not tree.is_file(page.target):
        return page
    lines = (tree.read(page.target) or b"").decode(errors="replace").split("\n")
    flagged = (
        replace(x, line=_line_of(x.source if x.pending else x.target, x.line, lines)) for x in page.flagged
    )
    return replace(page, flagged=tuple(flagged), changes=tuple(_moved(x, lines) for x in page.changes))


def _moved(change: Change, lines: list[str]) -> Change:
    """Return the change at its present line. Its suggestion goes, since it could undo a later edit."""
    line = _line_of(change.target, change.line, lines)
    return replace(change, line=line, last_line=line, suggestion="")


def _line_of(text: str, old_line: int, lines: list[str]) -> int:
    """Return the line nearest to the old one that holds the start of a unit's text, or 0."""
    start = text.strip().partition("\n")[0].strip()
    found = (number for number, line in enumerate(lines, 1) if start and start in line)
    return min(found, key=lambda number: abs(number - old_line), default=0)
