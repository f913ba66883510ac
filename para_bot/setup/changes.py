"""The changes that `init` makes to a repository's files, and how it tells of them."""

from collections.abc import Callable, Iterator
from difflib import unified_diff
from importlib.resources import files
from typing import NamedTuple

from para_bot.document.encoding import MAX_PAGE_BYTES, decode
from para_bot.errors import PageError
from para_bot.setup.guard import fault_in_edit
from para_bot.site.tree import Tree


class Change(NamedTuple):
    path: str
    instruction: str = ""  # for a person who makes it by hand; empty for a file that is no config
    edit: Callable[[str], str] | None = None  # from the file's text to its new one; None if no edit is safe


def new_file(tree: Tree, path: str, text: str, instruction: str = "") -> Iterator[Change]:
    """Yield the change that writes a file, unless it exists."""
    if not tree.exists(path):
        yield Change(path, instruction, lambda _: text)


def template(*names: str, source_language: str = "en") -> str:
    """Return the text of some files of `templates/`, for a site in that language."""
    text = "".join(files("para_bot").joinpath("templates", name).read_text("utf-8") for name in names)
    for quote in "'\"":
        text = text.replace(f"LANGUAGE = {quote}en{quote}", f"LANGUAGE = {quote}{source_language}{quote}")
    return text


def apply(tree: Tree, change: Change) -> list[str]:
    """Make a change, and return the lines that tell of it. Raises `PageError` if it would break the file."""
    assert change.edit
    saved = tree.read(change.path, MAX_PAGE_BYTES + 1)
    old, encoding = decode(saved or b"", MAX_PAGE_BYTES)
    new = change.edit(old)
    if fault := fault_in_edit(change.path, old, new):
        raise PageError(f"It was not edited, since {fault}")
    tree.put(change.path, encoding.encode(new))
    if saved is None:
        return [f"Wrote {change.path}."]
    lines = list(unified_diff(old.split("\n"), new.split("\n"), n=0, lineterm=""))[2:]
    return [f"Changed {change.path}:", *(f"  {line}" for line in lines if not line.startswith("@@"))]
