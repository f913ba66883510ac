"""A page's notice to its readers, which stands between two marks and is no part of the page's text.

It is cut out when a file is decoded, and put in when the file is written. So nothing that aligns, merges or
checks a page ever sees it.
"""

import re

from para_bot.document.digest import digest
from para_bot.document.encoding import Notice
from para_bot.formats.keyed.front import find_front
from para_bot.formats.markdown.dialect import NoticeStyle

Neighbours = tuple[str, str]

_MARK = r"""^(?:<!--|\[//\]: \S++) *+["'(]?para:{}["')]? *+(?:-->)? *+\n"""
_START = re.compile(_MARK.format(r"notice (?P<digest>[0-9a-f]{12})"), re.M)
_END = re.compile(_MARK.format("end-notice"), re.M)
_FENCE = re.compile(r"^[ \t]*+(?:(?:[-*+]|\d+[.)]) ++)?(?P<fence>```++|~~~++)(?P<info>[^`\n]*+)$", re.M)
_GAP = re.compile(r"(?<!\n)\n(?=\n++\S|\n*+\Z)")
_PARAGRAPH = re.compile(r"\n*+(?>.++\n)++")
_TITLE = re.compile(
    r"""(?>\n|<!--(?s:.)*?-->|\{/\*(?s:.)*?\*/\}|\[//\]:.*|% .*|\([\w:.-]+\)=|import\s[^"'\n]*+["'].*"""
    r"""|import\s[^"'{\n]*+\{[^{}]*+\} from .*)*+"""
    r"(?:#[ \t].*\n|\S.*\n===+ *\n|(?:#(?!#).*|<h1\b(?:.+\n)*?.*</h1> *)\n(?=\n|\Z))(?:\{:.*\n)*"
)
_SWITCHER = re.compile(r"\n*+[*\[\w].*<!-- para:languages -->\n(?=\n|\Z)")
_LEAD = re.compile(
    r"\n*+(?!import\s|export\s)(?:#{2,6} .*\n|(?>(?!.*\{[{%])[\w*\[](?![.) ]|//).*\n)++)(?=\n(?![\s:])|\Z)"
)


def wording_digest(text: str) -> str:
    """Return a hash of a notice that a formatter's wrapping, quotes and escapes do not change."""
    return digest(re.sub(r"""[\s>\\"']""", "", text))


def is_edited(notice: Notice) -> bool:
    return wording_digest(notice.text) != notice.digest


def cut_notice(page: str) -> tuple[str, Notice | None]:
    """Return a page without its notice, and the notice. A second one goes too, unless a person edited it."""
    text, notice = _cut_first(page)
    rest, second = _cut_first(text)
    return rest if second and not is_edited(second) else text, notice


def _cut_first(page: str) -> tuple[str, Notice | None]:
    """Return a page without its first notice, and that. Marks inside a code sample are only an example."""
    starts = _START.finditer(page) if "para:notice" in page else ()
    if not (start := next((each for each in starts if not ends_in_code(page[: each.start()])), None)):
        return page, None
    text, stop = _wording(page, start)
    if "\n<<<<<<< " in f"\n{text}":  # git's conflict markers must be seen
        return page, None
    before, after = page[: start.start()], page[stop:]
    if before.endswith("\n\n"):
        before = before[:-1]
    else:
        after = after.removeprefix("\n")
    lines = page.count("\n") - before.count("\n") - after.count("\n")
    return before + after, Notice(text.strip("\n"), start["digest"], before.count("\n"), lines)


def _wording(page: str, start: re.Match[str]) -> tuple[str, int]:
    """Return the text of the notice that a mark starts, and where the notice ends.

    If the second mark was deleted or moved down, the page's own paragraphs must not be taken for it.
    """
    end = _END.search(page, start.end())
    inside = page[start.end() : end.start() if end else None]
    first = found[0] if (found := _PARAGRAPH.match(inside)) else ""
    is_own = wording_digest(first) == start["digest"]
    is_whole = is_own or first.lstrip().startswith((">", "?>"))
    if end and not (is_whole and inside.removeprefix(first).strip()):
        return inside, end.end()
    text = first if is_own or end else ""
    return text, start.end() + len(text)


def moved_to(page: str, notice: Notice, style: NoticeStyle) -> Neighbours | None:
    """Return the lines between which a person put the notice that was cut from a page, if they moved it."""
    at = sum(len(line) + 1 for line in page.split("\n")[: notice.line])
    return None if at == place_below_title(page, style) else _neighbours(page, at)


def _neighbours(page: str, at: int) -> Neighbours:
    """Return the lines with text that stand before and after an offset."""
    return page[:at].rstrip("\n").rpartition("\n")[2], page[at:].lstrip("\n").partition("\n")[0]


def _place_between(page: str, lines: Neighbours) -> int | None:
    """Return the gap between two lines, or else beside one of them; None if both are gone."""
    front = find_front(page)
    top = front.end if front else 0
    gaps = [top, *(gap.end() for gap in _GAP.finditer(page, top))]
    fits = {at: sum(map(str.__eq__, _neighbours(page, at), lines)) for at in gaps}
    places = (at for at, fit in fits.items() if fit and not ends_in_code(page[:at]))
    return max(places, key=fits.__getitem__, default=None)


def with_notice(page: str, notice: Notice, style: NoticeStyle, between: Neighbours | None = None) -> str:
    """Return a page with the notice `between` two lines, or else below its title, or else at its top."""
    first, last = style.mark.format(f"para:notice {notice.digest}"), style.mark.format("para:end-notice")
    marked = f"{first}\n\n{notice.text}\n\n{last}\n"
    if not between or (at := _place_between(page, between)) is None:
        at = place_below_title(page, style)
    before, after = page[:at], page[at:]
    return f"{before}\n{marked}{after}" if before and after[:1] in "\n" else f"{before}{marked}\n{after}"


def place_below_title(page: str, style: NoticeStyle) -> int:
    """Return the offset for a notice. Generators take a page's title only from a heading that comes first."""
    front = find_front(page)
    at = front.end if front else 0
    if (title := _TITLE.match(page, at)) and not ends_in_code(page[: title.end()]):
        at = title.end()
    at = switcher.end() if (switcher := _SWITCHER.match(page, at)) else at
    if not style.follows_lead or (front and re.search(r"(?m)^\W*description\W", front.text)):
        return at
    if lead := _LEAD.match(page, at):
        return lead.end()
    return at if ends_in_code(page) else len(page.rstrip("\n")) + 1


def ends_in_code(text: str) -> bool:
    fence, front = "", find_front(text)
    for line in _FENCE.finditer(text, front.end if front else 0):
        if not fence:
            fence = line["fence"]
        elif line["fence"].startswith(fence) and not line["info"].strip():
            fence = ""
    return bool(fence)
