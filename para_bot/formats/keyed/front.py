"""Finds the front matter at the top of a page."""

import re
from typing import NamedTuple

from para_bot.formats.keyed.nodes import Notation

_PATTERNS: dict[Notation, re.Pattern[str]] = {
    "toml": re.compile(r"\+\+\+[ \t]*\n((?:.*\n)*?)\+\+\+[ \t]*\n"),
    "yaml": re.compile(r"---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*\n"),
    "json": re.compile(r'(\{\s*+"[^"\n]*+" *:(?:.*\}(?=[ \t]*\n\n)|(?:.*\n)*?\}))[ \t]*\n'),
}


class Front(NamedTuple):
    """A page's front matter. Offsets count in the page."""

    notation: Notation
    text: str  # between its fences
    offset: int  # of that text
    start: int  # with its fences
    end: int


def find_front(page: str) -> Front | None:
    """Return what has the fences of front matter, whether or not it can be read."""
    start = len(page) - len(page.lstrip("\n"))
    for notation, pattern in _PATTERNS.items():
        if found := pattern.match(page, start):
            # JSON between YAML's fences may be indented with tabs, which the YAML reader refuses.
            is_json_in_yaml = notation == "yaml" and found[1].startswith("{")
            text = found[1].replace("\t", " ") if is_json_in_yaml else found[1]
            if notation == "yaml" and "\t" in text:  # it also refuses one inside a value with no quotes
                text = re.sub(r"(?<=\S) *+\t[ \t]*+", lambda space: " " * len(space[0]), text)
            return Front(notation, text, found.start(1), start, found.end())
    return None
