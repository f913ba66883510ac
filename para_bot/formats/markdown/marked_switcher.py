"""Edits a language switcher that has Para bot's mark after its last link. Paths count from the source."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from urllib.parse import quote, unquote

from para_bot.document.page import Page
from para_bot.errors import PageError
from para_bot.formats.markdown.blocks.switchers import (
    LINK,
    is_language_link,
    is_switcher,
    outside_links,
    unlinked_name,
)
from para_bot.formats.markdown.dialect import SWITCHER_MARK, NoticeStyle
from para_bot.formats.markdown.notices import ends_in_code, place_below_title

_MARK = re.compile(rf"(?<!`) *{re.escape(SWITCHER_MARK)}(?!`)")
_PARTS = re.compile(
    r"""<a\b[^<>]*\bhref=["']?(?P<href>[^"'\s>]*)[^<>]*>(?P<inner>.*)</a>|\[(?P<text>.*)\]\((?P<path>[^()\s]*).*\)""",
    re.S,
)
_REFERENCE = re.compile(r"(?<!!)\[((?:[^\[\]]|\[[^\[\]]*\])+)\](?:\[([^\[\]]*)\]|(?![(:]))")
_DEFINITION = re.compile(r"^ {0,3}\[([^\[\]]+)\]:\s*(\S+)", re.M)
_MARKDOWN_FILE = re.compile(r"\.md\b", re.I)
_HAS_OWN = "It has a language switcher of its own"
_ON_FORGE = re.compile(r"^https?://.*?/(?:blob|tree)/[^/]+/")
_SEPARATOR = "[|·•/,]"
_CLOSERS = re.compile("(?:[*_]|</(?:b|strong|i|em)>)*")
_OPENERS = "(?:[*_]|<(?:b|strong|i|em)>)*"
_BEFORE_PARAGRAPH = re.compile(r"^(?:#{1,6} .*|[=-]{3,} *|[ \t]*)\n", re.M)


def has_switcher(text: str) -> bool:
    return bool(_parts(text))


def with_mark(page: Page, own_name: str) -> str:
    """Return a page with the mark on its switcher, or else with a new one that only names its own language.

    Raises `PageError` for a switcher that is in a list, a table or a box, or is made of reference links.
    """
    text = page.text
    found = [block for block in page.blocks if is_switcher(block) and _MARKDOWN_FILE.search(block.body)]
    if not found:
        if any(_MARKDOWN_FILE.search(path) for path in _other_language_links(page)):
            raise PageError(_HAS_OWN)
        at = place_below_title(text, NoticeStyle())
        before, after = text[:at] + "\n" * bool(at), text[at:].removeprefix("\n")
        return f"{before}**{own_name}** {SWITCHER_MARK}\n" + f"\n{after}" * bool(after)
    block = found[0]
    if block.kind != "html" and (block.kind != "paragraph" or block.depth):
        raise PageError(_HAS_OWN)
    start = sum(len(line) + 1 for line in text.split("\n")[: block.line - 1])
    at = start + max(link.end() for link in LINK.finditer(block.body))
    at += len(closers[0]) if (closers := _CLOSERS.match(text, at)) else 0
    return f"{text[:at]} {SWITCHER_MARK}{text[at:]}"


def with_languages(text: str, names: Mapping[str, str], is_gone: Callable[[str], bool]) -> str:
    """Return a page whose switcher links to each path in `names`, and to none that `is_gone`.

    Links that it has keep their words and their order.
    """
    if not (parts := _parts(text)):
        return text
    before, entries, after = parts
    links = LINK.findall(entries)
    for path in [path for path in names if path not in map(_path_of, links)]:
        entries = _with_link(entries, names[path], path)
    for link in links:
        is_local = not re.search(r"""https?://[^\s"')]*\.md\b""", link)  # else it may be a fork's translation
        if is_local and (path := _path_of(link)) and path not in names and is_gone(path):
            own = _OPENERS + re.escape(link) + _CLOSERS.pattern
            entries = re.sub(rf"\s*{_SEPARATOR}\s*{own}|{own}\s*{_SEPARATOR}?\s*", "", entries, count=1)
    return before + entries + after


def in_translation(text: str, own: str, source: str, source_name: str) -> str:
    """Return a page whose switcher links to `source`, and has the name of the page `own` in bold."""
    if not (parts := _parts(text)):
        return text
    before, entries, after = parts
    rest, line_break, after = after.partition("\n")  # the source's own name may follow the mark
    if source not in map(_path_of, LINK.findall(entries + rest)):
        linked = _with_name_linked(entries + rest, source_name, source)
        entries = linked or _with_link(entries, source_name, source) + rest
    else:
        entries += rest
    for link in LINK.findall(entries):
        if _path_of(link) == own and (found := _PARTS.fullmatch(link)):
            entries = entries.replace(
                link, f"**{found['text']}**" if found["text"] else f"<b>{found['inner']}</b>"
            )
    return before + entries + line_break + after


def _other_language_links(page: Page) -> Iterator[str]:
    """Yield where links that are named after a language lead, if they are references or stand in HTML."""
    defined = {label.casefold(): path for label, path in _DEFINITION.findall(page.text)}
    for block in page.blocks:
        if block.kind == "html":
            for link in filter(is_language_link, LINK.findall(block.body) if block.paths else ()):
                yield (found["href"] or "") if (found := _PARTS.fullmatch(link)) else ""
        elif block.kind in ("paragraph", "row", "heading"):
            for words, label in _REFERENCE.findall(block.body):
                if is_language_link(words):
                    yield defined.get((label or words).casefold(), "")


def _with_name_linked(entries: str, name: str, path: str) -> str:
    """Return a switcher in which the page's own language is a link; empty if it does not name that."""
    at = outside_links(entries).find(name)
    if not (span := (at, at + len(name)) if at >= 0 else unlinked_name(entries)):
        return ""
    head, name, tail = entries[: span[0]], entries[span[0] : span[1]], entries[span[1] :]
    for opener, closer in (("**", "**"), ("<b>", "</b>"), ("<strong>", "</strong>")):
        if head.endswith(opener) and tail.startswith(closer):
            head, tail = head.removesuffix(opener), tail.removeprefix(closer)
    return head + _link(name, path, entries) + tail


def _with_link(entries: str, name: str, path: str) -> str:
    mark = re.search(_SEPARATOR, outside_links(entries))
    return entries + (f" {mark[0]} ".replace(" ,", ",") if mark else " | ") + _link(name, path, entries)


def _parts(text: str) -> tuple[str, str, str] | None:
    """Return the text before the switcher's paragraph, that paragraph up to the mark, and the rest."""
    marks = _MARK.finditer(text) if SWITCHER_MARK in text else ()
    if not (mark := next((each for each in marks if not ends_in_code(text[: each.start()])), None)):
        return None
    start = max((line.end() for line in _BEFORE_PARAGRAPH.finditer(text, 0, mark.start())), default=0)
    return text[:start], text[start : mark.start()], text[mark.start() :]


def _path_of(link: str) -> str:
    found = _PARTS.fullmatch(link)
    written = _ON_FORGE.sub("", found["href"] or found["path"] or "") if found else ""
    return posixpath.normpath(unquote(written)).lstrip("/") if written and ":" not in written else ""


def _link(name: str, path: str, entries: str) -> str:
    """Return a link in the style of a switcher's others."""
    is_html = "</a>" in entries or bool(re.match(r"\s*<(?:p|div|h\d)\b", entries))
    return f'<a href="{quote(path)}">{name}</a>' if is_html else f"[{name}]({quote(path)})"
