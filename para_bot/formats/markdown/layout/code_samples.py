"""Code samples in which people translated comments and strings, when the source's sample changes."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from para_bot.document.format import MergedSample
from para_bot.document.page import Block
from para_bot.sequences import equal_runs, gaps, in_order
from para_bot.similarity import adds_words, tokens

# The common spellings of all languages at once. A mark that starts a comment to the end of the line stands
# apart from the code, so that an address, a colour or an option is none.
_PROSE = re.compile(
    r"""(?P<comment>(?<![\w/*])/\*(?s:.*?)\*/|<!--(?s:.*?)-->|\"\"\"(?s:.*?)\"\"\"|'''(?s:.*?)'''"""
    r"|(?<![^\s;,{(])(?://|#++(?=\s|[^\0-\x7f])|--\s).*|(?m:^[ \t]*+(?:;|%\s).*))"
    r"""|"(?>\\.|[^"\\\n])*+"|'(?>\\.|[^'\\\n])*+'|(?<=>)[^<>{}=;\n]++(?=</)"""
)
_NAME = re.compile(r"[^\W\d]\w+")


class _Line(NamedTuple):
    text: str
    bare: str  # without its comments
    code: str  # nor its strings

    @property
    def indent(self) -> str:
        return self.text.removesuffix(self.text.lstrip())

    @property
    def comment(self) -> str:
        """The comment that ends it, after some code."""
        return self.text.removeprefix(self.bare.rstrip()).strip() if self.bare.strip() else ""


class _Edit(NamedTuple):
    """Lines of the old source's sample, and the translation's lines in their place."""

    span: range
    lines: list[_Line]


def merge_sample(old: Block, new: Block, target: Block) -> MergedSample:
    """Return the new sample with the translation's version of each line that the source did not change.

    Changes to the code itself come along all together or not at all, as half of a renaming would not run.
    """
    was, now, own = (_lines(block.body) for block in (old, new, target))
    gained, dropped = set(_codes(now)) - set(_codes(was)), set(_codes(was)) - set(_codes(now))
    has_new_code = gained <= set(_codes(own)) and dropped.isdisjoint(_codes(own))
    if has_new_code and (gained or dropped):
        return MergedSample(target.body, lost=False, was_current=True)
    places = dict(equal_runs(_gists(was), _gists(now)))
    added = [line for j, line in enumerate(now) if j not in places.values()]
    edits = [
        edit for edit in _edits(was, own) if edit.span or not set(_texts(edit.lines)) <= set(_texts(added))
    ]
    of_code = [edit for edit in edits if _codes(was[i] for i in edit.span) != _codes(edit.lines)]
    replaced = _names(was[i] for edit in of_code for i in edit.span) - _names(own)
    keeps_code = all(_place(edit.span, places) for edit in of_code) and not replaced & _names(added)
    merged = [[line.text] for line in now]
    for edit in edits:
        if (place := _place(edit.span, places)) and (keeps_code or edit not in of_code):
            indents = was[edit.span.start - (not edit.span)].indent, now[place.start].indent
            lines = [_reindented(line.text, *indents) for line in edit.lines]
            merged[place.start] = lines if edit.span else merged[place.start] + lines
            for j in place[1:]:
                merged[j] = []
        elif len(edit.span) == len(edit.lines) == 1:  # its code changed, and perhaps not its comment
            english, translated = was[edit.span.start].comment, edit.lines[0].comment
            for j, line in enumerate(now):
                if english and translated and line.comment == english and line in added:
                    merged[j] = [line.text.rstrip().removesuffix(english) + translated]
    text = "".join(f"{line}\n" for lines in merged for line in lines)
    written = " ".join(line.text for edit in edits for line in edit.lines)
    lost = adds_words(written.split(), [*text.split(), *old.body.split()]) or bool(of_code and not keeps_code)
    lost |= _is_indented_anew(was, own)
    same_but_comments = _texts(now, bare=True) == _texts(own, bare=True)
    return MergedSample(text, lost, same_but_comments or (has_new_code and lost))


def _lines(sample: str) -> list[_Line]:
    def blanked(found: re.Match[str]) -> str:
        return "\n" * found[0].count("\n")

    bare = _PROSE.sub(lambda found: blanked(found) if found["comment"] else found[0], sample)
    versions = (text.split("\n")[:-1] for text in (sample, bare, _PROSE.sub(blanked, sample)))
    return list(map(_Line, *versions))


def _texts(lines: list[_Line], *, bare: bool = False) -> list[str]:
    if bare:
        return [text for line in lines if (text := line.bare.strip())]
    return [line.text.strip() for line in lines]


def _gists(lines: list[_Line]) -> list[str]:
    """Return the lines without the case and the punctuation of their comments and strings."""
    return [" ".join([line.code.strip(), *tokens(line.text)]) for line in lines]


def _codes(lines: Iterable[_Line]) -> list[str]:
    return [code for line in lines if (code := "".join(line.code.split()))]


def _names(lines: Iterable[_Line]) -> set[str]:
    return {name for line in lines for name in _NAME.findall(line.code)}


def _edits(was: list[_Line], own: list[_Line]) -> Iterator[_Edit]:
    """Yield how the translation differs: a line of code at a time, and each comment between those whole."""
    for these, those in gaps(equal_runs(_texts(was), _texts(own)), len(was), len(own)):
        same_code = in_order(
            these, those, lambda i, j: 1 if _codes([was[i]]) == _codes([own[j]]) != [] else -1
        )
        i, j = these.start, those.start
        for next_i, next_j in (*same_code, (these.stop, those.stop)):
            if i < next_i or j < next_j:
                yield _Edit(range(i, next_i), own[j:next_j])
            if next_i < these.stop:
                yield _Edit(range(next_i, next_i + 1), [own[next_j]])
            i, j = next_i + 1, next_j + 1


def _is_indented_anew(was: list[_Line], own: list[_Line]) -> bool:
    """Return whether the translation has shifted some lines of code against the others."""
    same = ((was[i], own[j]) for i, j in equal_runs(_texts(was), _texts(own)) if was[i].code.strip())
    return len({len(theirs.indent) - len(line.indent) for line, theirs in same}) > 1


def _place(span: range, places: dict[int, int]) -> range:
    """Return where some old lines are in the new sample; empty unless they are still together.

    For lines that the translation inserted, it is the line before them.
    """
    span = span or range(span.start - 1, span.start)
    first = places.get(span.start, -1)
    is_whole = all(places.get(i) == first + n for n, i in enumerate(span))
    return range(first, first + len(span)) if is_whole else range(0)


def _reindented(line: str, old: str, new: str) -> str:
    return new + line.removeprefix(old) if line.startswith(old) and line.strip() else line
