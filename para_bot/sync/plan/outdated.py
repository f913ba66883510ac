"""Adds the redo of outdated text to a block's plan."""

from msgspec.structs import replace

from para_bot.state.model import UnitRecord
from para_bot.state.recipes import is_outdated
from para_bot.sync.plan.model import BlockPlan, Incumbent, UnitPlan, Unjudged
from para_bot.sync.plan.units import UnitPlanner


def with_outdated_redone(block: BlockPlan, planner: UnitPlanner) -> BlockPlan:
    """Return the plan that also translates again what would be outdated after it."""
    if block.by_person or any(unit.by_person for unit in block.units):
        return block
    units = tuple(_redone(unit, planner) for unit in block.units)
    return replace(block, units=units, held=tuple(_left(each, planner.policy.recipe) for each in block.held))


def _redone(planned: UnitPlan, planner: UnitPlanner) -> UnitPlan:
    policy, record, revision = planner.policy, planned.record, planned.revision
    if not _has_outdated_text(planned, policy.recipe):
        return planned
    anew = planner.from_scratch(planned.unit)
    if not anew.segments:
        return replace(planned, record=replace(record, recipe=policy.recipe))
    if planned.segments:  # no old text says what the source says now, so there is none to compare with
        return replace(planned, revision=anew) if revision and revision.builds_on_old else planned
    known = planner.from_memory(planned)
    is_current = known and (known.by_person or not _has_outdated_text(known, policy.recipe))
    if known and is_current and known.record.score >= record.score:
        return replace(known, unjudged=None, findings=())
    patched = revision and planned.unit.is_reusable and revision.phrase(lambda segment: segment.text).plain
    text = patched or record.text
    is_unread = policy.has_judge and text and not (record.judged or revision)
    unjudged = Unjudged(planned.unit.phrase, text) if is_unread else None
    return replace(planned, revision=anew, incumbent=Incumbent(text, revision), unjudged=unjudged)


def _has_outdated_text(planned: UnitPlan, recipe: str) -> bool:
    """Return whether the text that a plan starts from is outdated. One that is revised will be done."""
    record = replace(planned.record, status="done") if planned.revision else planned.record
    return is_outdated(record, recipe)


def _left(record: UnitRecord, recipe: str) -> UnitRecord:
    """Return the record of a unit that cannot be redone by itself, so that no run waits for it."""
    return replace(record, outlasted=recipe) if is_outdated(record, recipe) else record
