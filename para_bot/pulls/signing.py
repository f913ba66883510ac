"""Has the forge sign Para bot's commits, for `pull_request.sign`.

Git uploads the files, under a ref that is no branch, and the API only makes the commits. So an update of
any size costs one request a commit, merges and file modes are kept, and git still moves the branch, with
its lease.
"""

from collections.abc import Sequence

from para_bot.forge.base import Forge
from para_bot.pulls.clone import Clone

# In a signed commit: the tree that Para bot gave it. The forge is its committer, as of a commit that a
# person makes in the browser, so this is what shows that nobody has amended or rebased it.
SIGNED_TREE = "Para-Signed-Tree"


def signed(forge: Forge, clone: Clone, lang: str, head: str, pushed: Sequence[str]) -> str:
    """Return a signed twin of the commit `head`, fetched into the clone. No branch moves.

    Its ancestors are signed too, down to the commits in `pushed`, which the forge has already.
    """
    twins = {commit: commit for commit in pushed}

    def twin_of(commit: str) -> str:
        if commit not in twins:
            tree, parents = clone.tree_and_parents(commit)
            message = f"{clone.message(commit).rstrip()}\n{SIGNED_TREE}: {tree}\n"
            twins[commit] = forge.signed_commit(tree, [twin_of(parent) for parent in parents], message)
        return twins[commit]

    if head in twins:
        return head
    upload = f"refs/para-signing/{lang}"
    clone.set_ref(upload, head)
    try:
        return clone.fetch_commit(twin_of(head))
    finally:
        clone.set_ref(upload, None)
