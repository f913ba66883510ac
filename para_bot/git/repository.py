"""One of Para bot's own clones: fetches files, reads history, and makes trees and commits. No ref changes."""

import os
import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from para_bot.git.objects import Changes, Objects, TreeEntry, as_lines
from para_bot.git.private import PrivateGit
from para_bot.git.runner import GitError

FETCH = ("fetch", "--quiet", "--no-tags", "--recurse-submodules=no")
NO_BLOBS = "--filter=blob:none"
_BLOBS_AT_ONCE = 5_000
LARGEST_DIFF = 400_000  # GitHub takes no comments on a file's diff past 500 KB


class LoggedCommit(NamedTuple):
    """One commit that `Repository.log` lists."""

    sha: str
    tree: str
    parents: tuple[str, ...]
    committer_email: str
    committed_at: int  # in seconds since 1970
    subject: str
    trailers: tuple[str, ...]  # lines of the form `Key: value`

    def values(self, key: str) -> list[str]:
        """Return the value of each trailer with this key."""
        return [line.removeprefix(f"{key}: ") for line in self.trailers if line.startswith(f"{key}: ")]


class LineMerge(NamedTuple):
    """The result of merging two versions of a file by line."""

    entry: TreeEntry
    conflicted: bool
    lost: str = ""  # their lines that gave way; empty if the file is not text


