"""Mintlify: a language's whole navigation is a catalog, to which `docs.json` refers."""

import posixpath
from collections.abc import Iterator
from typing import Any

from para_bot.generators.answers import Catalog, Navigation
from para_bot.generators.base import SiteLanguage
from para_bot.generators.common.settings import strings, table
from para_bot.generators.mintlify.settings import FOLDER, REFERENCE, by_language, entries_in, read_config
from para_bot.languages import closest_code, variant
from para_bot.results import Gap

_KEYS = (
    "group",
    "tab",
    "anchor",
    "dropdown",
    "product",
    "item",
    "tag",
    "description",
    "label",
    "header",
    "content",
)
_AROUND = ("banner", "navbar", "footer")  # a language's own replaces the site's
_DIVISIONS = ("pages", "groups", "tabs", "anchors", "dropdowns", "products", "versions", "menu")
_SPECIFICATIONS = ("openapi", "asyncapi")


def entry_of(site: SiteLanguage, languages: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """Return the language's entry in `navigation.languages`; empty if it has none."""
    referring = (each for each in languages.values() if each.get(REFERENCE) == f"{site.folder}.json")
    same = (
        each for code, each in languages.items() if code == site.folder or variant(code) == variant(site.code)
    )
    return next(referring, None) or next(same, {})


def read_navigation(site: SiteLanguage) -> Navigation:
    config = read_config(site.generator)
    languages, top = by_language(config), table(config.get("navigation"))
    source = languages.get(closest_code(site.source_language, languages)) or next(
        iter(languages.values()), top
    )
    if REFERENCE in source:
        beside = {key: value for key, value in source.items() if key != REFERENCE}
        source = read_config(site.generator, site.generator.at(FOLDER, source[REFERENCE])) | beside
    own, copier = entry_of(site, languages), _Copier(site)
    if own and REFERENCE not in own:
        wanted = set(_pages(copier.copy(source))) - set(_pages(own))
        remedy = "Add them there, or remove the language from `navigation.languages` and run `para-bot init`."
        gaps = [Gap("Pages that the language's own navigation lacks", remedy, tuple(sorted(wanted)))]
        return Navigation(True, gaps=gaps if wanted else [])
    if not own:
        return Navigation(False)
    around = {key: config[key] for key in _AROUND if key in config}
    labels = copier.copy(around | {key: source[key] for key in source if key not in ("language", "default")})
    gaps = [Gap("The links under `navigation.global`", "Move them to the source language's entry.")]
    catalog = Catalog("navigation", site.generator.at(FOLDER, f"{site.folder}.json"), labels)
    return Navigation(True, [catalog], gaps if "global" in top else [], keys=_KEYS)


def _pages(entry: object) -> Iterator[str]:
    return (page for key, value in entries_in(entry) if key in ("pages", "root") for page in strings(value))


class _Copier:
    """Makes a language's navigation from the source's. Mintlify wants no page in two languages."""

    def __init__(self, site: SiteLanguage) -> None:
        self._site = site

    def copy(self, entry: dict[str, Any]) -> dict[str, Any]:
        """Return an entry with the paths of translations, less the pages that have none."""
        copy = {key: self._value(key, value) for key, value in entry.items()}
        return {key: value for key, value in copy.items() if value is not None}

    def _value(self, key: str, value: Any) -> Any:
        if key in _SPECIFICATIONS:
            return self._specification(value)
        if isinstance(value, dict):
            copy = self.copy(value)
            is_emptied = any(name in value for name in _DIVISIONS) and copy.keys().isdisjoint(
                (*_DIVISIONS, *_SPECIFICATIONS, "root")
            )
            return None if is_emptied else copy
        if isinstance(value, list):
            return [each for item in value if (each := self._value(key, item)) is not None] or None
        if key in ("pages", "root"):  # a page, or else an address or an operation such as `GET /cups`
            return self._translation(value) if self._source(value) else value
        if key == "href" and str(value).startswith("/") and (path := self._translation(value)):
            return f"/{path}"
        return value

    def _specification(self, value: Any) -> Any:
        """Put the pages that Mintlify makes of an API's description into the language's folder."""
        if isinstance(value, list):
            return list(map(self._specification, value))
        options = value if isinstance(value, dict) else {"source": value}
        directory = str(options.get("directory") or "api-reference").strip("/")
        return options | {
            "directory": f"{self._site.folder}/{directory.removeprefix(f'{self._site.source_language}/')}"
        }

    def _source(self, address: object) -> str:
        paths = (self._site.generator.at(f"{address}{tail}") for tail in (".mdx", ".md"))
        return next(
            (path for path in paths if not path.startswith("..") and self._site.tree.is_file(path)), ""
        )

    def _translation(self, address: object) -> str | None:
        if not (target := self._site.translation_of(self._source(address))):
            return None
        return posixpath.splitext(posixpath.relpath(f"/{target}", f"/{self._site.generator.at()}"))[0]
