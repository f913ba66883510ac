"""Notes on what may not work in a translation, though all its text is right."""

import posixpath
import re
from collections.abc import Iterator

from para_bot.engine.plan import PlannedPage
from para_bot.engine.scan import Scan
from para_bot.formats import file_type
from para_bot.results import Note

_RELATIVE_PATH = re.compile(r"""(?:["']|%(?:run|load) +)([\w.][\w./ -]{0,200}[./][\w-]*)(?=["']|$)""", re.M)


def cautions(scan: Scan, planned: PlannedPage) -> Iterator[Note]:
    """Yield the notes for a page that is about to be written."""
    page = planned.work.page
    if file_type(page.source).kind == "notebook" and (paths := sorted(_paths_left_behind(scan, planned))):
        message = (
            "Its code names files beside the source, and will not find them from here."
            " Copy them, or use a `target` such as `{dir}/{stem}.{lang}{ext}`."
        )
        yield Note("page", message, text="\n".join(paths))
    if planned.target is None and scan.site.config.anchors and _has_unknown_ids(planned):
        message = (
            "The site makes headings' ids in a way of its own, so links to this page's headings may miss."
            " Spell the ids out in the source."
        )
        yield Note("page", message)


def _paths_left_behind(scan: Scan, planned: PlannedPage) -> set[str]:
    """Return the paths in a notebook's code that lead to a file from the source, and to none from here.

    `read_csv("data/tea.csv")` is one if `en/data/tea.csv` exists and `fr/data/tea.csv` does not.
    """
    page = planned.work.page
    if page.section.files.overlay:
        return set()

    def beside(file: str, path: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(file), path))

    code = "".join(block.body for block in planned.plan.source.blocks if block.kind == "code")
    return {
        path
        for path in _RELATIVE_PATH.findall(code)
        if not beside(page.source, path).startswith("..")
        and page.section.source_tree.is_file(beside(page.source, path))
        and not scan.site.tree.is_file(beside(page.target, path))
    }


def _has_unknown_ids(planned: PlannedPage) -> bool:
    """Return whether the site has its own slug function, and a heading of the source relies on that."""
    page = planned.work.page
    if not page.syntax.dialect.has_own_slugs:
        return False
    source = page.format.parse(page.decode_source(planned.source)[0])
    return any(block.heading and block.heading.level > 1 and not block.heading.id for block in source.blocks)
