"""What changed in the source of a rendered page, beside what its translation now says."""

from collections.abc import Iterator, Sequence

from para_bot.results import Change
from para_bot.sync.align.model import Matched, Untranslated, translation_of
from para_bot.sync.plan.model import PagePlan
from para_bot.sync.render.page import RenderedBlock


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
    for line, unit in block.units_with_lines():
        planned, base = unit.plan, unit.plan.base
        if base and base.key != planned.unit.phrase.key and unit.was_tried:
            yield Change(line, base.unmasked(), planned.unit.raw, unit.text)
        elif not base and (unit.written or isinstance(block.plan.row, Untranslated)):
            yield Change(line, "", planned.unit.raw, unit.text)
