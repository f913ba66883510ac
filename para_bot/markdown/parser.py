"""From a page's text to its blocks and units."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from para_bot.dialects import Syntax
from para_bot.markdown.front_matter import front_matter
from para_bot.markdown.inline import Context, Path, Scan, label_key, scan
from para_bot.markdown.leaves import Leaf, outline
from para_bot.markdown.markup import BLOCK_ELEMENTS, CODE_ELEMENTS, TAG_START, UNTRANSLATED, Span, tag_end
from para_bot.markdown.masking import phrases
from para_bot.markdown.page import Block, Heading, Page
from para_bot.markdown.unit import Setting, Unit

_LABELS = re.compile(r"^[ \t>]*\[(?!\^)((?:\\.|[^\[\]\\]){1,999})\]:", re.M)
_INCLUDES = re.compile(r"-8<-|\{[{%][<%-]?\s*#?include|@include:|\{include\}")
_SKIP = re.compile(r"[\s>]*(?:<!--|\{/\*|%)\s*para:\s*(skip-page|skip|off|on)\s*(?:-->|\*/\})?\s*", re.I)
_SKIP_PAGE = re.compile(r"translate\s*[:=]\s*(?:false|no)\s*", re.I)
_TASK = re.compile(r"\[[ xX]\][ \t]+")
_CELL = re.compile(r"(?:\\.|[^|\\\n]|\\$)+")
_CELL_WITH_CODE = re.compile(r"(?:(`+)[^\n]+?\1|\\.|[^|\\\n]|\\$)+")
_HTML_ANCHOR = r"""<a\s+(?:id|name)=["'][^"']*["']\s*(?:/>|>\s*</a>)"""
_HEADING_START = re.compile(rf"(?:#{{1,6}}(?=\s))?(?:[ \t]*{_HTML_ANCHOR})*[ \t]*")
_HEADING_END = re.compile(
    rf"(?<![ \t])(?:[ \t]+#+)?(?:[ \t]*{_HTML_ANCHOR})?"
    r"(?:[ \t]*(?P<attributes>\\?\{(?:/\*|:|[ ]*[#.][\w-]|[ ]*[\w-]+=)[^{}]*\}))?(?:[ \t]+#+)?[ \t]*$"
)


def parse(text: str, syntax: Syntax) -> Page:
    """`text` has LF line ends, as `page.decode` gives it."""
    text = text if text.endswith("\n") or not text else text + "\n"
    labels = frozenset(label_key(label) for label in _LABELS.findall(text))
    context = Context(syntax, labels, includes=bool(_INCLUDES.search(text)))
    blocks = front_matter(text, context)
    line = blocks[-1].last_line if blocks else 0
    offsets = [0, *accumulate(len(each) + 1 for each in text.split("\n")[:-1])]
    found = outline(text, syntax, line)
    at = offsets[line]
    hidden_until = 0  # the offset where a code element that spans several blocks closes
    for leaf in _with_strays(text, offsets, line, found.leaves):
        start, end = offsets[leaf.first], offsets[leaf.first + len(leaf.starts)]
        reader = _Reader(text[start:end], start, leaf, context)
        blocks.append(reader.block(text[at:start], hidden=start < hidden_until))
        if reader.unclosed and start >= hidden_until:
            hidden_until = text.find(reader.unclosed, end) + 1
        at = end
    return Page(
        tuple(_apply_skips(blocks, found.ends) if "para:" in text or "ranslate" in text else blocks),
        text[at:],
    )


def _with_strays(text: str, offsets: list[int], line: int, leaves: list[Leaf]) -> Iterator[Leaf]:
    """The leaves, and one for each line that holds only a container's mark, such as an empty list item."""
    for leaf in (*leaves, None):
        for stray in range(line, leaf.first if leaf else len(offsets) - 1):
            if text[offsets[stray] : offsets[stray + 1]].strip("> \t\n"):
                yield Leaf("marker", stray, [offsets[stray]], 0)
        if leaf:
            yield leaf
            line = leaf.first + len(leaf.starts)


def _apply_skips(blocks: list[Block], ends: dict[int, int]) -> Iterator[Block]:
    """Take the units out of what authors marked as not to be translated."""
    marks = [
        found[1].lower() if block.kind != "code" and (found := _SKIP.fullmatch(block.body)) else ""
        for block in blocks
    ]
    whole = "skip-page" in marks or any(b.kind == "front" and _SKIP_PAGE.fullmatch(b.body) for b in blocks)
    off, until, previous = False, 0, ""
    for block, mark in zip(blocks, marks, strict=True):
        off = {"off": True, "on": False}.get(mark, off)
        if previous == "skip":
            until = max(until, ends.get(block.line - 1, block.last_line))
        previous = mark
        kept = whole or off or block.line <= until
        yield replace(block, frame=(block.body,), units=()) if kept else block


