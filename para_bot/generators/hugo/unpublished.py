"""What Hugo leaves out: `ignoreFiles`, drafts by `cascade`, and pages that only templates may use."""

import posixpath
import re
from contextlib import suppress
from functools import cache, cached_property
from typing import Any

from para_bot.errors import PageError
from para_bot.formats.keyed.front import find_front
from para_bot.generators.answers import Rule
from para_bot.generators.base import Generator
from para_bot.generators.common.settings import parse_settings, strings, text_at
from para_bot.generators.common.unpublished import any_of, folders_above, glob_regex, globs
from para_bot.generators.hugo.settings import (
    content_folder,
    default_language,
    hugo_settings,
    lower_keys,
    mounts,
)
from para_bot.paths import within

_SETTING = re.compile(r"cascade|headless|draft|build", re.I)
_INDEX = re.compile(r"(_?index)(?:\.[\w-]+)?\.(?:md|markdown)")
_PAGES = (".md", ".markdown")
_Keys = dict[str, Any]


def unpublished(generator: Generator, folder: str) -> Rule:
    settings = hugo_settings(generator) if generator.path else {}
    content = generator.at(content_folder(settings, default_language(settings)) or "content")
    ignored = [re.compile(pattern) for pattern in strings(settings.get("ignorefiles"))]
    unmounted = (
        globs(generator.at(x.get("source")), strings(x.get("excludefiles"))) for x in mounts(settings)
    )
    pages = _Pages(generator, content if within(folder, content) else folder, settings)
    hides = any_of(lambda path: any(each.search(f"/{path}") for each in ignored), *unmounted, pages.hides)
    return Rule(hides, covers_images=True)


class _Pages:
    """What pages take over from their bundle, their sections and the site's config.

    `cascade: {draft: true}` in `a/_index.md` hides `a/b.md`. With no `a/_index.fr.md`, `a/b.fr.md` shows.
    """

    def __init__(self, generator: Generator, content: str, settings: _Keys) -> None:
        self._tree, self._generator, self._content, self._settings = (
            generator.tree,
            generator,
            content,
            settings,
        )
        self._indexes, self._keys = cache(self._read_indexes), cache(self._read_keys)

    def hides(self, path: str) -> bool:
        if not within(path, self._content):
            return False
        folders = folders_above(path, self._content)
        page = next(filter(None, (self._indexes(each).get("index") for each in folders[:-1])), path)
        sections = [self._keys(index) for each in folders if (index := self._indexes(each).get("_index"))]
        keys: _Keys = {}
        for holder in (self._settings, *reversed(sections)):
            cascades = holder.get("cascade")
            for cascade in map(lower_keys, reversed(cascades) if isinstance(cascades, list) else [cascades]):
                keys |= cascade if self._reaches(cascade, page) else {}
        if not page.endswith(_PAGES):
            return False
        is_cascaded = keys.get("draft") is True
        if keys or posixpath.basename(page).startswith("index"):
            keys |= self._keys(page)
        # A page's own `draft` goes into its translation, and covers the images of its bundle there.
        if keys.get("draft") is True and (is_cascaded or (page != path and path.endswith(_PAGES))):
            return True
        build = lower_keys(keys.get("build") or keys.get("_build"))
        is_unlisted = all(build.get(key) in ("never", False) for key in ("render", "list"))
        return (keys.get("headless") is True or is_unlisted) and not self._is_in_templates(page)

    def _address(self, page: str) -> str:
        inside = posixpath.relpath(f"/{page}", f"/{self._content}")
        return re.sub(r"(?:/_?index)?(?:\.[a-z]{2}(?:-\w+)?)?\.\w+$", "", f"/{inside}".lower())

    def _reaches(self, cascade: _Keys, page: str) -> bool:
        target = lower_keys(cascade.get("target") or cascade.get("_target"))
        kind = "section" if posixpath.basename(page).startswith("_index") else "page"
        facts = {"path": self._address(page), "kind": kind, "environment": "production"}
        return all(
            re.fullmatch(glob_regex(str(target.get(key, "**")).lower()), fact) for key, fact in facts.items()
        )

    def _is_in_templates(self, page: str) -> bool:
        """Return whether a template names the page or its section, as in `site.GetPage "/banners"`."""
        names = "|".join(map(re.escape, filter(None, self._address(page).split("/")))) or "(?!)"
        return bool(re.search(rf'["`/](?:{names})["`/.]', self._look_ups))

    @cached_property
    def _look_ups(self) -> str:
        """The site's and its themes' templates that get a page by its name."""
        themes = self._generator.at("themes")
        tops = (self._generator.at(), *(f"{themes}/{name}" for name in self._tree.listing(themes)[0]))
        paths = [path for top in tops for path in self._tree.walk(posixpath.normpath(f"{top}/layouts"))]
        self._tree.fetch(paths)
        return "".join(text.lower() for path in paths if "GetPage" in (text := text_at(self._tree, path)))

    def _read_indexes(self, folder: str) -> dict[str, str]:
        """Return a folder's `index` and `_index` pages. The shortest name is the source language's."""
        found = filter(None, map(_INDEX.fullmatch, sorted(self._tree.listing(folder)[1], key=len)[::-1]))
        return {name[1]: posixpath.normpath(f"{folder}/{name[0]}") for name in found}

    def _read_keys(self, page: str) -> _Keys:
        """Return a page's front matter, if it may hold one of the settings and is valid."""
        front = find_front(text_at(self._tree, page).replace("\r\n", "\n") + "\n\n")
        if front and _SETTING.search(front.text):
            with suppress(PageError):
                return lower_keys(parse_settings(front.text, front.notation))
        return {}
