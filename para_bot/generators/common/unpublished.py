"""Ways to match the patterns by which a site's settings keep files out of its build."""

import logging
import posixpath
import re
from collections.abc import Callable, Iterable
from urllib.parse import unquote

from para_bot.generators.answers import Matcher, Rule
from para_bot.generators.common.settings import text_at
from para_bot.paths import FileTree

_GLOB_PART = re.compile(r"\*\*/|\*\*|\[[^\]]+\]|\{[^{}]*,[^{}]*\}|@?\([^()]*\|[^()]*\)|.", re.S)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_DESTINATION = re.compile(r"\](?:\(|:)[ \t]*<?([^\n#]*?\.(?:md|markdown)\b|[^\s#)>]+)", re.I)
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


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


def summarised(tree: FileTree, top: str, summary: str) -> list[str]:
    """Return a book's `summary` and what that links to, in order and from `top`; nothing if there is none."""
    text = text_at(tree, posixpath.normpath(f"{top}/{summary}"))
    written = (re.sub(r"\\(?=\W|_)", "", unquote(x)) for x in _DESTINATION.findall(_COMMENT.sub("", text)))
    paths = (posixpath.join(posixpath.dirname(summary), path) for path in written)
    return [summary, *paths] if text else []


def unlisted(tree: FileTree, top: str, summary: str, also: tuple[str, ...]) -> Rule:
    """Return the rule of a book, which shows in `top` only its `summary`, what that links to, and `also`."""
    if not (paths := summarised(tree, top, summary)):
        return Rule()
    shown = {posixpath.normpath(path).lstrip("/").lower() for path in (*paths, *also)}
    shown |= {f"{path}/readme.md" for path in shown}
    return Rule(below(top, lambda path: path.lower() not in shown), covers_translations=True)
