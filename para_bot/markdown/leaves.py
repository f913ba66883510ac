"""Which lines form which blocks: markdown-it's block parser, with the dialect's rules and offsets."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock

from para_bot.dialects import Syntax
from para_bot.dialects.base import Dialect, Marker
from para_bot.errors import PageError
from para_bot.markdown import markup
from para_bot.markdown.markup import Span

MAX_NESTING = 60  # a list and its item count as two
Rule = Callable[[StateBlock, int, int, bool], bool]

_INTERRUPTED = ["paragraph", "reference", "blockquote", "list"]
_TEMPLATE = r"\{\{.*?\}\}|\{%.*?%\}"
_COMMON = (
    Marker(r"\$\$(?:(?!\$\$|\n\n\n)(?s:.))*+\$\$(?:[ \t]*\(\S+\))?"),
    Marker(r"\[![A-Za-z-]+\][+-]?(?:[ \t]+(?P<title>\S.*?))?", interrupts=False),
    Marker(r"\[\^[^\s\]]+\]:[ \t]*", "hanging"),
)
_DEFINITION = (
    rf"\[(?!\^)(?:\\.|[^\[\]\\\n])+\]:[ \t]*(?:\n[ \t]*)?"
    rf"(?:<(?P<path2>[^<>\n]*)>|(?P<path>(?:{_TEMPLATE}|\S)++))"
    r"""(?:\s*?[ \t\n](?:"[^"\n]*"|'[^'\n]*'|\([^()\n]*\)))?"""
)
_FENCE = re.compile(r"(`{3,}|~{3,}|:{3,})[ \t]*((?:\{[^{}\s]+\}|[^\s{]*))[ \t]*(.*?)[ \t]*$")
_OPTION = re.compile(r":?(?:alt|caption):[ \t]+(?![|>\"'])(\S.*?)[ \t]*$")
_IMPORTED = re.compile(r"""(?:\bfrom|\bimport|\brequire\()\s*["'](?:!!raw-loader!)?(\.[^"'\n]*)["']""")


@dataclass(slots=True)
class Leaf:
    kind: str
    first: int  # line
    starts: list[int]  # where the content of each line begins
    depth: int
    titles: list[Span] = field(default_factory=list)
    paths: list[tuple[Span, bool]] = field(default_factory=list)


@dataclass(slots=True)
class Outline:
    leaves: list[Leaf] = field(default_factory=list)
    ends: dict[int, int] = field(default_factory=dict)  # by first line, where the outermost block ends


def outline(text: str, syntax: Syntax, first_line: int) -> Outline:
    result = Outline()
    parser = _parser(syntax)
    state = StateBlock(text, parser, {"outline": result}, [])
    parser.block.tokenize(state, first_line, state.lineMax)
    return result


def _content(state: StateBlock, line: int) -> int:
    return state.bMarks[line] + state.tShift[line]


def _add(state: StateBlock, kind: str, first: int, end: int) -> Leaf:
    while end - 1 > first and state.isEmpty(end - 1):
        end -= 1
    leaf = Leaf(kind, first, [_content(state, line) for line in range(first, end)], state.level)
    state.env["outline"].leaves.append(leaf)
    return leaf


def _line_after(state: StateBlock, line: int, offset: int) -> int:
    while state.eMarks[line] < offset:
        line += 1
    return line + 1


def _recorded(rule: Rule, kind: str) -> Rule:
    """`kind` is empty for a rule that is a container, or that records its own leaves."""

    def record(state: StateBlock, line: int, end: int, silent: bool) -> bool:
        if not rule(state, line, end, silent):
            return False
        if not silent:
            state.env["outline"].ends[line] = state.line
            if kind == "row":
                for row in range(line, state.line):
                    _add(state, "divider" if row == line + 1 else "row", row, row + 1)
            elif kind:
                _add(state, kind, line, state.line)
        return True

    return record


def _refuse_depth(state: StateBlock, line: int, _end: int, _silent: bool) -> bool:
    if state.level > MAX_NESTING:
        raise PageError(
            f"line {line + 1} is nested more than {MAX_NESTING // 2} deep. Flatten it, or exclude it"
        )
    return False


def _nest(state: StateBlock, first: int, end: int, indent: int) -> None:
    outer, state.blkIndent = state.blkIndent, indent
    state.level += 1
    state.line = first
    state.md.block.tokenize(state, first, end)
    state.level -= 1
    state.blkIndent = outer


