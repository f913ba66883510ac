"""Decides what happens to one row: the frame of its block, and which old unit each new one continues."""

from msgspec.structs import replace

from para_bot.document.digest import digest
from para_bot.document.format import Format, Layout
from para_bot.document.page import OWN_ADDRESS, Block, Unit, text_of
from para_bot.document.phrase import join
from para_bot.sequences import match
from para_bot.similarity import ALIKE, TIE_BREAK, likeness
from para_bot.state.model import UnitRecord
from para_bot.sync.align.model import Added, Matched, Omitted, Row, Untranslated, sources_of, translation_of
from para_bot.sync.plan.gist import gist
from para_bot.sync.plan.model import BlockPlan, UnitPlan
from para_bot.sync.plan.notes import finished_by_edit, quoting
from para_bot.sync.plan.stale import addition, stale_block, stale_unit
from para_bot.sync.plan.units import CurrentUnit, UnitPlanner

_OVERWRITTEN = "The source changed under a person's text."
_STAYS_OUT = (
    "The source changed in a block that a person left out of the translation. It stays out."
    " To have it translated, paste it into the page. To leave it out, run `para-bot adopt --accept`."
)
_OTHER_SHAPE = "The source changed, and this text is built in another way, so it could not be revised."
_NOT_UPDATED = "A person changed this along with its source, so it stays, but it lacks the source's change."
_BOTH_CHANGED = "A person changed this along with its source, and in another way. It stays."
_HIDDEN = "The source is hidden from readers, so its translation is too."
_OWN_ADDRESS = "The source's address changed. The one that a person gave this page stays."
_WITHHELD = (
    "This was not inserted, since a text in its place may translate it already."
    " To have it translated, paste it into the page. To leave it out, run `para-bot adopt --accept`."
)


def plan_row(row: Row, fmt: Format, planner: UnitPlanner) -> BlockPlan:
    """Return the plan for a row's block."""
    match row:
        case Added():
            planned = addition(row)
        case Untranslated():
            planned = _from_source(row, row.new, planner)
        case Omitted():
            planned = _omitted(row, planner)
        case Matched() if row.joined:
            planned = _joined(row, planner)
        case Matched():
            assert row.new  # else it was removed
            planned = _matched(row, row.new, fmt, planner)
            if row.mismatch and not any(unit.segments for unit in planned.units):
                planned = replace(
                    planned, units=tuple(stale_unit(unit, row.mismatch) for unit in planned.units)
                )
    return planned.with_notes(*finished_by_edit(row, planned))


def _omitted(row: Omitted, planner: UnitPlanner) -> BlockPlan:
    if row.unsure and planner.policy.redo(row, UnitRecord("", status="todo")):
        return _from_source(Untranslated(row.new), row.new, planner)
    planned = BlockPlan(row, (), by_person=True, held=_done(row.new))
    if row.unsure:
        is_news = (row.edited or row.old.key != row.new.key) and (row.new.units or row.new.kind == "code")
        return planned.with_notes(quoting("unmatched", _WITHHELD, row)) if is_news else planned
    is_reworded = not (row.new.is_keyed or gist(row.old.wording) == gist(row.new.wording))
    if is_reworded or any(record.status == "stale" for record in row.records if not row.edited):
        planned = replace(planned, held=tuple(UnitRecord(each.key, status="stale") for each in planned.held))
    return planned.with_notes(quoting("kept", _STAYS_OUT, row)) if row.old.key != row.new.key else planned


