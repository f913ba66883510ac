"""Finds the terms behind a run's doubts that recur, so that a reviewer can settle each once.

A model is mostly unsure only when it first writes a term, and then copies itself. So a wording recurs if two
sentences have it, of which one may be the only one in doubt. The default judge says which source word an
unsure word stands for. With another judge, that is guessed from the sentences that share both.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field

from para_bot.quality.glossary.terms import Terms, fold
from para_bot.results import DoubtedTerm
from para_bot.terms.concordance import MOST_PAIRS, Concordance, fit_of
from para_bot.terms.extraction import Key, RunReader
from para_bot.terms.renderings import Renderings, evenly
from para_bot.terms.words import RUN, cognates, pieces, singular

_LEAST_SENTENCES = 2
_LEAST_FIT = 0.6
_MOST_WORDS, _MOST_TERMS = 100, 20  # that are looked into, and that are listed
_SAMPLE = 20  # sources in which a wording's term is looked for
_MANY, _NEARLY = 5, 0.8  # sentences that share no neighbour of a word by chance; the share that must have it
_CHARACTERS = 3  # of Han, for one word of a term


@dataclass(slots=True)
class _SourceTerm:
    text: str
    places: Set[int]
    unsure: list[str] = field(default_factory=list)  # the keys of the unsure words that translate it


class DoubtedTerms:
    """Gathers one run's sentences. The glossary's terms are settled already, and are left out."""

    def __init__(self, languages: tuple[str, str], glossary: Terms) -> None:
        self._reader, self._glossary = RunReader(languages[0]), glossary
        self._index = Concordance(languages[1])
        self._places: dict[tuple[str, str], int] = {}
        self._doubts: defaultdict[str, set[int]] = defaultdict(set)  # the places of each unsure word's key
        self._stands_for: dict[str, str] = {}  # its source word's stem, where it was first in doubt

    def add(self, source: str, translation: str, unsure: Mapping[str, str]) -> None:
        """Take in a tagged sentence, with the words that the model was unsure of in it or beside it.

        `unsure` has the source's word for each, or an empty one.
        """
        if source == translation or (source, translation) in self._places or len(self._places) >= MOST_PAIRS:
            return
        place = self._places[source, translation] = self._index.add(source, translation)
        for word, source_word in unsure.items():
            if (key := self._index.key(word)).strip() and key in self._index.key(translation):
                self._doubts[key].add(place)
                self._stands_for.setdefault(key, singular(source_word.lower()))

    def recurring(self) -> tuple[DoubtedTerm, ...]:
        """The terms with the most doubts, each with a row for each of its wordings."""
        keys = (key for key in self._doubts if len(self._index.with_wording(key)) >= _LEAST_SENTENCES)
        terms: dict[Key, _SourceTerm] = {}
        for key in sorted(keys, key=lambda key: -len(self._doubts[key]))[:_MOST_WORDS]:
            if len(terms) < _MOST_TERMS and (found := self._term_of(key)):
                terms.setdefault(*found).unsure.append(key)
        free = (term for term in terms.values() if not self._glossary.find(term.text))
        return tuple(row for term in free for row in self._rows(term) if not _is_kept_name(row))

    def _term_of(self, key: str) -> tuple[Key, _SourceTerm] | None:
        """The term that an unsure word translates, with its stems; None if that is not clear.

        It holds the judge's source word. Without one it must be a noun: for "rouleau" that is "wheel", if the
        sources of most sentences with it have that, and few others do.
        Of several that fit as well, the one that stands nearest to it counts, and then the longer.
        """
        having, first = self._index.with_wording(key), min(self._doubts[key])
        spellings: defaultdict[Key, list[str]] = defaultdict(list)
        nouns = set()
        for place in (first, *evenly(sorted(having), _SAMPLE)):
            for stems, spelling, is_noun in self._reader.runs(self._index.sources[place]):
                spellings[stems].append(spelling)
                nouns |= {stems} if is_noun else set()
        ranks = {}
        for stems, spelling, _ in self._reader.runs(self._index.sources[first]):
            places = self._places_of(stems)
            if len(places & having) >= _LEAST_SENTENCES and self._may_stand_for(key, stems, first):
                ranks[stems] = fit_of(places, having), -self._distance(spelling, key, first), len(stems)
        best = max(ranks, key=ranks.__getitem__, default=None)
        if not (best and (self._stands_for[key] or (best in nouns and ranks[best][0] >= _LEAST_FIT))):
            return None
        usual = min(spellings[best], key=lambda each: (len(each), -spellings[best].count(each)))
        return best, _SourceTerm(usual, self._places_of(best))

    def _places_of(self, stems: Key) -> Set[int]:
        """The places of the sources that have each word of a term."""
        return frozenset.intersection(*(frozenset(self._index.with_stem(singular(stem))) for stem in stems))

    def _may_stand_for(self, key: str, stems: Key, place: int) -> bool:
        """Whether a term holds the unsure word's source word.

        If that is unknown, any term may be meant that has no other cognate in the translation.
        """
        if known := self._stands_for[key]:
            return known in map(singular, stems)
        words = (word.stem for word in pieces(self._index.texts[place]))
        others = [fold(word) for word in words if self._index.key(word) != key]
        return not all(cognates(stem, others) for stem in stems)

    def _distance(self, term: str, key: str, place: int) -> float:
        """How far apart a term and a word stand, each as a share of its sentence, in tenths."""
        source, text = self._index.sources[place].lower(), self._index.texts[place]
        spelling = dict(self._index.wordings(place)).get(key, "")
        return round(abs(source.find(term.lower()) / len(source) - text.find(spelling) / len(text)), 1)

    def _rows(self, term: _SourceTerm) -> Iterator[DoubtedTerm]:
        """Yield the term's unsure wordings, and then those that its other sentences have."""
        left = set(term.places)
        for key in term.unsure:
            if places := left & self._index.with_wording(key):
                left -= places
                wording = self._whole_wording(term.text, key, places)
                yield DoubtedTerm(term.text, wording, len(places), len(places & self._doubts[key]))
        for other in Renderings(self._index, term.text, sorted(left)).find(_LEAST_SENTENCES):
            yield DoubtedTerm(term.text, other.text, other.sentences, 0)

    def _whole_wording(self, term: str, key: str, places: Set[int]) -> str:
        """An unsure word with those that stand beside it: "note de bas de page" for "note".

        A few sentences may share a neighbour by chance, so they give no more words than the term has.
        """
        wordings = [dict(self._index.wordings(place)) for place in evenly(sorted(places), _SAMPLE)]
        most = len(term.split()) * (_CHARACTERS if RUN.search(key) else 1)
        counts = Counter(x for each in wordings for x in each if key in x)
        shared = (x for x, count in counts.items() if count >= _NEARLY * len(wordings))
        whole = max(
            (x for x in shared if len(places) >= _MANY or len(x.split()) <= most), key=len, default=key
        )
        spellings = Counter(each[whole] for each in wordings if whole in each)
        return max(spellings, key=lambda x: (spellings[x], x.islower(), -len(x)), default=key.strip())


def _is_kept_name(row: DoubtedTerm) -> bool:
    """Whether a name such as "Python" stayed as it is, which leaves nothing to settle."""
    return row.term == row.translation and not row.term.islower()
