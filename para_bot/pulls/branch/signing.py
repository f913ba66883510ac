"""Has the forge sign Para bot's commits, for `pull_request.sign`.

Git uploads the files, under a ref that is no branch, and the API only makes the commits. So an update of
any size costs one request a commit, merges and file modes are kept, and git still moves the branch, with
its lease.
"""

from collections.abc import Sequence

from para_bot.forge.base import Forge
from para_bot.pulls.branch import trailers
from para_bot.pulls.repository.clone import Clone


def signed(forge: Forge, clone: Clone, lang: str, head: str, pushed: Sequence[str]) -> str:
    """Return a twin of the commit `head`, in the clone, whose new commits of Para bot's are signed.

    New commits are those that the history of `pushed` lacks. No branch moves.
    """
    commits = clone.log(head, pushed)
    if not commits:
        return head
    upload = f"refs/para-signing/{lang}"
    twins: dict[str, str] = {}
    clone.push_refs(f"+{head}:{upload}")
    try:
        for commit in reversed(commits):
            parents = [twins.get(parent, parent) for parent in commit.parents]
            if trailers.is_own(clone, commit):
                message = f"{clone.message(commit.sha).rstrip()}\n{trailers.SIGNED_TREE}: {commit.tree}\n"
                twins[commit.sha] = clone.fetch_commit(forge.signed_commit(commit.tree, parents, message))
            else:  # a person's, on a rewritten branch: Para bot does not vouch for it
                twins[commit.sha] = clone.copy_commit(commit.sha, commit.tree, parents[0])
    finally:
        clone.push_refs(f":{upload}")
    return twins[head]
