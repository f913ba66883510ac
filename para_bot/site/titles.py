"""The translated titles of pages, for front matter that names another page by its title."""

import posixpath
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from para_bot.errors import PageError
from para_bot.formats.keyed.front import find_front
from para_bot.formats.keyed.nodes import Node, read_nodes
from para_bot.formats.keyed.spelling import data_string
from para_bot.site.pages import PageRef
from para_bot.site.tree import Tree

_HEAD_BYTES = 100_000


class Titles:
    """Finds the pages of one language by their source's title."""

    def __init__(self, tree: Tree, pages: list[PageRef]) -> None:
        self._tree, self._pages = tree, pages

    def translated(self, title: str, asking: PageRef) -> str:
        """Return the title of the translation of the page with this one, or `title` if there is none yet.

        Both are spelt as in YAML. Of several pages with the title, the nearest to `asking` is meant.
        """
        named = [page for page in self._by_title.get(_value(title), ()) if page.source != asking.source]
        if not named:
            return title
        nearest = max(named, key=lambda page: len(posixpath.commonpath([page.source, asking.source])))
        if not (translated := _title(self._tree.read, nearest.target)):
            return title
        is_plain = "," not in translated and data_string(translated, "") == translated
        return translated if is_plain else data_string(translated, "'")

    @cached_property
    def _by_title(self) -> dict[str, list[PageRef]]:
        pages = defaultdict(list)
        for page in self._pages:
            if title := _title(page.section.read, page.source):
                pages[title].append(page)
        return pages


def _title(read: Callable[[str, int], bytes | None], path: str) -> str:
    with suppress(PageError):
        head = (read(path, _HEAD_BYTES) or b"").decode("utf-8-sig", "replace")
        if front := find_front(head.replace("\r\n", "\n") + "\n"):
            return _one_line(read_nodes(front.text, front.notation).child("title"))
    return ""


def _value(spelt: str) -> str:
    """Return the string that a piece of YAML spells; empty if it is none."""
    with suppress(PageError):
        return _one_line(read_nodes(spelt, "yaml"))
    return ""


def _one_line(node: Node | None) -> str:
    return " ".join((node.string or node.bare).split("\n")).strip() if node else ""
