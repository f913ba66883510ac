"""Starlight: the labels of its sidebar, in a catalog that the generated module looks them up in."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from para_bot.generators.answers import Catalog, Change, Navigation
from para_bot.generators.base import Generator, SiteLanguage
from para_bot.generators.common.changes import new_file
from para_bot.generators.common.script import WRAPPER, Module, Scripts, descendants, parts_of, text_of
from para_bot.generators.common.values import LabelFinder, Value, member, string
from para_bot.generators.common.wrapper import wrap
from para_bot.results import Gap

FOLDER = "languages"  # from the site's


def options_node(module: Module) -> Node | None:
    """Return the argument of `starlight(…)`."""
    name = module.imported_as("@astrojs/starlight")
    for node in descendants(module.root):
        if node.type == "call_expression" and text_of(node.child_by_field_name("function")) == name:
            return next(iter(parts_of(node.child_by_field_name("arguments"))), None)
    return None


def read_options(generator: Generator) -> Value:
    scripts = Scripts(generator.tree)
    module = scripts.module(generator.path)
    return scripts.value(module, options_node(module))


def read_navigation(site: SiteLanguage) -> Navigation:
    options, finder = read_options(site.generator), LabelFinder(has_patterns=True)
    sidebar, target = finder.member(options, "sidebar"), site.generator.at(FOLDER, f"{site.folder}.json")
    labels = [
        text
        for item, text in finder.under(sidebar, ("label", "badge", "text"))
        if not (item.get("label") == text and _has_translation(member(dict(item), "translations"), site))
    ]
    is_wrapped = WRAPPER in site.generator.config  # the first run adds the catalog that turns the language on
    catalogs = [Catalog("labels", target, {label: label for label in labels})] if labels else []
    gaps = finder.gaps + _folder_names(site, sidebar)
    if any(LabelFinder(has_patterns=True).under(member(options, "plugins"), ("label",))):
        gaps.append(Gap("Labels in the options of plugins", "Translate them there.", (site.generator.path,)))
    return Navigation(is_wrapped or member(options, "locales", site.folder) is not None, catalogs, gaps)


def _has_translation(translations: Value, site: SiteLanguage) -> bool:
    tag = site.generator.strings_name(site.folder)
    return isinstance(translations, dict) and tag.lower() in map(str.lower, translations)


def _folder_names(site: SiteLanguage, sidebar: Value) -> list[Gap]:
    """Return the gap for the folders whose names Starlight shows as they are."""
    found = LabelFinder(has_patterns=True).under(sidebar, ("directory",))
    tops = [string(directory) for _, directory in found] if sidebar else ["."]
    folders = tuple(
        site.generator.at("src/content/docs", top, name)
        for top in tops
        for name in site.tree.listing(site.generator.at("src/content/docs", top))[0]
        if top != "." or not site.tree.is_file(site.generator.at(FOLDER, f"{name}.json"))
    )
    remedy = "Give each a group with a `label` in `sidebar`."
    return [Gap("Names of folders in the sidebar", remedy, folders)] if folders else []


def turn_on(site: SiteLanguage) -> Iterator[Change]:
    module = Scripts(site.tree).module(site.generator.path)
    has_astros = re.search(r"(?m)^\s*i18n\s*:", text_of(module.root))  # Starlight refuses both kinds
    if has_astros and WRAPPER not in text_of(module.root):
        yield Change(
            module.path, "Move Astro's `i18n` to Starlight's `locales`, and run `para-bot init` again."
        )
        return
    # The language is on from now, or its first pages would be built as the source language's.
    yield from new_file(site.tree, site.generator.at(FOLDER, f"{site.folder}.json"), "{}\n")
    yield from wrap(site, module, options_node(module), FOLDER, "the argument of `starlight`")
