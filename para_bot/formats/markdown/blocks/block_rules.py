"""Block rules for markdown-it that dialects need: markers, directives, JSX and tables."""

import re
from itertools import compress

from markdown_it import rules_block
from markdown_it.rules_block import StateBlock

from para_bot.formats.markdown.blocks.leaves import BlockRule, Leaf, add_leaf, content
from para_bot.formats.markdown.dialect import COMMENT, TITLE, Dialect, Marker, one_of, which_of
from para_bot.formats.markdown.inline import markup
from para_bot.formats.markdown.inline.arguments import option_values, prose_attributes, sentences_in
from para_bot.formats.markdown.inline.sentence import is_sentence
from para_bot.formats.markdown.syntax import Syntax

_FENCE = re.compile(rf"(`{{3,}}+|~{{3,}}+|:{{3,}}+)[ \t]*+(\{{[^{{}}\s]+\}}|[^\s{{]*+)[ \t]*+({TITLE}|)")
_OPTION = re.compile(rf":?(?:alt|caption):[ \t]++(?![|>\"'])({TITLE})")
_DIVIDER = re.compile(r"[-|: \t]++")
_COMMENT = re.compile(COMMENT)
_ENTRY = re.compile(r"([^<>]*[^<>\s])\s++<[^<>]++>\s*$")


def _line_after(state: StateBlock, line: int, offset: int) -> int:
    while state.eMarks[line] < offset:
        line += 1
    return line + 1


def _nest(state: StateBlock, first: int, end: int, indent: int) -> None:
    """Parse some lines as the body of a container."""
    outer, state.blkIndent = state.blkIndent, indent
    state.level += 1
    state.line = first
    state.md.block.tokenize(state, first, end)
    state.level -= 1
    state.blkIndent = outer


def marker_rule(markers: tuple[Marker, ...]) -> BlockRule:
    """Return a rule that takes the first of `markers` that matches."""
    patterns = [x.pattern if x.body == "hanging" else rf"(?:{x.pattern})[ \t]*+(?=\n)" for x in markers]
    any_marker = re.compile(one_of(patterns))
    interrupting = re.compile(one_of(compress(patterns, (marker.interrupts for marker in markers))))

    def rule(state: StateBlock, line: int, end: int, silent: bool) -> bool:
        place = state.src, content(state, line), state.eMarks[end - 1] + 1
        if state.is_code_block(line) or not (found := (interrupting if silent else any_marker).match(*place)):
            return False
        if not silent:
            with_groups = re.compile(patterns[which_of(found)]).match(*place)
            assert with_groups
            _take_marker(state, line, end, markers[which_of(found)], with_groups)
        return True

    return rule


def _take_hanging(state: StateBlock, line: int, end: int, found: re.Match[str]) -> None:
    """Take a container whose body starts on the marker's line: a footnote, a definition or a field."""
    leaves: list[Leaf] = state.env["outline"].leaves
    count = len(leaves)
    if state.src[found.end()] == "\n":
        add_leaf(state, "marker", line, line + 1)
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
    leaf = add_leaf(state, "marker", line, state.line)
    for name, value in found.groupdict().items():
        if value and name.startswith("title"):
            leaf.titles.append(found.span(name))
        elif value and name.startswith("path"):
            leaf.paths.append((found.span(name), False))
    leaf.titles += sentences_in(state.src, *found.span(), leaf.titles)
    if marker.body == "indented":
        _nest(state, state.line, end, state.sCount[line] + 4)


def _take_script(state: StateBlock, first: int, end: int) -> None:
    """Take MDX imports and exports, which run to the first blank line outside their brackets."""
    after = markup.script_end(state.src, state.bMarks[first], state.eMarks[end - 1])
    first_blank = next((n for n in range(first, end) if state.isEmpty(n)), end)
    line = first_blank if after < 0 else _line_after(state, first, after)
    state.line = line
    imported = markup.imports(state.src, state.bMarks[first], state.eMarks[line - 1])
    add_leaf(state, "code", first, line).paths += [(span, False) for span in imported]


