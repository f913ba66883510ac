"""VitePress: Markdown with Vue."""

import re
import unicodedata
from collections.abc import Iterator

from msgspec import structs

from para_bot.config import Files
from para_bot.formats.markdown.dialect import Dialect, Marker
from para_bot.generators.answers import Change, Navigation, Rule
from para_bot.generators.base import Generator, SiteLanguage, Source
from para_bot.generators.common.settings import script_may_set, text_at
from para_bot.generators.common.unpublished import globs


def _slug(text: str) -> str:
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    dashed = re.sub(r"""[\s~`!@#$%^&*()\-_+=\[\]{}|\\;:"'“”‘’<>,.?/]+""", "-", plain).strip("-")
    return re.sub(r"^(?=\d)", "_", dashed).lower()


class VitePress(Generator):
    configs = tuple(
        f".vitepress/config{x}.{ext}" for x in ("", "/index") for ext in ("ts", "js", "mts", "mjs")
    )
    sources = (".",)
    absolute_links = "site"
    aliases = (("@/", "."),)
    advice = "Add {lang} to `locales` in .vitepress/config, with its navigation and sidebar."
    has_labels = True
    dialect = Dialect(
        "vitepress",
        markers=(Marker(r"<<<[ \t]*+(?P<path>[^\s#{\[]++).*+|\[\[toc\]\]"),),
        includes=r"<!--\s*@include:\s*(?P<path>(?:(?!-->)[^\s#{<])+)",
        slug=_slug,
        emoji=True,
        entities_in_slug=True,
        heading_id="{text} {{#{id}}}",
    )

    def site_dialect(self) -> Dialect:
        own = re.search(r"\banchor\s*:\s*\{[^{}]*\bslugify\b", self.config)
        return structs.replace(self.dialect, has_own_slugs=bool(own))

    def named_source(self, language: str) -> str:
        from para_bot.generators.common.script import Scripts
        from para_bot.generators.common.values import member, string

        return string(member(Scripts(self.tree).export(self.path), "srcDir"))

    def default_language(self) -> str:
        from para_bot.generators.common.script import Scripts
        from para_bot.generators.common.values import member, string

        config = Scripts(self.tree).export(self.path)
        code = string(member(config, "locales", "root", "lang") or member(config, "lang"))
        return "" if code == "en-US" else code  # the default, which says nothing of the spelling

    def locales(self) -> dict[str, str]:
        if not script_may_set(self.config, "locales"):
            return {}
        from para_bot.generators.common.script import Scripts
        from para_bot.generators.common.values import member, objects, string

        declared = objects(member(Scripts(self.tree).export(self.path), "locales"))
        return {x: string(member(each[x], "lang"), x) for each in declared for x in each if x != "root"}

    def menu(self, folder: str) -> Iterator[str]:
        from para_bot.generators.vitepress.menu import addresses

        tops = (folder, self.at(self.named_source("")))  # they differ if the pages are at /en/
        return (f"{top}/{address}" for address in addresses(self, folder) for top in tops)

    def unpublished(self, folder: str) -> Rule:
        if not script_may_set(self.config, "srcExclude"):
            return Rule()
        from para_bot.generators.common.script import Scripts
        from para_bot.generators.common.values import patterns

        exclude = patterns(Scripts(self.tree).export(self.path), "srcExclude")
        return Rule(globs(self.at(self.named_source("")), exclude))

    def navigation(self, site: SiteLanguage) -> Navigation:
        from para_bot.generators.vitepress.labels import read_navigation

        return read_navigation(site)

    def turn_on(self, site: SiteLanguage, pages: Files) -> Iterator[Change]:
        from para_bot.generators.vitepress.labels import turn_on

        return turn_on(site)

    def source_link(self, source: Source, text: str) -> str:
        """With `rewrites`, a link names the page's new place, unless the generated module sees to that."""
        from para_bot.generators.common.source_links import from_top

        if "rewrites" not in self.config:
            return super().source_link(source, text)
        language = re.escape(source.language)
        if re.search(rf"""\{{\s*["']{language}/(:\w+\*)["']\s*:\s*["']\1["'],?\s*\}}""", self.config):
            return from_top(source, text, source.folder, ".md")
        module = text_at(self.tree, self.at(".vitepress/languages/index.mjs"))
        is_mended = "rewrites" in module and source.locale not in self.locales()
        return super().source_link(source, text) if is_mended else ""
