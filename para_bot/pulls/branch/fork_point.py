"""Finds where a language's branch left the base, and what has been committed on it since."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from para_bot.errors import UsageError
from para_bot.git.repository import LoggedCommit
from para_bot.pulls.branch import trailers
from para_bot.pulls.repository.clone import Clone
from para_bot.pulls.repository.remote import Remote


@dataclass(frozen=True)
class ForkPoint:
    """Where the branch left the base. What it adds is the difference from `commit` to `tip`."""

    commit: str
    tip: str | None = None  # None if the branch holds nothing that the base lacks
    not_in_base: bool = False  # the base's history lacks `commit`, so the forge shows a false diff
    is_purged: bool = False  # the branch holds commits that were taken off the base
    own: tuple[LoggedCommit, ...] = ()  # Para bot's commits since, newest first
    by_people: tuple[LoggedCommit, ...] = ()  # all others
    changed_by_people: frozenset[str] = frozenset()  # the paths that those change

    @property
    def commands(self) -> frozenset[str]:
        """The keys of the commands that the branch has obeyed."""
        return frozenset(key for x in (*self.own, *self.by_people) for key in x.values(trailers.COMMAND))


def find_fork_point(
    clone: Clone, remote: Remote, branch: str, base_name: str, pull_ref: Callable[[int], str]
) -> ForkPoint:
    """Return the branch's fork point. It is git's merge base, unless history was rewritten or squashed."""
    base, tip, pull = remote.base, remote.tip, remote.pull
    if not tip:
        return ForkPoint(base)
    merged = ""
    if pull and pull.merged_at and not clone.contains(tip, pull.merge_commit_sha or base):
        # A squash or a rebase leaves no trace in the history. Gitea's `head.sha` follows the branch
        # even after the merge, so only this ref says what was merged.
        merged = clone.fetch_commit(pull_ref(pull.number))
        if clone.contains(merged, tip):
            return ForkPoint(base)
    commits = _commits_beyond(clone, base, tip, base_name)
    if not commits:
        return ForkPoint(base)
    dropped = dropped_bases(commits, base_name)
    fork = dropped[0] if dropped else clone.merge_base(base, tip)
    if not fork:
        raise UsageError(
            f"The branch `{branch}` shares no history with the source branch. Rename or delete it."
        )
    if merged and clone.contains(tip, merged) and not clone.contains(fork, merged):
        fork = merged
    commits = clone.log(tip, [base, fork, *dropped])
    by_people = tuple(commit for commit in commits if not trailers.is_own(clone, commit))
    return ForkPoint(
        fork,
        tip,
        not_in_base=not clone.contains(base, fork),
        is_purged=bool(dropped),
        own=tuple(commit for commit in commits if trailers.is_own(clone, commit)),
        by_people=by_people,
        changed_by_people=clone.paths_changed_by(commit.sha for commit in by_people),
    )


def _commits_beyond(clone: Clone, base: str, tip: str, base_name: str) -> list[LoggedCommit]:
    """Return the branch's commits that the base lacks, with as much history fetched as it takes to know."""
    while True:
        commits = clone.log(tip, [base])
        reaches_the_end = not clone.oldest_commits().isdisjoint(commit.sha for commit in commits)
        is_in_doubt = reaches_the_end or dropped_bases(commits, base_name)
        if not (is_in_doubt and clone.deepen(base, tip)):
            return commits


def dropped_bases(commits: Sequence[LoggedCommit], base_name: str) -> list[str]:
    """Return those of `commits` that were once the base's tip, newest first.

    Para bot's commits name the base that they were made from. A person's merge of the base, as by
    "Update branch", has it as its second parent.
    """
    merges_base = re.compile(
        rf"Merge (remote-tracking )?branch '((origin|upstream)/)?{re.escape(base_name)}'"
    )
    bases = {sha for commit in commits for sha in commit.values(trailers.BASE)}
    bases.update(sha for x in commits if merges_base.match(x.subject) for sha in x.parents[1:])
    return [commit.sha for commit in commits if commit.sha in bases]
