"""Lets one run at a time post for a language, so that two runs cannot both find a thing unposted and post it.

A forge's API cannot post on a condition, but git can create a ref on one.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from time import sleep

from para_bot.forge.base import CiJob
from para_bot.git.runner import GitError
from para_bot.pulls.repository.clone import Clone

PAUSE = 2  # seconds between two looks at another run's claim
LOOKS = 40  # then its run is taken for dead; that is longer than a request may take
_TRIES = 3


@contextmanager
def claim(clone: Clone, job: CiJob, lang: str) -> Iterator[None]:
    """Hold the language's claim within the block. If the forge refuses the ref, the block runs without."""
    ref, mine = f"refs/para-posting/{lang}", clone.commit_text(secrets.token_hex())
    is_held = _take(clone, job, ref, mine)
    try:
        yield
    finally:
        try:
            if is_held:
                clone.move_ref(ref, None, mine)
        except GitError as error:
            job.say(f"{ref} stays, so the next run waits a moment before it posts. {error}")


def _take(clone: Clone, job: CiJob, ref: str, mine: str) -> bool:
    holder = None
    for _ in range(_TRIES):
        try:
            clone.move_ref(ref, mine, holder)
            return True
        except GitError as error:
            refusal = error
        if (holder := clone.on_forge(ref)) == mine:  # only the answer was lost
            return True
        for _ in range(LOOKS if holder else 0):
            sleep(PAUSE)
            if clone.on_forge(ref) != holder:
                holder = None
                break
    job.say(f"Posting without {ref}, so a run at the same moment may post the same. {refusal}")
    return False
