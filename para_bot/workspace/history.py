"""What git remembers: the source that a translation was made from, and what changed since a date."""

import re
import time
from pathlib import Path

from git import Git, GitCommandError

from para_bot.errors import UsageError


def _git(root: Path) -> Git:
    git = Git(root)
    git.update_environment(GIT_LITERAL_PATHSPECS="1")
    return git


def source_when_translated(root: Path, source: str, target: str) -> bytes | None:
    """The source page in the last commit that touched the translation, unless that was edited since."""
    git = _git(root)
    try:
        commit = git.log("-1", "--format=%H", "--follow", "--diff-filter=AM", "--", target)
        if not commit or git.diff("--name-only", "HEAD", "--", target):
            return None
        content: bytes = git.cat_file(
            "blob", f"{commit}:./{source}", stdout_as_string=False, strip_newline_in_stdout=False
        )
    except GitCommandError:
        return None  # no repository, or the source had another name then
    return content


def changed_since(root: Path, since: str) -> set[str]:
    """The paths that differ from a revision, or that commits after a date touched; uncommitted ones too."""
    git = _git(root)
    names = ("--name-only", "--no-renames", "--relative", "-z")
    try:
        listed = git.ls_files("--others", "--exclude-standard", "-z")
        if commit := _commit(git, since):
            listed += git.diff(*names, commit, "--")
        else:
            listed += git.log(*names, "--format=", f"--max-age={_moment(git, since)}") + git.diff(
                *names, "HEAD", "--"
            )
    except GitCommandError:
        raise UsageError("`--since` needs a git repository with at least one commit.") from None
    return {name.strip("\n") for name in listed.split("\0")} - {""}


def _commit(git: Git, revision: str) -> str:
    found: str = git.rev_parse(
        "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}", with_exceptions=False
    )
    return found


def _moment(git: Git, date: str) -> int:
    # Git reads a bare day as that day at the present time, and anything that it cannot read as now.
    date += " 00:00" * bool(re.fullmatch(r"\d{4}-\d\d-\d\d", date))
    moment = int(git.rev_parse(f"--since={date}").partition("=")[2])
    if moment >= time.time() - 2 or re.fullmatch(r"[0-9a-f]{7,40}|\S*[~^]\S*|v\d\S*", date):
        raise UsageError(
            f"`--since {date}` is neither a revision of this clone nor a date in the past."
            ' Write it like HEAD~3, v1.2, 2026-12-01 or "24 hours ago".'
        )
    return moment


def current_branch(root: Path) -> str:
    """The remote's default branch, else the one that is checked out; empty outside a repository."""
    git = _git(root)
    default: str = git.symbolic_ref("--quiet", "--short", "refs/remotes/origin/HEAD", with_exceptions=False)
    return default.removeprefix("origin/") or git.branch("--show-current", with_exceptions=False)
