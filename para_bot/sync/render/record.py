"""What the state records of a rendered page, and how its units stand."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from para_bot.document.digest import digest
from para_bot.document.format import Format
from para_bot.document.page import Block, Unit
from para_bot.quality.score import with_risk
from para_bot.results import Totals, Tried
from para_bot.state.model import BlockRecord, Pairing, UnitRecord
from para_bot.sync.align.model import Omitted, is_guess, is_unsure, sources_of
from para_bot.sync.plan.model import Policy
from para_bot.sync.render.page import RenderedBlock
from para_bot.tags import count_words


def block_records(blocks: Sequence[RenderedBlock], fmt: Format, stamp: str) -> list[BlockRecord]:
    """Return the page's records in the source's order, with their places if the translation's differs."""
    placed = [each for block in blocks for each in _records(block, fmt, stamp)]
    lines = [source.line for source, _ in placed if source]
    if lines == sorted(lines):
        return [record for _, record in placed]
    by_line = []
    line = 0
    for place, (source, record) in enumerate(placed):
        line = source.line if source else line  # an addition stays with the block before it
        by_line.append((line, structs.replace(record, place=place)))
    return [record for _, record in sorted(by_line, key=lambda pair: pair[0])]


def unit_totals(blocks: Sequence[RenderedBlock], policy: Policy) -> tuple[Totals, tuple[Tried, ...]]:
    """Return how all of the page's units stand, and how each stands that this run worked on."""
    parts, tried = [], []
    for block in blocks:
        sources = sources_of(block.plan.row)
        if not (sources and sources[0].units):  # a code sample or an addition counts only while it is stale
            stale = sum(record.status == "stale" for record in block.plan.held)
            parts.append(Totals(units=stale, human=stale, stale=stale))
            continue
        if is_unsure(block.plan.row):
            parts.append(Totals(units=len(sources[0].units), unsure=len(sources[0].units)))
            continue
        by_person = _is_persons(block)
        attempted = {n for n, unit in enumerate(block.units) if unit.was_tried}
        records = _unit_records(block, policy.stamp)
        for n, (unit, record) in enumerate(zip(sources[0].units, records, strict=False)):
            own = _totals(unit, record, policy.threshold, by_person=by_person)
            parts.append(own)
            if block.withheld or n in attempted:
                tried.append(Tried(digest(unit.raw), own))
        if joined := len(sources) - 1:
            parts.append(Totals(units=joined, human=joined))
    return Totals.of(parts), tuple(tried)


def _records(block: RenderedBlock, fmt: Format, stamp: str) -> Iterator[tuple[Block | None, BlockRecord]]:
    """Yield each source block of a row with its record; None with that of an addition."""
    parsed = block.parsed if block.is_shown else ()
    seen = tuple(map(fmt.fingerprint, parsed))
    if not (sources := sources_of(block.plan.row)):
        yield None, BlockRecord(seen=seen, person=True, units=block.plan.held, excerpt=_wording(parsed))
        return
    first, *joined = sources
    by_person = _is_persons(block)
    pairing = _pairing(block, by_person=by_person)
    records = _unit_records(block, stamp)
    if (
        joined or pairing == "unsure" or not all(unit.is_reusable for unit in first.units)
    ):  # such a text must not be reused
        records = tuple(structs.replace(record, text="") for record in records)
    is_recorded = records and all(record.text for record in records)
    excerpt = "" if is_recorded or _wording(parsed) == first.wording else _wording(parsed)
    yield first, BlockRecord(first.gap + first.body, seen, by_person, pairing, records, excerpt)
    for paragraph in joined:
        record = UnitRecord(digest(paragraph.units[0].plain))
        yield paragraph, BlockRecord(paragraph.gap + paragraph.body, (), True, "joined", (record,))


def _wording(blocks: Sequence[Block]) -> str:
    return " ".join([block.wording for block in blocks])


def _is_persons(block: RenderedBlock) -> bool:
    """Return whether a block still holds a person's work."""
    if any(unit.by_person for unit in block.units) or len(sources_of(block.plan.row)) > 1:
        return True
    return block.plan.by_person and not (block.units and all(unit.written for unit in block.units))


def _pairing(block: RenderedBlock, *, by_person: bool) -> Pairing:
    if isinstance(block.plan.row, Omitted):
        return "unsure" if block.plan.row.unsure else "deleted"
    if not block.is_shown:
        return "missing"
    return "unsure" if by_person and is_guess(block.plan.row) else ""


def _unit_records(block: RenderedBlock, stamp: str) -> tuple[UnitRecord, ...]:
    records = tuple([unit.record for unit in block.units]) or block.plan.held
    if block.withheld:
        return tuple(structs.replace(record, status="pending", stamp=stamp) for record in records)
    return records


def _totals(unit: Unit, record: UnitRecord, threshold: int, *, by_person: bool) -> Totals:
    if record.status == "todo":
        return Totals(units=1, todo=1)
    if record.status == "pending":
        return Totals(units=1, pending=1, words=count_words(unit.plain))
    stale = by_person and record.status == "stale"
    if by_person and (stale or not record.revised):
        return Totals(units=1, human=1, stale=int(stale), other_doubts=int(record.in_doubt))
    is_low = not by_person and record.score < threshold
    words = count_words(unit.plain)
    return Totals(
        units=1,
        human=int(by_person),
        revised=int(by_person),
        machine=int(not by_person),
        below_threshold=int(is_low),
        low_doubts=int(record.in_doubt and is_low),
        other_doubts=int(record.in_doubt and not is_low),
        not_judged=int(not record.judged),
        words=words,
        points=words * with_risk(record.score, 0 if record.in_doubt else record.risk),
        reviewed=int(record.reviewed),
    )
