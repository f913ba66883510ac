"""Reads how a language's branch, its base and its pull request stand on the forge."""

from dataclasses import dataclass

from para_bot.errors import ServiceError
from para_bot.forge.base import Forge, Pull
from para_bot.pulls.repository.clone import Clone

SHARED = "all"  # stands for a language in the name of the branch that several share


@dataclass(frozen=True)
class Remote:
    """What the forge held for one language at one moment."""

    base: str  # the tip of the base
    tip: str | None  # of the language's branch; None if there is no such branch
    pull: Pull | None  # the open pull request, or else the last

    @property
    def open_pull(self) -> Pull | None:
        return self.pull if self.pull and self.pull.is_open else None

    def same_branch(self, other: "Remote") -> bool:
        """Whether both have the same tip, and the same pull request in the same state. Bases may differ."""

        def facts(remote: Remote) -> object:
            return remote.tip, remote.pull and (remote.pull.number, remote.pull.state)

        return facts(self) == facts(other)


def branch_name(lang: str) -> str:
    return f"para/{lang}"


def fetch_remote(forge: Forge, clone: Clone, branch: str, base_name: str) -> Remote:
    """Fetch both branches into the clone, and return how they and the pull request stand."""
    # The pull request is read first: a merge that it shows is then in the base that is fetched.
    pull = forge.latest_pull(branch, base_name)
    base, tip = clone.fetch(base_name, branch)
    if not base:
        raise ServiceError(f"The branch `{base_name}` was deleted during the run.")
    return Remote(base, tip, pull)
