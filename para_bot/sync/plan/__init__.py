"""Decides what happens to each block and unit of an aligned page, and what the model must translate."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from msgspec.structs import replace

from para_bot.document.format import ContentsItem, Format, Layout
from para_bot.document.page import Page, splice
from para_bot.sync.align.model import Alignment, Omitted, Row, Untranslated, translation_of
from para_bot.sync.plan.blocks import plan_row
from para_bot.sync.plan.memory import Memory
from para_bot.sync.plan.model import BlockPlan, PagePlan, Policy
from para_bot.sync.plan.notes import addition_notes, adoption_notes
from para_bot.sync.plan.outdated import with_outdated_redone
from para_bot.sync.plan.sentence_memory import SentenceMemory
from para_bot.sync.plan.units import UnitPlanner, known_senses, superseded_translations

_FENCES = ("opens keys", "closes keys")


def plan(alignment: Alignment, fmt: Format, policy: Policy, memory: Memory) -> PagePlan:
    """Return the plan for a page: each unit is kept, patched, filled from memory, or sent to the model.

    docs/editing.md has the rules as a table. `memory` is only read.
    """
    superseded = superseded_translations((*alignment.removed, *alignment.rows), policy.terms)
    sentences = SentenceMemory(superseded, policy.languages)
    planner = UnitPlanner(fmt.prose, policy, memory, sentences, known_senses(alignment.rows))
    blocks = [plan_row(row, fmt, planner) for row in _with_wanted_keys(alignment.rows, policy)]
    if policy.redoes_outdated:
        blocks = [with_outdated_redone(block, planner) for block in blocks]
    blocks = _fitted(_with_held_dividers(blocks), fmt.layout)
    notes = addition_notes if alignment.has_state else adoption_notes
    blocks = [block.with_notes(*notes(block.row)) for block in blocks]
    contents = _contents(blocks, alignment.source, fmt)
    pages = alignment.source, alignment.target
    return PagePlan(*pages, fmt, policy, tuple(blocks), contents, alignment.notes, alignment.removed)


def only_recorded(page_plan: PagePlan) -> PagePlan:
    """Return the plan that leaves the translation as it is, and records what is still to do."""
    blocks = tuple(map(_as_it_stands, page_plan.blocks))
    return replace(page_plan, blocks=blocks, contents={}, policy=replace(page_plan.policy, pin=None))


def _as_it_stands(block: BlockPlan) -> BlockPlan:
    text = translation_of(block.row)
    standby = splice(block.frame, [unit.standby for unit in block.units]) if block.frame else ""
    if standby == text and not any(unit.revision for unit in block.units):
        return block
    held = tuple(unit.record for unit in block.units) or block.held
    return BlockPlan(block.row, (text,) if text else (), by_person=block.by_person, held=held)


def _with_held_dividers(blocks: list[BlockPlan]) -> list[BlockPlan]:
    """Return the blocks with a table's divider unchanged if its header is stale, so the columns agree."""
    held = blocks[:1]
    for above, block in pairwise(blocks):
        row = block.row
        if above.change and row.target and row.target[0].kind == "divider":
            block = BlockPlan(row, (translation_of(row),), by_person=True)
        held.append(block)
    return held


def _fitted(blocks: Sequence[BlockPlan], layout: Layout) -> list[BlockPlan]:
    """Return the blocks in the translation's own style of indentation and bullets."""
    if all(block.frame and not block.row.target for block in blocks):  # a new page has no style of its own
        return list(blocks)
    placements = [block.placement(block.frame, [unit.standby for unit in block.units]) for block in blocks]
    fitted = []
    for block, before, after in zip(blocks, placements, layout.fit(placements), strict=True):
        if after is not before:
            moved = zip(block.units, after.units, after.texts, strict=True)
            units = tuple(replace(planned, unit=unit, standby=text) for planned, unit, text in moved)
            block = replace(block, frame=after.frame, units=units)
        fitted.append(block)
    return fitted


def _contents(blocks: Sequence[BlockPlan], source: Page, fmt: Format) -> Mapping[int, ContentsItem]:
    """Return the items of tables of contents that the bot rebuilds, with indices of `blocks` throughout."""
    by_line = {block.row.new.line: n for n, block in enumerate(blocks) if block.row.new}
    contents = {}
    for index, item in fmt.contents(source).items():
        n, heading = by_line.get(source.blocks[index].line), by_line.get(source.blocks[item.heading].line)
        if n is None or heading is None or blocks[n].row.by_person:
            continue
        if len(blocks[n].units) == len(blocks[heading].units) == 1:
            contents[n] = item._replace(heading=heading)
    return contents


def _with_wanted_keys(rows: Sequence[Row], policy: Policy) -> list[Row]:
    """Return the rows with the front matter that the translation should have.

    A key that the team leaves out, such as `author`, is omitted. `draft: true` is put in even if a person
    took it out.
    """
    decided = [_decided(row, policy) for row in rows]
    if not any(
        isinstance(new, Untranslated) and new is not old for old, new in zip(rows, decided, strict=True)
    ):
        return decided
    # A translation with no front matter at all needs the fences too.
    return [
        Untranslated(row.new) if isinstance(row, Omitted) and row.new.role in _FENCES else row
        for row in decided
    ]


def _decided(row: Row, policy: Policy) -> Row:
    if not row.new or row.new.effect is None:
        return row
    if isinstance(row, Untranslated) and policy.leaves_out(row.new):
        return Omitted(row.new, row.new)
    if isinstance(row, Omitted):
        has_other_value = row.new.effect == "unknown" and row.old.key != row.new.key
        if row.new.effect == "hides" or has_other_value:
            return Untranslated(row.new)
    return row
