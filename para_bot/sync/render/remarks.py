"""A rendered page's part of the report: findings, notes and its source's changes, each at its line."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from para_bot.document.page import splice
from para_bot.results import Change, Finding, Flagged, Note
from para_bot.sync.align.model import Matched, Untranslated, is_behind, translation_of
from para_bot.sync.plan.model import PagePlan
from para_bot.sync.render.page import RenderedBlock
from para_bot.sync.render.units import RenderedUnit

_NO_PLACE = Finding(
    "structure", "critical", "The translation's structure differs here, and leaves no place for this block."
)
_REDONE = "A person's text was translated again."
_REVISED = "The source changed, so a person's text was revised."
_MORE_FORMS = "A person's plural lacked forms that the language needs, so they were added."
_UNPATCHED = "A link or code span changed in the source. This text has its own, so it was left as it is."


def remarks(blocks: Sequence[RenderedBlock]) -> tuple[tuple[Flagged, ...], tuple[Note, ...]]:
    """Return the units with findings, and the notes. A block that is left out has the line before it."""
    flagged: list[Flagged] = []
    notes: list[Note] = []
    line = 1
    for block in blocks:
        line = block.parsed[0].line if block.is_shown else line
        flagged += _flagged(block, line)
        notes += [structs.replace(note, line=line) for note in _notes(block)]
    return tuple(flagged), tuple(notes)


def _flagged(block: RenderedBlock, line: int) -> Iterator[Flagged]:
    if block.withheld and (source := block.plan.row.new):
        yield Flagged(line, source.body.strip(), "", 0, True, (_NO_PLACE,))
        return
    for own_line, unit in block.units_with_lines() if block.is_shown else ():
        if unit.findings:
            text, score = (unit.candidate, 0) if unit.is_refused else (unit.text, unit.record.score)
            yield Flagged(
                own_line, unit.plan.unit.raw, text, score, unit.record.status == "pending", unit.findings
            )


def _notes(block: RenderedBlock) -> Iterator[Note]:
    yield from block.plan.notes
    if not any(note.kind == "replaced" for note in block.plan.notes):  # else the whole block is quoted
        yield from filter(None, map(_rewrite_note, block.units))


def _rewrite_note(unit: RenderedUnit) -> Note | None:
    """Return a note that quotes a person's text, if the unit was written over it or does not seem to fit."""
    planned = unit.plan
    if planned.mismatch and unit.record.status == "stale":
        return Note("kept", planned.mismatch, 0, unit.text, planned.unit.raw)
    if not (unit.written and planned.persons_text and planned.revision):
        return None
    quotes = planned.persons_text, planned.unit.raw
    if not planned.by_person:
        return Note("replaced", _REDONE, 0, *quotes)
    if planned.unit.has_forms and planned.base and planned.base.key == planned.unit.phrase.key:
        return Note("replaced", _MORE_FORMS, 0, *quotes)
    if planned.revision.dropped or unit.by_model:
        return Note("replaced", _REVISED, 0, *quotes)
    return Note("kept", _UNPATCHED, 0, *quotes) if planned.revision.unpatched else None


def changes(plan: PagePlan, blocks: Sequence[RenderedBlock]) -> tuple[Change, ...]:
    """Return a change for each unit that is new, reworded or gone; none for a page's first translation."""
    if not plan.target.blocks:
        return ()
    found = [change for block in blocks if block.is_shown for change in _in_block(block)]
    for row in plan.removed:
        if isinstance(row, Matched) and row.old.units:
            found.append(Change(0, row.old.body.strip(), "", translation_of(row).strip()))
    return tuple(found)


def _in_block(block: RenderedBlock) -> Iterator[Change]:
    first, last = block.parsed[0].line, block.parsed[-1].last_line
    if change := block.plan.change:
        yield structs.replace(change, line=first, last_line=last)
    suggestion = splice(block.frame, [unit.proposal or unit.text for unit in block.units]).removesuffix("\n")
    for line, unit in block.units_with_lines():
        planned, base = unit.plan, unit.plan.base
        if not base:
            if unit.written or isinstance(block.plan.row, Untranslated):
                yield Change(line, "", planned.unit.raw, unit.text)
        elif base.key != planned.unit.phrase.key and (unit.was_tried or is_behind(block.plan.row)):
            change = Change(line, base.unmasked(), planned.unit.raw, unit.text, unit.record.status == "stale")
            if unit.proposal:
                lines = {"line": first, "last_line": last}
                change = structs.replace(change, proposal=unit.proposal, suggestion=suggestion, **lines)
            if unit.record.status != "todo":
                yield change
