"""The routes that GitHub and Gitea share."""

import dataclasses
import posixpath
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import islice, takewhile
from typing import Any, ClassVar
from urllib.parse import quote

from msgspec import Struct, json

from para_bot.errors import ServiceError
from para_bot.forge.api import ForgeApi
from para_bot.forge.base import (
    DASHBOARD_MARK,
    STATUS_PREFIX,
    Chain,
    Comment,
    ForgeError,
    InlineComment,
    InlineRefusedError,
    Issue,
    MergeLaterError,
    MergeRefusedError,
    NoDraftsError,
    Obstacle,
    Pull,
    Repository,
    User,
)
from para_bot.forge.obstacles import Check, MergeState, check_obstacles, review_obstacles, standing_decisions
from para_bot.forge.settings import CHAIN_INPUT, ForgeSettings
from para_bot.git.access import GitAccess

_DASHBOARD_LABEL = "para-bot"  # finds the dashboard in one request, however many issues there are
_CLOSING = 60  # seconds in which a pull request still changes by being closed, as when its branch is deleted
_MERGE_METHODS = ("squash", "merge", "rebase")  # the first that the repository allows is used
# Only these words, Gitea's and GitHub's, tell a passing refusal to merge from one by the rules.
_MERGE_LATER = ("try again later", "try the merge again", "already in progress")


class _Status(Struct, frozen=True):
    id: int
    context: str
    description: str | None = None
    state: str = ""
    status: str = ""  # Gitea's name for `state`


class _Label(Struct, frozen=True):
    name: str


class _Access(Struct, frozen=True):
    permission: str


