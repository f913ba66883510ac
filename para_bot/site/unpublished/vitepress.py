"""VitePress: `srcExclude`."""

from para_bot.site.generators import Generator
from para_bot.site.tree import SourceTree
from para_bot.site.unpublished.rule import Rule, globs, in_site
from para_bot.site.unpublished.scripted import may_set, patterns


def rule(tree: SourceTree, generator: Generator, _folder: str) -> Rule:
    if not may_set(generator, "srcExclude"):
        return Rule()
    from para_bot.site.navigation.script import Scripts
    from para_bot.site.navigation.values import member, string

    config = Scripts(tree).export(generator.path)
    pages = in_site(generator, string(member(config, "srcDir"), "."))
    return Rule(globs(pages, patterns(config, "srcExclude")))
