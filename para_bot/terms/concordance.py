"""An index of sentences and their translations by their words, and the measure of what goes together."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set

from para_bot.languages import common_words
from para_bot.tags import PAIR_TAG, TAG
from para_bot.terms.words import pieces, source_stems, target_stem

MOST_PAIRS = 40_000  # that are worth the time and the memory
_LONGEST, _SHORT_WORD = 4, 0.4  # words of a wording; what "de" or a character of Han counts for
_EVERYWHERE, _MANY = 0.3, 120  # a short word that is in more sentences, as a share and a number, is grammar
_INSIDE = re.compile("[ '’・\u3040-\u309f]?")  # what may stand between two words of a wording


def fit(both: float, one: float, other: float) -> float:
    """How closely two things go together, from 0 to 1, given how many sentences have both and have each.

    This is Dice's coefficient. If 4 sentences have "token", and only 3 of these have "jeton", it is 6/7.
    """
    return 2 * both / (one + other) if both else 0.0


def fit_of(one: Set[int], other: Set[int]) -> float:
    """The `fit` of two things that stand at these places."""
    return fit(len(one & other), len(one), len(other))


class Concordance:
    """Tagged sources with their translations into `lang`. A pair is known by its place in `sources`.

    A wording is looked up by its key, which is its stems between spaces: `" clé signat "` for "clés de
    signature".
    """

    def __init__(self, lang: str) -> None:
        self.sources: list[str] = []
        self.texts: list[str] = []
        self._keys: list[str] = []
        self._by_source: defaultdict[str, set[int]] = defaultdict(set)
        self._by_word: defaultdict[str, set[int]] = defaultdict(set)
        self._found: dict[str, frozenset[int]] = {}
        self._indexed = 0
        self._plain = common_words(lang)

    def add(self, source: str, translation: str) -> int:
        """Take in a pair, and return its place."""
        self.sources.append(_prose(source))
        self.texts.append(text := _prose(translation))
        self._keys.append(self.key(text))
        return len(self.texts) - 1

    def _index_new_pairs(self) -> None:
        """Note the places of their words. That takes most of the memory, so it waits for a search."""
        for place in range(self._indexed, len(self.texts)):
            for stem in source_stems(self.sources[place]):
                self._by_source[stem].add(place)
            for word in pieces(self.texts[place]):
                self._by_word[target_stem(word.stem)].add(place)
            self._found.clear()
        self._indexed = len(self.texts)

    def with_stem(self, stem: str) -> Set[int]:
        """The places of the sources that have a word."""
        self._index_new_pairs()
        return self._by_source.get(stem, frozenset())

    def with_wording(self, key: str) -> frozenset[int]:
        """The places of the translations that have a wording."""
        self._index_new_pairs()
        if key not in self._found:
            rarest = min((self._by_word[word] for word in key.split()), key=len, default=frozenset[int]())
            self._found[key] = frozenset(self.among(rarest, key))
        return self._found[key]

    def among(self, places: Iterable[int], key: str) -> set[int]:
        """Those of some places whose translation has a wording."""
        return {place for place in places if key in self._keys[place]} if key.strip() else set()

    def key(self, text: str) -> str:
        words = (word.stem for word in pieces(text) if not self._is_joint(word.stem))
        return " ".join(["", *map(target_stem, words), ""])

    def wordings(self, place: int) -> Iterator[tuple[str, str]]:
        """Yield each run of a translation's words that could render a term: its key, and its spelling."""
        self._index_new_pairs()
        words = pieces(text := self.texts[place])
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

    def _is_joint(self, word: str) -> bool:
        """Whether a word only joins others and changes with them, as "de", "du" and "des" do."""
        return word in self._plain if len(word) > 2 else word[0] <= "\u0dff"

    def _may_be_edge(self, word: str) -> bool:
        is_grammar = len(word) < 3 and len(self._by_word[word]) > max(_MANY, _EVERYWHERE * len(self.texts))
        return not (is_grammar or self._is_joint(word))


def _prose(text: str) -> str:
    """Tagged text with a mark for what is hidden, so that no wording runs across it."""
    return TAG.sub("|", PAIR_TAG.sub("", text)).strip()
