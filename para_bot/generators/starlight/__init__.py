"""Starlight, on Astro. It shows `{#id}` as text, so a heading gets an HTML anchor."""

import posixpath
from collections.abc import Iterator

from para_bot.config import Files
from para_bot.formats.markdown.dialect import Dialect
from para_bot.generators.answers import Change, Navigation, Rule
from para_bot.generators.base import Generator, SiteLanguage, script_files
from para_bot.languages import normal_code


class Starlight(Generator):
    configs = script_files("astro.config")
    config_holds = "@astrojs/starlight"
    sources = ("src/content/docs",)
    absolute_links = "site"
    link_root = "src/content/docs"
    aliases = (("~/", "src"), ("@/", "src"))
    advice = "Add {lang} to Starlight's `locales` in astro.config.mjs, beside `root`."
    has_one_site = True
    has_labels = True
    dialect = Dialect(
        "starlight",
        address_keys=("slug",),
        first_anchor_level=2,
    )

    def named_source(self, language: str) -> str:
        from para_bot.generators.common.script import Scripts
        from para_bot.generators.common.values import member, string

        return string(member(Scripts(self.tree).export(self.path), "srcDir"))

    def content_roots(self, source_language: str) -> list[Files]:
        """Return the entry for the site's own interface strings."""
        folder = self.at("src/content/i18n")
        return [
            Files(f"{folder}/{source_language}.{ext}", f"{folder}/{{lang}}.{ext}") for ext in ("json", "yml")
        ]

    def unpublished(self, folder: str) -> Rule:
        return Rule(lambda path: posixpath.basename(path).startswith("_"))

    def language_folder(self, code: str) -> str:
        return normal_code(code)

    def navigation(self, site: SiteLanguage) -> Navigation:
        from para_bot.generators.starlight.labels import read_navigation

        return read_navigation(site)

    def turn_on(self, site: SiteLanguage, pages: Files) -> Iterator[Change]:
        from para_bot.generators.starlight.labels import turn_on

        return turn_on(site)
