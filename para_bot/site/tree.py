"""Reads and writes inside one repository, and nowhere else. Paths are from its top, with slashes."""

import hashlib
import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Protocol

from para_bot.errors import PageError, UsageError
from para_bot.site.commits import Commits
from para_bot.site.ignored import ignored_below
from para_bot.state.paths import GIT_SETTINGS, LOCK, SCRATCH, STATE_DIR, staged_states, staging_paths

_log = logging.getLogger(__name__)


def within(path: str, top: str) -> bool:
    """Return whether `path` is `top` or lies below it."""
    return top in (".", path) or path.startswith(f"{top}/")


def is_passed_over(folder_name: str) -> bool:
    """Return whether a folder is one in which no page is looked for."""
    return folder_name[0] == "." or folder_name in ("node_modules", "site-packages")


class SourceTree(Protocol):
    """The files that sources are read from: the working tree, or a commit of another repository."""

    def is_file(self, path: str) -> bool: ...
    def is_dir(self, path: str) -> bool: ...
    def exists(self, path: str) -> bool: ...
    def read(self, path: str, limit: int = -1) -> bytes | None: ...
    def walk(self, folder: str) -> Iterator[str]: ...
    def listing(self, folder: str) -> tuple[list[str], list[str]]: ...

    def digest(self, path: str) -> str:
        """Return a digest of a file; empty if there is none."""

    def digest_in(self, tree: "Tree", path: str) -> str:
        """Return the same kind of digest for a file of the working tree."""

    def fetch(self, paths: Iterable[str]) -> None:
        """Get ready to read these files."""


