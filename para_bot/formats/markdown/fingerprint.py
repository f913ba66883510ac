"""A hash of a block that ignores formatting. States store it, so a change here makes every page edited."""

import re
import textwrap

from para_bot.document.digest import digest
from para_bot.document.page import Block
from para_bot.formats.markdown.layout.frames import PREFIX
from para_bot.formats.markdown.spelling import respelt
from para_bot.tags import DENSE

_LINE_PREFIX = re.compile(f"^{PREFIX.pattern}", re.M)
_HARD_BREAK = re.compile(r"(?:(?<! ) {2,}+|\\)\n")
_LOOSE_SPACE = re.compile(rf" ?(\||{DENSE.pattern}) ?")


def fingerprint(block: Block, *, former: bool = False) -> str:
    """Return a hash that is the same before and after a formatter rewrapped or restyled the block.

    The `former` one, which states of parser 2 and earlier hold, changed with the spelling of links and tags.
    """
    text = block.body
    if block.kind == "code":
        first, _, rest = text.replace("~~~", "```").partition("\n")
        lines = [_LINE_PREFIX.sub("", first), *textwrap.dedent(rest).split("\n")]
        return digest("\n".join(line.rstrip() for line in lines))
    if block.heading:
        text = "#" * block.heading.level + _LINE_PREFIX.sub("", text).lstrip("# ").rstrip("=-# \n")
    elif block.kind == "divider" or not text.strip("-*_ \n"):
        text = block.kind + block.name
    elif block.kind == "front":
        text = re.sub("[\"']", "", re.sub(": [>|]-?\n", ": ", text))
    elif block.kind == "paragraph":
        text = _HARD_BREAK.sub("<br>\n", text.rstrip())
    text = " ".join(_LINE_PREFIX.sub("", text).split())
    if not (former or block.is_keyed):
        text = respelt(text)
    text = text.replace("_", "*").replace("\\", "")
    if "|" in text or not text.isascii():
        text = _LOOSE_SPACE.sub(r"\1", text).strip("|")
    return digest(text)
