"""Words the notice that tells a translation's readers how far they can trust it."""

import logging
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from msgspec import structs

from para_bot.document.encoding import Notice
from para_bot.document.page import TO_SOURCE
from para_bot.errors import passing_over_page
from para_bot.formats import file_type
from para_bot.formats.markdown.dialect import DEFINITION_MARK, NoticeStyle
from para_bot.formats.markdown.notices import wording_digest
from para_bot.generators.base import Source
from para_bot.languages import fallbacks, is_dense, name_in
from para_bot.site.links import Links
from para_bot.site.pages import PageRef, Site

_log = logging.getLogger(__name__)


def style_of(page: PageRef) -> NoticeStyle:
    style = page.section.generator.site_notice_style()
    return style._replace(mark=DEFINITION_MARK) if page.syntax.spec.jsx else style


def worded_notice(site: Site, lang: str, links: Links, page: PageRef, kinds: Sequence[str]) -> Notice | None:
    """Return the notice that says each of `kinds`, which are keys of the config's `NoticeWording`.

    A notebook, a file of strings, a menu and a file that other pages include get none.
    """
    if not kinds or file_type(page.source).kind != "page":
        return None
    if page.section.generator.is_fragment(page.source) or page.source in site.included:
        return None
    wording = _wording(site, lang, {*kinds, "link"})
    sentences = [wording[kind] for kind in kinds if wording[kind]]
    if not sentences:
        return None
    text = ("" if is_dense(lang) else " ").join(sentences)
    if wording["link"] and (link := _link(site, lang, links, page, wording["link"])):
        text += f" {link}"
    boxed = style_of(page).box.format(text)
    return Notice(boxed, wording_digest(boxed))


def says_unread(site: Site, lang: str, notice: Notice) -> bool:
    """Return whether a notice says that its page has text which no person has reviewed."""
    kinds, words = {"machine", "partly"}, " ".join(notice.text.replace("\n>", " ").split())
    return any(text and text in words for kind, text in _wording(site, lang, kinds).items() if kind in kinds)


def _wording(site: Site, lang: str, needed: set[str]) -> dict[str, str]:
    """Return the team's wording, with the built-in one if theirs lacks a key that is `needed`."""
    given = structs.asdict(site.config.languages[lang].notice)
    own = {key: " ".join(text.split()) for key, text in given.items() if text is not None}
    return own if own.keys() >= needed else _built_in(lang, site.config.source_language) | own


def _link(site: Site, lang: str, links: Links, page: PageRef, text: str) -> str:
    section, config = page.section, site.config
    relative = links.resolve(page, TO_SOURCE).written.removeprefix(TO_SOURCE)
    if section.upstream:
        return f"[{text}]({relative})" if relative else ""
    source = Source(
        path=page.source,
        folder=section.folder,
        language=config.source_language,
        relative=relative,
        locale=config.folder(lang),
        is_overlaid=section.files.overlay,
        is_built_apart=section.generator.is_built_apart(page.target),
    )
    with passing_over_page():  # a config that cannot be read leaves the address unknown
        return section.generator.source_link(source, text)
    return ""


@cache
def _table() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _built_in(lang: str, source_language: str) -> dict[str, str]:
    """Return the wording of a language. One that has none gets its source's, which its site falls back on."""
    code = next(code for code in (*fallbacks(lang), *fallbacks(source_language), "en") if code in _table())
    if code not in fallbacks(lang):
        _log.warning(
            "Para bot has no notice in %s, so it is in %s. Word it under `languages.%s.notice` in .para.yml.",
            *(name_in(lang, "en"), name_in(code, "en"), lang),
        )
    wording = _table()[code]
    return wording | {"link": wording["link"].format(name_in(source_language, code))}
