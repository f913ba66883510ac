"""Finds the markup in a run of inline text.

This is not markdown-it's inline parser, which knows no offsets and sees no link where the target holds
a template or the definition is in another file. The tests compare the two on generated text, and
benchmarks/pages.py compares them on the CommonMark examples.
"""

import re

from para_bot.document.page import PathSpan
from para_bot.formats.markdown.dialect import which_of
from para_bot.formats.markdown.inline import markup
from para_bot.formats.markdown.inline.arguments import prose_arguments, prose_attributes, sentences_in
from para_bot.formats.markdown.inline.emphasis import Run, pair_runs
from para_bot.formats.markdown.inline.grammar import ATTRIBUTES, FOOTNOTE, LABEL, TARGET, InlineRule, grammar
from para_bot.formats.markdown.inline.marks import (
    Context,
    InlineScan,
    Mark,
    MarkRole,
    label_key,
    pair,
    untangle,
)
from para_bot.formats.markdown.inline.markup import Span
from para_bot.formats.markdown.inline.names import NAME, name_patterns
from para_bot.formats.markdown.inline.quotations import QuotationMatcher
from para_bot.formats.markdown.inline.sentence import is_sentence

_ABBREVIATION = re.compile(r"[^\sa-z<]+s?</abbr>")
_OPTION = r"(?<!\S):[A-Za-z][\w-]*+(?!:)\S*+"  # Docsify's, in a link's title: `:size=50%`, `:no-zoom`
_AMONG_OPTIONS = re.compile(rf"(?>{_OPTION}\s*+)*+(?P<words>(?>(?!\s*+{_OPTION})\s*+\S++)*+)")
_SPACE = re.compile(r"\s*+")
_LINE_END = re.compile(r" *\n")


def scan(text: str, context: Context, hidden: str | None = None) -> InlineScan:
    """Return the markup and the paths in `text`. With `hidden`, only the quotations in that are kept."""
    result = InlineScan(text, context)
    _Scanner(result, len(text), hidden).run(0)
    result.marks.sort(key=lambda mark: mark.start)
    untangle(result.marks)
    return result


def _sentence_among_options(title: str, offset: int) -> tuple[Span, ...]:
    """Return the place of the sentence in a title such as `A cat at rest :size=50%`, if it has one."""
    found = _AMONG_OPTIONS.match(title)
    if not found or not is_sentence(found["words"]):
        return ()
    return ((offset + found.start("words"), offset + found.end("words")),)


