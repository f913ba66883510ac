"""Short texts with two roles on a page, which may need two translations: "Open" as a button and a state."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from para_bot.document.page import Block, Unit

_MOST_WORDS = 2
_MOST_CHARS = 30


def with_senses(blocks: Sequence[Block]) -> tuple[Block, ...]:
    """Return the blocks with `Unit.sense` set for each short text that has several roles among them."""
    counts = Counter(unit.phrase.text for block in blocks for unit in block.units if _is_short(unit))
    if max(counts.values(), default=0) < 2:
        return tuple(blocks)
    roles = list(_roles(blocks))
    seen: defaultdict[str, set[str]] = defaultdict(set)
    for block, own in zip(blocks, roles, strict=True):
        for unit, role in zip(block.units, own, strict=True):
            seen[unit.phrase.text].add(role)
    ambiguous = {text for text in counts if len(seen[text]) > 1}
    marked = []
    for block, own in zip(blocks, roles, strict=True):
        units = tuple(
            replace(unit, sense=role) if unit.phrase.text in ambiguous else unit
            for unit, role in zip(block.units, own, strict=True)
        )
        marked.append(block if units == block.units else replace(block, units=units))
    return tuple(marked)


def _is_short(unit: Unit) -> bool:
    text = unit.phrase.text
    return len(text) <= _MOST_CHARS and not unit.phrase.tags and len(text.split()) <= _MOST_WORDS


def _roles(blocks: Sequence[Block]) -> Iterator[list[str]]:
    """Yield the roles of each block's units. All titles have one, so a heading and its menu label agree."""
    header: Block | None = None
    for block in blocks:
        if block.kind not in ("row", "divider") or block.gap:
            header = None
        if block.kind == "row" and header:
            columns = ("".join(block.frame[: n + 1]).count("|") for n in range(len(block.units)))
            yield [f"column {column} of {header.wording}" for column in columns]
            continue
        header = block if block.kind == "row" else header
        yield ["text" if unit.setting in ("paragraph", "html") else "title" for unit in block.units]
