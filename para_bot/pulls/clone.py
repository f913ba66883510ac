"""A private clone of the repository. The user's checkout is never read or written.

It starts with the newest commits and no file's content, and fetches more as that is needed. In the
working tree, a file that has not been fetched is a placeholder; `clone_tree` hides that from the engine.
"""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from unidiff.patch import PatchSet

from para_bot.forge.base import GitAccess
from para_bot.pulls.git import GitError, GitRunner
from para_bot.state.paths import LOGS_FOLDER, NEVER_COMMITTED

LARGEST_DIFF = 400_000  # GitHub takes no comments on a file's diff past 500 KB
FIRST_DEPTH = 50  # commits of each branch
_BLOBS_AT_ONCE = 5_000
_PLACEHOLDER = b"Para bot has not fetched this file.\n"
_FETCH = ("fetch", "--quiet", "--no-tags", "--recurse-submodules=no")
_NO_BLOBS = "--filter=blob:none"


class TreeEntry(NamedTuple):
    """A file, a symbolic link or a submodule in a git tree."""

    mode: str
    sha: str

    @property
    def is_file(self) -> bool:
        return self.mode.startswith("100")


Listing = Mapping[str, TreeEntry]  # everything in a tree, by path
Changes = Mapping[str, TreeEntry | None]  # by path; None deletes


class LoggedCommit(NamedTuple):
    """One commit that `Clone.log` lists."""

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


