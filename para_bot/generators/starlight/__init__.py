"""Starlight, on Astro. It shows `{#id}` as text, so a heading gets an HTML anchor."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from para_bot.config import Files
from para_bot.errors import PageError
from para_bot.formats.keyed.front import find_front
from para_bot.formats.markdown.dialect import Dialect, github_slug
from para_bot.generators.answers import Change, Navigation, Rule
from para_bot.generators.base import Generator, SiteLanguage, Source, script_files
from para_bot.generators.common.own_strings import own_strings
from para_bot.generators.common.settings import script_may_set, strings_in, text_at
from para_bot.languages import normal_code, standard_code


class Starlight(Generator):
    configs = script_files("astro.config")
    config_holds = "@astrojs/starlight"
    sources = ("src/content/docs",)
    absolute_links = "site"
    link_root = "src/content/docs"
    aliases = (("~/", "src"), ("@/", "src"))
    advice = "Add {lang} to Starlight's `locales` in astro.config.mjs, beside `root`."
    own_codes = ("nb", "zh-CN", "zh-TW", "he", "id")
    strings_folder = "src/content/i18n"
    has_one_site = True
    has_labels = True
    position_key = "order"
    dialect = Dialect(
        "starlight",
        address_keys=("slug",),
        first_anchor_level=2,
    )

    def named_source(self, language: str) -> str:
        from para_bot.generators.common.script import Scripts
        from para_bot.generators.common.values import member, string

        return string(member(Scripts(self.tree).export(self.path), "srcDir"))

    def default_language(self) -> str:
        from para_bot.generators.common.values import member, string
        from para_bot.generators.starlight.labels import read_options

        default = string(member(read_options(self), "defaultLocale"), "root")
        return self._tags.get(default, "")

    def locales(self) -> dict[str, str]:
        return self._tags

    @cached_property
    def _tags(self) -> dict[str, str]:
        if not script_may_set(self.config, "locales"):
            return {}
        from para_bot.generators.common.values import member, objects, string
        from para_bot.generators.starlight.labels import read_options

        declared = objects(member(read_options(self), "locales"))
        return {name: string(member(each[name], "lang"), name) for each in declared for name in each}

    def content_roots(self, source_language: str) -> list[Files]:
        return own_strings(self.tree, self.at(self.strings_folder), source_language)

    def strings_name(self, folder: str) -> str:
        """The locale's `lang`, unless another has it too. The generated module has the standard spelling."""
        with suppress(PageError):
            tag = self._tags.get(folder, "")
            return tag if list(self._tags.values()).count(tag) == 1 else standard_code(folder)
        return folder

    def menu(self, folder: str) -> Iterator[str]:
        from para_bot.generators.common.values import member
        from para_bot.generators.starlight.labels import read_options

        return (f"{folder}/{slug}" for slug in strings_in(member(read_options(self), "sidebar") or "."))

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

    def source_link(self, source: Source, text: str) -> str:
        from para_bot.generators.common.source_links import as_folder, to_address

        base = re.search(r"""\bbase\b\s*(?::\s*(?:["']([^"']*)["'])?|(?=[,}]))""", self.config)
        top, found, _ = source.path.rpartition("content/docs/")
        if not found or (base and base[1] is None):
            return ""
        front = find_front(text_at(self.tree, source.path).replace("\r\n", "\n"))
        own = re.search(r"""(?m)^slug: *["']?([^\s"']+)""", front.text) if front else None
        slug = own[1].strip("/") if own else "/".join(map(github_slug, source.name(top + found).split("/")))
        address = posixpath.join("/", base[1].strip("/") if base else "", as_folder(slug))
        is_bare = re.search(r"""\b(?:trailingSlash:\s*["']never|format:\s*["']file)""", self.config)
        return to_address(source, text, (address.rstrip("/") or "/") if is_bare else address)
