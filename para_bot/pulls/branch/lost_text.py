"""Records on the branch whether any update of a pull request replaced or removed a person's text.

Each of Para bot's commits has a trailer that speaks for all updates so far. It arrives with the change
itself, so a killed run cannot lose it, and it is handed on when the branch starts over.
"""

import re

from para_bot.pulls.repository.clone import Clone
from para_bot.report.review import holds_lost_text
from para_bot.results import LanguageResult

_TRAILER = "Para-Lost-Text"


def lost_text(clone: Clone, commit: str) -> str:
    """Return `none` or `some`, or `unknown` if a person or an older release has had a hand in the branch."""
    found = re.search(rf"(?m)^{_TRAILER}: (none|some)$", clone.message(commit).rpartition("\n\n")[2])
    return found[1] if found else "unknown"


def lost_text_trailer(clone: Clone, tip: str | None, update: LanguageResult) -> str:
    """Return the trailer for the commits of `update`. `tip` is the branch's, if it has unmerged work."""
    if any(holds_lost_text(note) for page in update.pages for note in page.notes):
        return f"{_TRAILER}: some"
    return f"{_TRAILER}: {lost_text(clone, tip) if tip else 'none'}"
