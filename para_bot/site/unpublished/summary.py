"""A book whose pages are those that its table of contents links to."""

import posixpath
import re
from urllib.parse import unquote

from para_bot.site.tree import SourceTree
from para_bot.site.unpublished.rule import Rule, below, text_at

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_DESTINATION = re.compile(r"\](?:\(|:)[ \t]*<?([^\n#]*?\.(?:md|markdown)\b|[^\s#)>]+)", re.I)


def unlisted(tree: SourceTree, top: str, summary: str, also: tuple[str, ...]) -> Rule:
    """Return the rule that hides each page in `top` but `also`, the `summary` and those that it lists."""
    if not (text := text_at(tree, posixpath.normpath(f"{top}/{summary}"))):
        return Rule()
    written = (re.sub(r"\\(?=\W|_)", "", unquote(x)) for x in _DESTINATION.findall(_COMMENT.sub("", text)))
    paths = (posixpath.join(posixpath.dirname(summary), path) for path in written)
    shown = {posixpath.normpath(path).lstrip("/").lower() for path in (*paths, summary, *also)}
    shown |= {f"{path}/readme.md" for path in shown}
    return Rule(below(top, lambda path: path.lower() not in shown), covers_translations=True)
