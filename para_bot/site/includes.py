"""Finds the files whose text a page brings in, without parsing it."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator

from para_bot.errors import passing_over_page
from para_bot.site.tree import SourceTree

_MOST_BYTES = 2_000_000
# From the start of an include, in any generator's syntax, to the end of its line; or a block of snippets.
_INCLUDE = (
    r"^[ \t]*-+8<-+\r?\n(?:[^\n<]+\n)*|(?:8<-|@include:|\{\{\s*#include|\{include\}|<include\b|\{!|<<<"
    r"|\{%-?\s*include\S*\s+|\{\{[<%]\s*SHORTCODE|\.\. include::|\brequire\(|<Snippet\b"
    r"|^(?:import|export|\})[^\n]{0,200}?\bfrom\s).*"
)
MAY_INCLUDE = re.compile(_INCLUDE.replace("SHORTCODE", r"(?!(?:rel)?ref\b)\w"), re.M)
# A shortcode such as `card` only links to the page that it names.
INCLUDES = re.compile(_INCLUDE.replace("SHORTCODE", r"[\w/-]*(?:include|import|insert|read|reuse)"), re.M)
_PATH = re.compile(r"[\w@~./+%-]+")
_ALIAS = re.compile(r"^(?:[@~][\w-]*)?/")


def included(
    tree: SourceTree, pages: Iterable[str], among: Collection[str], syntax: re.Pattern[str] = MAY_INCLUDE
) -> set[str]:
    """Return those of `among` that `pages` include, themselves or through another of them."""
    by_name: dict[str, list[tuple[str, str]]] = {}
    for path in among:
        for spelt in _spellings(path):
            by_name.setdefault(posixpath.basename(spelt), []).append((spelt, path))
    found: set[str] = set()
    queue = list(pages)
    for page in queue:
        for written in _paths_in(tree, page, syntax):
            for spelt, path in by_name.get(posixpath.basename(written), ()):
                if path not in found and _names(written, page, spelt):
                    found.add(path)
                    queue.append(path)
    return found


def _spellings(path: str) -> set[str]:
    """Return the ways to name a page: `a/index.md` is also `a/index` and `a`."""
    stem = posixpath.splitext(path)[0]
    return {path, stem, re.sub(r"/_?index$", "", stem)}


def _paths_in(tree: SourceTree, page: str, syntax: re.Pattern[str]) -> Iterator[str]:
    text = ""
    with passing_over_page():
        text = (tree.read(page, _MOST_BYTES) or b"").decode("utf-8-sig", "replace")
    for include in syntax.findall(text):
        # A bare word, as in `{{< note internal >}}`, is a path only in quotes.
        paths = (x for x in _PATH.findall(include) if "." in x or "/" in x or f'"{x}"' in include)
        yield from (path.rstrip("/") for path in paths)


def _names(written: str, page: str, path: str) -> bool:
    """Return whether a path in `page` may mean `path`. It counts from the page, or from a folder above."""
    if posixpath.normpath(posixpath.join(posixpath.dirname(page), written)) == path:
        return True
    return not written.startswith(".") and f"/{path}".endswith(f"/{_ALIAS.sub('', written)}")
