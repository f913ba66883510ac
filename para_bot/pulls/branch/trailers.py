"""The lines at the end of Para bot's commit messages, by which a later run knows what a commit did."""

from para_bot.git.repository import LoggedCommit
from para_bot.pulls.repository.clone import Clone

BASE = "Para-Base"  # the base commit that it was made from
SOURCE = "Para-Source"  # the commit of another repository that it was made from
COMMAND = "Para-Command"  # the key of a `/retranslate` comment that it obeys
REWRITE = "Para-Rewrite"  # it may hold text that the base dropped, so the next update rewrites it too
SIGNED_TREE = "Para-Signed-Tree"  # the tree that it had when the forge signed it


def is_own(clone: Clone, commit: LoggedCommit) -> bool:
    """Whether Para bot made the commit, and no person amended or rebased it.

    The committer of a signed one is the forge, as of any commit made in the browser, so its tree must tell.
    """
    is_intact = commit.committer_email == clone.email or commit.tree in commit.values(SIGNED_TREE)
    return is_intact and bool(commit.values(BASE))
