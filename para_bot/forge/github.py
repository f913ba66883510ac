"""The client for GitHub and GitHub Enterprise Server."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar
from urllib.parse import quote

from msgspec import Struct
from msgspec.structs import replace

from para_bot.errors import UsageError
from para_bot.forge.base import Comment, ForgeError, InlineComment, Place, Pull
from para_bot.forge.github_like import GitHubLike
from para_bot.forge.obstacles import Check

_PERSONAL_TOKENS = ("ghp_", "github_pat_", "gho_", "ghu_")  # how those that act for a person begin
_SIGNS_FOR_APPS = (
    "GitHub signs commits only for the workflow's own token or an App's, not for a personal one. "
    "Pass one of those, or remove `pull_request.sign` from .para.yml."
)


class _GitHubComment(Comment, frozen=True):
    """An inline comment, as GitHub lists it."""

    path: str = ""
    original_commit_id: str = ""
    original_line: int | None = None
    original_start_line: int | None = None
    side: str | None = None
    start_side: str | None = None
    subject_type: str | None = None
    in_reply_to_id: int | None = None


class _WorkflowRun(Struct, frozen=True):
    id: int
    path: str
    check_suite_id: int = 0
    name: str | None = None
    event: str = ""
    conclusion: str | None = None


class _Suite(Struct, frozen=True):
    id: int = 0


class _CheckRun(Struct, frozen=True):
    name: str
    conclusion: str | None = None
    check_suite: _Suite | None = None


class _Verification(Struct, frozen=True):
    verified: bool = False
    reason: str = "unsigned"


class _Commit(Struct, frozen=True):
    sha: str
    verification: _Verification = _Verification()


class _IssueEvent(Struct, frozen=True):
    event: str
    commit_id: str | None = None


class GitHub(GitHubLike):
    committer = ("github-actions[bot]", "41898282+github-actions[bot]@users.noreply.github.com")
    _latest_change_first: ClassVar = {"sort": "updated", "direction": "desc"}

    def file_url(self, commit: str, path: str, line: int) -> str:
        address = f"{self.settings.server_url}/{self.settings.repository}/blob/{commit[:12]}/{quote(path)}"
        return f"{address}?plain=1#L{line}" if line else address

    def latest_pull(self, branch: str, base: str) -> Pull | None:
        """From the API's version 2026-03-10 on, only a pull request's events name the commit of its merge."""
        pull = super().latest_pull(branch, base)
        if not pull or not pull.merged_at or pull.merge_commit_sha:
            return pull
        events = self._api.pages(f"/issues/{pull.number}/events", _IssueEvent)
        return replace(
            pull, merge_commit_sha=next((x.commit_id for x in events if x.event == "merged"), None)
        )

    def _pulls(self, branch: str, base: str, state: str) -> Iterator[Pull]:
        owner = self.settings.repository.partition("/")[0]
        return self._api.pages("/pulls", Pull, head=f"{owner}:{branch}", base=base, state=state)

    def _branch_of(self, pull: Pull) -> str:
        return pull.head.ref

    def _draft(self, title: str) -> dict[str, Any]:
        return {"draft": True}

    def _inline(self, comment: InlineComment) -> dict[str, Any]:
        fields = {"path": comment.path, "line": comment.line, "side": "RIGHT", "body": comment.body}
        is_range = 0 < comment.first_line < comment.line
        return fields | {"start_line": comment.first_line, "start_side": "RIGHT"} if is_range else fields

    def _inline_comments(self, number: int) -> Iterator[Comment]:
        for x in self._api.pages(f"/pulls/{number}/comments", _GitHubComment):
            last = x.original_line if x.subject_type != "file" else None
            # A range that starts on a removed line counts its start in the old file.
            first = x.original_start_line if x.start_side != "LEFT" else None
            lines = (first or last, last) if last else None
            place = Place(x.path, x.original_commit_id, lines, x.side == "LEFT", x.in_reply_to_id or x.id)
            yield Comment(x.id, x.body, x.user, x.html_url, x.created_at, place)

    def _reactions_path(self, comment: Comment) -> str:
        return f"/{'pulls' if comment.place else 'issues'}/comments/{comment.id}/reactions"

    def _checks(self, commit: str) -> Iterator[Check]:
        """Yield the statuses, the workflows' latest runs, and other apps' check runs.

        A workflow counts as a whole, since one that waits for its turn or an approval has no check run yet.
        """
        yield from self._status_checks(commit)
        # Check runs are read first, so that each one's workflow is in the later list.
        check_runs = list(self._api.pages(f"/commits/{commit}/check-runs", _CheckRun, "check_runs"))
        runs = list(self._api.pages("/actions/runs", _WorkflowRun, "workflow_runs", head_sha=commit))
        for run in {(x.path, x.event): x for x in sorted(runs, key=lambda x: x.id)}.values():
            if run.path.partition("@")[0] != self.settings.workflow_file:
                yield Check(run.name or run.path, run.conclusion or "pending")
        of_workflows = {_Suite(run.check_suite_id) for run in runs}
        for check in check_runs:
            if check.check_suite not in of_workflows:
                yield Check(check.name, check.conclusion or "pending")

    def _merge_request(self, method: str, head: str) -> tuple[str, dict[str, Any]]:
        return "PUT", {"merge_method": method, "sha": head}

    def check_can_sign(self) -> None:
        if not self.settings.app and self.settings.token.startswith(_PERSONAL_TOKENS):
            raise UsageError(_SIGNS_FOR_APPS)

    def signed_commit(self, tree: str, parents: Sequence[str], message: str) -> str:
        """GitHub signs an app's commit if the request names no author and no committer."""
        answer = self._api.write(
            "POST", "/git/commits", {"tree": tree, "parents": parents, "message": message}
        )
        commit = self._api.parse(answer, _Commit)
        if not commit.verification.verified:
            raise UsageError(
                f"GitHub did not verify the commit ({commit.verification.reason}), so it is not pushed. "
                f"{_SIGNS_FOR_APPS} On Enterprise Server, web commit signing must be on too."
            )
        return commit.sha

    def reply(self, number: int, comment: Comment, body: str) -> None:
        """Reply in the comment's thread if it has one that can still be answered, or else plainly."""
        if place := comment.place:
            fields = {
                "body": body,
                "in_reply_to": place.thread,
                "commit_id": place.commit,
                "path": place.path,
            }
            try:
                self._api.write(
                    "POST", f"/pulls/{number}/comments", fields, lambda: self._comment_landed(number, body)
                )
                return
            except ForgeError as error:
                if error.transient or error.status not in (404, 422):
                    raise
        super().reply(number, comment, body)
