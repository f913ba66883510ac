"""The locales of a Docusaurus site, and the folders of their translations."""

from para_bot.generators.base import Generator
from para_bot.generators.common.script import Scripts
from para_bot.generators.common.values import LabelFinder, member, objects, string


class Locales:
    """The config's `i18n`. A locale's folder has its name, unless `localeConfigs` gives it a `path`."""

    def __init__(self, generator: Generator) -> None:
        i18n = member(Scripts(generator.tree).export(generator.path), "i18n") if generator.path else None
        finder = LabelFinder(has_patterns=False)
        self._configs = member(i18n, "localeConfigs")
        self._listed = list(filter(None, map(string, finder.items(member(i18n, "locales")))))
        self._are_computed = bool(finder.computed)
        self._names = [*self._listed, *(name for each in objects(self._configs) for name in each)]
        self.default = string(member(i18n, "defaultLocale"))
        self.top = generator.at(string(member(i18n, "path"), "i18n"))

    def folder(self, locale: str) -> str:
        return string(member(self._configs, locale, "path"), locale).removeprefix("./").rstrip("/")

    def locale(self, folder: str) -> str:
        return next((name for name in self._names if self.folder(name) == folder), folder)

    def is_on(self, folder: str) -> bool:
        return self.locale(folder) in self._listed or self._are_computed

    @property
    def codes(self) -> dict[str, str]:
        """Each locale's language, by its folder."""
        return {self.folder(x): string(member(self._configs, x, "htmlLang"), x) for x in self._names}
