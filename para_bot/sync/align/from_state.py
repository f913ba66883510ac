"""Aligns a translation with the source that its state records. Whatever differs is a person's work."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from para_bot.document.format import Format, Layout, Sighting
from para_bot.document.page import Block, Page
from para_bot.similarity import ALIKE, likeness
from para_bot.state.model import BlockRecord, PageState, UnitRecord
from para_bot.sync.align.model import Added, Joined, Matched, OldRow, Omitted, Untranslated
from para_bot.sync.align.reread import reread, settle
from para_bot.sync.align.search import Found, Recorded, find_records
from para_bot.sync.align.state_checks import with_present_fingerprints, without_leftovers
from para_bot.sync.phrases import as_correction, record_of


def recall(state: PageState, source: Page, target: Page, fmt: Format, length_ratio: float) -> list[OldRow]:
    """Return the rows in the translation's order. `source` is the present one, and only gives hints."""
    state = with_present_fingerprints(state, target, fmt)
    if state.merged:
        state = without_leftovers(state, source, target, fmt)
    old_source = fmt.parse(state.source)
    now = reread(state, old_source, target, fmt)
    recorded = sorted(now.recorded, key=lambda each: each.record.place)
    shown = (Sighting(x.old, x.record.seen[0], x.wording) for x in recorded if x.old and x.record.seen)
    if rename := fmt.renamer(now.target, shown, "edit"):
        now = replace(now, target=tuple(map(rename, now.target)))
    fingerprints = [fmt.fingerprint(block) for block in now.target]
    seen = {fingerprint for each in recorded for fingerprint in each.record.seen}
    edited = {j: block for j, block in enumerate(now.target) if fingerprints[j] not in seen}
    new = _of_new_source(edited, old_source, source, fmt.layout) if edited else set()
    rows = _rows(recorded, now.target, fingerprints, find_records(recorded, now.target, fingerprints, new))
    return settle(rows, now.unsettled, fmt, length_ratio) if now.unsettled else rows


def new_edits(rows: Sequence[OldRow], source_now: Page) -> Iterator[UnitRecord]:
    """Yield a record for each block of one unit that a person rewrote since the state was written.

    If the source went from "at noon" to "at night" meanwhile, there is none: the edit may translate either.
    """
    present = {block.key for block in source_now.blocks}
    for row in rows:
        if isinstance(row, Matched) and row.edited and row.certain and len(row.target) == 1:
            others = () if row.old.key in present else source_now.blocks
            if any(likeness(row.old.wording, block.wording) >= ALIKE for block in others):
                continue
            source, translation = row.old.units, row.target[0].units
            is_one = len(source) == len(translation) == 1 and source[0].is_reusable
            if is_one and source[0].plain != translation[0].plain:
                record = record_of(source[0].phrase, translation[0].phrase)
                yield as_correction(record, row.records[0]) if row.records else record


def _of_new_source(edited: dict[int, Block], old: Page, source: Page, layout: Layout) -> set[int]:
    """Return those `edited` blocks that have the words, or the ids, links and code, of a new source block.

    The source gains an entry for `--quiet`, and a person adds its translation. That looks much like the entry
    for `--verbose`, but is no edit of it.
    """

    def signs(block: Block) -> set[object]:
        return {block.wording, layout.landmarks(block).marks or block.wording} if block.units else set()

    had, has = ({block.key for block in page.blocks} for page in (old, source))
    gone = [block.wording for block in old.blocks if block.key not in has]
    gained = (block for block in source.blocks if block.key not in had and not block.is_keyed)
    new = (block for block in gained if all(likeness(block.wording, text) < ALIKE for text in gone))
    if not (telling := set().union(*map(signs, new))):
        return set()
    telling -= set().union(*map(signs, old.blocks))
    return {j for j, block in edited.items() if signs(block) & telling}


def _rows(
    recorded: list[Recorded], blocks: Sequence[Block], fingerprints: list[str], found: Found
) -> list[OldRow]:
    """Return a row for each record, and an addition for each block that no record owns."""
    spans = _spans(found.owners, len(blocks))
    # By the index of its first block: each row that has blocks, then the rows after it that have none.
    shown: dict[int, list[OldRow]] = {}
    at_top: list[OldRow] = []
    last = at_top
    follows_deleted = False
    for n, (record, old) in enumerate(recorded):
        if span := spans.get(n):
            edited = tuple(fingerprints[span.start : span.stop]) != record.seen
            is_answer = edited and any(unit.status == "stale" for unit in record.units)
            certain = found.certain.get(n, record.link != "unsure" or is_answer)
            row = _row_with_blocks(
                record, old, tuple(blocks[span.start : span.stop]), edited=edited, certain=certain
            )
            shown[span.start] = last = [row]
            follows_deleted = False
        elif old:
            joined = n in found.joined or record.link == "joined"
            follows_deleted |= not joined  # then the paragraph that held a joined one's text is gone
            last.append(_row_without_blocks(record, old, joined=joined and not follows_deleted))
    taken = {j for span in spans.values() for j in span}
    rows = list(at_top)
    for j, block in enumerate(blocks):
        rows += shown.get(j, []) if j in taken else [Added((block,), edited=True)]
    return rows


def _spans(owners: dict[int, int], count: int) -> dict[int, range]:
    """Return the blocks of each record. A block that a person moved away from the others is an addition."""
    spans: dict[int, range] = {}
    for j in range(count):
        if j in owners:
            span = spans.get(owners[j], range(j, j))
            if span.stop == j:
                spans[owners[j]] = range(span.start, j + 1)
    return spans


def _row_with_blocks(
    record: BlockRecord, old: Block | None, target: tuple[Block, ...], *, edited: bool, certain: bool
) -> Matched | Added:
    by_person = record.person or edited
    if not old:
        return Added(target, by_person, edited, () if edited else record.units)
    return Matched(old, old, target, by_person, edited, certain, record.units, record.excerpt)


def _row_without_blocks(record: BlockRecord, old: Block, *, joined: bool) -> Joined | Omitted | Untranslated:
    """Return the row of a source block that has no block of its own in the translation."""
    if record.link == "missing":
        return Untranslated(old)
    if record.link == "unsure" and not record.seen:
        return Omitted(old, old, unsure=True)
    edited = bool(record.seen)  # it still had one when the state was written
    case = Joined if joined else Omitted
    return case(old, old, record.person or edited, edited, record.units)
