"""What a key of front matter does to its page, which decides whether a translation may go without it."""

import re
from datetime import date

from para_bot.document.page import Effect
from para_bot.formats.keyed.nodes import Node, dotted, walk

_NO = ("false", "no", "off")
_EMPTY = ("null", "~", "", '""', "''", "[]", "{}")
# These match the end of a dotted key, in lower case and without `_` or `-`.
_HIDES_UNLESS_NO = re.compile(
    r"(?:^|\.)(?:(?:is)?(?:draft|unlisted|hidden|private|secret|internal|protected)|noindex|nosearch|orphan"
    r"|headless|password|expirydate|unpublishdate|(?:nav|search|sitemap)\.?(?:exclude|disable)|tochide)$"
)
_HIDES_IF_NO = re.compile(
    r"(?:^|\.)(?:(?:is)?(?:published|public|visible|listed)|publish|sitemap|search|pagefind|render)$"
)
_HIDES_BY_WORD = re.compile(r"(?:^|\.)(?:visibility|access|robots|head\..*content|build\.(?:render|list))$")
_HIDING_WORD = re.compile(r"\b(?:draft|unlisted|hidden|private|internal|unpublished|noindex|never)\b")
_PUBLISHED_ON = ("date", "publishdate", "pubdate", "published")
_ONLY_DESCRIBE = frozenset(
    """author authors approvers reviewers contributors editors maintainers owners tags categories keywords
    aliases redirectfrom cspell:ignore""".split()
)


def effect_of(text: str, key: Node, *, has_prose: bool) -> Effect:
    """Return the effect of a top-level key of the front matter `text`."""
    values = (
        (_normal(dotted(keys[-1])), (node.string or text[node.start : node.end]).lower())
        for keys, node in walk(Node(0, 0, children=[key]))
        if not node.children
    )
    if any(_hides(name, value) for name, value in values):
        return "hides"
    is_all_prose = has_prose and not key.children
    return "describes" if is_all_prose or _normal(dotted(key.steps)) in _ONLY_DESCRIBE else "unknown"


def _hides(key: str, value: str) -> bool:
    """Return whether a setting keeps readers away, as `draft: true` or a `date` of next year does."""
    if key in _PUBLISHED_ON and re.match(r"\d{4}-\d\d-\d\d", value):
        return value[:10] >= date.today().isoformat()
    if value in _NO + _EMPTY:
        return value in _NO and bool(_HIDES_IF_NO.search(key))
    return bool(_HIDES_UNLESS_NO.search(key) or (_HIDES_BY_WORD.search(key) and _HIDING_WORD.search(value)))


def _normal(key: str) -> str:
    return re.sub("[_-]", "", key.lower())
