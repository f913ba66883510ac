"""What a user's own checkout says of itself: the files that it ignores, its remotes and its branches."""

import logging
import re
import shutil
from pathlib import Path

from para_bot.errors import UsageError
from para_bot.git.runner import Git, GitError, is_in_checkout

LIST_IGNORED = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")


def ignored_below(folder: Path) -> tuple[str, ...]:
    """Return the untracked files that git ignores, from `folder`. A folder among them ends in a slash.

    There are none if git ignores `folder` itself: whoever names that as a source wants it translated.
    """
    if not is_in_checkout(folder):
        return ()
    if not shutil.which("git"):
        logging.getLogger(__name__).warning("git is not on PATH, so pages that it ignores are translated.")
        return ()
    check = ("--no-literal-pathspecs", "check-ignore", "--", f"./{folder.name}")
    try:
        if not (folder / ".git").exists() and Git(folder.parent, strict=True).raw(*check, ok=(0, 1)):
            return ()
        return tuple(Git(folder, strict=True).names(*LIST_IGNORED))
    except GitError as error:
        raise UsageError(
            f"git cannot tell which pages it ignores, and those must stay private: {error.said}"
        ) from None


def remote_url(folder: Path, remote: str = "origin") -> str:
    """Return the address of a clone's remote, without any login in it; empty if it has none."""
    return re.sub(r"(?i)^(https?://)[^/]*@", r"\1", Git(folder).text("config", f"remote.{remote}.url"))


def default_branches(root: Path) -> list[str]:
    """Return the remote's default branch. A repository that was not cloned knows none, so any of its own."""
    git = Git(root)
    if default := git.text("symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"):
        return [default.removeprefix("origin/")]
    names = git.text("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads").split()
    return sorted({*names, git.text("branch", "--show-current")} - {""})  # that one may have no commit
