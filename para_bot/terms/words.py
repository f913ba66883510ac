"""Cuts prose of any language into words and stems, with no dictionary, for statistics about terms."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from para_bot.quality.glossary.terms import fold
from para_bot.similarity import letter_likeness

# Han, Thai to Khmer, and Hangul, whose particles join their word: scripts that show no end of a word.
_RUN = "\u3400-\u9fff\u0e01-\u0e4e\u0e81-\u0ecd\u1000-\u103f\u1780-\u17d3\uac00-\ud7af"
_KATAKANA, _HIRAGANA = "\u30a1-\u30fa\u30fc", "\u3040-\u309f"
_MARKS = "\u0300-\u036f\u064b-\u0652\u0900-\u0963\u0981-\u0dff"  # `\w` lacks accents and Indic vowels
_LETTER = rf"[^\W\d_{_RUN}{_KATAKANA}{_HIRAGANA}]"
_SPACED = rf"{_LETTER}+(?:(?:[{_MARKS}]|-{_LETTER}){_LETTER}*)*"
RUN = re.compile(f"[{_RUN}]+")
WORD = re.compile(rf"{_SPACED}|[{_RUN}]+|[{_KATAKANA}]+")
_PIECE = re.compile(rf"{_SPACED}|[{_RUN}]|[{_KATAKANA}]+")
_STEM_LETTERS = 6
_COGNATE = 0.74  # likeness by letters: "compiler" and "compilateur"


class Word(NamedTuple):
    stem: str
    start: int
    end: int


def pieces(text: str) -> list[Word]:
    """Every word of a text in lower case. Where words do not show, as in Han, each character is one."""
    return [Word(found[0].lower(), *found.span()) for found in _PIECE.finditer(text)]


def source_words(text: str) -> list[Word]:
    """The words of a source, in the singular. In Han, each two characters in a row are one."""
    words = []
    for found in WORD.finditer(text):
        word, (start, end) = found[0].lower(), found.span()
        if RUN.match(word):
            words += [Word(text[at : at + 2], at, at + 2) for at in range(start, end - 1)]
        else:
            words.append(Word(singular(word), start, end))
    return words


@lru_cache(maxsize=50_000)
def target_stem(word: str) -> str:
    """A lower-case word's start. A long one loses its accents, which endings move: opción, opciones."""
    word = word.removesuffix("s")
    return fold(word)[:_STEM_LETTERS] if len(word) >= _STEM_LETTERS else word


def source_stems(text: str) -> set[str]:
    if RUN.search(text):
        return {word.stem for word in source_words(text)}
    return set(map(singular, WORD.findall(text.lower())))  # the same, in a third of the time


@lru_cache(maxsize=50_000)
def singular(word: str) -> str:
    """What a lower-case English word shares with its plural: "entry" for "entries", "cach" for "cache"."""
    if not word.endswith("s"):
        return word[:-1] if word.endswith(("che", "sse")) else word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "ches", "shes")):
        return word[:-2]
    return word if word.endswith("ss") else word[:-1]


def cognates(stem: str, words: Iterable[str]) -> int:
    """How many of the lower-case words are spelt much like the stem."""
    return sum(letter_likeness(stem, word.removesuffix("s")) >= _COGNATE for word in words)
