"""Starts of paths that a site's build replaces with a folder, such as `@site/`."""

import posixpath
import re
from contextlib import suppress

from para_bot.errors import PageError
from para_bot.site.section import Section

# An entry of `compilerOptions.paths`. These files have comments, so they are not read as JSON.
_ENTRY = re.compile(r'"([@~][^"*]*)\*"\s*:\s*\[\s*"([^"*]*)\*"')
_BASE = re.compile(r'"baseUrl"\s*:\s*"([^"]*)"')
_MAX_CONFIG = 100_000


def aliases_of(section: Section) -> list[tuple[str, str]]:
    """Return each alias with its folder from the repository's top: the site's own, then the generator's."""
    tree, top = section.source_tree, section.generator.folder or "."
    found: list[tuple[str, str]] = []
    for name in ("tsconfig.json", "jsconfig.json"):
        with suppress(PageError):
            text = (tree.read(posixpath.normpath(f"{top}/{name}"), _MAX_CONFIG) or b"").decode(
                errors="replace"
            )
            base = next(iter(_BASE.findall(text)), ".")
            found += [(alias, f"{base}/{folder}") for alias, folder in _ENTRY.findall(text)]
    found += section.syntax.spec.aliases
    return [(alias, posixpath.normpath(f"{top}/{folder}")) for alias, folder in found]
