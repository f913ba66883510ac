"""Which generator builds a folder of pages, told by the site's own config file."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from para_bot.formats import is_page
from para_bot.formats.markdown.dialects import DIALECTS
from para_bot.formats.markdown.dialects.base import Dialect
from para_bot.site.tree import SourceTree, within

_MAX_CONFIG = 500_000
_MAX_DEPTH = 4  # of a site's folder in a repository
_MAX_FOLDERS = 2000  # at each depth
_NO_SITE = re.compile(r"\.|(?:node_modules|site-packages|vendor|_*(?:example|fixture|template|test)s?_*)$")
_UPWARDS = re.compile(r"""(?<![\w./])(?:\./)?((?:\.\./)+[\w./-]*)""")


class Generator(NamedTuple):
    dialect: str
    folder: str = "."  # where its config file is
    config: str = ""
    path: str = ""  # of that file


def generator_in(tree: SourceTree, folder: str, dialects: list[Dialect]) -> Generator | None:
    """Return the first of `dialects` that has its config file in `folder`."""
    for dialect in dialects:
        for name in dialect.configs:
            path = posixpath.normpath(f"{folder}/{name}")
            if name.endswith("/") and tree.is_dir(path):
                return Generator(dialect.name, folder)
            if tree.is_file(path):
                config = (tree.read(path, _MAX_CONFIG) or b"").decode(errors="replace")
                if dialect.name in name or re.search(dialect.config_holds, config):
                    return Generator(dialect.name, folder, config, path)
    return None


def manifest_of(tree: SourceTree, generator: Generator) -> str:
    """Return the text of the file that gives the generator's version, if its dialect depends on that."""
    path = f"{generator.folder}/{DIALECTS[generator.dialect].manifest}"
    has_one = generator.path and tree.is_file(path)
    return (tree.read(path, _MAX_CONFIG) or b"").decode(errors="replace") if has_one else ""


def config_paths(source: str) -> Iterator[str]:
    """Yield the paths at and above `source` where a site's config may be."""
    names = {name for dialect in DIALECTS.values() for name in (*dialect.configs, dialect.manifest) if name}
    parts = source.split("/")
    for depth in range(len(parts) + 1):
        yield from (posixpath.normpath("/".join((*parts[:depth], name))) for name in names)


def generator_of(tree: SourceTree, source: str, dialect: str | None) -> Generator:
    """Return the site that builds `source`: the nearest at or above it, or else one elsewhere that claims it.

    A given dialect is taken on trust.
    """
    dialects = [DIALECTS[dialect]] if dialect else list(DIALECTS.values())
    if not dialect and posixpath.basename(source).lower() == "readme.md":
        return Generator("github", "")
    folder = source
    while True:
        for candidate in dialects:
            found = generator_in(tree, folder, [candidate])
            if found and (dialect or _builds(found, source)):
                return found
        if folder == ".":
            break
        folder = posixpath.dirname(folder) or "."
    others = list(generators_in(tree, dialects)) if dialect != "github" else []
    for found in others:
        if any(within(source, folder) for folder in folders_outside(found)):
            return found
    # Docusaurus often has its pages in the top folder's `docs`, by a path that its config computes.
    for found in others if within(source, "docs") else ():
        has_docs = found.dialect == "docusaurus" and not re.search(r"\bdocs:\s*false", found.config)
        if has_docs and not tree.is_dir(f"{found.folder}/docs"):
            return found
    return Generator(dialect or "github", "")


def generators_in(tree: SourceTree, dialects: list[Dialect]) -> Iterator[Generator]:
    """Yield the sites of a repository, the topmost first. Samples and test data do not count."""
    hints = {name.partition("/")[0] for dialect in dialects for name in dialect.configs}
    folders = ["."]
    for _ in range(_MAX_DEPTH + 1):
        below = []
        for folder in folders[:_MAX_FOLDERS]:
            subfolders, files = tree.listing(folder)
            if hints.intersection(subfolders + files) and (found := generator_in(tree, folder, dialects)):
                yield found
            below += [
                posixpath.normpath(f"{folder}/{name}") for name in subfolders if not _NO_SITE.match(name)
            ]
        folders = below


def folders_outside(generator: Generator) -> list[str]:
    """Return the paths beside the site's own folder that its config names, as in `path: '../../docs'`."""
    paths = (posixpath.normpath(f"{generator.folder}/{path}") for path in _UPWARDS.findall(generator.config))
    return [path for path in paths if not (path.startswith("..") or within(generator.folder, path))]


def _builds(generator: Generator, source: str) -> bool:
    """Return whether `source` is part of the site. Others are read on GitHub, which shows ids as text."""
    dialect = DIALECTS[generator.dialect]
    if not dialect.pages:
        beside_config = is_page(source) and (posixpath.dirname(source) or ".") == generator.folder
        return not (dialect.jsx and beside_config)
    names = (dialect.pages, *re.findall(dialect.pages_setting, generator.config))
    folders = (posixpath.normpath(f"{generator.folder}/{name}") for name in names)
    return any(within(source, folder) or within(folder, source) for folder in folders)
