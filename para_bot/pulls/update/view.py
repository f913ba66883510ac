"""A pull request as a person saw it when they commented or approved, whatever has become of it since."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from para_bot.accept.model import Seen
from para_bot.forge.base import Comment, Forge, Pull
from para_bot.pulls.branch import trailers
from para_bot.pulls.branch.fork_point import dropped_bases
from para_bot.pulls.posts import markers
from para_bot.pulls.repository.clone import Clone
from para_bot.site.pages import PageRef
from para_bot.state.answers import Wording, wordings
from para_bot.state.codec import read_state
from para_bot.state.paths import is_state


@dataclass(frozen=True)
class View:
    """One commit of a pull request, beside the commit of the base that its diff counts from."""

    clone: Clone
    commit: str
    base: str

    @cached_property
    def changed(self) -> frozenset[str]:
        return frozenset(self.clone.changes(self.base, self.commit))

    @cached_property
    def edited(self) -> frozenset[str]:
        """The paths that people's commits change."""
        commits = self.clone.log(self.commit, [self.base])
        return self.clone.paths_changed_by(x.sha for x in commits if not trailers.is_own(self.clone, x))

    def pages_among(self, pages: Mapping[str, PageRef]) -> list[PageRef]:
        return [page for page in pages.values() if not self.changed.isdisjoint((page.target, page.state))]

    def seen(self, pages: Iterable[PageRef]) -> dict[str, Seen]:
        """Return the pages as the commit has them, by translated page."""
        pages = list(pages)
        files = self._read(self.commit, [path for page in pages for path in (page.target, page.state)])
        return {page.target: Seen(files.get(page.target), files.get(page.state)) for page in pages}

    def new_wordings(self) -> Counter[Wording]:
        """Return the units that the diff shows. One that only moved, or whose link was mended, is not new."""
        states = list(filter(is_state, self.changed))
        before, after = (
            sum((wordings(read_state(x, path)) for path, x in self._read(commit, states).items()), Counter())
            for commit in (self.base, self.commit)
        )
        return after - before

    def _read(self, commit: str, paths: Sequence[str]) -> dict[str, bytes | None]:
        files = self.clone.files(commit)
        entries = {path: files[path] for path in paths if path in files}
        self.clone.fetch_blobs(entry.sha for entry in entries.values() if entry.is_file)
        return {path: self.clone.read(entry) for path, entry in entries.items()}


def view_when(clone: Clone, forge: Forge, pull: Pull, post: Comment, tip: str | None = None) -> View:
    """Return what a pull request showed when `post` was written. Raises `GitError` if that is gone.

    `tip` is its branch's, if it is open. After a force push, GitHub may list an approval with a later commit.
    So a commit counts only if it, or Para bot's review of it, is older than the post.
    """
    if post.place:
        return _view_of(clone, pull, post.place.commit)
    latest = _view_of(clone, pull, post.commit_id or tip or forge.pull_ref(pull.number))
    reviewed = markers.commit_reviewed_by(forge, pull.number, post.time)
    commits = clone.log(latest.commit, [latest.base])
    older = [x.sha for x in commits if x.committed_at <= post.time or x.sha == reviewed]
    if not (older or reviewed):
        return View(clone, latest.base, latest.base)  # nothing is known to have been there
    commit = older[0] if older else reviewed
    return latest if commit == latest.commit else _view_of(clone, pull, commit)


def _view_of(clone: Clone, pull: Pull, name: str) -> View:
    """Return the view of a commit. Its base is the one that Para bot or a person last merged in."""
    commit = _fetched(clone, name)
    named = f"--format=%(trailers:key={trailers.BASE},valueonly)", f"--grep=^{trailers.BASE}: "
    base = _fetched(clone, clone.git.text("log", "-1", *named, commit, "--").strip() or commit)
    return View(clone, commit, next(iter(dropped_bases(clone.log(commit, [base]), pull.base.ref)), base))


def _fetched(clone: Clone, name: str) -> str:
    return clone.commit_of(name) or clone.fetch_commit(name)
