"""Finds how a language's translations render a term: by the words that stand in just the same sentences."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TypeVar

from msgspec import Struct

from para_bot.languages import common_words
from para_bot.quality.glossary.extraction import LEAST_TEXTS
from para_bot.quality.glossary.terms import Term, Terms
from para_bot.quality.glossary.words import pieces, singular, source_stems, target_stem
from para_bot.tags import PAIR_TAG, TAG

_MOST_PAIRS, _SAMPLE = 40_000, 120  # sentences that are read: of the site, and for one term
_LONGEST, _SHORT_WORD = 4, 0.4  # words of a rendering; what "de" or a character of Han counts for
_LEAST_DICE, _LEAST_LETTER_DICE = 0.4, 0.6  # a single character of Han is more often a piece of a word
_LEAST_SHARE, _LEAST_SHARE_EACH = 0.6, 0.1  # of a term's sentences: for all its renderings, and for one
_NEARLY, _FAR_MORE = 0.85, 1.3
_EVERYWHERE = 0.3  # of all sentences; a word that is in more is grammar
_SHORTLIST = 60
_T = TypeVar("_T")
_INSIDE = re.compile("[ '’・\u3040-\u309f]?")  # what may stand between two words of a rendering


class Rendering(Struct, frozen=True):
    """One way to translate a term. Field names are the JSON output's, so they are kept."""

    text: str
    sentences: int  # that have it, of those that were read


