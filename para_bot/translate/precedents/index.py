"""A whole site's translations, found by the words of their sources."""

import heapq
import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from operator import itemgetter
from typing import NamedTuple

from para_bot.tags import strip_tags
from para_bot.terms.words import source_stems

_MOST_HITS = 3000  # that one search counts, rarest words first, so that its time does not grow with the site
_SHORTLIST = 12
_KEPT_READ = 5000


class Precedent(NamedTuple):
    """A translation that the site has."""

    source: str
    text: str  # tagged
    by_person: bool = False  # a person wrote it, or read and approved it
    corrected: str = ""  # what stood there before a person made `text` of it


class _Tokens(dict[str, tuple["array[int]", ...]]):
    """For what stands between two spaces, the lists of its stems. So each spelling is stemmed only once."""

    def __init__(self, by_stem: dict[str, "array[int]"]) -> None:
        self._by_stem = by_stem

    def __missing__(self, token: str) -> tuple["array[int]", ...]:
        self[token] = lists = tuple(self._by_stem[stem] for stem in source_stems(token))
        return lists


class Index:
    """An inverted index of precedents, which keeps their order.

    Their sources may have a page's markup. `prose` makes tagged text of one, and is called only for
    those that a search reaches.
    """

    def __init__(self, precedents: Iterable[Precedent], prose: Callable[[str], str]) -> None:
        self._precedents, self._prose = list(precedents), prose
        self._at = lru_cache(_KEPT_READ)(self._read)
        self._by_stem: dict[str, array[int]] = defaultdict(partial(array, "I"))
        tokens = _Tokens(self._by_stem)
        for place, precedent in enumerate(self._precedents):
            for token in set(precedent.source.split()):
                for places in tokens[token]:
                    places.append(place)

    def __len__(self) -> int:
        return len(self._precedents)

    def having(self, stem: str, most: int) -> list[Precedent]:
        """The first precedents whose source has the word in its prose."""
        places = dict.fromkeys(self._by_stem.get(stem, ())[: 2 * most])  # some have it only in code
        return [precedent for precedent, stems in map(self._at, places) if stem in stems][:most]

    def similar(self, text: str, least: float) -> list[tuple[float, Precedent]]:
        """The precedents that share at least `least` of their words with `text`, with that share, best first.

        The share is Dice's coefficient, in which a word counts the more the rarer it is.
        """
        stems = source_stems(strip_tags(text))
        hits: Counter[int] = Counter()
        left = _MOST_HITS
        for _, stem in sorted((len(self._by_stem[stem]), stem) for stem in stems if stem in self._by_stem):
            hits.update(places := self._by_stem[stem][:left])
            if not (left := left - len(places)):
                break
        own, found = self._weight(stems), []
        for place, _ in heapq.nlargest(_SHORTLIST, hits.items(), key=itemgetter(1)):
            precedent, theirs = self._at(place)
            share = 2 * self._weight(stems & theirs) / (own + self._weight(theirs))
            found += [(share, precedent)] if share >= least else []
        return sorted(found, key=itemgetter(0), reverse=True)

    def _weight(self, stems: set[str]) -> float:
        texts = len(self._precedents) + 1
        return math.fsum(math.log1p(texts / (len(self._by_stem.get(stem, ())) or 1)) for stem in stems)

    def _read(self, place: int) -> tuple[Precedent, set[str]]:
        """A precedent with its source as tagged text, and that text's stems."""
        source = self._prose(self._precedents[place].source)
        return self._precedents[place]._replace(source=source), source_stems(strip_tags(source))
