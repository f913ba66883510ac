"""Starts of paths that a site's build replaces with a folder, such as `@site/`."""

import re
from contextlib import suppress

from para_bot.errors import PageError
from para_bot.generators.base import Generator
from para_bot.generators.common.settings import text_at

# An entry of `compilerOptions.paths`. These files have comments, so they are not read as JSON.
_ENTRY = re.compile(r'"([@~][^"*]*)\*"\s*:\s*\[\s*"([^"*]*)\*"')
_BASE = re.compile(r'"baseUrl"\s*:\s*"([^"]*)"')


def aliases_of(generator: Generator) -> list[tuple[str, str]]:
    """Return each alias with its folder from the repository's top: the site's own, then the generator's."""
    found = []
    for name in ("tsconfig.json", "jsconfig.json"):
        with suppress(PageError):
            text = text_at(generator.tree, generator.at(name))
            base = next(iter(_BASE.findall(text)), ".")
            found += [(alias, f"{base}/{folder}") for alias, folder in _ENTRY.findall(text)]
    return [(alias, generator.at(folder)) for alias, folder in (*found, *generator.aliases)]
