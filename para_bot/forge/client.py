"""What Para bot needs of a forge. The routes that GitHub and Gitea share are here."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import Any
from urllib.parse import quote

from msgspec import Struct

from para_bot.errors import ServiceError
from para_bot.forge.api import Api, ForgeError
from para_bot.forge.objects import Comment, Inline, Pull, Repository, User
from para_bot.forge.settings import Settings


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


class Forge(ABC):
    """Every write may be called again after a failure, and none is then made twice."""

    cannot_check_access = (
        "The token may not look up who can write to this repository, so Para bot cannot obey "
        "/retranslate. Give the token write access, with the `metadata` permission."
    )

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._api = Api(settings)
        self._writers: dict[str, bool | None] = {}

    @abstractmethod
    def _pulls(self, branch: str, base: str, state: str) -> Iterator[Pull]:
        """Newest first. It may hold pull requests of other branches."""

    @abstractmethod
    def _branch_of(self, pull: Pull) -> str: ...

    @abstractmethod
    def _draft(self, title: str) -> dict[str, Any]:
        """The fields that make a new pull request a draft."""

    @abstractmethod
    def _inline(self, comment: Inline) -> dict[str, Any]: ...

    @abstractmethod
    def _inline_comments(self, number: int) -> Iterator[Comment]: ...

    @abstractmethod
    def _reactions_path(self, comment: Comment) -> str: ...

    @abstractmethod
    def file_url(self, commit: str, path: str, line: int) -> str:
        """The page's Markdown source at a line, or the page as rendered if `line` is 0."""

    def default_branch(self) -> str:
        return self._api.get("", Repository).default_branch

    def is_between(self, pull: Pull, branch: str, base: str) -> bool:
        """Whether `pull` is from this repository's `branch`, and not from a fork's of the same name."""
        home = pull.head.repo and pull.base.repo and pull.head.repo.full_name == pull.base.repo.full_name
        return bool(home) and self._branch_of(pull) == branch and pull.base.ref == base

    def latest_pull(self, branch: str, base: str) -> Pull | None:
        """The branch's open pull request, or else the last to be closed."""
        pulls = (pull for state in ("open", "closed") for pull in self._pulls(branch, base, state))
        own = (pull for pull in pulls if self.is_between(pull, branch, base))
        newest = next(own, None)
        if newest and newest.closed_at and not (newest.is_open or newest.merged_at):
            older = next((pull for pull in own if pull.merged_at), None)  # it may have been reopened since
            if older and datetime.fromisoformat(older.merged_at or "") > datetime.fromisoformat(
                newest.closed_at
            ):
                return older
        return newest

    def pull(self, number: int) -> Pull | None:
        """None if the number is an issue's."""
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
            if "already exists" not in str(error):
                raise
            created = None
        if pull := self._api.parse(created, Pull) if created else existing():
            return pull
        raise ServiceError(f"The forge has a pull request for {branch} but does not list it yet. Run again.")

    def edit_pull(self, number: int, body: str, *, close: bool = False) -> None:
        self._api.write("PATCH", f"/pulls/{number}", {"body": body} | ({"state": "closed"} if close else {}))

    def add_label(self, number: int, name: str) -> None:
        def add() -> bool:
            answer = self._api.write("POST", f"/issues/{number}/labels", {"labels": [name]})
            return any(x.name.casefold() == name.casefold() for x in self._api.parse(answer, list[_Label]))

        if not add():  # GitHub creates a label that it does not know; Gitea skips it
            self._api.write("POST", "/labels", {"name": name, "color": "1d76db"}, add)
            add()

    def request_reviewer(self, number: int, name: str) -> None:
        organization, _, name = name.removeprefix("@").rpartition("/")
        field = "team_reviewers" if organization else "reviewers"
        self._api.write("POST", f"/pulls/{number}/requested_reviewers", {field: [name]})

    def reviews(self, number: int) -> list[Comment]:
        return list(self._api.pages(f"/pulls/{number}/reviews", Comment))

    def post_review(self, number: int, commit: str, body: str, inline: Sequence[Inline]) -> None:
        """The first line of `body` must be unlike any other review's."""
        fields = {"commit_id": commit, "event": "COMMENT", "body": body}
        self._api.write(
            "POST",
            f"/pulls/{number}/reviews",
            fields | {"comments": [self._inline(comment) for comment in inline]},
            lambda: self._review_landed(number, body),
        )

    def _review_landed(self, number: int, body: str) -> bool:
        return self._posted(body, self.reviews(number))

    def comments(self, number: int) -> list[Comment]:
        """Plain and inline, oldest first."""
        plain = self._api.pages(f"/issues/{number}/comments", Comment)
        unique = {x.key: x for x in (*plain, *self._inline_comments(number))}  # pages may overlap
        return sorted(unique.values(), key=lambda x: (x.created_at, x.id))

    def react(self, comment: Comment) -> None:
        self._api.write("POST", self._reactions_path(comment), {"content": "eyes"})

    def reply(self, number: int, comment: Comment, body: str) -> None:
        """The first line of `body` must be unlike any other comment's."""
        self._api.write("POST", f"/issues/{number}/comments", {"body": body}, self._has_comment(number, body))

    def _has_comment(self, number: int, body: str) -> Callable[[], bool]:
        return lambda: self._posted(body, self.comments(number))

    def set_status(self, commit: str, context: str, state: str, description: str) -> None:
        def is_set() -> bool:
            ours = [
                x for x in self._api.pages(f"/commits/{commit}/statuses", _Status) if x.context == context
            ]
            last = max(ours, key=lambda status: status.id, default=None)
            return bool(last and (last.state or last.status, last.description) == (state, description))

        fields = {"state": state, "context": context, "description": description}
        fields |= {"target_url": self.settings.run_url} if self.settings.run_url else {}
        if not is_set():
            self._api.write("POST", f"/statuses/{commit}", fields, is_set)

    def can_write(self, user: User) -> bool | None:
        """None if the token may not ask."""
        if user.login not in self._writers:
            try:
                access = self._api.get(f"/collaborators/{quote(user.login, safe='')}/permission", _Access)
                self._writers[user.login] = access.permission in ("write", "admin", "owner")
            except ForgeError as error:
                if error.passing or error.status not in (403, 404):
                    raise
                self._writers[user.login] = None if error.status == 403 else False
        return self._writers[user.login]

    def trusts(self, user: User | None) -> bool:
        """Whether a marker in this user's text is Para bot's. Anyone can type one, and the token's
        own name cannot be asked for, so it takes an installed app or a user with write access."""
        return bool(user and (user.is_bot or self.can_write(user)))

    def _posted(self, body: str, comments: Sequence[Comment]) -> bool:
        first = body.partition("\n")[0]
        return any((x.body or "").startswith(first) and self.trusts(x.user) for x in comments)
