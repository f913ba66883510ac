"""The lines at the end of Para bot's commit messages, by which a later run knows what a commit did."""

import re

from para_bot.git.repository import LoggedCommit
from para_bot.pulls.repository.clone import Clone
from para_bot.report.review import holds_lost_text
from para_bot.results import LanguageResult

BASE = "Para-Base"  # the base commit that it was made from
SOURCE = "Para-Source"  # the commit of another repository that it was made from
COMMAND = "Para-Command"  # the key of a command that it obeys
REWRITE = "Para-Rewrite"  # it may hold text that the base dropped, so the next update rewrites it too
SIGNED_TREE = "Para-Signed-Tree"  # the tree that it had when the forge signed it
_LOST_TEXT = "Para-Lost-Text"  # whether any update so far replaced or removed a person's text


def is_own(clone: Clone, commit: LoggedCommit) -> bool:
    """Whether Para bot made the commit, and no person amended or rebased it.

    A signed commit names the forge as its committer, as a person's edit in the browser does too. So it
    counts only while it has the tree that its trailer names.
    """
    is_intact = commit.committer_email == clone.email or commit.tree in commit.values(SIGNED_TREE)
    return is_intact and bool(commit.values(BASE))


def lost_text(clone: Clone, commit: str) -> str:
    """Return `none` or `some`, or `unknown` if a person or an older release has had a hand in the branch."""
    found = re.search(rf"(?m)^{_LOST_TEXT}: (none|some)$", clone.message(commit).rpartition("\n\n")[2])
    return found[1] if found else "unknown"


def lost_text_trailer(clone: Clone, tip: str | None, update: LanguageResult) -> str:
    """Return the trailer for the commits of `update`. `tip` is the branch's, if it has unmerged work.

    It arrives with the change itself, so a killed run cannot lose it. A branch that starts over keeps it.
    """
    if any(holds_lost_text(note) for page in update.pages for note in page.notes):
        return f"{_LOST_TEXT}: some"
    return f"{_LOST_TEXT}: {lost_text(clone, tip) if tip else 'none'}"