def _matched(row: Matched, new: Block, fmt: Format, planner: UnitPlanner) -> BlockPlan:
    """Return the plan for a block that has a translation.

    It is revised unit by unit where the units correspond. Otherwise the bot's earlier text is translated
    afresh, and a person's is kept.
    """
    layout, policy = fmt.layout, planner.policy
    if not new.units:
        return _without_prose(row, new, fmt, suggests=policy.suggests)
    whole, changed = _as_one(row.target), _source_changed(row.old, new, layout)
    has_new_columns = layout.has_same_places(new, whole) and not layout.has_same_places(row.old, whole)
    if has_new_columns and not row.edited and row.by_person and new.kind == "row":
        return stale_block(row, new, reason=_OTHER_SHAPE)  # it may have them, or have others of its own
    if has_new_columns and row.edited:
        return _matched(replace(row, old=new, records=()), new, fmt, planner)
    target = layout.fold_own_units(whole, row.old)
    if layout.has_same_places(row.old, target) and not (changed and _needs_markdown(row.old, new, target)):
        planned = _unit_by_unit(row, new, target, layout, planner)
        if planned.notes and policy.suggests:
            return stale_block(row, new)
        is_held = len(planned.units) == len(target.units) == 1 and planned.units[0].only_proposed
        if is_held and planned.frame[0] != target.frame[0]:  # the text keeps its bullet or its level too
            own = target.units[0]
            held = replace(
                planned.units[0], unit=planner.prose.place(new.units[0], own, moved=False), standby=own.raw
            )
            return replace(planned, frame=target.frame, units=(held,))
        return planned
    redo = policy.redo(row, UnitRecord(""))  # a blank record asks about the row as a whole
    unfinished = not row.edited and any(record.status != "done" for record in row.records)
    is_copy = not row.old.units and translation_of(row).split() == row.old.body.split()
    # An adopted key with no value was never translated. One that a person emptied later has records.
    is_blank = target.is_keyed and not (row.records or target.units or layout.frame_words(target.frame))
    if redo or is_copy or is_blank or (not row.by_person and (changed or unfinished)):
        planned = _from_source(row, new, planner)
        if row.by_person and row.old.units and not is_blank:
            return planned.with_notes(quoting("replaced", "A person's text was translated again.", row))
        return planned
    if changed:
        return stale_block(row, new, reason=_OTHER_SHAPE)
    records_hold = len(row.records) == len(new.units) and not row.edited
    return _kept_whole(row, row.records if records_hold else _done(new), by_person=row.by_person)


def _needs_markdown(old: Block, new: Block, target: Block) -> bool:
    """Return whether a person wrote a block as HTML, in which its source's new markup would not work.

    Inside their `<p dir="rtl">`, a new `**bold**` would show its asterisks.
    """
    has_markup = old.frame != new.frame or any(unit.phrase.tags for unit in new.units)
    return target.kind == "html" != old.kind and has_markup


def _kept_whole(row: Row, held: tuple[UnitRecord, ...] = (), *, by_person: bool) -> BlockPlan:
    """Return the plan that leaves a row's text as it is, and records `held` for its units."""
    return BlockPlan(row, (translation_of(row),), by_person=by_person, held=held)


def _from_source(row: Row, new: Block, planner: UnitPlanner) -> BlockPlan:
    """Return the plan that builds a block from the source, as if it had no translation."""
    return BlockPlan(row, new.frame, tuple(map(planner.new_unit, new.units)))


def _without_prose(row: Matched, new: Block, fmt: Format, *, suggests: bool) -> BlockPlan:
    """Return the plan for a block with nothing to translate, in which a person may still have written."""
    old, text = row.old, translation_of(row)
    if new.effect == "hides" and row.target[0].effect != "hides":
        notes = (quoting("replaced", _HIDDEN, row),) if text != old.body else ()
        return BlockPlan(row, new.frame, notes=notes)
    held = () if row.edited else tuple(x for x in row.records if x.status == "stale" or x.accepted)
    if not old.units and (same := fmt.layout.reindent(old, new, text)) is not None:
        return BlockPlan(row, (same,), by_person=row.by_person, held=held)
    written = [fmt.fingerprint(block) for block in row.target]
    is_own = row.by_person and written not in ([fmt.fingerprint(old)], [fmt.fingerprint(new)])
    if is_own and any(path.lead.startswith(OWN_ADDRESS) for path in new.paths):
        return _kept_whole(row, by_person=True).with_notes(quoting("kept", _OWN_ADDRESS, row))
    can_merge = old.kind == new.kind == row.target[0].kind and not old.units and len(row.target) == 1
    frame, lost = new.frame, is_own
    if can_merge and new.kind == "code" and is_own:
        merged = fmt.layout.merge_sample(old, new, row.target[0])
        if row.edited and merged.was_current:
            return _kept_whole(row, by_person=True)
        frame, lost = (merged.text,), merged.lost
    elif can_merge and new.kind != "code" and not new.is_keyed:  # a key's value is a whole
        frame, lost = fmt.layout.merge_frame(old, new, replace(row.target[0], frame=(text,)))
    if lost and row.edited and new.kind != "code":
        return _kept_whole(row, by_person=True).with_notes(quoting("kept", _BOTH_CHANGED, row))
    if lost and (row.edited or suggests):
        return stale_block(row, new, reason=_NOT_UPDATED if row.edited else "", proposal=frame[0])
    notes = (quoting("replaced", _OVERWRITTEN, row),) if lost else ()
    by_person = row.by_person and frame != new.frame
    return BlockPlan(row, frame, by_person=by_person, held=held if by_person else (), notes=notes)