class Clone:
    """The git operations that pull requests need. `temporary_clone` makes one."""

    def __init__(self, root: Path, access: GitAccess, git: GitRunner) -> None:
        self.root, self.email = root, access.email
        self._git = git
        self._depth = FIRST_DEPTH
        self._fetched: set[str] = set()  # branches
        self._has_history_of = ""  # the commit whose whole history is here, with its files
        self._head = self._checked_out = self._stand_in = ""  # `_stand_in` is the tree with placeholders
        self._unfetched: dict[str, TreeEntry] = {}  # what each placeholder stands for

    # The forge, and bundles

    def fetch(self, *branches: str) -> list[str | None]:
        """Fetch the branches and Para bot's hidden refs. Return each tip, or None for a missing branch."""
        # A depth would cut off history that is here already, so a branch gets one only the first time.
        is_limited = not (self._fetched.issuperset(branches) or self._has_history_of)
        depth = [f"--depth={self._depth}"] if is_limited else []
        # A pattern, unlike a name, may match nothing, and `--prune` forgets a deleted branch.
        specs = [f"+refs/heads/{name}*:refs/remotes/origin/{name}*" for name in branches]
        specs.append("+refs/para/*:refs/para/*")
        try:
            self._git.retried(*_FETCH, _NO_BLOBS, *depth, "--prune", "origin", *specs)
        except GitError as error:  # given a depth, git also fails if nothing matches
            if error.transient or self._git.retried("ls-remote", "--heads", "origin", *branches):
                raise
            return [None] * len(branches)
        self._fetched.update(branches)
        tips = self.refs("refs/remotes/origin")
        return [tips.get(f"refs/remotes/origin/{name}") for name in branches]

    def deepen(self, *commits: str) -> bool:
        """Fetch more of the commits' history, and return whether there was any."""
        if not any(map(self._is_cut_off, commits)):
            return False
        self._depth *= 8
        self._git.retried(*_FETCH, _NO_BLOBS, f"--depth={self._depth}", "origin", *commits)
        return True

    def fetch_history(self) -> None:
        """Fetch all that is in the history of HEAD. Git needs every file of it to follow a rename."""
        if self._has_history_of == self._head:
            return
        listing = self._git.text("rev-list", "--objects", "--missing=print", "--quiet", self._head)
        self.fetch_blobs(line.removeprefix("?") for line in listing.split())
        if self.oldest_commits():
            self._git.retried(*_FETCH, "--no-filter", "--unshallow", "origin", self._head)
        self._has_history_of = self._head

    def fetch_blobs(self, blobs: Iterable[str]) -> None:
        """Fetch those of the blobs that are not here, many to a request."""
        wanted = set(blobs)
        missing = sorted(wanted - self._objects()) if wanted else []
        # Told which commits are here, the forge would take their files to be here too.
        command = ("-c", "fetch.negotiationAlgorithm=noop", *_FETCH, _NO_BLOBS, "--no-write-fetch-head")
        for start in range(0, len(missing), _BLOBS_AT_ONCE):
            names = "\n".join(missing[start : start + _BLOBS_AT_ONCE])
            self._git.retried(*command, "--stdin", "origin", stdin=names.encode())

    def fetch_commit(self, name: str, bundle: Path | None = None) -> str:
        """Fetch a ref or a commit that may be on no branch, from the forge or `bundle`, and return its id."""
        self._git.retried(*_FETCH, *(["--", str(bundle)] if bundle else [_NO_BLOBS, "--", "origin"]), name)
        return self._git.text("rev-parse", "FETCH_HEAD")

    def push(self, branch: str, commit: str | None, expected: str | None, *refs: str) -> None:
        """Move the branch to `commit`, or delete it for None, but only if it is still at `expected`.

        `refs` are further refspecs. All take effect or none does.
        """
        ref = f"refs/heads/{branch}"
        lease = f"--force-with-lease={ref}:{expected or ''}"
        self.push_refs(lease, f"{commit or ''}:{ref}", *refs)

    def push_refs(self, *specs: str) -> None:
        self._git.retried("push", "--quiet", "--atomic", "--no-thin", "origin", *specs)

    def check_push_access(self) -> None:
        """Raise if the token may not push. Nothing changes on the forge."""
        self.push_refs("--dry-run", f"+{self.commit_text('Never pushed')}:refs/heads/para/check")

    def write_bundle(self, bundle: Path, ref: str, commit: str, known: str) -> None:
        """Write a bundle that holds `commit` as `ref`, without `known` and its history."""
        self._git.text("update-ref", ref, commit)
        self._git.text("bundle", "create", "--quiet", str(bundle), ref, f"^{known}")

    def _objects(self) -> set[str]:
        """Return the ids of all objects that are here. To ask for one by name would fetch it."""
        options = ("--batch-all-objects", "--unordered", "--batch-check=%(objectname)")
        return set(self._git.text("cat-file", *options).split())

    # History, as far as it has been fetched

    def refs(self, folder: str) -> dict[str, str]:
        """Return the commit of each ref below `folder`, by its full name, oldest first."""
        options = ("--format=%(refname) %(objectname)", "--sort=committerdate")
        return dict(line.split() for line in self._git.text("for-each-ref", *options, folder).splitlines())

    def oldest_commits(self) -> set[str]:
        """Return the commits whose parents have not been fetched."""
        file = self.root / ".git/shallow"
        return set(file.read_text().split()) if file.exists() else set()

    def _is_cut_off(self, commit: str) -> bool:
        return not self.oldest_commits().isdisjoint(self._git.text("rev-list", commit).split())

    def contains(self, commit: str, ancestor: str) -> bool:
        """Whether `ancestor` is `commit` or in its history."""
        return ancestor in self._git.text("rev-list", commit).split()  # `merge-base` would fetch `ancestor`

    def merge_base(self, one: str, other: str) -> str:
        """Return the best common ancestor, or "" if there is none."""
        return self._git.raw("merge-base", one, other, ok=(0, 1)).decode().strip()

    def log(self, tip: str, known: Sequence[str]) -> list[LoggedCommit]:
        """Return the commits in the history of `tip` and of none of `known`, newest first."""
        form = "--format=%x00%H%x00%T%x00%P%x00%ce%x00%ct%x00%s%x00%(trailers:only,unfold)%x00"
        fields = self._git.text("rev-list", "--topo-order", form, tip, "--not", *known).split("\0")
        commits = []
        for start in range(1, len(fields), 8):
            sha, tree, parents, email, time, subject, trailers = fields[start : start + 7]
            lines = tuple(trailers.splitlines())
            commits.append(
                LoggedCommit(sha, tree, tuple(parents.split()), email, int(time or 0), subject, lines)
            )
        return commits

    def commits_changing(self, tip: str, path: str) -> Iterator[str]:
        """Yield the commits that changed a file, newest first. History is fetched as they are asked for.

        The oldest commit that is here counts as one, since it stands for all before it.
        """
        seen: set[str] = set()
        while True:
            commits = self._git.text("rev-list", "--topo-order", tip, "--", f":(literal){path}").split()
            yield from (commit for commit in commits if commit not in seen)
            seen.update(commits)
            if self.oldest_commits().isdisjoint(commits) or not self.deepen(tip):
                return

    def deletions(self, tips: Sequence[str], folder: str) -> dict[str, str]:
        """Return the newest commit that deleted each file below `folder`, in the history of `tips`."""
        commits = self._git.raw("rev-list", "--full-history", "--topo-order", *tips, "--", folder)
        options = ("--stdin", "-r", "-z", "--no-renames", "--diff-filter=D", "--name-only")
        found: dict[str, str] = {}
        commit = ""
        for name in self._git.text("diff-tree", *options, "--", folder, stdin=commits).split("\0")[:-1]:
            if name.startswith(f"{folder}/"):
                found.setdefault(name, commit)
            else:
                commit = name
        return found

    def message(self, commit: str) -> str:
        return self._git.text("cat-file", "commit", commit).partition("\n\n")[2]

    def paths_changed_by(self, commits: Iterable[str]) -> frozenset[str]:
        """Return the paths that the commits change. A merge counts where it differs from all its parents."""
        names = "".join(f"{commit}\n" for commit in commits).encode()
        options = ("--stdin", "-c", "-r", "-z", "--no-renames", "--name-only", "--no-commit-id")
        return frozenset(self._git.text("diff-tree", *options, stdin=names).split("\0")) - {""}

    # Reading trees. A commit may stand for its tree.

    def files(self, tree: str, *paths: str) -> Listing:
        """Return everything in the tree and its folders, by path; or only what is at `paths`."""
        files = {}
        only = [f":(literal){path}" for path in paths]
        for row in self._git.text("ls-tree", "-r", "-z", tree, "--", *only).split("\0")[:-1]:
            fields, _, path = row.partition("\t")
            mode, _, sha = fields.split()
            files[path] = TreeEntry(mode, sha)
        return files

    def changes(self, old: str, new: str) -> Changes:
        """Return what turns the tree `old` into `new`. A rename is a deletion and an addition."""
        rows = self._git.text("diff-tree", "-r", "-z", "--no-renames", old, new).split("\0")
        changes = {}
        for fields, path in zip(rows[::2], rows[1::2], strict=False):
            _, mode, _, sha, status = fields.split()
            changes[path] = None if status == "D" else TreeEntry(mode, sha)
        return changes

    def renames(self, old: str, new: str) -> dict[str, str]:
        """Return the new path of each file that git sees as renamed, by its old path."""
        listing = self._git.text("diff-tree", "-r", "-z", "-M", "--diff-filter=R", "--name-status", old, new)
        fields = listing.split("\0")
        return dict(zip(fields[1::3], fields[2::3], strict=True))

    def grep(self, commit: str, pattern: str, folder: str) -> Iterator[tuple[str, bytes]]:
        """Yield the path and the line of each match in a folder."""
        found = self._git.raw("grep", "-z", "-I", "-e", pattern, commit, "--", folder, ok=(0, 1))
        for row in found.splitlines():
            name, _, line = row.partition(b"\0")
            yield os.fsdecode(name).removeprefix(f"{commit}:"), line

    def read(self, entry: TreeEntry | None) -> bytes | None:
        """Return a file's content, or None if `entry` is not a file."""
        return self._git.raw("cat-file", "blob", entry.sha) if entry and entry.is_file else None

    def lines_in_diff(self, base: str, head: str, path: str) -> set[int]:
        """Return the lines of `path` that a pull request's diff shows. Only those can take a comment."""
        fork = self.merge_base(base, head)
        patch = self._git.raw("diff-tree", "-p", "--no-renames", fork, head, "--", f":(literal){path}")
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
                ours_wins = self._git.raw("merge-file", "-p", "--ours", *paths)
                theirs_wins = self._git.raw("merge-file", "-p", "--theirs", *paths)
            except GitError:  # a binary file
                return LineMerge(ours, conflicted=True)
        merged = TreeEntry(ours.mode, self.blob(ours_wins))
        lost = Counter(theirs_wins.splitlines()) - Counter(ours_wins.splitlines())
        return LineMerge(merged, ours_wins != theirs_wins, b"\n".join(lost).decode(errors="replace"))

    def blob(self, content: bytes) -> str:
        return self._git.text("hash-object", "-w", "--stdin", stdin=content)

    def tree(self, start: str, changes: Changes) -> str:
        """Return the tree that results from making `changes` to `start`."""
        if not changes:
            return self._git.text("rev-parse", f"{start}^{{tree}}")
        index = self.root / ".git/scratch-index"
        index.unlink(missing_ok=True)
        rows = self._git.raw("ls-tree", "-r", "-z", start) + _index_rows(changes, len(start))
        # `read-tree`, and `write-tree` without that option, would fetch every file.
        self._git.text("update-index", "-z", "--index-info", stdin=rows, index=str(index))
        return self._git.text("write-tree", "--missing-ok", index=str(index))

    def commit(self, tree: str, parents: Sequence[str], message: str) -> str:
        """Make a commit and return its id. No branch moves."""
        flags = [word for parent in parents for word in ("-p", parent)]
        text = message.encode(errors="replace")
        return self._git.text("commit-tree", "--no-gpg-sign", tree, *flags, stdin=text)

    def commit_text(self, text: str) -> str:
        """Make a commit that holds nothing but `text`, as its message."""
        return self.commit(self._git.text("mktree"), [], text)

    def copy_commit(self, commit: str, tree: str, parent: str) -> str:
        """Make a commit with the author, committer, dates and message of `commit`, and return its id."""
        headers, _, message = self._git.raw("cat-file", "commit", commit).partition(b"\n\n")
        kept = re.findall(rb"(?m)^(?:author|committer|encoding) .*", headers)
        content = b"\n".join([f"tree {tree}\nparent {parent}".encode(), *kept, b"", message])
        return self._git.text("hash-object", "-t", "commit", "-w", "--stdin", stdin=content)

    # The working tree

    def check_out(self, commit: str, tree: str = "") -> None:
        """Put HEAD at `commit`, and replace the working tree with its files, or with those of `tree`."""
        self._head, self._checked_out = commit, tree or commit
        files, here = self.files(self._checked_out), self._objects()
        missing = {path: entry for path, entry in files.items() if entry.sha not in here}
        self.fetch_blobs(entry.sha for entry in missing.values() if entry.mode == "120000")  # links
        self._unfetched = {path: entry for path, entry in missing.items() if entry.is_file}
        placeholder = self.blob(_PLACEHOLDER)
        stand_ins = {path: TreeEntry(entry.mode, placeholder) for path, entry in self._unfetched.items()}
        self._stand_in = self.tree(self._checked_out, stand_ins)
        self._git.text("update-ref", "--no-deref", "HEAD", commit)
        self._git.text("read-tree", "--reset", "-u", self._stand_in)
        self._git.text("clean", "-ffdxq", f"--exclude=/{LOGS_FOLDER}/")

    def placeholder_for(self, path: str) -> TreeEntry | None:
        """Return what the working tree's file stands for, if it is a placeholder."""
        if path not in self._unfetched:
            return None
        file = self.root / path
        is_intact = file.is_file() and file.read_bytes() == _PLACEHOLDER  # the engine may have replaced it
        return self._unfetched[path] if is_intact else None

    def fill(self, paths: Iterable[str]) -> None:
        """Fetch the files for which there are placeholders at `paths`, and put them in their place."""
        entries = {path: entry for path in paths if (entry := self.placeholder_for(path))}
        if not entries:
            return
        self.fetch_blobs(entry.sha for entry in entries.values())
        self._git.text("update-index", "-z", "--index-info", stdin=_index_rows(entries, len(self._head)))
        names = os.fsencode("".join(f"{path}\0" for path in entries))
        self._git.text("checkout-index", "--force", "--index", "-z", "--stdin", stdin=names)
        for path in entries:
            del self._unfetched[path]

    def snapshot(self) -> str:
        """Store the working tree as a tree, and return it. A translation counts even if git ignores it."""
        self._git.text("add", "--all", "--force", "--", ".", *(f":!{path}" for path in NEVER_COMMITTED))
        written = self._git.text("write-tree")
        if not self._unfetched:
            return written
        return self.tree(self._checked_out, self.changes(self._stand_in, written))


def _index_rows(changes: Changes, id_length: int) -> bytes:
    """Return the changes as `update-index -z --index-info` reads them."""
    deleted = TreeEntry("0", "0" * id_length)
    return os.fsencode("".join(f"{' '.join(entry or deleted)}\t{path}\0" for path, entry in changes.items()))


@contextmanager
def temporary_clone(access: GitAccess) -> Iterator[Clone]:
    """Yield a clone that has fetched nothing yet, and delete it afterwards."""
    with TemporaryDirectory(prefix="para-") as folder:
        root = Path(folder).resolve()
        git = GitRunner(root, access)
        head = git.retried("ls-remote", access.url, "HEAD").partition("\t")[0]
        git.text(
            "init", "--quiet", "--template=", f"--object-format={'sha256' if len(head) == 64 else 'sha1'}"
        )
        git.text("config", "remote.origin.url", access.url)
        (root / ".git/info").mkdir()
        # Files are their blobs, byte for byte. So an image in LFS is copied as its pointer.
        (root / ".git/info/attributes").write_text("* -text -eol -filter -ident -working-tree-encoding\n")
        yield Clone(root, access, git)
