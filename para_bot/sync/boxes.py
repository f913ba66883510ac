"""The lines that open and close a box, such as `::: tip` and `:::`. A page has many that are alike."""

import re
from collections.abc import Sequence

from para_bot.markdown import Block

_CLOSER = re.compile(r"[\s>]*(?::{3,}|/{3,}|`{3,}|(?:</[\w.:-]+>\s*)+|\{\{[<%]\s*/.*|\{%-?\s*end.*)\s*")
_OPENER = re.compile(r"[\s>]*(?::{3,}|/{3,}|`{3,}\{|<[A-Za-z]|\{\{[<%]|\{%)")
_FENCE = re.compile(r"[\s>]*(?::{3,}|/{3,})")


def edge(block: Block) -> int:
    """1 for a block that opens a box, -1 for one that closes it, else 0."""
    if block.kind not in ("marker", "html") and (block.kind != "paragraph" or block.units):
        return 0
    return -1 if _CLOSER.fullmatch(block.body) else int(bool(_OPENER.match(block.body)))


def hug(pairs: dict[int, int], keys: Sequence[str], blocks: Sequence[Block]) -> dict[int, int]:
    """`pairs`, which lead to `blocks`, with each edge on the twin that stands beside its box's content."""
    pairs, taken = dict(pairs), set(pairs.values())
    for side in (1, -1):
        for i in sorted(pairs, reverse=side > 0):  # from the inside out
            j = pairs[i]
            twin = pairs[i + side] - side if i + side in pairs else j
            if (
                0 <= twin < len(keys)
                and twin not in taken
                and keys[twin] == keys[j]
                and edge(blocks[j]) == side
            ):
                pairs[i] = twin
                taken ^= {j, twin}
    return pairs


def are_closed(blocks: Sequence[Block]) -> bool:
    """Whether each fenced box has both its lines."""
    depth = 0
    for block in blocks:
        depth += edge(block) if block.kind == "marker" and _FENCE.match(block.body) else 0
        if depth < 0:
            break
    return depth == 0
