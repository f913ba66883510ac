"""The source page as it would stand at the translation's place: its anchors pinned, its links re-based.

Everything later works on this text. So a link that gets a new target, because another page was
translated, is an ordinary change of the source, and is patched like one.
"""

import re
from collections.abc import Callable, Iterator

from para_bot.document.format import Relink
from para_bot.document.page import IN_LANGUAGE, LEADS, TO_SOURCE, Block, Page
from para_bot.formats.markdown.anchors import heading_ids, ids_by_text, is_menu, pin, spell_out_references
from para_bot.formats.markdown.blocks.switchers import is_switcher, unlinked_name
from para_bot.formats.markdown.dialect import Dialect
from para_bot.formats.markdown.toc import toc_blocks
from para_bot.formats.markdown.unsafe import check_is_safe

_Edit = tuple[int, int, str]  # a span of a block's body, and what takes its place


def localise(
    text: str, parse: Callable[[str], Page], dialect: Dialect, relink: Relink, *, anchors: bool, toc: bool
) -> Page:
    """Return the page with new paths. `anchors` spells out its ids, and `toc` keeps its contents."""
    page = parse(text)
    check_is_safe(page, dialect)
    ids = heading_ids(page, dialect) if anchors and not is_menu(page, dialect) else {}
    dropped = set() if toc else toc_blocks(page, dialect)
    defined = {block.label.strip("[]") for block in page.blocks}
    by_text = ids_by_text(page, ids) if dialect.heading_references else {}
    by_text = {text: id_ for text, id_ in by_text.items() if text not in defined}
    out = []
    for n, block in enumerate(page.blocks):
        if n in dropped:
            continue
        edits = list(_new_paths(block, relink))
        if not block.is_keyed:
            edits += [*spell_out_references(block, by_text), *_page_references(block, dialect, relink)]
        # A heading that stays as it is keeps its id, unless that came from counting others.
        if (anchor := ids.get(n)) and not anchor.spelt_out and (block.units or anchor.numbered):
            edits += pin(block, anchor.id, dialect)
        out += [block.gap, *_edited(block.body, edits)]
    localised = "".join(out) + page.tail
    return page if localised == text else parse(localised)


def _new_paths(block: Block, relink: Relink) -> Iterator[_Edit]:
    """Yield each path as the translation must have it. A switcher gets a link back to the source."""
    switcher = is_switcher(block)
    written = set()
    for path in block.paths:
        lead = TO_SOURCE if switcher and not path.embedded else path.lead
        old = block.body[path.start : path.end]
        if not lead and old.startswith(LEADS):  # such as `**.png`, whose first character is no lead
            lead = "./"
        new = relink(lead + old, path.embedded).removeprefix(lead)
        written.add(new.removeprefix("./"))
        yield path.start, path.end, new
    own = unlinked_name(block.body) if switcher else None
    if own and (source := relink(TO_SOURCE, False).removeprefix(TO_SOURCE)) and source not in written:
        name = block.body[own[0] : own[1]]
        yield *own, f'<a href="{source}">{name}</a>' if block.kind == "html" else f"[{name}]({source})"


def _page_references(block: Block, dialect: Dialect, relink: Relink) -> Iterator[_Edit]:
    """Yield the source's language for each reference to a page that has no translation."""
    for found in re.finditer(dialect.page_reference, block.body) if dialect.page_reference else ():
        page = found["path"].partition("#")[0]
        if page and (language := relink(IN_LANGUAGE + page, False).removeprefix(IN_LANGUAGE)):
            yield *found.span("argument"), f'path="{found["path"]}" lang="{language}"'


def _edited(body: str, edits: list[_Edit]) -> Iterator[str]:
    """Yield the pieces of `body` with each edit's text in place of its span."""
    at = 0
    for start, end, new in sorted(edits):
        if start >= at and new != body[start:end]:  # one path may lie inside another
            yield body[at:start] + new
            at = end
    yield body[at:]
