"""Link definitions and footnotes, which must be on the page for as long as a text uses their label."""

from collections.abc import Iterator, Sequence

from para_bot.results import Note
from para_bot.sync.align.model import Added, Matched, Omitted, Row, Untranslated, is_behind, translation_of

_LABEL_TAKEN = "The source now defines this label too, and a page shows only one. Rename the person's."


def with_needed_definitions(rows: Sequence[Row]) -> list[Row]:
    """Return the rows with an addition for each definition that the source drops and a person uses.

    If the source loses `[faq]: /faq` and a translator's own sentence links to `[faq]`, that line stays.
    """
    needed = _needed_definitions(rows)
    result = []
    for row in rows:
        if row.new or row not in needed:
            result.append(row)
        if row in needed:
            result.append(Added(row.target))
    return result


def with_definitions_for_new_text(rows: Sequence[Row]) -> list[Row]:
    """Return the rows with each link definition that the translation lacks, if text to translate uses it."""
    new_text = (row.new for row in rows if isinstance(row, Untranslated) or is_behind(row))
    used = "".join(block.body for block in new_text if block and block.units).casefold()
    present = {block.label for row in rows for block in row.target}
    result: list[Row] = []
    for row in rows:
        new = row.new
        is_lacking = (isinstance(row, Omitted) or _has_own_label(row)) and new and new.label not in present
        if new and is_lacking and new.label and not new.units and new.label in used:
            result += [Added(row.target), Untranslated(new)] if row.target else [Untranslated(new)]
        else:
            result.append(row)
    return result


def _has_own_label(row: Row) -> bool:
    """Return whether people translated a definition's label, as `[help]: /help` to `[aide]: /help`."""
    if not (isinstance(row, Matched) and row.new and row.new.label == row.old.label):
        return False
    return row.target[0].label not in ("", row.old.label)


def _needed_definitions(rows: Sequence[Row]) -> set[Row]:
    """Return the rows whose label the source no longer defines, and a person's own text uses."""
    defined = {row.new.label for row in rows if row.new}
    defined |= {row.target[0].label for row in rows if _has_own_label(row)}
    leaving: dict[str, Row] = {}
    for row in rows:
        if isinstance(row, Matched) and (label := row.target[0].label) and label not in defined:
            leaving[label] = row
    if not leaving:
        return set()
    # Each text of a person's, with its source: a label that the source used too is not the person's own.
    users = [
        (translation_of(row), row.old.body if row.old else "")
        for row in rows
        if row.by_person and (row.new or isinstance(row, Added))
    ]
    needed = set()
    while users:
        text, source = (each.casefold() for each in users.pop())
        for label in [label for label in leaving if label in text and label not in source]:
            definition = leaving.pop(label)
            needed.add(definition)
            users.append((translation_of(definition), ""))  # a footnote may use further labels
    return needed


def label_clashes(rows: Sequence[Row]) -> Iterator[Note]:
    """Yield a note for each definition of a person's whose label the source has just taken."""
    labels = {row.new.label for row in rows if row.new and row.new.label}
    labels -= {row.target[0].label for row in rows if isinstance(row, Matched)}
    for row in rows:
        if isinstance(row, Added) and row.target[0].label in labels:
            yield Note("kept", _LABEL_TAKEN, text=translation_of(row))
