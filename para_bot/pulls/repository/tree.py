"""The clone's working tree as the engine sees it: a file is fetched when it is first read."""

import os
import posixpath
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from para_bot.formats import suffixes
from para_bot.git.commits import Commits
from para_bot.pulls.repository.clone import Clone
from para_bot.site.tree import Tree

_ONE_BY_ONE = 5  # files of one type in one folder; then the rest of them are fetched together


class CloneTree(Tree):
    def __init__(self, clone: Clone) -> None:
        super().__init__(clone.root)
        self._clone = clone
        self._misses: Counter[tuple[str, str]] = Counter()

    def fetch(self, paths: Iterable[str]) -> None:
        """Fetch files in one request, ahead of their being read."""
        self._clone.fill(map(self._real, paths))

    def read(self, path: str, limit: int = -1) -> bytes | None:
        self._fetch_on_demand(path)
        return super().read(path, limit)

    def size(self, path: str) -> int:
        self._fetch_on_demand(path)
        return super().size(path)

    def _flush(self, file: BinaryIO) -> None:
        """Do nothing, as the clone does not outlast the run."""

    def blob_ids(self, path: str) -> set[str]:
        entry = self._clone.placeholder_for(path)
        return {entry.sha} if entry else super().blob_ids(path)

    def same_content(self, one: str, other: str) -> bool | None:
        first, second = map(self._clone.placeholder_for, (one, other))
        return first.sha == second.sha if first and second else None

    def ignored(self, folder: str) -> tuple[str, ...]:
        """Return nothing, as the clone has only tracked files."""
        return ()

    def commits(self) -> Commits:
        return self._clone.commits()

    def with_history(self) -> Path:
        self._clone.fetch_history(suffixes())
        return self.root

    def _real(self, path: str) -> str:
        """Return the path as git spells it, and past any symbolic links."""
        if self.is_link(path):
            return os.path.relpath(os.path.realpath(self.root / path), self.root)
        return posixpath.normpath(path)

    def _fetch_on_demand(self, path: str) -> None:
        """Fetch a placeholder's file. The sixth `.png` of a folder brings all its other `.png` files."""
        if not (self._clone.has_placeholders and self._clone.placeholder_for(path := self._real(path))):
            return
        folder, suffix = kind = posixpath.dirname(path), posixpath.splitext(path)[1]
        self._misses[kind] += 1
        names = self.listing(folder)[1] if self._misses[kind] > _ONE_BY_ONE else []
        alike = (posixpath.join(folder, name) for name in names if posixpath.splitext(name)[1] == suffix)
        self._clone.fill([path, *alike])
