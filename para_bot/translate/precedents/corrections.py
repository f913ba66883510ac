"""What a reviewer's edit says about terms: which wording replaced which, and for which word of the source."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache, lru_cache

from para_bot.languages import common_words, profile
from para_bot.quality.glossary.terms import Term, fold
from para_bot.tags import strip_tags
from para_bot.terms.concordance import Concordance, fit_of
from para_bot.terms.words import RUN, Word, cognates, pieces, singular, source_stems, source_words
from para_bot.translate.pairs import sentence_pairs
from para_bot.translate.precedents.index import Index, Precedent

_LONGEST = 4  # words; a longer change is a rewording, and no term
_LEAST_KEPT = 0.4  # of a text's words, or it was rewritten rather than corrected
_NEAREST, _SUSPECTS = 8, 4  # words of the source around a change: those looked at, and those kept
_UNINFLECTED = "\u0e00"  # from Thai on, a script's words take no endings and may be one character
_ENOUGH_TEXTS = 3  # with a word and without a wording, to show that one does not translate the other
_LEAST_FIT = 0.5  # of a word with the wordings, to show that they translate it
_MOST_EDITS = 500  # looked at for one word
_PUNCTUATION = re.compile("[,.;:!?()，。、；：！？（）]")


@dataclass(frozen=True, slots=True)
class Correction:
    """One wording that a reviewer replaced with another."""

    old: str
    new: str
    term: str  # the source's words that they translate; empty if the evidence does not tell
    suspects: frozenset[str]  # the stems of `term`, or else of the words that it may be
    example: Precedent  # the sentence, as the reviewer left it

    def concerns(self, stems: set[str]) -> bool:
        """Whether a source with these stems has the term, or may have it."""
        return self.suspects <= stems if self.term else not self.suspects.isdisjoint(stems)

    def terms_in(self, source: str, relapse: str) -> tuple[Term, ...]:
        """The term with its new wording, for a source whose translation has the old one; none if unknown.

        The singular is given too if all are plurals in -s.
        """
        if not (term := self.term or self._shared_suspect(source, relapse)):
            return ()
        if all(re.fullmatch(r"\w+[^s]s", word) for word in (term, self.old, self.new)):
            return Term(term, self.new), Term(singular(term.lower()), _bare(self.new))
        return (Term(term, self.new),)

    def _shared_suspect(self, source: str, relapse: str) -> str:
        """The one suspect that a second text with the old wording has too; empty if there is no such one.

        A wording that only begins like the old one is no evidence: it may be a verb's noun.
        """
        shared = self.suspects & source_stems(strip_tags(source))
        old, written = (set(map(_bare, _spaced(text).split())) for text in (self.old, relapse))
        if len(shared) != 1 or not old <= written:
            return ""
        known = strip_tags(self.example.source)
        return next(known[word.start : word.end] for word in source_words(known) if word.stem in shared)

    def is_made_in(self, translation: str) -> bool:
        """Whether the translation has the reviewer's wording in place of the old one, and not beside it."""
        old_is_gone = not _has(translation, self.old) or _has(self.new, self.old)
        return old_is_gone and self.is_followed_by(translation)

    def is_followed_by(self, translation: str) -> bool:
        return _has(translation, self.new)

    def is_undone_by(self, translation: str) -> bool:
        """Whether the translation has the wording that the reviewer replaced, and not theirs."""
        return _has(translation, self.old) and not _has(translation, self.new)


