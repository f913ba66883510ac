"""What is still to be posted about commits that are pushed: their review, and the replies to commands.

It goes to the forge with those commits, as the hidden ref `refs/para/<lang>/<commit>`, which is deleted
once all is posted. So if a run dies in between, the next one posts it, on whatever runner.
"""

from contextlib import suppress
from dataclasses import dataclass, field

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from para_bot.forge.base import Comment
from para_bot.git.runner import GitError
from para_bot.pulls.posts import markers
from para_bot.pulls.posts.combine import combined
from para_bot.pulls.posts.publisher import Publisher
from para_bot.pulls.repository.clone import Clone
from para_bot.pulls.repository.remote import Remote
from para_bot.report.review import holds_lost_text
from para_bot.results import LanguageResult

READINGS_KEPT = (
    "The judge read text that was there already. Its verdicts are kept, so that it is not read again."
)
REDO_WAITS = "The redo of outdated text begins after this pull request, which has no room for it."


class CommandReply(Struct, frozen=True):
    """The reply to a command."""

    number: int  # of the pull request, or of the dashboard's issue
    comment: Comment
    text: str


class Report(Struct, frozen=True):
    """What is to be said about some work. Its JSON outlasts a run, so a new field needs a default."""

    result: LanguageResult
    replies: tuple[CommandReply, ...] = ()
    remarks: tuple[str, ...] = ()  # about the branch, as Markdown

    def __add__(self, later: "Report") -> "Report":
        result = combined(self.result, later.result)
        return Report(result, self.replies + later.replies, self.remarks + later.remarks)

    @property
    def is_empty(self) -> bool:
        """Whether nothing needs keeping. Skipped pages do not count, since every run finds them again."""
        has_pages = any(page.action != "skipped" for page in self.result.pages)
        return not (has_pages or self.result.images or self.replies or self.remarks)

    @property
    def has_progress(self) -> bool:
        """Whether it tells of work that brings the language nearer to its end."""
        done, pages = self.result.update_totals, self.result.pages
        is_settled = any(
            page.action not in ("unchanged", "skipped") and not page.totals.todo for page in pages
        )
        return bool(
            done.units > done.todo
            or is_settled
            or any(page.flagged or page.redone for page in pages)
            or READINGS_KEPT in self.remarks
        )


@dataclass
class Outbox:
    """One language's report on what is pushed, and the refs that hold it on the forge."""

    clone: Clone
    report: Report
    refs: list[str] = field(default_factory=list)

    def refspecs(self, head: str, report: Report) -> list[str]:
        """Return what to push along with `head`, so that the forge holds `report` in place of this one."""
        if report.is_empty:
            return []
        ref, commit = self._ref(head), self.clone.commit_text(msgspec.json.encode(report).decode())
        return [f"+{commit}:{ref}", *(f":{old}" for old in self.refs if old != ref)]

    def pushed(self, head: str, report: Report, *, with_refs: bool) -> None:
        """Take note that `head` was pushed, with or without the `refspecs` for these arguments."""
        self.report = report
        self.refs = [self._ref(head)] if with_refs and not report.is_empty else self.refs

    def reviewed(self) -> None:
        self.report = Report(LanguageResult(self.report.result.language), self.report.replies)

    def clear(self) -> None:
        """Delete the refs, now that all is posted."""
        try:
            if self.refs:
                self.clone.push_refs(*(f":{ref}" for ref in self.refs))
        except GitError:
            if any(map(self.clone.on_forge, self.refs)):  # else another run deleted them at the same moment
                raise
        self.refs = []

    def _ref(self, head: str) -> str:
        return f"{_folder(self.report.result.language)}/{head}"


def load_outbox(clone: Clone, publisher: Publisher, remote: Remote) -> Outbox:
    """Return what earlier runs pushed and did not review. Their replies may have been posted."""
    forge, lang, tag = publisher.forge, publisher.lang, publisher.review_tag
    refs = clone.refs(_folder(lang))
    reviewed = markers.earlier_reviews(forge, remote.pull, tag) if refs and remote.pull else {}
    outbox = Outbox(clone, Report(LanguageResult(lang)), list(refs))
    for ref, commit in refs.items():
        head = ref.rpartition("/")[2]
        with suppress(ValueError):  # another release's, or not Para bot's at all
            report = msgspec.json.decode(clone.message(commit), type=Report)
            if head in reviewed:
                report = Report(LanguageResult(lang), report.replies)
            elif not (remote.tip and clone.contains(remote.tip, head)):
                report = Report(_only_lost_text(report.result), report.replies)
            outbox.report += report
    return outbox


def _folder(lang: str) -> str:
    return f"refs/para/{lang}"


def _only_lost_text(result: LanguageResult) -> LanguageResult:
    """Return what must still be said of work that is no longer on the branch."""
    pages = []
    for page in result.pages:
        if notes := tuple(filter(holds_lost_text, page.notes)):
            pages.append(replace(page, translated=0, reused=0, flagged=(), tried=(), changes=(), notes=notes))
    return LanguageResult(result.language, tuple(pages))
