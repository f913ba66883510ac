"""The marks with which authors keep a block, a range or a page untranslated."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from para_bot.document.page import Block
from para_bot.formats.markdown.blocks.roles import with_role
from para_bot.formats.markdown.blocks.switchers import is_switcher
from para_bot.formats.markdown.inline.grammar import CODE_SPAN

_MARK = re.compile(
    rf"{CODE_SPAN}|`+|(?:<!--|\{{/\*|^[ \t>]*+%)"
    r"\s*+para:\s*+(?P<mark>skip-page|skip|off|on)\s*+(?:-->|\*/\}|$)",
    re.I | re.M,
)
_MARK_NAME = re.compile(r":(?<=para:)", re.I)  # quick to look for, since it starts with a colon
_SKIP_PAGE = re.compile(r"""(?im)^(?:[ \t]*+"translate"|translate) *[:=] *["']?(?:false|no|off)\b""")
# Containers that the outline sees as two separate lines: how they open and close.
_FENCE = re.compile(r"[\s>]*+(?P<fence>:{3,}+|/{3,}+)[ \t]*+(?P<name>\S?)")
_TAG = re.compile(r"[\s>]*+(?:<|\{\{[<%]\s*+)(?P<name>[A-Za-z][\w.-]*+)")
_MAX_CONTAINER = 500  # blocks


def apply_skips(blocks: list[Block], ends: dict[int, int]) -> Iterator[Block]:
    """Yield the blocks, switchers and marked ones without units.

    `ends` has a container's last line by its first.
    """
    by_key = any(block.kind == "front" and _SKIP_PAGE.search(block.body) for block in blocks)
    if not (by_key or _MARK_NAME.search("".join([block.body for block in blocks]))):
        yield from [_without_units(block) if is_switcher(block) else block for block in blocks]
        return
    marks = list(map(_marks, blocks))
    whole = by_key or any("skip-page" in each for each in marks)
    off = False  # between `para: off` and `para: on`
    waiting = False  # a `para: skip` on a line of its own has yet to meet its block
    until = 0  # the last line that such a mark covers
    for n, (block, own) in enumerate(zip(blocks, marks, strict=True)):
        if waiting and block.line > until:
            until = max(ends.get(block.line - 1, block.last_line), _closing_line(blocks, n))
        alone = "skip" in own and not _MARK.sub("", block.body).strip("> \t\n")
        is_target_label = block.kind == "marker" and block.body.endswith(")=\n")
        waiting = alone or (waiting and is_target_label)
        was_off = off
        for mark in own:
            off = {"off": True, "on": False}.get(mark, off)
        kept = whole or was_off or off or "skip" in own or block.line <= until or is_switcher(block)
        yield _without_units(block) if kept else block


def _without_units(block: Block) -> Block:
    return with_role(replace(block, frame=(block.body,), units=())) if block.units else block


def _marks(block: Block) -> list[str]:
    if block.kind in ("code", "front") or not _MARK_NAME.search(block.body):
        return []
    return [found["mark"].lower() for found in _MARK.finditer(block.body) if found["mark"]]


def _closing_line(blocks: list[Block], first: int) -> int:
    """Return the last line of the container that a block opens; 0 if it opens none."""
    body = blocks[first].body
    if (fence := _FENCE.match(body)) and fence["name"]:
        edges = re.compile(rf"(?m)^[ \t>]*+{fence['fence']}(?![:/])[ \t]*+(?P<close>$)?")
    elif tag := _TAG.match(body):
        name = re.escape(tag["name"])
        edges = re.compile(rf"(?:<|\{{\{{%)\s*+(?P<close>/)?\s*+{name}(?![\w.-])(?![^<>]*/>)")
    else:
        return 0
    depth = 0
    for block in blocks[first : first + _MAX_CONTAINER]:
        if block.kind != "code":
            depth += sum(1 if edge["close"] is None else -1 for edge in edges.finditer(block.body))
        if depth <= 0:
            return block.last_line
    return 0
