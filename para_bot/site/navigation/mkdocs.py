"""MkDocs: the labels of its config, in a catalog that the generated hook looks them up in."""

import posixpath
from collections.abc import Iterator
from typing import Any

from para_bot.config import Files
from para_bot.results import Gap
from para_bot.site.generators import Generator
from para_bot.site.navigation.model import Catalog, Navigation, SiteLanguage
from para_bot.site.navigation.settings import read_settings, table
from para_bot.site.tree import SourceTree, Tree

FOLDER = "languages"  # from the site's
HOOK = f"{FOLDER}/hook.py"
_BOX_TITLES = "Note Abstract Info Tip Success Question Warning Failure Danger Bug Example Quote".split()
_BOX_TITLES += "Important Hint Caution".split()
_NAV_FILES = (".pages", ".nav.yml")
_MOST_PARENTS = 10


def content_roots(tree: Tree, generator: Generator, source_language: str) -> list[Files]:
    return []


def mkdocs_settings(tree: SourceTree, path: str) -> dict[str, Any]:
    """Return the keys of a config, with those of the files that it inherits."""
    settings = read_settings(tree, path)
    for _ in range(_MOST_PARENTS):
        path = posixpath.normpath(posixpath.join(posixpath.dirname(path), str(settings.pop("INHERIT", ".."))))
        if path.startswith(("..", "/")) or not tree.is_file(path):
            break
        parent = read_settings(tree, path)
        if isinstance(theme := settings.get("theme"), dict):
            settings["theme"] = table(parent.get("theme")) | theme
        settings = parent | settings
    return settings


def i18n_plugin(settings: dict[str, Any]) -> dict[str, Any]:
    """Return the options of mkdocs-static-i18n; none if the site does not use it."""
    return plugin_options(settings, "i18n")


def plugin_options(settings: dict[str, Any], name: str) -> dict[str, Any]:
    plugins = settings.get("plugins")
    listed = plugins if isinstance(plugins, list) else [plugins]
    return next((table(plugin[name]) for plugin in map(table, listed) if name in plugin), {})


def read_navigation(site: SiteLanguage) -> Navigation:
    settings = mkdocs_settings(site.tree, site.generator.path)
    docs, target = (
        site.path(str(settings.get("docs_dir") or "docs")),
        site.path(FOLDER, f"{site.folder}.json"),
    )
    files = list(site.tree.walk(docs))
    labels = list(_titles(settings["nav"]) if settings.get("nav") else _folder_titles(docs, files))
    labels += settings.get("copyright"), settings.get("site_description")
    labels += map(table(table(settings.get("extra")).get("consent")).get, ("title", "description"))
    palettes = table(settings.get("theme")).get("palette")
    labels += [table(table(each).get("toggle")).get("name") for each in palettes or ()]
    if plugin := i18n_plugin(settings):
        locales = [
            each for each in map(table, plugin.get("languages") or ()) if each.get("locale") == site.folder
        ]
        own = table(locales[0].get("nav_translations")) if locales else {}
        labels, is_on = [label for label in labels if label not in own], bool(locales)
    else:
        is_on = HOOK in (settings.get("hooks") or ())  # the first run adds its catalog
    catalog = {label: label for label in (*labels, *_BOX_TITLES) if isinstance(label, str)}
    unread = tuple(path for path in files if posixpath.basename(path) in _NAV_FILES)
    gaps = [Gap("Titles in the files of a navigation plugin", f"Add them to {target}.", unread)]
    return Navigation(is_on, [Catalog("labels", target, catalog)], gaps if unread else [])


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
