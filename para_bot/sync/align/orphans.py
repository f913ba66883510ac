"""Orphans, the translations whose source is gone: what stays of them, and what a reviewer is told."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from para_bot.results import Note
from para_bot.similarity import ALIKE, likeness
from para_bot.state.model import UnitRecord
from para_bot.sync.align.model import Added, Matched, Row, is_guess, sources_of, translation_of
from para_bot.tags import strip_tags

Orphans = dict[Matched, Added | None]  # each such translation, and what stays of it
_KEPT = "A source block was removed. It is not certain that this text translated it, so it was kept."
_REMOVED = "The source of a person's text was removed."


def find_orphans(rows: Sequence[Row], *, keep_removed: bool) -> Orphans:
    """Return each translation whose source is gone, with the addition that stays in its place, if any.

    With `keep_removed`, a person's words stay, and the markup that holds them.
    """
    gone = (row for row in rows if isinstance(row, Matched) and not sources_of(row))
    orphans = {row: _as_addition(row, keep_removed=keep_removed) for row in gone}
    for row in _markup_around(rows, orphans) if keep_removed else ():
        orphans[row] = orphans[row] or Added(row.target)
    # A label that stays in a list keeps the `id` and the `url` of its item.
    items = {item for row, stays in orphans.items() if stays for item in row.old.items}
    for row in orphans:
        if row.old.items and row.old.items[-1] in items and not row.old.units:
            orphans[row] = orphans[row] or Added(row.target)
    return orphans


def with_stranded_additions(rows: Sequence[Row]) -> list[Row]:
    """Return the rows with a person's addition stale if the source has lost all of the section around it.

    A translator's note under "Windows" must be looked at once the source drops that heading and its text.
    """
    sections: list[list[Row]] = [[]]
    for row in rows:
        if row.old and row.old.kind == "heading":
            sections.append([])
        sections[-1].append(row)
    result = sections[0]
    for section in sections[1:]:
        is_gone = not any(sources_of(row) or (row.old and row.edited) for row in section)
        result += [
            replace(row, records=(UnitRecord("", status="stale"),), lost=section[0].old)
            if is_gone and isinstance(row, Added) and row.target[0].units and not row.records
            else row
            for row in section
        ]
    return result


def was_only_corrected(row: Matched) -> bool:
    """Return whether an edited text still translates its old source, as after a mended typing error.

    It does not if the person wrote a new text there, which may translate a new source.
    """
    recorded = row.excerpt or " ".join(strip_tags(record.text) for record in row.records) or row.old.wording
    now = " ".join(block.wording for block in row.target)
    is_same = row.regrouped or row.old.is_keyed or not row.records or likeness(recorded, now) >= ALIKE
    return row.certain and is_same


def _as_addition(row: Matched, *, keep_removed: bool) -> Added | None:
    """Return what stays of a translation whose source is gone; None if it goes too.

    A guess stays as it is. A text that a person has just edited stays as stale, and with `keep_removed` so
    does any of theirs.
    """
    if not row.certain:  # perhaps it never was that block's translation
        return Added(row.target, row.by_person, row.edited)
    is_text = bool(row.target[0].units) or row.old.kind == "code"
    may_be_update = row.edited and not row.old.is_container_edge
    has_own_words = is_text and row.target[0].wording != row.old.wording
    if not (has_own_words and (may_be_update or (keep_removed and row.by_person))):
        return None
    return Added(row.target, edited=row.edited, records=(UnitRecord("", status="stale"),), lost=row.old)


def _markup_around(rows: Sequence[Row], orphans: Orphans) -> set[Matched]:
    """Return the markup whose source is gone, but which holds a person's text that stays.

    If a row of a removed table stays, so do its header and its divider. If a paragraph of a removed `::: tip`
    stays, so do both `:::` lines.
    """
    needed: set[Matched] = set()
    for _, group in groupby(rows, orphans.__contains__):
        run = [row for row in group if isinstance(row, Matched) and row in orphans]
        if any(map(orphans.get, run)):
            markup = (row for row in run if row.old.kind not in ("paragraph", "heading", "code", "front"))
            needed.update(markup)
    opened: list[Row] = []
    for row in rows:
        role = row.target[0].role if row.target else ""
        if role == "opens":
            opened.append(row)
        elif role == "closes" and opened:
            edges = {each for each in (opened.pop(), row) if isinstance(each, Matched) and each in orphans}
            needed |= edges if edges & needed else set()
    return needed


def removals(removed: Sequence[Row]) -> Iterator[Note]:
    """Yield a note that quotes each text of a person's whose source is gone."""
    for row in removed:
        if row.by_person and is_guess(row):
            yield Note("kept", _KEPT, text=translation_of(row))
        elif row.by_person:
            source = row.old.body if row.old else ""
            yield Note("removed", _REMOVED, text=translation_of(row), source=source)
