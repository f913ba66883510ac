"""A site's own interface strings, in a folder with a file for each language."""

import posixpath

from para_bot.config import Files
from para_bot.formats import is_strings
from para_bot.languages import closest_code
from para_bot.paths import FileTree


def strings_by_code(tree: FileTree, folder: str) -> dict[str, str]:
    """Return each such file by the code in its name."""
    return {
        posixpath.splitext(name)[0]: f"{folder}/{name}"
        for name in tree.listing(folder)[1]
        if is_strings(name)
    }


def own_strings(tree: FileTree, folder: str, source_language: str) -> list[Files]:
    """Return the entry of `files` for them, if the source language has any: for en-us, maybe `en-US.yaml`."""
    files = strings_by_code(tree, folder)
    source = files.get(closest_code(source_language, files))
    return [Files(source, f"{folder}/{{lang}}{posixpath.splitext(source)[1]}")] if source else []
