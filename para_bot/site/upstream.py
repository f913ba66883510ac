"""A source in another repository: its files at one commit, and its history."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple
from urllib.parse import quote

from para_bot.config.repository import is_ref
from para_bot.errors import UsageError
from para_bot.formats import is_page, suffixes
from para_bot.git.dates import moment_of
from para_bot.git.objects import RAW_DIFF, FileChange, as_lines, parse_diff
from para_bot.git.runner import Git
from para_bot.git.source_clone import SourceClone
from para_bot.paths import within
from para_bot.similarity import RENAMED, overlap
from para_bot.site.address import web_url
from para_bot.site.snapshot import Snapshot

_REVISION = re.compile(r"(?P<name>[^~^]+)(?P<steps>(?:[~^]\d{0,6})*)")


class _LocalCommit(NamedTuple):
    """A commit of the translations' repository."""

    made_at: int
    merged: str  # the newest of the source's commits that it holds; empty if it holds none


class Upstream:
    """A `SourceHistory`. `ref` is resolved once, here, and history is fetched when a question needs it.

    `folders` are the sources that the config names in it, and `local` is the translations' repository.
    Whatever cannot be fetched raises `ServiceError`.
    """

    def __init__(self, clone: SourceClone, name: str, ref: str, folders: list[str], local: Git) -> None:
        self._local = local
        self._clone, self.name, self.ref, self._folders = clone, name, ref or "HEAD", folders
        self.commit = clone.fetch_ref(self.ref)
        if not self.commit:
            lacked = f"no branch, tag or commit `{ref}`" if ref else "no default branch"
            raise UsageError(f"{name} has {lacked}. Check `ref`; a commit needs all 40 digits there.")
        self.tree = Snapshot(clone, self.commit)
        self._has_history = self._has_fetched_version = False
        self._resolved = cache(self._resolve)
        self._in_step = cache(self._find_in_step)
        self._changes = cache(self._find_changes)

    @cached_property
    def web_url(self) -> str:
        """The repository's page on its forge; empty if it has none."""
        return web_url(self._clone.url)

    @property
    def commit_url(self) -> str:
        return self.web_url and f"{self.web_url}/commit/{self.commit}"

    def file_url(self, path: str) -> str:
        """Return the address at which a reader sees a file or a folder; empty if there is none."""
        ref = re.sub(r"^refs/(?:heads|tags)/", "", self.ref)
        below = "" if path == "." else f"/tree/{ref}/{path}"  # after `blob`, Gitea takes no branch
        return self.web_url and self.web_url + quote(below, errors="replace")

    def resolve(self, revision: str) -> str:
        """Return the commit that a revision names, or "" if none. `HEAD` stands for `commit`."""
        return self._resolved(revision)

    def has_in_history(self, commit: str) -> bool:
        return commit in self._ages

    def last_commit(self, path: str) -> str:
        """Return the newest commit that changed a file."""
        return self._history("rev-list", "-1", self.commit, "--", path)

    def once_deleted(self, path: str) -> bool:
        """Return whether any commit deleted a file."""
        options = ("-1", "--format=%H", "-s", "--no-renames", "--diff-filter=D")
        return bool(self._history("log", *options, self.commit, "--", path))

    def source_at(self, revision: str, path: str) -> bytes | None:
        """Return a page as it was at a revision, under whatever name; None if either was not there."""
        return self._page_in(self.resolve(revision), path)

    def _page_in(self, then: str, path: str) -> bytes | None:
        if not then or not (blob := self._blob_then(then, path)):
            return None
        if self._clone.missing({blob}):
            # A run that needs a second old version is adopting, and will need those of most pages.
            self._clone.fetch_blobs(
                [blob, *(self._versions_since(then) if self._has_fetched_version else ())]
            )
            self._has_fetched_version = True
        return self._clone.blobs([blob])[blob]

    def revision_for(self, local_commit: str) -> str:
        """Return the commit that one of the translations' repository was in step with, or "" if none.

        That is their merge base, or without a shared history the last commit before its date.
        """
        return self._in_step(local_commit)

    def sources_beside(self, local_commits: Sequence[str], path: str) -> list[list[bytes]]:
        """Return the versions of a page that each commit's translation may be made from, the newest first."""
        beside = list(map(self._commits_beside, local_commits))
        commits = list(dict.fromkeys(commit for each in beside for commit in each))
        at_hand = self._clone.read_all([f"{commit}:{path}" for commit in commits])
        sources = {x: page or self._page_in(x, path) for x, page in zip(commits, at_hand, strict=True)}
        return [list(dict.fromkeys(filter(None, map(sources.get, each)))) for each in beside]

    def _commits_beside(self, local_commit: str) -> list[str]:
        """Return the last commit before `local_commit` was made, and the one that it had merged."""
        local = self._local_history.get(local_commit) or self._leading_to(local_commit).get(local_commit)
        return list(filter(None, (self._last_before(local.made_at), local.merged))) if local else []

    def changed_since(self, since: str) -> set[str]:
        """Return the paths that changed since a date, or a revision of either repository."""
        then = self.resolve(since) or self.revision_for(since)
        then = then or self._last_before(moment_of(self._clone.git, since))
        return {change.path for change in self._changes(then, self.commit)} if then else set(self.tree.paths)

    def _history(self, *args: str) -> str:
        self._fetch_history()
        return self._clone.git.text(*args)

    def _fetch_history(self) -> None:
        if not self._has_history:
            self._clone.fetch_history(self.commit)
            self._has_history = True

    def _resolve(self, revision: str) -> str:
        parts = _REVISION.fullmatch(revision)
        if not parts or not is_ref(name := parts["name"]):
            return ""
        self._fetch_history()
        start = self.commit if name in ("HEAD", self.ref) else ""
        if not start and re.fullmatch(r"[0-9a-fA-F]{7,40}", name):
            start = self._clone.commit_of(name)
        start = start or self._clone.fetch_ref(name)
        return start and self._clone.commit_of(start + parts["steps"])

    @cached_property
    def _ages(self) -> dict[str, int]:
        """Each commit's place in the history, in which none comes after its parent."""
        listed = self._history("rev-list", "--date-order", self.commit).split()
        return {commit: age for age, commit in enumerate(listed)}

    @cached_property
    def _main_line(self) -> list[tuple[int, str]]:
        """The time and the id of `commit` and of each first parent before it."""
        listed = self._history("rev-list", "--timestamp", "--first-parent", self.commit).splitlines()
        return [(int(made_at), commit) for made_at, commit in map(str.split, listed)]

    @cached_property
    def _local_history(self) -> dict[str, _LocalCommit]:
        return self._leading_to("HEAD")

    def _leading_to(self, local_revision: str) -> dict[str, _LocalCommit]:
        """Return the commits that lead to a local one, which is the last; none if it is unknown."""
        options = ("--timestamp", "--parents", "--topo-order", "--reverse", "--end-of-options")
        found: dict[str, _LocalCommit] = {}
        for line in self._local.text("rev-list", *options, local_revision, "--").splitlines():
            made_at, commit, *parents = line.split()
            held = (commit, *(found[parent].merged for parent in parents if parent in found))
            merged = min(self._ages.keys() & held, key=self._ages.__getitem__, default="")
            found[commit] = _LocalCommit(int(made_at), merged)
        return found

    def _find_in_step(self, local_revision: str) -> str:
        if not (commits := self._leading_to(local_revision)):
            return ""
        _, local = commits.popitem()
        return local.merged or self._last_before(local.made_at)

    def _last_before(self, moment: int) -> str:
        return next((commit for made_at, commit in self._main_line if made_at <= moment), "")

    def _find_changes(self, old: str, new: str) -> list[FileChange]:
        self._fetch_history()
        return self._clone.diff(old, new)

    def _versions_since(self, then: str) -> Iterator[str]:
        """Yield the blobs that the source's pages have had since a commit."""
        commits = self._history("rev-list", f"{then}..{self.commit}").split()
        between = self._clone.git.text("diff-tree", *RAW_DIFF, "--stdin", stdin=as_lines(commits))
        for change in (*self._changes(then, self.commit), *parse_diff(between)):
            was_page = is_page(change.path) and change.status != "A"
            if was_page and any(within(change.path, folder) for folder in self._folders):
                yield change.old

    def _blob_then(self, then: str, path: str) -> str:
        """Return the blob that the present file at `path` had in a commit; empty if it is newer."""
        later = self.commit
        while not (entry := self._clone.entry(then, path)):
            touching = self._history("rev-list", "--topo-order", f"{then}..{later}", "--", path).split()
            later = self._clone.commit_of(f"{touching[-1]}^") if touching else ""
            if not later or not (path := self._former_name(self._changes(later, touching[-1]), path)):
                return ""
        return entry.sha if entry.is_file else ""

    def _former_name(self, changes: list[FileChange], path: str) -> str:
        """Return `setup.md` for `install.md`, if `changes` delete the one and add the other with like text.

        Git's own search for renames would fetch every file.
        """
        new = next((change.new for change in changes if change.path == path), "")
        kinds = (*suffixes("page", "notebook"), posixpath.splitext(path)[1].lower())
        gone = {x.old: x.path for x in changes if x.status == "D" and x.path.lower().endswith(kinds)}
        if new in gone or not (new and gone):
            return gone.get(new, "")
        texts = {
            blob: data.decode(errors="replace") for blob, data in self._clone.blobs([new, *gone]).items()
        }
        share, name = max((overlap(texts[new], texts[blob]), name) for blob, name in gone.items())
        return name if share >= RENAMED else ""
