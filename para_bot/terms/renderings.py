"""Finds how a language's translations render a term: by the words that stand in just the same sentences."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

from msgspec import Struct

from para_bot.quality.glossary.terms import Term, fold
from para_bot.similarity import letter_likeness
from para_bot.terms.concordance import Concordance, fit, fit_of
from para_bot.terms.words import source_stems

_SAMPLE = 120  # sentences that are read for one term
_LEAST_FIT, _LEAST_LETTER_FIT = 0.4, 0.6  # a single character of Han is more often a piece of a word
_LEAST_SHARE, _LEAST_SHARE_EACH = 0.6, 0.1  # of a term's sentences: for all its renderings, and for one
_MOSTLY, _NEARLY, _FAR_MORE = 0.5, 0.85, 1.3
_SHORTLIST = 60
_T = TypeVar("_T")


class Rendering(Struct, frozen=True):
    """One way to translate a term. Field names are the JSON output's, so they are kept."""

    text: str
    sentences: int  # that have it, of those that were read


class Renderings:
    """Searches a concordance for the renderings of one term, which the sources at `places` have."""

    def __init__(self, concordance: Concordance, term: str, places: Sequence[int]) -> None:
        self._index, self._term, self._places = concordance, term, places

    def find(self, least_sentences: int) -> list[Rendering]:
        """The ways in which the term is translated, the most frequent first; none if that is not clear."""
        places, texts = evenly(self._places, _SAMPLE), self._index.texts
        left = {place: dict(self._index.wordings(place)) for place in places}
        found: list[Rendering] = []
        least = max(least_sentences, _LEAST_SHARE_EACH * len(places))
        while key := self._best(left, least):
            written = {place: wordings[key] for place, wordings in left.items() if key in wordings}
            spelling = self._spelling(written)
            used = {place for place in left if place in written or _uses(self._term, spelling, texts[place])}
            left = {place: wordings for place, wordings in left.items() if place not in used}
            if not any(_overlap(spelling, each.text) for each in found):
                found.append(Rendering(spelling, len(used)))
        is_clear = sum(each.sentences for each in found) >= _LEAST_SHARE * len(places)
        return sorted(found, key=lambda each: -each.sentences) if is_clear else []

    def _best(self, wordings: dict[int, dict[str, str]], least: float) -> str:
        """The wording that stands in most of the term's sentences and in few others; "" if none does.

        For "repository" that is "dépôt", and not "le", which other sentences have as often. `wordings` has
        those of each sentence, by its place.
        """
        counts = Counter(key for each in wordings.values() for key in each)
        all_places, own = set(self._places), self._index.key(self._term)
        sampled = min(1, _SAMPLE / max(1, len(all_places)))
        untranslated = {word for word in own.split() if counts[f" {word} "] >= _NEARLY * len(wordings)}
        fits = {  # without the sentences that another rendering explains
            key: fit(count, len(wordings), count + sampled * len(self._index.with_wording(key) - all_places))
            for key, count in counts.most_common(_SHORTLIST)
            if count >= least and untranslated <= set(key.split()) and not self._renders_part(key)
        }
        if max(fits.values(), default=0) < _LEAST_FIT:
            return ""
        best = max(fits, key=lambda key: (fits[key], letter_likeness(own, key)))
        # The term itself, or a piece that far more sentences have, leaves out what only stands beside it.
        inside = [key for key in fits if key in best]
        if itself := next((key for key in inside if fold(key) == fold(own)), ""):
            return itself
        cores = (
            key
            for key in inside
            if counts[key] >= _FAR_MORE * counts[best] and fits[key] >= fits[best] / _FAR_MORE
        )
        core = max(cores, key=len, default=best)
        key = max((key for key in fits if core in key and counts[key] >= _NEARLY * counts[core]), key=len)
        holders = [place for place, each in wordings.items() if key in each]
        is_letter = len(key.strip()) == 1 and fits[key] < _LEAST_LETTER_FIT
        return "" if is_letter or self._fits_another_word(key, holders, fits[key]) else key

    def _renders_part(self, key: str) -> bool:
        """Whether a wording translates only one word of a longer term: "clé" for "signing key".

        It does if it also stands where the source has "key" without "signing".
        """
        by_word = [set(self._index.with_stem(stem)) for stem in source_stems(self._term)]
        whole = set.intersection(*by_word) if by_word else set()
        alone = (places - whole for places in by_word)
        return any(
            len(places & self._index.with_wording(key)) >= max(2, _MOSTLY * len(places)) for places in alone
        )

    def _spelling(self, written: dict[int, str]) -> str:
        """The usual spelling where the source has the singular, and the capital is not the sentence's."""
        term, texts = self._term, self._index.texts
        as_given = re.compile(rf"{re.escape(term)}(?![a-z])", re.IGNORECASE)
        inside = {place: each for place, each in written.items() if not texts[place].startswith(each)}
        singular = [each for place, each in inside.items() if as_given.search(self._index.sources[place])]
        spelling = Counter(singular or inside.values() or written.values()).most_common(1)[0][0]
        is_kept = spelling.lower().removesuffix("s") == term.lower().removesuffix("s")
        return term if is_kept and not spelling.istitle() else spelling

    def _fits_another_word(self, key: str, holders: list[int], own_fit: float) -> bool:
        """Whether the wording translates another word of the same sources, and not the term.

        "Serveur" stands in most sentences with "restart", but goes more closely with "server".
        """
        counts = Counter(stem for place in holders for stem in source_stems(self._index.sources[place]))
        having, own = self._index.with_wording(key), source_stems(self._term)
        return any(
            fit_of(self._index.with_stem(stem), having) > own_fit
            for stem, count in counts.items()
            if stem not in own and count > len(holders) / 2
        )


def _uses(term: str, spelling: str, text: str) -> bool:
    return Term(term, spelling, variants=(spelling,)).used_in(text)


def _overlap(spelling: str, other: str) -> bool:
    """Whether one wording is only a piece or a form of the other, as "dépôt" is of "dépôts distants"."""
    a, b = (re.sub(r"\b\w{1,2}['’]", "", text) for text in (spelling, other))  # an elided article
    return _uses("\0", a, b) or _uses("\0", b, a)


def evenly(items: Sequence[_T], most: int) -> Sequence[_T]:
    """At most `most` of the items, from all over the list."""
    return items if len(items) <= most else [items[n * len(items) // most] for n in range(most)]
