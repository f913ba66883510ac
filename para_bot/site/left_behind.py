"""Finds the translations that stayed at their old place when a source was renamed before the first run."""

from collections.abc import Iterator
from functools import lru_cache

from para_bot.errors import passing_over_page
from para_bot.similarity import RENAMED, shared_part, shingles
from para_bot.site.pages import PageRef, Site
from para_bot.site.renames import source_text

_EDITIONS = 10  # of a translation that are looked at


def left_behind(site: Site, lang: str, lacking: list[PageRef]) -> dict[str, PageRef]:
    """Return the old place of each of the `lacking` pages that has a translation there, by its source.

    Such a translation has no state, so git must tell which source stood beside it.
    """
    strays = {old: runs for old in _without_source(site, lang) if (runs := shingles(_last_source(site, old)))}
    alike = []
    for new in lacking if strays else ():
        runs = shingles(source_text(new))
        for old, was in strays.items():
            share = shared_part(len(runs & was), len(runs), len(was))
            if share >= RENAMED and old.section is new.section:
                alike.append((-share, old.source, new.source, old))
    origins: dict[str, PageRef] = {}
    for *_, source, old in sorted(alike):
        if source not in origins and old not in origins.values():
            origins[source] = old
    return origins


def _without_source(site: Site, lang: str) -> Iterator[PageRef]:
    """Yield the pages in the language's own folders that have neither a source nor a state."""
    targets = {page.target for page in site.pages(lang)}
    for section in site.sections:
        if not (folder := section.mirror(section.folder, site.config.folder(lang))):
            continue
        for path in site.tree.walk(folder):
            source = f"{section.folder}/{path.removeprefix(f'{folder}/')}".removeprefix("./")
            if path in targets or not section.covers(source) or site.is_source(path):
                continue
            old = site.ref(lang, source, section)
            if not (section.source_tree.exists(source) or site.tree.exists(old.state)):
                yield old


@lru_cache(maxsize=4096)  # a run scans several times
def _last_source(site: Site, page: PageRef) -> str:
    """Return the source as it was at the translation's last commit that had one; empty if none did."""
    from para_bot.site.history import LocalHistory, PageHistory

    history = PageHistory(LocalHistory(site.tree.with_history()), page.source, page.section.upstream)
    with passing_over_page():
        for edition in reversed(history.editions(page.target, _EDITIONS)):
            if sources := history.sources_beside([edition])[0]:
                return page.decode_source(sources[0])[0]
    return ""
