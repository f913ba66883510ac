"""What pages leave behind when they go out of the work: their states, and a private one's translation."""

from collections.abc import Iterable
from typing import NamedTuple

from para_bot.document.digest import file_digest
from para_bot.errors import passing_over_page
from para_bot.site.pages import PageRef, Site
from para_bot.state.codec import read_checkpoint, read_state
from para_bot.state.paths import source_of_state

STILL_PUBLISHED = (
    "it is private, but its translation {} is not, and holds a person's text. Delete that, or `exclude`"
    " the page to keep it"
)


class PrivateTranslations(NamedTuple):
    own: list[PageRef]  # wholly Para bot's, and so to be deleted
    peoples: list[PageRef]  # never deleted, although the site publishes them


def private_translations(site: Site, lang: str) -> PrivateTranslations:
    """Return the private pages that have a translation."""
    found = PrivateTranslations([], [])
    for source, section in site.private.items():
        page = site.ref(lang, source, section)
        if not site.tree.is_file(page.target) or site.is_source(page.target):
            continue
        with passing_over_page():
            if _is_wholly_own(site, page):
                found.own.append(page)
            elif _is_published(site, page):
                found.peoples.append(page)
    return found


def _is_wholly_own(site: Site, page: PageRef) -> bool:
    saved = site.tree.read(page.state)
    checkpoint = read_checkpoint(saved)
    if not checkpoint or checkpoint.target != file_digest(site.tree.read(page.target) or b""):
        return False
    state = read_state(saved, page.state)
    return bool(state and state.target == page.target and not any(each.person for each in state.records))


def _is_published(site: Site, page: PageRef) -> bool:
    rule = page.section.rule
    if not rule.hides(page.source):  # then git ignores it
        folder, _, _ = page.target.rpartition("/")
        return not page.target.startswith(site.tree.ignored(folder or "."))
    return not (rule.covers_translations or page.section.files.overlay or rule.hides(page.target))


def out_of_work(site: Site, lang: str, orphans: Iterable[str]) -> tuple[str, ...]:
    """Return those of the states without a page whose source is private, or left out by the config.

    After `exclude: [draft.md]`, the state of `draft.md` is one. That of a deleted source is not. While an
    entry of `files` finds no page, as after the slip `source: dcos`, no state counts as outside the config.
    """
    sources = {state: source_of_state(lang, state) or "" for state in orphans}
    if not sources:
        return ()
    catalogs = tuple(f"{section.generator.path}#" for section in site.label_sections(lang))
    present = {page for section in site.sections for page in section.candidates}
    is_sure = not site.empty_sections

    def is_out(source: str) -> bool:
        is_covered = source.startswith(catalogs) or any(section.covers(source) for section in site.sections)
        return source in present or (is_sure and not is_covered)

    return tuple(state for state, source in sources.items() if is_out(source))
