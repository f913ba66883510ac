"""Adds a locale and the switcher to a Docusaurus config."""

from collections.abc import Iterator
from functools import partial

from para_bot.generators.answers import Change
from para_bot.generators.base import SiteLanguage
from para_bot.generators.common.script import Scripts
from para_bot.generators.common.splice import script_with
from para_bot.generators.common.values import (
    Array,
    Computed,
    LabelFinder,
    Object,
    Value,
    member,
    objects,
    string,
)
from para_bot.generators.docusaurus.labels import read_navigation
from para_bot.generators.docusaurus.locales import Locales
from para_bot.languages import standard_code
from para_bot.report.gaps import gap_line


def turn_on(site: SiteLanguage) -> Iterator[Change]:
    path, navigation = site.generator.path, read_navigation(site)
    locale = Locales(site.generator).locale(site.folder)
    config, add_locale = Scripts(site.tree).export(path), f"Add '{locale}' to `i18n.locales`."
    if navigation.obstacles:
        yield from (Change(path, gap_line(gap)) for gap in navigation.obstacles)
        if not navigation.is_on:
            yield Change(path, "Then run `para-bot init` again.")
        return
    locales = member(config, "i18n", "locales")
    if isinstance(locales, Computed):
        yield Change(path, add_locale)
    elif not navigation.is_on:
        source = string(member(config, "i18n", "defaultLocale"), standard_code(site.source_language))
        if member(config, "i18n"):
            yield _addition(path, locales, f"'{locale}'", add_locale)
        else:
            entry = f"i18n: {{defaultLocale: '{source}', locales: ['{source}', '{locale}']}}"
            yield _addition(path, _only(config), entry, f"Add `{entry}` to the config.")
    yield from _switcher(site, Scripts(site.tree).export(path))


def _switcher(site: SiteLanguage, config: Value) -> Iterator[Change]:
    navbar = member(config, "themeConfig", "navbar")
    items, entry = member(navbar, "items"), "{type: 'localeDropdown', position: 'right'}"
    if all(member(item, "type") != "localeDropdown" for item in LabelFinder(False).items(items)):
        instruction = f"Add `{entry}` to `themeConfig.navbar.items`."
        parent, text = (_only(navbar), f"items: [{entry}]") if items is None else (items, entry)
        yield _addition(site.generator.path, parent, text, instruction)


def _only(value: Value) -> Value:
    """Return the object of `{a: 1}` or `define({a: 1})`; None for `{...unknown}`, whose keys may clash."""
    found = list(objects(value))
    return found[0] if len(found) == 1 and isinstance(found[0], Object) and found[0].is_whole else None


def _addition(path: str, parent: Value, entry: str, instruction: str) -> Change:
    is_pair = not entry.startswith(("{", "'"))
    if not isinstance(parent, Array | Object) or isinstance(parent, Object) != is_pair:
        return Change(path, instruction)
    if any(node.has_error for node in (parent.place.node, parent.place.node.parent) if node):
        return Change(parent.place.path, instruction)
    return Change(parent.place.path, instruction, partial(script_with, parent=parent.place.node, entry=entry))
