"""Fits a state to a page that is now cut differently, because its dialect or the parser has changed.

The fingerprints still say which lines the bot wrote. Of those, what is sound under the new reading stays,
and the rest is dropped and so translated again. A person's lines always stay.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct, structs

from para_bot.document.digest import digest
from para_bot.document.format import Format
from para_bot.document.page import Block, Page
from para_bot.document.phrase import Phrase, unwrap
from para_bot.state.model import BlockRecord, PageState, UnitRecord
from para_bot.sync.align.authors import Authors, find_authors
from para_bot.sync.align.from_scratch import adopt
from para_bot.sync.align.model import Added, OldRow, Omitted, Untranslated
from para_bot.sync.align.search import Recorded
from para_bot.sync.phrases import record_of


class Reread(Struct, frozen=True):
    """A state's records for the source's present blocks, and the blocks of the translation that stay."""

    recorded: list[Recorded]
    target: tuple[Block, ...]
    # By line, the source blocks that lost their record and whose translation may be a person's. The value
    # says whether that person deleted it, if none is found.
    unsettled: dict[int, bool] = {}


def reread(state: PageState, old: Page, target: Page, fmt: Format) -> Reread:
    """Return a record for each block of `old`, which is the state's source as it is parsed now."""
    records = state.records
    if not state.settings_changed and _fits(records, old):
        blocks = iter(old.blocks)
        return Reread(
            [Recorded(each, next(blocks) if each.source else None) for each in records], target.blocks
        )
    authors = find_authors(records, target, fmt)
    recorded = [(n, Recorded(record, None)) for n, record in enumerate(records) if not record.source]
    dropped: set[int] = set()
    unsettled: dict[int, bool] = {}
    groups = list(_groups(records, old))
    kept = [
        _kept(records, group[0], blocks_now[0], authors, fmt) if len(group) == len(blocks_now) == 1 else None
        for group, blocks_now in groups
    ]
    # Where a person edited across a new cut, nothing shows where one record's text ends and the next starts.
    for order in (range(len(groups)), reversed(range(len(groups)))):
        for before, here in pairwise(order):
            if not kept[before] and all(authors.edited.intersection(groups[n][0]) for n in (before, here)):
                kept[here] = None
    for (group, blocks_now), record in zip(groups, kept, strict=True):
        first = group[0]
        if record:
            recorded.append((first, Recorded(record, blocks_now[0])))
            continue
        dropped.update(block.line for n in group for block in authors.bots_blocks(n))
        blank = BlockRecord(link="missing", place=records[first].place)
        recorded += [(first, Recorded(blank, block)) for block in blocks_now]
        by_bot = [authors.is_bots_alone(n) or records[n].link == "missing" for n in group]
        if not all(by_bot):
            unsettled |= {block.line: not any(by_bot) for block in blocks_now}
    recorded.sort(key=lambda numbered: numbered[0])
    staying = tuple(block for block in target.blocks if block.line not in dropped)
    return Reread([each for _, each in recorded], staying, unsettled)


def settle(rows: Sequence[OldRow], unsettled: dict[int, bool], fmt: Format, ratio: float) -> list[OldRow]:
    """Return the rows with each run of `Reread.unsettled` blocks aligned with the person's text after it.

    A paragraph that a person edited is now read as three blocks. Its source's three have no records, so both
    sides are paired from scratch.
    """
    result: list[OldRow] = []
    sources: list[Block] = []
    own: list[Block] = []
    for row in (*rows, None):
        if isinstance(row, Untranslated) and row.new.line in unsettled and not own:
            sources.append(row.new)
            continue
        if isinstance(row, Added) and row.edited and sources:
            own += row.target
            continue
        if own:
            result += adopt(Page(tuple(sources)), Page(tuple(own)), fmt, ratio)
        else:
            result += [
                Omitted(each, each) if unsettled[each.line] else Untranslated(each) for each in sources
            ]
        sources, own = [], []
        if row:
            result.append(row)
    return result