class Renderings:
    """One language's pairs of a source sentence and its translation, searched for some terms."""

    def __init__(self, pairs: Iterable[tuple[str, str]], terms: Terms, lang: str) -> None:
        translated = [pair for pair in dict.fromkeys(pairs) if pair[0] != pair[1]]
        self._sources, self._texts = [], []
        self._by_term: defaultdict[str, list[int]] = defaultdict(list)
        self._by_word: defaultdict[str, set[int]] = defaultdict(set)
        self._by_source: defaultdict[str, set[int]] = defaultdict(set)
        self._plain = common_words(lang)
        for place, (source, text) in enumerate(_evenly(translated, _MOST_PAIRS)):
            self._sources.append(_prose(source))
            self._texts.append(text := _prose(text))
            for term in terms.find(source):
                self._by_term[term.source].append(place)
            for stem in source_stems(self._sources[-1]):
                self._by_source[stem].add(place)
            for word in pieces(text):
                self._by_word[target_stem(word.stem)].add(place)
        self._keys = list(map(_key, self._texts))
        self._having = cache(self._find)

    def is_unknown(self, term: str) -> bool:
        """Whether too few translations have the term to tell anything."""
        return len(self._by_term[term]) < LEAST_TEXTS

    def of(self, term: str) -> list[Rendering]:
        """The ways in which a term is translated, the most frequent first; none if that is not clear."""
        places = _evenly(self._by_term[term], _SAMPLE)
        left = {place: dict(self._wordings(self._texts[place])) for place in places}
        found: list[Rendering] = []
        least = max(LEAST_TEXTS, _LEAST_SHARE_EACH * len(places))
        while key := self._best(term, left, least):
            written = {place: wordings[key] for place, wordings in left.items() if key in wordings}
            spelling = self._spelling(term, written)
            used = {place for place in left if place in written or _uses(term, spelling, self._texts[place])}
            left = {place: wordings for place, wordings in left.items() if place not in used}
            if not any(_overlap(spelling, each.text) for each in found):
                found.append(Rendering(spelling, len(used)))
        is_clear = sum(each.sentences for each in found) >= _LEAST_SHARE * len(places)
        return sorted(found, key=lambda each: -each.sentences) if is_clear else []

    def _best(self, term: str, wordings: dict[int, dict[str, str]], least: float) -> str:
        """The wording that best explains the term in some sentences, given theirs by place; or ""."""
        counts = Counter(key for each in wordings.values() for key in each)
        all_places = set(self._by_term[term])
        sampled = min(1, _SAMPLE / max(1, len(all_places)))
        fits = {  # Dice's coefficient, without the sentences that another rendering explains
            key: 2 * count / (len(wordings) + count + sampled * len(self._having(key) - all_places))
            for key, count in counts.most_common(_SHORTLIST)
            if count >= least
        }
        if max(fits.values(), default=0) < _LEAST_DICE:
            return ""
        best = max(fits, key=fits.__getitem__)
        # The term itself, or a piece that far more sentences have, leaves out what only stands beside it.
        own = _key(term)
        cores = [
            key for key in fits if key in best and (key == own or counts[key] >= _FAR_MORE * counts[best])
        ]
        core = max(
            (key for key in cores if key == own or fits[key] >= fits[best] / _FAR_MORE), key=len, default=best
        )
        if core == own:
            return own
        key = max((key for key in fits if core in key and counts[key] >= _NEARLY * counts[core]), key=len)
        holders = [place for place, each in wordings.items() if key in each]
        is_letter = len(key.strip()) == 1 and fits[key] < _LEAST_LETTER_DICE
        return "" if is_letter or self._fits_another_word(term, key, holders, fits[key]) else key

    def _find(self, key: str) -> frozenset[int]:
        """The places of the translations that have a wording."""
        rarest = min((self._by_word[word] for word in key.split()), key=len)
        return frozenset(place for place in rarest if key in self._keys[place])

    def _wordings(self, text: str) -> Iterator[tuple[str, str]]:
        """Yield each run of words that could render a term: its stems between spaces, and its spelling."""
        words = pieces(text)
        for n, first in enumerate(words):
            key, size, end = " ", 0.0, first.start
            for word in words[n:] if self._may_be_edge(first.stem) else ():
                size += _SHORT_WORD if len(word.stem) < 3 else 1
                if size > _LONGEST or not _INSIDE.fullmatch(text, end, word.start):
                    break
                key, end = f"{key}{target_stem(word.stem)} ", word.end
                if self._may_be_edge(word.stem):
                    yield key, text[first.start : end]

    def _may_be_edge(self, word: str) -> bool:
        if len(word) < 3:
            return word[0] > "\u0dff" and len(self._by_word[word]) <= max(
                _SAMPLE, _EVERYWHERE * len(self._texts)
            )
        return word not in self._plain

    def _spelling(self, term: str, written: dict[int, str]) -> str:
        """The usual spelling where the source has the singular, and the capital is not the sentence's."""
        as_given = re.compile(rf"{re.escape(term)}(?![a-z])", re.IGNORECASE)
        votes: Counter[str] = Counter()
        for place, spelling in written.items():
            is_inside = not self._texts[place].startswith(spelling)
            votes[spelling] += (
                1 + 10 * is_inside + 100 * (is_inside and bool(as_given.search(self._sources[place])))
            )
        spelling = max(votes, key=votes.__getitem__)
        return (
            term
            if singular(spelling.lower()) == singular(term.lower()) and not spelling.istitle()
            else spelling
        )

    def _fits_another_word(self, term: str, key: str, holders: list[int], fit: float) -> bool:
        """Whether another word of the same sources explains the wording better."""
        counts = Counter(stem for place in holders for stem in source_stems(self._sources[place]))
        having, own = self._having(key), source_stems(term)
        return any(
            2 * len(self._by_source[stem] & having) / (len(self._by_source[stem]) + len(having)) > fit
            for stem, count in counts.items()
            if stem not in own and count > len(holders) / 2
        )


def _uses(term: str, spelling: str, text: str) -> bool:
    return Term(term, spelling, variants=(spelling,)).used_in(text)


def _overlap(spelling: str, other: str) -> bool:
    """Whether one wording is only a piece or a form of the other."""
    a, b = (re.sub(r"\b\w{1,2}['’]", "", text) for text in (spelling, other))  # an elided article
    return _uses("\0", a, b) or _uses("\0", b, a)


def _key(text: str) -> str:
    """A text's stems, each between spaces."""
    return " ".join(["", *(target_stem(word.stem) for word in pieces(text)), ""])


def _prose(text: str) -> str:
    """Tagged text with a mark for what is hidden, so that no wording runs across it."""
    return TAG.sub("|", PAIR_TAG.sub("", text)).strip()


def _evenly(items: list[_T], most: int) -> list[_T]:
    return items if len(items) <= most else [items[n * len(items) // most] for n in range(most)]
