"""Which generator builds a folder of pages, told by the site's own config file."""

import posixpath
import re
from typing import NamedTuple

from para_bot.dialects import DIALECTS
from para_bot.dialects.base import Dialect
from para_bot.workspace.tree import Tree

_MAX_CONFIG = 500_000


class Generator(NamedTuple):
    dialect: str
    folder: str = "."  # where its config file is
    config: str = ""


def generator_in(tree: Tree, folder: str, dialects: list[Dialect]) -> Generator | None:
    for dialect in dialects:
        for name in dialect.configs:
            path = posixpath.normpath(f"{folder}/{name}")
            if tree.is_file(path):
                config = (tree.read(path, _MAX_CONFIG) or b"").decode(errors="replace")
                if re.search(dialect.config_holds, config):
                    return Generator(dialect.name, folder, config)
    return None


def generator_of(tree: Tree, source: str, dialect: str | None) -> Generator:
    """The nearest site at or above `source`. A lone README beside a site's config is not a page of it."""
    dialects = [DIALECTS[dialect]] if dialect else list(DIALECTS.values())
    lone = not dialect and posixpath.basename(source).lower() == "readme.md"
    folder = source
    while not lone:
        if found := generator_in(tree, folder, dialects):
            return found
        if folder == ".":
            # Docusaurus is often in `website/`, beside the pages.
            beside = generator_in(tree, "website", [d for d in dialects if d.jsx])
            return beside or Generator(dialect or "github", "")
        folder = posixpath.dirname(folder) or "."
    return Generator("github", "")
