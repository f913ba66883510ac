"""Reads the date that `--since` was given."""

import re
import time

from para_bot.errors import UsageError
from para_bot.git.runner import Git

# Git also reads `release-1.2` as a date, so a single word must have one of these forms.
_DATE_WORD = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?(?:T.+)?|\d\d?[-/.]\d\d?[-/.]\d{4}|@?\d{9,10}|yesterday|midnight|noon"
    r"|(?:\d+|last)[._-]?(?:second|minute|hour|day|week|month|year)s?(?:[._-]ago)?|(?:last[._-])?[a-z]+day",
    re.IGNORECASE,
)


def moment_of(git: Git, date: str) -> int:
    """Return the date in Unix time. `git` must run in a repository."""
    # Git reads a bare day as that day at the present time, and anything that it cannot read as now.
    date += " 00:00" * bool(re.fullmatch(r"\d{4}-\d\d-\d\d", date))
    moment = int(git.text("rev-parse", f"--since={date}").partition("=")[2])
    if moment >= time.time() - 2 or not (" " in date or _DATE_WORD.fullmatch(date)):
        raise UsageError(
            f"`--since {date}` is neither a revision of this clone nor a date in the past."
            ' Write it like HEAD~3, v1.2, 2026-12-01 or "24 hours ago".'
        )
    return moment
