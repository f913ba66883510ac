"""Records the edits that people made to a translation before its source changed.

A run commits no state for an edit alone, so months later the state still lacks it. The engine would take
it for an update to the new source, and leave the old meaning in the page. Git knows which came first.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from para_bot.document.digest import file_digest
from para_bot.engine.load import Loader
from para_bot.engine.options import Options
from para_bot.engine.plan import Files, plan_page
from para_bot.engine.scan import Work
from para_bot.engine.write import write_state
from para_bot.errors import PageError, passing_over_page
from para_bot.pulls.checkout import Checkout
from para_bot.pulls.clone import Clone
from para_bot.site.pages import PageRef, Site
from para_bot.state.codec import read_checkpoint
from para_bot.state.paths import language_folder
from para_bot.sync.plan import only_recorded
from para_bot.sync.plan.memory import Memory
from para_bot.sync.render import render


def record_earlier_edits(checkout: Checkout, lang: str, options: Options) -> None:
    """Write the state that a run would have left just before each source changed. No model is asked."""
    if not any(_may_have_earlier_edits(checkout.session.site, lang)):
        return
    scan = checkout.session.scan(lang, options)
    loader = Loader(scan)
    for work in scan.work:
        with passing_over_page():
            if work.source_changed and not work.turn and (files := _before_change(checkout, work.origin)):
                _record(loader, replace(work, page=work.origin), files)


def _may_have_earlier_edits(site: Site, lang: str) -> Iterator[bool]:
    """Yield for each state whether its source and its translation have both changed, or may have moved."""
    tree, pages = site.tree, {page.state: page for page in site.pages(lang)}
    for path in tree.walk(language_folder(lang), hidden=True):
        with suppress(PageError):
            if not (checkpoint := read_checkpoint(tree.read(path))):
                continue
            if not (page := pages.get(path)):
                yield True
            elif checkpoint.source != file_digest(page.read_source() or b""):
                yield checkpoint.target != file_digest(tree.read(page.target, page.target_limit + 1) or b"")


def _record(loader: Loader, work: Work, files: Files) -> None:
    planned = plan_page(loader, Memory(), work, links_only=True, files=files)
    planned = replace(planned, plan=only_recorded(planned.plan))
    write_state(loader.scan, planned, render(planned.plan, {}), is_current=True)


def _before_change(checkout: Checkout, page: PageRef) -> Files | None:
    """Return the page's files from its last edit beside the source that its state records, if it had one."""
    build, tree = checkout.build, checkout.session.site.tree
    state = tree.read(page.state)
    checkpoint = read_checkpoint(state)
    if not (state and checkpoint) or checkpoint.target == file_digest(tree.read(page.target) or b""):
        return None
    for tip in filter(None, (build.tip, build.base)):
        for commit, target in _editions(build.clone, tip, page, state):
            if file_digest(target) == checkpoint.target:
                break
            source = _source_beside(build.clone, commit, page)
            if source and file_digest(source) == checkpoint.source:
                return Files(source, target, state)
    return None


def _editions(clone: Clone, tip: str, page: PageRef, state: bytes) -> Iterator[tuple[str, bytes]]:
    """Yield each commit that changed the translation under this state, and its text, newest first."""
    state_id = clone.blob(state)
    for commit in clone.commits_changing(tip, page.target):
        files = clone.files(commit, page.target, page.state)
        if page.state not in files or files[page.state].sha != state_id:
            return
        if target := clone.read(files.get(page.target)):
            yield commit, target


def _source_beside(clone: Clone, commit: str, page: PageRef) -> bytes | None:
    if upstream := page.section.upstream:
        return upstream.source_at(upstream.revision_for(clone.root, commit), page.source)
    return clone.read(clone.files(commit, page.source).get(page.source))
