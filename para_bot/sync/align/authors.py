"""Finds the lines that a state's fingerprints stand for, however the translation is now cut into blocks."""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from para_bot.document.format import Format
from para_bot.document.page import Block, Kind, Page
from para_bot.state.model import BlockRecord

_KINDS: tuple[Kind, ...] = ("paragraph", "marker", "code")  # each other kind is hashed like one of these
_MOST_GROWTH = 2  # lines of a translated paragraph, for each of its source's


class Authors(Struct, frozen=True):
    """Which blocks of a translation hold the bot's lines. Records are named by their indices."""

    spans: Mapping[int, range]  # the lines of each of the bot's records that no one has edited
    edited: frozenset[int]  # the records, whoever wrote them, whose text is no longer there
    blocks: Mapping[int, Block]  # by each line that is not blank
    mixed: frozenset[int]  # the first lines of the blocks that hold a line which is not the bot's

    def bots_blocks(self, record: int) -> list[Block]:
        """Return the blocks that hold the record's lines and nothing of a person's."""
        return [block for block in self._holders(record) if block.line not in self.mixed]

    def is_bots_alone(self, record: int) -> bool:
        """Return whether the bot wrote the record's lines, and all that shares a block with them."""
        return record in self.spans and self.bots_blocks(record) == self._holders(record)

    def whole_block(self, record: int) -> Block | None:
        """Return the block that has just the record's lines, if they are still read as one."""
        span = self.spans[record]
        block = self.blocks[span.start]
        return block if (block.line, block.last_line) == (span[0], span[-1]) else None

    def _holders(self, record: int) -> list[Block]:
        lines = (line for line in self.spans.get(record, ()) if line in self.blocks)
        return list({self.blocks[line].line: self.blocks[line] for line in lines}.values())


def find_authors(records: Sequence[BlockRecord], target: Page, fmt: Format) -> Authors:
    lines = ["", *(f"{line}\n" for line in target.text.split("\n")[:-1])]  # so that they count from 1
    blocks = {
        line: block
        for block in target.blocks
        for line in range(block.line, block.last_line + 1)
        if lines[line].strip()
    }
    found = list(_locate(records, lines, blocks, fmt))
    edited = {n for n, record in enumerate(records) if record.seen} - {n for n, _ in found}
    spans = {n: span for n, span in found if not records[n].person and len(records[n].seen) == 1}
    by_bot = {line for span in spans.values() for line in span}
    mixed = (block.line for line, block in blocks.items() if line not in by_bot and lines[line].strip("> \n"))
    return Authors(spans, frozenset(edited), blocks, frozenset(mixed))


def _locate(
    records: Sequence[BlockRecord], lines: list[str], blocks: Mapping[int, Block], fmt: Format
) -> Iterator[tuple[int, range]]:
    """Yield a record's index and its lines for each fingerprint that is found, from the top down."""
    in_order = sorted(range(len(records)), key=lambda n: records[n].place)
    sought = [(n, fingerprint) for n in in_order for fingerprint in records[n].seen]
    waiting: defaultdict[str, deque[int]] = defaultdict(deque)
    for position, (_, fingerprint) in enumerate(sought):
        waiting[fingerprint].append(position)
    as_read = {line: fmt.fingerprint(block) for line, block in blocks.items() if line == block.line}
    heights = _heights(records, set(as_read.values()))
    due = end = 0  # the position in `sought` that should come next, and the last line that is taken
    for line in blocks:
        if line <= end:
            continue
        options = [(as_read[line], blocks[line].last_line)] if line in as_read else []
        if not (options and due < len(sought) and sought[due][1] == options[0][0]):
            options += _other_cuts(lines, line, heights, fmt)
        ranked = [
            (position < due, position, n)
            for n, (fingerprint, _) in enumerate(options)
            if (queue := waiting.get(fingerprint))
            for position in [next((each for each in queue if each >= due), queue[0])]
        ]
        if ranked:
            _, position, best = min(ranked)
            fingerprint, end = options[best]
            waiting[fingerprint].remove(position)
            due = position + 1
            yield sought[position][0], range(line, end + 1)


def _heights(records: Sequence[BlockRecord], present: set[str]) -> list[int]:
    """Return the numbers of lines to try when looking for the bot's blocks that are not `present`.

    A code sample has as many as its source. A paragraph of 3 lines may have 1 to 7 once translated.
    """
    heights: set[int] = set()
    for record in records:
        if not record.person and not present.issuperset(record.seen):
            height = record.source.strip("\n").count("\n") + 1
            heights.update(range(1, _MOST_GROWTH * height + 2) if record.units else [height])
    return sorted(heights)


def _other_cuts(lines: list[str], first: int, heights: list[int], fmt: Format) -> Iterator[tuple[str, int]]:
    """Yield the fingerprint and the last line of each block that another reading may have seen at `first`."""
    for height in heights:
        if first + height <= len(lines) and lines[first + height - 1].strip():
            body = "".join(lines[first : first + height])
            for kind in _KINDS:
                block = Block(kind, 0, "", body, first, (body,))
                yield from ((fmt.fingerprint(block, former=x), first + height - 1) for x in (False, True))
