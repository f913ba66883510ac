"""Keeps up a team's own records of the source: the commit in front matter, and the citations in comments."""

from collections.abc import Sequence

from msgspec.structs import replace

from para_bot.document.format import Layout
from para_bot.results import Totals
from para_bot.sync.align.model import Added, is_behind
from para_bot.sync.plan.model import PagePlan
from para_bot.sync.render.page import RenderedBlock

_REACH = 12  # blocks between a comment and a translation of what it cites


def with_bookkeeping(plan: PagePlan, blocks: Sequence[RenderedBlock], totals: Totals) -> PagePlan:
    """Return the plan with the pinned commit and the citations brought up to date; itself if they are.

    `source_commit: abc123` moves to the newest commit once none of the page waits.
    """
    texts = _new_citations(blocks, plan.format.layout)
    pin = plan.policy.pin
    if pin and not (totals.pending or totals.todo or totals.stale or totals.unsure):
        for n, block in enumerate(blocks):
            row = block.plan.row
            if isinstance(row, Added) and row.target[0].is_keyed and row.target[0].name == pin.key:
                texts[n] = block.text.replace(pin.commit, pin.newest)
    if not texts:
        return plan
    planned = (replace(each, frame=(texts[n],)) if n in texts else each for n, each in enumerate(plan.blocks))
    return replace(plan, blocks=tuple(planned))


def _new_citations(blocks: Sequence[RenderedBlock], layout: Layout) -> dict[int, str]:
    """Return, by index, the new text of each comment that cites the old source of a revised block."""
    texts: dict[int, str] = {}
    for n, block in enumerate(blocks):
        row = block.plan.row
        is_done = bool(block.units) and all(unit.record.status == "done" for unit in block.units)
        if not (is_done and row.old and row.new and is_behind(row)):
            continue
        for m in sorted(range(max(0, n - _REACH), min(len(blocks), n + _REACH)), key=lambda m: abs(m - n)):
            other, old = blocks[m].plan.row, row.old.body.strip()
            if not (isinstance(other, Added) and old in layout.comment_text(other.target[0])):
                continue
            text = texts.get(m, blocks[m].text).replace(old, row.new.body.strip(), 1)
            if layout.comment_text(replace(other.target[0], body=text)):  # the new source may end a comment
                texts[m] = text
            break
    return texts
