"""Takes an approving review as a reading of the pull request's diff, and as its findings' acceptance.

A commit could dismiss the approval. So while the pull request is open, the approval only counts in its
status. After the merge it goes into the states, with the language's next pull request.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from msgspec.structs import replace

from para_bot.accept.model import Acceptance
from para_bot.forge.base import Comment, Pull
from para_bot.git.runner import GitError
from para_bot.pulls.posts.outbox import Report
from para_bot.pulls.posts.publisher import Publisher
from para_bot.pulls.update.checkout import Checkout
from para_bot.pulls.update.view import View, view_when
from para_bot.pulls.update.work import LanguageWork
from para_bot.report.answers import approval_remark
from para_bot.results import AcceptedPage, LanguageResult
from para_bot.site.pages import PageRef
from para_bot.state.codec import read_checkpoint
from para_bot.state.paths import is_state, language_of_file


def record_approvals(publisher: Publisher, work: LanguageWork, pull: Pull) -> None:
    """Write a pull request's approvals into the working tree's states, as work to publish."""
    for approval, acceptances in _approvals(publisher, work.checkout, pull):
        pages = work.accept(acceptances)
        if approval.user and (remark := approval_remark(approval.user.login, pull.number, pages)):
            work.unpublished.report += Report(LanguageResult(work.lang), remarks=(remark,))


@contextmanager
def while_approved(publisher: Publisher, work: LanguageWork, pull: Pull) -> Iterator[list[AcceptedPage]]:
    """Have the states hold a pull request's approvals within the block, and yield what those settle."""
    checkout, pages = work.checkout, []
    tree, before = checkout.session.site.tree, dict[str, bytes | None]()
    try:
        for _, acceptances in _approvals(publisher, checkout, pull):
            states = (checkout.pages[target].state for target in acceptances)
            before = {state: tree.read(state) for state in states} | before
            pages += checkout.session.accept(work.lang, acceptances)
        yield pages
    finally:
        for state, content in before.items():
            if content and content != tree.read(state):
                tree.write(state, content)


def with_totals_of(accepted: Sequence[AcceptedPage], whole: LanguageResult) -> LanguageResult:
    totals = {page.target: page.totals for page in accepted if page.accepted or page.reviewed}
    return replace(whole, pages=tuple(replace(x, totals=totals.get(x.target, x.totals)) for x in whole.pages))


def _approvals(
    publisher: Publisher, checkout: Checkout, pull: Pull
) -> Iterator[tuple[Comment, dict[str, Acceptance]]]:
    """Yield each standing approval of a writer's that may still settle something, with what it accepts."""
    forge, job = publisher.forge, publisher.job
    for approval in forge.approvals(pull.number):
        if not (publisher.obeys(approval, pull.number, "an approval") and publisher.opened_by_bot(pull)):
            continue
        try:
            view = view_when(checkout.build.clone, forge, pull, approval)
        except GitError as error:
            if error.transient:
                raise
            job.say(f"The commit that was approved in #{pull.number} is gone, so that settles nothing.")
            continue
        settles, is_read = _reach(publisher, checkout, approval, view)
        shown = view.pages_among(checkout.pages) if settles else []
        if pages := [page for page in shown if _is_open(checkout, view, page, is_read=is_read)]:
            read = view.new_wordings() if is_read else ()
            yield (
                approval,
                {
                    target: Acceptance(seen, read=read, is_approval=True)
                    for target, seen in view.seen(pages).items()
                },
            )


def _reach(publisher: Publisher, checkout: Checkout, approval: Comment, view: View) -> tuple[bool, bool]:
    """Return whether an approval settles this language's findings, and whether it counts as a reading.

    Where languages share a pull request, whoever approves it has hardly read them all.
    """
    languages = checkout.session.config.languages
    login = approval.user.login.lower() if approval.user else ""
    named = {
        lang: {name.lower().removeprefix("@") for name in languages[lang].reviewers if "/" not in name}
        for lang in publisher.shared
        if lang in languages
    }
    if any(login in names for names in named.values()):
        return (is_own := login in named[publisher.lang]), is_own
    shown = {language_of_file(path) for path in view.changed if is_state(path)}
    return not named.get(publisher.lang), not named or len(shown) == 1


def _is_open(checkout: Checkout, view: View, page: PageRef, *, is_read: bool) -> bool:
    """Return whether an approval could change a page's state. It keeps an idle run from parsing pages."""
    checkpoint = read_checkpoint(checkout.session.site.tree.read(page.state))
    if not checkpoint:
        return False
    is_shown = page.target in view.changed and (
        (is_read and checkpoint.totals.unread > 0) or page.target in view.edited
    )
    return is_shown or checkpoint.totals.has_findings