class _Reader:
    """Cuts one leaf into units. Offsets count from the start of the leaf's first line."""

    def __init__(self, body: str, offset: int, leaf: Leaf, context: Context) -> None:
        self.body, self.offset, self.leaf, self.context = body, offset, leaf, context
        self.start = leaf.starts[0] - offset
        self.units: list[tuple[Span, Unit]] = []
        self.paths = [Path(start - offset, end - offset, embedded) for (start, end), embedded in leaf.paths]
        self.unclosed = ""
        self.view = body
        if len(leaf.starts) > 1 and ">" in body[: self.start]:
            # The same offsets, with spaces for the quotes' marks.
            lines, at = [], 0
            for start, text in zip(leaf.starts, body.split("\n"), strict=False):
                lines.append(text[start - offset - at :].rjust(len(text)))
                at += len(text) + 1
            self.view = "\n".join(lines) + "\n"

    def block(self, gap: str, *, hidden: bool) -> Block:
        leaf, body = self.leaf, self.body
        heading = None if hidden else self._read()
        self.units.sort(key=lambda placed: placed[0])
        frame, at = [], 0
        for (start, end), _ in self.units:
            frame.append(body[at:start])
            at = end
        units = tuple(unit for _, unit in self.units)
        return Block(
            leaf.kind,
            leaf.depth,
            gap,
            body,
            leaf.first + 1,
            (*frame, body[at:]),
            units,
            tuple(self.paths),
            heading=heading,
        )

    def _read(self) -> Heading | None:
        end = len(self.body) - 1
        match self.leaf.kind:
            case "heading":
                return self._heading()
            case "paragraph":
                task = _TASK.match(self.body, self.start) if self.body[: self.start].strip("> ") else None
                self._run(task.end() if task else self.start, len(self.body.rstrip()), "paragraph")
            case "html":
                # A tag alone on the first line is what makes this an HTML block, so it stays alone.
                first = tag_end(self.view, self.start, end)
                cut = (
                    first
                    if self.view[first:].lstrip(" \t")[:1] == "\n" and _is_inline(self.view, self.start)
                    else self.start
                )
                self._run(self.start, cut, "html")
                self._run(cut, end, "html")
            case "row":
                # Python-Markdown lets a code span hold a bar; elsewhere a bar always ends the cell.
                cells = _CELL_WITH_CODE if self.context.syntax.rules.lenient else _CELL
                for cell in cells.finditer(self.body, self.start, end):
                    self._run(*cell.span(), "cell")
        for start, end in self.leaf.titles:
            quoted = self.body[start - self.offset - 1] == '"'
            self._run(start - self.offset, end - self.offset, "quoted" if quoted else "title")
        return None

    def _run(self, start: int, end: int, setting: Setting) -> Scan:
        scanned = scan(self.view[start:end], self.context)
        self.paths += [Path(start + path.start, start + path.end, path.embedded) for path in scanned.paths]
        self.unclosed = scanned.unclosed
        line, counted = self.leaf.first + 1, 0
        for (first, last), phrase, is_value in phrases(scanned):
            first, last = first + start, last + start
            line, counted = line + self.body.count("\n", counted, first), first
            place: Setting = "quoted" if is_value else setting
            quote = self.body[first - 1] if place == "quoted" else ""
            unit = Unit(
                phrase, self.body[first:last], line, place, self.context, self._indent(first, last), quote
            )
            self.units.append(((first, last), unit))
        return scanned

    def _indent(self, start: int, end: int) -> str:
        second = self.body.find("\n", start, end) + 1
        if second:
            rest = self.view[second:end]
            return self.body[second : second + len(rest) - len(rest.lstrip(" \t"))]
        return re.sub(r"[^>\t]", " ", self.body[: self.start])

    def _heading(self) -> Heading:
        body = self.body
        underlined = len(self.leaf.starts) > 1
        limit = body.rindex("\n", 0, -1) if underlined else len(body) - 1
        opening = _HEADING_START.match(body, self.start, limit)
        assert opening
        start = opening.end()
        closing = _HEADING_END.search(body, start, limit)
        end = closing.start() if closing else start
        attributes = (closing and closing["attributes"]) or ""
        explicit = re.search(r"#([^\s{}*\\]+)", attributes)
        level = 1 + ("-" in body[limit:]) if underlined else opening[0].split("<")[0].count("#")
        shown = _shown(self._run(start, end, "heading"))
        close = closing.end("attributes") - 1 if closing and attributes else -1
        return Heading(level, shown, explicit[1] if explicit else "", start, end, close)


def _is_inline(text: str, start: int) -> bool:
    """Whether a tag starts here that could share a sentence with the text after it."""
    tag = TAG_START.match(text, start)
    return bool(
        tag and tag[2] not in CODE_ELEMENTS | BLOCK_ELEMENTS and not UNTRANSLATED.search(text.split("\n")[0])
    )


def _shown(scanned: Scan) -> str:
    """A heading's text as its generator sees it when it makes the id; empty if a template decides."""
    out, at = [], 0
    for mark in scanned.marks:
        if mark.start < at:
            continue
        out.append(scanned.text[at : mark.start])
        raw, at = scanned.text[mark.start : mark.end], mark.end
        if mark.kind == "template" and raw.startswith(("{{", "{%")):
            return ""
        if mark.kind == "image" and mark.partner:
            at = mark.partner.end
        elif mark.kind == "code":
            out.append(
                raw.strip("`").strip() if raw[0] == "`" else html.unescape(re.sub(r"</?\w+[^<>:]*>", "", raw))
            )
        elif mark.kind == "char":
            out.append(html.unescape(raw.removeprefix("\\")))
        elif mark.kind in ("url", "brackets", "") or (
            mark.kind == "icon" and scanned.context.syntax.dialect == "github"
        ):
            out.append(raw)
    return "".join([*out, scanned.text[at:]]).replace("\n", " ")
