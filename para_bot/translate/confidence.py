"""How unsure a model was of a sentence, beside how unsure it usually is on this site."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from statistics import fmean
from typing import NamedTuple, Protocol

from para_bot.languages import common_words
from para_bot.sentences import split_sentences
from para_bot.tags import TAG
from para_bot.terms.words import RUN, WORD
from para_bot.translate.candidates import Candidate
from para_bot.translate.surprise import Surprise, of_pieces

_SAMPLE = 300  # sentences of a model that are kept; more change their mean by little
_USUAL, _PRIOR_SENTENCES = 0.8, 20  # what is assumed until a model has written some, and how much that weighs
_MOST_WORDS, _NEARLY = 3, 0.75


class SampleStore(Protocol):
    """Keeps the surprises of a model's first sentences between runs."""

    def surprises(self, model: str) -> Sequence[float]: ...

    def save_surprises(self, model: str, surprises: Sequence[float]) -> None: ...


class Unsureness(NamedTuple):
    level: float  # the surprise of the sentence's least likely word, less what is usual for the model
    words: tuple[str, ...]  # that word, and those that were nearly as unlikely


class Confidence:
    """Knows what is usual for each model that translates into one language."""

    def __init__(self, lang: str, store: SampleStore | None) -> None:
        self._lang, self._store = lang, store
        self._samples: dict[str, list[float]] = {}

    def learn(self, model: str, firsts: Iterable[Candidate]) -> None:
        """Take in first translations, until the model's sample is full."""
        sample = self._sample(model)
        known = len(sample)
        for candidate in firsts:
            if len(sample) >= _SAMPLE:
                break
            sentences = split_sentences(candidate.text, self._lang)
            for sentence in zip(
                sentences, of_pieces(candidate.surprise, candidate.text, sentences), strict=True
            ):
                if words := self._words(*sentence):
                    sample.append(round(max(words.values()), 2))
        if self._store and len(sample) > known:
            self._store.save_surprises(model, sample)

    def unsureness(self, model: str, sentence: str, surprise: Surprise) -> Unsureness | None:
        """How unsure `model` was of a tagged sentence; None if its surprise is not known."""
        if not (words := self._words(sentence, surprise)):
            return None
        worst = max(words.values())
        unlikely = sorted(words, key=words.__getitem__, reverse=True)[:_MOST_WORDS]
        level = worst - fmean([*self._sample(model), *[_USUAL] * _PRIOR_SENTENCES])
        return Unsureness(
            level, tuple(word for word in unlikely if level > 0 and words[word] >= _NEARLY * worst)
        )

    def _sample(self, model: str) -> list[float]:
        if model not in self._samples:
            self._samples[model] = list(self._store.surprises(model) if self._store else ())
        return self._samples[model]

    def _words(self, sentence: str, surprise: Surprise) -> dict[str, float]:
        """Each word with the surprise of its least likely token. In Han, a token counts as a word."""
        words: dict[str, float] = {}
        for found in WORD.finditer(TAG.sub(lambda tag: " " * len(tag[0]), sentence) if surprise else ""):
            places = range(*found.span())
            parts = (
                [list(x) for _, x in groupby(places, surprise.__getitem__)]
                if RUN.match(found[0])
                else [list(places)]
            )
            for part in parts:
                word = sentence[part[0] : part[-1] + 1]
                if word.lower() not in common_words(self._lang):
                    words[word] = max(words.get(word, 0.0), *map(surprise.__getitem__, part))
        return words
