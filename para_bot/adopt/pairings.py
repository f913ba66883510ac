"""Says how an adopted translation stands to its source."""

from collections.abc import Iterator

from para_bot.document.page import Block
from para_bot.engine.plan import PlannedPage
from para_bot.report.adoption import Lack, PagePairing, Passage
from para_bot.sync.align.model import Added, Matched, Row, is_guess, is_unsure, sources_of, translation_of
from para_bot.sync.plan.model import BlockPlan
from para_bot.sync.render import PageUpdate


def page_pairing(planned: PlannedPage, updated: PageUpdate) -> PagePairing:
    """Return how many of a page's units have a translation, and which blocks need a look."""
    page, blocks = planned.work.page, planned.plan.blocks
    in_source = page.decode_source(planned.source)[1].line_in_file
    shown = planned.target_encoding.shown
    doubted = {unit.source for unit in updated.flagged if unit.in_doubt}

    def passage(row: Row, lack: Lack, reason: str) -> Passage:
        source = row.new.body.strip() if row.new else ""
        if row.target:
            path, line = page.target, planned.target_encoding.line_in_file(row.target[0].line)
        else:
            path, line = page.source, in_source(sources_of(row)[0].line)
        return Passage(lack, reason, path, line, shown(source), shown(translation_of(row).strip()))

    def passages() -> Iterator[Passage]:
        for block in blocks:
            if found := _lack(block, doubted):
                yield passage(block.row, *found)
        for row in planned.plan.removed:
            if _is_text(row.target[0]):
                yield passage(row, "outdated", "its source is gone")

    rows = [block.row for block in blocks if block.row.target or _is_wanted(block)]
    paired = [row for row in rows if isinstance(row, Matched) and row.certain and not _is_copy(row)]
    return PagePairing(page.source, page.target, _units(rows), _units(paired), tuple(passages()))


def _lack(block: BlockPlan, doubted: set[str]) -> tuple[Lack, str] | None:
    row = block.row
    if not _is_text(row.new or row.target[0]):
        return None
    if isinstance(row, Added):
        is_stray = not row.target[0].is_keyed and any(note.kind == "unmatched" for note in block.notes)
        return ("unsure", "no block of the source matches it") if is_stray else None
    if is_unsure(row):
        return "unsure", "a text in its place may translate it"
    if not isinstance(row, Matched):
        return ("missing", "it has no translation") if _is_wanted(block) else None
    if _is_copy(row):
        return "missing", "it is still in the source language"
    records = (*block.held, *(unit.record for unit in block.units))
    if any(unit.segments for unit in block.units) or any(record.status == "stale" for record in records):
        return "outdated", "its source has changed"
    if row.new and row.new.key != row.old.key and not row.edited:
        return "outdated", "its source has changed a little"
    if any(unit.unit.raw in doubted for unit in block.units):
        return "outdated", "the judge doubts that it says the same"
    return ("unsure", "it may translate another block") if is_guess(row) else None


def _is_wanted(block: BlockPlan) -> bool:
    """Return whether a source block with no translation lacks one, and is not left out on purpose."""
    return bool(block.frame) or is_unsure(block.row)


def _is_copy(row: Matched) -> bool:
    return not (row.by_person or row.records)


def _is_text(block: Block) -> bool:
    return bool(block.units) or block.kind == "code"


def _units(rows: list[Row] | list[Matched]) -> int:
    return sum(len(block.units) for row in rows for block in sources_of(row))
