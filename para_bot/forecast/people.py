"""Which of people's translations a run would change, or leave stale."""

from collections.abc import Iterator

from para_bot.engine.load import Loader
from para_bot.engine.plan import PlannedPage
from para_bot.engine.scan import Scan
from para_bot.errors import passing_over_page
from para_bot.report.outlook import Fate, PersonsText
from para_bot.site.pages import PageRef
from para_bot.sync.align.model import Row, translation_of
from para_bot.sync.plan.model import BlockPlan


def in_page(page: PlannedPage) -> Iterator[PersonsText]:
    def found(row: Row, fate: Fate) -> PersonsText:
        line = page.target_encoding.line_in_file(row.target[0].line)
        source = row.new.body.strip() if row.new and fate != "removed" else ""
        return PersonsText(page.work.origin.target, line, fate, translation_of(row).strip(), source)

    for block in page.plan.blocks:
        if block.row.by_person and block.row.target and (fate := _fate(block)):
            yield found(block.row, fate)
    yield from (found(row, "removed") for row in page.plan.removed if row.by_person)


def _fate(block: BlockPlan) -> Fate | None:
    """Return what becomes of a person's block. A link or a code span that is only patched does not count."""
    reworded = [
        unit
        for unit in block.units
        if unit.persons_text and unit.revision and (unit.segments or unit.revision.dropped)
    ]
    if block.change or any(unit.mismatch or unit.only_proposed for unit in block.units):
        return "stale"
    if any(note.kind == "replaced" for note in block.notes):
        return "replaced"
    return "revised" if reworded else None


def in_deleted_page(scan: Scan, page: PageRef) -> tuple[PersonsText, ...]:
    with passing_over_page():
        if text := Loader(scan).peoples_text(page).strip():
            return (PersonsText(page.target, 0, "removed", text),)
    return ()
