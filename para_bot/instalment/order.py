"""The order in which pages go into instalments: that in which a reader meets them."""

import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import unquote

from para_bot.errors import PageError
from para_bot.generators.common.order import in_navigation, is_index
from para_bot.site.pages import PageRef

_ADDRESS = re.compile(r'"([\w-]*/[^"]*)"')  # `/guide/setup`, or `fr/guide/setup`


def in_reading_order(pages: Sequence[PageRef]) -> list[PageRef]:
    """Return the home page, the pages of the site's navigation in its order, and the rest by their depth.

    A menu's labels come early, but after the pages whose addresses they hold. With `/guide/setup` among
    them: `index.md`, `guide/setup.md`, the menu, `faq.md`, `guide/other.md`.
    """
    menus = [page for page in pages if page.section.is_gathered]
    named: set[str] = set()
    for menu in menus:
        with suppress(PageError):
            named.update(
                map(link_name, _ADDRESS.findall((menu.read_source() or b"").decode(errors="replace")))
            )
    by_depth = sorted(set(pages) - set(menus), key=_depth)
    listed = _listed(by_depth)
    homes = [page for page in by_depth if _depth(page)[:2] == (0, False)]
    first = [page for page in (*listed, *by_depth) if link_name(page.source) in named]
    return list(dict.fromkeys((*homes * bool(first), *first, *menus, *homes, *listed, *by_depth)))


def _depth(page: PageRef) -> tuple[int, bool, str]:
    depth = posixpath.relpath(page.source, page.section.folder).count("/")
    return depth, not is_index(page.source), page.source


def _listed(pages: Sequence[PageRef]) -> list[PageRef]:
    """Return the pages that their site's navigation shows. One whose config cannot be read shows none."""
    listed: list[PageRef] = []
    for section in dict.fromkeys(page.section for page in pages if page.section.generator.path):
        own = {page.source: page for page in pages if page.section is section}
        with suppress(PageError):
            listed += map(own.__getitem__, in_navigation(section.generator, section.folder, own))
    return listed


def link_name(path: str) -> str:
    """Return what every link to a page has: `setup` for `a/Setup.md` and `/b/setup/index.html` alike."""
    path = unquote(path).rstrip("/")
    name = posixpath.basename(posixpath.dirname(path) if is_index(path) else path)
    return name.lstrip("!^=&").partition(".")[0].lower()
