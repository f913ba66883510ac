"""Paths count from the top of a repository, and have slashes."""

from collections.abc import Iterable, Iterator
from typing import Protocol


def within(path: str, top: str) -> bool:
    """Return whether `path` is `top` or lies below it."""
    return top in (".", path) or path.startswith(f"{top}/")


class FileTree(Protocol):
    """A repository's files, to read: the working tree, or a commit."""

    def is_file(self, path: str) -> bool: ...
    def is_dir(self, path: str) -> bool: ...
    def exists(self, path: str) -> bool: ...
    def read(self, path: str, limit: int = -1) -> bytes | None: ...
    def walk(self, folder: str) -> Iterator[str]: ...
    def listing(self, folder: str) -> tuple[list[str], list[str]]: ...

    def fetch(self, paths: Iterable[str]) -> None:
        """Get ready to read these files."""
