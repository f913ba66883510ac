"""The terms of one language: where they occur, and whether a translation obeys them."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from para_bot.languages import profile
from para_bot.tags import TAG, strip_tags

# Scripts whose words have no space between them, or take particles with none: Thai to Khmer, CJK, Hangul.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = f"[^\\W{_UNSPACED}]"
# A hyphen is no token, so that "pull-request" is "pull request"; other signs are, as in "C++".
_TOKEN = f"{_LETTER}+|[^\\s-]"
_VOWELS = "aeiouаяыиоеь"  # at the end of a word, inflection replaces them
_ACCENTS = "[\u0300-\u036f\u064b-\u0652]"


def _digest(*parts: str) -> str:
    return hashlib.blake2b("\0".join(parts).encode(), digest_size=4).hexdigest()


def _spelling(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace("’", "'")


def fold(text: str) -> str:
    """The text without letter case and accents, which inflection changes: Knopf, Knöpfe."""
    bare = re.sub(_ACCENTS, "", unicodedata.normalize("NFKD", text.casefold()))
    return _spelling(bare).replace("ı", "i")


def _has_inflected(wanted: str, folded: str) -> bool:
    """Whether each word of `wanted` is there, with any ending or in a compound: Datei in Dateinamen."""
    for word in fold(wanted).replace("-", " ").split():
        if re.search(f"[{_UNSPACED}]", word):
            found = word in folded.replace(" ", "")
        elif len(word) < 4:  # too short to be told from the middle of another word
            found = bool(re.search(f"(?<![a-zа-я]){re.escape(word)}", folded))
        else:
            stem_length = 3 if len(word) == 4 and word[-1] in _VOWELS else max(4, len(word) - 2)
            found = word[:stem_length] in folded
        if not found:
            return False
    return True


def _close_forms(phrase: str) -> str:
    """A pattern for `phrase` with short endings at most: "dossier" finds "dossiers".

    It is stricter than `_has_inflected`, because a match here counts against a translation.
    """
    words = []
    for word in fold(phrase).replace("-", " ").split():
        if re.search(f"[{_UNSPACED}]", word):
            words.append(re.escape(word))
        else:
            stem = word[:-1] if len(word) > 5 and word[-1] in _VOWELS else word
            ending = f"{_LETTER}{{0,3}}" if len(word) > 5 else "s?"
            words.append(f"(?<!{_LETTER}){re.escape(stem)}{ending}(?!{_LETTER})")
    return "[ -]?".join(words)


@dataclass(frozen=True, slots=True)
class Term:
    """One glossary entry for one target language."""

    source: str
    target: str = ""  # the source itself if it is not to be translated; "" if the term only forbids
    note: str = ""
    forbidden: tuple[str, ...] = ()
    variants: tuple[str, ...] = ()  # accepted in place of `target`

    @property
    def fingerprint(self) -> str:
        """A digest of all that decides whether a translation obeys the term, which leaves out the note."""
        return _digest(self.source, self.target, *sorted(self.variants), "", *sorted(self.forbidden))

    def obeyed_by(self, translation: str) -> bool:
        return self.used_in(translation) and not self.forbidden_in(translation)

    def used_in(self, translation: str) -> bool:
        """Whether the translation has the target, inflected or not; a kept term must be exact."""
        prose = strip_tags(translation)
        if self.target == self.source and not self.variants:
            kept, prose = _spelling(self.source).replace("-", " "), _spelling(prose).replace("-", " ")
            return kept in (prose.lower() if kept.islower() else prose)
        accepted, prose = (self.target, *self.variants), _spelling(prose).casefold()
        # "request" has the stem of "requête", so the term is no evidence where it was left untranslated.
        own = rf"(?<!{_LETTER}){re.escape(_spelling(self.source).casefold())}s?(?!{_LETTER})"
        if not re.search(own, _spelling(" ".join(accepted)).casefold()):
            prose = re.sub(own, " ", prose)
        folded = fold(prose)
        return any(_has_inflected(wanted, folded) for wanted in accepted)

    def forbidden_in(self, translation: str) -> str:
        """The first forbidden translation that is used, other than inside the right one; or ""."""
        if not self.forbidden:
            return ""
        folded = fold(strip_tags(translation))
        for phrase in self.forbidden:
            rest = folded
            for right in (self.target, *self.variants):
                if right and len(right) >= len(phrase):
                    rest = re.sub(_close_forms(right), "\0", rest)
            if re.search(_close_forms(phrase), rest):
                return phrase
        return ""


class Terms:
    """The terms of one target language, indexed on first use."""

    def __init__(self, terms: Iterable[Term] = (), source_lang: str = "en") -> None:
        self._terms = tuple(terms)
        self._source_lang = source_lang

    def __iter__(self) -> Iterator[Term]:
        return iter(self._terms)

    @cached_property
    def fingerprint(self) -> str:
        """A digest of all the terms, in any order; "" if there are none."""
        return _digest(*sorted(term.fingerprint for term in self._terms)) if self._terms else ""

    def find(self, source_text: str) -> tuple[Term, ...]:
        """The terms in a source's prose, in order. Of two that overlap, the first and longest counts."""
        if not self._terms:
            return ()
        prose = TAG.sub(lambda tag: " \0 " if tag[0][1] == "x" else "", source_text)
        tokens = re.findall(_TOKEN, _spelling(prose))
        lowered = [token.lower() for token in tokens]
        sizes, phrases = self._index
        found: dict[Term, None] = {}
        end = 0
        for start, first in enumerate(lowered):
            if start < end or first not in sizes:
                continue
            for size in sizes[first]:
                candidates = phrases.get(tuple(lowered[start : start + size]), ())
                written = "".join(tokens[start : start + size])
                if term := next((term for case, term in candidates if written.startswith(case)), None):
                    found[term], end = None, start + size
                    break
        return tuple(found)

    @cached_property
    def _index(self) -> tuple[dict[str, list[int]], dict[tuple[str, ...], list[tuple[str, Term]]]]:
        """Phrase lengths by first token, longest first; and each phrase's terms, with the case needed."""
        phrases: dict[tuple[str, ...], list[tuple[str, Term]]] = {}
        lower = {term.source for term in self._terms if term.source.islower()}
        cased = {term.source for term in self._terms if _needs_case(term, lower)}
        # A term as written goes before another's plural, and one that needs its case before the rest.
        terms = sorted(self._terms, key=lambda term: term.source not in cased)
        tokenized = [(term, re.findall(_TOKEN, _spelling(term.source))) for term in terms]
        for singular, plural in [("", ""), *profile(self._source_lang).plurals]:
            for term, tokens in tokenized:
                if tokens and tokens[-1].endswith(singular):
                    stem = tokens[-1].removesuffix(singular)
                    case = "".join([*tokens[:-1], stem]) if term.source in cased else ""
                    key = tuple(token.lower() for token in [*tokens[:-1], stem + plural])
                    phrases.setdefault(key, []).append((case, term))
        sizes: dict[str, set[int]] = {}
        for key in phrases:
            sizes.setdefault(key[0], set()).add(len(key))
        return {first: sorted(found, reverse=True) for first, found in sizes.items()}, phrases


def _needs_case(term: Term, lower_case_terms: set[str]) -> bool:
    """Whether the term matches only in its own letter case.

    Names such as Go and REST are not the words go and rest, while Latency is only how a cell was typed.
    """
    if term.target == term.source or term.source.lower() in lower_case_terms:
        return not term.source.islower()
    return any(word[1:] != word[1:].lower() for word in re.findall(_TOKEN, term.source))
