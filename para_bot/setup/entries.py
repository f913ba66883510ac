"""The entries of `files` that `init` proposes."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress

from msgspec import structs

from para_bot.config import Config, Files
from para_bot.errors import PageError
from para_bot.formats import is_strings
from para_bot.generators.common.settings import text_at
from para_bot.paths import within
from para_bot.setup import readme
from para_bot.setup.recognise import Recognised
from para_bot.site.coverage import included_by
from para_bot.site.section import Section
from para_bot.site.tree import Tree


def all_files(tree: Tree, site: Recognised, *, only_named: bool) -> list[Files]:
    """Return an entry for each folder of pages and each file of strings, or just for the recognised one."""
    roots, main = [], site.files
    with suppress(PageError):  # turning the language on will tell of it
        roots = site.generator.content_roots(site.language)
    roots = [each for each in roots if Section(tree, Config({}, ()), each, site.generator).candidates]
    if same := next((root for root in roots if root.source == main.source), None):
        roots.remove(same)
        main = main if site.translations else structs.replace(main, target=same.target)
    if main.overlay and site.generator.can_turn_on(main):
        roots += _included(tree, site)
    roots += () if only_named else readme.readme_entries(tree, site)
    entries = [main] if only_named else [main, *roots]
    return [
        each if is_strings(each.source) else structs.replace(each, dialect=site.files.dialect)
        for each in entries
    ]


def _included(tree: Tree, site: Recognised) -> Iterator[Files]:
    """Yield an entry for each file outside the pages that they include, as a home page does a README."""
    section, top = Section(tree, Config({}, ()), site.files, site.generator), site.generator.at()
    paths: set[str] = set()
    for page in section.candidates:
        with suppress(PageError):
            paths.update(included_by(page, section, text_at(tree, page)))
    for path in sorted(paths):
        if within(path, top) and not within(path, section.folder):
            inside = posixpath.relpath(f"/{path}", f"/{top}")
            yield Files(path, f"{site.files.target.partition('{lang}')[0]}{{lang}}/{inside}", overlay=True)
