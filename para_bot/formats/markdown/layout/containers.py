"""Keeps containers whole: admonitions such as `::: tip`, HTML elements, shortcodes, lists and tables."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from para_bot.document.format import LeftOpen
from para_bot.document.page import Block, Page

_NAMED = re.compile(r"(?:<|\{\{[<%]\s*|\{%-?\s*)(/|end)?([A-Za-z][\w.:-]*)(?![^<>]{0,500}/>)")
_FENCE = re.compile(r"(?m)^[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}|~{3,})")
_VOID = frozenset(
    {"area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
)
_PROBE = "\n\nA last paragraph.\n"


def unclosed(blocks: Sequence[Block]) -> set[str]:
    """Return the kinds of container whose opening and closing lines do not pair up."""
    depths: Counter[str] = Counter()
    broken = set()
    for block in blocks:
        for name, step in _steps(block):
            depths[name] += step
            if depths[name] < 0:
                broken.add(name)
    return broken | {name for name, depth in depths.items() if depth}


def _steps(block: Block) -> list[tuple[str, int]]:
    """Return each kind of container that a block opens, with 1, or closes, with -1."""
    if not block.is_container_edge and block.kind != "html":
        return []
    first = block.body.lstrip(" \t>")[0]
    if first in ":/`":
        return [(first, {"opens": 1, "closes": -1}.get(block.role, 0))]
    return [(name, -1 if closes else 1) for closes, name in _NAMED.findall(block.body)]


def fits_between(before: Block, after: Block, block: Block) -> bool:
    """Return whether `block` can stand between two others without cutting their table or list in two."""
    if before.kind in ("row", "divider") and after.kind == "row" and not after.gap:
        return block.kind == "row"
    return block.depth >= min(before.depth, after.depth)


def left_open(text: str, source: str, parse: Callable[[str], Page]) -> Iterator[LeftOpen]:
    """Yield what a translation leaves open more often than its source does, and lost front matter."""
    paired = {name for closes, name in _NAMED.findall(source + text) if closes}
    allowed = [message for message, _ in _open_ends(source, parse, paired)]
    for message, block in _open_ends(text, parse, paired):
        if message in allowed:
            allowed.remove(message)
        else:
            yield LeftOpen(block.line, message, block.body.strip().partition("\n")[0])
    blocks = parse(text).blocks
    if blocks and _has_keys(parse(source).blocks) and not _has_keys(blocks):
        yield LeftOpen(blocks[0].line, "The front matter is gone, or lacks one of the lines around it.")


def _has_keys(blocks: Sequence[Block]) -> bool:
    return any(block.role == "opens keys" for block in blocks)


def _open_ends(text: str, parse: Callable[[str], Page], paired: set[str]) -> Iterator[tuple[str, Block]]:
    blocks = parse(text).blocks
    opened: list[Block] = []
    for block in blocks:
        if block.kind == "code" and _lacks_a_fence(block):
            yield "A code fence is not closed, so what follows it shows as code.", block
        elif block.role == "opens" and _needs_closing(block, paired):
            opened.append(block)
        elif block.role == "closes" and opened:
            opened.pop()
    yield from (("This is opened and never closed.", block) for block in opened)
    if blocks and _hides_what_follows(blocks[-1], text, parse):
        yield "This is never closed, so it hides the rest of the page.", blocks[-1]


def _needs_closing(block: Block, paired: set[str]) -> bool:
    """Return whether a later block must close this one, unlike `<br>`, `<a id="x"></a>` or `{{< figure >}}`.

    Only a page can show that a shortcode has a closing tag: `paired` has the names that do.
    """
    depths: Counter[str] = Counter()
    for name, step in _steps(block):
        depths[name] += step
    if block.body.lstrip(" \t>").startswith("{"):
        return not paired.isdisjoint(+depths)
    return not _VOID.issuperset(map(str.lower, +depths))


def _lacks_a_fence(code: Block) -> bool:
    """Return whether it has an odd number of fences, as when it runs on to the end of the next sample."""
    fences = _FENCE.findall(code.body)
    return sum(fence.startswith(fences[0]) for fence in fences) % 2 == 1


def _hides_what_follows(last: Block, text: str, parse: Callable[[str], Page]) -> bool:
    """Return whether a paragraph added to the page would not show, as after `<!--` with no `-->`."""
    if last.kind == "html" and last.body.rfind("<!--") > last.body.rfind("-->"):
        return True
    return last.kind != "code" and not parse(text + _PROBE).blocks[-1].units
