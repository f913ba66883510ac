"""VitePress: the addresses in its theme's menus."""

from collections.abc import Iterator

from para_bot.generators.base import Generator
from para_bot.generators.common.script import Scripts
from para_bot.generators.common.values import LabelFinder, Value, member, objects, string


def addresses(generator: Generator, folder: str) -> Iterator[str]:
    """Yield the links of the bar at the top, and then those of the sidebars.

    They may be set for the site, for a locale, or in a `config.ts` beside the pages.
    """
    scripts = Scripts(generator.tree)
    config = scripts.export(generator.path)
    locales = [locale for each in objects(member(config, "locales")) for locale in each.values()]
    beside = filter(None, (scripts.find(top, "config") for top in (folder, generator.at())))
    for level in (config, *locales, *map(scripts.export, beside)):
        for name in ("nav", "sidebar"):
            yield from _links(member(level, "themeConfig", name), "")


def _links(menu: Value, base: str) -> Iterator[str]:
    """Yield the links below `menu`. An item's `base` goes before its own link and those within it."""
    for item in LabelFinder(has_patterns=False).items(menu):
        if isinstance(item, dict):
            own = string(item.get("base"), base)
            if link := string(item.get("link")):
                yield own + link + "index" * link.endswith("/")
            yield from _links(list(item.values()), own)
