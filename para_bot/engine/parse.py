"""Parses a page's two sides. A file that cannot be read raises `PageError`."""

from collections.abc import Container

from para_bot.document.page import TO_SOURCE, Page
from para_bot.engine.scan import Scan
from para_bot.errors import PageError
from para_bot.site.links import Link, link_key
from para_bot.site.pages import PageRef
from para_bot.site.switchers import LANGUAGES, for_translation


def parse_source(scan: Scan, page: PageRef, content: bytes | None) -> Page:
    """Return a source file as it must stand in the translation's place."""
    return localise(scan, page, page.decode_source(content)[0])[0]


def parse_translation(page: PageRef, content: bytes | None) -> Page:
    try:
        return page.format.parse(page.decode_target(content)[0])
    except PageError as error:
        raise PageError(f"in its translation {page.target}, {error}") from None


def localise(scan: Scan, page: PageRef, text: str) -> tuple[Page, dict[str, Link]]:
    """Return a source text as it must stand in the translation's place, and its links by their keys."""
    has_switcher = LANGUAGES in text and not page.section.upstream
    text = for_translation(scan.site, page, text) if has_switcher else text
    localised, links = _localised(scan, page, text, to_source=())
    if to_source := scan.links.switcher_links(page, links):
        localised, links = _localised(scan, page, text, to_source)
    if has_switcher:
        links[LANGUAGES] = scan.links.resolve(page, LANGUAGES)
    return localised, links


def _localised(
    scan: Scan, page: PageRef, text: str, to_source: Container[str]
) -> tuple[Page, dict[str, Link]]:
    """Return what `localise` does. The paths in `to_source` keep leading to the source language."""
    links: dict[str, Link] = {}

    def relink(path: str, embedded: bool) -> str:
        if path in to_source:
            return resolved(TO_SOURCE + path, embedded).removeprefix(TO_SOURCE)
        return resolved(path, embedded)

    def resolved(path: str, embedded: bool) -> str:
        if not (key := link_key(path, embedded)):
            return path
        links[key] = link = scan.links.resolve(page, key)
        return link.written + path[len(key) - embedded :]

    config = scan.site.config
    toc = config.languages[scan.lang].toc
    return page.format.localise(text, relink, anchors=config.anchors, toc=toc), links
