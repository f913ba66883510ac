"""The clues to whether one block of prose translates another, for many pairs at a time."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from para_bot.sync.align.traits import Traits

Table = NDArray[np.float64]  # a row for each source block, and a column for each translated one
# Log-odds for each clue of `Clues.tables`, as `benchmarks/alignment.py --fit` gives them.
WEIGHTS = (0.4, -0.8, -0.7, -1.0, -0.4, 2.1, -1.5, 1.8, -1.7, -0.1, -0.4, -0.4, 1.3)


class Clues:
    """Knows how telling each mark and word is on a page with the blocks `source` and `target`."""

    def __init__(self, source: Sequence[Traits], target: Sequence[Traits], length_ratio: float) -> None:
        in_source, in_target = _frequencies(source), _frequencies(target)
        # What is rare on the page tells more. A word that both sides have about as often is one that
        # translators copy, so its absence tells too.
        shared = {key: (count, in_target[key]) for key, count in in_source.items() if key in in_target}
        self._rarity = {key: 1 / math.sqrt(counts[1]) for key, counts in shared.items()}
        self._copied = {key: (min(counts) / max(counts)) ** 2 for key, counts in shared.items()}
        target_is_latin = len(in_target) - len(shared) > 0.3 * len(in_target)
        self._foreign = set() if target_is_latin else in_target.keys() - shared.keys()
        self._length_ratio = length_ratio

    def odds(self, sources: Sequence[Traits], targets: Sequence[Traits]) -> Table:
        """Return the log-odds that each of `targets` translates each of `sources`."""
        total = np.zeros((len(sources), len(targets)))
        for weight, clue in zip(WEIGHTS, self.tables(sources, targets), strict=True):
            total += weight * clue
        return total

    def tables(self, sources: Sequence[Traits], targets: Sequence[Traits]) -> list[Table]:
        """Return a table for each of `WEIGHTS`. A clue that depends on one side has one row or column."""

        def sides(measure: Callable[[Traits], float]) -> tuple[Table, Table]:
            ours, theirs = (np.array(list(map(measure, side)), float) for side in (sources, targets))
            return ours[:, None], theirs[None, :]

        def differ(trait: Callable[[Traits], Hashable]) -> Table:
            numbers: dict[Hashable, int] = {}
            return np.minimum(1, apart(lambda x: numbers.setdefault(trait(x), len(numbers))))

        def apart(measure: Callable[[Traits], float]) -> Table:
            ours, theirs = sides(measure)
            return np.minimum(3, abs(ours - theirs))

        length, translated_length = sides(lambda x: x.length)
        usual_error = 0.12 + 1.2 / np.sqrt(length + 4)
        length_error = np.log((translated_length + 2) / (length * self._length_ratio + 2)) / usual_error
        marks = _Shared([x.marks for x in sources], [x.marks for x in targets])
        words = _Shared([x.words for x in sources], [x.words for x in targets])
        copied = self._copied
        all_marks = np.add(*sides(lambda x: len(x.marks)))
        all_copied = np.add(*sides(lambda x: math.fsum(map(copied.__getitem__, copied.keys() & x.words))))
        return [
            np.ones((1, 1)),
            differ(lambda x: x.shape),
            differ(lambda x: (x.block.depth, len(x.block.units))),
            differ(lambda x: x.ending),
            np.minimum(10, length_error * length_error),
            np.minimum(3, marks.total(self._rarity)),
            np.minimum(3, all_marks - 2 * marks.total()) + apart(lambda x: x.counts[2]) / 2,
            np.minimum(5, words.total(self._rarity)),
            np.minimum(4, all_copied - 2 * words.total(copied)),
            np.minimum(3, np.array([[len(x.words & self._foreign) for x in targets]], float)),
            apart(lambda x: x.counts[0]),
            apart(lambda x: x.counts[1]),
            np.log(length + 4) / 4,
        ]


class _Shared:
    """The keys that each set of `rows` has in common with each set of `columns`."""

    def __init__(self, rows: Sequence[frozenset[str]], columns: Sequence[frozenset[str]]) -> None:
        self._shape = len(rows), len(columns)
        shared = frozenset().union(*rows) & frozenset().union(*columns)
        having: defaultdict[str, list[int]] = defaultdict(list)
        for column, keys in enumerate(columns):
            for key in keys & shared:
                having[key].append(column)
        # Sorted, so that sums are rounded in the same way in every run.
        found = [(row, key) for row, keys in enumerate(rows) for key in sorted(keys & shared)]
        self._keys = [key for _, key in found]
        self._repeats = np.array([len(having[key]) for key in self._keys], int)
        self._cells = np.array([row * len(columns) for row, _ in found], int).repeat(self._repeats)
        self._cells += np.fromiter(chain.from_iterable(map(having.__getitem__, self._keys)), int)

    def total(self, worth: Mapping[str, float] | None = None) -> Table:
        """Return the sum of the `worth` of each pair's keys, or else their number."""
        weights = None if worth is None else np.repeat([worth[key] for key in self._keys], self._repeats)
        return np.bincount(self._cells, weights, math.prod(self._shape)).reshape(self._shape).astype(float)


def _frequencies(blocks: Sequence[Traits]) -> Counter[str]:
    """Return how many blocks have each mark and word."""
    return Counter(chain.from_iterable(traits.marks | traits.words for traits in blocks))