def _marker_rule(markers: tuple[Marker, ...], dialect: Dialect) -> Rule:
    patterns = [
        (
            marker,
            re.compile(marker.pattern if marker.body == "hanging" else rf"(?:{marker.pattern})[ \t]*(?=\n)"),
        )
        for marker in markers
    ]

    def rule(state: StateBlock, line: int, end: int, silent: bool) -> bool:
        start = _content(state, line)
        if state.is_code_block(line) or (state.src[start].isalpha() and not dialect.jsx):
            return False
        for marker, pattern in patterns:
            found = pattern.match(state.src, start, state.eMarks[end - 1] + 1)
            if found and (marker.interrupts or not silent):
                if not silent:
                    _take_marker(state, line, end, marker, found)
                return True
        return False

    return rule


def _take_hanging(state: StateBlock, line: int, end: int, found: re.Match[str]) -> None:
    """A container whose body starts on the marker's own line: a footnote, a definition or a field."""
    leaves: list[Leaf] = state.env["outline"].leaves
    count = len(leaves)
    if state.src[found.end()] == "\n":
        _add(state, "marker", line, line + 1)
    shift, column, width = state.tShift[line], state.sCount[line], len(found[0])
    indent = state.blkIndent + 4 if found[0][0] == "[" else column + (width if width <= 4 else 2)
    state.tShift[line] = state.skipSpaces(found.end()) - state.bMarks[line]
    state.sCount[line] = indent
    _nest(state, line, end, indent)
    state.tShift[line], state.sCount[line] = shift, column
    state.line = max(state.line, line + 1)
    if found.groupdict().get("title") and len(leaves) > count and leaves[count].first == line:
        leaves[count].titles.append(found.span("title"))


def _take_marker(state: StateBlock, line: int, end: int, marker: Marker, found: re.Match[str]) -> None:
    if marker.body == "hanging":
        _take_hanging(state, line, end, found)
        return
    state.line = _line_after(state, line, found.end())
    if found[0].startswith(("import", "export")):
        _take_script(state, line, end)
        return
    leaf = _add(state, "marker", line, state.line)
    for name, value in found.groupdict().items():
        if value and name.startswith("title"):
            leaf.titles.append(found.span(name))
        elif value and name.startswith("path"):
            leaf.paths.append((found.span(name), False))
    if marker.body == "indented":
        _nest(state, state.line, end, state.sCount[line] + 4)


def _take_script(state: StateBlock, first: int, end: int) -> None:
    """MDX imports and exports run to the first blank line outside their brackets."""
    depth, line = 0, first
    while line < end and not (state.isEmpty(line) and depth <= 0):
        code = re.sub(r"""'[^']*'|"[^"]*"|//.*""", "", state.src[state.bMarks[line] : state.eMarks[line]])
        depth += sum(map(code.count, "{([")) - sum(map(code.count, "})]"))
        line += 1
    if depth > 0:
        line = next((n for n in range(first, end) if state.isEmpty(n)), end)
    state.line = line
    imported = _IMPORTED.finditer(state.src, state.bMarks[first], state.eMarks[line - 1])
    _add(state, "code", first, line).paths += [(found.span(1), False) for found in imported]


