"""Texts with words marked: those that another version lacks, or those that the model was unsure of."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby
from typing import NamedTuple

from rapidfuzz.distance import Indel

from para_bot.report.text import links_in, passage, with_links_as_words
from para_bot.tags import DENSE

# Chinese, Japanese, Thai, Lao, Tibetan, Burmese and Khmer put no space between words.
_UNSPACED = f"{DENSE.pattern[1:-1]}\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff\U00020000-\U0003ffff"
# Their vowels and tones that are written on a letter, and must stay with it.
_ON_A_LETTER = (
    "\u3099\u309a\u0e31\u0e33-\u0e3a\u0e47-\u0e4e\u0eb1\u0eb3-\u0ebc\u0ec8-\u0ecd\u0f71-\u0fbc\u102b-\u103e"
    "\u17b4-\u17d3"
)
_STOPS = ".,;:?!"
_TOKEN = re.compile(
    rf"(?:`[^`]+`|[{_UNSPACED}](?:[{_ON_A_LETTER}]|(?<=[\u1039\u17d2]).)*"
    rf"|[^\s`{_UNSPACED}]*[^\s`{_UNSPACED}{_STOPS}]|\S)\s*"
)
_NOT_IN_A_WORD = rf"(?!(?<=[^\W{_UNSPACED}])[^\W{_UNSPACED}])"
_MARK = "<ins><b>{}</b></ins>"
_CONTEXT = 150  # the characters that are shown on each side of a change, in a long text
_LONGEST = 1200
Span = tuple[int, int]  # the start and the end of some characters of a text


class _Run(NamedTuple):
    """Words that two versions share, or that each has in the other's place."""

    is_same: bool
    old: list[str]
    new: list[str]


def marked(before: str, after: str) -> tuple[str, str]:
    """Both texts as harmless Markdown for table cells. If one is empty, the other is not marked."""
    if not (before.strip() and after.strip()):
        return passage(before, cell=True), passage(after, cell=True)
    were, are = links_in(before), links_in(after)
    redirected = {words for words in were if are.get(words, were[words]) != were[words]}
    runs = _runs(*(_TOKEN.findall(with_links_as_words(text, redirected)) for text in (before, after)))
    return (
        _cell([(run.is_same, run.old) for run in runs], "<del>{}</del>"),
        _cell([(run.is_same, run.new) for run in runs], _MARK),
    )


def with_words_marked(text: str, words: Iterable[str]) -> str:
    """The text as harmless Markdown for a table cell, with each of `words` marked outside code."""
    shown = with_links_as_words(text)
    spans = word_spans(shown, words)

    def is_plain(token: re.Match[str]) -> bool:
        return token[0][0] == "`" or not any(a < token.end() and token.start() < b for a, b in spans)

    runs = [(plain, [x[0] for x in tokens]) for plain, tokens in groupby(_TOKEN.finditer(shown), is_plain)]
    return _cell(runs, _MARK) if spans else passage(text, cell=True)


def word_spans(text: str, words: Iterable[str]) -> list[Span]:
    """Where the text has any of `words`, other than inside a longer word."""
    patterns = (f"{_NOT_IN_A_WORD}{re.escape(word)}{_NOT_IN_A_WORD}" for word in words)
    return [found.span() for pattern in patterns for found in re.finditer(pattern, text)]


def changed_spans(before: str, after: str) -> tuple[list[Span], list[Span]]:
    """Where `before` has words that `after` lacks, and where `after` has new ones."""
    runs = _runs(_TOKEN.findall(before), _TOKEN.findall(after))

    def spans(text: str, pieces: Iterable[list[str]]) -> Iterator[Span]:
        at = len(text) - len(text.lstrip())
        for run, piece in zip(runs, map("".join, pieces), strict=True):
            if piece and not run.is_same:
                yield at, at + len(piece.rstrip())
            at += len(piece)

    return list(spans(before, (run.old for run in runs))), list(spans(after, (run.new for run in runs)))


def _runs(old: list[str], new: list[str]) -> list[_Run]:
    """The texts as runs. A short word between two changes is shared by chance, and counts as changed."""
    runs: list[_Run] = []
    steps = list(Indel.opcodes(list(map(str.rstrip, old)), list(map(str.rstrip, new))))
    for number, step in enumerate(steps):
        gone, come = old[step.src_start : step.src_end], new[step.dest_start : step.dest_end]
        by_chance = 0 < number < len(steps) - 1 and len(gone) == 1 and len(gone[0].strip()) < 4
        is_same = step.tag == "equal" and not by_chance
        if runs and not (is_same or runs[-1].is_same):
            runs[-1].old.extend(gone)
            runs[-1].new.extend(come)
        else:
            runs.append(_Run(is_same, gone, come))
    return runs


def _cell(runs: list[tuple[bool, list[str]]], mark: str) -> str:
    pieces, length = [], 0
    is_long = sum(len(word) for _, words in runs for word in words) > 4 * _CONTEXT
    for number, (is_same, words) in enumerate(runs):
        if length > _LONGEST:
            pieces.append(" …")
            break
        if is_same and is_long:
            words = _shortened(words, keep_start=number > 0, keep_end=number < len(runs) - 1)
        if text := "".join(words):
            shown = passage(text, cell=True)
            pieces += [shown if is_same else mark.format(shown), " " * text[-1].isspace()]
            length += len(text)
        elif pieces and not pieces[-1]:  # else two pieces could join into a name that neither is alone
            pieces.append(mark.format(""))
    return "".join(pieces).strip()


def _shortened(words: list[str], *, keep_start: bool, keep_end: bool) -> list[str]:
    """Unchanged words, without those that are far from a change."""

    def within_context(words: list[str]) -> int:
        return sum(end <= _CONTEXT for end in accumulate(map(len, words)))

    start = within_context(words) if keep_start or not keep_end else 0
    end = len(words) - (within_context(words[::-1]) if keep_end else 0)
    return [*words[:start], " … ", *words[end:]] if end - start > 3 else words
