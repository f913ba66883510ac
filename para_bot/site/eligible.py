"""Pages that cannot be translated, whatever they hold."""

import posixpath
import re

from para_bot.errors import PageError
from para_bot.site.pages import PageRef
from para_bot.site.tree import SourceTree, Tree

_NOT_UTF8 = re.compile("[\ud800-\udfff]")  # how Python spells such bytes of a file's name


def check_is_eligible(tree: Tree, page: PageRef) -> None:
    """Raise `PageError` if the page's name cannot be recorded, or its translation would not build."""
    if _NOT_UTF8.search(page.source):
        raise PageError("its path is not UTF-8. Rename it")
    if "\\" in page.source:
        raise PageError("its path has a backslash, which Windows takes for a folder's end. Rename it")
    loader = posixpath.basename(_loader(page.section.source_tree, page.source)) if "[" in page.source else ""
    if loader and not _loader(tree, page.target):
        raise PageError(
            f"it is a dynamic route. Put a {loader} for this language beside {page.target},"
            " or exclude the page"
        )


def _loader(tree: SourceTree, path: str) -> str:
    """Return the script that gives VitePress the parameters of a page; empty if there is none."""
    scripts = (f"{posixpath.splitext(path)[0]}.paths.{ext}" for ext in ("js", "ts", "mjs", "mts"))
    return next(filter(tree.is_file, scripts), "")
