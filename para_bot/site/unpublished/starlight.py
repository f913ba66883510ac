"""Starlight: a file whose name starts with an underscore."""

import posixpath

from para_bot.site.generators import Generator
from para_bot.site.tree import SourceTree
from para_bot.site.unpublished.rule import Rule


def rule(_tree: SourceTree, _generator: Generator, _folder: str) -> Rule:
    return Rule(lambda path: posixpath.basename(path).startswith("_"))
