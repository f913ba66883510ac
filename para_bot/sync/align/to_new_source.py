"""Carries the rows from the source that was translated to the source as it is now."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence

from msgspec.structs import replace

from para_bot.document.format import Format, Layout
from para_bot.document.page import Block, Page
from para_bot.sequences import longest_in_order, match
from para_bot.similarity import ALIKE, RELATED, likeness
from para_bot.sync.align.containers import snap_container_edges
from para_bot.sync.align.definitions import with_needed_definitions
from para_bot.sync.align.model import (
    Added,
    Arrangement,
    Matched,
    OldRow,
    Omitted,
    Row,
    Untranslated,
    is_behind,
    sources_of,
    with_joined,
)
from para_bot.sync.align.order import in_translation_order, keys_on_top
from para_bot.sync.align.orphans import find_orphans, was_only_corrected, with_stranded_additions
from para_bot.sync.align.updates import with_peoples_updates

_PROSE = ("paragraph", "heading")  # one may become the other
_SENTENCE_END = re.compile("[.!?。！？]")
_SAME_PLACE_BONUS = 0.35  # more than `RELATED`, so that such blocks pair with no word in common
_MARKUP_PENALTY = 0.1  # markup is alike in many blocks, so it tells less than prose
_TOO_SMALL = "A person changed this along with its source, so it stays, but their edit is too small."


def advance(
    old_rows: Sequence[OldRow], source: Page, fmt: Format, length_ratio: float, *, keep_removed: bool
) -> Arrangement:
    """Return a row for every block of `source` and for every addition, and the translations that go.

    With `keep_removed`, a person's text whose source is gone stays, and waits for a person.
    """
    placed = [row for row in old_rows if not isinstance(row, Untranslated)]  # those are as good as new
    old = sorted((row.old for row in placed if row.old), key=lambda block: block.line)
    kept_in_place = {row.old.line for row in placed if keep_removed and row.old and row.by_person}
    pairs = _pair_sources(old, source.blocks, kept_in_place)
    successors = {old[i].line: source.blocks[j] for i, j in pairs.items()}
    unmoved = {old[i].line for i, _ in longest_in_order(pairs)}
    carried = with_needed_definitions(list(_carried(with_joined(placed), successors)))
    carried = [
        _with_regrouping(x, source) if x.edited or (keep_removed and x.by_person) else x for x in carried
    ]
    carried = with_stranded_additions(carried)
    orphans = find_orphans(carried, keep_removed=keep_removed)
    rows = list(filter(None, (orphans.get(x, x) if isinstance(x, Matched) else x for x in carried)))
    rows = with_peoples_updates(in_translation_order(rows, unmoved, source, fmt), fmt, length_ratio)
    corrected = {row: each for row, each in orphans.items() if each and was_only_corrected(row)}
    behind = {row.target[0].line for row in corrected if row.records and not row.regrouped}
    rows = _with_mismatches(rows, behind)
    unwanted = [] if keep_removed else list(corrected.values())
    dropped = {*unwanted, *_misplaced_additions([row for row in rows if row not in unwanted], fmt.layout)}
    staying = [row for row in rows if row not in dropped]
    lines = {block.line for row in staying for block in row.target}
    gone: list[Matched | Added] = [
        row for row, each in orphans.items() if not each or (not row.certain and each in staying)
    ]
    origins = {each: row for row, each in orphans.items() if each}
    for row in rows:
        if isinstance(row, Added) and row.target[0].line not in lines:
            gone.append(replace(origins[row], certain=True) if row in origins else row)
    return Arrangement(keys_on_top(staying, gone), tuple(gone))


def _with_regrouping(row: Row, source: Page) -> Row:
    """Return the row, marked as `regrouped` if its source's sentences are all still there, but not in it.

    That is so when the paragraph "Stop. Wait." becomes the two paragraphs "Stop." and "Wait."
    """
    if not (isinstance(row, Matched) and row.old.is_paragraph and is_behind(row)):
        return row
    sentences = _SENTENCE_END.split("".join(row.old.wording.split()))

    def has_all(blocks: Sequence[Block]) -> bool:
        text = "".join("".join(block.wording for block in blocks).split())
        return all(sentence in text for sentence in sentences)

    return replace(row, regrouped=has_all(source.blocks) and not has_all(sources_of(row)))


def _with_mismatches(rows: list[Row], lines: Container[int]) -> list[Row]:
    """Return the rows, with a mismatch where a text on `lines` was paired with a new source.

    The source replaced a paragraph while a person mended a comma in the old one's translation. That text now
    stands in the new paragraph's place, and does not translate it.
    """
    return [
        replace(row, mismatch=_TOO_SMALL) if isinstance(row, Matched) and row.target[0].line in lines else row
        for row in rows
    ]


def _pair_sources(old: Sequence[Block], new: Sequence[Block], by_place: Container[int]) -> dict[int, int]:
    """Return the index in `new` of each old block that is still there, however edited or moved.

    A paragraph that was rewritten from nothing counts as gone, unless its line is in `by_place`: then the one
    in its place continues it.
    """

    def near(i: int, j: int) -> float:
        takes_place = old[i].line in by_place and (old[i].kind, old[i].items) == (new[j].kind, new[j].items)
        is_same = _same_by_place(old[i], new[j]) or takes_place
        return _likeness(old[i], new[j]) - RELATED + _SAME_PLACE_BONUS * is_same

    def far(i: int, j: int) -> float:
        return _likeness(old[i], new[j]) - ALIKE

    keys = list(map(_identity, new))
    return snap_container_edges(match(list(map(_identity, old)), keys, near, far), keys, new)


def _identity(block: Block) -> str:
    """Return what tells a block from the others: its key, and for a tag such as `<Tab id="a">` its markup."""
    return block.key + "".join("".join(block.frame).split()) if block.is_container_edge else block.key


def _same_by_place(a: Block, b: Block) -> bool:
    """Return whether `b` is `a` rewritten just because it has its place, as a heading or code sample is."""
    return a.kind == b.kind and a.name == b.name and a.kind not in ("paragraph", "row")


def _likeness(a: Block, b: Block) -> float:
    if a.is_keyed or b.is_keyed:
        return float((a.kind, a.name) == (b.kind, b.name))
    if a.kind != b.kind and not (a.kind in _PROSE and b.kind in _PROSE):
        return 0.0
    of_prose, of_all = likeness(a.wording, b.wording), likeness(a.body, b.body)
    if a.is_container_edge:  # several may have the same title, and differ in their other attributes
        return (of_prose + of_all) / 2
    return max(of_prose, of_all - _MARKUP_PENALTY)


def _carried(rows: Sequence[Row], successors: Mapping[int, Block]) -> Iterator[Row]:
    """Yield the rows with their new source. `successors` has that for the line of each old block."""

    def as_paragraph(old: Block) -> Block | None:
        """Return a block's successor, unless it is no longer a paragraph and so cannot be part of one."""
        new = successors.get(old.line)
        return new if new and new.is_paragraph else None

    for row in rows:
        match row:
            case Matched() if row.joined:
                joined = tuple(replace(part, new=as_paragraph(part.old)) for part in row.joined)
                yield replace(row, new=as_paragraph(row.old), joined=joined)
            case Matched():
                yield replace(row, new=successors.get(row.old.line))
            case Omitted() if row.old.line in successors:
                yield replace(row, new=successors[row.old.line])
            case Added():
                yield row


def _misplaced_additions(rows: Sequence[Row], layout: Layout) -> list[Added]:
    """Return the additions that have lost their place, such as a person's rows of a table that is gone."""
    shown = [row for row in rows if not isinstance(row, Omitted)]
    misplaced = layout.misplaced([row.new or row.target[0] for row in shown])
    return [row for n, row in enumerate(shown) if n in misplaced and isinstance(row, Added)]
