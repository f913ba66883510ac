"""MkDocs, and its successors ProperDocs and Zensical, which read the same settings."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any

from para_bot.config import Files
from para_bot.errors import PageError
from para_bot.formats.markdown.dialect import Dialect
from para_bot.generators.answers import Change, Navigation, Rule
from para_bot.generators.base import SUFFIXED, Generator, SiteLanguage, Source
from para_bot.generators.common.settings import code_in, strings, strings_in, table
from para_bot.generators.common.unpublished import any_of, below, gitignore
from para_bot.generators.mkdocs.dialect import DIALECT, configured, include_roots
from para_bot.generators.mkdocs.settings import (
    FOLDER,
    MATERIAL_CODES,
    extensions_text,
    has_material,
    i18n_plugin,
    is_blog_post,
    mkdocs_settings,
    plugin_languages,
    plugin_options,
)
from para_bot.generators.mkdocs.zensical import is_zensical, toml_extensions
from para_bot.languages import standard_code
from para_bot.paths import within

_ALWAYS = ".*\n/templates/\n"  # `exclude_docs` can take these back
_PLUGIN_LOCALE = re.compile(r"[a-z]{2}(?:-[A-Za-z]{4})?(?:-[A-Z]{2})?")


class MkDocs(Generator):
    configs = ("zensical.toml", "properdocs.yml", "properdocs.yaml", "mkdocs.yml", "mkdocs.yaml")
    layout = SUFFIXED
    advice = "Add {lang} to the `languages` of the `i18n` plugin (mkdocs-static-i18n) in mkdocs.yml."
    needs_plugin = True
    has_labels = True
    dialect = DIALECT

    def site_dialect(self) -> Dialect:
        return configured(self.dialect, self._extensions)

    def include_roots(self) -> tuple[str, ...]:
        return include_roots(self._extensions)

    @cached_property
    def _extensions(self) -> str:
        """YAML that holds the Markdown extensions. A plain config in YAML is not parsed for it."""
        with suppress(PageError):  # `unpublished` tells of it
            if self.path.endswith(".toml"):
                return extensions_text({"markdown_extensions": toml_extensions(self.settings)})
            if "INHERIT" in self.config:
                return extensions_text(self.settings)
        return self.config

    @property
    def settings(self) -> dict[str, Any]:
        return mkdocs_settings(self.tree, self.path)

    def default_language(self) -> str:
        theme, languages = table(self.settings.get("theme")), plugin_languages(self.settings)
        default = next((locale for locale, options in languages.items() if options.get("default")), "")
        return default or code_in(theme.get("language", theme.get("locale")))

    def locales(self) -> dict[str, str]:
        return {locale: locale for locale in plugin_languages(self.settings)} if "i18n" in self.config else {}

    def language_folder(self, code: str) -> str:
        return standard_code(code)

    def known_codes(self) -> list[str]:
        """The plugin hands its locale to the theme as it is. The hook needs no such name."""
        return MATERIAL_CODES if i18n_plugin(self.settings) and has_material(self.settings) else []

    def takes_code(self, folder: str) -> bool:
        return not i18n_plugin(self.settings) or bool(_PLUGIN_LOCALE.fullmatch(folder))

    def page_folders(self) -> Iterator[str]:
        yield "docs"
        yield self.named_source("") or "docs"

    def named_source(self, language: str) -> str:
        return str(self.settings.get("docs_dir") or "")

    def menu(self, folder: str) -> Iterator[str]:
        """Without a `nav`, a folder's pages come before its folders."""
        if nav := self.settings.get("nav"):
            return (f"{folder}/{path}" for path in strings_in(nav))
        return iter(
            sorted({posixpath.dirname(x) for x in self.tree.walk(folder)}, key=lambda x: x.split("/"))
        )

    def unpublished(self, folder: str) -> Rule:
        """`exclude_docs`, `draft_docs`, and the plugin `exclude`."""
        if not re.search("exclude|draft_docs|INHERIT", self.config):
            return Rule()
        settings = self.settings
        docs, plugin = self.at(settings.get("docs_dir") or "docs"), plugin_options(settings, "exclude")
        hides = any_of(
            gitignore(docs, _ALWAYS + "\n".join(strings(settings.get("exclude_docs")))),
            gitignore(docs, "\n".join(strings(settings.get("draft_docs")))),
            below(docs, lambda path: any(fnmatchcase(path, each) for each in strings(plugin.get("glob")))),
            *(below(docs, re.compile(each).match) for each in strings(plugin.get("regex"))),
        )
        return Rule(hides, covers_images=True)

    def is_built_apart(self, target: str) -> bool:
        return bool(self.folder) and not within(target, self.folder)

    def overlay_target(self, inside: str) -> str:
        """The hook or the script builds each language of a site that has no way of its own to do so."""
        with suppress(PageError):
            settings = self.settings
            has_own_way = i18n_plugin(settings) or "alternate" in table(settings.get("extra"))
            if inside != "." and not has_own_way and (has_material(settings) or is_zensical(self)):
                return f"{self.folder}/{FOLDER}/{{lang}}/{inside}/{{path}}"
        return ""

    def can_turn_on(self, pages: Files) -> bool:
        with suppress(PageError):
            is_ours = pages.overlay and f"{FOLDER}/{{lang}}/" in pages.target
            return bool(self.path and (is_ours or i18n_plugin(self.settings)))
        return False

    def navigation(self, site: SiteLanguage) -> Navigation:
        from para_bot.generators.mkdocs.labels import read_navigation

        return read_navigation(site)

    def turn_on(self, site: SiteLanguage, pages: Files) -> Iterator[Change]:
        from para_bot.generators.mkdocs.turn_on import turn_on

        return turn_on(site)

    def source_link(self, source: Source, text: str) -> str:
        from para_bot.generators.common.source_links import as_folder, as_index, one_folder_up

        settings = self.settings if self.path else {}
        if not (source.is_overlaid or source.is_built_apart or i18n_plugin(settings)):
            return super().source_link(source, text)
        name = source.name(self.at(settings.get("docs_dir") or "docs"))
        name = as_index(name.removeprefix(f"{source.language}/") if i18n_plugin(settings) else name)
        if is_blog_post(settings, name):
            return ""  # its address comes from its date and its translated title
        is_folder = settings.get("use_directory_urls") is not False
        return one_folder_up(source, text, as_folder(name) if is_folder else f"{name}.html")