class GitHubLike(ABC):
    """Implements `base.Forge`, where the public methods are described. Subclasses fill in what differs."""

    committer: tuple[str, str]  # the name and the email address on Para bot's commits
    _latest_change_first: ClassVar[dict[str, str]]  # the query that sorts pull requests so
    cannot_check_access = (
        "The token may not look up who can write to this repository, so Para bot cannot obey "
        "commands or count approvals. Give the token write access, with the `metadata` permission."
    )

    def __init__(self, settings: ForgeSettings) -> None:
        self.settings = settings
        self._api = ForgeApi(settings)
        self._writers: dict[str, bool | None] = {}

    @abstractmethod
    def _pulls(self, branch: str, base: str, state: str) -> Iterator[Pull]:
        """Yield the branch's pull requests in `state`, newest first. Other branches' may be among them."""

    @abstractmethod
    def _branch_of(self, pull: Pull) -> str:
        """Return the name of the branch that the pull request comes from."""

    @abstractmethod
    def _draft(self, title: str) -> dict[str, Any]:
        """Return the fields that make a new pull request a draft."""

    @abstractmethod
    def _inline(self, comment: InlineComment) -> dict[str, Any]:
        """Return the fields of a review's inline comment."""

    @abstractmethod
    def _inline_comments(self, number: int) -> Iterator[Comment]: ...

    @abstractmethod
    def _reactions_path(self, comment: Comment) -> str: ...

    @abstractmethod
    def _checks(self, commit: str) -> Iterator[Check]:
        """Yield the commit's checks, other than those of Para bot and its workflow."""

    @abstractmethod
    def _merge_request(self, method: str, head: str) -> tuple[str, dict[str, Any]]:
        """Return the verb and the fields of a request to merge."""

    @abstractmethod
    def file_url(self, commit: str, path: str, line: int) -> str: ...

    @abstractmethod
    def check_can_sign(self) -> None: ...

    @abstractmethod
    def signed_commit(self, tree: str, parents: Sequence[str], message: str) -> str: ...

    @property
    def git_access(self) -> GitAccess:
        name, email = self.committer
        return GitAccess(url=self.settings.git_url, token=self._api.token, name=name, email=email)

    def commit_url(self, commit: str) -> str:
        return f"{self.settings.server_url}/{self.settings.repository}/commit/{commit}"

    def pull_ref(self, number: int) -> str:
        return f"refs/pull/{number}/head"

    def default_branch(self) -> str:
        return self._api.get("", Repository).default_branch

    def is_public(self) -> bool:
        return not self._api.get("", Repository).private

    def start_run(self, chain: Chain) -> None:
        """The job's own token asks, if there is one, so that an App needs no access to Actions."""
        settings = self.settings
        api = ForgeApi(dataclasses.replace(settings, app=None)) if settings.token else self._api
        file = posixpath.basename(settings.workflow_file) or "translate.yml"  # Gitea's runner does not tell
        inputs = {**settings.inputs, CHAIN_INPUT: json.encode(chain).decode()}
        path = f"/actions/workflows/{quote(file)}/dispatches"
        api.write("POST", path, {"ref": self.default_branch(), "inputs": inputs})

    def is_between(self, pull: Pull, branch: str, base: str) -> bool:
        origin, destination = pull.head.repo, pull.base.repo
        if not (origin and destination and origin.full_name == destination.full_name):
            return False
        return self._branch_of(pull) == branch and pull.base.ref == base

    def open_pulls(self) -> list[tuple[str, Pull]]:
        pulls = [(self._branch_of(pull), pull) for pull in self._api.pages("/pulls", Pull, state="open")]
        return [(branch, pull) for branch, pull in pulls if self.is_between(pull, branch, pull.base.ref)]

    def latest_pull(self, branch: str, base: str) -> Pull | None:
        pulls = self._pulls_between(branch, base)
        newest = next(pulls, None)
        if not newest or newest.is_open or newest.merged_at or not newest.closed_at:
            return newest
        # An older one may have been reopened and merged after the newest was closed.
        for older in pulls:
            if older.merged_at:
                return older if _seconds(older.merged_at) > _seconds(newest.closed_at) else newest
        return newest

    def closed_since_merge(self, branch: str, base: str) -> Iterator[Pull]:
        closed = (x for x in self._pulls(branch, base, "closed") if self.is_between(x, branch, base))
        return takewhile(lambda pull: not pull.merged_at, closed)

    def last_merged(self, branch: str, base: str) -> Pull | None:
        closed = self._pulls(branch, base, "closed")
        return next((x for x in closed if x.merged_at and self.is_between(x, branch, base)), None)

    def discussed_after_closing(self, base: str, since: float) -> list[Pull]:
        listed = self._api.pages("/pulls", Pull, state="closed", base=base, **self._latest_change_first)
        return [
            pull
            for pull in islice(listed, 50)  # one request
            if _seconds(pull.updated_at) > max(since, _seconds(pull.closed_at) + _CLOSING)
        ]

    def _pulls_between(self, branch: str, base: str) -> Iterator[Pull]:
        """Yield the open pull requests and then the closed ones, requesting no more than are read."""
        for state in ("open", "closed"):
            for pull in self._pulls(branch, base, state):
                if self.is_between(pull, branch, base):
                    yield pull

    def pull(self, number: int) -> Pull | None:
        try:
            return self._api.get(f"/pulls/{number}", Pull)
        except ForgeError as error:
            if error.status != 404:
                raise
            return None

    def open_pull(self, branch: str, base: str, title: str, body: str, *, draft: bool) -> Pull:
        def existing() -> Pull | None:
            pull = self.latest_pull(branch, base)
            return pull if pull and pull.is_open else None

        fields = {"head": branch, "base": base, "title": title, "body": body}
        fields |= self._draft(title) if draft else {}
        try:
            created = self._api.write("POST", "/pulls", fields, lambda: bool(existing()))
        except ForgeError as error:
            if "Draft pull requests are not supported" in error.said:
                raise NoDraftsError(str(error), error.status, error.wait, error.said) from None
            if "already exists" not in error.said:
                raise
            created = None
        if pull := self._api.parse(created, Pull) if created else existing():
            return pull
        raise ServiceError(f"The forge has a pull request for {branch} but does not list it yet. Run again.")

    def edit_pull(self, number: int, body: str, *, close: bool = False) -> None:
        self._api.write("PATCH", f"/pulls/{number}", {"body": body} | ({"state": "closed"} if close else {}))

    def retitle(self, number: int, title: str) -> None:
        self._api.write("PATCH", f"/pulls/{number}", {"title": title})

    def dashboard(self) -> Issue | None:
        return self._dashboard_among(state="all", labels=_DASHBOARD_LABEL)

    def open_dashboard(self, title: str, body: str) -> Issue:
        def existing() -> Issue | None:
            return self._dashboard_among(state="open")

        if not (issue := existing()):
            created = self._api.write(
                "POST", "/issues", {"title": title, "body": body}, lambda: bool(existing())
            )
            issue = self._api.parse(created, Issue) if created else existing()
        if not issue:
            raise ServiceError("The forge has the dashboard's issue but does not list it yet. Run again.")
        self.add_label(issue.number, _DASHBOARD_LABEL)
        return issue

    def _dashboard_among(self, **query: str) -> Issue | None:
        issues = (x for x in self._api.pages("/issues", Issue, "", **query) if not x.pull_request)
        return next(
            (x for x in issues if (x.body or "").startswith(DASHBOARD_MARK) and self.trusts(x.user)), None
        )

    def edit_issue(self, number: int, body: str) -> None:
        self._api.write("PATCH", f"/issues/{number}", {"body": body, "state": "open"})

    def add_label(self, number: int, name: str) -> None:
        def try_to_add() -> bool:
            answer = self._api.write("POST", f"/issues/{number}/labels", {"labels": [name]})
            return any(x.name.casefold() == name.casefold() for x in self._api.parse(answer, list[_Label]))

        if not try_to_add():  # GitHub creates a label that it does not know; Gitea skips it
            self._api.write("POST", "/labels", {"name": name, "color": "1d76db"}, landed=try_to_add)
            try_to_add()

    def request_reviewer(self, number: int, name: str) -> None:
        organization, _, name = name.removeprefix("@").rpartition("/")
        field = "team_reviewers" if organization else "reviewers"
        self._api.write("POST", f"/pulls/{number}/requested_reviewers", {field: [name]})

    def reviews(self, number: int) -> list[Comment]:
        return list(self._api.pages(f"/pulls/{number}/reviews", Comment))

    def approvals(self, number: int) -> list[Comment]:
        return [review for review in standing_decisions(self.reviews(number)) if review.state == "APPROVED"]

    def post_review(self, number: int, commit: str, body: str, inline: Sequence[InlineComment]) -> None:
        try:
            self._send_review(number, commit, body, inline)
        except ForgeError as error:
            if inline and not error.wait and error.status in (422, 500):
                raise InlineRefusedError(str(error), error.status, error.wait, error.said) from None
            raise

    def _send_review(self, number: int, commit: str, body: str, inline: Sequence[InlineComment]) -> None:
        path, fields = f"/pulls/{number}/reviews", self._review_fields(commit, body, inline)
        self._api.write("POST", path, fields, lambda: self._posted(body, self.reviews(number)))

    def _review_fields(self, commit: str, body: str, inline: Sequence[InlineComment]) -> dict[str, Any]:
        comments = [self._inline(comment) for comment in inline]
        return {"commit_id": commit, "event": "COMMENT", "body": body, "comments": comments}

    def comments(self, number: int) -> list[Comment]:
        plain = self._api.pages(f"/issues/{number}/comments", Comment)
        try:
            inline = list(self._inline_comments(number))
        except ForgeError as error:
            if error.status != 404:
                raise
            inline = []  # it is an issue
        unique = {x.key: x for x in (*plain, *inline)}  # pages may overlap
        return sorted(unique.values(), key=lambda x: (x.created_at, x.id))

    def react(self, comment: Comment) -> None:
        self._api.write("POST", self._reactions_path(comment), {"content": "eyes"})

    def reply(self, number: int, comment: Comment, body: str) -> None:
        path = f"/issues/{number}/comments"
        self._api.write("POST", path, {"body": body}, lambda: self._comment_landed(number, body))

    def _comment_landed(self, number: int, body: str) -> bool:
        return self._posted(body, self.comments(number))

    def statuses(self, commit: str) -> dict[str, tuple[str, str]]:
        return {
            name: (x.state or x.status, x.description or "") for name, x in self._statuses(commit).items()
        }

    def set_status(self, commit: str, context: str, state: str, description: str) -> None:
        def is_set() -> bool:
            return self.statuses(commit).get(context) == (state, description)

        fields = {"state": state, "context": context, "description": description}
        fields |= {"target_url": self.settings.run_url} if self.settings.run_url else {}
        if not is_set():
            self._api.write("POST", f"/statuses/{commit}", fields, is_set)

    def _statuses(self, commit: str) -> dict[str, _Status]:
        """Return the commit's latest status of each name."""
        statuses = self._api.pages(f"/commits/{commit}/statuses", _Status)
        return {x.context: x for x in sorted(statuses, key=lambda x: x.id)}

    def _status_checks(self, commit: str) -> Iterator[Check]:
        """Yield the commit's statuses that are not Para bot's."""
        for name, status in self._statuses(commit).items():
            if not name.startswith(STATUS_PREFIX):
                yield Check(name, status.state or status.status)

    def merge_obstacles(self, number: int, head: str) -> list[Obstacle]:
        return [
            *review_obstacles(self.reviews(number)),
            *check_obstacles(self._checks(head)),
            *self._api.get(f"/pulls/{number}", MergeState).obstacles(),
        ]

    def merge(self, number: int, head: str) -> None:
        """Try each method in turn, since a token is not always told which ones the rules allow.

        The forge's own auto-merge is never armed: it ignores Para bot's verdict, and outlasts a new push.
        """

        def is_merged() -> bool:
            pull = self.pull(number)
            return bool(pull and pull.merged_at)

        refusals = []
        for method in _MERGE_METHODS:
            verb, fields = self._merge_request(method, head)
            try:
                self._api.write(verb, f"/pulls/{number}/merge", fields, is_merged)
                return
            except ForgeError as error:
                if error.transient or error.status not in (405, 409, 422):
                    raise
                refusals.append(error.said)
                if is_early := any(words in error.said for words in _MERGE_LATER):
                    break
        if not is_merged():
            raise (MergeLaterError if is_early else MergeRefusedError)("; ".join(dict.fromkeys(refusals)))

    def can_write(self, user: User) -> bool | None:
        if user.login not in self._writers:
            try:
                access = self._api.get(f"/collaborators/{quote(user.login, safe='')}/permission", _Access)
                self._writers[user.login] = access.permission in ("write", "admin", "owner")
            except ForgeError as error:
                if error.transient or error.status not in (403, 404):
                    raise
                self._writers[user.login] = None if error.status == 403 else False
        return self._writers[user.login]

    def trusts(self, user: User | None) -> bool:
        return bool(user and (user.is_bot or self.can_write(user)))

    def _posted(self, body: str, comments: Sequence[Comment]) -> bool:
        """Whether Para bot wrote one of `comments` with the first line of `body`."""
        first = body.partition("\n")[0]
        return any((x.body or "").startswith(first) and self.trusts(x.user) for x in comments)


def _seconds(stamp: str | None) -> float:
    return datetime.fromisoformat(stamp).timestamp() if stamp else 0
