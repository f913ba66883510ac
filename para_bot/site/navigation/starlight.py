"""Starlight: the labels of its sidebar, in a catalog that the generated module looks them up in."""

import posixpath

from tree_sitter import Node

from para_bot.config import Files
from para_bot.results import Gap
from para_bot.site.generators import Generator
from para_bot.site.navigation.model import Catalog, Navigation, SiteLanguage
from para_bot.site.navigation.script import WRAPPER, Module, Scripts, descendants, parts_of, text_of
from para_bot.site.navigation.values import LabelFinder, Value, member, string
from para_bot.site.tree import Tree

FOLDER = "languages"  # from the site's


def content_roots(tree: Tree, generator: Generator, source_language: str) -> list[Files]:
    """Return the entry for the site's own interface strings."""
    folder = posixpath.normpath(f"{generator.folder}/src/content/i18n")
    return [Files(f"{folder}/{source_language}.{ext}", f"{folder}/{{lang}}.{ext}") for ext in ("json", "yml")]


def options_node(module: Module) -> Node | None:
    """Return the argument of `starlight(…)`."""
    name = module.imported_as("@astrojs/starlight")
    for node in descendants(module.root):
        if node.type == "call_expression" and text_of(node.child_by_field_name("function")) == name:
            return next(iter(parts_of(node.child_by_field_name("arguments"))), None)
    return None


def read_navigation(site: SiteLanguage) -> Navigation:
    scripts, finder = Scripts(site.tree), LabelFinder(has_patterns=True)
    module = scripts.module(site.generator.path)
    options = scripts.value(module, options_node(module))
    sidebar, target = finder.member(options, "sidebar"), site.path(FOLDER, f"{site.folder}.json")
    labels = [
        text
        for item, text in finder.under(sidebar, ("label", "badge", "text"))
        if not (item.get("label") == text and _has_translation(member(dict(item), "translations"), site))
    ]
    is_wrapped = WRAPPER in text_of(module.root)  # the first run adds the catalog that turns the language on
    catalogs = [Catalog("labels", target, {label: label for label in labels})] if labels else []
    gaps = finder.gaps + _folder_names(site, sidebar)
    if any(LabelFinder(has_patterns=True).under(member(options, "plugins"), ("label",))):
        gaps.append(Gap("Labels in the options of plugins", "Translate them there.", (module.path,)))
    return Navigation(is_wrapped or member(options, "locales", site.folder) is not None, catalogs, gaps)


def _has_translation(translations: Value, site: SiteLanguage) -> bool:
    return isinstance(translations, dict) and site.code.lower() in map(str.lower, translations)


def _folder_names(site: SiteLanguage, sidebar: Value) -> list[Gap]:
    """Return the gap for the folders whose names Starlight shows as they are."""
    found = LabelFinder(has_patterns=True).under(sidebar, ("directory",))
    tops = [string(directory) for _, directory in found] if sidebar else ["."]
    folders = tuple(
        site.path("src/content/docs", top, name)
        for top in tops
        for name in site.tree.listing(site.path("src/content/docs", top))[0]
        if top != "." or not site.tree.is_file(site.path(FOLDER, f"{name}.json"))
    )
    remedy = "Give each a group with a `label` in `sidebar`."
    return [Gap("Names of folders in the sidebar", remedy, folders)] if folders else []
