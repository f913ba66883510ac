"""Declares a language to Hugo, in a file of its own beside the site's config."""

import json
import posixpath
from collections.abc import Iterator
from functools import partial

from para_bot.config import Files
from para_bot.formats.keyed.nodes import read_nodes
from para_bot.generators.answers import Change
from para_bot.generators.base import SiteLanguage
from para_bot.generators.common.changes import new_file
from para_bot.generators.common.settings import table
from para_bot.generators.common.splice import yaml_with
from para_bot.generators.hugo.settings import hugo_settings, language_file, language_settings, source_key
from para_bot.languages import is_right_to_left, native_name, normal_code, standard_code


def turn_on(site: SiteLanguage, pages: Files) -> Iterator[Change]:
    yield from _default_language(site)
    source = source_key(hugo_settings(site.generator), site.source_language)
    for code, folder in ((site.source_language, source), (site.code, site.folder)):
        settings = hugo_settings(site.generator)
        languages = table(settings.get("languages"))
        if folder.lower() in languages:
            continue
        # Hugo 0.158 renamed these keys. A site that has an old name gets the old ones.
        old = "languagecode" in settings or "languagename" in language_settings(settings, source)
        weights = [
            each["weight"] for each in map(table, languages.values()) if isinstance(each.get("weight"), int)
        ]
        keys: dict[str, object] = {"languageName" if old else "label": native_name(code)}
        if weights or not languages:  # else a weight would put it before the others
            keys["weight"] = max(weights, default=0) + 1
        if code == site.code:
            keys["languageCode" if old else "locale"] = standard_code(code)
            if host := language_settings(settings, source).get("baseurl"):  # then each language needs one
                keys["baseURL"] = f"{str(host).rstrip('/')}/{folder}/"
                step = f"Serve public/{folder} at {keys['baseURL']}, or give the language another `baseURL`."
                yield Change(language_file(site.generator, folder), step)
        if is_right_to_left(code):
            keys["languageDirection" if old else "direction"] = "rtl"
        own_folder = pages.target.removesuffix("/{path}").replace("{lang}", folder)
        if code == site.code and "{" not in own_folder:
            keys["contentDir"] = posixpath.relpath(f"/{own_folder}", f"/{site.generator.folder}")
            if "mounts" in table(settings.get("module")):
                yield Change(site.generator.path, f"Mount {keys['contentDir']} as `content` for {folder}.")
        text = json.dumps(keys, ensure_ascii=False, indent=2) + "\n"
        yield from new_file(
            site.tree, language_file(site.generator, folder), text, f"Write `{' '.join(text.split())}`."
        )


def _default_language(site: SiteLanguage) -> Iterator[Change]:
    """Name the pages' language where the config leaves Hugo to take it for English."""
    code, path = normal_code(site.source_language), site.generator.path
    if code != "en" and hugo_settings(site.generator).keys().isdisjoint(
        ("defaultcontentlanguage", "languages")
    ):
        yield Change(path, f"Set `defaultContentLanguage` to `{code}`.", partial(_with_default, path, code))


def _with_default(path: str, code: str, text: str) -> str:
    if path.endswith(".toml"):
        return f'defaultContentLanguage = "{code}"\n{text}'
    root = read_nodes(text, "json" if path.endswith(".json") else "yaml")
    return yaml_with(text, root, f'"defaultContentLanguage": "{code}"', f'defaultContentLanguage: "{code}"')
