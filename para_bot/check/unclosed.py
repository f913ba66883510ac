"""Finds what a translation opens and never closes, such as a code fence, which swallows the text after it."""

import re
from collections.abc import Iterator

from para_bot.check.pages import PageFinding
from para_bot.config.validation import notation_of
from para_bot.document.format import Format
from para_bot.document.page import Block
from para_bot.engine.scan import Scan
from para_bot.site.pages import PageRef

_FENCE = re.compile(r"(?m)^[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}|~{3,})")
_PROBE = "\n\nA last paragraph.\n"


def unclosed(scan: Scan, page: PageRef) -> list[PageFinding]:
    """Return such faults of a page's translation. One of a kind that its source has as often is none."""
    if notation_of(page.target):  # a file of strings with something left open cannot be read at all
        return []
    text, encoding = page.decode_target(scan.site.tree.read(page.target))
    source = page.decode_source(page.read_source())[0]
    allowed = [message for message, _ in _faults(source, page.format)]
    found = []
    for message, block in _faults(text, page.format):
        if message in allowed:
            allowed.remove(message)
        else:
            line, start = encoding.line_in_file(block.line), block.body.strip().partition("\n")[0]
            found.append(PageFinding(page.target, line, "unclosed", "major", message, start[:80]))
    blocks = page.format.parse(text).blocks
    if blocks and _has_keys(page.format.parse(source).blocks) and not _has_keys(blocks):
        message = "The front matter is gone, or lacks one of the lines around it."
        found.append(
            PageFinding(page.target, encoding.line_in_file(blocks[0].line), "unclosed", "major", message)
        )
    return found


def _has_keys(blocks: tuple[Block, ...]) -> bool:
    return any(block.role == "opens keys" for block in blocks)


def _lacks_a_fence(code: Block) -> bool:
    """Whether it has an odd number of fences like its first, as when it ends with a later sample."""
    fences = _FENCE.findall(code.body)
    return sum(fence.startswith(fences[0]) for fence in fences) % 2 == 1


def _faults(text: str, fmt: Format) -> Iterator[tuple[str, Block]]:
    blocks = fmt.parse(text).blocks
    opened: list[Block] = []
    for block in blocks:
        if block.kind == "code" and _lacks_a_fence(block):
            yield "A code fence is not closed, so what follows it shows as code.", block
        elif block.role == "opens":
            opened.append(block)
        elif block.role == "closes" and opened:
            opened.pop()
    yield from (("This is opened and never closed.", block) for block in opened)
    if blocks and _hides_what_follows(blocks[-1], text, fmt):
        yield "This is never closed, so it hides the rest of the page.", blocks[-1]


def _hides_what_follows(last: Block, text: str, fmt: Format) -> bool:
    if last.kind == "html" and last.body.rfind("<!--") > last.body.rfind("-->"):
        return True
    return last.kind != "code" and not fmt.parse(text + _PROBE).blocks[-1].units