class _Scanner:
    """Adds marks to an `InlineScan`. A method that takes some markup returns the offset to go on from."""

    def __init__(self, result: InlineScan, limit: int, hidden: str | None) -> None:
        self.result, self.text, self.limit, self.hidden = result, result.text, limit, hidden
        self.syntax = result.context.syntax
        self.quotations = QuotationMatcher(result, limit, hidden)
        self.runs: list[Run] = []
        self.brackets: list[tuple[Span, int]] = []  # each with the number of runs before it
        self.unclosed_brace = False
        self.last_link = -1  # where it starts
        self.tags: dict[str, list[Mark]] = {}

    def run(self, at: int) -> None:
        search, rules = grammar(self.syntax)
        # Of those that start at the same place, the earlier one here is taken.
        patterns = (*map(re.compile, self.syntax.protect), search, *name_patterns(self.text))
        upcoming = [pattern.search(self.text, at, self.limit) for pattern in patterns]
        while found := self._next(upcoming, at):
            if found.re is not search:
                at = self._take_name(found)
                continue
            rule = rules[which_of(found)]
            start, at = found.span()
            match rule.role:
                case "bracket" if found[0] == "]":
                    at = self._close_bracket(start)
                case "bracket":
                    self.brackets.append((found.span(), len(self.runs)))
                case "run":
                    self.runs.append(Run.at(self.text, start, at))
                case "tag" if rule.kind == "html":
                    at = self._take_html(start)
                case "quote" if quote := self.quotations.take(start):
                    self.result.marks.append(quote)
                    at = self._attach(quote)
                case "expression":
                    at = self._take_expression(start)
                case "free" | "ordered" | "call" | "tag":
                    at = self._take_match(rule, start)
        self._pair_emphasis(0)

    def _next(self, upcoming: list[re.Match[str] | None], at: int) -> re.Match[str] | None:
        """Return the first match from `at` on. `upcoming` keeps each pattern's next one."""
        first = None
        for n, found in enumerate(upcoming):
            if found and found.start() < at:
                upcoming[n] = found = found.re.search(self.text, at, self.limit)
            if found and (not first or found.start() < first.start()):
                first = found
        return first if at < self.limit else None

    def _take_name(self, found: re.Match[str]) -> int:
        """Take a name, or a match of the user's pattern. If that fills its line, the line stays its own."""
        start, end = found.span()
        if start == end:
            return end + 1
        fills_line = markup.starts_line(self.text, start) and self.text[end : end + 1] in ("", "\n")
        self._add(start, end, "ordered" if fills_line and found.re is not NAME else "free", "name")
        return end

    def _add(self, start: int, end: int, role: MarkRole, kind: str) -> Mark:
        mark = Mark(start, end, role, kind)
        self.result.marks.append(mark)
        return mark

    def _attach(self, mark: Mark) -> int:
        """Stretch a mark over an attribute list that touches it."""
        if self.text.startswith("{", mark.end) and (
            found := ATTRIBUTES.match(self.text, mark.end, self.limit)
        ):
            mark.values += tuple(prose_attributes(self.text, *found.span(), self.syntax))
            mark.end = found.end()
        return mark.end

    def _take_match(self, rule: InlineRule, start: int) -> int:
        found = rule.pattern.match(self.text, start, self.limit)
        assert found
        groups = found.groupdict()
        for group in ("path", "asset"):
            if groups.get(group):
                self.result.paths.append(PathSpan(*found.span(group), embedded=group == "asset"))
        if groups.get("inner"):
            opening = self._add(start, found.start("inner"), "open", "wrapper")
            closing = self._add(found.end("inner"), found.end(), "close", "wrapper")
            closing.values = tuple(sentences_in(self.text, start, found.end(), [found.span("inner")]))
            pair(opening, closing)
            _Scanner(self.result, found.end("inner"), self.hidden).run(found.start("inner"))
            return found.end()
        mark = self._add(start, found.end(), "free" if rule.role == "free" else "ordered", rule.kind)
        titles = [found.span("title")] if groups.get("title") else []
        if not titles and (rule.role in ("call", "tag") or rule.kind == "attributes"):
            self._read_attributes(mark)
        elif rule.kind == "template":
            mark.values = tuple(sorted(titles + sentences_in(self.text, *found.span(), titles)))
        if rule.role == "tag":
            name = groups["name"]
            self._pair_tag(mark, name.lstrip("/ "), closes=name[0] == "/", component=True)
        elif found[0].startswith("```") and "\n" in found[0]:
            mark.role = "break"  # a code fence inside an HTML block
        return self._attach(mark) if rule.kind in ("code", "icon") else mark.end

    def _read_attributes(self, mark: Mark) -> None:
        place = self.text, mark.start, mark.end
        mark.values = tuple(sorted((*prose_attributes(*place, self.syntax), *prose_arguments(*place))))
        for span, embedded in markup.path_attributes(self.text, mark.start, mark.end):
            self.result.paths.append(PathSpan(*span, embedded))

    def _take_expression(self, start: int) -> int:
        """Take an MDX expression. One that never closes is an error, so no later one is looked into."""
        end = -1 if self.unclosed_brace else markup.braces_end(self.text, start, self.limit)
        self.unclosed_brace = end < 0
        mark = self._add(start, max(end, start + 1), "ordered", "template")
        self._add_imports(mark)
        return mark.end

    def _add_imports(self, mark: Mark) -> None:
        found = markup.imports(self.text, mark.start, mark.end)
        self.result.paths += [PathSpan(*span, embedded=False) for span in found]

    def _take_html(self, start: int) -> int:
        jsx = self.syntax.spec.jsx
        end = markup.tag_end(self.text, start, self.limit)
        opening = markup.TAG_START.match(self.text, start)
        if end < 0 or not opening or not (opening[2] or jsx):
            return self._add(start, start + 1, "free", "").end if jsx else start + 1
        closes, name = bool(opening[1]), opening[2]
        name = name.lower() if name.isupper() and not jsx else name
        mark = self._add(start, end, "ordered", "html")
        self._read_attributes(mark)
        if jsx:
            self._add_imports(mark)
        if name in markup.VOID_ELEMENTS:
            mark.role = "free"
        elif not closes and self.text[end - 2] != "/" and self._hide_content(mark, name):
            mark.role = "break" if name in markup.CODE_BLOCKS | markup.BLOCK_ELEMENTS else "free"
            if name == "script":
                self._add_imports(mark)
        elif name in markup.BLOCK_ELEMENTS:
            mark.role = "break"
        elif self.text[end - 2] != "/":
            self._pair_tag(mark, name, closes=closes, component=jsx or not name.islower())
        return mark.end

    def _hide_content(self, mark: Mark, name: str) -> bool:
        """Stretch an opening tag over its element if that holds no prose, and return whether it did."""
        if name in markup.CODE_ELEMENTS or markup.UNTRANSLATED.search(self.text, mark.start, mark.end):
            end = markup.element_end(self.text, name, mark.end, self.limit)
            if end < 0 and (name in markup.CODE_BLOCKS or _SPACE.fullmatch(self.text, 0, mark.start)):
                end, self.result.unclosed = self.limit, f"</{name}>"
            if end >= 0:
                mark.end, mark.kind, mark.values = end, "code", ()
            return end >= 0
        short = name == "abbr" and _ABBREVIATION.match(self.text, mark.end, self.limit)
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
            if component and (
                _LINE_END.match(self.text, opening.end) or markup.starts_line(self.text, mark.start)
            ):
                opening.role = mark.role = "break"
            else:
                pair(opening, mark)

    def _close_bracket(self, at: int) -> int:
        if not self.brackets:
            return at + 1
        (start, inner), runs = self.brackets.pop()
        kind = "image" if inner - start == 2 else "link"
        closing = Mark(at, at + 1, "close", kind)
        own = self.text[inner:at] if at - inner < 1000 else ""
        if target := TARGET.match(self.text, at + 1, self.limit):
            closing.end = target.end()
            path = next(name for name in ("angled", "bare", "spaced") if target[name] is not None)
            title = next((name for name in ("t1", "t2", "t3") if target[name]), "")
            options = title and re.search(_OPTION, target[title])
            embedded = kind == "image" or bool(options and ":include" in target[title])
            self.result.paths.append(PathSpan(*target.span(path), embedded))
            if options:
                closing.values = _sentence_among_options(target[title], target.start(title))
            elif title:
                closing.values = (target.span(title),)
            if kind == "link" and self.last_link > start:
                closing.kind = kind = "unknown"  # generators disagree on a link inside a link
            elif kind == "link":
                self.last_link = start
        elif note := FOOTNOTE.match(self.text, at + 1, self.limit):
            # Generators disagree on whether `[text][^1]` is a link, so it stays as it is.
            closing.end, closing.kind = note.end(), "unknown"
        elif label := LABEL.match(self.text, at + 1, self.limit):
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
            self._pair_emphasis(runs)
        self.result.marks.append(closing)
        pair(self._add(start, inner, "open", kind), closing)
        return self._attach(closing)

    def _pair_emphasis(self, first: int) -> None:
        if len(self.runs) == first:
            return
        for kind, opening, closing in pair_runs(self.runs[first:]):
            mark = self._add(*closing, "close", kind)
            pair(self._add(*opening, "open", kind), mark)
        del self.runs[first:]
