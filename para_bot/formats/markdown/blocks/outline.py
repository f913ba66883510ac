"""Which lines form which blocks: markdown-it's block parser, with the dialect's rules and offsets."""

import re
import string
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Literal, NamedTuple, cast

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from para_bot.document.page import Kind
from para_bot.errors import PageError
from para_bot.formats.markdown.blocks.block_rules import (
    directive_rule,
    html_until_fence,
    jsx_rule,
    loose_table_rule,
    marker_rule,
    table_rule,
)
from para_bot.formats.markdown.blocks.leaves import BlockRule, Outline, add_leaf
from para_bot.formats.markdown.dialect import TEMPLATE, TITLE, Marker
from para_bot.formats.markdown.inline.marks import MAX_NESTING
from para_bot.formats.markdown.syntax import Syntax

_MAX_LEVEL = 2 * MAX_NESTING  # a list and its item count as two
_INTERRUPTED = ["paragraph", "reference", "blockquote", "list"]
_COMMON = (
    Marker(r"\$\$(?>(?!\$\$|\n\n\n)(?s:.))*+\$\$(?:[ \t]*(?:\(\S+\)|\{#\S+\}))?"),
    Marker(rf"\[![A-Za-z-]+\][+-]?(?:[ \t]++(?P<title>{TITLE}))?", interrupts=False),
    Marker(r"\[\^[^\s\]]+\]:[ \t]*", "hanging"),
)
_DEFINITION = (
    r"\[(?!\^)(?>\\.|[^\[\]\\\n])++\]:[ \t]*+(?:\n[ \t]*+)?"
    rf"(?:<(?P<path2>[^<>\n]*)>|(?P<path>(?>{TEMPLATE}|\S)++))"
    r"""(?:(?=\s)[ \t]*+\n?[ \t]*+(?:"[^"\n]*"|'[^'\n]*'|\([^()\n]*\)))?"""
)
_UNDERLINE = re.compile(r"\n(?<!\n\n)[ \t>]*+(?:=++|-++)[ \t]*+\n")


class _Rule(NamedTuple):
    """A block rule, and how what it finds is recorded."""

    take: BlockRule
    # Of its leaves. It is empty for a container, or a rule that records its own leaves, and `loose row` for
    # a table without a proper divider.
    kind: str
    starts: str = ""  # the characters that its block can start with; empty for any
    interrupts: Sequence[str] = ()


class _State(StateBlock):
    """A state that makes no tokens and copies no text, since only the lines of each block are wanted."""

    _unread = Token("", "", 0)

    def __init__(self, text: str, parser: MarkdownIt, result: Outline) -> None:
        """Measure the lines with string methods, where markdown-it steps through each indentation."""
        super().__init__("", parser, {"outline": result}, [])
        lines = text.split("\n")  # the last is empty, and stands for the end
        self.src, self.lineMax = text, len(lines) - 1
        self.bMarks = [0, *accumulate([len(line) + 1 for line in lines[:-1]])]
        self.eMarks = [start - 1 for start in self.bMarks[1:]] + [len(text)]
        self.tShift = [len(line) - len(line.lstrip(" \t")) for line in lines]
        self.sCount, self.bsCount = self.tShift.copy(), [0] * len(lines)
        if "\t" in text:
            self.sCount = [len(x[:n].expandtabs(4)) for x, n in zip(lines, self.tShift, strict=True)]

    def push(self, ttype: str, tag: str, nesting: Literal[-1, 0, 1]) -> Token:
        self.level += nesting
        return self._unread

    def getLines(self, begin: int, end: int, indent: int, keepLastLF: bool) -> str:
        return ""


def outline(text: str, syntax: Syntax, first_line: int) -> Outline:
    """Return the leaves from `first_line` on, of a page that ends in a newline."""
    result = Outline()
    parser = _parser(syntax)
    state = _State(text, parser, result)
    result.offsets = state.bMarks.copy()
    state.env["underlined"] = _UNDERLINE.search(text, state.bMarks[first_line])
    parser.block.tokenize(state, first_line, state.lineMax)
    return result


