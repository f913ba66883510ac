"""The id that a generator gives each heading, and how to pin it so that a translation keeps it."""

import re

from para_bot.dialects.base import HTML_ID, Dialect
from para_bot.markdown.page import Block, Page

_ID_LINE = re.compile(r"\{:?[^{}]*#([^\s{}]+)[^{}]*\}\s*")


def heading_ids(page: Page, dialect: Dialect) -> dict[int, tuple[str, bool]]:
    """By block index, the heading's id and whether the page already spells it out."""
    explicit = {
        n: id_ for n, block in enumerate(page.blocks) if block.heading and (id_ := _explicit(page, n))
    }
    taken = set(explicit.values())
    counts: dict[str, int] = {}
    ids = {n: (id_, True) for n, id_ in explicit.items()}
    for n, block in enumerate(page.blocks):
        if not block.heading or n in explicit or not (slug := dialect.slug(block.heading.text)):
            continue
        id_ = slug
        while id_ in taken:
            counts[slug] = counts.get(slug, 0) + 1
            id_ = dialect.duplicate.format(slug, counts[slug])
        taken.add(id_)
        ids[n] = (
            id_,
            f'"{id_}"' in block.frame[0] or (n > 0 and page.blocks[n - 1].body.strip() == f"({id_})="),
        )
    return ids


def _explicit(page: Page, index: int) -> str:
    heading = page.blocks[index].heading
    assert heading
    after = page.blocks[index + 1] if index + 1 < len(page.blocks) else None
    below = after and not after.gap and _ID_LINE.fullmatch(after.body.split("\n")[0].strip())
    return heading.id or (below[1] if below else "")


def pin(block: Block, id_: str, dialect: Dialect) -> list[tuple[int, int, str]]:
    """The edits to a heading's body that spell out its id."""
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
    if heading.attributes >= 0:
        return [(heading.attributes, heading.attributes, f" #{id_} ")]
    line_end = body.index("\n", heading.end)
    # Generators disagree on whether an id goes before or after closing hashes, so those go.
    return [(heading.end, line_end, body[heading.end : line_end].rstrip(" \t#") + after)]
