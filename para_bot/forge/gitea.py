"""The client for Gitea and Forgejo."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar
from urllib.parse import quote

from msgspec import Struct

from para_bot.errors import UsageError
from para_bot.forge.base import INLINE_MARK, Comment, ForgeError, InlineComment, Place, Pull
from para_bot.forge.github_like import GitHubLike
from para_bot.forge.obstacles import Check

_CANNOT_SIGN = (
    "`pull_request.sign` works only on GitHub: Gitea and Forgejo have no route that signs a given commit. "
    "Remove it from .para.yml. The server can sign the merge instead, with its `repository.signing` settings."
)


class _Review(Struct, frozen=True):
    id: int
    state: str
    commit_id: str
    comments_count: int


class _GiteaComment(Comment, frozen=True):
    """An inline comment, as Gitea lists it."""

    path: str = ""
    position: int = 0  # a line of the new file
    original_position: int = 0  # or one of the old


class _OwnPermissions(Struct, frozen=True):
    permissions: dict[str, bool] = {}


class Gitea(GitHubLike):
    committer = ("Para bot", "para-bot@noreply.invalid")
    _latest_change_first: ClassVar = {"sort": "recentupdate"}
    cannot_check_access = (
        "Gitea tells only a repository's administrators who may write to it, so Para bot cannot obey "
        "commands or count approvals. Make the token's user an administrator of the repository."
    )

    def is_admin(self) -> bool:
        """Whether the token's user administers the repository, which `can_write` needs."""
        return self._api.get("", _OwnPermissions).permissions.get("admin", False)

    def file_url(self, commit: str, path: str, line: int) -> str:
        address = f"{self.settings.server_url}/{self.settings.repository}/src/commit/{commit}/{quote(path)}"
        return f"{address}?display=source#L{line}" if line else address

    def _send_review(self, number: int, commit: str, body: str, inline: Sequence[InlineComment]) -> None:
        """Post a review, first and before each retry deleting what a failed one left behind."""

        def clean_up_and_look() -> bool:
            self._delete_failed_reviews(number)
            return self._posted(body, self.reviews(number))

        self._delete_failed_reviews(number)
        fields = self._review_fields(commit, body, inline)
        self._api.write("POST", f"/pulls/{number}/reviews", fields, clean_up_and_look)

    def _delete_failed_reviews(self, number: int) -> None:
        """Delete Para bot's unsubmitted reviews.

        Gitea stores a review's comments one by one, and would add those of a failed review to the next.
        """
        for review in self._api.pages(f"/pulls/{number}/reviews", _Review):
            comments = self._comments_of(number, review) if review.state == "PENDING" else []
            if comments and all((x.body or "").startswith(INLINE_MARK) for x in comments):
                self._api.write("DELETE", f"/pulls/{number}/reviews/{review.id}", {})

    def _comments_of(self, number: int, review: _Review) -> list[_GiteaComment]:
        path = f"/pulls/{number}/reviews/{review.id}/comments"
        return self._api.get(path, list[_GiteaComment]) if review.comments_count else []

    def _pulls(self, branch: str, base: str, state: str) -> Iterator[Pull]:
        """Yield all pull requests in `state`, since Gitea cannot filter by branch.

        The closed ones may be many, so they are read only if the branch ever had a pull request.
        """
        if state == "closed":
            try:
                self._api.get(f"/pulls/{quote(base, safe='')}/{quote(branch)}", Pull)
            except ForgeError as error:
                if error.status != 404:
                    raise
                return
        yield from self._api.pages("/pulls", Pull, state=state)

    def _branch_of(self, pull: Pull) -> str:
        return pull.head.label or ""  # `ref` turns into refs/pull/N/head once the branch is deleted

    def _draft(self, title: str) -> dict[str, Any]:
        return {"title": f"WIP: {title}"}

    def _inline(self, comment: InlineComment) -> dict[str, Any]:
        return {"path": comment.path, "new_position": comment.line, "body": comment.body}

    def _inline_comments(self, number: int) -> Iterator[Comment]:
        for review in self._api.pages(f"/pulls/{number}/reviews", _Review):
            if review.state == "PENDING":
                continue
            for x in self._comments_of(number, review):
                # A comment's own commit is the one that last changed its line; the review's is the one seen.
                line = x.position or x.original_position
                place = Place(x.path, review.commit_id, (line, line) if line else None, not x.position)
                yield Comment(x.id, x.body, x.user, x.html_url, x.created_at, place)

    def _reactions_path(self, comment: Comment) -> str:
        return f"/issues/comments/{comment.id}/reactions"

    def _checks(self, commit: str) -> Iterator[Check]:
        """Yield the statuses. A job of Actions is one too, named `workflow / job (event)`."""
        own = f"{self.settings.workflow} / "
        return (check for check in self._status_checks(commit) if not check.name.startswith(own))

    def _merge_request(self, method: str, head: str) -> tuple[str, dict[str, Any]]:
        return "POST", {"Do": method, "head_commit_id": head}

    def check_can_sign(self) -> None:
        raise UsageError(_CANNOT_SIGN)

    def signed_commit(self, tree: str, parents: Sequence[str], message: str) -> str:
        raise UsageError(_CANNOT_SIGN)