def _unit_by_unit(row: Matched, new: Block, target: Block, layout: Layout, planner: UnitPlanner) -> BlockPlan:
    """Return the plan for a translation that has a unit for each of its old source's."""
    frame, lost = layout.merge_frame(row.old, new, target)
    pairs = _pair_units(row.old, new)
    units = []
    for j, unit in enumerate(new.units):
        if j in pairs:
            current = CurrentUnit(row, row.old.units[pairs[j]].phrase, target.units[pairs[j]], pairs[j])
            units.append(_continued(unit, current, planner, moved=frame[0] != target.frame[0]))
        else:
            units.append(planner.new_unit(unit))
    lost = lost or (row.by_person and len(pairs) < len(row.old.units))
    notes = (quoting("replaced", _OVERWRITTEN, row),) if lost else ()
    return BlockPlan(row, frame, tuple(units), by_person=row.by_person, notes=notes)


def _continued(unit: Unit, current: CurrentUnit, planner: UnitPlanner, *, moved: bool) -> UnitPlan:
    """Return the plan for the source's `unit`, in the place of its `current` translation."""
    own = current.unit
    if own.setting == "html" != current.row.old.kind:  # a person made it an element, as for its direction
        unit = replace(unit, setting=own.setting, context=own.context)
    elif own.setting != unit.setting:  # it becomes another kind of block, such as a heading
        phrase = own.phrase.with_text(own.plain)
        own = replace(own, phrase=phrase, raw=phrase.unmasked().replace("\n", " "))
        current = replace(current, unit=own)
    unit = planner.prose.place(unit, own, moved=moved)
    return planner.existing_unit(unit, current, own.raw.replace(f"\n{own.indent}", f"\n{unit.indent}"))


def _joined(row: Matched, planner: UnitPlanner) -> BlockPlan:
    """Return the plan for several source paragraphs that a person made one."""
    units = [block.units[0] for block in sources_of(row)]
    target = _as_one(row.target)
    if len(target.units) != 1:
        return _kept_whole(row, (UnitRecord(digest(units[0].plain)),), by_person=True)
    [own] = target.units
    new = join((unit.phrase for unit in units), " ")
    old = join((block.units[0].phrase for block in (row.old, *(part.old for part in row.joined))), " ")
    unit = planner.prose.place(replace(units[0], phrase=new, raw=new.unmasked()), own, moved=False)
    planned = planner.existing_unit(unit, CurrentUnit(row, old, own), own.raw)
    return BlockPlan(row, target.frame, (planned,), by_person=True)


def _source_changed(old: Block, new: Block, layout: Layout) -> bool:
    return old.key != new.key or layout.frame_words(old.frame) != layout.frame_words(new.frame)


def _done(block: Block) -> tuple[UnitRecord, ...]:
    """Return records that say that a block's units need no work."""
    return tuple(UnitRecord(digest(unit.plain)) for unit in block.units)


def _as_one(blocks: tuple[Block, ...]) -> Block:
    """Return the paragraphs that a person made of one as a single block, whose unit holds blank lines."""
    first, last = blocks[0], blocks[-1]
    if len(blocks) == 1:
        return first
    body = text_of(blocks)
    if not all(block.is_paragraph for block in blocks):
        return replace(first, body=body, frame=(body,), units=())
    phrase = join((block.units[0].phrase for block in blocks), "\n\n")
    unit = replace(first.units[0], phrase=phrase, raw=body[len(first.frame[0]) : -len(last.frame[1])])
    return replace(first, body=body, frame=(first.frame[0], last.frame[1]), units=(unit,))


def _pair_units(old: Block, new: Block) -> dict[int, int]:
    """Return the index of the old unit that each new one continues, if any does."""
    if len(old.units) == len(new.units) == 1:
        return {0: 0}

    def alike(j: int, i: int) -> float:
        return likeness(new.units[j].plain, old.units[i].plain)

    keys = [unit.phrase.key for unit in new.units], [unit.phrase.key for unit in old.units]
    return match(*keys, near=lambda j, i: alike(j, i) + TIE_BREAK, far=lambda j, i: alike(j, i) - ALIKE)
