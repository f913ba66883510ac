"""What a block's Markdown keeps in translation."""

import re
import textwrap
from functools import lru_cache

from para_bot.document.format import Landmarks
from para_bot.document.page import Block

# A translator may point a link at the language's own folder or anchor.
_FOLDER_OR_ANCHOR = re.compile(r"\]\([^)#]*/(?=[^/)#]+/?[)#])|#[^)]*(?=\))")
_DIRECTION = re.compile(r"""<\w++[^<>]*\bdir=["']?(?:rtl|ltr|auto)""")
_ELEMENT = re.compile(r"(?>(?:[\s>]*+<(?:p|div|span|h(?P<level>[1-6]))\b[^<>]*+>)+)\s*+")
_COMMENT = re.compile(r"[ \t>]*+(?:<!--((?>(?!-->).)*+)-->|\{/\*((?>(?!\*/).)*+)\*/\})\s*+", re.S)
_BULLET = re.compile(r"([\s>]*)[-+*] ")
_IN_QUOTES = re.compile('["“«„「].*["”»“」][.]?', re.S)


def block_landmarks(block: Block) -> Landmarks:
    """Return the block's kind and shape, and its code, link targets and ids."""
    marks: set[str] = set()
    for unit in block.units:
        for tag in unit.phrase.tags.values():
            if tag.kind != "char" and not _DIRECTION.match(tag.open):
                marks.add(_mark(tag.key))
    if block.heading:
        marks.update(filter(None, [block.heading.id, *re.findall(r'id="([^"]+)"', block.frame[0])]))
        return Landmarks("heading", str(block.heading.level), frozenset(marks))
    if block.kind == "html" and len(block.units) == 1 and (element := _ELEMENT.fullmatch(block.frame[0])):
        marks.update(re.findall(r'\bid="([^"]+)"', block.frame[0]))
        return Landmarks(
            "heading" if element["level"] else "paragraph", element["level"] or "|", frozenset(marks)
        )
    frame = str(block.body.count("|")) if block.kind == "row" else "|".join(block.frame)
    if bullet := _BULLET.match(frame):
        frame = f"{bullet[1]}-{frame[bullet.end() :]}"
    return Landmarks(block.kind, "".join(frame.split()), frozenset(marks))


@lru_cache(maxsize=2048)  # a page's versions share most of their links and code
def _mark(markup: str) -> str:
    return _FOLDER_OR_ANCHOR.sub("", markup)


def comment_text(block: Block) -> str:
    """Return the text inside a block that is one comment, as a page of its own."""
    found = None if block.units or block.kind == "code" else _COMMENT.fullmatch(block.body)
    if not found:
        return ""
    first, _, rest = (found[1] or found[2] or "").partition("\n")
    return f"{first.strip()}\n{textwrap.dedent(rest)}".strip() + "\n"


def is_quotation(block: Block) -> bool:
    """Return whether a block stands in a block quote or between quotation marks."""
    return block.frame[0].lstrip().startswith(">") or bool(_IN_QUOTES.fullmatch(block.wording.strip()))
