"""Link definitions and footnotes, which a person's text may use where its source does not."""

import re
from collections.abc import Iterator, Sequence

from para_bot.report.result import Note
from para_bot.sync.items import Item

_DEFINITION = re.compile(r"[ \t>]*(\[[^\[\]\n]+\]):")


def _label(markdown: str) -> str:
    found = _DEFINITION.match(markdown)
    return found[1].casefold() if found else ""


def still_needed(items: Sequence[Item]) -> list[Item]:
    """Definitions that have left the source, and that a person's own link or footnote mark still uses."""
    leaving = [
        (item, label) for item in items if item.old and not item.source if (label := _label(item.text))
    ]
    theirs = [
        (item.text.casefold(), item.old.body.casefold() if item.old else "")
        for item in items
        if leaving and item.person and (item.source or item.is_addition)
    ]
    defined = {_label(item.source.body) for item in items if leaving and item.source}
    return [
        item
        for item, label in leaving
        if label not in defined and any(label in text and label not in source for text, source in theirs)
    ]


def clashes(items: Sequence[Item]) -> Iterator[Note]:
    """A person's definition whose label the source has just taken."""
    new = {_label(item.source.body) for item in items if item.source and not item.target} - {""}
    for item in items if new else ():
        if item.is_addition and _label(item.text) in new:
            message = "The source now defines this label too, and a page shows only one. Rename the person's."
            yield Note("kept", message, 0, item.text)
