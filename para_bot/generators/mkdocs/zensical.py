"""Where Zensical differs from MkDocs, whose config it reads too."""

import posixpath
import re
from typing import Any

from para_bot.generators.base import Generator
from para_bot.generators.common.settings import table, text_at

_BUILD_FILES = ".readthedocs.yaml .readthedocs.yml .gitlab-ci.yml Makefile justfile netlify.toml".split()
_PACKAGE_FILES = ("pyproject.toml", "requirements.txt", "requirements-docs.txt", "docs/requirements.txt")


def is_zensical(generator: Generator) -> bool:
    """Return whether Zensical builds the site: by its config, the build's command, or else its package."""

    def mentions(pattern: str, *names: str) -> bool:
        paths = {posixpath.normpath(f"{top}/{name}") for top in (".", generator.at()) for name in names}
        return any(re.search(rf"(?m)^[^#\n]*\b{pattern}\b", text_at(generator.tree, path)) for path in paths)

    if generator.path.endswith(".toml"):
        return True
    builds = *_BUILD_FILES, *generator.tree.walk(".github/workflows")
    if mentions("(?:mkdocs|properdocs) (?:build|gh-deploy)", *builds):
        return False
    return mentions("zensical build", *builds) or mentions("zensical", *_PACKAGE_FILES)


def toml_extensions(settings: dict[str, Any]) -> dict[str, Any]:
    """Return the Markdown extensions of `zensical.toml`; of its defaults, those that shape the dialect."""
    listed = settings.get("markdown_extensions", ["attr_list", "pymdownx.emoji"])
    extensions = dict.fromkeys(map(str, listed)) if isinstance(listed, list) else table(listed)
    nested = table(extensions.get("pymdownx"))  # as TOML reads `pymdownx.emoji`
    return extensions | {f"pymdownx.{name}": options for name, options in nested.items()}
