"""What a reviewer must be told about a page's alignment."""

from collections.abc import Iterator, Sequence

from para_bot.results import Note
from para_bot.sync.align.model import Added, Matched, Row, is_guess, translation_of

_KEPT = "A source block was removed. It is not certain that this text translated it, so it was kept."
_REMOVED = "The source of a person's text was removed."
_LABEL_TAKEN = "The source now defines this label too, and a page shows only one. Rename the person's."


def removals(removed: Sequence[Row]) -> Iterator[Note]:
    """Yield a note that quotes each text of a person's whose source is gone."""
    for row in removed:
        if row.by_person and is_guess(row):
            yield Note("kept", _KEPT, text=translation_of(row))
        elif row.by_person:
            source = row.old.body if row.old else ""
            yield Note("removed", _REMOVED, text=translation_of(row), source=source)


def label_clashes(rows: Sequence[Row]) -> Iterator[Note]:
    """Yield a note for each definition of a person's whose label the source has just taken."""
    labels = {row.new.label for row in rows if row.new and row.new.label}
    labels -= {row.target[0].label for row in rows if isinstance(row, Matched)}
    for row in rows:
        if isinstance(row, Added) and row.target[0].label in labels:
            yield Note("kept", _LABEL_TAKEN, text=translation_of(row))