def _jsx_rule(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Lines of nothing but tags and expressions, which may hold blank lines."""
    at, limit = _content(state, line), state.eMarks[end - 1]
    while at >= 0 and state.src[at] in "<{":
        if state.src.startswith("<!--", at):
            at = state.src.find("-->", at, limit)
            at += 3 * (at >= 0)
        else:
            name = markup.TAG_START.match(state.src, at)
            at = (markup.tag_end if state.src[at] == "<" else markup.braces_end)(state.src, at, limit)
            if name and at >= 0 and not name[1] and name[2] in markup.CODE_BLOCKS:
                at = max(at, markup.element_end(state.src, name[2], at, limit))
        at = at if at < 0 else state.skipSpaces(at)
    if at < 0 or state.src[at] != "\n":
        return False
    if not silent:
        state.line = _line_after(state, line, at)
    return True


def _directive_rule(dialect: Dialect) -> Rule:
    def rule(state: StateBlock, line: int, end: int, silent: bool) -> bool:
        start = _content(state, line)
        fence = None if state.is_code_block(line) else _FENCE.match(state.src, start, state.eMarks[line])
        directive = (
            dialect.directive(fence[1], fence[2]) if fence and fence[2] and dialect.directive else None
        )
        if not fence or not directive or (fence[1][0] == "`" and "`" in fence[3] and not directive.prose):
            return False
        if silent:
            return True
        closer = _closing_line(state, line, end, fence[1])
        body = _options_end(state, line + 1, closer) if fence[2][0] == "{" else line + 1
        last = min(closer + 1, end) if _closes(state, closer, end, fence[1]) else closer
        leaf = _add(state, "marker" if directive.prose else "code", line, body if directive.prose else last)
        if fence[3] and directive.argument == "title":
            leaf.titles.append(fence.span(3))
        elif fence[3] and directive.argument != "keep":
            leaf.paths.append((fence.span(3), directive.argument == "asset"))
        options = (
            _OPTION.match(state.src, _content(state, n), state.eMarks[n]) for n in range(line + 1, body)
        )
        leaf.titles += [option.span(1) for option in options if option]
        if directive.prose:
            outer, state.lineMax = state.lineMax, closer
            _nest(state, body, closer, state.blkIndent)
            state.lineMax = outer
            if last > closer:
                _add(state, "marker", closer, last)
        state.line = last
        return True

    return rule


def _text(state: StateBlock, line: int) -> str:
    return state.src[_content(state, line) : state.eMarks[line]].rstrip()


def _closes(state: StateBlock, line: int, end: int, fence: str) -> bool:
    if line >= end or state.sCount[line] < state.blkIndent or state.is_code_block(line):
        return False
    text = _text(state, line)
    return text.startswith(fence) and not text.strip(fence[0])


def _closing_line(state: StateBlock, line: int, end: int, fence: str) -> int:
    line += 1
    while line < end and not _closes(state, line, end, fence):
        if not state.isEmpty(line) and state.sCount[line] < state.blkIndent:
            break
        line += 1
    return line


def _options_end(state: StateBlock, line: int, end: int) -> int:
    if line < end and _text(state, line) == "---":
        return next((n + 1 for n in range(line + 1, end) if _text(state, n) == "---"), line)
    while line < end and re.match(r":(?!::)", _text(state, line)):
        line += 1
    return line


def _html_until_fence(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Python-Markdown takes out code fences before it looks for HTML."""
    if not rules_block.html_block(state, line, end, silent):
        return False
    if not silent and not re.match(r"<(?:pre|script|style|!--)", _text(state, line)):
        fences = (n for n in range(line + 1, state.line) if _text(state, n).startswith("```"))
        state.line = next(fences, state.line)
    return True


@cache
def _parser(syntax: Syntax) -> MarkdownIt:
    dialect = syntax.rules
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 10}).enable("table")
    ruler = parser.block.ruler
    html: Rule = (
        _jsx_rule if dialect.jsx else _html_until_fence if dialect.lenient else rules_block.html_block
    )
    stock: tuple[tuple[str, Rule, str, list[str]], ...] = (
        ("table", rules_block.table, "row", _INTERRUPTED[:2]),
        ("code", rules_block.code, "code", []),
        ("fence", rules_block.fence, "code", _INTERRUPTED),
        ("blockquote", rules_block.blockquote, "", _INTERRUPTED),
        ("hr", rules_block.hr, "marker", _INTERRUPTED),
        ("list", rules_block.list_block, "", _INTERRUPTED[:3]),
        ("reference", rules_block.reference, "marker", []),
        ("html_block", html, "html", _INTERRUPTED[:3]),
        ("heading", rules_block.heading, "heading", _INTERRUPTED[:3]),
        ("lheading", rules_block.lheading, "heading", []),
        ("paragraph", rules_block.paragraph, "paragraph", []),
    )
    for name, rule, kind, interrupts in stock:
        ruler.at(name, _recorded(rule, kind), {"alt": interrupts})
    markers = (*dialect.markers, *_COMMON, Marker(_DEFINITION, interrupts=dialect.lenient))
    ruler.before("table", "depth", _refuse_depth)
    if dialect.directive:
        ruler.before("table", "directive", _recorded(_directive_rule(dialect), ""), {"alt": _INTERRUPTED})
    ruler.before("table", "marker", _recorded(_marker_rule(markers, dialect), ""), {"alt": _INTERRUPTED})
    if dialect.jsx:
        parser.disable("code")
    return parser
