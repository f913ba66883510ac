"""Finds how a language's translations render a term: by the words that stand in just the same sentences."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TypeVar

from msgspec import Struct

from para_bot.languages import common_words
from para_bot.quality.glossary.terms import Term, Terms, fold
from para_bot.similarity import letter_likeness
from para_bot.tags import PAIR_TAG, TAG
from para_bot.terms.extraction import LEAST_TEXTS
from para_bot.terms.words import pieces, source_stems, target_stem

_MOST_PAIRS, _SAMPLE = 40_000, 120  # sentences that are read: of the site, and for one term
_LONGEST, _SHORT_WORD = 4, 0.4  # words of a rendering; what "de" or a character of Han counts for
_LEAST_DICE, _LEAST_LETTER_DICE = 0.4, 0.6  # a single character of Han is more often a piece of a word
_LEAST_SHARE, _LEAST_SHARE_EACH = 0.6, 0.1  # of a term's sentences: for all its renderings, and for one
_MOSTLY, _NEARLY, _FAR_MORE = 0.5, 0.85, 1.3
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
        self._keys = list(map(self._key, self._texts))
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
        """The wording that stands in most of the term's sentences and in few others; "" if none does.

        For "repository" that is "dépôt", and not "le", which other sentences have as often. `wordings` has
        those of each sentence, by its place.
        """
        counts = Counter(key for each in wordings.values() for key in each)
        all_places, own = set(self._by_term[term]), self._key(term)
        sampled = min(1, _SAMPLE / max(1, len(all_places)))
        untranslated = {word for word in own.split() if counts[f" {word} "] >= _NEARLY * len(wordings)}
        fits = {  # Dice's coefficient, without the sentences that another rendering explains
            key: 2 * count / (len(wordings) + count + sampled * len(self._having(key) - all_places))
            for key, count in counts.most_common(_SHORTLIST)
            if count >= least and untranslated <= set(key.split()) and not self._renders_part(term, key)
        }
        if max(fits.values(), default=0) < _LEAST_DICE:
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
        is_letter = len(key.strip()) == 1 and fits[key] < _LEAST_LETTER_DICE
        return "" if is_letter or self._fits_another_word(term, key, holders, fits[key]) else key

    def _renders_part(self, term: str, key: str) -> bool:
        """Whether a wording translates only one word of a longer term: "clé" for "signing key".

        It does if it also stands where the source has "key" without "signing".
        """
        by_word = [self._by_source[stem] for stem in source_stems(term)]
        whole = set.intersection(*by_word) if by_word else set()
        alone = (places - whole for places in by_word)
        return any(len(places & self._having(key)) >= max(2, _MOSTLY * len(places)) for places in alone)

    def _find(self, key: str) -> frozenset[int]:
        """The places of the translations that have a wording."""
        rarest = min((self._by_word[word] for word in key.split()), key=len)
        return frozenset(place for place in rarest if key in self._keys[place])

    def _wordings(self, text: str) -> Iterator[tuple[str, str]]:
        """Yield each run of words that could render a term: its stems between spaces, and its spelling.

        For "clés de signature" that is `" clé signat "`, with the joining word left out.
        """
        words = pieces(text)
        for n, first in enumerate(words):
            key, size, end = " ", 0.0, first.start
            for word in words[n:] if self._may_be_edge(first.stem) else ():
                size += _SHORT_WORD if len(word.stem) < 3 else 1
                if size > _LONGEST or not _INSIDE.fullmatch(text, end, word.start):
                    break
                end = word.end
                if not self._is_joint(word.stem):
                    key += f"{target_stem(word.stem)} "
                if self._may_be_edge(word.stem):
                    yield key, text[first.start : end]

    def _key(self, text: str) -> str:
        """A text's stems, each between spaces."""
        words = (word.stem for word in pieces(text) if not self._is_joint(word.stem))
        return " ".join(["", *map(target_stem, words), ""])

    def _is_joint(self, word: str) -> bool:
        """Whether a word only joins others and changes with them, as "de", "du" and "des" do."""
        return word in self._plain if len(word) > 2 else word[0] <= "\u0dff"

    def _may_be_edge(self, word: str) -> bool:
        is_grammar = len(word) < 3 and len(self._by_word[word]) > max(_SAMPLE, _EVERYWHERE * len(self._texts))
        return not (is_grammar or self._is_joint(word))

    def _spelling(self, term: str, written: dict[int, str]) -> str:
        """The usual spelling where the source has the singular, and the capital is not the sentence's."""
        as_given = re.compile(rf"{re.escape(term)}(?![a-z])", re.IGNORECASE)
        inside = {place: each for place, each in written.items() if not self._texts[place].startswith(each)}
        singular = [each for place, each in inside.items() if as_given.search(self._sources[place])]
        spelling = Counter(singular or inside.values() or written.values()).most_common(1)[0][0]
        is_kept = spelling.lower().removesuffix("s") == term.lower().removesuffix("s")
        return term if is_kept and not spelling.istitle() else spelling

    def _fits_another_word(self, term: str, key: str, holders: list[int], fit: float) -> bool:
        """Whether the wording translates another word of the same sources, and not the term.

        "Serveur" stands in most sentences with "restart", but goes more closely with "server".
        """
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
    """Whether one wording is only a piece or a form of the other, as "dépôt" is of "dépôts distants"."""
    a, b = (re.sub(r"\b\w{1,2}['’]", "", text) for text in (spelling, other))  # an elided article
    return _uses("\0", a, b) or _uses("\0", b, a)


def _prose(text: str) -> str:
    """Tagged text with a mark for what is hidden, so that no wording runs across it."""
    return TAG.sub("|", PAIR_TAG.sub("", text)).strip()


def _evenly(items: list[_T], most: int) -> list[_T]:
    return items if len(items) <= most else [items[n * len(items) // most] for n in range(most)]
