"""Users, pull requests and comments, in the fields that GitHub and Gitea share."""

from dataclasses import dataclass

from msgspec import Struct

INLINE_MARK = "<!-- para-bot finding -->"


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


class _End(Struct, frozen=True):
    ref: str
    label: str | None = None
    repo: Repository | None = None


class Pull(Struct, frozen=True):
    number: int
    state: str
    html_url: str
    head: _End
    base: _End
    user: User | None = None
    body: str | None = None
    closed_at: str | None = None
    merged_at: str | None = None
    merge_commit_sha: str | None = None

    @property
    def is_open(self) -> bool:
        return self.state == "open"


class Place(Struct, frozen=True):
    """Where an inline comment was written. `lines` is None for a whole file."""

    path: str
    commit: str
    lines: tuple[int, int] | None
    old_side: bool = False
    thread: int = 0


class Comment(Struct, frozen=True):
    """A comment, or the text of a review."""

    id: int
    body: str | None = None
    user: User | None = None
    html_url: str = ""
    created_at: str = ""
    place: Place | None = None

    @property
    def key(self) -> str:
        return f"{'inline' if self.place else 'comment'}-{self.id}"


@dataclass(frozen=True)
class Inline:
    path: str
    line: int
    body: str
