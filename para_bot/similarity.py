"""How alike two texts are, whether they are pages, blocks or sentences."""

import re
import unicodedata
from array import array
from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz.distance import Indel

from para_bot.tags import DENSE

# Thresholds for `likeness`.
REPLACED = 0.25  # a page under this is another page, not an edit of the old one
RELATED = 0.3  # unrelated sentences score under this
SPLIT_OR_JOINED = 0.5  # paragraphs above this, taken together, are one paragraph cut up
ALIKE = 0.6  # a text above this is an edit of the other, wherever it stands
# Threshold for `overlap`.
RENAMED = 0.35  # what a renamed page has in common with its old self

TIE_BREAK = 0.01  # added to a likeness so that texts with nothing in common still pair by their place

_WORD = re.compile(rf"{DENSE.pattern}|[^\W_]+")
_STEM = re.compile(r"([A-Za-z]\w{2,3})\w*", re.ASCII)
_NUMBER = re.compile(r"\d+")
_ACCENT = re.compile("[\u0300-\u036f]")
_RESPELT = 0.85  # of its letters, that a word keeps when a typing error in it is mended
_SHORT = 60  # characters; a shorter text has too few words to compare by words alone


def tokens(text: str, *, verbatim: bool = False) -> tuple[str, ...]:
    """Return the words of a text. In a script without spaces, a character counts as a word.

    Case and punctuation are dropped, unless `verbatim`: in a whole page, markup is evidence too.
    """
    if verbatim:
        return tuple(DENSE.sub(r" \g<0> ", text).split())
    return tuple(_WORD.findall(text.casefold()))


_cached_tokens = lru_cache(maxsize=4096)(tokens)  # an alignment compares each block with many


@lru_cache(maxsize=4096)
def _hashed_tokens(text: str) -> "array[int]":
    """Return the words in the form that rapidfuzz reads without converting each."""
    return array("q", map(hash, _cached_tokens(text)))


@lru_cache(maxsize=8192)  # the versions of a page have mostly the same pairs of blocks
def likeness(a: str, b: str) -> float:
    """Return the share of words, from 0 to 1, that two texts of one language have in the same order."""
    by_words: float = Indel.normalized_similarity(_hashed_tokens(a), _hashed_tokens(b))
    by_letters = letter_likeness(a, b) if max(len(a), len(b)) < _SHORT else 0
    return max(by_words, by_letters) if by_letters > ALIKE else by_words


def letter_likeness(a: str, b: str) -> float:
    """Return the share of characters, from 0 to 1, that two strings have in the same order."""
    share: float = Indel.normalized_similarity(a, b)
    return share


def changed_words(a: str, b: str) -> int:
    """Return how many words must go or come to make one text of the other."""
    distance: int = Indel.distance(tokens(a), tokens(b))
    return distance


def is_touch_up(a: str, b: str) -> bool:
    """Return whether two texts differ only in punctuation, case and the spelling of words."""
    these, those = _cached_tokens(a), _cached_tokens(b)
    if len(these) != len(those):
        return _run_together(a) == _run_together(b)
    respelt = ((x, y) for x, y in zip(these, those, strict=True) if x != y)
    return all(x.isalpha() and letter_likeness(_bare(x), _bare(y)) >= _RESPELT for x, y in respelt)


@lru_cache(maxsize=1024)
def _run_together(text: str) -> str:
    return "".join(_cached_tokens(text))


def without_numbers(text: str) -> str:
    return _NUMBER.sub(" ", text)


def _bare(text: str) -> str:
    """Return a text without its accents."""
    return text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFD", text))


def shingles(text: str) -> set[int]:
    """Return a hash of each run of three words. Unlike `likeness`, these can be indexed for many pages."""
    words = tokens(text, verbatim=True)
    return set(map(hash, zip(words, words[1:], words[2:], strict=False)))


def overlap(a: str, b: str) -> float:
    """Return the share of shingles that two pages have in common; 1 if both are too short to have any."""
    first, second = shingles(a), shingles(b)
    return shared_part(len(first & second), len(first), len(second))


def shared_part(shared: int, first: int, second: int) -> float:
    """Return the Dice coefficient of two sets, from their sizes and the size of their intersection."""
    return 2 * shared / (first + second) if first or second else 1


def stems(prose: str) -> frozenset[str]:
    """Return the starts of the words in Latin letters, which names and cognates keep in translation."""
    return frozenset(map(str.lower, _STEM.findall(_bare(prose))))


def adds_words(words: Iterable[str], known: Iterable[str] = ()) -> bool:
    """Return whether `words` has one that `known` lacks. Mere punctuation does not count."""
    return any(char.isalnum() for word in set(words).difference(known) for char in word)
