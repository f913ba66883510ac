"""The parts of a heading: its level, its text, its explicit id, and the text that its id is made from."""

import html
import re

from para_bot.document.page import Heading
from para_bot.formats.markdown.inline.marks import Context, Mark
from para_bot.formats.markdown.inline.plain import is_plain
from para_bot.formats.markdown.inline.scan import scan

_ANCHOR = r"""<a\s+(?:href="#[^"]*+"\s+)?(?:id|name)=["'][^"']*+["']\s*+(?:/>|>\s*+</a>)"""
# Ids and switches of Nextra, Fumadocs and Docsify.
_OPTION = r"\[(?:#[^\s\[\]]++|!?toc|step)\]|(?<=\s):[a-z][\w-]*+=\S++|\{docsify-[\w-]++\}"
_START = re.compile(rf"(?>[ \t]*+{_ANCHOR})*+[ \t]*+")
_END = re.compile(
    r"(?=[ \t]*+(?:[#<\[:{\\]|$))"  # this only saves time
    rf"(?<![ \t])(?:[ \t]++#++)?(?:[ \t]*+{_ANCHOR})?(?P<options>(?:[ \t]*+(?:{_OPTION})){{0,4}})"
    r"(?:[ \t]*+\{/\*[^{}]*+\}(?=[ \t]*+\\?\{))?"  # a comment before the id
    r"(?:[ \t]*+(?P<attributes>\\?\{(?:/\*|:|-(?=[ }])|[ ]*+[#.][\w-]|[ ]*+[\w-]++=)[^{}]*+\}))?"
    r"(?:[ \t]++#++)?[ \t]*+$"
)
_ID = re.compile(r"""(?:(?<=[\s{:*\[])#|\bid=["']?)([^\s{}*\\"'\]]+)""")
_COMMENT_ID = re.compile(r"\{/\*([\w.-]+)\*/\}")  # as React's sites write it
_ANCHOR_ID = re.compile(r'<a href="#([^"]+)"')


def read_heading(body: str, first: int, context: Context) -> Heading:
    """Return the parts of the heading whose content starts at `first` in `body`."""
    limit = body.rfind("\n", 0, -1)
    if limit >= 0:
        level = 1 + ("-" in body[limit:])
    else:
        limit, level = len(body) - 1, len(body[first:]) - len(body[first:].lstrip("#"))
        first += level
    opening = _START.match(body, first, limit)
    assert opening
    start = opening.end()
    closing = _END.search(body, start, limit)
    end = closing.start() if closing and body[start:limit].strip("# \t") else start
    attributes = (closing and closing["attributes"]) or ""
    options, tail = (closing["options"], closing[0]) if closing else ("", "")
    explicit = _ID.search(attributes) or _ID.search(options) or _ANCHOR_ID.search(tail)
    explicit = explicit or _COMMENT_ID.search(attributes)
    close = closing.end("attributes") - 1 if closing and attributes[-2:] not in ("", "/}") else -1
    return Heading(
        level, _shown(body[start:end], context), explicit[1] if explicit else "", start, end, close
    )


def _shown(text: str, context: Context) -> str:
    """Return the text from which the generator makes a heading's id; empty if a template decides."""
    if is_plain(text, context):
        return text.replace("\n", " ")
    dialect = context.syntax.spec

    def prose(piece: str) -> str:
        return re.sub("-{2,3}", "–", piece) if dialect.smart_dashes else piece

    out, at = [], 0
    for mark in scan(text, context).marks:
        if mark.start < at:
            continue
        out.append(prose(text[at : mark.start]))
        raw, at = text[mark.start : mark.end], mark.end
        if mark.kind == "template" and raw.startswith(("{{", "{%")):
            if not dialect.shows_templates:
                return ""
            out.append(raw)
        elif mark.kind == "name":
            out.append(prose(raw.replace("\\_", "_")))
        elif mark.kind == "image" and mark.partner and not dialect.alt_in_slug:
            at = mark.partner.end
        elif mark.kind == "char" and dialect.entities_in_slug:
            out.append(raw)
        elif mark.kind != "icon" or not dialect.emoji:
            out.append(_text_of(mark, raw))
    return "".join([*out, prose(text[at:])]).replace("\n", " ")


def _text_of(mark: Mark, raw: str) -> str:
    """Return what a browser shows of some markup."""
    if mark.kind in ("code", "template") and "`" in raw and raw[0] in "`{":
        return raw[raw.index("`") : raw.rindex("`")].strip("`").strip()
    if mark.kind == "code":
        return html.unescape(re.sub(r"</?\w++[^<>:]*+>", "", raw))
    if mark.kind == "char":
        return html.unescape(raw.removeprefix("\\"))
    return raw if mark.kind in ("url", "brackets", "icon", "") else ""
