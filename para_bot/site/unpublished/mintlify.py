"""Mintlify: `.mintignore`, and the files of a repository that it passes over by itself."""

from para_bot.site.generators import Generator
from para_bot.site.tree import SourceTree
from para_bot.site.unpublished.rule import Rule, gitignore, in_site, text_at

_ALWAYS = "/README.md\n/LICENSE.md\n/CHANGELOG.md\n/CONTRIBUTING.md\n"


def rule(tree: SourceTree, generator: Generator, _folder: str) -> Rule:
    patterns = _ALWAYS + text_at(tree, in_site(generator, ".mintignore"))
    return Rule(gitignore(in_site(generator), patterns), covers_images=True)
