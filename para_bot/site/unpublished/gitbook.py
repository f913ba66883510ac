"""GitBook: a page that its table of contents does not list."""

from para_bot.site.generators import Generator
from para_bot.site.navigation.settings import read_settings, table
from para_bot.site.tree import SourceTree
from para_bot.site.unpublished.rule import Rule, in_site
from para_bot.site.unpublished.summary import unlisted


def rule(tree: SourceTree, generator: Generator, _folder: str) -> Rule:
    settings = read_settings(tree, generator.path) if generator.path else {}
    structure, top = table(settings.get("structure")), in_site(generator, settings.get("root") or ".")
    summary, readme = structure.get("summary") or "SUMMARY.md", structure.get("readme") or "README.md"
    return unlisted(tree, top, str(summary), also=(str(readme),))
