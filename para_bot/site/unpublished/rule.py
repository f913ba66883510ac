"""What the generators' rules share: their type, and ways to read and match patterns."""

import logging
import posixpath
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from para_bot.document.encoding import MAX_PAGE_BYTES
from para_bot.site.generators import Generator
from para_bot.site.tree import SourceTree

Matcher = Callable[[str], bool]  # takes a path from the top of the repository
_GLOB_PART = re.compile(r"\*\*/|\*\*|\[[^\]]+\]|\{[^{}]*,[^{}]*\}|@?\([^()]*\|[^()]*\)|.", re.S)
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


class Rule(NamedTuple):
    hides: Matcher = lambda _: False
    covers_images: bool = False  # else the site publishes every image that a page shows
    covers_translations: bool = False  # a translation is built only if its source is


def in_site(generator: Generator, *parts: object) -> str:
    """Return a path from the top of the repository, given one from the site's folder."""
    return posixpath.normpath("/".join((generator.folder or ".", *map(str, parts))))


def text_at(tree: SourceTree, path: str) -> str:
    """Return a file's text; empty if there is no such file."""
    content = tree.read(path, MAX_PAGE_BYTES) if tree.is_file(path) else None
    return (content or b"").decode("utf-8-sig", "replace")


def strings(value: object) -> list[str]:
    """Return the strings of a setting that holds one, or a list."""
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]


def below(folder: str, matches: Callable[[str], object]) -> Matcher:
    """Return a matcher of the files in `folder`, given one that takes their paths from there."""
    prefix = "" if folder == "." else f"{folder}/"
    return lambda path: path.startswith(prefix) and bool(matches(path.removeprefix(prefix)))


def any_of(*matchers: Matcher) -> Matcher:
    return lambda path: any(matches(path) for matches in matchers)


def gitignore(folder: str, text: str) -> Matcher:
    """Return a matcher for the lines of a file like `.gitignore` in `folder`."""
    if not text:
        return any_of()
    from pathspec import GitIgnoreSpec

    return below(folder, GitIgnoreSpec.from_lines(text.splitlines()).match_file)


def globs(folder: str, patterns: Iterable[str]) -> Matcher:
    """Return a matcher for patterns such as `**/{a,b}*.md`, from `folder`. A folder stands for its files."""
    cleaned = (posixpath.normpath(pattern).lstrip("/") for pattern in patterns)
    either = "|".join(map(glob_regex, cleaned)) or "(?!)"
    return below(folder, re.compile(f"(?:{either})(?:/|$)").match)


def glob_regex(pattern: str) -> str:
    def regex(part: str) -> str:
        if part in _WILDCARDS or len(part) == 1:
            return _WILDCARDS.get(part, re.escape(part))
        if part[0] == "[":
            inside = re.sub(r"[\\\[]", r"\\\g<0>", re.sub(r"^!(?=.)", "^", part[1:-1]))
            return f"[{inside}]"
        return f"(?:{'|'.join(map(glob_regex, re.split('[,|]', part.removeprefix('@')[1:-1])))})"

    return "".join(map(regex, _GLOB_PART.findall(pattern)))


def folders_above(path: str, top: str) -> list[str]:
    """Return the folders from a file's own up to `top`, the nearest first."""
    folders = [posixpath.dirname(path) or "."]
    while folders[-1] not in (top, "."):
        folders.append(posixpath.dirname(folders[-1]) or ".")
    return folders


def warn_computed(place: object, setting: str) -> None:
    logging.getLogger(__name__).warning(
        "%s: `%s` is computed during the build, so the pages that it hides may be translated and published."
        " Write its patterns out, or repeat them in `exclude` of .para.yml.",
        place,
        setting,
    )
