"""Cuts the lines of one leaf into a block's frame and units."""

import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from para_bot.document.page import FROM_SITE, Block, Heading, Kind, PathSpan, Setting, Unit
from para_bot.document.phrase import opening_quote
from para_bot.errors import PageError
from para_bot.formats.markdown.blocks.headings import read_heading
from para_bot.formats.markdown.blocks.leaves import Leaf
from para_bot.formats.markdown.blocks.roles import with_role
from para_bot.formats.markdown.inline import markup
from para_bot.formats.markdown.inline.marks import MAX_NESTING, Context, TooDeepError
from para_bot.formats.markdown.inline.markup import Span
from para_bot.formats.markdown.inline.masking import find_phrases

MAX_UNIT_CHARS = 50_000
_TASK = re.compile(r"\[[ xX]\][ \t]+")
_CELL = re.compile(r"(?:\\.|[^|\\\n]|\\$)+")
_CELL_WITH_CODE = re.compile(r"(?:(`++)(?>[^`\n]++|(?!\1(?!`))`++)++\1|`++|\\.|[^|\\\n]|\\$)+")
_LINE_END = re.compile(r"[ \t]*\n")
_YAML_KEY = re.compile(r"[ \t]*+[\w-]++:[ \t]++")  # among the options of a directive
_NOT_QUOTE_MARK = re.compile(r"[^>\t]")
_SHORT_LEAF = 2000  # characters


def read_leaf(
    leaf: Leaf, body: str, offset: int, gap: str, context: Context, *, hidden: bool
) -> tuple[Block, str]:
    """Return a leaf's block, and the closing tag of a code element that it leaves open, if any.

    `body` starts at `offset` in the page. A `hidden` leaf is inside such an element, and has no units.
    """
    starts = tuple([start - offset for start in leaf.starts])
    titles = tuple([(start - offset, end - offset) for start, end in leaf.titles]) if leaf.titles else ()
    paths = tuple([PathSpan(a - offset, b - offset, x) for (a, b), x in leaf.paths]) if leaf.paths else ()
    read, line = _read if len(body) < _SHORT_LEAF else _read.__wrapped__, leaf.first + 1
    try:
        block, unclosed = read(leaf.kind, body, starts, titles, paths, context, hidden)
    except TooDeepError:
        raise PageError(
            f"line {line} has markup nested more than {MAX_NESTING} deep. Flatten it, or exclude it"
        ) from None
    units = []
    for unit in block.units:
        if len(unit.phrase.text) > MAX_UNIT_CHARS:
            raise PageError(
                f"line {line + unit.line} starts a paragraph of more than {MAX_UNIT_CHARS:,} characters."
                " Split it, or exclude the page"
            )
        units.append(replace(unit, line=line + unit.line))
    return replace(block, depth=leaf.depth, gap=gap, line=line, units=tuple(units)), unclosed


@lru_cache(maxsize=2048)  # a page shares most leaves with its other versions, such as that with new links
def _read(
    kind: Kind,
    body: str,
    starts: tuple[int, ...],
    titles: tuple[Span, ...],
    paths: tuple[PathSpan, ...],
    context: Context,
    hidden: bool,
) -> tuple[Block, str]:
    """Return what `read_leaf` does, as if the leaf were alone on line 0."""
    reader = _Reader(kind, body, starts, paths, context)
    if not hidden:
        reader.read(titles)
    return with_role(reader.block()), reader.unclosed


