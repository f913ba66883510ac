"""A leaf is the lines of one block. The block rules record each in the parser's state."""

from collections.abc import Callable

from markdown_it.rules_block import StateBlock
from msgspec import Struct, field

from para_bot.document.page import Kind
from para_bot.formats.markdown.inline.markup import Span

BlockRule = Callable[[StateBlock, int, int, bool], bool]


class Leaf(Struct):
    """The lines of one block as the outline finds them, before they are cut into units."""

    kind: Kind
    first: int  # line
    starts: list[int]  # where the content of each line begins
    depth: int
    titles: list[Span] = field(default_factory=list)
    paths: list[tuple[Span, bool]] = field(default_factory=list)


class Outline(Struct):
    """A page's leaves in order, and how far its containers reach."""

    offsets: list[int] = field(default_factory=list)  # where each line starts, and the last one ends
    leaves: list[Leaf] = field(default_factory=list)
    ends: dict[int, int] = field(default_factory=dict)  # by first line, where the outermost block ends


def content(state: StateBlock, line: int) -> int:
    """Return the offset where a line's content starts, after its containers' prefixes."""
    return state.bMarks[line] + state.tShift[line]


def add_leaf(state: StateBlock, kind: Kind, first: int, end: int) -> Leaf:
    """Record some lines as a leaf, less any blank ones at their end, and return it."""
    while end - 1 > first and state.isEmpty(end - 1):
        end -= 1
    leaf = Leaf(kind, first, [content(state, line) for line in range(first, end)], state.level)
    state.env["outline"].leaves.append(leaf)
    return leaf
