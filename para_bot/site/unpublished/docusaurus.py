"""Docusaurus: `include` and `exclude` of each content plugin."""

from para_bot.site.generators import Generator
from para_bot.site.tree import SourceTree, within
from para_bot.site.unpublished.rule import Matcher, Rule, below, globs
from para_bot.site.unpublished.scripted import may_set, patterns

_DEFAULT_EXCLUDE = ["**/_*"]


def rule(tree: SourceTree, generator: Generator, folder: str) -> Rule:
    if not may_set(generator, "exclude", "include"):
        return Rule(globs(folder, _DEFAULT_EXCLUDE), covers_translations=True)
    from para_bot.site.navigation.docusaurus import content_plugins
    from para_bot.site.navigation.script import Scripts
    from para_bot.site.navigation.values import member

    hiders = {}  # by folder
    for plugin in content_plugins(Scripts(tree).export(generator.path), generator.folder):
        is_set = member(plugin.options, "exclude") is not None
        exclude = patterns(plugin.options, "exclude") if is_set else _DEFAULT_EXCLUDE
        include = patterns(plugin.options, "include") or ["**"]
        versioned = plugin.versioned("docs")
        versions = tree.listing(versioned)[0] if plugin.kind == "docs" else ()
        for top in (plugin.folder, *(f"{versioned}/{name}" for name in versions)):
            hiders[top] = _hider(top, include, exclude)

    def hides(path: str) -> bool:
        # One plugin often excludes a folder because another builds it.
        verdicts = [hider(path) for top, hider in hiders.items() if within(path, top)]
        return bool(verdicts) and all(verdicts)

    return Rule(hides, covers_translations=True)


def _hider(top: str, include: list[str], exclude: list[str]) -> Matcher:
    is_in, is_out = globs(".", include), globs(".", exclude)
    return below(top, lambda path: is_out(path) or not is_in(path))
