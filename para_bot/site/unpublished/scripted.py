"""Reads patterns from a config in JavaScript or TypeScript. Its parser is loaded only if it may have some."""

import re
from typing import TYPE_CHECKING

from para_bot.site.generators import Generator
from para_bot.site.unpublished.rule import warn_computed

if TYPE_CHECKING:
    from para_bot.site.navigation.values import Value

_OWN_IMPORT = re.compile(r"""(?:\bfrom\s*|\brequire\(|\bimport\()["']\.""")


def may_set(generator: Generator, *settings: str) -> bool:
    """Return whether the config names one of the settings, or imports a file that may."""
    return any(name in generator.config for name in settings) or bool(_OWN_IMPORT.search(generator.config))


def patterns(options: "Value", setting: str) -> list[str]:
    """Return a setting's patterns. Of `isDraft ? [] : ["a/**"]`, both sides count."""
    from para_bot.site.navigation.values import LabelFinder, member

    finder = LabelFinder(has_patterns=False)
    found = [text for item in finder.items(member(options, setting)) for text in finder.texts(item)]
    for place in finder.computed[:1]:
        warn_computed(place, setting)
    return found
