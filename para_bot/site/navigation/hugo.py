"""Hugo: its settings, and the part of them that each language has for itself."""

import posixpath
import re
from typing import Any
from urllib.parse import urlsplit

from para_bot.config import Files
from para_bot.formats import suffixes
from para_bot.languages import normal_code
from para_bot.results import Gap
from para_bot.site.generators import Generator
from para_bot.site.navigation.hugo_texts import TEXT_KEYS, is_setting, is_text_key, settings_in
from para_bot.site.navigation.model import Catalog, Navigation, SiteLanguage
from para_bot.site.navigation.settings import read_settings, table
from para_bot.site.tree import SourceTree, Tree

_CATALOG_KEYS = (
    *TEXT_KEYS, "menus.*.name", "menus.*.title", "params.*.title", "params.*.label", "params.*text",
    "buttons.name",
)  # fmt: skip
# What says which language it is, and so is not handed on to another.
_IDENTITY = """
    label languagename locale languagecode direction languagedirection weight contentdir baseurl disabled
""".split()
_PAGE_TAILS = (".md", "/index.md", "/_index.md")
_SWITCHER = re.compile(rb"Translations|Languages|\.Sites|\.Rotate")


def language_file(generator: Generator, folder: str) -> str:
    """Return the path of the file that holds a language's own settings."""
    return posixpath.normpath(f"{generator.folder}/config/_default/languages.{folder}.json")


def hugo_settings(tree: SourceTree, generator: Generator, *, without: str = "") -> dict[str, Any]:
    """Return the site's settings from all of its files but one. Keys outside lists are in lower case."""
    folder = posixpath.normpath(f"{generator.folder}/config/_default")
    settings: dict[str, Any] = {}
    for path in dict.fromkeys((generator.path, *(f"{folder}/{name}" for name in tree.listing(folder)[1]))):
        if path != without and path.endswith(suffixes("strings")):
            name, *language = posixpath.basename(path).lower().split(".")[:-1]
            keys = _lower(read_settings(tree, path))
            if name not in ("hugo", "config") and not (language and name == "languages"):
                keys = _lower({name: keys[name] if keys.keys() == {name} else keys})
            settings = _merged(settings, {"languages": {language[0]: keys}} if language else keys)
    return settings


def default_language(settings: dict[str, Any]) -> str:
    return str(settings.get("defaultcontentlanguage") or "en")


def language_settings(settings: dict[str, Any], code: str) -> dict[str, Any]:
    return table(table(settings.get("languages")).get(normal_code(code)))


def content_folder(settings: dict[str, Any], code: str) -> str:
    """Return a language's `contentDir`; empty if the site names none."""
    return str(language_settings(settings, code).get("contentdir") or settings.get("contentdir") or "")


def plain_content_folder(tree: Tree, generator: Generator, source_language: str, folder: str) -> str:
    """Return the source's folder if a page's address in the language is the source's after `/{folder}`."""
    settings, layouts = hugo_settings(tree, generator), f"{generator.folder}/layouts"
    is_plain = not (
        "baseurl" in language_settings(settings, folder)
        or urlsplit(str(settings.get("baseurl", ""))).path.strip("/")
        or settings.get("defaultcontentlanguageinsubdir")
        or any(tree.is_file(f"{layouts}/{name}/render-link.html") for name in ("_markup", "_default/_markup"))
    )
    return f"{generator.folder}/{content_folder(settings, source_language) or 'content'}" if is_plain else ""


def page_at(tree: Tree, content: str, address: str) -> str:
    """Return the page that an address such as `/guide/` names; empty if there is none."""
    paths = (posixpath.normpath(f"{content}/{address.strip('/')}{tail}") for tail in _PAGE_TAILS)
    is_local = address.startswith("/") and not address.startswith("//") and ".." not in address
    return next(filter(tree.is_file, paths), "") if is_local else ""


def content_roots(tree: Tree, generator: Generator, source_language: str) -> list[Files]:
    """Return the entry for the site's own interface strings."""
    folder = posixpath.normpath(f"{generator.folder}/i18n")
    return [
        Files(f"{folder}/{source_language}{ext}", f"{folder}/{{lang}}{ext}") for ext in suffixes("strings")
    ]


