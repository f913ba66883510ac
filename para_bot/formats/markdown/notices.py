"""A page's notice to its readers, which stands between two marks and is no part of the page's text.

It is cut out when a file is decoded, and put in when the file is written. So nothing that aligns, merges or
checks a page ever sees it.
"""

import re

from para_bot.document.digest import digest
from para_bot.document.encoding import Notice
from para_bot.formats.keyed.front import find_front
from para_bot.formats.markdown.dialect import NoticeStyle

_MARK = r"""^(?:<!--|\[//\]: \S++) *+["'(]?para:{}["')]? *+(?:-->)? *+\n"""
_START = re.compile(_MARK.format(r"notice (?P<digest>[0-9a-f]{12})"), re.M)
_END = re.compile(_MARK.format("end-notice"), re.M)
_FENCE = re.compile(r"^[ \t]*+(?:(?:[-*+]|\d+[.)]) ++)?(?P<fence>```++|~~~++)(?P<info>[^`\n]*+)$", re.M)
_PARAGRAPH = re.compile(r"\n*+(?>.++\n)++")
_TITLE = re.compile(
    r"""(?>\n|<!--(?s:.)*?-->|\{/\*(?s:.)*?\*/\}|\[//\]:.*|% .*|\([\w:.-]+\)=|import\s[^"'\n]*+["'].*"""
    r"""|import\s[^"'{\n]*+\{[^{}]*+\} from .*)*+"""
    r"(?:#(?!#).*\n|\S.*\n===+ *\n|<h1\b(?s:.)*?</h1> *\n(?=\n|\Z))(?:\{:.*\n)*"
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
    """Return a page without its notice, and the notice. Marks inside a code sample are only an example."""
    starts = _START.finditer(page) if "para:notice" in page else ()
    if not (start := next((each for each in starts if not ends_in_code(page[: each.start()])), None)):
        return page, None
    if end := _END.search(page, start.end()):
        text, stop = page[start.end() : end.start()], end.end()
    else:  # someone deleted the second mark, so only words that are still Para bot's are taken
        found = _PARAGRAPH.match(page, start.end())
        text = found[0] if found and wording_digest(found[0]) == start["digest"] else ""
        stop = start.end() + len(text)
    if "\n<<<<<<< " in f"\n{text}":  # git's conflict markers must be seen
        return page, None
    before, after = page[: start.start()], page[stop:]
    if before.endswith("\n\n"):
        before = before[:-1]
    else:
        after = after.removeprefix("\n")
    lines = page.count("\n") - before.count("\n") - after.count("\n")
    return before + after, Notice(text.strip("\n"), start["digest"], before.count("\n"), lines)


def with_notice(page: str, notice: Notice, style: NoticeStyle) -> str:
    """Return a page with the notice below its title, or else at its top."""
    first, last = style.mark.format(f"para:notice {notice.digest}"), style.mark.format("para:end-notice")
    marked, at = f"{first}\n\n{notice.text}\n\n{last}\n", place_below_title(page, style)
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
