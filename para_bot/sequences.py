"""Pairs the items of two sequences by their indices: equal items, similar items, and items that moved."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from operator import itemgetter

Scorer = Callable[[int, int], float]  # above 0 for two items that may be paired
# Saves calls of a scorer: it leaves out those of an item's possible partners that cannot score enough.
Shortlist = Callable[[int, Sequence[int]], Iterable[int]]
Pairs = list[tuple[int, int]]
# Pairs in order, as a linked list: their total score, the last pair's row and column, and the chain before.
_Chain = tuple[float, tuple[int, int] | None, "_Chain | None"]

_EMPTY: _Chain = (0.0, None, None)
BAND = 60  # how far an alignment may stray from the diagonal, beyond the difference in length
_MAX_MOVES = 250_000  # comparisons when looking for text that was both moved and reworded


def match(a: Sequence[str], b: Sequence[str], near: Scorer, far: Scorer) -> dict[int, int]:
    """Return the index in `b` of each item of `a` that has a partner.

    Equal items pair first. `far` then scores the rest wherever they stand, so that a block that moved is
    not mistaken for its new neighbour. `near` scores what is left, between the same neighbours only.
    """
    anchors = equal_runs(a, b)
    found = dict(anchors)

    def unpaired() -> tuple[list[int], list[int]]:
        taken = set(found.values())
        return [i for i in range(len(a)) if i not in found], [j for j in range(len(b)) if j not in taken]

    def pairs_between(fixed: Pairs, free: set[int], score: Scorer) -> Pairs:
        pairs: Pairs = []
        for these, those in gaps(fixed, len(a), len(b)):
            pairs += in_order([i for i in these if i not in found], [j for j in those if j in free], score)
        return pairs

    left, right = unpaired()
    while moved := left and right and equal_runs([a[i] for i in left], [b[j] for j in right]):
        found |= {left[i]: right[j] for i, j in moved}
        left, right = unpaired()
    if not left or not right:
        return found
    found |= pairs_between(anchors, set(right), far)
    found |= best_first(*unpaired(), far)
    found |= pairs_between(longest_in_order(found), set(unpaired()[1]), near)
    return found


def equal_runs(a: Sequence[str], b: Sequence[str]) -> Pairs:
    """Return the pairs of equal items, in order. Long runs win, so a repeated item keeps its neighbours."""
    start, most = 0, min(len(a), len(b))
    while start < most and a[start] == b[start]:
        start += 1
    end = 0
    while end < most - start and a[-1 - end] == b[-1 - end]:
        end += 1
    middle = SequenceMatcher(None, a[start : len(a) - end], b[start : len(b) - end], autojunk=most > 3000)
    pairs = [(n, n) for n in range(start)]
    for i, j, size in middle.get_matching_blocks():
        pairs += [(start + i + n, start + j + n) for n in range(size)]
    return pairs + [(len(a) - n, len(b) - n) for n in range(end, 0, -1)]


def in_order(
    left: Sequence[int],
    right: Sequence[int],
    score: Scorer,
    run_bonus: float = 0.0,
    band: int = BAND,
    shortlist: Shortlist | None = None,
) -> Pairs:
    """Return the pairs in order with the highest total score. One right after another earns `run_bonus`."""
    chain: _Chain | None = None
    for _, best in _chains(_gains(left, right, score, run_bonus, band, shortlist), len(right), run_bonus):
        chain = best
    pairs: Pairs = []
    while chain and chain[1]:
        pairs.append((left[chain[1][0]], right[chain[1][1]]))
        chain = chain[2]
    return pairs[::-1]


def contested(
    left: Sequence[int],
    right: Sequence[int],
    score: Scorer,
    run_bonus: float,
    margin: float,
    shortlist: Shortlist | None = None,
) -> set[int]:
    """Return the items of `left` that have another partner in an alignment within `margin` of the best."""
    gains, last = list(_gains(left, right, score, run_bonus, BAND, shortlist)), len(right) - 1
    mirrored = ({last - column: row[column] for column in reversed(row)} for row in reversed(gains))
    forward, backward = (
        [ending for ending, _ in _chains(each, len(right), run_bonus)] for each in (gains, mirrored)
    )
    found = set()
    for i, row, upto, onward in zip(left, gains, forward, reversed(backward), strict=True):
        totals = sorted([upto[column][0] + onward[last - column][0] - gain for column, gain in row.items()])
        if len(totals) > 1 and totals[-1] - totals[-2] < margin:
            found.add(i)
    return found


def longest_in_order(pairs: Mapping[int, int]) -> Pairs:
    """Return the most pairs that are in order on both sides. The others are the items that moved."""
    tails: list[int] = []  # for each length, the lowest right index that ends a chain of that length
    ends: Pairs = []  # and the pair that has it
    before: dict[tuple[int, int], tuple[int, int] | None] = {}
    for pair in sorted(pairs.items()):
        length = bisect_left(tails, pair[1])
        before[pair] = ends[length - 1] if length else None
        tails[length : length + 1], ends[length : length + 1] = [pair[1]], [pair]
    chain: Pairs = []
    last = ends[-1] if ends else None
    while last:
        chain.append(last)
        last = before[last]
    return chain[::-1]


def gaps(pairs: Pairs, left: int, right: int) -> Iterator[tuple[range, range]]:
    """Yield the indices that lie between pairs in order, for sequences of `left` and `right` items."""
    i = j = 0
    for next_i, next_j in (*pairs, (left, right)):
        if i < next_i or j < next_j:
            yield range(i, next_i), range(j, next_j)
        i, j = next_i + 1, next_j + 1


def widen(at: int, may_add: Callable[[int], bool], fit: Callable[[slice], float], floor: float) -> range:
    """Return the span around `at` that fits best, grown a neighbour at a time; `at` alone under `floor`.

    It finds the paragraphs that a person made of one: each is added while the likeness to the old text rises.
    """
    start, stop = at, at + 1
    while True:
        to_beat = max(fit(slice(start, stop)), floor)
        if may_add(stop) and fit(slice(start, stop + 1)) > to_beat:
            stop += 1
        elif may_add(start - 1) and fit(slice(start - 1, stop)) > to_beat:
            start -= 1
        else:
            return range(start, stop)


def best_first(left: Sequence[int], right: Sequence[int], score: Scorer) -> dict[int, int]:
    """Return pairs in any order, taking the highest score first; none if there are too many to compare."""
    if len(left) * len(right) > _MAX_MOVES:
        return {}
    candidates = [(-gain, i, j) for i in left for j in right if (gain := score(i, j)) > 0]
    found: dict[int, int] = {}
    free = set(right)
    for _, i, j in sorted(candidates):
        if i not in found and j in free:
            found[i] = j
            free.remove(j)
    return found


def _gains(
    left: Sequence[int],
    right: Sequence[int],
    score: Scorer,
    run_bonus: float,
    band: int,
    shortlist: Shortlist | None,
) -> Iterator[dict[int, float]]:
    """Yield a row for each item of `left`: the score of each pair that can add to a chain, by its column."""
    low, high = min(0, len(right) - len(left)) - band, max(0, len(right) - len(left)) + band
    column_of = {j: column for column, j in enumerate(right)}
    for row, i in enumerate(left):
        near = right[max(0, row + low) : row + high + 1]
        partners = shortlist(i, near) if shortlist and near else near
        yield {column_of[j]: gain for j in partners if (gain := score(i, j)) + run_bonus > 0}


def _chains(
    gains: Iterable[Mapping[int, float]], columns: int, run_bonus: float
) -> Iterator[tuple[dict[int, _Chain], _Chain]]:
    """Yield for each row the best chain that ends in a pair at each column, and the best chain so far."""
    best = [_EMPTY] * (columns + 1)  # of the earlier rows and of the columns before each; so the totals rise
    ending: dict[int, _Chain] = {-1: _EMPTY}
    for row, scores in enumerate(gains):
        above, ending = ending, {}
        for column, gain in scores.items():
            before = best[column]
            total = before[0]
            if (adjacent := above.get(column - 1)) and adjacent[0] + run_bonus >= total:
                before, total = adjacent, adjacent[0] + run_bonus
            ending[column] = total + gain, (row, column), before
        for column, chain in ending.items():
            if chain[0] > best[column + 1][0]:
                beaten = bisect_left(best, chain[0], column + 1, key=itemgetter(0))
                best[column + 1 : beaten] = [chain] * (beaten - column - 1)
        yield ending, best[-1]
