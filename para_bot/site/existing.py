"""`pages: existing`: which pages a language does not have, and so does not get."""

from collections.abc import Mapping
from contextlib import suppress

from para_bot.errors import PageError
from para_bot.site.pages import PageRef, Site
from para_bot.state.codec import read_target


def left_out(site: Site, lang: str, pages: list[PageRef], origins: Mapping[str, PageRef]) -> list[PageRef]:
    """Return the pages that the language does without. `origins` has the old places of renamed ones.

    A site's labels are not among them, since `navigation` asks for those by name.
    """
    if site.config.languages[lang].pages == "all":
        return []
    # A page whose name another has given up does not inherit that one's translation.
    vacated = {old.target for old in origins.values()}

    def has_translation(page: PageRef) -> bool:
        if origin := origins.get(page.source):
            return site.tree.exists(origin.target)
        return page.target not in vacated and (site.tree.exists(page.target) or _is_elsewhere(site, page))

    return [page for page in pages if not (page.section.is_gathered or has_translation(page))]


def _is_elsewhere(site: Site, page: PageRef) -> bool:
    """Return whether the translation is still where an earlier config put it."""
    with suppress(PageError):
        target = read_target(site.tree.read(page.state), page.state)
        return bool(target and site.tree.is_file(target) and not site.is_source(target))
    return False
