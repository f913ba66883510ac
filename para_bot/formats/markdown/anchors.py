"""The id that a generator gives each heading, and how to pin it so that a translation keeps it."""

import re
from collections import Counter

from msgspec import Struct

from para_bot.document.page import Block, Page
from para_bot.formats.markdown.dialect import HTML_ID, Dialect
from para_bot.formats.markdown.inline.grammar import CODE_SPAN
from para_bot.formats.markdown.inline.marks import label_key

_ID_LINE = re.compile(r"\{:?(?:[^{}#]*\s)?#([^\s{}]++)[^{}]*+\}")
_REFERENCE = re.compile(
    rf"{CODE_SPAN}|\\.|(?<![!\]])\[(?P<text>[^\[\]]++)\](?:\[(?P<label>[^\[\]]*+)\]|(?![({{]))"
)
_MENU_LINE = re.compile(r"\s*+(?:[-+*]\s++)?\[.*\]\((?:[^()]*\.md>?|/[^()]*)?\)\s*+")


class Anchor(Struct, frozen=True):
    """A heading's id, and how it came by it."""

    id: str
    spelt_out: bool  # by the page itself
    numbered: bool = False  # because an earlier heading took its slug


def heading_ids(page: Page, dialect: Dialect) -> dict[int, Anchor]:
    """Return each heading's id by its block's index. One whose text comes from a template has none."""
    headings = {n: block.heading for n, block in enumerate(page.blocks) if block.heading}
    ids = {}
    for n, heading in headings.items():
        if explicit := heading.id or _id_beside(page, n):
            ids[n] = Anchor(explicit, spelt_out=True)
    taken = {anchor.id for anchor in ids.values()} | {""}
    labels = {block.body.strip() for block in page.blocks if block.kind == "marker"}
    counts: Counter[str] = Counter()
    for n, heading in headings.items():
        if n in ids or not heading.text:
            continue
        id_ = slug = dialect.slug(heading.text)
        if not slug and not dialect.numbers_empty:
            continue
        while id_ in taken:
            counts[slug] += 1
            id_ = dialect.duplicate(slug, counts[slug])
        taken.add(id_)
        spelt_out = f"({id_})=" in labels or any(f'"{id_}"' in piece for piece in page.blocks[n].frame)
        ids[n] = Anchor(id_, spelt_out, id_ != slug)
    return ids


def _id_beside(page: Page, index: int) -> str:
    """Return an id on a line of its own: below the heading for kramdown, above it for MyST."""
    before, after = page.blocks[max(0, index - 1) : index], page.blocks[index + 1 : index + 2]
    lines = [block.body.split("\n")[0] for block in after if not block.gap and "{:" in block.body[:9]]
    lines += [block.body for block in before if not page.blocks[index].gap]
    return next((found[1] for line in lines if (found := _ID_LINE.fullmatch(line.strip()))), "")


def ids_by_text(page: Page, ids: dict[int, Anchor]) -> dict[str, str]:
    """Return the id of the first heading with each text, as a reference would spell that."""
    found: dict[str, str] = {}
    for n, anchor in sorted(ids.items()):
        block = page.blocks[n]
        assert block.heading
        found.setdefault(label_key(block.body[block.heading.start : block.heading.end]), anchor.id)
    return found


def spell_out_references(block: Block, ids: dict[str, str]) -> list[tuple[int, int, str]]:
    """Return the edits that turn `[A heading]` into a link to its id, which outlives the translation."""
    edits = []
    for found in _REFERENCE.finditer(block.body) if ids and block.units and not block.is_keyed else ():
        label = found["label"] or found["text"]
        if label and (id_ := ids.get(label_key(label))):
            edits.append((found.end("text") + 1, found.end(), f"(#{id_})"))
    return edits


def is_menu(page: Page, dialect: Dialect) -> bool:
    """Return whether it is a page such as mdBook's SUMMARY.md, where an id would show as text."""
    if not dialect.navigation:
        return False
    lines = [line for block in page.blocks if block.kind == "paragraph" for line in block.body.splitlines()]
    return bool(lines) and all(map(_MENU_LINE.fullmatch, lines))


def pin(block: Block, id_: str, dialect: Dialect) -> list[tuple[int, int, str]]:
    """Return the edits to a heading's body that spell out its id."""
    heading, body = block.heading, block.body
    assert heading
    if heading.level < dialect.first_anchor_level:
        return []
    prefix = re.match(r"[\s>]*", body)
    assert prefix
    pattern = dialect.heading_id if re.fullmatch(dialect.valid_id, id_) else HTML_ID
    before, after = pattern.format(id=id_, text="\0").split("\0")
    if before.endswith("\n"):
        if not re.match(r"[-+*:]\s|\d+[.)]\s", body[prefix.end() :]):
            return [(0, 0, prefix[0] + before)]
        before, after = HTML_ID.format(id=id_, text=""), ""
    if before:
        return [(heading.start, heading.start, before)]
    if heading.attributes >= 0 and "{" in after:
        attribute = f"#{id_} " if body[heading.attributes - 1] == " " else f" #{id_}"
        return [(heading.attributes, heading.attributes, attribute)]
    line_end = body.index("\n", heading.end)
    # Generators disagree on whether an id goes before or after closing hashes, so those go.
    return [(heading.end, line_end, body[heading.end : line_end].rstrip(" \t#") + after)]
