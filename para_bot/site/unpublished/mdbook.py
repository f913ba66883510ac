"""mdBook: a page that `SUMMARY.md` does not list."""

from para_bot.site.generators import Generator
from para_bot.site.tree import SourceTree
from para_bot.site.unpublished.rule import Rule, folders_above, in_site
from para_bot.site.unpublished.summary import unlisted

_SUMMARY = "SUMMARY.md"


def rule(tree: SourceTree, generator: Generator, folder: str) -> Rule:
    folders = folders_above(f"{folder}/{_SUMMARY}", in_site(generator)) if generator.path else ()
    top = next((each for each in folders if tree.is_file(f"{each}/{_SUMMARY}")), "")
    return unlisted(tree, top, _SUMMARY, also=("404.md",)) if top else Rule()
