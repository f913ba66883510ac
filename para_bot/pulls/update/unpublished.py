"""Work that is done but not yet pushed.

If the push fails, as when the token has expired, only the runner can keep it, so it goes in a git
bundle. That saves the model's time and nothing else: a run without it does the work again.
"""

from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from para_bot.forge.base import CiJob
from para_bot.git.runner import GitError
from para_bot.pulls.branch.build import BranchBuild
from para_bot.pulls.branch.fork_point import ForkPoint
from para_bot.pulls.branch.saved_work import base_of
from para_bot.pulls.posts.outbox import Report
from para_bot.pulls.repository.clone import Clone
from para_bot.results import LanguageResult
from para_bot.state.paths import source_of_state

_REF = "refs/heads/unpublished"


class _SavedMessage(Struct, frozen=True):
    """The JSON that is the saved commit's message."""

    report: Report
    last_own: str


@dataclass
class Unpublished:
    """One language's files that have not reached the forge yet, and the report on them."""

    bundle: Path | None  # None if nothing is to be kept on disk
    report: Report
    commit: str = ""  # the files, as `saved_work` commits them
    last_own: str = ""  # the newest of Para bot's commits that the work builds on

    def save(self, build: BranchBuild, job: CiJob) -> None:
        """Commit the work and write the bundle, or delete the bundle if nothing is left."""
        self.commit, self.last_own = "", build.last_own
        if not self.report.is_empty:
            message = msgspec.json.encode(_SavedMessage(self.report, self.last_own))
            self.commit = build.commit_unpublished(message.decode())
        if not self.bundle:
            return
        try:
            if self.commit:
                self.bundle.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
                build.clone.write_bundle(self.bundle, _REF, self.commit, known=base_of(self.commit))
            else:
                self.bundle.unlink(missing_ok=True)
        except (OSError, GitError) as error:
            job.say(f"Work cannot be saved in case publishing fails. Set PARA_CACHE to a folder. {error}")
            self.bundle = None

    def forget(self) -> None:
        self.report, self.commit = Report(LanguageResult(self.report.result.language)), ""

    def drop_superseded(self, clone: Clone, fork: ForkPoint) -> frozenset[str]:
        """Forget the pages that another run has pushed meanwhile, and return the paths that it changed.

        A command's work is dropped whole. If the other run did not obey it, it is still unanswered.
        """
        if not self.commit:
            return frozenset()
        theirs = clone.paths_changed_by(takewhile(self.last_own.__ne__, (x.sha for x in fork.own)))
        result = self.report.result
        done = {*theirs, *(source_of_state(result.language, path) for path in theirs)}
        pages = tuple(page for page in result.pages if done.isdisjoint((page.source, page.target)))
        images = tuple(image for image in result.images if image not in theirs)
        self.report = replace(self.report, result=replace(result, pages=pages, images=images))
        overlaps = pages != result.pages or not theirs.isdisjoint(
            clone.changes(f"{self.commit}^", self.commit)
        )
        if self.report.is_empty or (self.report.replies and overlaps):
            self.forget()
        return theirs


def bundle_path(cache: Path, lang: str) -> Path:
    return cache / f"{lang}.bundle"


def load_unpublished(clone: Clone, job: CiJob, lang: str, bundle: Path | None) -> Unpublished:
    """Return the work that an earlier run left in `bundle`. One that cannot be read is deleted."""
    if bundle and bundle.exists():
        try:
            commit = clone.fetch_commit(_REF, bundle)
            saved = msgspec.json.decode(clone.message(commit), type=_SavedMessage)
            return Unpublished(bundle, saved.report, commit, saved.last_own)
        except (GitError, ValueError):
            job.alert("warning", f"The unpublished work in {bundle} cannot be used, and is done again.")
            bundle.unlink()
    return Unpublished(bundle, Report(LanguageResult(lang)))
