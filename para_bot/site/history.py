"""What git remembers: the source that a translation was made from, and what changed since a date."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from git import Git, GitCommandError

from para_bot.errors import UsageError
from para_bot.formats import is_translatable
from para_bot.site.dates import moment_of

if TYPE_CHECKING:
    from para_bot.site.upstream import Upstream

_MOST_COMPARED = 500


def _git(root: Path) -> Git:
    git = Git(root)
    git.update_environment(GIT_LITERAL_PATHSPECS="1")
    return git


class Edition(NamedTuple):
    """A translation as one commit left it."""

    commit: str
    path: str


class PageHistory:
    """The past of one page and its translation. `upstream` is the source's repository, if it is another."""

    def __init__(self, root: Path, source: str, upstream: "Upstream | None") -> None:
        self._root, self._git, self._source, self._upstream = root, _git(root), source, upstream

    def editions(self, target: str, most: int) -> list[Edition]:
        """Return the last commits that changed the translation, the oldest first."""
        # A language's own repository may merge the source's commits, which change the same paths.
        options = ("--first-parent",) if self._upstream else ()
        found: list[Edition] = []
        tip, path = "HEAD", target
        while path and len(found) < most:
            commits = _log(self._git, tip, path, f"-{most - len(found)}", "--diff-filter=AM", *options)
            former = _former_name(self._git, commits[-1], path) if commits else ""
            found += [Edition(commit, path) for commit in commits[: -1 if former else None]]
            tip, path = f"{commits[-1]}^" if former else "", former
        return found[::-1]

    def translation_in(self, edition: Edition) -> bytes | None:
        return _blob(self._git, edition.commit, edition.path)

    def sources_beside(self, edition: Edition) -> list[bytes]:
        """Return the sources that a translation may have been made from, the newest first.

        That is the source when it was committed, and the one that had been merged from another repository.
        """
        if not (upstream := self._upstream):
            return list(filter(None, [self._local_source(edition.commit)]))
        finders = upstream.revision_by_date, upstream.revision_for
        revisions = dict.fromkeys(find(self._root, edition.commit) for find in finders)
        return list(dict.fromkeys(filter(None, map(self.source_at, revisions))))

    def knows(self, revision: str) -> bool:
        """Return whether the source's repository has a revision."""
        return bool(self._upstream.resolve(revision) if self._upstream else _commit(self._git, revision))

    def source_at(self, revision: str) -> bytes | None:
        """Return the source at a revision of its repository, under whatever name; None if unknown."""
        if self._upstream:
            return self._upstream.source_at(revision, self._source)
        commit = _commit(self._git, revision)
        return self._local_source(commit) if commit else None

    def last_commit(self) -> str:
        """Return the newest commit that changed the source."""
        if self._upstream:
            return self._upstream.last_commit(self._source)
        return str(self._git.rev_list("-1", "HEAD", "--", self._source, with_exceptions=False))

    def _local_source(self, commit: str) -> bytes | None:
        git = self._git
        return _blob(git, commit, self._source) or _blob(git, commit, _name_then(git, commit, self._source))


def _blob(git: Git, commit: str, path: str) -> bytes | None:
    content: bytes = git.cat_file(
        "blob", f"{commit}:./{path}", stdout_as_string=False, strip_newline_in_stdout=False,
        with_exceptions=False,
    )  # fmt: skip
    return content or None


def _name_then(git: Git, commit: str, path: str) -> str:
    """Return what a file was called in `commit`, through staged and committed renames."""
    tip, path = "HEAD", _renamed_from(git, path, "HEAD") or path
    while added := _log(git, f"{commit}..{tip}", path, "-1", "--diff-filter=A"):
        if not (former := _former_name(git, added[0], path)):
            break
        tip, path = f"{added[0]}^", former
    return path


def _log(git: Git, revisions: str, path: str, *options: str) -> list[str]:
    """Return the commits that changed a file, the newest first."""
    listed: str = git.log(
        *options, "--format=%H", "-s", "--no-renames", revisions, "--", path, with_exceptions=False
    )
    return listed.split()


def _former_name(git: Git, commit: str, path: str) -> str:
    return _renamed_from(git, path, f"{commit}^", commit)


def _renamed_from(git: Git, path: str, *revisions: str) -> str:
    """Return the file that became `path` in a diff; empty if none did.

    Only deleted files of its kind are compared. `git log --follow` would read all, which a clone may lack.
    """

    def diff(*arguments: str, paths: Sequence[str] = ()) -> list[str]:
        listed: str = git.diff(
            *arguments, "--relative", "-z", *revisions, "--", *paths, with_exceptions=False
        )
        return listed.split("\0")[:-1]

    names = "--no-renames", "--name-only"
    if not diff(*names, "--diff-filter=A", paths=[path]):
        return ""
    gone = [name for name in diff(*names, "--diff-filter=D") if is_translatable(name)]
    gone.sort(key=lambda name: Path(name).stem != Path(path).stem)
    renames = diff("-M", "--name-status", "--diff-filter=R", paths=[path, *gone[:_MOST_COMPARED]])
    return renames[1] if renames else ""


def changed_since(root: Path, since: str) -> set[str]:
    """Return the paths that changed since a revision or a date, committed or not."""
    git = _git(root)
    names = ("--name-only", "--no-renames", "--relative", "-z")
    try:
        listed = git.ls_files("--others", "--exclude-standard", "-z")
        if commit := _commit(git, since):
            listed += git.diff(*names, commit, "--")
        else:
            age = f"--max-age={moment_of(git, since)}"
            listed += git.log(*names, "--format=", "--diff-merges=first-parent", age)
            listed += git.diff(*names, "HEAD", "--")
    except GitCommandError:
        raise UsageError("`--since` needs a git repository with at least one commit.") from None
    return {name.strip("\n") for name in listed.split("\0")} - {""}


def _commit(git: Git, revision: str) -> str:
    found: str = git.rev_parse(
        "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}", with_exceptions=False
    )
    return found


def default_branches(root: Path) -> list[str]:
    """Return the remote's default branch. A repository that was not cloned knows none, so any of its own."""
    git = _git(root)
    default: str = git.symbolic_ref("--quiet", "--short", "refs/remotes/origin/HEAD", with_exceptions=False)
    if default:
        return [default.removeprefix("origin/")]
    names = git.branch("--format=%(refname)", with_exceptions=False).split()
    names.append("refs/heads/" + git.branch("--show-current", with_exceptions=False))  # it may have no commit
    return sorted(
        {name.removeprefix("refs/heads/") for name in names if name.startswith("refs/heads/")} - {""}
    )
