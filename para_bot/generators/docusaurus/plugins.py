"""The content plugins of a Docusaurus site: where their pages are, and which of those they build."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from para_bot.config import Files
from para_bot.generators.answers import Matcher, Rule
from para_bot.generators.base import Generator
from para_bot.generators.common.script import Scripts
from para_bot.generators.common.unpublished import below, globs
from para_bot.generators.common.values import Computed, Value, member, objects, patterns, string
from para_bot.generators.docusaurus.locales import Locales
from para_bot.paths import within

_FOLDERS = {"docs": "docs", "blog": "blog", "pages": "src/pages"}


class Plugin(NamedTuple):
    """One instance of the docs, blog or pages plugin."""

    kind: str
    options: Value
    site: str

    @property
    def id(self) -> str:
        return string(member(self.options, "id")).removeprefix("default")

    @property
    def i18n_folder(self) -> str:
        return f"docusaurus-plugin-content-{self.kind}-{self.id}".removesuffix("-")

    @property
    def folder(self) -> str:
        return posixpath.normpath(f"{self.site}/{string(member(self.options, 'path'), _FOLDERS[self.kind])}")

    def versioned(self, what: str) -> str:
        return posixpath.normpath(f"{self.site}/{self.id}{'_' * bool(self.id)}versioned_{what}")


def content_plugins(config: Value, site: str) -> Iterator[Plugin]:
    for key in ("presets", "plugins"):
        for name, options in _named(member(config, key)):
            if name.endswith("classic"):
                kinds = (kind for kind in _FOLDERS if member(options, kind) is not False)
                yield from (Plugin(kind, member(options, kind), site) for kind in kinds)
            elif found := re.search(r"content-(docs|blog|pages)\b", name):
                yield Plugin(found[1], options, site)


def _named(listed: Value) -> Iterator[tuple[str, Value]]:
    """Yield the name and the options of each preset or plugin in a list."""
    if isinstance(listed, str):
        yield listed, None
    elif isinstance(listed, list) and len(listed) == 2 and string(listed[0]) and any(objects(listed[1])):
        yield string(listed[0]), listed[1]
    elif isinstance(listed, list | Computed):
        for part in listed if isinstance(listed, list) else listed.parts:
            yield from _named(part)


def content_roots(generator: Generator) -> list[Files]:
    roots, top = [], Locales(generator).top
    for plugin in content_plugins(Scripts(generator.tree).export(generator.path), generator.folder):
        target = f"{top}/{{lang}}/{plugin.i18n_folder}"
        if plugin.kind == "docs":
            roots.append(Files(plugin.folder, f"{target}/current/{{path}}"))
            roots.append(Files(plugin.versioned("docs"), f"{target}/{{path}}"))
        else:
            roots.append(Files(plugin.folder, f"{target}/{{path}}"))
        if plugin.kind == "blog":
            for name, label in (("authors.yml", "title"), ("tags.yml", "label")):
                roots.append(
                    Files(f"{plugin.folder}/{name}", f"{target}/{name}", keys=(label, "description"))
                )
    return roots


def unpublished(generator: Generator, default_exclude: list[str]) -> Rule:
    """Return what `include` and `exclude` of the plugins leave out."""
    hiders = {}  # by folder
    for plugin in content_plugins(Scripts(generator.tree).export(generator.path), generator.folder):
        is_set = member(plugin.options, "exclude") is not None
        exclude = patterns(plugin.options, "exclude") if is_set else default_exclude
        include = patterns(plugin.options, "include") or ["**"]
        versioned = plugin.versioned("docs")
        versions = generator.tree.listing(versioned)[0] if plugin.kind == "docs" else ()
        for top in (plugin.folder, *(f"{versioned}/{name}" for name in versions)):
            hiders[top] = _hider(top, include, exclude)

    def hides(path: str) -> bool:
        # One plugin often excludes a folder because another builds it.
        answers = [hider(path) for top, hider in hiders.items() if within(path, top)]
        return bool(answers) and all(answers)

    return Rule(hides, covers_translations=True)


def _hider(top: str, include: list[str], exclude: list[str]) -> Matcher:
    is_in, is_out = globs(".", include), globs(".", exclude)
    return below(top, lambda path: is_out(path) or not is_in(path))
