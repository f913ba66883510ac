"""Refuses a sparse checkout that hides a part of a language's work."""

import posixpath
import shlex

from para_bot.errors import UsageError
from para_bot.generators.detect import config_paths
from para_bot.paths import within
from para_bot.site.images import DOWNLOADS, IMAGES
from para_bot.site.pages import Site
from para_bot.site.section import Section
from para_bot.site.tree import is_passed_over
from para_bot.state.paths import language_folder

_FOLDERS_NAMED = 10


def check_nothing_is_hidden(site: Site, lang: str) -> None:
    """Raise `UsageError` if a page, a state, an image or a site's config is not checked out.

    A run would take it for deleted. To skip that page is not enough, as other pages' links depend on it.
    """
    if not (absent := site.tree.commits().not_checked_out()):
        return
    named = {page.target for page in site.pages(lang)}
    named.update(path for section in site.sections for path in config_paths(section.files.source))
    hidden = [
        path
        for path in absent
        if path in named
        or within(path, language_folder(lang))
        or any(_belongs(site, section, lang, path) for section in site.sections)
    ]
    if hidden:
        folders = sorted({posixpath.dirname(path) or "." for path in hidden})
        remedy = f"add {shlex.join(folders)}" if len(folders) <= _FOLDERS_NAMED else "disable"
        raise UsageError(
            f"This sparse checkout leaves out {hidden[0]}, which `{lang}` depends on."
            f" Run `git sparse-checkout {remedy}`."
        )


def _belongs(site: Site, section: Section, lang: str, path: str) -> bool:
    """Return whether a file is a section's source, a translation into `lang`, or an image beside either."""
    folder = site.config.folder(lang)
    languages = {site.config.folder(code) for code in site.config.languages} | {folder}
    if (language := section.language_of(path)) in languages:
        return language == folder
    if section.upstream or not within(path, section.folder):
        return False
    if any(map(is_passed_over, posixpath.relpath(path, section.folder).split("/")[:-1])):
        return False
    return section.covers(path) or (section.is_folder and path.lower().endswith(IMAGES + DOWNLOADS))
