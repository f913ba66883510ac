"""All that `init` sets up for a site: its entries of `files`, its navigation, and its languages."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import structs

from para_bot.config import Config, Files
from para_bot.errors import PageError
from para_bot.formats import is_strings
from para_bot.formats.markdown.dialects import DIALECTS
from para_bot.setup.changes import Change
from para_bot.setup.languages import TURN_ON
from para_bot.setup.recognise import Recognised
from para_bot.site.generators import generator_in
from para_bot.site.navigation import reader_for
from para_bot.site.navigation.mkdocs import FOLDER, i18n_plugin, mkdocs_settings
from para_bot.site.navigation.model import SiteLanguage
from para_bot.site.section import Section
from para_bot.site.tree import Tree


def all_files(tree: Tree, site: Recognised, *, only_named: bool) -> list[Files]:
    """Return an entry for each folder of pages and each file of strings, or just for the recognised one."""
    roots, main = [], site.files
    if reader := reader_for(site.generator):
        with suppress(PageError):  # turning the language on will tell of it
            roots = reader.content_roots(tree, site.generator, site.language)
    roots = [each for each in roots if Section(tree, Config({}, ()), each, site.generator).candidates]
    if same := next((root for root in roots if root.source == main.source), None):
        roots.remove(same)
        main = main if site.translations else structs.replace(main, target=same.target)
    entries = [main] if only_named else [main, *roots]
    return [
        each if is_strings(each.source) else structs.replace(each, dialect=site.files.dialect)
        for each in entries
    ]


def can_set_up(tree: Tree, site: Recognised, pages: Files) -> bool:
    """Return whether `init` knows how to make the site build translations that are laid out like `pages`."""
    if site.dialect != "mkdocs" or not site.generator.path:
        return reader_for(site.generator) is not None
    with suppress(PageError):
        is_ours = pages.overlay and f"{FOLDER}/{{lang}}/" in pages.target
        return is_ours or bool(i18n_plugin(mkdocs_settings(tree, site.generator.path)))
    return False


def site_changes(tree: Tree, site: Recognised, pages: Files, code: str, folder: str) -> Iterator[Change]:
    """Yield what the site's config lacks for one language."""
    dialect = DIALECTS[site.dialect]
    generator = generator_in(tree, site.generator.folder, [dialect])  # as an earlier language left it
    assert generator
    try:
        yield from TURN_ON[site.dialect](SiteLanguage(tree, generator, site.language, code, folder), pages)
    except PageError as error:
        yield Change(generator.path, f"{error}. {dialect.advice.format(lang=folder)}")
