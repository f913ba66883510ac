"""A private clone of the repository. The user's checkout is never read or written.

It starts with the newest commits and no file's content, and fetches more as that is needed. In the
working tree, a file that has not been fetched is a placeholder; `tree` hides that from the engine.
"""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from para_bot.git.access import GitAccess
from para_bot.git.commits import Commits
from para_bot.git.objects import LINK, RAW_DIFF, SUBMODULE, TreeEntry, as_lines, parse_diff
from para_bot.git.private import ForgeGit
from para_bot.git.repository import FETCH, NO_BLOBS, Repository, index_rows
from para_bot.git.runner import GitError
from para_bot.state.paths import LOGS_FOLDER, NEVER_COMMITTED

FIRST_DEPTH = 50  # commits of each branch
_PLACEHOLDER = b"Para bot has not fetched this file.\n"


class Clone(Repository):
    """Fetches from the forge, pushes to it, and keeps a working tree. `temporary_clone` makes one."""

    def __init__(self, root: Path, access: GitAccess) -> None:
        super().__init__(ForgeGit(root, access))
        self.root, self.email = root, access.email
        self._access = access
        self._depth = FIRST_DEPTH
        self._fetched: set[str] = set()  # branches
        self._has_history_of = ""  # the commit whose whole history is here
        self._head = self._checked_out = self._stand_in = ""  # `_stand_in` is the tree with placeholders
        self._branch_tip: str | None = None
        self._unfetched: dict[str, TreeEntry] = {}  # what each placeholder stands for

    def twin(self) -> "Clone":
        """Return a clone beside this one that has fetched the same, and has checked out nothing."""
        twin = Clone(Path(mkdtemp(dir=self.root.parent)), self._access)
        shutil.copytree(self.root / ".git", twin.root / ".git")
        (twin.root / ".git/index").unlink(missing_ok=True)
        twin._depth, twin._fetched = self._depth, set(self._fetched)
        twin._has_history_of = self._has_history_of
        return twin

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
            self.git.retried(*FETCH, NO_BLOBS, *depth, "--prune", "origin", *specs)
        except GitError as error:  # given a depth, git also fails if nothing matches
            if error.transient or self.git.retried("ls-remote", "--heads", "origin", *branches):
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
        self.git.retried(*FETCH, NO_BLOBS, f"--depth={self._depth}", "origin", *commits)
        return True

    def commits(self) -> Commits:
        """Return the history of the working tree, which is that of the language's branch and of the base."""
        return _FetchedCommits(self, tuple(filter(None, (self._branch_tip, self._head))))

    def _is_cut_off(self, commit: str) -> bool:
        return not self.oldest_commits().isdisjoint(self.git.text("rev-list", commit).split())

    def fetch_history(self, suffixes: Iterable[str]) -> None:
        """Fetch the history of HEAD, with every version of the files that end in one of `suffixes`."""
        if self._has_history_of == self._head:
            return
        if self.oldest_commits():
            self.git.retried(*FETCH, NO_BLOBS, "--unshallow", "origin", self._head)
        log = ("--no-literal-pathspecs", "log", "-m", "--full-history", "--diff-filter=d", "--format=")
        listed = self.git.text(*log, *RAW_DIFF, self._head, "--", *(f":(icase)*{end}" for end in suffixes))
        self.fetch_blobs(change.new for change in parse_diff(listed) if change.mode != SUBMODULE)
        self._has_history_of = self._head

    def missing(self, ids: set[str]) -> set[str]:
        # To ask for an object by name would fetch it.
        options = ("--batch-all-objects", "--unordered", "--batch-check=%(objectname)")
        return ids.difference(self.git.text("cat-file", *options).split())

    def _fetch(self, wanted: Sequence[str], *, config: Sequence[str]) -> None:
        options = (NO_BLOBS, "--no-write-fetch-head", "--stdin")
        self.git.retried(*config, *FETCH, *options, "origin", stdin=as_lines(wanted))

    def fetch_commit(self, name: str, bundle: Path | None = None) -> str:
        """Fetch a ref or a commit that may be on no branch, from the forge or `bundle`, and return its id."""
        self.git.retried(*FETCH, *(["--", str(bundle)] if bundle else [NO_BLOBS, "--", "origin"]), name)
        return self.git.text("rev-parse", "FETCH_HEAD")

    def push(self, branch: str, commit: str | None, expected: str | None, *refs: str) -> None:
        """Move the branch to `commit`, or delete it for None, but only if it is still at `expected`.

        `refs` are further refspecs. All take effect or none does.
        """
        self.move_ref(f"refs/heads/{branch}", commit, expected, *refs)

    def move_ref(self, ref: str, commit: str | None, expected: str | None, *refs: str) -> None:
        """Like `push`, for any ref."""
        lease = f"--force-with-lease={ref}:{expected or ''}"
        self.push_refs(lease, f"{commit or ''}:{ref}", *refs)

    def on_forge(self, ref: str) -> str | None:
        """Return the commit that a ref names on the forge now, or None if it is not there."""
        return self.git.retried("ls-remote", "origin", ref).partition("\t")[0] or None

    def push_refs(self, *specs: str) -> None:
        self.git.retried("push", "--quiet", "--atomic", "--no-thin", "origin", *specs)

    def check_push_access(self) -> None:
        """Raise if the token may not push. Nothing changes on the forge."""
        self.push_refs("--dry-run", f"+{self.commit_text('Never pushed')}:refs/heads/para/check")

    def write_bundle(self, bundle: Path, ref: str, commit: str, known: str) -> None:
        """Write a bundle that holds `commit` as `ref`, without `known` and its history.

        Files that were never fetched are left out. `git bundle` would fetch them, and fail with the token.
        """
        hash_name, known = self.git.text("rev-parse", "--show-object-format", known).split()
        header = f"# v3 git bundle\n@object-format={hash_name}\n-{known}\n{commit} {ref}\n\n"
        options = ("--quiet", "--stdout", "--revs", "--missing=allow-any")
        pack = self.git.raw("pack-objects", *options, stdin=f"{commit}\n^{known}\n".encode())
        scratch = bundle.with_suffix(f".{os.getpid()}")
        scratch.write_bytes(header.encode() + pack)
        scratch.replace(bundle)

    # The working tree

    def check_out(self, commit: str, tree: str = "", branch_tip: str | None = None) -> None:
        """Put HEAD at `commit`, and replace the working tree with its files, or with those of `tree`.

        `branch_tip` is the commit that `tree` has its other files from.
        """
        self._head, self._checked_out, self._branch_tip = commit, tree or commit, branch_tip
        files = self.files(self._checked_out)
        lacked = self.missing({entry.sha for entry in files.values()})
        missing = {path: entry for path, entry in files.items() if entry.sha in lacked}
        self.fetch_blobs(entry.sha for entry in missing.values() if entry.mode == LINK)
        self._unfetched = {path: entry for path, entry in missing.items() if entry.is_file}
        placeholder = self.blob(_PLACEHOLDER)
        stand_ins = {path: TreeEntry(entry.mode, placeholder) for path, entry in self._unfetched.items()}
        self._stand_in = self.tree(self._checked_out, stand_ins)
        self.git.text("update-ref", "--no-deref", "HEAD", commit)
        self.git.text("read-tree", "--reset", "-u", self._stand_in)
        self.git.text("clean", "-ffdxq", f"--exclude=/{LOGS_FOLDER}/")

    @property
    def has_placeholders(self) -> bool:
        return bool(self._unfetched)

    def placeholder_for(self, path: str) -> TreeEntry | None:
        """Return what the working tree's file stands for, if it is a placeholder."""
        if path not in self._unfetched:
            return None
        with suppress(OSError), open(f"{self.root}/{path}", "rb", buffering=0) as file:
            if file.read(len(_PLACEHOLDER) + 1) == _PLACEHOLDER:  # the engine may have replaced it
                return self._unfetched[path]
        return None

    def fill(self, paths: Iterable[str]) -> None:
        """Fetch the files for which there are placeholders at `paths`, and put them in their place."""
        entries = {path: entry for path in paths if (entry := self.placeholder_for(path))}
        if not entries:
            return
        self.fetch_blobs(entry.sha for entry in entries.values())
        self.git.text("update-index", "-z", "--index-info", stdin=index_rows(entries, len(self._head)))
        names = os.fsencode("".join(f"{path}\0" for path in entries))
        self.git.text("checkout-index", "--force", "--index", "-z", "--stdin", stdin=names)
        for path in entries:
            del self._unfetched[path]

    def snapshot(self) -> str:
        """Store the working tree as a tree, and return it. A translation counts even if git ignores it."""
        left_out = (f":!{path}" for path in NEVER_COMMITTED)
        self.git.text("--no-literal-pathspecs", "add", "--all", "--force", "--", ".", *left_out)
        written = self.git.text("write-tree")
        if not self._unfetched:
            return written
        return self.tree(self._checked_out, self.changes(self._stand_in, written))


class _FetchedCommits(Commits):
    """Reads with the token, so that git can fetch what the clone lacks."""

    def __init__(self, clone: Clone, tips: tuple[str, ...]) -> None:
        super().__init__(clone.git, tips)
        self._clone = clone

    def deepen(self) -> bool:
        return self._clone.deepen(*self.tips)

    def not_checked_out(self) -> list[str]:
        return []


@contextmanager
def temporary_clone(access: GitAccess) -> Iterator[Clone]:
    """Yield a clone that has fetched nothing yet, and delete it and its twins afterwards."""
    with TemporaryDirectory(prefix="para-") as folder:
        root = Path(mkdtemp(dir=folder)).resolve()
        clone = Clone(root, access)
        git = clone.git
        head = git.retried("ls-remote", access.url, "HEAD").partition("\t")[0]
        git.text(
            "init", "--quiet", "--template=", f"--object-format={'sha256' if len(head) == 64 else 'sha1'}"
        )
        git.text("config", "remote.origin.url", access.url)
        (root / ".git/info").mkdir()
        # Files are their blobs, byte for byte. So an image in LFS is copied as its pointer.
        (root / ".git/info/attributes").write_text("* -text -eol -filter -ident -working-tree-encoding\n")
        yield clone
