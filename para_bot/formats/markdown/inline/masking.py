"""From the marks of a run to its phrases: what is prose, and what hides behind a tag."""

import re
from collections import deque
from collections.abc import Iterable, Iterator

from msgspec import Struct

from para_bot.document.page import PathSpan
from para_bot.document.phrase import SLOT, Phrase, Tag, has_prose
from para_bot.formats.markdown.inline.marks import Context, InlineScan, Mark
from para_bot.formats.markdown.inline.markup import Span, starts_line
from para_bot.formats.markdown.inline.plain import is_plain
from para_bot.formats.markdown.inline.quotations import hide_quotations
from para_bot.formats.markdown.inline.scan import scan

_LETTERS = {"link": "a", "image": "a", "strong": "b", "em": "i"}
_BADGE = re.compile(r"badge|shields\.io|travis-ci|codecov\.io|circleci\.com", re.I)
_BULLET = re.compile(r"(?<=\n)[ \t]*+(?:[-+*]|\d{1,2}\.|#{1,6})[ \t]")
_MANY_MARKS = 40  # a wall of avatars: as one unit, each text in it would be checked against all the others
_LINE_END = re.compile(r"[ \t]*(?:\n|\Z)")
_LINE_BREAK = re.compile(r"(?<![ \t])[ \t]*+\n[ \t]*")


class Masked(Struct, frozen=True):
    """What a run of inline text holds."""

    phrases: tuple[tuple[Span, Phrase, bool], ...]  # each with its place, and whether it is in an attribute
    paths: tuple[PathSpan, ...]
    unclosed: str  # the closing tag of a code element that goes on past the run


def mask(text: str, context: Context, hidden: str | None = None) -> Phrase:
    """Return all of `text` as one phrase.

    A kept quotation, or a pair with no prose in it such as `[v2](/new)`, becomes one tag. If `hidden` is
    given, only those do whose key is in it.
    """
    if is_plain(text, context):
        return Phrase(text)
    scanned = scan(text, context, hidden)
    hide_quotations(scanned)
    return _phrase(scanned, scanned.marks, 0, len(text), hidden)


def find_phrases(text: str, context: Context) -> Masked:
    """Return the phrases of a run of inline text, which is cut wherever markup ends a sentence."""
    if is_plain(prose := text.strip(" "), context) and prose == prose.strip():
        start = text.index(prose)
        phrase = (start, start + len(prose)), Phrase(prose), False
        return Masked((phrase,) if has_prose(prose) else (), (), "")
    scanned = scan(text, context)
    _break_at_lone_tags(scanned)
    hide_quotations(scanned)
    return Masked(tuple(_between_breaks(scanned)), tuple(scanned.paths), scanned.unclosed)


def _between_breaks(scanned: InlineScan) -> Iterator[tuple[Span, Phrase, bool]]:
    """Yield the phrases in order, each with its place and whether it is an attribute's value."""
    text, at = scanned.text, 0
    marks: deque[Mark] = deque()
    for mark in _with_bullets(scanned):
        if mark.role != "break":
            marks.append(mark)
            continue
        while marks and marks[0].kind == "newline" and not text[at : marks[0].start].strip():
            at = marks.popleft().end
        end = mark.start
        while marks and marks[-1].kind == "newline" and not text[marks[-1].end : end].strip():
            end = marks.pop().start
        piece = text[at:end]
        start, end = at + len(piece) - len(piece.lstrip()), at + len(piece.rstrip())
        if start < end:
            phrase = _phrase(scanned, list(marks), start, end)
            if len(marks) > _MANY_MARKS and not phrase.has_prose:
                yield from ((span, value, True) for span, value in _values(scanned, marks))
            elif phrase.has_prose or any(tag.values for tag in phrase.tags.values()):
                yield (start, end), phrase, False
        for span, value in _values(scanned, [mark]):
            yield span, value, True
        at, marks = mark.end, deque()


def _break_at_lone_tags(scanned: InlineScan) -> None:
    """Make a break of each tag that has its line to itself: it shapes the page, and is in no sentence."""
    text = scanned.text
    row: list[Mark] = []
    depth = 0
    for mark in scanned.marks:
        depth += (mark.role == "open") - (mark.role == "close")
        may_hold_blocks = mark.role == "free" and text.startswith(("{{", "![["), mark.start)
        if depth or not (mark.role in ("ordered", "break") or may_hold_blocks):
            continue
        if row and not text[row[-1].end : mark.start].strip(" \t"):
            row.append(mark)
        else:
            row = [mark] if starts_line(text, mark.start) else []
        if row and _LINE_END.match(text, mark.end):
            for each in row:
                each.role = "break"


