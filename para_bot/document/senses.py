"""Short texts with two roles on a page, which may need two translations: "Open" as a button and a state."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence

from msgspec.structs import replace

from para_bot.document.page import Block, Unit

_MOST_WORDS = 2
_MOST_CHARS = 30


def with_senses(blocks: Sequence[Block]) -> tuple[Block, ...]:
    """Return the blocks with `Unit.sense` set for each short text that has several roles among them."""
    counts = Counter([unit.phrase.text for block in blocks for unit in block.units if _is_short(unit)])
    repeated = {text for text, count in counts.items() if count > 1}
    roles = list(_roles(blocks, repeated)) if repeated else []
    seen: defaultdict[str, set[str]] = defaultdict(set)
    for _, _, text, role in roles:
        seen[text].add(role)
    marked = list(blocks)
    for at, n, text, role in roles:
        if len(seen[text]) > 1:
            units = marked[at].units
            marked[at] = replace(
                marked[at], units=(*units[:n], replace(units[n], sense=role), *units[n + 1 :])
            )
    return tuple(marked)


def _is_short(unit: Unit) -> bool:
    text = unit.phrase.text
    return len(text) <= _MOST_CHARS and not unit.phrase.tags and len(text.split()) <= _MOST_WORDS


def _roles(blocks: Sequence[Block], texts: Container[str]) -> Iterator[tuple[int, int, str, str]]:
    """Yield each unit that has one of `texts`: its block's index and its own, its text, and its role.

    All titles have one role, so a heading and its menu label agree.
    """
    header: Block | None = None
    for at, block in enumerate(blocks):
        if block.kind not in ("row", "divider") or block.gap:
            header = None
        for n, unit in enumerate(block.units):
            if (text := unit.phrase.text) not in texts:
                continue
            if block.kind == "row" and header:
                yield at, n, text, f"column {''.join(block.frame[: n + 1]).count('|')} of {header.wording}"
            else:
                yield at, n, text, "text" if unit.setting in ("paragraph", "html") else "title"
        if block.kind == "row" and not header:
            header = block
