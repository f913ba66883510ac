"""A phrase as HTML. All of its text is escaped, and its links and images lead nowhere."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape, unescape
from itertools import groupby
from operator import itemgetter

from para_bot.document.phrase import Phrase, Tag, clip, tag_name
from para_bot.report.html.model import Side
from para_bot.report.word_diff import Span, changed_spans, word_spans
from para_bot.tags import TAG

_PAIRS = {"a": "u", "b": "b", "i": "i"}  # the element for each letter of a tag
_Elements = tuple[str, ...]  # those around a piece of text, the outermost first
_Piece = tuple[str, _Elements]


def side_html(side: Side, unsure: Sequence[str] = ()) -> tuple[str, str]:
    """A side's text with its `unsure` and its new words marked, and its text before with those that went."""
    if not side.text:
        return "", ""
    now = list(_pieces(side.text, ()))
    marks = {"mark": word_spans(_plain(now), unsure)}
    if not side.before:
        return _html(now, marks), ""
    before = list(_pieces(side.before, ()))
    gone, come = changed_spans(_plain(before), _plain(now))
    return _html(now, {"ins": come} | marks), _html(before, {"del": gone}) if gone else ""


def _plain(pieces: Sequence[_Piece]) -> str:
    return "".join(text for text, _ in pieces)


def _html(pieces: Sequence[_Piece], marks: Mapping[str, Sequence[Span]]) -> str:
    """The pieces as HTML, with each element of `marks` around its spans of their text."""
    marked = {name: {at for span in spans for at in range(*span)} for name, spans in marks.items() if spans}
    parts, start = [], 0
    for text, elements in pieces:
        html = escape(text, quote=False)
        if marked:
            names = [name for name in marked if name != "mark" or "code" not in elements]
            chars = [(tuple(x for x in names if at in marked[x]), c) for at, c in enumerate(text, start)]
            runs = groupby(chars, itemgetter(0))
            html = "".join(_wrapped(escape("".join(char for _, char in run)), around) for around, run in runs)
        parts.append(_wrapped(html, elements))
        start += len(text)
    return "".join(parts)


def _pieces(phrase: Phrase, around: _Elements) -> Iterator[_Piece]:
    text, at = phrase.plain, 0
    opened = [around]
    for found in TAG.finditer(text):
        yield text[at : found.start()], opened[-1]
        name, at = tag_name(found[0]), found.end()
        tag = phrase.tags[name]
        if name[0] == "x":
            yield _shown(tag, opened[-1])
        elif found[0][1] != "/":
            opened.append((*opened[-1], _PAIRS.get(name[0], "span")))
            continue
        else:
            opened.pop()
        for value in tag.values:  # such as a link's title
            yield " ", opened[-1]
            yield from _pieces(value, (*opened[-1], "q"))
    yield text[at:], opened[-1]


def _shown(tag: Tag, around: _Elements) -> _Piece:
    """What stands for markup that holds no prose. Of `[`run()`](api.md#run)`, that is the code."""
    if tag.kind == "char":
        return unescape(tag.open.removeprefix("\\") or "\\"), around
    if tag.kind == "newline":
        return " ", around
    if tag.kind in ("code", "name"):
        return tag.bare_code, (*around, "code")
    if tag.kind == "wrapped link" and (words := tag.open[1:].partition("]")[0].strip("`")):
        return clip(words), (*around, "u", "code")
    return clip(tag.open), (*around, "samp")


def _wrapped(html: str, elements: _Elements) -> str:
    starts, ends = "".join(f"<{x}>" for x in elements), "".join(f"</{x}>" for x in reversed(elements))
    return f"{starts}{html}{ends}" if html else ""
