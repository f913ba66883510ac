"""The changes that `init` may make to a repository's files."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from para_bot.paths import FileTree


class Change(NamedTuple):
    path: str
    instruction: str = ""  # for a person who makes it by hand; empty for a file that is no config
    edit: Callable[[str], str] | None = None  # from the file's text to its new one; None if no edit is safe


def new_file(tree: FileTree, path: str, text: str, instruction: str = "") -> Iterator[Change]:
    """Yield the change that writes a file, unless it exists."""
    if not tree.exists(path):
        yield Change(path, instruction, lambda _: text)


def template(*names: str, source_language: str) -> str:
    """Return the text of some files of `generators/`, for a site in that language."""
    text = "".join(Path(__file__).parents[1].joinpath(name).read_text("utf-8") for name in names)
    for quote in "'\"":
        text = text.replace(f"LANGUAGE = {quote}en{quote}", f"LANGUAGE = {quote}{source_language}{quote}")
    return text
