"""The files of one commit of another repository, read as a `Tree`'s are."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator

from para_bot.errors import PageError
from para_bot.git.objects import FOLDER, LINK, SUBMODULE
from para_bot.git.source_clone import SourceClone
from para_bot.site.tree import Tree, is_passed_over

_MOST_HOPS = 8  # from one symbolic link to the next


class Snapshot:
    """All names are known from the start. Contents are fetched when they are needed."""

    def __init__(self, clone: SourceClone, commit: str) -> None:
        self._clone = clone
        self._blobs: dict[str, str] = {}  # by path
        self._links: set[str] = set()
        self._names: dict[str, list[str]] = defaultdict(list, {".": []})  # by folder
        self._loaded: dict[str, bytes] = {}  # by blob
        for path, (mode, blob) in clone.files(commit, with_folders=True).items():
            folder, _, name = path.rpartition("/")
            # Git stores any name that it is given, and these would lead out of the translation's folder.
            if mode == SUBMODULE or {"", ".", "..", ".git", ".para"}.intersection(path.lower().split("/")):
                continue
            self._names[folder or "."].append(name)
            if mode != FOLDER:
                self._blobs[path] = blob
            if mode == LINK:
                self._links.add(path)

    @property
    def paths(self) -> Iterable[str]:
        return self._blobs.keys()

    def is_file(self, path: str) -> bool:
        return posixpath.normpath(path) in self._blobs

    def is_dir(self, path: str) -> bool:
        return posixpath.normpath(path) in self._names

    def exists(self, path: str) -> bool:
        return self.is_file(path) or self.is_dir(path)

    def listing(self, folder: str) -> tuple[list[str], list[str]]:
        names = sorted(self._names.get(folder, ()))
        folders = [name for name in names if self.is_dir(f"{folder}/{name}")]
        return folders, [name for name in names if name not in folders]

    def walk(self, folder: str) -> Iterator[str]:
        for name in sorted(self._names.get(folder, ())):
            path = name if folder == "." else f"{folder}/{name}"
            if path in self._blobs:
                yield path
            elif not is_passed_over(name):
                yield from self.walk(path)

    def fetch(self, paths: Iterable[str]) -> None:
        """Download in one request those of the files that the cache lacks."""
        self._clone.fetch_blobs(self._blobs[path] for path in paths if path in self._blobs)

    def load(self, paths: Iterable[str]) -> None:
        """Fetch the files, and keep them in memory."""
        if blobs := {self._blobs[path] for path in paths if path in self._blobs} - self._loaded.keys():
            self._loaded |= self._clone.blobs(blobs)

    def read(self, path: str, limit: int = -1) -> bytes | None:
        if not (blob := self._blob(path)):
            return None
        content = self._content(blob)
        return content[:limit] if limit >= 0 else content

    def digest(self, path: str) -> str:
        """Return git's id of the file, which is known without its content."""
        try:
            return self._blob(path)[:20]
        except PageError:
            return ""

    def digests_in(self, tree: Tree, path: str) -> set[str]:
        return {blob[:20] for blob in tree.blob_ids(path)}

    def _content(self, blob: str) -> bytes:
        return self._loaded[blob] if blob in self._loaded else self._clone.blobs([blob])[blob]

    def _blob(self, path: str) -> str:
        """Return the id of the file at `path`, or at the end of its symbolic links; empty for none."""
        goal = posixpath.normpath(path)
        for _ in range(_MOST_HOPS):
            if goal not in self._links:
                return self._blobs.get(goal, "")
            written = os.fsdecode(self._content(self._blobs[goal]))
            goal = posixpath.normpath(posixpath.join(posixpath.dirname(goal), written))
            if goal.startswith(("/", "../")):
                raise PageError(f"{path} is a symbolic link that leads out of the repository")
        return ""
