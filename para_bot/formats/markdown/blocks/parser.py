"""From a page's text to its blocks and units."""

import re
from collections.abc import Iterator
from functools import lru_cache

from para_bot.document.page import Page
from para_bot.document.senses import with_senses
from para_bot.formats.markdown.blocks.front_matter import front_matter
from para_bot.formats.markdown.blocks.leaves import Leaf
from para_bot.formats.markdown.blocks.outline import outline
from para_bot.formats.markdown.blocks.reader import read_leaf
from para_bot.formats.markdown.blocks.skips import apply_skips
from para_bot.formats.markdown.inline.marks import Context, label_key
from para_bot.formats.markdown.syntax import Syntax

_LABELS = re.compile(r"^[ \t>]*+(?:[-+*] +)?\[(?!\^)((?>\\.|[^\[\]\\]){1,999}+)\]:", re.M)
_INCLUDES = re.compile(r"\{[{%][<%-]?\s*#?include|@include:|\{include\}")
_SHORT_PAGE = 50_000  # characters


def parse(text: str, syntax: Syntax) -> Page:
    """Return the page for a text with LF line ends, as `encoding.decode` gives it."""
    return (_parse if len(text) < _SHORT_PAGE else _parse.__wrapped__)(text, syntax)


@lru_cache(maxsize=48)  # adopting a page comes back to each of its versions
def _parse(text: str, syntax: Syntax) -> Page:
    text = text if text.endswith("\n") or not text else text + "\n"
    labels = frozenset(label_key(label) for label in _LABELS.findall(text)) if "]:" in text else frozenset()
    includes = "-8<-" in text or ("include" in text and bool(_INCLUDES.search(text)))
    context = Context(syntax, labels, includes)
    blocks = list(front_matter(text, context))
    line = blocks[-1].last_line if blocks else 0
    found = outline(text, syntax, line)
    offsets = found.offsets
    at = offsets[line]
    hidden_until = 0  # the offset where a code element that spans several blocks closes
    never_closed: set[str] = set()
    for leaf in _with_bare_marks(text, offsets, line, found.leaves):
        start, end = offsets[leaf.first], offsets[leaf.first + len(leaf.starts)]
        hidden = start < hidden_until
        block, unclosed = read_leaf(leaf, text[start:end], start, text[at:start], context, hidden=hidden)
        blocks.append(block)
        if unclosed and unclosed not in never_closed:
            hidden_until = text.find(unclosed, end) + 1
            if not hidden_until:
                never_closed.add(unclosed)
        at = end
    return Page(with_senses(list(apply_skips(blocks, found.ends))), text[at:])


def _with_bare_marks(text: str, offsets: list[int], line: int, leaves: list[Leaf]) -> Iterator[Leaf]:
    """Yield the leaves, and one for each line with only a container's mark, such as an empty list item."""
    for leaf in (*leaves, None):
        for n in range(line, leaf.first if leaf else len(offsets) - 1):
            if text[offsets[n] : offsets[n + 1]].strip("> \t\n"):
                yield Leaf("marker", n, [offsets[n]], 0)
        if leaf:
            yield leaf
            line = leaf.first + len(leaf.starts)
