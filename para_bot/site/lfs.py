"""Keeps the copy of a file that is in Git LFS in LFS too.

A working tree that has not downloaded such a file holds a pointer in its place. A copy of the pointer
becomes the image again only if a `.gitattributes` file covers the copy's path.
"""

import posixpath
import re

from para_bot.site.tree import Tree

_POINTER = b"version https://git-lfs.github.com/spec/"
_ATTRIBUTES = ".gitattributes"
_FILTER = re.compile(r"[-!]?filter(=.*)?")


def is_pointer(content: bytes) -> bool:
    return content.startswith(_POINTER)


def track_if_pointer(tree: Tree, path: str, content: bytes) -> None:
    """If `content` is a pointer and no pattern puts `path` in LFS, add one in its own folder."""
    if not is_pointer(content) or _is_tracked(tree, path):
        return
    folder, name = posixpath.split(path)
    pattern = re.sub(r"\s", "[[:space:]]", re.sub(r"[\\*?\[]", r"\\\g<0>", name))
    file = posixpath.join(folder, _ATTRIBUTES)
    lines = [
        *(tree.read(file) or b"").splitlines(),
        f"/{pattern} filter=lfs diff=lfs merge=lfs -text".encode(),
    ]
    tree.write(file, b"".join(line + b"\n" for line in dict.fromkeys(lines)))


def _is_tracked(tree: Tree, path: str) -> bool:
    """Whether the last pattern that sets the path's filter, in the nearest folder, names LFS."""
    from pathspec import GitIgnoreSpec

    parts, setting = path.split("/"), ""
    for depth in range(len(parts)):
        content = tree.read("/".join([*parts[:depth], _ATTRIBUTES])) or b""
        for line in content.decode("utf-8-sig", "replace").splitlines():
            pattern, *attributes = line.split() or [""]
            filters = list(filter(_FILTER.fullmatch, attributes))
            # Unlike in `.gitignore`, a pattern that matches a folder does not cover the files in it.
            is_for_files = "*" in posixpath.basename(pattern) or posixpath.basename(pattern) == parts[-1]
            if (
                filters
                and is_for_files
                and GitIgnoreSpec.from_lines([pattern]).match_file("/".join(parts[depth:]))
            ):
                setting = filters[-1]
    return setting == "filter=lfs"
