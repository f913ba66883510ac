"""What the pull-request logic needs from a forge and from the CI job. It imports no other module here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Protocol

from msgspec import Struct

from para_bot.errors import ServiceError
from para_bot.git.access import GitAccess
from para_bot.results import LanguageResult

INLINE_MARK = "<!-- para-bot finding -->"  # starts each of Para bot's inline comments
DASHBOARD_MARK = "<!-- para-bot dashboard"  # starts the body of the dashboard's issue
STATUS_PREFIX = "para-bot/"  # starts the name of each of Para bot's commit statuses


class ForgeError(ServiceError):
    """A request to the forge failed."""

    def __init__(self, message: str, status: int = 0, wait: float | None = None, said: str = "") -> None:
        super().__init__(message)
        self.status = status  # 0 if no answer came
        self.wait = wait  # the seconds that a rate limit asks for
        self.said = said  # the forge's own words, which only its client may interpret

    @property
    def transient(self) -> bool:
        """Whether the same request may succeed later."""
        return self.wait is not None or self.status == 0 or self.status >= 500


class NoDraftsError(ForgeError):
    """The repository cannot have draft pull requests."""


class InlineRefusedError(ForgeError):
    """A review with inline comments was refused, and may be accepted without them."""


class MergeRefusedError(ForgeError):
    """The forge would not merge a pull request, as when a branch's protection forbids it."""


class MergeLaterError(MergeRefusedError):
    """The forge would not merge yet, as while it takes in the merge before this one."""


class User(Struct, frozen=True):
    login: str = ""
    id: int = 0
    type: str = "User"

    @property
    def is_bot(self) -> bool:
        return self.type == "Bot" or self.id == -2  # the user of Gitea's and Forgejo's Actions


class Repository(Struct, frozen=True):
    full_name: str = ""
    default_branch: str = ""
    private: bool = True


class _PullBranch(Struct, frozen=True):
    ref: str
    label: str | None = None
    repo: Repository | None = None


class Pull(Struct, frozen=True):
    """A pull request, in the fields that GitHub and Gitea share."""

    number: int
    state: str
    html_url: str
    head: _PullBranch
    base: _PullBranch
    user: User | None = None
    title: str = ""
    body: str | None = None
    updated_at: str | None = None
    closed_at: str | None = None
    merged_at: str | None = None
    merge_commit_sha: str | None = None

    @property
    def is_open(self) -> bool:
        return self.state == "open"


class Issue(Struct, frozen=True):
    """An issue, in the fields that GitHub and Gitea share."""

    number: int
    state: str
    html_url: str
    user: User | None = None
    body: str | None = None
    pull_request: object = None  # set if it is a pull request, which the forges list among the issues


class Place(Struct, frozen=True):
    """Where in the diff an inline comment was written."""

    path: str
    commit: str  # the one that its author was looking at
    lines: tuple[int, int] | None  # the first and the last; None for a comment on the whole file
    old_side: bool = False
    thread: int = 0  # the id of the thread's first comment


class Comment(Struct, frozen=True):
    """A plain comment, an inline comment, or the text of a review."""

    id: int
    body: str | None = None
    user: User | None = None
    html_url: str = ""
    created_at: str = ""
    place: Place | None = None
    state: str = ""  # a review's, such as `APPROVED`
    submitted_at: str | None = None  # a review has this in place of `created_at`
    commit_id: str | None = None  # a review's
    dismissed: bool = False  # a review's on Gitea; GitHub changes its state

    @property
    def time(self) -> float:
        """When it was posted, in seconds since 1970. A review that is still pending has none."""
        return datetime.fromisoformat(self.submitted_at or self.created_at).timestamp()

    @property
    def key(self) -> str:
        """A name that is unique in the pull request. Plain and inline comments may share an id."""
        return f"{'inline' if self.place else 'comment'}-{self.id}"


@dataclass(frozen=True)
class InlineComment:
    """An inline comment to post with a review."""

    path: str
    line: int
    body: str
    first_line: int = 0  # if it covers several lines; they must lie in one hunk of the diff


@dataclass(frozen=True)
class Obstacle:
    """Something on the forge that stands in the way of a merge."""

    reason: str  # a clause, which may hold a name that someone else chose
    may_pass: bool = False  # without anyone's help, as a running check does
    only_soon: bool = False  # worth only a minute's wait, as GitHub's `blocked` may be a missing review


class Chain(Struct, frozen=True):
    """What a run that ran out of time hands to the next, as JSON in the workflow's input `continues`."""

    runs: int = 0  # before this one
    tokens: int = 0  # that they spent
    first: str = ""  # the language whose turn it is


