"""What git remembers: the source that a translation was made from, and what changed since a date."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from para_bot.errors import UsageError
from para_bot.formats import is_translatable
from para_bot.git.dates import moment_of
from para_bot.git.objects import Objects
from para_bot.git.runner import Git, GitError

_MOST_COMPARED = 500


class SourceHistory(Protocol):
    """The past of the source pages: a `LocalHistory`, or an `Upstream` if they are in another repository."""

    def resolve(self, revision: str) -> str:
        """Return the commit that a revision names, or "" if none."""

    def source_at(self, revision: str, path: str) -> bytes | None:
        """Return a page as it was at a revision, under whatever name; None if either was not there."""

    def last_commit(self, path: str) -> str:
        """Return the newest commit that changed a file."""

    def revisions_beside(self, local_commit: str) -> list[str]:
        """Return the revisions that a commit's translations may have been made from, the newest first."""

    def changed_since(self, since: str) -> set[str]:
        """Return the paths that changed since a revision or a date."""


class Edition(NamedTuple):
    """A translation as one commit left it."""

    commit: str
    path: str


class PageHistory:
    """The past of one page and its translation. `upstream` is the source's repository, if it is another."""

    def __init__(self, root: Path, source: str, upstream: SourceHistory | None) -> None:
        self._local, self._source = LocalHistory(root), source
        self._sources: SourceHistory = upstream or self._local

    def editions(self, target: str, most: int) -> list[Edition]:
        """Return the last commits that changed the translation, the oldest first."""
        # A language's own repository may merge the source's commits, which change the same paths.
        options = () if self._sources is self._local else ("--first-parent",)
        found: list[Edition] = []
        tip, path = "HEAD", target
        while path and len(found) < most:
            commits = self._local.log(tip, path, f"-{most - len(found)}", "--diff-filter=AM", *options)
            former = self._local.former_name(commits[-1], path) if commits else ""
            found += [Edition(commit, path) for commit in commits[: -1 if former else None]]
            tip, path = f"{commits[-1]}^" if former else "", former
        return found[::-1]

    def translation_in(self, edition: Edition) -> bytes | None:
        return self._local.content(edition.commit, edition.path)

    def sources_beside(self, edition: Edition) -> list[bytes]:
        """Return the sources that a translation may have been made from, the newest first."""
        sources = map(self.source_at, self._sources.revisions_beside(edition.commit))
        return list(dict.fromkeys(filter(None, sources)))

    def knows(self, revision: str) -> bool:
        return bool(self._sources.resolve(revision))

    def source_at(self, revision: str) -> bytes | None:
        return self._sources.source_at(revision, self._source)

    def last_commit(self) -> str:
        return self._sources.last_commit(self._source)


class LocalHistory(Objects):
    """The `SourceHistory` of the repository that is checked out at `root`."""

    def __init__(self, root: Path) -> None:
        super().__init__(Git(root))

    def resolve(self, revision: str) -> str:
        return self.commit_of(revision)

    def source_at(self, revision: str, path: str) -> bytes | None:
        if not (commit := self.commit_of(revision)):
            return None
        return self.content(commit, path) or self.content(commit, self._name_then(commit, path))

    def last_commit(self, path: str) -> str:
        return self.git.text("rev-list", "-1", "HEAD", "--", path)

    def revisions_beside(self, local_commit: str) -> list[str]:
        return [local_commit]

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

    def content(self, commit: str, path: str) -> bytes | None:
        """Return a file as a commit has it; None if it is empty or not there."""
        return self.git.raw("cat-file", "blob", f"{commit}:./{path}") or None

    def log(self, revisions: str, path: str, *options: str) -> list[str]:
        """Return the commits that changed a file, the newest first."""
        return self.git.text(
            "log", *options, "--format=%H", "-s", "--no-renames", revisions, "--", path
        ).split()

    def former_name(self, commit: str, path: str) -> str:
        """Return the file that a commit renamed to `path`; empty if it renamed none."""
        return self._renamed_from(path, f"{commit}^", commit)

    def _name_then(self, commit: str, path: str) -> str:
        """Return what a file was called in `commit`, through staged and committed renames."""
        tip, path = "HEAD", self._renamed_from(path, "HEAD") or path
        while added := self.log(f"{commit}..{tip}", path, "-1", "--diff-filter=A"):
            if not (former := self.former_name(added[0], path)):
                break
            tip, path = f"{added[0]}^", former
        return path

    def _renamed_from(self, path: str, *revisions: str) -> str:
        """Return the file that became `path` in a diff; empty if none did.

        Only deleted pages are compared. `git log --follow` would read every file, which a clone may lack.
        """

        def diff(*arguments: str, paths: Sequence[str] = ()) -> list[str]:
            return self.git.names("diff", *arguments, "--relative", "-z", *revisions, "--", *paths)

        names = "--no-renames", "--name-only"
        if not diff(*names, "--diff-filter=A", paths=[path]):
            return ""
        gone = [name for name in diff(*names, "--diff-filter=D") if is_translatable(name)]
        gone.sort(key=lambda name: Path(name).stem != Path(path).stem)
        renames = diff("-M", "--name-status", "--diff-filter=R", paths=[path, *gone[:_MOST_COMPARED]])
        return renames[1] if renames else ""
