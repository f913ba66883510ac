"""Brings one language's branch and pull request up to date, and retries if someone else moves a branch."""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from time import monotonic

from msgspec.structs import replace

from para_bot.engine.options import Options
from para_bot.errors import ServiceError
from para_bot.forge.base import STATUS_PREFIX, ForgeError, Pull
from para_bot.git.failures import QueuedError
from para_bot.git.runner import GitError
from para_bot.pulls.branch.rewrite import announcement
from para_bot.pulls.branch.signing import signed
from para_bot.pulls.branch.trailers import lost_text_trailer
from para_bot.pulls.options import RunOptions
from para_bot.pulls.posts import markers
from para_bot.pulls.posts.claim import claim
from para_bot.pulls.posts.combine import combined, for_review, without_old_source
from para_bot.pulls.posts.outbox import CommandReply, Outbox, Report, load_outbox
from para_bot.pulls.posts.publisher import Publisher
from para_bot.pulls.posts.review import post_review
from para_bot.pulls.repository.remote import Remote, branch_name, fetch_remote
from para_bot.pulls.repository.source import SourceBranch
from para_bot.pulls.update.approvals import record_approvals, while_approved, with_totals_of
from para_bot.pulls.update.hand_edits import check_hand_edits, counting
from para_bot.pulls.update.others import check_out
from para_bot.pulls.update.title import title_for
from para_bot.pulls.update.unpublished import bundle_path, load_unpublished
from para_bot.pulls.update.work import LanguageWork, Midway, UnmergeableError
from para_bot.report.pull_request import render_commit
from para_bot.report.review import render_review
from para_bot.report.text import code_span
from para_bot.results import LanguageResult, PageResult
from para_bot.state.paths import is_state

# A race is lost when someone else moves a branch between Para bot's fetch and its push.
RACES = 6  # how many may be lost in a row before giving up
_BASE_RACES = 2  # after losing this many, a base that has moved no longer holds up the push


class _RemoteMoved(Exception):
    """Someone changed a branch or the pull request since the working tree was set up."""

    def __init__(self, remote: Remote, *, midway: bool) -> None:
        self.remote, self.midway = remote, midway


