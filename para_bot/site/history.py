"""What git remembers: the source that a translation was made from, and what changed since a date."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple, Protocol

from para_bot.errors import UsageError
from para_bot.formats import is_translatable
from para_bot.git.dates import moment_of
from para_bot.git.objects import FileChange, Objects, as_lines
from para_bot.git.runner import Git, GitError

_MOST_COMPARED = 500  # deleted pages
_COMPARED_TOGETHER = 50  # added pages; reading the deleted ones takes longer than comparing
_ONE_BY_ONE = 3  # files below one folder whose history is walked; then it is walked once for all of them
_Changes = list[tuple[str, FileChange]]  # each after its commit


class SourceHistory(Protocol):
    """The past of the source pages: a `LocalHistory`, or an `Upstream` if they are in another repository."""

    def resolve(self, revision: str) -> str:
        """Return the commit that a revision names, or "" if none."""

    def source_at(self, revision: str, path: str) -> bytes | None:
        """Return a page as it was at a revision, under whatever name; None if either was not there."""

    def sources_beside(self, local_commits: Sequence[str], path: str) -> list[list[bytes]]:
        """Return the versions of a page that each commit's translation may be made from, the newest first."""

    def last_commit(self, path: str) -> str:
        """Return the newest commit that changed a file."""

    def changed_since(self, since: str) -> set[str]:
        """Return the paths that changed since a revision or a date."""


class Edition(NamedTuple):
    """A translation as one commit left it."""

    commit: str
    path: str


class PageHistory:
    """The past of one page and its translation. `upstream` is the source's repository, if it is another."""

    def __init__(self, local: "LocalHistory", source: str, upstream: SourceHistory | None) -> None:
        self._local, self._source = local, source
        self._sources: SourceHistory = upstream or self._local

    def editions(self, target: str, most: int) -> list[Edition]:
        """Return the last commits that changed the translation, the oldest first."""
        # A language's own repository may merge the source's commits, which change the same paths.
        first_parent = self._sources is not self._local
        found: list[Edition] = []
        before, path = "", target
        while path and len(found) < most:
            commits = self._local.changing(path, "AM", most - len(found), before, first_parent=first_parent)
            former = self._local.former_name(commits[-1], path) if commits else ""
            found += [Edition(commit, path) for commit in commits[: -1 if former else None]]
            before, path = commits[-1] if former else "", former
        return found[::-1]

    def translations_in(self, editions: Sequence[Edition]) -> list[bytes | None]:
        return self._local.contents(editions)

    def sources_beside(self, editions: Sequence[Edition]) -> list[list[bytes]]:
        """Return the sources that each translation may have been made from, the newest first."""
        return self._sources.sources_beside([edition.commit for edition in editions], self._source)

    def knows(self, revision: str) -> bool:
        return bool(self._sources.resolve(revision))

    def source_at(self, revision: str) -> bytes | None:
        return self._sources.source_at(revision, self._source)

    def last_commit(self) -> str:
        return self._sources.last_commit(self._source)


