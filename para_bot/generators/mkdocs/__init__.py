"""MkDocs."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cached_property

from para_bot.config import Files
from para_bot.errors import PageError
from para_bot.formats.markdown.dialect import Dialect
from para_bot.generators.answers import Change, Navigation, Rule
from para_bot.generators.base import SUFFIXED, Generator, SiteLanguage
from para_bot.generators.common.settings import strings, table
from para_bot.generators.common.unpublished import any_of, below, gitignore
from para_bot.generators.mkdocs.dialect import DIALECT, configured, include_roots
from para_bot.generators.mkdocs.settings import (
    FOLDER,
    extensions_text,
    i18n_plugin,
    mkdocs_settings,
    plugin_options,
)
from para_bot.paths import within

_ALWAYS = ".*\n/templates/\n"  # `exclude_docs` can take these back


class MkDocs(Generator):
    configs = ("mkdocs.yml", "mkdocs.yaml")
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
        """YAML that holds the Markdown extensions. Only a config that inherits is parsed for it."""
        with suppress(PageError):  # `unpublished` tells of it
            if "INHERIT" in self.config:
                return extensions_text(mkdocs_settings(self.tree, self.path))
        return self.config

    def page_folders(self) -> Iterator[str]:
        yield "docs"
        yield self.named_source("") or "docs"

    def named_source(self, language: str) -> str:
        return str(mkdocs_settings(self.tree, self.path).get("docs_dir") or "")

    def unpublished(self, folder: str) -> Rule:
        """`exclude_docs`, `draft_docs`, and the plugin `exclude`."""
        if not re.search("exclude|draft_docs|INHERIT", self.config):
            return Rule()
        settings = mkdocs_settings(self.tree, self.path)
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
        """The hook builds each language of a Material site that has no way of its own to do so."""
        with suppress(PageError):
            settings = mkdocs_settings(self.tree, self.path)
            theme = table(settings.get("theme")).get("name", settings.get("theme"))
            has_own_way = i18n_plugin(settings) or "alternate" in table(settings.get("extra"))
            if theme == "material" and inside != "." and not has_own_way:
                return f"{self.folder}/{FOLDER}/{{lang}}/{inside}/{{path}}"
        return ""

    def can_turn_on(self, pages: Files) -> bool:
        with suppress(PageError):
            is_ours = pages.overlay and f"{FOLDER}/{{lang}}/" in pages.target
            return bool(self.path and (is_ours or i18n_plugin(mkdocs_settings(self.tree, self.path))))
        return False

    def navigation(self, site: SiteLanguage) -> Navigation:
        from para_bot.generators.mkdocs.labels import read_navigation

        return read_navigation(site)

    def turn_on(self, site: SiteLanguage, pages: Files) -> Iterator[Change]:
        from para_bot.generators.mkdocs.turn_on import turn_on

        return turn_on(site)
