"""Writes the model's answers into a planned page."""

from msgspec import Struct, structs

from para_bot.results import Change, Flagged, Note, Totals, Tried
from para_bot.state.model import BlockRecord
from para_bot.state.recipes import count_outdated
from para_bot.sync.plan.model import PagePlan
from para_bot.sync.render.bookkeeping import with_bookkeeping
from para_bot.sync.render.page import assemble
from para_bot.sync.render.record import block_records, unit_totals
from para_bot.sync.render.remarks import changes, remarks
from para_bot.sync.render.units import Answers


class PageUpdate(Struct, frozen=True):
    text: str
    records: list[BlockRecord]  # the page's new state
    totals: Totals
    translated: list[tuple[str, str]]  # what the model wrote: each unit's tagged source and its new text
    reused: int  # units that were filled or patched without it
    flagged: tuple[Flagged, ...]
    notes: tuple[Note, ...]
    tried: tuple[Tried, ...]
    changes: tuple[Change, ...]
    kept: int  # outdated units whose new translation was worse


def check_can_render(plan: PagePlan) -> None:
    """Raise `PageError` if the page cannot keep its structure, so that the model is not asked in vain.

    Only a person's edits can make a translation's structure differ from its source's.
    """
    if any(block.row.by_person for block in plan.blocks):
        assemble(plan, {})


def render(plan: PagePlan, answers: Answers) -> PageUpdate:
    """Return the page's new text, its new state and its part of the report.

    A unit whose answer is missing, or would break the page, keeps its earlier text. Raises `PageError` if
    the page cannot keep its structure even so.
    """
    text, blocks = assemble(plan, answers)
    totals, tried = unit_totals(blocks, plan.policy)
    if (kept_up := with_bookkeeping(plan, blocks, totals)) is not plan:
        text, blocks = assemble(kept_up, answers)
    flagged, notes = remarks(blocks)
    written = [unit for block in blocks if block.is_shown for unit in block.units if unit.written]
    records = block_records(blocks, plan.format, plan.policy.stamp)
    return PageUpdate(
        text,
        records,
        structs.replace(totals, outdated=count_outdated(records, plan.policy.recipe)),
        translated=[(unit.plan.unit.plain, unit.text) for unit in written if unit.by_model],
        reused=sum(not unit.by_model for unit in written),
        flagged=flagged,
        notes=plan.notes + notes,
        tried=tried,
        changes=changes(plan, blocks),
        kept=sum(unit.outlasts for block in blocks for unit in block.units),
    )
