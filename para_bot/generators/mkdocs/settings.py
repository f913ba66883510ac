"""An MkDocs site's settings, with those that its config inherits."""

import posixpath
from typing import Any

from para_bot.generators.common.settings import read_settings, table
from para_bot.paths import FileTree

FOLDER = "languages"  # of the hook and the translations, from the site's
HOOK = f"{FOLDER}/hook.py"
_MOST_PARENTS = 10


def mkdocs_settings(tree: FileTree, path: str) -> dict[str, Any]:
    """Return the keys of a config, with those of the files that it inherits."""
    settings = dict(read_settings(tree, path))
    for _ in range(_MOST_PARENTS):
        path = posixpath.normpath(posixpath.join(posixpath.dirname(path), str(settings.pop("INHERIT", ".."))))
        if path.startswith(("..", "/")) or not tree.is_file(path):
            break
        parent = read_settings(tree, path)
        if isinstance(theme := settings.get("theme"), dict):
            settings["theme"] = table(parent.get("theme")) | theme
        settings = parent | settings
    return settings


def i18n_plugin(settings: dict[str, Any]) -> dict[str, Any]:
    """Return the options of mkdocs-static-i18n; none if the site does not use it."""
    return plugin_options(settings, "i18n")


def plugin_options(settings: dict[str, Any], name: str) -> dict[str, Any]:
    plugins = settings.get("plugins")
    listed = plugins if isinstance(plugins, list) else [plugins]
    return next((table(plugin[name]) for plugin in map(table, listed) if name in plugin), {})