class CorrectionReader:
    """Reads edits. `having` gives some of the site's translations whose source has a stem."""

    def __init__(self, languages: tuple[str, str], having: Callable[[str], Sequence[Precedent]]) -> None:
        self._languages, self._having = languages, having
        source, target = languages
        plain = common_words(source) | {*profile(source).articles.split(), *profile(source).general.split()}
        self._plain_stems = frozenset(map(singular, plain))
        self._plain_target = common_words(target)
        self._read = cache(self._corrections_in)
        self._concordance = Concordance(target)
        self._place = cache(lambda each: self._concordance.add(each.source, each.text))

    def about(self, stem: str, edits: Index) -> list[Correction]:
        """The corrections among some edits that concern a source word, or may."""
        if not self._may_be_term(stem):
            return []
        likely = (edit for edit in edits.having(stem, _MOST_EDITS) if self._may_concern(edit, stem))
        return [each for edit in likely for each in self._read(edit) if stem in each.suspects]

    def _may_concern(self, edit: Precedent, stem: str) -> bool:
        """A quick test, since reading an edit is slow: whether its changed words could translate a stem."""
        others = self._others(stem, edit)
        changed = set(_spaced(edit.text).split()) ^ set(_spaced(edit.corrected).split())
        if len(others) < _ENOUGH_TEXTS or cognates(stem, changed):
            return True
        return any(self._with(word, others) for word in changed if self._has_meaning(word))

    def _others(self, stem: str, edit: Precedent) -> set[int]:
        """The places in the concordance of some texts with the stem, other than the edit's."""
        return {self._place(each) for each in self._having(stem) if edit.source not in each.source}

    def _with(self, wording: str, places: set[int]) -> set[int]:
        """Those of the places whose translation has the wording."""
        return self._concordance.among(places, self._concordance.key(wording))

    def _corrections_in(self, edit: Precedent) -> list[Correction]:
        """The corrections in an edit. One that only changes grammar, or rewrites the text, has none."""
        sentences = sentence_pairs((edit.source, edit.text), self._languages)
        before = sentence_pairs((edit.source, edit.corrected), self._languages)
        if len(sentences) != len(before):
            sentences, before = [(edit.source, edit.text)], [(edit.source, edit.corrected)]
        corrections: dict[tuple[str, str], Correction] = {}
        for (source, text), (_, corrected) in zip(sentences, before, strict=True):
            example = Precedent(source.strip(), text.strip(), True, corrected.strip())
            for each in self._corrections_to(example):
                corrections.setdefault((each.old, each.new), each)
        return list(corrections.values())

    def _corrections_to(self, sentence: Precedent) -> Iterator[Correction]:
        """Yield one sentence's corrections. Of rewritten texts only a label has one, as a whole."""
        source, before, after = map(strip_tags, (sentence.source, sentence.corrected, sentence.text))
        kept, changes = self._changes(before, after)
        if kept >= _LEAST_KEPT:
            for old, new, place in changes:
                term, suspects = self._term(sentence, old, new, place)
                if suspects:
                    yield Correction(old, new, term, suspects, sentence)
        elif changes and _is_label(source) and _is_label(after):
            yield Correction(
                before.strip(), after.strip(), source.strip(), frozenset(source_stems(source)), sentence
            )

    def _changes(self, before: str, after: str) -> tuple[float, list[tuple[str, str, float]]]:
        """The share of words that stayed; and each old wording, its replacement, and its place (0 to 1)."""
        olds, news = (
            [word for word in pieces(text) if self._has_meaning(word.stem)] for text in (before, after)
        )
        old_stems, new_stems = ([_bare(word.stem) for word in side] for side in (olds, news))
        matcher = SequenceMatcher(None, old_stems, new_stems, autojunk=False)
        changes = []
        for kind, a, b, c, d in matcher.get_opcodes():
            if kind != "replace":
                continue
            old, new = olds[a:b], news[c:d]
            while old and new and _is_inflection(old[0].stem, new[0].stem):
                del old[0], new[0]
            while old and new and _is_inflection(old[-1].stem, new[-1].stem):
                del old[-1], new[-1]
            if old and new and max(_size(old), _size(new)) <= _LONGEST:
                wordings = _wordings(before, old, after, new)
                if not _PUNCTUATION.search("".join(wordings)):
                    changes.append((*wordings, (old[0].start + old[-1].end) / 2 / len(before)))
        return matcher.ratio(), changes

    def _has_meaning(self, word: str) -> bool:
        """Whether a word of a translation is more than an article or such, which changes with its noun."""
        return word not in self._plain_target and (len(word) > 2 or word >= _UNINFLECTED)

    def _term(self, example: Precedent, old: str, new: str, place: float) -> tuple[str, frozenset[str]]:
        """The source's words that `old` translated, and their stems; or no words, and the suspects."""
        source = strip_tags(example.source)
        words = [word for word in source_words(source) if self._may_be_term(word.stem)]
        changed = _spaced(f"{old} {new}").split()
        kept = Counter(_spaced(example.text).split()) - Counter(_spaced(new).split())
        times = Counter(word.stem for word in words)
        words = sorted(words, key=lambda word: _distance(source, word, place))[:_NEAREST]
        # A word is ruled out if the rest of the translation has its cognate as often as the source has it.
        free = [word for word in words if cognates(word.stem, kept.elements()) < times[word.stem]] or words
        found = [word for word in free if cognates(word.stem, changed)]
        if not found and len({word.stem for word in free}) > 1:
            free, found = self._by_other_texts(free, example, (old, new))
        found = found or (free if len({word.stem for word in free}) == 1 else [])
        if term := _phrase(source, found, place):
            return term, frozenset(word.stem for word in source_words(term))
        return "", frozenset(word.stem for word in free[:_SUSPECTS])

    def _may_be_term(self, stem: str) -> bool:
        return stem not in self._plain_stems and (len(stem) > 2 or not stem.isascii())

    def _by_other_texts(
        self, words: list[Word], example: Precedent, wordings: tuple[str, str]
    ) -> tuple[list[Word], list[Word]]:
        """The words that the site's other texts do not rule out, and those that they clearly point to."""
        others = {word: self._others(word.stem, example) for word in words}
        sample = set[int]().union(*others.values())
        worded = self._with(wordings[0], sample) | self._with(wordings[1], sample)
        left = [word for word in words if others[word] & worded or len(others[word]) < _ENOUGH_TEXTS]
        fits = {word: fit_of(places, worded) for word, places in others.items() if len(places & worded) >= 2}
        best = max(fits.values(), default=0)
        return left, [word for word, fit in fits.items() if fit == best >= _LEAST_FIT]


