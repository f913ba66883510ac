"""The words of a block without parsing it, for statistics that can bear a stray word."""

import re

from para_bot.document.phrase import has_prose
from para_bot.formats.markdown.layout.tables import PIPE

_HIDDEN = re.compile(r"(`+).+?\1|<[^<>]+>|\{\{.*?\}\}|https?://\S+")
_MARKUP = re.compile(
    r"\]\([^)]*\)|\]\[[^\]]*\]|\{[^{}]*\}|[*_\[\]|]|^(?:[\s>#+-]|\d+[.)] )+|^[a-z]\w*: ", re.M
)


def rough_prose(text: str) -> str:
    """Return a block's prose on one line, with the tag `<x1/>` for each piece of code, HTML or address."""
    text = _MARKUP.sub(lambda found: " " * found[0].isspace(), text.strip())
    return " ".join(_HIDDEN.sub("<x1/>", text).split()).strip("\"'")


def rough_cells(body: str) -> list[str]:
    """Return the cells of a table row that hold prose."""
    return [cell for cell in PIPE.split(body) if has_prose(rough_prose(cell))]
