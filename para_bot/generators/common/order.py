"""The order in which a site's navigation shows its pages."""

import math
import posixpath
import re
from collections.abc import Iterable
from functools import cache

from para_bot.formats import suffixes
from para_bot.formats.keyed.front import find_front
from para_bot.generators.base import Generator
from para_bot.generators.common.settings import text_at
from para_bot.generators.common.unpublished import folders_above

_INDEXES = ("index", "_index", "readme")
_NUMBER_PREFIX = re.compile(r"(?<![^/])\d+[-_.] *(?=\D)")  # which an address or an id leaves out
_ID = re.compile(r"""(?m)^id: *["']?([\w.-]+)""")


def in_navigation(generator: Generator, folder: str, pages: Iterable[str]) -> list[str]:
    """Return those of the `pages` in `folder` that the navigation shows, in its order.

    May raise `PageError`, if the site's config cannot be read.
    """
    places: dict[str, int] = {}
    for entry in generator.menu(folder):
        places.setdefault(_name(entry), len(places))

    @cache
    def front(page: str) -> str:
        found = find_front(text_at(generator.tree, page).replace("\r\n", "\n"))
        return found.text if found else ""

    @cache
    def position(path: str) -> float:
        """Return the number by which a page or a folder is sorted among its neighbours."""
        if not generator.position_key:
            return math.inf
        names = generator.tree.listing(path)[1] if generator.tree.is_dir(path) else ()
        texts = [text_at(generator.tree, f"{path}/{x}") for x in names if x.startswith("_category_.")]
        texts += [front(f"{path}/{x}") for x in names if is_index(x) and x.endswith(suffixes())]
        key = rf"""(?m)(?:^|[{{,])\s*"?(?:{generator.position_key})"? *[:=] *["']?(-?\d+(?:\.\d+)?)"""
        found = re.search(key, "\n".join(texts or [front(path)]))
        return float(found[1]) if found else math.inf

    ranks = {}
    for page in pages if places else ():
        above = folders_above(page, ".")
        ids = (f"{above[0]}/{name}" for name in _ID.findall(front(page)))
        place = next((places[name] for name in map(_name, (page, *ids, *above)) if name in places), None)
        if place is not None:
            steps = [*reversed(above[:-1]), *[page] * (not is_index(page))]
            ranks[page] = place, [(position(step), step) for step in steps]
    return sorted(ranks, key=ranks.__getitem__)


def is_index(path: str) -> bool:
    return posixpath.basename(path).partition(".")[0].lower() in _INDEXES


def _name(path: str) -> str:
    """Return what a menu and a file both call a page: `guide/setup` for `guide/02-setup.md#top`."""
    path = posixpath.normpath(path.partition("#")[0])
    stem, suffix = posixpath.splitext(path)
    return _NUMBER_PREFIX.sub("", stem if suffix in (*suffixes(), ".html") else path)
