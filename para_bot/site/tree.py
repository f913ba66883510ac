"""Reads and writes inside one repository, and nowhere else. Paths are from its top, with slashes."""

import hashlib
import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Protocol

from para_bot.errors import PageError, UsageError
from para_bot.git.commits import Commits
from para_bot.git.local import ignored_below
from para_bot.git.runner import Git
from para_bot.paths import FileTree
from para_bot.state.paths import GIT_SETTINGS, LOCK, SCRATCH, STATE_DIR, staged_states, staging_paths

if TYPE_CHECKING:
    from filelock import BaseFileLock

_log = logging.getLogger(__name__)


def is_passed_over(folder_name: str) -> bool:
    """Return whether a folder is one in which no page is looked for."""
    return folder_name[0] == "." or folder_name in ("node_modules", "site-packages")


class SourceTree(FileTree, Protocol):
    """The files that sources are read from: the working tree, or a commit of another repository."""

    def digest(self, path: str) -> str:
        """Return a digest of a file; empty if there is none."""

    def digests_in(self, tree: "Tree", path: str) -> set[str]:
        """Return the same kind of digest for each of the `versions` of a file of the working tree."""


class Tree:
    def __init__(self, root: Path) -> None:
        self._given_root = root
        self._plain: dict[str, bool] = {"": True}
        self._lock: BaseFileLock | None = None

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
        return _digest(versions[0]) if (versions := self.versions(path)) else ""

    def digests_in(self, tree: "Tree", path: str) -> set[str]:
        return set(map(_digest, tree.versions(path)))

    def versions(self, path: str) -> list[bytes]:
        """Return what a file may be in other clones, where git gives text other line ends. LF comes first."""
        content = self.read(path) if self.is_file(path) else None
        if content is None or b"\0" in content:
            return [] if content is None else [content]
        with_lf = content.replace(b"\r\n", b"\n")
        return [with_lf, with_lf.replace(b"\n", b"\r\n"), content]

    def blob_ids(self, path: str) -> set[str]:
        """Return the ids that git gives the `versions` of a file."""
        blobs = (b"blob %d\0%b" % (len(content), content) for content in self.versions(path))
        return {hashlib.sha1(blob, usedforsecurity=False).hexdigest() for blob in blobs}

    def same_content(self, one: str, other: str) -> bool | None:
        """Return whether two files are the same, if that is known without reading them."""
        return None

    def ignored(self, folder: str) -> tuple[str, ...]:
        """Return what git ignores below a folder: files, and folders with a slash at their end."""
        found = ignored_below(Path(os.path.realpath(self._prefix + folder))) if self.is_dir(folder) else ()
        return tuple(f"{folder}/{path}".replace("/./", "/").removeprefix("./") for path in found)

    def commits(self) -> Commits:
        return Commits(Git(self.root))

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
        if not os.path.isdir(folder := os.path.dirname(self._prefix + path)):
            os.makedirs(folder, exist_ok=True)
        return self._prefix + path

    def put(self, path: str, data: bytes) -> None:
        with open(self._place_for(path), "wb") as file:
            file.write(data)
            self._flush(file)

    def _flush(self, file: BinaryIO) -> None:
        """Put a file's content on the disk. Else a power cut can leave it moved into place, and empty."""
        file.flush()
        os.fsync(file.fileno())

    def _move(self, old: str, new: str) -> None:
        os.replace(self._prefix + old, self._place_for(new))

    def write(self, path: str, data: bytes) -> None:
        """Write a file so that a kill leaves it either as it was or complete."""
        with _as_page_error(path):
            self.put(SCRATCH, data)
            self._move(SCRATCH, path)

    def append(self, path: str, data: bytes, *, flush: bool = False) -> None:
        """Add to a log. It holds pages' text, so a new one is for its owner's eyes only."""
        with open(self._place_for(path), "ab", opener=partial(os.open, mode=0o600)) as file:
            file.write(data)
            if flush:
                self._flush(file)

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
        """Hold the writers' lock, and yield whether that took a wait. A killed process frees it.

        Languages that run side by side hold it together.
        """
        from filelock import FileLock, Timeout

        if self.is_link(LOCK):
            raise UsageError(
                f"{LOCK} is or lies behind a symbolic link. Make {STATE_DIR} an ordinary folder."
            )
        lock = self._lock = self._lock or FileLock(self._prefix + LOCK, thread_local=False)
        waited = False
        try:
            lock.acquire(blocking=False)
        except Timeout:
            _log.warning("Another Para bot is working in this folder. Waiting for it.")
            lock.acquire()
            waited = True
        try:
            for path, wanted in GIT_SETTINGS.items():
                self._add_lines(path, wanted)
            yield waited
        finally:
            lock.release()

    def _add_lines(self, path: str, wanted: Iterable[bytes]) -> None:
        """Give a file of git's each line whose pattern it lacks. What a person set for a pattern stands."""
        if self.is_link(path):
            return
        lines = (self.read(path) or b"").splitlines()
        patterns = {line.partition(b" ")[0] for line in lines}
        if missing := [line for line in wanted if line.partition(b" ")[0] not in patterns]:
            self.write(path, b"".join(line + b"\n" for line in (*lines, *missing)))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]


@contextmanager
def _as_page_error(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PageError(f"{path} cannot be written: {error.strerror}") from None
