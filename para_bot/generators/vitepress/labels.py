"""VitePress: the labels of its theme, in a catalog that the generated module looks them up in."""

import posixpath
import re
from collections.abc import Iterator

from para_bot.generators.answers import Catalog, Change, Navigation
from para_bot.generators.base import SiteLanguage
from para_bot.generators.common.script import WRAPPER, Scripts, text_of
from para_bot.generators.common.settings import text_at
from para_bot.generators.common.values import Computed, LabelFinder, Place, Value, member, objects
from para_bot.generators.common.wrapper import wrap
from para_bot.results import Gap

FOLDER = ".vitepress/languages"  # from the site's
# What the theme shows although the config does not name it. wrapper.mjs has their keys.
_THEME_LABELS = (
    "On this page", "Previous page", "Next page", "Skip to content", "Return to top", "Menu", "Appearance",
    "Switch to light theme", "Switch to dark theme", "Change language", "Last updated", "Edit this page",
    "Page not found", "Go to the home page", "Search", "No results for",
    "Tip", "Info", "Note", "Important", "Warning", "Caution", "Danger", "Details",
)  # fmt: skip
_MENUS = ("nav", "sidebar", "footer", "editLink", "lastUpdated", "outline", "docFooter", "notFound")
_KEYS = (
    "text",
    "docFooterText",
    "message",
    "copyright",
    "label",
    "prev",
    "next",
    "title",
    "quote",
    "linkText",
)
_LAYERED = re.compile(r"(?<![^/])config\.m?[jt]s$")
_SINGLE_KEY = re.compile(r"(?!siteTitle)\w+(?:Title|Text|Label)")


def read_navigation(site: SiteLanguage) -> Navigation:
    finder = LabelFinder(has_patterns=True)
    config = Scripts(site.tree).export(site.generator.path)
    layered = _layered_configs(site)
    if member(config, "locales", site.folder) is not None:
        remedy = f"Keep them up there, or remove `locales.{site.folder}` so that Para bot does."
        return Navigation(
            True, gaps=[Gap("New labels of the site's own locale", remedy, (site.generator.path,)), *layered]
        )
    labels = []
    for level in (
        config,
        member(config, "locales", "root") or member(config, "locales", site.source_language),
    ):
        theme = finder.member(level, "themeConfig")
        labels += [text for menu in _MENUS for _, text in finder.under(finder.member(theme, menu), _KEYS)]
        singles = (each[key] for each in objects(theme) for key in each if _SINGLE_KEY.fullmatch(key))
        for value in (member(level, "description"), *singles):
            labels += finder.texts(value)
    finder.computed += _made_by_plugins(config)
    target = site.generator.at(FOLDER, f"{site.folder}.json")
    catalog = Catalog("labels", target, {label: label for label in (*labels, *_THEME_LABELS)})
    return Navigation(WRAPPER in site.generator.config, [catalog], finder.gaps + layered)


def _made_by_plugins(config: Value) -> Iterator[Place]:
    """Yield each call such as `withSidebar(config, options)`, which may add labels of its own."""
    if isinstance(config, Computed):
        *arguments, _function = config.parts or [None]
        yield from [config.place] if len(arguments) > 1 and not config.is_known else ()
        yield from _made_by_plugins(arguments[0] if arguments else None)


def _layered_configs(site: SiteLanguage) -> list[Gap]:
    """Return the gap for each `config.ts` among the source pages, which version 2 lays over the site's."""
    generator = site.generator
    top = generator.at(generator.named_source(""))
    own = generator.at(generator.named_source(""), site.source_language)
    source = own if site.tree.is_dir(own) else top
    others = tuple(f"{name}/" for name in generator.locales() if name != site.source_language)
    paths = []
    for path in filter(_LAYERED.search, site.tree.walk(source)):
        inside = posixpath.relpath(f"/{path}", f"/{source}")
        is_translated = site.tree.exists(posixpath.normpath(f"{top}/{site.folder}/{inside}"))
        if not (is_translated or inside.startswith((f"{site.folder}/", *others))):
            paths += [path] if re.search("themeConfig|description", text_at(site.tree, path)) else []
    remedy = f"Move their settings to {generator.path}, or put a translated copy into `{site.folder}`."
    return [Gap("Labels in configs among the pages", remedy, tuple(paths))] if paths else []


def turn_on(site: SiteLanguage) -> Iterator[Change]:
    module = Scripts(site.tree).module(site.generator.path)
    if read_navigation(site).catalogs:
        is_module = "module.exports" not in text_of(module.root)
        node = module.default_export if is_module else None
        yield from wrap(site, module, node, FOLDER, "the default export")