def _fits(records: Sequence[BlockRecord], old: Page) -> bool:
    """Return whether the blocks are as recorded, and so are the units of those that the bot wrote."""
    with_source = [record for record in records if record.source]
    if [block.gap + block.body for block in old.blocks] != [record.source for record in with_source]:
        return False
    return all(
        record.person or _has_same_units(record, block)
        for record, block in zip(with_source, old.blocks, strict=True)
    )


def _has_same_units(record: BlockRecord, block: Block) -> bool:
    return [unit.key for unit in record.units] == [digest(unit.plain) for unit in block.units]


def _groups(records: Sequence[BlockRecord], old: Page) -> Iterator[tuple[list[int], list[Block]]]:
    """Yield the smallest runs of records, by index, and of blocks that cover the same lines of the source.

    If `!!! note` and its text were one paragraph and are now two blocks, that is one record with two blocks.
    """
    group: list[int] = []
    blocks: list[Block] = []
    remaining = list(reversed(old.blocks))
    last_line = 0
    for n, record in enumerate(records):
        if not record.source:
            continue
        group.append(n)
        last_line += record.source.count("\n")
        while remaining and remaining[-1].line <= last_line:
            blocks.append(remaining.pop())
        if not blocks or blocks[-1].last_line <= last_line:
            yield group, blocks
            group, blocks = [], []


def _kept(
    records: Sequence[BlockRecord], n: int, source: Block, authors: Authors, fmt: Format
) -> BlockRecord | None:
    """Return the record for a source block that has the same lines as before; None if it must be redone."""
    record = records[n]
    if not authors.is_bots_alone(n):
        holds_joined = any(each.link == "joined" for each in records[n + 1 : n + 2])
        if holds_joined or len(record.units) != len(source.units):
            return record
        pairs = zip(record.units, source.units, strict=True)
        return structs.replace(
            record, units=tuple(_rekeyed(each, digest(unit.plain)) for each, unit in pairs)
        )
    if not (written := authors.whole_block(n)):
        return None
    record = structs.replace(record, seen=(fmt.fingerprint(written),))  # its kind may have changed
    is_done = all(unit.status == "done" for unit in record.units)
    if is_done and not all(_is_sound(unit.phrase, written.body) for unit in source.units):
        return None
    if _has_same_units(record, source):
        return record
    same_frame = fmt.layout.frame_words(source.frame) == fmt.layout.frame_words(written.frame)
    if not (is_done and same_frame and len(source.units) == len(written.units)):
        return None
    return structs.replace(record, units=tuple(_unit_records(record, source, written)))


def _is_sound(source: Phrase, written: str) -> bool:
    """Return whether a text has the markup of `source`, and no title or the like left untranslated."""
    values = (value for tag in source.tags.values() for value in tag.values if " " in value.plain)
    return source.markup_is_in(written) and not any(
        re.search(rf"""["'`>]\s*{re.escape(unwrap(value.unmasked()))}\s*["'`<]""", unwrap(written))
        for value in values
    )


def _rekeyed(record: UnitRecord, key: str) -> UnitRecord:
    return record if record.key == key else structs.replace(record, key=key, text="")


def _unit_records(record: BlockRecord, source: Block, written: Block) -> Iterator[UnitRecord]:
    """Yield the records of a sound block's units, rated as its worst was. Newly found prose gets none."""
    by_key = {unit.key: unit for unit in record.units}
    worst = min(record.units, key=lambda unit: (unit.score, unit.judged), default=None)
    for unit, translation in zip(source.units, written.units, strict=True):
        fresh = record_of(unit.phrase, translation.phrase)
        is_new = len(source.units) > len(record.units) and unit.plain == translation.plain
        if fresh.key in by_key:
            yield by_key[fresh.key]
        elif worst and not is_new:
            yield structs.replace(worst, key=fresh.key, text=fresh.text)
