"""Which lines form which blocks: markdown-it's block parser, with the dialect's rules and offsets."""

import re
import string
from functools import lru_cache
from typing import cast

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock

from para_bot.document.page import Kind
from para_bot.errors import PageError
from para_bot.formats.markdown.blocks.block_rules import (
    directive_rule,
    html_until_fence,
    jsx_rule,
    loose_table_rule,
    marker_rule,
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
_UNDERLINE = re.compile(r"[^\n]\n[ \t>]*+(?:=++|-++)[ \t]*+\n")


def outline(text: str, syntax: Syntax, first_line: int) -> Outline:
    """Return the leaves of a page from `first_line` on, and where its containers end."""
    result = Outline()
    parser = _parser(syntax)
    state = StateBlock(text, parser, {"outline": result}, [])
    state.env["underlined"] = _UNDERLINE.search(text, state.bMarks[first_line])
    parser.block.tokenize(state, first_line, state.lineMax)
    return result


def _recorded(rule: BlockRule, kind: str, starts: str) -> BlockRule:
    """Return `rule`, wrapped so that it records what it finds as leaves of `kind`.

    `kind` is empty for a rule that is a container, or that records its own leaves. It is `loose row` for
    a table without a proper divider. `starts` only saves time: it holds the characters that such a block
    can start with, and is empty if it can start with any.
    """

    def record(state: StateBlock, line: int, end: int, silent: bool) -> bool:
        if starts and state.src[state.bMarks[line] + state.tShift[line]] not in starts:
            return False
        if not rule(state, line, end, silent):
            return False
        if not silent:
            state.env["outline"].ends[line] = state.line
            if kind.endswith("row"):
                for row in range(line, state.line):
                    add_leaf(state, "divider" if (kind, row) == ("row", line + 1) else "row", row, row + 1)
            elif kind:
                add_leaf(state, cast(Kind, kind), line, state.line)
        return True

    return record


def _refuse_depth(state: StateBlock, line: int, _end: int, _silent: bool) -> bool:
    if state.level > _MAX_LEVEL:
        raise PageError(f"line {line + 1} is nested more than {MAX_NESTING} deep. Flatten it, or exclude it")
    return False


def _underlined(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Apply the rule for underlined headings only if the page has one: it reads each paragraph twice."""
    return bool(state.env["underlined"]) and rules_block.lheading(state, line, end, silent)


@lru_cache(maxsize=64)
def _parser(syntax: Syntax) -> MarkdownIt:
    dialect = syntax.spec
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_LEVEL + 10}).enable("table")
    ruler = parser.block.ruler
    html: BlockRule = (
        jsx_rule if dialect.jsx else html_until_fence if dialect.lenient else rules_block.html_block
    )
    stock: tuple[tuple[str, BlockRule, str, str, list[str]], ...] = (
        ("table", rules_block.table, "row", "", _INTERRUPTED[:2]),
        ("code", rules_block.code, "code", "", []),
        ("fence", rules_block.fence, "code", "`~", _INTERRUPTED),
        ("blockquote", rules_block.blockquote, "", ">", _INTERRUPTED),
        ("hr", rules_block.hr, "marker", "-*_", _INTERRUPTED),
        ("list", rules_block.list_block, "", "-*+" + string.digits, _INTERRUPTED[:3]),
        ("reference", rules_block.reference, "marker", "[", []),
        ("html_block", html, "html", "<{", _INTERRUPTED[:3]),
        ("heading", rules_block.heading, "heading", "#", _INTERRUPTED[:3]),
        ("lheading", _underlined, "heading", "", []),
        ("paragraph", rules_block.paragraph, "paragraph", "", []),
    )
    for name, rule, kind, starts, interrupts in stock:
        ruler.at(name, _recorded(rule, kind, starts), {"alt": interrupts})
    ruler.before("lheading", "loose table", _recorded(loose_table_rule(dialect), "loose row", "|"))
    ruler.before("table", "depth", _refuse_depth)
    if dialect.directive:
        directives = _recorded(directive_rule(syntax), "", "`~:")
        ruler.before("table", "directive", directives, {"alt": _INTERRUPTED})
    markers = marker_rule((*dialect.markers, *_COMMON, Marker(_DEFINITION, interrupts=dialect.lenient)))
    starts = string.punctuation + "1" + string.ascii_lowercase  # lists of kramdown and Pandoc, and `import`
    ruler.before("table", "marker", _recorded(markers, "", starts), {"alt": _INTERRUPTED})
    if dialect.jsx:
        parser.disable("code")
    return parser
