"""CommonMark's emphasis: which runs of `*` and `_` pair up, and how to make a translation's do so."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from para_bot.formats.markdown.inline.markup import Span


def is_punctuation(char: str) -> bool:
    # An older Python does not know the newest emoji, and must cut a page in the same way.
    return unicodedata.category(char)[0] in "PS" or "\U0001f300" <= char <= "\U0001faff"


@dataclass(slots=True)
class Run:
    """A run of one delimiter. It shrinks as its characters are paired."""

    char: str
    start: int
    end: int
    length: int
    opens: bool
    closes: bool

    @classmethod
    def at(cls, text: str, start: int, end: int) -> "Run":
        char, before, after = text[start], text[start - 1] if start else " ", text[end : end + 1] or " "
        left, right = _flanks(after, before), _flanks(before, after)
        if char == "_":
            left, right = (
                left and (not right or is_punctuation(before)),
                right and (not left or is_punctuation(after)),
            )
        elif char != "*" and end - start != 2:
            left = right = False
        return cls(char, start, end, end - start, left, right)


def _flanks(inside: str, outside: str) -> bool:
    """Return whether a run between these characters is flanking, as CommonMark calls it."""
    return not inside.isspace() and (
        not is_punctuation(inside) or outside.isspace() or is_punctuation(outside)
    )


def _fit(opener: Run, closer: Run) -> bool:
    """Return whether two runs may pair, by CommonMark's rule of three."""
    if opener.char != closer.char:
        return False
    either_way = opener.closes or closer.opens
    return not (either_way and (opener.length + closer.length) % 3 == 0 and closer.length % 3)


def pair_runs(runs: list[Run]) -> Iterator[tuple[str, Span, Span]]:
    """Yield the kind and the two delimiters of each pair, using up the characters of `runs`."""
    openers: list[Run] = []
    searched: dict[tuple[str, bool, int], int] = {}  # no opener before this offset suits such a closer
    for run in runs:
        sort = (run.char, run.opens, run.length % 3)
        while run.closes and run.start < run.end:
            index, floor = len(openers) - 1, searched.get(sort, -1)
            while index >= 0 and openers[index].start >= floor and not _fit(openers[index], run):
                index -= 1
            if index < 0 or openers[index].start < floor:
                searched[sort] = run.start
                break
            opener = openers[index]
            size = min(2, opener.end - opener.start, run.end - run.start)
            kind = "double" if run.char not in "*_" else "strong" if size == 2 else "em"
            yield kind, (opener.end - size, opener.end), (run.start, run.start + size)
            opener.end -= size
            run.start += size
            del openers[index + (opener.start < opener.end) :]
        if run.opens and run.start < run.end:
            openers.append(run)


def move_punctuation_out(text: str, name: str) -> str:
    """Return `text` with a pair's edge punctuation outside it, as in `<b1>注意</b1>：这`, so it renders."""
    edge = r"(?>[^\w<>]|_)*+"
    pair = re.compile(rf"<{name}>({edge})(.*[\w>])({edge})</{name}>", re.S)
    return pair.sub(rf"\1<{name}>\2</{name}>\3", text)


def space_out(text: str, name: str) -> str:
    """Return `text` with a space beside a pair that starts or ends with a link or code, so it renders."""
    text = re.sub(rf"(?<=\w)(?=<{name}>\W)", " ", text)
    return re.sub(rf"(?<=\W</{name}>)(?=\w)", " ", text)
