"""Tables, to which people add rows and columns of their own."""

import re
from collections.abc import Sequence
from itertools import accumulate, groupby

from msgspec.structs import replace

from para_bot.document.page import Block, Frame, splice

PIPE = re.compile(r"(?<!\\)\|")
_UNIT = "\0"


def rows_without_table(blocks: Sequence[Block]) -> set[int]:
    """Return the indices of the rows in each run of rows that has no divider."""
    found: set[int] = set()
    for in_table, group in groupby(range(len(blocks)), lambda n: blocks[n].kind in ("row", "divider")):
        run = list(group)
        if in_table and all(blocks[n].kind == "row" for n in run):
            found.update(run)
    return found


def fold_own_cells(target: Block, old: Block) -> Block:
    """Return a translated row with the prose in cells where the source has none made part of its frame."""
    if not target.kind == old.kind == "row":
        return target
    wanted, columns = _columns(old), _columns(target)
    if not set(wanted) < set(columns):
        return target
    texts, units = [], []
    for column, unit in zip(columns, target.units, strict=True):
        texts.append(_UNIT if column in wanted else unit.raw)
        if column in wanted:
            units.append(unit)
    return replace(target, frame=tuple(splice(target.frame, texts).split(_UNIT)), units=tuple(units))


def has_same_places(source: Block, target: Block) -> bool:
    """Return whether two blocks have equally many units, and if they are rows, in the same columns."""
    if source.kind == target.kind == "row":
        return _columns(source) == _columns(target)
    return len(source.units) == len(target.units)


def merge_divider(old: Block, new: Block, target: Block) -> Frame:
    """Return the translation's divider if the source's columns are the same, else the new one widened."""
    if _alignments(new) in (_alignments(old), _alignments(target)):
        return target.frame
    own_columns = _alignments(target)[len(_alignments(old)) :]
    if not own_columns:
        return (new.body,)
    return (f"{new.body.rstrip().removesuffix('|')}| {' | '.join(own_columns)} |\n",)


def _alignments(divider: Block) -> list[str]:
    return re.findall(":?---:?", re.sub("-+", "---", divider.body))


def _columns(row: Block) -> list[int]:
    """Return the column of each unit of a row."""
    pieces = [row.frame[0].lstrip(" \t>").removeprefix("|"), *row.frame[1:]]
    return list(accumulate(len(PIPE.findall(piece)) for piece in pieces[:-1]))
