"""How a site's terms have been translated so far, worked out from its translations with no model.

A source word's translation is the target word that occurs in the same texts, and in few others. A word
that is translated in two ways, as a noun and a verb may be, has no such partner and is left free.
"""

import heapq
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise

from para_bot.languages import common_words, profile
from para_bot.tags import strip_tags
from para_bot.terms.words import RUN, WORD, singular, source_stems, target_words

_LABEL_WORDS = 4  # a text of up to this many words is a term as a whole
_LABEL_CHARS = 80  # of its translation, which goes among the instructions
SAMPLES = 12  # texts kept for each word, which bounds the memory and the time
_LEAST_SHARE = 0.7  # of a word's texts that must have its partner
_LEAST_DICE = 0.75
_LEAST_TEXTS = 3  # two texts share words by chance


class Concordance:
    """Learns from translations how the site's terms are translated.

    Texts that are learned first count most, so give it people's first.
    """

    def __init__(self, source_lang: str) -> None:
        self._common = common_words(source_lang)
        self._articles = frozenset(profile(source_lang).articles.split())
        self._pairs: list[tuple[str, str]] = []
        self._stems: list[tuple[tuple[str, ...], tuple[str, ...]]] = []  # of each of `_pairs`
        self._by_source: defaultdict[str, set[int]] = defaultdict(set)  # each stem's places in `_pairs`
        self._by_target: defaultdict[str, set[int]] = defaultdict(set)
        self._labels: dict[str, str] = {}

    def learn(self, source: str, translation: str) -> None:
        """Take in a source and its translation. Both may have tags."""
        whole = "<x" not in source
        source, translation = strip_tags(source), strip_tags(translation)
        if not translation or source == translation:
            return
        if whole and " " in source and _is_label(source) and len(translation) <= _LABEL_CHARS:
            self._labels.setdefault(source.lower(), translation)
        stems = source_stems(source)
        if all(len(self._by_source[stem]) >= SAMPLES for stem in stems):
            return
        place = len(self._pairs)
        self._pairs.append((source, translation))
        self._stems.append(
            (tuple(stems), tuple({sys.intern(word.stem) for word in target_words(translation)}))
        )
        for own, by_stem in zip(self._stems[place], (self._by_source, self._by_target), strict=True):
            for stem in own:
                by_stem[stem].add(place)

    def forget(self, source: str, translation: str) -> None:
        """Take back what `learn` was told."""
        pair = strip_tags(source), strip_tags(translation)
        if self._labels.get(pair[0].lower()) == pair[1]:
            del self._labels[pair[0].lower()]
        by_stem = [self._by_source[stem] for stem in source_stems(pair[0])]
        places = {place for held in by_stem for place in held if self._pairs[place] == pair}
        for held in (*by_stem, *(self._by_target[word.stem] for word in target_words(pair[1]))):
            held -= places

    def terms_in(self, texts: Iterable[str]) -> dict[str, str]:
        """The earlier translations of the labels and words in `texts`: labels first, then rare words."""
        labels: dict[str, str] = {}
        words: dict[str, str] = {}
        for text in map(strip_tags, texts):
            labels |= {phrase: self._labels[phrase] for phrase in phrases_in(text) if phrase in self._labels}
            words |= {
                singular(noun): noun for noun in self._nouns(text) if self._by_source.get(singular(noun))
            }
        terms = dict(labels)
        for stem in sorted(words, key=lambda stem: len(self._by_source[stem])):
            if not any(words[stem] in label for label in labels) and (partner := self._partner(stem)):
                terms[words[stem]] = partner
        return {term: partner for term, partner in terms.items() if not _is_obvious(term, partner)}

    def stems_in(self, text: str) -> set[str]:
        """The stems whose translations `terms_in` would look for."""
        return set(map(singular, self._nouns(strip_tags(text))))

    def _nouns(self, text: str) -> list[str]:
        """The words that may be terms: those of a label, and those just after an article."""
        words = WORD.findall(text.lower())
        needs_article = self._articles and not _is_label(text)
        nouns = []
        for n, word in enumerate(words):
            if word in self._common or (len(word) <= 3 and word.isascii()):
                continue
            follows_article = not self._articles.isdisjoint(words[max(0, n - 2) : n])
            if follows_article or not needs_article:
                nouns.append(word)
        return nouns

    def _partner(self, stem: str) -> str:
        """The translation of a source word; empty unless the evidence leaves just one."""
        places = set(heapq.nsmallest(SAMPLES, self._by_source[stem]))
        counts = Counter(each for n in places for each in self._stems[n][1])
        needed = max(_LEAST_TEXTS, _LEAST_SHARE * len(places))
        scores = {
            each: _dice(self._by_source[stem], self._by_target[each])
            for each, count in counts.items()
            if count >= needed
        }
        best = max(scores.values(), default=0)
        if best < _LEAST_DICE:
            return ""
        winners = sorted(each for each, score in scores.items() if score == best)
        shared = sorted(places & self._by_target[winners[0]])
        if self._fits_another_word(stem, winners[0], shared, best) or self._is_in_compound(stem, shared):
            return ""
        spellings = Counter(_span(self._pairs[n][1], winners) for n in shared)
        spelling = max(
            spellings, key=lambda spelling: (spelling.islower(), spellings[spelling], -len(spelling))
        )
        return _whole_word(spelling, [self._pairs[n][1] for n in shared])

    def _fits_another_word(self, stem: str, partner: str, shared: list[int], score: float) -> bool:
        """Whether another source word of the same texts explains the partner as well."""
        counts = Counter(each for n in shared for each in self._stems[n][0])
        return any(
            other != stem
            and count > len(shared) / 2
            and _dice(self._by_source[other], self._by_target[partner]) >= score
            for other, count in counts.items()
        )

    def _is_in_compound(self, stem: str, shared: list[int]) -> bool:
        """Whether the word has mostly one neighbour, as in "command line", and so no partner of its own."""
        neighbours: Counter[str] = Counter()
        for n in shared:
            words = WORD.findall(self._pairs[n][0].lower())
            beside = {right for left, right in pairwise(words) if singular(left) == stem}
            beside |= {left for left, right in pairwise(words) if singular(right) == stem}
            neighbours.update({singular(word) for word in beside - self._common if len(word) > 3})
        return max(neighbours.values(), default=0) >= _LEAST_SHARE * len(shared)


