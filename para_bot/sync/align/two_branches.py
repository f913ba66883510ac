"""Merges two branches' versions of a translation, block by block. A person's text wins."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from para_bot.document.format import Format
from para_bot.document.page import Page
from para_bot.results import Note
from para_bot.sync.align.model import Added, Arrangement, Row, is_unsure, sources_of, translation_of
from para_bot.sync.align.order import keys_on_top

_BOTH = "People changed this on both branches; the other text was:"


class _SinceAncestor:
    """Tells what has happened to a row since the common ancestor of the two branches."""

    def __init__(self, ancestor: Page, fmt: Format) -> None:
        self._fingerprint = fmt.fingerprint
        self.in_ancestor = Counter(map(fmt.fingerprint, ancestor.blocks))

    def fingerprints(self, rows: Iterable[Row]) -> list[str]:
        """Return the fingerprint of each translated block of some rows."""
        return [self._fingerprint(block) for row in rows for block in row.target]

    def changed(self, row: Row) -> bool:
        return any(fingerprint not in self.in_ancestor for fingerprint in self.fingerprints([row]))

    def changed_by_person(self, row: Row) -> bool:
        deleted = row.edited and not row.target and not is_unsure(row)
        return row.by_person and (deleted or self.changed(row))

    def rank(self, rows: Sequence[Row]) -> tuple[int, ...]:
        """Return a sort key for one side's rows of a source block. The higher wins.

        A person's new edit counts most, then being up to date, then any change, then a person's older text,
        and last that a person accepted or reviewed the text.
        """
        return (
            any(map(self.changed_by_person, rows)),
            all(map(_is_up_to_date, rows)),
            any(map(self.changed, rows)),
            any(row.by_person for row in rows),
            sum(record.accepted + record.reviewed for row in rows for record in row.records),
        )


def merge_branches(
    ours: Arrangement, theirs: Arrangement, ancestor: Page, fmt: Format
) -> tuple[Arrangement, list[Note]]:
    """Return one arrangement made of two for the same source, and notes that quote people's text that lost.

    Each source block takes the row of the side that ranks higher, and ours if they rank alike. Both
    sides' additions stay, unless the other side deleted them. The order is ours, unless only they changed it.
    """
    if _is_reordered(theirs.rows) and not _is_reordered(ours.rows):
        ours, theirs = theirs, ours
    changes = _SinceAncestor(ancestor, fmt)
    groups = _groups([*ours.rows, *theirs.rows])
    our_groups, their_groups = _rows_by_group(ours.rows, groups), _rows_by_group(theirs.rows, groups)
    their_additions, lost = _new_additions(ours.rows, theirs.rows, changes)
    in_theirs = set(changes.fingerprints(theirs.rows))
    rows = their_additions.get(0, [])
    for row in ours.rows:
        if isinstance(row, Added):
            if changes.changed(row) or not in_theirs.isdisjoint(changes.fingerprints([row])):
                rows.append(row)
        elif (group := groups[_lines(row)[0]]) in our_groups:  # not yet merged
            sides = our_groups.pop(group), their_groups[group]
            winner, loser = sorted(sides, key=changes.rank, reverse=True)
            rows += winner
            for their_row in their_groups[group]:
                for line in _lines(their_row):
                    rows += their_additions.get(line, [])
            lost += _unique_work(loser, winner, changes)
    their_removed = set(_unique_work(theirs.removed, ours.removed, changes))
    removed = (*ours.removed, *(row for row in theirs.removed if row in their_removed))
    merged = Arrangement(keys_on_top(rows, ours.removed + theirs.removed), removed)
    return merged, [Note("replaced", _BOTH, text=translation_of(row)) for row in lost]


def _unique_work(rows: Sequence[Row], others: Sequence[Row], changes: _SinceAncestor) -> list[Row]:
    """Return the rows that a person changed, and whose text `others` do not have too."""
    changed = [row for row in rows if changes.changed_by_person(row)]
    elsewhere = set(changes.fingerprints(others) if changed else ())
    return [row for row in changed if not elsewhere.issuperset(changes.fingerprints([row]))]


def _lines(row: Row) -> list[int]:
    """Return the lines where a row's source blocks start, by which both sides name those blocks."""
    return [block.line for block in sources_of(row)]


def _is_up_to_date(row: Row) -> bool:
    same_source = row.old and row.new and row.old.key == row.new.key
    return bool(same_source) and not is_unsure(row) and all(record.status == "done" for record in row.records)


def _is_reordered(rows: Sequence[Row]) -> bool:
    lines = [line for row in rows for line in _lines(row)]
    return lines != sorted(lines)


def _groups(rows: Sequence[Row]) -> dict[int, int]:
    """Return, for the line of each source block, the first line of the group that it belongs to.

    A block is a group of its own, except that paragraphs which either side joined form one: they must be
    taken from one side together.
    """
    groups = {line: line for row in rows for line in _lines(row)}
    for row in rows:
        linked = {groups[line] for line in _lines(row)}
        if len(linked) > 1:
            groups = {line: min(linked) if group in linked else group for line, group in groups.items()}
    return groups


def _rows_by_group(rows: Sequence[Row], groups: dict[int, int]) -> dict[int, list[Row]]:
    found: dict[int, list[Row]] = {}
    for row in rows:
        if not isinstance(row, Added):
            found.setdefault(groups[_lines(row)[0]], []).append(row)
    return found


def _additions(rows: Sequence[Row]) -> Iterator[tuple[int, Added]]:
    """Yield each addition with the line of the source block that it follows; 0 at the top."""
    line = 0
    for row in rows:
        if isinstance(row, Added):
            yield line, row
        else:
            line = _lines(row)[-1]


def _new_additions(
    ours: Sequence[Row], theirs: Sequence[Row], changes: _SinceAncestor
) -> tuple[dict[int, list[Row]], list[Row]]:
    """Return what only they added, by the source line before it, and their keys that clash with ours.

    A key clashes if, say, each branch gave the front matter another `author`.
    """
    surplus = Counter(changes.fingerprints(theirs)) - changes.in_ancestor
    our_additions = {(line, *changes.fingerprints([row])) for line, row in _additions(ours)}
    our_keys = {}
    for row in ours:
        for block, fingerprint in zip(row.target, changes.fingerprints([row]), strict=True):
            if block.is_keyed:
                our_keys[block.name] = fingerprint
    found: dict[int, list[Row]] = {}
    clashes: list[Row] = []
    for line, row in _additions(theirs):
        fingerprints = changes.fingerprints([row])
        first, our_key = fingerprints[0], our_keys.get(row.target[0].name)
        if not surplus[first] or (line, *fingerprints) in our_additions or our_key == first:
            continue
        surplus[first] -= 1
        if our_key and our_key not in changes.in_ancestor:
            clashes.append(row)
        else:
            found.setdefault(line, []).append(row)
    return found, clashes