def _with_bullets(scanned: InlineScan) -> Iterator[Mark]:
    """Yield the marks, a break for each line that other parsers take for a block, and a last break."""
    at = depth = 0
    has_lines = "\n" in scanned.text
    for mark in (*scanned.marks, Mark(len(scanned.text), len(scanned.text), "break")):
        if has_lines and not depth:
            for found in _BULLET.finditer(scanned.text, at, mark.start):
                yield Mark(*found.span(), "break")
        yield mark
        at, depth = mark.end, depth + (mark.role == "open") - (mark.role == "close")


def _values(scanned: InlineScan, marks: Iterable[Mark]) -> Iterator[tuple[Span, Phrase]]:
    """Yield the prose inside some marks, such as titles, with its place."""
    for mark in marks:
        for start, end in mark.values:
            raw = scanned.text[start:end]
            if raw.strip() == raw and (value := mask(raw, scanned.context)).has_prose:
                yield (start, end), value


def _markdown(scanned: InlineScan, start: int, end: int, marks: list[Mark]) -> tuple[str, tuple[Phrase, ...]]:
    """Return a tag's Markdown, with slots and without its container's indentation, and the slots' values."""
    pieces, values = [], []
    for (value_start, value_end), value in _values(scanned, marks):
        pieces.append(scanned.text[start:value_start])
        values.append(value)
        start = value_end
    markdown = SLOT.join([*pieces, scanned.text[start:end]])
    return re.sub(r"\n[ \t]+", "\n", markdown) if "\n" in markdown else markdown, tuple(values)


def _phrase(scanned: InlineScan, marks: list[Mark], at: int, end: int, hidden: str | None = None) -> Phrase:
    """Return the text from `at` to `end`, with a tag in place of each of `marks`."""
    text = scanned.text
    out: list[str] = []
    tags: dict[str, Tag] = {}
    opened: list[tuple[str, int, int]] = []  # a pair's name, and its place in `out` and in `marks`
    for index, mark in enumerate(marks):
        out.append(_tight_lines(text[at : mark.start]))
        at = mark.end
        while mark.kind == "newline" and at < end and text[at] in " \t":
            at += 1
        if mark.role == "open":
            name = f"{_letter(text, mark)}{len(tags) + 1}"
            opened.append((name, len(out), index))
            tags[name] = Tag("")
            out.append(f"<{name}>")
            continue
        if mark.role == "close":
            name, out_index, mark_index = opened.pop()
            tag = _as_one(scanned, marks[mark_index : index + 1], "".join(out[out_index + 1 :]))
            if not tag or (hidden is not None and tag.key.rstrip("\1") not in hidden):
                tags[name] = _pair_tag(scanned, marks[mark_index], mark)
                out.append(f"</{name}>")
                continue
            while tags.popitem()[0] != name:
                pass
            del out[out_index:]
        else:
            markdown, values = _markdown(scanned, mark.start, mark.end, [mark])
            tag = Tag(markdown, "", mark.kind, values, ordered=mark.role != "free")
        name = f"x{len(tags) + 1}"
        tags[name] = tag
        out.append(f"<{name}/>")
    out.append(_tight_lines(text[at:end]))
    return Phrase("".join(out), tags)


def _tight_lines(prose: str) -> str:
    """Return the prose without spaces around its line breaks."""
    return _LINE_BREAK.sub("\n", prose) if " \n" in prose or "\n " in prose or "\t" in prose else prose


def _as_one(scanned: InlineScan, marks: list[Mark], inner: str) -> Tag | None:
    """Return one tag for a pair and all that it holds, if none of that is prose."""
    opening, closing = marks[0], marks[-1]
    badge = _is_badge(scanned.text, opening, closing)
    if closing.kind != "unknown" and not badge and has_prose(inner):
        return None
    markdown, values = _markdown(scanned, opening.start, closing.end, [] if badge else marks)
    return Tag(markdown, "", f"wrapped {closing.kind}", values)


def _letter(text: str, opening: Mark) -> str:
    return "a" if text.startswith("<a ", opening.start) else _LETTERS.get(opening.kind, "g")


def _pair_tag(scanned: InlineScan, opening: Mark, closing: Mark) -> Tag:
    before, first = _markdown(scanned, opening.start, opening.end, [opening])
    after, second = _markdown(scanned, closing.start, closing.end, [closing])
    return Tag(before, after, opening.kind, first + second, label=re.sub(r"\s+", " ", closing.label))


def _is_badge(text: str, opening: Mark, closing: Mark) -> bool:
    if opening.kind != "image":
        return False
    target, linked = text[closing.start : closing.end], text[opening.start - 1 : opening.start] == "["
    short = len(text[opening.end : closing.start].split()) <= 2
    return bool(_BADGE.search(target)) or (linked and short and ".svg" in target)