def jsx_rule(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Take lines of nothing but tags and expressions, which may hold blank lines."""
    at, limit = content(state, line), state.eMarks[end - 1]
    while at >= 0 and state.src[at] in "<{":
        if comment := _COMMENT.match(state.src, at, limit):
            at = comment.end()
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


def directive_rule(syntax: Syntax) -> BlockRule:
    """Return a rule for the fences that the dialect names, which may hold prose, a title or a path."""
    dialect = syntax.spec

    def rule(state: StateBlock, line: int, end: int, silent: bool) -> bool:
        start = content(state, line)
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
        leaf = add_leaf(
            state, "marker" if directive.prose else "code", line, body if directive.prose else last
        )
        if fence[3] and directive.argument == "title":
            leaf.titles.append(fence.span(3))
        elif directive.argument == "attributes":
            leaf.titles += prose_attributes(state.src, *fence.span(3), syntax)
        elif fence[3] and directive.argument != "keep":
            leaf.paths.append((fence.span(3), directive.argument == "asset"))
        leaf.titles += _titles(state, _OPTION, range(line + 1, body))
        for name, span in option_values(state.src, start, state.eMarks[body - 1]):
            if span not in leaf.titles and is_sentence(state.src[slice(*span)], name):
                leaf.titles.append(span)
        if directive.entries:
            leaf.titles += _titles(state, _ENTRY, range(body, closer))
        if directive.prose:
            outer, state.lineMax = state.lineMax, closer
            _nest(state, body, closer, state.blkIndent)
            state.lineMax = outer
            if last > closer:
                add_leaf(state, "marker", closer, last)
        state.line = last
        return True

    return rule


def _titles(state: StateBlock, pattern: re.Pattern[str], lines: range) -> list[markup.Span]:
    """Return the span of the pattern's group in each of `lines` that it matches."""
    matches = (pattern.match(state.src, content(state, line), state.eMarks[line]) for line in lines)
    return [found.span(1) for found in matches if found]


def _text(state: StateBlock, line: int) -> str:
    return state.src[content(state, line) : state.eMarks[line]].rstrip()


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
    """Return the first line after a directive's options, which start at `line`."""
    if line < end and _text(state, line) == "---":
        return next((n + 1 for n in range(line + 1, end) if _text(state, n) == "---"), line)
    while line < end and re.match(r":(?!::)", _text(state, line)):
        line += 1
    return line


def table_rule(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Take a table as markdown-it does, but without cutting its rows into cells."""
    has_bar = state.src.find("|", state.bMarks[line], state.eMarks[line]) >= 0
    if not (has_bar and rules_block.table(state, line, end, True)):
        return False
    if silent:
        return True
    [interrupts] = state.md.block.ruler.getRules("blockquote")
    outer, state.parentType = state.parentType, "table"
    line += 2
    while line < end and state.sCount[line] >= state.blkIndent and _text(state, line):
        if state.is_code_block(line) or interrupts(state, line, end, True):
            break
        line += 1
    state.line, state.parentType = line, outer
    return True


def loose_table_rule(dialect: Dialect) -> BlockRule:
    """Return a rule for rows that the generator takes for a table, though the divider is missing or odd."""

    def rule(state: StateBlock, line: int, end: int, _silent: bool) -> bool:
        last = line
        while last < end and state.sCount[last] >= state.blkIndent and _text(state, last).startswith("|"):
            last += 1
        if not (dialect.bare_tables or (last > line + 1 and _DIVIDER.fullmatch(_text(state, line + 1)))):
            return False
        state.line = last
        return True

    return rule


def html_until_fence(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Take an HTML block up to its first code fence, since Python-Markdown finds those before any HTML."""
    if not rules_block.html_block(state, line, end, silent):
        return False
    if not silent and not re.match(r"<(?:pre|script|style|!--)", _text(state, line)):
        fences = (n for n in range(line + 1, state.line) if _text(state, n).startswith("```"))
        state.line = next(fences, state.line)
    return True
