"""Splices the rendered units into the page, and proves that the page still has its structure."""

import textwrap
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from para_bot.document.format import Layout, Placement
from para_bot.document.page import Block, Frame, splice
from para_bot.errors import PageError
from para_bot.sync.align.model import Added, joined_of, translation_of
from para_bot.sync.plan.model import BlockPlan, PagePlan
from para_bot.sync.render.units import Answers, RenderedUnit, render_contents_item, render_unit

_MAX_REPAIRS = 40
_OTHER_BLOCK = "it would not be read as the same kind of block"


class RenderedBlock(Struct, frozen=True):
    plan: BlockPlan
    units: tuple[RenderedUnit, ...]
    frame: Frame
    spaced: bool = False  # a blank line is forced before it
    withheld: bool = False  # there is no place for it that keeps the page's structure
    gap: str = ""
    parsed: tuple[Block, ...] = ()  # what the finished page has in its place

    @property
    def is_shown(self) -> bool:
        return bool(self.frame) and not self.withheld

    @property
    def text(self) -> str:
        return splice(self.frame, [unit.text for unit in self.units]) if self.is_shown else ""

    @property
    def is_unchanged(self) -> bool:
        return self.text == translation_of(self.plan.row)

    @property
    def placement(self) -> Placement:
        return self.plan.placement(self.frame, [unit.text for unit in self.units])

    def units_with_lines(self) -> Iterator[tuple[int, RenderedUnit]]:
        """Yield each unit of a block that is shown, after its line in the finished page."""
        line = self.parsed[0].line
        for before, unit in zip(self.frame, self.units, strict=False):
            line += before.count("\n")
            yield line, unit
            line += unit.text.count("\n")


def assemble(plan: PagePlan, answers: Answers) -> tuple[str, list[RenderedBlock]]:
    """Return the page's text, and a rendered block for each of the plan's.

    The text is parsed again. Where a block is not read back as it was meant, the smallest repair is made
    and the page is put together anew.
    """

    def render_units(block: BlockPlan, refusal: str = "") -> tuple[RenderedUnit, ...]:
        return tuple(
            render_unit(unit, answers, plan.format.prose, plan.policy, refusal) for unit in block.units
        )

    blocks = [RenderedBlock(block, render_units(block), block.frame) for block in plan.blocks]
    for _ in range(_MAX_REPAIRS):
        text, parsed, blocks = _put_together(plan, _with_contents(plan, blocks))
        shown = [n for n, block in enumerate(blocks) if block.is_shown]
        broken = _first_broken([blocks[n] for n in shown], plan.format.layout)
        repaired = False
        for position in broken:
            if repair := _repair(plan, blocks, shown, position, render_units):
                n, blocks[n] = repair
                repaired = True
        if repaired:
            continue
        # What was already odd in the translation, and has not been touched, may stay so.
        harmless = all(blocks[shown[at]].is_unchanged for at in broken)
        harmless = harmless and all(blocks[n].parsed for n in shown)
        if harmless and not _tears_a_container(plan, parsed):
            return text, blocks
        break
    raise PageError(
        "its changes cannot be placed without breaking the translation's structure. Edit it by hand"
    )


def _with_contents(plan: PagePlan, blocks: Sequence[RenderedBlock]) -> list[RenderedBlock]:
    """Return the blocks with each item of a table of contents copied from its heading, unless repaired."""
    blocks = list(blocks)
    for n, item in plan.contents.items():
        if not blocks[n].spaced:
            unit = render_contents_item(plan.blocks[n], item, blocks[item.heading].units[0], plan.policy)
            blocks[n] = replace(blocks[n], units=(unit,))
    return blocks


