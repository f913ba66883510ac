"""The source page as it would stand at the translation's place: its anchors pinned, its links re-based.

Everything later works on this text. So a link that gets a new target, because another page was
translated, is an ordinary change of the source, and is patched like one.
"""

from collections.abc import Callable

from para_bot.dialects import Syntax
from para_bot.markdown.anchors import heading_ids, pin
from para_bot.markdown.page import Page
from para_bot.markdown.parser import parse
from para_bot.markdown.toc import toc_blocks

# From a path as the source writes it, and whether it is embedded, to the path for the translation.
Relink = Callable[[str, bool], str]


def localise(text: str, syntax: Syntax, relink: Relink, *, anchors: bool, toc: bool) -> Page:
    page, dialect = parse(text, syntax), syntax.rules
    ids = heading_ids(page, dialect) if anchors else {}
    dropped = set() if toc else toc_blocks(page, dialect)
    out = []
    for n, block in enumerate(page.blocks):
        if n in dropped:
            continue
        body = block.body
        edits = [(p.start, p.end, relink(body[p.start : p.end], p.embedded)) for p in block.paths]
        if n in ids and not ids[n][1] and block.units:
            edits += pin(block, ids[n][0], dialect)
        for start, end, new in sorted(set(edits), reverse=True):
            body = body[:start] + new + body[end:]
        out.append(block.gap + body)
    localised = "".join(out) + page.tail
    return page if localised == text else parse(localised, syntax)
