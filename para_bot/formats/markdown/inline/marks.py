"""What a scan finds in a run of inline text: its markup, with offsets, and the files that it names."""

from typing import Literal

from msgspec import Struct, field

from para_bot.document.page import PathSpan
from para_bot.formats.markdown.inline.markup import Span
from para_bot.formats.markdown.syntax import Syntax

MAX_NESTING = 30

# `free` may move; `ordered` keeps its place among its kind; `break` is no part of a sentence.
MarkRole = Literal["free", "ordered", "break", "open", "close"]


class TooDeepError(Exception):
    """Links, emphasis or tags are nested past `MAX_NESTING`."""


class Mark(Struct, eq=False):
    """One piece of markup. Only the scan and the masking that follows it change one."""

    start: int
    end: int
    role: MarkRole
    kind: str = ""  # code, char, url, link, image, strong, em, html, ...
    partner: "Mark | None" = None
    values: tuple[Span, ...] = ()  # prose inside it, such as a title
    label: str = ""  # of a reference whose text is its own label


class Context(Struct, frozen=True, cache_hash=True):
    """What the rest of the page tells about a run."""

    syntax: Syntax
    labels: frozenset[str] = frozenset()  # its link definitions
    includes: bool = False  # whether other files may bring more of them


def label_key(label: str) -> str:
    return " ".join(label.split()).casefold()


class InlineScan(Struct):
    """The marks of a run in order, with pairs properly nested."""

    text: str
    context: Context
    marks: list[Mark] = field(default_factory=list)
    paths: list[PathSpan] = field(default_factory=list)
    quotations: list[Span] = field(default_factory=list)  # those to keep that may hold marks
    unclosed: str = ""  # the closing tag of a code element that goes on past this run


def pair(opening: Mark, closing: Mark) -> None:
    opening.role, opening.partner = "open", closing
    closing.role, closing.partner = "close", opening


def untangle(marks: list[Mark]) -> None:
    """Part the pairs that overlap, as in `<b>a *b</b> c*`, and keep breaks out of those that remain."""
    opened: list[Mark] = []
    native = 0  # how many of them are Markdown's own, which a break cannot part
    for mark in marks:
        if mark.role == "open":
            opened.append(mark)
            native += _is_native(mark)
            if len(opened) > MAX_NESTING:
                raise TooDeepError
        elif mark.role == "close":
            while (inner := opened.pop()) is not mark.partner:
                native -= _is_native(inner)
                _unpair(inner)
            native -= _is_native(inner)
        elif mark.role == "break" and native:
            mark.role = "ordered"
        elif mark.role == "break":
            while opened:
                _unpair(opened.pop(), "break")


def _is_native(mark: Mark) -> bool:
    return mark.kind not in ("html", "template")


def _unpair(mark: Mark, role: MarkRole = "ordered") -> None:
    assert mark.partner
    for half in (mark.partner, mark):
        half.role, half.partner = role, None
