"""Finds the page that a link names on a Hugo site.

Hugo looks a page up in the reader's language alone. So a link to one that is not translated yet must name
the source's language, or it is dead, and a `relref` even stops the build.
"""

import posixpath
import re
from collections.abc import Iterable
from functools import cached_property

from para_bot.generators.base import Generator, PageFinder
from para_bot.generators.hugo.settings import (
    content_folder,
    hugo_settings,
    page_at,
    plain_content_folder,
    source_key,
)
from para_bot.languages import normal_code


class HugoPages(PageFinder):
    """A site's source pages, by the names that Hugo knows them by."""

    def __init__(self, generator: Generator, sources: Iterable[str], code: str, folder: str) -> None:
        settings = hugo_settings(generator)
        self._generator, self._code, self._folder = generator, code, folder
        self.language = source_key(settings, code)
        self._content = f"{generator.folder}/{content_folder(settings, self.language) or 'content'}"
        self._tail = re.compile(rf"(?i)(?:/_?index)?(?:\.{re.escape(self.language)})?(?:\.md|\.markdown)?$")
        is_on = normal_code(folder) in (settings.get("languages") or ())
        self._sources = {self._name(source): source for source in sources if is_on}
        self._by_last_word = {posixpath.basename(name): source for name, source in self._sources.items()}

    def _name(self, path: str) -> str:
        return self._tail.sub("", posixpath.normpath(path), count=1).lower()

    def referred_to(self, source: str, path: str) -> str:
        """Return the source that `relref` finds from a page; empty if it is none of these."""
        folders = (self._content,) if path.startswith("/") else (posixpath.dirname(source), self._content)
        found = (self._sources.get(self._name(f"{folder}/{path}")) for folder in folders)
        return next(filter(None, found), "") or self._by_last_word.get(self._name(path), "")

    def linked_to(self, source: str, path: str) -> str:
        """Return the source that a relative link leads to, as an address or else as a file."""
        by_address = (
            "" if path.endswith(".md") else self._sources.get(self._name(f"{self._name(source)}/{path}"))
        )
        return by_address or self._sources.get(self._name(f"{posixpath.dirname(source)}/{path}"), "")

    def at_address(self, address: str) -> str:
        return self._plain_content and page_at(self._generator.tree, self._plain_content, address)

    @cached_property
    def _plain_content(self) -> str:
        return plain_content_folder(self._generator, self._code, self._folder)

    def is_content(self, source: str) -> bool:
        """Return whether `reference` can name a page, which a mount from another folder prevents."""
        return self._name(source).startswith(self._name(self._content))

    def reference(self, source: str) -> str:
        """Return the shortcode for the address of a source page."""
        inside = posixpath.relpath(f"/{self._name(source)}", f"/{self._content.lower()}")
        path = posixpath.normpath(f"/{inside}")
        return f'{{{{< relref path="{path}" lang="{self.language}" >}}}}'
