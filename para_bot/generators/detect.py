"""Which generator builds a folder of pages, told by the site's own config file."""

import posixpath
import re
from collections.abc import Collection, Iterator

from para_bot.generators.base import Generator
from para_bot.generators.table import GENERATORS
from para_bot.paths import FileTree, within

_Kinds = Collection[type[Generator]]
_MAX_CONFIG = 500_000
_MAX_DEPTH = 4  # of a site's folder in a repository
_MAX_FOLDERS = 2000  # at each depth
_NO_SITE = re.compile(r"\.|(?:node_modules|site-packages|vendor|_*(?:example|fixture|template|test)s?_*)$")
_UPWARDS = re.compile(r"""(?<![\w./])(?:\./)?((?:\.\./)+[\w./-]*)""")


def generator_in(tree: FileTree, folder: str, kinds: _Kinds) -> Generator | None:
    """Return the first of `kinds` that has its config file in `folder`."""
    for kind in kinds:
        for name in kind.configs:
            path = posixpath.normpath(f"{folder}/{name}")
            if name.endswith("/") and tree.is_dir(path):
                return kind(tree, folder)
            if tree.is_file(path):
                config = (tree.read(path, _MAX_CONFIG) or b"").decode(errors="replace")
                if kind.dialect.name in name or re.search(kind.config_holds, config):
                    return kind(tree, folder, config, path)
    return None


def config_paths(source: str) -> Iterator[str]:
    """Yield the paths at and above `source` where a site's config may be."""
    names = {name for kind in GENERATORS.values() for name in (*kind.configs, kind.manifest) if name}
    parts = source.split("/")
    for depth in range(len(parts) + 1):
        yield from (posixpath.normpath("/".join((*parts[:depth], name))) for name in names)


def generator_of(tree: FileTree, source: str, dialect: str | None) -> Generator:
    """Return the site that builds `source`: the nearest at or above it, or else one elsewhere that claims it.

    A given dialect is taken on trust.
    """
    kinds = [GENERATORS[dialect]] if dialect else list(GENERATORS.values())
    if not dialect and posixpath.basename(source).lower() == "readme.md":
        return GENERATORS["github"](tree, "")
    folder = source
    while True:
        for candidate in kinds:
            found = generator_in(tree, folder, [candidate])
            if found and (dialect or found.builds(source)):
                return found
        if folder == ".":
            break
        folder = posixpath.dirname(folder) or "."
    others = list(generators_in(tree, kinds)) if dialect != "github" else []
    for found in others:
        if any(within(source, folder) for folder in folders_outside(found)):
            return found
    claiming = (found for found in others if found.claims(source))
    return next(claiming, None) or GENERATORS[dialect or "github"](tree, "")


def generators_in(tree: FileTree, kinds: _Kinds) -> Iterator[Generator]:
    """Yield the sites of a repository, the topmost first. Examples and test data do not count."""
    hints = {name.partition("/")[0] for kind in kinds for name in kind.configs}
    folders = ["."]
    for _ in range(_MAX_DEPTH + 1):
        below = []
        for folder in folders[:_MAX_FOLDERS]:
            subfolders, files = tree.listing(folder)
            if hints.intersection(subfolders + files) and (found := generator_in(tree, folder, kinds)):
                yield found
            below += [
                posixpath.normpath(f"{folder}/{name}") for name in subfolders if not _NO_SITE.match(name)
            ]
        folders = below


def folders_outside(generator: Generator) -> list[str]:
    """Return the paths beside the site's own folder that its config names, as in `path: '../../docs'`."""
    paths = (posixpath.normpath(f"{generator.folder}/{path}") for path in _UPWARDS.findall(generator.config))
    return [path for path in paths if not (path.startswith("..") or within(generator.folder, path))]
