"""What a reviewer must be told about one block."""

from para_bot.results import Note, NoteKind
from para_bot.sync.align.copies import is_sentence
from para_bot.sync.align.model import Added, Matched, Omitted, Row, is_guess, sources_of, translation_of
from para_bot.sync.plan.model import BlockPlan


def quoting(kind: NoteKind, message: str, row: Row) -> Note:
    """Return a note that quotes a row's translation and its new source."""
    return Note(kind, message, text=translation_of(row), source=row.new.body if row.new else "")


def finished_by_edit(row: Row, planned: BlockPlan) -> list[Note]:
    """Return a note if a change of the source was pending in a block, and a person's edit ended that."""
    if not (row.edited and row.new):
        return []
    waited = {record.key for record in row.records if record.base and record.status == "pending"}
    waiting = {unit.record.key for unit in planned.units if unit.record.status == "pending"}
    message = "A change of the source was pending here. A person has edited it, so it counts as done."
    return [quoting("kept", message, row)] if waited - waiting else []


def addition_notes(row: Row) -> list[Note]:
    """Return a note if a person's new text was taken for a new block's translation on little evidence."""
    message = "A person added this where the source has new text too, so it counts as its translation."
    is_new = row.edited and is_guess(row) and not row.records and row.target[0].units
    return [quoting("kept", message, row)] if is_new else []


def adoption_notes(row: Row) -> list[Note]:
    """Return what is odd about a row of a page that had no state."""
    if isinstance(row, Added) and row.edited and (row.target[0].units or row.target[0].kind == "code"):
        return [quoting("unmatched", "No block of the source matches this one. It stays.", row)]
    if isinstance(row, Omitted) and row.new.units and not row.unsure:
        return [quoting("unmatched", "The translation leaves this out. It stays out.", row)]
    if not isinstance(row, Matched) or not row.by_person:
        return []
    if row.new and row.new.units and row.new.key == row.target[0].key and is_sentence(row.new):
        message = "This is still in the source language. It stays."
        return [Note("unmatched", message, text=translation_of(row))]
    if row.joined:
        message = "This was taken to translate several paragraphs."
        sources = "\n".join(block.body for block in sources_of(row))
        return [Note("unmatched", message, text=translation_of(row), source=sources)]
    return []
