"""A Hugo site's settings, from all of its config files."""

import posixpath
from typing import Any
from urllib.parse import urlsplit

from para_bot.formats import suffixes
from para_bot.generators.base import Generator
from para_bot.generators.common.settings import code_in, merged, read_settings, strings, table
from para_bot.languages import normal_code, variant
from para_bot.paths import FileTree

_PAGE_TAILS = (".md", "/index.md", "/_index.md")


def language_file(generator: Generator, folder: str) -> str:
    """Return the path of the file that holds a language's own settings."""
    return posixpath.normpath(f"{generator.folder}/config/_default/languages.{folder}.json")


def hugo_settings(generator: Generator, *, without: str = "") -> dict[str, Any]:
    """Return the site's settings from all of its files but one. Keys outside lists are in lower case."""
    tree, folder = generator.tree, posixpath.normpath(f"{generator.folder}/config/_default")
    settings: dict[str, Any] = {}
    for path in dict.fromkeys((generator.path, *(f"{folder}/{name}" for name in tree.listing(folder)[1]))):
        if path != without and path.endswith(suffixes("strings")):
            name, *language = posixpath.basename(path).lower().split(".")[:-1]
            keys = lower_keys(read_settings(tree, path))
            if name not in ("hugo", "config") and not (language and name == "languages"):
                keys = lower_keys({name: keys[name] if keys.keys() == {name} else keys})
            settings = merged(settings, {"languages": {language[0]: keys}} if language else keys)
    return settings


def default_language(settings: dict[str, Any]) -> str:
    return code_in(settings.get("defaultcontentlanguage")) or "en"


def language_tag(keys: dict[str, Any]) -> str:
    """Return the code that a site or one of its languages gives to browsers; empty if it sets none."""
    return code_in(keys.get("locale", keys.get("languagecode")))


def declared_codes(settings: dict[str, Any]) -> dict[str, str]:
    """Return the code of each language that the site declares, by its key."""
    return {key: language_tag(table(keys)) or key for key, keys in table(settings.get("languages")).items()}


def source_key(settings: dict[str, Any], code: str) -> str:
    """Return the key of the source's language. That is the default one, unless the site declares it too."""
    default, declared = default_language(settings).lower(), declared_codes(settings)
    if normal_code(code) in declared:
        return normal_code(code)
    same = (key for key in (default, *declared) if variant(declared.get(key, key)) == variant(code))
    return next(same, default) if declared else default


def language_settings(settings: dict[str, Any], code: str) -> dict[str, Any]:
    return table(table(settings.get("languages")).get(normal_code(code)))


def content_folder(settings: dict[str, Any], code: str) -> str:
    """Return a language's `contentDir`; empty if the site names none."""
    return str(language_settings(settings, code).get("contentdir") or settings.get("contentdir") or "")


def mounts(settings: dict[str, Any]) -> list[dict[str, Any]]:
    return [lower_keys(each) for each in table(settings.get("module")).get("mounts") or ()]


def plain_content_folder(generator: Generator, source_language: str, folder: str) -> str:
    """Return the source's folder if a page's address in the language is the source's after `/{folder}`."""
    settings, layouts = hugo_settings(generator), f"{generator.folder}/layouts"
    is_plain = not (
        "baseurl" in language_settings(settings, folder)
        or urlsplit(str(settings.get("baseurl", ""))).path.strip("/")
        or settings.get("defaultcontentlanguageinsubdir")
        or any(
            generator.tree.is_file(f"{layouts}/{name}/render-link.html")
            for name in ("_markup", "_default/_markup")
        )
    )
    content = content_folder(settings, source_key(settings, source_language)) or "content"
    return f"{generator.folder}/{content}" if is_plain else ""


def theme_folders(generator: Generator, settings: dict[str, Any]) -> list[str]:
    top = settings.get("themesdir") or "themes"
    return [
        path
        for name in strings(settings.get("theme"))
        if not (path := generator.at(top, name)).startswith("..")
    ]


def page_at(tree: FileTree, content: str, address: str) -> str:
    """Return the page that an address such as `/guide/` names; empty if there is none."""
    paths = (posixpath.normpath(f"{content}/{address.strip('/')}{tail}") for tail in _PAGE_TAILS)
    is_local = address.startswith("/") and not address.startswith("//") and ".." not in address
    return next(filter(tree.is_file, paths), "") if is_local else ""


def lower_keys(value: object) -> dict[str, Any]:
    """Return a table as Hugo reads it: keys in any case, and `menu` for `menus`."""
    keys = table(value)
    names = {key: "menus" if str(key).lower() == "menu" else str(key).lower() for key in keys}
    return {
        names[key]: lower_keys(inner) if isinstance(inner, dict) else inner for key, inner in keys.items()
    }
