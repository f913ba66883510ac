"""Quarto: `render`, the chapters of a book, drafts, and names that start with an underscore."""

from collections.abc import Iterator
from functools import cache

from para_bot.site.generators import Generator
from para_bot.site.navigation.settings import read_settings, table
from para_bot.site.tree import SourceTree
from para_bot.site.unpublished.rule import Rule, below, folders_above, globs, in_site, strings


def rule(tree: SourceTree, generator: Generator, _folder: str) -> Rule:
    if not generator.path:
        return Rule()
    top, settings = in_site(generator), read_settings(tree, generator.path)
    extras = (in_site(generator, name) for name in strings(settings.get("metadata-files")))
    configs = [settings, *(read_settings(tree, path) for path in extras if tree.is_file(path))]

    def listed(group: str, key: str) -> list[str]:
        return [text for config in configs for text in _strings_in(table(config.get(group)).get(key))]

    render = listed("project", "render")
    wanted = listed("book", "chapters") + listed("book", "appendices") + listed("book", "references")
    wanted += [each for each in render if not each.startswith("!")]
    unwanted = [each[1:] for each in render if each.startswith("!")] + listed("website", "drafts")
    is_in, is_out = globs(".", map(_anywhere, wanted or ["**"])), globs(".", map(_anywhere, unwanted))

    @cache
    def holds_drafts(folder: str) -> bool:
        path = in_site(generator, folder, "_metadata.yml")
        return tree.is_file(path) and read_settings(tree, path).get("draft") is True

    def hides(path: str) -> bool:
        is_draft = any(map(holds_drafts, folders_above(path, ".")))
        return "/_" in f"/{path}" or is_draft or is_out(path) or not is_in(path)

    return Rule(below(top, hides))


def _anywhere(pattern: str) -> str:
    """Return a pattern as Quarto reads it: `*.qmd` counts in every folder, and `/*.qmd` only at the top."""
    return f"**/{pattern}" if "*" in pattern and not pattern.startswith(("/", "./")) else pattern


def _strings_in(value: object) -> Iterator[str]:
    """Yield the strings of a list, also those of a book's parts."""
    yield from strings(value) if isinstance(value, str) else ()
    for inner in value if isinstance(value, list) else table(value).values():
        yield from _strings_in(inner)
