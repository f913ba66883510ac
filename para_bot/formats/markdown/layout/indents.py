"""Fits blocks into lists and containers that the translation spells its own way, as after a formatter."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from para_bot.document.format import Placement
from para_bot.document.page import Block
from para_bot.formats.markdown.layout.frames import PREFIX, prefix_of


def reindent(old: Block, new: Block, text: str) -> str | None:
    """Return the translation's `text`, indented as `new` is; None if more than indentation changed."""
    if _indented_like(old.body, new) != new.body:
        return None
    return text if _margin(old.body) == _margin(new.body) else _indented_like(text, new)


def fit(placements: Sequence[Placement]) -> list[Placement]:
    """Return a page's blocks with the translation's own indentation and bullets.

    It walks down the page, noting how far the translation indents each open container, so that a new
    block goes to the column of its neighbours. A person's block moves with the one before it.
    """
    fitted = []
    columns = {0: 0}  # for each open container, from its column in the source to that in the translation
    floor = moved = 0  # the last block's old indentation, and by how much that changed
    for n, placement in enumerate(_with_own_bullets(placements)):
        if not (new := placement.new):
            follows = moved and _moves_along(placement, placements[n:], floor, moved)
            fitted.append(_shifted(placement, moved if follows else 0))
            continue
        lead = _lead(new.body)
        columns = {column: own for column, own in columns.items() if column <= lead}
        prefix = prefix_of(new.body).expandtabs(4)
        wanted = _wanted_lead(placement, new, columns)
        if not placement.frame:
            columns[len(prefix)] = wanted  # what was nested in a deleted item takes its place
            fitted.append(placement)
            continue
        placement = _shifted(placement, wanted - _lead(placement.frame[0]))
        fitted.append(placement)
        floor = _lead(placement.target[0].body) if placement.target else wanted
        moved = wanted - floor
        if lead and not _is_indented_code(new) and (wanted <= lead or _as_deep(placement)):
            columns[lead] = wanted
        if prefix.strip() and (own_prefix := prefix_of(placement.frame[0]).expandtabs(4)).strip():
            columns[len(prefix)] = len(own_prefix)
    return fitted


def _moves_along(addition: Placement, rest: Sequence[Placement], floor: int, moved: int) -> bool:
    """Return whether a person's block moves with the one before it.

    Their note is unindented with the paragraph above when that leaves a list. It is indented with it only if
    it would else cut the new list in two.
    """
    following = next((placement.new for placement in rest if placement.new), None)
    would_cut = following is not None and _lead(following.body) >= floor + moved
    return (moved < 0 or would_cut) and _lead(addition.frame[0]) >= floor


def _wanted_lead(placement: Placement, new: Block, columns: dict[int, int]) -> int:
    """Return the indentation that a block should have in the translation."""
    lead = _lead(new.body)
    if not (placement.old and placement.target and _lead(placement.old.body) == lead):
        innermost = max(columns)
        return columns[innermost] + lead - innermost
    if _is_indented_code(new) or _is_indented_code(placement.target[0]):
        return _lead(placement.frame[0])
    return _lead(placement.target[0].body)


def _shifted(placement: Placement, by: int) -> Placement:
    """Return the block moved `by` columns to the right."""
    if not by or "\t" in prefix_of(placement.frame[0]):
        return placement

    def shift(text: str) -> str:
        """Move each line after the first that is not blank."""
        return re.sub(rf"\n(?=[ \t]*\S) {{0,{max(0, -by)}}}", "\n" + " " * by, text)

    frame = shift("\n" + "\0".join(placement.frame))[1:].split("\0")
    units = [
        replace(unit, indent=shift(f"\n{unit.indent}.")[1:-1], raw=shift(unit.raw))
        for unit in placement.units
    ]
    return replace(
        placement, frame=tuple(frame), units=tuple(units), texts=tuple(map(shift, placement.texts))
    )


def _with_own_bullets(placements: Sequence[Placement]) -> list[Placement]:
    """Return the blocks with each new or moved item under the translation's bullet, so it joins its list."""
    bullets = _own_bullets(placements)
    respelt = []
    for placement in placements:
        old, new, frame = placement.old, placement.new, placement.frame
        if new and new.is_paragraph and frame and frame[0] == new.frame[0]:
            is_new_here = not old or old.frame[0] != new.frame[0]
            if is_new_here and (bullet := bullets.get(frame[0])):
                placement = replace(placement, frame=(re.sub(r"[-+*]", bullet, frame[0]), *frame[1:]))
        respelt.append(placement)
    return respelt


def _own_bullets(placements: Sequence[Placement]) -> dict[str, str]:
    """Return the translation's bullet for each prefix of the source, such as `*` for `- `, if it has one."""
    found: dict[str, set[str]] = {}
    for placement in placements:
        old, target = placement.old, placement.target
        if old and target and old.is_paragraph and target[0].is_paragraph and _as_deep(placement):
            prefix, own_prefix = old.frame[0], target[0].frame[0]
            if PREFIX.fullmatch(prefix) and PREFIX.fullmatch(own_prefix):
                found.setdefault(prefix, set()).add(re.sub(r"[^-+*]", "", own_prefix))
    return {prefix: min(own) for prefix, own in found.items() if len(own) == 1 and len(min(own)) == 1}


def _lead(text: str) -> int:
    """Return the width of a text's indentation."""
    return len(text[: len(text) - len(text.lstrip(" \t"))].expandtabs(4))


def _margin(text: str) -> str:
    """Return a text's indentation with its quote marks."""
    return text[: len(text) - len(text.lstrip(" \t>"))]


def _indented_like(text: str, block: Block) -> str:
    before, after = _margin(text), _margin(block.body)
    if before == after:
        return text
    lines = text.splitlines(keepends=True)
    return "".join(after + line.removeprefix(before) if line.strip() else line for line in lines)


def _is_indented_code(block: Block) -> bool:
    return block.kind == "code" and not block.body[len(prefix_of(block.body)) :].startswith(("```", "~~~"))


def _as_deep(placement: Placement) -> bool:
    """Return whether the translation is in as many containers as its source was."""
    return not (placement.old and placement.target) or placement.old.depth == placement.target[0].depth