class Tree:
    def __init__(self, root: Path) -> None:
        self._given_root = root
        self._plain: dict[str, bool] = {"": True}

    @cached_property
    def root(self) -> Path:
        return Path(os.path.realpath(self._given_root))

    @cached_property
    def _prefix(self) -> str:
        return f"{self.root}/".replace("//", "/")

    def _is_plain(self, folder: str) -> bool:
        """Return whether no part of a folder's path is a symbolic link."""
        if folder not in self._plain:
            self._plain[folder] = self._is_plain(folder.rpartition("/")[0]) and not os.path.islink(
                self._prefix + folder
            )
        return self._plain[folder]

    def is_link(self, path: str) -> bool:
        return not self._is_plain(path.rpartition("/")[0]) or os.path.islink(self._prefix + path)

    def is_inside(self, path: str) -> bool:
        if not self.is_link(path):
            return True
        real = Path(os.path.realpath(self._prefix + path))
        return real.is_relative_to(self.root) and ".git" not in real.relative_to(self.root).parts

    def is_file(self, path: str) -> bool:
        return os.path.isfile(self._prefix + path) and self.is_inside(path)

    def is_dir(self, path: str) -> bool:
        return os.path.isdir(self._prefix + path) and self.is_inside(path)

    def exists(self, path: str) -> bool:
        return os.path.lexists(self._prefix + path)

    def size(self, path: str) -> int:
        return os.path.getsize(self._prefix + path)

    def read(self, path: str, limit: int = -1) -> bytes | None:
        """Return at most `limit` bytes, or None if there is no such file."""
        if not self.is_inside(path):
            raise PageError(f"{path} is a symbolic link that leads out of the repository")
        try:
            with open(self._prefix + path, "rb", buffering=0) as file:
                return file.read(limit) if 0 <= limit < os.fstat(file.fileno()).st_size else file.readall()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise PageError(f"{path} cannot be read: {error.strerror}") from None

    def digest(self, path: str) -> str:
        return hashlib.sha256(self.read(path) or b"").hexdigest()[:20] if self.is_file(path) else ""

    def digest_in(self, tree: "Tree", path: str) -> str:
        return tree.digest(path)

    def blob_id(self, path: str) -> str:
        """Return the id that git gives a file's content."""
        content = self.read(path) or b""
        return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()

    def same_content(self, one: str, other: str) -> bool | None:
        """Return whether two files are the same, if that is known without reading them."""
        return None

    def ignored(self, folder: str) -> tuple[str, ...]:
        """Return what git ignores below a folder: files, and folders with a slash at their end."""
        found = ignored_below(Path(os.path.realpath(self._prefix + folder))) if self.is_dir(folder) else ()
        return tuple(f"{folder}/{path}".replace("/./", "/").removeprefix("./") for path in found)

    def commits(self) -> Commits:
        return Commits(self.root)

    def with_history(self) -> Path:
        """Return the root, for a git command that reads history. A clone that has none yet fetches it."""
        return self.root

    def fetch(self, paths: Iterable[str]) -> None:
        """Do nothing, as the files are here."""

    def walk(self, folder: str, *, hidden: bool = False) -> Iterator[str]:
        """Yield the files below a folder. Links to folders are not followed."""
        if not self.is_dir(folder):
            return
        with os.scandir(self._prefix + folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
        for entry in entries:
            path = entry.name if folder == "." else f"{folder}/{entry.name}"
            if not entry.is_dir(follow_symlinks=False):
                yield path
            elif hidden or not is_passed_over(entry.name):
                yield from self.walk(path, hidden=hidden)

    def listing(self, folder: str) -> tuple[list[str], list[str]]:
        """Return the names of the folders in a folder, and of all else in it. Links count as files."""
        with suppress(OSError), os.scandir(self._prefix + folder) as listing:
            is_folder = {entry.name: entry.is_dir(follow_symlinks=False) for entry in listing}
            names = sorted(is_folder)
            return [name for name in names if is_folder[name]], [
                name for name in names if not is_folder[name]
            ]
        return [], []

    def check_writable(self, path: str) -> None:
        if self.is_link(path):
            raise PageError(f"{path} is or lies behind a symbolic link, and Para bot writes through none")

    def _place_for(self, path: str) -> str:
        self.check_writable(path)
        os.makedirs(os.path.dirname(self._prefix + path), exist_ok=True)
        return self._prefix + path

    def put(self, path: str, data: bytes) -> None:
        with open(self._place_for(path), "wb") as file:
            file.write(data)

    def _move(self, old: str, new: str) -> None:
        os.replace(self._prefix + old, self._place_for(new))

    def write(self, path: str, data: bytes) -> None:
        """Write a file so that a kill leaves it either as it was or complete."""
        with _as_page_error(path):
            self.put(SCRATCH, data)
            self._move(SCRATCH, path)

    def append(self, path: str, data: bytes) -> None:
        with open(self._place_for(path), "ab") as file:
            file.write(data)

    def remove(self, path: str) -> None:
        """Remove the file, and the folders that it leaves empty."""
        self.check_writable(path)
        with suppress(FileNotFoundError):
            os.remove(self._prefix + path)
        with suppress(OSError):
            while path := path.rpartition("/")[0]:
                os.rmdir(self._prefix + path)

    def write_pair(self, page: str, content: bytes, state: str, record: bytes) -> None:
        """Write a page and its state, both or neither. Once the page is moved, `recover` does the rest."""
        staged_page, staged_state = staging_paths(state)
        with _as_page_error(page):
            self.check_writable(page)
            self.put(staged_page, content)
            self.write(staged_state, record)
            self._move(staged_page, page)
            self._move(staged_state, state)

    def recover(self, folder: str) -> None:
        """Finish or undo a `write_pair` that was cut off."""
        files = set(self.walk(folder, hidden=True))
        for state in staged_states(files):
            staged_page, staged_state = staging_paths(state)
            if staged_page in files:
                self.remove(staged_state)  # first, or a second kill would leave it to be moved into place
                self.remove(staged_page)
            else:
                self._move(staged_state, state)

    @contextmanager
    def locked(self) -> Iterator[bool]:
        """Hold the writers' lock, and yield whether that took a wait. A killed process frees it."""
        from filelock import FileLock, Timeout

        if self.is_link(LOCK):
            raise UsageError(
                f"{LOCK} is or lies behind a symbolic link. Make {STATE_DIR} an ordinary folder."
            )
        lock, waited = FileLock(self._prefix + LOCK), False
        try:
            lock.acquire(blocking=False)
        except Timeout:
            _log.warning("Another Para bot is working in this folder. Waiting for it.")
            lock.acquire()
            waited = True
        try:
            for path, content in GIT_SETTINGS.items():
                if not self.exists(path):
                    self.write(path, content)
            yield waited
        finally:
            lock.release()


@contextmanager
def _as_page_error(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PageError(f"{path} cannot be written: {error.strerror}") from None