class Repository(Objects, ABC):
    """A clone that starts with no file's content."""

    git: PrivateGit

    def fetch_blobs(self, blobs: Iterable[str]) -> None:
        """Fetch those of the blobs that are not here, many to a request."""
        wanted = set(blobs)
        missing = sorted(self.missing(wanted)) if wanted else []
        # Told which commits are here, the server would take their files to be here too.
        config = ("-c", "fetch.negotiationAlgorithm=noop")
        for start in range(0, len(missing), _BLOBS_AT_ONCE):
            self._fetch(missing[start : start + _BLOBS_AT_ONCE], config=config)

    @abstractmethod
    def missing(self, ids: set[str]) -> set[str]:
        """Return those of the objects that are not here, without fetching them."""

    @abstractmethod
    def _fetch(self, wanted: Sequence[str], *, config: Sequence[str]) -> None:
        """Fetch objects from the remote. `config` goes before git's command."""

    # History, as far as it has been fetched

    def refs(self, folder: str) -> dict[str, str]:
        """Return the commit of each ref below `folder`, by its full name, oldest first."""
        options = ("--format=%(refname) %(objectname)", "--sort=committerdate")
        return dict(line.split() for line in self.git.text("for-each-ref", *options, folder).splitlines())

    def oldest_commits(self) -> set[str]:
        """Return the commits whose parents have not been fetched."""
        file = self.git.git_dir / "shallow"
        return set(file.read_text().split()) if file.exists() else set()

    def contains(self, commit: str, ancestor: str) -> bool:
        """Whether `ancestor` is `commit` or in its history."""
        return ancestor in self.git.text("rev-list", commit).split()  # `merge-base` would fetch `ancestor`

    def merge_base(self, one: str, other: str) -> str:
        """Return the best common ancestor, or "" if there is none."""
        return self.git.raw("merge-base", one, other, ok=(0, 1)).decode().strip()

    def log(self, tip: str, known: Sequence[str]) -> list[LoggedCommit]:
        """Return the commits in the history of `tip` and of none of `known`, newest first."""
        form = "--format=%x00%H%x00%T%x00%P%x00%ce%x00%ct%x00%s%x00%(trailers:only,unfold)%x00"
        fields = self.git.text("rev-list", "--topo-order", form, tip, "--not", *known).split("\0")
        commits = []
        for start in range(1, len(fields), 8):
            sha, tree, parents, email, time, subject, trailers = fields[start : start + 7]
            lines = tuple(trailers.splitlines())
            commits.append(
                LoggedCommit(sha, tree, tuple(parents.split()), email, int(time or 0), subject, lines)
            )
        return commits

    def message(self, commit: str) -> str:
        return self.git.text("cat-file", "commit", commit).partition("\n\n")[2]

    def paths_changed_by(self, commits: Iterable[str]) -> frozenset[str]:
        """Return the paths that the commits change. A merge counts where it differs from all its parents."""
        options = ("--stdin", "-c", "-r", "-z", "--no-renames", "--name-only", "--no-commit-id")
        return frozenset(self.git.names("diff-tree", *options, stdin=as_lines(commits))) - {""}

    # Reading trees. A commit may stand for its tree.

    def renames(self, old: str, new: str) -> dict[str, str]:
        """Return the new path of each file that git sees as renamed, by its old path."""
        listing = self.git.text("diff-tree", "-r", "-z", "-M", "--diff-filter=R", "--name-status", old, new)
        fields = listing.split("\0")
        return dict(zip(fields[1::3], fields[2::3], strict=True))

    def grep(self, commit: str, pattern: str, folder: str) -> Iterator[tuple[str, bytes]]:
        """Yield the path and the line of each match in a folder."""
        found = self.git.raw("grep", "-z", "-I", "-e", pattern, commit, "--", folder, ok=(0, 1))
        for row in found.splitlines():
            name, _, line = row.partition(b"\0")
            yield os.fsdecode(name).removeprefix(f"{commit}:"), line

    def lines_in_diff(self, base: str, head: str, path: str) -> set[int]:
        """Return the lines of `path` that a pull request's diff shows. Only those can take a comment."""
        from unidiff.patch import PatchSet

        fork = self.merge_base(base, head)
        patch = self.git.raw("diff-tree", "-p", "--no-renames", fork, head, "--", path)
        hunks = patch.partition(b"\n@@")[2].decode(errors="replace")
        if not hunks or len(patch) > LARGEST_DIFF:
            return set()
        [file] = PatchSet(f"--- a/page\n+++ b/page\n@@{hunks}")
        return {line.target_line_no for hunk in file for line in hunk if line.target_line_no}

    # Making files, trees and commits. The working tree is not touched.

    def merge_lines(self, ours: TreeEntry, ancestor: TreeEntry | None, theirs: TreeEntry) -> LineMerge:
        """Merge two versions of a file as git does. Ours wins where they conflict, or are not text."""
        if not (ours.is_file and theirs.is_file):
            return LineMerge(ours, conflicted=True)
        with TemporaryDirectory() as folder:
            paths = [f"{folder}/{name}" for name in ("ours", "ancestor", "theirs")]
            for path, entry in zip(paths, (ours, ancestor, theirs), strict=True):
                Path(path).write_bytes(self.read(entry) or b"")
            try:
                ours_wins = self.git.raw("merge-file", "-p", "--ours", *paths)
                theirs_wins = self.git.raw("merge-file", "-p", "--theirs", *paths)
            except GitError:  # a binary file
                return LineMerge(ours, conflicted=True)
        merged = TreeEntry(ours.mode, self.blob(ours_wins))
        lost = Counter(theirs_wins.splitlines()) - Counter(ours_wins.splitlines())
        return LineMerge(merged, ours_wins != theirs_wins, b"\n".join(lost).decode(errors="replace"))

    def blob(self, content: bytes) -> str:
        return self.git.text("hash-object", "-w", "--stdin", stdin=content)

    def tree(self, start: str, changes: Changes) -> str:
        """Return the tree that results from making `changes` to `start`."""
        if not changes:
            return self.git.text("rev-parse", f"{start}^{{tree}}")
        index = self.git.git_dir / "scratch-index"
        index.unlink(missing_ok=True)
        rows = self.git.raw("ls-tree", "-r", "-z", start) + index_rows(changes, len(start))
        # `read-tree`, and `write-tree` without that option, would fetch every file.
        self.git.text("update-index", "-z", "--index-info", stdin=rows, index=str(index))
        return self.git.text("write-tree", "--missing-ok", index=str(index))

    def commit(self, tree: str, parents: Sequence[str], message: str) -> str:
        """Make a commit and return its id. No branch moves."""
        flags = [word for parent in parents for word in ("-p", parent)]
        text = message.encode(errors="replace")
        return self.git.text("commit-tree", "--no-gpg-sign", tree, *flags, stdin=text)

    def commit_text(self, text: str) -> str:
        """Make a commit that holds nothing but `text`, as its message."""
        return self.commit(self.git.text("mktree"), [], text)

    def copy_commit(self, commit: str, tree: str, parent: str) -> str:
        """Make a commit with the author, committer, dates and message of `commit`, and return its id."""
        headers, _, message = self.git.raw("cat-file", "commit", commit).partition(b"\n\n")
        kept = re.findall(rb"(?m)^(?:author|committer|encoding) .*", headers)
        content = b"\n".join([f"tree {tree}\nparent {parent}".encode(), *kept, b"", message])
        return self.git.text("hash-object", "-t", "commit", "-w", "--stdin", stdin=content)


def index_rows(changes: Changes, id_length: int) -> bytes:
    """Return the changes as `update-index -z --index-info` reads them."""
    deleted = TreeEntry("0", "0" * id_length)
    return os.fsencode("".join(f"{' '.join(entry or deleted)}\t{path}\0" for path, entry in changes.items()))
