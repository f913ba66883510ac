"""Adds a hook that builds each language or else serves the site's own plugin; for Zensical, a script."""

from collections.abc import Iterator
from functools import partial

from para_bot.config import CONFIG_NAME
from para_bot.formats.keyed.nodes import read_nodes, walk
from para_bot.formats.keyed.spelling import scalar
from para_bot.generators.answers import Change
from para_bot.generators.base import SiteLanguage
from para_bot.generators.common.changes import new_file, template
from para_bot.generators.common.settings import read_settings, text_at
from para_bot.generators.common.splice import yaml_with
from para_bot.generators.mkdocs.labels import read_navigation
from para_bot.generators.mkdocs.settings import (
    BUILD_SCRIPT,
    HOOK,
    THEME_LANGUAGE,
    i18n_plugin,
    mkdocs_settings,
)
from para_bot.generators.mkdocs.zensical import is_zensical
from para_bot.languages import native_name


def turn_on(site: SiteLanguage) -> Iterator[Change]:
    tree, path = site.tree, site.generator.path
    settings = mkdocs_settings(tree, path)
    has_plugin = bool(i18n_plugin(settings))
    if has_plugin and is_zensical(site.generator):
        yield Change(
            path, "Zensical ignores the `i18n` plugin. Remove it, or build with MkDocs or ProperDocs."
        )
        return
    if is_zensical(site.generator):
        script = site.generator.at(BUILD_SCRIPT)
        if not tree.exists(script):
            yield from new_file(
                tree, script, template("mkdocs/build.txt", source_language=site.source_language)
            )
            yield Change(
                script, "Run this with Python in place of `zensical build`, which builds one language."
            )
        return
    if has_plugin and not read_navigation(site).is_on:
        if obstacle := _obstacle(site):
            yield obstacle
            return
        locale, name = f"locale: {scalar(site.folder)}", f"name: {scalar(native_name(site.code))}"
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


def _obstacle(site: SiteLanguage) -> Change | None:
    """Return why the build would fail if the plugin had this locale."""
    generator, hook = site.generator, site.generator.at(HOOK)
    if not generator.takes_code(site.folder):
        remedy = f"Give {site.code} a `folder` such as `fr` or `fr-CA` in {CONFIG_NAME}"
        return Change(
            generator.path,
            f"The `i18n` plugin refuses the locale `{site.folder}`. {remedy}, and run `para-bot init` again.",
        )
    known = list(generator.known_codes())
    if (
        known
        and site.folder not in known
        and site.tree.exists(hook)
        and THEME_LANGUAGE not in text_at(site.tree, hook)
    ):
        return Change(hook, "Move this file away, and run `para-bot init` again.")
    return None


def _with_entry(ending: tuple[str, ...], flow: str, block: str, text: str) -> str:
    """Return the config with an entry added: for `("i18n", "languages")`, to that plugin's languages."""
    root = read_nodes(text, "yaml")
    found = [(len(keys), node) for keys, node in walk(root) if ending and keys[-1][-len(ending) :] == ending]
    return yaml_with(text, min(found, key=lambda each: each[0])[1] if found else root, flow, block)
