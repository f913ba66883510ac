"""Adds a hook to an MkDocs config, which builds each language or else serves the site's own plugin."""

from collections.abc import Iterator
from functools import partial

from para_bot.formats.keyed.nodes import read_nodes, walk
from para_bot.formats.keyed.spelling import scalar
from para_bot.generators.answers import Change
from para_bot.generators.base import SiteLanguage
from para_bot.generators.common.changes import new_file, template
from para_bot.generators.common.settings import read_settings
from para_bot.generators.common.splice import yaml_with
from para_bot.generators.mkdocs.labels import read_navigation
from para_bot.generators.mkdocs.settings import HOOK, i18n_plugin, mkdocs_settings
from para_bot.languages import native_name


def turn_on(site: SiteLanguage) -> Iterator[Change]:
    tree, path = site.tree, site.generator.path
    settings = mkdocs_settings(tree, path)
    has_plugin = bool(i18n_plugin(settings))
    if has_plugin and not read_navigation(site).is_on:
        locale, name = f"locale: {scalar(site.folder)}", f"name: {native_name(site.code)}"
        instruction = f"Add `{{{locale}, {name}}}` to the `languages` of the `i18n` plugin."
        edit = partial(_with_entry, ("i18n", "languages"), f"{{{locale}, {name}}}", f"- {locale}\n  {name}")
        is_here = isinstance(i18n_plugin(read_settings(tree, path)).get("languages"), list)
        yield Change(path, instruction, edit if is_here else None)
    hook = template(
        "mkdocs/plugin-hook.txt" if has_plugin else "mkdocs/hook.txt", source_language=site.source_language
    )
    yield from new_file(tree, site.generator.at(HOOK), hook)
    hooks, instruction = settings.get("hooks", False), f"Add `{HOOK}` to `hooks`."
    if hooks is False:
        yield Change(path, instruction, partial(_with_entry, (), f"hooks: [{HOOK}]", f"hooks:\n  - {HOOK}"))
    elif HOOK not in (hooks or ()):
        is_here = isinstance(read_settings(tree, path).get("hooks"), list)
        yield Change(
            path, instruction, partial(_with_entry, ("hooks",), HOOK, f"- {HOOK}") if is_here else None
        )


def _with_entry(ending: tuple[str, ...], flow: str, block: str, text: str) -> str:
    """Return the config with an entry added: for `("i18n", "languages")`, to that plugin's languages."""
    root = read_nodes(text, "yaml")
    found = [(len(keys), node) for keys, node in walk(root) if ending and keys[-1][-len(ending) :] == ending]
    return yaml_with(text, min(found, key=lambda each: each[0])[1] if found else root, flow, block)
