"""The files that a site's own settings keep out of its build. No code of the repository is run.

Each generator that has such settings has a module with a `rule`.
"""

import re
from importlib import import_module

from para_bot.errors import PageError, UsageError
from para_bot.site.generators import Generator
from para_bot.site.tree import SourceTree
from para_bot.site.unpublished.rule import Rule

_GENERATORS = (
    "docusaurus", "gitbook", "hugo", "jekyll", "mdbook", "mintlify", "mkdocs", "myst", "quarto", "starlight",
    "vitepress",
)  # fmt: skip


def rule_of(tree: SourceTree, generator: Generator, folder: str) -> Rule:
    """Return what the site that builds the pages in `folder` leaves out."""
    if generator.dialect not in _GENERATORS:
        return Rule()
    try:
        rule: Rule = import_module(f"{__name__}.{generator.dialect}").rule(tree, generator, folder)
    except (PageError, re.error) as error:
        raise UsageError(f"Mend the site's settings, which say what pages are private: {error}.") from None
    return rule