class LanguageUpdate:
    """One language in one run. `start_update` makes one."""

    def __init__(
        self,
        source: SourceBranch,
        publisher: Publisher,
        options: RunOptions,
        remote: Remote,
        work: LanguageWork,
        outbox: Outbox,
    ) -> None:
        self.publisher, self.work, self.outbox = publisher, work, outbox
        self.remote = remote  # what the working tree was set up from, and what has been pushed since
        self.dry_run = options.dry_run
        self.whole = LanguageResult(publisher.lang)  # how the pull request stood when last published
        self.has_progress = False  # whether it published work that no later run has to do again
        self.has_new_review = False
        self._source, self._clone, self._job = source, source.clone, publisher.job
        self._reopen = options.reopen or bool(self.unposted.replies)
        self.published_at = monotonic()
        self._races = 0

    @property
    def pull(self) -> Pull | None:
        """The open pull request, if there is one."""
        return self.remote.open_pull

    @property
    def is_declined(self) -> bool:
        """Whether the language waits because a person closed its last pull request."""
        return bool(self._declined_pull())

    @property
    def last_merged(self) -> Pull | None:
        pull = self.remote.pull
        return pull if not pull or pull.merged_at else self._merged_earlier

    @cached_property
    def _merged_earlier(self) -> Pull | None:
        return self.publisher.forge.last_merged(self.publisher.branch, self.publisher.base)

    @cached_property
    def _merged_before_sharing(self) -> Pull | None:
        """The last pull request of the language's own, if no shared one has been merged since."""
        publisher, shared = self.publisher, self.last_merged
        own = (
            publisher.forge.last_merged(branch_name(publisher.lang), publisher.base)
            if publisher.shared
            else None
        )
        return own if own and (not shared or str(own.merged_at) > str(shared.merged_at)) else None

    @property
    def unposted(self) -> Report:
        """All that is still to be said, of work that is pushed or not."""
        return self.outbox.report + self.work.unpublished.report

    def sync_and_publish(self, options: Options | None, turn: float = math.inf) -> None:
        """Run the engine, unless `options` is None, and publish all unpublished work.

        The engine begins no further page once the share `turn` of the run's budget is used.
        If someone moved a branch meanwhile, the work is laid over theirs and the step is repeated.
        """
        while not (declined := self._declined_pull()):
            try:
                self.work.finish_merge()
                if options is not None:
                    self.record_approvals(before_redo=options.outdated == "redo")
                    midway = None if self.dry_run else Midway(self._is_due, self._publish_midway)
                    self.work.sync(options, midway, turn)
                self._publish()
                return
            except _RemoteMoved as moved:
                self._races += 1
                if self._races > RACES:
                    raise ServiceError(f"`{self.publisher.branch}` keeps changing. Run again.") from None
                self._check_out(moved.remote)
                if options is not None and not moved.midway:  # the pending units have had their new try
                    options = replace(options, resync=False)
        self._job.note(
            f"{self.work.lang}: pull request {declined.number} was closed, "
            "and its source has not changed since. "
            "To get a new one, run the workflow by hand or comment `/retranslate` on it."
        )

    def record_approvals(self, *, before_redo: bool) -> None:
        """Record the last merged pull request's; before a redo, which must spare them, the open one's too."""
        for pull in filter(
            None, (self._merged_before_sharing, self.last_merged, self.pull if before_redo else None)
        ):
            record_approvals(self.publisher, self.work, pull)

    def reply_after_publishing(self, reply: CommandReply) -> None:
        """Queue the reply to a command that was carried out.

        A command asks for a pull request, so from now on one is opened even if a person closed the last.
        """
        unpublished = self.work.unpublished
        unpublished.report = replace(unpublished.report, replies=(*unpublished.report.replies, reply))
        self._reopen = True

    def reply_now(self, reply: CommandReply) -> None:
        """Post a reply unless another run has, or print it in a dry run."""
        forge = self.publisher.forge
        if self.dry_run:
            self._job.say(f"Reply to {reply.comment.html_url}: {reply.text}")
            return
        with claim(self._clone, self._job, self.publisher.name):
            if reply.comment.key not in markers.answered(forge, forge.comments(reply.number)):
                self.publisher.reply(reply.number, reply.comment, reply.text)

    def wait_for_queue(self) -> None:
        """Leave the work unpublished, since the pull request is about to be merged."""
        self.whole = replace(self.whole, stopped="its pull request is in a merge queue")
        self._job.note(f"{self.work.lang}: {self.whole.stopped}. The run that the merge starts goes on.")

    def hold(self, error: UnmergeableError) -> None:
        """Leave the branch as it is, and tell the pull request why. With no pull request, raise `error`."""
        if self.dry_run or not (self.pull and self.remote.tip):
            raise error
        self.whole = LanguageResult(self.work.lang, (error.page,))
        remark = (
            "**This pull request is not being updated.** Both branches changed "
            f"{code_span(error.page.target)}, and it cannot be merged until it is mended."
        )
        self.publisher.set_status(self.remote.tip, self.whole)
        self._post_review(self.pull, self.remote.tip, self.whole, [remark])

    def has_moved(self) -> bool:
        """Whether someone has changed either branch, or closed the pull request, since it was published."""
        now = self._fetch()
        return now.base != self.remote.base or not now.same_branch(self.remote)

    def _declined_pull(self) -> Pull | None:
        """Return the last pull request if a person closed it, and nothing since calls for a new one."""
        pull = self.remote.pull
        if not pull or pull.is_open or pull.merged_at or self._reopen:
            return None
        same_source = markers.source_digest_in(pull) == self.work.checkout.source_digest
        return pull if same_source and self.publisher.opened_by_bot(pull) else None

    def _fetch(self) -> Remote:
        return fetch_remote(self.publisher.forge, self._clone, self.publisher.branch, self._source.name)

    def _check_out(self, remote: Remote) -> None:
        """Set up the working tree afresh from `remote` and the saved work."""
        self.work.switch_to(check_out(self._source, self.publisher, remote, self.work.unpublished))
        self.remote = remote

    def _is_due(self) -> bool:
        minutes = self.work.checkout.session.config.pull_request.publish_every
        return monotonic() - self.published_at >= 60 * minutes

    def _publish_midway(self) -> None:
        """Publish during a sync. A transient failure only warns, since the sync's end publishes again."""
        try:
            self._publish(midway=True)
        except (ForgeError, GitError) as error:
            if not error.transient:
                raise
            self._job.alert("warning", f"{self.work.lang}: going on without publishing for now. {error}")

    def _publish(self, *, midway: bool = False) -> None:
        """Push the work and review it, or close a pull request that changes nothing. Then post replies."""
        work, build = self.work, self.work.checkout.build
        self.published_at = monotonic()
        work.unpublished.save(build, self._job)  # first, since reading any file may need the forge
        tip_before = self.remote.tip
        tree = build.tree(idle=work.unpublished.report.is_empty)
        whole, broken = work.whole(tree), check_hand_edits(work.checkout, work.lang)
        if self.pull:
            with while_approved(self.publisher, work, self.pull) as accepted:
                if accepted:  # as the pull request stands with its approvals
                    whole, broken = (
                        with_totals_of(accepted, whole),
                        check_hand_edits(work.checkout, work.lang),
                    )
        self.whole = counting(whole, broken)
        update = for_review(self.whole, self._news(broken))
        has_changes = build.has_changes(tree)
        closes = not (self.dry_run or has_changes or midway) and self.pull
        if self.dry_run:
            self._job.say(
                render_review(update)
                if has_changes and (update.pages or not work.checkout.shared)
                else f"{work.lang}: nothing to publish."
            )
        elif has_changes:
            self._push_and_review(tree, update, midway=midway)
        elif closes:
            self._close(closes, tree, update)
        self.has_progress |= self.remote.tip != tip_before and self.unposted.has_progress
        if self.unposted.result.pages:
            self._job.record(update)
        self.outbox.report = self.unposted
        self.outbox.reviewed()
        work.unpublished.forget()
        work.unpublished.save(build, self._job)
        if closes:
            self._check_out(self._fetch())
        self._post_replies()

    def _news(self, broken: tuple[PageResult, ...]) -> LanguageResult:
        """Return the work that no review has reported, and the pages that people have broken."""
        checkout, news = self.work.checkout, self.unposted.result
        if checkout.has_saved_work or self.outbox.refs:
            news = self.work.with_present_lines(news)
        if checkout.after_purge:
            news = without_old_source(news)
        return combined(news, LanguageResult(news.language, broken))

    def _push_and_review(self, tree: str, update: LanguageResult, *, midway: bool) -> None:
        """Push `tree`, open the pull request or update its body, and post the review and the status."""
        publisher, checkout = self.publisher, self.work.checkout
        config, source_digest = checkout.session.config, checkout.source_digest
        if not checkout.is_translated_on_base and self._is_first_update():
            update = replace(update, gaps=checkout.session.gaps(update.language))
        before = checkout.build.tip
        head = self._push(tree, update, midway=midway)
        if head != before:
            publisher.carry_statuses(before, head, checkout.others_behind)
        title = title_for(checkout, tree, self.whole, self.remote.pull)
        if not (pull := self.pull):
            with claim(self._clone, self._job, publisher.name):  # Gitea would open two at the same moment
                pull = publisher.open(config, self.whole, source_digest, title)
        pull = publisher.update_body(publisher.update_title(pull, title), self.whole, source_digest)
        self.remote = Remote(self.remote.base, head, pull)
        try:
            self._post_review(pull, head, update, self.unposted.remarks)
        except ForgeError as error:
            if error.transient:
                with suppress(ForgeError):  # the first failure is the one to report
                    message = "The review could not be posted. The next run tries again"
                    publisher.forge.set_status(head, STATUS_PREFIX + publisher.lang, "error", message)
            raise
        publisher.set_status(head, self.whole)

    def _is_first_update(self) -> bool:
        """Return whether no open pull request holds any of the language's pages."""
        build = self.work.checkout.build
        if self.pull and self.publisher.shared:
            return not any(map(is_state, build.changed_paths(build.merged_tree)))
        return not self.pull

    def _post_review(self, pull: Pull, head: str, update: LanguageResult, remarks: Sequence[str]) -> None:
        checkout = self.work.checkout
        site, build = checkout.session.site, checkout.build
        self.has_new_review |= post_review(self.publisher, site, build, pull, head, update, remarks)

    def _push(self, tree: str, update: LanguageResult, *, midway: bool) -> str:
        """Commit and push `tree`, and return the branch's tip. Raises `_RemoteMoved` after a lost race."""
        checkout, unpublished, seen = self.work.checkout, self.work.unpublished, self.remote
        build, report = checkout.build, self.unposted
        rewrite_later = checkout.after_purge and bool(checkout.others_behind or self.work.is_unfinished(tree))
        if checkout.after_purge:
            report = replace(report, result=self._news(()))
        if build.rewrites(tree):
            remark = announcement(self.publisher.branch, build.by_people, is_final=not rewrite_later)
            report = replace(report, remarks=(*report.remarks, remark))
        commands = (reply.comment.key for reply in report.replies)
        lost = lost_text_trailer(self._clone, build.tip, update)
        head = build.commit(tree, render_commit(update), commands, lost, rewrite_later=rewrite_later)
        if head == seen.tip and unpublished.report.is_empty:
            return head
        if checkout.session.config.pull_request.sign:
            pushed = [commit for commit in (seen.base, seen.tip) if commit]
            head = signed(self.publisher.forge, self._clone, self.work.lang, head, pushed)
        now = self._fetch_unless_moved(midway=midway)
        if head != seen.tip or report.replies:
            self._push_with_outbox(head, report, midway=midway)
            unpublished.forget()
        build.continue_from(head, tree, rewrite_later=rewrite_later)
        self.remote = Remote(seen.base, head, now.pull)
        unpublished.save(build, self._job)
        self._races = 0
        return head

    def _fetch_unless_moved(self, *, midway: bool) -> Remote:
        """Return how the forge stands now, or raise `_RemoteMoved` if the work must be laid over that."""
        seen, now = self.remote, self._fetch()
        is_in_time = not (midway or self.work.is_stopped) and self._races < _BASE_RACES
        # A push on a base that was purged would put the purged commits back on the forge.
        follows_base = now.base != seen.base and (is_in_time or not self._clone.contains(now.base, seen.base))
        if follows_base or not now.same_branch(seen):
            raise _RemoteMoved(now, midway=midway)
        return now

    def _push_with_outbox(self, head: str, report: Report, *, midway: bool) -> None:
        """Push `head`, and `report` too unless the forge refuses that. No forge promises to take its ref."""
        refs = self.outbox.refspecs(head, report)
        try:
            self._push_commit(head, refs, midway=midway)
        except GitError as error:
            if error.transient or isinstance(error, QueuedError) or not refs:
                raise
            self._push_commit(head, refs := [], midway=midway)
            self._job.say(f"The forge keeps no copy of the review, so only this run can post it. {error}")
        self.outbox.pushed(head, report, with_refs=bool(refs))

    def _push_commit(self, head: str, refs: Sequence[str], *, midway: bool) -> None:
        seen = self.remote
        try:
            self._clone.push(self.publisher.branch, head, seen.tip, *refs)
        except GitError:
            now = self._fetch()
            if now.tip == seen.tip and now.base == seen.base:
                raise
            if now.tip != head:  # else the push landed, and only its answer was lost
                raise _RemoteMoved(now, midway=midway) from None

    def _close(self, pull: Pull, tree: str, update: LanguageResult) -> None:
        """Close a pull request that changes nothing, and delete its branch unless people committed there."""
        build, publisher = self.work.checkout.build, self.publisher
        if build.by_people:
            self._post_review(pull, self._push(tree, update, midway=False), update, self.unposted.remarks)
        elif not (now := self._fetch()).same_branch(self.remote):
            raise _RemoteMoved(now, midway=False)
        publisher.close(pull, "the base branch needs nothing from this pull request any more.")
        if not build.by_people and self.remote.tip:
            self._clone.push(publisher.branch, None, self.remote.tip)
        self._job.note(f"{self.work.lang}: closed {pull.html_url}, which had nothing left to change.")

    def _post_replies(self) -> None:
        """Post the replies that no other run has, in order. Then nothing is left to keep on the forge."""
        for reply in self.outbox.report.replies:
            if self.pull and self.pull.number != reply.number:
                self.reply_now(replace(reply, text=f"{reply.text}\n\nThe result is in #{self.pull.number}."))
            else:
                self.reply_now(reply)
        self.outbox.report = replace(self.outbox.report, replies=())
        if not self.dry_run:
            self.outbox.clear()


def start_update(source: SourceBranch, publisher: Publisher, options: RunOptions) -> LanguageUpdate:
    """Return the language's update, with its branch fetched and its unpublished work in the working tree."""
    lang, clone, forge = publisher.lang, source.clone, publisher.forge
    remote = fetch_remote(forge, clone, publisher.branch, source.name)
    bundle = None if options.dry_run else bundle_path(options.cache, lang)
    unpublished = load_unpublished(clone, publisher.job, lang, bundle)
    work = LanguageWork(lang, check_out(source, publisher, remote, unpublished), unpublished)
    return LanguageUpdate(source, publisher, options, remote, work, load_outbox(clone, publisher, remote))
