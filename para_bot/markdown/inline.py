"""Finds the markup in a run of inline text.

This is not markdown-it's inline parser, which knows no offsets and sees no link where the target holds
a template or the definition is in another file. The tests compare the two on the CommonMark examples.
"""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from para_bot.dialects import DIALECTS, Syntax
from para_bot.dialects.base import Inline
from para_bot.markdown import markup
from para_bot.markdown.emphasis import Run, pair_runs
from para_bot.markdown.markup import Span

# `free` may move; `ordered` keeps its place among its kind; `break` is no part of a sentence.
Role = Literal["free", "ordered", "break", "open", "close"]


@dataclass(slots=True, eq=False)
class Mark:
    start: int
    end: int
    role: Role
    kind: str = ""  # code, char, url, link, image, strong, em, html, ...
    partner: "Mark | None" = None
    values: tuple[Span, ...] = ()  # prose inside it, such as a title
    label: str = ""  # of a reference whose text is its own label


@dataclass(frozen=True, slots=True)
class Path:
    start: int
    end: int
    embedded: bool  # an image or the like, which must be beside the page


@dataclass(frozen=True, slots=True)
class Context:
    """What the rest of the page tells about a run."""

    syntax: Syntax
    labels: frozenset[str] = frozenset()  # its link definitions
    includes: bool = False  # whether other files may bring more of them


def label_key(label: str) -> str:
    return " ".join(label.split()).casefold()


_TEMPLATE = r"\{\{.{0,500}?\}\}|\{%.{0,500}?%\}"
_TARGET = re.compile(
    rf"\(\s*(?:<(?P<angled>[^<>\n]*)>|(?P<bare>(?:{_TEMPLATE}|\\\S|[^\s()]|\((?:[^\s()]|\([^\s()]*\))*+\))*+))"
    r"""(?:\s+(?:"(?P<t1>(?:\\.|[^"\\])*+)"|'(?P<t2>(?:\\.|[^'\\])*+)'|\((?P<t3>[^()]*)\)))?\s*\)"""
    r"|\((?P<spaced>[^\s()\"'][^()\n\"']{0,200}\.\w{2,4}(?:#[\w-]*)?)\)",
    re.S,
)
_LABEL = re.compile(r"\[(?!\^)((?:\\.|[^\[\]\\]){0,999})\]")
_ATTRIBUTES = r"""\{(?::|[ ]*[#.][\w-]|[ ]*[\w-]+=)(?:"[^"]*"|[^{}"]){0,500}+\}"""
_FOOTNOTE = re.compile(r"\[\^[^\s\]]+\](?!\()")
_ATTACHED = re.compile(_ATTRIBUTES)
_URL_CHAR = r"[^\s<>`\[\]()\u3000-\u9fff\uac00-\ud7af\uff00-\uffef]"
_FIRST = (
    ("ordered", "", r"<!--\s*para:off\s*-->.*?<!--\s*para:on\s*-->"),
    ("free", "code", r"(?P<run>`++).+?(?<!`)(?P=run)(?!`)"),
    ("", "", r"`+"),
)
_LAST = (
    ("free", "newline", r"(?:(?<! ) {2,}+|\\)\n"),
    ("free", "char", r"\\[!-/:-@\[-`{-~]"),
    ("", "", r"(?<=\w)&(?:rsquo|apos|#39|#8217);"),
    ("free", "char", r"&(?:\w{2,32}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});"),
    ("ordered", "html", r"<!--(?:-?>|.*?-->)|<\?.{0,2000}?\?>|<!\[CDATA\[.*?\]\]>|<![A-Za-z][^<>]*>"),
    ("free", "code", r"<(?:[A-Za-z][\w+.-]{1,31}:[^\s<>]*|[^\s<>@]+@[\w.-]+)>"),
    (
        "free",
        "url",
        rf"(?<![A-Za-z0-9])(?:https?://|ftp://|www\.)(?:{_URL_CHAR}|\({_URL_CHAR}*+\))+(?<![.,;:!?*_~'\"])",
    ),
    ("free", "url", r"(?<![A-Za-z0-9._+-])[A-Za-z0-9][A-Za-z0-9._+-]*+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+"),
    ("free", "", r"\$\$.{1,2000}?\$\$|\$(?![\s$])(?:\\.|[^$\\`]){1,300}+(?<!\s)\$(?!\d)|\$`[^`]+`\$"),
    ("free", "icon", r"(?<![A-Za-z0-9:]):(?:[a-z][a-z0-9_+-]*+|[+-]1|100):"),
    ("free", "", _FOOTNOTE.pattern),
    ("bracket", "", r"!?\[|\]"),
    ("tag", "html", r"<(?=[A-Za-z/>])"),
)
_BRACES = (
    ("ordered", "attributes", _ATTRIBUTES),
    ("free", "", r"\{[^\s{}`\[\]<>]{1,80}\}|\{[{%#]"),
)
# In MDX a bare brace or angle bracket is an error, so each must stay as the source has it.
_JSX = (("ordered", "attributes", r"\{#[^{}\s]+\}"), ("expression", "", r"\{"), ("free", "", r"\}|<(?!\s)"))
_QUOTED = (("free", "code", r'"[^"`\[\]<>*]{1,200}"|“[^”`\[\]<>*]{1,200}”'),)


