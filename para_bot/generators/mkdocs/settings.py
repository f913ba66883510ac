"""An MkDocs site's settings, with those that its config inherits."""

import math
import posixpath
from typing import Any

import yaml

from para_bot.generators.common.settings import code_in, merged, read_settings, strings, table
from para_bot.paths import FileTree, within

FOLDER = "languages"  # of the hook and the translations, from the site's
HOOK = f"{FOLDER}/hook.py"
BUILD_SCRIPT = f"{FOLDER}/build.py"  # in place of the hook, which Zensical would not run
THEME_LANGUAGE = "theme.language"  # the key of a catalog that tells them the theme's code for the language
MATERIAL_CODES = """
    af ar az be bg bn ca cs cy da de el en eo es et eu fa fi fr gl he hi hr hu hy id is it ja ka kn ko ku-IQ
    lb lt lv mk mn ms my nb nl nn pl pt pt-BR ro ru sa sh si sk sl sq sr sv ta te th tl tr uk ur uz vi zh
    zh-Hant zh-TW
""".split()
_MOST_PARENTS = 10


def mkdocs_settings(tree: FileTree, path: str) -> dict[str, Any]:
    """Return the keys of a config, with those of the files that it inherits."""
    settings = read_settings(tree, path)
    settings = dict(table(settings.get("project", settings)))  # the top table of zensical.toml
    for _ in range(_MOST_PARENTS):
        path = posixpath.normpath(posixpath.join(posixpath.dirname(path), str(settings.pop("INHERIT", ".."))))
        if path.startswith(("..", "/")) or not tree.is_file(path):
            break
        settings = merged(read_settings(tree, path), settings)
    return settings


def has_material(settings: dict[str, Any]) -> bool:
    """Return whether the theme is Material, or a fork that took its settings and its languages over."""
    return table(settings.get("theme")).get("name", settings.get("theme")) in ("material", "materialx")


def plugin_languages(settings: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Return the options of each language of mkdocs-static-i18n, by its locale."""
    return {
        code_in(each.get("locale")): each for each in map(table, i18n_plugin(settings).get("languages") or ())
    }


def i18n_plugin(settings: dict[str, Any]) -> dict[str, Any]:
    """Return the options of mkdocs-static-i18n; none if the site does not use it."""
    return plugin_options(settings, "i18n")


def plugin_options(settings: dict[str, Any], name: str) -> dict[str, Any]:
    plugins = settings.get("plugins")
    listed = plugins if isinstance(plugins, list) else [plugins]
    return next((table(plugin[name]) for plugin in map(table, listed) if name in plugin), {})


def is_blog_post(settings: dict[str, Any], name: str) -> bool:
    """Return whether the `blog` plugin takes a page for a post, given its path from `docs_dir`."""
    blog = plugin_options(settings, "blog")
    posts = str(blog.get("post_dir") or "{blog}/posts").replace("{blog}", str(blog.get("blog_dir", "blog")))
    plugins = [*strings(settings.get("plugins")), *table(settings.get("plugins"))]
    return bool(blog or "blog" in plugins) and within(name, posixpath.normpath(posts))


def extensions_text(settings: dict[str, Any]) -> str:
    """Return the Markdown extensions as a list in YAML. A config that inherits mostly has them as a map."""
    extensions = settings.get("markdown_extensions")
    listed = [{name: options} for name, options in table(extensions).items()] or extensions
    return yaml.safe_dump({"markdown_extensions": listed}, width=math.inf)
