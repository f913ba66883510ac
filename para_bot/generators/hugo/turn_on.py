"""Declares a language to Hugo, in a file of its own beside the site's config."""

import json
import posixpath
from collections.abc import Iterator

from para_bot.config import Files
from para_bot.generators.answers import Change
from para_bot.generators.base import SiteLanguage
from para_bot.generators.common.changes import new_file
from para_bot.generators.common.settings import table
from para_bot.generators.hugo.settings import hugo_settings, language_file, language_settings
from para_bot.languages import is_right_to_left, native_name


def turn_on(site: SiteLanguage, pages: Files) -> Iterator[Change]:
    for code, folder in ((site.source_language, site.source_language.lower()), (site.code, site.folder)):
        settings = hugo_settings(site.generator)
        languages = table(settings.get("languages"))
        if folder.lower() in languages:
            continue
        # Hugo 0.158 renamed these keys. A site that has an old name gets the old ones.
        old = "languagecode" in settings or "languagename" in language_settings(
            settings, site.source_language
        )
        weights = [
            each["weight"] for each in map(table, languages.values()) if isinstance(each.get("weight"), int)
        ]
        keys: dict[str, object] = {"languageName" if old else "label": native_name(code)}
        if weights or not languages:  # else a weight would put it before the others
            keys["weight"] = max(weights, default=0) + 1
        if code == site.code:
            keys["languageCode" if old else "locale"] = code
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