@dataclass(frozen=True, slots=True)
class _Rule:
    role: str
    kind: str
    pattern: re.Pattern[str]


@cache
def _grammar(syntax: Syntax) -> tuple[re.Pattern[str], tuple[_Rule, ...]]:
    """One pattern that finds the next markup, and the rule behind each of its alternatives."""
    dialect = syntax.rules
    own: tuple[Inline, ...] = dialect.inline
    table = (
        *_FIRST,
        *((rule.role, "template", rule.pattern) for rule in own),
        *_LAST,
        *(_JSX if dialect.jsx else _BRACES),
        *(_QUOTED if syntax.keep_quoted else ()),
        ("run", "", "|".join(f"{re.escape(char)}+" for char in "*_" + dialect.doubles)),
    )
    parts = (re.sub(r"(\(\?P[<=])", rf"\g<1>r{n}", pattern) for n, (_, _, pattern) in enumerate(table))
    # Trying every rule at every letter is slow, and only addresses start with one.
    starts = r"(?=[^\w\s]|_|  +\n|https?:|ftp:|www\.|(?<![A-Za-z0-9._+-])[A-Za-z0-9._+-]++@)"
    search = re.compile(starts + "(?:" + "|".join(f"(?P<_{n}>{p})" for n, p in enumerate(parts)) + ")", re.S)
    return search, tuple(_Rule(role, kind, re.compile(pattern, re.S)) for role, kind, pattern in table)


@dataclass(slots=True)
class Scan:
    """The marks of a run in order, with pairs properly nested."""

    text: str
    context: Context
    marks: list[Mark] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)
    unclosed: str = ""  # the closing tag of a code element that goes on past this run


def scan(text: str, context: Context) -> Scan:
    result = Scan(text, context)
    _Scanner(result, len(text)).run(0)
    result.marks.sort(key=lambda mark: mark.start)
    _untangle(result.marks)
    return result


def _pair(opening: Mark, closing: Mark) -> None:
    opening.role, opening.partner = "open", closing
    closing.role, closing.partner = "close", opening


def _untangle(marks: list[Mark]) -> None:
    """Part the pairs that overlap another, and keep breaks out of those that remain."""
    opened: list[Mark] = []
    for mark in marks:
        if mark.role == "open":
            opened.append(mark)
        elif mark.role == "close":
            while (inner := opened.pop()) is not mark.partner:
                _unpair(inner)
        elif mark.role == "break" and any(outer.kind not in ("html", "template") for outer in opened):
            mark.role = "ordered"
        elif mark.role == "break":
            while opened:
                _unpair(opened.pop(), "break")


def _unpair(mark: Mark, role: Role = "ordered") -> None:
    assert mark.partner
    for half in (mark.partner, mark):
        half.role, half.partner = role, None


