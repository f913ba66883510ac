"""Pairs what people wrote since the last run with what the source gained in the same place."""

from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from para_bot.document.format import Format
from para_bot.document.page import Block, Page
from para_bot.sync.align.evidence import SURE, Evidence
from para_bot.sync.align.from_scratch import adopt
from para_bot.sync.align.model import (
    Added,
    Matched,
    Omitted,
    Row,
    Untranslated,
    is_behind,
    is_unsure,
    sources_of,
    with_joined,
)

_BAR = -1.0  # the log-odds that the pairs of a passage need on average, besides their place
_LONE_BAR = 2.0  # what a lone pair needs to be certain, which is more than a like length gives


def with_peoples_updates(rows: Sequence[Row], fmt: Format, length_ratio: float) -> list[Row]:
    """Return the rows with each passage that changed on both sides aligned afresh.

    A front-matter key is matched by its name.
    """
    own_keys = {row.target[0].name: row for row in rows if isinstance(row, Added) and row.target[0].is_keyed}
    keys: dict[Row, Added] = {}
    for row in rows:
        if row.new and not row.target and row.new.is_keyed and row.new.name in own_keys:
            keys[row] = own_keys.pop(row.new.name)
    taken = set(keys.values())
    keyed = [
        Matched(row.new, row.new, keys[row].target, by_person=True, edited=True)
        if row.new and row in keys
        else row
        for row in rows
        if row not in taken
    ]
    result: list[Row] = []
    for in_flux, group in groupby(keyed, _is_in_flux):
        passage = _with_early_translations(list(group), fmt, length_ratio)
        result += _realigned(passage, fmt, length_ratio) if in_flux and _has_loose_ends(passage) else passage
    return result


def _is_in_flux(row: Row) -> bool:
    """Return whether a row lacks one side, or has changed on both."""
    if (row.new or row.target[0]).is_keyed:
        return False
    return not isinstance(row, Matched) or (row.edited and is_behind(row))


def _with_early_translations(passage: list[Row], fmt: Format, length_ratio: float) -> list[Row]:
    """Return the rows with an older addition counted as new, if it clearly translates a new source block.

    A translator documented `--quiet` last month, and the source does so only now. The two should pair.
    """
    sources = [row.new for row in passage if isinstance(row, Untranslated) and row.new.units]
    sources = [block for block in sources if not block.label]  # a person may have used the label first
    older = [row for row in passage if isinstance(row, Added) and not row.edited and row.target[0].units]
    if not (sources and older):
        return passage
    evidence = Evidence(sources, [row.target[0] for row in older], fmt.layout, length_ratio)
    if all(evidence(i, j) < SURE for i in range(len(sources)) for j in range(len(older))):
        return passage
    return [replace(row, edited=True) if isinstance(row, Added) else row for row in passage]


def _has_loose_ends(passage: list[Row]) -> bool:
    """Return whether a passage has both an untranslated source block and a person's new text.

    A paragraph that a person joined or split counts too, since it may hold either.
    """
    matched = [row for row in passage if isinstance(row, Matched)]
    spare_source = any(row.new and not row.target for row in passage) or any(row.joined for row in matched)
    spare_text = any(isinstance(row, Added) and row.edited for row in passage)
    return spare_source and (spare_text or any(len(row.target) > 1 for row in matched))


def _realigned(passage: list[Row], fmt: Format, length_ratio: float) -> list[Row]:
    """Return a passage's rows with its new texts paired; the same rows if they do not seem to belong."""
    written = [block for row in passage if row.edited for block in row.target]
    copied = {block.wording for block in written}
    # What a person left out earlier stays out, unless its source is now pasted in.
    loose = [
        row
        for row in passage
        if row.edited or isinstance(row, Untranslated) or is_unsure(row) or _is_among(row, copied)
    ]
    sources = [block for row in loose for block in sources_of(row)]
    fresh = with_joined(adopt(Page(tuple(sources)), Page(tuple(written)), fmt, length_ratio))
    pairs = [row for row in fresh if isinstance(row, Matched)]
    weight = _weight(pairs, fmt, length_ratio)
    if weight is None:
        return passage
    earlier = {block.line: row for row in loose for block in sources_of(row) if not row.target}
    additions = {row.target[0].line: row for row in loose if isinstance(row, Added) and len(row.target) == 1}
    rows: list[Row] = []
    for row in fresh:
        if isinstance(row, Matched):
            rows.append(
                replace(
                    row, edited=True, certain=row.certain and weight > (_LONE_BAR if len(pairs) == 1 else 0)
                )
            )
        else:
            rows.append(earlier.get(row.new.line, row) if row.new else additions.get(row.target[0].line, row))
    for row in (row for row in passage if row not in loose):
        rows.insert(_place_of(row, rows), row)
    return rows


def _is_among(row: Row, wordings: set[str]) -> bool:
    return isinstance(row, Omitted) and row.new.wording in wordings


def _weight(pairs: list[Matched], fmt: Format, length_ratio: float) -> float | None:
    """Return the log-odds that a passage's pairs are right; None if they are too low to take."""
    # All containers open and close alike, so those lines are no evidence.
    inner = [row for row in pairs if row.old.units or not row.old.is_container_edge]
    if not inner:
        return 0.0 if pairs else None
    sources: list[Block] = [row.old for row in inner]
    evidence = Evidence(sources, [row.target[0] for row in inner], fmt.layout, length_ratio)
    # Only a paragraph's whole text would tell, and that is why it was taken as split or joined.
    weight = sum(SURE if row.joined or row.target[1:] else evidence(n, n) for n, row in enumerate(inner))
    same_depth = all(row.old.depth == row.target[0].depth for row in inner)
    return weight if weight > (_BAR * len(inner) if same_depth else SURE) else None


def _place_of(row: Row, rows: list[Row]) -> int:
    """Return the index among `rows` for an older addition or omission, going by the lines of its side."""
    if row.target:
        before = (
            n for n, each in enumerate(rows) if each.target and each.target[0].line < row.target[0].line
        )
    else:
        line = sources_of(row)[0].line
        before = (n for n, each in enumerate(rows) if each.new and each.new.line < line)
    return max(before, default=-1) + 1