def read_navigation(site: SiteLanguage) -> Navigation:
    tree, target = site.tree, language_file(site.generator, site.folder)
    settings, whole = hugo_settings(tree, site.generator, without=target), hugo_settings(tree, site.generator)
    source = language_settings(settings, site.source_language)
    shared: dict[str, Any] = {key: settings[key] for key in ("copyright", "menus") if key in settings}
    shared["params"] = _with_text(table(settings.get("params")))
    labels = _merged(shared, {key: value for key, value in source.items() if key not in _IDENTITY})
    content = plain_content_folder(tree, site.generator, site.source_language, site.folder)
    for name, entries in table(labels.get("menus")).items():
        labels["menus"][name] = [_lower(table(entry)) for entry in entries or ()]
        for entry in labels["menus"][name]:
            if "name" in entry:
                entry.setdefault("identifier", entry["name"])  # by which other entries name their parent
            if content and page_at(tree, content, str(entry.get("url"))):
                entry["url"] = f"/{site.folder}{entry['url']}"
    labels = _without(labels, language_settings(settings, site.folder))
    is_on = normal_code(site.folder) in table(whole.get("languages"))
    # What `init` wrote there to declare the language is part of the source, and so no stray addition.
    declared = {key: value for key, value in read_settings(tree, target).items() if key.lower() in _IDENTITY}
    catalogs = [Catalog("labels", target, declared | labels)] if labels else []
    gaps = _theme_gaps(site, settings)
    return Navigation(
        is_on, catalogs, gaps, keys=_CATALOG_KEYS, settings=tuple(settings_in(labels.get("params")))
    )


def _theme_gaps(site: SiteLanguage, settings: dict[str, Any]) -> list[Gap]:
    tree, named, gaps = site.tree, settings.get("theme") or [], []
    themes = [site.path("themes", str(name)) for name in ([named] if isinstance(named, str) else named)]
    strings = [
        path for top in (site.path("."), *themes) for path in tree.walk(f"{top}/i18n".removeprefix("./"))
    ]
    by_language = {normal_code(posixpath.basename(path).partition(".")[0]): path for path in strings}
    source = by_language.get(normal_code(site.source_language), "")
    if source.startswith(tuple(themes)) and normal_code(site.folder) not in by_language:
        remedy = f"Copy that file to {site.path('i18n')}, and run `para-bot init` again."
        gaps.append(Gap("The theme's own strings", remedy, (source,)))
    layouts = [path for top in (site.path("."), *themes) for path in tree.walk(f"{top}/layouts")]
    is_all_here = "module" not in settings and all(map(tree.is_dir, themes))
    if layouts and is_all_here and not any(_SWITCHER.search(tree.read(path) or b"") for path in layouts):
        gaps.append(Gap("The layouts have no language switcher", "Link to each of `.Translations` in one."))
    return gaps


def _lower(keys: dict[Any, Any]) -> dict[str, Any]:
    """Return a table as Hugo reads it: keys in any case, and `menu` for `menus`."""
    names = {key: "menus" if str(key).lower() == "menu" else str(key).lower() for key in keys}
    return {names[key]: _lower(value) if isinstance(value, dict) else value for key, value in keys.items()}


def _merged(base: dict[str, Any], top: dict[str, Any]) -> dict[str, Any]:
    nested = (key for key in top if isinstance(top[key], dict) and isinstance(base.get(key), dict))
    return base | top | {key: _merged(base[key], top[key]) for key in nested}


def _without(keys: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """Return the settings that `own` lacks, with no empty table."""
    rest = {
        key: _without(value, table(own.get(key))) if isinstance(value, dict) else value
        for key, value in keys.items()
        if isinstance(value, dict) or key not in own
    }
    return {key: value for key, value in rest.items() if value != {}}


def _with_text(params: dict[str, Any]) -> dict[str, Any]:
    """Return the parameters that hold text. A list stays whole, since Hugo merges none."""
    kept: dict[str, Any] = {}
    for key, value in params.items():
        if isinstance(value, dict):
            kept[key] = _with_text(value)
        elif isinstance(value, list):
            has_text = key == "buttons" or any(_with_text(_lower(table(item))) for item in value)
            kept[key] = has_text and value
        elif isinstance(value, str):
            is_word = key.endswith("text") and key != "text" and " " not in value  # `context = "Docs"`
            kept[key] = is_text_key(key) and not is_word and not is_setting(key, value, params) and value
    return {key: value for key, value in kept.items() if value}
