"""The blank lines between blocks."""

import re

from para_bot.document.format import Placement

_BULLET = re.compile(r"[ \t>]*(?:[-+*]|\d+[.)])\s")


def gap_before(previous: Placement | None, placement: Placement, *, spaced: bool) -> str:
    """Return the blank lines before a block: the translation's own, unless the source changed them."""
    gap = placement.known_gap(previous)
    if not previous:
        return gap or ""
    if gap is None:
        block = placement.target[0] if placement.target else placement.new
        neighbour = previous.target[-1] if previous.target else previous.new
        assert block
        assert neighbour
        kinds = {block.kind, neighbour.kind}
        if kinds == {"front"}:
            return ""
        in_table = kinds <= {"row", "divider"}
        in_list = _BULLET.match(placement.text) and _BULLET.match(previous.text)
        gap = "" if in_table else block.gap or ("" if in_list else "\n")
    return gap or ("\n" if spaced else "")
