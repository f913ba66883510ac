"""The way in to a repository on a forge."""

from collections.abc import Callable
from dataclasses import dataclass, field

SOURCE_TOKEN = "PARA_SOURCE_TOKEN"
NEW_TOKEN = (
    "The token is wrong or has expired. Give Para bot a new one. A GitHub App's token lasts one hour, "
    "so pass `app-id` and `app-key` in its place, and Para bot renews it."
)


@dataclass(frozen=True, kw_only=True)
class GitAccess:
    """How git reaches the repository, and under what name it commits."""

    url: str
    token: Callable[[], str] = field(repr=False)  # an App's changes during a run
    name: str
    email: str
