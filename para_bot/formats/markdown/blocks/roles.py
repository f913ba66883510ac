"""What a block does to the blocks around it, and the label by which they can refer to it."""

import re

from msgspec.structs import replace

from para_bot.document.page import Block, Role

_CLOSER = re.compile(r"[\s>]*(?::{3,}|/{3,}|`{3,}|(?:</[\w.:-]+>\s*)+|\{\{[<%]\s*/.*|\{%-?\s*end.*)\s*")
_OPENER = re.compile(r"[\s>]*(?::{3,}|/{3,}|`{3,}\{|<[A-Za-z]|\{\{[<%]|\{%)")
_DEFINITION = re.compile(r"[ \t>]*(\[[^\[\]\n]+\]):")
_FENCES: dict[str, Role] = {"---": "opens keys", "...": "closes keys"}  # as `front_matter` names them


def with_role(block: Block) -> Block:
    """Return the block with its `role` and `label` filled in."""
    definition = _DEFINITION.match(block.body)
    return replace(block, role=_role(block), label=definition[1].casefold() if definition else "")


def _role(block: Block) -> Role:
    if block.kind == "front":
        return _FENCES.get(block.name, "")
    if block.kind == "paragraph" and block.units:
        return "item" if block.frame[0].strip("> \t") else ""
    if block.kind not in ("marker", "html", "paragraph"):
        return ""
    if _CLOSER.fullmatch(block.body):
        return "closes"
    return "opens" if _OPENER.match(block.body) else ""
