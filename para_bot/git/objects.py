"""Reads the commits, trees and files of any repository. A commit may stand for its tree."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from para_bot.git.runner import Git

RAW_DIFF = ("-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--no-commit-id")  # what `parse_diff` reads
FOLDER, LINK, SUBMODULE = "040000", "120000", "160000"  # modes
_CHANGE = re.compile(r":\d+ (\d+) (\w+) (\w+) (\w)\0([^\0]*)\0")
_COMMIT_OR_CHANGE = re.compile(rf"(\w+)\0|{_CHANGE.pattern}")
_HEADER = re.compile(rb"\w+ (\w+) (\d+)\n")  # of an object that `cat-file --batch` found


class TreeEntry(NamedTuple):
    """A file, a symbolic link, a submodule or a folder in a git tree."""

    mode: str
    sha: str

    @property
    def is_file(self) -> bool:
        return self.mode.startswith("100")


class FileChange(NamedTuple):
    mode: str  # the new one
    old: str  # the blob
    new: str
    status: str  # A, D, M or T
    path: str


Listing = Mapping[str, TreeEntry]  # everything in a tree, by path
Changes = Mapping[str, TreeEntry | None]  # by path; None deletes


class Objects:
    """The objects of one repository. Paths count from the folder that `git` runs in."""

    def __init__(self, git: Git) -> None:
        self.git = git

    def commit_of(self, revision: str) -> str:
        """Return the id of a commit that is here, or else ""."""
        args = ("--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
        return self.git.raw("rev-parse", *args, ok=(0, 1, 128)).decode().strip()

    def files(self, tree: str, *, with_folders: bool = False) -> Listing:
        """Return everything in the tree and its folders."""
        return self._listing("-rt" if with_folders else "-r", tree)

    def entry(self, tree: str, path: str) -> TreeEntry | None:
        """Return what the tree has at `path`."""
        return next(iter(self._listing(tree, "--", path).values()), None)

    def _listing(self, *args: str) -> Listing:
        entries = {}
        for row in self.git.names("ls-tree", "-z", *args):
            fields, _, path = row.partition("\t")
            mode, _, sha = fields.split()
            entries[path] = TreeEntry(mode, sha)
        return entries

    def diff(self, old: str, new: str) -> list[FileChange]:
        """Return how two trees differ. A rename is a deletion and an addition."""
        return parse_diff(self.git.text("diff-tree", *RAW_DIFF, old, new))

    def changes(self, old: str, new: str) -> Changes:
        """Return what turns the tree `old` into `new`."""
        return {x.path: None if x.status == "D" else TreeEntry(x.mode, x.new) for x in self.diff(old, new)}

    def changes_by(self, commits: bytes, folder: str) -> Iterator[tuple[str, FileChange]]:
        """Yield what each commit, of one to a line, changed below a folder.

        A merge has no changes, unless its line goes on with one parent to compare it with.
        """
        options = ("--stdin", "--root", "--relative", "-r", "-z", "--raw", "--no-abbrev", "--no-renames")
        commit = ""
        for found in _COMMIT_OR_CHANGE.finditer(
            self.git.text("diff-tree", *options, "--", folder, stdin=commits)
        ):
            if found[1]:
                commit = found[1]
            else:
                yield commit, FileChange._make(found.groups()[1:])

    def read_all(self, names: Sequence[str]) -> list[bytes | None]:
        """Return the content of each file, named by its id or as `commit:path`; None if it is not there."""
        asked = [name for name in dict.fromkeys(names) if "\n" not in name]
        output = self.git.raw("cat-file", "--batch", stdin=as_lines(asked)) if asked else b""
        found, at = {}, 0
        for name in asked:
            if header := _HEADER.match(output, at):
                at = header.end() + int(header[2]) + 1
                found[name] = output[header.end() : at - 1] if header[1] == b"blob" else None
            else:
                at = output.find(b"\n", at) + 1
        return list(map(found.get, names))

    def read(self, entry: TreeEntry | None) -> bytes | None:
        """Return a file's content, or None if `entry` is not a file."""
        return self.git.raw("cat-file", "blob", entry.sha) if entry and entry.is_file else None

    def file_at(self, tree: str, path: str) -> bytes | None:
        """Return a file as the tree has it; None if it has no such file."""
        return self.read(self.entry(tree, path))


def parse_diff(output: str) -> list[FileChange]:
    """Return the changes that a command listed with the options `RAW_DIFF`."""
    return list(map(FileChange._make, _CHANGE.findall(output)))


def as_lines(names: Iterable[str]) -> bytes:
    """Return ids or refs as a command's `--stdin` reads them."""
    return os.fsencode("".join(f"{name}\n" for name in names))
