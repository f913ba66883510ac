"""New files that `init` writes for a site."""

from collections.abc import Iterator
from pathlib import Path

from para_bot.generators.answers import Change
from para_bot.languages import native_name
from para_bot.paths import FileTree


def new_file(tree: FileTree, path: str, text: str, instruction: str = "") -> Iterator[Change]:
    """Yield the change that writes a file, unless it exists."""
    if not tree.exists(path):
        yield Change(path, instruction, lambda _: text)


def template(*names: str, source_language: str) -> str:
    """Return the text of some files of `generators/`, for a site in that language."""
    text = "".join(Path(__file__).parents[1].joinpath(name).read_text("utf-8") for name in names)
    for quote in "'\"":
        text = text.replace(f"LANGUAGE = {quote}en{quote}", f"LANGUAGE = {quote}{source_language}{quote}")
    return text.replace('NAME = "English"', f'NAME = "{native_name(source_language)}"')
