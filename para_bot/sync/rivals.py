"""Merges two branches' versions of a translation, block by block. A person's text wins."""

from para_bot.markdown import Page
from para_bot.report.result import Note
from para_bot.sync.advance import Layout
from para_bot.sync.items import Item, fingerprint


def merge(ours: Layout, theirs: Layout, ancestor: Page) -> tuple[Layout, list[Note]]:
    """Both layouts are for the same source page."""
    before = {fingerprint(block) for block in ancestor.blocks}

    def marks(item: Item) -> list[str]:
        return [fingerprint(block) for block in item.target]

    def by_person(item: Item) -> bool:
        """Whether a person changed it since the branches parted."""
        return item.person and not (before.issuperset(marks(item)) and (item.target or not item.edited))

    def rank(item: Item) -> tuple[bool, bool, bool, bool]:
        current = bool(item.old and item.source and item.old.key == item.source.key)
        done = current and all(record.status == "done" for record in item.records)
        return by_person(item), item.person and current, done, not before.issuperset(marks(item))

    if _is_reordered(theirs) and not _is_reordered(ours):
        ours, theirs = theirs, ours
    others = {line: item for item in theirs.items for line in _lines(item)}
    their_additions = {mark for item in theirs.items if item.is_addition for mark in marks(item)}
    extra = _new_additions(theirs, before | {mark for item in ours.items for mark in marks(item)})
    their_marks = their_additions | {mark for item in theirs.items for mark in marks(item)}
    notes: list[Note] = []
    items: list[Item] = list(extra.get(0, []))
    covered: set[int] = set()
    for item in ours.items:
        if item.is_addition:
            deleted = before.issuperset(marks(item)) and their_marks.isdisjoint(marks(item))
            items += [] if deleted else [item]
            continue
        lines = _lines(item)
        other = others[lines[0]]
        winner, loser = (other, item) if rank(other) > rank(item) else (item, other)
        if not set(lines) <= set(_lines(winner)) or covered.intersection(_lines(winner)):
            winner, loser = item, other
        if covered.isdisjoint(lines):
            items.append(winner)
            covered.update(_lines(winner))
        for lost in {loser, item, *(others[line] for line in lines)} - set(items[-1:]):
            if by_person(lost) and lost.target and marks(lost) != marks(items[-1]):
                notes.append(
                    Note(
                        "replaced", "People changed this on both branches; the other text was:", 0, lost.text
                    )
                )
        items += [addition for line in lines for addition in extra.get(line, [])]
    removed = ours.removed + [item for item in theirs.removed if by_person(item)]
    return Layout(items, removed), notes


def _lines(item: Item) -> list[int]:
    return [each.source.line for each in (item, *item.joined) if each.source]


def _is_reordered(layout: Layout) -> bool:
    lines = [line for item in layout.items for line in _lines(item)]
    return lines != sorted(lines)


def _new_additions(layout: Layout, known: set[str]) -> dict[int, list[Item]]:
    """By the line of the source block that they follow."""
    found: dict[int, list[Item]] = {}
    line = 0
    for item in layout.items:
        if not item.is_addition:
            line = _lines(item)[-1]
        elif not known.issuperset(map(fingerprint, item.target)):
            found.setdefault(line, []).append(item)
    return found
