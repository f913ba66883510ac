"""In-page tables of contents, which are rebuilt from the translated headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from para_bot.document.format import ContentsItem
from para_bot.document.page import Block, Page, Unit
from para_bot.document.phrase import has_prose, unwrap
from para_bot.formats.markdown.anchors import heading_ids
from para_bot.formats.markdown.dialect import Dialect
from para_bot.formats.markdown.inline.masking import mask
from para_bot.formats.markdown.write import context_of, write_unit

_ITEM = re.compile(
    r"[\s>]*+(?:[-+*]|\d+[.)])\s++(?P<lead>[\d.]*+ ?[*_]*+\[)(?P<label>.+)"
    r"(?P<rest>\]\(#(?P<id>[^\s()]++)\)[*_]*+)\s*+"
)
# What a generator replaces with a table of contents.
_GENERATED = re.compile(
    r"\[toc\]|\[\[_?toc_?\]\]|<TOCInline\b[^<]*/>|\{\{[<%] *toc *[>%]\}\}|.*\n\s*\{: *toc *\}"
    r"|[`:]{3,}\{contents\}(?s:.*)",
    re.I,
)


@dataclass(frozen=True, slots=True)
class _Item:
    """An item that repeats a heading, perhaps with a number or an emoji more or less."""

    heading: int  # block index
    before: str
    after: str
    dropped: str

    def write(self, unit: Unit, heading: str) -> str:
        """Return the item's Markdown for a heading's translated Markdown."""
        label = heading.replace("\n", " ").removeprefix(self.dropped)
        return write_unit(unit, mask(self.before + label + self.after, context_of(unit)), trusted=heading)


def _tables(page: Page, dialect: Dialect) -> Iterator[dict[int, _Item | None]]:
    """Yield each run of list items that only link to the page's own headings."""
    if not any("](#" in block.body for block in page.blocks):
        return
    headings = {anchor.id: n for n, anchor in heading_ids(page, dialect).items()}
    run: dict[int, _Item | None] = {}
    for n, block in enumerate((*page.blocks, None)):
        if block and block.kind == "paragraph" and (item := _ITEM.fullmatch(unwrap(block.body))):
            index = headings.get(unquote(item["id"]))
            run[n] = _item(item, index, page.blocks[index]) if index is not None and block.units else None
            continue
        if len(run) > 1 and any(run.values()):
            yield run
        run = {}


def _item(item: re.Match[str], index: int, heading: Block) -> _Item | None:
    if len(heading.units) != 1:
        return None
    label, text = item["label"], unwrap(heading.units[0].raw)
    if text.endswith(label) and not has_prose(dropped := text.removesuffix(label)):
        return _Item(index, item["lead"], item["rest"], dropped)
    if label.endswith(text) and not has_prose(added := label.removesuffix(text)):
        return _Item(index, item["lead"] + added, item["rest"], "")
    return None


def contents_items(page: Page, dialect: Dialect) -> dict[int, ContentsItem]:
    """Return the items that repeat a heading, by the index of their block."""
    found: dict[int, ContentsItem] = {}
    for table in _tables(page, dialect):
        found |= {n: ContentsItem(item.heading, item.write) for n, item in table.items() if item}
    return found


def toc_blocks(page: Page, dialect: Dialect) -> set[int]:
    """Return the blocks that go when tables of contents are off, with a heading that has nothing else."""
    blocks = page.blocks
    found = {n for n, block in enumerate(blocks) if _GENERATED.fullmatch(block.body.strip())}
    for table in _tables(page, dialect):
        before, after = min(table) - 1, max(table) + 1
        found |= set(table)
        if before > 0 and blocks[before].heading and (after == len(blocks) or blocks[after].heading):
            found.add(before)
    return found