class _Scanner:
    def __init__(self, result: Scan, limit: int) -> None:
        self.result, self.text, self.limit = result, result.text, limit
        self.runs: list[Run] = []
        self.brackets: list[tuple[Span, int]] = []  # each with the number of runs before it
        self.tags: dict[str, list[Mark]] = {}

    def run(self, at: int) -> None:
        search, rules = _grammar(self.result.context.syntax)
        while found := search.search(self.text, at, self.limit):
            rule = rules[int(str(found.lastgroup)[1:])]
            start, at = found.span()
            match rule.role:
                case "bracket" if found[0] == "]":
                    at = self._close_bracket(start)
                case "bracket":
                    self.brackets.append((found.span(), len(self.runs)))
                case "run":
                    self.runs.append(Run.at(self.text, start, at))
                case "tag" if rule.kind == "html":
                    at = self._html(start)
                case "expression":
                    at = max(at, markup.braces_end(self.text, start, self.limit))
                    self._add(start, at, "ordered", "template")
                case "free" | "ordered" | "tag":
                    at = self._matched(rule, start)
        self._emphasis(0)

    def _add(self, start: int, end: int, role: Role, kind: str) -> Mark:
        mark = Mark(start, end, role, kind)
        self.result.marks.append(mark)
        return mark

    def _attach(self, mark: Mark) -> int:
        """An attribute list belongs to the markup that it touches."""
        if self.text.startswith("{", mark.end) and (
            found := _ATTACHED.match(self.text, mark.end, self.limit)
        ):
            mark.values += tuple(markup.prose_attributes(self.text, *found.span()))
            mark.end = found.end()
        return mark.end

    def _matched(self, rule: _Rule, start: int) -> int:
        found = rule.pattern.match(self.text, start, self.limit)
        assert found
        groups = found.groupdict()
        if groups.get("inner"):
            opening = self._add(start, found.start("inner"), "open", "wrapper")
            _pair(opening, self._add(found.end("inner"), found.end(), "close", "wrapper"))
            _Scanner(self.result, found.end("inner")).run(found.start("inner"))
            return found.end()
        mark = self._add(start, found.end(), "free" if rule.role == "free" else "ordered", rule.kind)
        for group in ("path", "asset"):
            if groups.get(group):
                self.result.paths.append(Path(*found.span(group), embedded=group == "asset"))
        if groups.get("title"):
            mark.values = (found.span("title"),)
        elif rule.role == "tag" or rule.kind == "attributes" or found[0].startswith("{% include"):
            self._attributes(mark)
        if rule.role == "tag":
            name = groups["name"]
            self._pair_tag(mark, name.lstrip("/ "), closes=name[0] == "/", component=True)
        elif found[0].startswith("```") and "\n" in found[0]:
            mark.role = "break"  # a code fence inside an HTML block
        return self._attach(mark) if rule.kind in ("code", "icon") else mark.end

    def _attributes(self, mark: Mark) -> None:
        mark.values = tuple(markup.prose_attributes(self.text, mark.start, mark.end))
        for span, embedded in markup.path_attributes(self.text, mark.start, mark.end):
            self.result.paths.append(Path(*span, embedded))

    def _html(self, start: int) -> int:
        jsx = DIALECTS[self.result.context.syntax.dialect].jsx
        end = markup.tag_end(self.text, start, self.limit)
        opening = markup.TAG_START.match(self.text, start)
        if end < 0 or not opening or not (opening[2] or jsx):
            return self._add(start, start + 1, "free", "").end if jsx else start + 1
        closes, name = bool(opening[1]), opening[2]
        name = name.lower() if name.isupper() and not jsx else name
        mark = self._add(start, end, "ordered", "html")
        self._attributes(mark)
        if name in markup.VOID_ELEMENTS:
            mark.role = "free"
        elif not closes and self.text[end - 2] != "/" and self._hide_content(mark, name):
            mark.role = "break" if name in markup.CODE_BLOCKS | markup.BLOCK_ELEMENTS else "free"
        elif name in markup.BLOCK_ELEMENTS:
            mark.role = "break"
        elif self.text[end - 2] != "/":
            self._pair_tag(mark, name, closes=closes, component=jsx or not name.islower())
        return mark.end

    def _hide_content(self, mark: Mark, name: str) -> bool:
        """Stretch an opening tag over its element, if that holds no prose."""
        if name in markup.CODE_ELEMENTS or markup.UNTRANSLATED.search(self.text, mark.start, mark.end):
            end = markup.element_end(self.text, name, mark.end, self.limit)
            if end < 0 and (name in markup.CODE_BLOCKS or not self.text[: mark.start].strip()):
                end, self.result.unclosed = self.limit, f"</{name}>"
            if end >= 0:
                mark.end, mark.kind, mark.values = end, "code", ()
            return end >= 0
        short = name == "abbr" and re.compile(r"[^\sa-z<]+s?</abbr>").match(self.text, mark.end, self.limit)
        if short:
            mark.end = short.end()
        return bool(short)

    def _pair_tag(self, mark: Mark, name: str, *, closes: bool, component: bool) -> None:
        waiting = self.tags.setdefault(name, [])
        if not closes:
            waiting.append(mark)
        elif waiting:
            opening = waiting.pop()
            # A component with its content on other lines holds blocks: its line breaks matter.
            after, before = self.text[opening.end : opening.end + 80], self.text[opening.end : mark.start]
            if component and (after.lstrip(" ").startswith("\n") or before.rstrip(" ").endswith("\n")):
                opening.role = mark.role = "break"
            else:
                _pair(opening, mark)

    def _close_bracket(self, at: int) -> int:
        if not self.brackets:
            return at + 1
        (start, inner), runs = self.brackets.pop()
        kind = "image" if inner - start == 2 else "link"
        closing = Mark(at, at + 1, "close", kind)
        own = self.text[inner:at] if at - inner < 1000 else ""
        if target := _TARGET.match(self.text, at + 1, self.limit):
            closing.end = target.end()
            path = next(name for name in ("angled", "bare", "spaced") if target[name] is not None)
            self.result.paths.append(Path(*target.span(path), embedded=kind == "image"))
            closing.values = tuple(target.span(name) for name in ("t1", "t2", "t3") if target[name])
        elif note := _FOOTNOTE.match(self.text, at + 1, self.limit):
            # Generators disagree on whether `[text][^1]` is a link, so it stays as it is.
            closing.end, closing.kind = note.end(), "unknown"
        elif label := _LABEL.match(self.text, at + 1, self.limit):
            closing.end = label.end()
            closing.label = "" if label[1].strip() else own
        elif label_key(own) in self.result.context.labels:
            closing.label = own
        elif self.result.context.includes:
            closing.kind = kind = "unknown"  # perhaps a reference, so its text must stay
        else:
            closing.kind = kind = "brackets"
            start = inner - 1
        if kind != "brackets":
            self._emphasis(runs)
        self.result.marks.append(closing)
        _pair(self._add(start, inner, "open", kind), closing)
        return self._attach(closing)

    def _emphasis(self, first: int) -> None:
        for kind, opening, closing in pair_runs(self.runs[first:]):
            mark = self._add(*closing, "close", kind)
            _pair(self._add(*opening, "open", kind), mark)
        del self.runs[first:]