def _put_together(
    plan: PagePlan, blocks: Sequence[RenderedBlock]
) -> tuple[str, Sequence[Block], list[RenderedBlock]]:
    """Return the page's text, that text as it is parsed, and `blocks` with their `gap` and `parsed` set."""
    pieces: list[str] = []
    places: dict[int, tuple[str, int, int]] = {}  # each shown block's gap, start and end
    previous, end = None, 0
    for n, block in enumerate(blocks):
        if block.is_shown:
            placement = block.placement
            gap, body = plan.format.layout.gap(previous, placement, spaced=block.spaced), placement.text
            pieces += gap, body
            start = end + len(gap)
            previous, end = placement, start + len(body)
            places[n] = gap, start, end
    last = previous.target if previous else ()
    ends_as_before = last and plan.target.blocks and last[-1] is plan.target.blocks[-1]
    text = "".join(pieces) + (plan.target if ends_as_before else plan.source).tail
    parsed = plan.target.blocks if text == plan.target.text else plan.format.parse(text).blocks
    starts, ends = _boundaries(parsed)
    located = list(blocks)
    for n, (gap, start, end) in places.items():
        found = parsed[starts[start] : ends[end]] if start in starts and end in ends else ()
        located[n] = replace(blocks[n], gap=gap, parsed=found)
    return text, parsed, located


def _boundaries(blocks: Sequence[Block]) -> tuple[dict[int, int], dict[int, int]]:
    """Return the index of the block that starts at each offset, and the index after one that ends there."""
    starts, ends = {}, {}
    at = 0
    for index, block in enumerate(blocks):
        starts[at + len(block.gap)] = index
        at += len(block.gap) + len(block.body)
        ends[at] = index + 1
    return starts, ends


def _first_broken(blocks: Sequence[RenderedBlock], layout: Layout) -> list[int]:
    """Return the index of the first in each run of blocks that were not read back as they were meant."""
    sound = [_is_sound(block, layout) for block in blocks]
    return [n for n in range(len(blocks)) if not sound[n] and (n == 0 or sound[n - 1])]


def _is_sound(block: RenderedBlock, layout: Layout) -> bool:
    row, kinds = block.plan.row, [parsed.kind for parsed in block.parsed]
    if not row.new or block.is_unchanged:
        return kinds == [old.kind for old in row.target]
    if len(row.target) > 1 or joined_of(row):
        return set(kinds) == {row.new.kind}
    keeps_kind = row.old and row.old.kind == row.new.kind and row.target and row.target[0].kind == "html"
    if (
        kinds not in ([row.new.kind], ["html"] if keeps_kind else None)
        or block.parsed[0].name != row.new.name
    ):
        return False
    return layout.keeps_frame(block.placement, block.parsed[0])


def _repair(
    plan: PagePlan,
    blocks: Sequence[RenderedBlock],
    shown: list[int],
    position: int,
    render_units: Callable[[BlockPlan, str], tuple[RenderedUnit, ...]],
) -> tuple[int, RenderedBlock] | None:
    """Return the index and the new form of a block whose change may mend the page at `shown[position]`.

    The mildest comes first: unindent or set apart a person's addition, take a new translation back, force a
    blank line, and last leave a new block out. The block's neighbours are tried too.
    """
    indices = shown[position : position + 2] + shown[max(0, position - 1) : position]
    near = [(n, blocks[n]) for n in indices]
    n, block = near[0]
    if isinstance(block.plan.row, Added) and block.parsed and textwrap.dedent(block.text) != block.text:
        return n, replace(block, frame=(textwrap.dedent(block.text),))  # its container is gone
    touching = [(n, block) for n, block in near[:2] if not block.spaced and not block.gap]
    for n, block in touching:
        if isinstance(block.plan.row, Added):
            return n, replace(block, spaced=True)
    for n, block in near:
        if any(unit.written for unit in block.units):
            units = render_units(block.plan, _OTHER_BLOCK)
            return n, replace(block, units=units, spaced=block.spaced or n in plan.contents)
    for n, block in touching:
        if n != shown[0]:
            return n, replace(block, spaced=True)
    for n, block in near:
        if not block.plan.row.target:
            return n, replace(block, withheld=True)
    return None


def _tears_a_container(plan: PagePlan, parsed: Sequence[Block]) -> bool:
    """Return whether the new page leaves a container open that neither the source nor the old page does."""
    unclosed = plan.format.layout.unclosed
    # Only a person's edits can make the containers differ from the source's.
    if not any(block.row.by_person for block in plan.blocks) or not (torn := unclosed(parsed)):
        return False
    return bool(torn - unclosed(plan.source.blocks) - unclosed(plan.target.blocks))
