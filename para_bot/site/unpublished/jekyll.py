"""Jekyll: `exclude`, `_drafts`, and `defaults` that set `published: false`."""

import re
from fnmatch import fnmatchcase
from typing import Any

from para_bot.site.generators import Generator
from para_bot.site.navigation.settings import read_settings, table
from para_bot.site.tree import SourceTree
from para_bot.site.unpublished.rule import Rule, below, globs, in_site, strings, text_at

_OWN_CHOICE = re.compile(r"(?m)^published: *true\b")


def rule(tree: SourceTree, generator: Generator, _folder: str) -> Rule:
    is_set = re.search("exclude|published|source", generator.config)
    settings = read_settings(tree, generator.path) if is_set else {}
    top = in_site(generator, settings.get("source") or ".")
    exclude, include = strings(settings.get("exclude")), strings(settings.get("include"))
    scopes = [(globs(".", [scope]), is_on) for scope, is_on in _published_by_scope(settings)]

    def hides(path: str) -> bool:
        if "_drafts" in path.split("/") or (_matches(path, exclude) and not _matches(path, include)):
            return True
        is_on = next((is_on for covers, is_on in scopes if covers(path)), True)
        return not is_on and not _OWN_CHOICE.search(text_at(tree, f"{top}/{path}"))

    return Rule(below(top, hides), covers_images=True)


def _matches(path: str, patterns: list[str]) -> bool:
    """Return whether a pattern names the file or a folder of it. Jekyll's `*` also matches slashes."""
    names = (pattern.removeprefix("./").strip("/") for pattern in patterns)
    return any(fnmatchcase(path, name) or fnmatchcase(path, f"{name}/*") for name in names)


def _published_by_scope(settings: dict[str, Any]) -> list[tuple[str, bool]]:
    """Return each path for which `defaults` sets `published`, with its value; the longest first."""
    found = []
    for default in map(table, settings.get("defaults") or ()):
        scope, value = table(default.get("scope")), table(default.get("values")).get("published")
        collection = "" if scope.get("type") in (None, "pages") else f"**/_{scope['type']}"
        if isinstance(value, bool):
            found.append((str(scope.get("path") or collection or "**"), value))
    return sorted(found, key=lambda each: -len(each[0].strip("*")))
