"""Finds a site's terms and names in its source texts, by where words stand and how they cluster."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from para_bot.languages import common_words, profile
from para_bot.tags import PAIR_TAG, TAG
from para_bot.terms.words import RUN, WORD, singular

LEAST_TEXTS = 3
_LONGEST, _LONGEST_RUN = 3, 6  # words of a term; characters of one in a script such as Han
_LABEL_WORDS = 6
_LEAST_NOUN_SHARE = 0.12
_MOSTLY = 0.8
_VERB_ENDINGS = ("s", "ed", "ly")  # in English, after a noun: "the server starts", "the page used"
_CLAUSE_END = re.compile(rf"{TAG.pattern}|\S*[\d_/@=]\S*|\w+(?:\.\w+)+|\w+['’](?!s\b)\w+|[^\w\s-]")
_ACRONYM_PLURAL = re.compile("(?<=[A-Z]{2})s$")
Key = tuple[str, ...]


@dataclass(slots=True)
class _Counts:
    """What the site shows of one run of words. A text counts once."""

    texts: int = 0
    as_noun: int = 0  # between an article and the end of its phrase
    in_labels: int = 0  # headings and other short texts
    pages: set[int] = field(default_factory=set)
    spellings: Counter[str] = field(default_factory=Counter)  # where a capital is not the sentence's

    @property
    def is_name(self) -> bool:
        capitals = sum(n for spelling, n in self.spellings.items() if _is_capitalised(spelling))
        return capitals >= max(2, _MOSTLY * self.spellings.total())

    @property
    def weight(self) -> float:
        """A term is frequent, returns on the pages that have it, and gets into headings. "Way" does not."""
        return (
            math.log(self.texts) * math.sqrt(self.texts / len(self.pages)) * (1 + math.log1p(self.in_labels))
        )


@dataclass(frozen=True, slots=True)
class SiteTerm:
    text: str
    is_name: bool
    texts: int  # how many have it


def site_terms(pages: Iterable[Iterable[str]], lang: str) -> list[SiteTerm]:
    """The likely terms of some pages, each given as its tagged texts. The likeliest come first."""
    counts: defaultdict[Key, _Counts] = defaultdict(_Counts)
    reader = RunReader(lang)
    seen: set[str] = set()
    for number, page in enumerate(pages):
        for text in page:
            if text not in seen:
                seen.add(text)
                reader.count(text, number, counts)
    likely = {
        key: each
        for key, each in counts.items()
        if each.texts >= LEAST_TEXTS
        and each.spellings
        and (each.is_name or each.as_noun >= max(2, _LEAST_NOUN_SHARE * each.texts))
    }
    parts = {
        part
        for key, each in likely.items()
        for part in (key[1:], key[:-1])
        if part in counts and each.texts >= _MOSTLY * counts[part].texts
    }
    ranked = sorted(likely.keys() - parts, key=lambda key: (-likely[key].weight * min(2, len(key)), key))
    return [SiteTerm(_spelling(likely[key]), likely[key].is_name, likely[key].texts) for key in ranked]


class RunReader:
    """Reads the runs of words that could be terms. With no articles in the language, any run is a noun."""

    def __init__(self, lang: str) -> None:
        self._articles = frozenset(profile(lang).articles.split())
        self._plain = common_words(lang) | self._articles | set(profile(lang).general.split())

    def count(self, text: str, page: int, counts: defaultdict[Key, _Counts]) -> None:
        is_label = _is_label(text)
        found: dict[Key, bool] = {}
        for key, spelling, is_noun, is_first in self._read(text):
            found[key] = found.get(key, False) or is_noun
            if not is_label and (not is_first or spelling[1:] != spelling[1:].lower()):
                counts[key].spellings[spelling] += 1
        for key, is_noun in found.items():
            each = counts[key]
            each.texts += 1
            each.as_noun += is_noun
            each.in_labels += is_label
            each.pages.add(page)

    def runs(self, text: str) -> Iterator[tuple[Key, str, bool]]:
        """Yield each run's stems and spelling, and whether it stands as a noun or in a label."""
        is_label = _is_label(text)
        for key, spelling, is_noun, is_first in self._read(text):
            written = spelling.lower() if is_first and spelling[1:].islower() else spelling
            yield key, written, is_noun or is_label

    def _read(self, text: str) -> Iterator[tuple[Key, str, bool, bool]]:
        for clause in _CLAUSE_END.split(PAIR_TAG.sub("", text)):
            for written, is_noun, is_first in self._runs(WORD.findall(clause)):
                key = (*map(str.lower, written[:-1]), singular(written[-1].lower()))
                yield key, ("" if RUN.match(written[0]) else " ").join(written), is_noun, is_first

    def _runs(self, words: list[str]) -> Iterator[tuple[list[str], bool, bool]]:
        """Yield each run of a clause's words, whether it stands as a noun, and whether it comes first."""
        breaks = [-1, *(n for n, word in enumerate(words) if self._is_plain(word)), len(words)]
        for before, after in pairwise(breaks):
            has_article = before >= 0 and words[before].lower() in self._articles
            for start in range(before + 1, after):
                if RUN.match(run := words[start]):
                    spans = ((at, at + size) for at in range(len(run)) for size in range(2, _LONGEST_RUN + 1))
                    yield from ((list(run[a:b]), True, False) for a, b in spans if b <= len(run))
                    continue
                for end in range(start + 1, min(after, start + _LONGEST) + 1):
                    if RUN.match(words[end - 1]):
                        break
                    is_phrase = has_article and (
                        start == before + 1 or end - start > 1 or not words[end - 1].endswith(_VERB_ENDINGS)
                    )
                    is_noun = (is_phrase and self._ends_phrase(words[end:after])) or not self._articles
                    yield words[start:end], is_noun, start == 0 and words[0][0].isupper()

    def _is_plain(self, word: str) -> bool:
        return word.lower() in self._plain or (len(word) < 3 and word.isascii() and not word[1:].isupper())

    @staticmethod
    def _ends_phrase(rest: list[str]) -> bool:
        """Whether the words after a run are none, or start like a verb: "starts again" after "the server"."""
        return not rest or (len(rest) > 1 and rest[0].endswith("s"))


def _is_label(text: str) -> bool:
    text = PAIR_TAG.sub("", text)
    return len(text.split()) <= _LABEL_WORDS and text[-1:].isalpha()


def _is_capitalised(spelling: str) -> bool:
    return all(word != word.lower() for word in spelling.split())


def _spelling(counts: _Counts) -> str:
    """A name's usual spelling. Another term's is in lower case and in the singular, if the site has that."""
    votes = counts.spellings
    if counts.is_name:
        return _ACRONYM_PLURAL.sub("", max(votes, key=votes.__getitem__))
    return min(votes, key=lambda each: (_is_capitalised(each), len(each), -votes[each]))