def _has(text: str, wording: str) -> bool:
    """Whether a tagged text has each word of a wording, inflected or not."""
    spaced = _spaced(text)
    return all(any(form in spaced for form in forms) for forms in _forms(wording))


@lru_cache(maxsize=20_000)
def _spaced(text: str) -> str:
    """A text's words between spaces, without letter case and accents."""
    return " ".join(["", *(word.stem for word in pieces(fold(strip_tags(text)))), ""])


@lru_cache(maxsize=4096)
def _forms(wording: str) -> list[tuple[str, ...]]:
    """For each word of a wording, what shows it in a `_spaced` text. Han and kana must be there whole."""
    spaced = _spaced(wording)
    if max(spaced) >= _UNINFLECTED:
        return [(spaced,)]
    words = [_bare(word) for word in spaced.split() if len(word) > 2]
    return [(f" {w} ", f" {w}s ") if len(w) < 5 else (f" {w[: max(5, len(w) - 2)]}",) for w in words] or [
        (spaced,)
    ]


def _phrase(source: str, words: list[Word], place: float) -> str:
    """The word that is nearest to `place`, with those of the others that stand beside it."""
    if not words:
        return ""
    _, start, end = min(words, key=lambda word: _distance(source, word, place))
    for word in (*words, *reversed(words)):
        if word.start <= end + 1 and word.end >= start - 1:
            start, end = min(start, word.start), max(end, word.end)
    return source[start:end]


def _distance(source: str, word: Word, place: float) -> float:
    return abs((word.start + word.end) / 2 / len(source) - place)


def _wordings(before: str, old: list[Word], after: str, new: list[Word]) -> tuple[str, str]:
    """The two texts' changed parts. A single Han character gets the one beside it that both texts have."""
    (a, b), (c, d) = (old[0].start, old[-1].end), (new[0].start, new[-1].end)
    if min(b - a, d - c) == 1:
        if RUN.match(before[b : b + 1]) and before[b] == after[d : d + 1]:
            b, d = b + 1, d + 1
        elif a and c and RUN.match(before[a - 1]) and before[a - 1] == after[c - 1]:
            a, c = a - 1, c - 1
    return before[a:b], after[c:d]


def _size(words: list[Word]) -> float:
    return sum(0.5 if RUN.match(word.stem) else 1 for word in words)


def _is_label(text: str) -> bool:
    """Whether a text is a few words and no sentence, as most headings are."""
    return _size(pieces(text)) <= _LONGEST and not _PUNCTUATION.search(text)


def _bare(word: str) -> str:
    return word.removesuffix("s")


def _is_inflection(old: str, new: str) -> bool:
    """Whether two words differ only in a short ending, as an adjective does when its noun is replaced."""
    stem = max(3, min(len(old), len(new)) - 2, max(len(old), len(new)) - 3)
    return old[:stem] == new[:stem] and old < _UNINFLECTED
