"""Edits a language switcher that has Para bot's mark after its last link. Paths count from the source."""

import posixpath
import re
from collections.abc import Callable, Mapping
from urllib.parse import quote, unquote

from para_bot.document.page import Page
from para_bot.errors import PageError
from para_bot.formats.markdown.blocks.switchers import LINK, is_switcher, outside_links, unlinked_name
from para_bot.formats.markdown.dialect import SWITCHER_MARK, NoticeStyle
from para_bot.formats.markdown.notices import ends_in_code, place_below_title

_MARK = re.compile(rf"(?<!`) *{re.escape(SWITCHER_MARK)}(?!`)")
_PARTS = re.compile(
    r"""<a\b[^<>]*\bhref=["']?(?P<href>[^"'\s>]*)[^<>]*>(?P<inner>.*)</a>|\[(?P<text>.*)\]\((?P<path>[^()\s]*).*\)""",
    re.S,
)
_ON_FORGE = re.compile(r"^https?://.*?/(?:blob|tree)/[^/]+/")
_SEPARATOR = "[|·•/,]"


def has_switcher(text: str) -> bool:
    return bool(_parts(text))


def with_mark(page: Page, own_name: str) -> str:
    """Return a page with the mark on its switcher, or else with a new one that only names its own language.

    Raises `PageError` for a switcher that is in a list, a table or a box.
    """
    text = page.text
    found = [block for block in page.blocks if is_switcher(block) and re.search(r"(?i)\.md\b", block.body)]
    if not found:
        at = place_below_title(text, NoticeStyle())
        before, after = text[:at] + "\n" * bool(at), text[at:].removeprefix("\n")
        return f"{before}**{own_name}** {SWITCHER_MARK}\n" + f"\n{after}" * bool(after)
    block = found[0]
    if block.kind != "html" and (block.kind != "paragraph" or block.depth):
        raise PageError("It has a language switcher of its own")
    start = sum(len(line) + 1 for line in text.split("\n")[: block.line - 1])
    at = start + max(link.end() for link in LINK.finditer(block.body))
    return f"{text[:at]} {SWITCHER_MARK}{text[at:]}"


def with_languages(text: str, names: Mapping[str, str], is_gone: Callable[[str], bool]) -> str:
    """Return a page whose switcher links to each path in `names`, and to none that `is_gone`.

    Links that it has keep their words and their order.
    """
    if not (parts := _parts(text)):
        return text
    before, entries, after = parts
    links = LINK.findall(entries)
    mark = re.search(_SEPARATOR, outside_links(entries))
    separator = f" {mark[0]} ".replace(" ,", ",") if mark else " | "
    for path in [path for path in names if path not in map(_path_of, links)]:
        entries += separator + _link(names[path], path, is_html=_is_html(entries))
    for link in links:
        if (path := _path_of(link)) and path not in names and is_gone(path):
            own = re.escape(link)
            entries = re.sub(rf"\s*{_SEPARATOR}\s*{own}|{own}\s*{_SEPARATOR}?\s*", "", entries, count=1)
    return before + entries + after


def in_translation(text: str, own: str, source: str, source_name: str) -> str:
    """Return a page whose switcher links to `source`, and has the name of the page `own` in bold."""
    if not (parts := _parts(text)):
        return text
    before, entries, after = parts
    is_html = _is_html(entries)
    at = outside_links(entries).find(source_name)
    span = (at, at + len(source_name)) if at >= 0 else unlinked_name(entries)
    if span and source not in map(_path_of, LINK.findall(entries)):
        head, name, tail = entries[: span[0]], entries[span[0] : span[1]], entries[span[1] :]
        for opener, closer in (("**", "**"), ("<b>", "</b>"), ("<strong>", "</strong>")):
            if head.endswith(opener) and tail.startswith(closer):
                head, tail = head.removesuffix(opener), tail.removeprefix(closer)
        entries = head + _link(name, source, is_html=is_html) + tail
    for link in LINK.findall(entries):
        if _path_of(link) == own and (found := _PARTS.fullmatch(link)):
            entries = entries.replace(
                link, f"**{found['text']}**" if found["text"] else f"<b>{found['inner']}</b>"
            )
    return before + entries + after


def _parts(text: str) -> tuple[str, str, str] | None:
    """Return the text before the switcher's paragraph, that paragraph up to the mark, and the rest."""
    marks = _MARK.finditer(text) if SWITCHER_MARK in text else ()
    if not (mark := next((each for each in marks if not ends_in_code(text[: each.start()])), None)):
        return None
    start = text.rfind("\n\n", 0, mark.start()) + 1
    return text[:start], text[start : mark.start()], text[mark.start() :]


def _path_of(link: str) -> str:
    found = _PARTS.fullmatch(link)
    written = _ON_FORGE.sub("", found["href"] or found["path"] or "") if found else ""
    return posixpath.normpath(unquote(written)).lstrip("/") if written and ":" not in written else ""


def _is_html(entries: str) -> bool:
    return entries.endswith("</a>")


def _link(name: str, path: str, *, is_html: bool) -> str:
    return f'<a href="{quote(path)}">{name}</a>' if is_html else f"[{name}]({quote(path)})"
