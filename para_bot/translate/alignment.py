"""Did the model keep its place? The right numbers on its lines do not prove it.

Two signs need no knowledge of the language: a translation is about as long as its source, at the
batch's own ratio, and it carries over some of its source's names, numbers, tags and word stems.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence

from para_bot.tags import DENSE, TAG

_MARK = re.compile(rf"{TAG.pattern}|\d+|[a-z]{{4}}(?<![a-z]{{5}})|[?:]$")
_SPREAD = 1.6  # standard deviation of a translation's length, over the root of that length
_MISFIT = 3.0  # standard deviations at which one answer is asked for again
_MARK_WEIGHT = 2.0
_SHIFT = 3.0  # how much better other sources must fit, as a log likelihood


def _width(text: str) -> int:
    return len(text) if text.isascii() else len(text) + 2 * len(DENSE.findall(text))


class _Fit:
    def __init__(self, sources: Sequence[str], answers: Sequence[str]) -> None:
        self._asked, self._got = list(map(_width, sources)), list(map(_width, answers))
        self._ratio = max(1, sum(self._got)) / max(1, sum(self._asked))
        self._given = [set(_MARK.findall(text.lower())) for text in sources]
        self._kept = [set(_MARK.findall(text.lower())) for text in answers]

    def deviation(self, source: int, answer: int) -> float:
        asked, got = self._asked[source], self._got[answer] / self._ratio
        return (got - asked) / (_SPREAD * math.sqrt((asked + got) / 2 + 4))

    def cost(self, source: int, answer: int) -> float:
        shared = len(self._given[source] & self._kept[answer])
        return min(self.deviation(source, answer) ** 2 / 2, 8) - _MARK_WEIGHT * shared

    def borrows(self, source: int, answer: int) -> bool:
        """Whether an answer holds much of what only another source has."""
        foreign = self._given[source] - self._given[answer]
        taken = len(foreign & self._kept[answer])
        return taken >= 3 and taken * 2 > len(foreign)


def misplaced(sources: Sequence[str], answers: Sequence[str]) -> set[int]:
    """The answers that may belong to another line, in whole or in part."""
    count = len(sources)
    fit = _Fit(sources, answers)
    own = [fit.cost(n, n) for n in range(count)]
    doubts: set[int] = set()
    for step in (1, -1):
        run = 0.0
        for n in range(max(0, -step), min(count, count - step)):
            run = max(0.0, run + own[n] - fit.cost(n + step, n))
            if run > _SHIFT:  # where a shift starts and ends cannot be told
                return set(range(count))
            if fit.borrows(n + step, n):
                doubts |= {n, n + step}
    repeated = Counter(answers)
    for n, answer in enumerate(answers):
        if abs(fit.deviation(n, n)) > _MISFIT or not answer:
            doubts |= {n - 1, n, n + 1}
        elif repeated[answer] > 1 and repeated[answer] > sources.count(sources[n]):
            doubts.add(n)
    return doubts & set(range(count))
