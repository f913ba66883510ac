"""Markdown that fits a size limit, and says what it left out."""

from collections.abc import Sequence
from dataclasses import dataclass

OPEN_ITEMS = 10
_FRAME = 400  # a fold's tags and the line about what was left out


def size(text: str) -> int:
    """The text's size in bytes, which is never less than the characters that a forge counts."""
    return len(text.encode())


def count(number: int, noun: str) -> str:
    """A number with its noun: "1 page", "1,200 pages"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(seconds: int) -> str:
    if seconds < 120:
        return f"{seconds} s"
    if seconds < 7200:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} h"


def row(*cells: object) -> str:
    return "| " + " | ".join(f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in cells) + " |"


def table_head(*names: str, text_columns: int = 1) -> str:
    rules = ("---" if number < text_columns else "--:" for number in range(len(names)))
    return f"{row(*names)}\n{row(*rules)}"


@dataclass(frozen=True)
class ReportSection:
    """A titled part of a report, whose items past the first few are folded away.

    The items are the rows of a table if it has a `head`, and else blocks.
    """

    title: str
    items: Sequence[str]
    share: float = 1.0  # of the room that is left when its turn comes
    head: str = ""
    lead: str = ""
    footnote: str = ""  # shown even if there is no item

    def render(self, room: int, rest: str) -> str:
        """The section as Markdown within its share of `room` bytes.

        `rest` says where to find what does not fit.
        """
        if not (self.items or self.footnote):
            return ""
        room = int(room * self.share) - size(self.title + 2 * self.head + self.lead + self.footnote) - _FRAME
        shown = []
        for item in self.items:
            if size(item) + 2 <= room:
                shown.append(item)
                room -= size(item) + 2
        parts = [f"### {self.title}", self.lead, self._join(shown[:OPEN_ITEMS])]
        if folded := shown[OPEN_ITEMS:]:
            parts += [f"<details><summary>{len(folded):,} more</summary>", self._join(folded), "</details>"]
        if missing := len(self.items) - len(shown):
            parts.append(f"*{missing:,} more did not fit. {rest}*")
        return join(*parts, self.footnote)

    def _join(self, items: Sequence[str]) -> str:
        return "\n".join([self.head, *items]) if self.head and items else join(*items)


def join(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))


def fit(sections: Sequence[ReportSection], room: int, rest: str) -> list[str]:
    """Each section as text. Earlier ones have the first claim on the room."""
    texts = []
    for section in sections:
        texts.append(section.render(room, rest))
        room -= size(texts[-1]) + 2
    return texts
