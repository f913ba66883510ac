"""Pairing two sequences: by equal keys, by likeness in order, and by likeness after a move."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from heapq import nlargest

from rapidfuzz.distance import Indel

from para_bot.tags import DENSE

Score = Callable[[int, int], float]  # above 0 for two items that may be paired
Pairs = list[tuple[int, int]]
Chain = tuple[float, tuple[int, int] | None, "Chain | None"]  # total, last pair, the chain before

_EMPTY: Chain = (0.0, None, None)
_TOKEN = re.compile(rf"{DENSE.pattern}|[^\W_]+")
_BAND = 60  # how far an alignment may stray, beyond the difference in length
_MAX_MOVES = 250_000  # comparisons when looking for text that was both moved and reworded


@lru_cache(maxsize=4096)
def _tokens(text: str) -> tuple[str, ...]:
    return tuple(_TOKEN.findall(text.casefold()))


def likeness(a: str, b: str) -> float:
    """From 0 to 1, for two texts in one language. Unrelated sentences score under 0.3."""
    words: float = Indel.normalized_similarity(_tokens(a), _tokens(b))
    letters: float = Indel.normalized_similarity(a, b) if max(len(a), len(b)) < 60 else 0
    return max(words, letters) if letters > 0.6 else words


def equal_runs(a: Sequence[str], b: Sequence[str]) -> Pairs:
    """Equal items in order. Long runs win, so a repeated block stays with its neighbours."""
    start, most = 0, min(len(a), len(b))
    while start < most and a[start] == b[start]:
        start += 1
    end = 0
    while end < most - start and a[-1 - end] == b[-1 - end]:
        end += 1
    middle = SequenceMatcher(None, a[start : len(a) - end], b[start : len(b) - end], autojunk=most > 3000)
    return [
        *((n, n) for n in range(start)),
        *((start + i + n, start + j + n) for i, j, size in middle.get_matching_blocks() for n in range(size)),
        *((len(a) - n, len(b) - n) for n in range(end, 0, -1)),
    ]


def _chains(
    left: Sequence[int], right: Sequence[int], score: Score, run_bonus: float
) -> Iterator[tuple[dict[int, Chain], Chain]]:
    """For each row: by column, the best chain that ends in a pair there; and the best chain so far."""
    low, high = min(0, len(right) - len(left)) - _BAND, max(0, len(right) - len(left)) + _BAND
    best: dict[int, Chain] = {}  # by column, the best chain up to the previous row
    ending: dict[int, Chain] = {-1: _EMPTY}
    for row, i in enumerate(left):
        new_best: dict[int, Chain] = {}
        new_ending: dict[int, Chain] = {}
        running = _EMPTY
        for column in range(max(0, row + low), min(len(right), row + high + 1)):
            gain = score(i, right[column])
            if gain + run_bonus > 0:
                before = best.get(column - 1, _EMPTY)
                total = before[0]
                if (adjacent := ending.get(column - 1)) and adjacent[0] + run_bonus >= total:
                    before, total = adjacent, adjacent[0] + run_bonus
                new_ending[column] = chain = (total + gain, (i, right[column]), before)
                running = chain if chain[0] > running[0] else running
            above = best.get(column, _EMPTY)
            new_best[column] = running = above if above[0] >= running[0] else running
        best, ending = new_best, new_ending
        yield ending, running


def in_order(left: Sequence[int], right: Sequence[int], score: Score, run_bonus: float = 0.0) -> Pairs:
    """The pairs in order with the highest total score. A pair right after another earns `run_bonus`."""
    link: Chain | None = None
    for _, best in _chains(left, right, score, run_bonus):
        link = best
    pairs: Pairs = []
    while link and link[1]:
        pairs.append(link[1])
        link = link[2]
    return pairs[::-1]


def contested(
    left: Sequence[int], right: Sequence[int], score: Score, run_bonus: float, margin: float
) -> set[int]:
    """The items of `left` that have another partner in an alignment within `margin` of their best one."""

    def totals(step: int) -> list[dict[int, float]]:
        columns, rows = right[::step], _chains(left[::step], right[::step], score, run_bonus)
        return [{columns[n]: chain[0] for n, chain in ending.items()} for ending, _ in rows][::step]

    found = set()
    for i, upto, onward in zip(left, totals(1), totals(-1), strict=True):
        through = nlargest(2, (upto[j] + onward[j] - score(i, j) for j in upto.keys() & onward.keys()))
        if len(through) == 2 and through[0] - through[1] < margin:
            found.add(i)
    return found


def gaps(pairs: Pairs, left: int, right: int) -> Iterator[tuple[range, range]]:
    """What lies between pairs that are in order, on both sides."""
    i = j = 0
    for next_i, next_j in (*pairs, (left, right)):
        if i < next_i or j < next_j:
            yield range(i, next_i), range(j, next_j)
        i, j = next_i + 1, next_j + 1


def match(a: Sequence[str], b: Sequence[str], near: Score, far: Score) -> dict[int, int]:
    """By index in `a`, the index in `b`. `near` scores items in the same place, `far` moved ones."""
    anchors = equal_runs(a, b)
    found = dict(anchors)

    def rest() -> tuple[list[int], list[int]]:
        taken = set(found.values())
        return [i for i in range(len(a)) if i not in found], [j for j in range(len(b)) if j not in taken]

    left, right = rest()
    while moved := left and right and equal_runs([a[i] for i in left], [b[j] for j in right]):
        found |= {left[i]: right[j] for i, j in moved}
        left, right = rest()
    if not left or not right:
        return found
    # Strong likeness first, wherever it is, so that a moved block is not mistaken for its new neighbour.
    free = set(right)
    for these, those in gaps(anchors, len(a), len(b)):
        found |= in_order([i for i in these if i not in found], [j for j in those if j in free], far)
    left, right = rest()
    free = set(right)
    if len(left) * len(right) <= _MAX_MOVES:
        for _, i, j in sorted((-gain, i, j) for i in left for j in right if (gain := far(i, j)) > 0):
            if i not in found and j in free:
                found[i] = j
                free.remove(j)
    for these, those in gaps(steady(found), len(a), len(b)):
        found |= in_order([i for i in these if i not in found], [j for j in those if j in free], near)
    return found


def steady(pairs: dict[int, int]) -> Pairs:
    """The most pairs that are in order on both sides; the others have moved."""
    tails: list[int] = []
    chains: list[tuple[int, int]] = []
    before: dict[tuple[int, int], tuple[int, int] | None] = {}
    for pair in sorted(pairs.items()):
        length = bisect_left(tails, pair[1])
        before[pair] = chains[length - 1] if length else None
        tails[length : length + 1], chains[length : length + 1] = [pair[1]], [pair]
    out: Pairs = []
    last = chains[-1] if chains else None
    while last:
        out.append(last)
        last = before[last]
    return out[::-1]
