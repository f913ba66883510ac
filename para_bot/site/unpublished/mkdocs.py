"""MkDocs: `exclude_docs`, `draft_docs`, and the plugin `exclude`."""

import re
from fnmatch import fnmatchcase

from para_bot.site.generators import Generator
from para_bot.site.navigation.mkdocs import mkdocs_settings, plugin_options
from para_bot.site.tree import SourceTree
from para_bot.site.unpublished.rule import Rule, any_of, below, gitignore, in_site, strings

_ALWAYS = ".*\n/templates/\n"  # `exclude_docs` can take these back


def rule(tree: SourceTree, generator: Generator, _folder: str) -> Rule:
    if not re.search("exclude|draft_docs|INHERIT", generator.config):
        return Rule()
    settings = mkdocs_settings(tree, generator.path)
    docs, plugin = in_site(generator, settings.get("docs_dir") or "docs"), plugin_options(settings, "exclude")
    hides = any_of(
        gitignore(docs, _ALWAYS + "\n".join(strings(settings.get("exclude_docs")))),
        gitignore(docs, "\n".join(strings(settings.get("draft_docs")))),
        below(docs, lambda path: any(fnmatchcase(path, each) for each in strings(plugin.get("glob")))),
        *(below(docs, re.compile(each).match) for each in strings(plugin.get("regex"))),
    )
    return Rule(hides, covers_images=True)