class Forge(Protocol):
    """One repository on a forge. A write may be called again after a failure, and is not made twice."""

    @property
    def git_access(self) -> GitAccess: ...

    @property
    def cannot_check_access(self) -> str:
        """What to tell the user when `can_write` returns None."""

    def default_branch(self) -> str: ...

    def is_public(self) -> bool: ...

    def start_run(self, chain: Chain) -> None:
        """Start the workflow that this job belongs to again, with the same inputs and `chain`."""

    def file_url(self, commit: str, path: str, line: int) -> str:
        """Return the address of a line of a file, or of the rendered page if `line` is 0."""

    def commit_url(self, commit: str) -> str:
        """Return the address of the page that shows a commit."""

    def pull_ref(self, number: int) -> str:
        """Return the git ref that holds a pull request's head, also after it is merged."""

    def pull(self, number: int) -> Pull | None:
        """Return a pull request, or None if the number is an issue's."""

    def latest_pull(self, branch: str, base: str) -> Pull | None:
        """Return the branch's open pull request, or else the one that was closed last."""

    def closed_since_merge(self, branch: str, base: str) -> Iterator[Pull]:
        """Yield the branch's pull requests that were closed unmerged and are newer than any merged one."""

    def last_merged(self, branch: str, base: str) -> Pull | None:
        """Return the newest of the branch's merged pull requests."""

    def discussed_after_closing(self, base: str, since: float) -> list[Pull]:
        """Return the closed pull requests that got a comment, or another change, after the time `since`."""

    def open_pulls(self) -> list[tuple[str, Pull]]:
        """Return each open pull request from one of this repository's own branches, with that branch."""

    def is_between(self, pull: Pull, branch: str, base: str) -> bool:
        """Whether `pull` goes from this repository's `branch` to `base`. A fork's branch does not count."""

    def open_pull(self, branch: str, base: str, title: str, body: str, *, draft: bool) -> Pull:
        """Open a pull request, or return the one that is open already. May raise `NoDraftsError`."""

    def edit_pull(self, number: int, body: str, *, close: bool = False) -> None: ...

    def retitle(self, number: int, title: str) -> None:
        """Set a pull request's title."""

    def dashboard(self) -> Issue | None:
        """Return the dashboard's issue, open or closed: Para bot wrote it, and `DASHBOARD_MARK` starts it."""

    def open_dashboard(self, title: str, body: str) -> Issue:
        """Open the dashboard's issue, or return an open one that `dashboard` missed as it lost its label."""

    def edit_issue(self, number: int, body: str) -> None:
        """Set an issue's body, and reopen it if it is closed."""

    def add_label(self, number: int, name: str) -> None:
        """Add a label, creating it if the repository lacks it."""

    def request_reviewer(self, number: int, name: str) -> None:
        """Ask a user, or a team written as `organization/team`, for a review."""

    def reviews(self, number: int) -> list[Comment]: ...

    def approvals(self, number: int) -> list[Comment]:
        """Return each person's approval, unless it was dismissed or they have asked for changes since."""

    def post_review(self, number: int, commit: str, body: str, inline: Sequence[InlineComment]) -> None:
        """Post a review. May raise `InlineRefusedError`.

        The first line of `body` must be unique, because a retry looks for it.
        """

    def comments(self, number: int) -> list[Comment]:
        """Return the plain and the inline comments of a pull request or an issue, oldest first."""

    def react(self, comment: Comment) -> None:
        """Add 👀 to a comment."""

    def reply(self, number: int, comment: Comment, body: str) -> None:
        """Reply to a comment. The first line of `body` must be unique, because a retry looks for it."""

    def statuses(self, commit: str) -> dict[str, tuple[str, str]]:
        """Return the state and the description of each of a commit's statuses, by its context."""

    def set_status(self, commit: str, context: str, state: str, description: str) -> None:
        """Set a commit's status, unless it says that already."""

    def merge_obstacles(self, number: int, head: str) -> list[Obstacle]:
        """Return what the repository's checks, reviews and rules have against merging the commit `head`.

        Para bot's own statuses and its own workflow are not among them.
        """

    def merge(self, number: int, head: str) -> None:
        """Merge now, if the pull request is still at `head`. May raise `MergeRefusedError`."""

    def check_can_sign(self) -> None:
        """Raise if `signed_commit` is known to fail with this forge or token. It makes no request."""

    def signed_commit(self, tree: str, parents: Sequence[str], message: str) -> str:
        """Have the forge make and sign a commit of objects that it has, and return its id. No ref moves."""

    def can_write(self, user: User) -> bool | None:
        """Whether the user may write to the repository; None if the token may not ask."""

    def trusts(self, user: User | None) -> bool:
        """Whether a hidden marker in this user's text counts as Para bot's.

        Anyone can type a marker, and a token cannot ask for its own name. So the user must be an
        installed app or have write access.
        """


class CiJob(Protocol):
    """The CI job that a run reports to: its log, its summary and its outputs."""

    languages_left: int  # with the present one; they share the room that is left in the summary

    def say(self, text: str) -> None:
        """Write to the log."""

    def note(self, text: str, url: str = "") -> None:
        """Write to the log and the summary."""

    def alert(self, level: Literal["warning", "error"], text: str) -> None:
        """Write to the log and the summary, marked as a warning or an error."""

    def record(self, result: LanguageResult, whole: str = ...) -> None:
        """Write the full report to the summary, and people's replaced text to the log, which has no limit.

        `whole` is what the report calls all of its pages together; by default, the pull request.
        """

    def output(self, name: str, value: str) -> None:
        """Set an output for the workflow's later steps."""
