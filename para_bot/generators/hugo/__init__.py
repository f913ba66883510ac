"""Hugo: Goldmark with shortcodes."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec import structs

from para_bot.config import Files
from para_bot.errors import PageError
from para_bot.formats.markdown.dialect import (
    DEFINITION_MARK,
    LATEX,
    LATEX_BLOCK,
    Dialect,
    NoticeStyle,
    github_slug,
)
from para_bot.generators.answers import Change, Navigation, Rule
from para_bot.generators.base import SUFFIXED, Generator, PageFinder, SiteLanguage, Source
from para_bot.generators.common.own_strings import own_strings, strings_by_code
from para_bot.generators.common.settings import code_in, strings, table
from para_bot.generators.hugo.links import HugoPages
from para_bot.generators.hugo.settings import (
    content_folder,
    declared_codes,
    default_language,
    hugo_settings,
    language_tag,
    mounts,
    theme_folders,
)
from para_bot.generators.hugo.unpublished import unpublished
from para_bot.languages import base_language, normal_code

_TITLE = re.compile(rb"(?im)^\W*(?:link)?title\W*[:=]")
_HEAD_BYTES = 1000


def _ascii_slug(text: str) -> str:
    return github_slug(unicodedata.normalize("NFD", text).encode("ascii", "ignore").decode())


def _blackfriday_slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text.lower()).strip("-")


class Hugo(Generator):
    configs = tuple(
        f"{folder}{name}.{ext}"
        for folder in ("", "config/_default/")
        for name in ("hugo", "config")
        for ext in ("toml", "yaml", "yml", "json")
    )
    config_holds = r"(?i)baseURL|languageCode|contentDir|defaultContentLanguage"
    sources = ("content",)
    layout = SUFFIXED
    advice = "Add {lang} under `languages` in Hugo's config, with a `contentDir` if it has its own folder."
    addresses_from_language = True
    # Newer versions put an alias below the language, older ones do not; this suits both.
    redirect_root = "/../"
    has_labels = True
    labels_are_config = True
    position_key = "weight"
    notice_style = NoticeStyle(mark=DEFINITION_MARK, follows_lead=True)
    dialect = Dialect(
        "hugo",
        markers=(LATEX_BLOCK,),
        inline=(LATEX,),
        menu_keys=r"menus?\.[^.]+\.(?:name|title)",
        address_keys=("url",),
        redirect_keys=("aliases",),
        page_reference=(
            r"""\{\{[<%]\s*(?:rel)?ref\s+(?P<argument>(?:path=)?["`]?(?P<path>[^\s"`=>%]+)["`]?)\s*[>%]\}\}"""
        ),
        smart_dashes=True,
        alt_in_slug=True,
        heading_id="{text} {{#{id}}}",
    )

    def site_dialect(self) -> Dialect:
        parser = {}
        with suppress(PageError):  # `unpublished` tells of it
            markup = table(hugo_settings(self).get("markup")) if self.path else {}
            parser = table(table(markup.get("goldmark")).get("parser"))
        kind = str(parser.get("autoidtype") or parser.get("autoheadingidtype"))
        slugs = {"github-ascii": _ascii_slug, "blackfriday": _blackfriday_slug}
        return structs.replace(self.dialect, slug=slugs.get(kind, self.dialect.slug))

    def page_folders(self) -> Iterator[str]:
        yield "content"
        settings = hugo_settings(self)
        for keys in (settings, *map(table, table(settings.get("languages")).values())):
            yield from strings(keys.get("contentdir"))
        for mount in mounts(settings):
            yield from strings(mount.get("source"))

    def default_language(self) -> str:
        settings = hugo_settings(self)
        if "defaultcontentlanguage" in settings or "languages" in settings:
            return default_language(settings)
        return "" if base_language(language_tag(settings)) == "en" else language_tag(settings)

    def locales(self) -> dict[str, str]:
        settings = hugo_settings(self)
        default = code_in(settings.get("defaultcontentlanguage"))
        return declared_codes(settings) or ({default.lower(): default} if default else {})

    def known_codes(self) -> Iterator[str]:
        for top in (self.at(), *theme_folders(self, hugo_settings(self))):
            yield from strings_by_code(self.tree, posixpath.normpath(f"{top}/i18n"))

    def named_source(self, language: str) -> str:
        return content_folder(hugo_settings(self), language)

    def content_roots(self, source_language: str) -> list[Files]:
        return own_strings(self.tree, self.at("i18n"), source_language)

    def unpublished(self, folder: str) -> Rule:
        return unpublished(self, folder)

    def untitled(self, page: str, folder: str) -> Iterator[str]:
        with suppress(PageError):
            if not _TITLE.search(self.tree.read(page, _HEAD_BYTES) or b""):
                yield page
        top, *rest = page.removeprefix(f"{folder}/").split("/")
        if rest and not any(self.tree.is_file(f"{folder}/{top}/{name}.md") for name in ("_index", "index")):
            yield f"{folder}/{top}"

    def page_finder(self, sources: Iterable[str], source_language: str, folder: str) -> PageFinder:
        return HugoPages(self, sources, source_language, folder)

    def language_folder(self, code: str) -> str:
        return normal_code(code)

    def navigation(self, site: SiteLanguage) -> Navigation:
        from para_bot.generators.hugo.labels import read_navigation

        return read_navigation(site)

    def turn_on(self, site: SiteLanguage, pages: Files) -> Iterator[Change]:
        from para_bot.generators.hugo.turn_on import turn_on

        return turn_on(site, pages)

    def is_fragment(self, source: str) -> bool:
        """A file beside an `index.md` is a resource of that leaf bundle."""
        folder, name = posixpath.split(source)
        may_be_resource = not name.startswith("index.") and posixpath.basename(folder) != "content"
        return (may_be_resource and self.tree.is_file(f"{folder}/index.md")) or super().is_fragment(source)

    def source_link(self, source: Source, text: str) -> str:
        pages = HugoPages(self, (), source.language, source.locale)
        return f"[{text}]({pages.reference(source.path)})" if pages.is_content(source.path) else ""
