"""The commit of the source that some teams name in a translation's front matter."""

import re

from para_bot.config import Config
from para_bot.document.page import Page
from para_bot.engine.earlier import Past
from para_bot.formats import is_strings
from para_bot.site.pages import PageRef
from para_bot.sync.plan.model import Pin


def find_pin(config: Config, translation: Page) -> Pin | None:
    """Return the commit under the first of the config's `commit_keys` that a translation has."""
    keyed = [block for block in translation.blocks if block.is_keyed]
    for steps in (key.casefold().split(".") for key in config.commit_keys):
        value = rf"""(?i)(?<![\w-]){re.escape(steps[-1])}["']?\s*[:=]\s*["']?([0-9a-f]{{7,64}})\b"""
        for block in keyed:
            if block.name.casefold() in (steps[0], ".".join(steps), "{") and (
                found := re.search(value, block.body)
            ):
                return Pin(block.name, found[1], found[1])
    return None


def pin_to_move(config: Config, past: Past, page: PageRef, translation: Page, source: bytes) -> Pin | None:
    """Return the translation's pin if it names an older source, and a commit has `source` as it is now.

    A pin that git does not know is left alone, since it may belong to another repository.
    """
    if is_strings(page.source) or not (pin := find_pin(config, translation)):
        return None
    history = past.of(page)

    def is_current(saved: bytes | None) -> bool:
        return page.decode_source(saved)[0] == page.decode_source(source)[0]

    if (pinned := history.source_at(pin.commit)) is None or is_current(pinned):
        return None
    newest = history.last_commit()
    return pin._replace(newest=newest[: len(pin.commit)]) if is_current(history.source_at(newest)) else None
