"""The labels of a Hugo site: the part of its settings that each language has for itself."""

import posixpath
import re
from typing import Any

from para_bot.generators.answers import Catalog, Navigation
from para_bot.generators.base import SiteLanguage
from para_bot.generators.common.settings import merged, read_settings, table
from para_bot.generators.hugo.params import TEXT_KEYS, is_setting, is_text_key, settings_in
from para_bot.generators.hugo.settings import (
    hugo_settings,
    language_file,
    language_settings,
    lower_keys,
    page_at,
    plain_content_folder,
    source_key,
    theme_folders,
)
from para_bot.languages import base_language, normal_code
from para_bot.results import Gap

_CATALOG_KEYS = (
    *TEXT_KEYS, "menus.*.name", "menus.*.title", "params.*.title", "params.*.label", "params.*text",
    "buttons.name",
)  # fmt: skip
# What says which language it is, and so is not handed on to another.
_IDENTITY = """
    label languagename locale languagecode direction languagedirection weight contentdir baseurl disabled
""".split()
_SWITCHER = re.compile(rb"Translations|Languages|\.Sites|\.Rotate")


def read_navigation(site: SiteLanguage) -> Navigation:
    tree, target = site.tree, language_file(site.generator, site.folder)
    settings, whole = hugo_settings(site.generator, without=target), hugo_settings(site.generator)
    source = language_settings(settings, source_key(settings, site.source_language))
    shared: dict[str, Any] = {key: settings[key] for key in ("copyright", "menus") if key in settings}
    shared["params"] = _with_text(table(settings.get("params")))
    labels = merged(shared, {key: value for key, value in source.items() if key not in _IDENTITY})
    content = plain_content_folder(site.generator, site.source_language, site.folder)
    for name, entries in table(labels.get("menus")).items():
        labels["menus"][name] = [lower_keys(entry) for entry in entries or ()]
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
    tree, themes, gaps = site.tree, theme_folders(site.generator, settings), []
    strings = [
        path
        for top in (site.generator.at("."), *themes)
        for path in tree.walk(f"{top}/i18n".removeprefix("./"))
    ]
    by_language = {normal_code(posixpath.basename(path).partition(".")[0]): path for path in strings}
    source = by_language.get(normal_code(site.source_language), "")
    if source.startswith(tuple(themes)) and {normal_code(site.folder), base_language(site.folder)}.isdisjoint(
        by_language
    ):
        remedy = f"Copy that file to {site.generator.at('i18n')}, and run `para-bot init` again."
        gaps.append(Gap("The theme's own strings", remedy, (source,)))
    layouts = [path for top in (site.generator.at("."), *themes) for path in tree.walk(f"{top}/layouts")]
    is_all_here = "module" not in settings and all(map(tree.is_dir, themes))
    if layouts and is_all_here and not any(_SWITCHER.search(tree.read(path) or b"") for path in layouts):
        gaps.append(Gap("The layouts have no language switcher", "Link to each of `.Translations` in one."))
    return gaps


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
            has_text = key == "buttons" or any(_with_text(lower_keys(item)) for item in value)
            kept[key] = has_text and value
        elif isinstance(value, str):
            is_word = key.endswith("text") and key != "text" and " " not in value  # `context = "Docs"`
            kept[key] = is_text_key(key) and not is_word and not is_setting(key, value, params) and value
    return {key: value for key, value in kept.items() if value}
