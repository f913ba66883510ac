"""The HTML elements and template tags of a block, named so that a translation's compare with its source's."""

import re
from collections.abc import Iterator
from contextlib import suppress

from para_bot.document.format import Embedded
from para_bot.document.page import Block
from para_bot.formats.markdown.inline.marks import Context, TooDeepError
from para_bot.formats.markdown.inline.markup import TAG_START
from para_bot.formats.markdown.inline.scan import scan
from para_bot.formats.markdown.syntax import Syntax

_FORMATTING = re.compile(
    "a|abbr|b|bd[io]|br|cite|code|del|dfn|em|i|ins|kbd|mark|q|r[pt]|ruby|s|samp|small|span|strong|su[bp]|tt"
    "|u|var|wbr"
)
_ACTIVE = re.compile("audio|base|embed|form|iframe|img|input|link|meta|object|script|source|style|svg|video")
_HANDLER = re.compile(r"""[\s"'/]on[a-z]+\s*=|=\s*["']?\s*javascript:""", re.I)
_TEMPLATE = re.compile(r"(\{(?!/\*)[{%]?[<%#]?)-?\s*([\w./-]*)[^{}\n]{0,200}\}*")


def embedded(block: Block, syntax: Syntax) -> Iterator[Embedded]:
    """Yield all but comments, closing tags and the elements that only format text."""
    body = "" if block.kind == "code" else block.body
    with suppress(TooDeepError):
        for mark in scan(body, Context(syntax), hidden="").marks:
            text = body[mark.start : mark.end]
            if mark.kind in ("html", "code") and (tag := TAG_START.match(text)) and not tag[1]:
                name = tag[2].lower()
                if text.startswith("//", tag.end()):
                    continue  # an address in angle brackets
                if _HANDLER.search(text if mark.kind == "html" else text.partition(">")[0]):
                    yield Embedded(f"<{name} with a script", text, True, "HTML")
                elif not _FORMATTING.fullmatch(name):
                    yield Embedded(f"<{name}", text, bool(_ACTIVE.fullmatch(name)), "HTML")
            elif (mark.kind == "template" or text in ("{{", "{%")) and (
                found := _TEMPLATE.match(body, mark.start)
            ):
                yield Embedded(found[1] + found[2], max(text, found[0], key=len), True, "template syntax")