class _Reader:
    """Collects the units and paths of one leaf. Offsets count from the start of the leaf's first line."""

    def __init__(
        self, kind: Kind, body: str, starts: Sequence[int], paths: Sequence[PathSpan], context: Context
    ) -> None:
        self.kind, self.body, self.starts, self.context = kind, body, starts, context
        self.start = starts[0]
        self.units: list[tuple[Span, Unit]] = []
        self.paths = list(paths)
        self.unclosed = ""
        self.heading: Heading | None = None
        self.view = _without_quote_marks(body, starts)

    def block(self) -> Block:
        """Return the block, with what has been read."""
        body, paths = self.body, list(self.paths)
        if includes := self.context.syntax.spec.includes:
            for found in re.finditer(includes, body):
                kind = str(found.lastgroup)
                paths.append(
                    PathSpan(*found.span(kind), kind == "asset", FROM_SITE * kind.startswith("site"))
                )
        frame, units, at = [], [], 0
        for (start, end), unit in sorted(self.units, key=lambda placed: placed[0]):
            frame.append(body[at:start])
            units.append(unit)
            at = end
        frame.append(body[at:])
        return Block(
            self.kind, 0, "", body, 0, tuple(frame), tuple(units), tuple(paths), heading=self.heading
        )

    def read(self, titles: Sequence[Span]) -> None:
        """Find the leaf's prose, which depends on its kind."""
        end = len(self.body) - 1
        match self.kind:
            case "heading":
                self.heading = heading = read_heading(self.view, self.start, self.context)
                underlined = len(self.starts) > 1
                self._add_units(heading.start, heading.end, "paragraph" if underlined else "heading")
                return
            case "paragraph":
                task = _TASK.match(self.body, self.start) if self.body[: self.start].strip("> ") else None
                self._add_units(task.end() if task else self.start, len(self.body.rstrip()), "paragraph")
            case "html":
                # A tag alone on the first line is what makes this an HTML block, so it stays alone.
                cut = self._lone_tag_end(end)
                self._add_units(self.start, cut, "html")
                self._add_units(cut, end, "html")
            case "row":
                # Python-Markdown lets a code span hold a bar; elsewhere a bar always ends the cell.
                cells = _CELL_WITH_CODE if self.context.syntax.spec.lenient else _CELL
                for cell in cells.finditer(self.body, self.start, end):
                    self._add_units(*cell.span(), "cell")
        for start, end in titles:
            quoted = self.body[start - 1] in "\"'"
            self._add_units(start, end, "quoted" if quoted else "title")

    def _lone_tag_end(self, limit: int) -> int:
        """Return the end of a first tag that has its line to itself, as a `<Card>` above its text does."""
        tag, end = markup.TAG_START.match(self.view, self.start), markup.tag_end(self.view, self.start, limit)
        if not tag or end < 0 or tag[2] in markup.CODE_ELEMENTS or tag[2] in markup.BLOCK_ELEMENTS:
            return self.start
        alone = _LINE_END.match(self.view, end) and not markup.UNTRANSLATED.search(self.view, 0, end)
        return end if alone else self.start

    def _add_units(self, start: int, end: int, setting: Setting) -> None:
        """Add the units and paths of one run of inline text."""
        run = find_phrases(self.view[start:end], self.context)
        self.paths += [PathSpan(start + path.start, start + path.end, path.embedded) for path in run.paths]
        self.unclosed = run.unclosed
        line = counted = 0
        for (first, last), phrase, is_value in run.phrases:
            first, last = first + start, last + start
            if setting != "cell":
                line += self.body.count("\n", counted, first)
            counted = first
            place: Setting = "quoted" if is_value else setting
            quote = opening_quote(self.body, first) if place == "quoted" else ""
            if place == "cell" and start > self.start:
                quote = "|"
            elif place == "title" and _YAML_KEY.fullmatch(
                self.body, self.body.rfind("\n", 0, first) + 1, first
            ):
                quote = ":"
            unit = Unit(
                phrase, self.body[first:last], line, place, self.context, self._indent(first, last), quote
            )
            self.units.append(((first, last), unit))

    def _indent(self, start: int, end: int) -> str:
        """Return what stands before a further line of the unit between two offsets."""
        second = self.body.find("\n", start, end) + 1
        if second:
            rest = self.view[second:end]
            return self.body[second : second + len(rest) - len(rest.lstrip(" \t"))]
        return _NOT_QUOTE_MARK.sub(" ", self.body[: self.start]) if self.start else ""


def _without_quote_marks(body: str, starts: Sequence[int]) -> str:
    """Return a quoted block's lines with spaces up to where each one's content `starts`, so offsets hold."""
    if len(starts) == 1 or ">" not in body[: starts[0]]:
        return body
    lines, at = [], 0
    for start, text in zip(starts, body.split("\n"), strict=False):
        lines.append(text[start - at :].rjust(len(text)))
        at += len(text) + 1
    return "\n".join(lines) + "\n"
