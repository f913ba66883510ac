"""An MkDocs site's settings, with those that its config inherits."""

import math
import posixpath
from typing import Any

import yaml

from para_bot.generators.common.settings import merged, read_settings, table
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
        settings = merged(read_settings(tree, path), settings)
    return settings


def i18n_plugin(settings: dict[str, Any]) -> dict[str, Any]:
    """Return the options of mkdocs-static-i18n; none if the site does not use it."""
    return plugin_options(settings, "i18n")


def plugin_options(settings: dict[str, Any], name: str) -> dict[str, Any]:
    plugins = settings.get("plugins")
    listed = plugins if isinstance(plugins, list) else [plugins]
    return next((table(plugin[name]) for plugin in map(table, listed) if name in plugin), {})


def extensions_text(settings: dict[str, Any]) -> str:
    """Return the Markdown extensions as a list in YAML. A config that inherits mostly has them as a map."""
    extensions = settings.get("markdown_extensions")
    listed = [{name: options} for name, options in table(extensions).items()] or extensions
    return yaml.safe_dump({"markdown_extensions": listed}, width=math.inf)
