"""Finds in git a state that a page has lost, so that the bot's text does not pass for a person's."""

import logging
from itertools import islice

from para_bot.config import CONFIG_NAME
from para_bot.site.pages import PageRef
from para_bot.site.tree import Tree
from para_bot.state.codec import read_state

_MOST_TRIED = 5


def earlier_state(tree: Tree, page: PageRef, *, is_damaged: bool) -> bytes | None:
    """Return the last sound version of a state that is damaged, or went while the config left its page out.

    One that was deleted under the present config is meant to be gone.
    """
    commits = tree.commits()
    for tip in commits.tips:
        for age, commit in enumerate(islice(commits.changing(tip, page.state), _MOST_TRIED)):
            state = commits.read(commit, page.state)
            if not (is_damaged or age):
                config = commits.read(commit, CONFIG_NAME)
                if state or not config or config.split() == (tree.read(CONFIG_NAME) or b"").split():
                    return None
            if read_state(state, page.state):
                if is_damaged:
                    logging.getLogger(__name__).warning("%s is damaged, so git's copy is used.", page.state)
                return state
    return None