def _first_of(rules: Sequence[_Rule]) -> BlockRule:
    """Return one rule that tries those of `rules` that can start with the line's first character."""
    for_any = [rule for rule in rules if not rule.starts]
    by_start = {x: [rule for rule in rules if x in rule.starts or not rule.starts] for x in string.printable}

    def first(state: StateBlock, line: int, end: int, silent: bool) -> bool:
        if state.level > _MAX_LEVEL and not silent:
            raise PageError(
                f"line {line + 1} is nested more than {MAX_NESTING} deep. Flatten it, or exclude it"
            )
        for rule in by_start.get(state.src[state.bMarks[line] + state.tShift[line]], for_any):
            if rule.take(state, line, end, silent):
                if not silent:
                    _record(state, rule.kind, line)
                return True
        return False

    return first


def _record(state: StateBlock, kind: str, first: int) -> None:
    """Record the block that a rule has just taken."""
    state.env["outline"].ends[first] = state.line
    if kind.endswith("row"):
        for row in range(first, state.line):
            add_leaf(state, "divider" if (kind, row) == ("row", first + 1) else "row", row, row + 1)
    elif kind:
        add_leaf(state, cast(Kind, kind), first, state.line)


def _underlined(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Apply the rule for underlined headings only if the page has one: it reads each paragraph twice."""
    return bool(state.env["underlined"]) and rules_block.lheading(state, line, end, silent)


def _rules(syntax: Syntax) -> Iterator[_Rule]:
    """Yield the dialect's rules in the order in which they are tried."""
    dialect = syntax.spec
    if dialect.directive:
        yield _Rule(directive_rule(syntax), "", "`~:", _INTERRUPTED)
    markers = marker_rule((*dialect.markers, *_COMMON, Marker(_DEFINITION, interrupts=dialect.lenient)))
    starts = string.punctuation + "1" + string.ascii_lowercase  # lists of kramdown and Pandoc, and `import`
    yield _Rule(markers, "", starts, _INTERRUPTED)
    yield _Rule(table_rule, "row", "", _INTERRUPTED[:2])
    if not dialect.jsx:
        yield _Rule(rules_block.code, "code")
    yield _Rule(rules_block.fence, "code", "`~", _INTERRUPTED)
    yield _Rule(rules_block.blockquote, "", ">", _INTERRUPTED)
    yield _Rule(rules_block.hr, "marker", "-*_", _INTERRUPTED)
    yield _Rule(rules_block.list_block, "", "-*+" + string.digits, _INTERRUPTED[:3])
    yield _Rule(rules_block.reference, "marker", "[")
    html = jsx_rule if dialect.jsx else html_until_fence if dialect.lenient else rules_block.html_block
    yield _Rule(html, "html", "<{", _INTERRUPTED[:3])
    yield _Rule(rules_block.heading, "heading", "#", _INTERRUPTED[:3])
    yield _Rule(loose_table_rule(dialect), "loose row", "|")
    yield _Rule(_underlined, "heading")
    yield _Rule(rules_block.paragraph, "paragraph")


@lru_cache(maxsize=64)
def _parser(syntax: Syntax) -> MarkdownIt:
    """Return a parser with one rule that takes every block, and one for each kind that others interrupt."""
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_LEVEL + 10})
    ruler, rules = parser.block.ruler, list(_rules(syntax))
    ruler.enableOnly([] if syntax.spec.jsx else ["code"])  # never reached, but other rules ask if it is on
    ruler.before("code", "any block", _first_of(rules))
    for name in _INTERRUPTED:
        interrupting = _first_of([rule for rule in rules if name in rule.interrupts])
        ruler.push(f"end of {name}", interrupting, {"alt": [name]})
    return parser
