"""MkDocs: the labels of its config, in a catalog that the generated hook looks them up in."""

import posixpath
from collections.abc import Iterator

from para_bot.generators.answers import Catalog, Navigation
from para_bot.generators.base import SiteLanguage
from para_bot.generators.common.settings import table
from para_bot.generators.mkdocs.settings import (
    BUILD_SCRIPT,
    FOLDER,
    HOOK,
    MATERIAL_CODES,
    THEME_LANGUAGE,
    i18n_plugin,
    mkdocs_settings,
    plugin_languages,
)
from para_bot.languages import base_language, closest_code, native_name
from para_bot.results import Gap

_BOX_TITLES = "Note Abstract Info Tip Success Question Warning Failure Danger Bug Example Quote".split()
_BOX_TITLES += "Important Hint Caution".split()
_NAV_FILES = (".pages", ".nav.yml")


def read_navigation(site: SiteLanguage) -> Navigation:
    settings = mkdocs_settings(site.tree, site.generator.path)
    docs, target = (
        site.generator.at(str(settings.get("docs_dir") or "docs")),
        site.generator.at(FOLDER, f"{site.folder}.json"),
    )
    files = list(site.tree.walk(docs))
    labels = list(_titles(settings["nav"]) if settings.get("nav") else _folder_titles(docs, files))
    labels += settings.get("copyright"), settings.get("site_description")
    labels += map(table(table(settings.get("extra")).get("consent")).get, ("title", "description"))
    palettes = table(settings.get("theme")).get("palette")
    labels += [table(table(each).get("toggle")).get("name") for each in palettes or ()]
    has_script = site.tree.is_file(site.generator.at(BUILD_SCRIPT))
    if i18n_plugin(settings):
        locales = plugin_languages(settings)
        own = table(locales.get(site.folder, {}).get("nav_translations"))
        labels, is_on = [label for label in labels if label not in own], site.folder in locales
    else:  # the first run adds the catalog
        is_on = HOOK in (settings.get("hooks") or ()) or has_script
    catalog = {label: label for label in (*labels, *_BOX_TITLES) if isinstance(label, str)}
    facts = _facts(site, has_script=has_script)
    unread = tuple(path for path in files if posixpath.basename(path) in _NAV_FILES)
    gaps = [Gap("Titles in the files of a navigation plugin", f"Add them to {target}.", unread)]
    return Navigation(
        is_on,
        [Catalog("labels", target, catalog | facts)],
        gaps if unread else [],
        settings=tuple(facts.values()),
    )


def _facts(site: SiteLanguage, *, has_script: bool) -> dict[str, str]:
    """Return what a catalog tells the build about its language. A hook tells most of it from the folder."""
    code = closest_code(site.code, MATERIAL_CODES)
    if has_script:
        return {THEME_LANGUAGE: code or "en", "language.name": native_name(site.code)}
    return {} if code in ("", site.folder, base_language(site.folder)) else {THEME_LANGUAGE: code}


def _titles(nav: object) -> Iterator[object]:
    for item in nav if isinstance(nav, list) else [nav]:
        for title, below in table(item).items():
            yield title
            yield from _titles(below)


def _folder_titles(docs: str, files: list[str]) -> Iterator[object]:
    """Yield the titles that MkDocs makes of the folders' names where there is no `nav`."""
    for path in files:
        for name in path.removeprefix(f"{docs}/").split("/")[:-1] if path.endswith(".md") else ():
            title = name.replace("-", " ").replace("_", " ")
            yield title.capitalize() if title.islower() else title
