"""Finds out which block of a translation stands for which block of its source."""

from collections.abc import Callable, Sequence
from itertools import compress

from msgspec.structs import replace

from para_bot.document.format import Format
from para_bot.document.page import Block, Page
from para_bot.results import Note
from para_bot.similarity import is_touch_up, without_numbers
from para_bot.state.model import UnitRecord
from para_bot.sync.align.copies import without_copies
from para_bot.sync.align.definitions import label_clashes, with_definitions_for_new_text
from para_bot.sync.align.doubts import Doubts
from para_bot.sync.align.from_scratch import adopt
from para_bot.sync.align.from_state import new_edits, recall
from para_bot.sync.align.keys import as_in_rows, named_like, with_new_keys, with_unsure_items
from para_bot.sync.align.model import (
    Alignment,
    Arrangement,
    Matched,
    OldRow,
    OtherBranch,
    Row,
    Untranslated,
    Version,
    is_behind,
)
from para_bot.sync.align.orphans import removals
from para_bot.sync.align.to_new_source import advance
from para_bot.sync.align.two_branches import merge_branches

# Says of each pair of a source's wording and a translation's whether they mean the same.
Judge = Callable[[Sequence[tuple[str, str]]], Sequence[bool]]


def align(
    source: Page,
    translation: Version,
    fmt: Format,
    length_ratio: float,
    *,
    other: OtherBranch | None = None,
    keep_copies: bool = False,
    keep_removed: bool = False,
    judge: Judge | None = None,
) -> Alignment:
    """Return the rows that pair the blocks of `translation` with those of `source` as it is now.

    The translation is first aligned with the source that it was made from, by its state or else from
    scratch. Those rows are then carried to the new source, and merged with the `other` branch's.

    `length_ratio` is how much longer than its source a translation usually is. Copies of the source count as
    not translated yet, unless `keep_copies`. With `keep_removed`, a person's text outlives its source.
    """
    notes: list[Note] = []
    edits: list[UnitRecord] = []
    source = fmt.fitted(source, translation.page.blocks + (other.version.page.blocks if other else ()))

    def recalled(version: Version) -> Sequence[OldRow]:
        rows = _old_rows(source, version, fmt, length_ratio) if version.page.blocks else []
        return with_new_keys(rows, source, fmt)

    def arranged(version: Version, old_rows: Sequence[OldRow]) -> Arrangement:
        if not version.page.blocks:
            return Arrangement(tuple(map(Untranslated, source.blocks)))
        edits.extend(new_edits(old_rows, source))
        arrangement = advance(old_rows, source, fmt, length_ratio, keep_removed=keep_removed)
        doubts = Doubts(fmt.layout, length_ratio, adopted=not version.state)
        questions = list(dict.fromkeys(doubts.questions(arrangement.rows))) if judge else []
        confirmed = compress(questions, judge(questions)) if judge and questions else ()
        rows = _with_older_edits(doubts.resolve(arrangement.rows, set(confirmed)), version)
        rows = with_unsure_items(rows, fmt.layout)
        if not keep_copies:
            rows, copy_notes = without_copies(rows, fmt.layout, has_state=bool(version.state))
            notes.extend(copy_notes)
        return replace(arrangement, rows=tuple(with_definitions_for_new_text(rows)))

    own_rows = recalled(translation)
    arrangement = arranged(translation, own_rows)
    if other:
        theirs = arranged(other.version, recalled(other.version))
        arrangement, clashes = merge_branches(arrangement, theirs, other.ancestor, fmt)
        notes += clashes
    notes += removals(arrangement.removed)
    notes += label_clashes(arrangement.rows)
    return Alignment(
        source,
        as_in_rows(translation.page, own_rows),
        arrangement.rows,
        arrangement.removed,
        tuple(edits),
        tuple(notes),
        has_state=translation.state is not None,
    )


def _old_rows(source: Page, version: Version, fmt: Format, length_ratio: float) -> Sequence[OldRow]:
    """Return a version's rows against the source that it was made from."""
    if version.state:
        return recall(version.state, source, version.page, fmt, length_ratio)
    base = fmt.fitted(version.base, version.page.blocks) if version.base else source
    rows = adopt(base, named_like(version.page, base, fmt), fmt, length_ratio)
    if not version.at_base:
        return rows
    reworded = reworded_blocks(version.page, version.at_base)
    return [
        replace(row, edited=True) if isinstance(row, Matched) and row.target[0].line in reworded else row
        for row in rows
    ]


def _with_older_edits(rows: Sequence[Row], version: Version) -> list[Row]:
    """Return the rows, with an edit no longer taken for an update if it is older than the source's change.

    A reviewer mends a word on Monday, and the source is reworded on Tuesday. The run on Wednesday sees both
    changes, but the translation must still be revised.
    """
    pasts = [
        ({block.key for block in source.blocks}, {block.key for block in text.blocks})
        for source, text in version.earlier
    ]

    def is_older(row: Matched) -> bool:
        own = {block.key for block in row.target}
        return any(row.new and row.new.key not in source and own <= text for source, text in pasts)

    return [
        replace(row, edited=False, records=())
        if isinstance(row, Matched) and row.edited and is_behind(row) and is_older(row)
        else row
        for row in rows
    ]


def reworded_blocks(page: Page, other: Page) -> set[int]:
    """Return the lines of the blocks of `page` that `other` lacks.

    Other spelling, numbers or markup is no rewording: "Wait 5 minutes" is still "Wait **10** minutes."
    """
    keys, own_keys = ({block.key for block in each.blocks} for each in (other, page))
    rest = [without_numbers(x.wording) for x in other.blocks if x.units and x.key not in own_keys]

    def is_touched_up(block: Block) -> bool:
        wording = without_numbers(block.wording)
        return bool(block.units) and any(is_touch_up(wording, text) for text in rest)

    return {block.line for block in page.blocks if block.key not in keys and not is_touched_up(block)}
