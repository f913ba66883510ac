"""A site's labels as a section, so that each catalog is translated like a page."""

import re
from collections.abc import Callable
from functools import cached_property

from msgspec import structs

from para_bot.config import CONFIG_NAME, Config, Files
from para_bot.errors import PageError, UsageError, only_this_page
from para_bot.generators.answers import Catalog, Navigation
from para_bot.generators.base import SiteLanguage
from para_bot.generators.detect import generator_in
from para_bot.generators.table import GENERATORS
from para_bot.site.section import Section
from para_bot.site.tree import Tree


class LabelSection(Section):
    """One language's catalogs of one site. A source is named like `docusaurus.config.js#navbar.json`."""

    is_gathered = True

    def __init__(
        self, tree: Tree, config: Config, folder: str, lang: str, translation_of: Callable[[str], str]
    ) -> None:
        kinds = {name: kind for name, kind in GENERATORS.items() if kind.has_labels}
        if not (generator := generator_in(tree, folder, kinds.values())):
            raise UsageError(
                f"{CONFIG_NAME}: `navigation` names `{folder}`, which holds no config of"
                f" {', '.join(kinds)}. Name the folder of the site's config."
            )
        self.navigation, self._error = Navigation(is_on=True), ""
        try:
            with only_this_page():
                site = SiteLanguage(
                    generator, config.source_language, lang, config.folder(lang), translation_of
                )
                self.navigation = generator.navigation(site)
        except PageError as error:
            self._error = str(error)
        name = f"{generator.path}#labels.json"
        super().__init__(tree, config, Files(name, name, keys=self.navigation.keys), generator)
        whole_values = (rf"\A{re.escape(value.strip())}\Z" for value in sorted(set(self.navigation.settings)))
        self.syntax = structs.replace(self.syntax, protect=(*whole_values, *self.syntax.protect))

    @cached_property
    def _catalogs(self) -> dict[str, Catalog]:
        return {f"{self.generator.path}#{each.name}.json": each for each in self.navigation.catalogs}

    @cached_property
    def candidates(self) -> list[str]:
        """The catalogs' sources. A config that cannot be read has one, which is skipped with the cause."""
        return [self.files.source] if self._error else list(self._catalogs)

    def read(self, source: str, limit: int) -> bytes | None:
        if self._error:
            raise PageError(self._error)
        return self._catalogs[source].source[:limit]

    def target(self, source: str, folder: str) -> str:
        return source if self._error else self._catalogs[source].target
