"""Plans that leave a person's text as it is, and mark it stale: it waits for a person."""

from msgspec.structs import replace

from para_bot.document.digest import digest
from para_bot.document.page import Block
from para_bot.results import Change
from para_bot.state.model import UnitRecord
from para_bot.sync.align.model import Added, Matched, Row, translation_of
from para_bot.sync.plan.model import BlockPlan, UnitPlan
from para_bot.sync.plan.notes import quoting


def stale_unit(planned: UnitPlan, mismatch: str) -> UnitPlan:
    """Return the plan with its text marked stale. `mismatch` says how it differs from its source."""
    return replace(planned, record=replace(planned.record, status="stale", text=""), mismatch=mismatch)


def stale_block(row: Matched, new: Block, *, reason: str = "", proposal: str = "") -> BlockPlan:
    """Return the plan that keeps a row's text whole. `proposal` is a text that could take its place."""
    keys = [digest(unit.plain) for unit in new.units] or [""]
    held = tuple(UnitRecord(key, status="stale") for key in keys)
    notes = (quoting("kept", reason, row),) if reason else ()
    change = _change(row, row.old, new.body, proposal)
    return BlockPlan(row, (translation_of(row),), by_person=True, held=held, notes=notes, change=change)


def addition(row: Added) -> BlockPlan:
    """Return the plan for blocks that only the translation has, which are stale if they lost their source."""
    change = _change(row, row.lost, "", "") if row.lost else None
    held = tuple(record for record in row.records if not (row.edited and record.accepted))
    return BlockPlan(row, (translation_of(row),), by_person=True, held=held, change=change)


def _change(row: Row, old: Block, after: str, proposal: str) -> Change:
    texts = (text.strip("\n") for text in (old.body, after, translation_of(row)))
    before, after, target = texts
    proposal = proposal.removesuffix("\n")
    return Change(0, before, after, target, stale=True, proposal=proposal, suggestion=proposal)