class LocalHistory(Objects):
    """The `SourceHistory` of the repository that is checked out at `root`. It remembers what git has said."""

    def __init__(self, root: Path) -> None:
        super().__init__(Git(root))
        self._asked: defaultdict[str, set[str]] = defaultdict(set)  # about their commits, by top folder
        self._source_at = lru_cache(4)(self._read_source)  # a page is planned several times
        self._former_names = cache(self._find_former_names)
        self._changes_below = cache(self._all_changes)
        self._added_and_deleted = cache(self._find_added_and_deleted)

    def resolve(self, revision: str) -> str:
        return self.commit_of(revision)

    def source_at(self, revision: str, path: str) -> bytes | None:
        return self._source_at(revision, path)

    def _read_source(self, revision: str, path: str) -> bytes | None:
        [source] = self.contents([(f"{revision}^{{commit}}", path)])
        if source or not (commit := self.commit_of(revision)):
            return source
        return next(iter(self.sources_beside([commit], path)[0]), None)

    def sources_beside(self, local_commits: Sequence[str], path: str) -> list[list[bytes]]:
        found = self.contents([(commit, path) for commit in local_commits])
        for n in reversed(range(len(found))):
            if not found[n] and (name := self._name_then(local_commits[n], path)) != path:
                # The commits before it may well know the page by that name too.
                older = self.contents([(commit, name) for commit in local_commits[: n + 1]])
                found[: n + 1] = [known or source for known, source in zip(found, older, strict=False)]
        return [[source] if source else [] for source in found]

    def last_commit(self, path: str) -> str:
        changes = self._known_changes(path)
        return changes[0][0] if changes else self.git.text("rev-list", "-1", "HEAD", "--", path)

    def changed_since(self, since: str) -> set[str]:
        """Return the paths that changed since a revision or a date, committed or not."""
        git, names = Git(self.git.folder, strict=True), ("--name-only", "--no-renames", "--relative", "-z")
        try:
            listed = git.names("ls-files", "--others", "--exclude-standard", "-z")
            if not (commit := self.commit_of(since)):
                age = f"--max-age={moment_of(git, since)}"
                listed += git.names("log", *names, "--format=", "--diff-merges=first-parent", age)
            listed += git.names("diff", *names, commit or "HEAD", "--")
        except GitError:
            raise UsageError("`--since` needs a git repository with at least one commit.") from None
        return {name.strip("\n") for name in listed} - {""}

    def contents(self, files: Sequence[tuple[str, str]]) -> list[bytes | None]:
        """Return each file as its commit has it; None if it is empty or not there."""
        return [each or None for each in self.read_all([f"{commit}:./{path}" for commit, path in files])]

    def changing(
        self, path: str, statuses: str, most: int, before: str = "", *, first_parent: bool = False
    ) -> list[str]:
        """Return the last commits that changed a file in one of the ways in `statuses`, the newest first.

        `before` is a commit that renamed the file. Without one, the search starts at `HEAD`.
        """
        if changes := self._known_changes(path, before, first_parent=first_parent):
            return [commit for commit, change in changes if change.status in statuses][:most]
        options = f"-{most}", f"--diff-filter={statuses}", *["--first-parent"] * first_parent
        tip = f"{before}^" if before else "HEAD"
        return self.git.text("log", *options, "--format=%H", "-s", "--no-renames", tip, "--", path).split()

    def _known_changes(self, path: str, before: str = "", *, first_parent: bool = False) -> _Changes:
        """Return a page's commits with their changes, the newest first; none if git must walk for them."""
        top = path.partition("/")[0]
        self._asked[top].add(path)
        if len(self._asked[top]) <= _ONE_BY_ONE:
            return []
        present, changes = self._changes_below(top, first_parent=first_parent)
        own, blob = changes[path], "" if before else present.get(path, "")
        for n, (commit, change) in enumerate(changes[path]):
            if commit == before:
                own, blob = own[n + 1 :], change.old
        return own if _is_one_line(blob, [change for _, change in own]) else []

    def _all_changes(self, folder: str, *, first_parent: bool) -> tuple[dict[str, str], dict[str, _Changes]]:
        """Return the blob of each page below a folder, and its changes on all branches, the newest first.

        With `first_parent`, what a branch changed counts as a change by its merge.
        """
        if first_parent:
            listed = self.git.text("rev-list", "--first-parent", "--parents", "HEAD").splitlines()
            commits = as_lines(" ".join(line.split()[:2]) for line in listed)
        else:
            commits = self.git.raw("rev-list", "--no-merges", "HEAD")
        changes = defaultdict(list)
        for commit, change in self.changes_by(commits, folder):
            if is_translatable(change.path):
                changes[change.path].append((commit, change))
        return {path: entry.sha for path, entry in self.files("HEAD").items() if path in changes}, changes

    def former_name(self, commit: str, path: str) -> str:
        """Return the file that a commit renamed to `path`; empty if it renamed none."""
        return self._renamed_from(path, f"{commit}^", commit)

    def _name_then(self, commit: str, path: str) -> str:
        """Return what a file was called in `commit`, through staged and committed renames."""
        before, path = "", self._renamed_from(path, "HEAD") or path
        while self.contents([(commit, path)]) == [None] and (added := self.changing(path, "A", 1, before)):
            if not (former := self.former_name(added[0], path)):
                break
            before, path = added[0], former
        return path

    def _renamed_from(self, path: str, *revisions: str) -> str:
        """Return the file that became `path` in a diff; empty if none did."""
        added, deleted = self._added_and_deleted(revisions)
        if not (deleted and path in added):
            return ""
        first = added.index(path) // _COMPARED_TOGETHER * _COMPARED_TOGETHER
        return self._former_names(revisions, added[first : first + _COMPARED_TOGETHER]).get(path, "")

    def _find_former_names(self, revisions: tuple[str, ...], added: tuple[str, ...]) -> dict[str, str]:
        """Return the deleted page that each added one came from. Two may have come from the same.

        Only deleted pages are compared. `git log --follow` would read every file, which a clone may lack.
        """
        stems = {Path(path).stem for path in added}
        deleted = sorted(self._added_and_deleted(revisions)[1], key=lambda path: Path(path).stem not in stems)
        options = "-C", "--name-status", "--diff-filter=CR"
        fields = self._diff(revisions, options, [*added, *deleted[:_MOST_COMPARED]])
        return dict(zip(fields[2::3], fields[1::3], strict=True))

    def _find_added_and_deleted(self, revisions: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        fields = self._diff(revisions, ("--no-renames", "--name-status", "--diff-filter=AD"), ())
        pages = [pair for pair in zip(fields[::2], fields[1::2], strict=True) if is_translatable(pair[1])]
        added, deleted = (tuple(path for status, path in pages if status == kind) for kind in "AD")
        return added, deleted

    def _diff(self, revisions: Sequence[str], options: Sequence[str], paths: Sequence[str]) -> list[str]:
        return self.git.names("diff", *options, "--relative", "-z", *revisions, "--", *paths)


def _is_one_line(present: str, changes: Sequence[FileChange]) -> bool:
    """Return whether each change, the newest first, starts from the one before, and all lead to `present`.

    If two branches changed a file side by side, they do not, and git must say which changes a merge kept.
    """
    blobs = [present, *(change.old for change in changes)]
    return blobs[:-1] == [change.new for change in changes] and not blobs[-1].strip("0")
