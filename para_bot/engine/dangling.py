"""Puts right the links that a run could not know when it wrote a page.

If the run stopped before `b.md`, a link to it becomes `../en/b.md`. Front matter that names a page by its
title, such as `parent: Setup`, gets the translated title.
"""

import time
from collections.abc import Container, Mapping

from msgspec.structs import replace

from para_bot.document.digest import file_digest
from para_bot.engine.load import Loader
from para_bot.engine.plan import preview
from para_bot.engine.scan import Scan, Work
from para_bot.engine.write import write_page
from para_bot.errors import passing_over_page
from para_bot.results import PageResult
from para_bot.site.images import Images
from para_bot.site.links import Links
from para_bot.site.pages import PageRef
from para_bot.site.tree import Tree
from para_bot.state.codec import read_checkpoint
from para_bot.sync.plan.memory import Memory


def mend_links(
    scan: Scan,
    memory: Memory,
    images: Images,
    results: list[PageResult],
    before: Mapping[str, str],
    due: Container[str],
    deadline: float,
) -> list[PageResult]:
    """Rewrite the pages that have such links, and return `results` as they then stand.

    `before` has a digest of each translation from before this run rewrote it. `due` has the sources whose
    translations count although they do not exist. No page is begun after `deadline`, a monotonic time.
    """
    scan = replace(scan, links=Links(scan.site, scan.lang, scan.pages, due=due))
    tree, loader = scan.site.tree, Loader(scan)
    pages = {page.source: page for page in scan.pages}
    mended = []
    for result in reversed(results):  # the pages that this run wrote are the last
        action, page = result.action, pages.get(result.source) if time.monotonic() < deadline else None
        with passing_over_page():
            if action != "skipped" and page and (work := _work_on_links(scan, page)):
                relinked = preview(loader, memory, work, links_only=True)
                write_page(scan, images, relinked.planned, relinked.update)
                if action in ("updated", "unchanged"):
                    was = before.get(page.target) or file_digest(relinked.planned.target or b"")
                    action = "unchanged" if was == file_digest(tree.read(page.target) or b"") else "updated"
        mended.append(replace(result, action=action))
    return mended[::-1]


def has_link_to_mend(tree: Tree, links: Links, page: PageRef) -> bool:
    """Return whether a link in the page's translation must now be written in another way."""
    checkpoint = read_checkpoint(tree.read(page.state))
    recorded = checkpoint.links if checkpoint else {}
    return any(links.resolve(page, key).written != was for key, was in recorded.items())


def _work_on_links(scan: Scan, page: PageRef) -> Work | None:
    """Return the page as work if a link of it must change, and its source is the one last translated."""
    tree = scan.site.tree
    if not has_link_to_mend(tree, scan.links, page):
        return None
    checkpoint = read_checkpoint(tree.read(page.state))
    assert checkpoint
    current = checkpoint.source == file_digest(page.read_source() or b"") and tree.is_file(page.target)
    return Work(page, page, checkpoint.totals, source_changed=False, size=0) if current else None
