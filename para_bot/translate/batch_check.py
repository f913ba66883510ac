"""Finds the translations in a batch that stand on the wrong line, although the numbering is right.

Two signs need no knowledge of the language: a translation is about as long as its source, at the batch's own
ratio, and it carries over some of its source's names, numbers, tags and word stems. Costs are rough negative
log likelihoods.
"""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median

from msgspec import Struct, structs

from para_bot.tags import DENSE, TAG

_MARK = re.compile(rf"[a-z](?<![a-z]{{2}})[a-z]{{3}}|\d+|{TAG.pattern}")
_STOP = re.compile(r"[.!?:。！？：।](?:(?<![.!?:])| |$)")
_VARIANCE = 2.0  # of a translation's length, for each character
_WRONG_LENGTH = 4.0  # the cost of a length at which a translation is asked for again
_DOUBT = 0.5  # how much better a merge or a swap must explain a translation
_SHIFT = 2.5  # how much better the neighbouring sources must explain a run of translations


class _Features(Struct, frozen=True):
    """What a source and its translation have in common in any language."""

    width: float
    marks: frozenset[str]
    stops: int
    closed: bool  # it ends as a sentence does, and not as a heading

    def then(self, other: "_Features") -> "_Features":
        """The features of this text and `other` joined into one."""
        return _Features(
            self.width + other.width, self.marks | other.marks, self.stops + other.stops, other.closed
        )


def _width(text: str) -> int:
    return max(1, len(text) if text.isascii() else len(text) + 2 * len(DENSE.findall(text)))


def _describe(text: str, ratio: float = 1) -> _Features:
    marks = frozenset(_MARK.findall(text.lower()))
    return _Features(_width(text) / ratio, marks, len(_STOP.findall(text)), bool(_STOP.match(text[-1:])))


def _stretch(source: _Features, translation: _Features) -> float:
    """The cost of the difference in length alone."""
    return (translation.width - source.width) ** 2 / (_VARIANCE * (translation.width + source.width + 8))


def _cost(source: _Features, translation: _Features) -> float:
    """How badly a translation fits a source; lower is better."""
    shape = abs(source.stops - translation.stops) + 2 * (source.closed != translation.closed)
    return min(_stretch(source, translation), 8) + shape - 1.5 * len(source.marks & translation.marks)


def misplaced(sources: Sequence[str], translations: Sequence[str]) -> set[int]:
    """The indexes of the translations that may belong to another line, in whole or in part."""
    lines = range(len(sources))
    ratio = median(
        _width(translation) / _width(source)
        for source, translation in zip(sources, translations, strict=True)
    )
    asked, got = (
        list(map(_describe, sources)),
        [_describe(translation, ratio) for translation in translations],
    )
    if not any(translation.stops for translation in got):  # as in Thai
        asked = [structs.replace(source, stops=0, closed=False) for source in asked]
    own = [_cost(asked[n], got[n]) for n in lines]
    # How much better the next source fits translation n, and source n fits the next translation.
    ahead = [own[n] - _cost(asked[n + 1], got[n]) for n in lines[:-1]]
    behind = [own[n + 1] - _cost(asked[n], got[n + 1]) for n in lines[:-1]]
    if max(_best_run(ahead), _best_run(behind)) > _SHIFT:
        return set(lines)  # where a shift starts and ends cannot be told
    doubts: set[int] = set()
    for n in lines[:-1]:
        if ahead[n] + behind[n] > _DOUBT:
            doubts |= {n, n + 1}
        if own[n] - _cost(asked[n].then(asked[n + 1]), got[n]) > _DOUBT and got[n].width > asked[n].width:
            doubts |= {n, n + 1}
        if translations[n].endswith(translations[n + 1]) and not sources[n].endswith(sources[n + 1]):
            doubts |= {n, n + 1}
    repeated = Counter(translations)
    for n in lines:
        if _stretch(asked[n], got[n]) > _WRONG_LENGTH or asked[n].closed != got[n].closed:
            doubts.add(n)
        if repeated[translations[n]] > 1 and repeated[translations[n]] > sources.count(sources[n]):
            doubts.add(n)
    return doubts


def _best_run(gains: Sequence[float]) -> float:
    """The largest sum of neighbouring gains, or 0."""
    best = run = 0.0
    for gain in gains:
        run = max(0.0, run + gain)
        best = max(best, run)
    return best
