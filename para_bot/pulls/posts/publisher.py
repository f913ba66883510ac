"""Opens, edits and closes one language's pull request, and posts its status and replies."""

from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from para_bot.config import Config
from para_bot.forge.base import STATUS_PREFIX, CiJob, Comment, Forge, ForgeError, NoDraftsError, Pull
from para_bot.pulls.posts import markers
from para_bot.pulls.repository.remote import SHARED, branch_name
from para_bot.report.pull_request import render_body, render_shared_body
from para_bot.report.title import retitled
from para_bot.report.verdict import commit_state, status_line
from para_bot.results import LanguageResult


@dataclass(frozen=True)
class Publisher:
    """Writes to one language's pull request. In its methods, `whole` is the result for all its pages."""

    forge: Forge
    job: CiJob
    lang: str
    base: str  # the base's name
    report_url: str = ""  # where the run will offer its HTML report, if it writes one
    shared: tuple[str, ...] = ()  # the languages that share its pull request, if any do; it is among them

    @property
    def name(self) -> str:
        """What the branch and its claim are named after."""
        return SHARED if self.shared else self.lang

    @property
    def branch(self) -> str:
        return branch_name(self.name)

    @property
    def review_tag(self) -> str:
        """What tells its reviews from those of the other languages in its pull request, if there are any."""
        return markers.language_tag(self.lang) if self.shared else ""

    def opened_by_bot(self, pull: Pull) -> bool:
        """Whether Para bot opened this pull request. A person can open one from the same branch."""
        author = pull.user
        if not author or not self.forge.trusts(author):
            return False
        if author.is_bot or markers.source_digest_in(pull) is not None:
            return True
        reviews = self.forge.reviews(pull.number)
        return any(x.user == author and markers.finding_digests_in(x) is not None for x in reviews)

    def obeys(self, post: Comment, number: int, what: str) -> bool:
        """Whether a command or an approval comes from a person who may write. If not, the log says so."""
        if not post.user or post.user.is_bot:
            return False
        allowed = self.forge.can_write(post.user)
        if allowed is None:
            self.job.alert("warning", self.forge.cannot_check_access)
        elif not allowed:
            self.job.say(f"Ignored {what} in #{number} from {post.user.login}, who has no write access.")
        return bool(allowed)

    def open(self, config: Config, whole: LanguageResult, source_digest: str, title: str) -> Pull:
        """Open the pull request and return it. It is a draft if the config asks and the forge allows."""
        body = self._body_part(whole, source_digest)
        create = partial(self.forge.open_pull, self.branch, self.base, title, body)
        try:
            return create(draft=config.pull_request.draft)
        except NoDraftsError:
            self.job.alert("warning", "This repository's plan has no drafts, so the pull request is not one.")
        return create(draft=False)

    def update_body(self, pull: Pull, whole: LanguageResult, source_digest: str) -> Pull:
        """Update Para bot's part of the body, and return the pull request. People's text around it stays."""
        body = markers.body_with_part(pull, self._body_part(whole, source_digest, markers.body_of(pull)))
        if body.strip() == markers.body_of(pull).strip() or not self.opened_by_bot(pull):
            return pull
        self.forge.edit_pull(pull.number, body)
        return replace(pull, body=body)

    def update_title(self, pull: Pull, title: str) -> Pull:
        """Update Para bot's part of the title, and return the pull request."""
        title = retitled(pull.title, self.lang, title)
        if title == pull.title or not self.opened_by_bot(pull):
            return pull
        self.forge.retitle(pull.number, title)
        return replace(pull, title=title)

    def close(self, pull: Pull, why: str) -> None:
        """Close the pull request. Its source digest is erased, so that it does not count as declined."""
        part = markers.body_part(f"Closed: {why}", "")
        self.forge.edit_pull(pull.number, markers.body_with_part(pull, part), close=True)

    def add_labels_and_reviewers(self, config: Config, pull: Pull) -> None:
        """Add those that the config names. One that the forge refuses is only a warning."""
        for label in config.pull_request.labels:
            self._try_to_add(self.forge.add_label, pull, label.replace("{lang}", self.lang))
        for name in dict.fromkeys((*config.pull_request.reviewers, *config.languages[self.lang].reviewers)):
            self._try_to_add(self.forge.request_reviewer, pull, name)

    def set_status(self, head: str, whole: LanguageResult) -> None:
        self.forge.set_status(head, STATUS_PREFIX + self.lang, commit_state(whole), status_line(whole))

    def carry_statuses(self, old: str | None, head: str, behind: Container[str]) -> None:
        """Give a new commit the other languages' statuses, so that none of their failures is hidden."""
        others = [lang for lang in self.shared if lang != self.lang]
        earlier = self.forge.statuses(old) if old and others else {}
        for lang in others:
            known = None if lang in behind else earlier.get(STATUS_PREFIX + lang)
            self.forge.set_status(head, STATUS_PREFIX + lang, *known or ("pending", "Waits for its turn"))

    def acknowledge(self, command: Comment) -> None:
        """React to a command, to show that work on it has begun."""
        try:
            self.forge.react(command)
        except ForgeError as error:  # some tokens may do everything but react
            self.job.alert("warning", f"Could not react to {command.html_url}. {error}")

    def reply(self, number: int, command: Comment, text: str) -> None:
        """Reply to a command, which marks it as answered."""
        body = f"{markers.reply_marker(command)}\n{text}\n\nIn answer to [this request]({command.html_url})."
        self.forge.reply(number, command, body)

    def _body_part(self, whole: LanguageResult, source_digest: str, present: str = "") -> str:
        if self.shared:
            return markers.body_part(
                render_shared_body(whole, self.base, self.shared, present), source_digest
            )
        return markers.body_part(render_body(whole, self.base), source_digest)

    def _try_to_add(self, add: Callable[[int, str], None], pull: Pull, name: str) -> None:
        try:
            add(pull.number, name)
        except ForgeError as error:
            if error.transient:
                raise
            self.job.alert("warning", f"Could not add `{name}` to #{pull.number}. {error}")
