"""Puts the rows in the order of the new translation."""

from collections.abc import Container, Sequence
from itertools import pairwise

from para_bot.document.format import Format, Layout
from para_bot.document.page import Page, Role
from para_bot.sync.align.citations import find_citations
from para_bot.sync.align.containers import first_unclosed
from para_bot.sync.align.model import Added, Omitted, Row, Untranslated, joined_of, sources_of

_Attached = dict[Row | None, list[Added]]  # additions by the row that they move with; None is the page's top


def in_translation_order(
    rows: Sequence[Row], unmoved: Container[int], source: Page, fmt: Format
) -> list[Row]:
    """Return `rows` in order, with a new row for each block of `source` that they lack.

    A row keeps its place in the translation if `unmoved` has the line of its old source. What is new or
    has moved follows its neighbour in the source. A person's addition goes with the block before it,
    unless it is a comment that cites the source of the next.
    """
    fixed = [row for row in rows if any(line in unmoved for line in _old_lines(row))]
    following = _following(rows, set(fixed), source)
    before, after = _attach_additions(rows, _leading_comments(rows, fmt))
    order = list(following.get(None, []))
    for row in fixed:
        run = [row, *following.get(row, [])]
        order += run
        for this, inserted in pairwise(run):
            # A note below a table or a list stays below it when that grows.
            additions = after.get(this, [])
            inside = _count_between(this, inserted, additions, fmt.layout)
            after[this], after[inserted] = additions[:inside], after.get(inserted, []) + additions[inside:]
    ordered: list[Row] = [*after.get(None, [])]
    for row in order:
        ordered += [*before.get(row, []), row, *after.get(row, [])]
    return ordered


def keys_on_top(rows: Sequence[Row], removed: Sequence[Row]) -> tuple[Row, ...]:
    """Return the rows with the front matter's keys first, between one opening and one closing line.

    The keys may be the source's or a person's, and so may those lines. If the source has dropped the lines
    and a person's keys still need them, they are taken back from `removed`.
    """
    roles = {row: _key_role(row) for row in rows}
    keys = [row for row in rows if roles[row] == ""]
    needed = any(not isinstance(row, Omitted) for row in keys)

    def fence(role: Role) -> list[Row]:
        found = [row for row in rows if roles[row] == role]
        if not needed:
            return found
        if found:
            return [Untranslated(row.new) if isinstance(row, Omitted) else row for row in found]
        return [Added(row.target) for row in removed if _key_role(row) == role]

    return (*fence("opens keys"), *keys, *fence("closes keys"), *(row for row in rows if roles[row] is None))


def _key_role(row: Row) -> Role | None:
    """Return the role of a row's block if that is keyed, else None."""
    block = row.new or row.target[0]
    return block.role if block.is_keyed else None


def _old_lines(row: Row) -> list[int]:
    return [row.old.line, *(paragraph.old.line for paragraph in joined_of(row))] if row.old else []


def _following(rows: Sequence[Row], fixed: set[Row], source: Page) -> dict[Row | None, list[Row]]:
    """Return the new and moved rows, by the fixed row that they follow in the source."""
    by_line = {block.line: row for row in rows for block in sources_of(row)}
    following: dict[Row | None, list[Row]] = {}
    anchor: Row | None = None
    done: set[Row] = set()  # a row of joined paragraphs is met once for each
    for block in source.blocks:
        row = by_line.get(block.line) or Untranslated(block)
        if row in fixed:
            anchor = row
        elif row not in done:
            done.add(row)
            following.setdefault(anchor, []).append(row)
    return following


def _leading_comments(rows: Sequence[Row], fmt: Format) -> set[int]:
    """Return the lines of the comments that cite the source of a translation below them."""
    added = [row.target[0] for row in rows if isinstance(row, Added)]
    citations = find_citations([row.old for row in rows if row.old], added, fmt)
    places = ((citations.get(row.old.line), row.target[0]) for row in rows if row.old and row.target)
    return {cited.comment.line for cited, text in places if cited and cited.comment.line < text.line}


def _attach_additions(rows: Sequence[Row], leading: Container[int]) -> tuple[_Attached, _Attached]:
    """Return people's additions that move with the row after them, and those that move with the one before.

    A translator's note follows the block above it. But a `<div dir="rtl">` stays before the block that it
    wraps, and so does a comment whose line is in `leading`.
    """
    before: _Attached = {}
    after: _Attached = {}
    previous: Row | None = None
    closers_to_come = sum(isinstance(row, Added) and row.target[0].role == "closes" for row in rows)
    for row in rows:
        if isinstance(row, Added):
            after.setdefault(previous, []).append(row)
            closers_to_come -= row.target[0].role == "closes"
        elif row.target:
            if additions := after.get(previous):
                blocks = [addition.target[0] for addition in additions]
                opener = first_unclosed(blocks) if closers_to_come else len(blocks)
                cut = min([opener, *(n for n, block in enumerate(blocks) if block.line in leading)])
                after[previous], before[row] = additions[:cut], additions[cut:]
            previous = row
    return before, after


def _count_between(first: Row, second: Row, additions: Sequence[Added], layout: Layout) -> int:
    """Return how many of `additions`, from the start, can stand between two rows."""
    if first.new and second.new:
        for count, addition in enumerate(additions):
            if not layout.fits_between(first.new, second.new, addition.target[0]):
                return count
    return len(additions)
