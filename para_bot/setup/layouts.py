"""The places where a site's translations may go."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress

from para_bot.errors import PageError
from para_bot.formats import is_page
from para_bot.formats.markdown.dialects import DIALECTS
from para_bot.formats.markdown.dialects.base import SUFFIXED
from para_bot.site.generators import Generator
from para_bot.site.navigation import mkdocs
from para_bot.site.navigation.settings import table
from para_bot.site.tree import Tree

_NESTED = "{source}/{{lang}}/{{path}}"


def overlay_target(tree: Tree, generator: Generator, source: str, language: str) -> str:
    """A place for translations that the source language's build does not see, if the generator needs one."""
    site = generator.folder
    inside = posixpath.relpath(f"/{source}", f"/{site}")
    if language in source.split("/") or inside.startswith("..") or is_page(source):
        return ""
    if generator.dialect == "jekyll":
        return f"{site}/_translations/{{lang}}/{inside}/{{path}}"
    if generator.dialect == "myst":
        # Sphinx reads all of its folder but `_sources` and what its config excludes.
        top = f"{site}-{{lang}}" if site != "." else "translations/_sources/{lang}"
        return f"{top}/{inside}/{{path}}"
    with suppress(PageError):
        settings = mkdocs.mkdocs_settings(tree, generator.path) if generator.dialect == "mkdocs" else {}
        theme = table(settings.get("theme")).get("name", settings.get("theme"))
        has_own_way = mkdocs.i18n_plugin(settings) or "alternate" in table(settings.get("extra"))
        if theme == "material" and inside != "." and not has_own_way:
            return f"{site}/{mkdocs.FOLDER}/{{lang}}/{inside}/{{path}}"
    return ""


def usual_targets(generator: Generator, source: str, language: str) -> Iterator[str]:
    """Layouts to try, the usual one first."""
    if is_page(source):
        stem, ext = posixpath.splitext(source)
        yield from (f"{stem.removesuffix(f'.{language}')}{mark}{{lang}}{ext}" for mark in ".-_")
    elif language in source.split("/"):
        yield "/".join("{lang}" if part == language else part for part in source.split("/")) + "/{path}"
    elif source.endswith((f".{language}", f"-{language}", f"_{language}")):
        yield f"{source.removesuffix(language)}{{lang}}/{{path}}"
    else:
        for layout in (DIALECTS[generator.dialect].target, _NESTED, SUFFIXED):
            yield layout.format(source=source, site=generator.folder)
