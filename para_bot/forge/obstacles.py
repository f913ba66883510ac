"""Reads a pull request's checks, reviews and state as obstacles to a merge, for GitHub and Gitea alike."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from para_bot.forge.base import Comment, Obstacle

_PASSED = ("success", "neutral", "skipped")
_CHANGES_REQUESTED = ("CHANGES_REQUESTED", "REQUEST_CHANGES")  # GitHub's word, and Gitea's
# GitHub's `mergeable_state`. With `unstable` the rules are met, and the checks are read one by one.
_ALLOWED = ("clean", "has_hooks", "unstable")
_STATES = {
    "behind": Obstacle('the rules want the branch up to date, so press "Update branch"'),
    "dirty": Obstacle("it conflicts with the source branch"),
    "blocked": Obstacle(
        "the branch's protection asks for a check or a review that it lacks", may_pass=True, only_soon=True
    ),
}
_NOT_MERGEABLE = Obstacle("the forge has not found it mergeable", may_pass=True)


class Check(NamedTuple):
    """A commit status, a check run or a workflow's run."""

    name: str
    state: str  # `pending` until it ends, then the forge's word for the outcome


class MergeState(Struct, frozen=True):
    """What the forge says of merging a pull request."""

    draft: bool = False
    mergeable: bool | None = None
    mergeable_state: str = "clean"  # Gitea has none, and applies its rules when it is asked to merge

    def obstacles(self) -> Iterator[Obstacle]:
        """Yield the obstacle, if any. GitHub would let an administrator's token merge in spite of some."""
        if self.draft:
            yield Obstacle("it is a draft")
        elif not (self.mergeable and self.mergeable_state in _ALLOWED):
            yield _STATES.get(self.mergeable_state, _NOT_MERGEABLE)


def check_obstacles(checks: Iterable[Check]) -> Iterator[Obstacle]:
    """Yield an obstacle for each check that has not passed, whether or not the rules require it."""
    for name, state in checks:
        if state == "pending":
            yield Obstacle(f"the check `{name}` has not finished", may_pass=True)
        elif state == "action_required":
            yield Obstacle(f"the check `{name}` waits for a person's approval")
        elif state not in _PASSED:
            yield Obstacle(f"the check `{name}` ended with `{state}`")


def standing_decisions(reviews: Iterable[Comment]) -> list[Comment]:
    """Return each person's last review that approves or objects, unless it was dismissed."""
    decisions = (x for x in reviews if x.state in (*_CHANGES_REQUESTED, "APPROVED", "DISMISSED"))
    last = {x.user: x for x in sorted(decisions, key=lambda x: x.id)}
    return [x for x in last.values() if x.state != "DISMISSED" and not x.dismissed]


def review_obstacles(reviews: Iterable[Comment]) -> Iterator[Obstacle]:
    """Yield an obstacle for each person whose last review asks for changes. Comments do not count."""
    for review in standing_decisions(reviews):
        if review.state in _CHANGES_REQUESTED:
            yield Obstacle(f"`{review.user.login if review.user else 'someone'}` requested changes")
