"""Model-written sentences whose translations are known to be good or spoilt.

Line N of each `<language>.txt` says the same as line N of `en.txt`. Line N of `spoilt.txt` is English that
says something else, more, or less, so one file spoils every language. There, `*` stands for a
translation that is not language, and `-` for none. The first lines are the examples in the judge's
prompt, and the others calibrate it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from para_bot.languages import base_language, fallbacks
from para_bot.translate.pairs import TextPair

_FOLDER = Path(__file__).parent
_EXAMPLES = 6


@dataclass(frozen=True, slots=True)
class Case:
    """A good translation of a sentence, and the same pair spoilt, if it has a spoilt form."""

    good: TextPair
    spoilt: TextPair | None


@dataclass(frozen=True, slots=True)
class KnownPairs:
    """Cases between English and one other language, in the direction of `languages`."""

    languages: tuple[str, str]
    examples: tuple[Case, ...]
    tests: tuple[Case, ...]


def known_pairs(source_lang: str, target_lang: str) -> KnownPairs | None:
    """The built-in cases that are nearest to a pair of languages; None if its language has no file."""
    into_english = base_language(target_lang) == "en"
    other = source_lang if into_english else target_lang
    code = next((code for code in fallbacks(other) if (_FOLDER / f"{code}.txt").is_file()), None)
    if not code:
        return None
    cases = list(map(_case, _lines("en"), _lines("spoilt"), _lines(code)))
    if into_english:
        cases = [Case(_swapped(case.good), case.spoilt and _swapped(case.spoilt)) for case in cases]
    languages = (other, "en") if into_english else ("en", other)
    return KnownPairs(languages, tuple(cases[:_EXAMPLES]), tuple(cases[_EXAMPLES:]))


def english_tests() -> Sequence[str]:
    """The sentences to translate for a language that has no file."""
    return _lines("en")[_EXAMPLES:]


def tests_from(translations: Sequence[str]) -> tuple[Case, ...]:
    """The cases for translations of `english_tests`, less the empty ones."""
    rows = zip(english_tests(), _lines("spoilt")[_EXAMPLES:], translations, strict=True)
    return tuple(_case(english, spoilt, translation) for english, spoilt, translation in rows if translation)


def _case(english: str, spoilt: str, translation: str) -> Case:
    good = english, translation
    if spoilt == "-":
        return Case(good, None)
    if spoilt == "*":
        return Case(good, (english, _garbled(translation)))
    return Case(good, (spoilt, translation))


def _garbled(text: str) -> str:
    """The text with its middle third backwards."""
    third = len(text) // 3
    return text[:third] + text[third : 2 * third][::-1] + text[2 * third :]


def _swapped(pair: TextPair) -> TextPair:
    return pair[1], pair[0]


@cache
def _lines(name: str) -> tuple[str, ...]:
    return tuple((_FOLDER / f"{name}.txt").read_text("utf-8").splitlines())