def phrases_in(text: str) -> list[str]:
    """Each run of words in `text` that could be a label, in lower case."""
    words = [word.strip(".,:;!?()\"'") for word in strip_tags(text).lower().split()]
    sizes = range(2, _LABEL_WORDS + 1)
    return [" ".join(words[start : start + size]) for start in range(len(words)) for size in sizes]


def _is_label(text: str) -> bool:
    return len(text.split()) <= _LABEL_WORDS and text[-1:].isalpha()


def _is_obvious(term: str, partner: str) -> bool:
    """Whether the partner is a name or a cognate, which a model finds unaided. A loan word is not."""
    loan_word = singular(term) == singular(partner)
    return " " not in term and not loan_word and term[:4] == partner[:4].lower()


def _dice(some: set[int], others: set[int]) -> float:
    """How much two sets overlap, from 0 to 1: the Dice coefficient."""
    return 2 * len(some & others) / (len(some) + len(others))


def _span(text: str, stems: list[str]) -> str:
    """The piece of `text` that holds the stems side by side; empty if they are missing or far apart."""
    words = target_words(text)
    firsts = [next((n for n, word in enumerate(words) if word.stem == stem), None) for stem in stems]
    places = [n for n in firsts if n is not None]
    if len(places) < len(stems) or max(places) - min(places) >= len(stems):
        return ""
    return text[words[min(places)].start : words[max(places)].end]


def _whole_word(piece: str, texts: list[str]) -> str:
    """A piece of Han with the characters that stand beside it in every text. Other words stay."""
    if not RUN.fullmatch(piece):
        return piece
    run: str = next(run for text in texts for run in WORD.findall(text) if piece in run)
    start = run.index(piece)
    end = start + len(piece)
    while start and all(run[start - 1 : end] in text for text in texts):
        start -= 1
    while end < len(run) and all(run[start : end + 1] in text for text in texts):
        end += 1
    return run[start:end]
